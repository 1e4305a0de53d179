"""Spending Exp: `buy.*` and `troop.no-spending`. Breaches are worded to follow "X cannot buy Y: "."""

from collections.abc import Mapping, Sequence

from warledger_rules import stats as stat_rules
from warledger_rules.gear import is_ordinary
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Item, Stat, UnitKind, among

HIGHEST_STAT = 999
SLOT_NAMES = {"equipment": "pieces of Special Equipment", "hsa": "HSAs"}


def may_spend(kind: UnitKind) -> Breach | None:
    if kind == "troop":
        return Breach("troop.no-spending", "a troop does not spend Exp, it rises in rank")
    return None


def stat_price(rules: RuleSet, stat: str, stats: Mapping[str, Stat]) -> int | Breach:
    """The Exp for one more point of a stat, or why it has no price at all."""
    if stat not in rules.buy.stat:
        return Breach("buy.stat", f"{stat} is not for sale")
    if stat_rules.number(value := stats.get(stat)) is None:
        return Breach("buy.stat", f"it has no {stat}" if value is None else f"its {stat} of {value} is not a number")
    return rules.buy.stat[stat].exp


def past_cap(rules: RuleSet, stat: str, value: int) -> Breach | None:
    """Whether buying a stat up to `value` goes too far."""
    cap = rules.buy.stat[stat].cap if stat in rules.buy.stat else None
    if cap is not None and value > cap:
        return Breach("buy.stat", f"{stat} would be {value}, and its cap is {cap}", value - cap)
    return None


def item_price(rules: RuleSet, item: Item) -> int | Breach:
    if rules.buy.item is None:
        return Breach("buy.item", "these rules sell no items for Exp")
    if item.kind not in SLOT_NAMES:
        return Breach("buy.item", f"it is a {item.kind}, and Exp buys only Special Equipment and HSAs")
    if is_ordinary(item):
        return Breach("buy.item", "it is ordinary equipment, and Exp buys only Special Equipment and HSAs")
    return item.cost * rules.buy.item


def held_twice(name: str, held: Sequence[str]) -> Breach | None:
    return Breach("buy.slots", f"it already has {name}") if among(name, held) else None


def past_slots(rules: RuleSet, kind: str, count: int) -> Breach | None:
    """Whether holding `count` items of one kind is too many."""
    limit = rules.buy.slots.hsa if kind == "hsa" else rules.buy.slots.equipment
    if limit is not None and count > limit:
        return Breach("buy.slots", f"that makes {count} {SLOT_NAMES[kind]}, and the limit is {limit}", count - limit)
    return None


def no_room_for(rules: RuleSet, item: Item, special_equipment: Sequence[str]) -> list[Breach]:
    """What stops a model that has this Special Equipment from taking an item."""
    if item.kind != "equipment" or is_ordinary(item):
        return []
    found = held_twice(item.name, special_equipment), past_slots(rules, item.kind, len(special_equipment) + 1)
    return [breach for breach in found if breach]


def overdrawn(rule: str, name: str, price: int, exp: int) -> Breach | None:
    if price > exp:
        return Breach(rule, f"it costs {price} Exp and {name} has {exp}", price - exp)
    return None


def out_of_range(rules: RuleSet, figure: str, value: int, change: int) -> int:
    """How far a `change` has taken a figure past what it can be. A model needs a Wound, and Exp and cost have no minus.

    Another stat may be negative, as a modifier such as Strength is.
    """
    stat = rules.stats.get(figure)
    if change > 0:
        return max(0, value - HIGHEST_STAT) if stat else 0
    if stat is None:
        return max(0, -value)
    least = 1 if stat.wounds else -HIGHEST_STAT
    return max(0, least - value)
