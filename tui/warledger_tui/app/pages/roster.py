"""Every army and its units."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from warledger import Army, Entry, Unit, views
from warledger_tui import words
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import commands, enlisting, lists, rolling, spending
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.widgets import cards, panes
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane
from warledger_tui.app.widgets.units import UnitLines, first_unit, only_of, rows_of
from warledger_tui.tables import text

ORDERS: dict[str, Callable[[Unit], object]] = {
    "Army": lambda _: 0,
    "Name": lambda unit: views.name_order(unit.name),
    "Exp": lambda unit: -unit.exp,
    "Cost": lambda unit: -unit.cost,
    "Rank, then deaths": lambda unit: (-unit.rank_exp, -unit.deaths),
}
MOST_LATEST = 30
FIRST_STEPS = """1. Press a, and add an army with its units, or import a list.
2. Add a second army in the same way.
3. Press b to report a battle.
4. Press Enter on a unit to see how each figure came to be."""


class RosterPage(Page):
    HELP = (
        "Every army and its units as they stand now. Enter opens a unit's sheet, which explains each figure. "
        "A troop's further kinds of model are listed under it. Retired armies and finished careers are hidden until you "
        "press f or search for them. Press l to build a list. A * marks a stat that has changed. Before a name, + means "
        "something to spend, ? something to decide and ! a conflict."
    )
    BINDINGS = [
        Binding("enter", "open", "Sheet"),
        Binding("s", "spend", "Spend"),
        Binding("d", "roll", "Dice", tooltip="Make the rolls that are due"),
        Binding("b", "screen.battle", "Battle", tooltip="Report a battle"),
        Binding("u", "screen.undo", "Undo", tooltip="Undo the latest entry"),
        Binding("a", "add", "Add", tooltip="Add or import an army or a unit"),
        Binding("e", "edit", "Edit", tooltip="Rename, correct, re-equip, retire, or make a ruling"),
        next_pane_key("Card"),
        Binding("slash,ctrl+f", "find", "Find"),
        Binding("o", "order", "Sort"),
        Binding("v", "screen.audit", "Audit", tooltip="Audit the selected unit or army"),
        Binding("l", "lists", "Build a list, or open a saved one", show=False),
        Binding("f", "fallen", "Show or hide retired armies, and units whose careers are over", show=False),
        Binding("down", "leave_search", "From the search to the list", show=False),
        Binding("escape", "clear", "Clear the search", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = UnitLines(flags=self._flags, moved=self.selection_moved, chosen=self.action_open)
        self.search = Input(placeholder=text("Find a unit, army, player, weapon, ability or trait").plain, compact=True)
        self.search.display = False
        self.pane, self.card = Pane("Roster", self.search, self.list, id="units"), TextPane()
        self.latest = Lines[Entry](self._latest_row)
        self.latest.can_focus = False
        self.order, self.fallen = "Army", False
        self._due: dict[str | None, str] = {}

    def compose(self) -> ComposeResult:
        latest = Pane("Latest entries", self.latest, id="latest")
        latest.can_focus = False
        yield from (panes.lists(self.pane, latest), panes.details(self.card))

    @property
    def given(self) -> dict[str, str]:
        row = self.list.current
        if isinstance(row, Unit):
            return {"unit": row.id, "army": row.army_id}
        return {"army": row.id} if isinstance(row, Army) else {}

    @property
    def more_help(self) -> str:
        return "Enter on an army opens the army's own sheet." if self.uses & {"counters", "rating", "traits"} else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("open", "spend", "roll", "edit", "find", "order") and not self.campaign.state().armies:
            return False
        return {"spend": self.can_spend, "roll": "tables" in self.uses}.get(action, True)

    def reload(self) -> None:
        self.refresh_bindings()
        state, wanted = self.campaign.state(), self.search.value.strip()
        self._due = {task.unit_id: "!" if task.kind == "conflict" else "?" for task in reversed(self.campaign.todo())}
        armies = {army.id: f"{army.name} {army.player} {army.faction}" for army in state.armies}

        def shows(unit: Unit) -> bool:
            if not wanted:
                return self.fallen or not unit.gone
            models = (f"{model.name} {views.gear(model)}" for model in unit.models)
            return words.has(
                " ".join([unit.name, armies[unit.army_id], unit.standing, *unit.abilities, *unit.traits, *models]),
                wanted,
            )

        def by_stat(unit: Unit) -> int:
            return -value if isinstance(value := unit.stats.get(self.order), int) else 1000

        units = sorted(filter(shows, state.units), key=ORDERS.get(self.order, by_stat))  # type: ignore[arg-type]
        rows = rows_of(state, units, grouped=self.order == "Army", empty_armies=not wanted)
        rows = only_of(state.armies if self.fallen or wanted else state.serving_armies(), rows)
        selected = getattr(self.list.current, "id", None)
        ids = [getattr(row, "id", "") for row in rows]
        first = first_unit(rows)
        self.list.empty = (
            "Nothing matches. Esc clears the search." if wanted else "No armies yet. Press a to add or import one."
        )
        self.list.fit(state)
        self.list.show(rows, ids.index(selected) if selected in ids and not self.search.has_focus else first)
        self.pane.entitle(f"Roster, by {self.order}" if self.order != "Army" else "Roster")
        count = len(self.campaign)
        self.latest.show([self.campaign.entry(ref) for ref in range(count, max(0, count - MOST_LATEST), -1)])
        self.selection_moved()

    @staticmethod
    def _latest_row(entry: Entry, width: int) -> Text:
        summary = Text.assemble(
            text(f"#{entry.ref} ", "dim"), text(entry.summary, "strike dim" if entry.undone else "")
        )
        return columns(width, (summary, 0), (text(entry.by, "dim"), -min(14, len(entry.by) + 1)))

    def describe(self) -> None:
        if isinstance(row := self.list.current, Unit):
            self.card.show(row.name, cards.unit_card(self.campaign, row))
        elif isinstance(row, Army):
            self.card.show(row.name, cards.army_card(self.campaign, row))
        else:
            self.card.show("Getting started", "" if self.campaign.state().armies else FIRST_STEPS)

    def aim(self, target: object) -> None:
        ids = [getattr(row, "id", "") for row in self.list.items]
        if target in ids:
            self.list.go(ids.index(target))

    def _flags(self, unit: Unit) -> str:
        due = self._due.get(unit.id, "")
        may_have_offers = unit.exp > 0 and views.can_spend(self.campaign.state().rules, unit)
        can_buy = may_have_offers and any(
            "exp" in offer.prices and not offer.refusal for offer in self.campaign.offers(unit.id)
        )
        return f"{due}+" if can_buy else due

    def action_open(self) -> None:
        if isinstance(row := self.list.current, Unit):
            self.host.home.show_unit(row.id)
        elif isinstance(row, Army) and row.figures():
            self.host.home.show_army(row.id)
        elif row:
            enlisting.add_unit(self.host, {"army": self.given["army"]})

    def action_spend(self) -> None:
        row = self.list.current
        if isinstance(row, Unit) or (
            isinstance(row, Army) and (row.choices or views.can_spend(self.campaign.state().rules, row))
        ):
            spending.advance(self.host, row)
        elif row:
            self.host.say("Select a unit to spend. Press e to buy equipment or to add a unit.")

    def action_roll(self) -> None:
        rolling.ask_for_due_rolls(self.host, {key: value for key, value in self.given.items() if key == "army"})

    def action_lists(self) -> None:
        lists.offer(self.host, self.given)

    def action_add(self) -> None:
        commands.offer(self.host, "Add", commands.ADD if self.campaign.state().armies else commands.ADD[1:3])

    def action_edit(self) -> None:
        commands.offer(self.host, "Edit", commands.EDIT)

    def action_order(self) -> None:
        def sort(order: str) -> None:
            self.order = order
            self.reload()
            self.list.go(0)
            self.host.say(f"Sorted by {order}.")

        unused = {
            "Exp": not views.has_exp(self.campaign.state()),
            "Rank, then deaths": not self.uses & {"ranks", "deaths"},
        }
        orders = [*(order for order in ORDERS if not unused.get(order)), *self.campaign.state().rules.stats]
        self.host.push_screen(Pick("Sort by", [Option(order, partial(sort, order)) for order in orders]))

    def action_fallen(self) -> None:
        self.fallen = not self.fallen
        self.reload()
        self.host.say(f"Units whose careers are over are {'shown' if self.fallen else 'hidden'}.")

    def action_find(self) -> None:
        self.search.display = True
        self.go_to(self.search)

    def on_input_changed(self) -> None:
        self.reload()

    def on_input_submitted(self) -> None:
        self.action_leave_search()

    def action_leave_search(self) -> None:
        self.screen.set_focus(self.list)

    def action_clear(self) -> None:
        self.go_to(self.list)
        self.search.value, self.search.display = "", False
