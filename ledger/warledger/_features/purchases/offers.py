"""What a unit could buy, by the same checks that a purchase goes through."""

from collections.abc import Iterable

from warledger._features.purchases.evolve import objections, price
from warledger._values.history import Offer
from warledger._values.state import Unit
from warledger_rules import gear
from warledger_rules import stats as stat_rules
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Item


def offers(rules: RuleSet, unit: Unit, catalogue: Iterable[Item], faction: str) -> tuple[Offer, ...]:
    stats = [_stat_offer(rules, unit, stat) for stat in rules.stats if stat in rules.buy.stat]
    if rules.buy.item is None:
        return tuple(stats)
    for_sale = (item for item in catalogue if item.kind in ("equipment", "hsa") and not gear.is_ordinary(item))
    items = [_item_offer(rules, unit, item, faction) for item in for_sale]
    return (*stats, *items)


def _price_and_breach(rules: RuleSet, unit: Unit, bought: str | Item) -> tuple[int | None, Breach | None]:
    exp = price(rules, unit, bought)
    if isinstance(exp, Breach):
        return None, exp
    return exp, next((objection.breach for objection in objections(rules, unit, bought, exp)), None)


def _stat_offer(rules: RuleSet, unit: Unit, stat: str) -> Offer:
    exp, breach = _price_and_breach(rules, unit, stat)
    value = unit.stats.get(stat)
    raised = stat_rules.with_bonus(rules, stat, value, 1)
    result = "" if raised == value else f"{value} → {raised}"
    refusal, rule = (breach.text, breach.rule) if breach else ("", "buy.stat")
    return Offer(stat, "stat", exp, result, refusal, rule)


def _item_offer(rules: RuleSet, unit: Unit, item: Item, faction: str) -> Offer:
    exp, breach = _price_and_breach(rules, unit, item)
    breach = breach or gear.banned(rules, item, faction)
    refusal, rule = (breach.text, breach.rule) if breach else ("", "buy.item")
    if item.kind == "hsa":
        return Offer(item.name, "hsa", exp, "HSA", refusal, rule)
    return Offer(item.name, "equipment", exp, "Equipment", refusal, rule)
