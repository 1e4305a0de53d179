"""Which tables cannot be rolled on without their battle."""

from functools import lru_cache

from warledger_rules import terms
from warledger_rules.compiler import game_of
from warledger_rules.compiler.formula_places import every_effect, every_formula
from warledger_rules.ruleset import RuleSet


@lru_cache(maxsize=16)
def tables_that_read_a_battle(rules: RuleSet) -> frozenset[str]:
    """In a row or a modifier of their own, or in a table that they lead to. A roll that is due has its count already."""
    game, found, first = game_of(rules), set[str](), set[str]()

    def table_of(key: str) -> str:
        return max((name for name in rules.table if key.startswith(f"table.{name}.")), key=len, default="")

    for key, text, setting, _may_be_dice in every_formula(rules):
        if any(one.needs_a_battle for owner in setting.owners for _, one in terms.read_by(game, owner, text)):
            (first if key in (f"table.{table_of(key)}.if", f"table.{table_of(key)}.count") else found).add(
                table_of(key)
            )
    leads = {(table_of(placed.start), placed.effect.then) for placed in every_effect(rules) if placed.effect.then}
    while more := {table for table, then in leads if then in found | first} - found:
        found |= more
    return frozenset(found - {""})
