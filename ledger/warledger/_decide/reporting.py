"""A battle report, or the opening of a live battle, as events."""

import datetime as dt
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev
from warledger._decide.upkeep import which_model
from warledger._engine.deciding import Context
from warledger._history.duplicates import same_battle
from warledger._history.ids import battle_name, new_id, swapped
from warledger._history.order import battles_in
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.names import suggestion
from warledger._values.sheets import Report, UnitReport, WoundReport
from warledger._values.state import Unit
from warledger_rules.values import among, listed, name_key

LATEST_YEAR = 2200


def battles(context: Context, reports: Sequence[Report], *, force: bool, live: bool = False) -> list[ev.Event]:
    found: list[list[ev.Event]] = []
    by_date: dict[dt.date, list[tuple[list[ev.Event], str]]] = {}
    for done, report in enumerate(reports):
        context.advance(done, len(reports))
        with context.at(report.where):
            begun, rest = _battle(context, report, live=live)
            events = [begun, *rest]
            earlier = by_date.setdefault(begun.date, _recorded_on(context, begun.date))
            for other, label in () if force else earlier:
                if _repeats(events, other):
                    text = f"{battle_name(begun)} looks like a second report of {label}"
                    hint = "To correct or add to it, use amend. If they really are two battles, give --force."
                    raise Refusal(*context.problems, Problem(text, report.where, "battle.duplicate"), hint=hint)
                if _same_figures(events, other) and len(rest) > 1:
                    text = f"{battle_name(begun)} has the same date and figures as {label}. Both count"
                    context.warn(text, report.where, "battle.duplicate")
            earlier.append((events, report.where or battle_name(begun)))
            found.append(events)
    return [event for events in found for event in events]


def _recorded_on(context: Context, date: dt.date) -> list[tuple[list[ev.Event], str]]:
    order, found = context.projection.order, []
    for index in reversed(range(order.through_day(date))):
        slot = order.slots[index]
        if slot.key[0] < date.isoformat():
            break
        if (
            slot.begins_battle
            and isinstance(begun := slot.events[0], ev.BattleBegun)
            and begun.battle not in context.hidden
        ):
            name = context.projection.name(begun.battle)
            found.append((list(slot.events), label := f"#{slot.ref}, {name} on {date}"))
            if name != battle_name(begun):
                found.append(([replace(begun, name=name), *slot.events[1:]], label))
    return found


def warn_of_repeats(context: Context, entries: Sequence[str]) -> None:
    """A battle that is being brought back may have been reported again since it was undone."""
    order = context.projection.order
    for entry in entries:
        said = order.events(order.records[entry]) if entry in order.records else ()
        for events in battles_in(said) if said and type(said[0]) is ev.BattleBegun else ():
            if isinstance(begun := events[0], ev.BattleBegun):
                for label in {label for other, label in _recorded_on(context, begun.date) if _repeats(events, other)}:
                    context.warn(f"{battle_name(begun)} looks like {label}. Both count", rule="battle.duplicate")


def _repeats(new: Sequence[ev.Event], old: Sequence[ev.Event]) -> bool:
    """Battles with no name are the same only if their reports are, since two games in an evening are common."""
    ours, theirs = new[0], old[0]
    if not (isinstance(ours, ev.BattleBegun) and isinstance(theirs, ev.BattleBegun) and same_battle(ours, theirs)):
        return False
    return bool(ours.name and theirs.name) or _same_figures(new, old)


def _same_figures(new: Sequence[ev.Event], old: Sequence[ev.Event]) -> bool:
    ours, theirs = (getattr(events[0], "battle", "") for events in (new, old))
    return len(new) == len(old) and set(swapped(tuple(new[1:]), {ours: theirs})) == set(old[1:])


def _battle(context: Context, report: Report, *, live: bool) -> tuple[ev.BattleBegun, list[ev.Event]]:
    battle, units = new_id(), dict[str, Unit]()
    tallies: list[ev.Event] = []
    for line in report.units:
        with context.at(line.where):
            unit = context.unit(line.name)
            if unit.id in units:
                raise InputError(f"{unit.name} is in the report twice")
            units[unit.id] = unit
            context.places[unit.id] = line.where
            tallies += _tally(context, battle, unit, line)
    for wound in report.wounds:
        with context.at(wound.where):
            tallies.append(_wound(context, battle, units, wound))
    complete = len(units) == len(report.units)
    sides = _sides(context, report, list(dict.fromkeys(unit.army_id for unit in units.values())))
    if not sides and not context.problems:
        raise InputError("the report names no unit and no army")
    date = report.date or _clock.today()
    if report.date is None and not live and not context.problems:
        context.warn(f"it has no date, so it was given today's, {date}", report.where)
    if not 1970 <= date.year <= LATEST_YEAR:
        context.fail(f"{date} is not a likely date for a battle", report.where)
    elif date > _clock.today() + dt.timedelta(days=1):
        context.warn(f"{date} is in the future, and whatever is recorded next will follow it", report.where)
    begun = ev.BattleBegun(battle, date, sides, report.name, report.points, report.board, report.note, live)
    fielded: list[ev.Event] = [ev.UnitFielded(battle, unit) for unit in units]
    if live:
        if tallies or report.winners:
            raise InputError("a battle that is just opening has no wounds, losses or winners yet")
        return begun, fielded
    ending: ev.Event = ev.BattleDrawn(battle)
    if complete:
        with context.at(report.where):
            ending = result(context, battle, sides, report.winners, grouped=bool(report.sides))
    return begun, [*fielded, *tallies, ending]


def _tally(context: Context, battle: str, unit: Unit, line: UnitReport) -> list[ev.Event]:
    events: list[ev.Event] = [ev.WoundDealt(battle, unit.id, line.wounds)] if line.wounds else []
    events += [ev.WoundDealt(battle, unit.id, line.ignored, ignored=True)] if line.ignored else []
    lost: dict[str, int] = {}
    given = line.lost if isinstance(line.lost, Mapping) else {"": line.lost} if line.lost else {}
    if isinstance(line.lost, int) and line.lost and unit.kind == "troop":
        if line.killed and line.lost != sum(model.count for model in unit.models):
            raise InputError(f"{unit.name} is a troop. Use lost if some of it died, or killed = true if all of it did")
        if line.killed:
            given = {}
        elif len(unit.models) > 1:
            example = (
                f"{{ {unit.models[0].name} = {line.lost} }}, or {unit.models[0].name} {line.lost} in a spreadsheet"
            )
            kinds = listed(model.name for model in unit.models)
            raise InputError(f"which model of {unit.name} was lost: {kinds}? Write it as {example}")
    for name, count in given.items():
        with context.at(line.where):
            model = which_model(unit, name).id
            lost[model] = lost.get(model, 0) + count
    if line.killed:
        if unit.kind == "troop" and lost and lost != {model.id: model.count for model in unit.models}:
            raise InputError(f"{unit.name} is marked killed, which means every model, but lost says otherwise")
        lost = {model.id: max(model.count, lost.get(model.id, 0)) for model in unit.models}
    if unit.kind != "troop" and sum(lost.values()) == 1:
        return [*events, ev.UnitDied(battle, unit.id)]
    return [*events, *(ev.ModelLost(battle, unit.id, model, count) for model, count in lost.items() if count)]


def _wound(context: Context, battle: str, units: Mapping[str, Unit], wound: WoundReport) -> ev.WoundDealt:
    by, target = context.unit(wound.by), context.unit(wound.target)
    for unit in (by, target):
        if unit.id not in units:
            raise InputError(f"{unit.name} is not one of the report's units")
    model = target.model(wound.model).id if wound.model else None
    return ev.WoundDealt(battle, by.id, wound.count, target.id, model, ignored=wound.ignored)


def _sides(context: Context, report: Report, armies: list[str]) -> tuple[ev.Team, ...]:
    guests = list(dict.fromkeys(among(guest, report.guests) or guest for guest in report.guests))
    for guest in guests:
        if context.has_army(guest):
            context.fail(f"{guest} is an army of this campaign, so it cannot be a guest", report.where)
    for name in report.armies:
        with context.at(report.where):
            armies += [] if among(name, guests) else [_army(context, name)]
    teams, placed = [], set()
    for names in report.sides:
        with context.at(report.where):
            visiting = tuple(filter(None, (among(name, guests) for name in names)))
            team = ev.Team(tuple(_army(context, name) for name in names if not among(name, guests)), visiting)
            for member in (*team.armies, *team.guests):
                if member in placed:
                    called = member if member in guests else context.projection.name(member)
                    raise InputError(f"{called} is in sides twice")
                placed.add(member)
            teams += [team] if names else []
    loose = [army for army in dict.fromkeys(armies) if army not in placed]
    if report.sides and loose and not context.problems:
        context.fail(f"{context.projection.name(loose[0])} played, but is on none of the sides", report.where)
    return (*teams, *(ev.Team((army,)) for army in loose), *(ev.Team((), (g,)) for g in guests if g not in placed))


def _army(context: Context, name: str) -> str:
    try:
        return context.army(name).id
    except InputError as error:
        raise InputError(f"{error} A visitor with no roster goes in guests") from None


def result(
    context: Context, battle: str, sides: Sequence[ev.Team], winners: Sequence[str], *, grouped: bool
) -> ev.Event:
    """Naming one army of a side makes that whole side the winner."""
    members = {context.projection.name(army): team for team in sides for army in team.armies}
    members |= {guest: team for team in sides for guest in team.guests}
    members |= {army: team for team in sides for army in team.armies if army in winners}
    won: list[ev.Team] = []
    for name in winners:
        if (known := among(name, members)) is None:
            if context.has_army(name):
                cause = f"{context.army(name).name} is a winner but did not play. List its units, or add it to armies"
            elif own := [
                a.name for a in context.armies() if a.name in members and name_key(a.player) == name_key(name)
            ]:
                cause = f"{name} is a player, and a winner is an army. Say {listed(own)}"
            else:
                cause = f'the winner "{name}" did not play.{suggestion(name, members, list_up_to=8)}'
            raise InputError(Problem(cause, rule="exp.victory"))
        won += [] if members[known] in won else [members[known]]
    if len(won) > 1 and (grouped or len(won) == len(sides)):
        text = f"{listed(winners, 'and')} cannot both win: they were on different sides. For a draw, name no winner"
        raise InputError(Problem(text, rule="exp.victory"))
    armies, guests = (army for team in won for army in team.armies), (guest for team in won for guest in team.guests)
    return ev.BattleWon(battle, ev.Team(tuple(armies), tuple(guests))) if won else ev.BattleDrawn(battle)
