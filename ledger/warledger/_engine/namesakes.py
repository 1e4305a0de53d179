"""Two armies of one name, or two such units in an army. Only the end of the history counts, since names get swapped."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TypeVar

from warledger._engine.versions import Versions
from warledger._engine.world import SHIFT, World, conflict
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger._values.state import Army, Unit
from warledger_rules.values import Breach, name_key

T = TypeVar("T", Army, Unit)


def namesakes(world: World, slots: Sequence[Slot]) -> Iterator[Conflict]:
    """The conflict is with the entry that gave the name last."""
    for key in sorted(world.namesakes):
        ids = world.called[key]
        found: list[tuple[int, Army | Unit]] = [*_later(world.armies, ids, key), *_later(world.units, ids, key)]
        for position, thing in found:
            slot, unit = slots[position >> SHIFT], thing if isinstance(thing, Unit) else None
            text = f'{f"{unit.army} has two units" if unit else "There are two armies"} called "{thing.name}"'
            yield conflict(slot.ref, slot.id, "namesake", Breach("history.names", text), unit, True)


def _later(store: Versions[T], ids: set[str], key: str) -> Iterator[tuple[int, T]]:
    def named_at(thing: T) -> int:
        since = takewhile(lambda version: name_key(version[1].name) == key, reversed(store.past[thing.id]))
        return min(position for position, _, _ in since)

    groups: dict[str, list[T]] = {}
    for thing in filter(None, map(store.now.get, sorted(ids))):
        if name_key(thing.name) == key:
            groups.setdefault(getattr(thing, "army_id", ""), []).append(thing)
    for things in groups.values():
        if len(things) > 1:
            yield from ((named_at(thing), thing) for thing in sorted(things, key=named_at)[1:])
