"""The app: which campaign is open, and what every screen needs to tell it."""

import asyncio
import contextlib
import gc
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from rich.terminal_theme import TerminalTheme
from textual import events
from textual.actions import ActionParseResult
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from warledger import Campaign, LedgerError, Receipt, RuleSet
from warledger_tui import memory, words
from warledger_tui.app import commands
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.base import explained
from warledger_tui.app.dialogs.busy import Busy
from warledger_tui.app.flows import campaigns
from warledger_tui.app.home import Home
from warledger_tui.app.start import Start

if TYPE_CHECKING:
    from warledger_tui.app.report.draft import Draft

POLL_SECONDS = 0.5
# Black, red, green, yellow, blue, magenta, cyan and white. Textual's own yellow and green are faint on a light theme.
INKS = [(0, 0, 0), (170, 20, 20), (15, 95, 25), (130, 70, 0), (25, 70, 170), (115, 45, 145), (0, 90, 125), (90, 90, 90)]
LONG_HISTORY = 2000


class Warledger(App[None]):
    TITLE = "Warledger"
    CSS_PATH = "warledger.tcss"
    BINDINGS = [
        Binding("f1,question_mark", "help", "Help", show=False),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
    ]
    campaign: Campaign
    home: Home

    def __init__(self, path: str | None = None, *, demo: str | None = None) -> None:
        super().__init__()
        self._first = (
            partial(campaigns.demo, self, demo) if demo else partial(campaigns.load, self, path) if path else None
        )
        self.is_open = False
        self.by: str | None = None
        self.progress = (0, 0)
        self.drafts: dict[object, dict[str, str]] = {}
        self.reports: dict[object, Draft] = {}
        self._trouble = ""

    @property
    def rules(self) -> RuleSet | None:
        return self.campaign.state().rules if self.is_open else None

    def on_mount(self) -> None:
        self.ansi_theme_light = TerminalTheme((240, 240, 240), INKS[0], INKS)
        if (theme := memory.recall().theme) in self.available_themes:
            self.theme = theme
        self.watch(self, "theme", lambda theme: memory.remember(theme=theme), init=False)
        self.set_interval(POLL_SECONDS, self.follow)
        if self._first:
            self._first()
        if len(self.screen_stack) == 1:
            self.push_screen(Start())

    def use(self, campaign: Campaign) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        if self.is_open and campaign.path != self.campaign.path:
            self.drafts, self.reports = {}, {}
        self.campaign, self.is_open, self.home = campaign, True, Home()
        if len(campaign) > LONG_HISTORY:
            gc.freeze()  # Otherwise a key now and then waits while the collector walks the whole history.
        self.push_screen(self.home)
        memory.remember(campaign=campaign.path)
        self._warn()

    def _warn(self) -> None:
        for warning in self.campaign.warnings:
            self.notify(words.safe(warning), severity="warning", markup=False, timeout=30)

    def follow(self) -> None:
        """Takes in what other programs have written. A file that has gone bad is reported once."""
        if not self.is_open or any(isinstance(screen, Busy) for screen in self.screen_stack):
            return
        try:
            if self.campaign.refresh():
                self.changed()
                self.say(
                    f"From another program: #{len(self.campaign)} {self.campaign.entry(len(self.campaign)).summary}"
                )
                self._warn()
            self._trouble = ""
        except LedgerError as error:
            if self._trouble != str(error):
                self._trouble = str(error)
                campaigns.unusable(self, self.campaign.path or "", error)

    def changed(self, receipt: Receipt | None = None) -> None:
        for screen in self.screen_stack:
            if reload := getattr(screen, "reload", None):
                reload()
        if receipt:
            self.home.report(receipt)

    def advance(self, done: int, total: int) -> None:
        self.progress = (done, total)

    def say(self, message: str) -> None:
        self.home.say(message)

    def complain(self, error: LedgerError) -> None:
        self.push_screen(Ask(error.title, explained(error)))

    def safely(self, act: Callable[[], object]) -> None:
        try:
            act()
        except LedgerError as error:
            self.complain(error)

    async def on_event(self, event: events.Event) -> None:
        """Keys that save go straight to their action, and would overtake text that was pasted or typed in a burst."""
        if isinstance(event, events.Key) and event.key in ("enter", "ctrl+s") and not event.is_forwarded:
            for node in self.focused.ancestors_with_self[:-1] if self.focused else ():
                if node.call_later((caught_up := asyncio.Event()).set):
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(caught_up.wait(), 1)
        await super().on_event(event)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Whatever a key sets off, a refusal is a message."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except LedgerError as error:
            self.complain(error)
            return True

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        yield SystemCommand("Theme", "Light, dark and others", self.action_change_theme)
        yield SystemCommand("Help", "What this screen is for, its keys, and the abbreviations", self.action_help)
        yield SystemCommand("Quit", "Everything recorded is already saved", self.action_quit)
        if isinstance(screen, Home | Start):
            for command in commands.available(in_campaign=isinstance(screen, Home)):
                yield SystemCommand(command.title, command.about, partial(self.safely, partial(command.run, self)))

    def action_help(self) -> None:
        from warledger_tui.app.dialogs.help import help_for

        if not isinstance(self.screen, Busy) and getattr(self.screen, "heading", "") != "Help":
            self.push_screen(help_for(self))

    async def action_quit(self) -> None:
        if self.reports and getattr(self.screen, "heading", "") != "Quit?":
            self.push_screen(Ask("Quit?", "A battle report has not been saved.", Answer("y", "Quit anyway", self.exit)))
        else:
            self.exit()
