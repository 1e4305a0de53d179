"""Work that might take a while: off the UI's thread, with progress if it does."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import ProgressBar, Static

from warledger import LedgerError
from warledger_tui.app.dialogs.base import Dialog
from warledger_tui.app.host import Host
from warledger_tui.tables import text

T = TypeVar("T")
Failed = Callable[[LedgerError], object]
UNNOTICED_SECONDS = 0.2
FIRST_FRAME_SECONDS = 2  # Until something is on screen, drawing progress would only slow the work down.
TICK_SECONDS = 0.05


def work(
    app: Host, label: str, job: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None
) -> None:
    """Keys wait for quick work, so that those typed after it find it finished. Slower work gets a dialog."""
    app.progress = (0, 0)
    patience = UNNOTICED_SECONDS if len(app.screen_stack) > 1 else FIRST_FRAME_SECONDS
    release_keys = app.hold_keys()

    def what_follows() -> Callable[[], object]:
        try:
            return partial(done, job())
        except LedgerError as error:
            return partial(failed or app.complain, error)

    async def see_it_through() -> None:
        ended = asyncio.ensure_future(app.run_worker(what_follows, thread=True).wait())
        await asyncio.wait([ended], timeout=patience)
        if not ended.done():
            app.push_screen(busy := Busy(label))
            release_keys()
            await ended
            while not busy.close():  # The palette may be open over it.
                await asyncio.sleep(TICK_SECONDS)
        app.safely(ended.result())
        release_keys()
        app.work_done()

    app.run_worker(see_it_through())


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
