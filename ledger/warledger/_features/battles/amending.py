"""A corrected report, or the other player's half of one."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.battles import reporting, sheets
from warledger._features.battles.report_tallies import find_tally
from warledger._history.battles import BattleEvents, battle_name
from warledger._values.errors import InputError, Problem
from warledger._values.sheets import Report, UnitReport
from warledger_rules.values import Breach, find_name, first_few, listed

MOST_NAMED = 4


def amended(context: Context, old: Sequence[BattleEvents], reports: Sequence[Report], *, add: bool) -> list[ev.Event]:
    """`old` are the battles that the original reports."""
    begun = old[0].begun
    if add and not len(reports) == len(old) == 1:
        raise InputError("one half can be added to one battle, not to or from a season of them")
    if add:
        reports = [_joined(context, sheets.report(context.projection, begun, old[0].events), reports[0])]
    return reporting.battles(context, dated(reports, old), force=is_in_place(reports, old), live=begun.live)


def check_the_other_half(context: Context, events: Sequence[ev.Event]) -> None:
    """A player who corrects their own file may not know that a merge has joined their opponent's half to it."""
    projection = context.projection
    if not (context.amending and projection.order.duplicates.joined_battles):
        return
    own = projection.order.duplicates.deduplicated(projection.order.corrections.parts(context.amending.record))
    joined = _fielded(context.original_events) - _fielded(own[context.amending.part])
    if joined and joined.isdisjoint(_fielded(events)):
        units = listed(first_few(sorted(map(projection.name, joined)), MOST_NAMED), "and")
        text = (
            f"another copy's report added {units}. Start from this entry as it is exported now, which has both halves"
        )
        context.breach(Breach("history.merge", text), "This would drop the other half of the battle")


def _fielded(events: Sequence[ev.Event]) -> set[str]:
    return {event.unit for event in events if isinstance(event, ev.UnitFielded)}


def dated(reports: Sequence[Report], old: Sequence[BattleEvents]) -> Sequence[Report]:
    """A correction that has no date keeps its original's."""
    if len(reports) != 1 or reports[0].date or not old:
        return reports
    report = reports[0]
    dates = [
        battle.begun.date for battle in old if len(old) == 1 or find_name(report.name, [battle_name(battle.begun)])
    ]
    if len(dates) != 1:
        raise InputError(Problem("it needs its date, to tell which battle of the season it is", report.where))
    return [replace(report, date=dates[0])]


def is_in_place(reports: Sequence[Report], old: Sequence[BattleEvents]) -> bool:
    """If so, wherever it repeats another battle, that was allowed when the original was recorded."""
    if not old or len(reports) != 1:
        return bool(old)
    report = dated(reports, old)[0]
    return any((report.date, report.name) == (battle.begun.date, battle.begun.name) for battle in old)


def _as_recorded(context: Context, tallies: Mapping[str, int]) -> dict[str, int]:
    return {find_tally(context, name): count for name, count in tallies.items() if count}


def _joined(context: Context, first: Report, half: Report) -> Report:
    """The half may repeat the result, or a unit's line, but not contradict them."""
    if first.name and half.name and not find_name(half.name, [first.name]):
        context.warn(f"this half is called {half.name}, and is being added to {first.name}", half.where)
    for key, ours, theirs in (("date", first.date, half.date), ("points", first.points, half.points)):
        if ours is not None and theirs is not None and ours != theirs:
            context.fail(f"{key} is {theirs} here and {ours} in the first half", half.where)
    known = [name for name in half.winners if find_name(name, (*first.armies, *first.guests))]
    if first.winners and half.winners and not any(find_name(name, first.winners) for name in known):
        context.fail(f"the first half says that {listed(first.winners, 'and')} won", half.where)
    lines = {line.name: line for line in first.units}
    for line in half.units:
        with context.at(line.where):
            name = context.projection.label(context.unit(line.name).id)
            is_blank_so_far = lines.get(name, UnitReport(name)) == UnitReport(name)
            if not is_blank_so_far and lines[name] != replace(
                line, name=name, where="", tallies=_as_recorded(context, line.tallies)
            ):
                raise InputError(f"{name} is already in the report, with other figures")
            lines[name] = line
    gains = dict(first.gains)
    for name, given in half.gains.items():
        if gains.setdefault(find_name(name, gains) or name, given) != given:
            context.fail(f"{name} already has other gains in the report", half.where)
    tallies = dict(first.tallies)
    for name, given in half.tallies.items():
        if tallies.setdefault(find_name(name, tallies) or name, given) != given:
            context.fail(f"{name} already has other tallies in the report", half.where)
    return replace(
        first,
        gains=gains,
        tallies=tallies,
        stakes=(*first.stakes, *(stake for stake in half.stakes if not find_name(stake, first.stakes))),
        draw=first.draw or half.draw,
        lists=half.lists,
        friendly=first.friendly or half.friendly,
        forfeit=first.forfeit or half.forfeit,
        points=half.points if first.points is None else first.points,
        winners=first.winners or half.winners,
        armies=first.armies + half.armies,
        guests=first.guests + half.guests,
        sides=half.sides or first.sides,
        board=first.board or half.board,
        note="\n".join(dict.fromkeys(filter(None, (first.note, half.note)))),
        units=tuple(lines.values()),
        wounds=(*first.wounds, *(wound for wound in half.wounds if replace(wound, where="") not in first.wounds)),
        where=half.where,
    )
