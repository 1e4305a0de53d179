"""Where campaigns live, and what is remembered about them between runs."""

import contextlib
import os
from pathlib import Path
from zlib import crc32

import platformdirs

from warledger._values.errors import InputError

SUFFIX = ".jsonl"
PathLike = str | os.PathLike[str]


def data_folder() -> Path:
    return platformdirs.user_data_path("warledger", appauthor=False)


def locate(name: PathLike) -> Path:
    """The file that a campaign's name means: a bare name is in the data folder, and anything else is a path."""
    if not (typed := os.fspath(name)).strip() or "\0" in typed:
        raise InputError(f"{typed!r} cannot be the name of a campaign")
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises for an unknown ~user
    bare = isinstance(name, str) and path.name == name and path.suffix.lower() not in (SUFFIX, ".json", ".ledger")
    if not bare or os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a name that is too long
        return path
    wanted = f"{name}{SUFFIX}"
    return next((known for known in campaigns() if known.name.casefold() == wanted.casefold()), data_folder() / wanted)


def campaigns() -> tuple[Path, ...]:
    """The ledgers in the user's data folder."""
    return tuple(sorted(data_folder().glob(f"*{SUFFIX}")))


def beside(path: Path, label: str) -> Path:
    """An unused name next to a ledger, for bytes that must be kept."""
    number = 1
    while (spare := path.with_name(f"{path.name}.{label}-{number}")).exists():
        number += 1
    return spare


class Bookmark:
    """The latest entry seen in one file. Losing whole lines from the end leaves a valid ledger; only this tells."""

    def __init__(self, path: Path, campaign: str) -> None:
        name = f"{campaign.encode().hex()[-24:]}-{crc32(os.fsencode(path)):08x}"
        self.file = platformdirs.user_state_path("warledger", appauthor=False) / "seen" / name

    def read(self) -> str:
        try:
            return self.file.read_text("ascii")
        except (OSError, ValueError):
            return ""

    def write(self, entry: str) -> None:
        # Ids are all one length, so writing over the last needs no truncation, which some file systems make slow.
        with contextlib.suppress(OSError):
            flags = os.O_WRONLY | os.O_CREAT
            try:
                handle = os.open(self.file, flags, 0o666)
            except FileNotFoundError:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                handle = os.open(self.file, flags, 0o666)
            try:
                os.write(handle, entry.encode())
            finally:
                os.close(handle)
