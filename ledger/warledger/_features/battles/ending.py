"""The end of a battle: paying each unit its Exp, and counting its dead."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.revision import Revision
from warledger._engine.tallies import BattleInPlay, Tally
from warledger._engine.versions import Mark
from warledger._engine.world import Award, World
from warledger._features.battles.field import NO_WINNERS, battle_in_play, publish, so_far
from warledger._history.battles import battle_name
from warledger._values.state import Fielded
from warledger_rules import costs, experience, tables
from warledger_rules.values import Breach, FrozenDict

NO_LOSSES: FrozenDict[str, int] = FrozenDict()


def battle_ended(world: World, event: ev.BattleWon | ev.BattleDrawn) -> None:
    if (battle := battle_in_play(world, event.battle)) is None:
        return
    winners = event.winners if isinstance(event, ev.BattleWon) else NO_WINNERS
    tallies = battle.tallies.values()
    fielded = [_settle(world, battle, tally, won=tally.unit.army_id in winners.armies) for tally in tallies]
    publish(world, battle, "drawn" if winners is NO_WINNERS else "won", winners, fielded)
    world.in_play = None
    if battle.begun.forfeit:
        return
    if world.anyone_has_missed:
        _count_off_misses(world, battle)
    for hook in world.battle_over if world.has_mechanisms else ():
        hook(world, battle, winners)


def _count_off_misses(world: World, battle: BattleInPlay) -> None:
    """One that was fielded all the same has its conflict, and is not held to the battle a second time."""
    for unit in (unit for army in battle.sides for unit in world.units_of(army)):
        if unit.misses and not unit.gone:
            text = "Fielded all the same" if unit.id in battle.tallies else "Sat out"
            world.put(replace(unit, misses=unit.misses - 1), Mark("misses", "unit.misses", -1, text))


def _as_an_underdog(world: World, battle: BattleInPlay, tally: Tally) -> Award | None:
    armies = world.armies.now
    rivals = [armies[army].rating or 0 for army, side in battle.sides.items() if side != tally.side and army in armies]
    own, strongest = armies[tally.unit.army_id].rating or 0, max(rivals, default=0)
    exp = experience.for_an_underdog(world.rules, own, strongest)
    return Award(exp, (Mark("exp", "exp.underdog", exp, f"Underdog, {own} against {strongest},"),)) if exp else None


def _award(world: World, wounds: int, *, won: bool) -> Award:
    earned = experience.awards(world.rules, won=won, wounds=wounds)
    marks = tuple(Mark("exp", rule, exp, text) for rule, exp, text in earned)
    award = world.awards[won, wounds] = Award(sum(exp for _, exp, _ in earned), marks)
    return award


def _settle(world: World, battle: BattleInPlay, tally: Tally, *, won: bool) -> Fielded:
    before = tally.unit
    wounds = tally.credited if before.kind in world.earn_for_wounds else 0
    exp, marks = world.awards.get((won, wounds)) or _award(world, wounds, won=won)
    if world.has_mechanisms and (more := _as_an_underdog(world, battle, tally)):
        exp, marks = exp + more.exp, (*marks, *more.marks)
    lost = _count_the_dead(world, tally, tally.lost) if tally.lost else NO_LOSSES
    paid = replace(
        before,
        exp=before.exp + exp,
        battles=before.battles + 1,
        wounds=before.wounds + tally.wounds,
        casualties=before.casualties + tally.dead,
        veteran=True,
    )
    revision = Revision(world, paid, marks)
    for hook in world.after_battle[paid.kind]:
        hook(revision, battle, tally)
    world.units.put(paid.id, revision.unit, world.position, revision.marks)
    if not battle.begun.live:
        return Fielded(before, tally.side, tally.wounds, exp, lost, tally.is_wiped_out)
    shown = so_far(world, tally)
    if shown.lost != lost:
        text = f"The losses of {before.name} at {battle_name(battle.begun)} no longer match its wounds"
        world.note_conflict("losses", Breach("battle.losses", text), revision.unit, stands=True)
    return replace(shown, exp=exp, lost=lost, killed=tally.is_wiped_out)


def _count_the_dead(world: World, tally: Tally, lost: dict[str, int]) -> FrozenDict[str, int]:
    """Sets `tally.dead` and `tally.is_wiped_out`, and returns the losses by the name of the model."""
    unit, by_name, strength = tally.unit, {}, 0
    for model in unit.models:
        strength += model.count
        if count := lost.get(model.id, 0):
            if count > model.count:
                text = f"{unit.name} cannot lose {count} × {model.name}: it has {model.count}"
                world.note_conflict("losses", Breach("battle.losses", text, count - model.count), unit, stands=True)
                count = model.count
            by_name[model.name] = count
            tally.dead += count
    tally.is_wiped_out = tally.dead == strength
    if len(by_name) < len(lost):
        for model_id in lost:
            world.model_index(unit, model_id)  # It notes one that the unit does not have.
    return world.shared(by_name)


def come_back_dearer(revision: Revision, _: BattleInPlay, tally: Tally) -> None:
    unit = revision.unit
    if not tally.dead or tables.stands_in_for_death(revision.world.rules, unit.kind, unit.traits):
        return
    revision.set(deaths=unit.deaths + 1)
    revision.mark("deaths", "cost.death", 1, "Died")
    if more := costs.death_surcharge(revision.world.rules, unit.kind):
        revision.cost("cost.death", "Died", f" (+{unit.surcharge + more}%)", surcharge=unit.surcharge + more)
