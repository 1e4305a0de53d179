"""The order of play: each entry's slot, and the key that sorts it."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import corrections, days, duplicates, repeats
from warledger._history.days import Waiting, own_day
from warledger._history.ids import created, first_id_on, mentioned
from warledger._history.slots import AFTER, BATTLE, BEFORE, CLOSING, FIRST, Events, Key, Slot

IN_BATTLE = frozenset((ev.WoundDealt, ev.WoundSaved, ev.ModelRemoved, ev.WeaponPickedUp, ev.AttackResolved))
CLOSES_BATTLE = frozenset((ev.ModelLost, ev.UnitDied, ev.BattleWon, ev.BattleDrawn))
JOINS_BATTLE = IN_BATTLE | CLOSES_BATTLE | {ev.BattleBegun}
ENLISTS = frozenset((ev.PlayerJoined, ev.ArmyRaised, ev.UnitEnlisted))
NAMES_PLAYERS = ENLISTS | {ev.ArmyHandedOver}
# No other entry's place or meaning depends on whether one of these counts.
SIMPLE = IN_BATTLE | CLOSES_BATTLE | {ev.ExpSpent, ev.RankChosen, ev.RulingMade, ev.NoteAdded, ev.UnitRetired}
SPECIAL = IN_BATTLE | CLOSES_BATTLE | {ev.BattleBegun, ev.SurvivorPromoted, ev.RulesChanged, ev.CampaignBegun}
CORRECTIONS = frozenset(corrections.CORRECTIONS)
by_key = attrgetter("key")


def battles_in(events: Events) -> list[Events]:
    """The events of an entry that begins with a battle, split into battles."""
    if getattr(events[-1], "battle", None) == getattr(events[0], "battle", ""):
        return [events]
    starts = [index for index, event in enumerate(events) if type(event) is ev.BattleBegun]
    return [events[start:stop] for start, stop in zip(starts, [*starts[1:], len(events)], strict=True)]


def same_lists(old: Events, new: Events) -> bool:
    """Whether two accounts of one finished battle agree on its day and on who took part, and so on its place."""

    def outline(events: Events) -> object:
        begun, fielded = events[0], {event for event in events if type(event) is ev.UnitFielded}
        return type(begun) is ev.BattleBegun and not begun.live and (begun.battle, begun.date, begun.sides, fielded)

    return bool(before := outline(old)) and before == outline(new) and len(battles_in(old)) == len(battles_in(new)) == 1


class Order:
    """The slots of a set of entries. `extend` keeps it up for the usual new entry, without starting again."""

    def __init__(self, records: Sequence[Record], refs: Mapping[str, int] | None = None) -> None:
        """`refs` are needed only if the records are not all that their file holds up to the last of them."""
        self.records = {record.id: record for record in records}
        self.refs = dict(refs) if refs else {record.id: ref for ref, record in enumerate(records, 1)}
        ordered = sorted(records, key=attrgetter("id"))
        self.corrections = corrections.resolve(ordered, self.records, self.refs)
        parents = {parent for record in records for parent in record.after}
        self.absent = parents - self.records.keys()
        self.heads = tuple(record.id for record in ordered if record.id not in parents) or (ordered[-1].id,)
        self.latest = ordered[-1].id
        self.forked = len(self.heads) > 1 or len(parents) < len(records) - 1
        self.forked = self.forked or any(len(record.after) > 1 for record in records)
        self.duplicates = (
            duplicates.find(ordered, self.corrections, self.records, self.refs)
            if self.forked
            else duplicates.Duplicates()
        )
        self.slots: list[Slot] = []
        self.last_slot: dict[str, Slot] = {}
        self.anchors: dict[str, str] = {}
        self.horizon = ""
        self.last_dated = ""
        # The entries that wait for their day, by the anchor that they follow, and those that format 1 misplaces.
        self.waiting: dict[str, list[Waiting]] = {}
        self.misplaced: set[str] = set()
        self._place_all(ordered)
        limits = repeats.seen_up_to(ordered) if self.forked else {}
        self.last_concurrent = max(limits, default="")
        self.shared_up_to = min(limits.get(head, head) for head in self.heads)
        self.repeats = repeats.find(ordered, limits, self.corrections, self.refs, self._with_aliases) if limits else []

    def events(self, record: Record) -> Events:
        """What an entry says as it is now known, whether or not it is undone."""
        events = self.corrections.rewritten.get(record.id, record.events)
        return self.duplicates.applied(events) if self.duplicates.aliases else events

    def _with_aliases(self, events: Events) -> Events:
        return self.duplicates.applied(events) if self.duplicates.aliases else events

    def _place_all(self, ordered: Sequence[Record]) -> None:
        horizons: dict[str, str] = {}
        late: list[Slot] = []
        dated: list[Slot] = []
        joined: list[tuple[Slot, ev.PlayerJoined]] = []
        undone, amended = self.corrections.undone, self.corrections.amended
        for record in ordered if self.duplicates.aliases else ():
            self._slots_for(record, "")  # An undone battle's twin may come later, and must have its anchor already.
        for record in ordered:
            after, entry = record.after, record.id
            if len(after) == 1:
                seen = horizons.get(after[0], self.horizon)
            else:
                seen = max((horizons.get(parent, self.horizon) for parent in after), default="")
            for slot in (placed := self._slots_for(record, seen)):
                self.slots.append(slot)
                self.last_slot[entry] = slot
                if entry in undone:
                    joined += [(slot, event) for event in slot.events if type(event) is ev.PlayerJoined]
                    slot.events = ()
                elif slot.key[1] == BATTLE and slot.begins_battle:
                    if slot.key[0] < seen or (entry in amended and not same_lists(record.events, slot.events)):
                        late.append(slot)
                    seen = max(seen, slot.key[0])
                elif entry in amended and slot.key[1] == AFTER:
                    late.append(slot)  # It may now name a unit, army or player that came after it.
                if slot.date:
                    dated.append(slot)
            if self.duplicates.aliases and self.events(record) is not self.corrections.rewritten.get(
                entry, record.events
            ):
                seen = max([seen, *self._twin_anchors(record)])
                late += placed
            horizons[entry] = seen
            if seen > self.horizon:
                self.horizon = seen
        self._place_dated(dated)
        if joined:
            self._keep_players(joined)
        self._rule_before_promoting()
        if self.waiting:
            self._wait_for_days()
        if late or dated:
            self._move_up(late + dated)
        self.slots.sort(key=by_key)

    def _keep_players(self, joined: Sequence[tuple[Slot, ev.PlayerJoined]]) -> None:
        """Someone who joined in an entry that is undone stays, if any that counts names them."""
        holding = (slot.events for slot in self.slots if slot.events and type(slot.events[0]) in NAMES_PLAYERS)
        named = {getattr(event, "player", None) for events in holding for event in events}
        for slot, event in joined:
            if event.player in named:
                slot.events += (event,)

    def _rule_before_promoting(self) -> None:
        """A promotion goes back to its battle, and takes along the rulings on its troop that its recorder had seen."""
        rulings: dict[str, list[Slot]] = {}
        for slot in self.slots:
            first = slot.events[0] if slot.events else self.records[slot.id].events[0]
            if type(first) is ev.RulingMade and not slot.date:
                rulings.setdefault(first.unit, []).append(slot)
            elif type(first) is ev.SurvivorPromoted and slot.events:
                for ruling in rulings.get(first.troop, ()):
                    ruling.key = min(ruling.key, (slot.key[0], AFTER, ruling.id, ""))

    def _twin_anchors(self, record: Record) -> list[str]:
        """Whoever recorded a battle that counts as its twin has, in effect, seen the twin."""
        made = created(self.corrections.rewritten.get(record.id, record.events))
        return [self.anchors.get(self.duplicates.aliases.get(thing, ""), "") for _, thing, _, _ in made]

    def _slots_for(self, record: Record, seen: str) -> list[Slot]:
        entry, ref = record.id, self.refs[record.id]
        events = self.events(record)
        first = (events or record.events)[0]
        if type(first) in CORRECTIONS:
            return []
        key: Key = (seen, AFTER, entry, "")
        if type(first) in SPECIAL:
            if type(first) is ev.BattleBegun and events:
                return self._battles(entry, ref, events)
            if ref == 1:
                return [Slot(("", FIRST, entry, ""), ref, entry, events)]
            if type(first) is ev.RulesChanged and first.from_start:
                return [Slot(("", BEFORE, "", entry), ref, entry, events)]
            battle = getattr(first, "battle", "")
            if anchor := self.anchors.get(self.duplicates.aliases.get(battle, battle)):
                phase = BATTLE if type(first) in IN_BATTLE else CLOSING if type(first) in CLOSES_BATTLE else AFTER
                return [Slot((anchor, phase, entry, ""), ref, entry, events)]
        return [Slot(key, ref, entry, events, self.corrections.amended.get(entry, record).date)]

    def _battles(self, entry: str, ref: int, events: Events) -> list[Slot]:
        slots = []
        for number, part in enumerate(battles_in(events)):
            if type(begun := part[0]) is ev.BattleBegun:
                anchor = self.anchors[begun.battle] = f"{begun.date} {entry} {number:06}"
                slots.append(Slot((anchor, BATTLE, "", ""), ref, entry, part))
        return sorted(slots, key=by_key) if len(slots) > 1 else slots

    def _place_dated(self, dated: list[Slot]) -> None:
        """A dated entry goes in the gap between battles that its date falls in.

        There it keeps the order of recording with undated entries, so a purchase follows a rule change that its
        recorder had seen, unless that change's day is still to come.
        """
        if not dated:
            return
        battles = sorted({"", *(slot.key[0] for slot in self.slots if slot.begins_battle)})
        for slot in dated:
            # A rule change holds from the start of its day, and anything else happened at the end of it.
            start_of_day = type(self.records[slot.id].events[0]) is ev.RulesChanged
            slot.moment = f"{slot.day} {slot.id}" if start_of_day else f"{slot.day}~ {slot.id}"
        ties: dict[str, str] = {}
        for slot in sorted(dated, key=attrgetter("moment"), reverse=True):
            date, record = slot.date or dt.date.min, self.records[slot.id]
            dated_by = self.corrections.amended.get(slot.id, record)
            anchor = battles[bisect_left(battles, slot.moment.partition(" ")[0]) - 1]
            tie = max(slot.id, first_id_on(date)) if dated_by.format == 1 else slot.id
            waits = date > own_day(record) or tie > slot.id
            if waits:
                self.waiting.setdefault(anchor, []).insert(0, Waiting(slot, date, record, dated_by))
            if not waits or dated_by.format == 1:
                ties[anchor] = tie = min(tie, ties.get(anchor, tie))  # No later than one with a later date.
            slot.key = (anchor, AFTER, tie, slot.moment)
            self.last_dated = max(self.last_dated, slot.day)

    def _wait_for_days(self) -> None:
        gaps: dict[str, list[Slot]] = {anchor: [] for anchor in self.waiting}
        for slot in self.slots:
            if slot.key[1] == AFTER and slot.key[0] in gaps:
                gaps[slot.key[0]].append(slot)
        for anchor, gap in gaps.items():
            gap.sort(key=by_key)
            # The latest date goes first, so that a change which is still to come holds nothing behind an earlier one.
            for waiting in reversed(self.waiting[anchor]):
                gap = days.around(waiting, gap, self.records, self.misplaced.add)
            for index, slot in enumerate(gap):
                slot.key = (anchor, AFTER, f"{index:09}", "")

    def _move_up(self, needy: Sequence[Slot]) -> None:
        """Moves each enlistment to just before the first thing that needs it, with the refits made until then."""
        makers: dict[str, Slot] = {}
        refits: dict[str, list[Slot]] = {}
        for slot in self.slots:
            if slot.events and type(first := slot.events[0]) in ENLISTS:
                makers.update((thing, slot) for _, thing, _, _ in created(slot.events))
            elif slot.events and type(first) is ev.UnitEquipped and not slot.date:
                refits.setdefault(first.unit, []).append(slot)
        queue = [slot for slot in needy if slot.events]
        while queue:
            slot = queue.pop()
            anchor, phase, _, _ = slot.key
            for thing in set(mentioned(slot.events)):
                early = [refit for refit in refits.get(thing, ()) if phase == BATTLE and refit.id < slot.id]
                for maker in [makers[thing], *early] if thing in makers else ():
                    key = (anchor, BEFORE, maker.id, "")
                    if phase == BEFORE and key > slot.key:
                        # An amendment can need what was recorded after it. A shortened id sorts just before the whole.
                        key = (anchor, BEFORE, slot.key[2][:-1] or slot.key[2], maker.id)
                    if maker.key > slot.key and maker.key > key:
                        maker.key = key
                        queue.append(maker)

    def index(self, slot: Slot) -> int:
        return bisect_left(self.slots, slot.key, key=by_key)

    def extend(self, record: Record) -> tuple[int, Callable[[], None]] | None:
        """Takes in an entry that moves no other. Returns the first slot that changed, and a way to take it back."""
        first = record.events[0]
        if record.after != self.heads or record.id <= self.latest or record.id in self.records or record.date:
            return None
        if type(record.events[-1]) is ev.ConflictAccepted:
            return None
        if type(first) is ev.EntryUndone or type(first) is ev.EntryRedone:
            return self._flip(record, first.entries, undo=type(first) is ev.EntryUndone)
        if type(first) is ev.EntryAmended:
            return self._restate(record, first)
        if type(first) in CORRECTIONS or (type(first) is ev.RulesChanged and first.from_start):
            return None
        if type(first) is ev.SurvivorPromoted and self.anchors.get(first.battle or "", self.horizon) != self.horizon:
            return None
        if self.horizon in self.waiting and type(first) not in JOINS_BATTLE:
            return None
        if type(first) is ev.BattleBegun:
            day = first.date.isoformat()
            if day < self.horizon[:10] or day <= self.last_dated or len(battles_in(record.events)) > 1:
                return None
        forget = self._remember(record)
        (slot,) = self._slots_for(record, self.horizon)
        index = bisect_right(self.slots, slot.key, key=by_key)
        self.slots.insert(index, slot)
        self.last_slot[record.id] = slot
        if type(first) is ev.BattleBegun:
            self.horizon = slot.key[0]

        def take_back() -> None:
            del self.slots[index], self.last_slot[record.id]
            if type(first) is ev.BattleBegun:
                self.anchors.pop(first.battle, None)
            forget()

        return index, take_back

    def _flip(self, record: Record, targets: Sequence[str], *, undo: bool) -> tuple[int, Callable[[], None]] | None:
        undone = self.corrections.undone
        for target in targets:
            if target not in self.last_slot or target in self.corrections.accepted:
                return None
            if target <= self.last_concurrent or self.last_slot[target].key[0] in self.waiting:
                return None  # It may be one of a repeat, or hold another entry behind a waiting one.
            events = self.records[target].events
            if type(events[0]) not in SIMPLE or type(events[-1]) is ev.ConflictAccepted or self.last_slot[target].date:
                return None
            if self.events(self.records[target]) is not events:
                return None
        before = [(self.last_slot[target], self.last_slot[target].events, undone.get(target)) for target in targets]
        forget = self._remember(record)

        def put(slot: Slot, events: Events, undone_by: str | None) -> None:
            slot.events = events
            undone.pop(slot.id, None)
            undone.update({slot.id: undone_by} if undone_by else {})

        for slot, _, _ in before:
            put(slot, *(((), record.id) if undo else (self.events(self.records[slot.id]), None)))

        def take_back() -> None:
            for old in before:
                put(*old)
            forget()

        return min((self.index(slot) for slot, _, _ in before), default=len(self.slots)), take_back

    def _restate(self, record: Record, amendment: ev.EntryAmended) -> tuple[int, Callable[[], None]] | None:
        """The usual amendment: the first to a battle, which changes only its tallies or its result."""
        known, target = self.corrections, amendment.entry
        slot = self.last_slot.get(target)
        if slot is None or self.forked or target in known.amended or target in known.undone:
            return None
        if not same_lists(old := self.records[target].events, amendment.events):
            return None
        forget = self._remember(record)
        known.amended[target] = record
        known.rewritten[target] = slot.events = amendment.events

        def take_back() -> None:
            del known.amended[target], known.rewritten[target]
            slot.events = old
            forget()

        return self.index(slot), take_back

    def _remember(self, record: Record) -> Callable[[], None]:
        before = self.heads, self.latest, self.horizon
        self.records[record.id] = record
        self.refs[record.id] = len(self.refs) + 1
        self.heads, self.latest = (record.id,), record.id

        def forget() -> None:
            del self.records[record.id], self.refs[record.id]
            self.heads, self.latest, self.horizon = before

        return forget

    def through_entry(self, record: Record) -> int:
        """How many slots there are up to and including an entry. A correction stands for all that came before it."""
        slot = self.last_slot.get(record.id)
        if slot is not None and slot.key[:3] != ("", BEFORE, ""):
            return self.index(slot) + 1
        index = len(self.slots)
        while index > 1 and self.slots[index - 1].id > record.id:
            index -= 1
        return index

    def places(self) -> dict[int, int]:
        """`through_entry` for every entry, by ref."""
        stops = {slot.id: index for index, slot in enumerate(self.slots, 1)}
        reached, places = 1, {}
        for entry in sorted(self.records):
            reached = max(reached, stops.get(entry, 0))
            own = entry in stops and self.last_slot[entry].key[:3] != ("", BEFORE, "")
            places[self.refs[entry]] = stops[entry] if own else reached
        return places

    def battle_entry(self, anchor: str) -> Record | None:
        """The entry that holds the battle which an anchor stands for."""
        return self.records[self.slots[bisect_left(self.slots, (anchor, BATTLE), key=by_key)].id] if anchor else None

    def through_day(self, date: dt.date) -> int:
        day = date.isoformat()
        stop = bisect_left(self.slots, (f"{day}~",), key=by_key)
        start = bisect_left(self.slots, self.slots[stop - 1].key[:1], key=by_key)
        return next((index for index in range(start, stop) if self.slots[index].day > day), stop)

    def to_come(self, now: dt.datetime) -> list[Slot]:
        """The rule changes after the last battle whose day has not begun where they were recorded."""
        return [w.slot for w in self.waiting.get(self.horizon, ()) if w.is_to_come(w.day_there(now))]

    def to_come_for(self, now: dt.datetime, unit: str | None = None) -> list[Slot]:
        """The rule changes that an undated entry would go before if it were recorded now, about a unit or anything."""
        found: list[Slot] = []
        for waiting in reversed(self.waiting.get(self.horizon, ())):
            followers = days.Followers()
            for slot in self.slots[self.index(waiting.slot) + 1 : self.index(found[0]) if found else None]:
                if slot.date or not days.clock_was_ahead(slot, self.records[slot.id], now):
                    followers.add(slot)
            if not waiting.is_to_come(now.date()) or followers.bear_on({unit} if unit else None):
                break
            found.insert(0, waiting.slot)
        return found

    def latest_day_begun(self, today: dt.date) -> dt.date | None:
        """The latest date, up to today, that an entry in format 1 has waited for."""
        waiting = (w for w in self.waiting.get(self.horizon, ()) if w.dated_by.format == 1)
        return max((w.date for w in waiting if w.date <= today), default=None)

    def less_those_at_the_end(self, slots: Sequence[Slot]) -> int:
        """How many slots there are, not counting any of these that nothing else follows."""
        stop = len(self.slots)
        while any(slot is self.slots[stop - 1] for slot in slots):
            stop -= 1
        return stop
