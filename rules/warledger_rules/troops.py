"""Ranks, losses and lone survivors: `troop.*`."""

from collections.abc import Sequence
from typing import Literal

from warledger_rules import stats
from warledger_rules.ruleset import Rank, RuleSet
from warledger_rules.values import Breach, Choice, Stat, among, listed

Fate = Literal["active", "lone survivor", "wiped out"]
Ladder = list[tuple[str, Rank]]


def ladder(rules: RuleSet) -> Ladder:
    return sorted(rules.troop.rank.items(), key=lambda rank: rank[1].exp)


def reached(ranks: Ladder, exp: int) -> Ladder:
    return [(name, rank) for name, rank in ranks if rank.exp <= exp]


def ahead(ranks: Ladder, had: Sequence[str], threshold: int) -> Ladder:
    """The ranks that a troop may yet gain, given the threshold of the one that it holds. None is gained twice."""
    return [(name, rank) for name, rank in ranks if not had or (rank.exp > threshold and name not in had)]


def renamed(old: Ladder, new: Ladder) -> dict[str, str]:
    """A change that takes out as many ranks as it brings in has renamed them, in order."""
    gone, come = ([name for name, _ in one if name not in dict(other)] for one, other in ((old, new), (new, old)))
    return dict(zip(gone, come, strict=True)) if len(gone) == len(come) else {}


def raised(rules: RuleSet, stat: str, value: Stat, bonus: int) -> int:
    """How much of a rank's bonus a stat takes. The rest is lost to its cap."""
    if (now := stats.number(value)) is None:
        return 0
    cap = None if isinstance(value, str) and stats.is_a_roll(rules, stat, value) else rules.troop.cap.get(stat)
    return bonus if cap is None else max(0, min(bonus, cap - now))


def before_bonus(rules: RuleSet, stat: str, value: int, bonus: int) -> int:
    """A stat that a bonus would raise to `value`. One above its cap began there."""
    cap = rules.troop.cap.get(stat)
    return value if cap is not None and value > cap else value - bonus


def choices(rules: RuleSet, name: str, rank: Rank, faction: str) -> list[Choice]:
    powers = {power: 0 for power, only in rules.troop.powers.items() if not only or among(faction, only)}
    offered = [Choice(name, "stat", rank.choose)] if rank.choose else []
    return offered + [Choice(name, "power", powers)] * rank.powers + [Choice(name, "hsa")] * rank.hsas


def not_offered(choice: Choice, pick: str) -> Breach | None:
    if choice.kind != "hsa" and pick not in choice.options:
        return Breach("troop.rank", f"{choice.rank} choose from {listed(choice.options)}")
    return None


def counts_as_alive(rules: RuleSet, *, specialist: bool) -> bool:
    return rules.troop.specialists_count or not specialist


def fate(rules: RuleSet, alive: int, full_strength: int) -> Fate:
    """What becomes of a troop that ends a battle with `alive` of the models that count."""
    if alive >= rules.troop.refill or alive == full_strength:
        return "active"
    return "lone survivor" if alive == 1 and rules.troop.lone_survivor else "wiped out"


def can_shrink(rules: RuleSet) -> bool:
    """Whether a troop's dead may leave it for good, in which case it neither refills nor has a lone survivor."""
    return rules.troop.losses == "stay" or any(table.when == "lost" for table in rules.table.values())


def too_many_individuals(rules: RuleSet, army: str, count: int) -> Breach | None:
    if (most := rules.club.most_individuals) is None or count <= most:
        return None
    return Breach(
        "club.most-individuals", f"{army} would have {count} individuals, and the most is {most}", count - most
    )


def left_over_exp(exp: int, threshold: int) -> int:
    """What a lone survivor may spend, given the Exp at which the troop's rank began."""
    return max(0, exp - threshold)
