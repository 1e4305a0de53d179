"""The whole log, with the roster following whichever entry is selected."""

import datetime as dt
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.timer import Timer
from textual.widgets import Static

import warledger
from warledger import Change, Entry, LedgerError, State, Unit, actions, views
from warledger.forms import Control, battle_options, plain, unit_options
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.dialogs.form import Form
from warledger_tui.app.flows import amending, correcting, inserting
from warledger_tui.app.flows.actions import open_action
from warledger_tui.app.flows.controls import army_control
from warledger_tui.app.pages import replay_panes
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.pages.replay import NOW, EventRow, Replay, Row, ref_of
from warledger_tui.app.pages.replay_panes import PlaceLines
from warledger_tui.app.widgets import panes
from warledger_tui.app.widgets.changes import change_lines, on_one_line
from warledger_tui.app.widgets.lines import Cell, Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane
from warledger_tui.app.widgets.timeline import Timeline
from warledger_tui.app.widgets.units import UnitLines, rows_of
from warledger_tui.tables import stack, text

MOST_CHANGES = 200
SPEEDS = (0.5, 1, 2, 4, 8)
WITH_DAYS = 60  # Columns. Past this, each entry shows its day.


def _summary(entry: Entry) -> Text:
    style = "bold" if entry.kind == "battle" else ""
    summary = text(entry.summary, "strike dim" if entry.undone else style)
    return Text.assemble(summary, text(f"  {entry.note}" if entry.note else "", "italic"))


def _day(entry: Entry) -> dt.date:
    """When it happened. A correction happened when it was recorded, whatever day it is about."""
    return entry.date if entry.date and not entry.targets else entry.recorded.date()


class HistoryPage(Page):
    TAB = "history"
    HELP = (
        "Every entry, with what it moved, and the roster and the standings as they stood after it. "
        '"As now known" is the order of play with every correction applied. "As known then" is the order of '
        "recording, and shows what the ledger said at the time. An undone entry is struck through."
    )
    UNDOES_LATEST = False
    BINDINGS = [
        Binding("space", "play", "Play", tooltip="Play from here"),
        Binding("space", "pause", "Pause"),
        next_pane_key("Panes"),
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo this entry, or redo it"),
        Binding("a", "amend", "Amend"),
        Binding("t", "then", "Then/now", tooltip='Switch between "as now known" and "as known then"'),
        Binding("slash,ctrl+f", "filter", "Filter"),
        Binding("n", "now", "Now", tooltip="Back to the present"),
        # These are for when the roster or the table is up, in place of the list.
        Binding("up,k", "step(-1)", "Step by entry", show=False),
        Binding("down,j", "step(1)", "Step by entry", show=False),
        Binding("enter", "open", "Open an entry into its events, or close it", show=False),
        Binding("left,h", "event(-1)", "Step by event", show=False),
        Binding("right,l", "event(1)", "Step by event", show=False),
        Binding("left_square_bracket", "battle(-1)", "Step by battle", show=False),
        Binding("right_square_bracket", "battle(1)", "By battle", key_display="[ ]", tooltip="Step by battle"),
        Binding("less_than_sign,comma", "scrub(-1)", "Scrub along the timeline", show=False),
        Binding("greater_than_sign,full_stop", "scrub(1)", "Scrub along the timeline", show=False),
        Binding("plus,equals_sign", "speed(1)", "Play faster", show=False),
        Binding("minus", "speed(-1)", "Play slower", show=False),
        Binding("f", "insert", "Insert a forgotten entry before or after a battle", show=False),
        Binding("o", "linked", "Go to the entry that changed this one, or that it changes", show=False),
        Binding("i", "details", "This entry in full, and a battle's lists as fielded", show=False),
        Binding("d", "since", "Everything that has changed since", show=False),
        Binding("c", "note", "Add a note to this entry", show=False),
        Binding("escape", "back", "Clear the filter, or go back", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.replay = Replay(self.campaign)
        self.main = self.list = Lines(self._row, moved=self._follow, chosen=self.action_open, id="log")
        self.roster, self.places = UnitLines(), PlaceLines()
        self.roster.can_focus = False
        self.entry = TextPane(id="entry")
        self.roster_pane, self.places_pane = Pane("Roster", self.roster), Pane("Standings", self.places, id="places")
        self.banner, self.changes, self.timeline = Static(id="banner"), Static(id="changes"), Timeline(self._scrub)
        self.speed, self._conflicts = 1, set[int]()
        self.player: Timer | None = None

    def compose(self) -> ComposeResult:
        yield panes.lists(Pane("History", self.list))
        yield panes.details(self.entry, self.roster_pane, self.places_pane)
        yield Vertical(self.changes, self.timeline, self.banner, id="controls")

    @property
    def ref(self) -> int:
        return ref_of(self.list.current or NOW)

    def reload(self) -> None:
        try:
            self.replay.reload()
        except LedgerError:  # What it was filtered by has been undone.
            self.replay.filters = {}
            self.replay.reload()
        self._conflicts = {conflict.ref for conflict in self.campaign.state().conflicts}
        self.roster.fit(self.campaign.state())
        self._lay_out(self.list.current or NOW)

    def _lay_out(self, row: Row) -> None:
        rows = self.replay.rows()
        self.list.show(rows, next((rows.index(place) for place in (row, ref_of(row)) if place in rows), len(rows)))
        self._follow()

    def aim(self, target: object) -> None:
        if isinstance(target, int):
            if target not in self.replay.passing:
                self.replay.filters = {}
                self.replay.reload()
            self._lay_out(target)

    def leave(self) -> None:
        if self.player:
            self.player.stop()
            self.player = None
            self.refresh_bindings()

    def _row(self, row: Row, width: int) -> Text:
        digits = len(str(len(self.campaign))) + 2
        if row == NOW:
            return text(f"{'':{digits}}  Now", "bold")
        entry = self.replay.entry(ref_of(row))
        if not isinstance(row, int):
            event = self.campaign.describe(self.replay.events(row.ref)[row.number])
            return columns(width, ("", digits + 4), (text(event, "strike dim" if entry.undone else "cyan"), 0))
        cells = [Cell(text(f"#{row}", "dim"), digits), Cell(self._fold_mark(entry), 2), Cell(_summary(entry), 0)]
        conflict = "conflict" if row in self._conflicts else ""
        if marks := ", ".join(filter(None, (views.entry_marks(entry), conflict))):
            cells.append(Cell(text(f"[{marks}]", "yellow"), -len(marks) - 3))
        if width > WITH_DAYS:
            cells.append(Cell(text(f" {_day(entry)}", "dim"), 11))
        return columns(width, *cells)

    def _fold_mark(self, entry: Entry) -> str:
        if entry.ref in self.replay.opened:
            return "▾"
        return "▸" if len(entry.events) > 1 else ""

    def _follow(self) -> None:
        row = self.list.current or NOW
        state, changes = self.replay.step(row)
        if self.app.size.width < panes.WIDE:
            self.changes.update(on_one_line(state.rules, changes) or text(self._no_changes(row)), layout=False)
        self.timeline.show(self.list.cursor / max(1, len(self.list.items) - 1))
        self._announce()
        self.selection_moved()

    def _show_roster(self, state: State, changes: Sequence[Change]) -> None:
        moved = {change.id for change in changes}
        rows = rows_of(state, [unit for unit in state.units if not unit.gone or unit.id in moved])
        marked = [index for index, unit in enumerate(rows) if type(unit) is Unit and unit.id in moved]
        self.roster.empty = "No units yet."
        self.roster.highlight(changes)
        self.roster.show(rows, afresh=False)
        if marked:
            self.roster.bring_to_top(marked[0])

    def describe(self) -> None:
        row = self.list.current or NOW
        state, changes = self.replay.step(row)
        self._show_roster(state, changes)
        self.places.compare(self.campaign, self.replay.before(row), state)
        if row == NOW:
            self.entry.show("Now", "Go up to step back through the history, or press Space to play it from the start.")
            return
        entry = self.replay.entry(ref_of(row))
        moved = change_lines(state.rules, [one for one in changes if one.figure != "battle"], most=MOST_CHANGES)
        since = replay_panes.then_and_now(self.replay.corrected_since(entry.ref))
        body = stack(*replay_panes.about(entry), *since, *(moved or [text(self._no_changes(row), "dim")]))
        self.entry.show(f"Entry #{entry.ref}", body)

    def on_resize(self) -> None:
        if self.list.items and not self.host.is_working:
            self._follow()

    def _no_changes(self, row: Row) -> str:
        if row == NOW:
            return ""
        targets = self.replay.entry(ref_of(row)).targets
        if targets and not self.replay.then:
            return f"It takes effect at #{targets[0]}, where o goes. t shows what it changed at the time."
        return "No figure changed here."

    def _announce(self) -> None:
        past, replay = self.ref != NOW, self.replay
        when = "after" if isinstance(self.list.current, int) else "during"
        parts = [f"THE PAST, {when} #{self.ref}" if past else "The present"]
        parts.append("as known then" if replay.then else "as now known")
        if replay.filters:
            parts.append(f"filtered: {len(replay.passing)}")
        if self.player:
            parts.append(f"playing {SPEEDS[self.speed]:g} a second")
        elif past:
            parts.append("n returns to now")
        self.banner.update(text(" · ".join(parts)), layout=False)
        self.banner.set_class(past, "past")

    def _scrub(self, share: float) -> None:
        self.list.go(round(share * (len(self.list.items) - 1)))

    def action_scrub(self, by: int) -> None:
        self.list.action_move(by * max(1, len(self.list.items) // 20))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"play": self.player is None, "pause": self.player is not None}.get(action, True)

    def action_step(self, by: int) -> None:
        self.list.action_move(by)

    def action_now(self) -> None:
        self.leave()
        self.list.action_end(1)

    def action_open(self) -> None:
        if ref := self.ref:
            self.replay.opened ^= {ref}
            self._lay_out(ref)

    def action_event(self, by: int) -> None:
        """Opens each entry that it comes to, and stops only on events."""
        rows, index = self.list.items, self.list.cursor
        if by < 0 or isinstance(rows[index], EventRow):  # Going forward from an entry goes into it.
            index += by
        if by < 0 and isinstance(self.list.current, EventRow) and isinstance(rows[index], int):
            index -= 1
        if index >= 0 and isinstance(row := rows[index], int) and row != NOW:
            self.replay.opened.add(row)
            self._lay_out(EventRow(row, 0 if by > 0 else len(self.replay.events(row)) - 1))
        else:
            self.list.go(index)

    def action_battle(self, by: int) -> None:
        rows = self.list.items
        for index in range(self.list.cursor + by, len(rows) if by > 0 else -1, by):
            if isinstance(row := rows[index], int) and (
                row == NOW or self.replay.entry(row).kind in ("battle", "closing")
            ):
                self.list.go(index)
                return

    def action_play(self) -> None:
        self.player = self.set_interval(1 / SPEEDS[self.speed], self._tick)
        self.list.go(0 if self.ref == NOW else self.list.cursor)
        if self.app.size.width < panes.WIDE and not self.has_class("in-details"):
            self.go_to(self.roster_pane)
        self.refresh_bindings()

    def action_pause(self) -> None:
        self.leave()
        self._announce()

    def _tick(self) -> None:
        if self.host.screen is self.screen and not self.host.is_working:
            self.list.action_move(1)
        if self.ref == NOW or self.host.screen is not self.screen:
            self.leave()
            self._announce()

    def action_speed(self, by: int) -> None:
        self.speed = max(0, min(len(SPEEDS) - 1, self.speed + by))
        self.host.say(f"Plays {SPEEDS[self.speed]:g} a second.")
        if self.player:
            self.leave()
            self.action_play()

    def action_then(self) -> None:
        self.replay.then = not self.replay.then
        self.reload()

    def action_filter(self) -> None:
        def submit(form: Form) -> None:
            self.replay.filters = {key: value for key, value in form.values.items() if value}
            form.finish()
            self.reload()

        state = self.campaign.state()
        fields = [
            Control("text", "Text", "any words"),
            Control("unit", "Unit", options={"": "any", **unit_options(state.roster())}),
            army_control(state, "any", retired=True),
            Control("battle", "Battle", options={"": "any", **battle_options(state)}),
            Control("kind", "Kind", options={"": "any", **plain(*sorted(warledger.ENTRY_KINDS))}),
        ]
        self.host.push_screen(Form("Filter the history", fields, submit, verb="Filter", given=self.replay.filters))

    def action_back(self) -> None:
        if self.has_class("in-details"):
            self.go_to(self.list)
        elif self.replay.filters:
            self.replay.filters = {}
            self.reload()
        else:
            self.host.home.action_back()

    def action_linked(self) -> None:
        entry = self.replay.entry(self.ref) if self.ref else None
        if entry and (other := entry.undone_by or entry.amended_by or next(iter(entry.targets), None)):
            self.aim(other)

    def action_undo(self) -> None:
        if self.ref:
            correcting.undo_or_redo(self.host, self.ref)
        else:
            correcting.undo(self.host)

    def action_amend(self) -> None:
        if self.ref:
            amending.amend(self.host, self.ref)

    def action_insert(self) -> None:
        inserting.insert(self.host, {}, self.ref or None)

    def action_note(self) -> None:
        open_action(self.host, actions.Note, {"ref": str(self.ref or "")})

    def action_details(self) -> None:
        if self.ref:
            self.host.push_screen(Ask(f"Entry #{self.ref}", layout.entry(self.campaign, self.replay.entry(self.ref))))

    def action_since(self) -> None:
        changes = warledger.diff(self.replay.state(self.list.current or NOW), self.campaign.state())
        lines = views.change_lines(changes, most=500) or ["No figure differs."]
        self.host.push_screen(Ask("From then to now", "\n".join(lines)))
