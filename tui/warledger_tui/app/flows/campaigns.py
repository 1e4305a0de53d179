"""Starting, opening, copying, merging and checking campaigns."""

import re
from functools import partial
from pathlib import Path

import warledger
import warledger_demo
from warledger import Campaign, Checkup, LedgerError, Unanswered, actions, views
from warledger.forms import Control, Values
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.base import explained
from warledger_tui.app.dialogs.conversation import Conversation, converse, work
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.questions import Questions
from warledger_tui.app.flows.controls import DATE_ORDER, DAY_FIRST, file_control
from warledger_tui.app.flows.recording import Merge, ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.words import checkup_lines

LOCK_SECONDS = 3


def load(app: Host, path: str | Path) -> None:
    work(app, "Opening", partial(opened, path), app.use, partial(show_open_error, app, path))


def opened(path: str | Path) -> Campaign:
    # Without following, a read can neither fail nor see the ledger move halfway through drawing a page.
    campaign = warledger.open(path, lock_timeout=LOCK_SECONDS, follow=False)
    campaign.todo()  # The roster needs it, and with it the whole replay, which is not for the thread that draws.
    return campaign


def show_open_error(app: Host, path: str | Path, error: LedgerError) -> None:
    repair = Answer("r", "Repair it, keeping the original", partial(converse, app, partial(_repair, path)))
    app.push_screen(
        Ask(error.title, explained(error), *([repair] if isinstance(error, warledger.DamagedLedger) else []))
    )


async def _repair(path: str | Path, conversation: Conversation) -> None:
    app, answers, checkup = conversation.app, dict[str, str](), None
    while checkup is None:
        try:
            checkup = await conversation.work("Repairing", partial(warledger.repair, path, answers=answers, by=app.by))
        except Unanswered as error:
            if (more := await conversation.ask(Questions(error.questions))) is None:
                return
            answers |= more
    if await conversation.ask(Ask("Repaired", "\n".join(checkup_lines(checkup)), Answer("enter", "Open it"))):
        load(app, path)


def demo(app: Host, rules: str) -> None:
    work(app, "Playing the demo's season", partial(warledger_demo.build, rules=rules), app.use)


def _made(app: Host, form: Form, campaign: Campaign) -> None:
    form.finish()
    load(app, campaign.path or "")


def new(app: Host, rules: str = "warzone") -> None:
    """`rules` is the preset that the form starts on, or empty for a rules file."""

    def fields(v: Values) -> list[Control]:
        own_file = [Control("own", "Rules file", type="file")] if v.get("rules") == "" else []
        return [
            Control("name", "Name", "such as Thursday League"),
            Control(
                "rules",
                "Rules",
                options={name: preset.title for name, preset in views.PRESET_WORDS.items()} | {"": "our own file"},
            ),
            *own_file,
            Control("file", "Save as", "optional; otherwise in your data folder", type="file"),
        ]

    def submit(form: Form) -> None:
        v = form.values
        name, chosen = v.needed("name", "fill in a name"), v["rules"] or v.needed("own", "fill in the rules file")
        # A title may hold what a file's name cannot, and must not be taken for a path.
        stem = re.sub(r"[^\w '-]", "-", name)[:60]
        job = partial(warledger.create, v["file"] or stem, rules=chosen, name=name, by=app.by)
        work(app, "Starting", job, partial(_made, app, form), form.fail)

    app.push_screen(Form("A new campaign", fields, submit, verb="Start", given={"rules": rules}))


def open_file(app: Host) -> None:
    def submit(form: Form) -> None:
        path = form.values.needed("file", "fill in the file")
        form.action_back()
        load(app, path)

    app.push_screen(Form("Open a ledger", [file_control("a .jsonl file")], submit, verb="Open"))


def save_copy(app: Host) -> None:
    def copied(form: Form, copy: Campaign) -> None:
        form.finish()
        app.push_screen(
            Ask("Copied", str(copy.path), Answer("o", "Open the copy", partial(load, app, copy.path or "")), done=True)
        )

    def submit(form: Form) -> None:
        work(
            app,
            "Copying",
            partial(app.campaign.copy, form.values.needed("file", "fill in the file")),
            partial(copied, form),
            form.fail,
        )

    app.push_screen(Form("Save a copy", [file_control("such as copy.jsonl")], submit))


def merge(app: Host) -> None:
    def make(v: Values) -> Merge:
        return Merge(v.needed("file", "fill in the file"))

    ask_and_record(app, "Merge another copy", [file_control("the other ledger")], make, preview=True)


def import_battles(app: Host) -> None:
    def make(v: Values) -> actions.Battle:
        return actions.Battle(v.needed("file", "fill in the file"), day_first=DAY_FIRST[v["order"]])

    fields = [file_control("a TOML report, or a spreadsheet of results"), DATE_ORDER]
    ask_and_record(app, "Import battles", fields, make, preview=True, then=app.home.show_what_is_due)


def verify(app: Host) -> None:
    if (path := app.campaign.path) is None:
        raise warledger.InputError("the demo has no file to check")

    def checked(checkup: Checkup) -> None:
        app.push_screen(Ask(str(path), "\n".join(checkup_lines(checkup))))

    work(app, "Checking", partial(warledger.verify, path), checked)


def record_as(app: Host) -> None:
    def submit(form: Form) -> None:
        app.by = form.values["by"] or None
        form.finish()
        app.say(f"Entries will be recorded by {app.by or app.campaign.by or 'nobody in particular'}.")

    players = [player.name for player in app.campaign.state().players]
    name = Control("by", "Name", "it goes on each entry", app.by or "", suggestions=players)
    app.push_screen(Form("Who is at the laptop?", [name], submit))
