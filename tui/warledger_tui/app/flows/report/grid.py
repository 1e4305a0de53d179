"""The grid: tick armies and units, and type their wounds, tallies and losses."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from rich.text import Text
from textual import events
from textual.binding import Binding

from warledger import Army, State, Unit, views
from warledger.views import ReportDraft
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import WIDE
from warledger_tui.tables import text

Row = Army | Unit | str
MOST_TEAMS = 4
NAME_WIDTH = 28
MOST_LABELLED = (
    3  # Tallies of a unit's that are named beside their counts. More than this go in columns, under headings.
)
FIGURE_WIDTH, NARROW_NAME_WIDTH = 4, 20
CELL_WIDTH = 10  # Besides a model's name.


class Cell(NamedTuple):
    """`name` is that of a tally, or of a kind of model."""

    kind: Literal["wounds", "tally", "lost"]
    name: str = ""
    most: int | None = None


def _figure(count: int, *, is_active: bool) -> Text:
    figure = text(f"[{count:>2}]" if is_active else f" {count:>2} ", "bold" if count else "dim")
    if is_active:
        figure.stylize("reverse")
    return Text.assemble(figure)


def _padded(cell: Text, width: int) -> Text:
    return Text.assemble(cell, " " * (width - cell.cell_len))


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
        Binding("x", "put_out", "Out of action", tooltip="Every model of this unit went out of action, or none did"),
        Binding("t", "team", "Team", tooltip="Put this army in a team"),
        Binding("n", "screen.gains", "Gains", tooltip="What this army or unit gained, such as a scenario's Exp"),
        Binding("p", "screen.stakes", "Stakes", tooltip="What the winner takes"),
        Binding("s", "screen.saved_list", "Field a saved list", show=False),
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

    def __init__(self, draft: ReportDraft, state: Callable[[], State], edited: Callable[[], None]) -> None:
        super().__init__(self._row, header=self._heads, moved=self._arrived, chosen=self.action_tick)
        self.draft, self.state, self.edited = draft, state, edited
        self.armies: dict[Army, list[Unit]] = {}
        self.budgets: dict[str, Text] = {}
        self.column, self._typing = 0, False

    @property
    def shows_cursor(self) -> bool:
        """Letters are commands here and text in the fields above, so it must be plain which has the keys."""
        return self.has_focus

    def watch_has_focus(self, value: bool) -> None:
        super().watch_has_focus(value)
        self.redraw()

    @property
    def _losses_are_deaths(self) -> bool:
        return "deaths" in views.features_in_use(self.state().rules)

    @property
    def _has_columns(self) -> bool:
        return len(views.tallies(self.state().rules, "unit")) > MOST_LABELLED and not self.draft.live

    def _name_width(self, width: int) -> int:
        return NARROW_NAME_WIDTH if self._has_columns and width < WIDE else NAME_WIDTH

    def lay_out(self) -> None:
        rows: list[Row] = []
        for army, units in self.armies.items():
            rows += [army, *(units if army.id in self.draft.teams else ())]
        self.show([*rows, *self.draft.guests])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "win" and self.draft.is_scored(self.state()):
            return self.draft.winners is not None  # So that a result that was given in words can be left to the score.
        if action in ("kill", "put_out"):
            has_losses = "losses" in views.report_has(self.state().rules) and not self.draft.live
            return has_losses and self._losses_are_deaths == (action == "kill")
        return not (self.draft.live and action in ("win", "add", "clear", "cell"))

    def _gains(self, holder: str) -> Text:
        gains = self.draft.gains.get(holder, {}).items()
        return text("".join(f" {amount:+} {'Exp' if name == 'exp' else name}" for name, amount in gains), "yellow")

    def _heads(self, width: int) -> Text:
        rules, name_width = self.state().rules, self._name_width(width)
        has, tallies = views.report_has(rules), views.tallies(rules, "unit")
        titles = {"Wounds inflicted": "wounds" in has, "Tallies": tallies, "Models lost": "losses" in has}
        rest = text("" if self.draft.live else " · ".join(title for title, is_shown in titles.items() if is_shown))
        if self._has_columns:
            heads = [*(["Wounds"] if "wounds" in has else []), *tallies]
            padded = [_padded(text(head), size) for head, size in zip(heads, self._column_widths(), strict=True)]
            rest = Text().join(padded[self._first_column(width - name_width - 7) :])
        return columns(width, ("Army and units", name_width), ("Cost", -5), ("", 2), (rest, 0))

    def _column_widths(self) -> list[int]:
        """Those of the wounds and of each tally. A unit's losses follow, with their own labels."""
        rules = self.state().rules
        wounds = [2 * FIGURE_WIDTH] if "wounds" in views.report_has(rules) else []
        return [*wounds, *(max(FIGURE_WIDTH, text(name).cell_len + 1) for name in views.tallies(rules, "unit"))]

    def _first_column(self, width: int) -> int:
        """Columns that do not all fit scroll sideways together, to keep the active one in view."""
        widths = [*self._column_widths(), 2 * FIGURE_WIDTH]
        last = min(self.column, len(widths) - 1) if isinstance(self.current, Unit) else 0
        return next((first for first in range(last) if sum(widths[first : last + 1]) <= width), last)

    def _row(self, row: Row, width: int) -> Text:
        if isinstance(row, Unit):
            return self._unit_row(row, width)
        draft = self.draft
        member, name = (row.id, row.name) if isinstance(row, Army) else (row, f"{row} (guest)")
        if member not in draft.teams:
            return columns(width, (f"[ ] {name}", 0))
        winner = "WINNER  " if draft.has_won(member) else ""
        team = f"team {draft.teams[member]}  " if draft.teams[member] else ""
        facts = Text.assemble(
            (winner, "bold green"),
            team,
            self._cells(row, width - NAME_WIDTH - 1),
            self.budgets.get(member, ""),
            self._gains(member),
        )
        return columns(width, (text(f"[x] {name}", "bold cyan"), NAME_WIDTH + 1), (facts, 0))

    def _unit_row(self, unit: Unit, width: int) -> Text:
        rest = Text()
        if unit.id in self.draft.lines:
            name = text(f"  [x] {unit.name}")
            if not self.draft.live:
                rest = self._cells(unit, width - self._name_width(width) - 7) + self._gains(unit.id)
        else:
            name = text(f"  [ ] {unit.name}", "dim")
            if not unit.fit:
                rest = text(views.why_not_fielded(unit), "dim")
        return columns(width, (name, self._name_width(width)), (unit.cost, -5), ("", 2), (rest, 0))

    def _cells_of(self, row: Row) -> list[Cell]:
        state = self.state()
        tallies = [Cell("tally", name, most) for name, most in self.draft.tallies_for(state, row).items()]
        if not isinstance(row, Unit) or self.draft.live:
            return tallies
        has = views.report_has(state.rules)
        losses = [Cell("lost", model.name, model.count) for model in row.models] if "losses" in has else []
        return [*([Cell("wounds")] if "wounds" in has else []), *tallies, *losses]

    def _value(self, row: Row, cell: Cell) -> int:
        key = row if isinstance(row, str) else row.id
        if cell.kind == "tally":
            return self.draft.tallies.get(key, {}).get(cell.name, 0)
        line = self.draft.lines[key]
        return line.wounds if cell.kind == "wounds" else line.lost.get(cell.name, 0)

    def _one_lost(self) -> str:
        return "killed" if self._losses_are_deaths else "out" if self._has_columns else "out of action"

    def _label(self, row: Row, cell: Cell, count: int, width: int) -> Text:
        label = cell.name
        if isinstance(row, Unit) and cell.kind == "wounds":
            return text(f"+{total:<3}", "yellow") if (total := self.draft.aimed_by(row.id)) else text("    ")
        if isinstance(row, Unit) and cell.kind == "lost":
            short = _names_that_fit(row, width)[[model.name for model in row.models].index(cell.name)]
            label = f"of {cell.most} {short}" if row.kind == "troop" else self._one_lost()
        return text(f"{label} ", "" if count else "dim")

    def _cells(self, row: Row, width: int) -> Text:
        """A row with more cells than fit scrolls sideways, to keep the active one in view. Its wounds stay put."""
        active, shown, cells = self.column if row is self.current and self.has_focus else -1, [], self._cells_of(row)
        is_in_columns = self._has_columns and isinstance(row, Unit)
        for column, cell in enumerate(cells):
            count = self._value(row, cell)
            label = Text() if is_in_columns and cell.kind == "tally" else self._label(row, cell, count, width)
            shown.append(_figure(count, is_active=active == column) + label)
        first = int(bool(cells) and cells[0].kind == "wounds")
        if is_in_columns:
            widths, start = self._column_widths(), self._first_column(width)
            shown = [*map(_padded, shown, widths), *shown[len(widths) :]][start:]
            active, first = active - start, 0
        while active > first and sum(one.cell_len for one in shown[: active + 1]) > width:
            del shown[first]
            active -= 1
        return Text().join(shown)

    def _member(self) -> str | None:
        """The army or guest whose row this is, or is under."""
        row = self.current
        if isinstance(row, Unit):
            return row.army_id
        return row.id if isinstance(row, Army) else row

    def _arrived(self) -> None:
        """Every row starts at its first cell, since the cell below a troop's losses may be a hero's death."""
        self.column, self._typing = 0, False
        self.redraw()

    def _done(self) -> None:
        self.lay_out()
        self.edited()

    def action_cell(self, by: int) -> None:
        last = 0 if self.current is None else len(self._cells_of(self.current)) - 1
        self.column, self._typing = max(0, min(last, self.column + by)), False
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
            self.draft.winners = None if self.draft.has_won(member) or self.draft.is_scored(self.state()) else [member]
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

    def action_put_out(self) -> None:
        self.action_kill()

    def _set(self, change: Callable[[int], int]) -> None:
        row = self.current
        if (
            row is None
            or not (cells := self._cells_of(row))
            or (isinstance(row, Army) and row.id not in self.draft.teams)
        ):
            return
        line = self.draft.tick(row) if isinstance(row, Unit) else None
        cell = cells[min(self.column, len(cells) - 1)]
        count = max(0, change(self._value(row, cell)))
        count = count if cell.most is None else min(cell.most, count)
        if line is None or cell.kind == "tally":
            self.draft.tallies.setdefault(row if isinstance(row, str) else row.id, {})[cell.name] = count
        elif cell.kind == "wounds":
            line.wounds = count
        else:
            line.lost[cell.name] = count
        self._done()

    def action_add(self, by: int) -> None:
        self._set(lambda count: count + by)

    def action_clear(self) -> None:
        self._set(lambda _: 0)

    def on_key(self, event: events.Key) -> None:
        """The first digit replaces what is in the cell, and the next ones follow it, up to three, or five for a tally."""
        if event.key in list("0123456789"):
            event.stop()
            cells = [] if self.current is None else self._cells_of(self.current)
            kept = 10_000 if cells and cells[min(self.column, len(cells) - 1)].kind == "tally" else 100
            self._set(lambda count: int(f"{count % kept}{event.key}" if self._typing else event.key))
            self._typing = True
