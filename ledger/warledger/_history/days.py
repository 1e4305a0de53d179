"""Where an entry goes that is dated later than the day of its recording, such as next month's rule change.

It waits for its day: it follows what was recorded before that day, and precedes the rest. Each entry's day is its
recorder's own. Old lines keep their meaning: between two of format 1, the time in an entry's id decides instead.
"""

import datetime as dt
from collections.abc import Mapping, Sequence

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.ancestry import Ancestry
from warledger._history.ids import ids_in_events
from warledger._history.slots import Slot


def recorded_day(record: Record) -> dt.date:
    """The day that it was where an entry was recorded. Release 1.0.0 stored no offset, so its days are UTC's."""
    return record.recorded.date()


class Waiting(Struct, frozen=True):
    """`dated_by` is the entry that gave the date: the slot's own `record`, or its amendment."""

    slot: Slot
    date: dt.date
    record: Record
    dated_by: Record

    def is_to_come(self, today: dt.date) -> bool:
        """Only a rule change can be dated in the future. Anything else had happened when it was recorded."""
        return type(self.slot.lead) is ev.RulesChanged and self.date > max(today, recorded_day(self.dated_by))

    def day_there(self, now: dt.datetime) -> dt.date:
        """The day that it is where this was dated, on which readers everywhere agree."""
        return now.astimezone(self.dated_by.recorded.tzinfo or dt.UTC).date()


class Followers:
    """What the entries that follow a waiting one are about. A later entry about the same thing must follow too."""

    def __init__(self) -> None:
        self.slots: list[Slot] = []
        self._things: set[str] = set()
        self._any_moves_figures = self._any_changes_rules = False

    def add(self, slot: Slot) -> None:
        self.slots.append(slot)
        if slot.moves_figures:
            self._things |= ids_in_events(slot.events)
            self._any_moves_figures = True
            self._any_changes_rules |= slot.changes_rules

    def affect(self, things: set[str] | None) -> bool:
        """None stands for everything, which is what a rule change is about."""
        if things is None:
            return self._any_moves_figures
        return self._any_changes_rules or not self._things.isdisjoint(things)


def _about(slot: Slot) -> set[str] | None:
    return None if slot.changes_rules else ids_in_events(slot.events)


def clock_was_ahead(slot: Slot, record: Record, later: dt.datetime) -> bool:
    """Whether to disbelieve an entry's day, given the time of something that came after it.

    That later clock could be the wrong one, so a purchase is always believed: it keeps the price that it was charged.
    """
    is_believed = slot.declared.keeps_its_day and bool(slot.events)
    return not is_believed and record.recorded.timestamp() > later.timestamp()


def split_around(
    waiting: Waiting, gap: Sequence[Slot], records: Mapping[str, Record], ancestry: Ancestry
) -> list[Slot]:
    """The slots between two battles, with each on its own side of one that waits, and otherwise in their order."""
    before: list[Slot] = []
    followers, is_after = Followers(), False
    # What was recorded while it waited can show that an earlier entry's clock was ahead.
    first_day = recorded_day(waiting.record)
    witnesses = [records[slot.id] for slot in gap if first_day <= recorded_day(records[slot.id]) < waiting.date]

    def came_after_its_day(slot: Slot, record: Record) -> bool:
        if recorded_day(record) < waiting.date or ancestry.has_seen(waiting.record, record):
            return False
        later = (witness for witness in witnesses if witness.id > record.id)
        return not any(clock_was_ahead(slot, record, w.recorded) and ancestry.has_seen(w, record) for w in later)

    for slot in gap:
        if slot is waiting.slot:
            is_after = True
            continue
        record = records[slot.id]
        if slot.is_beside:
            before.append(slot)  # It comes straight after its battle.
            continue
        if slot.date:
            follows = slot.moment > waiting.slot.moment
        elif followers.affect(_about(slot)):
            follows = True
        else:
            follows = (slot.moves_figures or bool(followers.slots)) and came_after_its_day(slot, record)
        if record.format == waiting.dated_by.format == 1:
            follows = is_after
        if follows:
            followers.add(slot)
        else:
            before.append(slot)
    return [*before, waiting.slot, *followers.slots]
