"""Changing a unit's weapons and equipment. Only points that were paid come back."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from warledger import events as ev
from warledger._decide import profiles
from warledger._decide.upkeep import which_model
from warledger._engine import payments
from warledger._engine.deciding import Context
from warledger._engine.evolve import item_key
from warledger._engine.world import SHIFT
from warledger._file.lines import Record
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.state import Model, Unit
from warledger_rules import gear, purchases
from warledger_rules.values import Breach, Item, among, name_key


def equip(
    context: Context,
    name: str,
    model_name: str | None,
    weapons: Sequence[str],
    equipment: Sequence[str],
    remove: Sequence[str],
    shield: int | None,
) -> list[ev.Event]:
    unit = context.unit_then(name)
    model, lead = which_model(unit, model_name), f"{unit.name} cannot be re-equipped"
    if not (weapons or equipment or remove) and shield is None:
        raise InputError("nothing is added or removed")
    # Without this, a locked unit would first be asked for the points of things that it cannot have.
    priced = context.waiving or not gear.locked(context.rules, unit.kind, veteran=unit.veteran)
    faction = context.faction(unit)
    kept = {"weapon": list(model.weapons), "equipment": list(model.equipment)}
    removed = _removed(context, unit, model, remove, kept, priced=priced)
    added = [context.gear(text, "weapon", priced=priced)[0] for text in weapons]
    added += [context.gear(text, "equipment", priced=priced)[0] for text in equipment]
    for item in added:
        context.breach(gear.banned(context.rules, item, faction), lead, unit=unit.id)
        if item.kind == "equipment":
            context.breach(purchases.held_twice(item.name, kept["equipment"]), lead, unit=unit.id)
            context.breach(
                purchases.past_slots(context.rules, item.kind, len(kept["equipment"]) + 1), lead, unit=unit.id
            )
        kept[item.kind].append(item.name)
    if (points := model.cost + sum(item.cost for item in added) - sum(item.cost for item in removed)) < 0:
        raise InputError(f"that would leave {model.name} costing {points} points")
    if any(item.kind == "weapon" for item in (*added, *removed)):
        source = profiles.find_profile(context, model.profile, faction)
        before, after = ([context.carried(weapon) for weapon in names] for names in (model.weapons, kept["weapon"]))
        profiles.check_weapons(context, source, model.name, after, "", unit.id, before=before)
    bonus = None if shield is None else scalars.whole(shield, 0, 999)
    return [ev.UnitEquipped(unit.id, model.id, tuple(added), tuple(removed), bonus)]


def _removed(
    context: Context, unit: Unit, model: Model, texts: Sequence[str], kept: dict[str, list[str]], *, priced: bool
) -> list[Item]:
    """Takes each out of `kept`, and gives it the points that come back."""
    books = context.world.bookkeeping.before(unit.id, context.position)
    paid, removed = books.payments if books else (), []
    for text in map(scalars.name, texts):
        name, points = (
            (text, None) if among(text, (*model.weapons, *model.equipment)) else _name_and_points(context, text)
        )
        kind: Literal["weapon", "equipment"] = "equipment" if among(name, kept["equipment"]) else "weapon"
        if (held := among(name, kept[kind])) is None:
            raise unknown(
                f"weapon or equipment of {model.name}", name, (*model.weapons, *model.equipment), list_up_to=9
            )
        kept[kind].remove(held)
        payment, paid = payments.taken_out(paid, model.id, held)
        if payment is None and priced:
            points = _from_its_enlistment(context, unit, model, held, points)
        elif points is None:
            points = payment.points if payment else 0
        removed.append(Item(held, kind, points))
    return removed


def _name_and_points(context: Context, text: str) -> tuple[str, int | None]:
    name, equals, points = text.rpartition("=")
    if equals and name.strip():
        return context.carried_name(name.strip()), scalars.whole(points)
    return context.carried_name(text), None


class _Price(NamedTuple):
    points: int
    is_certain: bool


def _from_its_enlistment(context: Context, unit: Unit, model: Model, held: str, stated: int | None) -> int:
    """The points that come back for something that a model was enlisted with."""
    price = _price_on_enlisting(context, unit, model, held)
    if stated is not None:
        if price and price.points != stated:
            text = f"{held} cost {price.points} when it was enlisted, not {stated}"
            if price.is_certain:
                context.breach(Breach("cost.frozen", text), f"{unit.name} cannot get back {stated}", unit=unit.id)
            elif stated > price.points:
                context.warn(f"By the catalogue, {text}")
        return stated
    if price is None:
        raise InputError(f'what did {model.name} pay for {held}? Give its points as "{held}=N", or 0 if it was free')
    if not price.is_certain:
        context.warn(
            f"{held} gives back {price.points}, its price in the catalogue when {unit.name} was enlisted. "
            f'If another was paid, say "{held}=N"'
        )
    return price.points


def _price_on_enlisting(context: Context, unit: Unit, model: Model, held: str) -> _Price | None:
    """An enlistment stores a model's cost whole, so an item's share is read from the catalogue as it was then."""
    world, order = context.world, context.projection.order
    origin = world.bookkeeping_of(unit.id).origin or unit.id
    slot = order.slots[world.units.past[origin][0][0] >> SHIFT]
    enlisted = next(event for event in slot.events if isinstance(event, ev.UnitEnlisted) and event.unit == origin)
    profile = next(profile for profile in enlisted.models if profile.model == model.id)
    # An amendment that left the model's cost alone did not buy its gear again.
    accounts = [order.records[slot.id], *order.corrections.amendments.get(slot.id, ())]
    priced_in = next((record for record in accounts if _costs(record, profile)), accounts[0])
    catalogue = _catalogue_when(context, priced_in.id)
    rules = context.projection.rules(order.index(slot) << SHIFT)

    def price(name: str) -> int | None:
        plain, options = gear.without_options(name)
        item = catalogue.get(name_key(plain))
        cost = gear.shotgun_cost(rules, item, options) if item else None
        return cost if isinstance(cost, int) else None

    if (points := price(held)) is None:
        return None
    prices = [price(name) or 0 for name in (*profile.weapons, *profile.equipment)]
    bare = [item.cost for item in catalogue.values() if item.kind == "profile" and among(item.name, [profile.profile])]
    if profile.cost - sum(prices) in bare:
        return _Price(points, is_certain=True)
    # Its cost is not the catalogue's sum, or it has a past in which Exp may have bought this.
    return None if bare or enlisted.opening or points > profile.cost else _Price(points, is_certain=False)


def _costs(record: Record, profile: ev.Profile) -> bool:
    """Whether an enlistment, or an amendment of it, gave a model the cost that it has."""
    first = record.events[0]
    events = first.events if isinstance(first, ev.EntryAmended) else record.events
    models = (model for event in events if isinstance(event, ev.UnitEnlisted) for model in event.models)
    return any((model.model, model.cost) == (profile.model, profile.cost) for model in models)


def _catalogue_when(context: Context, entry: str) -> dict[str, Item]:
    """Each item as it stood when an entry was recorded or, if it was catalogued only later, as it first stood."""
    imports = [
        slot for slot in context.projection.order.slots if slot.events and type(slot.events[0]) is ev.ItemsCatalogued
    ]
    items = {item_key(item): item for item in context.projection.catalogue(context.world.first_rules, ())}
    for slot in sorted(imports, key=attrgetter("id")):
        for event in slot.events:
            for item in event.items if isinstance(event, ev.ItemsCatalogued) else ():
                if slot.id < entry or item_key(item) not in items:
                    items[item_key(item)] = item
    return {item_key(item): item for item in context.projection.catalogue(context.rules, ())} | items
