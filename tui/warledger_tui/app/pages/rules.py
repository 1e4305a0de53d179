"""The house rules, and the settings behind them."""

from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from warledger import RuleSet, actions, reports
from warledger.views import Verbatim
from warledger_tui import layout
from warledger_tui.app.flows import commands
from warledger_tui.app.flows.actions import open_action
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.widgets import panes
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane


class Setting(NamedTuple):
    key: str
    value: str


class RulesPage(Page):
    TAB = "rules"
    HELP = (
        "The settings, and the rules that they make. Every change is previewed first. To see what would have happened "
        'if the club had always played it another way, change a setting "from the start", read the preview, and cancel.'
    )
    BINDINGS = [
        Binding("enter", "change", "Change"),
        next_pane_key("In words"),
        Binding("slash,ctrl+f", "other", "By key", tooltip="Set any key, even one that is not listed"),
        Binding("a", "adopt", "Adopt", tooltip="Adopt a preset or a rules file"),
        Binding("c", "catalogue", "Catalogue"),
        Binding("i", "import", "Import", tooltip="Import a catalogue"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = Lines(
            self._row, header=lambda width: self._row(Setting("Setting", "Value"), width), chosen=self.action_change
        )
        self.book = TextPane()
        self._rules: RuleSet | None = None

    def compose(self) -> ComposeResult:
        yield from (panes.lists(Pane("Settings", self.list)), panes.details(self.book))

    def reload(self) -> None:
        if (rules := self.campaign.state().rules) is not self._rules:
            self._rules = rules
            settings = [Setting(key, value) for key, value in reports.rule_values(rules).items()]
            # Those that a club seldom changes go last.
            self.list.show(sorted(settings, key=lambda setting: setting.key.startswith(("name", "stats."))))
            self.book.show("The rules in words", layout.rulebook(reports.rulebook(rules)))

    @staticmethod
    def _row(setting: Setting, width: int) -> Text:
        return columns(width, (Verbatim(setting.key), min(36, width * 3 // 5)), (Verbatim(setting.value), 0))

    def action_change(self) -> None:
        if setting := self.list.current:
            open_action(self.host, actions.SetRules, {"setting": setting.key, "value": setting.value}, ["setting"])

    def action_other(self) -> None:
        open_action(self.host, actions.SetRules)

    def action_adopt(self) -> None:
        open_action(self.host, actions.AdoptRules)

    def action_catalogue(self) -> None:
        commands.CATALOGUE.run(self.host)

    def action_import(self) -> None:
        open_action(self.host, actions.ImportCatalogue)
