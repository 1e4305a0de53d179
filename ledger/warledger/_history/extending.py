"""Taking in the usual new entry, which moves no other, without placing them all again. `placing` is its oracle.

Placing a long history takes a good part of a second, so the usual undo, redo and amendment are taken in here too.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.battles import battles_in, same_lists
from warledger._history.declared import Place
from warledger._history.order import Order, by_key
from warledger._history.parts import has_waivers
from warledger._history.placing import slots_for
from warledger._history.seasons import OF_A_SEASON

PART_OF_A_BATTLE = (Place.BATTLE, Place.IN_ITS_BATTLE, Place.CLOSING_ITS_BATTLE)


class Extension(NamedTuple):
    first_changed: int
    take_back: Callable[[], None]


def extend(order: Order, record: Record) -> Extension | None:
    """Returns None, having changed nothing, if the entry needs the order to be worked out afresh."""
    follows_all = record.after == order.heads and record.id > order.latest and record.id not in order.records
    if not follows_all or record.date or record.beside or record.parts or has_waivers(record):
        return None
    first = record.events[0]
    if type(first) is ev.EntryUndone or type(first) is ev.EntryRedone:
        return _undo_or_redo(order, record, first.entries, undo=type(first) is ev.EntryUndone)
    if type(first) is ev.EntryAmended:
        return _amend_tallies(order, record, first)
    return _append(order, record) if _moves_no_other(order, record) else None


def _moves_no_other(order: Order, record: Record) -> bool:
    first = record.events[0]
    declared = order.declarations[type(first)]
    if declared.place is Place.NOWHERE or (type(first) is ev.RulesChanged and first.from_start):
        return False
    if declared.goes_first and declared.goes_first(first):
        return False
    if type(first) in OF_A_SEASON or declared.battle_of(first) in order.duplicates.joined_battles:
        return False
    if declared.follows and declared.follows(first):
        is_a_response = declared.rests_on is not None and _is_on_a_current_report(order, first)
        return is_a_response or (declared.place is Place.ROLL and declared.follows(first) in order.anchors)
    if order.besides and declared.place is Place.PROMOTION:
        return False
    if order.waiting_at_the_end and declared.place not in PART_OF_A_BATTLE:
        return False
    if declared.place is Place.PROMOTION:
        return order.anchors.get(declared.battle_of(first) or "", order.latest_anchor) == order.latest_anchor
    if type(first) is ev.BattleBegun:
        day = first.date.isoformat()
        is_latest = day >= order.latest_anchor[: len(day)] and day > order.last_dated
        return is_latest and len(battles_in(record.events)) == 1
    return True


def _is_on_a_current_report(order: Order, response: ev.Event) -> bool:
    """Whether a confirmation or a dispute is of a battle that counts, as it is now told."""
    declared = order.declarations[type(response)]
    anchor = order.anchors.get((declared.follows and declared.follows(response)) or "")
    if anchor is None or declared.rests_on is None or order.forked or anchor in order.waiting:
        return False
    report = order.battle_slot(anchor)
    return report.begins_battle and declared.rests_on(response) == order.current_version(report.id).id


def _append(order: Order, record: Record) -> Extension:
    remove_record = _add_record(order, record)
    (slot,) = order.slots_of[record.id] = slots_for(order, record, order.latest_anchor)
    index = bisect_right(order.slots, slot.key, key=by_key)
    order.slots.insert(index, slot)
    order.has_agreements |= slot.declared.rests_on is not None
    if slot.begins_battle:
        order.latest_anchor = slot.key.anchor

    def take_back() -> None:
        del order.slots[index], order.slots_of[record.id]
        if isinstance(slot.lead, ev.BattleBegun):
            order.anchors.pop(slot.lead.battle, None)
        remove_record()

    return Extension(index, take_back)


def _stands_alone(order: Order, entry: str) -> bool:
    """Whether nothing else moves if this entry starts or stops counting."""
    corrections, slots = order.corrections, order.slots_of.get(entry, ())
    if (
        len(slots) != 1
        or entry in corrections.accepted
        or entry in corrections.rewritten
        or has_waivers(order.records[entry])
    ):
        return False
    if entry <= order.last_concurrent or slots[0].key.anchor in order.waiting:
        return False  # It may be one of a repeat, or hold another entry behind a waiting one.
    if slots[0].battle in order.duplicates.joined_battles:
        return False  # Its battle's account is made of several entries.
    record = order.records[entry]
    has_a_place_of_its_own = slots[0].date or slots[0].is_beside or slots[0].falls_with_its_battle
    return slots[0].declared.stands_alone and not has_a_place_of_its_own and order.events(record) is record.events


def _battle_before_the_latest(order: Order, entry: str) -> str | None:
    """If an entry reports the latest battle, and nothing is placed by that: the anchor of the one before, or ""."""
    corrections, slots = order.corrections, order.slots_of.get(entry, ())
    if len(slots) != 1 or not slots[0].begins_battle or slots[0].key.anchor != order.latest_anchor:
        return None
    is_plain = (
        entry not in corrections.accepted
        and entry not in corrections.rewritten
        and not has_waivers(order.records[entry])
    )
    if not is_plain or order.forked or order.waiting or order.besides or order.last_dated >= slots[0].key.day:
        return None
    index = order.index(slots[0])
    if sum(slot.key.anchor == order.latest_anchor for slot in order.slots[index - 1 : index + 2]) > 1:
        return None
    earlier = next((order.slots[at] for at in reversed(range(index)) if order.slots[at].begins_battle), None)
    if earlier is None:
        return ""
    return earlier.key.anchor if earlier.id < entry else None  # A late report may have moved others up.


def _undo_or_redo(order: Order, record: Record, targets: Sequence[str], *, undo: bool) -> Extension | None:
    previous = _battle_before_the_latest(order, targets[0]) if undo and len(targets) == 1 else None
    if previous is None and not all(_stands_alone(order, target) for target in targets):
        return None
    undone = order.corrections.undone
    were_undone_by = {target: undone.get(target) for target in targets}
    remove_record = _add_record(order, record)

    def mark(target: str, undone_by: str | None) -> None:
        (slot,) = order.slots_of[target]
        if undone_by:
            slot.events, undone[target] = (), undone_by
        else:
            slot.events = order.records[target].events
            undone.pop(target, None)

    for target in targets:
        mark(target, record.id if undo else None)
    if previous is not None:
        order.latest_anchor = previous

    def take_back() -> None:
        for target, undone_by in were_undone_by.items():
            mark(target, undone_by)
        remove_record()

    indexes = (order.index(order.slots_of[target][0]) for target in targets)
    return Extension(min(indexes, default=len(order.slots)), take_back)


def _amend_tallies(order: Order, record: Record, amendment: ev.EntryAmended) -> Extension | None:
    """The usual amendment: the first to a battle, which changes only its tallies or its result."""
    corrections, target = order.corrections, amendment.entry
    if (
        len(order.slots_of.get(target, ())) != 1
        or order.forked
        or target in corrections.amended
        or target in corrections.undone
    ):
        return None
    (slot,) = order.slots_of[target]
    old = slot.events
    if order.has_agreements or not same_lists(old, amendment.events):
        return None
    remove_record = _add_record(order, record)
    corrections.amended[target], corrections.amendments[target], corrections.rewritten[target] = (
        record,
        [record],
        (amendment.events,),
    )
    slot.record, slot.events, slot.lead = record, amendment.events, amendment.events[0]

    def take_back() -> None:
        del corrections.amended[target], corrections.amendments[target], corrections.rewritten[target]
        slot.record, slot.events, slot.lead = order.records[target], old, old[0]
        remove_record()

    return Extension(order.index(slot), take_back)


def _add_record(order: Order, record: Record) -> Callable[[], None]:
    before = order.heads, order.latest, order.latest_anchor, order.has_agreements
    order.records[record.id] = record
    order.refs[record.id] = len(order.refs) + 1
    order.heads, order.latest = (record.id,), record.id

    def remove_record() -> None:
        del order.records[record.id], order.refs[record.id]
        order.heads, order.latest, order.latest_anchor, order.has_agreements = before

    return remove_record
