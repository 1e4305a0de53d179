"""Writing an output file without harming anything."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from warledger._file import disk, lines
from warledger._file.folders import PathLike, check_plain_file, expanded
from warledger._values.errors import InputError, Problem, StorageError

NOT_TEXT = dict.fromkeys((".xlsx", ".xls", ".ods"), "Use .csv, which any spreadsheet opens")
NOT_TEXT |= dict.fromkeys((".pdf", ".docx", ".png"), "For a page to print, use .html and print it from a browser")
GENERATOR_TAG = b'<meta name="generator" content="Warledger">'


def absolute_path(path: PathLike) -> Path:
    """The file that will be written, which is the one for any check to look at."""
    return Path(os.path.abspath(expanded(path)))  # noqa: PTH100 - it never raises


def first_bytes(path: Path) -> bytes:
    with disk.as_storage_error(path, "written"):
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(2000)


def is_own_page(path: PathLike) -> bool:
    """Whether a file is a page to print that Warledger made, or is empty, so that nothing is lost by making it again.

    Raises StorageError if it cannot be read.
    """
    head = first_bytes(absolute_path(path))
    return not head or GENERATOR_TAG in head


def save(text: str, path: PathLike) -> Path:
    """Writes text as UTF-8, whole or not at all, and never over a ledger. A CSV file gets the BOM that Excel needs.

    Raises InputError for a path that makes no sense, and StorageError if it cannot be written.
    """
    named = absolute_path(path)
    check_plain_file(named)
    if advice := NOT_TEXT.get(named.suffix.lower()):
        raise InputError(Problem(f"Warledger does not write {named.suffix} files. {advice}", str(path)))
    with disk.as_storage_error(named, "written"):
        target = Path(os.path.realpath(named))  # A link stays one, and what it leads to is written.
    if b'{"warledger":' in (head := first_bytes(target))[:40] or lines.ids_in(head):
        raise StorageError(Problem("this is a ledger, and it will not be written over", str(path)))
    with disk.as_storage_error(target, "written"):
        if target.exists() and not target.is_file():
            raise StorageError(Problem("this is not a file", str(path)))
        target.parent.mkdir(parents=True, exist_ok=True)
    encoding = "utf-8-sig" if named.suffix.lower() in (".csv", ".tsv") else "utf-8"
    disk.write_whole(target, text.encode(encoding), synced=False)
    return named


def save_all(texts: Mapping[str, str], folder: Path) -> tuple[Path, ...]:
    """Writes every file aside before it moves any into place, so that a full disk leaves the folder as it was."""
    check_plain_file(folder)
    with disk.as_storage_error(folder, "written"):
        for path in (folder / name for name in texts):
            if path.exists() and not path.is_file():
                raise StorageError(Problem("this is not a file", str(path)))
        # Not a temporary folder, whose files would stay private on Windows.
        (aside := folder / f".warledger-{os.urandom(6).hex()}").mkdir(parents=True)
        try:
            for name, text in texts.items():
                disk.write_whole(aside / name, text.encode(), like=folder / name, synced=False)
            return tuple((aside / name).replace(folder / name) for name in texts)
        finally:
            shutil.rmtree(aside, ignore_errors=True)
