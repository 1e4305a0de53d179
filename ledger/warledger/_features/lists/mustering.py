"""A saved list as its units now stand."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger._features.battles import lists
from warledger._features.battles.evolve import why_unfit
from warledger._features.battles.lists import Muster
from warledger._values.errors import InputError
from warledger._values.league import SavedList
from warledger._values.names import unknown
from warledger._values.state import Army, State, Unit
from warledger_rules.compiler import game_of
from warledger_rules.game import Game
from warledger_rules.values import find_name


def find_saved_list(every: Sequence[SavedList], army: Army, name: str) -> SavedList:
    own = {saved.name: saved for saved in every if saved.army_id == army.id and saved.unit_ids}
    if (found := find_name(name, own)) is None:
        raise unknown(f"list of {army.name}", name, own, list_up_to=8)
    return own[found]


def why_left_out(game: Game, saved: SavedList, unit: Unit | None) -> str:
    """It is empty for a unit of the list that can still be fielded."""
    if unit is None:
        return "A unit is left out: it is no longer in the campaign"
    if unit.army_id != saved.army_id:
        return f"{unit.name} is left out: it has moved to {unit.army}"
    return "" if unit.fit else f"{unit.name} is left out: {why_unfit(game, unit).text}"


def muster(state: State, army: str, names: Sequence[str] | None, points: int | None, name: str | None) -> Muster:
    """Of the units that are named, or of the saved list that has a `name`."""
    if name is None:
        return lists.muster(state, army, names, points)
    if names is not None:
        raise InputError("give a saved list or some units, not both")
    saved, units = find_saved_list(state.lists, state.army(army), name), {unit.id: unit for unit in state.units}
    fit, changes = [], []
    for unit_id, cost in zip(saved.unit_ids, saved.costs, strict=False):
        if reason := why_left_out(game_of(state.rules), saved, units.get(unit_id)):
            changes.append(reason)
            continue
        fit.append(unit_id)
        if units[unit_id].cost != cost:
            changes.append(f"{units[unit_id].name} costs {units[unit_id].cost}, and was {cost}")
    mustered = lists.muster(state, army, fit, saved.points if points is None else points)
    if mustered.cost != sum(saved.costs):
        changes.append(f"The list costs {mustered.cost}, and was {sum(saved.costs)}")
    return replace(mustered, name=saved.name, changes=tuple(changes))
