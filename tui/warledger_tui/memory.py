"""What is remembered between runs: the recent campaigns and the theme."""

import json
import os
from pathlib import Path

import msgspec
import platformdirs

import warledger

MOST_RECENT = 12


class Memory(msgspec.Struct):
    recent: list[str] = []
    theme: str = ""


def _file() -> Path:
    return platformdirs.user_config_path("warledger", appauthor=False) / "memory.json"


def recall() -> Memory:
    try:
        return msgspec.convert(json.loads(_file().read_bytes()), Memory)
    except (OSError, ValueError, msgspec.ValidationError, RecursionError):
        return Memory()


def remember(*, campaign: Path | None = None, theme: str | None = None) -> list[str]:
    """Returns a warning if a command that names no campaign would still use another one."""
    old = recall()
    recent = list(dict.fromkeys([str(campaign), *old.recent]))[:MOST_RECENT] if campaign else old.recent
    if (new := Memory(recent, theme or old.theme)) == old:
        return []
    try:
        draft = _file().with_suffix(f".{os.getpid()}")
        draft.parent.mkdir(parents=True, exist_ok=True)
        # msgspec cannot write a path that is not UTF-8, where the standard library escapes it.
        draft.write_text(json.dumps(msgspec.structs.asdict(new)), "ascii")
        draft.replace(_file())
    except OSError as error:
        if campaign and old.recent[:1] != recent[:1]:
            otherwise = f", or it goes to {old.recent[0]}" if old.recent else ""
            return [f"This campaign cannot be remembered: {error.strerror}. Give each command -c{otherwise}."]
    return []


def known_campaigns() -> list[Path]:
    """The recent ones that still exist, latest first, and then the rest of the data folder."""
    paths = [*map(Path, recall().recent), *(path.resolve() for path in warledger.campaigns())]
    return [path for path in dict.fromkeys(paths) if path.is_file()]
