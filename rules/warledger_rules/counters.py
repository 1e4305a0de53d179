"""Counters and the rating: `counter.*` and `rating`."""

from collections.abc import Iterable
from typing import NamedTuple

from warledger_rules import traits
from warledger_rules.mechanisms import Counter, Owner
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, counted

# A unit's own figures that can be gained and paid as its counters are.
LIKE_COUNTERS = ("exp", "misses")


class Earning(NamedTuple):
    amount: int
    reason: str


def rule_id(name: str) -> str:
    return "gain" if name in LIKE_COUNTERS else f"counter.{name}"


def label(name: str) -> str:
    return "Exp" if name == "exp" else name


def owner(rules: RuleSet, name: str) -> Owner | None:
    """None if there is no such counter."""
    if name in LIKE_COUNTERS:
        return "unit"
    return rules.counter[name].of if name in rules.counter else None


def of(rules: RuleSet, holder: Owner) -> dict[str, Counter]:
    return {name: counter for name, counter in rules.counter.items() if counter.of == holder}


def purse(rules: RuleSet) -> str | None:
    """The counter that pays for units and equipment."""
    return next((name for name, counter in rules.counter.items() if counter.pays), None)


def renamed(old: RuleSet, new: RuleSet) -> dict[str, str]:
    """A change that takes out one counter and brings in another just like it has renamed it."""
    gone, come = (
        [name for name in one.counter if name not in other.counter] for one, other in ((old, new), (new, old))
    )
    is_a_renaming = len(gone) == len(come) == 1 and old.counter[gone[0]] == new.counter[come[0]]
    return {gone[0]: come[0]} if is_a_renaming else {}


def earnings(counter: Counter, *, won: bool, wounds: int) -> list[Earning]:
    earned = [
        Earning(counter.participation, "Took part"),
        Earning(counter.victory * won, "Won"),
        Earning(counter.wound * wounds, f"Inflicted {counted(wounds, 'wound')}"),
    ]
    return [earning for earning in earned if earning.amount]


def within_limits(counter: Counter, value: int, change: int) -> tuple[int, str]:
    """How much of a gain or a loss counts, and a remark on the rest. What is past a limit already stays."""
    if change > 0 and counter.most is not None and value + change > counter.most:
        taken = max(0, counter.most - value)
        return taken, f" (+{change - taken} lost: it is at its most of {counter.most})"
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


def unit_rating(rules: RuleSet, models: int, exp: int, cost: int, held: Iterable[str]) -> int:
    """What a serving unit adds to its army's rating."""
    if (rating := rules.rating) is None:
        return 0
    return models * (rating.model + rating.exp * exp + rating_of_traits(rules, held)) + rating.cost * cost


def rating_of_traits(rules: RuleSet, held: Iterable[str]) -> int:
    return sum(trait.rating for trait in traits.definitions(rules, held))
