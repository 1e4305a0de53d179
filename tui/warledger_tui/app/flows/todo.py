"""The ways to settle each kind of line on the to-do list."""

from functools import partial

from warledger import Options, Task, actions
from warledger.forms import Control
from warledger_tui.app.dialogs.conversation import Conversation, converse
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.dialogs.questions import Questions
from warledger_tui.app.flows import amending, rolling
from warledger_tui.app.flows.actions import open_action, open_for
from warledger_tui.app.flows.correcting import accept, undo
from warledger_tui.app.flows.recording import Settle, ask_and_record, record
from warledger_tui.app.host import Host


async def _settle_lookalikes(ref: int, conversation: Conversation) -> None:
    questions = await conversation.work("Working it out", partial(conversation.app.campaign.questions, ref))
    if answers := await conversation.ask(Questions(questions)):
        record(conversation.app, Settle(), options=Options(answers=answers))


def _settle_agreement(app: Host, task: Task, battle: str) -> None:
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
        open_for(app, actions.Choose, unit=unit or task.army_id or "")
    elif task.kind == "request":
        given = {"ref": str(task.ref)}
        options = [
            Option("Agree", partial(record, app, actions.Agree(task.ref), preview=True), "Its effects are shown first"),
            Option("Decline", partial(open_action, app, actions.Decline, given, given), "With a reason"),
        ]
        app.push_screen(Pick(task.text, options))
    elif task.kind == "roll":
        rolling.ask_for_rolls(app, [task.army_id], task)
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
        _settle_agreement(app, task, task.battle_id)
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
