"""Where campaigns live, and which file a name means."""

import glob
import os
import re
from pathlib import Path

import platformdirs

from warledger._values.errors import InputError, Problem

SUFFIX = ".jsonl"
PathLike = str | os.PathLike[str]
# What Windows does not allow in a file's name, and the names that it keeps for devices, with any ending.
NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]')
DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


def data_folder() -> Path:
    return platformdirs.user_data_path("warledger", appauthor=False)


def expanded(path: PathLike) -> Path:
    """A path as someone gave it, with ~ as their home. Whatever checks a file and whatever uses it both take this."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises for an unknown ~user


def locate(name: PathLike) -> Path:
    """The file that a campaign's name means: a bare name is in the data folder, and anything else is a path."""
    if not (typed := os.fspath(name)).strip() or "\0" in typed:
        raise InputError(f"{typed!r} cannot be the name of a campaign")
    path = expanded(name)
    if not is_bare(name) or os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a name that is too long
        return path
    wanted = f"{_portable(typed)}{SUFFIX}"
    # For opening old ledgers: release 1.0.0 named the file as it was typed.
    spellings = {wanted.casefold(), f"{typed}{SUFFIX}".casefold()}
    return next((known for known in campaigns() if known.name.casefold() in spellings), data_folder() / wanted)


def is_bare(name: PathLike) -> bool:
    if not isinstance(name, str) or name in (".", "~") or "/" in name or os.sep in name:
        return False
    return not name.lower().endswith((SUFFIX, ".json", ".ledger"))


def _portable(name: str) -> str:
    """A name that is a plain file on every system. Each character keeps a %XX of its own, so titles stay apart."""
    name = NOT_ON_WINDOWS.sub(lambda found: f"%{ord(found[0]):02X}", name)
    return f"_{name}" if DEVICE.fullmatch(name) else name


def check_plain_file(path: Path) -> None:
    """Windows would write Aux.jsonl to a device, and A: B.jsonl to a hidden part of a file called A."""
    if os.name != "nt":
        return
    # Making a path absolute has already turned the name of a device into \\.\Aux.
    path = Path(str(path).removeprefix("\\\\.\\"))
    for part in path.parts[1:] if path.anchor else path.parts:
        if found := NOT_ON_WINDOWS.search(part):
            raise InputError(Problem(f"Windows does not allow {found[0]} in a file's name", str(path)))
        if DEVICE.fullmatch(part):
            raise InputError(Problem(f"Windows keeps the name {part.partition('.')[0]} for a device", str(path)))


def campaigns() -> tuple[Path, ...]:
    """The ledgers in the user's data folder."""
    return tuple(sorted(data_folder().glob(f"*{SUFFIX}")))


def unused_name_beside(path: Path, label: str) -> Path:
    """An unused name next to a ledger, for bytes that must be kept."""
    number = 1
    while os.path.lexists(spare := path.with_name(f"{path.name}.{label}-{number}")):
        number += 1
    return spare


def kept_beside(path: Path, label: str) -> list[Path]:
    """The files that `unused_name_beside` has named."""
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.{label}-*"))
