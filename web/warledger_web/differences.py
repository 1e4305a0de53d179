"""Which units, armies or battles an action would change."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from warledger import Army, Battle, Unit

T = TypeVar("T", Army, Battle, Unit)


class Difference(NamedTuple, Generic[T]):
    """`old` is None for one that would be added, and `new` for one that would go."""

    old: T | None
    new: T | None

    @property
    def versions(self) -> list[T]:
        return [version for version in (self.old, self.new) if version is not None]


def differences(before: Sequence[T], after: Sequence[T]) -> list[Difference[T]]:
    old, new = {thing.id: thing for thing in before}, {thing.id: thing for thing in after}
    pairs = ((old.get(key), new.get(key)) for key in old | new)
    return [Difference(was, now) for was, now in pairs if was is not now and was != now]
