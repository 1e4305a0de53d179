"""One of a list."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Input, Static

from warledger.views import Verbatim
from warledger_tui import words
from warledger_tui.app.dialogs.base import Dialog
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import text


class Option(NamedTuple):
    label: str
    act: Callable[[], object]
    detail: str | Text = ""


class _Row(NamedTuple):
    number: int
    option: Option


def _numbered(options: Iterable[Option]) -> list[_Row]:
    return [_Row(number, option) for number, option in enumerate(options, 1)]


def _in_full(option: Option) -> str:
    return f"{text(option.label).plain}  {' '.join(text(option.detail).plain.split())}"


class Pick(Dialog):
    HELP = "Move to one and press Enter, or press its number. To narrow a long list, press / and type."
    AUTO_FOCUS = "Lines"
    BINDINGS = [
        Binding("enter", "choose", "Choose", priority=True),
        Binding("slash,ctrl+f", "find", "Find"),
        Binding("u,ctrl+z", "undo", "Undo the choice just made"),
        Binding("up", "move(-1)", "Up"),
        Binding("down", "move(1)", "Down"),
    ]

    def __init__(
        self,
        heading: str,
        options: Sequence[Option],
        *,
        cursor: int = 0,
        is_back: bool = False,
        undo: Callable[[], object] | None = None,
    ) -> None:
        """A list that `is_back` by itself after a choice may be given a way to `undo` that choice.

        There a number only selects, since it may have been meant for a tab, and Enter chooses.
        """
        super().__init__()
        self._undo, self._is_back = undo, is_back
        self.heading, self.options = heading, options
        widest = max((text(option.label).cell_len for option in options), default=0) + 2
        self._label_width = widest if any(option.detail for option in options) else None
        self._detail_width = max((text(option.detail).cell_len for option in options), default=0)
        self.list = Lines(self._row, moved=self._describe, chosen=self.action_choose)
        self.list.empty = "There is nothing to choose from."
        self.list.show(_numbered(options), cursor)
        self.search = Input(placeholder="Find", compact=True)
        self.search.display = False
        self.more = Static(classes="more")

    def compose(self) -> ComposeResult:
        self.list.styles.height = max(1, len(self.options))
        with Vertical(classes="dialog"):
            yield Static(text(self.heading), classes="heading")
            yield self.search
            yield self.list
            yield self.more

    def on_mount(self) -> None:
        self.call_after_refresh(self._describe)

    def _row(self, row: _Row, width: int) -> Text:
        number, option = row
        key = (text(number if number < 10 else "", "bold"), 2)
        if self._label_width is None:
            return columns(width, key, (option.label, 0))
        label = min(self._label_width, max(width // 3, width - self._detail_width - 2))
        return columns(width, key, (option.label, label - 1), ("", 1), (text(option.detail, "dim"), 0))

    def _describe(self) -> None:
        """The selected row in full if it was cut short, and otherwise the keys."""
        row = self.list.current
        cut = row and "…" in self._row(row, self.list.scrollable_content_region.width - 2).plain
        whole = Verbatim(_in_full(row.option)) if row and cut else ""
        keys = "u undoes it. Esc when done." if self._undo else "/ finds. Esc backs out."
        self.more.update(
            text(whole or f"{'Enter' if self._is_back else 'Enter or a number'} chooses. {keys}"), layout=False
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "undo" or self._undo is not None

    def action_undo(self) -> None:
        if self._undo and self.close():
            self.host.safely(self._undo)

    def on_key(self, event: events.Key) -> None:
        if event.key in list("123456789") and not self.search.has_focus and int(event.key) <= len(self.list.items):
            event.stop()
            self.list.go(int(event.key) - 1)
            if not self._is_back:
                self.action_choose()

    def action_move(self, by: int) -> None:
        self.list.action_move(by)

    def action_find(self) -> None:
        self.search.display = True
        self.set_focus(self.search)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.search.display:
            found = (option for option in self.options if words.has(_in_full(option), event.value))
            self.list.show(_numbered(found), 0)
            self._describe()

    def action_choose(self) -> None:
        if (row := self.list.current) and self.close():
            self.host.safely(row.option.act)
