"""The whole history on one line, to click or drag along."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.widget import Widget

from warledger_tui.tables import text


class Timeline(Widget):
    ALLOW_SELECT = False

    def __init__(self, scrub: Callable[[float], None]) -> None:
        super().__init__()
        self.scrub, self.share = scrub, 1.0

    def show(self, share: float) -> None:
        self.share = share
        self.refresh()

    def render(self) -> Text:
        length = max(1, self.size.width - 1)
        done = round(self.share * length)
        return Text.assemble(text("━" * done, "cyan"), ("●", "bold"), ("─" * (length - done), "dim"))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._drag(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _drag(self, event: events.MouseEvent) -> None:
        self.scrub(event.get_content_offset_capture(self).x / max(1, self.size.width - 1))
