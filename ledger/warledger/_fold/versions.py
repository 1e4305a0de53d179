"""A dict that remembers each value it has held, so that the past is a lookup and a correction is a rewind."""

from bisect import bisect_left
from operator import itemgetter
from typing import Generic, TypeVar

from msgspec import Struct

from warledger_rules.values import Stat

T = TypeVar("T")
_when = itemgetter(0)


class Mark(Struct, frozen=True, gc=False):
    """Why a figure moved by `change` or, if that is None, was set to `to`. `model` is None for a unit's own figures.

    In a battle, the battle's name goes between `text` and `aside`. `ref` is given if it is not the entry being folded.
    """

    figure: str
    rule: str
    change: int | None
    text: str
    model: str | None = None
    to: Stat = None
    aside: str = ""
    ref: int | None = None


class Versions(Generic[T]):
    """Each version is (position, value, marks). Values must be put in the order of their positions."""

    __slots__ = ("log", "now", "past")

    def __init__(self) -> None:
        self.now: dict[str, T] = {}
        self.past: dict[str, list[tuple[int, T, tuple[Mark, ...]]]] = {}
        self.log: list[str] = []

    def put(self, key: str, value: T, position: int, marks: tuple[Mark, ...] = ()) -> None:
        self.now[key] = value
        self.log.append(key)
        try:
            self.past[key].append((position, value, marks))
        except KeyError:
            self.past[key] = [(position, value, marks)]

    def rewind(self, position: int) -> dict[str, T | None]:
        """Drops everything from `position` on. Returns the values that this displaces."""
        displaced: dict[str, T | None] = {}
        log, past = self.log, self.past
        while log and (versions := past[key := log[-1]])[-1][0] >= position:
            log.pop()
            displaced.setdefault(key, versions.pop()[1])
        for key in displaced:
            if past[key]:
                self.now[key] = past[key][-1][1]
            else:
                del self.now[key], past[key]
        return displaced

    def copy_before(self, position: int) -> "Versions[T]":
        earlier: Versions[T] = Versions()
        for key, versions in self.past.items():
            if versions[0][0] >= position:
                break
            kept = earlier.past[key] = versions[: bisect_left(versions, position, key=_when)]
            earlier.now[key] = kept[-1][1]
        earlier.log = self.log[: sum(map(len, earlier.past.values()))]
        return earlier

    def before(self, key: str, position: int) -> T | None:
        versions = self.past.get(key, [])
        index = bisect_left(versions, position, key=_when)
        return versions[index - 1][1] if index else None

    def all_before(self, position: int) -> tuple[T, ...]:
        if not self.log or self.past[self.log[-1]][-1][0] < position:
            return tuple(self.now.values())
        values = []
        for versions in self.past.values():
            if versions[-1][0] < position:
                values.append(versions[-1][1])
            elif versions[0][0] < position:
                values.append(versions[bisect_left(versions, position, key=_when) - 1][1])
            else:
                break  # Keys are in the order of their first versions.
        return tuple(values)
