"""Which entry an undo or a redo was previewed on, by an id that still means it when the question is answered."""

from warledger import Campaign, Receipt


def entry_id(campaign: Campaign, ref: int | None, preview: Receipt) -> str:
    """Call it straight after the preview. With no `ref`, "the latest" would come to mean whatever is recorded next."""
    if ref is not None:
        return campaign.entry(ref).id
    target = campaign.entry(preview.targets[0])
    # A redo takes back a whole undo, which may have had several targets.
    return campaign.entry(target.undone_by).id if preview.kind == "redo" and target.undone_by else target.id
