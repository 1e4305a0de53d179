"""A model's shield is the best of its own and of those that the items that it holds give it."""

from msgspec import Struct

from warledger._engine.revision import Revision
from warledger._engine.world import Store
from warledger_rules.values import name_key

ITS_OWN = ""


class Shield(Struct, frozen=True, gc=False):
    """The parry bonus of an item that a model holds. With no `item`, it is the one that its sheet or a refit gave it."""

    model: str
    item: str
    bonus: int


SHIELDS = Store[tuple[Shield, ...]](())  # By the unit's id.


def set_bonus(revision: Revision, index: int, item: str, bonus: int, text: str) -> None:
    """Sets the bonus of one item, or of `ITS_OWN` shield. An item that is given up has none."""
    model, known = revision.unit.models[index], SHIELDS.get(revision.world, revision.unit.id)
    if all(shield.model != model.id for shield in known):
        if item != ITS_OWN and not bonus:
            return
        known = (*known, Shield(model.id, ITS_OWN, model.shield))
    others = [shield for shield in known if (shield.model, name_key(shield.item)) != (model.id, name_key(item))]
    shields = (*others, Shield(model.id, item, bonus))
    SHIELDS.put(revision.world, revision.unit.id, shields)
    best = max(shield.bonus for shield in shields if shield.model == model.id)
    if best != model.shield or item == ITS_OWN:
        revision.model(index, shield=best)
        revision.derive_stat(index, text)
