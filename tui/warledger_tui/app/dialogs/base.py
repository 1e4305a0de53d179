"""What every dialog shares."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Button

from warledger import LedgerError
from warledger_tui import words
from warledger_tui.tables import text

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger


def explained(error: LedgerError) -> Text:
    return text("\n".join(words.error_lines(error)), "red")


def button(label: str, key: str, action: str) -> Button:
    """For the mouse, and to show the key. Tab passes it by."""
    made = Button(Text.assemble(text(key, "bold underline"), " ", text(label)), action=f"screen.{action}", compact=True)
    made.can_focus = False
    return made


class Dialog(ModalScreen[None]):
    app: "Warledger"
    BINDINGS = [Binding("escape", "back", "Back out")]

    def close(self) -> bool:
        """Returns whether it was still on top, so that a key pressed twice in a hurry acts once."""
        if on_top := self.app.screen is self:
            self.app.pop_screen()
        return on_top

    def action_back(self) -> None:
        self.close()
