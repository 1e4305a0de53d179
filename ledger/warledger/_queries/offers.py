"""What a unit could buy, by the same checks that a purchase goes through."""

from collections.abc import Iterable

from warledger._engine.spending import objections, price
from warledger._values.history import Offer
from warledger._values.state import Unit
from warledger_rules import gear
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Item


def offers(rules: RuleSet, unit: Unit, catalogue: Iterable[Item], faction: str) -> tuple[Offer, ...]:
    items = [item for item in catalogue if item.kind in ("equipment", "hsa")] if rules.buy.item is not None else []
    stats = [stat for stat in rules.stats if stat in rules.buy.stat]
    on_sale: list[str | Item] = [*stats, *items]
    return tuple(_offer(rules, unit, bought, faction) for bought in on_sale)


def _offer(rules: RuleSet, unit: Unit, bought: str | Item, faction: str) -> Offer:
    exp = price(rules, unit, bought)
    breach = exp if isinstance(exp, Breach) else next((b for _, b in objections(rules, unit, bought, exp)), None)
    cost = None if isinstance(exp, Breach) else exp
    if isinstance(bought, str):
        value = unit.stats.get(bought)
        result = f"{value} → {value + 1}" if isinstance(value, int) else ""
        return Offer(bought, "stat", cost, result, breach.text if breach else "", breach.rule if breach else "buy.stat")
    breach = breach or gear.banned(rules, bought, faction)
    refusal, rule = (breach.text, breach.rule) if breach else ("", "buy.item")
    if bought.kind == "hsa":
        return Offer(bought.name, "hsa", cost, "HSA", refusal, rule)
    return Offer(bought.name, "equipment", cost, "Equipment", refusal, rule)
