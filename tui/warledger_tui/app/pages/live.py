"""A battle in play: who is alive and wounded, and a key or two for each wound."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from warledger import Battle, Fielded, Model
from warledger_tui import words
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import attacks, correcting, live
from warledger_tui.app.flows.recording import record
from warledger_tui.app.pages.base import Page
from warledger_tui.app.widgets.lines import Lines, columns
from warledger_tui.tables import text

Row = str | tuple[Fielded, Model]
RECENT = 4


class LivePage(Page):
    TAB = "table"
    HELP = (
        "Move to the model that was hit and press w, then the attacker's number. Space gives it another wound from "
        "the same attacker. A dot is a Wound left, and a cross a dead model. Each entry can be undone alone."
    )
    LEGEND = "Select the model that was hit. ● a Wound left   × dead"
    BINDINGS = [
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
        self.recent = Static(classes="detail")
        self.battle: Battle | None = None
        self.battle_id = ""
        self.attacker: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self.list, self.recent)

    @property
    def selected(self) -> tuple[Fielded, Model] | None:
        return row if isinstance(row := self.list.current, tuple) else None

    @property
    def given(self) -> dict[str, str]:
        return {"battle": self.battle_id}

    @property
    def aimed(self) -> dict[str, str]:
        row = self.selected
        target = (
            {"target": row[0].unit.id, "model": row[1].name, "unit": self._attackers(row[0])[0][0] or ""} if row else {}
        )
        return self.given | target

    def aim(self, target: object) -> None:
        self.battle_id, self.list.cursor, self.attacker = str(target), 0, None
        self.reload()

    def reload(self) -> None:
        battles = self.campaign.state().battles
        battle = self.battle = next(
            (b for b in reversed(battles) if b.id == self.battle_id and b.status == "open"), None
        )
        rows: list[Row] = []
        for index, side in enumerate(battle.sides if battle else ()):
            rows.append(" & ".join(side.names))
            rows += [
                (line, model)
                for line in (battle.units if battle else ())
                if line.side == index
                for model in line.unit.models
            ]
        self.list.show(rows)
        self.list.go(self.list.cursor)
        entries = [self.campaign.entry(ref) for ref in self._refs()[-RECENT:]]
        self.recent.update(text("\n").join(text(f"#{entry.ref} {entry.summary}") for entry in entries))

    def _refs(self) -> list[int]:
        """The battle's latest entries that count."""
        refs = range(len(self.campaign), self.battle.ref - 1, -1) if self.battle else range(0)
        found: list[int] = []
        for entry in map(self.campaign.entry, refs):
            if not entry.undone and getattr(entry.events[0], "battle", None) == self.battle_id:
                found.insert(0, entry.ref)
                if len(found) == RECENT:
                    break
        return found

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "attack" or self.campaign.state().rules.combat is None

    def _heads(self, width: int) -> Text:
        return columns(
            width, (self.battle.name if self.battle else "", 20), ("Model", 16), ("Wounds left", 0), ("Dealt", -6)
        )

    @staticmethod
    def _row(row: Row, width: int) -> Text:
        if isinstance(row, str):
            return text(row, "bold cyan")
        line, model = row
        first, left = model is line.unit.models[0], line.health[model.name]
        health = words.health(left) + "".join(f"  +{weapon}" for weapon in line.picked_up) * first
        health = health if len(health) < width - 42 else f"{sum(map(bool, left))} of {model.count} alive"
        name = text(f" {line.unit.name}" * first, "strike dim" if line.killed else "")
        kind = model.name * (model.name != line.unit.name)
        return columns(width, (name, 20), (kind, 16), (health, 0), (line.wounds if first else "", -6))

    def _attackers(self, target: Fielded) -> list[tuple[str | None, str]]:
        """The enemy first, in an order that stays put, so that each keeps its number."""
        lines = sorted(self.battle.units if self.battle else (), key=lambda line: line.side == target.side)
        found: list[tuple[str | None, str]] = [(line.unit.id, line.unit.name) for line in lines]
        found.insert(sum(line.side != target.side for line in lines), (None, "A guest, or nobody"))
        return found

    def _log(self, attacker: str | None, row: tuple[Fielded, Model], ignored: bool) -> None:
        self.attacker = attacker
        record(self.app, partial(self.campaign.wound, attacker, row[0].unit.id, model=row[1].id, ignored=ignored))

    def action_wound(self, ignored: bool) -> None:
        if row := self.selected:
            attackers = self._attackers(row[0])
            options = [Option(name, partial(self._log, unit, row, ignored)) for unit, name in attackers]
            self.app.push_screen(Pick(f"Who wounded {row[0].unit.name}?", options))

    def action_again(self) -> None:
        """It asks if the last attacker is on the target's own side, since friendly fire is rarely meant."""
        row, lines = self.selected, self.battle.units if self.battle else ()
        if row and any(line.unit.id == self.attacker and line.side != row[0].side for line in lines):
            self._log(self.attacker, row, False)
        else:
            self.action_wound(False)

    def action_dealt(self) -> None:
        if row := self.selected:
            record(self.app, partial(self.campaign.wound, row[0].unit.id))

    def action_lose(self) -> None:
        if row := self.selected:
            record(self.app, partial(self.campaign.lose, row[0].unit.id, model=row[1].id))

    def action_undo(self) -> None:
        refs = self._refs()
        correcting.undo(self.app, refs[-1] if refs else None)

    def action_more(self) -> None:
        live.wound(self.app, self.aimed)

    def action_attack(self) -> None:
        attacks.live_attack(self.app, self.aimed)

    def action_pick_up(self) -> None:
        live.pick_up(self.app, self.given)

    def action_close(self) -> None:
        if self.battle:
            live.close(self.app, self.given)
