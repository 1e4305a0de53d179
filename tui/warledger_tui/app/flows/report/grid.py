"""The grid: tick armies and units, and type their wounds and losses."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.binding import Binding

from warledger import Army, Unit, views
from warledger.views import ReportDraft
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import text

Row = Army | Unit | str
MOST_TEAMS = 4
WOUNDS_COLUMN = 0  # Each kind of model has one after it, for its losses.
NAME_WIDTH = 28
CELL_WIDTH = 10  # Besides a model's name.


def _figure(count: int, *, is_active: bool) -> Text:
    figure = text(f"[{count:>2}]" if is_active else f" {count:>2} ", "bold" if count else "dim")
    if is_active:
        figure.stylize("reverse")
    return Text.assemble(figure)


def _names_that_fit(unit: Unit, width: int) -> list[str]:
    """Its models' names or, if those are cramped, the last word of each, so long as that tells them apart."""
    names = [model.name for model in unit.models]
    last_words = [name.rpartition(" ")[2] for name in names]
    is_cramped = 8 + sum(len(name) + CELL_WIDTH for name in names) > width
    return last_words if is_cramped and len(set(last_words)) == len(names) else names


class ReportGrid(Lines[Row]):
    """A row is an army, one of a playing army's units, or a guest's name."""

    BINDINGS = [
        Binding("space", "tick", "Tick", tooltip="Tick or untick an army or a unit"),
        Binding("w", "win", "Winner", tooltip="Mark this army's side as the winner, or unmark it"),
        Binding("x", "kill", "Killed", tooltip="Every model of this unit died, or none did"),
        Binding("t", "team", "Team", tooltip="Put this army in a team"),
        Binding("n", "screen.gains", "Gains", tooltip="What this army or unit gained, such as a scenario's Exp"),
        Binding("s", "screen.saved_list", "Control a saved list", show=False),
        Binding("a", "screen.aimed", "Amend this unit's wounds that have a named target", show=False),
        Binding("left,h", "cell(-1)", "Previous cell", show=False),
        Binding("right,l", "cell(1)", "Next cell", show=False),
        Binding("enter", "next_row", "Next row", show=False),
        Binding("plus,equals_sign", "add(1)", "One more", show=False),
        Binding("minus", "add(-1)", "One fewer", show=False),
        Binding("q", "app.quit", "Quit", show=False),
        Binding("up,k", "up", "Up, and from the top to the name and date", show=False),
        Binding("backspace,delete", "clear", "Clear the cell", show=False),
    ]

    def __init__(self, draft: ReportDraft, edited: Callable[[], None]) -> None:
        super().__init__(self._row, header=self._heads, moved=self._arrived, chosen=self.action_tick)
        self.draft, self.edited = draft, edited
        self.armies: dict[Army, list[Unit]] = {}
        self.budgets: dict[str, Text] = {}
        self.dead_or_alive = ("killed", "alive")
        self.column, self._typing = 0, False

    @property
    def shows_cursor(self) -> bool:
        """Letters are commands here and text in the fields above, so it must be plain which has the keys."""
        return self.has_focus

    def watch_has_focus(self, value: bool) -> None:
        super().watch_has_focus(value)
        self.redraw()

    def lay_out(self) -> None:
        rows: list[Row] = []
        for army, units in self.armies.items():
            rows += [army, *(units if army.id in self.draft.teams else ())]
        self.show([*rows, *self.draft.guests])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.draft.live and action in ("win", "kill", "add", "clear", "cell"))

    def _gains(self, holder: str) -> Text:
        gains = self.draft.gains.get(holder, {}).items()
        return text("".join(f" {amount:+} {'Exp' if name == 'exp' else name}" for name, amount in gains), "yellow")

    def _heads(self, width: int) -> Text:
        rest = "" if self.draft.live else "Wounds  Models lost"
        return columns(width, ("Army and units", NAME_WIDTH), ("Cost", -5), ("", 2), (rest, 0))

    def _row(self, row: Row, width: int) -> Text:
        if isinstance(row, Unit):
            return self._unit_row(row, width)
        draft = self.draft
        member, name = (row.id, row.name) if isinstance(row, Army) else (row, f"{row} (guest)")
        if member not in draft.teams:
            return columns(width, (f"[ ] {name}", 0))
        winner = "WINNER  " if draft.has_won(member) else ""
        team = f"team {draft.teams[member]}  " if draft.teams[member] else ""
        facts = Text.assemble((winner, "bold green"), team, self.budgets.get(member, ""), self._gains(member))
        return columns(width, (text(f"[x] {name}", "bold cyan"), NAME_WIDTH + 1), (facts, 0))

    def _unit_row(self, unit: Unit, width: int) -> Text:
        rest = Text()
        if unit.id in self.draft.lines:
            name = text(f"  [x] {unit.name}")
            if not self.draft.live:
                rest = self._cells(unit, width - NAME_WIDTH - 7) + self._gains(unit.id)
        else:
            name = text(f"  [ ] {unit.name}", "dim")
            if not unit.fit:
                rest = text(views.why_not_fielded(unit), "dim")
        return columns(width, (name, NAME_WIDTH), (unit.cost, -5), ("", 2), (rest, 0))

    def _cells(self, unit: Unit, width: int) -> Text:
        """A unit with more kinds of model than fit scrolls sideways, to keep the active cell in view."""
        line, active = self.draft.lines[unit.id], self.column if unit is self.current and self.has_focus else -1
        aimed = text(f"+{total:<3}", "yellow") if (total := self.draft.aimed_by(unit.id)) else text("    ")
        cells = [_figure(line.wounds, is_active=active == WOUNDS_COLUMN) + aimed]
        for column, (model, name) in enumerate(zip(unit.models, _names_that_fit(unit, width), strict=True), 1):
            count = line.lost.get(model.name, 0)
            label = f"of {model.count} {name}"
            if unit.kind != "troop":
                label = self.dead_or_alive[not count]
            cells.append(_figure(count, is_active=active == column) + text(f"{label} ", "" if count else "dim"))
        while active > 1 and sum(cell.cell_len for cell in cells[: active + 1]) > width:
            del cells[1]
            active -= 1
        return Text().join(cells)

    def _member(self) -> str | None:
        """The army or guest whose row this is, or is under."""
        row = self.current
        if isinstance(row, Unit):
            return row.army_id
        return row.id if isinstance(row, Army) else row

    def _arrived(self) -> None:
        """Every row starts at its wounds, since the cell below a troop's losses may be a hero's death."""
        self.column, self._typing = WOUNDS_COLUMN, False
        self.redraw()

    def _done(self) -> None:
        self.lay_out()
        self.edited()

    def action_cell(self, by: int) -> None:
        last = len(unit.models) if isinstance(unit := self.current, Unit) else WOUNDS_COLUMN
        self.column, self._typing = max(WOUNDS_COLUMN, min(last, self.column + by)), False
        self.redraw()

    def action_up(self) -> None:
        if self.cursor:
            self.action_move(-1)
        else:
            self.screen.focus_previous()

    def action_next_row(self) -> None:
        if isinstance(row := self.current, Army) and row.id not in self.draft.teams:
            self.action_tick()
        self.action_move(1)

    def action_tick(self) -> None:
        row, draft = self.current, self.draft
        if isinstance(row, Unit) and row.id in draft.lines:
            draft.untick(row)
        elif isinstance(row, Unit):
            draft.tick(row)
        elif isinstance(row, Army) and row.id in draft.teams:
            for unit in self.armies[row]:
                draft.untick(unit)
            draft.leave(row.id)
        elif isinstance(row, Army):
            draft.teams[row.id] = 0
            for unit in self.armies[row]:
                if unit.fit:
                    draft.tick(unit)
        elif row is not None:
            draft.leave(row)
        self._done()

    def action_win(self) -> None:
        if (member := self._member()) in self.draft.teams:
            self.draft.winners = None if self.draft.has_won(member) else [member]
            self._done()

    def action_team(self) -> None:
        if (member := self._member()) in self.draft.teams:
            self.draft.teams[member] = (self.draft.teams[member] + 1) % (MOST_TEAMS + 1)
            self._done()

    def action_kill(self) -> None:
        if isinstance(unit := self.current, Unit):
            lost = self.draft.tick(unit).lost
            is_dead = all(lost.get(model.name) == model.count for model in unit.models)
            lost |= {model.name: 0 if is_dead else model.count for model in unit.models}
            self._done()

    def _set(self, change: Callable[[int], int]) -> None:
        if not isinstance(unit := self.current, Unit) or self.draft.live:
            return
        line = self.draft.tick(unit)
        if self.column == WOUNDS_COLUMN:
            line.wounds = max(0, change(line.wounds))
        else:
            model = unit.models[min(self.column, len(unit.models)) - 1]
            line.lost[model.name] = max(0, min(model.count, change(line.lost.get(model.name, 0))))
        self._done()

    def action_add(self, by: int) -> None:
        self._set(lambda count: count + by)

    def action_clear(self) -> None:
        self._set(lambda _: 0)

    def on_key(self, event: events.Key) -> None:
        """The first digit replaces what is in the cell, and the next ones follow it, up to three."""
        if event.key in list("0123456789"):
            event.stop()
            self._set(lambda count: int(f"{count % 100}{event.key}" if self._typing else event.key))
            self._typing = True
