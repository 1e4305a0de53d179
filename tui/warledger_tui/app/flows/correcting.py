"""Undo, redo and accept, and the ways out of a conflict."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from warledger import Receipt, Task, Unit
from warledger_tui import aiming, words
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.busy import work
from warledger_tui.app.dialogs.form import Form, Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import advancing, amending
from warledger_tui.app.flows.recording import ask_and_record, effects, record
from warledger_tui.app.widgets.fields import Field
from warledger_tui.tables import stack, text

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger


def undo(app: "Warledger", ref: int | None = None) -> None:
    """At once if it is the latest entry or moves only one thing's figures. Otherwise the effects are shown first."""
    campaign = app.campaign
    pinned = None if ref is None else campaign.entry(ref).id

    def both_ways() -> tuple[str, Receipt, Receipt]:
        alone = campaign.undo(pinned, dry_run=True)
        entry = pinned or aiming.entry_id(campaign, None, alone)
        return entry, alone, campaign.undo(entry, cascade=True, dry_run=True) if alone.conflicts else alone

    def decide(previews: tuple[str, Receipt, Receipt]) -> None:
        entry, alone, widened = previews
        go = partial(record, app, partial(campaign.undo, entry), agreed=alone)
        heading = alone.summary.replace("Undid", "Undo", 1).replace("Redid", "Redo", 1)
        is_wide = ref not in (None, len(campaign)) and len({change.id for change in alone.changes}) > 1
        if dependants := words.dependants(campaign, alone, widened):
            cascade = partial(campaign.undo, entry, cascade=True)
            too = Answer("a", "Undo them all", partial(record, app, cascade, agreed=widened))
            body = stack(
                text("These entries depend on it:", "bold"),
                stack(*dependants, indent=2),
                text("If they are undone too:", "bold"),
                stack(effects(widened), indent=2),
                text("If they are kept as conflicts:", "bold"),
                stack(effects(alone), indent=2),
            )
            app.push_screen(Ask(heading, body, too, Answer("c", "Keep them as conflicts", go)))
        elif alone.conflicts or is_wide or app.has_moved():
            app.push_screen(Ask(heading, effects(alone), Answer("enter", "Go ahead", go)))
        else:
            go()

    work(app, "Working it out", both_ways, decide)


def undo_or_redo(app: "Warledger", ref: int) -> None:
    if app.campaign.entry(ref).undone_by:
        redo(app, ref)
    else:
        undo(app, ref)


def redo(app: "Warledger", ref: int | None = None) -> None:
    campaign = app.campaign

    def aim() -> str:
        return campaign.entry(ref).id if ref else aiming.entry_id(campaign, None, campaign.redo(dry_run=True))

    work(app, "Working it out", aim, lambda entry: record(app, partial(campaign.redo, entry)))


def undo_purchase(app: "Warledger", unit: Unit) -> None:
    """At once if the unit has made only one. Otherwise they are listed, latest first."""
    campaign = app.campaign
    entries = [campaign.entry(ref) for ref in reversed(campaign.refs(unit=unit.id, kind="purchase"))]
    entries = [entry for entry in entries if not entry.undone]
    if len(entries) == 1:
        undo(app, entries[0].ref)
    elif entries:
        lines = [(entry, campaign.entry(entry.amended_by or entry.ref).summary) for entry in entries]
        options = [Option(f"#{entry.ref} {line}", partial(undo, app, entry.ref), entry.note) for entry, line in lines]
        app.push_screen(Pick("Undo which purchase?", options))
    else:
        app.say(f"{unit.name} has no purchase to undo. To undo any other step, Tab to it in the trail and press u.")


def ask_for_entry(app: "Warledger", heading: str, then: Callable[[int], object]) -> None:
    def submit(form: Form) -> None:
        typed = Values(ref=form.values.needed("ref", "the entry's number").removeprefix("#"))
        ref = app.campaign.entry(typed.whole("ref") or 0).ref
        form.finish()
        app.safely(partial(then, ref))

    app.push_screen(Form(heading, [Field("ref", "Entry", f"its number, up to {len(app.campaign)}")], submit, verb="Go"))


def accept(app: "Warledger", ref: int, *, distinct: bool = False) -> None:
    fields = [Field("reason", "They differ because" if distinct else "It stands because")]
    action = partial(app.campaign.accept, app.campaign.entry(ref).id, distinct=distinct)
    ask_and_record(app, f"Accept #{ref}", fields, lambda v: partial(action, v["reason"]))


def accept_loss(app: "Warledger") -> None:
    fields = [Field("reason", "They are gone because")]
    heading = "Go on without the lost entries"
    ask_and_record(app, heading, fields, lambda v: partial(app.campaign.accept_loss, v["reason"]), preview=True)


def settle(app: "Warledger", task: Task) -> None:
    """Opens whatever settles one line of the to-do list."""
    campaign, given = app.campaign, {"unit": task.unit_id or ""}
    if task.choice:
        advancing.choose(app, campaign.unit(given["unit"]), task.choice)
    elif task.conflict and task.conflict.kind == "twin":
        options = [
            Option("The same", partial(accept, app, task.ref), "It counts once, as it does now"),
            Option("Not the same", partial(accept, app, task.ref, distinct=True), "Both count"),
            Option("Undo it", partial(undo, app, task.ref), campaign.entry(task.ref).summary),
        ]
        app.push_screen(Pick(task.conflict.text, options))
    elif task.conflict and task.conflict.kind == "repeat":
        options = [
            Option(
                "It happened once", partial(undo, app, task.ref), f"Undo #{task.ref} {campaign.entry(task.ref).summary}"
            ),
            Option("It happened twice", partial(accept, app, task.ref, distinct=True), "Both count, as they do now"),
        ]
        app.push_screen(Pick(task.conflict.text, options))
    elif task.kind == "survivor":
        options = [
            Option("Promote it", partial(advancing.promote, app, given), "It goes on as an individual"),
            Option(
                "Retire it", partial(record, app, partial(campaign.retire, given["unit"])), "The troop's story ends"
            ),
        ]
        app.push_screen(Pick(task.text, options))
    else:
        options = [
            Option("Undo it", partial(undo, app, task.ref), campaign.entry(task.ref).summary),
            Option("Accept it", partial(accept, app, task.ref), "It stands, with a reason"),
            Option("Amend it", partial(amending.amend, app, task.ref), "Put something else in its place"),
            Option("Fix its cause", partial(app.home.show_entry, task.ref), f"In the history: {task.ways_out[1]}"),
        ]
        app.push_screen(Pick(f"Settle the conflict in #{task.ref}", options))
