"""The path of an action: decide its events, fold them in on trial, then append them or take them back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign import keeping, requests, retries
from warledger._campaign.deciding import Decider, broken_rules
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options
from warledger._engine import summary
from warledger._engine.context import Context
from warledger._engine.projection import Projection, Trial
from warledger._features.corrections import amendments
from warledger._features.corrections.decide import acceptances
from warledger._features.deciders import WARNINGS
from warledger._file.lines import Record, as_written
from warledger._history import conflicts
from warledger._history.parts import stated_events
from warledger._input import scalars
from warledger._queries.late import overtaken
from warledger._values.errors import InputError, LedgerError, Refusal
from warledger._values.history import Conflict, Receipt
from warledger._values.sources import Progress
from warledger.actions import Amend, AnyAction


class _OnTrial(NamedTuple):
    entry: Record
    trial: Trial


def record(
    ledger: Ledger,
    asked: Sequence[AnyAction],
    options: Options,
    progress: Progress | None,
    on_trial: Callable[[Sequence[Context]], object] | None = None,
) -> Receipt:
    """`on_trial` is given what each action noted, while the entry is folded in, before it is kept or taken back."""
    asked = requests.checked(asked, is_amending=options.get("amends") is not None)
    projection, key = ledger.projection, None
    amends = asked[0].ref if isinstance(asked[0], Amend) else options.get("amends")
    if options.get("key") is not None:
        asked = [retries.with_file_read(action) for action in asked]
        amended = None if amends is None else projection.record(amends).id
        key = retries.retry_key(
            options["key"],
            [retries.by_id(projection, action) for action in asked],
            [options.get(key) for key in ("date", "before", "after")],
            amended,
        )
        if receipt := retries.first_receipt(projection, key):
            return replace(receipt, warnings=(*receipt.warnings, *ledger.loss_warnings()))
    original = None if amends is None else amendments.original(projection, amends)
    by = scalars.text(options.get("by") or "")
    decider = Decider(
        ledger, requests.when_given(projection, options), progress, is_waiving=options.get("waive") is not None, by=by
    )
    draft = decider.amendment(original, asked) if original else decider.new_entry(asked)
    if draft is None:
        if on_trial:
            on_trial(decider.contexts)
        return _nothing_to_record(ledger, decider.contexts, original, options)
    note = scalars.text(options.get("note") or "", 10_000)
    return _try(ledger, decider.contexts, replace(draft, by=by, note=note, key=key), original, options, on_trial)


def _nothing_to_record(
    ledger: Ledger, contexts: Sequence[Context], original: Record | None, options: Options
) -> Receipt:
    for context in contexts:
        context.raise_problems()
    projection = ledger.projection
    ref = projection.order.refs[original.id] if original else len(projection.records)
    text = "Nothing would change" if options.get("dry_run") else "Nothing would change, so nothing was recorded"
    warnings = tuple(warning for context in contexts for warning in context.warnings)
    return keeping.unchanged(ledger, Receipt(ref, text, False, warnings=warnings), options)


def _folded_in(projection: Projection, contexts: Sequence[Context], draft: Record) -> _OnTrial:
    try:
        entry = as_written(draft)
    except InputError:
        for context in contexts:
            context.raise_problems()  # They say more exactly what is wrong.
        raise
    return _OnTrial(entry, projection.add([entry]))


def _try(
    ledger: Ledger,
    contexts: Sequence[Context],
    draft: Record,
    original: Record | None,
    options: Options,
    on_trial: Callable[[Sequence[Context]], object] | None,
) -> Receipt:
    projection = ledger.projection
    before, subject = projection.conflicts(), (original or draft).id
    entry, trial = _folded_in(projection, contexts, draft)
    created = conflicts.moved(before, projection.conflicts()).new_or_worse
    own = [conflict for conflict in created if conflict.entry in (draft.id, subject) and conflict.kind != "repeat"]
    late = overtaken(projection, [entry])
    if own or any(context.breaches or context.problems for context in contexts):
        trial.take_back()
        try:
            waivers = _waivers(contexts, subject, own, options.get("waive"))
        except LedgerError as error:
            error.hint = "\n".join(filter(None, [error.hint, *late]))
            raise
        entry, trial = _folded_in(projection, contexts, replace(draft, events=(*draft.events, *waivers)))
    warnings = [warning for context in contexts for warning in context.warnings]
    warnings += [warning for warnings_of in WARNINGS for warning in warnings_of(projection, stated_events(entry))]
    shown = summary.entry(projection, len(projection.records))
    receipt = Receipt(shown.ref, shown.summary, False, (), (*warnings, *late), kind=shown.kind, targets=shown.targets)
    if on_trial:
        on_trial(contexts)
    return keeping.keep_or_take_back(ledger, [entry], trial, before, receipt, options)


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
