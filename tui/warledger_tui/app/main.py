"""The app: which campaign is open, and what every screen needs to tell it."""

import asyncio
import contextlib
import gc
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import cast

from rich.terminal_theme import TerminalTheme
from textual.actions import ActionParseResult
from textual.app import SystemCommand
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from warledger import Campaign, Glance, LedgerError, Receipt, RuleSet, State, views
from warledger_tui import cached_answers, game_words, memory
from warledger_tui.app.cached_roster import CachedRoster
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.base import explained
from warledger_tui.app.dialogs.busy import Busy
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.dialogs.help import help_for
from warledger_tui.app.flows import campaigns, commands
from warledger_tui.app.home import Home
from warledger_tui.app.host import DraftKey, Serving
from warledger_tui.app.key_order import KeysInOrder
from warledger_tui.app.pages.base import LONG_HISTORY
from warledger_tui.app.start import Start
from warledger_tui.app.widgets.panes import BREAKPOINTS
from warledger_tui.tables import text

POLL_SECONDS = 0.5
# Black, red, green, yellow, blue, magenta, cyan and white. Textual's own yellow and green are faint on a light theme.
INKS = [(0, 0, 0), (170, 20, 20), (15, 95, 25), (130, 70, 0), (25, 70, 170), (115, 45, 145), (0, 90, 125), (90, 90, 90)]


class Warledger(KeysInOrder):
    TITLE = "Warledger"
    CSS_PATH = "warledger.tcss"
    HORIZONTAL_BREAKPOINTS = BREAKPOINTS
    BINDINGS = [
        Binding("f1,question_mark", "help", "Help", show=False),
        Binding("ctrl+p", "command_palette", "All actions", priority=True, tooltip="Every action, by name"),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
    ]
    campaign: Campaign
    home: Home

    def __init__(self, path: str | None = None, *, demo: str | None = None) -> None:
        super().__init__()
        self._path, self._demo = path, demo
        self.is_open = False
        self.by: str | None = None
        self.server: Serving | None = None
        self.progress = (0, 0)
        self.drafts: dict[DraftKey, dict[str, str]] = {}
        self.reports: dict[object, views.ReportDraft] = {}
        self._last_error = ""
        self._warned: tuple[str, ...] = ()
        self._seen = ""
        self._quitting = False
        self._exit_message = ""

    @property
    def busy(self) -> Busy | None:
        return next((screen for screen in self.screen_stack if isinstance(screen, Busy)), None)

    @property
    def is_working(self) -> bool:
        """Whether another thread is using the campaign, so that asking it anything would freeze the screen."""
        return self.is_holding_keys or self.busy is not None

    @property
    def rules(self) -> RuleSet | None:
        return self.campaign.state().rules if self.is_open else None

    async def on_mount(self) -> None:
        self.ansi_theme_light = TerminalTheme((240, 240, 240), INKS[0], INKS)
        if (theme := memory.recall().theme) in self.available_themes:
            self.theme = theme
        self.watch(self, "theme", self._remember_theme, init=False)
        self.set_interval(POLL_SECONDS, self.follow)
        if not self.is_headless and os.isatty(0):
            self.set_interval(POLL_SECONDS, self._quit_if_the_terminal_has_closed)
        if self._demo:
            campaigns.demo(self, self._demo)
        elif self._path and (state := self._cached_state(self._path)):
            self.push_screen(CachedRoster(state, partial(self._read_the_history, self._path)))
        elif self._path:
            campaigns.load(self, self._path)
        await self.keys_released()
        if len(self.screen_stack) == 1:
            self.push_screen(Start())

    def _quit_if_the_terminal_has_closed(self) -> None:
        """Under `make` no hang-up signal arrives, and Textual would read the closed terminal for ever."""
        if not os.isatty(0) and not self.is_working:
            self.exit()

    @staticmethod
    def _cached_state(path: str) -> State | None:
        with contextlib.suppress(LedgerError, OSError):
            glance = Glance(path)
            game_words.use(partial(views.wording, glance))
            return glance.cached_state() if cached_answers.is_long(glance.path) else None
        return None

    def _read_the_history(self, path: str) -> None:
        look = cast("CachedRoster", self.screen)

        async def open_campaign() -> None:
            try:
                campaign = await asyncio.to_thread(campaigns.opened, path)
            except LedgerError as error:
                await self.switch_screen(Start())
                campaigns.show_open_error(self, path, error)
                return
            self.use(campaign)
            self.home.select_in_roster(look.selected)
            for key in look.waiting:
                self.post_message(key)

        self.run_worker(open_campaign())

    def check_action(self, action: str, _parameters: tuple[object, ...]) -> bool:
        """The palette's key would go ahead of those that are waiting for the history."""
        return action != "command_palette" or not isinstance(self.screen, CachedRoster)

    def _refresh_cache(self) -> None:
        """So that the next start has its roster at once."""
        if self.is_open and not self.is_working:
            cached_answers.refresh(self.campaign)

    def _remember_theme(self, theme: str) -> None:
        memory.remember(theme=theme)

    def use(self, campaign: Campaign) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        if self.is_open and campaign.path != self.campaign.path:
            self.drafts, self.reports = {}, {}
            if self.server:
                self.notify("Phones can no longer reach the other campaign.", severity="warning", markup=False)
            self._stop_serving()
        game_words.use(partial(views.wording, campaign))
        self.campaign, self.is_open, self.home = campaign, True, Home()
        if len(campaign) > LONG_HISTORY:
            gc.freeze()  # Otherwise a key now and then waits while the collector walks the whole history.
        self.push_screen(self.home)
        self._seen, self._warned = self._latest(), ()
        for warning in memory.remember(campaign=campaign.path):
            self.notify(text(warning).plain, severity="warning", markup=False)
        self._warn()
        self.call_after_refresh(self._refresh_cache)

    def _stop_serving(self) -> None:
        if self.server:
            self.server.stop()
        self.server = None

    def on_unmount(self) -> None:
        self._stop_serving()
        self._refresh_cache()
        game_words.use(None)

    def switch_campaign(self) -> None:
        if not isinstance(self.screen, Start):
            self.push_screen(Start())

    def _latest(self) -> str:
        return self.campaign.entry(len(self.campaign)).id

    def has_moved(self) -> bool:
        """Whether another program has written since what is on screen was worked out."""
        return self._latest() != self._seen

    def _warn(self) -> None:
        """Says what is wrong with the file when that changes, and takes the notice down when it is put right."""
        warnings = self.campaign.warnings
        if warnings == self._warned:
            return
        if self._warned:
            self.clear_notifications()
        self._warned = warnings
        for warning in warnings:
            self.notify(text(warning).plain, severity="warning", markup=False, timeout=30)

    def follow(self) -> None:
        """Takes in what other programs have written. A file that has gone bad is reported once."""
        if not self.is_open or self.is_working or not self.screen_stack:  # The timer outlasts the screens.
            return
        try:
            # A preview may have taken the entries in already.
            if self.campaign.refresh() or (self.screen is self.home and self.has_moved()):
                self.changed()
                latest = self.campaign.entry(len(self.campaign))
                source = latest.by if self.server and latest.key else "another program"
                self.say(f"From {source}: #{latest.ref} {latest.summary}")
                self._warn()
            self._last_error = ""
        except LedgerError as error:
            if self._last_error != str(error):
                self._last_error = str(error)
                campaigns.show_open_error(self, self.campaign.path or "", error)

    def changed(self, receipt: Receipt | None = None) -> None:
        for screen in self.screen_stack:
            if reload := getattr(screen, "reload", None):
                reload()
        if receipt or self.screen is self.home:  # An open dialog still shows what it was opened with.
            self._seen = self._latest()
        if receipt:
            self._warn()
            self.home.report(receipt)
            self._exit_message = views.headline(receipt) if self._quitting else ""

    def work_done(self) -> None:
        """Quits, if that was waiting for the work, unless the work has left something to read or to answer."""
        if self._quitting and not self.is_working:
            self._quitting = False
            if self._exit_message or isinstance(self.screen, Home | Start):
                self.call_later(self.action_quit)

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
            for command in commands.available(self.rules if isinstance(screen, Home) else None):
                title, about = map(game_words.as_markup, (command.title, command.about))
                yield SystemCommand(title, about, partial(self.safely, partial(command.run, self)))

    def action_help(self) -> None:
        if not isinstance(self.screen, Busy) and getattr(self.screen, "heading", "") != "Help":
            self.push_screen(help_for(self, self.rules))

    async def action_quit(self) -> None:
        leave = partial(self.exit, message=text(self._exit_message) if self._exit_message else None)
        if self.busy:
            self._quitting = True
            self.busy.say("Warledger will quit when this is done.")
        elif (reasons := self._reasons_to_stay()) and getattr(self.screen, "heading", "") != "Quit?":
            self.push_screen(Ask("Quit?", "\n".join(reasons), Answer("y", "Quit anyway", leave)))
        else:
            leave()

    def _reasons_to_stay(self) -> list[str]:
        forms = [screen.heading for screen in self.screen_stack if isinstance(screen, Form) and screen.is_unsaved]
        forms += [draft.form for draft in self.drafts if draft.records]
        report = ["A battle report has not been saved."] if self.reports else []
        serving = ["Phones will no longer reach the campaign."] if self.server else []
        return [*serving, *report, *(f"A form has not been saved: {form}" for form in dict.fromkeys(forms))]
