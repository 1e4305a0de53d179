"""How a purchase is asked for, where it is not picked from a unit's offers."""

from warledger import actions
from warledger._forms.descriptions import Description, Field, FormState
from warledger._forms.fields import DATE, UNIT, item_names


def _buyable(form: FormState) -> list[str]:
    return [*form.game.stats, *item_names(form.state, "equipment", "hsa")]


DESCRIPTIONS = (
    Description(
        actions.Spend,
        command="spend",
        arguments=("unit", "what"),
        title="Spend Exp",
        help="Spend Exp on a stat, Special Equipment or an HSA.",
        topic="advancing",
        needs="spending",
        fields=(
            UNIT,
            Field("what", "Buys", hint="a stat or an item", suggestions=_buyable),
            Field("points", "Its points", "whole", hint="for an item that is not in the catalogue"),
            Field(
                "kind",
                "Kind",
                words=("equipment", "hsa"),
                choices={"": "as catalogued", "equipment": "equipment", "hsa": "HSA"},
            ),
            Field(
                "shield",
                "Parry bonus",
                "whole",
                hint="for a shield that is not in the catalogue",
                when=lambda form: form.game.derived_stat is not None,
                flags=("--shield", "--parry"),
                help="The item's parry bonus, if it is not the catalogue's.",
            ),
            DATE,
        ),
    ),
)
