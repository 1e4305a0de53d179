"""Checking a ledger, and repairing one."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from warledger._campaign import losses
from warledger._campaign.ledger import Ledger
from warledger._campaign.opening import recorder
from warledger._campaign.options import Options, WriteOptions, write_options
from warledger._engine.projection import Projection
from warledger._features.registry import FEATURES
from warledger._file import disk
from warledger._file.folders import PathLike, locate
from warledger._file.lines import Record
from warledger._file.salvage import salvage
from warledger._file.store import FileStore
from warledger._queries import overtaken_entries
from warledger._values.errors import DamagedLedger, Problem
from warledger._values.history import Conflict


class Checkup(Struct, frozen=True):
    """What `verify` or `repair` found. `problems` are damage; `lost` counts the lines that cannot be saved."""

    ok: bool
    entries: int
    lost: int
    problems: tuple[Problem, ...]
    warnings: tuple[str, ...]
    conflicts: tuple[Conflict, ...]
    original: str | None = None


class _Damage(Struct):
    """The bytes that were examined, and the entries that can be saved from them."""

    data: bytes
    records: list[Record]


class _Examined(NamedTuple):
    checkup: Checkup
    damage: _Damage | None = None


def _examine(store: FileStore, options: WriteOptions | None = None) -> _Examined:
    """It is given `options` for a repair, or for the preview of one."""
    try:
        ledger = Ledger(store)
    except DamagedLedger as error:
        saved = salvage(data := disk.read_ledger(store.path), store.name)
        problems = (*error.problems, *(found for found in saved.findings if found not in error.problems))
    else:
        return _Examined(Checkup(True, len(store.records), 0, (), ledger.warnings(), ledger.projection.conflicts()))
    from warledger._campaign import merging

    projection, first = Projection(saved.records, FEATURES), saved.records[0]
    heads = merging.heads_of(projection, ())
    if answers := [] if options is None else merging.answers_on_repairing(projection, options):
        projection.add(answers)
    order, tracker = projection.order, losses.LossTracker(store.path, store.name, first.id)
    tracker.scan_replaced_copies(order)
    tracker.expect(remembered := tracker.remembered())
    if options is not None and not options.dry_run:
        # No later entry names a last line that is dropped, so only the bookmark can tell of it afterwards.
        tracker.expect(saved.lost_ids - order.absent)
        tracker.remember(order, remembered)
    warnings = (
        *tracker.warnings(order),
        *losses.warnings_in_entries(first, order, store.name),
        *overtaken_entries.warnings(projection, merging.newly_overtaken(projection, heads)),
    )
    checkup = Checkup(False, len(projection.records), saved.lost, problems, warnings, projection.conflicts())
    return _Examined(checkup, _Damage(data, projection.records))


def verify(path: PathLike) -> Checkup:
    """Checks every line's checksum and link, and replays the campaign. It writes nothing to the ledger.

    Damage is in the result. Raises StorageError if the file cannot be read.
    """
    return _examine(FileStore(locate(path), lock_timeout=0)).checkup


def repair(
    path: PathLike,
    *,
    dry_run: bool = False,
    confirm: bool = False,
    answers: Mapping[str, str] | None = None,
    by: str | None = None,
) -> Checkup:
    """Rewrites a damaged or git-forked ledger with every entry that can be saved, and keeps the original beside it.

    Joining what git forked is a merge, so it may raise Unanswered, and takes `answers`, `confirm` and `by` as that does.

    Raises StorageError if it cannot be read or written, and Unanswered if lookalikes need `answers`.
    """
    options = write_options(Options(dry_run=dry_run, confirm=confirm, answers=answers), recorder(by))
    if dry_run:
        return _examine(FileStore(locate(path), lock_timeout=0), options).checkup
    store = FileStore(locate(path))

    def rewrite() -> Checkup:
        checkup, damage = _examine(store, options)
        if damage is None:
            return checkup
        return replace(checkup, original=str(store.replace_file(damage.data, damage.records)))

    return store.locked(rewrite)
