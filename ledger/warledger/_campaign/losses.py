"""Signs that acknowledged entries have gone from a ledger.

Each is told on every open and with every receipt, until the entries are merged back or someone accepts the loss.
"""

import contextlib
from pathlib import Path

from warledger._file import disk, lines
from warledger._file.bookmark import Bookmark
from warledger._file.folders import kept_beside
from warledger._file.lines import Record
from warledger._history.conflicts import LOST
from warledger._history.order import Order
from warledger._values.errors import StorageError
from warledger._values.names import quoted
from warledger_rules.values import counted


class LossTracker:
    """What this computer has seen in one file, and what was saved beside it when an older copy replaced it."""

    def __init__(self, path: Path, name: str, campaign: str) -> None:
        self._path, self._name, self._campaign = path, name, campaign
        self._bookmark = Bookmark(path, campaign)
        self._expected: set[str] = set()
        self._replaced_copies: dict[Path, set[str]] = {}

    def scan_replaced_copies(self, order: Order) -> None:
        self._replaced_copies = {}
        for spare in kept_beside(self._path, "replaced"):
            with contextlib.suppress(StorageError):
                if self._campaign in (ids := lines.ids_in(disk.read_ledger(spare))):
                    self._replaced_copies[spare] = ids - order.records.keys()

    def remembered(self) -> set[str]:
        return self._bookmark.read()

    def expect(self, ids: set[str]) -> None:
        self._expected |= ids

    def remember(self, order: Order, remembered: set[str]) -> None:
        """The heads vouch for every entry that they had seen. An id that the file lacks is kept until it is back."""
        self._expected = {entry for entry in self._expected if entry not in order.records} | set(order.heads)
        wanted = self._expected | {entry for entry in remembered if entry not in order.records}
        if wanted != remembered:
            self._bookmark.write(wanted)

    def lost_ids(self, order: Order) -> set[str]:
        return _still_lost(self._expected.union(*self._replaced_copies.values()), order)

    def warnings(self, order: Order) -> list[str]:
        found, elsewhere, give_up = [], _still_lost(self._expected, order), _how_to_give_up(self._name)
        for spare, ids in self._replaced_copies.items():
            if missing := _still_lost(ids, order):
                elsewhere -= missing
                found.append(
                    f"{self._name} was replaced by a copy that lacks {counted(len(missing), 'entry', 'entries')}. "
                    f"To bring them back: warledger merge {quoted(spare)} -c {quoted(self._name)}\n{give_up}"
                )
        if elsewhere:
            found.append(
                f"{self._name} no longer has the latest entry that this computer saw in it. It may have lost lines "
                f"from its end, or been replaced by an older copy. If you have a newer copy, merge it.\n{give_up}"
            )
        return found


def cache_key(path: Path, campaign: str) -> object:
    """All that `LossTracker` reads besides the ledger, so that a cached answer, which had no warnings, can be seen to hold."""
    bookmark, spares = Bookmark(path, campaign), []
    with contextlib.suppress(OSError, ValueError):
        spares = [
            (spare.name, spare.stat().st_size, spare.stat().st_mtime_ns) for spare in kept_beside(path, "replaced")
        ]
    return sorted(bookmark.read()), spares


def _how_to_give_up(name: str | None) -> str:
    advice = 'To go on without: warledger accept --lost --reason "gone for good"'
    return f"{advice} -c {quoted(name)}" if name else advice


def _is_accepted(entry: str, order: Order) -> bool:
    return any(acceptance.event.rule == LOST for acceptance in order.corrections.accepted.get(entry, ()))


def _still_lost(ids: set[str], order: Order) -> set[str]:
    return {entry for entry in ids if entry not in order.records and not _is_accepted(entry, order)}


def _rules_are_lost(first: Record, order: Order) -> bool:
    return lines.is_stand_in(first) and not _is_accepted(first.id, order)


def lost_ids_in_entries(first: Record, order: Order) -> set[str]:
    """The losses that the entries themselves show, on any computer."""
    lost = _still_lost(order.absent, order)
    return lost | {first.id} if _rules_are_lost(first, order) else lost


def warnings_in_entries(first: Record, order: Order, name: str | None) -> list[str]:
    found, give_up = [], _how_to_give_up(name)
    if gaps := _still_lost(order.absent, order):
        found.append(
            f"Later entries had seen {counted(len(gaps), 'entry', 'entries')} that this file lacks. "
            f"If you have a whole copy, merge it.\n{give_up}"
        )
    if _rules_are_lost(first, order):
        found.append(
            "The first entry was lost, and a preset stands in for the campaign's own rules. "
            f"If you have a whole copy, merge it.\n{give_up}"
        )
    return found
