"""Changing a unit's weapons and equipment. Only points that were paid come back."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from warledger import actions
from warledger import events as ev
from warledger._engine.context import Context, which_model
from warledger._features.armies import payments, profiles
from warledger._features.armies.equipment import has_fought
from warledger._features.armies.past_prices import price_on_enlisting
from warledger._features.armies.payments import PAYMENTS
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.state import Army, Model, Unit
from warledger_rules import counters, groups
from warledger_rules import items as item_rules
from warledger_rules.game import Game
from warledger_rules.values import Breach, Item, find_name

# The names of a model's weapons and of its equipment, by the kind of item.
CarriedNames = dict[str, list[str]]


class _Removal(NamedTuple):
    name: str
    points: int | None


def equip(context: Context, action: actions.Equip) -> list[ev.Event]:
    if not (action.weapons or action.equipment or action.remove) and action.shield is None:
        raise InputError("nothing is added or removed")
    if context.has_army(action.unit) and not context.units_called(action.unit):
        return [_change_stash(context, context.then(context.army(action.unit)), action)]
    unit = context.unit_then(action.unit)
    model, lead = which_model(unit, action.model), f"{unit.name} cannot be re-equipped"
    # Without this, a locked unit would first be asked for the points of things that it cannot have.
    priced = context.is_waiving or not context.game.gear.locked(unit.kind, veteran=unit.veteran)
    faction, catalogue, game = context.faction(unit), context.catalogue, context.game
    held = {"weapon": list(model.weapons), "equipment": list(model.equipment)}
    removed = _remove(context, unit, model, action.remove, held, priced=priced)
    added = [catalogue.gear(text, "weapon", priced=priced).carried for text in action.weapons]
    added += [catalogue.gear(text, "equipment", priced=priced).carried for text in action.equipment]
    for item in added:
        context.breach(game.gear.banned(item, faction), lead, unit=unit.id)
        ordinary = (*model.ordinary, *(one.name for one in added if item_rules.is_ordinary(one)))
        for breach in groups.no_room_for(game, item, [name for name in held["equipment"] if name not in ordinary]):
            context.breach(breach, lead, unit=unit.id)
        held[item.kind].append(item.name)
    points = model.cost + sum(item.cost for item in added) - sum(item.cost for item in removed)
    if points < 0:
        raise InputError(f"that would leave {model.name} costing {points} points")
    if any(item.kind == "weapon" for item in (*added, *removed)):
        before = [catalogue.weapon(name) for name in model.weapons]
        after = [catalogue.weapon(name) for name in held["weapon"]]
        profile = catalogue.profile(model.profile, faction)
        takes_a_weapon = any(weapon not in before for weapon in after)
        if takes_a_weapon and game.gear.checks_weapons and not (profile and profile.weapons):
            text = f"The catalogue lists no weapons for {model.name}, so these were checked only by their tags"
            context.warn(text, rule="club.listed-weapons")
        for breach in profiles.wrong_weapons(context, profile, model.name, after, before):
            context.breach(breach, model.name, unit=unit.id)
    if has_fought(context.world, unit) and any(item.cost for item in removed):
        _warn_of_no_refund(context)
    shield = None if action.shield is None else scalars.whole(action.shield, 0, 999)
    return [ev.UnitEquipped(unit.id, model.id, tuple(map(context.as_first_stored, added)), tuple(removed), shield)]


def _warn_of_no_refund(context: Context) -> None:
    if purse := context.game.purse:
        context.warn(
            "Nothing is paid back for what is given up. If it was sold, undo this and sell it",
            rule=counters.rule_id(purse),
        )


def _change_stash(context: Context, army: Army, action: actions.Equip) -> ev.Event:
    if action.model or action.shield is not None:
        raise InputError(f"{army.name} is an army, and its stash has no model or shield")
    added = read_stash_items(context, action.weapons, action.equipment)
    if removed := find_in_stash(context, army, action.remove):
        _warn_of_no_refund(context)
    return ev.StashChanged(army.id, added, tuple(removed))


def read_stash_items(context: Context, weapons: Sequence[str], equipment: Sequence[str]) -> tuple[Item, ...]:
    found = [context.catalogue.gear(text, "weapon", priced=True) for text in weapons]
    found += [context.catalogue.gear(text, "equipment", priced=True) for text in equipment]
    return tuple(context.as_first_stored(piece.carried) for piece in found)


def find_in_stash(context: Context, army: Army, texts: Sequence[str]) -> list[Item]:
    """Points that are given tell apart items of one name."""
    left, found = list(army.stash), []
    for text in map(scalars.name, texts):
        name, points = (
            _Removal(text, None) if find_name(text, (item.name for item in left)) else _removal(context.game, text)
        )
        items = sorted((item for item in left if find_name(name, [item.name])), key=lambda item: item.cost != points)
        if not items:
            raise unknown(f"item in the stash of {army.name}", name, (item.name for item in left), list_up_to=9)
        left.remove(items[0])
        found.append(items[0])
    return found


def items_to_move(context: Context, unit: Unit, model: Model, texts: Sequence[str]) -> list[Item]:
    """For a move. An item takes its points along if they are known, and otherwise it moves and no points do."""
    held = {"weapon": list(model.weapons), "equipment": list(model.equipment)}
    priced = context.is_waiving or not context.game.gear.locked(unit.kind, veteran=unit.veteran)
    return _remove(context, unit, model, texts, held, priced=priced, is_kept=True)


def _remove(
    context: Context,
    unit: Unit,
    model: Model,
    texts: Sequence[str],
    held: CarriedNames,
    *,
    priced: bool,
    is_kept: bool = False,
) -> list[Item]:
    """Takes each out of `held`, and gives it the points that come back."""
    paid, removed = PAYMENTS.before(context.world, unit.id, context.position), []
    everything = (*model.weapons, *model.equipment)
    for text in map(scalars.name, texts):
        typed, points = _Removal(text, None) if find_name(text, everything) else _removal(context.game, text)
        kind: Literal["weapon", "equipment"] = "equipment" if find_name(typed, held["equipment"]) else "weapon"
        name = find_name(typed, held[kind])
        if name is None:
            raise unknown(f"weapon or equipment of {model.name}", typed, everything, list_up_to=9)
        held[kind].remove(name)
        payment, paid = payments.pop_payment(paid, model.id, name)
        if payment is None and points is None and is_kept:
            price = price_on_enlisting(context, unit, model, name)
            points = price.points if price and price.is_certain else 0
        elif payment is None and priced:
            points = _refund_of_enlisted(context, unit, model, _Removal(name, points))
        elif points is None:
            points = payment.points if payment else 0
        removed.append(Item(name, kind, points))
    return removed


def _removal(game: Game, text: str) -> _Removal:
    """Reads "Mandible" or "Mandible=9"."""
    name, equals, points = text.rpartition("=")
    has_points = bool(equals and name.strip())
    as_carried = item_rules.with_options(*game.gear.split_options(name.strip() if has_points else text))
    return _Removal(as_carried, scalars.whole(points) if has_points else None)


def _refund_of_enlisted(context: Context, unit: Unit, model: Model, removal: _Removal) -> int:
    """The points that come back for something that a model was enlisted with."""
    name, stated = removal
    price = price_on_enlisting(context, unit, model, name)
    if stated is not None:
        if price and price.points != stated:
            text = f"{name} cost {price.points} when it was enlisted, not {stated}"
            if price.is_certain:
                context.breach(Breach("cost.frozen", text), f"{unit.name} cannot get back {stated}", unit=unit.id)
            elif stated > price.points:
                context.warn(f"By the catalogue, {text}")
        return stated
    if price is None:
        raise InputError(f'what did {model.name} pay for {name}? Give its points as "{name}=N", or 0 if it was free')
    if not price.is_certain:
        context.warn(
            f"{name} gives back {price.points}, its price in the catalogue when {unit.name} was enlisted. "
            f'If another was paid, say "{name}=N"'
        )
    return price.points


def back_to_equip(context: Context, events: tuple[ev.UnitEquipped | ev.StashChanged]) -> actions.Equip:
    event, as_typed = events[0], context.catalogue.as_typed
    of_a_unit = event if isinstance(event, ev.UnitEquipped) else None
    return actions.Equip(
        unit=context.projection.label(event.unit if isinstance(event, ev.UnitEquipped) else event.army),
        model=context.projection.name(of_a_unit.model) if of_a_unit else None,
        weapons=[as_typed(item) for item in event.added if item.kind == "weapon"],
        equipment=[as_typed(item) for item in event.added if item.kind != "weapon"],
        remove=[f"{item.name}={item.cost}" for item in event.removed],
        shield=of_a_unit.shield if of_a_unit else None,
    )
