"""Titled panes. The stylesheet puts them side by side where there is room, and otherwise shows one at a time."""

from rich.console import RenderableType
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from warledger_tui.tables import text

WIDE, HUGE = 110, 160  # Columns.
BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide"), (HUGE, "-huge")]


class ScrollPane(VerticalScroll):
    BINDINGS = [
        Binding("k", "scroll_up", "Up", show=False),
        Binding("j", "scroll_down", "Down", show=False),
        Binding("g", "scroll_home", "Top", show=False),
        Binding("G", "scroll_end", "Bottom", show=False),
    ]


class Pane(Vertical):
    """Tab goes to its `focus_target`: the first of its widgets that is showing and takes keys, or else the pane itself."""

    def __init__(self, title: str, *widgets: Widget, id: str | None = None) -> None:
        super().__init__(*widgets, id=id)
        self.focus_target = next((widget for widget in widgets if widget.can_focus and widget.display), self)
        self.can_focus = self.focus_target is self
        self._title = ""
        self.entitle(title)

    def entitle(self, title: str) -> None:
        if title != self._title:
            self._title, self.border_title = title, text(title)


class TextPane(Pane):
    """Something to read, which scrolls."""

    def __init__(self, title: str = "", *, id: str | None = None) -> None:
        self.body = Static()
        self.scroller = ScrollPane(self.body)
        super().__init__(title, self.scroller, id=id)

    def show(self, title: str, body: RenderableType) -> None:
        if title != self._title:
            self.scroller.scroll_home(animate=False, immediate=True)
        self.entitle(title)
        self.body.update(text(body) if isinstance(body, str) else body)


def lists(*panes: Pane) -> Vertical:
    """The panes that a narrow screen starts with."""
    return Vertical(*panes, classes="lists")


def details(*panes: Pane) -> Vertical:
    """The panes that are about the selected row. On a narrow screen, Tab brings each up in turn."""
    return Vertical(*panes, classes="details")
