"""A battle in play: who is alive and wounded, and a key or two for each wound."""

from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from warledger import Battle, Entry, Fielded, Model, actions, forms, views
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import attacks, correcting
from warledger_tui.app.flows.actions import open_action
from warledger_tui.app.flows.recording import record
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets import panes
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.app.widgets.panes import Pane
from warledger_tui.tables import text

RECENT = 4
WITH_WOUNDS = "Select the model that was hit · ● a Wound left · × dead"
WITH_TALLIES = "Select a unit, and press t for what it did"


class ModelRow(NamedTuple):
    line: Fielded
    model: Model


class Attacker(NamedTuple):
    """`unit` is an id, or None for a guest."""

    unit: str | None
    name: str


Row = str | ModelRow  # A side's heading is text.


class LivePage(Page):
    TAB = "play"
    HELP = (
        "Move to the model that was hit and press w, then the attacker's number. Space gives it another wound from "
        "the same attacker. A dot is a Wound left, and a cross a dead model. In a game that has tallies, press t on the "
        "unit that scored one. Each entry can be undone alone."
    )
    BINDINGS = [
        Binding("t", "tally", "Tally", tooltip="Add to one of this unit's tallies, or of an army's"),
        Binding("w,enter", "wound(False)", "Wound", tooltip="This model takes a wound"),
        Binding("space", "again", "Again", tooltip="It takes a wound from the last attacker"),
        Binding("i", "wound(True)", "Ignored", tooltip="It takes a wound and ignores it"),
        Binding("x", "lose", "Lose", tooltip="One of these leaves the table, by nobody's hand"),
        Binding("v", "attack", "Volley", tooltip="Resolve a 40k attack on this unit"),
        Binding("u,ctrl+z", "undo", "Undo", tooltip="Undo the latest entry of this battle"),
        Binding("c", "close", "Close", tooltip="End the battle"),
        Binding("d", "dealt", "This unit wounds a guest", show=False),
        Binding("p", "pick_up", "Pick up a fallen model's weapon", show=False),
        Binding("m", "more", "Several wounds, or one particular model", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.main = self.list = Lines(self._row, header=self._heads, skip=lambda row: isinstance(row, str))
        self.list.empty = "This battle is not open. Esc goes back."
        self.recent = Static(id="logged")
        self.pane = Pane("", self.list)
        self.battle: Battle | None = None
        self.battle_id = ""
        self.attacker: str | None = None

    def compose(self) -> ComposeResult:
        yield panes.lists(self.pane)
        yield panes.details(Pane("Logged last", self.recent))

    @property
    def selected(self) -> ModelRow | None:
        return row if isinstance(row := self.list.current, ModelRow) else None

    @property
    def given(self) -> dict[str, str]:
        return {"battle": self.battle_id}

    @property
    def aimed(self) -> dict[str, str]:
        row = self.selected
        if row is None:
            return self.given
        attacker = self._attackers(row.line)[0].unit or forms.NOBODY
        return self.given | {"target": row.line.unit.id, "model": row.model.name, "attacker": attacker}

    def aim(self, target: object) -> None:
        self.battle_id, self.list.cursor, self.attacker = str(target), 0, None
        self.reload()

    def reload(self) -> None:
        still_open = (battle for battle in reversed(self.campaign.state().battles) if battle.status == "open")
        self.battle = next((battle for battle in still_open if battle.id == self.battle_id), None)
        self.list.show(self._rows(self.battle) if self.battle else [])
        self.list.go(self.list.cursor)
        has_wounds = "wounds" in views.report_has(self.campaign.state().rules)
        self.pane.entitle(WITH_WOUNDS if has_wounds else WITH_TALLIES)
        self.recent.update(text("\n").join(text(f"#{entry.ref} {entry.summary}") for entry in self._latest()))

    @staticmethod
    def _rows(battle: Battle) -> list[Row]:
        rows: list[Row] = []
        for index, side in enumerate(battle.sides):
            tallies = "; ".join(map(views.tallies_text, side.tallies.values()))
            rows.append(" & ".join(side.names) + (f": {tallies}" if tallies else ""))
            rows += [ModelRow(line, model) for line in battle.units if line.side == index for model in line.unit.models]
        return rows

    def _latest(self) -> tuple[Entry, ...]:
        return views.latest_in(self.campaign, self.battle, RECENT) if self.battle else ()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        rules = self.campaign.state().rules
        has = views.report_has(rules)
        if action in ("wound", "again", "dealt", "more", "attack") and "wounds" not in has:
            return False
        uses = {
            "tally": "tallies" in self.uses,
            "lose": "losses" in has,
            "attack": "warzone" not in views.table_rules(rules),
        }
        return uses.get(action, True)

    def _heads(self, width: int) -> Text:
        if "wounds" not in views.report_has(self.campaign.state().rules):
            return columns(width, (self.battle.name if self.battle else "", 19), ("", 1), ("Model", 16), ("Tallies", 0))
        return columns(
            width,
            (self.battle.name if self.battle else "", 19),
            ("", 1),
            ("Model", 16),
            ("Wounds left", 0),
            ("Dealt", -6),
        )

    def _row(self, row: Row, width: int) -> Text:
        if isinstance(row, str):
            return text(row, "bold cyan")
        line, model = row
        left = line.health[model.name]
        health, name, dealt = views.health(left), "", ""
        if model is line.unit.models[0]:  # What is the whole unit's goes on its first row.
            health += "".join(f"  +{weapon}" for weapon in line.picked_up)
            name, dealt = f" {line.unit.name}", str(line.wounds)
        if len(health) >= width - 42:
            health = f"{sum(wounds > 0 for wounds in left)} of {model.count} alive"
        if "wounds" not in views.report_has(self.campaign.state().rules):
            health, dealt = f"{left.count(0)} lost" if 0 in left else "", ""
        if model is line.unit.models[0]:
            health = "  ".join(filter(None, (health, views.tallies_text(line.tallies))))
        kind = "" if model.name == line.unit.name else model.name
        return columns(
            width, (text(name, "strike dim" if line.killed else ""), 20), (kind, 16), (health, 0), (dealt, -6)
        )

    def _attackers(self, target: Fielded) -> list[Attacker]:
        """The enemy first, in an order that stays put, so that each keeps its number."""
        lines = self.battle.units if self.battle else ()
        enemies = [Attacker(line.unit.id, line.unit.name) for line in lines if line.side != target.side]
        friends = [Attacker(line.unit.id, line.unit.name) for line in lines if line.side == target.side]
        return [*enemies, Attacker(None, "A guest, or nobody"), *friends]

    def _log(self, attacker: str | None, row: ModelRow, ignored: bool) -> None:
        self.attacker = attacker
        record(self.host, actions.Wound(attacker, row.line.unit.id, model=row.model.id, ignored=ignored))

    def action_wound(self, ignored: bool) -> None:
        if row := self.selected:
            attackers = self._attackers(row.line)
            options = [Option(name, partial(self._log, unit, row, ignored)) for unit, name in attackers]
            self.host.push_screen(Pick(f"Who wounded {row.line.unit.name}?", options))

    def action_again(self) -> None:
        """It asks if the last attacker is on the target's own side, since friendly fire is rarely meant."""
        row, lines = self.selected, self.battle.units if self.battle else ()
        if row and any(line.unit.id == self.attacker and line.side != row.line.side for line in lines):
            self._log(self.attacker, row, False)
        else:
            self.action_wound(False)

    def action_dealt(self) -> None:
        if row := self.selected:
            record(self.host, actions.Wound(row.line.unit.id))

    def action_tally(self) -> None:
        if row := self.selected:
            rules, unit = self.campaign.state().rules, row.line.unit
            names = {
                **dict.fromkeys(views.tallies(rules, "unit"), unit.name),
                **dict.fromkeys(views.tallies(rules, "army"), unit.army),
            }
            options = [
                Option(f"+1 {name}", partial(record, self.host, actions.Tally(unit.id, name)), whose)
                for name, whose in names.items()
            ]
            other = partial(open_action, self.host, actions.Tally, {**self.given, "unit": unit.id})
            self.host.push_screen(
                Pick("Add to which tally?", [*options, Option("Another amount, or a guest's…", other)])
            )

    def action_lose(self) -> None:
        if row := self.selected:
            record(self.host, actions.Lose(row.line.unit.id, model=row.model.id))

    def action_undo(self) -> None:
        latest = self._latest()
        correcting.undo(self.host, latest[-1].ref if latest else None)

    def action_more(self) -> None:
        open_action(self.host, actions.Wound, self.aimed)

    def action_attack(self) -> None:
        attacks.live_attack(self.host, self.aimed)

    def action_pick_up(self) -> None:
        open_action(self.host, actions.PickUp, self.given)

    def action_close(self) -> None:
        if self.battle:
            open_action(self.host, actions.CloseBattle, self.given)
