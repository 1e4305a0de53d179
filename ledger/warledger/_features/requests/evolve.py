"""Keeping requests and their refusals. One that is agreed needs no event: the entry that carries it out names it."""

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import Store, World

# Each is by the id of the request's entry, and holds the id of the entry that made it, or that declined it.
MADE, DECLINED = Store(""), Store("")


def _made(world: World, _: ev.RequestMade) -> None:
    MADE.put(world, world.slot.id, world.slot.id)


def _declined(world: World, event: ev.RequestDeclined) -> None:
    DECLINED.put(world, event.request, world.slot.id)


def _describe_request(_: Names, event: ev.RequestMade) -> str:
    return f"Asked for: {event.text}. Because: {event.reason}"


def _describe_refusal(names: Names, event: ev.RequestDeclined) -> str:
    return f"Declined {names.refs_in_words(event.request)}{f': {event.reason}' if event.reason else ''}"


FEATURE = Feature(
    {
        ev.RequestMade: EventType(
            kind="request", apply=_made, describe=_describe_request, stands_alone=True, moves_figures=False
        ),
        ev.RequestDeclined: EventType(
            kind="decline", apply=_declined, describe=_describe_refusal, stands_alone=True, moves_figures=False
        ),
    }
)
