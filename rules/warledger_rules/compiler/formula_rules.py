"""What a rules file says in formulas: `figure`, `limit`, `rule`, `offer`, `tally` and `group`."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Literal, get_args

from warledger_rules import effect_words, formulas
from warledger_rules.clauses import Rule, clause, kinds_in_words
from warledger_rules.compiler.formula_places import every_formula, figures_read_by, group_limit
from warledger_rules.game import Figure, Game, Limit, TriggeredRule
from warledger_rules.mechanisms import Amount, Effect, Moment, NamedOffer, Owner
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import UNIT_KINDS, UnitKind, listed

_WHEN: Mapping[Moment, str] = {
    "battle": "When a battle ends, {who} in it",
    "enlisted": "On being enlisted, {who}",
    "season": "When a season ends, {who}",
    "hired": "On hiring, {who}",
    "refitted": "On being re-equipped, {who}",
    "promoted": "When a model leaves its troop to be an individual, {who} of the two",
    "died": "On dying, {who}",
}
_LIMIT_APPLIES = {None: "", "battle": " that is fielded", "hired": " that hires", "refitted": " that is re-equipped"}


def figures(rules: RuleSet) -> tuple[Figure, ...]:
    found = []
    for name, figure in rules.figure.items():
        rule, is_of_a_battle = f"figure.{name}", figure.when == "battle"
        is_hidden = is_of_a_battle or not figure.shown
        found.append(Figure(rule, name, figure.of, str(figure.formula), is_of_a_battle, is_hidden))
        if figure.total and figure.of == "unit":
            found.append(Figure(rule, name, "army", f"units.{formulas.as_term(name)}", is_of_a_battle, is_hidden))
    with contextlib.suppress(CycleError):  # That is one of the rule set's faults.
        return tuple(TopologicalSorter({one: figures_read_by(one, found) for one in found}).static_order())
    return tuple(found)


def limits(rules: RuleSet) -> Iterator[Limit]:
    for name, limit in rules.limit.items():
        says = limit.says.rstrip(".") or f"It breaks the limit {name}"
        yield Limit(f"limit.{name}", limit.of, limit.holds, says, limit.when, limit.kinds or UNIT_KINDS)
    # An effect never gives more of a group than there is room for, but a grant or an enlistment might.
    for name, group in rules.group.items():
        owners = dict.fromkeys(trait.of for trait in rules.trait.values() if name in trait.groups)
        for owner in owners if group.most is not None else ():
            yield Limit(f"group.{name}", owner, group_limit(name, str(group.most)), f"It has too many of {name}")


def _title(name: str) -> str:
    return f"{name[0].upper()}{name[1:]}".replace("-", " ") if name.islower() else name


def triggered(rules: RuleSet) -> dict[Moment, tuple[TriggeredRule, ...]]:
    found: dict[Moment, list[TriggeredRule]] = {moment: [] for moment in get_args(Moment)}
    for name, rule in rules.rule.items():
        text = rule.says.rstrip(".") or _title(name)
        found[rule.when].append(TriggeredRule(f"rule.{name}", text, rule.of, rule, rule.kinds or UNIT_KINDS))
    for name, trait in rules.trait.items():
        for amounts, condition in ((trait.each_battle, None), (trait.each_win, "won")):
            if gains := {counter: one for counter, one in amounts.items() if isinstance(one, str)}:
                effect = Effect(gains=gains, condition=condition)
                found["battle"].append(TriggeredRule(f"trait.{name}", name, trait.of, effect, trait=name))
    return {moment: tuple(sorted(some, key=lambda rule: rule.id)) for moment, some in found.items()}


def names_read(rules: RuleSet) -> set[str]:
    """The last part of each name in any formula."""
    names = set()
    for place in every_formula(rules):
        with contextlib.suppress(formulas.FormulaError):
            names |= {term.path[-1] for term in formulas.parse(place.text).terms}
    return names


def report_has(rules: RuleSet) -> frozenset[Literal["wounds", "losses"]]:
    """A game that has tallies of its own is asked for wounds and losses only if it has some use for them."""
    read, words = names_read(rules), rules.words
    is_a_wargame = not rules.tally or rules.combat or rules.shooting
    earns_by_wounds = rules.exp.wound or any(counter.wound for counter in rules.counter.values())
    rolls_for_losses = any(table.when in ("killed", "lost", "destroyed") for table in rules.table.values())
    has_wounds = is_a_wargame or earns_by_wounds or words.wounds or "wounds" in read
    loses_for_good = rules.cost.death or rules.troop.refill or rules.troop.losses == "stay"
    reads_losses = read & {"killed", "lost", "destroyed"} or words.killed or words.lost
    uses: dict[Literal["wounds", "losses"], object] = {
        "wounds": has_wounds,
        "losses": has_wounds or rolls_for_losses or loses_for_good or reads_losses,
    }
    return frozenset(name for name, is_used in uses.items() if is_used)


def _who(of: Owner, kinds: Sequence[UnitKind]) -> str:
    return f"each of the {kinds_in_words(kinds)}" if kinds and of == "unit" else f"each {of}"


def tally_clauses(rules: RuleSet) -> Iterator[Rule]:
    for name, tally in rules.tally.items():
        mosts = ((tally.most, f"one {tally.of}"), (tally.most_per_army, "one army's units together"))
        limits = [f"{most} for {whom}" for most, whom in mosts if most is not None]
        at_most = f", at most {listed(limits, 'and')}" if limits else ""
        yield clause(f"tally.{name}", f"A report has the {name} of each {tally.of}{at_most}.")


def rule_clauses(game: Game, rules: RuleSet) -> Iterator[Rule]:
    for name, rule in rules.rule.items():
        lead = _WHEN[rule.when].format(who=_who(rule.of, rule.kinds))
        says = f"{rule.says.rstrip('.')}. " if rule.says else ""
        yield clause(f"rule.{name}", f"{says}{lead}: {effect_words.of_effect(game, rule) or 'nothing'}.")


def figure_clauses(rules: RuleSet) -> Iterator[Rule]:
    for name, figure in rules.figure.items():
        when = " in a battle" if figure.when else ""
        total = " An army's is the sum of its units'." if figure.total and figure.of == "unit" else ""
        yield clause(
            f"figure.{name}", f"Each {figure.of}'s {name}{when} is {effect_words.of_amount(figure.formula)}.{total}"
        )


def limit_clauses(rules: RuleSet) -> Iterator[Rule]:
    for name, limit in rules.limit.items():
        says, holds = f"{limit.says.rstrip('.')}. " if limit.says else "", effect_words.of_amount(limit.holds)
        yield clause(
            f"limit.{name}", f"{says}For {_who(limit.of, limit.kinds)}{_LIMIT_APPLIES[limit.when]}, {holds} must hold."
        )


def group_clauses(game: Game) -> Iterator[Rule]:
    for name, group in game.trait_groups.items():
        most = "" if group.most is None else f" One holder has at most {effect_words.of_amount(group.most)}."
        yield clause(
            f"group.{name}", f"The group {name} has {listed(game.members[name], 'and') or 'no trait yet'}.{most}"
        )


def offer_clauses(game: Game) -> Iterator[Rule]:
    for name, offer in game.named_offers.items():
        who = "An army" if offer.of == "army" else kinds_in_words(offer.kinds).capitalize() or "A unit"
        price = effect_words.of_price(offer.price) or "nothing"
        does = effect_words.of_purchase(game, offer)
        text = f"{who} can buy {name} for {price}{': ' if does else ''}{does}."
        yield clause(f"offer.{name}", " ".join([text, *_conditions(offer)]))


def _conditions(offer: NamedOffer) -> Iterator[str]:
    if offer.amount:
        least, most = (effect_words.of_amount(one or 0) for one in (offer.amount.least, offer.amount.most))
        yield f"The player gives the amount, from {least}{'' if offer.amount.most is None else f' to {most}'}."
    if offer.condition and not offer.otherwise:
        says = f" {offer.says.rstrip('.')}." if offer.says else ""
        yield f"It needs {effect_words.of_amount(offer.condition)}.{says}"


def item_clauses(rules: RuleSet) -> Iterator[Rule]:
    for name, item in rules.items.items():
        if item.stats:
            bonuses: Mapping[str, Amount] = item.stats
            yield clause(
                f"items.{name}", f"While it is carried, {name} gives {listed(effect_words.signed(bonuses), 'and')}."
            )
