"""What the headers of a spreadsheet mean."""

from collections.abc import Mapping
from functools import lru_cache

from warledger._input import scalars
from warledger._input.collector import Collector
from warledger._input.grid import Grid, Recognise, Row
from warledger._input.shape import COMMON_MISTAKES, loose_key, spellings
from warledger._values.names import suggestion
from warledger_rules.game import Game

STAT = "stat "
# What else an item's column, or a BattleScribe characteristic, may be called.
DETAILS = {"parry": "shield", "parrybonus": "shield", "rng": "range", "dam": "damage", "dmg": "damage"}
DETAILS |= dict.fromkeys(("description", "notes", "rules", "special", "effect"), "text")


def header_recogniser(keys: tuple[str, ...], extra: Mapping[str, str], game: Game | None = None) -> Recognise:
    known = {**spellings(keys), **extra}

    @lru_cache(maxsize=1024)  # Each row is asked whether it is a header.
    def recognise(header: str) -> str | None:
        if game and (stat := game.stat(header.strip(" .:*"))):
            return STAT + stat
        return known.get(loose_key(header))

    return recognise


def check_unknown_columns(grid: Grid, keys: tuple[str, ...], fate: str, collector: Collector) -> None:
    """A header that is nearly one of the missing columns is a slip. Any other is the user's own."""
    missing = [key.capitalize() for key in keys if key not in grid.columns]
    for label in grid.unknown:
        if len(label) > 3 and (hint := suggestion(COMMON_MISTAKES.get(loose_key(label), label), missing, cutoff=0.8)):
            collector.fail(f'there is no column called "{label}".{hint}', grid.where)
        elif any(label in row.others for row in grid.rows):
            collector.warn(f'the column "{label}" is not one that Warledger knows, and {fate}', grid.where)


def stats_of(row: Row, grid: Grid, game: Game) -> dict[str, object]:
    """A row's stats, with an empty cell as an absent stat. Empty if the row gives none at all."""
    stats = {stat: row.cells.get(STAT + stat) for stat in game.stats if STAT + stat in grid.columns}
    return {} if all(map(scalars.absent, stats.values())) else stats
