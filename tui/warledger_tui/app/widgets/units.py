"""Armies and their units, as the roster and the replay both draw them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from rich.text import Text

from warledger import Army, Change, Model, State, Unit, views
from warledger_tui.app.widgets.changes import colour_of
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import stat_cell, text

Row = Army | Unit | tuple[Unit, Model]
CHANGED = "bold reverse"
MOVED = {1: "green", -1: "red", 0: ""}
NAME_WIDTH, STANDING_WIDTH, NARROWEST_HELD = 14, 13, 14
WIDEST_STAT = 6
FIGURE_WIDTH, WIDEST_FIGURE = 4, 10
HELD = ("traits", "abilities", "equipment")


def rows_of(state: State, units: Iterable[Unit], *, grouped: bool = True, empty_armies: bool = False) -> list[Row]:
    """A row for each unit, and under it one for each further kind of model."""
    groups: dict[str, list[Row]] = {army.id: [army] for army in state.armies} if grouped else {"": []}
    for unit in units:
        group = groups[unit.army_id if grouped else ""]
        group.append(unit)
        for model in unit.models[1:]:
            group.append((unit, model))
    heading = 1 if grouped else 0
    return [row for group in groups.values() if len(group) > heading or empty_armies for row in group]


def army_of(row: Row) -> str:
    if isinstance(row, Army):
        return row.id
    return row.army_id if isinstance(row, Unit) else row[0].army_id


def only_of(armies: Iterable[Army], rows: Iterable[Row]) -> list[Row]:
    ids = {army.id for army in armies}
    return [row for row in rows if army_of(row) in ids]


def first_unit(rows: Iterable[Row]) -> int:
    return next((index for index, row in enumerate(rows) if isinstance(row, Unit)), 0)


class _Room(NamedTuple):
    """Which columns fit beside the name, Exp and cost. `held` is the last one's width, or 0."""

    has_stats: bool
    stat_gap: int
    has_standing: bool
    held: int


class UnitLines(Lines[Row]):
    """`flags` gives the marks that go before a unit's name."""

    def __init__(
        self,
        *,
        flags: Callable[[Unit], str] = lambda _: "",
        moved: Callable[[], object] = lambda: None,
        chosen: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(self._row, header=self._heads, moved=moved, chosen=chosen, skip=lambda row: type(row) is tuple)
        self.flags = flags
        self.stats: dict[str, int] = {}
        self.has_exp = True
        self._exp_width = self._cost_width = FIGURE_WIDTH
        self.standing_head = self.held_head = ""
        self.state: State | None = None
        self.changed: dict[tuple[str | None, str | None, str], str] = {}

    def fit(self, state: State) -> None:
        """Makes each stat's column as wide as its values, with room for a raised stat's mark and a space after it."""
        models = [model for unit in state.units for model in unit.models]
        self.stats = {}
        used = views.features_in_use(state.rules)
        self.state, self.has_exp = state, views.has_exp(state)
        self.standing_head = "Rank" if "ranks" in used else "Traits" if "traits" in used else ""
        self.held_head = "Traits and equipment" if "traits" in used else "Abilities and equipment"
        heads = (text("Exp").cell_len + 1, text("Cost").cell_len + 1)
        self._exp_width, self._cost_width = (max(FIGURE_WIDTH, min(WIDEST_FIGURE, head)) for head in heads)
        self.redraw()
        follows_a_mark = False
        for stat in state.rules.stat_names():
            values = {stat, *{model.stats.get(stat) for model in models}}
            self.stats[stat] = min(WIDEST_STAT, max(len(views.figure_text(value)) for value in values)) + 1
            if follows_a_mark:
                self.stats[stat] += 1
            follows_a_mark = any(model.raised(stat) for model in models)

    def highlight(self, changes: Sequence[Change]) -> None:
        """Lights the figures that have moved, each in the colour of a gain or a loss."""
        if state := self.state:
            self.changed = {(one.id, one.model, one.figure): colour_of(state.rules, one) for one in changes}

    def identity(self, index: int) -> Hashable:
        row = self.items[index]
        thing = row[0].id if isinstance(row, tuple) else row.id
        return row, frozenset(change for change in self.changed.items() if change[0][0] == thing)

    def _room(self, width: int) -> _Room:
        """A column is left out whole, and never cut off: first what a unit holds, then its standing, then its stats."""
        spare = width - 3 - NAME_WIDTH - self._cost_width - (self._exp_width if self.has_exp else 0)
        has_stats = spare >= sum(self.stats.values())
        spare -= sum(self.stats.values()) if has_stats else 0
        has_standing = spare >= STANDING_WIDTH
        spare -= STANDING_WIDTH if has_standing else 0
        stat_gap = 1 if has_stats and spare >= len(self.stats) else 0
        spare -= stat_gap * len(self.stats) + 4
        return _Room(has_stats, stat_gap, has_standing, spare if spare >= NARROWEST_HELD else 0)

    def _line(self, width: int, flags: object, name: object, stats: Iterable[object], rest: Sequence[object]) -> Text:
        (exp, standing, cost, held), room = rest, self._room(width)
        cells = [(flags, 2), (name, 0), ("", 1)]
        if room.has_stats:
            cells += zip(stats, (-size - room.stat_gap for size in self.stats.values()), strict=True)
        cells += [(exp, -self._exp_width)] if self.has_exp else []
        cells += [("", 2), (standing, STANDING_WIDTH - 2)] if room.has_standing else []
        cells += [(cost, -self._cost_width)]
        cells += [("", 2), (held, room.held - 2)] if room.held else []
        return columns(width, *cells)

    def _heads(self, width: int) -> Text:
        heads = (f"{stat} " for stat in self.stats)
        has_traits, is_wide = self.standing_head == "Traits", self._room(width).held
        standing = "" if has_traits and is_wide else self.standing_head
        return self._line(width, "", "Unit", heads, ("Exp", standing, "Cost", self.held_head))

    def _row(self, row: Row, width: int) -> Text:
        if isinstance(row, Army):
            about = "".join(f" · {fact}" for fact in (row.player, row.faction, row.retired and "retired") if fact)
            has_changed = any(change[0] == row.id for change in self.changed)
            holdings = text(f" · {held}" if (held := views.army_holdings(row)) else "", CHANGED if has_changed else "")
            return columns(width, (Text.assemble(text(row.name, "bold cyan"), holdings, text(about, "dim")), 0))
        state = self.state
        assert state
        unit, model = (row, row.models[0]) if isinstance(row, Unit) else row
        kind = model.name if len(unit.models) > 1 else None

        def cell(value: object, *figures: str, of: str | None = None, style: str = "") -> Text:
            for figure in figures:
                if (colour := self.changed.get((unit.id, of, figure))) is not None:
                    return text(value, f"{CHANGED} {colour}")
            return text(value, "dim" if unit.gone else style)

        stats = [
            cell(stat_cell(model, stat), stat, of=kind, style=MOVED[views.stat_moved(state.rules, model, stat)])
            for stat in self.stats
        ]
        name = views.unit_name(state, unit, None if row is unit else model)
        if row is not unit:
            return self._line(width, "", text(f" {name}", "dim"), stats, ("", "", "", ""))
        # Traits are in the last column. A narrow screen has none, so there they go where a rank would.
        standing = views.unfit(unit) or unit.standing or ("" if self._room(width).held else ", ".join(unit.traits))
        rest = (
            cell(unit.exp, "exp"),
            cell(standing, "rank", "deaths", "status", "misses", *(() if self._room(width).held else ("traits",))),
            cell(unit.cost, "cost"),
            cell(
                ", ".join(filter(None, (views.unit_holdings(unit), *unit.abilities, *unit.equipment))),
                *HELD,
                style="dim",
            ),
        )
        return self._line(
            width, text(self.flags(unit), "bold yellow"), cell(name, "unit", "name", "count"), stats, rest
        )
