"""Sheets and rules as TOML, and one value as it is typed on a single line."""

import datetime as dt
import re
from typing import Any

import msgspec

from warledger._values.sheets import ArmySheet, Report
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import as_data


def to_toml(thing: ArmySheet | Report | RuleSet) -> str:
    """The file that `enlist`, `battle` or `adopt_rules` would read this from."""
    import tomli_w

    if isinstance(thing, RuleSet):
        return tomli_w.dumps(_rules_data(thing))
    return tomli_w.dumps(_sheet_data(msgspec.to_builtins(thing, builtin_types=[dt.date])))


def _rules_data(rules: RuleSet) -> dict[str, Any]:
    """Without the sections that it has no use for. Each row of a table opens with its roll and its name."""
    data = {key: value for key, value in as_data(rules).items() if value != {}}
    for table in data.get("table", {}).values():
        table["rows"] = [{key: row[key] for key in ("roll", "name") if key in row} | row for row in table["rows"]]
    return data


def _sheet_data(sheet: dict[str, Any]) -> dict[str, Any]:
    """Without where it was read from, or empty tables. An empty `advances` says that the stats hold them all."""
    data = {}
    for key, value in sheet.items():
        if isinstance(value, list | tuple):
            data[key] = [_sheet_data(item) if isinstance(item, dict) else item for item in value]
        elif key != "where" and (value != {} or key == "advances"):
            data[key] = _with_dashes(value)
    return data


def _with_dashes(value: Any) -> Any:
    """TOML has no null, so a stat that a model lacks is a dash."""
    if isinstance(value, dict):
        return {key: _with_dashes(inner) for key, inner in value.items()}
    return "-" if value is None else value


def inline(value: object) -> str:
    """tomli-w writes only whole documents, and breaks every list and table over several lines."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{toml_key(key)} = {inline(inner)}' for key, inner in value.items())}}}"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "none" if value is None else msgspec.json.encode(value).decode()


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else inline(name)
