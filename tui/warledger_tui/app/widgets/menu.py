"""A list of things to do."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.binding import Binding

from warledger_tui.app.commands import Command
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import text

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger


class Menu(Lines[Command | str]):
    """A row that is text is a heading."""

    app: "Warledger"
    BINDINGS = [Binding("enter", "run", "Open")]

    def __init__(self) -> None:
        super().__init__(self._row, chosen=self.action_run, skip=lambda row: isinstance(row, str))

    def offer(self, *rows: Command | str) -> None:
        self.show(rows)
        self.go(self.cursor)

    @staticmethod
    def _row(row: Command | str, width: int) -> Text:
        if isinstance(row, str):
            return text(row, "bold cyan")
        return columns(width, (row.title, 26), (text(f" {row.about}", "dim"), 0))

    def action_run(self) -> None:
        if isinstance(row := self.current, Command):
            self.app.safely(lambda: row.run(self.app))
