"""The entries that a campaign has for certain: in memory, or in a file that others may write to as well."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar
from zlib import crc32

from warledger._file import disk, lines
from warledger._file.bookmark import Bookmark
from warledger._file.folders import PathLike, campaigns, check_plain_file, locate, unused_name_beside
from warledger._file.lines import Record
from warledger._file.lock import Lock
from warledger._values.errors import DamagedLedger, Problem, StorageError
from warledger._values.names import quoted, suggestion

T = TypeVar("T")
TAIL_LENGTH = 64  # Enough for the last line's seal, which depends on every line before it.
LOCK_TIMEOUT = 10  # Seconds.


class Stamp(NamedTuple):
    """A cheap sign that a file has changed. It leaves out ctime, which a chmod moves and Windows gives two ways."""

    inode: int
    size: int
    modified: int


class Cursor(NamedTuple):
    """How far a file has been read: to `end`, where `tail` closes its last whole entry, and then any `torn` bytes.

    `checksum` is the CRC-32 of all the bytes up to `end`, as they were when they were read or written.
    """

    end: int
    tail: bytes
    link: bytes
    torn: bytes
    stamp: Stamp
    checksum: int

    @property
    def start(self) -> int:
        return self.end - len(self.tail)


class _Spare(NamedTuple):
    """A file that holds entries which were saved beside the ledger, and a hash of their ids."""

    ids_hash: int
    path: Path


class EntryStore:
    """A campaign in memory. `records` never holds an entry that is only on trial."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = list(records)

    def catch_up(self, *, thorough: bool = False) -> list[Record] | None:
        """The entries that others have added, or None if `records` has been replaced."""
        return []

    def locked(self, job: Callable[[], T]) -> T:
        return job()

    def append(self, records: Sequence[Record]) -> tuple[str, ...]:
        """Returns anything that the user should be told."""
        self.records += records
        return ()

    def rewrite(self, records: Sequence[Record]) -> tuple[str, ...]:
        self.records = list(records)
        return ()

    def reset(self) -> None:
        """Lets go of whatever an interrupted call may have left half done."""


class FileStore(EntryStore):
    def __init__(self, path: Path, lock_timeout: float = LOCK_TIMEOUT) -> None:
        """It holds no entries until it has caught up."""
        if not os.path.lexists(path):
            hint = suggestion(path.stem, (known.stem for known in campaigns())).strip()
            raise StorageError(Problem("there is no such campaign", str(path)), hint=hint)
        super().__init__(())
        self.name = str(path)
        self.path = Path(os.path.realpath(path))
        self._lock = Lock(self.path, lock_timeout)
        self._cursor: Cursor | None = None
        self._spare: _Spare | None = None

    @property
    def torn(self) -> bool:
        return self._cursor is not None and bool(self._cursor.torn)

    @property
    def checksum(self) -> int | None:
        """Of the bytes that gave `records`."""
        return self._cursor.checksum if self._cursor else None

    def locked(self, job: Callable[[], T]) -> T:
        return self._lock.run(job)

    def reset(self) -> None:
        self._cursor = None
        self._lock.release()

    def changed(self) -> bool:
        cursor, stamp = self._cursor, self._stamp()
        return cursor is None or stamp != cursor.stamp or stamp.size != cursor.end + len(cursor.torn)

    def _stamp(self) -> Stamp:
        with disk.as_storage_error(self.path, "read"):
            status = self.path.stat()
        return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)

    def catch_up(self, *, thorough: bool = False) -> list[Record] | None:
        """A network share can give an old size, so before a write it is `thorough`, and looks in the file itself."""
        if not thorough and not self.changed():
            return []
        new = self._read_new()
        return self._read_all() if new is None else new

    def _read_new(self) -> list[Record] | None:
        """What has been appended, or None if the file must be read again from the top."""
        cursor, stamp = self._cursor, self._stamp()
        if cursor is None or stamp.inode != cursor.stamp.inode or stamp.size > disk.LARGEST_LEDGER:
            return None
        with disk.as_storage_error(self.path, "read"), self.path.open("rb", buffering=0) as file:
            data = disk.read_from(file, cursor.start)
        if data == cursor.tail + cursor.torn:
            return [] if stamp == cursor.stamp else None  # If it changed without growing, it was edited further up.
        if not data.startswith(cursor.tail) or not cursor.tail.endswith(b"\n"):
            return None
        try:
            scan = lines.read_lines(data, len(cursor.tail), cursor.link, self.name, 1)
        except DamagedLedger:
            return None
        ids = {record.id for record in scan.records}
        if len(ids) < len(scan.records) or (ids and any(record.id in ids for record in self.records)):
            return None
        self.records += scan.records
        self._cursor = Cursor(
            cursor.start + scan.end,
            data[: scan.end][-TAIL_LENGTH:],
            scan.link,
            scan.torn,
            stamp,
            crc32(data[len(cursor.tail) : scan.end], cursor.checksum),
        )
        return scan.records

    def _read_all(self) -> list[Record] | None:
        known, stamp = self.records, self._stamp()
        data = disk.read_ledger(self.path)
        scan = lines.read_file(data, self.name)
        if known and not lines.same_campaign(known, scan.records):
            spare = self._save_known_entries()
            hint = f"This campaign is kept as {quoted(spare)}." if spare else ""
            raise StorageError(Problem("the file has been replaced by another campaign", self.name), hint=hint)
        grew = bool(known) and scan.records[: len(known)] == known
        if not grew and {record.id for record in known[1:]} - {record.id for record in scan.records}:
            self._save_known_entries()
        tail = data[max(0, scan.end - TAIL_LENGTH) : scan.end]
        self.records = known + scan.records[len(known) :] if grew else scan.records
        self._cursor = Cursor(scan.end, tail, scan.link, scan.torn, stamp, crc32(memoryview(data)[: scan.end]))
        return scan.records[len(known) :] if grew else None

    def _save_known_entries(self) -> Path | None:
        """Saves the entries in memory beside a file that no longer has them all, once."""
        ids_hash = hash(tuple(record.id for record in self.records))
        if self._spare is None or self._spare.ids_hash != ids_hash or not self._spare.path.exists():
            try:
                self._spare = _Spare(ids_hash, self.set_aside(lines.whole_file(self.records), "replaced"))
            except StorageError:
                return None  # The bookmark still tells of the loss.
        return self._spare.path

    def set_aside(self, data: bytes, label: str) -> Path:
        spare = unused_name_beside(self.path, label)
        disk.write_whole(spare, data, like=self.path)
        return spare

    def _unlocked_change_error(self) -> StorageError:
        text = "another program changed the file just now, without its lock"
        return StorageError(Problem(text, self.name), hint="Try again.")

    def append(self, records: Sequence[Record]) -> tuple[str, ...]:
        """Call it with the lock held, having caught up."""
        if (cursor := self._cursor) is None:
            raise self._unlocked_change_error()
        data, link = lines.sealed(records, cursor.link)
        if not cursor.tail.endswith(b"\n"):
            data = b"\n" + data
        disk.check_size(self.path, cursor.end + len(data))
        told = []
        if cursor.torn:
            told.append(
                f"The half-written entry at the end of the file was moved to {self.set_aside(cursor.torn, 'torn')}."
            )
        with disk.as_storage_error(self.path, "written"), disk.open_to_append(self.path) as file:
            # Only bytes that were read and set aside may be cut, so the open file must end just as it was read.
            if disk.read_from(file, cursor.start) != cursor.tail + cursor.torn:
                raise self._unlocked_change_error()
            if cursor.torn:
                file.truncate(cursor.end)
            try:
                disk.append(file, cursor.end, data)
            except OSError as error:
                if not disk.read_from(file, cursor.end).startswith(data):
                    raise
                # It is in the file and could not be taken back, so it counts, and to say otherwise would be untrue.
                told.append(f"The entry was written, but may not be safely on the disk: {disk.cause(error)}.")
        self.records += records
        self._cursor = None
        with contextlib.suppress(StorageError):
            self._cursor = Cursor(
                cursor.end + len(data), data[-TAIL_LENGTH:], link, b"", self._stamp(), crc32(data, cursor.checksum)
            )
        return tuple(told)

    def replace_file(self, original: bytes, records: Sequence[Record]) -> Path:
        """Writes the file anew, if it still holds just `original`, and returns where that is kept. It needs the lock."""
        data = lines.whole_file(records)
        disk.check_size(self.path, len(data))
        kept = self.set_aside(original, "original")
        if disk.read_ledger(self.path) != original:
            raise self._unlocked_change_error()
        self._cursor = None
        disk.write_whole(self.path, data)
        return kept

    def rewrite(self, records: Sequence[Record]) -> tuple[str, ...]:
        original = disk.read_ledger(self.path)
        if lines.read_file(original, self.name).records != self.records:
            raise self._unlocked_change_error()
        kept = self.replace_file(original, records)
        self.records = list(records)
        return (f"The file as it was is kept as {kept}.",)


def create(path: Path, records: Sequence[Record]) -> None:
    def write() -> None:
        if os.path.lexists(path):
            raise StorageError(Problem("a file of that name already exists", str(path)))
        disk.write_whole(path, data)
        # A copy that once stood here, and was deleted, is no loss to this one.
        Bookmark(Path(os.path.realpath(path)), records[0].id).clear()

    check_plain_file(path)
    disk.check_size(path, len(data := lines.whole_file(records)))
    with disk.as_storage_error(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
    Lock(path, LOCK_TIMEOUT).run(write)


def new_store(records: Sequence[Record], path: PathLike | None) -> EntryStore:
    """A new store of these entries: a file or, with no path, in memory."""
    if path is None:
        return EntryStore(records)
    create(locate(path), records)
    return FileStore(locate(path))
