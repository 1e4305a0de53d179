"""The longer forms of a live battle's actions. Its page has single keys for the usual ones."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from warledger import Battle, InputError, Receipt
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows.advancing import Given
from warledger_tui.app.flows.fields import model_fields, unit_options
from warledger_tui.app.flows.recording import Action, ask_and_record, record
from warledger_tui.app.widgets.fields import NO_YES, Field

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger

COUNT = Field("count", "How many", value="1")
NUMBER = Field("number", "Which one", "its number; otherwise the most wounded")


def battle_of(app: "Warledger", given: Given) -> Battle:
    """The battle that is given, or else the latest that is open."""
    battles = app.campaign.state().battles
    found = [b for b in battles if b.id == given.get("battle")] or [b for b in battles if b.status == "open"]
    if not found:
        raise InputError("no battle is open", hint="Open one from the Table page.")
    return found[-1]


def _count(v: Values) -> int:
    return 1 if (count := v.whole("count")) is None else count


def wound(app: "Warledger", given: Given, amends: int | None = None) -> None:
    state, units = app.campaign.state(), unit_options(line.unit for line in battle_of(app, given).units)

    def fields(v: Values) -> list[Field]:
        return [
            Field("unit", "Attacker", options={**units, "": "a guest"}),
            Field("target", "Target", options={**units, "": "a guest"}),
            *model_fields(state, v["target"]),
            NUMBER,
            COUNT,
            Field("ignored", "Ignored", options=NO_YES),
        ]

    def make(v: Values) -> Action:
        wound = partial(app.campaign.wound, v["unit"] or None, v["target"] or None, count=_count(v))
        return partial(wound, model=v["model"] or None, number=v.whole("number"), ignored=bool(v["ignored"]))

    ask_and_record(app, "Log wounds", fields, make, given=given, amends=amends)


def lose(app: "Warledger", given: Given, amends: int | None = None) -> None:
    state, units = app.campaign.state(), unit_options(line.unit for line in battle_of(app, given).units)

    def fields(v: Values) -> list[Field]:
        return [Field("unit", "Unit", options=units), *model_fields(state, v["unit"]), NUMBER, COUNT]

    def make(v: Values) -> Action:
        return partial(
            app.campaign.lose, v["unit"], model=v["model"] or None, count=_count(v), number=v.whole("number")
        )

    ask_and_record(app, "Take models off the table", fields, make, given=given, amends=amends)


def pick_up(app: "Warledger", given: Given) -> None:
    options = [
        Option(weapon, partial(record, app, partial(app.campaign.pick_up, line.unit.id, weapon)), line.unit.name)
        for line in battle_of(app, given).units
        if not line.killed
        for weapon in dict.fromkeys(w for model in line.unit.models if model.name in line.lost for w in model.weapons)
    ]
    app.push_screen(Pick("Pick up a fallen model's weapon", options))


def close(app: "Warledger", given: Given, amends: int | None = None) -> None:
    battle = battle_of(app, given)

    def end(winners: Sequence[str]) -> None:
        action = partial(app.campaign.close_battle, battle.id, winners=winners, amends=amends)
        record(app, action, preview=True, then=partial(to_what_is_due, app))

    options = [Option(" & ".join(side.names), partial(end, side.names)) for side in battle.sides]
    app.push_screen(Pick(f"Who won {battle.name}?", [*options, Option("Nobody: a draw", partial(end, ()))]))


def to_what_is_due(app: "Warledger", receipt: Receipt) -> None:
    """After a battle: the to-do list if it gave anyone something to settle, and otherwise the roster."""
    touched = {change.id for change in receipt.changes}
    due = [task for task in app.campaign.todo() if task.unit_id in touched]
    app.home.show_task(due[0]) if due else app.home.show("roster")
    app.changed(receipt)
