"""The names of the figures that `why` explains."""

from collections.abc import Iterable

from warledger_rules.game import Game
from warledger_rules.mechanisms import each_name
from warledger_rules.values import ABILITY, find_name, name_key

# What a unit shows besides its stats.
OWN_FIGURES = ("exp", "cost", "rank", "deaths", "equipment", "abilities")
FIGURES: tuple[str, ...] = (*OWN_FIGURES, "weapons", "shield", "status", "battles", "wounds inflicted", "models lost")
FIGURES += ("traits", "misses", "models", "army")
COUNTED_IN_REPORTS = {"wounds": "wounds inflicted", "losses": "models lost"}  # By the part of `Game.report_has`.
ARMY_FIGURES = ("rating", "traits", "stash")
_OTHER_NAMES = {
    "exp": ("xp", "experience"),
    "cost": ("points", "pts"),
    "abilities": (ABILITY, f"{ABILITY}s"),
    "models lost": ("casualties", "losses", "lost"),
}


def _by_own_word(game: Game) -> dict[str, str]:
    """Each figure by what it is called in the game's own words."""
    words, found = game.words, {}
    figures = {"exp": words.exp, "cost": words.cost, "battles": words.battle, "army": words.army}
    for figure, word in (figures | {"wounds inflicted": words.wounds, "models lost": words.lost}).items():
        for form in (word, f"{word}s") if isinstance(word, str) else word or ():
            found[name_key(form)] = figure
            if figure in ("wounds inflicted", "models lost"):
                found[name_key(f"models {form}" if figure == "models lost" else f"{form} inflicted")] = figure
    return found


def find_figure(game: Game, spelling: str, stats: Iterable[str] = ()) -> str | None:
    """The figure that `why` takes this to mean, for a model that has these `stats`.

    A sheet shows both "wounds" inflicted and the stat "Wounds", so there the letter case tells them apart.
    """
    if found := find_name(
        spelling, (*OWN_FIGURES, *stats, *game.counters, *game.tallies, *(one.name for one in game.figures))
    ):
        return found
    if found := _by_own_word(game).get(name_key(spelling)):
        return found
    if name_key(spelling) == "wounds" and spelling not in game.stat_names.values():
        return "wounds inflicted"
    if word := next(
        (key for key in ("exp", "cost") if find_name(spelling, each_name(getattr(game.words, key) or ""))), None
    ):
        return word
    by_another_name = (figure for figure, names in _OTHER_NAMES.items() if name_key(spelling) in names)
    return game.stat(spelling) or find_name(spelling, FIGURES) or next(by_another_name, None)
