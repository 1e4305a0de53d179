"""What is needed during a game: the open battles, and the calculators."""

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from warledger_tui.app import commands
from warledger_tui.app.commands import Command
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.menu import Menu

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger


def _resume(battle: str, app: "Warledger") -> None:
    app.home.show_live(battle)


class TablePage(Page):
    TAB = "table"
    HELP = (
        "A live battle is logged wound by wound, and awards its Exp when it is closed. The calculators record nothing."
    )

    def __init__(self) -> None:
        super().__init__()
        self.main = self.menu = Menu()

    def compose(self) -> ComposeResult:
        yield self.menu

    def reload(self) -> None:
        state = self.campaign.state()
        playing = [Command(b.name, b.result, partial(_resume, b.id)) for b in state.battles if b.status == "open"]
        tools = (
            (*commands.FORTY_K, *commands.WARZONE) if state.rules.shooting else (*commands.WARZONE, *commands.FORTY_K)
        )
        self.menu.offer("Live battles", *playing, commands.OPEN_LIVE, "", "Calculators", *tools)
