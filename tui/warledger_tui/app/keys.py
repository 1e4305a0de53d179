"""Keys take effect in the order in which they were typed, at any speed."""

import asyncio
import contextlib

from textual import events
from textual.app import App
from textual.message import Message

LONGEST_WAIT_SECONDS = 1  # For a widget that was removed with messages still in its queue.


class KeysInOrder(App[None]):
    """Textual hands a key to whatever has the focus, and looks at its bindings only once it has bubbled back up.

    By then the keys typed after it have gone to the same widget, so a burst of "a", Tab, "b" puts both letters in one
    field. This sees each key through to its binding before it starts on the next.
    """

    _bubbled: list[events.Key] | None = None

    def post_message(self, message: Message) -> bool:
        if self._bubbled is not None and isinstance(message, events.Key) and message.is_forwarded:
            self._bubbled.append(message)
            return True
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        bubbled = self._bubbled = []
        try:
            await super().on_event(event)
            await self._catch_up()
        finally:
            self._bubbled = None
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
