"""One open ledger file: what has been read of it, what others have added, and appending to it."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from warledger._file import disk, lines
from warledger._file.folders import Bookmark, beside, campaigns
from warledger._file.lines import Record
from warledger._values.errors import DamagedLedger, Problem, StorageError
from warledger._values.names import suggestion
from warledger_rules.values import counted

if TYPE_CHECKING:
    from filelock import BaseFileLock

TAIL = 64


def _stamp(status: os.stat_result) -> tuple[int, int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def create(path: Path, records: list[Record]) -> None:
    with disk.explained(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
    with disk.holding(disk.lock_for(path), path, 10):
        if os.path.lexists(path):
            raise StorageError(Problem("a file of that name already exists", str(path)))
        disk.write_whole(path, lines.whole_file(records))


class Store:
    def __init__(self, path: Path, lock_timeout: float) -> None:
        if not os.path.lexists(path):
            hint = suggestion(path.stem, (known.stem for known in campaigns())).strip()
            raise StorageError(Problem("there is no such campaign", str(path)), hint=hint)
        self.name = str(path)
        self.path = Path(os.path.realpath(path))
        self.lock_timeout = lock_timeout
        self._lock: BaseFileLock | None = None
        self._losses: list[str] = []
        self._stamp = (0, 0, 0, 0)
        self._end = 0
        self._link = self._tail = self._torn = b""

    @property
    def warnings(self) -> tuple[str, ...]:
        torn = f"{self.name} ends in a half-written entry, which is ignored. The next write sets its bytes aside."
        return (*self._losses, *[torn] * bool(self._torn))

    def read_all(self, known: Sequence[Record] = ()) -> list[Record]:
        """Every entry. If the file has lost any of those `known`, they are kept beside it."""
        stamp = self._status()
        data = disk.read_ledger(self.path)
        scan = lines.read_file(data, self.name)
        if known and known[0].id != scan.records[0].id:
            raise StorageError(Problem("the file has been replaced by another campaign", self.name))
        self._reached(scan, scan.end, data[max(0, scan.end - TAIL) : scan.end], stamp)
        self._bookmark = Bookmark(self.path, scan.records[0].id)
        self._notice_losses(scan.records, known)
        return scan.records

    def _notice_losses(self, records: list[Record], known: Sequence[Record]) -> None:
        ids = {record.id for record in records}
        seen = self._bookmark.read()
        self._losses = []
        if missing := sum(record.id not in ids for record in known):
            text = f"{self.name} was replaced by a copy that lacks {counted(missing, 'entry', 'entries')}."
            with contextlib.suppress(StorageError):
                disk.write_whole(spare := beside(self.path, "replaced"), lines.whole_file(list(known)))
                text += f' To bring them back: warledger merge "{spare}"'
            self._losses = [text]
        elif seen and seen not in ids:
            self._losses = [
                f"{self.name} no longer has the latest entry that this computer saw in it. It may have lost lines "
                "from its end, or been replaced by an older copy. If you have a newer copy, merge it."
            ]
        elif seen != records[-1].id:
            self._bookmark.write(records[-1].id)

    def changed(self) -> bool:
        return self._status() != self._stamp

    def read_new(self) -> list[Record] | None:
        """The entries that others have appended, or None if the file must be read again from the top."""
        stamp = self._status()
        if stamp[0] != self._stamp[0] or stamp[1] <= self._end or stamp[1] > disk.LARGEST_LEDGER:
            return None
        with disk.explained(self.path, "read"), self.path.open("rb") as file:
            start = file.seek(self._end - len(self._tail))
            data = file.read()
        if not data.startswith(self._tail) or not self._tail.endswith(b"\n"):
            return None
        try:
            scan = lines.read_lines(data, len(self._tail), self._link, self.name, 1)
        except DamagedLedger:
            return None
        self._reached(scan, start + scan.end, data[: scan.end][-TAIL:], stamp)
        if scan.records:
            self._bookmark.write(scan.records[-1].id)
        return scan.records

    def _reached(self, scan: lines.Scan, end: int, tail: bytes, stamp: tuple[int, int, int, int]) -> None:
        self._end, self._tail, self._link, self._torn, self._stamp = end, tail, scan.link, scan.torn, stamp

    def _status(self) -> tuple[int, int, int, int]:
        with disk.explained(self.path, "read"):
            return _stamp(self.path.stat())

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        self._lock = self._lock or disk.lock_for(self.path)
        with disk.holding(self._lock, self.path, self.lock_timeout):
            yield

    def append(self, records: Sequence[Record]) -> tuple[str, ...]:
        """Call it with the lock held, having caught up. Returns anything that the user should be told."""
        if self.changed():
            raise StorageError(Problem("another program changed the file just now, without its lock", self.name))
        told: tuple[str, ...] = ()
        if self._torn:
            disk.write_whole(spare := beside(self.path, "torn"), self._torn)
            told = (f"The half-written entry at the end of the file was moved to {spare}.",)
        data, link = lines.sealed(records, self._link)
        data = data if self._tail.endswith(b"\n") else b"\n" + data
        stamp = _stamp(disk.append(self.path, self._end, data))
        self._reached(lines.Scan([], link, 0, b""), self._end + len(data), data[-TAIL:], stamp)
        self._losses = []
        self._bookmark.write(records[-1].id)
        return told
