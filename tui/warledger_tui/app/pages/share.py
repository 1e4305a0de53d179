"""Everything that leaves the campaign: as a file, or to phones."""

from textual.app import ComposeResult

from warledger import views
from warledger_tui.app.flows import commands
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.command_menu import CommandMenu
from warledger_tui.app.widgets.panes import Pane


class SharePage(Page):
    TAB = "share"
    HELP = (
        "Pages to print are single HTML files. To share a campaign, give someone a copy to record in, "
        "and merge it back: nothing is lost or doubled."
    )

    def __init__(self) -> None:
        super().__init__()
        self.main = self.menu = CommandMenu()
        self.pane = Pane("Print and share", self.menu)

    def compose(self) -> ComposeResult:
        yield self.pane

    def reload(self) -> None:
        ledger = views.Verbatim(self.campaign.path) if self.campaign.path else "This demo has no file"
        self.menu.offer(
            "To print",
            *commands.PRINTING,
            "",
            "Phones",
            *commands.PHONES,
            "",
            "Files",
            *commands.FILES,
            "",
            ledger,
            *commands.COPIES,
        )
