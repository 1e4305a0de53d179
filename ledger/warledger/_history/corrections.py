"""Undo, redo and amend: which entries count, and with which events."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.ancestry import Ancestry
from warledger._history.conflicts import Acceptance, between_copies
from warledger._history.parts import Events, Parts, correction_in, stated_parts
from warledger._history.rulings import overruled, rulings_in
from warledger._values.history import Conflict
from warledger_rules.settings import Patch, without

CORRECTIONS = (ev.EntryUndone, ev.EntryRedone, ev.EntryAmended)


class PairAnswer(NamedTuple):
    """The latest word on a pair of lookalikes. It `has_a_rival` if another copy said otherwise meanwhile."""

    record: Record
    event: ev.LookalikesSettled
    has_a_rival: bool = False


class Corrections(Struct):
    """Each is by the id of the original entry.

    undone:     the id of its undo.
    amended:    the amendment that applies.
    amendments: all its amendments that are not undone, oldest first.
    rewritten:  its parts, where an amendment or a later rule change from the start has altered them.

    `answers` are by the two facts that each is about.
    """

    undone: dict[str, str] = {}
    amended: dict[str, Record] = {}
    amendments: dict[str, list[Record]] = {}
    rewritten: dict[str, Parts] = {}
    accepted: dict[str, list[Acceptance]] = {}
    answers: dict[frozenset[ev.Fact], PairAnswer] = {}
    conflicts: list[Conflict] = []

    def parts(self, record: Record) -> Parts:
        """What an entry says as it is now known, whether or not it is undone."""
        if record.id in self.rewritten:
            return self.rewritten[record.id]
        return stated_parts(record) if record.parts and not correction_in(record) else (record.events,)

    def versions(self, record: Record) -> list[Record]:
        """The entry, and then each amendment that is not undone."""
        return [record, *self.amendments.get(record.id, ())]

    def is_distinct(self, entry: str) -> bool:
        """For reading old lines, in which an acceptance could say that an entry repeats no other copy's."""
        return any(acceptance.event.kind == "distinct" for acceptance in self.accepted.get(entry, ()))


class _Amendment(NamedTuple):
    record: Record
    original: str


def resolve(
    ordered: Sequence[Record], records: Mapping[str, Record], refs: Mapping[str, int], ancestry: Ancestry
) -> Corrections:
    """`ordered` is by id, so that the latest word on each entry wins."""
    result = Corrections()
    corrections, with_rulings, with_acceptances, with_answers, may_change_rules = [], [], [], [], []
    for record in ordered:
        first = record.events[0]
        if type(first) in CORRECTIONS:
            corrections.append(record)
        elif type(first) is ev.ReportConfirmed:
            with_rulings.append(record)
        elif type(first) is ev.LookalikesSettled:
            with_answers.append(record)
        elif type(first) is ev.RulesChanged or record.parts:
            may_change_rules.append(record)
        if type(record.events[-1]) is ev.ConflictAccepted:  # It is an acceptance, or has waivers.
            with_acceptances.append(record)
    result.undone = _undone(corrections, refs)
    standing = [one for record in with_rulings if record.id not in result.undone for one in rulings_in(record, records)]
    if set_aside := overruled(corrections, standing, records, ancestry):
        corrections = [record for record in corrections if record.id not in set_aside]
        result.undone = _undone(corrections, refs)
        for entry, ruling in set_aside.items():
            if entry not in result.undone:
                text = f"It was recorded without knowing of the ruling in #{refs[ruling.record.id]}, which stands"
                result.conflicts.append(between_copies("overruled", refs[entry], entry, text))
    amendments = [_Amendment(one, one.events[0].entry) for one in corrections if type(one.events[0]) is ev.EntryAmended]
    for record in with_acceptances:
        for event in record.events:
            if isinstance(event, ev.ConflictAccepted) and record.id not in result.undone:
                result.accepted.setdefault(event.entry, []).append(Acceptance(refs[record.id], event))
    _apply_answers(result, [record for record in with_answers if record.id not in result.undone], ancestry)
    _apply_amendments(result, amendments, records, refs, ancestry)
    _apply_rule_changes_from_start(result, [record for record in may_change_rules if record.id not in result.undone])
    return result


def _undone(corrections: Sequence[Record], refs: Mapping[str, int]) -> dict[str, str]:
    undone: dict[str, str] = {}
    for record in corrections:
        first = record.events[0]
        if type(first) is ev.EntryUndone:
            # The campaign's first entry cannot be undone.
            undone.update((target, record.id) for target in first.entries if refs.get(target, 1) > 1)
        elif type(first) is ev.EntryRedone:
            for target in first.entries:
                undone.pop(target, None)
    return undone


def _apply_answers(result: Corrections, records: Sequence[Record], ancestry: Ancestry) -> None:
    by_pair: dict[frozenset[ev.Fact], list[PairAnswer]] = {}
    for record in records:
        for event in record.events:
            if isinstance(event, ev.LookalikesSettled):
                by_pair.setdefault(frozenset((event.kept, event.other)), []).append(PairAnswer(record, event))
    for pair, answers in by_pair.items():
        # What someone was asked outranks what another copy assumed meanwhile.
        latest = [one for one in answers if not any(ancestry.has_seen(later.record, one.record) for later in answers)]
        *others, last = [one for one in latest if not one.event.assumed] or latest
        has_a_rival = not last.event.assumed and any(_verdict(other) != _verdict(last) for other in others)
        result.answers[pair] = last._replace(has_a_rival=has_a_rival)


def _verdict(answer: PairAnswer) -> object:
    event = answer.event
    return event.verdict if event.verdict == "both" else (event.verdict, event.kept)


def _apply_amendments(
    result: Corrections,
    amendments: Sequence[_Amendment],
    records: Mapping[str, Record],
    refs: Mapping[str, int],
    ancestry: Ancestry,
) -> None:
    """The latest amendment applies. An earlier one that it had not seen, and that differs, is its rival."""
    for record, original in reversed(amendments):
        if record.id in result.undone or original not in records:
            continue
        if refs[original] == 1 or correction_in(records[original]):
            continue
        result.amendments.setdefault(original, []).insert(0, record)
        winner = result.amended.setdefault(original, record)
        if winner is record:
            result.rewritten[original] = stated_parts(record)
            continue
        differs = stated_parts(record) != result.rewritten[original]
        if differs and original not in result.undone and not ancestry.has_seen(winner, record):
            text = f"Two copies amended #{refs[original]}. This one applies, and #{refs[record.id]} does not"
            result.conflicts.append(between_copies("rival", refs[winner.id], winner.id, text))


def _apply_rule_changes_from_start(result: Corrections, records: Sequence[Record]) -> None:
    """A change from the start strips its keys from the changes recorded before it."""
    overriding: list[Patch] = []
    for record in reversed(records):
        parts = result.parts(record)
        stripped: list[Events] = list(parts)
        for index in reversed(range(len(parts))):
            if not isinstance(event := parts[index][0], ev.RulesChanged):
                continue
            if event.from_start:
                overriding.append(event.changes)
            elif overriding:
                changes = event.changes
                for later in overriding:
                    changes = without(changes, later)
                stripped[index] = (ev.RulesChanged(changes),)
                result.rewritten[record.id] = tuple(stripped)
