"""Picking a file from a tree of folders."""

from collections.abc import Callable, Iterable
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import DirectoryTree, Static

from warledger_tui.app.dialogs.base import Dialog
from warledger_tui.tables import text
from warledger_tui.words import safe


class _Tree(DirectoryTree):
    ICON_NODE, ICON_NODE_EXPANDED, ICON_FILE = "▸ ", "▾ ", "  "
    BINDINGS = [Binding("k", "cursor_up", "Up", show=False), Binding("j", "cursor_down", "Down", show=False)]

    def validate_cursor_line(self, value: int) -> int:
        return max(0, super().validate_cursor_line(value))  # It would begin on no line at all.

    def on_mount(self) -> None:
        self.cursor_line = 0

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        return [path for path in paths if not path.name.startswith(".") and safe(path.name) == path.name]


class FileTree(Dialog):
    HELP = "Move with the arrows. Enter opens a folder, or picks a file. Backspace goes up to the folder above."
    BINDINGS = [Binding("backspace", "above", "The folder above")]

    def __init__(self, folder: Path, take: Callable[[Path], object]) -> None:
        super().__init__()
        self._take, self.files = take, _Tree(folder)
        self.files.show_root = False
        self.heading = Static(text(folder), classes="heading")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield self.heading
            yield self.files
            yield Static("Enter opens a folder or picks a file. Backspace goes up. Esc backs out.", classes="more")

    def action_above(self) -> None:
        self.files.path = Path(self.files.path).parent
        self.heading.update(text(self.files.path))

    def on_directory_tree_file_selected(self, event: DirectoryTree.FileSelected) -> None:
        if self.close():
            self._take(event.path)
