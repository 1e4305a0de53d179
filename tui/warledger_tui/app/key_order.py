"""Keys take effect in the order in which they were typed, at any speed."""

import asyncio
import contextlib
from collections.abc import Callable

from textual import events
from textual.app import App
from textual.message import Message

LONGEST_WAIT_SECONDS = 1  # For a widget that was removed with messages still in its queue.


class KeysInOrder(App[None]):
    """Textual hands a key to whatever has the focus, and looks at its bindings only once it has bubbled back up.

    By then the keys typed after it have gone to the same widget, so a burst of "a", Tab, "b" puts both letters in one
    field. This sees each key through to its binding before it starts on the next.
    """

    def __init__(self) -> None:
        self._bubbled: list[events.Key] | None = None
        self._holds: set[asyncio.Event] = set()
        super().__init__()

    @property
    def is_holding_keys(self) -> bool:
        return bool(self._holds)

    def hold_keys(self) -> Callable[[], None]:
        """Keys and clicks wait, in order, until what this returns is called."""
        released = asyncio.Event()
        self._holds.add(released)

        def release() -> None:
            self._holds.discard(released)
            released.set()

        return release

    async def keys_released(self) -> None:
        while self._holds:
            await next(iter(self._holds)).wait()

    def post_message(self, message: Message) -> bool:
        if self._bubbled is not None and isinstance(message, events.Key) and message.is_forwarded:
            self._bubbled.append(message)
            return True
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        if self._holds and isinstance(event, events.Key | events.Paste | events.MouseDown | events.MouseUp):
            await self.keys_released()
            await self._catch_up()  # The work may have opened a dialog, which this is meant for.
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        # First the focused widget has it. If it comes back up unused, `post_message` keeps it out of the queue.
        bubbled = self._bubbled = []
        try:
            await super().on_event(event)
            await self._catch_up()
        finally:
            self._bubbled = None
        # Then it goes to the bindings, ahead of the keys that are waiting.
        for key in bubbled:
            await super().on_event(key)
        if bubbled:
            await self._catch_up()

    async def _catch_up(self) -> None:
        """Waits until everything from the focus up to the screen has handled what it has been sent."""
        for node in (self.focused or self.screen).ancestors_with_self[:-1]:
            if node.call_later((handled := asyncio.Event()).set):
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                        await handled.wait()
