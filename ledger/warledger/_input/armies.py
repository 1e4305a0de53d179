"""Army lists from TOML, a spreadsheet or a roster."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from warledger._input import files, scalars
from warledger._input.battlescribe.elements import parse_document
from warledger._input.battlescribe.roster import read_roster
from warledger._input.collector import Collector
from warledger._input.columns import check_unknown_columns, header_recogniser, stats_of
from warledger._input.grid import Grid, Row, grids, split
from warledger._input.shape import conform, loose_key
from warledger._values.sheets import CAREER_FIELDS, HOLDINGS_FIELDS, ArmySheet
from warledger._values.sources import ArmySource
from warledger_rules.game import Game
from warledger_rules.values import name_key

ARMY_KEYS = ("player", "faction", "stash_weapons", "stash_equipment")
CAREER_KEYS: tuple[str, ...] = ("rank", "open_choices", "surcharge", "adjustment", "status", "survivor", *CAREER_FIELDS)
CAREER_KEYS += ("rolls", "promotions", *HOLDINGS_FIELDS)
ARMY_CAREER_KEYS = ("note", "rolls", *HOLDINGS_FIELDS)
COUNTS = ("totals", "bought")  # Each is a list such as "goals=3; tackles=2".
UNIT_KEYS = ("kind", "exp", "deaths", "note", "abilities", "powers", "choices", "stats_are", "extra_cost")
MODEL_KEYS = (
    "count",
    "cost",
    "profile",
    "shield",
    "weapons",
    "equipment",
    "advances",
    "specialist",
    "ordinary_equipment",
)
KEYS = ("army", "unit", "model", "name", *ARMY_KEYS, *UNIT_KEYS, *MODEL_KEYS)
LISTS: tuple[str, ...] = ("weapons", "equipment", "ordinary_equipment", "abilities", "powers", "choices", "advances")
LISTS += ("unit traits", "army traits", "unit open_choices", "stash_weapons", "stash_equipment")
LISTS += ("unit rolls", "unit reminders", "army rolls", "army reminders")
LISTS += tuple(f"{owner} {key}" for owner in ("unit", "army") for key in ("pending", *COUNTS))
HEADERS = {"armyname": "army", "unitname": "unit", "squad": "unit", "modelname": "model", "models": "count"}
# A player's own sheet may well have a Rank or a Status that means something else.
HEADERS |= {loose_key(f"career {key}"): f"unit {key}" for key in CAREER_KEYS}
HEADERS |= {loose_key(f"army {key}"): f"army {key}" for key in ARMY_CAREER_KEYS}
NO_ADVANCES = "no advances"
MOST_UNITS, MOST_KINDS = 2000, 200


class Armies(NamedTuple):
    sheets: list[ArmySheet]
    is_a_roster: bool


def read_armies(source: ArmySource, game: Game, collector: Collector) -> Armies:
    name, is_a_roster = "", False
    found: Sequence[object]
    if files.is_file(source):
        content, name = files.read(source, collector.warn)
        if files.kind_of(content, name) == "table":
            found = _from_table(content, name, game, collector)
        elif isinstance(root := parse_document(content, name), dict):
            found = [root]
        else:
            found, is_a_roster = [read_roster(root, name, game, collector)], True
    else:
        found = source if isinstance(source, Sequence) else [source]
    return Armies([sheet for army in found if (sheet := conform(army, ArmySheet, name, collector))], is_a_roster)


def _from_table(content: files.Content, name: str, game: Game, collector: Collector) -> list[dict[str, Any]]:
    armies: dict[str, dict[str, Any]] = {}
    rule_columns = _rule_columns(game)
    recognise = header_recogniser(
        KEYS, HEADERS | {loose_key(header): key for header, key in rule_columns.items()}, game
    )
    army_keys = (
        *ARMY_KEYS,
        *(f"army {key}" for key in ARMY_CAREER_KEYS),
        *(key for key in dict.fromkeys(rule_columns.values()) if key.startswith("army ")),
    )
    for grid in grids(content, name, recognise, "Unit, Model, Count, Cost and the stats", collector):
        check_unknown_columns(grid, KEYS, "is kept as a text stat", collector)
        if not grid.columns & {"unit", "name", "model"}:
            raise files.input_error("there is no Unit column", grid.where)
        if {"Status", "Rank"} <= set(grid.unknown) and {"kind", "deaths", "abilities", "model"} <= grid.columns:
            text = "this is an exported roster, whose figures have moved on. To move an army, export it as an army"
            raise files.input_error(text, grid.where)
        army_name = grid.title or Path(name).stem
        unit: dict[str, Any] | None = None
        for row in _without_headings(grid, collector):
            with collector.at(row.where):
                if "army" in row.cells:
                    named = scalars.name(row.cells["army"])
                    army_name, unit = named, unit if _key(named) == _key(army_name) else None
                blank = {"name": army_name, "unit": {}, "where": row.where}
                army = armies.setdefault(_key(army_name), blank)
                _set_once(army, row, army_keys, collector)
                if row.cells.keys() - {"army", *army_keys}:
                    unit = _add_row(army["unit"], unit, row, grid, game, collector)
                    _set_once(unit, row, [key for key in row.cells if key.startswith("unit ")], collector)
            if unit and len(unit["model"]) > MOST_KINDS:
                raise files.input_error(
                    f"{unit['name']} has more than the limit of {MOST_KINDS} kinds of model", row.where
                )
            if len(armies.get(_key(army_name), {}).get("unit", ())) > MOST_UNITS:
                raise files.input_error(f"{army_name} has more than the limit of {MOST_UNITS:,} units", row.where)
    if not armies:
        raise files.input_error("there are no rows under the header", name)
    return [
        _nest_rule_columns(army | {"unit": [*map(_nest_rule_columns, army["unit"].values())]})
        for army in armies.values()
    ]


def _without_headings(grid: Grid, collector: Collector) -> Iterator[Row]:
    """A row that has only an Army may name one for the rows below, or be a heading such as HEROES."""
    named = {_key(str(row.cells["army"])) for row in grid.rows if "army" in row.cells and len(row.cells) > 1}
    for row in grid.rows:
        if row.cells.keys() == {"army"} and _key(str(row.cells["army"])) not in named:
            alone = scalars.shown(row.cells["army"])
            if named:
                collector.warn(
                    f"{alone} looks like a heading, and was skipped. If it is an army, give its Player", row.where
                )
                continue
            collector.warn(
                f"{alone} was taken as the army of the rows below it. If it is a heading, remove it", row.where
            )
        yield row


def _rule_columns(game: Game) -> dict[str, str]:
    """The headers that mean something only under these rules, and for each its owner and key, such as "army gold"."""
    found = {name: f"{counter.of} {name}" for name, counter in game.counters.items()}
    if game.traits:
        found |= {"Traits": "unit traits", "Trait": "unit traits", "Army traits": "army traits"}
    return found | ({"Misses": "unit misses"} if game.traits or game.tables else {})


def _nest_rule_columns(data: dict[str, Any]) -> dict[str, Any]:
    """An army or a unit, with what came from those columns under the keys of its TOML file."""
    found = {key: value for key, value in data.items() if " " not in key}
    for key, value in data.items():
        if name := key.partition(" ")[2]:
            table = found if name in ("traits", "misses", "note", *CAREER_KEYS) else found.setdefault("counters", {})
            table[name] = (
                dict(item.rpartition("=")[::2] for item in value) if name in COUNTS and table is found else value
            )
    return found


def _add_row(
    units: dict[str, dict[str, Any]],
    last: dict[str, Any] | None,
    row: Row,
    grid: Grid,
    game: Game,
    collector: Collector,
) -> dict[str, Any]:
    """A row with no unit's name continues the unit above it."""
    unit_column = next(column for column in ("unit", "name", "model") if column in grid.columns)
    unit = last
    if unit_column in row.cells:
        name = scalars.name(row.cells[unit_column])
        unit = units.setdefault(_key(name), {"name": name, "model": [], "where": row.where})
    if unit is None:
        raise files.input_error("the row names no unit", row.where)
    _set_once(unit, row, UNIT_KEYS, collector)
    model = {key: _cell(row, key) for key in MODEL_KEYS if not scalars.absent(row.cells.get(key))}
    if "count" in row.cells and "count" not in model:
        collector.warn(f"its count is {scalars.shown(row.cells['count'])}, which was taken as 1", row.where)
    if str(row.cells.get("advances")).lower() == NO_ADVANCES:
        model["advances"] = {}
    if "cost" in model and re.search(r"total|\bsum\b|\ball\b", grid.labels["cost"], re.IGNORECASE):
        each, rest = divmod(scalars.whole(model["cost"]), count := scalars.whole(model.get("count", 1), 1))
        if rest:
            raise files.input_error(f"a total of {model['cost']} cannot be shared by {count} models", row.where)
        model["cost"] = each
    if (stats := stats_of(row, grid, game)) or model or unit_column == "model" or "model" in row.cells:
        called = row.cells.get("model") or row.cells.get("name") or model.get("profile") or unit["name"]
        others = {label: cell for label, cell in row.others.items() if not scalars.absent(cell)}
        unit["model"].append({**model, "name": called, "stats": stats, "other_stats": others, "where": row.where})
    return unit


def _key(name: str) -> str:
    """A stray full stop on one of its rows does not make a second unit or army."""
    return name_key(name).rstrip(" .,;:")


def _cell(row: Row, key: str) -> object:
    return split(row.cells[key]) if key in LISTS else row.cells[key]


def _set_once(whole: dict[str, Any], row: Row, keys: Sequence[str], collector: Collector) -> None:
    """What belongs to a whole unit or army may be on any of its rows, or on all, but must not differ."""
    for key in keys:
        if not scalars.absent(row.cells.get(key)):
            value = _cell(row, key)
            first = whole.setdefault(key, value)
            if name_key(str(first)).removesuffix(".0") != name_key(str(value)).removesuffix(".0"):
                text = f"{whole['name']} has {key.split(' ', 1)[-1]} {scalars.shown(value)} here and {scalars.shown(first)} above"
                collector.fail(text, row.where)
