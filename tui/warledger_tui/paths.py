"""Paths as people type them."""

import os
import re
from pathlib import Path


def target(typed: str) -> str:
    """The file that would be written. Expand it once, and hand the same to the check and to the write."""
    return os.path.abspath(os.path.expanduser(typed))  # noqa: PTH100, PTH111 - these never raise


def as_pasted(typed: str) -> str:
    """A path that was copied from a file manager, or dragged onto the terminal, as the path that it means."""
    if os.path.lexists(target(typed)):
        return typed
    path = typed.removeprefix("& ")  # PowerShell puts that before it.
    if len(path) > 1 and path[0] + path[-1] in ('""', "''", "“”", "‘’"):
        return path[1:-1].replace("'\\''", "'")
    if path.startswith("file://"):
        from urllib.request import url2pathname  # It brings the whole of HTTP with it.

        return url2pathname("/" + path.removeprefix("file://").partition("/")[2])
    return path if os.name == "nt" else re.sub(r"\\([ ()&'\[\]])", r"\1", path)


def from_here(path: Path | None) -> str:
    """A file in the current folder by its name, and any other in full."""
    return path.name if path and path.parent == Path.cwd().resolve() else str(path)
