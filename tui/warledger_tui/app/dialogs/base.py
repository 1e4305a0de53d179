"""What every dialog shares."""

from collections.abc import Mapping

from rich.text import Text
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Button

from warledger import InputError, LedgerError, views
from warledger_tui.app.host import Host, host_of
from warledger_tui.tables import text


class FieldError(InputError):
    """One that is known to be about the field with this `key`."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def key_at_fault(error: LedgerError, typed: Mapping[str, str]) -> str | None:
    return error.key if isinstance(error, FieldError) else views.field_at_fault(error.problems[0], typed)


def explained(error: LedgerError) -> Text:
    return text("\n".join(views.error_lines(error)), "red")


def button(label: str, key: str, action: str) -> Button:
    """For the mouse, and to show the key. Tab passes it by."""
    made = Button(Text.assemble(text(key, "bold underline"), " ", text(label)), action=f"screen.{action}", compact=True)
    made.can_focus = False
    return made


class Dialog(ModalScreen[None]):
    BINDINGS = [Binding("escape", "back", "Back out")]

    @property
    def host(self) -> Host:
        return host_of(self)

    def close(self) -> bool:
        """Returns whether it was still on top, so that a key pressed twice in a hurry acts once."""
        if on_top := self.host.screen is self:
            self.host.pop_screen()
        return on_top

    def action_back(self) -> None:
        self.close()
