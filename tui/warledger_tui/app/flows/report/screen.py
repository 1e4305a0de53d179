"""The screen for reporting a battle, amending a report, or opening a live battle."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Input, Label, Static

from warledger import (
    Army,
    InputError,
    LedgerError,
    Muster,
    Options,
    Pairing,
    Receipt,
    Refusal,
    Report,
    Unit,
    actions,
    views,
)
from warledger.forms import Control, joined
from warledger.views import ReportDraft
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.base import explained
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.recording import AMENDED_BECAUSE, Amending, effects, record, run
from warledger_tui.app.flows.report.grid import ReportGrid
from warledger_tui.app.host import Host, host_of
from warledger_tui.app.widgets.controls import TextInput, with_line_breaks
from warledger_tui.app.widgets.hints import Hints
from warledger_tui.tables import stack, text
from warledger_tui.words import safe

PREVIEW_DELAY = 0.1


def new_report(app: Host, *, live: bool = False, army: str | None = None) -> None:
    """It starts with the `army` that is selected, by its id, and with the opponent that it is due to play."""
    state = app.campaign.state()
    if not state.armies:
        raise InputError("there is no army yet", hint="Press a on the roster to add one.")
    if (draft := app.reports.get(live)) is None:
        draft = ReportDraft.fresh(state, live=live)
        for playing in views.likely_sides(state, army):
            draft.take_in(state, playing)
    app.push_screen(ReportScreen(draft, live))


def report_a_pairing(app: Host, pairing: Pairing) -> None:
    state, key = app.campaign.state(), pairing.army_ids
    if (draft := app.reports.get(key)) is None:
        draft = ReportDraft.fresh(state)
        for army in pairing.army_ids:
            draft.take_in(state, army)
    app.push_screen(ReportScreen(draft, key, is_a_pairing=True))


def amend_report(app: Host, amending: Amending, report: Report) -> None:
    key, live = (
        (amending.ref, report.name, report.date),
        isinstance(amending.actions[amending.part], actions.OpenBattle),
    )
    draft = app.reports.get(key) or ReportDraft.of(app.campaign.state(), report, amends=amending.ref, live=live)
    app.push_screen(ReportScreen(draft, key, amending))


class ReportScreen(Screen[None]):
    HELP = (
        "Tick the armies that played with Space, and untick any unit that stayed at home. On a unit, type into its "
        "first cell, and go right for the others. Leave out any wounds that the target ignored. Armies with "
        "the same team number are one side. Press s to field a saved list. "
        "Nothing is recorded until you save, and Esc keeps what you typed."
    )
    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("ctrl+s", "save", "Save", priority=True),
        Binding(
            "ctrl+e",
            "more",
            "More",
            tooltip="Guests, a friendly, the board, a note, and why it is amended",
            priority=True,
        ),
        Binding("escape", "back", "Back"),
        Binding("ctrl+n", "discard", "Throw this report away", show=False),
        Binding("down", "to_grid", "To the grid", show=False),
        Binding("f1", "app.help", "Help"),
    ]

    def __init__(
        self, draft: ReportDraft, key: object, amending: Amending | None = None, *, is_a_pairing: bool = False
    ) -> None:
        """Once something has been typed, the draft is kept under `key` until it is saved or thrown away."""
        super().__init__()
        self.draft, self.key, self.amending = draft, key, amending
        self.grid = ReportGrid(draft, lambda: self.host.campaign.state(), self._typed)
        self.inputs = {
            key: TextInput(safe(draft.facts[key]), hint, compact=True, id=key)
            for key, hint in (("name", "optional"), ("date", "today"), ("points", "any"))
        }
        self.preview, self._is_a_pairing = Static(), is_a_pairing
        self.amended_because = ""
        self._opened_with = set() if amending else set(draft.teams)
        self._pending: Timer | None = None

    @property
    def host(self) -> Host:
        return host_of(self)

    def compose(self) -> ComposeResult:
        heading = "Open a live battle" if self.draft.live else "Battle report"
        yield Static(text(f"Amend #{self.amending.ref}" if self.amending else heading), classes="bar")
        with Horizontal(id="facts"):
            for key, field in self.inputs.items():
                yield from (Label(key.capitalize()), field)
        yield self.grid
        yield VerticalScroll(self.preview, id="preview")
        yield Hints()

    def on_mount(self) -> None:
        self.query_one("#preview").border_title = "What follows"
        if self._is_a_pairing:
            self.set_focus(self.grid)
        self.reload()

    def on_screen_resume(self) -> None:
        self._edited()

    def reload(self) -> None:
        armies = self.draft.candidates(self.host.campaign)
        # A report that opens with its armies ticked has them at the top.
        self.grid.armies = dict(sorted(armies.items(), key=lambda army: army[0].id not in self._opened_with))
        self.grid.lay_out()
        self._edited()

    def _budget(self, army: Army) -> Text:
        muster = self.draft.muster(self.host.campaign, army)
        if muster is None:
            return Text()
        total = f"{muster.cost} points" if muster.budget is None else f"{muster.cost} of {muster.budget} points"
        return text(f"{total}, over budget", "bold yellow") if muster.over_budget else text(total, "dim")

    def on_input_changed(self, event: Input.Changed) -> None:
        key = event.input.id or ""
        if event.value == safe(self.draft.facts[key]):
            return
        self.draft.facts[key] = with_line_breaks(event.value)
        self._keep()
        if key == "date":
            self.reload()
        else:
            self._edited()

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_to_grid(self) -> None:
        self.set_focus(self.grid)

    def _keep(self) -> None:
        self.host.reports[self.key] = self.draft

    def _typed(self) -> None:
        self._keep()
        self._edited()

    def _edited(self) -> None:
        self.grid.budgets = {army.id: self._budget(army) for army in self.grid.armies if army.id in self.draft.teams}
        self.grid.redraw()
        if self._pending:
            self._pending.stop()
        self._pending = self.set_timer(PREVIEW_DELAY, self.show_preview)

    def _action(self) -> actions.Battle | actions.OpenBattle:
        """A field's last keys may not have been announced yet."""
        for key, field in self.inputs.items():
            if field.value != safe(self.draft.facts[key]):
                self.draft.facts[key] = with_line_breaks(field.value)
        return self.draft.action(self.host.campaign.state())

    def _previewed(self) -> Receipt:
        """Any question is asked on saving. Meanwhile it is shown as a battle of its own, in the order of the dates."""
        action = replace(self._action(), force=True)
        return run(self.host, action, self.amending, dry_run=True, answers={"order": "by-date"})

    def _needs_a_result(self) -> bool:
        return self.draft.winners is None and not (self.draft.live or self.draft.is_scored(self.host.campaign.state()))

    def show_preview(self) -> None:
        if self.host.screen is not self or self.host.is_working:
            return
        if not self.draft.teams:
            self.preview.update(text("Go down to the armies, and press Space on each one that played.", "italic"))
            return
        try:
            receipt = self._previewed()
        except LedgerError as error:
            placeless = (replace(problem, where="") for problem in error.problems)
            self.preview.update(explained(LedgerError(*placeless, hint=error.hint)))
        else:
            unpicked = self._needs_a_result()
            heading = "No result yet: w marks the winner. As a draw:" if unpicked else receipt.summary
            heading = heading if receipt.kind else "Nothing is changed yet."
            if len(self.draft.teams) == 1 and not self.amending:
                heading = f"Go down to its opponent, and press Space.\n{heading}"
            if self.draft.stakes:
                heading += f"\nAt stake: {', '.join(self.draft.stakes)}"
            if self.draft.aimed:
                heading += "\n+N are wounds with a named target, on top of those typed. On a unit, a amends them."
            self.preview.update(stack(text(heading, "bold"), effects(self.host, receipt, units_only=True)))

    def action_save(self) -> None:
        draft = self.draft
        if self.host.screen is not self:
            return
        if self._needs_a_result() and draft.teams:
            names = {army.id: army.name for army in self.grid.armies}
            options = [
                Option(" & ".join(names.get(member, member) for member in side), partial(self._won, side))
                for side in draft.sides()
            ]
            self.host.push_screen(Pick("Who won?", [*options, Option("Nobody: a draw", partial(self._won, []))]))
        else:
            self._go_to_any_fault()
            record(
                self.host,
                self._action(),
                amends=self.amending,
                options=Options(note=self.amended_because or None),
                preview=bool(self.amending),
                warnings_seen=True,
                then=self._saved,
            )

    def _go_to_any_fault(self) -> None:
        """So that the field or unit is under the cursor when the message about it is closed."""
        try:
            self._previewed()
        except LedgerError as error:
            typed = {key: field.value for key, field in self.inputs.items()}
            units = (row for row in self.grid.items if isinstance(row, Unit))
            if unit := views.unit_at_fault(error.problems[0], units):
                self.set_focus(self.grid)
                self.grid.go(self.grid.items.index(unit))
            elif not isinstance(error, Refusal) and (key := views.field_at_fault(error.problems[0], typed)):
                self.set_focus(self.inputs[key])

    def action_aimed(self) -> None:
        unit, draft, state = self.grid.current, self.draft, self.host.campaign.state()
        own = {
            f"wound{n}": wound for n, wound in enumerate(draft.aimed) if isinstance(unit, Unit) and wound.by == unit.id
        }
        if not own:
            raise InputError("this row has no wounds with a named target")

        def submit(form: Form) -> None:
            counts = {key: form.values.count(key) or 0 for key in own}
            amended = (replace(one, count=counts.get(f"wound{n}", one.count)) for n, one in enumerate(draft.aimed))
            draft.aimed = [wound for wound in amended if wound.count]
            form.finish()
            self._typed()

        fields = [
            Control(
                key,
                f"{'Ignored by' if wound.ignored else 'On'} {state.unit(wound.target).name}",
                "none",
                str(wound.count),
            )
            for key, wound in own.items()
        ]
        given = {key: str(wound.count) for key, wound in own.items()}
        self.host.push_screen(Form("Wounds with a named target", fields, submit, verb="Done", given=given))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        state = self.host.campaign.state()
        if action == "stakes":
            return "stakes" in views.features_in_use(state.rules) or bool(self.draft.stakes)
        if action == "saved_list":
            return bool(state.lists)
        return action != "gains" or any(self.draft.gainable(state, army) for army in state.armies[:1])

    def action_gains(self) -> None:
        row, draft = self.grid.current, self.draft
        if not isinstance(row, Army | Unit) or row.id not in (*draft.teams, *draft.lines):
            raise InputError("only an army or a unit that is ticked can gain anything")
        labels = {name: views.capitalised(name) for name in draft.gainable(self.host.campaign.state(), row)}
        labels["exp"] = "Exp for each unit" if isinstance(row, Army) else "Exp"

        def submit(form: Form) -> None:
            draft.gains[row.id] = {name: amount for name in labels if (amount := form.values.whole(name))}
            form.finish()
            self._typed()

        given = {name: str(amount) for name, amount in draft.gains.get(row.id, {}).items()}
        fields = [Control(name, label, "besides what the rules give") for name, label in labels.items()]
        self.host.push_screen(Form(f"What {row.name} gained", fields, submit, verb="Done", given=given))

    def action_stakes(self) -> None:
        def toggle(stake: str) -> None:
            stakes = self.draft.stakes
            self.draft.stakes = [one for one in stakes if one != stake] if stake in stakes else [*stakes, stake]
            self._typed()

        state = self.host.campaign.state()
        holders = {name: army.name for army in state.armies for name in army.traits}
        options = [
            Option(
                f"[{'x' if name in self.draft.stakes else ' '}] {name}",
                partial(toggle, name),
                holders.get(name, "nobody's"),
            )
            for name in self.draft.stakeable(state)
        ]
        if not options:
            raise InputError("none of the armies that are ticked has anything to stake")
        self.host.push_screen(Pick("What does the winner take?", options))

    def action_saved_list(self) -> None:
        def take(saved: Muster) -> None:
            self.draft.take_in(self.host.campaign.state(), saved.army, saved.name)
            self.inputs["points"].value = self.draft.facts["points"]
            self._keep()
            self.reload()

        playing = {army.name for army in self.grid.armies if army.id in self.draft.teams}
        every = sorted(views.saved_lists(self.host.campaign), key=lambda saved: saved.army not in playing)
        options = [Option(f"{one.army}: {one.name}", partial(take, one), views.list_in_brief(one)) for one in every]
        self.host.push_screen(Pick("Field which list?", options))

    def _won(self, winners: Sequence[str]) -> None:
        self.draft.winners = list(winners[:1])
        self.action_save()

    def _saved(self, receipt: Receipt) -> None:
        self._forget()
        if self.draft.live and not self.draft.amends:
            self.host.home.show_live(self.host.campaign.state().battle(receipt.ref).id)
        elif (
            not self.draft.amends
            or receipt.conflicts
            or any(task.table for task in views.tasks_from(self.host.campaign, receipt))
        ):
            self.host.home.show_what_is_due(receipt, is_a_pairing=self._is_a_pairing)

    def action_more(self) -> None:
        draft = self.draft

        def submit(form: Form) -> None:
            v = form.values
            for guest in set(draft.guests) - set(v.names("guests")):
                draft.leave(guest)
            draft.guests = list(dict.fromkeys(v.names("guests")))
            draft.teams |= {guest: draft.teams.get(guest, 0) for guest in draft.guests}
            draft.facts |= {"board": v["board"], "note": v["note"]}
            draft.kind = v["kind"]
            self.amended_because = v[AMENDED_BECAUSE.key]
            form.finish()
            self._keep()
            self.reload()

        fields = [
            Control("guests", "Guests", "opponents with no roster, with commas"),
            Control("board", "Board"),
            Control("note", "Note"),
            Control("kind", "It was", options={"": "a league game", "friendly": "a friendly", "forfeit": "a forfeit"}),
            *([AMENDED_BECAUSE] if self.amending else []),
        ]
        given = {
            **draft.facts,
            "guests": joined(draft.guests),
            "kind": draft.kind,
            AMENDED_BECAUSE.key: self.amended_because,
        }
        self.host.push_screen(Form("More about the battle", fields, submit, verb="Done", given=given))

    def action_back(self) -> None:
        if self.host.screen is self:
            self.host.pop_screen()
            self.host.say("The report is kept as you left it, until you quit." if self.key in self.host.reports else "")

    def action_discard(self) -> None:
        if self.key in self.host.reports:
            answer = Answer("y", "Throw it away", self._forget)
            self.host.push_screen(Ask("Throw this report away?", "What you typed will be lost.", answer))
        else:
            self._forget()

    def _forget(self) -> None:
        self.host.reports.pop(self.key, None)
        if self.host.screen is self:
            self.host.pop_screen()
