"""The path of every action, in `record`: decide its events, try them, check the result, and append it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign import late_reports, requests, retries, second_reports
from warledger._campaign.action_checks import checked_actions
from warledger._campaign.calls import Call
from warledger._campaign.commit import Pending, commit, commit_nothing, put_on_trial
from warledger._campaign.deciding import Decision, broken_rules, decide
from warledger._campaign.ledger import Ledger
from warledger._engine import summary
from warledger._engine.context import Context
from warledger._engine.projection import Projection
from warledger._features.agreement.rights import check_recorder
from warledger._features.corrections.decide import acceptances
from warledger._features.deciders import WARNINGS
from warledger._file.lines import as_written
from warledger._history import conflicts
from warledger._history.parts import stated_events
from warledger._input import scalars
from warledger._queries import overtaken_entries, shortfalls
from warledger._values.errors import InputError, LedgerError, Refusal
from warledger._values.history import Conflict, Receipt
from warledger._values.state import State


class RecordResult(NamedTuple):
    """`contexts` have what each action noted. `state` is the snapshot, if one was asked for."""

    receipt: Receipt
    contexts: Sequence[Context]
    state: State | None


def record(ledger: Ledger, call: Call, snapshot: Callable[[Projection], State | None] | None = None) -> RecordResult:
    """Appends one entry, or raises and leaves all as it was. A preview's `snapshot` is taken with the entry folded in."""
    projection = ledger.projection
    ledger.wording_tracker.begin_attempt((call.actions, call.note, call.waive))
    call = replace(call, actions=checked_actions(call.actions, is_amending=call.amends is not None))

    # A call that is sent again gets the receipt that it got the first time.
    call = retries.with_retry_key(projection, call)
    if call.retry_key and (receipt := retries.first_receipt(ledger, call.retry_key)):
        return RecordResult(receipt, (), None)

    # Decide: the actions become the events of one entry. A battle that may be recorded already needs an answer.
    call = requests.with_agreed_actions(projection, call)
    decision = decide(ledger, call) if call.ask is None else requests.ask(projection, call, partial(_try_out, ledger))
    ledger.wording_tracker.add_to_attempt(decision.draft)
    if decision.draft and (found := decision.second_reports):
        decision.raise_problems()
        state_after = partial(_state_after, ledger)
        if instead := second_reports.apply_answers(projection, call, decision.draft, found, state_after):
            call, decision = instead, decide(ledger, instead)
    if decision.draft is None:
        decision.raise_problems()
        receipt = commit_nothing(ledger, _empty_receipt(projection, call, decision), call.options)
        return RecordResult(receipt, decision.contexts, snapshot(projection) if snapshot else None)

    # Try: the entry is folded in, on trial. A late report may need an answer about which came first.
    pending = _try(projection, decision)
    if overtaken := overtaken_entries.overtaken(projection, [pending.entries[-1]]):
        decision = late_reports.apply_answer(ledger, call, decision, pending.trial, overtaken)
        pending = _try(projection, decision)
        overtaken = overtaken_entries.overtaken(projection, [pending.entries[-1]])
    late_warnings = overtaken_entries.warnings(projection, overtaken)

    # Check: whatever the entry breaks is a refusal, unless a ruling waives it.
    check_recorder(decision.contexts[-1], pending.trial)
    own_conflicts = _own_conflicts(projection, decision, pending)
    if own_conflicts or decision.problems or decision.breaches:
        pending.trial.take_back()
        if refusal := _refusal(decision, own_conflicts, call.waive, late_warnings):
            raise refusal
        pending = _try(projection, decision, _waivers(decision, pending, own_conflicts, call.waive))

    # Append, or take it back if this is a preview.
    receipt = _receipt(projection, decision, pending, late_warnings)
    state = snapshot(projection) if snapshot else None
    return RecordResult(commit(ledger, pending, receipt, call.options), decision.contexts, state)


def _try_out(ledger: Ledger, call: Call, look: Callable[[Projection], None]) -> Receipt:
    return record(ledger, call, look).receipt


def _state_after(ledger: Ledger, call: Call) -> State | None:
    """The campaign as a preview would leave it, or None if that would be refused."""
    try:
        return record(ledger, call, Projection.state).state
    except LedgerError:
        return None


def _try(projection: Projection, decision: Decision, waivers: Sequence[ev.Event] = ()) -> Pending:
    assert decision.draft is not None
    try:
        entry = as_written(replace(decision.draft, events=(*decision.draft.events, *waivers)))
    except InputError:
        decision.raise_problems()  # They say more exactly what is wrong.
        raise
    return put_on_trial(projection, [*decision.answers, entry], decision.answers)


def _subject(decision: Decision, pending: Pending) -> str:
    """The id that the new events are known by, which for an amendment is its original's."""
    return (decision.original or pending.entries[-1]).id


def _own_conflicts(projection: Projection, decision: Decision, pending: Pending) -> list[Conflict]:
    ids = pending.entries[-1].id, _subject(decision, pending)
    created = conflicts.compare(pending.conflicts_before, projection.conflicts()).new_or_worse
    return [conflict for conflict in created if conflict.entry in ids and conflict.kind != "repeat"]


def _refusal(
    decision: Decision, own_conflicts: Sequence[Conflict], waive: str | None, late_warnings: Sequence[str]
) -> LedgerError | None:
    """None if a ruling lets everything that is wrong with the entry stand."""
    problems = decision.problems
    if waive is not None and not problems and all(conflict.stands for conflict in own_conflicts):
        return None
    if waive and not problems:
        advice = "No ruling can waive this, since it could not take effect."
    else:
        advice = " ".join(dict.fromkeys(filter(None, (context.hint() for context in decision.contexts))))
    hint = "\n".join(filter(None, [advice, *late_warnings]))
    broken = broken_rules(decision.contexts, own_conflicts)
    return InputError(*problems, *broken, hint=hint) if problems else Refusal(*broken, hint=hint)


def _waivers(
    decision: Decision, pending: Pending, own_conflicts: Sequence[Conflict], waive: str | None
) -> list[ev.Event]:
    entry, reason = _subject(decision, pending), scalars.reason(waive)
    waived = [ev.ConflictAccepted(entry, new.breach.rule, "waived", reason, new.unit) for new in decision.breaches]
    return [*waived, *acceptances(own_conflicts, reason)]


def _receipt(projection: Projection, decision: Decision, pending: Pending, late_warnings: Sequence[str]) -> Receipt:
    events = stated_events(pending.entries[-1])
    warnings = (
        *decision.warnings,
        *(warning for warnings_of in WARNINGS for warning in warnings_of(projection, events)),
        *shortfalls.warnings_for(projection, _subject(decision, pending), pending.trial),
        *late_warnings,
    )
    entry = summary.entry(projection, len(projection.records))
    return Receipt(entry.ref, entry.summary, False, warnings=warnings, kind=entry.kind, targets=entry.targets)


def _empty_receipt(projection: Projection, call: Call, decision: Decision) -> Receipt:
    ref = projection.order.refs[decision.original.id] if decision.original else len(projection.records)
    text = "Nothing would change" if call.options.dry_run else "Nothing would change, so nothing was recorded"
    return Receipt(ref, text, False, warnings=tuple(decision.warnings))
