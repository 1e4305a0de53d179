"""The rule set as lists that a reader can look things up in."""

import re

import msgspec

from warledger._output.toml_text import inline
from warledger._values.names import unknown
from warledger_rules.clauses import Rule
from warledger_rules.compiler import game_of
from warledger_rules.compiler.rulebook import rules_by_id
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import leaves
from warledger_rules.values import find_name

# The keys of the mechanisms for a club's own campaign, which most rule sets have no use for.
LISTED_IF_SET = re.compile(
    r"stats\..*\.(most|least|roll|most-gain)|exp\.(wound-for|survivors-only|underdog|most)|troop\.(losses|most-gain)"
    r"|club\.most-(individuals|misses)|advance|rating|roster|gear\.tags|words\..*|league\.(score|points|column)|items\..*\.stats"
)


def glossary(rules: RuleSet) -> dict[str, str]:
    """Each abbreviation that this rule set uses, spelled out."""
    return {short: long for short, long in game_of(rules).glossary.items() if short != "Exp" or not rules.words.exp}


def rule(rules: RuleSet, wanted: str) -> Rule:
    """One rule by its id, such as exp.wound. Warledger's own, which a trail or a conflict may cite, are among them.

    Raises InputError for an unknown id.
    """
    known = rules_by_id(rules)
    if (found := find_name(wanted, known)) is None:
        raise unknown("rule in force", wanted, known)
    return known[found]


def rule_values(rules: RuleSet) -> dict[str, str]:
    """Every setting by its dotted key, each written as `Campaign.set_rules` would take it."""
    values = leaves(msgspec.to_builtins(rules))
    return {key: _as_typed(value) for key, value in values if value is not None or not LISTED_IF_SET.fullmatch(key)}


def _as_typed(value: object) -> str:
    """Text needs no quotes, unless it would be taken for a list, a table or a quotation, or for no value."""
    is_plain_text = isinstance(value, str) and value and not value.startswith(("[", "{", '"'))
    return str(value) if is_plain_text else inline(value)
