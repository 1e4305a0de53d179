"""The terminal UI, timed from outside: a real process on a pseudo-terminal. POSIX only."""

import contextlib
import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("Ready")
Bare().run()
"""


class Terminal:
    def __init__(self, handle):
        self.handle = handle

    def until(self, text, keys=b""):
        """Seconds from sending the keys until the text is painted."""
        started, seen = time.perf_counter(), b""
        os.write(self.handle, keys)
        while text.encode() not in seen:
            if not select.select([self.handle], [], [], 60)[0]:
                raise TimeoutError(f"{text!r} never appeared")
            seen += os.read(self.handle, 1 << 16)
        return time.perf_counter() - started

    def settle(self):
        while select.select([self.handle], [], [], 0.25)[0]:
            os.read(self.handle, 1 << 16)


@contextlib.contextmanager
def running(*arguments):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
    process = subprocess.Popen(
        [sys.executable, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    try:
        yield Terminal(ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def bare_frame():
    with running("-c", BARE_APP) as terminal:
        return terminal.until("Ready")


def first_frame(path, text="Army 1"):
    """The tabs, such as To do, come only once the whole history has been read."""
    with running("-m", "warledger_tui", "-c", str(path)) as terminal:
        return terminal.until(text)


def keys_in_history(path, refs):
    """The time from each press of Up until the banner names the entry that it reached."""
    with running("-m", "warledger_tui", "-c", str(path)) as terminal:
        terminal.until("To do")
        terminal.until("The present", b"2")
        times = []
        for ref in refs:
            terminal.settle()
            times.append(terminal.until(f"after #{ref}", b"\x1b[A"))
        return times


def keys_on_the_roster(path, count):
    """The time from each press of Down until the cursor is painted on its new row."""
    with running("-m", "warledger_tui", "-c", str(path)) as terminal:
        terminal.until("To do")
        times = []
        for _ in range(count):
            terminal.settle()
            times.append(terminal.until("›", b"\x1b[B"))
        return times
