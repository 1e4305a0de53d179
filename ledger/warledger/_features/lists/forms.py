"""How saving and dropping a list are asked for."""

from collections.abc import Iterator
from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState, Remark
from warledger._forms.errors import FieldError
from warledger._forms.fields import ARMY, SERVING_ARMY
from warledger._forms.values import YES, Control, Values, part_key, plain
from warledger._values.state import State


def _unit_controls(form: FormState) -> Iterator[Control]:
    army = form.holder("army")
    for unit in form.state.units:
        if army and unit.army_id == army.id and unit.fit:
            options = {YES: f"in, for {unit.cost}", "": "out"}
            key, cost = part_key("units", unit.id), f"{unit.cost} points"
            yield Control(key, unit.name, cost, YES, options, type="flag", group="Units")


def _units(values: Values) -> list[str]:
    """Where units are named, none means all that are fit. Where they are ticked, it is a slip."""
    if "units" not in values and not values.each("units"):
        raise FieldError("units", "take at least one unit")
    return [*values.names("units"), *values.each("units")]


def _units_as_text(action: actions.SaveList, state: State) -> dict[str, str]:
    taken = {state.unit(name).id for name in action.units}
    return {part_key("units", unit.id): YES if unit.id in taken else "" for unit in state.roster(action.army)}


def _totals(form: FormState) -> list[Remark]:
    values = form.values()
    return form.campaign.list_totals(values["army"], list(values.each("units")), values.count("points"))


def _armies_with_lists(form: FormState) -> Choices:
    with_lists = {saved.army_id for saved in form.state.lists}
    return {army.id: army.name for army in form.state.armies if army.id in with_lists}


def _saved(form: FormState) -> Choices:
    army = form.holder("army")
    return plain(*(saved.name for saved in form.state.lists if army and saved.army_id == army.id))


DESCRIPTIONS = (
    Description(
        actions.SaveList,
        command="save-list",
        arguments=("army", "name", "units"),
        title="Build a list",
        help="Keep a list of an army's units, to print or to report from.\n\nWith no UNITS, it has all that are fit.",
        topic="lists",
        remarks=_totals,
        fields=(
            SERVING_ARMY,
            Field("name", "List", hint="such as Friday"),
            Field("points", "Points", "count", hint="the size of the battle"),
            Field(
                "units", "Units", "names", controls=_unit_controls, completes="unit", read=_units, write=_units_as_text
            ),
        ),
    ),
    Description(
        actions.DropList,
        command="drop-list",
        arguments=("army", "name"),
        title="Drop a list",
        help="Forget a saved list.",
        topic="lists",
        fields=(
            replace(ARMY, choices=_armies_with_lists, if_no_choices="there is no saved list"),
            Field("name", "List", choices=_saved),
        ),
    ),
)
