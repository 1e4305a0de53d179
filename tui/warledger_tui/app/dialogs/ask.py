"""Something to read, and what to do about it."""

from collections.abc import Callable
from typing import NamedTuple

from rich.console import RenderableType
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from warledger_tui.app.dialogs.base import Dialog, button
from warledger_tui.tables import text


class Answer(NamedTuple):
    """The dialog closes with the one that is picked, and does its `act` if it has one."""

    key: str
    label: str
    act: Callable[[], object] | None = None


class ScrollPane(VerticalScroll):
    BINDINGS = [
        Binding("k", "scroll_up", "Up", show=False),
        Binding("j", "scroll_down", "Down", show=False),
        Binding("g", "scroll_home", "Top", show=False),
        Binding("G", "scroll_end", "Bottom", show=False),
    ]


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
        if self.close(answer) and answer.act:
            self.host.safely(answer.act)
