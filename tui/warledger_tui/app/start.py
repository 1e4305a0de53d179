"""The first screen: a recent campaign, a new one, or a demo."""

from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer, Static

from warledger_tui import memory
from warledger_tui.app import commands
from warledger_tui.app.commands import Command
from warledger_tui.app.flows import campaigns
from warledger_tui.app.widgets.menu import Menu

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger


class Start(Screen[None]):
    app: "Warledger"
    HELP = "Pick a campaign with the arrows and Enter. A demo is a scratch copy, so nothing done in it is kept."
    BINDINGS = [
        Binding("question_mark", "app.help", "Help"),
        Binding("q", "app.quit", "Quit"),
        Binding("escape", "back", "Back to the campaign", show=False),
    ]

    def compose(self) -> ComposeResult:
        yield Static("Warledger", classes="bar")
        yield Static(
            "Every battle and purchase is kept, so any figure can be explained and any slip put right.", id="welcome"
        )
        yield Menu()
        yield Footer(compact=True)

    def on_mount(self) -> None:
        recent = [
            Command(unquote(p.stem), str(p.parent), partial(campaigns.load, path=p)) for p in memory.known_campaigns()
        ]
        yours: list[Command | str] = ["Your campaigns", *recent, ""] if recent else []
        self.query_one(Menu).offer(*yours, "Start", *commands.START)

    def action_back(self) -> None:
        if self.app.is_open and self.app.screen is self:
            self.app.pop_screen()
