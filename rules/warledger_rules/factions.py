"""Factions that the rules name, and armies whose faction only nearly matches one."""

import re
from collections.abc import Iterator, Sequence

from warledger_rules.game import Game
from warledger_rules.values import Breach, find_name, name_key

SHORTEST_PART = 4


def near_factions(game: Game, faction: str) -> Iterator[Breach]:
    """What an army goes without because its faction is not spelled as the rules spell it."""
    if near := _similar_name(faction, list(game.budget.handicaps)):
        yield Breach("club.handicap", f"the faction is {faction}, not {near}, so it has no handicap")
    for group in game.groups.values():
        for member, only in (group.members or {}).items():
            if near := _similar_name(faction, only):
                text = f"the faction is {faction}, not {near}, so its troops cannot choose {member}"
                yield Breach("troop.rank", text)


def _similar_name(faction: str, known: Sequence[str]) -> str | None:
    """A name that is misspelled here, or that holds this one or is part of it, as in Dark Legion (Algeroth)."""
    if not faction or find_name(faction, known):
        return None
    from difflib import SequenceMatcher

    ours = _letters(faction)
    for name in known:
        shorter, longer = sorted((ours, _letters(name)), key=len)
        if (len(shorter) >= SHORTEST_PART and shorter in longer) or SequenceMatcher(
            None, shorter, longer
        ).ratio() > 0.85:
            return name
    return None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name_key(name))
