"""Armies and players retire and come back. Their units and their past stay as they are."""

from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType
from warledger._engine.versions import Versions
from warledger._engine.world import World
from warledger._features.formulas.subjects import check_unique_traits


def _event_type(kind: str, *, retired: bool) -> EventType:
    """`kind` is "army" or "player", and is also the event's field. To do it twice, as two copies may, changes nothing."""

    def apply(world: World, event: ev.Event) -> None:
        store: Versions[Any] = world.armies if kind == "army" else world.players
        if found := store.now.get(getattr(event, kind)):
            store.put(found.id, replace(found, retired=retired), world.position)
            if kind == "army" and not retired:
                check_unique_traits(world, found)
        else:
            world.missing(kind, getattr(event, kind))

    return EventType(
        kind="retirement" if retired else "reinstatement",
        apply=apply,
        describe=lambda names, event: f"{names.name(getattr(event, kind))} {'retired' if retired else 'came back'}",
        takes_date=True,
        moves_figures=False,
    )


EVENTS: dict[type, EventType] = {
    ev.ArmyRetired: _event_type("army", retired=True),
    ev.ArmyReinstated: _event_type("army", retired=False),
    ev.PlayerRetired: _event_type("player", retired=True),
    ev.PlayerReinstated: _event_type("player", retired=False),
}
