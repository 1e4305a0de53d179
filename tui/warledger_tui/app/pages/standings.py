"""The league tables, honours and head-to-head results."""

from collections.abc import Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

import warledger
from warledger import Standing, Standings, views
from warledger.forms import Control
from warledger_tui import layout, league_layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import commands
from warledger_tui.app.flows.controls import season_control
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.widgets import panes
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane
from warledger_tui.tables import stack, text


class StandingsPage(Page):
    TAB = "standings"
    HELP = (
        "The league table, and how the selected army came by its place. "
        "League points and tie-breaks are settings, under league on the Rules page."
    )
    BINDINGS = [
        Binding("y", "why", "Why", tooltip="How the selected army came by its place"),
        Binding("s", "season", "Season", tooltip="One season, all time, or the days between two dates"),
        Binding("e", "league", "League", tooltip="Begin a season, pair a round, or award points"),
        Binding("enter", "battles", "Battles"),
        next_pane_key("Next pane", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = Lines(self._row, header=self._heads, moved=self.selection_moved)
        self.list.empty = "No armies yet. Press 1 for the roster, and a to add one."
        self.table, self.others, self.why = Pane("", self.list, id="league"), TextPane(), TextPane()
        self.tables = Standings((), (), (), ())
        self.chosen: dict[str, str] | None = None

    def compose(self) -> ComposeResult:
        yield from (panes.lists(self.table, self.others), panes.details(self.why))

    @property
    def given(self) -> dict[str, str]:
        return {"army": self.campaign.army(row.name).id} if (row := self.list.current) else {}

    @property
    def period(self) -> dict[str, str]:
        """The arguments of `standings`: the current season, until something else is chosen that is still there."""
        state = self.campaign.state()
        if self.chosen is not None and self.chosen.get("season", "") in ("", *(season.id for season in state.seasons)):
            return self.chosen
        return {"season": season.id} if (season := views.current_season(state)) else {}

    def reload(self) -> None:
        state, period = self.campaign.state(), self.period
        headings = ["All time"] if state.seasons else ["Standings"]
        if "season" in period:
            season = state.season(period["season"])
            headings = [f"{season.name}. Champions: {league_layout.champions(season)}" if season.ended else season.name]
        if dates := " ".join(f"{key} {value}" for key, value in period.items() if key != "season"):
            headings.append(f"Battles {dates}")
        self.tables = warledger.standings(state, **period)
        self.table.entitle(" · ".join(headings))
        self.list.show(self.tables.armies)
        others = league_layout.players_and_honours(self.tables)
        nothing = text("No battles yet. Press b to report one.", "italic")
        self.others.show("Players and honours", stack(*others) if state.battles else nothing)
        self.selection_moved()

    def describe(self) -> None:
        if (row := self.list.current) is None:
            self.why.show("Why", "")
            return
        state, season = self.campaign.state(), self.period.get("season")
        met = [one for one in self.tables.head_to_head if row.name in (one.army, one.opponent)]
        trail: RenderableType = text(
            "A place is explained for a season or for all time. Press s to clear the dates.", "dim"
        )
        if self.period.keys() <= {"season"}:
            steps = self.campaign.why(self.given["army"], "place", season=season)
            trail = league_layout.place(state.season(season).name if season else "All time", steps)
        self.why.show(f"Why {row.name} is there", stack(trail, "", *league_layout.head_to_head(met)))

    def _figure_heads(self) -> list[Text]:
        """Without the mark that aligns each to the right."""
        return [text(head)[1:] for head in league_layout.standing_heads(self.tables)]

    def _line(self, width: int, place: object, name: object, figures: Sequence[object]) -> Text:
        widths = (-head.cell_len - 1 for head in self._figure_heads())
        return columns(width, (place, -2), ("", 1), (name, 0), *zip(figures, widths, strict=True))

    def _heads(self, width: int) -> Text:
        return self._line(width, "", "Army", self._figure_heads())

    def _row(self, row: Standing, width: int) -> Text:
        *figures, points = league_layout.standing_figures(self.tables, row)
        return self._line(width, row.place, row.name, [*figures, text(points, "bold")])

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
        self.go_to(self.list if self.has_class("in-details") else self.why.focus_target)

    def action_league(self) -> None:
        commands.offer(self.host, "The league", commands.LEAGUE)

    def action_battles(self) -> None:
        state = self.campaign.state()

        def show(battle: warledger.Battle) -> None:
            self.host.push_screen(Ask("As fielded", layout.battle(self.campaign, state, battle)))

        options = [Option(f"{one.date} {one.name}", partial(show, one), one.result) for one in reversed(state.battles)]
        self.host.push_screen(Pick("Battles", options))
