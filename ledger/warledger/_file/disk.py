"""Reading, locking and writing, with the operating system's errors turned into messages."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from warledger._values.errors import Problem, StorageError

if TYPE_CHECKING:
    from filelock import BaseFileLock

LARGEST_LEDGER = 2**30
CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.EACCES: "permission is denied, as it is for a read-only file or folder",
    errno.EPERM: "permission is denied, as it is for a read-only file or folder",
    errno.EROFS: "the disk is read-only",
    errno.ENOENT: "there is no such file or folder",
    errno.EISDIR: "it is a folder",
}


def cause(error: OSError | ValueError) -> str:
    return (CAUSES.get(error.errno or 0) or error.strerror or str(error)) if isinstance(error, OSError) else str(error)


@contextlib.contextmanager
def explained(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(Problem(f"cannot be {verb}: {cause(error)}", str(path))) from error


def read_ledger(path: Path) -> bytes:
    with explained(path, "read"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise StorageError(Problem("this is not a file", str(path)))
        if status.st_size > LARGEST_LEDGER:
            raise StorageError(Problem("a ledger can be at most 1 GB", str(path)))
        return path.read_bytes()


def lock_for(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(f"{path}.lock")


@contextlib.contextmanager
def holding(lock: "BaseFileLock", path: Path, seconds: float) -> Iterator[None]:
    with explained(path, "written"):
        try:
            lock.acquire(timeout=seconds, poll_interval=0.005)
        except TimeoutError as error:
            text = f"another program has held its lock for {seconds:g} seconds"
            raise StorageError(Problem(text, str(path)), hint="Close that program, or try again.") from error
    try:
        yield
    finally:
        lock.release()


def write_whole(path: Path, data: bytes, *, sync: bool = True) -> None:
    """Puts a file in place, or leaves things as they were."""
    draft = path.with_name(f".warledger-{os.urandom(6).hex()}.tmp")
    with explained(path, "written"):
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            with contextlib.suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            draft.replace(path)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()
    if sync:
        _sync_folder(path)


def _sync_folder(path: Path) -> None:
    # Windows cannot open a folder, and does not need it synced.
    with contextlib.suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def append(path: Path, end: int, data: bytes) -> os.stat_result:
    """Writes `data` at offset `end`, in place of anything after it. A failure leaves the file ending at `end`."""
    with explained(path, "written"), path.open("r+b", buffering=0) as file:
        try:
            if file.seek(0, os.SEEK_END) > end:
                file.truncate(end)
                file.seek(end)
            view = memoryview(data)
            while view:
                view = view[file.write(view) :]
            os.fsync(file.fileno())
        except BaseException:
            with contextlib.suppress(OSError):
                file.truncate(end)
            raise
        return os.fstat(file.fileno())
