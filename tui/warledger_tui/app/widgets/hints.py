"""The one row of hints: as many of the keys that apply here as fit, and always the key for help."""

from typing import Any

from rich.text import Text
from textual.app import App
from textual.binding import Binding
from textual.widget import Widget

from warledger_tui.app.widgets.lines import columns
from warledger_tui.app.widgets.panes import WIDE
from warledger_tui.tables import text

KEY_NAMES = {"enter": "Enter", "escape": "Esc", "space": "Space", "tab": "Tab", "f1": "F1"}
# These go at the right, and are never left out for want of room.
ALWAYS_SHOWN = ("save", "app.help")
PALETTE = "command_palette"


def key_name(app: App[Any], binding: Binding) -> str:
    """As it is written on a keyboard."""
    if binding.key.startswith("ctrl+"):
        return f"Ctrl+{binding.key.removeprefix('ctrl+').upper()}"
    return binding.key_display or KEY_NAMES.get(binding.key) or app.get_key_display(binding)


class Hints(Widget):
    """The `aside` goes at the right."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.aside = Text()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def _hint(self, binding: Binding) -> Text:
        hint = Text.assemble(text(key_name(self.app, binding), "bold cyan"), " ", text(binding.description))
        hint.apply_meta({"@click": f"app.simulate_key({binding.key!r})"})
        return Text.assemble(" ", hint, " ")

    def render(self) -> Text:
        by_action: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show and active.enabled:
                by_action.setdefault(active.binding.action, active.binding)
        pinned = (PALETTE, *ALWAYS_SHOWN) if self.size.width >= WIDE else ALWAYS_SHOWN
        right = Text.assemble(*(self._hint(by_action.pop(one)) for one in pinned if one in by_action), self.aside)
        left = Text()
        for hint in map(self._hint, by_action.values()):
            if left.cell_len + hint.cell_len + right.cell_len <= self.size.width:
                left += hint
        return columns(self.size.width, (left, 0), *([(right, -right.cell_len)] if right else []))
