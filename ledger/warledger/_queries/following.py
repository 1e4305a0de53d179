"""The events that count, for a program that folds them in its own way."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._history.order import Order, first_difference
from warledger._history.slots import Slot


class EventsSince(Struct, frozen=True):
    """How to bring a list of events up to date: keep its first `kept`, and add these `events`, each with its ref.

    `kept` is less than all of it where a correction or a late report has changed the order of play. `ref` is the latest
    entry, which is the one to ask from next time.
    """

    ref: int
    kept: int
    events: tuple[tuple[int, ev.Event], ...]


def events_in(slots: Sequence[Slot]) -> Iterator[tuple[int, ev.Event]]:
    # A slot is altered by a later correction, so what it holds is taken now, not when it is read.
    held = [(slot.ref, slot.events) for slot in slots]
    return ((ref, event) for ref, events in held for event in events if type(event) is not ev.ConflictAccepted)


def events_since(projection: Projection, then: Order | None) -> EventsSince:
    slots, shared = projection.order.slots[: projection.today() >> SHIFT], 0
    if then:
        # A rule change that was waiting for its day may not have been given out yet.
        given_out = then.count_without_trailing([waiting.slot for waiting in then.waiting_at_the_end])
        shared = first_difference(then.slots[:given_out], slots)
    kept = sum(1 for _event in events_in(slots[:shared]))
    return EventsSince(len(projection.records), kept, tuple(events_in(slots[shared:])))
