"""What two copies may each have recorded once, but could as well have happened twice: a purchase, say, or a wound.

Both count, and the later stays on the to-do list until someone says which it was.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.battles import battle_name, battles_in
from warledger._history.conflicts import between_copies
from warledger._history.corrections import Corrections, has_seen
from warledger._history.declared import Declarations
from warledger._history.duplicates import Duplicates
from warledger._history.parts import Parts, correction_in, stated_parts
from warledger._values.history import Conflict

MOST_NAMED = 3


class _Account(Struct, eq=False):
    """One happening, as an entry tells it, or told it until it was `withdrawn_by` an undo or an amendment.

    `partners` are the entries that it has been paired with, at most one from each other copy.
    """

    record: Record
    event: ev.Event
    withdrawn_by: Record | None
    partners: list[Record] = []


class _Pair(NamedTuple):
    first: _Account
    second: _Account


def seen_up_to(ordered: Sequence[Record]) -> dict[str, str]:
    """For each entry whose recorder lacked some earlier one, an id up to which it lacked none."""
    limits: dict[str, str] = {}
    heads: set[str] = set()
    for record in ordered:
        heads.difference_update(record.after)
        if heads:
            limits[record.id] = limit = max((limits.get(parent, parent) for parent in record.after), default="")
            # A parent that the file has lost is taken to have seen all before it, as `has_seen` takes it.
            heads = {head for head in heads if head > limit}
        heads.add(record.id)
    return limits


def find(
    ordered: Sequence[Record],
    limits: Mapping[str, str],
    corrections: Corrections,
    refs: Mapping[str, int],
    duplicates: Duplicates,
) -> list[Conflict]:
    """Two purchases against one are one repeat. Withdrawing either of a pair settles it, and frees neither."""
    records, start, stop = {record.id: record for record in ordered}, min(limits.values()), max(limits)
    alike: dict[Hashable, list[_Account]] = {}
    for record in ordered:
        if start < record.id <= stop and not corrections.is_distinct(record.id) and not correction_in(record):
            for likeness, account in _accounts(record, corrections, records, duplicates):
                alike.setdefault(likeness, []).append(account)
    repeats: dict[str, list[_Pair]] = {}
    for accounts in alike.values():
        _pair(accounts, limits, records, settled=True)
        for pair in _pair(accounts, limits, records, settled=False):
            repeats.setdefault(pair.second.record.id, []).append(pair)
    return [_conflict(pairs, refs, duplicates.declarations) for _, pairs in sorted(repeats.items())]


def _accounts(
    record: Record, corrections: Corrections, records: Mapping[str, Record], duplicates: Duplicates
) -> Iterator[tuple[Hashable, _Account]]:
    def happenings(teller: Record) -> list[tuple[Hashable, ev.Event]]:
        return list(_happenings(duplicates.applied(stated_parts(teller)), duplicates.declarations))

    undo, amendment = records.get(corrections.undone.get(record.id, "")), corrections.amended.get(record.id)
    now = happenings(amendment or record)
    for likeness, event in now:
        yield likeness, _Account(record, event, undo)
    if amendment:
        still_told = dict(now)
        for likeness, event in happenings(record):
            if likeness not in still_told:
                yield likeness, _Account(record, event, amendment)


def _happenings(parts: Parts, declarations: Declarations) -> Iterator[tuple[Hashable, ev.Event]]:
    """The event that leads each action or battle, with each thing that two accounts of it would share."""
    for part in filter(None, parts):
        first_repeatable = [event for event in part if declarations[type(event)].repeatable][:1]
        for event in [battle.begun for battle in battles_in(part)] or first_repeatable:
            if repeatable := declarations[type(event)].repeatable:
                yield from ((likeness, event) for likeness in repeatable.likenesses(event))


def _pair(
    accounts: Sequence[_Account], limits: Mapping[str, str], records: Mapping[str, Record], *, settled: bool
) -> list[_Pair]:
    """The pairs of which one was withdrawn by someone who had seen the other, or else those that both count."""

    def concurrent(one: Record, other: Record) -> bool:
        return one is not other and not has_seen(one, other, records) and not has_seen(other, one, records)

    def can_pair(one: _Account, other: _Account) -> bool:
        is_free = all(concurrent(other.record, taken) for taken in (one.record, *one.partners))
        return is_free and (one.withdrawn_by is None or has_seen(one.withdrawn_by, other.record, records))

    pairs = []
    for index, second in enumerate(accounts):
        limit, start = limits.get(second.record.id, second.record.id), index
        while start and accounts[start - 1].record.id > limit:
            start -= 1
        for first in accounts[start:index]:
            is_settled = bool(first.withdrawn_by or second.withdrawn_by)
            if is_settled == settled and can_pair(first, second) and can_pair(second, first):
                first.partners.append(second.record)
                second.partners.append(first.record)
                pairs.append(_Pair(first, second))
                break
    return pairs


def _sentence(pair: _Pair, refs: Mapping[str, int], declarations: Declarations) -> str:
    first, second = pair
    ours, theirs = refs[first.record.id], refs[second.record.id]
    repeatable = declarations[type(first.event)].repeatable
    words = repeatable.words if repeatable else ""
    if isinstance(first.event, ev.BattleBegun) and isinstance(second.event, ev.BattleBegun):
        return f"{battle_name(first.event)} (#{ours}) and {battle_name(second.event)} (#{theirs}) {words}"
    return f"#{min(ours, theirs)} and #{max(ours, theirs)} {words}"


def _conflict(pairs: Sequence[_Pair], refs: Mapping[str, int], declarations: Declarations) -> Conflict:
    sentences = list(dict.fromkeys(_sentence(pair, refs, declarations) for pair in pairs))
    if len(sentences) > MOST_NAMED:
        sentences[MOST_NAMED:] = [f"so do {len(sentences) - MOST_NAMED} more"]
    text = f"{'; '.join(sentences)}, and were recorded in different copies. Both count"
    repeat = pairs[0].second
    entry, unit = repeat.record.id, getattr(repeat.event, "unit", None)
    return between_copies("repeat", refs[entry], entry, text, len(pairs), unit)
