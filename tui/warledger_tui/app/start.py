"""The first screen: a recent campaign, a new one, or a demo."""

from functools import partial
from urllib.parse import unquote

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from warledger_tui import memory
from warledger_tui.app.flows import campaigns, commands
from warledger_tui.app.host import Host, host_of
from warledger_tui.app.widgets.command_menu import Command, CommandMenu
from warledger_tui.app.widgets.hints import Hints
from warledger_tui.app.widgets.panes import Pane


class Start(Screen[None]):
    HELP = "Pick a campaign with the arrows and Enter. A demo is a scratch copy, so nothing done in it is kept."
    BINDINGS = [
        Binding("question_mark", "app.help", "Help"),
        Binding("q", "app.quit", "Quit"),
        Binding("escape", "back", "Back to the campaign", show=False),
    ]

    @property
    def host(self) -> Host:
        return host_of(self)

    def compose(self) -> ComposeResult:
        yield Static("Warledger", classes="bar")
        yield Static(
            "Every battle and purchase is kept, so any figure can be explained and any slip put right.", id="welcome"
        )
        yield Pane("Start", CommandMenu())
        yield Hints()

    def on_mount(self) -> None:
        paths = memory.known_campaigns()
        recent = [Command(unquote(path.stem), str(path.parent), partial(campaigns.load, path=path)) for path in paths]
        yours: list[Command | str] = ["Your campaigns", *recent, ""] if recent else []
        self.query_one(CommandMenu).offer(
            *yours,
            "Start a campaign",
            *commands.NEW_UNDER_A_PRESET,
            commands.OWN_RULES,
            commands.OPEN,
            "",
            "Look around first",
            *commands.DEMOS,
        )

    def action_back(self) -> None:
        if self.host.is_open and self.host.screen is self:
            self.host.pop_screen()
