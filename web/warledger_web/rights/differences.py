"""Which units, armies or battles an action would change."""

from collections.abc import Sequence
from itertools import compress
from operator import is_not
from typing import Generic, NamedTuple, TypeVar

from warledger import Army, Battle, Unit

T = TypeVar("T", bound=Army | Battle | Unit)


class Difference(NamedTuple, Generic[T]):
    """`old` is None for one that would be added, and `new` for one that would go."""

    old: T | None
    new: T | None

    @property
    def versions(self) -> list[T]:
        return [version for version in (self.old, self.new) if version is not None]


def differences(before: Sequence[T], after: Sequence[T]) -> list[Difference[T]]:
    # Two states of a campaign share most of their values, in the same places.
    differs = list(map(is_not, before, after))

    def moved(things: Sequence[T]) -> dict[str, T]:
        return {thing.id: thing for thing in (*compress(things, differs), *things[len(differs) :])}

    old, new = moved(before), moved(after)
    return [Difference(old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)]
