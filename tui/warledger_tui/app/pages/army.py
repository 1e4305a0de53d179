"""One army: its counters, rating, traits and stash, and the trail behind each."""

from textual.binding import Binding

from warledger import Army, State, Unit, actions, views
from warledger_tui.app.flows import commands, correcting, spending
from warledger_tui.app.flows.actions import open_action
from warledger_tui.app.pages.sheet import SHEET_KEYS, SheetPage
from warledger_tui.app.widgets import cards
from warledger_tui.tables import stack, text


def _with_state(state: State, unit: Unit) -> str:
    name = views.unit_name(state, unit)
    return f"{name} ({why})" if (why := views.unfit(unit)) else name


class ArmyPage(SheetPage):
    HELP = (
        "Move through the army's figures on the left, and the right shows how each came to be, step by step. "
        "Tab goes into that trail: Enter opens a step in the history, u undoes it and a amends it."
    )
    BINDINGS = [
        Binding("plus,equals_sign", "gain", "Gain", key_display="+"),
        Binding("minus", "pay", "Pay", key_display="-"),
        Binding("s", "spend", "Spend"),
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo one of its purchases or, in the trail, the selected step"),
        *SHEET_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.army: Army | None = None

    @property
    def given(self) -> dict[str, str]:
        row = self.figures.current
        counter = {"counter": row.figure} if self.army and row and row.figure in self.army.counters else {}
        return {"army": self.army.id, **counter} if self.army else {}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "spend":
            return self.army is not None and views.can_spend(self.campaign.state().rules, self.army)
        return "counters" in self.uses if action in ("gain", "pay") else super().check_action(action, parameters)

    def reload(self) -> None:
        state = self.campaign.state()
        army = self.army = next((army for army in state.armies if army.id == self.subject_id), None)
        self.refresh_bindings()
        self.figures.show(views.army_rows(army) if army else ())
        if army is None:
            self.heading.update(
                text("This army is no longer in the campaign. Ctrl+Y takes back an undo, and Esc goes back.")
            )
        else:
            self.subject_name = army.name
            self.card.entitle(f"{army.name} · {cards.army_summary(state, army)}")
            stash = [f"Stash: {', '.join(item.name for item in army.stash)}"] if army.stash else []
            held = " · ".join([*filter(None, [", ".join(army.traits)]), *stash])
            units = ", ".join(_with_state(state, unit) for unit in state.roster(army.id) if not unit.gone)
            self.heading.update(text("\n".join(filter(None, (units or "No serving units. Press e to add one.", held)))))
        self.explain()
        self.selection_moved()

    def describe(self) -> None:
        self.career.show(
            "Latest battles", stack(*cards.army_battles(self.campaign.state(), self.army)) if self.army else ""
        )

    def action_undo(self) -> None:
        if self.army and not self.trail.has_focus and views.purchases(self.campaign, self.army):
            correcting.undo_purchase(self.host, self.army)
        else:
            self.undo_step()

    def action_spend(self) -> None:
        if self.army:
            spending.spend(self.host, self.army)

    def action_gain(self) -> None:
        open_action(self.host, actions.Gain, self.given)

    def action_pay(self) -> None:
        open_action(self.host, actions.Pay, self.given)

    def action_edit(self) -> None:
        commands.offer(self.host, "Edit", commands.EDIT_AN_ARMY)
