"""All that an opponent might question about a unit, an army or the campaign."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from warledger import Finding
from warledger_tui.app.flows import amending, correcting, output
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import stack, text


class AuditPage(Page):
    TAB = "history"
    HELP = (
        "Waivers, rulings, opening balances, corrections, back-dated entries, lists over budget and doubtful reports. "
        "None of them need be wrong: they are what an opponent might ask about."
    )
    UNDOES_LATEST = False
    AUDIT_HINT = ""
    BINDINGS = [
        Binding("enter", "entry", "Entry", tooltip="Its entry in the history"),
        Binding("a", "amend", "Amend"),
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo this entry, or redo it"),
        Binding("v", "widen", "Wider", tooltip="From a unit to its army, and then to the campaign"),
        Binding("p", "print", "Print"),
        Binding("escape", "screen.back", "Back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = Lines(self._row, header=self._heads, moved=self._describe, chosen=self.action_entry)
        self.list.empty = "There is nothing to question."
        self.detail = Static(classes="detail")
        self.subject, self.subject_name = "", ""

    def compose(self) -> ComposeResult:
        yield from (self.list, self.detail)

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
        self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "widen" or bool(self.subject)

    def _heads(self, width: int) -> Text:
        return text(f"Audit of {self.subject_name or 'the campaign'}")

    @staticmethod
    def _row(finding: Finding, width: int) -> Text:
        kind = text(finding.kind.capitalize(), "bold red" if finding.kind in ("doubt", "conflict") else "bold")
        return columns(width, (text(f"#{finding.ref}", "dim"), 7), (kind, 16), (finding.text, 0))

    def _describe(self) -> None:
        finding = self.list.current
        self.detail.display = finding is not None
        if finding:
            who = f" by {finding.by}" if finding.by else ""
            note = f": {finding.note}" if finding.note else ""
            self.detail.update(stack(finding.text, text(f"Recorded{who} on {finding.recorded}{note}", "dim")))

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
