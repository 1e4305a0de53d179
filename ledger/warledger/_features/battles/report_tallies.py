"""The tallies of a report, or of a live battle, as events."""

from collections.abc import Mapping, Sequence

from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.battles.tallies import SCORE
from warledger._input.reports import read_reports
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.sheets import Report
from warledger._values.sources import ReportSource
from warledger._values.state import Unit
from warledger_rules.formulas import as_term
from warledger_rules.mechanisms import Owner
from warledger_rules.values import find_name

OTHER_KEYS = {"wounds": ("wounds",), "losses": ("lost", "killed")}


def known_tallies(context: Context) -> dict[str, Owner]:
    """Whose each is. A late report may be from under earlier rules, so theirs are known too, and the fold has the last word."""
    every = (*context.world.every_rule_set(), context.rules)
    return {name: tally.of for rules in every for name, tally in rules.tally.items()}


def read(context: Context, source: ReportSource) -> list[Report]:
    return read_reports(source, context, known_tallies(context), is_scored=bool(context.game.league.score))


def find_tally(context: Context, typed: str, *, is_a_guests: bool = False) -> str:
    known = [*known_tallies(context), *([SCORE] if is_a_guests and context.game.league.score else [])]
    by_term = {as_term(name): name for name in known}
    spellings = (as_term(typed), as_term(typed) + "s", as_term(typed).removesuffix("s"))
    if found := next(filter(None, (find_name(spelling, by_term) for spelling in spellings)), None):
        return by_term[found]
    if find_name(typed, [SCORE]) and context.game.league.score:
        raise InputError("an army's score follows from its tallies, so give those. Only a guest's is given")
    raise unknown(
        "tally", typed, [*known, *(key for part in context.game.report_has for key in OTHER_KEYS[part])], list_up_to=40
    )


def _by_name(context: Context, given: Mapping[str, int], *, is_a_guests: bool = False) -> dict[str, int]:
    found: dict[str, int] = {}
    for typed, count in given.items():
        name = find_tally(context, typed, is_a_guests=is_a_guests)
        if name in found:
            raise InputError(f"{name} is given twice")
        found[name] = count
    return found


def of_a_unit(context: Context, battle: str, unit: Unit, given: Mapping[str, int]) -> list[ev.Event]:
    found = _by_name(context, given)
    for name in (name for name, count in found.items() if known_tallies(context)[name] == "army" and count):
        raise InputError(
            f'{name} is an army\'s tally. Write tallies = {{ "{unit.army}" = {{ {name} = {found[name]} }} }}'
        )
    return [ev.TallyRecorded(battle, unit.id, name, count) for name, count in found.items() if count]


def of_the_sides(
    context: Context, battle: str, teams: Sequence[ev.Team], units: Mapping[str, Unit], report: Report
) -> list[ev.Event]:
    """A unit's tally that is given for an army is nobody's in particular. A guest's 0 is kept, since it must be given."""
    events: list[ev.Event] = []
    guests, armies = ([one for team in teams for one in getattr(team, key)] for key in ("guests", "armies"))
    for name, given in report.tallies.items() if not context.problems else ():
        with context.at(", ".join(filter(None, (report.where, f"tallies.{name}")))):
            if guest := find_name(name, guests):
                found = _by_name(context, given, is_a_guests=True)
                events += [ev.TallyRecorded(battle, None, tally, count, guest) for tally, count in found.items()]
                continue
            holder = context.holder(name, army_first=True)
            if holder.id not in (*armies, *units):
                raise InputError(f"{holder.name} was not in this battle")
            if isinstance(holder, Unit):
                events += of_a_unit(context, battle, holder, given)
            else:
                found = {tally: count for tally, count in _by_name(context, given).items() if count}
                _warn_of_totals(context, holder.id, found, report)
                events += [ev.TallyRecorded(battle, holder.id, *one) for one in found.items()]
    return events


def _warn_of_totals(context: Context, army: str, given: Mapping[str, int], report: Report) -> None:
    lines = (line for line in report.units if line.tallies and context.unit(line.name).army_id == army)
    of_units = {tally for line in lines for tally, count in _by_name(context, line.tallies).items() if count}
    for tally in given.keys() & of_units:
        name = context.projection.name(army)
        context.warn(f"the {tally} given for {name} is added to that of its units. If it is their total, leave it out")
