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
    """Each version is (position, value, marks). Values must be put in the order of their positions.

    `log` has the key of every version in that order, and `times` its position.
    """

    __slots__ = ("_seen", "log", "now", "past", "times")

    def __init__(self) -> None:
        self.now: dict[str, T] = {}
        self.past: dict[str, list[tuple[int, T, tuple[Mark, ...]]]] = {}
        self.log: list[str] = []
        self.times: list[int] = []
        self._seen: tuple[int, dict[str, T]] | None = None

    def put(self, key: str, value: T, position: int, marks: tuple[Mark, ...] = ()) -> None:
        self.now[key] = value
        self.log.append(key)
        self.times.append(position)
        if key in self.past:
            self.past[key].append((position, value, marks))
        else:
            self.past[key] = [(position, value, marks)]

    def rewind(self, position: int) -> dict[str, T | None]:
        """Drops everything from `position` on. Returns the values that this displaces."""
        if not self.times or self.times[-1] < position:
            return {}
        stop = bisect_left(self.times, position)
        displaced: dict[str, T | None] = {key: self.now[key] for key in self.log[stop:]}
        for key in displaced:
            versions = self.past[key]
            del versions[bisect_left(versions, position, key=_when) :]
            if versions:
                self.now[key] = versions[-1][1]
            else:
                del self.now[key], self.past[key]
        del self.log[stop:], self.times[stop:]
        self._seen = None
        return displaced

    def copy_before(self, position: int) -> "Versions[T]":
        earlier: Versions[T] = Versions()
        stop = bisect_left(self.times, position)
        earlier.log, earlier.times = self.log[:stop], self.times[:stop]
        for key, versions in self.past.items():
            if versions[0][0] >= position:
                break  # Keys are in the order of their first versions.
            kept = earlier.past[key] = versions[: bisect_left(versions, position, key=_when)]
            earlier.now[key] = kept[-1][1]
        return earlier

    def before(self, key: str, position: int) -> T | None:
        versions = self.past.get(key, [])
        index = bisect_left(versions, position, key=_when)
        return versions[index - 1][1] if index else None

    def all_before(self, position: int) -> tuple[T, ...]:
        """Starts from the last answer, so that a step of a replay looks only at what lies between."""
        stop = bisect_left(self.times, position)
        if stop == len(self.log):
            return tuple(self.now.values())
        start, values = self._seen or (len(self.log), dict(self.now))
        for key in dict.fromkeys(self.log[min(start, stop) : max(start, stop)]):
            if (value := self.before(key, position)) is None:
                del values[key]
            else:
                values[key] = value
        self._seen = stop, values
        return tuple(values.values())
