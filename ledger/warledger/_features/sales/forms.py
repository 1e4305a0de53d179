"""How a sale is asked for."""

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import DATE, HOLDER, model_of
from warledger._forms.values import plain
from warledger._values.state import State, Unit


def _items(form: FormState) -> Choices:
    holder = form.holder("holder")
    if isinstance(holder, Unit):
        return plain(*(name for model in holder.models for name in (*model.weapons, *model.equipment))) or {
            "": "nothing"
        }
    return plain(*(item.name for item in holder.stash)) if holder and holder.stash else {"": "nothing"}


def _item_as_text(action: actions.Sell, _: State) -> dict[str, str]:
    return {"item": action.item.rpartition("=")[0] or action.item}


def _price_hint(form: FormState) -> str:
    purse = form.game.counters.get(form.game.purse or "")
    return "for each; empty for the rules' price" if purse and purse.sale_price is not None else "for each"


DESCRIPTIONS = (
    Description(
        actions.Sell,
        command="sell",
        arguments=("holder", "item", "price"),
        title="Sell an item",
        help="Sell an item of a unit's, or of an army's stash.\n\nPRICE is for each, and can be left out if the rules give one.",
        topic="holdings",
        needs="purse",
        verb="Sell",
        fields=(
            HOLDER,
            Field("item", "What", choices=_items, write=_item_as_text),
            model_of("holder", "whichever has it"),
            Field("price", "Price", "count", hint=_price_hint),
            DATE,
        ),
    ),
)
