"""Armies and their units, as the roster and the replay both draw them."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from rich.text import Text

from warledger import Army, Change, Model, State, Unit, views
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import stat_cell, text

Row = Army | Unit | tuple[Unit, Model]
CHANGED = "bold reverse"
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


class UnitLines(Lines[Row]):
    """`flags` gives the marks that go before a unit's name."""

    def __init__(
        self,
        *,
        flags: Callable[[Unit], str] = lambda _: "",
        chosen: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(self._row, header=self._heads, chosen=chosen, skip=lambda row: type(row) is tuple)
        self.flags = flags
        self.stats: dict[str, int] = {}
        self.has_exp = True
        self._exp_width = self._cost_width = FIGURE_WIDTH
        self.standing_head = self.held_head = ""
        self.state: State | None = None
        self.changed: set[tuple[str | None, str | None, str]] = set()

    def fit(self, state: State) -> None:
        """Makes each stat's column as wide as its values, with room for a raised stat's mark and a space after it."""
        models = [model for unit in state.units for model in unit.models]
        self.stats = {}
        used = views.features_in_use(state.rules)
        self.state, self.has_exp = state, views.has_exp(state)
        with_a_rank = "Rank, deaths" if "deaths" in used else "Rank"
        self.standing_head = with_a_rank if "ranks" in used else "Traits" if "traits" in used else ""
        self.held_head = "Traits and equipment" if "traits" in used else "Abilities and equipment"
        heads = (text("Exp").cell_len + 1, text("Cost").cell_len)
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
        self.changed = {(change.id, change.model, change.figure) for change in changes}

    def identity(self, index: int) -> Hashable:
        row = self.items[index]
        thing = row[0].id if isinstance(row, tuple) else row.id
        return row, frozenset(change for change in self.changed if change[0] == thing)

    def _spare(self, width: int) -> int:
        return width - 34 - self._exp_width - self._cost_width - sum(self.stats.values())

    def _room_for_more(self, width: int) -> int:
        """The width of the last column, or 0 if it would be too narrow to read."""
        extra = self._spare(width) - len(self.stats) - 8
        return extra if extra > 12 else 0

    def _line(self, width: int, flags: object, name: object, stats: Iterable[object], rest: Sequence[object]) -> Text:
        exp, standing, cost, held = rest
        gap = 1 if self._spare(width) >= len(self.stats) else 0
        cells = [
            (flags, 2),
            (name, 0),
            ("", 1),
            *zip(stats, (-size - gap for size in self.stats.values()), strict=True),
        ]
        cells += [(exp, -self._exp_width)] if self.has_exp else []
        cells += [(" ", 2), (standing, 13), (cost, -self._cost_width)]
        if extra := self._room_for_more(width):
            cells += [(" ", 2), (held, extra - 2)]
        return columns(width, *cells)

    def _heads(self, width: int) -> Text:
        heads = (f"{stat} " for stat in self.stats)
        has_traits, is_wide = self.standing_head == "Traits", self._room_for_more(width)
        standing = "" if has_traits and is_wide else self.standing_head
        return self._line(width, "", "Unit", heads, ("Exp", standing, "Cost", self.held_head))

    def _row(self, row: Row, width: int) -> Text:
        if isinstance(row, Army):
            about = "".join(f" · {fact}" for fact in (row.player, row.faction, row.retired and "retired") if fact)
            has_changed = any(change[0] == row.id for change in self.changed)
            holdings = text(f" · {held}" if (held := views.army_holdings(row)) else "", CHANGED if has_changed else "")
            return columns(width, (Text.assemble(text(row.name, "bold cyan"), holdings, text(about, "dim")), 0))
        unit, model = (row, row.models[0]) if isinstance(row, Unit) else row
        kind = model.name if len(unit.models) > 1 else None

        def cell(value: object, *figures: str, of: str | None = None, style: str = "") -> Text:
            if any((unit.id, of, figure) in self.changed for figure in figures):
                return text(value, CHANGED)
            return text(value, "dim" if unit.gone else style)

        stats = [
            cell(stat_cell(model, stat), stat, of=kind, style="green" if model.raised(stat) else "")
            for stat in self.stats
        ]
        name = views.unit_name(self.state, unit, None if row is unit else model) if self.state else ""
        if row is not unit:
            return self._line(width, "", text(f" {name}", "dim"), stats, ("", "", "", ""))
        # Traits are in the last column. A narrow screen has none, so there they go where a rank would.
        standing = views.unfit(unit) or unit.standing or ("" if self._room_for_more(width) else ", ".join(unit.traits))
        rest = (
            cell(unit.exp, "exp"),
            cell(standing, "rank", "deaths", "status", "misses", *(() if self._room_for_more(width) else ("traits",))),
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
