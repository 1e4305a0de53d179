"""Checking a ledger, and repairing one."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from warledger._campaign import losses
from warledger._campaign.ledger import Ledger
from warledger._engine.projection import Projection
from warledger._features.table import FEATURES
from warledger._file import disk
from warledger._file.folders import PathLike, locate
from warledger._file.lines import Record
from warledger._file.store import FileStore
from warledger._queries.late import overtaken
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


def _examine(store: FileStore, *, repairing: bool = False) -> _Examined:
    from warledger._file.salvage import salvage

    try:
        ledger = Ledger(store)
    except DamagedLedger as error:
        saved = salvage(data := disk.read_ledger(store.path), store.name)
        problems = (*error.problems, *(found for found in saved.findings if found not in error.problems))
    else:
        return _Examined(Checkup(True, len(store.records), 0, (), ledger.warnings(), ledger.projection.conflicts()))
    projection, first = Projection(saved.records, FEATURES), saved.records[0]
    order, seen = projection.order, losses.Losses(store.path, store.name, first.id)
    seen.look_around(order)
    seen.expect(remembered := seen.remembered())
    if repairing:
        # No later entry names a last line that is dropped, so only the bookmark can tell of it afterwards.
        seen.expect(saved.lost_ids - order.absent)
        seen.remember(order, remembered)
    unshared = [record for record in saved.records if record.id > order.shared_up_to]
    warnings = (
        *seen.warnings(order),
        *losses.warnings_within(first, order, store.name),
        *overtaken(projection, unshared),
    )
    checkup = Checkup(False, len(saved.records), saved.lost, problems, warnings, projection.conflicts())
    return _Examined(checkup, _Damage(data, saved.records))


def verify(path: PathLike) -> Checkup:
    """Checks every line's checksum and link, and replays the campaign. It writes nothing to the ledger."""
    return _examine(FileStore(locate(path), lock_timeout=0)).checkup


def repair(path: PathLike, *, dry_run: bool = False) -> Checkup:
    """Rewrites a damaged or git-forked ledger with every entry that can be saved, and keeps the original beside it."""
    if dry_run:
        return verify(path)
    store = FileStore(locate(path))

    def rewrite() -> Checkup:
        checkup, damage = _examine(store, repairing=True)
        if damage is None:
            return checkup
        return replace(checkup, original=str(store.replace_file(damage.data, damage.records)))

    return store.locked(rewrite)
