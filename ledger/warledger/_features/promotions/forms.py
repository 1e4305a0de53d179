"""How a promotion is asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Alternative, Choices, Description, Field, FormState
from warledger._forms.fields import WEAPONS, model_of, unit_options
from warledger._values.state import Unit


def _is_by_a_roll(form: FormState) -> bool:
    return form.game.troops_shrink


def _promotable(form: FormState) -> Choices:
    units = form.state.roster()
    if form.amends:
        return unit_options(unit for unit in units if unit.status == "promoted")
    waiting = {task.unit_id for task in form.campaign.todo() if task.kind in ("survivor", "promotion")}
    return unit_options(unit for unit in units if unit.id in waiting)


def _nobody_to_promote(form: FormState) -> str:
    if troop := form.holder("troop"):
        return f"none of the models of {troop.name} is waiting to be promoted"
    return "no roll lets a model be promoted" if _is_by_a_roll(form) else "no troop is down to a lone survivor"


def _promotion_heading(form: FormState) -> str:
    troop = form.holder("troop") if "troop" in form.fixed else None
    return (
        f"Promote {'one model' if _is_by_a_roll(form) else 'the lone survivor'} of {troop.name if troop else 'a troop'}"
    )


def _letting_it_go(form: FormState) -> Alternative | None:
    troop = form.holder("troop")
    is_alone = isinstance(troop, Unit) and troop.status == "lone survivor"
    return Alternative("Retire it instead", actions.Retire) if is_alone else None


DESCRIPTIONS = (
    Description(
        actions.Promote,
        command="promote",
        arguments=("troop",),
        title="Promote a survivor",
        help="Make a troop's lone survivor, or its new hero, an individual.",
        topic="advancing",
        needs="survivors",
        heading=_promotion_heading,
        instead=_letting_it_go,
        fields=(
            Field("troop", "Unit", choices=_promotable, about=("unit",), if_no_choices=_nobody_to_promote),
            Field("name", "Now called", hint="its own name"),
            replace(model_of("troop"), when=_is_by_a_roll),
            replace(WEAPONS, label="New weapons", when=lambda form: not _is_by_a_roll(form)),
        ),
    ),
)
