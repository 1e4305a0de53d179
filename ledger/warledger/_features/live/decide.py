"""From what happens in a live battle to its events, and back."""

from collections.abc import Sequence
from typing import NamedTuple

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.battles import sides
from warledger._features.battles.report_tallies import find_tally, known_tallies
from warledger._features.live import attacks
from warledger._features.live.open_battles import find_open_battle, line_of
from warledger._input import scalars
from warledger._values.errors import InputError, Problem
from warledger._values.names import unknown
from warledger._values.state import Fielded, Unit
from warledger_rules.values import find_name, listed


class _Victim(NamedTuple):
    """The id of a kind of model, and which one of that kind if it was said."""

    model: str
    number: int | None


def _victim(line: Fielded, name: str | None, number: int | None) -> _Victim:
    unit = line.unit
    living = [model for model in unit.models if any(line.health[model.name])]
    if not living:
        raise InputError(Problem(f"{unit.name} has no model left alive", rule="battle.losses"))
    model = which_model(unit, name, living)
    health = line.health[model.name]
    number = None if number is None else scalars.whole(number, 1, model.count)
    is_alive = health[number - 1] if number else any(health)
    if not is_alive:
        who = f"{model.name} {number}" if number else f"every {model.name}"
        hint = f"Still alive: {listed((model.name for model in living), 'and')}."
        raise InputError(Problem(f"In {unit.name}, {who} is already dead", rule="battle.losses"), hint=hint)
    return _Victim(model.id, number)


def _wound(context: Context, action: actions.Wound) -> list[ev.Event]:
    if not action.attacker and not action.target:
        raise InputError("a wound needs an attacker, a target or both")
    battle = find_open_battle(context, unit=action.attacker or action.target)
    by = line_of(context, battle, action.attacker).unit.id if action.attacker else None
    count, ignored = scalars.whole(action.count, 1, 999), bool(action.ignored)
    if not action.target:
        return [ev.WoundDealt(battle.id, by, count, ignored=ignored)]
    line = line_of(context, battle, action.target)
    if ignored and not action.model:
        return [ev.WoundDealt(battle.id, by, count, line.unit.id, ignored=True)]
    victim = _victim(line, action.model, action.number)
    return [ev.WoundDealt(battle.id, by, count, line.unit.id, victim.model, victim.number, ignored)]


def _back_to_wound(context: Context, events: tuple[ev.WoundDealt]) -> actions.Wound:
    event, projection = events[0], context.projection
    return actions.Wound(
        attacker=projection.label(event.unit) if event.unit else None,
        target=projection.label(event.target) if event.target else None,
        count=event.count,
        model=projection.name(event.model) if event.model else None,
        number=event.number,
        ignored=event.ignored,
    )


def _tally(context: Context, action: actions.Tally) -> list[ev.Event]:
    count, name = scalars.whole(action.count, 0), scalars.name(action.holder)
    old = next((event.battle for event in context.original_events if isinstance(event, ev.TallyRecorded)), None)
    battles = [
        one
        for one in reversed(context.world.battles.now.values())
        if one.id == old or (not old and one.status == "open")
    ]
    for battle in battles:
        if guest := find_name(name, (guest for side in battle.sides for guest in side.guests)):
            return [
                ev.TallyRecorded(battle.id, None, find_tally(context, action.tally, is_a_guests=True), count, guest)
            ]
    if not count:
        raise InputError("a tally is 1 or more. To take one back, undo it")
    tally = find_tally(context, action.tally)
    is_an_armys = known_tallies(context)[tally] == "army"
    holder = context.holder(name, army_first=is_an_armys)
    if isinstance(holder, Unit):
        battle = find_open_battle(context, unit=holder.id)
        unit = line_of(context, battle, holder.id).unit
        return [ev.TallyRecorded(battle.id, unit.army_id if is_an_armys else unit.id, tally, count)]
    playing = [one for one in battles if any(army.id == holder.id for side in one.sides for army in side.armies)]
    if len(playing) != 1:
        raise InputError(
            f"{holder.name} is in {'more than one open battle. Name one of its units' if playing else 'no open battle'}"
        )
    return [ev.TallyRecorded(playing[0].id, holder.id, tally, count)]


def _back_to_tally(context: Context, events: tuple[ev.TallyRecorded]) -> actions.Tally:
    event = events[0]
    return actions.Tally(
        context.projection.label(event.holder) if event.holder else event.guest, event.tally, event.count
    )


def _lose(context: Context, action: actions.Lose) -> list[ev.Event]:
    battle = find_open_battle(context, unit=action.unit)
    line = line_of(context, battle, action.unit)
    victim = _victim(line, action.model, action.number)
    return [ev.ModelRemoved(battle.id, line.unit.id, victim.model, scalars.whole(action.count, 1, 999), victim.number)]


def _back_to_lose(context: Context, events: tuple[ev.ModelRemoved]) -> actions.Lose:
    event, projection = events[0], context.projection
    return actions.Lose(projection.label(event.unit), projection.name(event.model), event.count, event.number)


def _pick_up(context: Context, action: actions.PickUp) -> list[ev.Event]:
    battle = find_open_battle(context, unit=action.unit)
    troop = line_of(context, battle, action.unit).unit
    carried = [name for model in troop.models for name in model.weapons]
    weapon = find_name(action.weapon, carried)
    if weapon is None:
        raise unknown(f"weapon of {troop.name}", action.weapon, carried, list_up_to=9)
    item = context.catalogue.item(weapon)
    if item and not context.game.gear.has_tag(item, "heavy"):
        context.warn(f"The catalogue does not tag {weapon} as heavy", rule="combat.heavy-pickup")
    return [ev.WeaponPickedUp(battle.id, troop.id, weapon)]


def _back_to_pick_up(context: Context, events: tuple[ev.WeaponPickedUp]) -> actions.PickUp:
    return actions.PickUp(context.projection.label(events[0].unit), events[0].weapon)


def _close(context: Context, action: actions.CloseBattle) -> list[ev.Event]:
    if action.draw is False and not (action.winners or context.game.league.score):
        raise InputError(Problem("give either --winner ARMY or --draw"))
    battle = find_open_battle(context, action.battle)
    events: list[ev.Event] = []
    for line in battle.units:
        unit = line.unit
        if unit.kind == "troop":
            events += [ev.ModelLost(battle.id, unit.id, unit.model(name).id, dead) for name, dead in line.lost.items()]
        elif line.killed:
            events.append(ev.UnitDied(battle.id, unit.id))
    teams = [ev.Team(tuple(army.id for army in side.armies), side.guests) for side in battle.sides]
    has_teams = any(len(side.names) > 1 for side in battle.sides)
    result = sides.result(context, battle.id, teams, action.winners, has_teams=has_teams)
    return [*events, sides.left_to_the_score(context.game, result, is_a_draw=bool(action.draw))]


def _back_to_close(context: Context, events: Sequence[ev.Result]) -> actions.CloseBattle:
    result = events[-1]
    team = result.winners if isinstance(result, ev.BattleWon) else ev.Team()
    winners = (*map(context.projection.name, team.armies), *team.guests)
    is_said = context.game.league.score and not winners
    return actions.CloseBattle(
        context.battle_label(result.battle), winners, isinstance(result, ev.BattleDrawn) if is_said else None
    )


DECISIONS = Decisions(
    {
        actions.Wound: ActionType(_wound, ("action",)),
        actions.Tally: ActionType(_tally, ("action",)),
        actions.Lose: ActionType(_lose, ("action",)),
        actions.PickUp: ActionType(_pick_up, ("action",)),
        actions.Attack: ActionType(attacks.resolved, ("action",)),
        actions.CloseBattle: ActionType(_close, ("closing",), sums_up_others=True),
    },
    {
        ev.WoundDealt: _back_to_wound,
        ev.TallyRecorded: _back_to_tally,
        ev.ModelRemoved: _back_to_lose,
        ev.WeaponPickedUp: _back_to_pick_up,
        ev.AttackResolved: attacks.back_to_attack,
        **dict.fromkeys((ev.ModelLost, ev.UnitDied, ev.BattleWon, ev.BattleDrawn, ev.BattleEnded), _back_to_close),
    },
)
