"""Joining two copies of a campaign."""

from collections.abc import Iterator, Sequence

from warledger import events as ev
from warledger._campaign.options import Options
from warledger._file import disk, lines
from warledger._file.folders import PathLike, locate
from warledger._file.lines import Record
from warledger._file.store import Store
from warledger._fold.projection import Projection
from warledger._history.ids import battle_name
from warledger._values.errors import DamagedLedger, InputError, Problem
from warledger._values.history import Receipt
from warledger._views.summary import kind_of
from warledger_rules.values import counted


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
    only_ours = [record for record in projection.records if record.id not in shared]
    before = projection.conflicts()
    trial = projection.add(new)
    warnings += _lookalikes(projection, only_ours, new)
    text = f"Merged {counted(len(new), 'entry', 'entries')}"
    receipt = Receipt(len(projection.records), text, False, warnings=tuple(warnings), kind="merge")
    return settle(projection, store, new, trial, before, receipt, options)


def _lookalikes(projection: Projection, ours: Sequence[Record], theirs: Sequence[Record]) -> Iterator[str]:
    """What the two copies may each have recorded once, but could as well have happened twice."""
    order = projection.order

    def likenesses(record: Record) -> Iterator[tuple[object, str]]:
        events = () if record.id in order.corrections.undone else order.events(record)
        if events and type(events[0]) is ev.BattleBegun:
            begun = (event for event in events if type(event) is ev.BattleBegun)
            yield from (((e.date, frozenset(e.sides)), f"{battle_name(e)} (#{order.refs[record.id]})") for e in begun)
        elif events and kind_of(events) in ("action", "purchase", "ruling", "refit"):
            yield events, f"#{order.refs[record.id]}"

    known = {key: label for record in ours for key, label in likenesses(record)}
    for record in theirs:
        for key, label in likenesses(record):
            if key in known:
                alike = (
                    "have the same armies and date"
                    if type(order.events(record)[0]) is ev.BattleBegun
                    else "say the same"
                )
                yield f"{known[key]} and {label} {alike}. Both count; if it happened only once, undo either."
