"""The library's questions, one to a screen and a key each. The dialog closes with their answers."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from warledger import Question
from warledger_tui.app.dialogs.base import Dialog
from warledger_tui.app.widgets.panes import ScrollPane
from warledger_tui.interview import Interview
from warledger_tui.tables import text

NARROWEST = 76  # A dialog's width inside its frame, at 80 columns.


class Questions(Dialog):
    HELP = "Warledger will not guess. Compare the two, and press the key of the right answer. Nothing is recorded until the last."

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__()
        self.steps = Interview(questions)
        self._title, self._body, self._keys = Static(classes="heading"), Static(), Static(classes="answers")

    @property
    def heading(self) -> str:
        return "" if self.steps.is_done else self.steps.heading

    def compose(self) -> ComposeResult:
        yield Vertical(self._title, ScrollPane(self._body), self._keys, classes="dialog")

    def on_mount(self) -> None:
        self._show()

    def _show(self) -> None:
        others = text(f"{'Backspace goes back · ' if self.steps.can_go_back else ''}↑↓ scroll · Esc cancels", "dim")
        self._title.update(text(self.heading))
        self._body.update(self.steps.body(in_full=True))
        self._keys.update(Text("\n").join([self.steps.key_lines(NARROWEST), others]))
        self.query_one(ScrollPane).scroll_home(animate=False)

    def on_key(self, event: events.Key) -> None:
        if self.steps.is_done or not self.steps.press(event.key):
            return
        event.stop()
        if not self.steps.is_done:
            self._show()
        else:
            self.close(self.steps.answers)
