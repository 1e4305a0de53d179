"""Where an entry goes that is dated later than the day of its recording, such as next month's rule change.

It waits for its day: it follows what was recorded before that day, and precedes the rest. Each entry's day is its
recorder's own. Release 1.0.0 went by the time in an entry's id instead, and two lines of format 1 still go by that, so
that they keep their places and every release agrees on them.
"""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.corrections import has_seen
from warledger._history.ids import mentioned
from warledger._history.slots import Slot


def own_day(record: Record) -> dt.date:
    """The day that it was where an entry was recorded. Release 1.0.0 stored no offset, so its days are UTC's."""
    return record.recorded.date()


class Waiting(Struct, frozen=True):
    """`dated_by` is the entry that gave the date: the slot's own, or its amendment."""

    slot: Slot
    date: dt.date
    dated_by: Record

    def is_due(self, now: dt.datetime) -> bool:
        """By the clock of the place where it was dated, so that readers everywhere agree."""
        if self.date <= own_day(self.dated_by):
            return True
        return self.date <= now.astimezone(self.dated_by.recorded.tzinfo or dt.UTC).date()


class Followers:
    """What the entries that follow a waiting one are about. A later entry about the same thing must follow too."""

    def __init__(self) -> None:
        self.slots: list[Slot] = []
        self._things: set[str] = set()
        self._any = self._rules = False

    def add(self, slot: Slot) -> None:
        self.slots.append(slot)
        if slot.events and not _is(slot, ev.NoteAdded):
            self._things.update(mentioned(slot.events))
            self._any = True
            self._rules |= _is(slot, ev.RulesChanged)

    def bear_on(self, slot: Slot) -> bool:
        return self.bear_on_any(None if _is(slot, ev.RulesChanged) else set(mentioned(slot.events)))

    def bear_on_any(self, things: set[str] | None) -> bool:
        """None stands for everything, which is what a rule change is about."""
        if things is None:
            return self._any
        return self._rules or not self._things.isdisjoint(things)


def _is(slot: Slot, kind: type) -> bool:
    return bool(slot.events) and type(slot.events[0]) is kind


def around(
    waiting: Waiting, gap: Sequence[Slot], records: Mapping[str, Record], misplaced: Callable[[str], None]
) -> list[Slot]:
    """The slots between two battles, with each on its own side of one that waits, and otherwise in their order.

    `misplaced` is told of each entry that is on the wrong side only because it is in format 1.
    """
    before: list[Slot] = []
    followers, is_after = Followers(), False
    for slot in gap:
        if slot is waiting.slot:
            is_after = True
            continue
        record = records[slot.id]
        follows = _follows(waiting, slot, record, followers, records)
        if record.format == waiting.dated_by.format == 1:
            if follows != is_after and slot.events and not _is(slot, ev.NoteAdded):
                misplaced(slot.id)
                misplaced(waiting.dated_by.id)
            follows = is_after
        if follows:
            followers.add(slot)
        else:
            before.append(slot)
    return [*before, waiting.slot, *followers.slots]


def _follows(waiting: Waiting, slot: Slot, record: Record, followers: Followers, records: Mapping[str, Record]) -> bool:
    if slot.date:
        return slot.moment > waiting.slot.moment
    if followers.bear_on(slot):
        return True
    if own_day(record) < waiting.date or has_seen(records[waiting.slot.id], record, records):
        return False
    # A note changes no figure, so one from a laptop with a wrong clock does not bring the day on by itself.
    return bool(followers.slots) or (bool(slot.events) and not _is(slot, ev.NoteAdded))
