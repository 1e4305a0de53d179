"""The last step of every write: check it against its preview, and append it or take it back."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from warledger._campaign.ledger import Ledger
from warledger._campaign.options import WriteOptions
from warledger._engine.changes import battles_with_changed_lists, trial_changes
from warledger._engine.projection import Projection, Trial
from warledger._file.lines import Record
from warledger._history import conflicts
from warledger._history.declared import Declarations, created_by
from warledger._history.ids import with_aliases
from warledger._history.parts import stated_events
from warledger._values.errors import LedgerError, Problem, Stale, WouldConflict
from warledger._values.history import Conflict, Receipt
from warledger.events import ConflictAccepted, Event


class Pending(NamedTuple):
    """Entries that are on trial. `answers` are those among them that record what someone was asked."""

    entries: Sequence[Record]
    answers: Sequence[Record]
    trial: Trial
    conflicts_before: Sequence[Conflict]


def put_on_trial(projection: Projection, entries: Sequence[Record], answers: Sequence[Record]) -> Pending:
    conflicts_before = projection.conflicts()
    return Pending(entries, answers, projection.add(entries), conflicts_before)


def commit(ledger: Ledger, pending: Pending, receipt: Receipt, options: WriteOptions) -> Receipt:
    """Completes the receipt and appends the entries. A preview, or anything that is not approved, is taken back."""
    projection, trial = ledger.projection, pending.trial
    created, cleared = conflicts.compare(pending.conflicts_before, projection.conflicts())
    receipt = replace(
        receipt,
        changes=trial_changes(projection, trial),
        warnings=(*receipt.warnings, *ledger.loss_warnings()),
        conflicts=created,
        cleared=cleared,
        battles=battles_with_changed_lists(projection, trial),
    )
    try:
        receipt = approve(projection, pending.entries, pending.answers, receipt, options)
        if not options.dry_run:
            warnings = ledger.append(pending.entries)
            entry = None if receipt.kind == "merge" else pending.entries[-1].id
            return replace(receipt, recorded=True, warnings=(*receipt.warnings, *warnings), id=entry)
    except LedgerError:
        trial.take_back()
        raise
    trial.take_back()
    return receipt


def commit_nothing(ledger: Ledger, receipt: Receipt, options: WriteOptions) -> Receipt:
    """Completes the receipt of a call that has nothing to write."""
    receipt = replace(receipt, warnings=(*receipt.warnings, *ledger.loss_warnings()))
    return approve(ledger.projection, (), (), receipt, options)


def approve(
    projection: Projection,
    entries: Sequence[Record],
    answers: Sequence[Record],
    receipt: Receipt,
    options: WriteOptions,
) -> Receipt:
    """The receipt with its fingerprint. It raises if that is not the one expected, or if writing needs a `confirm`."""
    receipt = replace(receipt, fingerprint=_fingerprint(entries, answers, receipt, projection.order.declarations))
    if options.expect is not None and options.expect.fingerprint != receipt.fingerprint:
        raise Stale("this would no longer do what its preview showed", receipt=receipt)
    if receipt.conflicts and not options.confirm and not options.dry_run:
        problems = (
            Problem(f"#{found.ref} would be in conflict. {found.text}", rule=found.rule) for found in receipt.conflicts
        )
        raise WouldConflict(*problems, receipt=receipt)
    return receipt


def _fingerprint(
    entries: Sequence[Record], answers: Sequence[Record], receipt: Receipt, declarations: Declarations
) -> str:
    """A digest of what would be written and what it would move. Entries and units are in it by id, never by ref."""
    stable_ids: dict[str, str] = {}
    # Answers are given fresh ids each time, so they are in it by what they say.
    answered, fresh = [(one.events, one.date, one.beside) for one in answers], {one.id for one in answers}
    entries = [entry for entry in entries if entry.id not in fresh]
    written: object = sorted(entry.id for entry in entries)
    if entries and receipt.kind != "merge":
        # Deciding makes fresh ids, so two previews of one action are compared with those numbered in turn.
        (entry,) = entries
        made = created_by(stated_events(entry), declarations)
        stable_ids = {thing.id: f"new {number}" for number, thing in enumerate(made)}
        events = with_aliases(entry.events, stable_ids) if stable_ids else entry.events
        stable_ids[entry.id] = "new"
        written = entry.date, entry.beside, entry.parts, [_with_stable_entry_id(event, entry.id) for event in events]

    def stable(thing: str | None) -> str | None:
        return stable_ids.get(thing or "", thing)

    def in_any_order(found: Sequence[Conflict]) -> list[str]:
        return sorted(repr((stable(one.entry), one.rule, one.kind, stable(one.unit_id), one.amount)) for one in found)

    changes = sorted(repr(replace(change, id=stable(change.id))) for change in receipt.changes)
    effects = [changes, in_any_order(receipt.conflicts), in_any_order(receipt.cleared)]
    return hashlib.sha256(msgspec.json.encode([written, answered, effects])).hexdigest()[:32]


def _with_stable_entry_id(event: Event, entry: str) -> Event:
    """A waiver names the entry that it is in, whose id is fresh too."""
    return replace(event, entry="new") if isinstance(event, ConflictAccepted) and event.entry == entry else event
