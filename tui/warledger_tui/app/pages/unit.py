"""One unit: each figure, the trail behind it, and its career."""

from collections.abc import Sequence

from rich.bar import Bar
from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding

from warledger import Milestone, Model, Step, Unit, views
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.flows import commands, correcting, spending
from warledger_tui.app.pages.sheet import SheetPage
from warledger_tui.app.widgets.chart import captions, chart
from warledger_tui.tables import stack, table, text


class UnitPage(SheetPage):
    HELP = (
        "Move through the figures on the left, and the right shows how each came to be, step by step, with the entry "
        "and the rule. Tab goes into that trail: Enter opens a step in the history, u undoes it and a amends it. "
        "* marks a stat that has changed."
    )
    BINDINGS = [
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo a purchase or, in the trail, that step"),
        Binding("s", "spend", "Spend"),
        Binding("m", "model", "Model", tooltip="The next kind of model"),
        Binding("i", "details", "Details", tooltip="Every model, all that it carries, and notes"),
        Binding("e", "edit", "Edit", tooltip="Rename, correct, re-equip, retire, or make a ruling"),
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
            self.subject_name, which = unit.name, views.model_name(self.model)
            if len(unit.models) > 1:
                which += f" ({self.kind % len(unit.models) + 1} of {len(unit.models)})"
            carries = ", ".join(filter(None, (*unit.traits, views.gear(self.model), *unit.abilities)))
            second = " · ".join(filter(None, (which if unit.kind == "troop" else "", carries)))
            about = views.unit_summary(unit, with_exp=views.has_exp(self.campaign.state()))
            self.heading.update(Text.assemble(text(unit.name, "bold"), text(f" · {about}\n{second}")))
            self.figures.show(views.figure_rows(self.campaign.state(), unit, self.model))
        self.explain()
        self._chart()

    def on_resize(self) -> None:
        self._chart()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "model":
            return self.unit is not None and len(self.unit.models) > 1
        return self.can_spend if action == "spend" else super().check_action(action, parameters)

    def _chart(self) -> None:
        unit = self.unit
        self.career.update(self._career(unit, self.campaign.career(unit.id)) if unit else "")

    def _career(self, unit: Unit, career: tuple[Milestone, ...]) -> RenderableType:
        margin = max(text("Exp").cell_len, text("Cost").cell_len) + 1
        height, width = max(1, min(4, (self.size.height - 22) // 3)), max(10, self.size.width - 17 - margin)
        parts: list[RenderableType] = []
        for label, values, style in (
            ("Exp", [point.exp for point in career], "cyan"),
            ("Cost", [point.cost for point in career], "magenta"),
        ):
            if label == "Exp" and not views.has_exp(self.campaign.state()):
                continue
            *upper, base = chart(values, width, height)
            parts += [text(f"{'':{margin}}{line}", style) for line in upper]
            head = text(label)
            head.align("left", margin)
            parts.append(Text.assemble(head, (base, style), (f" {values[0]} → {values[-1]}", "dim")))
            if height > 1:
                parts.append(text(f"{'':{margin}}{captions(values, width)}", "dim"))
        if unit.next_rank_exp and not unit.gone:
            exp = views.exp_towards_rank(self.campaign.state().rules, unit)
            share = (exp - unit.rank_exp) / max(1, unit.next_rank_exp - unit.rank_exp)
            bar = Bar(1, 0, share, width=20, color="green", bgcolor="bright_black")
            to_go = f"{views.next_rank(unit)}: {unit.next_rank_exp - exp} to go"
            parts.append(table(("", "", ""), [("Next", bar, to_go)], tight=True))
        if advance := views.next_advance(self.campaign.state().rules, unit):
            parts.append(f"Next advance {advance}")
        has_wounds = "wounds" in views.report_has(self.campaign.state().rules)
        wounds = f", wounds inflicted {unit.wounds}" if has_wounds else ""
        self.career.border_title = text(f"Career, by battle: fought {unit.battles}{wounds}")
        return stack(*parts)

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
