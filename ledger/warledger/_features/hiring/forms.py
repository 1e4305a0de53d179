"""How hiring is asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import DATE, UNIT, model_of, unit_options
from warledger._values.state import Unit


def _troops(form: FormState) -> Choices:
    return unit_options(unit for unit in form.state.roster() if unit.kind == "troop" and (form.amends or not unit.gone))


def _may_need_points(form: FormState) -> bool:
    unit = form.holder("unit")
    return isinstance(unit, Unit) and (not form.game.purse or not all(model.cost for model in unit.models))


DESCRIPTIONS = (
    Description(
        actions.Hire,
        command="hire",
        arguments=("unit", "count"),
        title="Hire models",
        help="Add models to a troop, with its Exp and stats.",
        topic="holdings",
        needs="hiring",
        fields=(
            replace(UNIT, choices=_troops, if_no_choices="there is no troop to hire for"),
            model_of("unit"),
            Field("count", "How many", "count", default="1"),
            Field(
                "points",
                "Points that they add",
                "count",
                when=_may_need_points,
                help="What they cost together, where the unit is priced as a whole.",
            ),
            DATE,
        ),
    ),
)
