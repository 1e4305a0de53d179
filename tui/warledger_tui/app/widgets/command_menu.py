"""A list of things to do."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.binding import Binding

from warledger_tui.app.host import Host, host_of
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import text


class Command(NamedTuple):
    """It is offered only under rules that use what it `needs`, if it needs anything."""

    title: str
    about: str
    run: Callable[[Host], object]
    needs: str = ""


class CommandMenu(Lines[Command | str]):
    """A row that is text is a heading."""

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
            host = host_of(self)
            host.safely(partial(row.run, host))
