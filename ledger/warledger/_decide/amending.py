"""A corrected report or army list, or the other player's half of a report."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._decide import enlisting, reporting
from warledger._engine.deciding import Context
from warledger._history.ids import battle_name
from warledger._history.order import battles_in
from warledger._input.armies import read_armies
from warledger._input.reports import read_reports
from warledger._queries import sheets
from warledger._queries.summary import kind_of
from warledger._values.errors import InputError, Problem
from warledger._values.sheets import Report
from warledger_rules.values import among, listed


def amended(context: Context, source: Any, *, add: bool) -> Sequence[ev.Event]:
    old = context.projection.order.events(context.amending) if context.amending else ()
    kind, begun = kind_of(old), old[0]
    if kind == "enlistment" and not add:
        return enlisting.enlist(context, read_armies(source, context.rules, context))
    if not isinstance(begun, ev.BattleBegun):
        hint = "Amend it by repeating its command with --amend REF."
        raise InputError(f"an entry of kind {kind} is not amended from a file", hint=hint)
    reports = read_reports(source, context)
    if len(reports) == 1 and len(battles_in(old)) == 1:
        report = reports[0]
        if add:
            report = _joined(context, sheets.report(context.projection, begun, old), report)
        reports = [replace(report, date=report.date or begun.date)]
    elif add:
        raise InputError("one half can be added to one battle, not to or from a season of them")
    elif len(reports) == 1 and reports[0].date is None:
        dates = [e.date for e in old if type(e) is ev.BattleBegun and among(reports[0].name, [battle_name(e)])]
        if len(dates) != 1:
            raise InputError(Problem("it needs its date, to tell which battle of the season it is", reports[0].where))
        reports = [replace(reports[0], date=dates[0])]
    # Where it repeats another battle, that was allowed when the original was recorded.
    same_day = all(report.date == begun.date and report.name == begun.name for report in reports)
    return reporting.battles(context, reports, force=same_day or len(reports) > 1, live=begun.live)


def _joined(context: Context, first: Report, half: Report) -> Report:
    """The half may repeat the result, or a unit's line, but not contradict them."""
    if first.name and half.name and not among(half.name, [first.name]):
        context.warn(f"this half is called {half.name}, and is being added to {first.name}", half.where)
    for key in ("date", "points"):
        ours, theirs = getattr(first, key), getattr(half, key)
        if None not in (ours, theirs) and ours != theirs:
            context.fail(f"{key} is {theirs} here and {ours} in the first half", half.where)
    known = [name for name in half.winners if among(name, (*first.armies, *first.guests))]
    if first.winners and half.winners and not any(among(name, first.winners) for name in known):
        context.fail(f"the first half says that {listed(first.winners, 'and')} won", half.where)
    lines = {line.name: line for line in first.units}
    for line in half.units:
        with context.at(line.where):
            name = context.projection.state().label(context.unit(line.name))
            held = lines.get(name)
            if held and replace(held, name="") not in (replace(line, name="", where=""), type(line)("")):
                raise InputError(f"{name} is already in the report, with other figures")
            lines[name] = line
    return replace(
        first,
        points=first.points if first.points is not None else half.points,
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
