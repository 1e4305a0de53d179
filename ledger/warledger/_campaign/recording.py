"""The path of an action: decide its events, ask what cannot be known, fold them in on trial, and append or take back."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign import keeping, late_reports, requests, retries, second_reports
from warledger._campaign.answering import answers_given, on_trial
from warledger._campaign.deciding import Decider, broken_rules
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options
from warledger._engine import summary
from warledger._engine.context import Context
from warledger._engine.projection import Projection, Trial
from warledger._features.agreement.rights import check_recorder
from warledger._features.corrections import amendments
from warledger._features.corrections.decide import acceptances
from warledger._features.deciders import WARNINGS
from warledger._file.lines import Record, RetryKey, as_written
from warledger._history import conflicts, reports
from warledger._history.battles import battles_in
from warledger._history.days import own_day
from warledger._history.parts import stated_events
from warledger._input import scalars
from warledger._queries import late, shortfalls
from warledger._queries.outcomes import outcomes
from warledger._values.errors import InputError, LedgerError, Refusal
from warledger._values.history import Conflict, Receipt
from warledger._values.questions import ORDER
from warledger._values.sources import Progress
from warledger._values.state import State
from warledger.actions import Amend, AnyAction

Observer = Callable[[Sequence[Context]], object]


class _Decided(NamedTuple):
    """`draft` is None if nothing would change. `answers` are entries that go first, and give others their dates."""

    contexts: Sequence[Context]
    draft: Record | None
    answers: Sequence[Record] = ()


class _OnTrial(NamedTuple):
    entry: Record
    trial: Trial


def record(
    ledger: Ledger,
    asked: Sequence[AnyAction],
    options: Options,
    progress: Progress | None,
    observer: Observer | None = None,
) -> Receipt:
    """`observer` is given what each action noted, while the entry is folded in, before it is kept or taken back."""
    asked = requests.checked(asked, is_amending=options.get("amends") is not None)
    projection, key = ledger.projection, None
    if options.get("key") is not None:
        asked, amends = [retries.with_file_read(action) for action in asked], _amends(asked, options)
        key = retries.retry_key(
            options["key"],
            [retries.by_id(projection, action) for action in asked],
            [options.get(key) for key in ("date", "before", "after")],
            None if amends is None else projection.record(amends).id,
        )
        if receipt := retries.first_receipt(projection, key):
            return replace(receipt, warnings=(*receipt.warnings, *ledger.loss_warnings()))
    return _record(ledger, asked, options, key, progress, observer)


def _amends(asked: Sequence[AnyAction], options: Options) -> int | str | None:
    return asked[0].ref if isinstance(asked[0], Amend) else options.get("amends")


def _record(
    ledger: Ledger,
    asked: Sequence[AnyAction],
    options: Options,
    key: RetryKey | None,
    progress: Progress | None,
    observer: Observer | None,
) -> Receipt:
    projection, amends = ledger.projection, _amends(asked, options)
    original = None if amends is None else amendments.original(projection, amends)
    decide = partial(_decide, ledger, asked, original, options, key, progress)
    decided = decide(frozenset())
    if decided.draft and (found := [second for context in decided.contexts for second in context.second_reports]):
        _raise_problems(decided.contexts)
        is_alone = len(asked) == len(battles_in(decided.draft.events)) == 1
        state_if = partial(_state_if, ledger, asked, options) if is_alone else None
        left_out, amendment = second_reports.resolve(projection, decided.draft, found, options, state_if)
        if amendment:
            return _record(ledger, [amendment], options, key, progress, observer)
        decided = decide(left_out) if left_out else decided
    else:
        left_out = frozenset()
    if decided.draft is None:
        if observer:
            observer(decided.contexts)
        return _nothing_to_record(ledger, decided.contexts, original, options)
    return _try(ledger, decided, decided.draft, partial(decide, left_out), original, options, observer)


def _decide(
    ledger: Ledger,
    asked: Sequence[AnyAction],
    original: Record | None,
    options: Options,
    key: RetryKey | None,
    progress: Progress | None,
    left_out: frozenset[int],
) -> _Decided:
    by, when = scalars.text(options.get("by") or ""), requests.when_given(ledger.projection, options)
    decider = Decider(ledger, when, progress, is_waiving=options.get("waive") is not None, by=by, left_out=left_out)
    draft = decider.amendment(original, asked) if original else decider.new_entry(asked)
    if draft:
        draft = replace(draft, by=by, note=scalars.text(options.get("note") or "", 10_000), key=key)
    return _Decided(decider.contexts, draft)


def _state_if(ledger: Ledger, asked: Sequence[AnyAction], options: Options, answers: Mapping[str, str]) -> State | None:
    """The campaign as these answers would leave it, or None if the action would be refused."""
    states: list[State] = []
    preview = options | Options(
        dry_run=True, expect=None, answers={ORDER: "by-date", **answers_given(options), **answers}
    )
    try:
        _record(ledger, asked, preview, None, None, lambda _: states.append(ledger.projection.state()))
    except LedgerError:
        return None
    return states[0]


def _raise_problems(contexts: Sequence[Context]) -> None:
    for context in contexts:
        context.raise_problems()


def _nothing_to_record(
    ledger: Ledger, contexts: Sequence[Context], original: Record | None, options: Options
) -> Receipt:
    _raise_problems(contexts)
    projection = ledger.projection
    ref = projection.order.refs[original.id] if original else len(projection.records)
    text = "Nothing would change" if options.get("dry_run") else "Nothing would change, so nothing was recorded"
    warnings = tuple(warning for context in contexts for warning in context.warnings)
    return keeping.unchanged(ledger, Receipt(ref, text, False, warnings=warnings), options)


def _folded_in(projection: Projection, decided: _Decided, draft: Record) -> _OnTrial:
    try:
        entry = as_written(draft)
    except InputError:
        _raise_problems(decided.contexts)  # They say more exactly what is wrong.
        raise
    return _OnTrial(entry, projection.add([*decided.answers, entry]))


def _in_the_right_order(
    projection: Projection,
    decided: _Decided,
    trial: Trial,
    found: Sequence[late.Overtaken],
    decide: Callable[[], _Decided],
    options: Options,
) -> _Decided:
    """Takes back a late report's trial. If the order changes a figure, it is decided again as the answer says."""
    as_recorded = projection.state()
    places, question = late_reports.places_by_date(projection, found), late_reports.question_about(projection, found[0])
    trial.take_back()
    question = replace(question, second=replace(question.second, ref=None, id=None))
    order, now = projection.order, projection.state()
    days = {slot.id: own_day(order.records[slot.id]) for slot, _ in found}
    follow_it_already = any(
        later.begins_battle and reports.opening_of(later.events).date < day
        for entry, day in days.items()
        for later in order.slots[order.index(order.slots_of[entry][0]) :]
    )
    answers = late_reports.amendments(projection, places, options.get("by") or "")
    with on_trial(projection, answers):
        if follow_it_already and outcomes([now, projection.state()], with_lists=False):
            return decided  # This was asked of an earlier report, and the change came first.
        try:
            by_date = decide()._replace(answers=answers)
            _raise_problems(by_date.contexts)
            with on_trial(projection, [as_written(by_date.draft)] if by_date.draft else ()):
                rows = outcomes([projection.state(), as_recorded], with_lists=False)
        except LedgerError:
            return decided  # The report makes sense only in the order of recording.
    if not rows and not any(context.problems for context in decided.contexts):
        return decided
    return by_date if late_reports.answer_to(replace(question, outcomes=rows), options) == "by-date" else decided


def _try(
    ledger: Ledger,
    decided: _Decided,
    draft: Record,
    decide: Callable[[], _Decided],
    original: Record | None,
    options: Options,
    observer: Observer | None,
) -> Receipt:
    projection = ledger.projection
    before = projection.conflicts()
    entry, trial = _folded_in(projection, decided, draft)
    overtaken = late.overtaken(projection, [entry])
    if overtaken:
        decided = _in_the_right_order(projection, decided, trial, overtaken, decide, options)
        draft = decided.draft or draft
        entry, trial = _folded_in(projection, decided, draft)
        overtaken = late.overtaken(projection, [entry])
    contexts, subject, told_late = decided.contexts, (original or draft).id, late.warnings(projection, overtaken)
    check_recorder(contexts[-1], trial)
    created = conflicts.moved(before, projection.conflicts()).new_or_worse
    own = [conflict for conflict in created if conflict.entry in (draft.id, subject) and conflict.kind != "repeat"]
    if own or any(context.breaches or context.problems for context in contexts):
        trial.take_back()
        try:
            waivers = _waivers(contexts, subject, own, options.get("waive"))
        except LedgerError as error:
            error.hint = "\n".join(filter(None, [error.hint, *told_late]))
            raise
        entry, trial = _folded_in(projection, decided, replace(draft, events=(*draft.events, *waivers)))
    warnings = [warning for context in contexts for warning in context.warnings]
    warnings += [warning for warnings_of in WARNINGS for warning in warnings_of(projection, stated_events(entry))]
    warnings += [*shortfalls.of_an_entry(projection, subject, trial), *told_late]
    shown = summary.entry(projection, len(projection.records))
    receipt = Receipt(shown.ref, shown.summary, False, (), tuple(warnings), kind=shown.kind, targets=shown.targets)
    if observer:
        observer(contexts)
    return keeping.keep_or_take_back(
        ledger, [*decided.answers, entry], trial, before, receipt, options, decided.answers
    )


def _waivers(contexts: Sequence[Context], entry: str, own: Sequence[Conflict], waive: str | None) -> list[ev.Event]:
    """Refuses the entry, unless a ruling lets everything that is wrong with it stand."""
    problems = [problem for context in contexts for problem in context.problems]
    breaches = [new for context in contexts for new in context.breaches]
    if waive is not None and not problems and all(conflict.stands for conflict in own):
        reason = scalars.reason(waive)
        waived = [ev.ConflictAccepted(entry, new.breach.rule, "waived", reason, new.unit) for new in breaches]
        return [*waived, *acceptances(own, reason)]
    broken = broken_rules(contexts, own)
    if waive and not problems:
        raise Refusal(*broken, hint="No ruling can waive this, since it could not take effect.")
    hint = " ".join(dict.fromkeys(filter(None, (context.hint() for context in contexts))))
    raise InputError(*problems, *broken, hint=hint) if problems else Refusal(*broken, hint=hint)
