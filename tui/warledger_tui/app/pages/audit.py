"""All that an opponent might question about a unit, an army or the campaign."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from warledger import Finding, views
from warledger_tui.app.flows import amending, correcting, output
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.widgets import panes
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane
from warledger_tui.tables import stack, text


class AuditPage(Page):
    TAB = "history"
    HELP = (
        "Waivers, rulings, opening balances, corrections, back-dated entries, lists over budget and doubtful reports. "
        "None of them need be wrong: they are what an opponent might ask about."
    )
    UNDOES_LATEST = False
    BINDINGS = [
        Binding("enter", "entry", "Entry", tooltip="Its entry in the history"),
        next_pane_key("Details"),
        Binding("a", "amend", "Amend"),
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo this entry, or redo it"),
        Binding("v", "widen", "Wider", tooltip="From a unit to its army, and then to the campaign"),
        Binding("p", "print", "Print"),
        Binding("escape", "screen.back", "Back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = Lines(self._row, moved=self.selection_moved, chosen=self.action_entry)
        self.list.empty = "There is nothing to question."
        self.pane, self.detail = Pane("", self.list), TextPane()
        self.subject, self.subject_name = "", ""

    def compose(self) -> ComposeResult:
        yield from (panes.lists(self.pane), panes.details(self.detail))

    def arrive(self, target: object) -> None:
        """The subject is set before the page loads, so that the last one's audit is not worked out again."""
        if isinstance(target, str):
            self.subject, self.list.cursor = target, 0
        super().arrive(None)

    def reload(self) -> None:
        state = self.campaign.state()
        names = {unit.id: unit.name for unit in state.units} | {army.id: army.name for army in state.armies}
        if self.subject not in names:  # Its enlistment may have been undone.
            self.subject = ""
        self.subject_name = names.get(self.subject, "")
        self.list.show(self.campaign.audit(self.subject or None))
        self.refresh_bindings()
        self.pane.entitle(f"Audit of {self.subject_name or 'the campaign'}")
        self.selection_moved()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "widen" or bool(self.subject)

    @staticmethod
    def _row(finding: Finding, width: int) -> Text:
        kind = text(finding.kind.capitalize(), "bold red" if finding.kind in ("doubt", "conflict") else "bold")
        return columns(
            width, (text(f"#{finding.ref}", "dim"), 7), (kind, 16), (views.without_rule_ids(finding.text), 0)
        )

    def describe(self) -> None:
        if (finding := self.list.current) is None:
            self.detail.show("Details", text("Rulings, corrections and late entries would be listed here.", "dim"))
            return
        who = f" by {finding.by}" if finding.by else ""
        note = f": {finding.note}" if finding.note else ""
        recorded = text(f"Recorded{who} on {finding.recorded}{note}", "dim")
        self.detail.show(f"Entry #{finding.ref}", stack(finding.text, "", recorded))

    def action_entry(self) -> None:
        if finding := self.list.current:
            self.host.home.show_entry(finding.ref)

    def action_amend(self) -> None:
        if finding := self.list.current:
            amending.amend(self.host, finding.ref)

    def action_undo(self) -> None:
        if finding := self.list.current:
            correcting.undo_or_redo(self.host, finding.ref)

    def action_widen(self) -> None:
        self.subject = next((unit.army_id for unit in self.campaign.state().units if unit.id == self.subject), "")
        self.reload()

    def action_print(self) -> None:
        output.audit_sheet(self.host, self.subject)
