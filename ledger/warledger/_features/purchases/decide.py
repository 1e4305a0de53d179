"""From what a player asks to buy to the event, and back."""

import re

from msgspec.structs import replace

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.purchases import named_offers
from warledger._features.purchases.offers import named_offers_for, offers_for
from warledger._features.traits.decide import check_fully_answered, read_dice
from warledger._input import scalars
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.names import suggestion, unknown
from warledger._values.state import Holder, Unit
from warledger_rules import items
from warledger_rules.game import Game
from warledger_rules.values import ABILITY, BOUGHT_KINDS, Item, find_name, listed

PLUS_ONE = re.compile(r"^\+1\s*|\s*\+1$")  # As in "+1 CC" or "CC +1".


def _spend(context: Context, action: actions.Spend) -> list[ev.Event]:
    what, game = scalars.name(action.what), context.game
    if offer := find_name(what, game.named_offers) or find_name(
        game.stat(PLUS_ONE.sub("", what)) or what, game.named_offers
    ):
        return _take_offer(context, offer, action)
    if game.named_offers and (
        not game.offers or (context.has_army(action.unit) and not context.units_called(action.unit))
    ):
        raise unknown("offer", what, game.named_offers, list_up_to=12)
    unit = context.unit_then(action.unit)
    if action.amount is not None or action.picks or action.dice:
        raise InputError(f"{what} takes no amount, pick or dice")
    if breach := context.game.cannot_buy.get(unit.kind):
        raise Refusal(Problem(f"{unit.name} cannot buy {what}: {breach.text}", rule=breach.rule))
    context.hint = lambda: _what_it_can_afford(context.game, unit)
    stat = context.game.stat(PLUS_ONE.sub("", what))
    if stat and action.points is None and action.kind is None and action.shield is None:
        return [ev.ExpSpent(unit.id, stat)]
    item = _item(context, what, action)
    derived = context.game.derived_stat
    if derived and context.game.gear.has_tag(item, "shield") and not item.shield and action.shield is None:
        text = f"{item.name} has no parry bonus, so {derived.name} stays as it is. Give it one as its shield"
        context.warn(text, rule=derived.id)
    ban = context.game.gear.banned(item, context.faction(unit))
    context.breach(ban, f"{unit.name} cannot buy {item.name}", unit=unit.id)
    return [ev.ExpSpent(unit.id, context.as_first_stored(item))]


def _take_offer(context: Context, name: str, action: actions.Spend) -> list[ev.Event]:
    offer, game = context.game.named_offers[name], context.game
    holder = context.then(context.holder(action.unit, army_first=offer.of == "army"))
    amount = None if action.amount is None else scalars.whole(action.amount)
    event = ev.OfferTaken(
        holder.id, name, amount, tuple(map(scalars.name, action.picks)), tuple(read_dice(action.dice))
    )
    found, rule = named_offers.quote(context.world, game, holder, event, context.position), named_offers.rule_id(name)
    if offer.amount and amount is None and found.least is not None:
        allowed = f"from {found.least}" + ("" if found.most is None else f" to {found.most}")
        raise InputError(Problem(f"{name} needs an amount, {allowed}", rule=rule, option="amount"))
    if (amount is not None and not offer.amount) or (action.points, action.kind, action.shield) != (None, None, None):
        raise InputError(
            Problem(
                f"{name} takes no {'points, kind or shield' if amount is None or offer.amount else 'amount'}", rule=rule
            )
        )
    context.hint = lambda: _offers_in_reach(context, holder, name)
    if found.outcome is None:
        return [event]
    check_fully_answered(found.outcome, event.dice, event.picks, f"{holder.name} cannot buy {name}", rule)
    return [replace(event, picks=tuple(found.outcome.picks))]


def _offers_in_reach(context: Context, holder: Holder, refused: str = "") -> str:
    names = [
        one.name
        for one in named_offers_for(context.world, context.game, holder, context.position)
        if not one.refusal and one.name != refused
    ]
    return f"{holder.name} can buy {listed(names)}." if names else ""


def _back_to_offer(context: Context, events: tuple[ev.OfferTaken]) -> actions.Spend:
    event = events[0]
    return actions.Spend(
        context.projection.label(event.holder), event.offer, amount=event.amount, picks=event.picks, dice=event.dice
    )


def _what_it_can_afford(game: Game, unit: Unit) -> str:
    affordable = [offer.name for offer in offers_for(game, unit, (), "") if not offer.refusal]
    return f"With {unit.exp} Exp: {listed(affordable)}." if affordable else ""


def _item(context: Context, name: str, action: actions.Spend) -> Item:
    if action.kind not in (None, *BOUGHT_KINDS):
        raise InputError(f'an item\'s kind is {listed(BOUGHT_KINDS)}, not "{action.kind}"')
    cost = None if action.points is None else scalars.whole(action.points)
    known = context.catalogue.item(name)
    shield = known.shield if known else 0
    if action.shield is not None:
        shield = scalars.whole(action.shield, 0, 999)
    if known:
        # One that is said to be equipment is taken for Special Equipment, whatever the catalogue says.
        tags = tuple(tag for tag in known.tags if not (action.kind and find_name(tag, [items.ORDINARY])))
        return Item(known.name, action.kind or known.kind, known.cost if cost is None else cost, tags, shield=shield)
    if cost is None or action.kind is None:
        near = suggestion(
            name, [*context.game.named_offers, *context.game.stat_offers, *context.catalogue.names(*BOUGHT_KINDS)]
        )
        hint = f"An item that is not in the catalogue needs its points, and its kind: {listed(BOUGHT_KINDS)}."
        raise InputError(Problem(f'no stat or item is called "{name}".{near}', option="points"), hint=hint)
    return Item(name, action.kind, cost, shield=shield)


def _back_to_spend(context: Context, events: tuple[ev.ExpSpent]) -> actions.Spend:
    unit, bought = context.projection.label(events[0].unit), events[0].bought
    if isinstance(bought, str):
        return actions.Spend(unit, bought)
    return actions.Spend(
        unit, bought.name, bought.cost, ABILITY if bought.kind == ABILITY else "equipment", bought.shield or None
    )


DECISIONS = Decisions(
    {actions.Spend: ActionType(_spend, ("purchase",))}, {ev.ExpSpent: _back_to_spend, ev.OfferTaken: _back_to_offer}
)
