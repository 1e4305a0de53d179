"""Sheets and rules as TOML."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from warledger._values.sheets import ArmySheet, Report
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import as_data


def to_toml(thing: ArmySheet | Report | RuleSet) -> str:
    """The file that `enlist`, `battle` or `adopt_rules` would read this from."""
    data = as_data(thing) if isinstance(thing, RuleSet) else msgspec.to_builtins(thing, builtin_types=[dt.date])
    data = {key: value for key, value in data.items() if value or key not in ("counter", "trait", "table")}
    return "".join(_tables(data, "", sections=isinstance(thing, RuleSet))).lstrip("\n")


def _tables(data: dict[str, Any], path: str, *, sections: bool) -> Iterator[str]:
    """Laid out as people write these files, with a stat line on one line. tomli-w would give each stat its own."""

    def is_block(value: Any) -> bool:
        if isinstance(value, dict):
            has_tables = path != "trait." and any(isinstance(inner, dict) for inner in value.values())
            return sections and (path in ("", "table.") or has_tables)
        return not sections and isinstance(value, list | tuple) and bool(value) and isinstance(value[0], dict)

    data = {
        key: value for key, value in data.items() if sections or (key != "where" and (value != {} or key == "advances"))
    }
    for key, value in data.items():
        if key == "rows" and path.startswith("table."):
            yield "".join(["rows = [\n", *(f"    {_inline(_roll_first(row))},\n" for row in value), "]\n"])
        elif not is_block(value):
            yield f"{_key(key)} = {_inline(value)}\n"
    for key, value in data.items():
        name = f"{path}{_key(key)}"
        for table in ([value] if isinstance(value, dict) else value) if is_block(value) else ():
            yield f"\n[{name}]\n" if isinstance(value, dict) else f"\n[[{name}]]\n"
            yield from _tables(table, f"{name}.", sections=sections)


def _roll_first(row: dict[str, Any]) -> dict[str, Any]:
    return {key: row[key] for key in ("roll", "name") if key in row} | row


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _inline(key)


def _inline(value: object) -> str:
    import tomli_w

    if isinstance(value, dict):
        return (
            f"{{ {', '.join(f'{_key(key)} = {_inline(inner)}' for key, inner in value.items())} }}" if value else "{}"
        )
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"v": "-" if value is None else value}).removeprefix("v = ").rstrip("\n")
