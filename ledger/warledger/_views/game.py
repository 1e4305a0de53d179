"""What a front end needs to know of the game that is being played, so that it reads no rule for itself."""

from typing import Literal, NamedTuple

from warledger._features.purchases.named_offers import is_for
from warledger._values.state import Army, Model, State, Unit
from warledger._views.words import unfit
from warledger_rules.compiler import game_of
from warledger_rules.figures import find_figure
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import ONE_MODEL_LEFT

TODO_HELP = {
    "ranks": f"A rank choice can wait, and never blocks a battle. A {ONE_MODEL_LEFT} cannot be fielded until it is promoted.",
    "tables": "A roll can wait, and counts straight after its cause whenever it is made. A note is for the players to settle.",
}


class PresetWords(NamedTuple):
    title: str
    summary: str


PRESET_WORDS = {
    "warzone": PresetWords("Warzone", "Exp buys stats, and the dead come back dearer"),
    "40k": PresetWords("40k", "Sixth edition: giving out wounds, and a league"),
    "mordheim": PresetWords("Mordheim", "Warbands, with injuries, advances and gold"),
    "crusade": PresetWords("Crusade", "40k tenth edition: ranks, honours and scars"),
    "necromunda": PresetWords("Necromunda", "Gangs, with advances, injuries and territory"),
}


def features_in_use(rules: RuleSet) -> frozenset[str]:
    """The parts of the product that the rules have a use for, such as exp, spending, ranks, tables and hiring."""
    return game_of(rules).features


def table_rules(rules: RuleSet) -> frozenset[str]:
    """Which of the games "warzone" and "40k" it has rules at the table for, as `warledger.table` works them out."""
    sections = {"warzone": rules.combat, "40k": rules.shooting}
    return frozenset(game for game, section in sections.items() if section)


def can_spend(rules: RuleSet, unit: Unit | Army) -> bool:
    """Whether anything is for sale to a unit of its kind, or to an army."""
    game = game_of(rules)
    by_exp = isinstance(unit, Unit) and bool(game.offers) and unit.kind not in game.cannot_buy
    return by_exp or any(is_for(offer, unit) for offer in game.named_offers.values())


def report_has(rules: RuleSet) -> frozenset[str]:
    """Which of "wounds" and "losses" a report is asked for, besides its tallies."""
    return frozenset(game_of(rules).report_has)


def tallies(rules: RuleSet, owner: Literal["unit", "army"]) -> dict[str, int | None]:
    """Those that a report has for each unit or each army, with the most that one can have."""
    own = {name: tally for name, tally in game_of(rules).tallies.items() if tally.of == owner}
    return {name: tally.most_per_army if tally.most is None else tally.most for name, tally in own.items()}


def can_refit(rules: RuleSet, unit: Unit) -> bool:
    """Whether its weapons and equipment can still be changed without a ruling."""
    return game_of(rules).gear.locked(unit.kind, veteran=unit.veteran) is None


def why_not_fielded(unit: Unit) -> str:
    """For a report's list of units: what keeps one off the field, and what would bring it back."""
    longer = {
        ONE_MODEL_LEFT: f"its {ONE_MODEL_LEFT} is on the to-do list",
        "in battle": "in a battle that is still open",
    }
    return longer.get(unit.status, unfit(unit))


def todo_help(rules: RuleSet) -> str:
    """What there is to know of the tasks that these rules can put on the to-do list."""
    uses = features_in_use(rules)
    return " ".join(words for part, words in TODO_HELP.items() if part in uses)


def figure_called(rules: RuleSet, name: str, model: Model) -> str:
    """The figure that `why` takes a name to mean."""
    return find_figure(game_of(rules), name, model.stats) or name


def factions(state: State) -> list[str]:
    """Those that the rules, the armies and the catalogue name."""
    known = [
        *game_of(state.rules).budget.handicaps,
        *(army.faction for army in state.armies),
        *(item.faction for item in state.catalogue),
    ]
    return list(dict.fromkeys(known))
