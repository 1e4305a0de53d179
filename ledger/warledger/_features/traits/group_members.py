"""What a unit holds of a group, whether a purchase or a rank gave it."""

from warledger._engine.revision import Credit, Revision
from warledger._features.armies import payments
from warledger._features.armies.payments import Payment
from warledger._values.state import Model, Unit
from warledger_rules.game import Group
from warledger_rules.values import ABILITY, find_name


def held_in(unit: Unit, model: Model, group: Group) -> tuple[str, ...]:
    """Equipment is each model's, and abilities are the whole unit's."""
    if group.shown_as == "equipment":
        return tuple(dict.fromkeys(model.special_equipment))
    is_a_power = group.name != ABILITY
    return tuple(name for name in unit.abilities if (name in unit.powers) == is_a_power)


def add_member(revision: Revision, group: Group, name: str, credit: Credit) -> None:
    """Each of a troop's models that lacks a piece of equipment gets it, and pays no points for it."""
    unit = revision.unit
    if group.shown_as == "abilities":
        powers = unit.powers if group.name == ABILITY else (*unit.powers, name)
        revision.set(abilities=(*unit.abilities, name), powers=powers)
        revision.mark_value("abilities", credit.rule, name, credit.text)
        return
    for index, model in enumerate(unit.models):
        if find_name(name, model.equipment):
            continue
        revision.model(index, equipment=(*model.equipment, name))
        payments.record(revision.world, unit.id, Payment(model.id, name, 0))
        revision.mark_value("equipment", credit.rule, name, credit.text, model.id)
