"""What is needed during a game: the open battles, and the calculators."""

from functools import partial

from textual.app import ComposeResult

from warledger_tui.app.flows import commands
from warledger_tui.app.host import Host
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.command_menu import Command, CommandMenu
from warledger_tui.app.widgets.panes import Pane


def _resume(battle: str, app: Host) -> None:
    app.home.show_live(battle)


class PlayPage(Page):
    TAB = "play"
    HELP = (
        "A live battle is logged wound by wound, and awards its Exp when it is closed. The calculators record nothing."
    )

    def __init__(self) -> None:
        super().__init__()
        self.main = self.menu = CommandMenu()

    def compose(self) -> ComposeResult:
        yield Pane("During a game", self.menu)

    def reload(self) -> None:
        state = self.campaign.state()
        still_open = (battle for battle in state.battles if battle.status == "open")
        playing = [Command(battle.name, battle.result, partial(_resume, battle.id)) for battle in still_open]
        rows: list[Command | str] = ["Live battles", *playing, commands.OPEN_LIVE]
        if tools := commands.calculators_for(state.rules):
            rows += ["", "Calculators", *tools]
        self.menu.offer(*rows)
