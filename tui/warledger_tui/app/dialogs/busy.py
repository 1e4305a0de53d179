"""Work that might take a while: off the UI's thread, with progress if it does."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import ProgressBar, Static

from warledger import LedgerError
from warledger_tui.app.dialogs.base import Dialog
from warledger_tui.tables import text

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger

T = TypeVar("T")
Failed = Callable[[LedgerError], object]
UNNOTICED_SECONDS = 0.2
FIRST_FRAME_SECONDS = 2  # Until something is on screen, drawing progress would only slow the work down.


def work(
    app: "Warledger", label: str, job: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None
) -> None:
    """Quick work is simply waited for, so that the keys typed after it find it finished."""
    app.progress = (0, 0)
    pool = ThreadPoolExecutor(1)
    future = pool.submit(job)
    pool.shutdown(wait=False)

    def finish() -> None:
        try:
            result = future.result()
        except LedgerError as error:
            (failed or app.complain)(error)
        else:
            done(result)

    if wait([future], UNNOTICED_SECONDS if len(app.screen_stack) > 1 else FIRST_FRAME_SECONDS).done:
        app.safely(finish)
    else:
        app.push_screen(Busy(label, future, finish))


class Busy(Dialog, inherit_bindings=False):
    def __init__(self, label: str, future: Future[Any], finish: Callable[[], None]) -> None:
        super().__init__()
        self.label, self.future, self.finish = label, future, finish
        self.bar, self.remark = ProgressBar(show_eta=False), Static()

    def compose(self) -> ComposeResult:
        yield Vertical(Static(text(f"{self.label}…"), classes="heading"), self.bar, self.remark, classes="dialog")

    def say(self, remark: str) -> None:
        self.remark.update(text(remark))

    def on_mount(self) -> None:
        self.app.run_worker(self._watch())

    async def _watch(self) -> None:
        while not self.future.done() or not self.close():
            done, total = self.app.progress
            self.bar.update(progress=done, total=total or None)
            await asyncio.sleep(0.05)
        self.app.safely(self.finish)
        self.app.work_done()
