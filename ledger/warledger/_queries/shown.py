"""Which figures a campaign's rules give a meaning to, so that it shows no others."""

from warledger._values.state import Model, State, Unit
from warledger_rules import gear, tables, troops
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Stat


def rules_have_exp(rules: RuleSet) -> bool:
    exp = rules.exp
    return bool(exp.participation or exp.victory or exp.wound or rules.buy.stat or rules.troop.rank or rules.advance)


def has_exp(state: State) -> bool:
    """Whether Exp is any part of this campaign, as it is not of one under the 40k preset."""
    return rules_have_exp(state.rules) or any(unit.exp for unit in state.units)


def can_refit(rules: RuleSet, unit: Unit) -> bool:
    """Whether its weapons and equipment can still be changed without a ruling."""
    return gear.locked(rules, unit.kind, veteran=unit.veteran) is None


def has_hsas(rules: RuleSet) -> bool:
    by_rank = any(rank.hsas for rank in rules.troop.rank.values())
    return rules.buy.item is not None or by_rank or rules.club.no_starting_hsa


def features_in_use(rules: RuleSet) -> frozenset[str]:
    """Which of exp, spending, hsas, ranks, survivors, deaths, counters, traits, tables, hiring and rating they have."""
    shrinks = troops.can_shrink(rules)
    parts = {
        "exp": rules_have_exp(rules),
        "spending": rules.buy.stat or rules.buy.item is not None,
        "hsas": has_hsas(rules),
        "ranks": rules.troop.rank,
        "survivors": shrinks or rules.troop.lone_survivor,
        "deaths": not tables.stands_in_for_death(rules, "individual", ()),
        "counters": rules.counter,
        "traits": rules.trait,
        "tables": rules.table,
        "hiring": shrinks,
        "rating": rules.rating,
    }
    return frozenset(part for part, is_there in parts.items() if is_there)


def figures(state: State, unit: Unit, model: Model) -> dict[str, Stat]:
    """Those of a unit's figures and tallies that belong on its sheet."""
    found = unit.figures(model) | unit.tallies()
    if not has_exp(state):
        del found["exp"]
    if not unit.deaths and tables.stands_in_for_death(state.rules, unit.kind, unit.traits):
        found.pop("deaths", None)
    if unit.kind == "troop" and troops.can_shrink(state.rules):
        found = {"models": model.count, **found}
    return found
