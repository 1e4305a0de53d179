"""From a sale to its event, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.armies import refits
from warledger._input import scalars
from warledger._values.errors import InputError, Problem
from warledger._values.state import Army
from warledger_rules.values import find_name


def _sell(context: Context, action: actions.Sell) -> list[ev.Event]:
    holder, typed = context.then(context.holder(action.holder)), scalars.name(action.item)
    if not (purse := context.game.purse):
        raise InputError("under these rules nothing pays for gear, so there is nothing to sell it for")
    if isinstance(holder, Army):
        (item,), model_id = refits.find_in_stash(context, holder, [typed]), None
    else:
        name = typed.rpartition("=")[0] or typed
        bearers = [model for model in holder.models if find_name(name, (*model.weapons, *model.equipment))]
        model = which_model(holder, action.model, bearers or holder.models[:1])
        (item,), model_id = refits.items_to_move(context, holder, model, [typed]), model.id
        if item.cost > model.cost:
            raise InputError(f"{item.name} cannot be {item.cost} points, since {model.name} costs {model.cost} with it")
    if action.price is None and not (item.cost and context.game.counters[purse].sale_price is not None):
        cause = "The ledger has no points for it" if not item.cost else "The rules give no price for a sale"
        raise InputError(Problem(f"how much {purse} does {item.name} sell for? {cause}", option="price"))
    return [ev.ItemSold(holder.id, item, model_id, None if action.price is None else scalars.whole(action.price))]


def _back_to_sell(context: Context, events: tuple[ev.ItemSold]) -> actions.Sell:
    event, projection = events[0], context.projection
    model = projection.name(event.model) if event.model else None
    return actions.Sell(projection.label(event.holder), f"{event.item.name}={event.item.cost}", event.price, model)


DECISIONS = Decisions({actions.Sell: ActionType(_sell, ("sale",))}, {ev.ItemSold: _back_to_sell})
