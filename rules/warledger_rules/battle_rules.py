"""Which of a game's rules apply when a battle ends, and what they give."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from warledger_rules import tables
from warledger_rules.game import BattleFacts, BattleRule, Game, Losses
from warledger_rules.mechanisms import Cause
from warledger_rules.values import UnitKind


class Earning(NamedTuple):
    counter: str
    amount: int
    rule: str
    reason: str


def applying(rules: Iterable[BattleRule], facts: BattleFacts) -> list[BattleRule]:
    return [rule for rule in rules if facts.kind in rule.kinds and rule.condition(facts)]


def earnings(rules: Iterable[BattleRule], facts: BattleFacts) -> list[Earning]:
    return [
        Earning(counter, amount, rule.id, rule.reason(facts))
        for rule in applying(rules, facts)
        for counter, formula in rule.gains.items()
        if (amount := formula(facts))
    ]


def rolls_for_losses(game: Game, kind: UnitKind, held: Sequence[str]) -> bool:
    causes: tuple[Cause, ...] = ("lost",) if kind == "troop" else ("killed", "destroyed")
    return any(tables.due(game, cause, kind, held) for cause in causes)


def is_only_out_of_action(game: Game, kind: UnitKind, held: Sequence[str]) -> bool:
    """Whether being killed counts as no death, because a roll says if it has died."""
    is_rolled_for = kind != "troop" and rolls_for_losses(game, kind, held)
    facts = BattleFacts(kind, losses=Losses(dead=1, alive=0, full_strength=1, is_rolled_for=is_rolled_for))
    return is_rolled_for and not any(rule.counts_a_death for rule in applying(game.rules, facts))


def death_surcharge(game: Game, kind: UnitKind) -> int:
    """The percentage of its starting cost that one death adds to a unit."""
    return sum(rule.surcharge for rule in game.rules if kind in rule.kinds)
