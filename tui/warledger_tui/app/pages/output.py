"""Everything that leaves the campaign: as a file, or to phones."""

from textual.app import ComposeResult

from warledger_tui.app.flows import commands
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.command_list import CommandList


class OutputPage(Page):
    TAB = "output"
    HELP = (
        "Pages to print are single HTML files. To share a campaign, give someone a copy to record in, "
        "and merge it back: nothing is lost or doubled."
    )

    def __init__(self) -> None:
        super().__init__()
        self.main = self.menu = CommandList()

    def compose(self) -> ComposeResult:
        yield self.menu

    def reload(self) -> None:
        self.menu.offer(str(self.campaign.path or "This demo has no file"), *commands.OUTPUT)
