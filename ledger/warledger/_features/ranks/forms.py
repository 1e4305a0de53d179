"""How rank choices and promotions are asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Alternative, Choices, Description, Field, FormState, Menu, MenuItem
from warledger._forms.fields import DATE, UNIT, WEAPONS, item_names, model_of, unit_options
from warledger._forms.values import joined
from warledger._values.state import Unit

CHOICE_KINDS = {"stat": "a bonus", "power": "a Special Power", "hsa": "an HSA"}


def _next_choice(form: FormState) -> Menu | None:
    unit = form.holder("unit")
    if "unit" not in form.fixed or not isinstance(unit, Unit) or not unit.choices:
        return None
    choice = unit.choices[0]
    if choice.kind == "hsa":
        labels = {name: name for name in item_names(form.state, "hsa")}
    else:
        labels = {pick: f"+{bonus} {pick}" if choice.kind == "stat" else pick for pick, bonus in choice.options.items()}
    return Menu(
        f"{unit.name} chooses {CHOICE_KINDS[choice.kind]} as {choice.rank}",
        [MenuItem(label, {"picks": joined([pick])}) for pick, label in labels.items()],
        other="Another HSA…" if choice.kind == "hsa" else "",
        repeats=True,
    )


def _is_by_a_roll(form: FormState) -> bool:
    return "hiring" in form.campaign.uses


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
        actions.Choose,
        command="choose",
        arguments=("unit", "picks"),
        title="Make a rank choice",
        help="Make a rank's choices: a stat, a Special Power or an HSA.",
        topic="advancing",
        needs="ranks",
        suits=lambda form: _next_choice(form) is not None,
        menu=_next_choice,
        fields=(
            UNIT,
            Field("picks", "Chooses", "names", hint="such as: A, Stealth"),
            # A form has no way round an error to offer, so it always takes an unknown name for an HSA.
            Field(
                "kind",
                "Any other name is",
                words=("hsa",),
                choices={"hsa": "an HSA"},
                help="Take an HSA that is not in the catalogue.",
            ),
            replace(DATE, when=False),
        ),
    ),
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
            Field("troop", "Unit", choices=_promotable, about=("unit",), lack=_nobody_to_promote),
            Field("name", "Now called", hint="its own name"),
            replace(model_of("troop"), when=_is_by_a_roll),
            replace(WEAPONS, label="New weapons", when=lambda form: not _is_by_a_roll(form)),
        ),
    ),
)
