"""One line of a form."""

import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Label

from warledger.forms import Control
from warledger_tui.app.widgets.stat_boxes import StatBoxes
from warledger_tui.paths import as_pasted
from warledger_tui.tables import text
from warledger_tui.words import safe

PAUSE_SECONDS = 1.5
LINE_BREAK = "⏎"


def files_in(folder: str) -> list[str]:
    """What a folder holds, folders first and ending in a separator. One that cannot be read holds nothing."""
    try:
        with os.scandir(Path(folder or ".").expanduser()) as entries:
            names = [
                entry.name + os.sep if entry.is_dir() else entry.name
                for entry in entries
                if not entry.name.startswith(".")
            ]
    except (OSError, ValueError, RuntimeError):
        return []
    return sorted((name for name in names if safe(name) == name), key=lambda n: (not n.endswith(os.sep), n.casefold()))


class Paths(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        folder, start = os.path.split(value)
        return next((value + name[len(start) :] for name in files_in(folder) if name.startswith(start)), None)


class Names(Suggester):
    """Completes a name, or the last of several that have commas between them."""

    def __init__(self, known: Iterable[str]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.known = list(map(safe, known))

    async def get_suggestion(self, value: str) -> str | None:
        for start in (value, value.rpartition(",")[2].lstrip()):
            found = (name for name in self.known if start and name.casefold().startswith(start.casefold()))
            if name := next(found, None):
                return value.removesuffix(start) + name
        return None


class Cycle(Widget, can_focus=True):
    """A choice on one line. The arrows go through the options, and typing jumps to one."""

    BINDINGS = [
        Binding("left", "turn(-1)", "Previous option", show=False),
        Binding("right,space", "turn(1)", "Next option", show=False),
    ]

    class Changed(Message):
        pass

    def __init__(self, options: Mapping[str, str], value: str) -> None:
        super().__init__()
        self.value, self._typed, self._typed_at = value, "", 0.0
        self.offer(options)

    def offer(self, options: Mapping[str, str]) -> None:
        self.options = options or {"": "none"}
        self.value = self.value if self.value in self.options else next(iter(self.options))
        self.refresh()

    def render(self) -> Text:
        labels = [
            text(f" {label} ", "bold reverse" if key == self.value else "dim") for key, label in self.options.items()
        ]
        if len(labels) < 9 and sum(label.cell_len for label in labels) <= self.size.width:
            return Text().join(labels)
        index = list(self.options).index(self.value)
        return Text.assemble("‹", labels[index], "›", (f"  {index + 1} of {len(labels)}", "dim"))

    def action_turn(self, by: int) -> None:
        values = list(self.options)
        self._take(values[(values.index(self.value) + by) % len(values)])

    def on_click(self) -> None:
        self.action_turn(1)

    def on_key(self, event: events.Key) -> None:
        """Letters typed without a pause spell the start of an option."""
        typed = self._typed if time.monotonic() - self._typed_at < PAUSE_SECONDS else ""
        if not event.is_printable or not event.character or (event.key == "space" and not typed):
            return
        event.stop()
        letter, self._typed_at = event.character.casefold(), time.monotonic()
        for start in (typed + letter, letter):
            self._typed = start
            if found := [key for key, label in self.options.items() if text(label).plain.casefold().startswith(start)]:
                self._take(found[0])
                return

    def _take(self, value: str) -> None:
        self.value = value
        self.refresh()
        self.post_message(self.Changed())


class TextInput(Input):
    """One line that keeps every line of what is pasted into it, with a mark for each break."""

    def _on_paste(self, event: events.Paste) -> None:
        event.text = LINE_BREAK.join(event.text.strip("\r\n").splitlines())  # Input's own handler runs next.


def with_line_breaks(typed: str) -> str:
    return typed.replace(LINE_BREAK, "\n")


class ControlRow(Horizontal):
    def __init__(self, control: Control, value: str) -> None:
        self.control = control
        self.editor: Cycle | Input | StatBoxes
        if control.options is not None:
            self.editor = Cycle(control.options, value)
        elif control.type == "stats" and control.suggestions:
            self.editor = StatBoxes(control.suggestions, value)
        else:
            known = Names(control.suggestions)
            shown = safe(value).replace("\n", LINE_BREAK)
            self.editor = TextInput(
                shown, text(control.hint).plain, suggester=Paths() if control.type == "file" else known, compact=True
            )
        self._given, self._shown = value, self.editor.value
        self.marker = Label(" ", classes="marker")
        self.label = Label(text(control.label))
        super().__init__(self.marker, self.label, self.editor)

    def become(self, control: Control) -> None:
        """Takes a new label, hint or options, and keeps its value."""
        if control != self.control:
            self.control = control
            self.label.update(text(control.label))
            if isinstance(self.editor, Cycle):
                self.editor.offer(control.options or {})
            elif isinstance(self.editor, Input):
                self.editor.placeholder = text(control.hint).plain

    @property
    def value(self) -> str:
        """Text that was not touched comes back as it was given, line breaks and all."""
        untouched = not isinstance(self.editor, Cycle) and self.editor.value == self._shown
        typed = self._given if untouched else with_line_breaks(self.editor.value).strip()
        return as_pasted(typed) if self.control.type == "file" else typed

    def on_descendant_focus(self) -> None:
        self.marker.update("›", layout=False)

    def on_descendant_blur(self) -> None:
        self.marker.update(" ", layout=False)
