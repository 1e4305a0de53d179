"""The points that a catalogue puts on a squad as a whole, by how many models it has."""

import contextlib
from collections import Counter

from msgspec.structs import replace

from warledger._engine.context import Context
from warledger._values.errors import InputError
from warledger._values.sheets import ArmySheet, UnitSheet, model_sheets
from warledger_rules.values import Item, counted, listed


def with_squad_prices(context: Context, army: ArmySheet) -> ArmySheet:
    faction = army.faction or (context.army(army.name).faction if context.has_army(army.name) else "")
    units = []
    for unit in army.units:
        with context.at(unit.where):
            units.append(unit if unit.extra_cost else replace(unit, extra_cost=_points(context, unit, faction)))
    return replace(army, units=tuple(units))


def _points(context: Context, unit: UnitSheet, faction: str) -> int:
    """Models whose cost is given are taken at that, but still count towards their squad's size."""
    sizes, unpaid = Counter[str](), dict[str, Item]()
    with contextlib.suppress(InputError):  # Whatever is wrong with a model is told when that is read.
        for model in model_sheets(unit):
            if (profile := context.catalogue.profile(model.profile or model.name, faction)) and profile.squad:
                sizes[profile.squad] += model.count
                unpaid |= {profile.squad: profile} if model.cost is None else {}
    return sum(_price_of(profile, sizes[squad]) for squad, profile in unpaid.items())


def _price_of(profile: Item, size: int) -> int:
    for cost in profile.squad_costs:
        if cost.least <= size <= cost.most:
            return cost.points
    sizes = listed(f"{one.least} to {one.most}" if one.least < one.most else one.least for one in profile.squad_costs)
    cause = f"prices {profile.squad} only for {sizes} models" if sizes else f"has no plain price for {profile.squad}"
    raise InputError(f"the catalogue {cause}. For {counted(size, 'model')}, give the unit's points as extra_cost")
