"""What every dialog shares."""

import re
from collections.abc import Mapping

from msgspec.structs import replace
from rich.text import Text
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Button

from warledger import InputError, LedgerError, views
from warledger_tui.app.host import Host, host_of
from warledger_tui.tables import text

NUMBERED_PART = re.compile(r"\b(army|unit|model|battle|wound) \d+(, |$)")


class FieldError(InputError):
    """One that is known to be about the field with this `key`."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def key_at_fault(error: LedgerError, typed: Mapping[str, str]) -> str | None:
    """Which field an error is about. The library knows no fields, so its errors are told by the value or key they name."""
    if isinstance(error, FieldError):
        return error.key
    said = str(error.problems[0]).casefold()
    quoted = (key for key, value in typed.items() if value and _is_quoted(value.casefold(), said))
    # A field of a unit's second kind of model has a key such as cost1.
    named = (key for key in typed if key != "unit" and re.search(rf"\b{re.escape(key.rstrip('0123456789'))}\b", said))
    return next(quoted, None) or next(named, None)


def _is_quoted(value: str, said: str) -> bool:
    """Whole, or one word of it, such as a single stat of a line of them."""
    return any(f'"{part}"' in said for part in (value, *value.replace(",", " ").split()))


def as_typed(error: LedgerError) -> LedgerError:
    """Without places such as "unit 1, model 1", which count the parts of a file and mean nothing in a form."""
    problems = (replace(one, where=NUMBERED_PART.sub("", one.where).strip(", ")) for one in error.problems)
    return LedgerError(*problems, hint=error.hint)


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
