"""Joining two copies of a campaign."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from warledger._campaign import keeping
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
from warledger._queries.late import overtaken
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
    theirs = {record.id for record in other.records}
    unshared = [*(record for record in ours.values() if record.id not in theirs), *new]
    before = projection.conflicts()
    trial = projection.add(new)
    warnings = (*other.warnings, *overtaken(projection, unshared))
    summary = f"Merged {counted(len(new), 'entry', 'entries')}"
    receipt = Receipt(len(projection.records), summary, False, (), warnings, kind="merge")
    return keeping.keep_or_take_back(ledger, new, trial, before, receipt, options)


def _restore_first_entry(ledger: Ledger, other: Copy, new: Sequence[Record], options: Options) -> Receipt:
    """A file opens with its first entry, so putting back the one that a repair lost takes writing the file anew."""
    now, records = ledger.projection, [other.records[0], *ledger.store.records[1:], *new]
    restored = Projection(records, FEATURES)
    created, cleared = conflicts.moved(now.conflicts(), restored.conflicts())
    summary = "Brought back the first entry, with the campaign's own rules"
    if new:
        summary += f", and merged {counted(len(new), 'entry', 'entries')}"
    changes = diff(now.state(), restored.state())
    receipt = Receipt(len(records), summary, False, changes, tuple(other.warnings), created, cleared, "merge")
    receipt = keeping.approved(ledger, [records[0], *new], receipt, options)
    if options.get("dry_run"):
        return receipt
    told = ledger.rewrite(records)
    return replace(receipt, recorded=True, warnings=(*receipt.warnings, *ledger.loss_warnings(), *told))
