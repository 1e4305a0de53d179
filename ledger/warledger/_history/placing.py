"""Giving every part of every entry its slot in the order of play."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history import days, seasons
from warledger._history.agreement import expire_confirmations
from warledger._history.battles import battles_in, same_lists
from warledger._history.days import Waiting, recorded_day
from warledger._history.declared import Declarations, Place, created_by
from warledger._history.ids import first_id_on, ids_in_events
from warledger._history.order import Order, by_key
from warledger._history.parts import Events, joined, original_id
from warledger._history.slots import AFTER, AFTER_THAT_DAY, BATTLE, BEFORE, CLOSING, FIRST, ROLLS, Key, Slot, part_id
from warledger._history.when import key_beside

PHASES = {Place.IN_ITS_BATTLE: BATTLE, Place.CLOSING_ITS_BATTLE: CLOSING, Place.PROMOTION: AFTER}
# These are looked at for every entry, and an enum's members are slow to look up.
AFTER_LATEST_BATTLE = Place.AFTER_LATEST_BATTLE
NOWHERE, BATTLE_REPORT, RULING, PROMOTION = Place.NOWHERE, Place.BATTLE, Place.RULING, Place.PROMOTION


class _PlayerJoining(NamedTuple):
    slot: Slot
    event: ev.Event


def order_of(records: Sequence[Record], declarations: Declarations, refs: Mapping[str, int] | None = None) -> Order:
    """`records` are as their file has them. `refs` are needed only if some of the file's are left out."""
    refs = refs or {record.id: ref for ref, record in enumerate(records, 1)}
    ordered = sorted(records, key=attrgetter("id"))
    order = Order(ordered, declarations, refs)
    if order.duplicates.aliases:
        for record in ordered:
            slots_for(order, record, "")  # An undone battle's duplicate may come later, and needs its anchor already.
    may_be_early = _place_after_seen_battles(order, ordered)
    dated = [slot for slot in order.slots if slot.date]
    undone_players = _clear_undone(order)
    _clear_followers_of_undone_battles(order)
    moved_into_seasons = seasons.assign_seasons_by_date(order)
    expire_confirmations(order)
    may_be_early += _place_beside_battles(order)
    if dated:
        _place_dated(order, dated)
    if dated or order.besides or moved_into_seasons:
        _move_behind_dependencies(order)
    if undone_players:
        _restore_named_players(order, undone_players)
    _move_rulings_before_promotions(order)
    if order.waiting:
        _place_future_dated(order)
    if may_be_early or dated:
        _move_enlistments_up(order, may_be_early + dated)
    order.slots.sort(key=by_key)
    return order


def slots_for(order: Order, record: Record, seen: str) -> list[Slot]:
    """An entry's slots, given the anchor of the latest battle that its recorder had seen."""
    slots: list[Slot] = []
    entry, ref = record.id, order.refs[record.id]
    is_plain = not record.parts and entry not in order.corrections.rewritten
    stated = (record.events,) if is_plain else order.corrections.parts(record)
    account = record if is_plain else order.current_version(entry)
    for number, events in enumerate(order.duplicates.parts_of(record, stated) if order.forked else stated):
        if number and order.forked:
            seen = max([seen, *_anchors_of_originals(order, stated[number - 1])])
        lead = (events or stated[number])[0]
        declared = order.declarations[type(lead)]
        place = declared.place
        if place is NOWHERE:
            continue
        if place is BATTLE_REPORT and events:
            for reported in battles_in(events):
                begun = reported.begun
                anchor = order.anchors[begun.battle] = f"{begun.date.isoformat()} {entry} {len(slots):06}"
                slots.append(Slot(Key(anchor, BATTLE), ref, entry, account, number, reported.events, begun, declared))
                if anchor > seen:
                    seen = anchor  # What comes later in a batch has seen it.
            continue
        turn, date = part_id(entry, number) if number else entry, None
        if ref == 1:
            key = Key("", FIRST, turn)
        elif type(lead) is ev.RulesChanged and lead.from_start:
            key = Key("", BEFORE, "", turn)
        elif (
            place is not AFTER_LATEST_BATTLE
            and (battle := declared.battle_of(lead))
            and (anchor := _anchor_of(order, battle))
        ):
            key = Key(anchor, PHASES.get(place, AFTER), turn)
        elif declared.follows and (battle := declared.follows(lead)) and (anchor := _anchor_of(order, battle)):
            key = Key(anchor, ROLLS if place is Place.ROLL else AFTER, turn)
        elif declared.goes_first and declared.goes_first(lead):
            key = Key("", AFTER, turn)
        else:
            key, date = Key(seen, AFTER, turn), account.date
        slots.append(Slot(key, ref, entry, account, number, events, lead, declared, date))
    return slots


def _anchor_of(order: Order, battle: str) -> str:
    return order.anchors.get(order.duplicates.aliases.get(battle, battle), "")


def _place_after_seen_battles(order: Order, ordered: Sequence[Record]) -> list[Slot]:
    """Puts each entry after the battles that it had seen. Returns the slots that may come before what they need.

    `seen` is the anchor of the latest of those battles: at first its parents', and then any of its own as well.
    """
    seen_by: dict[str, str] = {}
    may_be_early: list[Slot] = []
    undone, amended, aliases = order.corrections.undone, order.corrections.amended, order.duplicates.aliases
    for record in ordered:
        entry, seen = record.id, ""
        for parent in record.after:
            # A parent that the file has lost is taken to have seen every battle before it.
            if (anchor := seen_by.get(parent, order.latest_anchor)) > seen:
                seen = anchor
        if slots := slots_for(order, record, seen):
            order.slots += slots
            order.slots_of[entry] = slots
        for slot in slots if entry not in undone else ():
            if slot.declared.place is BATTLE_REPORT and slot.events:
                has_new_lists = entry in amended and not same_lists(record.events, slot.events)
                if slot.key.anchor < seen or has_new_lists:
                    may_be_early.append(slot)
                if slot.key.anchor > seen:
                    seen = slot.key.anchor
            elif entry in amended and slot.key.phase == AFTER:
                may_be_early.append(slot)  # It may now name a unit, army or player that came after it.
        if (aliases or order.duplicates.rewritten) and _repeats_another_copy(order, record):
            seen = max([seen, *_anchors_of_originals(order, joined(order.corrections.parts(record)))])
            may_be_early += slots
        seen_by[entry] = seen
        if seen > order.latest_anchor:
            order.latest_anchor = seen
    return may_be_early


def _repeats_another_copy(order: Order, record: Record) -> bool:
    """Whether it has, or names, anything that counts as another copy's."""
    stated = order.corrections.parts(record)
    return order.duplicates.parts_of(record, stated) is not stated


def _anchors_of_originals(order: Order, events: Events) -> list[str]:
    """Whoever recorded a battle that counts as another copy's has, in effect, seen that one."""
    originals = (order.duplicates.aliases.get(thing.id, "") for thing in created_by(events, order.declarations))
    return [order.anchors.get(original, "") for original in originals]


def _clear_undone(order: Order) -> list[_PlayerJoining]:
    """Returns the events in them by which players joined."""
    players = []
    for entry in order.corrections.undone:
        for slot in order.slots_of.get(entry, ()):
            if slot.declared.keeps_players:
                players += [_PlayerJoining(slot, event) for event in slot.events if _player_created(order, event)]
            slot.events = ()
    return players


def _clear_followers_of_undone_battles(order: Order) -> None:
    if followers := [slot for slot in order.slots if slot.declared.follows and slot.falls_with_its_battle]:
        counting = {slot.key.anchor for slot in order.slots if slot.begins_battle}
        for slot in followers:
            if _anchor_of(order, slot.battle or "") not in counting:
                slot.events = ()


def _move_behind_dependencies(order: Order) -> None:
    """A dated entry follows a late report of an earlier day, and an undated one that depends on it must follow too."""
    followers = [(slot, slot.declared.comes_after(slot.lead)) for slot in order.slots if slot.declared.comes_after]
    keys = {slot.part_id: slot.key for slot in order.slots} if followers else {}
    for slot, leader in followers:
        if (key := keys.get(leader or "")) and slot.key < key:
            slot.key = Key(key.anchor, key.phase, key.turn, f"{key.tie}~{slot.part_id}")


def _player_created(order: Order, event: ev.Event) -> str | None:
    return next((thing.id for thing in created_by([event], order.declarations) if thing.kind == "player"), None)


def _restore_named_players(order: Order, undone_players: Sequence[_PlayerJoining]) -> None:
    """Someone who joined in an entry that is undone stays, if any that counts names them."""
    named = ids_in_events([event for slot in order.slots if slot.declared.keeps_players for event in slot.events])
    for slot, event in undone_players:
        if _player_created(order, event) in named:
            slot.events += (event,)


def _move_rulings_before_promotions(order: Order) -> None:
    """A promotion goes back to its battle, and takes along the rulings on its troop that its recorder had seen."""
    rulings: dict[str | None, list[Slot]] = {}
    for slot in order.slots:
        place = slot.declared.place
        if place is RULING and not slot.date and not slot.is_beside and not slot.battle:
            rulings.setdefault(slot.declared.unit_of(slot.lead), []).append(slot)
        elif place is PROMOTION and slot.events:
            for ruling in rulings.get(slot.declared.unit_of(slot.lead), ()):
                ruling.key = min(ruling.key, Key(slot.key.anchor, AFTER, ruling.part_id))


def _place_beside_battles(order: Order) -> list[Slot]:
    """Returns the slots that it has moved. One whose battle has gone stays after those that it had seen."""
    moved: list[Slot] = []
    promotions = [slot for slot in order.slots if slot.declared.place is PROMOTION] if order.besides else []
    for record in order.besides:
        entry = original_id(record)
        is_current = entry in order.records and order.current_version(entry) is record
        if is_current and record.beside and (anchor := _anchor_of(order, record.beside.battle)):
            known = [slot for slot in promotions if slot.id < record.id]
            for slot in order.slots_of.get(entry, ()):
                if slot.declared.place not in (BATTLE_REPORT, *PHASES) and not slot.battle:
                    slot.key, slot.is_beside = key_beside(anchor, record.beside, slot.part_id, known), True
                    moved.append(slot)
    return moved


def _first_battle_recorded_later(order: Order, slot: Slot, that_day: Sequence[Slot]) -> Slot | None:
    """The first of its day's battles that it must come before, because it was recorded first, on that very day.

    Old lines keep their meaning: between two of format 1, a date is the end of its day.
    """
    dated_by = order.current_version(slot.id)
    if recorded_day(dated_by) != slot.date or _starts_its_day(slot):
        return None
    about = ids_in_events(slot.events)
    for battle in that_day:
        report = order.records[battle.id]
        if about.isdisjoint(ids_in_events(battle.events)) or not order.ancestry.has_seen(report, dated_by):
            continue
        if max(report.format, dated_by.format) > 1:
            return battle
    return None


def _sort_time(dated: Slot) -> str:
    """It sorts among the anchors. A rule change or a season holds from the start of its day, and the rest is at its end."""
    return dated.day if _starts_its_day(dated) else dated.day + AFTER_THAT_DAY


def _starts_its_day(dated: Slot) -> bool:
    return dated.declared.place is Place.RULE_CHANGE or dated.declared.starts_its_day


def _place_dated(order: Order, dated: Sequence[Slot]) -> None:
    """A dated entry goes in the gap between battles that its date falls in.

    There it keeps the order of recording with undated entries, so a purchase follows a rule change that its
    recorder had seen, unless that change's day is still to come.
    """
    battles = sorted((slot for slot in order.slots if slot.begins_battle), key=by_key)
    anchors = ["", *(slot.key.anchor for slot in battles)]
    for slot in dated:
        slot.moment = f"{_sort_time(slot)} {slot.part_id}"
    earliest_turn: dict[str, str] = {}
    for slot in sorted(dated, key=attrgetter("moment"), reverse=True):
        date, record = slot.date or dt.date.min, order.records[slot.id]
        dated_by = order.current_version(slot.id)
        that_day = battles[bisect_left(anchors, slot.day) - 1 : bisect_left(anchors, slot.day + AFTER_THAT_DAY) - 1]
        following = _first_battle_recorded_later(order, slot, that_day)
        anchor = anchors[bisect_left(anchors, following.key.anchor if following else _sort_time(slot)) - 1]
        # Format 1 waits for a day by taking a turn no earlier than its first id. Later ones wait in `_place_future_dated`.
        turn = max(slot.part_id, first_id_on(date)) if dated_by.format == 1 else slot.part_id
        waits = date > recorded_day(record) or turn > slot.part_id
        if waits:
            order.waiting.setdefault(anchor, []).insert(0, Waiting(slot, date, record, dated_by))
        if not waits or dated_by.format == 1:
            # It goes no later than one with a later date.
            turn = earliest_turn[anchor] = min(turn, earliest_turn.get(anchor, turn))
        slot.key = Key(anchor, AFTER, turn, slot.moment)
        order.last_dated = max(order.last_dated, slot.day)


def _place_future_dated(order: Order) -> None:
    gaps: dict[str, list[Slot]] = {anchor: [] for anchor in order.waiting}
    for slot in order.slots:
        if slot.key.phase == AFTER and slot.key.anchor in gaps:
            gaps[slot.key.anchor].append(slot)
    for anchor, gap in gaps.items():
        gap.sort(key=by_key)
        # The latest date goes first, so that a change which is still to come holds nothing behind an earlier one.
        for waiting in reversed(order.waiting[anchor]):
            gap = days.split_around(waiting, gap, order.records, order.ancestry)
        for index, slot in enumerate(gap):
            slot.key = Key(anchor, AFTER, f"{index:09}")


def _move_enlistments_up(order: Order, may_be_early: Sequence[Slot]) -> None:
    """Moves each enlistment to just before the first thing that needs it, with the refits made until then."""
    enlistments: dict[str, Slot] = {}
    refits: dict[str | None, list[Slot]] = {}
    for slot in (slot for slot in order.slots if slot.events):
        if slot.declared.place is Place.ENLISTMENT:
            enlistments.update((thing.id, slot) for thing in created_by(slot.events, order.declarations))
        elif slot.declared.place is Place.REFIT and not slot.date and not slot.is_beside:
            refits.setdefault(slot.declared.unit_of(slot.lead), []).append(slot)
    queue = [slot for slot in may_be_early if slot.events]
    while queue:
        slot = queue.pop()
        for thing in sorted(ids_in_events(slot.events) & enlistments.keys()):
            needed = [enlistments[thing]]
            if slot.key.phase == BATTLE:
                needed += [refit for refit in refits.get(thing, ()) if refit.part_id < slot.part_id]
            for earlier in needed:
                key = _just_before(slot, earlier)
                if earlier.key > slot.key and earlier.key > key:
                    earlier.key = key
                    queue.append(earlier)


def _just_before(slot: Slot, needed: Slot) -> Key:
    key = Key(slot.key.anchor, BEFORE, needed.part_id)
    if slot.key.phase == BEFORE and key > slot.key:
        # An amendment can need what was recorded after it. A shortened turn sorts just before the whole one.
        shortened = slot.key.turn[:-1] or slot.key.turn
        return Key(slot.key.anchor, BEFORE, shortened, needed.part_id)
    return key
