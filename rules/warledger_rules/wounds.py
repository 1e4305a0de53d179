"""Counting wounds: those that a unit is credited with, and those that a model can take."""

from collections.abc import Mapping

from warledger_rules.game import Game
from warledger_rules.values import Stat


def wounds_that_count(game: Game, count: int, *, left: int | None, ignored: bool, friendly: bool) -> int:
    """How many of `count` wounds are credited, where the target had `left` Wounds (None if nobody knows)."""
    if ignored or (friendly and not game.wounds.counts_friendly_fire):
        return 0
    return count if left is None else min(count, left)


def most_wounds_taken(full: int, count: int, dead: int) -> int:
    """By `count` like models that have `full` Wounds each. One that lived has at least one left."""
    return dead * full + (count - dead) * (full - 1)


def full_wounds(game: Game, stats: Mapping[str, Stat]) -> int:
    """How many wounds it takes to kill a model."""
    for stat, about in game.stats.items():
        if about.wounds and isinstance(value := stats.get(stat), int):
            return max(value, 1)
    hull = str(stats.get(game.wounds.hull_stat))
    return max(int(hull), 1) if hull.isdecimal() else 1
