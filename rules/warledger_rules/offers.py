"""What a purchase costs. Breaches are worded to follow "X cannot buy Y: "."""

from collections.abc import Mapping

from warledger_rules import stats as stat_rules
from warledger_rules.game import Game
from warledger_rules.items import is_ordinary
from warledger_rules.values import ABILITY, Breach, Item, Stat

# What a refusal cites where there is no offer to cite.
STAT_RULE, ITEM_RULE = "buy.stat", "buy.item"
TROOPS_DO_NOT_BUY = Breach("troop.no-spending", "a troop does not spend Exp, it rises in rank")


def stat_price(game: Game, stat: str, stats: Mapping[str, Stat]) -> int | Breach:
    """The Exp for one more point of a stat, or why it has no price at all."""
    if (offer := game.stat_offers.get(stat)) is None:
        return Breach(STAT_RULE, f"{stat} is not for sale")
    if stat_rules.number(value := stats.get(stat)) is None:
        return Breach(offer.id, f"it has no {stat}" if value is None else f"its {stat} of {value} is not a number")
    return offer.price


def past_cap(game: Game, stat: str, value: int) -> Breach | None:
    """Whether a stat of this `value` is higher than purchases can take it."""
    offer = game.stat_offers.get(stat)
    if offer and offer.cap is not None and value > offer.cap:
        return Breach(offer.id, f"{stat} would be {value}, and its cap is {offer.cap}", value - offer.cap)
    return None


def item_price(game: Game, item: Item) -> int | Breach:
    if not game.item_offers:
        return Breach(ITEM_RULE, "these rules sell no items for Exp")
    if (offer := game.item_offers.get(item.kind)) and not is_ordinary(item):
        return offer.price + offer.price_per_point * item.cost
    what = "ordinary equipment" if offer else f"a {item.kind}"
    for_sale = f"{game.groups['equipment'].singular} and {game.groups[ABILITY].plural}"
    return Breach(ITEM_RULE, f"it is {what}, and Exp buys only {for_sale}")


def overdrawn(rule: str, name: str, price: int, exp: int) -> Breach | None:
    if price > exp:
        return Breach(rule, f"it costs {price} Exp and {name} has {exp}", price - exp)
    return None
