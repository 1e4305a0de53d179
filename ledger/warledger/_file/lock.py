"""The lock that a writer holds: an empty file beside the ledger."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from warledger._file import disk
from warledger._values.errors import BusyLedger, Problem, StorageError

if sys.platform != "win32":
    import fcntl
if TYPE_CHECKING:
    from filelock import BaseFileLock

T = TypeVar("T")
POLL_SECONDS = 0.005


class Lock:
    def __init__(self, ledger: Path, seconds: float) -> None:
        self.ledger, self.seconds = ledger, seconds
        self.path = Path(f"{ledger}.lock")
        self._lock: BaseFileLock | None = None
        self._read_only_handle: int | None = None
        self._ledger_handle: int | None = None

    def run(self, job: Callable[[], T]) -> T:
        """Takes a job, since an interrupt can leave a context manager entered and never exited."""
        try:
            with disk.as_storage_error(self.ledger, "written"):
                self._acquire()
                self._lock_hard_linked_ledger()
            self._copy_ledger_access()
            return job()
        finally:
            self.release()

    def release(self) -> None:
        """Harmless if the lock is not held."""
        held, self._ledger_handle = self._ledger_handle, None
        if held is not None:
            os.close(held)
        if self._lock is not None:
            self._lock.release(force=True)
        if (handle := self._read_only_handle) is not None:
            self._read_only_handle = None
            os.close(handle)

    def _acquire(self) -> None:
        from filelock import FileLock

        self._lock = self._lock or FileLock(self.path)
        try:
            try:
                self._lock.acquire(timeout=self.seconds, poll_interval=POLL_SECONDS)
            except PermissionError:
                if not self._acquire_read_only():
                    raise
        except TimeoutError as error:
            raise self._busy() from error

    def _busy(self) -> BusyLedger:
        text = f"another program has held its lock for {self.seconds:g} seconds"
        return BusyLedger(Problem(text, str(self.ledger)), hint="Close that program, or try again.")

    def _lock_hard_linked_ledger(self) -> None:
        """Each hard link has a lock file of its own beside it, so those alone would let two programs write at once."""
        if not self.ledger.is_file() or self.ledger.stat().st_nlink < 2:
            return
        if sys.platform == "win32":  # A lock on the file would shut its readers out.
            text = "this file has another name too, as a hard link, so it cannot be locked"
            raise StorageError(Problem(text, str(self.ledger)), hint="Copy it, and use the copy.")
        self._ledger_handle = os.open(self.ledger, os.O_RDWR)
        self._wait_for(self._ledger_handle)

    def _wait_for(self, handle: int) -> None:
        deadline = time.monotonic() + self.seconds
        while not _try_to_lock(handle):
            if self.seconds >= 0 and time.monotonic() > deadline:  # As filelock has it, a negative time is for ever.
                raise self._busy()
            time.sleep(POLL_SECONDS)

    def _acquire_read_only(self) -> bool:
        """Another account may have made the lock before the ledger was shared. The same lock needs only reading."""
        if sys.platform == "win32" or not os.path.lexists(self.path):
            return False
        try:
            self._read_only_handle = os.open(self.path, os.O_RDONLY)
        except PermissionError as error:
            hint = "It is safe to delete when nobody is recording."
            raise StorageError(Problem("this lock belongs to another account", str(self.path)), hint=hint) from error
        self._wait_for(self._read_only_handle)
        return True

    def _copy_ledger_access(self) -> None:
        """Whoever may write to the ledger may take its lock, and its owner still may after a spell as read-only."""
        if sys.platform == "win32":
            return
        with contextlib.suppress(OSError):
            ledger, lock = self.ledger.stat(), self.path.lstat()
            differs = (lock.st_mode, lock.st_uid, lock.st_gid) != (ledger.st_mode, ledger.st_uid, ledger.st_gid)
            # In a shared folder, someone could have put a link to another file in the lock's place.
            if differs and lock.st_nlink == 1:
                handle = os.open(self.path, os.O_RDONLY | os.O_NOFOLLOW)
                try:
                    disk.copy_access(handle, ledger, at_least=stat.S_IRUSR | stat.S_IWUSR)
                finally:
                    os.close(handle)


def _try_to_lock(handle: int) -> bool:
    if sys.platform != "win32":
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False
