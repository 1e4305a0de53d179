"""What to show before an undo, and how to be sure that it then hits what was shown."""

from warledger import actions
from warledger._campaign.campaign import Campaign
from warledger._engine.projection import Projection
from warledger._features.formulas.stores import BOUGHT
from warledger._values.history import Entry, Receipt
from warledger._values.state import Army, Unit


def previewed_entry(campaign: Campaign, action: actions.Undo | actions.Redo, preview: Receipt) -> str:
    """The id to give as the action's `ref`, so that it still hits what was shown when a question has been answered.

    Call it straight after the preview. With no ref, "the latest" would come to mean whatever is recorded next.
    """
    if action.ref is not None:
        return campaign.entry(action.ref).id
    target = campaign.entry(preview.targets[0])
    # A redo takes back a whole undo, which may have had several targets.
    return campaign.entry(target.undone_by).id if preview.kind == "redo" and target.undone_by else target.id


def dependants(campaign: Campaign, alone: Receipt, cascaded: Receipt) -> tuple[Entry, ...]:
    """The entries that an undo takes with it when it cascades, from a preview of each way."""
    return tuple(map(campaign.entry, sorted(set(cascaded.targets) - set(alone.targets))))


def _offers_taken(projection: Projection, holder: str) -> set[int]:
    """The refs of their entries."""
    return {projection.slot_at(one.position).ref for one in BOUGHT.versions(projection.world).past.get(holder, ())}


def purchases(campaign: Campaign, unit: Unit | Army) -> tuple[Entry, ...]:
    """The entries in which a unit or an army bought something, and that are not undone, latest first."""

    def is_its_own(entry: Entry) -> bool:
        """An amendment may have given it to another unit, and a batch may only mention this one."""
        buyers = (action.unit for action in campaign.actions(entry.ref) if isinstance(action, actions.Spend))
        return any(buyer == label for buyer in buyers)

    label = campaign._ask(lambda projection: projection.label(unit.id))
    # Each of a stat or an item is in its trail or, if it has no effect, a conflict. That saves searching a long history.
    refs = (
        {step.ref for step in campaign.why(unit.id, "exp") if step.rule.startswith("buy.")}
        if isinstance(unit, Unit)
        else set()
    )
    refs |= campaign._ask(lambda projection: _offers_taken(projection, unit.id))
    refs |= {conflict.ref for conflict in campaign.state().conflicts if conflict.unit_id == unit.id}
    entries = map(campaign.entry, sorted(refs, reverse=True))
    return tuple(entry for entry in entries if entry.kind in ("purchase", "batch") and is_its_own(entry))
