"""The frame around an open campaign: the tabs, one page at a time, what just happened, and the hints."""

from collections.abc import Callable

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static

from warledger import Receipt, Task, views
from warledger_tui.app.flows import campaigns, correcting, league, rolling
from warledger_tui.app.flows.report.screen import new_report
from warledger_tui.app.host import Host, host_of
from warledger_tui.app.pages.army import ArmyPage
from warledger_tui.app.pages.audit import AuditPage
from warledger_tui.app.pages.base import Page
from warledger_tui.app.pages.history import HistoryPage
from warledger_tui.app.pages.live import LivePage
from warledger_tui.app.pages.play import PlayPage
from warledger_tui.app.pages.roster import RosterPage
from warledger_tui.app.pages.round import RoundPage
from warledger_tui.app.pages.rules import RulesPage
from warledger_tui.app.pages.share import SharePage
from warledger_tui.app.pages.standings import StandingsPage
from warledger_tui.app.pages.todo import TodoPage
from warledger_tui.app.pages.unit import UnitPage
from warledger_tui.app.widgets.changes import on_one_line
from warledger_tui.app.widgets.hints import Hints
from warledger_tui.app.widgets.lines import Cell, columns
from warledger_tui.app.widgets.panes import WIDE
from warledger_tui.tables import text

TABS = {
    "roster": "Roster",
    "history": "History",
    "todo": "To do",
    "play": "Play",
    "standings": "Standings",
    "rules": "Rules",
    "share": "Share",
    "round": "Round",
}
PAGES: dict[str, Callable[[], Page]] = {
    "roster": RosterPage,
    "unit": UnitPage,
    "army": ArmyPage,
    "history": HistoryPage,
    "audit": AuditPage,
    "todo": TodoPage,
    "play": PlayPage,
    "live": LivePage,
    "standings": StandingsPage,
    "rules": RulesPage,
    "share": SharePage,
    "round": RoundPage,
}
WIDEST_NAME = 14


class Home(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        *(Binding(str(n), f"show('{page}')", "Go to a page", show=False) for n, page in enumerate(TABS, 1)),
        Binding("b", "battle", "Report a battle", show=False),
        Binding("u,ctrl+z", "undo", "Undo the latest entry", show=False),
        Binding("ctrl+y", "redo", "Redo", show=False),
        Binding("ctrl+g", "go_to", "Go to an entry", show=False),
        Binding("v", "audit", "Audit the selected unit or army, or the campaign", show=False),
        Binding("w", "digest", "The latest club night, as text for a chat", show=False),
        Binding("at", "record_as", "Say who is recording", show=False),
        Binding("escape", "back", "Back", show=False),
        Binding("question_mark", "app.help", "Help"),
        Binding("q", "app.quit", "Quit", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tabs, self.status, self.body = Static(classes="bar"), Static(id="status"), Container(id="body")
        self.hints = Hints()
        self.pages: dict[str, Page] = {}
        self.visited = ["roster"]
        self.message = Text()
        self._first_selected: str | None = None
        self._release_keys = self.host.hold_keys()

    @property
    def host(self) -> Host:
        return host_of(self)

    @property
    def given(self) -> dict[str, str]:
        return self.page.given

    @property
    def page(self) -> Page:
        return self._page(self.visited[-1])

    def compose(self) -> ComposeResult:
        yield from (self.tabs, self.body, self.status, self.hints)

    def on_mount(self) -> None:
        self._present(self._first_selected)
        self._release_keys()  # The page holds them from here.

    def _page(self, name: str) -> Page:
        """A page is made when it is first shown."""
        if name not in self.pages:
            self.pages[name] = PAGES[name]()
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

    def show_army(self, army: str) -> None:
        self.show("army", army)

    def show_entry(self, ref: int) -> None:
        self.show("history", self.host.campaign.entry(ref).ref)

    def show_audit(self, subject: str) -> None:
        self.show("audit", subject)

    def show_live(self, battle: str) -> None:
        self.show("live", battle)

    def show_task(self, task: Task) -> None:
        self.show("todo", task)

    def show_what_is_due(self, receipt: Receipt, *, is_a_pairing: bool = False) -> None:
        """After a battle: its rolls, and under them the to-do list if it left anything else, or otherwise the roster.

        A pairing's report goes back to its round, where the next one is waiting.
        """
        due = views.tasks_from(self.host.campaign, receipt)
        if is_a_pairing:
            self.show("round")
        elif others := [task for task in due if not rolling.is_in_the_sequence(task)]:
            self.show_task(others[0])
        else:
            self.show("roster")
        self.host.changed(receipt)
        if armies := {task.army_id for task in due if rolling.is_in_the_sequence(task)}:
            rolling.ask_for_rolls(self.host, armies, since=min((receipt.ref, *receipt.targets)))

    def select_in_roster(self, thing: str | None) -> None:
        if not self.pages:
            self._first_selected = thing
        elif self.visited[-1] == "roster":
            self.page.aim(thing)

    def reload(self) -> None:
        if self.pages and self.page.is_mounted:
            self.page.reload()
            self._draw_frame()

    def on_resize(self) -> None:
        self._draw_frame()

    def _draw_frame(self) -> None:
        campaign, tabs = self.host.campaign, Text()
        tasks = len(campaign.todo())
        for number, (name, label) in enumerate(TABS.items(), 1):
            if not self._has_tab(name):
                continue
            count = f" ({tasks})" if tasks and name == "todo" else ""
            is_open = name == self.page.TAB
            gap = " " if is_open or self.size.width >= WIDE else ""
            tab = Text.assemble((f" {number}", "dim"), f" {label}", text(count, "" if is_open else "bold yellow"), gap)
            if is_open:
                tab.stylize(Style(bold=True, reverse=True))
            tab.apply_meta({"@click": f"screen.show('{name}')"})
            tabs += tab
        name = (self.host.by or campaign.by)[:WIDEST_NAME]
        recorder = text(f" @ {name or 'nobody'} ", "cyan")
        recorder.apply_meta({"@click": "screen.record_as"})
        if self.host.server:
            recorder = Text.assemble(text("Serving", "bold green"), recorder)
        spare = self.size.width - tabs.cell_len - recorder.cell_len
        title = text(campaign.state().name, "italic")
        # Who is recording always shows: at the top if there is room, and otherwise after the hints.
        self.hints.aside = recorder if spare < 0 else Text()
        if spare >= 0:
            tabs += Text.assemble(columns(spare, (title, -spare)) if spare > 7 else " " * spare, recorder)
        self.tabs.update(tabs, layout=False)
        self.hints.refresh()
        self.status.display = bool(self.message)
        self.status.update(self.message, layout=False)

    def _has_tab(self, name: str) -> bool:
        """A club sees no Round tab until it has begun a season or paired a round."""
        state = self.host.campaign.state()
        return name != "round" or bool(state.seasons or state.rounds) or name == self.page.TAB

    def say(self, message: str | Text) -> None:
        self.message = text(message)
        self._draw_frame()

    def report(self, receipt: Receipt) -> None:
        """What was recorded and how to take it back, and under that what it changed."""
        changes = on_one_line(self.host.campaign.state().rules, receipt.changes)
        width, cells = self.size.width - 2, [Cell(text(views.headline(receipt), "bold green"), 0)]
        if way_back := self._way_back(receipt):
            cells.append(Cell(f"  {way_back}", len(way_back) + 2))
        self.say(columns(width, *cells) + "\n" + columns(width, (changes, 0)))

    def _way_back(self, receipt: Receipt) -> str:
        if not receipt.id:
            return ""
        if receipt.kind == "undo":
            return "Ctrl+Y redoes it"
        return "u undoes it" if self.page.UNDOES_LATEST else ""

    def action_show(self, name: str) -> None:
        if self._has_tab(name):
            self.show(name)

    def action_digest(self) -> None:
        league.digest(self.host)

    def action_back(self) -> None:
        self.visited = self.visited[:-1] or [self.page.TAB if self.visited[-1] != self.page.TAB else "roster"]
        self._present()

    def action_battle(self) -> None:
        new_report(self.host, army=self.given.get("army"))

    def action_undo(self) -> None:
        """It asks first if neither the page nor the news shows what would be undone."""
        correcting.undo(self.host, ask=not (self.message or self.page.TAB in ("roster", "todo")))

    def action_redo(self) -> None:
        correcting.redo(self.host)

    def action_audit(self) -> None:
        self.show_audit(self.given.get("unit") or self.given.get("army", ""))

    def action_record_as(self) -> None:
        campaigns.record_as(self.host)

    def action_go_to(self) -> None:
        correcting.ask_for_entry(self.host, "Go to an entry", self.show_entry)
