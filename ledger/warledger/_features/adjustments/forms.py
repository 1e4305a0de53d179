"""How gains, payments and rulings are asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import ALSO, BATTLE_OR_DATE, HOLDER, REASON, UNIT, model_of, unit_options
from warledger._forms.values import plain
from warledger._values.state import Army, Unit


def _counters(form: FormState) -> Choices:
    misses = {"misses": "battles to miss"} if "tables" in form.game.features else {}
    return {**plain(*form.game.counters), "exp": "Exp", **misses}


def _is_a_units(form: FormState) -> bool:
    counter = form.game.counters.get(form["counter"])
    return counter is None or counter.of == "unit"


def _for_whom(form: FormState) -> str:
    return "for each of its units" if _is_a_units(form) and isinstance(form.holder("holder"), Army) else ""


def _first_counter(form: FormState) -> str:
    return "exp" if isinstance(form.holder("holder"), Unit) else ""


GAIN = Description(
    actions.Gain,
    command="gain",
    arguments=("holder", "counter", "amount"),
    title="Gain",
    help="Add to a counter, or to a unit's exp.\n\n"
    "Where the counter is a unit's, an army stands for each of its serving units, or with --battle for those in it.",
    topic="holdings",
    needs="counters",
    fields=(
        Field("amount", "How much", "whole", hint=_for_whom),
        REASON,
        Field("counter", "Of", choices=_counters, default=_first_counter),
        HOLDER,
        replace(ALSO, when=lambda form: _is_a_units(form) or bool(form.typed.get("also"))),
        *BATTLE_OR_DATE,
    ),
)
PAY = replace(
    GAIN, action=actions.Pay, command="pay", title="Pay", help="Take from a counter, which must have that much."
)


def _units_and_armies(form: FormState) -> Choices:
    units = unit_options(form.state.roster())
    return units | {army.id: f"Each unit of {army.name}" for army in form.state.armies} if units else {}


def _figures(form: FormState) -> Choices:
    has_exp = "exp" in form.game.features or form.amends or any(unit.exp for unit in form.state.units)
    return {**({"exp": "Exp"} if has_exp else {}), "cost": "Cost", **plain(*form.game.stats)}


DESCRIPTIONS = (
    GAIN,
    PAY,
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
            replace(model_of("unit", "every model"), when=lambda form: form["figure"] in form.game.stats),
            Field("change", "Change", "whole", hint="such as +2 or -1"),
            replace(REASON, hint="it shows in the figure's trail"),
            ALSO,
            *BATTLE_OR_DATE,
        ),
    ),
)
