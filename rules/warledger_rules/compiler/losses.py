"""What becomes of a battle's dead: `cost.death`, `troop.losses`, `troop.refill` and `troop.lone-survivor`."""

from collections.abc import Iterator

from warledger_rules.clauses import Rule, clause
from warledger_rules.game import BattleFacts, BattleRule, Losses
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import TroopFate, UnitKind


def troops_shrink(rules: RuleSet) -> bool:
    return rules.troop.losses == "stay" or any(table.when == "lost" for table in rules.table.values())


def loss_rules(rules: RuleSet) -> Iterator[BattleRule]:
    yield from _deaths(rules)
    if rules.troop.losses == "stay":
        yield BattleRule(
            "troop.losses",
            kinds=("troop",),
            condition=lambda battle: battle.losses is not None and not battle.losses.is_rolled_for,
            removes_dead=True,
        )
    elif not troops_shrink(rules):
        yield BattleRule(
            "troop.refill",
            kinds=("troop",),
            condition=lambda battle: not battle.was_active and _fate(rules, battle.losses) == "active",
            fate="active",
        )
        yield _fate_rule(rules, "troop.refill", "wiped out")
        yield _fate_rule(rules, "troop.lone-survivor", "lone survivor")


def _deaths(rules: RuleSet) -> Iterator[BattleRule]:
    cost = rules.cost

    def has_died(battle: BattleFacts) -> bool:
        """Where a roll decides, one that is killed is only out of action. A surcharge still needs the count."""
        losses = battle.losses
        return losses is not None and losses.dead > 0 and (cost.death > 0 or not losses.is_rolled_for)

    def what_happened(battle: BattleFacts) -> str:
        return "Out of action" if battle.losses and battle.losses.is_rolled_for else "Died"

    surcharges: dict[UnitKind, int] = {
        "individual": cost.death,
        "personality": cost.death if cost.death_for_personalities else 0,
    }
    for kind, surcharge in surcharges.items():
        yield BattleRule("cost.death", what_happened, (kind,), has_died, counts_a_death=True, surcharge=surcharge)


def _fate_rule(rules: RuleSet, rule: str, fate: TroopFate) -> BattleRule:
    return BattleRule(rule, kinds=("troop",), condition=lambda battle: _fate(rules, battle.losses) == fate, fate=fate)


def _fate(rules: RuleSet, losses: Losses | None) -> TroopFate:
    if losses is None or losses.alive >= rules.troop.refill or losses.alive == losses.full_strength:
        return "active"
    return "lone survivor" if losses.alive == 1 and rules.troop.lone_survivor else "wiped out"


def cost_clauses(rules: RuleSet) -> Iterator[Rule]:
    cost = rules.cost
    if rules.trait or rules.table or rules.rank or troops_shrink(rules):
        yield clause(
            "cost.frozen",
            "A unit costs what its models and their equipment do, and what its traits and rolls add to each.",
        )
    else:
        yield clause("cost.frozen", "A unit keeps the cost that it began with, whatever it gains later.")
    if cost.death:
        who = "pay it too" if cost.death_for_personalities else "do not pay it"
        yield clause(
            "cost.death",
            f"A dead individual returns, and each death adds {cost.death}% of its starting cost.",
            f"Personalities {who} (setting cost.death-for-personalities). Troops never do.",
            "Costs round up and budgets round down, once.",
        )


def refill_clauses(rules: RuleSet) -> Iterator[Rule]:
    troop = rules.troop
    refills = not troops_shrink(rules)
    if refills and troop.refill:
        count = "count" if troop.specialists_count else "do not count"
        yield clause(
            "troop.refill",
            f"A troop with at least {troop.refill} alive is back at full strength, with its Exp, at the same cost.",
            f"Sergeants and specialists {count} (setting troop.specialists-count). With nobody left, it is gone.",
        )
    elif refills:
        yield clause("troop.refill", "Every troop is back at full strength for its next battle.")
    if refills and troop.lone_survivor:
        yield clause(
            "troop.lone-survivor",
            "A troop's last model may carry on as an individual, with its stats and the Exp above its rank. "
            "It may pay points for new weapons then, and never again.",
            "It costs what that model did, has no deaths, and inherits the troop's abilities and open choices.",
            "It cannot fight until it is promoted.",
        )


def shrinking_clauses(rules: RuleSet) -> Iterator[Rule]:
    by_a_roll = any(table.when == "lost" for table in rules.table.values())
    if troops_shrink(rules):
        yield clause(
            "troop.losses",
            f"A troop's dead leave it{', if their roll says so,' if by_a_roll else ''} and take their share of its cost.",
            "A model that is hired has the troop's Exp and stats, and costs what each of its kind now does.",
        )
