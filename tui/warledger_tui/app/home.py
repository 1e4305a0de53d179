"""The frame around an open campaign: the tabs, one page at a time, and a line for what just happened."""

from importlib import import_module
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Footer, Static

from warledger import Receipt, Task
from warledger_tui import words
from warledger_tui.app.flows import correcting
from warledger_tui.app.pages.base import Page
from warledger_tui.app.report.screen import new_report
from warledger_tui.app.widgets.lines import columns
from warledger_tui.tables import text

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger

TABS = {"roster": "Roster", "history": "History", "todo": "To do", "table": "Table", "standings": "Standings"}
TABS |= {"rules": "Rules", "output": "Output"}


class Home(Screen[None]):
    app: "Warledger"
    AUTO_FOCUS = ""
    BINDINGS = [
        *(Binding(str(n), f"show('{page}')", "Go to a page", show=False) for n, page in enumerate(TABS, 1)),
        Binding("b", "battle", "Report a battle", show=False),
        Binding("u,ctrl+z", "undo", "Undo the latest entry", show=False),
        Binding("ctrl+y", "redo", "Redo", show=False),
        Binding("ctrl+g", "go_to", "Go to an entry", show=False),
        Binding("escape", "back", "Back", show=False),
        Binding("question_mark", "app.help", "Help"),
        Binding("q", "app.quit", "Quit", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tabs, self.status, self.body = Static(classes="bar"), Static(id="status"), Container(id="body")
        self.pages: dict[str, Page] = {}
        self.visited = ["roster"]
        self.message = Text()

    @property
    def page(self) -> Page:
        return self._page(self.visited[-1])

    def compose(self) -> ComposeResult:
        yield from (self.tabs, self.body, self.status, Footer(compact=True))

    def on_mount(self) -> None:
        self.show("roster")

    def _page(self, name: str) -> Page:
        """A page's module is loaded when it is first shown."""
        if name not in self.pages:
            self.pages[name] = getattr(import_module(f"warledger_tui.app.pages.{name}"), f"{name.capitalize()}Page")()
            self.body.mount(self.pages[name])
        return self.pages[name]

    def show(self, name: str, target: object = None) -> None:
        """A page that is opened on a `target` can be backed out of, to where it was opened from."""
        self.visited = [*self.visited[-20:], name] if target is not None else [name]
        self._present(target)

    def _present(self, target: object = None) -> None:
        page = self.page
        for other in self.pages.values():
            if other.display and other is not page:
                other.display = False
                other.leave()
        page.display, self.message = True, Text()
        page.arrive(target)
        self._draw_frame()

    def show_unit(self, unit: str) -> None:
        self.show("unit", unit)

    def show_entry(self, ref: int) -> None:
        self.show("history", self.app.campaign.entry(ref).ref)

    def show_live(self, battle: str) -> None:
        self.show("live", battle)

    def show_task(self, task: Task) -> None:
        self.show("todo", task)

    def reload(self) -> None:
        if self.pages and self.page.is_mounted:
            self.page.reload()
            self._draw_frame()

    def on_resize(self) -> None:
        self._draw_frame()

    def _draw_frame(self) -> None:
        campaign, tabs = self.app.campaign, Text()
        tasks = len(campaign.todo())
        for number, (name, label) in enumerate(TABS.items(), 1):
            label += f" ({tasks})" * bool(tasks and name == "todo")
            tab = Text.assemble(
                (f" {number}", "dim"), f" {label}", " " * (self.size.width >= 100 or name == self.page.TAB)
            )
            tab.stylize(Style(bold=True, reverse=True) if name == self.page.TAB else Style())
            tab.apply_meta({"@click": f"screen.show('{name}')"})
            tabs += tab
        spare = self.size.width - tabs.cell_len - 2
        title = text(campaign.state().name, "italic")
        self.tabs.update(tabs + " " + columns(spare, (title, -spare)) if spare > 7 else tabs, layout=False)
        self.status.update(self.message or text(self.page.LEGEND, "dim"), layout=False)

    def say(self, message: str | Text) -> None:
        self.message = text(message)
        self._draw_frame()

    def report(self, receipt: Receipt) -> None:
        """What was recorded and how to take it back, and under that what it changed."""
        changes = words.change_lines([change for change in receipt.changes if change.figure != "battle"][:40])
        lead, width = words.ref_of(receipt), self.size.width - 2
        way_back = "  Ctrl+Y redoes it" if receipt.kind == "undo" else "  u undoes it" * self.page.UNDOES_LATEST
        way_back *= bool(lead)
        first = columns(
            width, (text(lead + receipt.summary, "bold green"), 0), *[(way_back, len(way_back))] * bool(way_back)
        )
        self.say(first + "\n" + columns(width, ("; ".join(changes), 0)))

    def action_show(self, name: str) -> None:
        self.show(name)

    def action_back(self) -> None:
        self.visited = self.visited[:-1] or [self.page.TAB if self.visited[-1] != self.page.TAB else "roster"]
        self._present()

    def action_battle(self) -> None:
        new_report(self.app)

    def action_undo(self) -> None:
        correcting.undo(self.app)

    def action_redo(self) -> None:
        correcting.redo(self.app)

    def action_go_to(self) -> None:
        correcting.ask_for_entry(self.app, "Go to an entry", self.show_entry)
