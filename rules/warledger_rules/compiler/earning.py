"""What a battle earns: `exp`, and the keys of that kind in a counter and in a trait."""

from collections.abc import Iterator, Sequence

from warledger_rules import counters, effect_words
from warledger_rules.clauses import Rule, clause, kinds_in_words
from warledger_rules.game import BattleFacts, BattleRule, WoundRules
from warledger_rules.mechanisms import Trait, UnderdogStep
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import UNIT_KINDS, UnitKind, counted, listed

Kinds = tuple[UnitKind | None, ...]
AN_ARMY: Kinds = (None,)


_DOUBTS = {
    False: "A report with more wounds than the enemy's losses allow is a doubt, until it is amended or accepted "
    "(setting club.no-losses).",
    True: "The club does not record losses, so only an audit lists a report with more wounds than the enemy had "
    "(setting club.no-losses).",
}
_THE_DEAD = {False: "The dead earn too.", True: "One that then dies of its roll does not (setting exp.survivors-only)."}


def exp_rules(rules: RuleSet) -> Iterator[BattleRule]:
    exp = rules.exp
    wounders = UNIT_KINDS if exp.wound_for is None else exp.wound_for
    yield _for_taking_part("exp.participation", "exp", exp.participation, UNIT_KINDS, bool(exp.survivors_only))
    yield _for_winning("exp.victory", "exp", exp.victory, UNIT_KINDS)
    yield _for_wounds("exp.wound", "exp", exp.wound, wounders)
    if exp.underdog:
        yield _for_an_underdog(exp.underdog)


def counter_rules(rules: RuleSet) -> Iterator[BattleRule]:
    for name, counter in rules.counter.items():
        rule, kinds = counters.rule_id(name), UNIT_KINDS if counter.of == "unit" else AN_ARMY
        yield _for_taking_part(rule, name, counter.participation, kinds, needs_to_live=False)
        yield _for_winning(rule, name, counter.victory, kinds)
        yield _for_wounds(rule, name, counter.wound, kinds)


def trait_rules(name: str, trait: Trait) -> tuple[BattleRule, ...]:
    """Those whose amounts are plain numbers. `formula_rules.py` has the others."""
    rule, kinds = f"trait.{name}", (*UNIT_KINDS, *AN_ARMY)
    return (
        *(
            _for_taking_part(rule, counter, amount, kinds, needs_to_live=False)
            for counter, amount in trait.each_battle.items()
            if isinstance(amount, int)
        ),
        *(
            _for_winning(rule, counter, amount, kinds)
            for counter, amount in trait.each_win.items()
            if isinstance(amount, int)
        ),
    )


def _for_taking_part(rule: str, counter: str, amount: int, kinds: Kinds, needs_to_live: bool) -> BattleRule:
    return BattleRule(
        rule, lambda _: "Took part", kinds, gains={counter: lambda _: amount}, needs_to_live=needs_to_live
    )


def _for_winning(rule: str, counter: str, amount: int, kinds: Kinds) -> BattleRule:
    return BattleRule(rule, lambda _: "Won", kinds, gains={counter: lambda battle: amount * battle.won})


def _for_wounds(rule: str, counter: str, amount: int, kinds: Kinds) -> BattleRule:
    return BattleRule(
        rule,
        lambda battle: f"Inflicted {counted(battle.wounds, 'wound')}",
        kinds,
        gains={counter: lambda battle: amount * battle.wounds},
    )


def _for_an_underdog(steps: Sequence[UnderdogStep]) -> BattleRule:
    def exp(battle: BattleFacts) -> int:
        reached = [step.exp for step in steps if battle.enemy_rating - battle.rating >= step.start]
        return reached[-1] if reached else 0

    return BattleRule(
        "exp.underdog", lambda battle: f"Underdog, {battle.rating} against {battle.enemy_rating},", gains={"exp": exp}
    )


def wound_rules(rules: RuleSet) -> WoundRules:
    return WoundRules(
        counts_friendly_fire=rules.exp.friendly_wounds,
        is_checked_against_losses=not rules.club.no_losses,
        hull_stat=rules.shooting.hull_points if rules.shooting else "",
    )


def clauses(rules: RuleSet) -> Iterator[Rule]:
    exp = rules.exp
    if exp.participation:
        yield clause(
            "exp.participation",
            f"Each unit in a battle earns {exp.participation} Exp.",
            f"A troop earns as one. {_THE_DEAD[bool(exp.survivors_only)]} Exp is paid when the battle is over.",
        )
    if exp.victory:
        yield clause(
            "exp.victory",
            f"Each unit on the winning side earns {exp.victory} more.",
            "Nobody wins a draw. Allies win together.",
        )
    if exp.wound:
        only = "" if exp.wound_for is None else f" for {kinds_in_words(exp.wound_for) or 'nobody'}"
        yield clause(
            "exp.wound",
            f"Each wound inflicted earns {exp.wound}{only}, unless the target ignored it.",
            f"Friendly fire earns {'too' if exp.friendly_wounds else 'nothing'} (setting exp.friendly-wounds).",
            "A wound with a named target counts only while that target has Wounds left. Other wounds are taken as reported.",
            _DOUBTS[rules.club.no_losses],
        )


def underdog_clauses(rules: RuleSet) -> Iterator[Rule]:
    if rules.exp.most is not None:
        yield clause(
            "exp.most", f"A unit holds at most {effect_words.of_amount(rules.exp.most)} Exp.", "Any more is lost."
        )
    if steps := rules.exp.underdog:
        text = listed((f"{step.exp} from {step.start}" for step in steps), "and")
        yield clause(
            "exp.underdog",
            f"Each unit earns more Exp by how far its army's rating is below its strongest opponent's: {text}.",
        )
