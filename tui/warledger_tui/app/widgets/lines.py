"""A list drawn with the Line API, so that only the rows on screen cost anything."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from warledger_tui.tables import text

T = TypeVar("T")
GUTTER = 2


def columns(width: int, *cells: tuple[object, int]) -> Text:
    """One row. Each cell has a size: positive to align left, negative to align right, or 0 to take what is left."""
    spare, row = max(8, width - sum(abs(size) for _, size in cells)), Text()
    for value, size in cells:
        cell = text(value).copy()
        cell.plain = cell.plain.replace("\n", " ").replace("\t", " ")
        cell.truncate(abs(size) or spare, overflow="ellipsis")
        padding = " " * ((abs(size) or spare) - cell.cell_len)
        row += Text.assemble(padding, cell) if size < 0 else Text.assemble(cell, padding)
    return row


class Lines(ScrollView, Generic[T], can_focus=True):
    """`draw` makes one item's row at a width. The cursor has a marker, so that it shows without colour."""

    COMPONENT_CLASSES = {"lines--cursor", "lines--header"}
    BINDINGS = [
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("pageup", "page(-1)", "A page up", show=False),
        Binding("pagedown", "page(1)", "A page down", show=False),
        Binding("home,g", "end(-1)", "First", show=False),
        Binding("end,G", "end(1)", "Last", show=False),
    ]

    def __init__(
        self,
        draw: Callable[[T, int], Text],
        *,
        header: Callable[[int], Text] | None = None,
        moved: Callable[[], object] = lambda: None,
        chosen: Callable[[], object] = lambda: None,
        skip: Callable[[T], bool] = lambda _: False,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.draw, self.header, self.moved, self.chosen, self.skip = draw, header, moved, chosen, skip
        self.items: Sequence[T] = ()
        self.cursor = 0
        self.empty = ""
        self._strips: dict[tuple[int, int], Strip] = {}

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def room(self) -> int:
        return max(1, self.scrollable_content_region.height - bool(self.header))

    def show(self, items: Sequence[T], cursor: int | None = None) -> None:
        self.items = items
        self.cursor = max(0, min(len(items) - 1, self.cursor if cursor is None else cursor))
        self.virtual_size = Size(0, max(1, len(items)) + bool(self.header))
        self.redraw()
        self._reveal()

    def redraw(self) -> None:
        self._strips.clear()
        self.refresh()

    def go(self, index: int, direction: int = 1) -> None:
        """Moves to a row or, if that one is skipped, to the next in that direction."""
        index = max(0, min(len(self.items) - 1, index))
        for step in (direction, -direction):
            rows = range(index, len(self.items) if step > 0 else -1, step) if self.items else ()
            if (found := next((row for row in rows if not self.skip(self.items[row])), None)) is not None:
                self.cursor = found
                self._reveal()
                self.refresh()
                self.moved()
                return

    def _reveal(self) -> None:
        if self.can_focus and self.is_mounted and self.size.height:
            margin = 1 if self.room > 4 else 0
            top = min(max(self.scroll_offset.y, self.cursor + margin + 1 - self.room), self.cursor - margin)
            self.scroll_to(y=max(0, top), animate=False, immediate=True, force=True)

    def bring_to_top(self, index: int) -> None:
        """Scrolls a row into view with what follows it, unless it is already well in view."""
        if not 0 <= index - self.scroll_offset.y < max(1, self.room // 2):
            self.scroll_to(y=max(0, index - 1), animate=False, immediate=True, force=True)

    def action_move(self, by: int) -> None:
        self.go(self.cursor + by, by)

    def action_page(self, by: int) -> None:
        self.go(self.cursor + by * self.room, by)

    def action_end(self, by: int) -> None:
        self.go(by * len(self.items), -by)

    def on_resize(self) -> None:
        self._strips.clear()
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None or offset.y < bool(self.header):
            return
        index = self.scroll_offset.y + offset.y - bool(self.header)
        if index == self.cursor and self.items:
            self.chosen()
        elif index < len(self.items):
            self.go(index)

    def render_line(self, y: int) -> Strip:
        width, style = self.scrollable_content_region.width, self.rich_style
        index = self.scroll_offset.y + y - bool(self.header)
        marker, row = " " * GUTTER, Strip([])
        if self.header and y == 0:
            row, style = self._strip(self.header(width - GUTTER)), self.get_component_rich_style("lines--header")
        elif not self.items:
            row = self._strip(text(self.empty * (index == 0), "italic"))
        elif index < len(self.items):
            if (index, width) not in self._strips:
                if len(self._strips) > 1000:
                    self._strips.clear()
                self._strips[index, width] = self._strip(self.draw(self.items[index], width - GUTTER))
            row = self._strips[index, width]
            if index == self.cursor and self.can_focus:
                marker, style = "› ", self.get_component_rich_style("lines--cursor")
        return Strip.join([self._strip(Text(marker)), row]).apply_style(style).adjust_cell_length(width, style)

    def _strip(self, row: Text) -> Strip:
        return Strip(Text.assemble(row).render(self.app.console))
