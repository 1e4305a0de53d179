"""The fields and the choices that many descriptions have."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from warledger._forms.descriptions import Choices, Field, FormState
from warledger._forms.values import plain
from warledger._values.state import State, Unit

NO_UNIT, NO_ARMY = "there is no unit yet", "there is no army yet"
PRICED = "catalogue names, or Name=points"


def unit_options(units: Iterable[Unit]) -> dict[str, str]:
    """Each unit's label, by its id."""
    return {unit.id: f"{unit.name} ({unit.army})" for unit in units}


def army_options(state: State) -> dict[str, str]:
    return {army.id: army.name for army in state.armies}


def battle_options(state: State) -> dict[str, str]:
    """The latest first. Those of one night that have no names of their own are told apart by their results."""
    namesakes = Counter((battle.name, battle.date) for battle in state.battles)
    return {
        battle.id: f"{battle.name if namesakes[battle.name, battle.date] == 1 else battle.result} ({battle.date})"
        for battle in reversed(state.battles)
    }


def season_options(state: State) -> dict[str, str]:
    """Each season's name, by its id."""
    return {season.id: season.name for season in reversed(state.seasons)}


def holder_options(state: State) -> dict[str, str]:
    """Each army, with its serving units after it, and then those whose careers are over."""
    options: dict[str, str] = {}
    for army in state.armies:
        options |= {army.id: army.name, **unit_options(unit for unit in state.roster(army.id) if not unit.gone)}
    return options | unit_options(state.units)


def optional(choices: Choices, nothing: str = "none") -> Choices:
    """With an empty first option, unless there is nothing else to choose."""
    return {"": nothing, **choices} if choices else {}


def item_names(state: State, *kinds: str) -> list[str]:
    return [item.name for item in state.catalogue if item.kind in kinds]


def player_names(form: FormState) -> list[str]:
    return [player.name for player in form.state.players]


def model_choices(key: str, every: str = "") -> Callable[[FormState], Choices]:
    """The kinds of model of the unit that the field `key` names, if it has several. `every` labels an empty option."""

    def choices(form: FormState) -> Choices:
        unit = form.holder(key)
        if not isinstance(unit, Unit) or len(unit.models) < 2:
            return {}
        names = plain(*(model.name for model in unit.models))
        return optional(names, every) if every else names

    return choices


def model_of(key: str, every: str = "") -> Field:
    help = "Which kind of model, in a troop that has several."
    return Field("model", "Model", choices=model_choices(key, every), keeps_old_value=False, help=help)


def kinds_for(form: FormState, kinds: Sequence[str]) -> Choices:
    """Of the kinds of thing that an action may be about, only that of the one thing that the form is for, if it has one."""
    return plain(*(kind for kind in kinds if not form.fixed or kind in form.selected))


def _serving_armies(form: FormState) -> Choices:
    """One that has retired is there only if the form was opened on it."""
    serving = form.state.serving_armies()
    return {army.id: army.name for army in form.state.armies if army in serving or army.id == form.selected.get("army")}


UNIT = Field(
    "unit", "Unit", choices=lambda form: unit_options(form.state.roster()), about=("unit",), if_no_choices=NO_UNIT
)
ARMY = Field("army", "Army", choices=lambda form: army_options(form.state), about=("army",), if_no_choices=NO_ARMY)
SERVING_ARMY = replace(ARMY, choices=_serving_armies)
HOLDER = Field(
    "holder",
    "Who",
    choices=lambda form: holder_options(form.state),
    about=("unit", "army"),
    if_no_choices=NO_ARMY,
    metavar="UNIT|ARMY",
)
WEAPONS = Field(
    "weapons",
    "Takes weapons",
    "names",
    hint=PRICED,
    suggestions=lambda form: item_names(form.state, "weapon"),
    help="A weapon to take.",
    flags=("--weapon",),
    metavar="NAME[=POINTS]",
)
REASON = Field("reason", "Reason", hint="optional; it shows in the trail", help="Why. It shows in the figure's trail.")
ALSO = Field(
    "also",
    "Also",
    "names",
    hint="optional: others that get the same, with commas",
    completes="unit",
    help="Another that gets the same.",
    metavar="NAME",
)
DICE = Field("dice", "Dice", "dice", hint="each result, if it calls for any")
PICKS = Field(
    "picks",
    "Picks",
    "names",
    hint="any name, and any choice, with commas",
    help="An option, or a name for a trait, in turn.",
    flags=("--pick",),
    metavar="NAME",
)
DATE = Field(
    "date",
    "Date",
    hint="optional; otherwise right after the latest battle",
    help="When it happened. Default: after the latest battle.",
    metavar="DATE",
)
FROM_A_BATTLE = Field(
    "battle",
    "From a battle",
    choices=lambda form: optional(battle_options(form.state)),
    when=lambda form: not form.is_placed,
    help="The battle that it stands or falls with.",
    metavar="REF|BATTLE",
)
# An entry may stand or fall with a battle, or else have a date.
BATTLE_OR_DATE = (FROM_A_BATTLE, replace(DATE, when=lambda form: not form["battle"]))


# It is often said at another player's laptop.
SAYS_WHO = Field(
    "by",
    "Says who",
    hint="optional; otherwise whoever is recording",
    suggestions=player_names,
    when=lambda form: not form.amends,
)
