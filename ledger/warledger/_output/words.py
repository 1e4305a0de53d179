"""The rule set as lists that a reader can look things up in."""

import msgspec

from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import leaves


def glossary(rules: RuleSet) -> dict[str, str]:
    """Each abbreviation that this rule set uses, spelled out."""
    words = {stat: name for stat, name in rules.stat_names().items() if name != stat}
    if rules.buy.stat or rules.troop.rank or rules.exp.participation:
        words |= {"Exp": "Experience points", "HSA": "Heroic Special Ability"}
    return words | ({"AP": "Armour Piercing"} if rules.shooting else {})


def rule_values(rules: RuleSet) -> dict[str, str]:
    """Every setting by its dotted key, each written as `Campaign.set_rules` would take it."""
    return {key: _typed(value, bare=True) for key, value in leaves(msgspec.to_builtins(rules))}


def _typed(value: object, *, bare: bool = False) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_typed, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key} = {_typed(inner)}' for key, inner in value.items())}}}"
    if value is None:
        return "none"
    if isinstance(value, float):
        return f"{value:g}"
    return value if bare and isinstance(value, str) else msgspec.json.encode(value).decode()
