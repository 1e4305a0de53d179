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

    def clash(position: int, text: str, unit: Unit | None) -> Conflict:
        slot = slots[position >> SHIFT]
        return conflict(slot.ref, slot.id, "namesake", Breach("history.names", text), unit, stands=True)

    for key in sorted(world.shared_names):
        for position, army in _named_later(world.armies, world.ids_by_name[key], key):
            yield clash(position, f'There are two armies called "{army.name}"', None)
        for position, unit in _named_later(world.units, world.ids_by_name[key], key):
            yield clash(position, f'{unit.army} has two units called "{unit.name}"', unit)


def _named_later(store: Versions[T], ids: set[str], key: str) -> Iterator[tuple[int, T]]:
    """All but the first of each group that shares the name, with the position at which it took it."""

    def named_at(thing: T) -> int:
        since = takewhile(lambda version: name_key(version.value.name) == key, reversed(store.past[thing.id]))
        return min(version.position for version in since)

    by_owner: dict[str, list[T]] = {}
    for thing in filter(None, map(store.now.get, sorted(ids))):
        if name_key(thing.name) == key:
            by_owner.setdefault(thing.army_id if isinstance(thing, Unit) else "", []).append(thing)
    for things in by_owner.values():
        yield from ((named_at(thing), thing) for thing in sorted(things, key=named_at)[1:])
