"""A 40k model's saves, from the stats on its card."""

import re
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from warledger_rules.values import Stat, find_name

StatFinder = Callable[[str], str | None]  # Gives the game's own name for a stat.
NO_SAVE = 7
ARMOUR_NAMES = ("Save", "Sv")
INVULNERABLE_NAMES = ("INV", "InSv", "Invuln", "Invulnerable", "Invulnerable Save")
ONE_SAVE = r"([1-7])\s*(\+{0,2})\s*(inv\w*\.?|i\b)?"
SAVES = re.compile(rf"(?:{ONE_SAVE}|[-–—])(?:\s*[/,;( ]\s*\(?(?:{ONE_SAVE}|[-–—])\)?)?", re.IGNORECASE)


class Saves(Struct, frozen=True):
    armour: int = NO_SAVE
    invulnerable: int = NO_SAVE


def read(value: Stat) -> Saves | None:
    """3+, 5++, or both as in 2+/5++ and 2+ (5+). None if it is anything else, such as a save with a footnote."""
    if value is None or (isinstance(value, str) and value.strip().lower() in ("", "n/a", "none")):
        return Saves()
    if (match := SAVES.fullmatch(str(value).strip())) is None:
        return Saves() if value == 0 else None
    first, first_pluses, first_word, second, second_pluses, second_word = match.groups()
    if first and (first_pluses == "++" or first_word):
        if second_pluses == "++" or second_word:
            return None
        return Saves(int(second or NO_SAVE), int(first))
    return Saves(int(first or NO_SAVE), int(second or NO_SAVE))


def _stat_called(find_stat: StatFinder, stats: Mapping[str, Stat], names: tuple[str, ...]) -> str | None:
    return next(filter(None, (find_name(find_stat(name) or name, stats) for name in names)), None)


def armour_stat(find_stat: StatFinder, stats: Mapping[str, Stat]) -> str | None:
    return _stat_called(find_stat, stats, ARMOUR_NAMES)


def invulnerable_stat(find_stat: StatFinder, stats: Mapping[str, Stat]) -> str | None:
    return _stat_called(find_stat, stats, INVULNERABLE_NAMES)


def toughness_stat(find_stat: StatFinder, stats: Mapping[str, Stat]) -> str | None:
    return _stat_called(find_stat, stats, ("Toughness",))


def unreadable(find_stat: StatFinder, stats: Mapping[str, Stat]) -> Iterator[str]:
    """Those of a model's stats that should hold a save and do not, in words."""
    for stat in filter(None, (armour_stat(find_stat, stats), invulnerable_stat(find_stat, stats))):
        if read(stats[stat]) is None:
            yield f'{stat} "{stats[stat]}", which is no save such as 3+ or 2+/5++'
