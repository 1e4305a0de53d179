"""Which entries each recorder had seen, answered without walking back through the history."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from warledger._file.lines import Record


class _Clock(NamedTuple):
    """A vector clock. `seen` has, for each other branch, the id of the latest entry on it that the recorder held."""

    branch: int
    seen: tuple[str, ...]


class Ancestry:
    """Entries are laid out on branches, about one for each copy. On a branch, each has seen all those before it."""

    def __init__(self, ordered: Sequence[Record]) -> None:
        """`ordered` is by id. An entry that is added later must have seen them all."""
        self._ordered = ordered

    @cached_property
    def _clocks(self) -> dict[str, _Clock]:
        clocks: dict[str, _Clock] = {}
        tips: list[str] = []
        for record in self._ordered:
            clock = clocks.get(record.after[0]) if len(record.after) == 1 else None
            if clock is None or tips[clock.branch] != record.after[0]:
                seen = _seen_by(record, clocks, len(tips))
                clock = _Clock(
                    next((branch for branch, tip in enumerate(tips) if seen[branch] >= tip), len(tips)), seen
                )
                if clock.branch == len(tips):
                    tips.append("")
            clocks[record.id], tips[clock.branch] = clock, record.id
        return clocks

    def branch_of(self, record: Record) -> int:
        return self._clocks[record.id].branch

    def has_seen(self, later: Record, earlier: Record) -> bool:
        """Whether the copy that recorded one entry already held the other."""
        if later.id <= earlier.id:
            return False
        if (clock := self._clocks.get(later.id)) is None:
            return True
        branch = self._clocks[earlier.id].branch
        return branch == clock.branch or (branch < len(clock.seen) and earlier.id <= clock.seen[branch])

    def are_concurrent(self, one: Record, other: Record) -> bool:
        """Whether two entries were recorded in different copies, neither knowing of the other."""
        return one.id != other.id and not self.has_seen(one, other) and not self.has_seen(other, one)


def _seen_by(record: Record, clocks: dict[str, _Clock], branches: int) -> tuple[str, ...]:
    seen = [""] * branches
    for parent in record.after:
        if clock := clocks.get(parent):
            latest = {**dict(enumerate(clock.seen)), clock.branch: parent}
        else:
            latest = dict.fromkeys(range(branches), parent)  # A lost entry is taken to have seen all before it.
        for branch, entry in latest.items():
            seen[branch] = max(seen[branch], entry)
    return tuple(seen)


def seen_up_to(ordered: Sequence[Record]) -> dict[str, str]:
    """For each entry whose recorder lacked some earlier one, an id up to which it lacked none."""
    limits: dict[str, str] = {}
    heads: set[str] = set()
    for record in ordered:
        heads.difference_update(record.after)
        if heads:
            limits[record.id] = limit = max((limits.get(parent, parent) for parent in record.after), default="")
            heads = {head for head in heads if head > limit}  # A lost parent is taken to have seen all before it.
        heads.add(record.id)
    return limits


def recorded_apart(ordered: Sequence[Record], limits: dict[str, str]) -> list[Record]:
    """The entries that may be concurrent with another, given `seen_up_to`. Only these can repeat another copy's."""
    found: list[Record] = []
    lowest_limit = ordered[-1].id
    for record in reversed(ordered):
        if record.id in limits or record.id > lowest_limit:
            found.append(record)
        lowest_limit = min(lowest_limit, limits.get(record.id, lowest_limit))
    return found[::-1]
