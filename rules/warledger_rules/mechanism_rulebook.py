"""A club's own counters, traits, tables and advances in words. Each clause is a rule's id, its text and its readings."""

from collections.abc import Iterator

from warledger_rules import counters, effect_words, stats, tables, troops
from warledger_rules.mechanisms import Counter, Table
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import UNIT_KINDS, listed

Clause = tuple[str, ...]
_PLURALS = {"troop": "troops", "individual": "individuals", "personality": "personalities"}
_WHEN = {
    "killed": "for an individual that a report has as killed",
    "lost": "for each model that a troop has lost",
    "advance": "for each advance",
    "battle": "after each battle",
    None: "when another table or a player calls for it",
}


def kinds_in_words(kinds: tuple[str, ...]) -> str:
    return listed((_PLURALS[kind] for kind in kinds), "and")


def advancing(rules: RuleSet) -> Iterator[Clause]:
    if steps := rules.exp.underdog:
        text = listed((f"{step.exp} from {step.start}" for step in steps), "and")
        yield (
            "exp.underdog",
            f"Each unit earns more Exp by how far its army's rating is below its strongest opponent's: {text}.",
        )
    if rules.advance:
        totals = {kind: tables.thresholds(rules, kind) for kind in UNIT_KINDS}
        lines = [f"{_PLURALS[kind].capitalize()} at {', '.join(map(str, exp))}." for kind, exp in totals.items() if exp]
        yield (
            "advance",
            "\n".join(["A unit earns a roll at each of these Exp totals.", *lines]),
            "The Exp is not spent. Exp that a unit began with earns none, and Exp that it has spent still counts.",
        )
    if limits := [words for stat in rules.stats if (words := _limits(rules, stat))]:
        yield "stats", f"{'; '.join(limits)}.", "What passes a limit is lost. A stat that began past one stays."
    if (gain := rules.troop.most_gain) is not None:
        yield "troop.most-gain", f"A troop's stat rises at most {gain} above what it was enlisted with."


def _limits(rules: RuleSet, stat: str) -> str:
    about = rules.stats[stat]
    limits = [(about.least, "at least"), (about.most, "at most")]
    parts = [f"{words} {stats.as_shown(rules, stat, limit)}" for limit, words in limits if limit is not None]
    if about.roll:
        parts.insert(0, "a roll, which a bonus lowers")
    return f"{stat} is {listed(parts, 'and')}" if parts else ""


def _losses(rules: RuleSet) -> Clause:
    by_a_roll = any(table.when == "lost" for table in rules.table.values())
    return (
        "troop.losses",
        f"A troop's dead leave it{', if their roll says so,' if by_a_roll else ''} and take their share of its cost.",
        "A model that is hired has the troop's Exp and stats, and costs what each of its kind now does.",
    )


def armies(rules: RuleSet) -> Iterator[Clause]:
    for name, counter in rules.counter.items():
        yield _counter(name, counter)
    if rating := rules.rating:
        parts = (
            (rating.model, "each living model"),
            (rating.exp, "each Exp of each"),
            (rating.cost, "each point of cost"),
        )
        text = listed((f"{worth} for {what}" for worth, what in parts if worth), "and")
        yield "rating", f"An army's rating is {text or 'what its traits add'}."
    if (most := rules.club.most_individuals) is not None:
        yield "club.most-individuals", f"An army has at most {most} serving individuals."
    if troops.can_shrink(rules):
        yield _losses(rules)


def _counter(name: str, counter: Counter) -> Clause:
    text = f"Each {counter.of} begins with {counter.start} {name}"
    ways = (
        (counter.participation, "each battle"),
        (counter.victory, "each win"),
        (counter.wound, "each wound inflicted"),
    )
    if earned := [f"{amount} for {what}" for amount, what in ways if amount]:
        text += f", and earns {listed(earned, 'and')}"
    text += f". It holds at least {counter.least}" + ("." if counter.most is None else f" and at most {counter.most}.")
    if not counter.pays:
        return counters.rule_id(name), text
    reading = "Equipment that is given up is paid back only before the unit's first battle. A sale is a gain."
    return counters.rule_id(name), f"{text} It pays for enlisting, hiring and equipment.", reading


def traits(rules: RuleSet) -> Iterator[Clause]:
    for name, trait in rules.trait.items():
        facts = ["An army's trait" if trait.of == "army" else "A unit's trait"]
        facts += [words for is_so, words in ((trait.named, "named by the player"), (trait.once, "held once")) if is_so]
        does = effect_words.of_trait(rules, trait)
        yield f"trait.{name}", f"{', '.join(facts)}{': ' if does else ''}{does}."


def dice_tables(rules: RuleSet) -> Iterator[Clause]:
    for name, table in rules.table.items():
        rows = [f"{row.roll}: {effect_words.of_row(rules, row)}" for row in table.rows]
        yield f"table.{name}", "\n".join([f"Roll {table.dice} {_when(table)}.", *rows])


def _when(table: Table) -> str:
    kinds = f", for {kinds_in_words(table.kinds)}" if table.kinds else ""
    return f"{_WHEN[table.when]}{kinds}" + (f", with the trait {table.needs}" if table.needs else "")
