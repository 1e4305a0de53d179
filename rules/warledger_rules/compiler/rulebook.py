"""The house rules in words, with a club's own values filled in."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from warledger_rules import counters, effect_words, stats
from warledger_rules.clauses import Rule, clause, kinds_in_words
from warledger_rules.compiler import armies, earning, formula_rules, game_of, losses, spending, thresholds
from warledger_rules.forty_k.rulebook import area_clauses, assault_clauses, shooting_clauses
from warledger_rules.game import Game
from warledger_rules.mechanisms import Counter, Table
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import listed
from warledger_rules.warzone.rulebook import combat_clauses, gear_clauses

# Warledger's own, which hold under any house rules.
_OWN = {
    "enlisted": "A unit begins with the figures that it was enlisted with.",
    "opening-balance": "A unit from another campaign brings its Exp, deaths and advances, which are taken on trust.",
    "ruling": "An organiser may move a unit's Exp, its cost or a stat, for a reason that is kept.",
    "gain": "Exp may be gained or paid outside the rules, and so may battles to miss.",
    "move": "A unit may go to another army, and an item to another unit or a stash. Its past stays where it happened.",
    "unit.status": "A unit that is retired or in an open battle cannot fight or spend, and a unit fights only for its own army.",
    "unit.misses": "A unit that must miss battles sits out that many of its army's.",
    "battle.losses": "A unit cannot lose models that it does not have, and its losses match its wounds.",
    "battle.stakes": "What is at stake goes to the winner, from an army in the battle or from nobody. In a draw, it stays.",
    "battle.duplicate": "A battle is reported once.",
    "history.missing": "What an entry is about must exist at its place in the order of play.",
    "history.names": "No two armies share a name, nor two units of one army.",
    "history.merge": "A battle or enlistment that two copies both recorded counts once.",
    "history.repeat": "Anything else that two copies both recorded may have happened only once.",
}


_WHEN = {
    "killed": "for an individual that a report has as killed",
    "lost": "for each model that a troop has lost",
    "destroyed": "for an individual that is killed, or a troop that has lost every model",
    "advance": "for each advance",
    "battle": "after each battle",
    None: "when another table or a player calls for it",
}


def rules_by_id(rules: RuleSet) -> dict[str, Rule]:
    """Every rule that a trail or a conflict may cite: the house rules in force, and Warledger's own."""
    own = {rule: Rule("Warledger's own", rule, text) for rule, text in _OWN.items()}
    return {rule.id: rule for rule in rulebook(rules)} | own


def rulebook(rules: RuleSet) -> tuple[Rule, ...]:
    """Every rule, in words, with the values that these rules give it."""
    game = game_of(rules)
    of_counters = [_counter(name, counter) for name, counter in game.counters.items()]
    sections: dict[str, Iterable[Rule]] = {
        "A battle's report": formula_rules.tally_clauses(rules),
        "Earning Exp": earning.clauses(rules),
        "What happens by itself": formula_rules.rule_clauses(game, rules),
        "Advancing": chain(earning.underdog_clauses(rules), thresholds.clauses(game), _stat_limits(game)),
        "Spending Exp": spending.clauses(rules),
        "Offers": formula_rules.offer_clauses(game),
        "Cost and equipment": chain(
            losses.cost_clauses(rules), gear_clauses(rules.gear), formula_rules.item_clauses(rules)
        ),
        "Troops": chain(spending.troop_clauses(rules), losses.refill_clauses(rules), thresholds.troop_clauses(rules)),
        "Armies": chain(of_counters, armies.clauses(rules), losses.shrinking_clauses(rules)),
        "Figures": formula_rules.figure_clauses(rules),
        "Limits": formula_rules.limit_clauses(rules),
        "Traits": chain(_traits(game), formula_rules.group_clauses(game)),
        "Tables": _tables(game),
        "The club": armies.club_clauses(rules),
        "At the table": combat_clauses(rules.combat) if rules.combat else (),
        "Shooting": shooting_clauses(rules.shooting) if rules.shooting else (),
        "Blast, barrage and template": area_clauses(rules.area) if rules.area else (),
        "Assault": assault_clauses(rules.assault) if rules.assault else (),
    }
    return tuple(replace(rule, section=name) for name, section in sections.items() for rule in section)


def _stat_limits(game: Game) -> Iterator[Rule]:
    if limits := [words for stat in game.stats if (words := _limits(game, stat))]:
        yield clause("stats", f"{'; '.join(limits)}.", "What passes a limit is lost. A stat that began past one stays.")
    if (gain := game.most_troop_gain) is not None:
        yield clause("troop.most-gain", f"A troop's stat rises at most {gain} above what it was enlisted with.")


def _limits(game: Game, stat: str) -> str:
    about = game.stats[stat]
    limits = [(about.least, "at least"), (about.most, "at most")]
    parts = [f"{words} {stats.as_shown(game, stat, limit)}" for limit, words in limits if limit is not None]
    parts += [] if about.most_gain is None else [f"at most {about.most_gain} better than it was enlisted with"]
    if about.roll:
        return f"{stat} is a roll, which a bonus lowers" + (f", and is {listed(parts, 'and')}" if parts else "")
    return f"{stat} is {listed(parts, 'and')}" if parts else ""


def _counter(name: str, counter: Counter) -> Rule:
    text = f"Each {counter.of} begins with {counter.start} {name}"
    ways = (
        (counter.participation, "each battle"),
        (counter.victory, "each win"),
        (counter.wound, "each wound inflicted"),
    )
    if earned := [f"{amount} for {what}" for amount, what in ways if amount]:
        text += f", and earns {listed(earned, 'and')}"
    text += f". It holds at least {counter.least}" + (
        "." if counter.most is None else f" and at most {effect_words.of_amount(counter.most)}."
    )
    if not counter.pays:
        return clause(counters.rule_id(name), text)
    reading = "Equipment that is given up is paid back only before the unit's first battle."
    if counter.unit_price is not None:
        reading += f" To enlist a unit takes {effect_words.of_amount(counter.unit_price)}."
    if counter.sale_price is not None:
        reading += f" An item sells for {effect_words.of_amount(counter.sale_price)}, unless another price is given."
    return clause(counters.rule_id(name), f"{text} It pays for enlisting, hiring and equipment.", reading)


def _traits(game: Game) -> Iterator[Rule]:
    for name, trait in game.traits.items():
        facts = ["An army's trait" if trait.of == "army" else "A unit's trait"]
        facts += [
            words
            for is_so, words in (
                (trait.named, "named by the player"),
                (trait.once, "held once"),
                (trait.unique, "the only one in the campaign"),
            )
            if is_so
        ]
        does = effect_words.of_trait(game, trait)
        yield clause(f"trait.{name}", f"{', '.join(facts)}{': ' if does else ''}{does}.")


def _tables(game: Game) -> Iterator[Rule]:
    for name, table in game.tables.items():
        rows = [f"{row.roll}: {effect_words.of_row(game, row)}" for row in table.rows]
        yield clause(f"table.{name}", "\n".join([f"Roll {_dice(table)} {_when(table)}.", *rows]))


def _dice(table: Table) -> str:
    count = "" if table.count == 1 else f" ({effect_words.of_amount(table.count)} of them, added up)"
    return table.dice + count + (f" {effect_words.with_sign(table.modifier)}" if table.modifier else "")


def _when(table: Table) -> str:
    condition = f", if {effect_words.of_amount(table.condition)}" if table.condition else ""
    kinds = f", for {kinds_in_words(table.kinds)}" if table.kinds else ""
    return f"{_WHEN[table.when]}{kinds}" + (f", with the trait {table.needs}" if table.needs else "") + condition
