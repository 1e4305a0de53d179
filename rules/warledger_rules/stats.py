"""Moving a stat: `stats.NAME.most`, `least` and `roll`, a trait's `most`, and `troop.most-gain`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from warledger_rules import traits
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Stat

# A number with a mark after it, as in 4+, 2+/5++, 6" or 5*. In D6, 2D6, 3/10, 2-4 or 1.5, no one number stands for it.
_MARKED = re.compile(r"(?P<number>\d{1,3})(?P<mark>\+.*|(?!\s*[dDxX×]\d)[^\d]+)")


class Taken(NamedTuple):
    """How much of a `bonus` a stat takes, and what stops the rest, such as "Aim is at its most of 5"."""

    bonus: int
    limit: str = ""


def is_a_roll(rules: RuleSet, stat: str, value: Stat = None) -> bool:
    """Whether lower is better: the rules say so, or it is written as 3+."""
    marked = _MARKED.fullmatch(value) if isinstance(value, str) else None
    return bool(marked and marked["mark"].startswith("+")) or (stat in rules.stats and bool(rules.stats[stat].roll))


def number(value: Stat) -> int | None:
    """None for a stat that cannot move."""
    if isinstance(value, str):
        return int(marked["number"]) if (marked := _MARKED.fullmatch(value)) else None
    return value


def as_shown(rules: RuleSet, stat: str, value: Stat) -> Stat:
    """A roll has its plus, whether or not that was typed."""
    return f"{value}+" if isinstance(value, int) and value > 0 and is_a_roll(rules, stat) else value


def change_for(rules: RuleSet, stat: str, value: Stat, bonus: int) -> int:
    """A bonus lowers a roll."""
    return -bonus if is_a_roll(rules, stat, value) else bonus


def with_bonus(rules: RuleSet, stat: str, value: Stat, bonus: int) -> Stat:
    if (old := number(value)) is None:
        return value
    new = old + change_for(rules, stat, value, bonus)
    return f"{max(0, new)}{value.lstrip('0123456789')}" if isinstance(value, str) else new


def taken(rules: RuleSet, stat: str, value: Stat, bonus: int, held: Sequence[str] = (), enlisted: Stat = None) -> Taken:
    """For a model that has the traits `held`. Only a troop's gives what it was `enlisted` with."""
    about, now = rules.stats.get(stat), number(value)
    if about is None or now is None:
        return Taken(0, f"it has no {stat}" if value is None else f'its {stat} of "{value}" is not a number')
    is_roll = bool(about.roll) if isinstance(value, int) else is_a_roll(rules, stat, value)
    if bonus > 0 and about.most is None and not is_roll and not held and rules.troop.most_gain is None:
        return Taken(bonus)  # Nothing limits it. A long history asks this tens of thousands of times.
    best, worst = (about.least, about.most) if is_roll else (about.most, about.least)
    # A trait's most is a roll's best only where the rules know that the stat is one.
    for trait in traits.definitions(rules, held) if is_roll == bool(about.roll) else ():
        best = trait.most.get(stat, best)
    if is_roll and best is None:
        best = 1
    elif about.wounds and worst is None:
        worst = 1
    elif isinstance(value, str) and not is_roll and worst is None:
        worst = 0  # A number with a mark has no minus.
    sign, plus = (-1, "+") if is_roll else (1, "")
    rooms = [Taken(abs(bonus))]
    if bonus > 0 and best is not None:
        rooms.append(Taken(sign * (best - now), f"{stat} is at its {'best' if is_roll else 'most'} of {best}{plus}"))
    if bonus < 0 and worst is not None:
        rooms.append(
            Taken(sign * (now - worst), f"{stat} is at its {'worst' if is_roll else 'least'} of {worst}{plus}")
        )
    first, most_gain = number(enlisted), rules.troop.most_gain
    if bonus > 0 and most_gain is not None and first is not None:
        rooms.append(Taken(most_gain - sign * (now - first), f"{stat} is at a troop's most of +{most_gain}"))
    room, limit = min(rooms, key=lambda one: one.bonus)
    return Taken(max(0, room) if bonus > 0 else -max(0, room), limit)


def given_back(rules: RuleSet, stat: str, value: Stat, bonus: int, before: Stat, within_limits: Taken) -> Taken:
    """When a trait goes. A stat may always return as far as it stood `before` the trait, even past a limit."""
    now, then = number(value), number(before)
    way_back = 0 if now is None or then is None else change_for(rules, stat, value, then - now)
    allowed = (
        max(within_limits.bonus, min(bonus, way_back)) if bonus > 0 else min(within_limits.bonus, max(bonus, way_back))
    )
    return Taken(allowed, "" if allowed == bonus else within_limits.limit)
