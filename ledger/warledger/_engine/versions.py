"""A dict that remembers each value it has held, so that the past is a lookup and a correction is a rewind."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter
from typing import Generic, TypeVar

from msgspec import Struct

from warledger_rules.values import Stat

T = TypeVar("T")
_by_position = attrgetter("position")


class Mark(Struct, frozen=True, gc=False):
    """Why a figure moved by `change` or, if that is None, was set to `to`. A roll such as 4+ has both.

    `model` is None for a unit's own figures.
    In a battle, the battle's name goes between `text` and `aside`. `ref` is given if it is not the entry being folded.
    It `falls_short` if a limit stopped some of the change, and `aside` then says how much.
    """

    figure: str
    rule: str
    change: int | None
    text: str
    model: str | None = None
    to: Stat = None
    aside: str = ""
    ref: int | None = None
    falls_short: bool = False


class Version(Struct, Generic[T], frozen=True, gc=False):
    position: int
    value: T
    marks: tuple[Mark, ...]


class Versions(Generic[T]):
    """Values must be put in the order of their positions.

    `log` has the key of every version in that order, and `times` its position.
    """

    __slots__ = ("_last_answer", "_last_stop", "log", "now", "past", "times")

    def __init__(self) -> None:
        self.now: dict[str, T] = {}
        self.past: dict[str, list[Version[T]]] = {}
        self.log: list[str] = []
        self.times: list[int] = []
        self._last_answer: dict[str, T] | None = None
        self._last_stop = 0

    def put(self, key: str, value: T, position: int, marks: tuple[Mark, ...] = ()) -> None:
        self.now[key] = value
        self.log.append(key)
        self.times.append(position)
        if key in self.past:
            self.past[key].append(Version(position, value, marks))
        else:
            self.past[key] = [Version(position, value, marks)]

    def keys_since(self, position: int) -> list[str]:
        """Each that has been put from a position on, once. That is nearly always the last few, or none."""
        if not self.times or self.times[-1] < position:
            return []
        return list(dict.fromkeys(self.log[bisect_left(self.times, position) :]))

    def first_position(self, key: str) -> int:
        return self.past[key][0].position

    def rewind(self, position: int) -> dict[str, T | None]:
        """Drops everything from `position` on. Returns the values that this displaces."""
        if not self.times or self.times[-1] < position:
            return {}
        stop = bisect_left(self.times, position)
        displaced: dict[str, T | None] = {key: self.now[key] for key in self.log[stop:]}
        for key in displaced:
            versions = self.past[key]
            del versions[bisect_left(versions, position, key=_by_position) :]
            if versions:
                self.now[key] = versions[-1].value
            else:
                del self.now[key], self.past[key]
        del self.log[stop:], self.times[stop:]
        self._last_answer = None
        return displaced

    def copy_before(self, position: int) -> "Versions[T]":
        earlier: Versions[T] = Versions()
        stop = bisect_left(self.times, position)
        earlier.log, earlier.times = self.log[:stop], self.times[:stop]
        for key, versions in self.past.items():
            if versions[0].position >= position:
                break  # Keys are in the order of their first versions.
            kept = earlier.past[key] = versions[: bisect_left(versions, position, key=_by_position)]
            earlier.now[key] = kept[-1].value
        return earlier

    def before(self, key: str, position: int) -> T | None:
        versions = self.past.get(key, [])
        index = bisect_left(versions, position, key=_by_position)
        return versions[index - 1].value if index else None

    def back_from(self, key: str, position: int) -> Iterator[Version[T]]:
        """The versions before a position, the latest first."""
        versions = self.past[key]
        return map(versions.__getitem__, reversed(range(bisect_left(versions, position, key=_by_position))))

    def all_before(self, position: int) -> tuple[T, ...]:
        """Starts from the last answer, so that a step of a replay looks only at what lies between."""
        stop = bisect_left(self.times, position)
        if stop == len(self.log):
            return tuple(self.now.values())
        if self._last_answer is None:
            self._last_answer, self._last_stop = dict(self.now), len(self.log)
        values = self._last_answer
        between = self.log[min(self._last_stop, stop) : max(self._last_stop, stop)]
        for key in dict.fromkeys(between):
            if (value := self.before(key, position)) is None:
                del values[key]
            else:
                values[key] = value
        self._last_stop = stop
        return tuple(values.values())
