"""What a model paid for something that it was enlisted with.

An enlistment has no price for an item if the model's cost was given whole, nor in most lines of formats 1 and 2. The
item's share is then read from the catalogue as it was.
"""

from operator import attrgetter
from typing import NamedTuple

from warledger import events as ev
from warledger._engine.context import Context
from warledger._features.promotions.lineage import ORIGINS
from warledger._file.lines import Record
from warledger._history.parts import stated_events
from warledger._history.slots import part_id
from warledger._values.state import Model, Unit
from warledger_rules.compiler import game_of
from warledger_rules.values import Item, find_name, item_key, name_key


class Price(NamedTuple):
    points: int
    is_certain: bool


def price_on_enlisting(context: Context, unit: Unit, model: Model, item: str) -> Price | None:
    world, projection, order = context.world, context.projection, context.projection.order
    origin = ORIGINS.get(world, unit.id) or unit.id
    position = world.units.first_position(origin)
    slot, gear = projection.slot_at(position), projection.game(position).gear
    enlisted = next(event for event in slot.events if isinstance(event, ev.UnitEnlisted) and event.unit == origin)
    profile = next((profile for profile in enlisted.models if profile.model == model.id), None)
    if profile is None or not find_name(item, (*profile.weapons, *profile.equipment)):
        return None  # It came with a newer list.
    # An amendment that left the model's cost alone did not buy its gear again.
    accounts = [order.records[slot.id], *order.corrections.amendments.get(slot.id, ())]
    priced_in = next((record for record in accounts if _set_model_cost(record, profile)), accounts[0])
    catalogue = _catalogue_as_of(context, part_id(priced_in.id, slot.part))

    def price(name: str) -> int | None:
        plain, options = gear.split_options(name)
        found = catalogue.get(name_key(plain))
        cost = gear.cost_with_options(found, options) if found else None
        return cost if isinstance(cost, int) else None

    points = price(item)
    if points is None:
        return None
    all_its_gear = sum(price(name) or 0 for name in (*profile.weapons, *profile.equipment))
    profiles = (found for found in catalogue.values() if found.kind == "profile")
    bare_costs = [found.cost for found in profiles if find_name(found.name, [profile.profile])]
    if profile.cost - all_its_gear in bare_costs:
        return Price(points, is_certain=True)
    # Its cost is not the catalogue's sum, or it has a past in which Exp may have bought this.
    if bare_costs or enlisted.opening or points > profile.cost:
        return None
    return Price(points, is_certain=False)


def _set_model_cost(record: Record, profile: ev.Profile) -> bool:
    """Whether an enlistment, or an amendment of it, gave a model the cost that it has."""
    models = (model for event in stated_events(record) if isinstance(event, ev.UnitEnlisted) for model in event.models)
    return any((model.model, model.cost) == (profile.model, profile.cost) for model in models)


def _catalogue_as_of(context: Context, recorded: str) -> dict[str, Item]:
    """Each item as it stood when a part was recorded or, if it was catalogued only later, as it first stood."""
    items = {item_key(item): item for item in game_of(context.world.first_rules).items}
    imports = (slot for slot in context.projection.order.slots if type(slot.lead) is ev.ItemsCatalogued)
    for slot in sorted(imports, key=attrgetter("part_id")):
        for event in slot.events:
            for item in event.items if isinstance(event, ev.ItemsCatalogued) else ():
                if slot.part_id < recorded or item_key(item) not in items:
                    items[item_key(item)] = item
    return {item_key(item): item for item in context.game.items} | items
