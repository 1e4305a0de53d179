"""The season's rounds, the latest first, and who has still to play."""

from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from warledger import InputError, actions, views
from warledger.views import RoundGame
from warledger_tui import layout, league_layout
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.flows import amending, commands, league
from warledger_tui.app.flows.actions import open_action, open_for
from warledger_tui.app.flows.report.screen import report_a_pairing
from warledger_tui.app.pages import replay_panes
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.widgets import cards, panes
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane
from warledger_tui.tables import stack, text


class Caption(NamedTuple):
    """A round's heading, or an army that has no game in it."""

    subject: Text
    detail: str = ""


class RoundPage(Page):
    TAB = "round"
    HELP = (
        "Enter on a game that is still to play opens its report, filled in. On one that has been played, it shows the "
        "battle, to confirm, dispute or amend. A report settles its pairing however it is recorded, and however late."
    )
    BINDINGS = [
        Binding("enter", "open", "Report"),
        Binding("p", "pair", "Pair", tooltip="Pair the next round"),
        Binding("f", "forfeit", "Forfeit"),
        Binding("c", "confirm", "Confirm"),
        Binding("d", "dispute", "Dispute"),
        Binding("w", "screen.digest", "Digest", tooltip="The club night as text for a chat"),
        Binding("e", "league", "More", tooltip="End the season, award points, or retire an army"),
        next_pane_key("The game"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = Lines(
            self._row, moved=self.selection_moved, chosen=self.action_open, skip=lambda row: isinstance(row, Caption)
        )
        self.list.empty = "No round has been drawn. Press p to pair one."
        self.pane, self.detail = Pane("", self.list), TextPane()
        self._rounds: list[str] = []

    def compose(self) -> ComposeResult:
        yield from (panes.lists(self.pane), panes.details(self.detail))

    def reload(self) -> None:
        state, rows = self.campaign.state(), list[RoundGame | Caption]()
        season, rounds = views.current_season(state), views.current_rounds(state)
        for drawn in reversed(rounds):
            rows += [Caption(text(league_layout.round_title(state, drawn), "bold cyan")), *views.games(state, drawn)]
            rows += [Caption(text(f"  {army}", "dim"), why) for army, why in league_layout.without_a_game(drawn)]
        about = "These rounds are in no season. Press e to begin one."
        if season:
            about = (
                f"{season.name} has ended. Champions: {league_layout.champions(season)}"
                if season.ended
                else f"{season.name}, since {season.begun}"
            )
        self.pane.entitle(about)
        has_a_new_round, self._rounds = self._rounds != (ids := [drawn.id for drawn in rounds]), ids
        self.list.show(rows, 1 if has_a_new_round else None)
        self.selection_moved()

    def describe(self) -> None:
        state, game = self.campaign.state(), self.list.current
        if not isinstance(game, RoundGame):
            self.detail.show("The game", "")
        elif game.battle:
            self.detail.show(
                game.title, stack(game.progress, "", *replay_panes.about(self.campaign.entry(game.battle.ref)))
            )
        else:
            armies = map(state.army, game.pairing.army_ids)
            parts = (
                part for army in armies for part in ("", text(army.name, "bold"), cards.army_card(self.campaign, army))
            )
            self.detail.show(game.title, stack(text("Still to play. Enter reports it.", "yellow"), *parts))

    @staticmethod
    def _row(row: RoundGame | Caption, width: int) -> Text:
        if isinstance(row, Caption):
            detail = [(text(row.detail, "dim"), width // 2 - 1)] if row.detail else []
            return columns(width, (row.subject, 0), *detail)
        is_disputed = row.battle and row.battle.agreement == "disputed"
        style = "bold red" if is_disputed else "" if row.battle else "bold yellow"
        return columns(width, (f"  {row.title}", 0), ("", 1), (text(row.progress, style), width // 2 - 1))

    def _game(self) -> RoundGame:
        if not isinstance(game := self.list.current, RoundGame):
            raise InputError("there is no game yet", hint="Press p to pair a round.")
        return game

    @property
    def given(self) -> dict[str, str]:
        game = self.list.current
        return {"battle": game.battle.id} if isinstance(game, RoundGame) and game.battle else {}

    def _reported(self) -> dict[str, str]:
        if not self.given:
            raise InputError(f"{self._game().title} has not been reported")
        return self.given

    def action_open(self) -> None:
        self.host.safely(self._open)

    def _open(self) -> None:
        game, app = self._game(), self.host
        if game.battle is None:
            report_a_pairing(app, game.pairing)
            return
        answers = (
            Answer("c", "Confirm", partial(open_for, app, actions.Confirm, **self.given)),
            Answer("d", "Dispute", partial(open_for, app, actions.Dispute, **self.given)),
            Answer("a", "Amend", partial(amending.amend_one_battle, app, game.battle.id)),
        )
        app.push_screen(
            Ask(game.title, layout.battle(self.campaign, self.campaign.state(), game.battle), *answers, done=True)
        )

    def action_pair(self) -> None:
        open_action(self.host, actions.PairRound)

    def action_forfeit(self) -> None:
        if (game := self._game()).battle:
            raise InputError(f"{game.title} has been reported")
        league.forfeit(self.host, game.pairing.armies)

    def action_confirm(self) -> None:
        open_for(self.host, actions.Confirm, **self._reported())

    def action_dispute(self) -> None:
        open_for(self.host, actions.Dispute, **self._reported())

    def action_league(self) -> None:
        commands.offer(self.host, "The league", commands.LEAGUE)
