"""The last step of every write: check it against its preview, ask what must be asked, and store it or take it back."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options
from warledger._engine.changes import battles_touched, trial_changes
from warledger._engine.projection import Trial
from warledger._file.lines import Record
from warledger._history import conflicts
from warledger._history.declared import Declarations, created_by
from warledger._history.ids import swapped
from warledger._history.parts import stated_events
from warledger._values.errors import InputError, LedgerError, Problem, Stale, WouldConflict
from warledger._values.history import Conflict, Receipt
from warledger.events import ConflictAccepted, Event


def keep_or_take_back(
    ledger: Ledger,
    entries: Sequence[Record],
    trial: Trial,
    before: Sequence[Conflict],
    receipt: Receipt,
    options: Options,
    answers: Sequence[Record] = (),
) -> Receipt:
    """Stores entries that are on trial, unless this is a preview or they need a yes that is lacking.

    `answers` are those among them that record what someone was asked.
    """
    projection = ledger.projection
    new, cleared = conflicts.moved(before, projection.conflicts())
    warnings = (*receipt.warnings, *ledger.loss_warnings())
    changes = trial_changes(projection, trial)
    receipt = replace(
        receipt,
        changes=changes,
        warnings=warnings,
        conflicts=new,
        cleared=cleared,
        battles=battles_touched(projection, trial),
    )
    try:
        receipt = approved(ledger, entries, receipt, options, answers)
        if not options.get("dry_run"):
            told = ledger.keep(entries)
            entry = None if receipt.kind == "merge" else entries[-1].id
            return replace(receipt, recorded=True, warnings=(*receipt.warnings, *told), id=entry)
    except LedgerError:
        trial.take_back()
        raise
    trial.take_back()
    return receipt


def unchanged(ledger: Ledger, receipt: Receipt, options: Options) -> Receipt:
    """The receipt for an action that has nothing to write."""
    return approved(ledger, (), replace(receipt, warnings=(*receipt.warnings, *ledger.loss_warnings())), options)


def approved(
    ledger: Ledger, entries: Sequence[Record], receipt: Receipt, options: Options, answers: Sequence[Record] = ()
) -> Receipt:
    """The finished preview. It raises if that is not the one expected, or if writing it needs a yes."""
    receipt = replace(
        receipt, fingerprint=_fingerprint(entries, answers, receipt, ledger.projection.order.declarations)
    )
    if (expected := options.get("expect")) is not None:
        if not isinstance(expected, Receipt):
            raise InputError(f"expect takes the receipt of a preview, not a {type(expected).__name__}")
        if expected.fingerprint != receipt.fingerprint:
            raise Stale("this would no longer do what its preview showed", receipt=receipt)
    if options.get("dry_run"):
        return receipt
    if receipt.conflicts and not options.get("confirm"):
        problems = (
            Problem(f"#{found.ref} would be in conflict. {found.text}", rule=found.rule) for found in receipt.conflicts
        )
        raise WouldConflict(*problems, receipt=receipt)
    return receipt


def _fingerprint(
    entries: Sequence[Record], answers: Sequence[Record], receipt: Receipt, declarations: Declarations
) -> str:
    """A digest of what would be written and what it would move. Entries and units are in it by id, never by ref."""
    stand_ins: dict[str, str] = {}
    # Answers are given fresh ids each time, so they are in it by what they say.
    answered, fresh = [(one.events, one.date, one.beside) for one in answers], {one.id for one in answers}
    entries = [entry for entry in entries if entry.id not in fresh]
    said: object = sorted(entry.id for entry in entries)
    if entries and receipt.kind != "merge":
        # Deciding makes fresh ids, so two previews of one action are compared with those numbered in turn.
        (entry,) = entries
        made = created_by(stated_events(entry), declarations)
        stand_ins = {thing.id: f"new {number}" for number, thing in enumerate(made)}
        events = swapped(entry.events, stand_ins) if stand_ins else entry.events
        stand_ins[entry.id] = "new"
        said = entry.date, entry.beside, entry.parts, [_of_the_new_entry(event, entry.id) for event in events]

    def lasting(thing: str | None) -> str | None:
        return stand_ins.get(thing or "", thing)

    def in_any_order(found: Sequence[Conflict]) -> list[str]:
        return sorted(repr((lasting(one.entry), one.rule, one.kind, lasting(one.unit_id), one.amount)) for one in found)

    changes = sorted(repr(replace(change, id=lasting(change.id))) for change in receipt.changes)
    effects = [changes, in_any_order(receipt.conflicts), in_any_order(receipt.cleared)]
    return hashlib.sha256(msgspec.json.encode([said, answered, effects])).hexdigest()[:32]


def _of_the_new_entry(event: Event, entry: str) -> Event:
    """A waiver names the entry that it is in, whose id is fresh too."""
    return replace(event, entry="new") if isinstance(event, ConflictAccepted) and event.entry == entry else event
