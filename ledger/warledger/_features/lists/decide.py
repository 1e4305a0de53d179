"""From saving or dropping a list to its event, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.battles.lists import muster
from warledger._features.lists.mustering import find_saved_list
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger_rules.values import MOST_POINTS


def _save_list(context: Context, action: actions.SaveList) -> list[ev.Event]:
    army, name = context.army(action.army), scalars.name(action.name)
    points = None if action.points is None else scalars.as_whole(action.points)
    if action.points is not None and (points is None or not 0 <= points <= MOST_POINTS):
        raise InputError(f"a battle is from 0 to {MOST_POINTS:,} points, not {scalars.shown(action.points)}")
    mustered = muster(context.projection.state(), army.id, action.units or None, points)
    if not mustered.units:
        raise InputError(f"{army.name} has no unit that can be fielded")
    for warning in mustered.warnings:
        context.warn(warning)
    units, costs = zip(*((unit.id, unit.cost) for unit in mustered.units), strict=True)
    return [ev.ListSaved(army.id, name, units, costs, points)]


def _back_to_save_list(context: Context, events: tuple[ev.ListSaved]) -> actions.SaveList:
    event, projection = events[0], context.projection
    return actions.SaveList(
        projection.name(event.army), event.name, list(map(projection.label, event.units)), event.points
    )


def _drop_list(context: Context, action: actions.DropList) -> list[ev.Event]:
    army = context.army(action.army)
    return [
        ev.ListDropped(
            army.id, find_saved_list(context.world.lists.all_before(context.position), army, action.name).name
        )
    ]


DECISIONS = Decisions(
    {actions.SaveList: ActionType(_save_list, ("list",)), actions.DropList: ActionType(_drop_list, ("list",))},
    {
        ev.ListSaved: _back_to_save_list,
        ev.ListDropped: lambda context, events: actions.DropList(
            context.projection.name(events[0].army), events[0].name
        ),
    },
)
