"""Joining two copies of a campaign."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign import late_reports, lookalike_questions
from warledger._campaign.answers import on_trial, one_entry_each
from warledger._campaign.commit import approve, commit, commit_nothing, put_on_trial
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import WriteOptions
from warledger._engine.changes import diff
from warledger._engine.projection import Projection
from warledger._features.registry import FEATURES
from warledger._file import disk, lines
from warledger._file.folders import PathLike, locate
from warledger._file.lines import Record
from warledger._file.salvage import salvage
from warledger._history import conflicts
from warledger._queries import overtaken_entries
from warledger._queries.lookalikes import open_pairs
from warledger._queries.outcomes import outcomes
from warledger._values.errors import DamagedLedger, InputError, Problem
from warledger._values.history import Receipt
from warledger_rules.values import counted


class Copy(Struct):
    """Another copy's entries, the name of its file, and what was odd about that."""

    records: Sequence[Record]
    name: str = ""
    warnings: Sequence[str] = ()


def read_copy(path: PathLike) -> Copy:
    """One that git has forked or that is damaged gives what it can, and says so."""
    file = locate(path)
    name, data = str(file), disk.read_ledger(file)
    try:
        scan = lines.read_file(data, name)
    except DamagedLedger:
        saved = salvage(data, name)
        return Copy(saved.records, name, [str(finding) for finding in saved.findings])
    if scan.torn:
        return Copy(scan.records, name, [f"{name} ends in a half-written entry, which was left out."])
    return Copy(scan.records, name)


def merge(ledger: Ledger, other: Copy, options: WriteOptions) -> Receipt:
    projection, first = ledger.projection, ledger.store.records[0]
    if not lines.same_campaign(projection.records, other.records):
        raise InputError(Problem("this is another campaign, not a copy of this one", other.name))
    ours = {record.id: record for record in projection.records[1:]}
    for ref, record in enumerate(other.records[1:], 2):
        if record.id in ours and not lines.same_entry(record, ours[record.id]):
            raise InputError(Problem(f"its entry #{ref} has been edited, and differs from this copy's", other.name))
    new = [record for record in other.records[1:] if record.id not in ours]
    if lines.is_stand_in(first) and not lines.is_stand_in(other.records[0]):
        return _restore_first_entry(ledger, other, new, options)
    if not (new := [record for record in new if record.id != first.id]):
        receipt = Receipt(len(projection.records), "The other copy has nothing new", False, (), tuple(other.warnings))
        return commit_nothing(ledger, receipt, options)
    already_open = _open_lookalikes(projection)
    with on_trial(projection, new):
        answers = answers_on_joining(projection, options, already_open)
    pending = put_on_trial(projection, [*new, *answers], answers)
    warnings = (
        *other.warnings,
        *overtaken_entries.warnings(projection, newly_overtaken(projection, heads_of(projection, answers))),
    )
    summary = f"Merged {counted(len(new), 'entry', 'entries')}{_settled_in_words(answers)}"
    receipt = Receipt(len(projection.records), summary, False, (), warnings, kind="merge")
    return commit(ledger, pending, receipt, options)


def _settled_in_words(answers: Sequence[Record]) -> str:
    count = sum(isinstance(answer.events[0], ev.LookalikesSettled) for answer in answers)
    return f", and settled {counted(count, 'pair')} of lookalikes" if count else ""


def _open_lookalikes(projection: Projection) -> set[tuple[ev.Fact, ev.Fact]]:
    """What is on the to-do list before a merge stays there, and does not hold it up."""
    return {pair.facts for pair in open_pairs(projection) if not pair.is_assumed}


def heads_of(projection: Projection, answers: Sequence[Record]) -> list[Record]:
    """The latest entry of each copy that has been joined."""
    order = projection.order
    return [order.records[head] for head in (answers[0].after if answers else order.heads)]


def _one_copy_held(projection: Projection, heads: Sequence[Record], *entries: str) -> bool:
    """Whether any one of the copies held all of these entries before they were joined."""
    order = projection.order
    return any(
        all(head.id == entry or order.ancestry.has_seen(head, order.records[entry]) for entry in entries)
        for head in heads
    )


def newly_overtaken(projection: Projection, heads: Sequence[Record]) -> list[overtaken_entries.Overtaken]:
    """One copy's late report may come after what another recorded since its day."""
    unshared = [
        record
        for record in projection.records
        if not all(_one_copy_held(projection, [head], record.id) for head in heads)
    ]
    found = overtaken_entries.overtaken(projection, unshared)
    return [one for one in found if not _one_copy_held(projection, heads, one.slot.id, one.battle.entry)]


def answers_on_joining(
    projection: Projection, options: WriteOptions, already_open: set[tuple[ev.Fact, ev.Fact]]
) -> list[Record]:
    """For a projection that has the entries of both copies: the entries that answer every question. Otherwise it raises."""
    heads, by = heads_of(projection, ()), options.by
    answers = lookalike_questions.answer_entries(
        projection, lambda pair: not pair.is_assumed and pair.facts not in already_open, options, must_answer_all=True
    )
    with on_trial(projection, answers):
        found = newly_overtaken(projection, heads)
        if not found:
            return answers
        dated = late_reports.amendments(projection, late_reports.places_by_date(projection, found), by)
        as_recorded, question = projection.state(), late_reports.question_about(projection, found[0])
        with on_trial(projection, dated):
            rows = outcomes([projection.state(), as_recorded], with_lists=False)
        if not rows:
            return answers
        if late_reports.goes_by_date(replace(question, outcomes=rows), options.answers):
            return [*answers, *dated]
        # Nothing has to move. This says so, and since it has seen both entries, no other copy asks again.
        note = ev.NoteAdded(f"This came before {found[0].battle.name}.", entry=found[0].slot.id)
        return [*answers, *one_entry_each(projection, [note], by)]


def answers_on_repairing(projection: Projection, options: WriteOptions) -> list[Record]:
    """A file that git has joined is two copies in one. A pair that one of them held may be open only now that they are."""
    heads, already_open = heads_of(projection, ()), set[tuple[ev.Fact, ev.Fact]]()
    for head in heads if open_pairs(projection) else ():
        held = [record for record in projection.records if _one_copy_held(projection, [head], record.id)]
        already_open |= _open_lookalikes(projection.only(held))
    return answers_on_joining(projection, options, already_open)


def _restore_first_entry(ledger: Ledger, other: Copy, new: Sequence[Record], options: WriteOptions) -> Receipt:
    """A file opens with its first entry, so putting back the one that a repair lost takes writing the file anew."""
    now = ledger.projection
    restored = Projection([other.records[0], *ledger.store.records[1:], *new], FEATURES)
    if answers := answers_on_joining(restored, options, _open_lookalikes(now)):
        restored.add(answers)
    created, cleared = conflicts.compare(now.conflicts(), restored.conflicts())
    summary = "Brought back the first entry, with the campaign's own rules"
    if new:
        summary += f", and merged {counted(len(new), 'entry', 'entries')}{_settled_in_words(answers)}"
    changes, records = diff(now.state(), restored.state()), restored.records
    receipt = Receipt(len(records), summary, False, changes, tuple(other.warnings), created, cleared, "merge")
    receipt = approve(now, [records[0], *new, *answers], answers, receipt, options)
    if options.dry_run:
        return receipt
    warnings = ledger.rewrite(records)
    return replace(receipt, recorded=True, warnings=(*receipt.warnings, *ledger.loss_warnings(), *warnings))
