"""What a unit's sheet and an army's share: a card, its figures, the trail behind the selected one, and a career."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal
from textual.widgets import Static

from warledger import Step, views
from warledger.views import FigureRow, TrailRow
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.flows import amending, correcting, inserting, rolling
from warledger_tui.app.pages.base import Page, next_pane_key
from warledger_tui.app.widgets import panes
from warledger_tui.app.widgets.cards import MOVED
from warledger_tui.app.widgets.changes import COLOURS
from warledger_tui.app.widgets.lines import Cell, Lines, columns
from warledger_tui.app.widgets.panes import Pane, TextPane
from warledger_tui.tables import stack, text

WIDE_TRAIL = 70  # Columns. Past this, each step shows its day.
LISTS = ("equipment", "abilities", "traits", "stash")
# A page puts these after its own keys, since the row of hints shows those that come first.
SHEET_KEYS = (
    Binding("enter", "open", "Steps", tooltip="Into the trail, and from a step to the history"),
    Binding("c", "career", "Career", tooltip="To the career, and back"),
    Binding("a", "amend", "Amend", tooltip="Amend the selected step's entry"),
    Binding("d", "roll", "Dice", tooltip="Make its rolls that are due"),
    Binding("e", "edit", "Edit", tooltip="Rename, correct, re-equip, retire, or make a ruling"),
    next_pane_key("Next pane", show=False),
    Binding("escape", "screen.back", "Back"),
    Binding("r", "rule", "Rule", tooltip="The selected step's rule, as it was then"),
    Binding("x", "corrected", "Corrected", tooltip="Show or hide the steps that once counted"),
    Binding("f", "insert", "Insert a forgotten entry before or after a battle", show=False),
    Binding("right,l", "side(1)", "To the trail", show=False),
    Binding("left,h", "side(0)", "To the figures", show=False),
)


class SheetPage(Page):
    UNDOES_LATEST = False

    def __init__(self) -> None:
        super().__init__()
        self.main = self.figures = Lines(self._figure, moved=self.explain)
        self.trail = Lines(self._step, moved=self._describe_step, chosen=self.action_open)
        self.heading, self.step = Static(), Static(id="step")
        self.card, self.career = Pane("", self.heading, id="card"), TextPane()
        self.card.can_focus = False
        self.trail_pane = Pane("", self.trail, self.step)
        self.shows_corrected, self.corrected = False, 0
        self.subject_id = self.subject_name = ""

    def compose(self) -> ComposeResult:
        yield self.card
        with Horizontal(id="sheet"):
            yield Pane("Figures", self.figures, id="figures")
            yield Container(panes.lists(self.trail_pane), panes.details(self.career), id="story")

    def steps_of(self, figure: str) -> Sequence[Step]:
        """With those that once counted."""
        return self.campaign.why(self.subject_id, figure, all=True)

    @property
    def selected(self) -> Step | None:
        row = self.trail.current
        return row.step if row else None

    def aim(self, target: object) -> None:
        self.subject_id, self.figures.cursor = str(target), 0
        self.reload()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "roll" or "tables" in self.uses

    @staticmethod
    def _figure(row: FigureRow, width: int) -> Text:
        value = "…" if row.figure in LISTS else row.value
        shown = text(f"{value}*", MOVED[row.moved]) if row.raised else text(f"{value} ")
        label = Text.assemble(text(f"{row.title:<3} ", "bold"), text(row.long_name, "dim"))
        return columns(width, (label, 0), (shown, -min(13, shown.cell_len + 1)))

    def explain(self) -> None:
        every = self.steps_of(row.figure) if (row := self.figures.current) else ()
        self.corrected = sum(not step.counts for step in every)
        steps = [step for step in every if step.counts or self.shows_corrected]
        self.trail.show(views.trail_rows(steps), len(steps) - 1)
        more = (
            f" · x {'hides' if self.shows_corrected else 'shows'} {self.corrected} corrected" if self.corrected else ""
        )
        self.trail_pane.entitle(f"How {row.title if row else 'it'} came to be{more}")
        self._describe_step()

    def _step(self, row: TrailRow, width: int) -> Text:
        # Not every terminal strikes text through, so there is a mark as well.
        said = text(row.text) if row.step.counts else Text.assemble("✗ ", text(row.text, "strike dim"))
        cells = [Cell(f"#{row.step.ref}", len(str(len(self.campaign))) + 2), Cell(said, 0)]
        if not isinstance(row.step.value, str):
            figure = self.figures.current.figure if self.figures.current else ""
            is_the_first = row.change[:1].isdigit()
            is_a_gain = None if is_the_first else views.is_a_gain(self.campaign.state().rules, figure, row.step)
            cells.append(Cell(text(row.change, COLOURS[is_a_gain]), -5))
        cells.append(
            Cell(text(row.value, "bold" if row.step.counts else "strike dim"), -min(24, max(5, len(row.value) + 1)))
        )
        if width > WIDE_TRAIL:
            cells.insert(1, Cell(text(row.step.date, "dim"), 12))
        return columns(width, *cells)

    def _describe_step(self) -> None:
        row, about = self.trail.current, ""
        if row:
            about = f"{row.evidence.removesuffix('.')}. {row.correction or row.text}"
        self.step.update(text(about), layout=False)

    def action_side(self, trail: int) -> None:
        self.go_to(self.trail if trail else self.figures)

    def action_career(self) -> None:
        self.go_to(self.figures if self.has_class("in-details") else self.career.focus_target)

    def action_open(self) -> None:
        if self.screen.focused is self.trail and (step := self.selected):
            self.host.home.show_entry(step.corrected.ref if step.corrected else step.ref)
        else:
            self.action_side(1)

    def undo_step(self) -> None:
        if step := self.selected:
            correcting.undo(self.host, step.corrected.ref if step.corrected else step.ref)

    def action_amend(self) -> None:
        if step := self.selected:
            amending.amend(self.host, step.ref, self.subject_name)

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
        self.explain()

    def action_insert(self) -> None:
        inserting.insert(self.host, self.given, self.selected.ref if self.selected else None)

    def action_roll(self) -> None:
        rolling.ask_for_due_rolls(self.host, self.given)
