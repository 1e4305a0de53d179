"""From a move to its event, and back."""

from msgspec.structs import replace

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.armies import refits
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.state import Army, Unit
from warledger_rules import groups, items
from warledger_rules.values import find_name


def _move(context: Context, action: actions.Move) -> list[ev.Event]:
    return [_item(context, action, scalars.name(action.item)) if action.item else _unit(context, action)]


def _unit(context: Context, action: actions.Move) -> ev.Event:
    unit, army = context.holder(action.holder), context.holder(action.to, army_first=True)
    if isinstance(unit, Army) or isinstance(army, Unit):
        raise InputError("a unit moves to an army. To move an item between units or stashes, name the item")
    if any(other.army_id == army.id and other.id != unit.id for other in context.units_called(unit.name)):
        raise InputError(f'{army.name} already has a unit called "{unit.name}"', hint="Rename one of them first.")
    return ev.UnitMoved(unit.id, army.id)


def _item(context: Context, action: actions.Move, typed: str) -> ev.Event:
    giver, taker = context.then(context.holder(action.holder)), context.then(context.holder(action.to))
    giver_model = taker_model = None
    if (trait := find_name(typed, giver.traits)) and not (
        isinstance(giver, Army) and find_name(typed, (one.name for one in giver.stash))
    ):
        raise InputError(f"{trait} is a trait. Revoke it from {giver.name}, and grant it to {taker.name}")
    if isinstance(giver, Army):
        (item,) = refits.find_in_stash(context, giver, [typed])
    else:
        name = typed.rpartition("=")[0] or typed
        bearers = [model for model in giver.models if find_name(name, (*model.weapons, *model.equipment))]
        model = which_model(giver, action.model, bearers or giver.models[:1])
        (item,), giver_model = refits.items_to_move(context, giver, model, [typed]), model.id
        if item.cost > model.cost:
            raise InputError(f"{item.name} cannot be {item.cost} points, since {model.name} costs {model.cost} with it")
        if known := context.catalogue.item(item.name):
            item = context.as_first_stored(replace(item, tags=known.tags, shield=known.shield))
        if item.name in model.ordinary and not items.is_ordinary(item):
            item = replace(item, tags=(*item.tags, items.ORDINARY))
    if isinstance(taker, Unit):
        model, lead = which_model(taker, action.to_model), f"{taker.name} cannot take {item.name}"
        taker_model = model.id
        context.breach(context.game.gear.banned(item, context.faction(taker)), lead, unit=taker.id)
        for breach in groups.no_room_for(context.game, item, model.special_equipment):
            context.breach(breach, lead, unit=taker.id)
    if (giver.id, giver_model) == (taker.id, taker_model):
        raise InputError(f"{giver.name} has it already")
    return ev.ItemMoved(giver.id, taker.id, item, giver_model, taker_model)


def _back_to_unit(context: Context, events: tuple[ev.UnitMoved]) -> actions.Move:
    return actions.Move(context.projection.label(events[0].unit), context.projection.name(events[0].army))


def _back_to_item(context: Context, events: tuple[ev.ItemMoved]) -> actions.Move:
    event, projection = events[0], context.projection
    models = (projection.name(model) if model else None for model in (event.giver_model, event.taker_model))
    item = f"{event.item.name}={event.item.cost}"
    return actions.Move(projection.label(event.giver), projection.label(event.taker), item, *models)


DECISIONS = Decisions(
    {actions.Move: ActionType(_move, ("move",))}, {ev.UnitMoved: _back_to_unit, ev.ItemMoved: _back_to_item}
)
