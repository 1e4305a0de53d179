"""How gains and payments are asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import ALSO, BATTLE_OR_DATE, HOLDER, REASON
from warledger._forms.values import plain
from warledger._values.state import Army, Unit


def _counters(form: FormState) -> Choices:
    misses = {"misses": "battles to miss"} if "tables" in form.campaign.uses else {}
    return {**plain(*form.state.rules.counter), "exp": "Exp", **misses}


def _is_a_units(form: FormState) -> bool:
    counter = form.state.rules.counter.get(form["counter"])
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
DESCRIPTIONS = (GAIN, PAY)
