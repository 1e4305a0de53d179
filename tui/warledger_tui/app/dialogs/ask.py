"""Something to read, and what to do about it."""

from collections.abc import Callable
from typing import NamedTuple

from rich.console import RenderableType
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from warledger_tui.app.dialogs.base import Dialog, button
from warledger_tui.app.widgets.panes import ScrollPane
from warledger_tui.tables import text


class Answer(NamedTuple):
    """The dialog closes with the one that is picked, unless that `stays`, and does its `act` if it has one."""

    key: str
    label: str
    act: Callable[[], object] | None = None
    stays: bool = False


class Ask(Dialog):
    HELP = "Read it, scrolling with the arrows if it is long. Then press one of the keys at the bottom."

    def __init__(self, heading: str, body: RenderableType, *answers: Answer, done: bool = False) -> None:
        """If the thing is `done`, its answers are only offers, and leaving cancels nothing."""
        super().__init__()
        self.done = done or not answers
        self.heading, self.body, self.answers = heading, text(body) if isinstance(body, str) else body, answers

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(text(self.heading), classes="heading")
            yield ScrollPane(Static(self.body))
            with Horizontal(classes="buttons"):
                for index, answer in enumerate(self.answers):
                    yield button(answer.label, "Enter" if answer.key == "enter" else answer.key, f"answer({index})")
                yield button("Close" if self.done else "Cancel", "Esc", "back")

    def on_key(self, event: events.Key) -> None:
        keys = [answer.key for answer in self.answers]
        key = "enter" if event.key == "y" and "y" not in keys else event.key
        if key in keys:
            event.stop()
            self.action_answer(keys.index(key))
        elif event.key in ("enter", "q") and self.done:
            event.stop()
            self.close()

    def action_answer(self, index: int) -> None:
        answer = self.answers[index]
        if (answer.stays or self.close(answer)) and answer.act:
            self.host.safely(answer.act)
