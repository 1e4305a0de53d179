"""The entries that this computer has seen in a ledger. Losing whole lines leaves a valid file, and only this tells."""

import contextlib
import os
from collections.abc import Set
from pathlib import Path
from zlib import crc32

import platformdirs


class Bookmark:
    """One line of ids and their checksum, in the user's state folder. It never fails: at worst it forgets."""

    def __init__(self, ledger: Path, campaign: str) -> None:
        name = f"{campaign.encode().hex()[-24:]}-{crc32(os.fsencode(ledger)):08x}"
        self._file = platformdirs.user_state_path("warledger", appauthor=False) / "seen" / f"{name}.ids"

    def read(self) -> set[str]:
        ids, _, checksum = _first_line(self._file).rpartition(" ")
        return set(ids.split()) if checksum == f"{crc32(ids.encode()):08x}" else set()

    def write(self, ids: Set[str]) -> None:
        text = " ".join(sorted(ids)).encode()
        # Only the first line is read, so the file needs no truncation, which some file systems make slow.
        with contextlib.suppress(OSError):
            flags = os.O_WRONLY | os.O_CREAT
            try:
                handle = os.open(self._file, flags, 0o666)
            except FileNotFoundError:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                handle = os.open(self._file, flags, 0o666)
            with os.fdopen(handle, "wb", buffering=0) as file:
                file.write(b"%b %08x\n" % (text, crc32(text)))

    def clear(self) -> None:
        with contextlib.suppress(OSError):
            self._file.unlink()


def _first_line(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file.readline().strip().decode()
    except (OSError, ValueError):
        return ""
