"""From a rule set, as it is stored, to the game that the engine plays.

Only this folder knows the shorthand keys, such as `exp.victory` and `troop.refill`. Each of its files takes some of
them, and has what they compile to beside how the rule book words them.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

from warledger_rules.compiler import armies, earning, formula_rules, losses, spending, thresholds
from warledger_rules.compiler.formula_places import every_effect, every_formula
from warledger_rules.forty_k import saves
from warledger_rules.game import DerivedStat, Game
from warledger_rules.mechanisms import Counter, RosterNames
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Item, name_key
from warledger_rules.warzone.gear import WarzoneGear


def compile(rules: RuleSet) -> Game:
    """It never raises, so a rule set can be compiled before it is checked."""
    features = frozenset(_features(rules))
    return Game(
        name=rules.name,
        stats=rules.stats,
        stat_names=rules.stat_names(),
        stat=rules.stat,
        odd_stats=partial(saves.unreadable, rules.stat) if rules.shooting else lambda _: (),
        derived_stat=_defence(rules),
        most_troop_gain=rules.troop.most_gain,
        counters=rules.counter,
        wounds=earning.wound_rules(rules),
        rules=(*earning.exp_rules(rules), *losses.loss_rules(rules), *earning.counter_rules(rules)),
        trait_rules={name: earning.trait_rules(name, trait) for name, trait in rules.trait.items()},
        ranks=tuple(thresholds.ranks(rules)),
        rank_caps=rules.troop.cap,
        offers=tuple(spending.offers(rules)),
        cannot_buy=spending.cannot_buy(rules),
        groups=spending.groups(rules),
        traits=rules.trait,
        tables=rules.table,
        trait_groups=rules.group,
        tallies=rules.tally,
        triggered=formula_rules.triggered(rules),
        named_offers=rules.offer,
        item_stats={name_key(name): item.stats for name, item in rules.items.items() if item.stats},
        gear_tags=rules.gear.tags or {},
        roster_names=rules.roster or RosterNames(),
        built_in_counters={
            "exp": Counter(of="unit", most=rules.exp.most),
            "misses": Counter(of="unit", most=rules.club.most_misses),
        },
        rating=armies.rating(rules),
        figures=formula_rules.figures(rules),
        limits=(*armies.limits(rules), *formula_rules.limits(rules)),
        troops_shrink=losses.troops_shrink(rules),
        counts_specialists=rules.troop.specialists_count,
        items=tuple(Item(name, item.kind, item.cost, item.tags) for name, item in rules.items.items()),
        gear=WarzoneGear(rules.gear, rules.club),
        budget=armies.budget(rules),
        league=armies.league(rules),
        report_has=formula_rules.report_has(rules),
        words=rules.words,
        features=features,
        glossary=_glossary(rules, features),
    )


def game_of(rules: RuleSet) -> Game:
    """As `compile`, but once for each rule set."""
    return _compile_once(id(rules), rules)


@lru_cache(maxsize=64)
def _compile_once(_identity: int, rules: RuleSet) -> Game:
    """The identity is part of the key because equal rule sets may list their stats in different orders."""
    return compile(rules)


def _defence(rules: RuleSet) -> DerivedStat | None:
    if (combat := rules.combat) is None:
        return None
    return DerivedStat("combat.def", combat.def_name, combat.close_stat, combat.defence, "the reconstructed table")


def _features(rules: RuleSet) -> Iterator[str]:
    exp, shrinks = rules.exp, losses.troops_shrink(rules)
    has_ranks = bool(rules.troop.rank or rules.rank)
    killed = (table for table in rules.table.values() if table.when in ("killed", "destroyed") and not table.needs)
    moves_exp = any("exp" in (*one.effect.gains, *one.effect.price) for one in every_effect(rules))
    is_automatic = rules.rule or rules.offer or rules.rank
    parts = {
        "exp": exp.participation
        or exp.victory
        or exp.wound
        or rules.buy.stat
        or has_ranks
        or rules.advance
        or (is_automatic and moves_exp),
        "spending": any(spending.offers(rules)) or rules.offer,
        "hsas": spending.groups(rules)["hsa"].is_in_use,
        "ranks": has_ranks,
        "survivors": shrinks or rules.troop.lone_survivor,
        "deaths": rules.cost.death or not any("individual" in table.kinds or not table.kinds for table in killed),
        "counters": rules.counter,
        "purse": any(counter.pays for counter in rules.counter.values()),
        "traits": rules.trait,
        "tables": rules.table,
        "hiring": shrinks
        or "hired" in [*(rule.when for rule in rules.rule.values()), *(limit.when for limit in rules.limit.values())],
        "rating": rules.rating or "rating" in rules.figure,
        "formulas": is_automatic or rules.tally or rules.figure or rules.league.column or any(every_formula(rules)),
        "choices": rules.troop.rank or is_automatic,
        "tallies": rules.tally,
        "score": rules.league.score,
        "stakes": any(trait.unique and trait.of == "army" for trait in rules.trait.values()),
    }
    return (part for part, is_in_use in parts.items() if is_in_use)


def _glossary(rules: RuleSet, features: frozenset[str]) -> Mapping[str, str]:
    words = {stat: name for stat, name in rules.stat_names().items() if name != stat}
    if "exp" in features:
        words["Exp"] = "Experience points"
    if "hsas" in features:
        words["HSA"] = "Heroic Special Ability"
    if rules.shooting:
        words["AP"] = "Armour Piercing"
    return words
