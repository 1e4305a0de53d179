"""How a rank choice is asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState, Menu, MenuItem
from warledger._forms.fields import DATE, UNIT, item_names, unit_options
from warledger._forms.values import joined
from warledger_rules import effect_words, ranks


def _what_it_does(form: FormState, option: str) -> str:
    trait = form.game.traits.get(option)
    return effect_words.of_trait(form.game, trait) if trait else ""


def _what_is_open(form: FormState) -> str:
    holder = form.holder("unit")
    return holder.choices[0].text if holder and holder.choices else "with commas, if there are several"


def _choosers(form: FormState) -> Choices:
    return unit_options(form.state.roster()) | {
        army.id: army.name for army in form.state.armies if army.choices or form.amends
    }


def _next_choice(form: FormState) -> Menu | None:
    unit = form.holder("unit")
    if "unit" not in form.fixed or unit is None or not unit.choices:
        return None
    choice = unit.choices[0]
    if choice.kind == "name":
        return None
    if choice.kind == "option":
        items = [MenuItem(pick, {"picks": joined([pick])}, _what_it_does(form, pick)) for pick in choice.options]
        about = "" if choice.about == choice.rank else f" its {choice.about}"
        return Menu(f"{unit.name} chooses{about} for {choice.rank}", items, repeats=True)
    group, is_open = form.game.groups.get(choice.kind), ranks.takes_any_name(form.game, choice)
    if is_open:
        labels = {name: name for name in item_names(form.state, choice.kind)}
    else:
        labels = {pick: f"+{bonus} {pick}" if choice.kind == "stat" else pick for pick, bonus in choice.options.items()}
    return Menu(
        f"{unit.name} chooses {group.singular if group else 'a bonus'} as {choice.rank}",
        [MenuItem(label, {"picks": joined([pick])}) for pick, label in labels.items()],
        other=f"Another {group.title}…" if group and is_open else "",
        repeats=True,
    )


DESCRIPTIONS = (
    Description(
        actions.Choose,
        command="choose",
        arguments=("unit", "picks"),
        title="Make a choice",
        help="Make the choices that a rank, an offer or a rule has left open.",
        topic="advancing",
        needs="choices",
        suits=lambda form: "unit" in form.fixed and bool(getattr(form.holder("unit"), "choices", ())),
        menu=_next_choice,
        fields=(
            replace(UNIT, choices=_choosers, about=("unit", "army")),
            Field("picks", "Chooses", "names", hint=_what_is_open),
            # A form has no way round an error to offer, so it always takes an unknown name for an HSA.
            Field(
                "kind",
                "Any other name is",
                words=("hsa",),
                choices={"hsa": "an HSA"},
                when=lambda form: "hsas" in form.game.features,
                help="Take an HSA that is not in the catalogue.",
            ),
            replace(DATE, when=False),
        ),
    ),
)
