"""A stat line in a form, with a field for each stat."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.widget import Widget

from warledger import forms, views
from warledger_tui.tables import text
from warledger_tui.words import safe

NARROWEST_BOX = 3
SEPARATORS = (" ", ",")


class StatBoxes(Widget, can_focus=True):
    """Typing replaces what a box holds. Space, Tab or Enter goes on to the next, and a pasted line fills them all."""

    COMPONENT_CLASSES = {"stat-boxes--box", "stat-boxes--current"}
    BINDINGS = [
        Binding("left", "move(-1)", "Previous stat", show=False),
        Binding("right", "move(1)", "Next stat", show=False),
        Binding("tab", "tab", "Next stat", show=False),
        Binding("backspace,delete", "delete", "Delete", show=False),
        Binding("ctrl+u", "clear", "Clear every stat", show=False),
    ]

    class Changed(Message):
        pass

    def __init__(self, stats: Sequence[str], value: str) -> None:
        super().__init__()
        self.stats, self.boxes = stats, forms.stat_boxes(safe(value), len(stats))
        self.place, self._is_typing = 0, False

    @property
    def value(self) -> str:
        return forms.stat_line(self.boxes)

    def _widths(self) -> list[int]:
        return [max(NARROWEST_BOX, len(stat), len(box)) for stat, box in zip(self.stats, self.boxes, strict=True)]

    def _rows(self, width: int) -> list[range]:
        """Which boxes go on each row."""
        starts, used = [0], 0
        for number, size in enumerate(self._widths()):
            if used and used + size > width:
                starts.append(number)
                used = 0
            used += size + 1
        return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(self.stats)], strict=True)]

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return 2 * len(self._rows(width))

    def render(self) -> Text:
        widths, lines = self._widths(), []
        for row in self._rows(self.size.width):
            lines.append(Text(" ").join(text(views.Verbatim(self.stats[n].center(widths[n])), "dim") for n in row))
            lines.append(Text(" ").join(self._box(number, widths[number]) for number in row))
        return Text("\n").join(lines)

    def _box(self, number: int, width: int) -> Text:
        is_current = self.has_focus and number == self.place
        style = self.get_component_rich_style("stat-boxes--current" if is_current else "stat-boxes--box")
        box = Text(self.boxes[number].center(width), style)
        box.apply_meta({"@click": f"go({number})"})
        return box

    def _set(self, boxes: list[str]) -> None:
        self.boxes = boxes
        self.refresh(layout=True)
        self.post_message(self.Changed())

    def _set_current(self, typed: str) -> None:
        self._set([typed if number == self.place else box for number, box in enumerate(self.boxes)])

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            event.stop()
            if event.character not in SEPARATORS:
                self._set_current((self.boxes[self.place] if self._is_typing else "") + safe(event.character))
                self._is_typing = True
            elif self._is_typing and self.place < len(self.stats) - 1:
                self.action_move(1)
            elif self._is_typing:  # A value too many must not replace the last one. The form says that it is too many.
                self._set_current(f"{self.boxes[self.place].rstrip()} ")

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        pasted = safe(" ".join(event.text.split()))
        if len(pasted.replace(",", " ").split()) > 1:
            self._set(forms.stat_boxes(pasted, len(self.stats)))
            self.action_go(len(self.stats) - 1)
        else:
            self._set_current(pasted)

    def on_blur(self) -> None:
        self.action_go(0)

    def action_go(self, number: int) -> None:
        self.place, self._is_typing = max(0, min(len(self.stats) - 1, number)), False
        self.refresh()

    def action_move(self, by: int) -> None:
        self.action_go(self.place + by)

    def go_on(self) -> bool:
        """To the next box, if a stat has just been typed and there is one. Otherwise Enter leaves the line."""
        if has_more := self._is_typing and self.place < len(self.stats) - 1:
            self.action_move(1)
        return has_more

    def action_tab(self) -> None:
        if self.place < len(self.stats) - 1:
            self.action_move(1)
        else:
            self.screen.focus_next()

    def action_delete(self) -> None:
        if not self.boxes[self.place]:
            self.action_move(-1)
        self._set_current(self.boxes[self.place][:-1])
        self._is_typing = True

    def action_clear(self) -> None:
        self._set([""] * len(self.stats))
        self.action_go(0)
