"""What two copies may each have recorded once, but could as well have happened twice: a purchase, say, or a wound.

Both count, and the later stays on the to-do list until someone says which it was.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.conflicts import FIXES, Accepted
from warledger._history.corrections import has_seen
from warledger._history.ids import battle_name
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger_rules.values import name_key

RULE = "history.repeat"
# Anything else does no more for being said twice, or is a conflict of another kind the second time.
ADDS_UP = (
    ev.ExpSpent,
    ev.RulingMade,
    ev.UnitEquipped,
    ev.NoteAdded,
    ev.WoundDealt,
    ev.ModelRemoved,
    ev.WeaponPickedUp,
    ev.AttackResolved,
)


class _Candidate(Struct):
    slot: Slot
    repeated_by: list[Record] = []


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
    slots: Sequence[Slot], limits: Mapping[str, str], records: Mapping[str, Record], accepted: Accepted
) -> list[Conflict]:
    """Each entry is paired with at most one of another copy's, so two purchases against one are one repeat."""
    earlier: dict[Hashable, list[_Candidate]] = {}
    pairs: dict[str, list[tuple[Slot, Slot]]] = {}
    for slot in sorted(slots, key=lambda slot: slot.id):
        if (likeness := _likeness(slot)) is None or _is_distinct(slot, accepted):
            continue
        candidates, record = earlier.setdefault(likeness, []), records[slot.id]
        for first in _since(candidates, limits.get(slot.id, slot.id)):
            claims = [records[first.slot.id], *first.repeated_by]
            if not any(other is record or has_seen(record, other, records) for other in claims):
                first.repeated_by.append(record)
                pairs.setdefault(slot.id, []).append((first.slot, slot))
                break
        candidates.append(_Candidate(slot))
    return [_conflict(found) for found in pairs.values()]


def _since(candidates: Sequence[_Candidate], limit: str) -> Iterator[_Candidate]:
    start = len(candidates)
    while start and candidates[start - 1].slot.id > limit:
        start -= 1
    return iter(candidates[start:])


def _is_distinct(slot: Slot, accepted: Accepted) -> bool:
    return any(event.kind == "distinct" for _, event in accepted.get(slot.id, ()))


def _likeness(slot: Slot) -> Hashable | None:
    """What two accounts of one happening would share. Two people seldom word a reason alike."""
    first = slot.events[0] if slot.events else None
    if isinstance(first, ev.BattleBegun):
        sides = (frozenset((*team.armies, *map(name_key, team.guests))) for team in first.sides)
        return first.date, frozenset(sides)
    if isinstance(first, ev.RulingMade):
        return replace(first, reason="")
    if isinstance(first, ev.ExpSpent) and not isinstance(first.bought, str):
        return first.unit, name_key(first.bought.name)
    if isinstance(first, ADDS_UP):
        return tuple(event for event in slot.events if not isinstance(event, ev.ConflictAccepted))
    return None


def _conflict(pairs: Sequence[tuple[Slot, Slot]]) -> Conflict:
    sentences = []
    for first, second in pairs[:3]:
        ours, theirs = first.events[0], second.events[0]
        if isinstance(ours, ev.BattleBegun) and isinstance(theirs, ev.BattleBegun):
            names = f"{battle_name(ours)} (#{first.ref}) and {battle_name(theirs)} (#{second.ref})"
            sentences.append(f"{names} have the same armies and date")
        else:
            low, high = sorted((first.ref, second.ref))
            sentences.append(f"#{low} and #{high} say the same")
    if len(pairs) > len(sentences):
        sentences.append(f"so do {len(pairs) - len(sentences)} more")
    slot = pairs[0][1]
    text = f"{'; '.join(sentences)}, and were recorded in different copies. Both count"
    unit = getattr(slot.events[0], "unit", None)
    return Conflict(slot.ref, slot.id, RULE, "repeat", text, None, unit, len(pairs), True, FIXES["repeat"])
