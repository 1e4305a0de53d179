"""The longer forms of a live battle's actions. Its page has single keys for the usual ones."""

from collections.abc import Sequence
from functools import partial

from warledger import Battle, InputError, Receipt, actions, views
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import rolling
from warledger_tui.app.flows.action_forms import ActionForm, Given
from warledger_tui.app.flows.fields import model_fields, unit_options
from warledger_tui.app.flows.recording import Amending, ask_and_record, record
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import NO_YES, Field

COUNT = Field("count", "How many", value="1")
NUMBER = Field("number", "Which one", "its number; otherwise the most wounded")


def battle_of(app: Host, given: Given, amends: Amending | None = None) -> Battle:
    """The battle that is given, or that an entry is in, or else the latest that is open."""
    battles = app.campaign.state().battles
    if amends:
        mentioned = [getattr(event, "battle", None) for event in app.campaign.entry(amends.ref).events]
        given = {"battle": next(filter(None, mentioned), "")}
    found = [battle for battle in battles if battle.id == given.get("battle")]
    found = found or [battle for battle in battles if battle.status == "open"]
    if not found:
        raise InputError("no battle is open", hint="Open one from the Table page.")
    return found[-1]


def _count(v: Values) -> int:
    return 1 if (count := v.whole("count")) is None else count


def wound(app: Host, given: Given, amends: Amending | None = None) -> None:
    state, units = app.campaign.state(), unit_options(line.unit for line in battle_of(app, given, amends).units)

    def fields(v: Values) -> list[Field]:
        return [
            Field("attacker", "Attacker", options={**units, "": "a guest"}),
            Field("target", "Target", options={**units, "": "a guest"}),
            *model_fields(state, v["target"]),
            NUMBER,
            COUNT,
            Field("ignored", "Ignored", options=NO_YES),
        ]

    def make(v: Values) -> actions.Wound:
        attacker, target, model = v["attacker"] or None, v["target"] or None, v["model"] or None
        return actions.Wound(attacker, target, _count(v), model, v.whole("number"), ignored=bool(v["ignored"]))

    ask_and_record(app, "Log wounds", fields, make, given=given, amends=amends)


def lose(app: Host, given: Given, amends: Amending | None = None) -> None:
    state, units = app.campaign.state(), unit_options(line.unit for line in battle_of(app, given, amends).units)

    def fields(v: Values) -> list[Field]:
        return [Field("unit", "Unit", options=units), *model_fields(state, v["unit"]), NUMBER, COUNT]

    def make(v: Values) -> actions.Lose:
        return actions.Lose(v["unit"], v["model"] or None, _count(v), v.whole("number"))

    ask_and_record(app, "Take models off the table", fields, make, given=given, amends=amends)


def pick_up(app: Host, given: Given, amends: Amending | None = None) -> None:
    options = []
    for line in battle_of(app, given, amends).units:
        fallen = [model for model in line.unit.models if model.name in line.lost]
        dropped = dict.fromkeys(weapon for model in fallen for weapon in model.weapons)
        for weapon in dropped if amends or not line.killed else ():
            take = partial(record, app, actions.PickUp(line.unit.id, weapon), amends=amends, preview=bool(amends))
            options.append(Option(weapon, take, line.unit.name))
    app.push_screen(Pick("Pick up a fallen model's weapon", options))


def close(app: Host, given: Given, amends: Amending | None = None) -> None:
    battle = battle_of(app, given, amends)

    def end(winners: Sequence[str]) -> None:
        record(
            app, actions.CloseBattle(battle.id, winners), amends=amends, preview=True, then=partial(to_what_is_due, app)
        )

    options = [Option(" & ".join(side.names), partial(end, side.names)) for side in battle.sides]
    app.push_screen(Pick(f"Who won {battle.name}?", [*options, Option("Nobody: a draw", partial(end, ()))]))


def to_what_is_due(app: Host, receipt: Receipt, *, is_a_pairing: bool = False) -> None:
    """After a battle: its rolls, and under them the to-do list if it left anything else, or otherwise the roster.

    A pairing's report goes back to its round, where the next one is waiting.
    """
    due = views.tasks_from(app.campaign, receipt)
    if is_a_pairing:
        app.home.show("round")
    elif others := [task for task in due if task.kind != "roll"]:
        app.home.show_task(others[0])
    else:
        app.home.show("roster")
    app.changed(receipt)
    if armies := {task.army_id for task in due if task.kind == "roll"}:
        rolling.walk_through(app, armies, since=min((receipt.ref, *receipt.targets)))


FORMS = (
    ActionForm(actions.Wound, wound, "Log wounds", "In a live battle"),
    ActionForm(actions.Lose, lose, "Lose models", "In a live battle, by nobody's hand"),
    ActionForm(actions.PickUp, pick_up, "Pick up a weapon", "In a live battle"),
    ActionForm(actions.CloseBattle, close, "Close a live battle", "Give its result and award its Exp"),
)
