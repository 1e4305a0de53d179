"""Battles. A report and a live battle are the same events, and go through the same handlers."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.ranks import climb
from warledger._engine.revision import Revision, index_of
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._history.ids import battle_name
from warledger._values.state import Battle, Fielded, Model, Side, Unit
from warledger_rules import costs, experience, league, troops
from warledger_rules.values import Breach, FrozenDict, counted

NOTHING: FrozenDict[str, int] = FrozenDict()
NO_WINNERS = ev.Team()
UNFIT = {
    "in battle": ("unit.status", "it is in a battle that is still open"),
    "lone survivor": ("troop.lone-survivor", "its lone survivor must first be promoted or retired"),
    "wiped out": ("troop.refill", "it was wiped out"),
    "promoted": ("troop.lone-survivor", "its last model has gone on as an individual"),
    "retired": ("unit.status", "it has retired"),
}


class Line(Struct, gc=False):
    """One unit's tally. `wounds` are on the enemy; `credited` are those that earn Exp."""

    unit: Unit
    side: int
    credited: int = 0
    wounds: int = 0
    lost: dict[str, int] | None = None
    health: dict[str, list[int]] | None = None
    picked_up: tuple[str, ...] = ()


class Fight:
    __slots__ = ("begun", "id", "lines", "ref", "sides")

    def __init__(self, begun: ev.BattleBegun, ref: int) -> None:
        self.begun, self.id, self.ref = begun, begun.battle, ref
        self.sides = {army: index for index, team in enumerate(begun.sides) for army in team.armies}
        self.lines: dict[str, Line] = {}


def battle_begun(world: World, event: ev.BattleBegun) -> None:
    fight = world.fight = Fight(event, world.slot.ref)
    for army in fight.sides:
        if army not in world.armies.now:
            world.missing("army", army)
    if event.live:
        _show(world, fight)


def _fight(world: World, battle: str) -> Fight | None:
    fight = world.fight
    if fight is not None and fight.id == battle:
        return fight
    world.missing("open battle", battle)
    return None


def _line(world: World, battle: str, unit: str) -> Line | None:
    fight = world.fight
    if fight is not None and fight.id == battle and unit in fight.lines:
        return fight.lines[unit]
    if _fight(world, battle):
        world.missing("unit in the battle", unit)
    return None


def unit_fielded(world: World, event: ev.UnitFielded) -> None:
    fight, unit = world.fight, world.units.now.get(event.unit)
    if fight is None or fight.id != event.battle or unit is None:
        if fight := _fight(world, event.battle):
            world.missing("unit", event.unit, f"{battle_name(fight.begun)} fields")
        return
    if unit.status != "active":
        rule, cause = UNFIT[unit.status]
        breach = Breach(rule, f"{unit.name} cannot be fielded at {battle_name(fight.begun)}: {cause}")
        world.note_conflict("unfit", breach, unit, stands=True)
    line = fight.lines[unit.id] = Line(unit, fight.sides.get(unit.army_id, -1))
    if line.side < 0:
        text = f"{unit.name} cannot be fielded at {battle_name(fight.begun)}: {unit.army} did not play"
        world.note_conflict("unfit", Breach("unit.status", text), unit, stands=True)
    if fight.begun.live:
        _health(world, line)
        world.units.put(unit.id, replace(unit, status="in battle", veteran=True), world.position)
        _show(world, fight)


def _health(world: World, line: Line) -> dict[str, list[int]]:
    if line.health is None:
        full = experience.full_wounds
        line.health = {model.id: [full(world.rules, model.stats)] * model.count for model in line.unit.models}
    return line.health


def _reachable(world: World, line: Line, model: str | None, number: int | None) -> list[tuple[list[int], int]]:
    """The living models that a blow could fall on, the most wounded first, each as (its kind's Wounds, index)."""
    kinds = [left for kind, left in _health(world, line).items() if model in (None, kind)]
    living = [(left, index) for left in kinds for index in range(len(left)) if left[index]]
    return sorted((pair for pair in living if number in (None, pair[1] + 1)), key=lambda pair: pair[0][pair[1]])


def wound_dealt(world: World, event: ev.WoundDealt) -> None:
    attacker = _line(world, event.battle, event.unit) if event.unit else None
    left, friendly = None, False
    if event.target and (target := _line(world, event.battle, event.target)):
        friendly = attacker is not None and attacker.side == target.side
        living = _reachable(world, target, event.model, event.number)
        left = sum(wounds[index] for wounds, index in living)
        spare = 0 if event.ignored else event.count
        for wounds, index in living:
            taken = min(spare, wounds[index])
            wounds[index] -= taken
            spare -= taken
    if attacker is not None:
        rules = world.rules
        count = experience.wounds_that_count(rules, event.count, left=left, ignored=event.ignored, friendly=friendly)
        attacker.credited += count
        if not friendly:
            attacker.wounds += count
    if world.fight and world.fight.begun.live:
        _show(world, world.fight)


def model_removed(world: World, event: ev.ModelRemoved) -> None:
    if (line := _line(world, event.battle, event.unit)) and world.fight:
        living = _reachable(world, line, event.model, event.number)
        if len(living) < event.count:
            text = f"{line.unit.name} cannot lose {counted(event.count, 'model')} of that kind: {len(living)} are left"
            world.note_conflict(
                "losses", Breach("battle.losses", text, event.count - len(living)), line.unit, stands=True
            )
        for wounds, index in living[: event.count]:
            wounds[index] = 0
        _show(world, world.fight)


def weapon_picked_up(world: World, event: ev.WeaponPickedUp) -> None:
    if (line := _line(world, event.battle, event.unit)) and world.fight:
        health = _health(world, line)
        dropped = sum(health[model.id].count(0) * model.weapons.count(event.weapon) for model in line.unit.models)
        causes = {
            "nobody who carried it is dead": not dropped,
            "none of them is left alive": not _reachable(world, line, None, None),
            "it has been picked up already": line.picked_up.count(event.weapon) >= dropped,
        }
        if cause := next((cause for cause, holds in causes.items() if holds), None):
            breach = Breach("combat.heavy-pickup", f"{line.unit.name} cannot pick up {event.weapon}: {cause}")
            world.note_conflict("losses", breach, line.unit, stands=True)
        line.picked_up += (event.weapon,)
        _show(world, world.fight)


def only_recorded(world: World, event: ev.WoundSaved | ev.AttackResolved) -> None:
    _line(world, event.battle, event.target)


def model_lost(world: World, event: ev.ModelLost) -> None:
    if line := _line(world, event.battle, event.unit):
        if line.lost is None:
            line.lost = {}
        line.lost[event.model] = line.lost.get(event.model, 0) + event.count


def unit_died(world: World, event: ev.UnitDied) -> None:
    if line := _line(world, event.battle, event.unit):
        line.lost = {model.id: model.count for model in line.unit.models}


def battle_ended(world: World, event: ev.BattleWon | ev.BattleDrawn) -> None:
    if (fight := _fight(world, event.battle)) is None:
        return
    winners = event.winners if isinstance(event, ev.BattleWon) else NO_WINNERS
    fielded = [_settle(world, fight, line, line.unit.army_id in winners.armies) for line in fight.lines.values()]
    _publish(world, fight, "drawn" if winners is NO_WINNERS else "won", winners, fielded)
    world.fight = None


def _awards(world: World, won: bool, wounds: int) -> tuple[int, tuple[Mark, ...]]:
    earned = experience.awards(world.rules, won=won, wounds=wounds)
    marks = tuple(Mark("exp", rule, exp, text) for rule, exp, text in earned)
    world.awards[won, wounds] = award = sum(exp for _, exp, _ in earned), marks
    return award


def _settle(world: World, fight: Fight, line: Line, won: bool) -> Fielded:
    """Pays one unit its Exp and counts its dead."""
    before = line.unit
    exp, marks = world.awards.get((won, line.credited)) or _awards(world, won, line.credited)
    lost, dead, fate = _losses(world, line) if line.lost else (NOTHING, 0, "active")
    unit = replace(
        before,
        exp=before.exp + exp,
        battles=before.battles + 1,
        wounds=before.wounds + line.wounds,
        casualties=before.casualties + dead,
        veteran=True,
    )
    if unit.kind == "troop":
        rises = world.rules_have_changed or (unit.next_rank_exp is not None and unit.exp >= unit.next_rank_exp)
        if rises or fate != unit.status:
            revision = Revision(world, unit, marks)
            climb(revision)
            _meet_fate(revision, fight, line, fate)
            unit, marks = revision.unit, tuple(revision.marks)
    elif dead:
        unit, marks = _died(Revision(world, unit, marks))
    world.units.put(unit.id, unit, world.position, marks)
    killed = dead > 0 and (unit.kind != "troop" or dead == sum([model.count for model in unit.models]))
    if not fight.begun.live:
        return Fielded(before, line.side, line.wounds, exp, lost, killed)
    shown = _so_far(world, line)
    if shown.lost != lost:
        text = f"The losses of {unit.name} at {battle_name(fight.begun)} no longer match its wounds"
        world.note_conflict("losses", Breach("battle.losses", text), unit, stands=True)
    return replace(shown, exp=exp, lost=lost, killed=killed)


def _losses(world: World, line: Line) -> tuple[FrozenDict[str, int], int, troops.Fate]:
    """The dead by name of model, their number, and what that means for a troop."""
    unit, by_id, named = line.unit, line.lost or {}, {}
    dead = alive = full = 0
    for model in unit.models:
        if count := by_id.get(model.id, 0):
            if count > model.count:
                text = f"{unit.name} cannot lose {count} × {model.name}: it has {model.count}"
                world.note_conflict("losses", Breach("battle.losses", text, count - model.count), unit, stands=True)
                count = model.count
            named[model.name] = count
            dead += count
        if not model.specialist or troops.counts_as_alive(world.rules, specialist=True):
            alive += model.count - count
            full += model.count
    if len(named) < len(by_id):
        for model_id in by_id:
            if index_of(unit, model_id) is None:
                world.missing("model", model_id)
    return world.shared(named), dead, troops.fate(world.rules, alive, full)


def _meet_fate(revision: Revision, fight: Fight, line: Line, fate: troops.Fate) -> None:
    def lives(model: Model) -> bool:
        counts = troops.counts_as_alive(revision.world.rules, specialist=model.specialist)
        return counts and model.count > (line.lost or {}).get(model.id, 0)

    if revision.unit.status in ("active", "lone survivor", "wiped out"):
        revision.set(status=fate)
    if fate == "lone survivor":
        revision.keep_track(survivor=next(model.id for model in line.unit.models if lives(model)), last_battle=fight.id)


def _died(revision: Revision) -> tuple[Unit, tuple[Mark, ...]]:
    unit = revision.unit
    revision.set(deaths=unit.deaths + 1)
    revision.mark("deaths", "cost.death", 1, "Died")
    if more := costs.death_surcharge(revision.world.rules, unit.kind):
        revision.cost("cost.death", "Died", f" (+{unit.surcharge + more}%)", surcharge=unit.surcharge + more)
    return revision.unit, tuple(revision.marks)


def _so_far(world: World, line: Line) -> Fielded:
    wounds = _health(world, line)
    health = FrozenDict({model.name: tuple(wounds[model.id]) for model in line.unit.models})
    lost = FrozenDict({name: left.count(0) for name, left in health.items() if 0 in left})
    killed = not any(map(any, health.values()))
    return Fielded(line.unit, line.side, line.wounds, 0, lost, killed, health, line.picked_up)


def _show(world: World, fight: Fight) -> None:
    _publish(world, fight, "open", NO_WINNERS, [_so_far(world, line) for line in fight.lines.values()])


def _publish(
    world: World, fight: Fight, status: Literal["open", "won", "drawn"], winners: ev.Team, units: list[Fielded]
) -> None:
    begun, armies, sides = fight.begun, world.armies.now, []
    for team in begun.sides:
        won = team.armies[0] in winners.armies if team.armies else any(g in winners.guests for g in team.guests)
        points = None if status == "open" else league.points(world.rules.league, drawn=status == "drawn", won=won)
        sides.append(Side(tuple([armies[army] for army in team.armies if army in armies]), team.guests, won, points))
    battle = Battle(
        fight.id,
        fight.ref,
        battle_name(begun),
        begun.date,
        status,
        tuple(sides),
        tuple(units),
        begun.points,
        begun.board,
        begun.note,
        begun.live,
    )
    world.battles.put(fight.id, battle, world.position)


def battle_renamed(world: World, event: ev.BattleRenamed) -> None:
    if battle := world.battles.now.get(event.battle):
        world.battles.put(battle.id, replace(battle, name=event.name), world.position)
    else:
        world.missing("battle", event.battle)
