"""Steps that take turns between work, which is done off the UI's thread, and questions to the player."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from warledger import LedgerError
from warledger_tui.app.dialogs.base import Dialog
from warledger_tui.app.dialogs.busy import TICK_SECONDS, Busy
from warledger_tui.app.host import Host

T = TypeVar("T")
Failed = Callable[[LedgerError], object]
UNNOTICED_SECONDS = 0.2
FIRST_FRAME_SECONDS = 2  # Until something is on screen, drawing progress would only slow the work down.


class Conversation:
    """Keys wait for as long as it lasts, except while it shows a dialog. So those typed ahead find each step finished."""

    def __init__(self, app: Host) -> None:
        self.app = app
        self._release_keys = app.hold_keys()

    async def work(self, label: str, job: Callable[[], T]) -> T:
        """What the job returns or raises. If it is slow, it gets a dialog."""
        self.app.progress = (0, 0)
        patience = UNNOTICED_SECONDS if len(self.app.screen_stack) > 1 else FIRST_FRAME_SECONDS
        ended = asyncio.ensure_future(self.app.run_worker(partial(_outcome, job), thread=True).wait())
        await asyncio.wait([ended], timeout=patience)
        if not ended.done():
            self.app.push_screen(busy := Busy(label))
            self._release_keys()
            await ended
            while not busy.close():  # The palette may be open over it.
                await asyncio.sleep(TICK_SECONDS)
            self._hold_keys()
        outcome: T | LedgerError = ended.result()
        if isinstance(outcome, LedgerError):
            raise outcome
        return outcome

    async def ask(self, dialog: Dialog) -> Any:
        """What the dialog closes with, which is None if the player backs out."""
        # Keys are held again by the very key that answers, since the next may be handled before this goes on.
        dialog.when_shown, dialog.when_closed = self.let_keys_through, self._hold_keys
        return await self.app.push_screen_wait(dialog)

    def let_keys_through(self) -> None:
        self._release_keys()
        self.app.work_done()

    def _hold_keys(self) -> None:
        self._release_keys = self.app.hold_keys()


def _outcome(job: Callable[[], T]) -> T | LedgerError:
    """Textual takes an exception in a worker for a crash."""
    try:
        return job()
    except LedgerError as error:
        return error


def converse(app: Host, steps: Callable[[Conversation], Awaitable[object]]) -> None:
    """Runs the steps in a worker. An error that they do not deal with is shown as a message."""
    conversation = Conversation(app)

    async def run() -> None:
        try:
            await steps(conversation)
        except LedgerError as error:
            app.complain(error)
        conversation.let_keys_through()

    app.run_worker(run())


def work(
    app: Host, label: str, job: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None
) -> None:
    """A conversation of one step."""

    async def steps(conversation: Conversation) -> None:
        try:
            result = await conversation.work(label, job)
        except LedgerError as error:
            (failed or app.complain)(error)
        else:
            done(result)

    converse(app, steps)
