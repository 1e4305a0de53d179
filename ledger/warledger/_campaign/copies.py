"""Joining two copies of a campaign, checking a file, and repairing one."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from warledger import events as ev
from warledger._campaign.options import Options
from warledger._file import disk, lines
from warledger._file.folders import PathLike, beside, locate
from warledger._file.lines import Record
from warledger._file.store import Store
from warledger._fold.projection import Projection
from warledger._values.errors import DamagedLedger, InputError, Problem
from warledger._values.history import Conflict, Receipt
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


def read_copy(path: PathLike) -> tuple[list[Record], list[str]]:
    """Another copy's entries. One that git has forked or that is damaged gives what it can, and says so."""
    from warledger._file.salvage import salvage

    name, data = str(locate(path)), disk.read_ledger(locate(path))
    try:
        scan = lines.read_file(data, name)
    except DamagedLedger:
        saved = salvage(data, name)
        return saved.records, [str(finding) for finding in saved.findings]
    return scan.records, [f"{name} ends in a half-written entry, which was left out."] * bool(scan.torn)


def merge(
    projection: Projection,
    store: Store | None,
    theirs: Sequence[Record],
    name: str,
    warnings: list[str],
    options: Options,
) -> Receipt:
    from warledger._campaign.recording import settle

    if theirs[0].id != projection.records[0].id:
        raise InputError(Problem("this is another campaign, not a copy of this one", name))
    ours = projection.order.records
    for ref, record in enumerate(theirs[1:], 2):
        if record.id in ours and lines.unsealed(record) != lines.unsealed(ours[record.id]):
            raise InputError(Problem(f"its entry #{ref} has been edited, and differs from this copy's", name))
    if not (new := [lines.unsealed(record) for record in theirs if record.id not in ours]):
        return Receipt(len(ours), "The other copy has nothing new", False, warnings=tuple(warnings))
    shared = {record.id for record in theirs}
    only_ours = {
        (e.date, frozenset(e.sides)): e
        for r in projection.records
        if r.id not in shared
        for e in r.events
        if isinstance(e, ev.BattleBegun)
    }
    before = projection.conflicts()
    trial = projection.add(new)
    battles = projection.world.battles.now
    for event in (event for record in new for event in record.events if isinstance(event, ev.BattleBegun)):
        twin = only_ours.get((event.date, frozenset(event.sides)))
        if twin and event.battle in battles and twin.battle in battles:
            one, other = battles[twin.battle], battles[event.battle]
            warnings.append(
                f"{one.name} (#{one.ref}) and {other.name} (#{other.ref}) have the same armies and date. "
                "Both count; if they are one battle, undo either."
            )
    text = f"Merged {counted(len(new), 'entry', 'entries')}"
    receipt = Receipt(len(projection.records), text, False, warnings=tuple(warnings), kind="merge")
    return settle(projection, store, new, trial, before, receipt, options)
