"""An army list as it would be recorded, model by model, with a cursor for putting a line right."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from warledger import Preview
from warledger_tui import army_preview_layout
from warledger_tui.app.dialogs.base import Dialog, button
from warledger_tui.app.widgets.lines import Lines
from warledger_tui.army_preview_layout import Line
from warledger_tui.tables import text

WIDEST, MARGINS = 96, 8


class ArmyPreview(Dialog):
    HELP = "Move to a unit or a model, and press e to put its name, count or kind right. Enter records the whole list."
    AUTO_FOCUS = "Lines"
    BINDINGS = [
        Binding("enter", "record", "Record it", priority=True),
        Binding("e", "edit", "Put this line right"),
    ]

    def __init__(
        self, preview: Preview, record: Callable[[], object], edit: Callable[[Line, int], object], cursor: int = 0
    ) -> None:
        """`edit` is given the line and its place."""
        super().__init__()
        self.preview, self._record, self._edit = preview, record, edit
        self.list: Lines[Line] = Lines(self._row, chosen=self.action_edit)
        self.list.show(army_preview_layout.lines(preview, min(WIDEST, self.host.screen.size.width) - MARGINS), cursor)

    @staticmethod
    def _row(line: Line, _width: int) -> Text:
        return text(line.text, line.style)

    def compose(self) -> ComposeResult:
        self.list.styles.height = max(1, len(self.list.items))
        with Vertical(classes="dialog"):
            count = len(self.preview.receipt.warnings)
            to_read = f". Warnings below: {count}" if count else ""
            yield Static(text(f"Preview: {self.preview.receipt.summary}{to_read}"), classes="heading")
            yield self.list
            with Horizontal(classes="buttons"):
                if self.preview.receipt.kind:
                    anyway = ", and settle the conflicts later" if self.preview.receipt.conflicts else ""
                    yield button(f"Record it{anyway}", "Enter", "record")
                yield button("Put it right", "e", "edit")
                yield button("Cancel", "Esc", "back")

    def action_record(self) -> None:
        if self.close() and self.preview.receipt.kind:
            self.host.safely(self._record)

    def action_edit(self) -> None:
        if (line := self.list.current) and line.listed:
            self.host.safely(lambda: self._edit(line, self.list.cursor))
