"""One unit: each figure, the trail behind it, and its career."""

from rich.bar import Bar
from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from warledger import Milestone, Model, Step, Unit, views
from warledger.views import FigureRow, TrailRow
from warledger_tui import layout
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.flows import advancing, amending, commands, correcting, inserting
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.chart import captions, chart
from warledger_tui.app.widgets.lines import Cell, Lines, columns
from warledger_tui.tables import stack, table, text

WIDE_TRAIL = 70  # Columns. Past this, each step shows its rule.
RULE_WIDTH = 22


class UnitPage(Page):
    HELP = (
        "Move through the figures on the left, and the right shows how each came to be, step by step, with the entry "
        "and the rule. Tab goes into that trail: Enter opens a step in the history, u undoes it and a amends it. "
        "On the figures, u undoes one of this unit's purchases. * marks a raised stat. HSA is Heroic Special Ability."
    )
    LEGEND = "Tab into the trail   r the rule   x what was corrected   f a forgotten entry"
    UNDOES_LATEST = False
    BINDINGS = [
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo a purchase or, in the trail, that step"),
        Binding("a", "amend", "Amend", tooltip="Amend the selected step's entry"),
        Binding("s", "spend", "Spend"),
        Binding("enter", "open", "Trail", tooltip="Into the trail, and from a step to the history"),
        Binding("m", "model", "Model", tooltip="The next kind of model"),
        Binding("i", "details", "Details", tooltip="Every model, all that it carries, and notes"),
        Binding("e", "edit", "Edit", tooltip="Rename, correct, re-equip, retire, or make a ruling"),
        Binding("escape", "screen.back", "Back", show=False),
        Binding("r", "rule", "The selected step's rule, as it was then", show=False),
        Binding("x", "corrected", "Show or hide the steps that once counted", show=False),
        Binding("f", "insert", "Insert a forgotten entry before or after a battle", show=False),
        Binding("right,l", "side(1)", "To the trail", show=False),
        Binding("left,h", "side(0)", "To the figures", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.figures = Lines(self._figure, moved=self._explain, id="figures")
        self.trail = Lines(self._step, header=self._trail_heads, moved=self._describe, chosen=self.action_open)
        self.heading, self.step, self.career = Static(id="about"), Static(id="step"), Static(id="career")
        self.unit: Unit | None = None
        self.unit_id, self.kind = "", 0
        self.shows_corrected, self.corrected = False, 0

    def compose(self) -> ComposeResult:
        yield self.heading
        yield Horizontal(self.figures, Vertical(self.trail, self.step, id="trail"), id="sheet")
        yield self.career

    @property
    def given(self) -> dict[str, str]:
        return {"unit": self.unit.id, "army": self.unit.army_id} if self.unit else {}

    @property
    def model(self) -> Model:
        assert self.unit
        return self.unit.models[self.kind % len(self.unit.models)]

    @property
    def selected(self) -> Step | None:
        row = self.trail.current
        return row.step if row else None

    def aim(self, target: object) -> None:
        self.unit_id, self.kind, self.figures.cursor = str(target), 0, 0
        self.reload()

    def reload(self) -> None:
        unit = self.unit = next((unit for unit in self.campaign.state().units if unit.id == self.unit_id), None)
        self.refresh_bindings()
        if unit is None:
            self.heading.update("This unit is no longer in the campaign. Ctrl+Y takes back an undo, and Esc goes back.")
            self.figures.show(())
        else:
            which = views.model_name(self.model)
            if len(unit.models) > 1:
                which += f" ({self.kind % len(unit.models) + 1} of {len(unit.models)})"
            carries = ", ".join(filter(None, (views.gear(self.model), *unit.abilities)))
            second = " · ".join(filter(None, (which if unit.kind == "troop" else "", carries)))
            about = views.about(unit, with_exp=views.has_exp(self.campaign.state()))
            self.heading.update(Text.assemble(text(unit.name, "bold"), text(f" · {about}\n{second}")))
            self.figures.show(views.figure_rows(self.campaign.state(), unit, self.model))
        self._explain()
        self._chart()

    def on_resize(self) -> None:
        self._chart()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "model" or (self.unit is not None and len(self.unit.models) > 1)

    @staticmethod
    def _figure(row: FigureRow, width: int) -> Text:
        value = "…" if row.figure in ("equipment", "abilities") else row.value
        shown = text(f"{value}*", "green") if row.raised else text(f"{value} ")
        label = Text.assemble(text(f"{row.title:<3} ", "bold"), text(row.long_name, "dim"))
        return columns(width, (label, 0), (shown, -min(13, shown.cell_len + 1)))

    def _explain(self) -> None:
        row = self.figures.current
        every = self.campaign.why(self.unit.id, row.figure, model=self.model.id, all=True) if self.unit and row else ()
        self.corrected = sum(not step.counts for step in every)
        steps = [step for step in every if step.counts or self.shows_corrected]
        self.trail.show(views.trail_rows(steps), len(steps) - 1)
        self._describe()

    def _trail_heads(self, width: int) -> Text:
        row = self.figures.current
        more = (
            f"  x {'hides' if self.shows_corrected else 'shows'} {self.corrected} corrected" if self.corrected else ""
        )
        return Text.assemble(text(f"How {row.title if row else 'it'} came to be"), (more, "yellow"))

    def _step(self, row: TrailRow, width: int) -> Text:
        # Not every terminal strikes text through, so there is a mark as well.
        said = text(row.text) if row.step.counts else Text.assemble("✗ ", text(row.text, "strike dim"))
        cells = [Cell(f"#{row.step.ref}", len(str(len(self.campaign))) + 2), Cell(said, 0)]
        if not isinstance(row.step.value, str):
            cells.append(Cell(row.change, -5))
        cells.append(
            Cell(text(row.value, "bold" if row.step.counts else "strike dim"), -min(24, max(5, len(row.value) + 1)))
        )
        if width <= WIDE_TRAIL:
            return columns(width, *cells)
        return columns(width - RULE_WIDTH, *cells) + text(f"  {row.step.rule}", "dim")

    def _describe(self) -> None:
        row, about = self.trail.current, ""
        if row:
            about = f"{row.evidence}. {row.correction or f'{row.text} ({row.step.rule})'}"
        self.step.update(text(about), layout=False)

    def _chart(self) -> None:
        unit = self.unit
        self.career.update(self._career(unit, self.campaign.career(unit.id)) if unit else "")

    def _career(self, unit: Unit, career: tuple[Milestone, ...]) -> RenderableType:
        height, width = max(1, min(4, (self.size.height - 22) // 3)), max(10, self.size.width - 22)
        parts: list[RenderableType] = []
        for label, values, style in (
            ("Exp", [point.exp for point in career], "cyan"),
            ("Cost", [point.cost for point in career], "magenta"),
        ):
            if label == "Exp" and not views.has_exp(self.campaign.state()):
                continue
            *upper, base = chart(values, width, height)
            parts += [text(f"{'':5}{line}", style) for line in upper]
            parts.append(Text.assemble(f"{label:<5}", (base, style), (f" {values[0]} → {values[-1]}", "dim")))
            if height > 1:
                parts.append(text(f"{'':5}{captions(values, width)}", "dim"))
        if unit.next_rank_exp and not unit.gone:
            share = (unit.exp - unit.rank_exp) / max(1, unit.next_rank_exp - unit.rank_exp)
            bar = Bar(1, 0, share, width=20, color="green", bgcolor="bright_black")
            to_go = f"{views.next_rank(unit)}: {unit.next_rank_exp - unit.exp} to go"
            parts.append(table(("", "", ""), [("Next", bar, to_go)], tight=True))
        self.career.border_title = f"Career, by battle: fought {unit.battles}, wounds inflicted {unit.wounds}"
        return stack(*parts)

    def action_side(self, trail: int) -> None:
        self.screen.set_focus(self.trail if trail else self.figures)

    def action_open(self) -> None:
        if self.screen.focused is self.trail and (step := self.selected):
            self.host.home.show_entry(step.corrected.ref if step.corrected else step.ref)
        else:
            self.action_side(1)

    def action_model(self) -> None:
        self.kind += 1
        self.reload()

    def action_undo(self) -> None:
        if self.screen.focused is self.trail and (step := self.selected):
            correcting.undo(self.host, step.corrected.ref if step.corrected else step.ref)
        elif self.unit:
            correcting.undo_purchase(self.host, self.unit)

    def action_amend(self) -> None:
        if self.unit and (step := self.selected):
            amending.amend(self.host, step.ref, self.unit.name)

    def action_rule(self) -> None:
        if row := self.trail.current:
            rule = views.rule_of(self.campaign, row.step)
            body = stack(
                row.text,
                row.evidence,
                *filter(None, [row.correction]),
                "",
                text(rule.id, "bold"),
                rule.text,
                *rule.readings,
            )
            self.host.push_screen(Ask(f"#{row.step.ref}, and the rule as it was then", body))

    def action_corrected(self) -> None:
        self.shows_corrected = not self.shows_corrected
        self._explain()

    def action_insert(self) -> None:
        inserting.insert(self.host, self.given, self.selected.ref if self.selected else None)

    def action_spend(self) -> None:
        if self.unit:
            advancing.spend(self.host, self.unit)

    def action_edit(self) -> None:
        commands.offer(self.host, "Edit", commands.EDIT)

    def action_details(self) -> None:
        if self.unit:
            self.host.push_screen(Ask("Details", layout.sheet(self.campaign.state(), self.unit)))
