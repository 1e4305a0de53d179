"""Rank choices, promotions and rulings."""

from collections.abc import Iterator
from functools import partial

from warledger import Campaign, Choice, Unit, actions, views
from warledger_tui.app.dialogs.base import FieldError
from warledger_tui.app.dialogs.form import Values
from warledger_tui.app.dialogs.pick import Option, Pick
from warledger_tui.app.flows import spending
from warledger_tui.app.flows.action_forms import ActionForm, Given, values_of
from warledger_tui.app.flows.fields import ALSO, item_names, model_fields, unit_field, with_a_battle
from warledger_tui.app.flows.recording import Amending, ask_and_record, record
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import Field, plain


def spend(app: Host, unit: Unit) -> None:
    """A troop's way of advancing is its rank choices."""
    if unit.kind == "troop" and unit.choices:
        choose(app, unit, unit.choices[0])
    else:
        spending.spend(app, unit)


def choose(app: Host, unit: Unit, choice: Choice) -> None:
    """One choice, and then the unit's next."""

    def onward(_: object) -> None:
        if (now := app.campaign.unit(unit.id)).choices:
            choose(app, now, now.choices[0])

    def option(pick: str) -> Option:
        label = f"+{choice.options[pick]} {pick}" if choice.kind == "stat" else pick
        return Option(label, partial(record, app, actions.Choose(unit.id, [pick]), then=onward))

    if choice.kind == "hsa":
        options = [*map(option, item_names(app.campaign.state(), "hsa"))]
        options.append(Option("Another HSA…", partial(named_choice, app, {"unit": unit.id})))
    else:
        options = [*map(option, choice.options)]
    what = {"stat": "a bonus", "power": "a Special Power", "hsa": "an HSA"}[choice.kind]
    app.push_screen(Pick(f"{unit.name} chooses {what} as {choice.rank}", options))


def named_choice(app: Host, given: Given, amends: Amending | None = None) -> None:
    fields = [unit_field(app.campaign.state()), Field("picks", "Chooses", "such as: A, Stealth")]

    def make(v: Values) -> actions.Choose:
        return actions.Choose(v["unit"], v.names("picks"), kind="hsa")

    ask_and_record(app, "Rank choice", fields, make, given=given, amends=amends)


def promote(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    is_by_a_roll = "hiring" in views.features_in_use(state.rules)
    waiting = [task.unit_id for task in app.campaign.todo() if task.kind in ("survivor", "promotion")]
    wanted = [given["unit"]] if amends else waiting
    lack = "no roll lets a model be promoted" if is_by_a_roll else "no troop is down to a lone survivor"
    troop = unit_field(
        state, lambda unit: unit.id in wanted or (amends is not None and unit.status == "promoted"), lack
    )
    known = given.get("unit") in (troop.options or ())

    def fields(v: Values) -> Iterator[Field]:
        yield from [] if known else [troop]
        yield Field("name", "Now called", "its own name")
        if is_by_a_roll:
            yield from model_fields(state, v["unit"])
        else:
            yield Field(
                "weapons", "New weapons", "catalogue names, or Name=points", suggestions=item_names(state, "weapon")
            )

    def make(v: Values) -> actions.Promote:
        return actions.Promote(v["unit"] or given["unit"], v["name"] or None, v.names("weapons"), v["model"] or None)

    who = "one model" if is_by_a_roll else "the lone survivor"
    heading = f"Promote {who} of {state.unit(given['unit']).name}" if known else f"Promote {who} of a troop"
    ask_and_record(app, heading, fields, make, given=given, amends=amends)


def ruling(app: Host, given: Given, amends: Amending | None = None) -> None:
    state = app.campaign.state()
    whole_armies = {army.id: f"Each unit of {army.name}" for army in state.armies}
    unit = Field("unit", "Unit", options={**(unit_field(state).options or {}), **whole_armies})
    figures = {
        **({"exp": "Exp"} if views.has_exp(state) or amends else {}),
        "cost": "Cost",
        **plain(*state.rules.stats),
    }

    def fields(v: Values) -> list[Field]:
        return [
            unit,
            Field("figure", "Figure", options=figures),
            *(model_fields(state, v["unit"], every="every model") if v["figure"] in state.rules.stats else ()),
            Field("change", "Change", "such as +2 or -1"),
            Field("reason", "Reason", "it shows in the figure's trail"),
            ALSO,
            *with_a_battle(state, v),
        ]

    def make(v: Values) -> actions.Ruling:
        if (change := v.whole("change")) is None:
            raise FieldError("change", "fill in the change")
        return actions.Ruling(
            v["unit"], v["figure"], change, v["reason"], v["model"] or None, v["battle"] or None, v.names("also")
        )

    ask_and_record(app, "Make a ruling", fields, make, given=given, amends=amends)


def _promotion_values(campaign: Campaign, action: actions.Promote) -> Given:
    values = values_of(campaign, action)
    return values | {"unit": values["troop"]}


FORMS = (
    ActionForm(actions.Choose, named_choice, "Make a rank choice", "A bonus, Special Power or HSA", needs="ranks"),
    ActionForm(
        actions.Promote, promote, "Promote a survivor", "A troop's model goes on alone", _promotion_values, "survivors"
    ),
    ActionForm(actions.Ruling, ruling, "Make a ruling", "Adjust a figure, with a reason"),
)
