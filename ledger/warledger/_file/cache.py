"""Answers kept in the user's cache folder. It never fails: at worst it forgets.

Each file begins with a digest of its key and its contents together, so a stale one and a damaged one are both a miss.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

import warledger_rules

T = TypeVar("T")
LARGEST = 64 * 2**20  # Bytes, for all of them together.
MOST_FILES = 200
DIGEST_SIZE = 32


def _folder() -> Path:
    return platformdirs.user_cache_path("warledger", appauthor=False) / "answers"


def _file(name: str) -> Path:
    return _folder() / hashlib.sha256(os.fsencode(name)).hexdigest()[:32]


def _code_version() -> bytes:
    """Any release, and any edit in a checkout, changes the size or the time of one of the library's files."""

    def sources(folder: str | Path) -> Iterator[tuple[str, int, int]]:
        for entry in os.scandir(folder):
            if entry.name.endswith(".py"):
                yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns
            elif entry.is_dir() and entry.name != "__pycache__":
                yield from sources(entry.path)

    packages = Path(__file__).parent.parent, Path(warledger_rules.__file__).parent
    try:
        return hashlib.sha256(repr([sorted(sources(package)) for package in packages]).encode()).digest()
    except OSError:  # It is run from a zip file, say, and so can trust only its own answers.
        return os.urandom(DIGEST_SIZE)


# It is taken now, or a program that stayed open through an upgrade would pass its answers off as the new code's.
CODE_VERSION = _code_version()


def _digest(key: bytes, contents: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(CODE_VERSION + hashlib.sha256(key).digest())
    digest.update(contents)
    return digest.digest()


def read(name: str, key: bytes, kind: type[T]) -> T | None:
    with contextlib.suppress(OSError, msgspec.DecodeError), _file(name).open("rb") as file:
        data = memoryview(file.read(LARGEST))
        if data[:DIGEST_SIZE] == _digest(key, data[DIGEST_SIZE:]):
            return msgspec.msgpack.decode(data[DIGEST_SIZE:], type=kind)
    return None


def write(name: str, key: bytes, value: object) -> None:
    """Two programs that write one file at once leave a damaged one, which is only a miss."""
    with contextlib.suppress(OSError, UnicodeError, OverflowError):
        contents, path = msgspec.msgpack.encode(value), _file(name)
        if DIGEST_SIZE + len(contents) <= LARGEST:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.write_bytes(_digest(key, contents) + contents)
            _trim()


def _trim() -> None:
    """Those that were written longest ago go first."""
    size = 0
    for count, path in enumerate(sorted(_folder().iterdir(), key=lambda path: -path.stat().st_mtime_ns), 1):
        size += path.stat().st_size
        if size > LARGEST or count > MOST_FILES:
            path.unlink()
