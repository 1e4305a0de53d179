"""The league tables, honours and head-to-head results."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

import warledger
from warledger_tui import layout, tables
from warledger_tui.app.dialogs.ask import Ask, Reader
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.fields import Field


class StandingsPage(Page):
    TAB = "standings"
    HELP = "League points and tie-breaks are settings, under league on the Rules page. Wounds are for, then against."
    BINDINGS = [
        Binding("s", "season", "Season", tooltip="Only the battles between two dates"),
        Binding("enter", "battles", "Battles"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tables = Static()
        self.main = Reader(self.tables)
        self.season: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        yield self.main

    def reload(self) -> None:
        state = self.campaign.state()
        if not state.battles:
            self.tables.update(tables.text("No battles yet. Press b to report one.", "italic"))
            return
        dates = " ".join(f"{key} {value}" for key, value in self.season.items())
        found = tables.standings(warledger.standings(state, **self.season))
        self.tables.update(tables.stack(tables.text(f"Battles {dates}", "bold yellow"), found) if dates else found)

    def action_season(self) -> None:
        def submit(form: Form) -> None:
            season = {key: value for key, value in form.values.items() if value}
            warledger.standings(self.campaign.state(), **season)
            self.season = season
            form.finish()
            self.reload()

        fields = [Field("since", "First day", "such as 2026-01-01; or none"), Field("until", "Last day")]
        self.host.push_screen(Form("A season", fields, submit, verb="Show", given=self.season))

    def action_battles(self) -> None:
        state = self.campaign.state()

        def show(battle: warledger.Battle) -> None:
            self.host.push_screen(Ask("As fielded", layout.battle(self.campaign, state, battle)))

        options = [Option(f"{one.date} {one.name}", partial(show, one), one.result) for one in reversed(state.battles)]
        self.host.push_screen(Pick("Battles", options))
