"""The order of play of a set of entries, and what can be asked of it. `placing` and `extending` fill in its slots."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from operator import attrgetter

from warledger import events as ev
from warledger._file.lines import Beside, Record
from warledger._history import corrections, days, duplicates, lookalikes
from warledger._history.ancestry import Ancestry, recorded_apart, seen_up_to
from warledger._history.answers import AppliedAnswers
from warledger._history.days import Waiting
from warledger._history.declared import Declarations, Place
from warledger._history.facts import JoinedCopies, LiveActions, Pair
from warledger._history.parts import Events, Parts, joined
from warledger._history.slots import AFTER_THAT_DAY, BATTLE, ROLLS, Key, Slot
from warledger._history.when import key_beside
from warledger._values.history import Conflict

by_key = attrgetter("key")


class Order:
    def __init__(self, records: Sequence[Record], declarations: Declarations, refs: Mapping[str, int]) -> None:
        """`records` are in the order of their ids."""
        self.declarations = declarations
        self.records = {record.id: record for record in records}
        self.refs = dict(refs)
        self.ancestry = Ancestry(records)
        self.corrections = corrections.resolve(records, self.records, self.refs, self.ancestry)

        parents = {parent for record in records for parent in record.after}
        self.absent = parents - self.records.keys()
        self.latest = records[-1].id
        self.heads = tuple([record.id for record in records if record.id not in parents]) or (self.latest,)
        is_one_chain = len(self.heads) == 1 and len(parents) >= len(records) - 1
        self.forked = not is_one_chain or any(len(record.after) > 1 for record in records)

        self.duplicates = duplicates.Duplicates(declarations, self.corrections)
        self.lookalikes: list[Pair] = []  # Those that have had no answer, whether or not their conflict is accepted.
        self.repeats: dict[ev.Fact, ev.Fact] = {}  # The fact that each one which was set aside repeats.
        self.between_copies: list[Conflict] = []
        limits = seen_up_to(records) if self.forked else {}
        if limits:
            self._compare_copies(records, recorded_apart(records, limits))
        self.last_concurrent = max(limits, default="")

        self.slots: list[Slot] = []
        self.slots_of: dict[str, list[Slot]] = {}  # By the entry's id.
        self.anchors: dict[str, str] = {}  # By the battle's id.
        self.latest_anchor = ""
        self.last_dated = ""
        self.has_agreements = False  # Whether any entry confirms or disputes a report.
        self.besides = [record for record in records if record.beside]
        # The slots that wait for their day, by the anchor that they follow.
        self.waiting: dict[str, list[Waiting]] = {}

    def _compare_copies(self, records: Sequence[Record], apart: Sequence[Record]) -> None:
        live = LiveActions(records, self.corrections, self.declarations)
        copies = JoinedCopies(self.records, self.refs, self.declarations, self.corrections, self.ancestry, live)
        self.duplicates = duplicates.find(copies, apart)
        answers = AppliedAnswers(copies, self.duplicates)
        pairs = [*answers.unsettled, *lookalikes.LookalikeFinder(copies, self.duplicates, answers).pairs(apart)]
        # Two changes of several rules are alike in each.
        self.lookalikes = [*self.duplicates.pairs, *{pair.facts: pair for pair in reversed(pairs)}.values()]
        self.repeats = answers.repeats
        self.between_copies = [
            *self.duplicates.conflicts,
            *lookalikes.conflicts_of(pairs, self.refs, self.declarations),
        ]

    def parts(self, record: Record) -> Parts:
        """What an entry says as it is now known, whether or not it is undone. A duplicate's part is empty."""
        return self.duplicates.current_parts(record)

    def events(self, record: Record) -> Events:
        return joined(self.parts(record))

    def current_version(self, entry: str) -> Record:
        """The entry, or the amendment that counts in its place."""
        return self.corrections.amended.get(entry, self.records[entry])

    def index(self, slot: Slot) -> int:
        return self.first_index(slot.key)

    def first_index(self, key: Key) -> int:
        """The index of the first slot that has this key or a later one."""
        return bisect_left(self.slots, key, key=by_key)

    def last_slot(self, entry: str) -> Slot | None:
        """An entry's latest in the order of play. A correction has none."""
        return max(self.slots_of.get(entry, ()), key=by_key, default=None)

    def through_entry(self, record: Record) -> int:
        """How many slots there are up to and including an entry.

        A correction, or a rule change from the start, stands for all that was recorded before it.
        """
        slot = self.last_slot(record.id)
        if slot is not None and not slot.key.is_from_the_start:
            return self.index(slot) + 1
        index = len(self.slots)
        while index > 1 and self.slots[index - 1].id > record.id:
            index -= 1
        return index

    def places(self) -> dict[int, int]:
        """`through_entry` for every entry, by ref."""
        stops = {slot.id: stop for stop, slot in enumerate(self.slots, 1)}
        furthest, places = 1, {}
        for entry in sorted(self.records):
            stop = stops.get(entry, 0)
            furthest = max(furthest, stop)
            has_own_place = stop and not self.slots[stop - 1].key.is_from_the_start
            places[self.refs[entry]] = stop if has_own_place else furthest
        return places

    def battle_slot(self, anchor: str) -> Slot:
        """The slot that reports or opens the battle which an anchor stands for."""
        return self.slots[self.first_index(Key(anchor, BATTLE))]

    def battle_entry(self, anchor: str) -> Record | None:
        """The entry that holds the battle which an anchor stands for."""
        return self.records[self.battle_slot(anchor).id] if anchor else None

    def index_beside(self, beside: Beside) -> int:
        """How many slots would come before a new entry that is put there."""
        anchor = self.anchors[beside.battle]
        start, stop = self.first_index(Key(anchor)), self.first_index(Key(anchor + " "))
        promotions = (slot for slot in self.slots[start:stop] if slot.declared.place is Place.PROMOTION)
        return self.first_index(key_beside(anchor, beside, AFTER_THAT_DAY, promotions))

    def through_day(self, date: dt.date) -> int:
        """How many slots there are up to the end of a day."""
        day = date.isoformat()
        stop = self.first_index(Key(day + AFTER_THAT_DAY))
        start = self.first_index(Key(self.slots[stop - 1].key.anchor))
        return next((index for index in range(start, stop) if self.slots[index].day > day), stop)

    def day_of(self, slot: Slot) -> dt.date:
        """The day that it happened: its own date, or else the day of its recording, but no later than what follows it.

        Nor is it earlier than the battle that it follows.
        """
        if slot.date or slot.is_beside or slot.key.is_in_battle or slot.key.phase == ROLLS:
            return dt.date.fromisoformat(slot.day)
        day = days.recorded_day(self.records[slot.id]).isoformat()
        if slot.key.phase < BATTLE and slot.key.anchor:
            return dt.date.fromisoformat(min(day, slot.key.day))
        following = self.first_index(Key(slot.key.anchor + " "))  # No anchor is another's with more after it.
        if following < len(self.slots):
            day = min(day, self.slots[following].key.day)
        if self.last_dated:
            later = self.slots[self.index(slot) : following]
            day = min(day, next((other.day for other in later if other.date), day))
        return dt.date.fromisoformat(max(day, slot.key.day))

    @property
    def waiting_at_the_end(self) -> Sequence[Waiting]:
        return self.waiting.get(self.latest_anchor, ())

    def future_rule_changes(self, now: dt.datetime) -> list[Slot]:
        """The rule changes after the last battle whose day has not begun where they were recorded."""
        return [waiting.slot for waiting in self.waiting_at_the_end if waiting.is_to_come(waiting.day_there(now))]

    def rule_changes_after_new_entry(self, now: dt.datetime, unit: str | None = None) -> list[Slot]:
        """The rule changes that an undated entry would go before if it were recorded now, about a unit or anything."""
        found: list[Slot] = []
        for waiting in reversed(self.waiting_at_the_end):
            followers = days.Followers()
            # An undone battle of a later day may follow, with what was put beside it. A new entry goes before those.
            stop = self.index(found[0]) if found else self.first_index(Key(self.latest_anchor + " "))
            for slot in self.slots[self.index(waiting.slot) + 1 : stop]:
                if slot.date or not days.clock_was_ahead(slot, self.records[slot.id], now):
                    followers.add(slot)
            if not waiting.is_to_come(now.date()) or followers.affect({unit} if unit else None):
                break
            found.insert(0, waiting.slot)
        return found

    def count_without_trailing(self, slots: Sequence[Slot]) -> int:
        """How many slots there are, not counting any of these that nothing else follows."""
        stop = len(self.slots)
        while any(slot is self.slots[stop - 1] for slot in slots):
            stop -= 1
        return stop


def first_difference(old: Sequence[Slot], new: Sequence[Slot]) -> int:
    """The index of the first slot that is another entry's, or has other events."""
    for index, (was, now) in enumerate(zip(old, new, strict=False)):
        if (
            was.record is not now.record
            or was.part != now.part
            or (was.events is not now.events and was.events != now.events)
        ):
            return index
    return min(len(old), len(new))
