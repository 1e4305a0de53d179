"""What a unit could buy, by the same checks that a purchase goes through."""

from collections.abc import Iterable

from warledger._features.purchases.evolve import model_that_gains, objections, price
from warledger._values.history import Offer
from warledger._values.state import Unit
from warledger_rules import items, stats
from warledger_rules.game import Game
from warledger_rules.values import (
    ABILITY,
    BoughtKind,
    Breach,
    Item,
)


def offers_for(game: Game, unit: Unit, catalogue: Iterable[Item], faction: str) -> tuple[Offer, ...]:
    of_stats = [_stat_offer(game, unit, stat) for stat in game.stats if stat in game.stat_offers]
    for_sale = (item for item in catalogue if item.kind in game.item_offers and not items.is_ordinary(item))
    return (*of_stats, *(_item_offer(game, unit, item, faction) for item in for_sale))


def _price_and_breach(game: Game, unit: Unit, bought: str | Item) -> tuple[int | None, Breach | None]:
    exp = price(game, unit, bought)
    if isinstance(exp, Breach):
        return None, exp
    return exp, next((objection.breach for objection in objections(game, unit, bought, exp)), None)


def _stat_offer(game: Game, unit: Unit, stat: str) -> Offer:
    exp, breach = _price_and_breach(game, unit, stat)
    value = model_that_gains(game, unit, stat).stats.get(stat)
    raised = stats.with_bonus(game, stat, value, 1)
    refusal, rule = (breach.text, breach.rule) if breach else ("", game.stat_offers[stat].id)
    return Offer(stat, "stat", exp, "" if raised == value else f"{value} → {raised}", refusal, rule)


def _item_offer(game: Game, unit: Unit, item: Item, faction: str) -> Offer:
    exp, breach = _price_and_breach(game, unit, item)
    breach = breach or game.gear.banned(item, faction)
    refusal, rule = (breach.text, breach.rule) if breach else ("", game.item_offers[item.kind].id)
    kind: BoughtKind = ABILITY if item.kind == ABILITY else "equipment"
    return Offer(item.name, kind, exp, game.groups[kind].title, refusal, rule)
