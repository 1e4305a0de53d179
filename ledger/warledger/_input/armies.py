"""Army lists from TOML, a spreadsheet or a roster."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from warledger._input import files, scalars
from warledger._input.collector import Collector
from warledger._input.columns import check_unknown, recogniser, stats_of
from warledger._input.grid import Grid, Row, grids, split
from warledger._input.rosters import read_roster
from warledger._input.shape import conform, loose
from warledger._values.sheets import ArmySheet
from warledger._values.sources import ArmySource
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import name_key

ARMY_KEYS = ("player", "faction")
UNIT_KEYS = ("kind", "exp", "deaths", "note", "abilities", "powers", "choices", "stats_are")
MODEL_KEYS = ("count", "cost", "profile", "shield", "weapons", "equipment", "advances", "specialist")
KEYS = ("army", "unit", "model", "name", *ARMY_KEYS, *UNIT_KEYS, *MODEL_KEYS)
LISTS = ("weapons", "equipment", "abilities", "powers", "choices", "advances", "unit traits", "army traits")
HEADERS = {"armyname": "army", "unitname": "unit", "squad": "unit", "modelname": "model", "models": "count"}


def read_armies(source: ArmySource, rules: RuleSet, collector: Collector) -> list[ArmySheet]:
    name = ""
    if files.is_file(source):
        data, name = files.read(source)
        kind = files.kind_of(data, name)
        found: Sequence[object]
        if kind == "xml":
            found = [read_roster(files.xml(data, name), name, rules, collector)]
        elif data.lstrip()[:40].replace(b" ", b"").replace(b"\n", b"").startswith(b'{"'):
            raise files.refuse("this is JSON. Export the roster as .ros or .rosz instead", name)
        elif kind == "table":
            found = _from_table(data, name, rules, collector)
        else:
            found = [files.toml(data, name)]
    else:
        found = source if isinstance(source, Sequence) else [source]
    return [sheet for army in found if (sheet := conform(army, ArmySheet, name, collector))]


def _from_table(data: bytes, name: str, rules: RuleSet, collector: Collector) -> list[dict[str, Any]]:
    armies: dict[str, dict[str, Any]] = {}
    of_the_rules = _columns_of(rules)
    recognise = recogniser(KEYS, HEADERS | {loose(header): key for header, key in of_the_rules.items()}, rules)
    army_keys = (*ARMY_KEYS, *(key for key in dict.fromkeys(of_the_rules.values()) if key.startswith("army ")))
    for grid in grids(data, name, recognise, "Unit, Model, Count, Cost and the stats", collector):
        check_unknown(grid, KEYS, "is kept as a text stat", collector)
        if not grid.columns & {"unit", "name", "model"}:
            raise files.refuse("there is no Unit column", grid.where)
        if {"Status", "Rank"} <= set(grid.unknown) and {"kind", "deaths", "abilities", "model"} <= grid.columns:
            text = "this is an exported roster, whose figures have moved on. To move an army, export it as an army"
            raise files.refuse(text, grid.where)
        army_name = grid.title or Path(name).stem
        unit: dict[str, Any] | None = None
        for row in grid.rows:
            with collector.at(row.where):
                if "army" in row.cells:
                    named = scalars.name(row.cells["army"])
                    army_name, unit = named, unit if _key(named) == _key(army_name) else None
                blank = {"name": army_name, "unit": [], "where": row.where}
                army = armies.setdefault(_key(army_name), blank)
                _agree(army, row, army_keys, collector)
                if row.cells.keys() - {"army", *army_keys}:
                    unit = _add_row(army["unit"], unit, row, grid, rules, collector)
                    _agree(unit, row, [key for key in row.cells if key.startswith("unit ")], collector)
    if not armies:
        raise files.refuse("there are no rows under the header", name)
    return [_with_holdings(army | {"unit": [*map(_with_holdings, army["unit"])]}) for army in armies.values()]


def _columns_of(rules: RuleSet) -> dict[str, str]:
    """The headers that mean something only under these rules, and for each its owner and key, such as "army gold"."""
    found = {name: f"{counter.of} {name}" for name, counter in rules.counter.items()}
    if rules.trait:
        found |= {"Traits": "unit traits", "Trait": "unit traits", "Army traits": "army traits"}
    return found | ({"Misses": "unit misses"} if rules.trait or rules.table else {})


def _with_holdings(data: dict[str, Any]) -> dict[str, Any]:
    """An army or a unit, with what came from those columns under the keys of its TOML file."""
    found = {key: value for key, value in data.items() if " " not in key}
    for key, value in data.items():
        if name := key.partition(" ")[2]:
            table = found if name in ("traits", "misses") else found.setdefault("counters", {})
            table[name] = value
    return found


def _add_row(
    units: list[dict[str, Any]], last: dict[str, Any] | None, row: Row, grid: Grid, rules: RuleSet, collector: Collector
) -> dict[str, Any]:
    """A row with no unit's name continues the unit above it."""
    unit_column = next(column for column in ("unit", "name", "model") if column in grid.columns)
    unit = last
    if unit_column in row.cells:
        name = scalars.name(row.cells[unit_column])
        if unit is None or _key(unit["name"]) != _key(name):
            unit = next((other for other in units if _key(other["name"]) == _key(name)), None)
        if unit is None:
            units.append(unit := {"name": name, "model": [], "where": row.where})
    if unit is None:
        raise files.refuse("the row names no unit", row.where)
    _agree(unit, row, UNIT_KEYS, collector)
    model = {key: _cell(row, key) for key in MODEL_KEYS if not scalars.absent(row.cells.get(key))}
    if "cost" in model and re.search(r"total|\bsum\b|\ball\b", grid.labels["cost"], re.IGNORECASE):
        each, rest = divmod(scalars.whole(model["cost"]), count := scalars.whole(model.get("count", 1), 1))
        if rest:
            raise files.refuse(f"a total of {model['cost']} cannot be shared by {count} models", row.where)
        model["cost"] = each
    if (stats := stats_of(row, grid, rules)) or model or unit_column == "model" or "model" in row.cells:
        called = row.cells.get("model") or row.cells.get("name") or model.get("profile") or unit["name"]
        others = {label: cell for label, cell in row.others.items() if not scalars.absent(cell)}
        unit["model"].append({**model, "name": called, "stats": stats, "other_stats": others, "where": row.where})
    return unit


def _key(name: str) -> str:
    """A stray full stop on one of its rows does not make a second unit or army."""
    return name_key(name).rstrip(" .,;:")


def _cell(row: Row, key: str) -> object:
    return split(row.cells[key]) if key in LISTS else row.cells[key]


def _agree(whole: dict[str, Any], row: Row, keys: Sequence[str], collector: Collector) -> None:
    """What belongs to a whole unit or army may be on any of its rows, or on all, but must not differ."""
    for key in keys:
        if not scalars.absent(row.cells.get(key)):
            value = _cell(row, key)
            first = whole.setdefault(key, value)
            if name_key(str(first)).removesuffix(".0") != name_key(str(value)).removesuffix(".0"):
                text = f"{whole['name']} has {key.split(' ', 1)[-1]} {scalars.shown(value)} here and {scalars.shown(first)} above"
                collector.fail(text, row.where)
