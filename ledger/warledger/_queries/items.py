"""What the catalogue says of the things that a unit has."""

from warledger._values.state import State, Unit
from warledger_rules import items
from warledger_rules.compiler import game_of
from warledger_rules.values import Item


def details(item: Item) -> str:
    """Such as "Range 12/24, Damage 11. Ignores cover", or nothing if the catalogue has only its points."""
    labelled = (("Range", item.range), ("Damage", item.damage), ("Parry", f"+{item.shield}" if item.shield else ""))
    figures = ", ".join(f"{label} {value}" for label, value in labelled if value)
    return ". ".join(filter(None, (figures, item.text)))


def details_for(state: State, unit: Unit) -> dict[str, str]:
    """By the name of each weapon, piece of equipment and ability of its that has any."""
    known, gear = items.by_name(state.catalogue), game_of(state.rules).gear
    names = (*(weapon for model in unit.models for weapon in model.weapons), *unit.equipment, *unit.abilities)
    found = {
        name: items.find_item(known, name) or items.find_item(known, gear.split_options(name)[0]) for name in names
    }
    return {name: details(item) for name, item in found.items() if item and details(item)}
