"""The league tables, honours and head-to-head results."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

import warledger
from warledger import views
from warledger.forms import Control
from warledger_tui import layout, league_layout, tables
from warledger_tui.app.dialogs.ask import Ask, ScrollPane
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import commands, league
from warledger_tui.app.flows.controls import season_control
from warledger_tui.app.pages.base import Page


class StandingsPage(Page):
    TAB = "standings"
    HELP = "League points and tie-breaks are settings, under league on the Rules page."
    BINDINGS = [
        Binding("s", "season", "Season", tooltip="One season, all time, or the days between two dates"),
        Binding("y", "why", "Why", tooltip="How an army came by its place"),
        Binding("e", "league", "League", tooltip="Begin a season, pair a round, or award points"),
        Binding("enter", "battles", "Battles"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tables = Static()
        self.main = ScrollPane(self.tables)
        self.chosen: dict[str, str] | None = None

    def compose(self) -> ComposeResult:
        yield self.main

    @property
    def period(self) -> dict[str, str]:
        """The arguments of `standings`: the current season, until something else is chosen that is still there."""
        state = self.campaign.state()
        if self.chosen is not None and self.chosen.get("season", "") in ("", *(season.id for season in state.seasons)):
            return self.chosen
        return {"season": season.id} if (season := views.current_season(state)) else {}

    def reload(self) -> None:
        state, period = self.campaign.state(), self.period
        if not state.battles:
            self.tables.update(tables.text("No battles yet. Press b to report one.", "italic"))
            return
        headings = ["All time"] if state.seasons else []
        if "season" in period:
            season = state.season(period["season"])
            headings = [f"{season.name}. Champions: {league_layout.champions(season)}" if season.ended else season.name]
        if dates := " ".join(f"{key} {value}" for key, value in period.items() if key != "season"):
            headings.append(f"Battles {dates}")
        found = league_layout.standings(warledger.standings(state, **period))
        self.tables.update(tables.stack(*(tables.text(heading, "bold yellow") for heading in headings), found))

    def action_season(self) -> None:
        def submit(form: Form) -> None:
            chosen = {key: value for key, value in form.values.items() if value}
            warledger.standings(self.campaign.state(), **chosen)
            self.chosen = chosen
            form.finish()
            self.reload()

        fields = [Control("since", "First day", "such as 2026-01-01; or none"), Control("until", "Last day")]
        if (state := self.campaign.state()).seasons:
            fields.insert(0, season_control(state, "Season", "all time"))
        self.host.push_screen(Form("A season", fields, submit, verb="Show", given=self.period))

    def action_why(self) -> None:
        league.explain_place(self.host, self.period.get("season"))

    def action_league(self) -> None:
        commands.offer(self.host, "The league", commands.LEAGUE)

    def action_battles(self) -> None:
        state = self.campaign.state()

        def show(battle: warledger.Battle) -> None:
            self.host.push_screen(Ask("As fielded", layout.battle(self.campaign, state, battle)))

        options = [Option(f"{one.date} {one.name}", partial(show, one), one.result) for one in reversed(state.battles)]
        self.host.push_screen(Pick("Battles", options))
