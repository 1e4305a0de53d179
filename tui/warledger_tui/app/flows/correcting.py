"""Undo, redo and accept."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.console import RenderableType

from warledger import Army, Campaign, Entry, Receipt, Refusal, Unit, actions, views
from warledger.forms import Control
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.conversation import Conversation, converse, work
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.recording import ask_and_record, effects, record
from warledger_tui.app.host import Host
from warledger_tui.tables import stack, text

GO_AHEAD = Answer("enter", "Go ahead")
UNDO_ALL, KEEP_THEM = Answer("a", "Undo them all"), Answer("c", "Keep them as conflicts")


class _Previews(NamedTuple):
    """Of undoing the entry with this id: alone, and with whatever depends on it."""

    entry: str
    alone: Receipt
    cascaded: Receipt


def undo(app: Host, ref: int | None = None, *, ask: bool = False) -> None:
    """At once if it is the latest entry or moves only one thing's figures. Otherwise the effects are shown first."""
    campaign = app.campaign
    asked = actions.Undo(None if ref is None else campaign.entry(ref).id)

    def preview() -> _Previews:
        alone = campaign.do(asked, dry_run=True)
        entry = views.previewed_entry(campaign, asked, alone)
        return _Previews(entry, alone, campaign.undo(entry, cascade=True, dry_run=True) if alone.conflicts else alone)

    async def steps(conversation: Conversation) -> None:
        try:
            entry, alone, cascaded = previews = await conversation.work("Working it out", preview)
        except Refusal:
            record(app, asked)  # It is refused again, and offers the way round.
            return
        shown = campaign.entry(entry)
        heading = f"Undo #{shown.ref}: {shown.summary}"
        moves_several = ref not in (None, len(campaign)) and _moves_several(campaign, alone)
        is_a_batch = ref is not None and shown.kind == "batch"
        answer = GO_AHEAD
        if dependants := views.dependants(campaign, alone, cascaded):
            answer = await conversation.ask(
                Ask(heading, _compare_undos(app, dependants, previews), UNDO_ALL, KEEP_THEM)
            )
        elif ask or alone.conflicts or moves_several or is_a_batch or app.has_moved():
            answer = await conversation.ask(Ask(heading, effects(app, alone), GO_AHEAD))
        if answer:
            cascade = answer is UNDO_ALL
            record(app, actions.Undo(entry, cascade), agreed=cascaded if cascade else alone)

    converse(app, steps)


def _moves_several(campaign: Campaign, preview: Receipt) -> bool:
    """A unit counts as one thing with its army, whose purse and rating move with what it buys."""
    changed = {change.id for change in preview.changes}
    return len(changed - {unit.army_id for unit in campaign.state().units if unit.id in changed}) > 1


def _compare_undos(app: Host, dependants: Sequence[Entry], previews: _Previews) -> RenderableType:
    return stack(
        text("These entries depend on it:", "bold"),
        stack(*(f"#{entry.ref} {entry.summary}" for entry in dependants), indent=2),
        text("If they are undone too:", "bold"),
        stack(effects(app, previews.cascaded), indent=2),
        text("If they are kept as conflicts:", "bold"),
        stack(effects(app, previews.alone), indent=2),
    )


def undo_or_redo(app: Host, ref: int) -> None:
    if app.campaign.entry(ref).undone_by:
        redo(app, ref)
    else:
        undo(app, ref)


def redo(app: Host, ref: int | None = None) -> None:
    campaign = app.campaign

    def aim() -> actions.Redo:
        if ref:
            return actions.Redo(campaign.entry(ref).id)
        return actions.Redo(
            views.previewed_entry(campaign, actions.Redo(), campaign.redo(force=True, dry_run=True, waive="A preview"))
        )

    work(app, "Working it out", aim, partial(record, app))


def undo_purchase(app: Host, unit: Unit | Army) -> None:
    """At once if the unit has made only one. Otherwise they are listed, latest first."""
    campaign = app.campaign
    entries = views.purchases(campaign, unit)
    if len(entries) == 1:
        undo(app, entries[0].ref)
    elif entries:
        options = [Option(f"#{one.ref} {one.summary}", partial(undo, app, one.ref), one.note) for one in entries]
        app.push_screen(Pick("Undo which purchase?", options))
    else:
        app.say(f"{unit.name} has no purchase to undo. To undo any other step, Tab to it in the trail and press u.")


def ask_for_entry(app: Host, heading: str, then: Callable[[int], object]) -> None:
    def submit(form: Form) -> None:
        form.values.needed("ref", "fill in the entry's number")
        ref = app.campaign.entry(form.values.ref("ref") or 0).ref
        form.finish()
        app.safely(partial(then, ref))

    app.push_screen(
        Form(heading, [Control("ref", "Entry", f"its number, up to {len(app.campaign)}")], submit, verb="Go")
    )


def accept(app: Host, ref: int, *, battle: str | None = None) -> None:
    fields = [Control("reason", "It stands because")]
    entry = app.campaign.entry(ref).id
    ask_and_record(app, f"Accept #{ref}", fields, lambda v: actions.Accept(entry, v["reason"], battle=battle))


def accept_loss(app: Host) -> None:
    fields = [Control("reason", "They are gone because")]
    heading = "Go on without the lost entries"
    ask_and_record(app, heading, fields, lambda v: actions.AcceptLoss(v["reason"]), preview=True)
