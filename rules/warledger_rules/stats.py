"""Moving a stat: `stats.NAME.most`, `least` and `roll`, a trait's `most`, and `troop.most-gain`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from warledger_rules import traits
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Stat

_ROLL = re.compile(r"(?P<number>\d+)(?P<rest>\+.*)")  # As in 4+, or 2+/5++.


class Taken(NamedTuple):
    """How much of a `bonus` a stat takes, and what stops the rest, such as "Aim is at its most of 5"."""

    bonus: int
    limit: str = ""


def is_a_roll(rules: RuleSet, stat: str) -> bool:
    return stat in rules.stats and bool(rules.stats[stat].roll)


def number(rules: RuleSet, stat: str, value: Stat) -> int | None:
    """None for a stat that cannot move."""
    if isinstance(value, str):
        match = _ROLL.fullmatch(value) if is_a_roll(rules, stat) else None
        return int(match["number"]) if match else None
    return value


def as_shown(rules: RuleSet, stat: str, value: Stat) -> Stat:
    """A roll has its plus, whether or not that was typed."""
    return f"{value}+" if isinstance(value, int) and value > 0 and is_a_roll(rules, stat) else value


def change_for(rules: RuleSet, stat: str, bonus: int) -> int:
    """A bonus lowers a roll."""
    return -bonus if is_a_roll(rules, stat) else bonus


def with_bonus(rules: RuleSet, stat: str, value: Stat, bonus: int) -> Stat:
    if (old := number(rules, stat, value)) is None:
        return value
    new = old + change_for(rules, stat, bonus)
    return _ROLL.sub(rf"{max(0, new)}\g<rest>", value) if isinstance(value, str) else new


def taken(rules: RuleSet, stat: str, value: Stat, bonus: int, held: Sequence[str] = (), enlisted: Stat = None) -> Taken:
    """For a model that has the traits `held`. Only a troop's gives what it was `enlisted` with."""
    about, now = rules.stats.get(stat), number(rules, stat, value)
    if about is None or now is None:
        return Taken(0, f"it has no {stat}")
    if bonus > 0 and about.most is None and not about.roll and not held and rules.troop.most_gain is None:
        return Taken(bonus)  # Nothing limits it. A long history asks this tens of thousands of times.
    best, worst = (about.least, about.most) if about.roll else (about.most, about.least)
    for trait in traits.definitions(rules, held):
        best = trait.most.get(stat, best)
    if about.roll and best is None:
        best = 1
    elif about.wounds and worst is None:
        worst = 1
    rooms = [Taken(abs(bonus))]
    if bonus > 0 and best is not None:
        word = "best" if about.roll else "most"
        rooms.append(
            Taken(change_for(rules, stat, best - now), f"{stat} is at its {word} of {as_shown(rules, stat, best)}")
        )
    if bonus < 0 and worst is not None:
        word = "worst" if about.roll else "least"
        rooms.append(
            Taken(change_for(rules, stat, now - worst), f"{stat} is at its {word} of {as_shown(rules, stat, worst)}")
        )
    first, most_gain = number(rules, stat, enlisted), rules.troop.most_gain
    if bonus > 0 and most_gain is not None and first is not None:
        rooms.append(
            Taken(most_gain - change_for(rules, stat, now - first), f"{stat} is at a troop's most of +{most_gain}")
        )
    room, limit = min(rooms, key=lambda one: one.bonus)
    return Taken(max(0, room) if bonus > 0 else -max(0, room), limit)


def given_back(rules: RuleSet, stat: str, value: Stat, bonus: int, before: Stat, within_limits: Taken) -> Taken:
    """When a trait goes. A stat may always return as far as it stood `before` the trait, even past a limit."""
    now, then = number(rules, stat, value), number(rules, stat, before)
    way_back = 0 if now is None or then is None else change_for(rules, stat, then - now)
    allowed = (
        max(within_limits.bonus, min(bonus, way_back)) if bonus > 0 else min(within_limits.bonus, max(bonus, way_back))
    )
    return Taken(allowed, "" if allowed == bonus else within_limits.limit)
