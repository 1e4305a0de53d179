"""One unit: its card, each figure, the trail behind it, and its career."""

from collections.abc import Sequence

from rich.text import Text
from textual.binding import Binding

from warledger import Model, Step, Unit, views
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.flows import commands, correcting, spending
from warledger_tui.app.pages.sheet import SHEET_KEYS, SheetPage
from warledger_tui.app.widgets import cards
from warledger_tui.tables import stack, text

TALL = 44  # Rows. From here on, a chart has more than one.


class UnitPage(SheetPage):
    HELP = (
        "Move through the figures on the left, and the right shows how each came to be, step by step, with the entry. "
        "r gives a step's rule. Tab goes into that trail: Enter opens a step in the history, u undoes it and a amends it. "
        "* marks a stat that has changed."
    )
    BINDINGS = [
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo a purchase or, in the trail, that step"),
        Binding("s", "spend", "Spend"),
        Binding("m", "model", "Model", tooltip="The next kind of model"),
        *SHEET_KEYS,
        Binding("i", "details", "Details", tooltip="Every model, all that it carries, and notes"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.unit: Unit | None = None
        self.kind = 0

    @property
    def given(self) -> dict[str, str]:
        return {"unit": self.unit.id, "army": self.unit.army_id} if self.unit else {}

    @property
    def model(self) -> Model:
        assert self.unit
        return self.unit.models[self.kind % len(self.unit.models)]

    def aim(self, target: object) -> None:
        self.kind = 0
        super().aim(target)

    def steps_of(self, figure: str) -> Sequence[Step]:
        return self.campaign.why(self.subject_id, figure, model=self.model.id, all=True)

    def reload(self) -> None:
        unit = self.unit = next((unit for unit in self.campaign.state().units if unit.id == self.subject_id), None)
        self.refresh_bindings()
        if unit is None:
            self.heading.update(
                text("This unit is no longer in the campaign. Ctrl+Y takes back an undo, and Esc goes back.")
            )
            self.figures.show(())
        else:
            self.subject_name = unit.name
            self._draw_card(unit)
            self.figures.show(views.figure_rows(self.campaign.state(), unit, self.model))
        self.explain()
        self.selection_moved()

    def _draw_card(self, unit: Unit) -> None:
        state, models = self.campaign.state(), [self.model]
        which = f" · model {self.kind % len(unit.models) + 1} of {len(unit.models)}" if len(unit.models) > 1 else ""
        self.card.entitle(f"{unit.name} · {views.unit_summary(unit, with_exp=views.has_exp(state))}{which}")
        lines = [
            *cards.stat_line(state.rules, models, named=unit.kind == "troop"),
            *map(text, filter(None, [cards.carried(unit, models)])),
            *cards.progress(self.campaign, unit),
        ]
        self.heading.update(Text("\n").join(lines))

    def describe(self) -> None:
        if (unit := self.unit) is None:
            self.career.show("Career", "")
            return
        charts = list(cards.charts(self.campaign, unit, 3 if self.size.height >= TALL else 1))
        has_wounds = "wounds" in views.report_has(self.campaign.state().rules)
        wounds = f", wounds inflicted {unit.wounds}" if has_wounds else ""
        story = stack(*charts, *([""] if charts else []), cards.timeline(self.campaign, unit))
        self.career.show(f"Career: battles {unit.battles}{wounds}", story)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "model":
            return self.unit is not None and len(self.unit.models) > 1
        return self.can_spend if action == "spend" else super().check_action(action, parameters)

    def action_model(self) -> None:
        self.kind += 1
        self.reload()

    def action_undo(self) -> None:
        if self.screen.focused is self.trail:
            self.undo_step()
        elif self.unit and "spending" in self.uses:
            correcting.undo_purchase(self.host, self.unit)
        else:
            self.host.say("To undo a step, Tab to it in the trail and press u.")

    def action_spend(self) -> None:
        if self.unit:
            spending.advance(self.host, self.unit)

    def action_edit(self) -> None:
        commands.offer(self.host, "Edit", commands.EDIT)

    def action_details(self) -> None:
        if self.unit:
            self.host.push_screen(Ask("Details", layout.sheet(self.campaign.state(), self.unit)))
