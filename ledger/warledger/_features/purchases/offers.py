"""What a unit or an army could buy, by the same checks that a purchase goes through."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, cast

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.world import World
from warledger._features.formulas.scope import Scope
from warledger._features.purchases import named_offers
from warledger._features.purchases.evolve import model_that_gains, objections, price
from warledger._values.history import Offer
from warledger._values.state import Holder, Unit
from warledger_rules import effect_words, items, outcomes, stats
from warledger_rules.game import Game
from warledger_rules.outcomes import RollOutcome
from warledger_rules.values import (
    ABILITY,
    BoughtKind,
    Breach,
    FrozenDict,
    Item,
)


def offers_for(game: Game, unit: Unit, catalogue: Iterable[Item], faction: str) -> tuple[Offer, ...]:
    of_stats = [_stat_offer(game, unit, stat) for stat in game.stats if stat in game.stat_offers]
    for_sale = (item for item in catalogue if item.kind in game.item_offers and not items.is_ordinary(item))
    return (*of_stats, *(_item_offer(game, unit, item, faction) for item in for_sale))


def named_offers_for(world: World, game: Game, holder: Holder, position: int) -> tuple[Offer, ...]:
    """Those of the rules file's own that are for a holder of its kind."""
    names = (name for name, offer in game.named_offers.items() if named_offers.is_for(offer, holder))
    return tuple(_named_offer(world, game, holder, name, position) for name in names)


def _named_offer(world: World, game: Game, holder: Holder, name: str, position: int) -> Offer:
    found = named_offers.quote(world, game, holder, ev.OfferTaken(holder.id, name), position)
    unpaid = named_offers.unpaid(Scope(world, game=game, position=position), holder, name, found.price)
    breach = next(chain((objection.breach for objection in found.objections), unpaid), None)
    price = next(iter(found.price.values()), 0) if found.outcome else None
    refusal, rule = (breach.text, breach.rule) if breach else ("", named_offers.rule_id(name))
    result = _what_it_gives(game, holder, name, found.outcome)
    return Offer(name, "offer", price, result, refusal, rule, FrozenDict(found.price), found.least, found.most)


def _what_it_gives(game: Game, holder: Holder, name: str, outcome: RollOutcome | None) -> str:
    """With its amounts worked out, and each stat as it is and as it would be."""
    offer = game.named_offers[name]
    if outcome is None or not outcome.steps:
        return effect_words.of_purchase(game, offer)
    first, moves = outcome.steps[0], []
    for stat, bonus in first.stats.items() if isinstance(holder, Unit) else ():
        value = model_that_gains(game, cast("Unit", holder), stat).stats.get(stat)
        moves.append(f"{stat} {value} → {stats.with_bonus(game, stat, value, bonus)}")
    amounts: dict[str, Any] = {"cost": first.cost, "gains": first.gains, "misses": first.misses, "stats": {}}
    has_dice = "dice" in outcomes.parts_of(first.effect)
    rest = first.effect if has_dice else replace(first.effect, **amounts)
    return ", ".join(
        filter(None, [*([] if has_dice else moves), effect_words.of_purchase(game, replace(rest, otherwise=None))])
    )


def _exp_as_prices(exp: int | None) -> FrozenDict[str, int]:
    return FrozenDict({} if exp is None else {"exp": exp})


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
    return Offer(
        stat, "stat", exp, "" if raised == value else f"{value} → {raised}", refusal, rule, _exp_as_prices(exp)
    )


def _item_offer(game: Game, unit: Unit, item: Item, faction: str) -> Offer:
    exp, breach = _price_and_breach(game, unit, item)
    breach = breach or game.gear.banned(item, faction)
    refusal, rule = (breach.text, breach.rule) if breach else ("", game.item_offers[item.kind].id)
    kind: BoughtKind = ABILITY if item.kind == ABILITY else "equipment"
    return Offer(item.name, kind, exp, game.groups[kind].title, refusal, rule, _exp_as_prices(exp))
