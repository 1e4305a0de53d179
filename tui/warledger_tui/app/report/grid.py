"""The grid: tick armies and units, and type their wounds and losses."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.binding import Binding

from warledger import Army, Unit
from warledger_tui.app.report.draft import WOUNDS, Draft
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import text

Row = Army | Unit | str
MOST_TEAMS = 4
NAME_WIDTH = 28
UNFIT = {"lone survivor": "its lone survivor is on the to-do list", "in battle": "in a battle that is still open"}


class Grid(Lines[Row]):
    """A row is an army, one of a playing army's units, or a guest's name."""

    BINDINGS = [
        Binding("space", "tick", "Tick", tooltip="Tick or untick an army or a unit"),
        Binding("w", "win", "Winner", tooltip="Mark this army's side as the winner, or unmark it"),
        Binding("x", "kill", "Killed", tooltip="Every model of this unit died, or none did"),
        Binding("t", "team", "Put this army in a team", show=False),
        Binding("left,h", "cell(-1)", "Previous cell", show=False),
        Binding("right,l", "cell(1)", "Next cell", show=False),
        Binding("enter", "next_row", "Next row", show=False),
        Binding("plus,equals_sign", "add(1)", "One more", show=False),
        Binding("minus", "add(-1)", "One fewer", show=False),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("up,k", "up", "Up, and from the top to the name and date", show=False),
        Binding("backspace,delete", "clear", "Clear the cell", show=False),
    ]

    def __init__(self, draft: Draft, edited: Callable[[], None]) -> None:
        super().__init__(self._row, header=self._heads, moved=self._arrived, chosen=self.action_tick)
        self.draft, self.edited = draft, edited
        self.armies: dict[Army, list[Unit]] = {}
        self.budgets: dict[str, Text] = {}
        self.column, self._typing = 0, False

    def lay_out(self) -> None:
        rows: list[Row] = []
        for army, units in self.armies.items():
            rows += [army, *(units if army.id in self.draft.teams else ())]
        self.show([*rows, *self.draft.guests])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.draft.live and action in ("win", "kill", "add", "clear", "cell"))

    def _heads(self, width: int) -> Text:
        rest = "" if self.draft.live else "Wounds  Models lost"
        return columns(width, ("Army and units", NAME_WIDTH), ("Cost", -5), ("", 2), (rest, 0))

    def _row(self, row: Row, width: int) -> Text:
        draft = self.draft
        if isinstance(row, Unit):
            ticked = row.id in draft.tallies
            name = text(f"  [{'x' if ticked else ' '}] {row.name}", "" if ticked else "dim")
            cells = self._cells(row, width - NAME_WIDTH - 7) if ticked and not draft.live else ""
            cells = cells if ticked or row.status == "active" else text(UNFIT.get(row.status, row.status), "dim")
            return columns(width, (name, NAME_WIDTH), (row.cost, -5), ("", 2), (cells, 0))
        member, name_text = (row.id, row.name) if isinstance(row, Army) else (row, f"{row} (guest)")
        if member not in draft.teams:
            return columns(width, (f"[ ] {name_text}", 0))
        team = f"team {draft.teams[member]}  " * bool(draft.teams[member])
        facts = Text.assemble(("WINNER  " * draft.won(member), "bold green"), team, self.budgets.get(member, ""))
        return columns(width, (text(f"[x] {name_text}", "bold cyan"), NAME_WIDTH + 1), (facts, 0))

    def _cells(self, unit: Unit, width: int) -> Text:
        """A unit with more kinds of model than fit scrolls sideways, to keep the active cell in view."""
        tally, active = self.draft.tallies[unit.id], self.column if unit is self.current else -1
        cells, short = [], {model.name: model.name.rpartition(" ")[2] for model in unit.models}
        cramped = 8 + sum(len(name) + 10 for name in short) > width and len(set(short.values())) == len(short)
        for index, (key, most) in enumerate(self._keys(unit)):
            count = tally.get(key, 0)
            value = text(f"[{count:>2}]" if index == active else f" {count:>2} ", "bold" if count else "dim")
            value.stylize("reverse" if index == active else "none")
            label = (
                f"of {most} {short.get(key) if cramped else key}"
                if unit.kind == "troop"
                else "killed"
                if count
                else "alive"
            )
            cells.append(Text.assemble(value, text(f"{label} " if index else "    ", "" if count else "dim")))
        if aimed := self.draft.aimed_by.get(unit.id):
            cells[0] = Text.assemble(cells[0][:4], text(f"+{aimed:<3}", "yellow"))
        while active > 1 and sum(cell.cell_len for cell in cells[: active + 1]) > width:
            del cells[1]
            active -= 1
        return Text().join(cells)

    @staticmethod
    def _keys(unit: Unit) -> list[tuple[str, int]]:
        return [(WOUNDS, 999), *((model.name, model.count) for model in unit.models)]

    def _member(self) -> str | None:
        row = self.current
        return row.army_id if isinstance(row, Unit) else row.id if isinstance(row, Army) else row

    def _arrived(self) -> None:
        self._typing = False
        if isinstance(unit := self.current, Unit):
            self.column = min(self.column, len(unit.models))
        else:
            self.column = 0
        self.redraw()

    def _done(self) -> None:
        self.draft.touched = True
        self.lay_out()
        self.edited()

    def action_cell(self, by: int) -> None:
        self.column = max(0, self.column + by)
        self._arrived()

    def action_up(self) -> None:
        if self.cursor:
            self.action_move(-1)
        else:
            self.screen.focus_previous()

    def action_next_row(self) -> None:
        self.column = 0
        if isinstance(row := self.current, Army) and row.id not in self.draft.teams:
            self.action_tick()
        self.action_move(1)

    def action_tick(self) -> None:
        row, draft = self.current, self.draft
        if isinstance(row, Unit):
            draft.tick(row, row.id not in draft.tallies)
        elif isinstance(row, Army):
            joining = row.id not in draft.teams
            for unit in self.armies[row]:
                draft.tick(unit, joining and unit.status == "active")
            draft.teams.setdefault(row.id, 0) if joining else draft.leave(row.id)
        elif row is not None:
            draft.guests.remove(row)
            draft.leave(row)
        self._done()

    def action_win(self) -> None:
        if (member := self._member()) in self.draft.teams:
            self.draft.winners = None if self.draft.won(member) else [member]
            self._done()

    def action_team(self) -> None:
        if (member := self._member()) in self.draft.teams:
            self.draft.teams[member] = (self.draft.teams[member] + 1) % (MOST_TEAMS + 1)
            self._done()

    def action_kill(self) -> None:
        if isinstance(unit := self.current, Unit):
            self.draft.tick(unit, True)
            tally = self.draft.tallies[unit.id]
            dead = all(tally.get(model.name) == model.count for model in unit.models)
            tally |= {model.name: 0 if dead else model.count for model in unit.models}
            self._done()

    def _set(self, change: Callable[[int], int]) -> None:
        if isinstance(unit := self.current, Unit) and not self.draft.live:
            self.draft.tick(unit, True)
            tally, key = self.draft.tallies[unit.id], self._keys(unit)[min(self.column, len(unit.models))][0]
            tally[key] = max(0, change(tally.get(key, 0)))
            self._done()

    def action_add(self, by: int) -> None:
        self._set(lambda count: count + by)

    def action_clear(self) -> None:
        self._set(lambda _: 0)

    def on_key(self, event: events.Key) -> None:
        """The first digit replaces what is in the cell, and the next ones follow it."""
        if event.key in list("0123456789"):
            event.stop()
            self._set(lambda count: count % 100 * 10 * self._typing + int(event.key))
            self._typing = True
