"""The exit status says whether anything was written, whatever becomes of the output or the keyboard afterwards."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import TextIO, TypeVar

T = TypeVar("T")


def _on_interrupt(handler: Callable[[int, FrameType | None], object] | int | None) -> None:
    if handler is not None and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, handler)


@contextlib.contextmanager
def interrupts_restored() -> Iterator[None]:
    """For a program that runs a command inside itself, and goes on."""
    before = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        _on_interrupt(before)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        # The open file is asked, since a network share can give an old size for its name.
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
    except OSError:
        return None
    return status.st_ino, status.st_size


class WriteTracker:
    """Whether a command has written anything."""

    def __init__(self) -> None:
        self.written = False

    def of(self, job: Callable[[], T], wrote: Callable[[T], bool] = lambda _: True, watched: Path | None = None) -> T:
        """Runs a job that may write. Ctrl+C stops it only while `watched` is as it was, so that stopping means unwritten."""
        usual, before = signal.getsignal(signal.SIGINT), watched and _stamp(watched)

        def interrupt(*_: object) -> None:
            if watched and before and _stamp(watched) == before:
                raise KeyboardInterrupt

        if usual != signal.SIG_IGN:
            _on_interrupt(interrupt)
        try:
            result = job()
            self.written = self.written or wrote(result)
            return result
        finally:
            _on_interrupt(signal.SIG_IGN if self.written else usual)


def give_up_on(stream: TextIO) -> None:
    """Python flushes a stream again as it exits, and would turn that failure into a status of its own."""
    with contextlib.suppress(OSError, ValueError):
        nowhere = os.open(os.devnull, os.O_WRONLY)
        try:
            os.dup2(nowhere, stream.fileno())
        finally:
            os.close(nowhere)


def is_terminal(stream: TextIO | None) -> bool:
    """Windows says that NUL is one too, so there it must also be a console."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        with contextlib.suppress(OSError):
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
            return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True
