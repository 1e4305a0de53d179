"""What is remembered between runs: the recent campaigns and the theme. Losing it costs nothing."""

import contextlib
import os
from pathlib import Path

import msgspec
import platformdirs

MOST_RECENT = 12


class Memory(msgspec.Struct):
    recent: list[str] = []
    theme: str = ""


def _file() -> Path:
    return platformdirs.user_config_path("warledger", appauthor=False) / "memory.json"


def recall() -> Memory:
    try:
        return msgspec.json.decode(_file().read_bytes(), type=Memory)
    except (OSError, ValueError, msgspec.DecodeError, RecursionError):
        return Memory()


def remember(*, campaign: Path | None = None, theme: str | None = None) -> None:
    old = recall()
    recent = list(dict.fromkeys([str(campaign), *old.recent]))[:MOST_RECENT] if campaign else old.recent
    if (new := Memory(recent, theme or old.theme)) != old:
        with contextlib.suppress(OSError, ValueError):
            draft = _file().with_suffix(f".{os.getpid()}")
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(msgspec.json.encode(new))
            draft.replace(_file())


def known_campaigns() -> list[Path]:
    """The recent ones that still exist, latest first, and then the rest of the data folder."""
    import warledger

    paths = [*map(Path, recall().recent), *(path.resolve() for path in warledger.campaigns())]
    return [path for path in dict.fromkeys(paths) if path.is_file()]
