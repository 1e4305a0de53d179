"""What a front end needs to know of the game that is being played, so that it reads no rule for itself."""

from warledger._queries import shown
from warledger._values.state import Model, State, Unit
from warledger._views.words import unfit
from warledger_rules.ruleset import RuleSet

TODO_HELP = {
    "ranks": "A rank choice can wait, and never blocks a battle. A lone survivor cannot be fielded until it is promoted.",
    "tables": "A roll can wait, and counts straight after its cause whenever it is made. A note is for the players to settle.",
}


def features_in_use(rules: RuleSet) -> frozenset[str]:
    """Which parts of the product the rules have a use for.

    They are exp, spending, hsas, ranks, survivors, deaths, counters, traits, tables, hiring, rating and shields, and
    the calculators for close-combat and for shooting.
    """
    parts = {"shields": rules.combat, "close-combat": rules.combat, "shooting": rules.shooting}
    return shown.features_in_use(rules) | {part for part, is_there in parts.items() if is_there}


def why_not_fielded(unit: Unit) -> str:
    """For a report's list of units: what keeps one off the field, and what would bring it back."""
    longer = {"lone survivor": "its lone survivor is on the to-do list", "in battle": "in a battle that is still open"}
    return longer.get(unit.status, unfit(unit))


def todo_help(rules: RuleSet) -> str:
    """What there is to know of the tasks that these rules can put on the to-do list."""
    uses = features_in_use(rules)
    return " ".join(words for part, words in TODO_HELP.items() if part in uses)


def figure_called(rules: RuleSet, name: str, model: Model) -> str:
    """The figure that `why` takes a name to mean."""
    return rules.figure(name, model.stats) or name


def factions(state: State) -> list[str]:
    """Those that the rules, the armies and the catalogue name."""
    known = [
        *state.rules.club.handicap,
        *(army.faction for army in state.armies),
        *(item.faction for item in state.catalogue),
    ]
    return list(dict.fromkeys(known))
