"""Joining two copies of a campaign."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign import answering, keeping, late_reports
from warledger._campaign.answering import on_trial
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options
from warledger._engine.changes import diff
from warledger._engine.projection import Projection
from warledger._features.table import FEATURES
from warledger._file import disk, lines
from warledger._file.folders import PathLike, locate
from warledger._file.lines import Record
from warledger._file.salvage import salvage
from warledger._history import conflicts
from warledger._queries import late
from warledger._queries.lookalikes import open_pairs
from warledger._queries.outcomes import outcomes
from warledger._values.errors import DamagedLedger, InputError, Problem
from warledger._values.history import Receipt
from warledger._values.questions import Question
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


def merge(ledger: Ledger, other: Copy, options: Options) -> Receipt:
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
        return keeping.unchanged(ledger, receipt, options)
    before, known = projection.conflicts(), _open_already(projection)
    with on_trial(projection, new):
        answers = answers_on_joining(projection, options, known)
    trial = projection.add([*new, *answers])
    warnings = (*other.warnings, *late.warnings(projection, newly_overtaken(projection, heads_of(projection, answers))))
    summary = f"Merged {counted(len(new), 'entry', 'entries')}{_with_answers(answers)}"
    receipt = Receipt(len(projection.records), summary, False, (), warnings, kind="merge")
    return keeping.keep_or_take_back(ledger, [*new, *answers], trial, before, receipt, options, answers)


def _with_answers(answers: Sequence[Record]) -> str:
    count = sum(isinstance(answer.events[0], ev.LookalikesSettled) for answer in answers)
    return f", and settled {counted(count, 'pair')} of lookalikes" if count else ""


def _open_already(projection: Projection) -> Callable[[tuple[ev.Fact, ev.Fact]], bool]:
    """What is on the to-do list before a merge stays there, and does not hold it up."""
    return {pair.facts for pair in open_pairs(projection) if not pair.is_assumed}.__contains__


def heads_of(projection: Projection, answers: Sequence[Record]) -> list[Record]:
    """The latest entry of each copy that has been joined."""
    order = projection.order
    return [order.records[head] for head in (answers[0].after if answers else order.heads)]


def had_met(projection: Projection, heads: Sequence[Record], *entries: str) -> bool:
    """Whether any one of the copies held all of these entries before they were joined."""
    order = projection.order
    return any(
        all(head.id == entry or order.ancestry.has_seen(head, order.records[entry]) for entry in entries)
        for head in heads
    )


def newly_overtaken(projection: Projection, heads: Sequence[Record]) -> list[late.Overtaken]:
    """One copy's late report may come after what another recorded since its day."""
    unshared = [
        record for record in projection.records if not all(had_met(projection, [head], record.id) for head in heads)
    ]
    found = late.overtaken(projection, unshared)
    return [one for one in found if not had_met(projection, heads, one.slot.id, one.battle.entry)]


def answers_on_joining(
    projection: Projection, options: Options, was_open: Callable[[tuple[ev.Fact, ev.Fact]], bool]
) -> list[Record]:
    """For a projection that has the entries of both copies: the entries that answer every question. Otherwise it raises."""
    heads, by = heads_of(projection, ()), options.get("by") or ""
    answers = answering.answer_entries(
        projection, lambda pair: not pair.is_assumed and not was_open(pair.facts), options, must_answer_all=True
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
        if late_reports.answer_to(replace(question, outcomes=rows), options) == "by-date":
            return [*answers, *dated]
        # Nothing has to move. This says so, and since it has seen both entries, no other copy asks again.
        note = ev.NoteAdded(f"This came before {found[0].battle.name}.", entry=found[0].slot.id)
        return [*answers, *answering.chained(projection, [note], by)]


def open_questions(projection: Projection, entry: str | None) -> tuple[Question, ...]:
    """Those on the to-do list, or those of one entry's conflict."""
    return answering.questions(projection, answering.next_pairs(projection, lambda pair: entry in (None, pair.entry)))


def answers_on_repairing(projection: Projection, options: Options) -> list[Record]:
    """A file that git has joined is two copies in one."""
    heads = heads_of(projection, ())
    had_been_open = {
        pair.facts for pair in open_pairs(projection) if had_met(projection, heads, *(one.entry for one in pair.facts))
    }
    return answers_on_joining(projection, options, had_been_open.__contains__)


def settle(ledger: Ledger, options: Options) -> Receipt:
    """Records answers to lookalikes that are on the to-do list."""
    projection = ledger.projection
    before = projection.conflicts()
    answers = answering.answer_entries(
        projection, lambda _: True, options | Options(confirm=False), must_answer_all=False
    )
    if not answers:
        raise InputError("none of those answers is to a question that is open")
    trial = projection.add(answers)
    summary = f"Settled {counted(len(answers), 'pair')} of lookalikes"
    receipt = Receipt(len(projection.records), summary, False, kind="merge")
    return keeping.keep_or_take_back(ledger, answers, trial, before, receipt, options, answers)


def _restore_first_entry(ledger: Ledger, other: Copy, new: Sequence[Record], options: Options) -> Receipt:
    """A file opens with its first entry, so putting back the one that a repair lost takes writing the file anew."""
    now = ledger.projection
    restored = Projection([other.records[0], *ledger.store.records[1:], *new], FEATURES)
    if answers := answers_on_joining(restored, options, _open_already(now)):
        restored.add(answers)
    created, cleared = conflicts.moved(now.conflicts(), restored.conflicts())
    summary = "Brought back the first entry, with the campaign's own rules"
    if new:
        summary += f", and merged {counted(len(new), 'entry', 'entries')}{_with_answers(answers)}"
    changes, records = diff(now.state(), restored.state()), restored.records
    receipt = Receipt(len(records), summary, False, changes, tuple(other.warnings), created, cleared, "merge")
    receipt = keeping.approved(ledger, [records[0], *new, *answers], receipt, options, answers)
    if options.get("dry_run"):
        return receipt
    told = ledger.rewrite(records)
    return replace(receipt, recorded=True, warnings=(*receipt.warnings, *ledger.loss_warnings(), *told))
