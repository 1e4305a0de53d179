"""The ways to settle each kind of line on the to-do list."""

from functools import partial

from warledger import Options, Task, actions, views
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


def _for_agreement(app: Host, task: Task, battle: str) -> list[Option]:
    amend = Option("Amend it", partial(amending.amend_one_battle, app, battle), "Put the report right")
    confirm = Option("Confirm it", partial(open_for, app, actions.Confirm, battle=battle), "The other side agrees")
    if task.kind == "dispute":
        return [
            amend,
            confirm,
            Option("Accept it", partial(accept, app, task.ref, battle=battle), "It stands, by a ruling"),
        ]
    return [
        confirm,
        Option("Dispute it", partial(open_for, app, actions.Dispute, battle=battle), "With a reason"),
        amend,
    ]


def _for_a_doubt(app: Host, task: Task, battle: str) -> list[Option]:
    no_losses = partial(record, app, actions.SetRules({"club.no-losses": True}), preview=True)
    return [
        Option("Amend it", partial(amending.amend_one_battle, app, battle), "Its wounds, or the losses"),
        Option("Accept it", partial(accept, app, task.ref, battle=battle), "It stands, with a reason"),
        Option("We record no losses", no_losses, "Change the setting club.no-losses"),
    ]


def _for_a_conflict(app: Host, task: Task) -> list[Option]:
    stands = Option("Accept it", partial(accept, app, task.ref), "It stands, with a reason")
    cause = Option("Fix its cause", partial(app.home.show_entry, task.ref), f"In the history: {task.ways_out[1]}")
    if task.battle_id:  # It is one battle of a season's entry, and an undo would take them all back.
        return [
            Option("Amend it", partial(amending.amend_one_battle, app, task.battle_id), "That one battle"),
            stands,
            cause,
        ]
    return [
        Option("Undo it", partial(undo, app, task.ref), app.campaign.entry(task.ref).summary),
        stands,
        Option("Amend it", partial(amending.amend, app, task.ref), "Put something else in its place"),
        cause,
    ]


def _mark_done(app: Host, task: Task) -> None:
    entry, field = app.campaign.entry(task.ref).id, Control("reason", "What was done")
    ask_and_record(app, task.text, [field], lambda v: actions.Accept(entry, v["reason"] or "Done"), verb="Done")


def ways_out(app: Host, task: Task) -> list[Option]:
    """All that would settle one line of the to-do list."""
    unit, amend = task.unit_id or "", partial(amending.amend, app, task.ref)
    promote = partial(open_for, app, actions.Promote, unit=unit)
    if task.choice:
        choose = partial(open_for, app, actions.Choose, unit=unit or task.army_id or "")
        return [Option("Make the choice", choose, "It counts from when it was earned")]
    if task.kind == "request":
        given = {"ref": str(task.ref)}
        return [
            Option("Agree", partial(record, app, actions.Agree(task.ref), preview=True), "Its effects are shown first"),
            Option("Decline", partial(open_action, app, actions.Decline, given, given), "With a reason"),
        ]
    if task.kind == "roll":
        return [
            Option("Make the roll", partial(rolling.ask_for_rolls, app, [task.army_id], task), "And the army's others")
        ]
    if task.kind == "promotion":
        return [
            Option("Promote one", promote, "It keeps its Exp and stats"),
            Option("Roll again", amend, f"Amend #{task.ref}"),
        ]
    if task.kind == "note":
        return [Option("Mark it done", partial(_mark_done, app, task), "Once the players have settled it")]
    if task.kind == "lookalike" or (task.conflict and task.conflict.kind in ("twin", "repeat")):
        answer = partial(converse, app, partial(_settle_lookalikes, task.ref))
        return [Option("Say whether they are the same", answer, "Both are shown")]
    if task.kind == "pairing":
        see = Option("See the round", partial(app.home.show_entry, task.ref), "A forfeit or a handover settles it too")
        return [Option("Draw it again", amend, f"Amend #{task.ref}"), see]
    if task.kind == "survivor":
        retire = Option("Retire it", partial(record, app, actions.Retire(unit)), "The troop's story ends")
        return [Option("Promote it", promote, "It goes on as an individual"), retire]
    if task.kind in ("dispute", "confirmation") and task.battle_id:
        return _for_agreement(app, task, task.battle_id)
    if task.kind == "doubt" and task.battle_id:
        return _for_a_doubt(app, task, task.battle_id)
    return _for_a_conflict(app, task)


def settle(app: Host, task: Task) -> None:
    """Takes the way out if there is only one, and otherwise asks which."""
    options = ways_out(app, task)
    if len(options) == 1:
        options[0].act()
    else:
        heading = f"Settle the conflict in #{task.ref}" if task.conflict else views.without_rule_ids(task.text)
        app.push_screen(Pick(heading, options))
