"""Checking a ledger, and repairing one."""

from pathlib import Path

from msgspec import Struct

from warledger._file import disk, lines
from warledger._file.folders import PathLike, beside, locate
from warledger._file.lines import Record
from warledger._file.store import Store
from warledger._fold.projection import Projection
from warledger._values.errors import DamagedLedger, Problem
from warledger._values.history import Conflict
from warledger_rules.values import counted


class Checkup(Struct, frozen=True):
    """What `verify` or `repair` found. `problems` are damage; `lost` counts the lines that cannot be saved."""

    ok: bool
    entries: int
    lost: int
    problems: tuple[Problem, ...]
    warnings: tuple[str, ...]
    conflicts: tuple[Conflict, ...]
    original: str | None = None


def _examine(path: Path) -> tuple[list[Record], Checkup]:
    from warledger._file.salvage import salvage

    store = Store(path, 0)
    try:
        records, problems, lost = store.read_all(), [], 0
    except DamagedLedger as error:
        saved = salvage(disk.read_ledger(path), str(path))
        records, lost = saved.records, saved.lost
        problems = [*error.problems, *(found for found in saved.findings if found not in error.problems)]
    warnings = list(store.warnings)
    ids = {record.id for record in records}
    if gaps := {parent for record in records for parent in record.after} - ids:
        warnings.append(f"Later entries had seen {counted(len(gaps), 'entry', 'entries')} that this file lacks.")
    conflicts = Projection(records).conflicts()
    return records, Checkup(not problems, len(records), lost, tuple(problems), tuple(warnings), conflicts)


def verify(path: PathLike) -> Checkup:
    """Checks every line's checksum and link, and replays the campaign. It writes nothing to the ledger."""
    return _examine(locate(path))[1]


def repair(path: PathLike, *, dry_run: bool = False) -> Checkup:
    """Rewrites a damaged or git-forked ledger with every entry that can be saved, and keeps the original beside it."""
    from msgspec.structs import replace

    store = Store(locate(path), 10)
    if dry_run:
        return verify(path)
    with store.locked():
        records, checkup = _examine(store.path)
        if checkup.ok:
            return checkup
        disk.write_whole(original := beside(store.path, "original"), disk.read_ledger(store.path))
        disk.write_whole(store.path, lines.whole_file(records))
    return replace(checkup, original=str(original))
