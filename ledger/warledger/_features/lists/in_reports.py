"""A report that names saved lists fields their units."""

from msgspec.structs import replace

from warledger._engine.context import Context
from warledger._features.lists.mustering import why_left_out
from warledger._values.errors import InputError
from warledger._values.league import SavedList
from warledger._values.names import unknown
from warledger._values.sheets import Report, UnitReport
from warledger_rules.values import find_name, listed


def expand_saved_lists(context: Context, report: Report, position: int) -> Report:
    """A unit that has a line of its own keeps it. One that was not fit at the battle's `position` is left out."""
    world, lines, armies = context.world, list(report.units), list(report.armies)
    named = set()
    for line in report.units:
        with context.at(line.where):
            named.add(context.unit(line.name).id)
    for name in report.lists:
        with context.at(report.where):
            saved = _find_list(context, name)
            armies.append(saved.army_id)
            for unit_id in (unit for unit in saved.unit_ids if unit not in named):
                unit = world.units.before(unit_id, position) or world.units.now.get(unit_id)
                if reason := why_left_out(context.game, saved, unit):
                    context.warn(f"in the list {saved.name}, {reason}", report.where)
                else:
                    named.add(unit_id)
                    lines.append(UnitReport(unit_id, where=report.where))
    return replace(report, units=tuple(lines), armies=tuple(armies), lists=())


def _find_list(context: Context, name: str) -> SavedList:
    """By its name, or as Army/List where two armies have that name for one."""
    every = {
        f"{context.projection.name(saved.army_id)}/{saved.name}": saved
        for saved in context.world.lists.now.values()
        if saved.unit_ids
    }
    found = [label for label, saved in every.items() if find_name(name, (label, saved.name))]
    if not found:
        raise unknown("saved list", name, (saved.name for saved in every.values()), list_up_to=8)
    if len(found) > 1:
        options = listed(f'"{label}"' for label in found)
        raise InputError(f'more than one army has a list called "{name}". Say {options}')
    return every[found[0]]
