"""Reading and writing, with the operating system's errors turned into messages."""

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from warledger._values.errors import Problem, StorageError

if sys.platform != "win32":
    import fcntl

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
def as_storage_error(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(Problem(f"cannot be {verb}: {cause(error)}", str(path))) from error


def read_ledger(path: Path) -> bytes:
    with as_storage_error(path, "read"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise StorageError(Problem("this is not a file", str(path)))
        if status.st_size > LARGEST_LEDGER:
            raise StorageError(Problem("a ledger can be at most 1 GB", str(path)))
        return path.read_bytes()


def check_size(path: Path, size: int) -> None:
    """Refuses a write that would leave a ledger too large to open."""
    if size > LARGEST_LEDGER:
        hint = "Export the armies, and enlist them in a new campaign."
        raise StorageError(Problem("this would take it past the limit of 1 GB for a ledger", str(path)), hint=hint)


def sync(handle: int) -> None:
    """On macOS, fsync stops at the drive's cache. F_FULLFSYNC goes through it, on the file systems that have it."""
    if sys.platform != "win32" and (full_sync := getattr(fcntl, "F_FULLFSYNC", None)) is not None:
        try:
            fcntl.fcntl(handle, full_sync)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY):
                raise
        else:
            return
    os.fsync(handle)


def copy_access(handle: int, model: os.stat_result, at_least: int = 0) -> None:
    """Gives an open file the owner, group and permissions of another, as far as this account may."""
    if sys.platform == "win32":
        return  # There a new file takes its access from its folder.
    for owner, group in ((-1, model.st_gid), (model.st_uid, -1)):
        with contextlib.suppress(OSError):
            os.fchown(handle, owner, group)
    mode = stat.S_IMODE(model.st_mode) | at_least
    if os.fstat(handle).st_gid != model.st_gid:
        # The group's rights were meant for another group, so this one gets only what everybody has.
        mode = (mode & ~stat.S_IRWXG) | (mode & stat.S_IRWXO) << 3
    with contextlib.suppress(OSError):  # A memory stick has no permissions to set.
        os.fchmod(handle, mode)


def write_whole(path: Path, data: bytes, *, like: Path | None = None, synced: bool = True) -> None:
    """Puts a file in place, or leaves things as they were. It gets the access of `like`, or of the file it replaces."""
    draft = path.with_name(f".warledger-{os.urandom(6).hex()}.tmp")
    with as_storage_error(path, "written"):
        try:
            with draft.open("xb") as file:
                with contextlib.suppress(FileNotFoundError):
                    copy_access(file.fileno(), (like or path).stat())
                file.write(data)
                file.flush()
                if synced:
                    sync(file.fileno())
            draft.replace(path)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()
    if synced:
        _sync_folder(path)


def _sync_folder(path: Path) -> None:
    # Windows cannot open a folder, and does not need it synced.
    with contextlib.suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)


def read_from(file: io.FileIO, offset: int) -> bytes:
    file.seek(offset)
    return file.readall()


def open_to_append(path: Path) -> io.FileIO:
    """Each write goes to the end, so it can never land on another program's bytes. A missing file is not made."""
    return io.FileIO(path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_APPEND))


def append(file: io.FileIO, end: int, data: bytes) -> None:
    """Writes and syncs `data` at the file's `end`. A failure takes back what was written, and nothing else."""
    try:
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(file.fileno(), rest) :]
        sync(file.fileno())
    except BaseException:
        with contextlib.suppress(OSError):
            if (written := read_from(file, end)) and data.startswith(written):
                file.truncate(end)
        raise
