"""A model's shield is the best of its own and of those that the items that it holds give it."""

from warledger._engine.revision import Revision
from warledger._engine.world import Shield
from warledger_rules import gear
from warledger_rules.values import name_key

ITS_OWN = ""


def give(revision: Revision, index: int, item: str, bonus: int, text: str) -> None:
    """Sets the bonus of one item, or of `ITS_OWN` shield. An item that is given up has none."""
    model, known = revision.unit.models[index], revision.world.bookkeeping_of(revision.unit.id).shields
    if all(shield.model != model.id for shield in known):
        if item != ITS_OWN and not bonus:
            return
        known = (*known, Shield(model.id, ITS_OWN, model.shield))
    others = [shield for shield in known if (shield.model, name_key(shield.item)) != (model.id, name_key(item))]
    shields = (*others, Shield(model.id, item, bonus))
    revision.keep_track(shields=shields)
    best = gear.parry_bonus(shield.bonus for shield in shields if shield.model == model.id)
    if best != model.shield or item == ITS_OWN:
        revision.model(index, shield=best)
        revision.derive_def(index, text)
