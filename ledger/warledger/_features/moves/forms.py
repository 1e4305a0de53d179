"""How moving a unit or an item is asked for."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import DATE, HOLDER, army_options, holder_options, model_choices, model_of
from warledger._forms.values import Values, plain
from warledger._values.state import State, Unit


def _movable(form: FormState) -> Choices:
    holder = form.holder("holder")
    if isinstance(holder, Unit):
        carried = (name for model in holder.models for name in (*model.weapons, *model.equipment))
        return {"": "the unit itself", **plain(*carried)}
    return (
        plain(*(item.name for item in holder.stash)) if holder and holder.stash else {"": "nothing: its stash is empty"}
    )


def _destinations(form: FormState) -> Choices:
    armies = army_options(form.state)
    if not _is_of_an_item(form):
        return armies
    every = holder_options(form.state) | {army: f"{name} (its stash)" for army, name in armies.items()}
    holder = form.holder("holder")
    army = holder.army_id if isinstance(holder, Unit) else holder.id if holder else ""
    own = {army, *(unit.id for unit in form.state.units if unit.army_id == army)}
    # Gear mostly stays in its army, so those come first.
    return dict(sorted(every.items(), key=lambda option: (option[0] == form["holder"], option[0] not in own)))


def _is_of_an_item(form: FormState) -> bool:
    return bool(form["item"])


def _priced_item(values: Values) -> str:
    return f"{values['item']}={values['points']}" if values["points"] else values["item"]


def _item_as_text(action: actions.Move, _: State) -> dict[str, str]:
    name, _equals, points = (action.item or "").rpartition("=")
    return {"item": name, "points": points} if name else {"item": action.item or ""}


DESCRIPTIONS = (
    Description(
        actions.Move,
        command="move",
        arguments=("holder", "to"),
        title="Move",
        help="Move a unit to an army, or an item to a unit or a stash.",
        fields=(
            replace(HOLDER, label="From"),
            Field(
                "item",
                "What",
                choices=_movable,
                read=_priced_item,
                write=_item_as_text,
                help="Move this, between units or armies' stashes.",
                metavar="NAME[=POINTS]",
            ),
            replace(
                model_of("holder", "whichever has it"), when=_is_of_an_item, help="The kind of model that has the item."
            ),
            Field("to", "To", choices=_destinations, completes="unit"),
            Field(
                "to_model",
                "Model",
                choices=model_choices("to"),
                when=_is_of_an_item,
                keeps_old_value=False,
                help="The kind of model that takes it.",
            ),
            Field("points", "Its points", hint="only if the ledger cannot tell", when=_is_of_an_item),
            DATE,
        ),
    ),
)
