"""How a ruling is asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import ALSO, BATTLE_OR_DATE, REASON, UNIT, model_of, unit_options
from warledger._forms.values import plain


def _units_and_armies(form: FormState) -> Choices:
    units = unit_options(form.state.roster())
    return units | {army.id: f"Each unit of {army.name}" for army in form.state.armies} if units else {}


def _figures(form: FormState) -> Choices:
    has_exp = "exp" in form.campaign.uses or form.amends or any(unit.exp for unit in form.state.units)
    return {**({"exp": "Exp"} if has_exp else {}), "cost": "Cost", **plain(*form.state.rules.stats)}


DESCRIPTIONS = (
    Description(
        actions.Ruling,
        command="ruling",
        arguments=("unit", "figure", "change"),
        title="Make a ruling",
        help="Adjust a unit's exp, its cost or a stat, by +N or -N.\n\n"
        "An army in place of the UNIT stands for each of its serving units, or with --battle for those in it.",
        fields=(
            replace(UNIT, choices=_units_and_armies),
            Field("figure", "Figure", choices=_figures),
            replace(model_of("unit", "every model"), when=lambda form: form["figure"] in form.state.rules.stats),
            Field("change", "Change", "whole", hint="such as +2 or -1"),
            replace(REASON, hint="it shows in the figure's trail"),
            ALSO,
            *BATTLE_OR_DATE,
        ),
    ),
)
