"""The rule set as lists that a reader can look things up in."""

import re

import msgspec

from warledger._queries import shown
from warledger._values.names import unknown
from warledger_rules.rulebook import Rule, rules_by_id
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import leaves
from warledger_rules.values import among

# The keys of the mechanisms for a club's own campaign, which most rule sets have no use for.
LISTED_IF_SET = re.compile(
    r"stats\..*\.(most|least|roll)|exp\.(wound-for|survivors-only|underdog)|troop\.(losses|most-gain)|club\.most-individuals"
    r"|advance|rating"
)


def glossary(rules: RuleSet) -> dict[str, str]:
    """Each abbreviation that this rule set uses, spelled out."""
    words = {stat: name for stat, name in rules.stat_names().items() if name != stat}
    others = (
        ("Exp", "Experience points", shown.rules_have_exp(rules)),
        ("HSA", "Heroic Special Ability", shown.has_hsas(rules)),
        ("AP", "Armour Piercing", rules.shooting is not None),
    )
    return words | {short: long for short, long, is_used in others if is_used}


def rule(rules: RuleSet, wanted: str) -> Rule:
    """One rule by its id, such as exp.wound. Warledger's own, which a trail or a conflict may cite, are among them."""
    known = rules_by_id(rules)
    if (found := among(wanted, known)) is None:
        raise unknown("rule in force", wanted, known)
    return known[found]


def rule_values(rules: RuleSet) -> dict[str, str]:
    """Every setting by its dotted key, each written as `Campaign.set_rules` would take it."""
    values = leaves(msgspec.to_builtins(rules))
    return {
        key: _typed(value, bare=True) for key, value in values if value is not None or not LISTED_IF_SET.fullmatch(key)
    }


def _typed(value: object, *, bare: bool = False) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_typed, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_as_key(key)} = {_typed(inner)}' for key, inner in value.items())}}}"
    if value is None:
        return "none"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if bare and isinstance(value, str) and not _would_be_misread(value):
        return value
    return msgspec.json.encode(value).decode()


def _would_be_misread(text: str) -> bool:
    """Bare, it would be taken for a list, a table or a quotation, or for no value."""
    return not text or text.startswith(("[", "{", '"'))


def _as_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else msgspec.json.encode(name).decode()
