"""Which figures a campaign's rules give a meaning to, so that it shows no others."""

from warledger._values.state import Model, State, Unit
from warledger_rules import battle_rules
from warledger_rules.compiler import game_of
from warledger_rules.figures import COUNTED_IN_REPORTS
from warledger_rules.values import Stat


def has_exp(state: State) -> bool:
    """Whether Exp is any part of this campaign, as it is not of one under the 40k preset."""
    return "exp" in game_of(state.rules).features or any(unit.exp for unit in state.units)


def career(state: State, unit: Unit) -> dict[str, int]:
    """The totals of what the game's reports count."""
    game = game_of(state.rules)
    unused = [name for part, name in COUNTED_IN_REPORTS.items() if part not in game.report_has]
    own = {name: unit.career.get(name, 0) for name, tally in game.tallies.items() if tally.of == "unit"}
    return {name: total for name, total in unit.tallies().items() if total or name not in unused} | own


def figures(state: State, unit: Unit, model: Model) -> dict[str, Stat]:
    """Those of a unit's figures and tallies that belong on its sheet."""
    found, game = unit.figures(model) | career(state, unit), game_of(state.rules)
    if "losses" not in game.report_has and not unit.deaths:
        found.pop("deaths", None)
    if not has_exp(state):
        del found["exp"]
    if not unit.deaths and battle_rules.is_only_out_of_action(game, unit.kind, unit.traits):
        found.pop("deaths", None)
    if unit.kind == "troop" and game.troops_shrink:
        found = {"models": model.count, **found}
    return found
