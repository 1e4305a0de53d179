"""How a rank choice is asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Description, Field, FormState, Menu, MenuItem
from warledger._forms.fields import DATE, UNIT, item_names
from warledger._forms.values import joined
from warledger._values.state import Unit
from warledger_rules import ranks


def _next_choice(form: FormState) -> Menu | None:
    unit = form.holder("unit")
    if "unit" not in form.fixed or not isinstance(unit, Unit) or not unit.choices:
        return None
    choice = unit.choices[0]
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
)
