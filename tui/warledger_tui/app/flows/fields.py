"""The fields that many forms have."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from warledger import InputError, State, Unit
from warledger_tui.app.widgets.fields import Field, plain

DATED = Field("dated", "Date", "optional; otherwise right after the latest battle")
FROM_A_BATTLE = "From a battle"
ALSO = Field("also", "Also", "optional: others that get the same, with commas")
DATE_ORDER = Field("order", "03/04 means", options={"": "ask me", "day": "3 April", "month": "4 March"})
DAY_FIRST = {"": None, "day": True, "month": False}


def file_field(hint: str) -> Field:
    return Field("file", "File", hint, file=True)


def unit_options(units: Iterable[Unit]) -> dict[str, str]:
    return {unit.id: f"{unit.name} ({unit.army})" for unit in units}


def battle_options(state: State) -> dict[str, str]:
    """Those of one night that have no names of their own are told apart by their results."""
    namesakes = Counter((battle.name, battle.date) for battle in state.battles)
    return {
        battle.id: f"{battle.name if namesakes[battle.name, battle.date] == 1 else battle.result} ({battle.date})"
        for battle in reversed(state.battles)
    }


def unit_field(
    state: State, fits: Callable[[Unit], bool] = lambda _: True, lack: str = "there is no unit yet"
) -> Field:
    if not (options := unit_options(filter(fits, state.roster()))):
        raise InputError(lack)
    return Field("unit", "Unit", options=options)


def season_options(state: State, none: str) -> dict[str, str]:
    return {"": none} | {season.id: season.name for season in reversed(state.seasons)}


def army_field(state: State, every: str = "", *, retired: bool = False, keeping: str = "") -> Field:
    """With `every`, that is the first option, and its value is empty.

    An army that has retired is left out, unless the form is for the `retired` too, or is `keeping` its id.
    """
    serving = state.serving_armies()
    armies = [army for army in state.armies if retired or army in serving or army.id == keeping]
    if not armies and not every:
        raise InputError("there is no army yet", hint="Press a on the roster to add one.")
    options = {"": every} if every else {}
    return Field("army", "Army", options=options | {army.id: army.name for army in armies})


def holder_field(state: State, label: str = "Who") -> Field:
    """Each army, with its serving units after it, and then those whose careers are over."""
    options: dict[str, str] = {}
    for army, name in (army_field(state, retired=True).options or {}).items():
        options |= {army: name, **unit_options(unit for unit in state.roster(army) if not unit.gone)}
    return Field("holder", label, options=options | unit_options(state.units))


def on_what_is_selected(given: Mapping[str, str]) -> Mapping[str, str]:
    return {"holder": given.get("unit") or given.get("army", ""), **given}


def with_a_battle(state: State, values: Mapping[str, str]) -> list[Field]:
    """An entry may stand or fall with a battle, or else have a date."""
    battle = [Field("battle", FROM_A_BATTLE, options={"": "none", **battle_options(state)})] if state.battles else []
    return battle if values.get("battle") else [*battle, DATED]


def model_fields(state: State, unit: str, *, every: str = "", key: str = "model") -> list[Field]:
    """A choice of model, if the unit has several kinds."""
    models = next((found.models for found in state.units if found.id == unit), ())
    options = ({"": every} if every else {}) | plain(*(model.name for model in models))
    return [Field(key, "Model", options=options)] if len(models) > 1 else []


def item_names(state: State, *kinds: str) -> list[str]:
    return [item.name for item in state.catalogue if item.kind in kinds]
