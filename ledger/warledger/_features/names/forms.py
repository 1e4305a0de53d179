"""How a renaming is asked for. In a form, a unit that is renamed is in the field `unit`, as one whose model is."""

from dataclasses import replace

from warledger import actions
from warledger._forms.descriptions import Choices, Description, Field, FormState
from warledger._forms.fields import DATE, UNIT, army_options, battle_options, kinds_for
from warledger._forms.values import Values, plain
from warledger._values.state import State, Unit

KINDS = ("unit", "army", "player", "battle", "model", "campaign")


def _kinds(form: FormState) -> Choices:
    return plain("unit", "model") if "unit" in form.fixed else kinds_for(form, KINDS)


def _first_kind(form: FormState) -> str:
    return "army" if "army" in form.selected and "unit" not in form.selected else "unit"


def _things(form: FormState) -> Choices:
    state = form.state
    match form["kind"]:
        case "army":
            return army_options(state)
        case "player":
            return {player.id: player.name for player in state.players}
        case "battle":
            return battle_options(state)
        case "model":
            unit = form.holder("unit")
            return plain(*(model.name for model in unit.models)) if isinstance(unit, Unit) else {}
    return plain(state.name)


def _is_of_a_model(values: Values) -> bool:
    return bool(values["unit"] and values["name"])


def _name_as_text(action: actions.Rename, _: State) -> dict[str, str]:
    return {"unit": action.name} if action.kind == "unit" else {"name": action.name, "unit": action.unit or ""}


DESCRIPTIONS = (
    Description(
        actions.Rename,
        command="rename",
        arguments=("name", "new_name"),
        title="Rename",
        help="Rename a unit, army, player, battle, model or the campaign.",
        fields=(
            Field(
                "kind",
                "Rename a",
                words=KINDS,
                choices=_kinds,
                default=_first_kind,
                read=lambda values: "model" if _is_of_a_model(values) else values["kind"],
                help="What it is. Default: unit.",
            ),
            replace(
                UNIT,
                when=lambda form: form["kind"] in ("unit", "model"),
                if_no_choices="",
                read=lambda values: values["unit"] if _is_of_a_model(values) else None,
                write=lambda _action, _state: {},
                help="The unit that a model belongs to.",
            ),
            Field(
                "name",
                "Which",
                choices=_things,
                when=lambda form: form["kind"] != "unit",
                about=("army", "battle"),
                completes="unit",
                keeps_old_value=False,
                read=lambda values: values["name"] or values["unit"],
                write=_name_as_text,
            ),
            Field("new_name", "New name"),
            replace(DATE, when=False),
        ),
    ),
)
