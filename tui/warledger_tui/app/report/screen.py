"""The screen for reporting a battle, amending a report, or opening a live battle."""

import contextlib
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer, Input, Label, Static

from warledger import Army, InputError, LedgerError, Receipt, Report, State, Unit
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.base import explained
from warledger_tui.app.dialogs.form import Form, joined
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.live import to_what_is_due
from warledger_tui.app.flows.recording import Action, effects, record
from warledger_tui.app.report import draft as drafts
from warledger_tui.app.report.draft import Draft
from warledger_tui.app.report.grid import Grid
from warledger_tui.app.widgets.fields import Field, TextInput, with_line_breaks
from warledger_tui.tables import stack, text
from warledger_tui.words import safe

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger

PREVIEW_DELAY = 0.1


def new_report(app: "Warledger", *, live: bool = False) -> None:
    state = app.campaign.state()
    if not state.armies:
        raise InputError("there is no army yet", hint="Press a on the roster to add one.")
    app.push_screen(ReportScreen(app.reports.get(live) or drafts.fresh(state, live=live)))


def amend_report(app: "Warledger", ref: int, report: Report) -> None:
    kept, live = app.reports.get((ref, report.name, report.date)), app.campaign.entry(ref).kind == "opening"
    draft = kept or drafts.from_report(app.campaign.state(), ref, report, live=live)
    app.push_screen(ReportScreen(draft, (ref, report.name, report.date)))


class ReportScreen(Screen[None]):
    app: "Warledger"
    HELP = (
        "Tick the armies that played with Space, and untick any unit that stayed at home. On a unit, type the wounds "
        "that it inflicted, then go right to type its losses. Leave out wounds that the target ignored. Armies with "
        "the same team number are one side. Nothing is recorded until you save, and Esc keeps what you typed."
    )
    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("ctrl+s", "save", "Save", priority=True),
        Binding("ctrl+e", "more", "Guests, note", tooltip="Guests, the board and a note", priority=True),
        Binding("escape", "back", "Back"),
        Binding("ctrl+n", "discard", "Throw this report away", show=False),
        Binding("down", "to_grid", "To the grid", show=False),
        Binding("f1", "app.help", "Help"),
    ]

    def __init__(self, draft: Draft, key: object = None) -> None:
        super().__init__()
        self.draft, self.key = draft, draft.live if key is None else key
        self.grid = Grid(draft, self._edited)
        self.inputs = {
            key: TextInput(safe(draft.facts[key]), hint, compact=True, id=key)
            for key, hint in (("name", "optional"), ("date", "today"), ("points", "any"))
        }
        self.preview = Static()
        self._pending: Timer | None = None
        self._then: State | None = None

    def compose(self) -> ComposeResult:
        draft = self.draft
        heading = f"Amend #{draft.amends}" if draft.amends else "Open a live battle" if draft.live else "Battle report"
        yield Static(heading, classes="bar")
        with Horizontal(id="facts"):
            for key, field in self.inputs.items():
                yield from (Label(key.capitalize()), field)
        yield self.grid
        yield VerticalScroll(self.preview, id="preview")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.query_one("#preview").border_title = "What follows"
        self.reload()

    def on_screen_resume(self) -> None:
        self._edited()

    def reload(self) -> None:
        """A unit can be ticked if it is fit now, or was on the day of the battle."""
        state, draft, self._then = self.app.campaign.state(), self.draft, None
        if draft.amends or (state.battles and draft.facts["date"] < state.battles[-1].date.isoformat()):
            with contextlib.suppress(LedgerError):
                self._then = self.app.campaign.state(self._point())
        known = {unit.id for unit in state.units}
        draft.tallies = {unit: cells for unit, cells in draft.tallies.items() if unit in known}
        then = {unit.id: unit for unit in self._then.units} if self._then else {}

        def listed(unit: Unit) -> bool:
            if unit.id in draft.tallies or (unit.id in then and then[unit.id].status == "active"):
                return True
            # A late report can field a unit that was enlisted since, but not a survivor who was still in a troop.
            unborn = self._then and unit.id not in then and self.app.campaign.career(unit.id)[0].label == "Promoted"
            return not unit.gone and not unborn

        units = [then.get(unit.id, unit) for unit in state.units if listed(unit)]
        self.grid.armies = {army: [unit for unit in units if unit.army_id == army.id] for army in state.armies}
        self.grid.lay_out()
        self._edited()

    def _point(self) -> int | str:
        """Just before the battle that is being amended, or the day of a new one."""
        if self.draft.amends is None:
            return self.draft.facts["date"]
        played = self.app.campaign.refs(order="played")
        return played[played.index(self.draft.amends) - 1]

    def _budget(self, army: Army) -> Text:
        units = [unit.id for unit in self.grid.armies[army] if unit.id in self.draft.tallies]
        typed = self.draft.facts["points"].strip()
        points = int(typed) if typed.isdecimal() and len(typed) < 7 else None
        for at in (self._point() if self._then else None, None):
            with contextlib.suppress(LedgerError):
                muster = self.app.campaign.muster(army.id, units, points=points, at=at)
                over = muster.over_budget
                budget = "" if muster.budget is None else f" of {muster.budget}"
                return text(f"{muster.cost}{budget} points{', over budget' * over}", "bold yellow" if over else "dim")
        return Text()

    def on_input_changed(self, event: Input.Changed) -> None:
        key = event.input.id or ""
        if event.value != safe(self.draft.facts[key]):
            self.draft.facts[key], self.draft.touched = with_line_breaks(event.value), True
            self.reload() if key == "date" else self._edited()

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_to_grid(self) -> None:
        self.set_focus(self.grid)

    def _edited(self) -> None:
        if self.draft.touched:
            self.app.reports[self.key] = self.draft
        self.grid.budgets = {army.id: self._budget(army) for army in self.grid.armies if army.id in self.draft.teams}
        self.grid.redraw()
        if self._pending:
            self._pending.stop()
        self._pending = self.set_timer(PREVIEW_DELAY, self.show_preview)

    def _action(self) -> Action:
        campaign, draft = self.app.campaign, self.draft
        draft.facts |= {
            key: with_line_breaks(field.value)
            for key, field in self.inputs.items()
            if field.value != safe(draft.facts[key])
        }
        report = draft.report(campaign.state())
        if draft.amends:
            old = self.key[1] if isinstance(self.key, tuple) else ""
            return partial(
                campaign.amend,
                draft.amends,
                report,
                match={old: draft.facts["name"]} if old and draft.facts["name"] else None,
            )
        return partial(campaign.open_battle if draft.live else campaign.battle, report)

    def show_preview(self) -> None:
        if self.app.screen is not self:
            return
        if not self.draft.teams:
            self.preview.update(text("Go down to the armies, and press Space on each one that played.", "italic"))
            return
        try:
            receipt = self._action()(dry_run=True)
        except LedgerError as error:
            self.preview.update(
                explained(LedgerError(*(replace(p, where="") for p in error.problems), hint=error.hint))
            )
        else:
            unpicked = self.draft.winners is None and not self.draft.live
            heading = "No result yet: w marks the winner. As a draw:" if unpicked else receipt.summary
            heading = heading if receipt.kind else "Nothing is changed yet."
            if self.draft.aimed:
                heading += "\n+N are wounds with a named target, on top of those typed. Amend those from a file."
            self.preview.update(stack(text(heading, "bold"), effects(receipt, units_only=True)))

    def action_save(self) -> None:
        draft = self.draft
        if self.app.screen is not self:
            return
        if draft.winners is None and draft.teams and not draft.live:
            names = {army.id: army.name for army in self.grid.armies}
            options = [
                Option(" & ".join(names.get(m, m) for m in side), partial(self._won, side)) for side in draft.sides()
            ]
            self.app.push_screen(Pick("Who won?", [*options, Option("Nobody: a draw", partial(self._won, []))]))
        else:
            record(self.app, self._action(), preview=bool(draft.amends), seen=True, then=self._saved)

    def _won(self, winners: Sequence[str]) -> None:
        self.draft.winners = list(winners[:1])
        self.action_save()

    def _saved(self, receipt: Receipt) -> None:
        self._forget()
        if self.draft.live and not self.draft.amends:
            self.app.home.show_live(self.app.campaign.state().battle(receipt.ref).id)
        elif not self.draft.amends or receipt.conflicts:
            to_what_is_due(self.app, receipt)

    def action_more(self) -> None:
        draft = self.draft

        def submit(form: Form) -> None:
            v = form.values
            for guest in set(draft.guests) - set(v.names("guests")):
                draft.leave(guest)
            draft.guests, draft.touched = list(dict.fromkeys(v.names("guests"))), True
            draft.teams |= {guest: draft.teams.get(guest, 0) for guest in draft.guests}
            draft.facts |= {"board": v["board"], "note": v["note"]}
            form.finish()
            self.reload()

        fields = [
            Field("guests", "Guests", "opponents with no roster, with commas"),
            Field("board", "Board"),
            Field("note", "Note"),
        ]
        given = {**draft.facts, "guests": joined(draft.guests)}
        self.app.push_screen(Form("More about the battle", fields, submit, verb="Done", given=given))

    def action_back(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
            self.app.say("The report is kept as you left it, until you quit." * (self.key in self.app.reports))

    def action_discard(self) -> None:
        if self.key in self.app.reports:
            self.app.push_screen(
                Ask(
                    "Throw this report away?",
                    "What you typed will be lost.",
                    Answer("y", "Throw it away", self._forget),
                )
            )
        else:
            self._forget()

    def _forget(self) -> None:
        self.app.reports.pop(self.key, None)
        self.draft.touched = False
        if self.app.screen is self:
            self.app.pop_screen()
