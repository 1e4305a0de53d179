"""Rolls, choices, promotions, conflicts, doubts and disputes."""

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from warledger import Task, views
from warledger_tui.app.flows import todo
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.widgets import cards, panes
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane
from warledger_tui.tables import stack, table, text


class TodoPage(Page):
    TAB = "todo"
    HELP = (
        "What is waiting for a decision. A conflict is an entry that a correction has left against the rules. "
        "A doubt is a report with more wounds than the enemy can have lost, and changes no figure."
    )
    BINDINGS = [
        Binding("enter", "settle", "Settle"),
        next_pane_key("Details"),
        Binding("s", "sheet", "Sheet", tooltip="The unit's sheet"),
        Binding("o", "entry", "Entry", tooltip="Its entry in the history"),
        Binding("u", "screen.undo", "Undo", tooltip="Undo the latest entry"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = Lines(self._row, moved=self.selection_moved, chosen=self.action_settle)
        self.list.empty = "Nothing to do. Press b to report a battle, or 1 for the roster."
        self.detail = TextPane()

    def compose(self) -> ComposeResult:
        yield from (panes.lists(Pane("To do", self.list)), panes.details(self.detail))

    @property
    def given(self) -> dict[str, str]:
        unit = self.list.current and self.list.current.unit_id
        return {"unit": unit} if unit and any(known.id == unit for known in self.campaign.state().units) else {}

    @property
    def more_help(self) -> str:
        return views.todo_help(self.campaign.state().rules)

    def reload(self) -> None:
        self.list.show(self.campaign.todo())
        self.selection_moved()

    def aim(self, target: object) -> None:
        self.list.go(self.list.items.index(target) if target in self.list.items else 0)

    @staticmethod
    def _row(task: Task, width: int) -> Text:
        kind = text(
            "Confirm" if task.kind == "confirmation" else task.kind.capitalize(),
            "bold red" if task.kind == "conflict" else "bold yellow",
        )
        return columns(width, (kind, 11), (views.without_rule_ids(task.text), 0))

    def describe(self) -> None:
        if (task := self.list.current) is None:
            self.detail.show("The way out", text("Rolls, choices, conflicts and requests wait here.", "dim"))
            return
        entry = self.campaign.entry(task.ref)
        ways = [(text(way.label, "bold"), text(way.detail, "dim")) for way in todo.ways_out(self.host, task)]
        parts: list[RenderableType] = [
            views.without_rule_ids(task.text),
            text(f"From #{entry.ref} {entry.summary}", "dim"),
            "",
            table(("", ""), ways),
        ]
        if unit := self.given.get("unit"):
            found = self.campaign.unit(unit)
            parts += ["", text(found.name, "bold"), cards.unit_card(self.campaign, found)]
        self.detail.show("The way out: press Enter", stack(*parts))

    def action_settle(self) -> None:
        if task := self.list.current:
            self.host.safely(lambda: todo.settle(self.host, task))

    def action_sheet(self) -> None:
        if self.given:
            self.host.home.show_unit(self.given["unit"])
        elif (task := self.list.current) and (
            army := views.army_meant(self.campaign, task.army_id or task.unit_id or "")
        ):
            self.host.home.show_army(army)

    def action_entry(self) -> None:
        if task := self.list.current:
            self.host.home.show_entry(task.ref)
