"""The fields that many forms have."""

from collections.abc import Callable, Iterable

from warledger import InputError, State, Unit
from warledger_tui.app.widgets.fields import Field, plain

DATED = Field("dated", "Date", "optional; otherwise right after the latest battle")
DATE_ORDER = Field("order", "03/04 means", options={"": "ask me", "day": "3 April", "month": "4 March"})
DAY_FIRST = {"": None, "day": True, "month": False}


def file_field(hint: str) -> Field:
    return Field("file", "File", hint, file=True)


def unit_options(units: Iterable[Unit]) -> dict[str, str]:
    return {unit.id: f"{unit.name} ({unit.army})" for unit in units}


def battle_options(state: State) -> dict[str, str]:
    return {battle.id: f"{battle.name} ({battle.date})" for battle in reversed(state.battles)}


def unit_field(
    state: State, fits: Callable[[Unit], bool] = lambda _: True, lack: str = "there is no unit yet"
) -> Field:
    if not (options := unit_options(filter(fits, state.roster()))):
        raise InputError(lack)
    return Field("unit", "Unit", options=options)


def army_field(state: State, every: str = "") -> Field:
    """With `every`, that is the first option, and its value is empty."""
    if not state.armies and not every:
        raise InputError("there is no army yet", hint="Press a on the roster to add one.")
    options = {"": every} if every else {}
    return Field("army", "Army", options=options | {army.id: army.name for army in state.armies})


def model_fields(state: State, unit: str, *, every: str = "", key: str = "model") -> list[Field]:
    """A choice of model, if the unit has several kinds."""
    models = next((found.models for found in state.units if found.id == unit), ())
    options = ({"": every} if every else {}) | plain(*(model.name for model in models))
    return [Field(key, "Model", options=options)] if len(models) > 1 else []


def item_names(state: State, *kinds: str) -> list[str]:
    return [item.name for item in state.catalogue if item.kind in kinds]
