"""Undo, redo and accept, and the ways out of a conflict."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.console import RenderableType

from warledger import Entry, LedgerError, Options, Receipt, Refusal, Task, Unit, actions, views
from warledger.forms import Control
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.conversation import Conversation, converse, work
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.dialogs.questions import Questions
from warledger_tui.app.flows import amending, rolling
from warledger_tui.app.flows.actions import open_for
from warledger_tui.app.flows.recording import Settle, ask_and_record, effects, record
from warledger_tui.app.host import Host
from warledger_tui.tables import stack, text


class _Previews(NamedTuple):
    """Of undoing the entry with this id: alone, and with whatever depends on it."""

    entry: str
    alone: Receipt
    cascaded: Receipt


def undo(app: Host, ref: int | None = None) -> None:
    """At once if it is the latest entry or moves only one thing's figures. Otherwise the effects are shown first."""
    campaign = app.campaign
    asked = actions.Undo(None if ref is None else campaign.entry(ref).id)

    def preview() -> _Previews:
        alone = campaign.do(asked, dry_run=True)
        entry = views.previewed_entry(campaign, asked, alone)
        return _Previews(entry, alone, campaign.undo(entry, cascade=True, dry_run=True) if alone.conflicts else alone)

    def decide(previews: _Previews) -> None:
        entry, alone, cascaded = previews
        go = partial(record, app, actions.Undo(entry), agreed=alone)
        shown = campaign.entry(entry)
        heading = f"Undo #{shown.ref}: {shown.summary}"
        moves_several = ref not in (None, len(campaign)) and len({change.id for change in alone.changes}) > 1
        is_a_batch = ref is not None and shown.kind == "batch"
        if dependants := views.dependants(campaign, alone, cascaded):
            too = Answer("a", "Undo them all", partial(record, app, actions.Undo(entry, cascade=True), agreed=cascaded))
            app.push_screen(
                Ask(heading, _both_ways(dependants, previews), too, Answer("c", "Keep them as conflicts", go))
            )
        elif alone.conflicts or moves_several or is_a_batch or app.has_moved():
            app.push_screen(Ask(heading, effects(alone), Answer("enter", "Go ahead", go)))
        else:
            go()

    def refused(error: LedgerError) -> None:
        if isinstance(error, Refusal):
            record(app, asked)  # It is refused again, and offers the way round.
        else:
            app.complain(error)

    work(app, "Working it out", preview, decide, refused)


def _both_ways(dependants: Sequence[Entry], previews: _Previews) -> RenderableType:
    return stack(
        text("These entries depend on it:", "bold"),
        stack(*(f"#{entry.ref} {entry.summary}" for entry in dependants), indent=2),
        text("If they are undone too:", "bold"),
        stack(effects(previews.cascaded), indent=2),
        text("If they are kept as conflicts:", "bold"),
        stack(effects(previews.alone), indent=2),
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


def undo_purchase(app: Host, unit: Unit) -> None:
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


async def _settle_lookalikes(ref: int, conversation: Conversation) -> None:
    questions = await conversation.work("Working it out", partial(conversation.app.campaign.questions, ref))
    if answers := await conversation.ask(Questions(questions)):
        record(conversation.app, Settle(), options=Options(answers=answers))


def _agree(app: Host, task: Task, battle: str) -> None:
    amend = Option("Amend it", partial(amending.amend_one_battle, app, battle), "Put the report right")
    confirm = Option("Confirm it", partial(open_for, app, actions.Confirm, battle=battle), "The other side agrees")
    options = [
        confirm,
        Option("Dispute it", partial(open_for, app, actions.Dispute, battle=battle), "With a reason"),
        amend,
    ]
    if task.kind == "dispute":
        options = [
            amend,
            confirm,
            Option("Accept it", partial(accept, app, task.ref, battle=battle), "It stands, by a ruling"),
        ]
    app.push_screen(Pick(task.text, options))


def settle(app: Host, task: Task) -> None:
    """Opens whatever settles one line of the to-do list."""
    campaign, unit = app.campaign, task.unit_id or ""
    if task.choice:
        open_for(app, actions.Choose, unit=unit)
    elif task.kind == "roll":
        rolling.walk_through(app, [task.army_id], task)
    elif task.kind == "promotion":
        options = [
            Option("Promote one", partial(open_for, app, actions.Promote, unit=unit), "It keeps its Exp and stats"),
            Option("Roll again", partial(amending.amend, app, task.ref), f"Amend #{task.ref}"),
        ]
        app.push_screen(Pick(task.text, options))
    elif task.kind == "note":
        entry, field = campaign.entry(task.ref).id, Control("reason", "What was done")
        ask_and_record(app, task.text, [field], lambda v: actions.Accept(entry, v["reason"] or "Done"), verb="Done")
    elif task.kind == "lookalike" or (task.conflict and task.conflict.kind in ("twin", "repeat")):
        converse(app, partial(_settle_lookalikes, task.ref))
    elif task.kind == "pairing":
        options = [
            Option("Draw it again", partial(amending.amend, app, task.ref), f"Amend #{task.ref}"),
            Option("See the round", partial(app.home.show_entry, task.ref), "A forfeit or a handover settles it too"),
        ]
        app.push_screen(Pick(task.text, options))
    elif task.kind == "survivor":
        options = [
            Option("Promote it", partial(open_for, app, actions.Promote, unit=unit), "It goes on as an individual"),
            Option("Retire it", partial(record, app, actions.Retire(unit)), "The troop's story ends"),
        ]
        app.push_screen(Pick(task.text, options))
    elif task.kind in ("dispute", "confirmation") and task.battle_id:
        _agree(app, task, task.battle_id)
    elif task.kind == "doubt" and task.battle_id:
        options = [
            Option("Amend it", partial(amending.amend_one_battle, app, task.battle_id), "Its wounds, or the losses"),
            Option("Accept it", partial(accept, app, task.ref, battle=task.battle_id), "It stands, with a reason"),
            Option(
                "We record no losses",
                partial(record, app, actions.SetRules({"club.no-losses": True}), preview=True),
                "Change the setting club.no-losses",
            ),
        ]
        app.push_screen(Pick(task.text, options))
    elif task.battle_id:  # It is one battle of a season's entry, and an undo would take them all back.
        options = [
            Option("Amend it", partial(amending.amend_one_battle, app, task.battle_id), "That one battle"),
            Option("Accept it", partial(accept, app, task.ref), "It stands, with a reason"),
            Option("Fix its cause", partial(app.home.show_entry, task.ref), f"In the history: {task.ways_out[1]}"),
        ]
        app.push_screen(Pick(f"Settle the conflict in #{task.ref}", options))
    else:
        options = [
            Option("Undo it", partial(undo, app, task.ref), campaign.entry(task.ref).summary),
            Option("Accept it", partial(accept, app, task.ref), "It stands, with a reason"),
            Option("Amend it", partial(amending.amend, app, task.ref), "Put something else in its place"),
            Option("Fix its cause", partial(app.home.show_entry, task.ref), f"In the history: {task.ways_out[1]}"),
        ]
        app.push_screen(Pick(f"Settle the conflict in #{task.ref}", options))
