"""Undo, redo and amend: which entries count, and with which events."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.conflicts import FIXES
from warledger._values.history import Conflict
from warledger_rules.settings import without

CORRECTIONS = (ev.EntryUndone, ev.EntryRedone, ev.EntryAmended, ev.ConflictAccepted)


class Corrections(Struct):
    """Each is by the id of the original entry. `undone` has the id of the undo, and `amended` the amendment that applies.

    `amendments` has all that are not undone, oldest first. It is read only where copies have been merged.
    """

    undone: dict[str, str] = {}
    amended: dict[str, Record] = {}
    amendments: dict[str, list[Record]] = {}
    rewritten: dict[str, tuple[ev.Event, ...]] = {}
    accepted: dict[str, list[tuple[int, ev.ConflictAccepted]]] = {}
    conflicts: list[Conflict] = []


def has_seen(later: Record, earlier: Record, records: Mapping[str, Record]) -> bool:
    """Whether the copy that recorded one entry already held the other."""
    queue, visited = list(later.after), set()
    while queue:
        if (current := queue.pop()) == earlier.id or (current > earlier.id and current not in records):
            return True
        if current > earlier.id and current not in visited:
            visited.add(current)
            queue += records[current].after
    return False


def resolve(ordered: Sequence[Record], records: Mapping[str, Record], refs: Mapping[str, int]) -> Corrections:
    """`ordered` is by id, so that the latest word on each entry wins."""
    result = Corrections()
    amendments: list[tuple[Record, ev.EntryAmended]] = []
    acceptances, rule_changes = [], []
    for record in ordered:
        first = record.events[0]
        if type(first) is ev.EntryUndone:
            result.undone.update((target, record.id) for target in first.entries if refs.get(target, 1) > 1)
        elif type(first) is ev.EntryRedone:
            for target in first.entries:
                result.undone.pop(target, None)
        elif type(first) is ev.EntryAmended:
            amendments.append((record, first))
        elif type(first) is ev.RulesChanged:
            rule_changes.append(record)
        if type(record.events[-1]) is ev.ConflictAccepted:
            acceptances.append(record)
    for record in acceptances:
        for event in record.events:
            if isinstance(event, ev.ConflictAccepted) and record.id not in result.undone:
                result.accepted.setdefault(event.entry, []).append((refs[record.id], event))
    _amend(result, amendments, records, refs)
    _override(result, [record for record in rule_changes if record.id not in result.undone])
    return result


def _amend(
    result: Corrections,
    amendments: Sequence[tuple[Record, ev.EntryAmended]],
    records: Mapping[str, Record],
    refs: Mapping[str, int],
) -> None:
    for record, event in reversed(amendments):
        original = records.get(event.entry)
        if record.id in result.undone or original is None or refs[original.id] == 1:
            continue
        if isinstance(original.events[0], CORRECTIONS):
            continue
        result.amendments.setdefault(original.id, []).insert(0, record)
        winner = result.amended.setdefault(original.id, record)
        rival = winner is not record and original.id not in result.undone and not has_seen(winner, record, records)
        if winner is record:
            result.rewritten[original.id] = event.events
        elif rival and event.events != result.rewritten[original.id]:
            text = f"Two copies amended #{refs[original.id]}. This one applies, and #{refs[record.id]} does not"
            result.conflicts.append(
                Conflict(
                    refs[winner.id], winner.id, "history.merge", "rival", text, None, None, 0, True, FIXES["rival"]
                )
            )


def _override(result: Corrections, rule_changes: Sequence[Record]) -> None:
    """A change from the start strips its keys from the changes recorded before it."""
    overriding: list[ev.RulesChanged] = []
    for record in reversed(rule_changes):
        event = result.rewritten.get(record.id, record.events)[0]
        if not isinstance(event, ev.RulesChanged):
            continue
        if event.from_start:
            overriding.append(event)
        elif overriding:
            changes = event.changes
            for later in overriding:
                changes = without(changes, later.changes)
            result.rewritten[record.id] = (ev.RulesChanged(changes),)
