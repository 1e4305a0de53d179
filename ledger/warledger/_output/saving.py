"""Writing an output file without harming anything."""

import os
from pathlib import Path

from warledger._file import disk
from warledger._file.folders import PathLike
from warledger._values.errors import InputError, Problem, StorageError

NOT_TEXT = dict.fromkeys((".xlsx", ".xls", ".ods"), "Use .csv, which any spreadsheet opens")
NOT_TEXT |= dict.fromkeys((".pdf", ".docx", ".png"), "For a page to print, use .html and print it from a browser")


def head_of(path: Path) -> bytes:
    with disk.explained(path, "written"):
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(400)


def save(text: str, path: PathLike) -> Path:
    """Writes text as UTF-8, whole or not at all, and never over a ledger. A CSV file gets the BOM that Excel needs."""
    target = Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111 - these never raise
    if advice := NOT_TEXT.get(target.suffix.lower()):
        raise InputError(Problem(f"Warledger does not write {target.suffix} files. {advice}", str(path)))
    if b'{"warledger":' in head_of(target)[:40]:
        raise StorageError(Problem("this is a ledger, and it will not be written over", str(path)))
    with disk.explained(target, "written"):
        if target.exists() and not target.is_file():
            raise StorageError(Problem("this is not a file", str(path)))
        target.parent.mkdir(parents=True, exist_ok=True)
    disk.write_whole(target, text.encode("utf-8-sig" if target.suffix.lower() == ".csv" else "utf-8"), sync=False)
    return target
