"""A counter's name, rule and limits."""

from warledger_rules.game import BUILT_IN_COUNTERS, Game
from warledger_rules.mechanisms import Counter, Owner
from warledger_rules.values import Breach


def rule_id(name: str) -> str:
    return "gain" if name in BUILT_IN_COUNTERS else f"counter.{name}"


def label(name: str) -> str:
    return "Exp" if name == "exp" else name


def owner(game: Game, name: str) -> Owner | None:
    """None if there is no such counter."""
    counter = game.counter(name)
    return counter.of if counter else None


def renamed(old: Game, new: Game) -> dict[str, str]:
    """A change that takes out one counter and brings in another just like it has renamed it."""
    gone, come = (
        [name for name in one.counters if name not in other.counters] for one, other in ((old, new), (new, old))
    )
    is_a_renaming = len(gone) == len(come) == 1 and old.counters[gone[0]] == new.counters[come[0]]
    return {gone[0]: come[0]} if is_a_renaming else {}


def within_limits(counter: Counter, most: int | None, value: int, change: int) -> tuple[int, str]:
    """How much of a gain or a loss counts, and a remark on the rest. What is past a limit already stays.

    `most` is the counter's, as it is worked out for the holder.
    """
    if change > 0 and most is not None and value + change > most:
        taken = max(0, most - value)
        return taken, f" (+{change - taken} lost: it is at its most of {most})"
    if change < 0 and value + change < counter.least:
        taken = min(0, counter.least - value)
        return taken, f" ({change - taken} lost: it is at its least of {counter.least})"
    return change, ""


def overdrawn(name: str, counter: Counter, holder: str, value: int, price: int) -> Breach | None:
    if price <= 0 or value - price >= counter.least:
        return None
    floor = f", of which it must keep {counter.least}" if counter.least > 0 else ""
    text = f"it takes {price} {label(name)}, and {holder} has {value}{floor}"
    return Breach(rule_id(name), text, counter.least - (value - price))
