"""Shown while work takes longer than a moment."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import ProgressBar, Static

from warledger_tui.app.dialogs.base import Dialog
from warledger_tui.tables import text

TICK_SECONDS = 0.05


class Busy(Dialog, inherit_bindings=False):
    def __init__(self, label: str) -> None:
        super().__init__()
        self.label, self.bar, self.remark = label, ProgressBar(show_eta=False), Static()

    def compose(self) -> ComposeResult:
        yield Vertical(Static(text(f"{self.label}…"), classes="heading"), self.bar, self.remark, classes="dialog")

    def say(self, remark: str) -> None:
        self.remark.update(text(remark))

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._show_progress)

    def _show_progress(self) -> None:
        done, total = self.host.progress
        self.bar.update(progress=done, total=total or None)
