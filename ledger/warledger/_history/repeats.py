"""What two copies may each have recorded once, but could as well have happened twice: a purchase, say, or a wound.

Both count, and the later stays on the to-do list until someone says which it was.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.conflicts import FIXES
from warledger._history.corrections import Corrections, has_seen
from warledger._history.ids import battle_name
from warledger._history.slots import Events
from warledger._values.history import Conflict
from warledger_rules.values import name_key

RULE = "history.repeat"
MOST_NAMED = 3


class _Account(Struct, eq=False):
    """One happening, as an entry tells it, or told it until it was `withdrawn_by` an undo or an amendment.

    `partners` are the entries that it has been paired with, at most one from each other copy.
    """

    record: Record
    event: ev.Event
    withdrawn_by: Record | None
    partners: list[Record] = []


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
    with_aliases: Callable[[Events], Events],
) -> list[Conflict]:
    """Two purchases against one are one repeat. Withdrawing either of a pair settles it, and frees neither."""
    records, start, stop = {record.id: record for record in ordered}, min(limits.values()), max(limits)
    alike: dict[Hashable, list[_Account]] = {}
    for record in ordered:
        is_distinct = any(event.kind == "distinct" for _, event in corrections.accepted.get(record.id, ()))
        if start < record.id <= stop and not is_distinct:
            for likeness, account in _accounts(record, corrections, records, with_aliases):
                alike.setdefault(likeness, []).append(account)
    repeats: dict[str, list[tuple[_Account, _Account]]] = {}
    for accounts in alike.values():
        _pair(accounts, limits, records, settled=True)
        for first, second in _pair(accounts, limits, records, settled=False):
            repeats.setdefault(second.record.id, []).append((first, second))
    return [_conflict(pairs, refs) for _, pairs in sorted(repeats.items())]


def _accounts(
    record: Record, corrections: Corrections, records: Mapping[str, Record], with_aliases: Callable[[Events], Events]
) -> Iterator[tuple[Hashable, _Account]]:
    undo = records.get(corrections.undone.get(record.id, ""))
    now = list(_happenings(with_aliases(corrections.rewritten.get(record.id, record.events))))
    for likeness, event in now:
        yield likeness, _Account(record, event, undo)
    if amendment := corrections.amended.get(record.id):
        for likeness, event in _happenings(with_aliases(record.events)):
            if likeness not in dict(now):
                yield likeness, _Account(record, event, amendment)


def _happenings(events: Events) -> Iterator[tuple[Hashable, ev.Event]]:
    """Each with what two accounts of it would share. Two people seldom word a reason alike, or log wounds alike.

    Anything else does no more for being said twice, or is a conflict of another kind the second time.
    """
    first = events[0] if events else None
    if isinstance(first, ev.BattleBegun):
        for begun in (event for event in events if type(event) is ev.BattleBegun):
            sides = (frozenset((*team.armies, *map(name_key, team.guests))) for team in begun.sides)
            yield (begun.date, frozenset(sides)), begun
    elif isinstance(first, ev.WoundDealt | ev.AttackResolved):
        yield ("wounds", first.battle, first.unit, first.target), first
    elif isinstance(first, ev.ModelRemoved):
        yield ("wounds", first.battle, None, first.unit), first
    elif isinstance(first, ev.RulingMade):
        yield replace(first, reason=""), first
    elif isinstance(first, ev.ExpSpent):
        yield (first.unit, name_key(first.bought if isinstance(first.bought, str) else first.bought.name)), first
    elif isinstance(first, ev.UnitEquipped):
        added, removed = (frozenset(name_key(item.name) for item in items) for items in (first.added, first.removed))
        yield (first.unit, first.model, added, removed), first
    elif isinstance(first, ev.NoteAdded | ev.WeaponPickedUp):
        yield first, first


def _pair(
    accounts: Sequence[_Account], limits: Mapping[str, str], records: Mapping[str, Record], *, settled: bool
) -> list[tuple[_Account, _Account]]:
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
                pairs.append((first, second))
                break
    return pairs


def _conflict(pairs: Sequence[tuple[_Account, _Account]], refs: Mapping[str, int]) -> Conflict:
    sentences = []
    for first, second in pairs[:MOST_NAMED]:
        ours, theirs = refs[first.record.id], refs[second.record.id]
        if isinstance(first.event, ev.BattleBegun) and isinstance(second.event, ev.BattleBegun):
            names = f"{battle_name(first.event)} (#{ours}) and {battle_name(second.event)} (#{theirs})"
            sentences.append(f"{names} have the same armies and date")
        else:
            is_wound = isinstance(first.event, ev.WoundDealt | ev.AttackResolved | ev.ModelRemoved)
            likeness = "may be the same wounds" if is_wound else "say the same"
            sentences.append(f"#{min(ours, theirs)} and #{max(ours, theirs)} {likeness}")
    if len(pairs) > MOST_NAMED:
        sentences.append(f"so do {len(pairs) - MOST_NAMED} more")
    repeat = pairs[0][1]
    text = f"{'; '.join(sentences)}, and were recorded in different copies. Both count"
    entry, unit = repeat.record.id, getattr(repeat.event, "unit", None)
    return Conflict(refs[entry], entry, RULE, "repeat", text, None, unit, len(pairs), True, FIXES["repeat"])
