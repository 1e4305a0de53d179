"""Keeping a list, and dropping one."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import World
from warledger._history.declared import Repeatable
from warledger._values.league import SavedList
from warledger_rules.values import counted, name_key


def _key(event: ev.ListSaved | ev.ListDropped) -> str:
    return f"{event.army} {name_key(event.name)}"


def _list_saved(world: World, event: ev.ListSaved) -> None:
    """It changes no figure, so if its army or a unit has been undone, that is no conflict."""
    if event.army in world.armies.now:
        saved = SavedList(world.slot.ref, event.name, event.army, event.units, event.costs, event.points)
        world.lists.put(_key(event), saved, world.position)


def _list_dropped(world: World, event: ev.ListDropped) -> None:
    if saved := world.lists.now.get(_key(event)):
        world.lists.put(_key(event), replace(saved, unit_ids=(), costs=()), world.position)


def _describe_saving(names: Names, event: ev.ListSaved) -> str:
    size = f"{counted(len(event.units), 'unit')}, {sum(event.costs)} points"
    return f"{names.name(event.army)} saved the list {event.name}: {size}"


FEATURE = Feature(
    {
        ev.ListSaved: EventType(
            kind="list",
            apply=_list_saved,
            describe=_describe_saving,
            repeatable=Repeatable(
                lambda event: [("list", _key(event))],
                "save a list of the same name",
                effect=lambda event: (_key(event), frozenset(event.units), event.points),
                only_once=True,
                since_format=3,
            ),
            stands_alone=True,
            moves_figures=False,
        ),
        ev.ListDropped: EventType(
            kind="list",
            apply=_list_dropped,
            describe=lambda names, event: f"{names.name(event.army)} dropped the list {event.name}",
            stands_alone=True,
            moves_figures=False,
        ),
    }
)
