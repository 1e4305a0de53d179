"""A list drawn with the Line API, so that only the rows on screen cost anything."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from warledger_tui.tables import text

T = TypeVar("T")
GUTTER = 2


class Cell(NamedTuple):
    """`size` is positive to align left, negative to align right, or 0 to take what is left."""

    value: object
    size: int


class _RowKey(NamedTuple):
    identity: Hashable
    is_selected: bool


def columns(width: int, *cells: tuple[object, int]) -> Text:
    """One row, from pairs that are as a Cell is."""
    spare, row = max(8, width - sum(abs(size) for _value, size in cells)), Text()
    for value, size in cells:
        cell, room = text(value).copy(), abs(size) or spare
        cell.plain = cell.plain.replace("\n", " ").replace("\t", " ")
        cell.truncate(room, overflow="ellipsis")
        padding = " " * (room - cell.cell_len)
        # The padding is added apart, so that it does not take the cell's style.
        if size < 0:
            row.append(padding).append_text(cell)
        else:
            row.append_text(cell).append(padding)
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
        self._strips: dict[Hashable, Strip] = {}
        self._painted: dict[int, _RowKey | None] = {}  # By the line on the screen.
        self._look = (0, Style(), Style(), Style())

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def shows_cursor(self) -> bool:
        return self.can_focus

    @property
    def _header_height(self) -> int:
        return 1 if self.header else 0

    @property
    def room(self) -> int:
        return max(1, self.scrollable_content_region.height - self._header_height)

    def show(self, items: Sequence[T], cursor: int | None = None, *, afresh: bool = True) -> None:
        """Without `afresh`, a row that has the same `identity` as one already drawn is not drawn again."""
        self.items = items
        self.cursor = max(0, min(len(items) - 1, self.cursor if cursor is None else cursor))
        self.virtual_size = Size(0, max(1, len(items)) + self._header_height)
        if afresh:
            self.redraw()
        else:
            self._repaint_changed_rows()
        self._reveal()

    def identity(self, index: int) -> Hashable:
        return index

    def redraw(self) -> None:
        self._strips.clear()
        self.refresh()

    def _key(self, index: int) -> _RowKey | None:
        if index >= len(self.items):
            return None
        return _RowKey(self.identity(index), index == self.cursor and self.shows_cursor)

    def _repaint_changed_rows(self) -> None:
        """Painting is most of what a key costs, and a step changes few rows."""
        for y in range(self._header_height, self._header_height + self.room):
            if self._key(self.scroll_offset.y + y - self._header_height) != self._painted.get(y):
                self.refresh(Region(0, y, self.size.width, 1))

    def go(self, index: int, direction: int = 1) -> None:
        """Moves to a row or, if that one is skipped, to the next in that direction."""
        index = max(0, min(len(self.items) - 1, index))
        for step in (direction, -direction):
            rows = range(index, len(self.items) if step > 0 else -1, step) if self.items else ()
            if (found := next((row for row in rows if not self.skip(self.items[row])), None)) is not None:
                self.cursor = found
                self._reveal()
                self._repaint_changed_rows()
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
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None or offset.y < self._header_height:
            return
        index = self.scroll_offset.y + offset.y - self._header_height
        if index == self.cursor and self.items:
            self.chosen()
        elif index < len(self.items):
            self.go(index)

    def render_lines(self, crop: Region) -> list[Strip]:
        styles = map(self.get_component_rich_style, ("lines--header", "lines--cursor"))
        look = (self.scrollable_content_region.width, self.rich_style, next(styles), next(styles))
        if look != self._look or len(self._strips) > 1000:
            self._look, self._strips = look, {}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, plain, heading, cursor = self._look
        index = self.scroll_offset.y + y - self._header_height
        if self.header and y == 0:
            if None not in self._strips:
                self._strips[None] = self._strip(self.header(width - GUTTER), heading)
            return self._strips[None]
        key = self._painted[y] = self._key(index)
        if key is None:
            return self._strip(text(self.empty if index == 0 else "", "italic"), plain)
        if key not in self._strips:
            row = self.draw(self.items[index], width - GUTTER)
            self._strips[key] = self._strip(row, cursor, "› ") if key.is_selected else self._strip(row, plain)
        return self._strips[key]

    def _strip(self, row: Text, style: Style, marker: str = " " * GUTTER) -> Strip:
        segments = [Segment(marker), *Text.assemble(row).render(self.app.console)]
        return Strip(Segment.apply_style(segments, style)).adjust_cell_length(self._look[0], style)
