"""What every dialog shares."""

from collections.abc import Callable
from typing import Any

from rich.text import Text
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Button

from warledger import LedgerError, views
from warledger_tui.app.host import Host, host_of
from warledger_tui.tables import text


def explained(error: LedgerError) -> Text:
    return text("\n".join(map(views.without_rule_ids, views.error_lines(error))), "red")


def button(label: str, key: str, action: str) -> Button:
    """For the mouse, and to show the key. Tab passes it by."""
    made = Button(Text.assemble(text(key, "bold underline"), " ", text(label)), action=f"screen.{action}", compact=True)
    made.can_focus = False
    return made


class Dialog(ModalScreen[Any]):
    """Whoever waits for its result may ask to be told `when_shown` and `when_closed`."""

    BINDINGS = [Binding("escape", "back", "Back out")]
    when_shown: Callable[[], object] | None = None
    when_closed: Callable[[], object] | None = None

    @property
    def host(self) -> Host:
        return host_of(self)

    def on_mount(self) -> None:
        if self.when_shown:
            self.when_shown()

    def close(self, result: object = None) -> bool:
        """Returns whether it was still on top, so that a key pressed twice in a hurry acts once."""
        if on_top := self.host.screen is self:
            if self.when_closed:
                self.when_closed()
            self.dismiss(result)
        return on_top

    def action_back(self) -> None:
        self.close()
