"""Moving a stat, within its own limits, those of the traits that are held, and the cap of whatever moves it."""

import re
from collections.abc import Sequence

from msgspec import Struct

from warledger_rules import traits
from warledger_rules.game import Game
from warledger_rules.ruleset import DefRow
from warledger_rules.values import Stat

HIGHEST_STAT = 999
# A number with a mark after it, as in 4+, 2+/5++, 6" or 5*. In D6, 2D6, 3/10, 2-4 or 1.5, no one number stands for it.
_MARKED = re.compile(r"(?P<number>\d{1,3})(?P<mark>\+.*|(?!\s*[dDxX×]\d)[^\d]+)")


class Allowed(Struct, frozen=True, gc=False):
    """How much of a `bonus` a stat takes, and what stops the rest, such as "Aim is at its most of 5".

    `cap` is given if the rest is stopped by the cap of the rank or offer that gave the bonus.
    """

    bonus: int
    limit: str = ""
    cap: int | None = None


def is_a_roll(game: Game, stat: str, value: Stat = None) -> bool:
    """Whether lower is better: the rules say so or, where they do not say, it is written as 3+."""
    if stat in game.stats and (said := game.stats[stat].roll) is not None:
        return said
    marked = _MARKED.fullmatch(value) if isinstance(value, str) else None
    return bool(marked and marked["mark"].startswith("+"))


def number(value: Stat) -> int | None:
    """None for a stat that cannot move."""
    if isinstance(value, str):
        return int(marked["number"]) if (marked := _MARKED.fullmatch(value)) else None
    return value


def as_shown(game: Game, stat: str, value: Stat) -> Stat:
    """A roll has its plus, whether or not that was typed."""
    return f"{value}+" if isinstance(value, int) and value > 0 and is_a_roll(game, stat) else value


def change_for(game: Game, stat: str, value: Stat, bonus: int) -> int:
    """A bonus lowers a roll."""
    return -bonus if is_a_roll(game, stat, value) else bonus


def with_bonus(game: Game, stat: str, value: Stat, bonus: int) -> Stat:
    if (old := number(value)) is None:
        return value
    new = old + change_for(game, stat, value, bonus)
    return f"{max(0, new)}{value.lstrip('0123456789')}" if isinstance(value, str) else new


def allowed_bonus(
    game: Game,
    stat: str,
    value: Stat,
    bonus: int,
    held: Sequence[str] = (),
    enlisted: Stat = None,
    cap: int | None = None,
    *,
    in_a_troop: bool = False,
) -> Allowed:
    """For a model that has the traits `held`. It was `enlisted` with some value, alone or `in_a_troop`."""
    has_no_limit = bonus > 0 and not held and stat in game.unlimited_stats
    if has_no_limit and type(value) is int and (cap is None or value + bonus <= cap):
        return Allowed(bonus)  # A long history asks this tens of thousands of times.
    found = _within_own_limits(game, stat, value, bonus, held, enlisted, in_a_troop)
    now = number(value)
    if cap is None or now is None or now + bonus <= cap or (isinstance(value, str) and is_a_roll(game, stat, value)):
        return found
    room = max(0, cap - now)
    return found if found.bonus < room else Allowed(room, f"{stat} would be {now + bonus}, and its cap is {cap}", cap)


def _within_own_limits(
    game: Game, stat: str, value: Stat, bonus: int, held: Sequence[str], enlisted: Stat, in_a_troop: bool
) -> Allowed:
    about, now = game.stats.get(stat), number(value)
    if about is None or now is None:
        return Allowed(0, f"it has no {stat}" if value is None else f'its {stat} of "{value}" is not a number')
    is_roll = bool(about.roll) if isinstance(value, int) else is_a_roll(game, stat, value)
    best, worst = (about.least, about.most) if is_roll else (about.most, about.least)
    # A trait's most is a roll's best only where the rules know that the stat is one.
    for trait in traits.definitions(game, held) if is_roll == bool(about.roll) else ():
        best = trait.most.get(stat, best)
    if is_roll and best is None:
        best = 1
    elif about.wounds and worst is None:
        worst = 1
    elif isinstance(value, str) and not is_roll and worst is None:
        worst = 0  # A number with a mark has no minus.
    sign, plus = (-1, "+") if is_roll else (1, "")
    rooms = [Allowed(abs(bonus))]
    if bonus > 0 and best is not None:
        rooms.append(Allowed(sign * (best - now), f"{stat} is at its {'best' if is_roll else 'most'} of {best}{plus}"))
    if bonus < 0 and worst is not None:
        rooms.append(
            Allowed(sign * (now - worst), f"{stat} is at its {'worst' if is_roll else 'least'} of {worst}{plus}")
        )
    first = number(enlisted)
    for most_gain, whose in ((game.most_troop_gain if in_a_troop else None, "a troop's"), (about.most_gain, "its")):
        if bonus > 0 and most_gain is not None and first is not None:
            rooms.append(Allowed(most_gain - sign * (now - first), f"{stat} is at {whose} most of +{most_gain}"))
    least = min(rooms, key=lambda one: one.bonus)
    return Allowed(max(0, least.bonus) if bonus > 0 else -max(0, least.bonus), least.limit)


def allowed_reversal(game: Game, stat: str, value: Stat, bonus: int, before: Stat, within_limits: Allowed) -> Allowed:
    """When a trait goes. A stat may always return as far as it stood `before` the trait, even past a limit."""
    now, then = number(value), number(before)
    way_back = 0 if now is None or then is None else change_for(game, stat, value, then - now)
    allowed = (
        max(within_limits.bonus, min(bonus, way_back)) if bonus > 0 else min(within_limits.bonus, max(bonus, way_back))
    )
    return Allowed(allowed, "" if allowed == bonus else within_limits.limit)


def look_up(rows: Sequence[DefRow], source: int) -> int:
    """The value of the last row that `source` reaches, or else of the first."""
    for row in reversed(rows):
        if source >= row.start:
            break
    return row.value


def out_of_range(game: Game, figure: str, value: int, change: int) -> int:
    """How far a `change` has taken a figure past what it can be. A model needs a Wound, and Exp and cost have no minus.

    Another stat may be negative, as a modifier such as Strength is.
    """
    stat = game.stats.get(figure)
    if change > 0:
        return max(0, value - HIGHEST_STAT) if stat else 0
    if stat is None:
        return max(0, -value)
    least = 1 if stat.wounds else -HIGHEST_STAT
    return max(0, least - value)
