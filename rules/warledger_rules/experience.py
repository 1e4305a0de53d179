"""Earning Exp: `exp.*`."""

from collections.abc import Mapping

from warledger_rules.ruleset import RuleSet
from warledger_rules.values import UNIT_KINDS, Stat, UnitKind, counted


def awards(rules: RuleSet, *, won: bool, wounds: int) -> list[tuple[str, int, str]]:
    """What one battle earns one unit, as (rule, Exp, reason)."""
    earned = [
        ("exp.participation", rules.exp.participation, "Took part"),
        ("exp.victory", rules.exp.victory * won, "Won"),
        ("exp.wound", rules.exp.wound * wounds, f"Inflicted {counted(wounds, 'wound')}"),
    ]
    return [award for award in earned if award[1]]


def earn_for_wounds(rules: RuleSet) -> tuple[UnitKind, ...]:
    return UNIT_KINDS if rules.exp.wound_for is None else rules.exp.wound_for


def for_an_underdog(rules: RuleSet, rating: int, strongest_opponent: int) -> int:
    reached = [step.exp for step in rules.exp.underdog or () if strongest_opponent - rating >= step.start]
    return reached[-1] if reached else 0


def wounds_that_count(rules: RuleSet, count: int, *, left: int | None, ignored: bool, friendly: bool) -> int:
    """How many of `count` wounds are credited, where the target had `left` Wounds (None if nobody knows)."""
    if ignored or (friendly and not rules.exp.friendly_wounds):
        return 0
    return count if left is None else min(count, left)


def most_wounds_taken(full: int, count: int, dead: int) -> int:
    """By `count` like models that have `full` Wounds each. One that lived has at least one left."""
    return dead * full + (count - dead) * (full - 1)


def full_wounds(rules: RuleSet, stats: Mapping[str, Stat]) -> int:
    """How many wounds it takes to kill a model."""
    for stat, about in rules.stats.items():
        if about.wounds and isinstance(value := stats.get(stat), int):
            return max(value, 1)
    hull = str(stats.get(rules.shooting.hull_points)) if rules.shooting else ""
    return max(int(hull), 1) if hull.isdecimal() else 1
