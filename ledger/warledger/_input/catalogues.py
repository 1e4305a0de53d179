"""Catalogues from TOML, a spreadsheet, or BattleScribe's catalogue and game system files."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from warledger._input import files, scalars
from warledger._input.battlescribe.catalogue import read_items
from warledger._input.battlescribe.elements import parse_document
from warledger._input.collector import Collector
from warledger._input.columns import DETAILS, check_unknown_columns, header_recogniser, stats_of
from warledger._input.grid import grids, split
from warledger._input.shape import conform, loose_key, spellings
from warledger._values.names import suggestion
from warledger._values.sources import CatalogueSource
from warledger_rules.game import Game
from warledger_rules.values import Item, ItemKind

KEYS = ("name", "kind", "cost", "tags", "faction", "weapons", "shield", "range", "damage", "text", "aliases")
HEADERS = {"item": "name", "profile": "name", "model": "name", "category": "kind", "keywords": "tags"}
TABLES = ("item", *get_args(ItemKind))
RawItems = Iterator[tuple[str, object]]


def read_catalogue(
    source: CatalogueSource, game: Game, collector: Collector, known: Sequence[str]
) -> list[tuple[str, Item]]:
    """Each item, with where it came from. `known` are the names of those that the campaign has already."""
    raw: RawItems
    name = ""
    if files.is_file(source):
        content, name = files.read(source, collector.warn)
        if files.kind_of(content, name) == "table":
            raw = _from_table(content, name, game, collector)
        elif isinstance(root := parse_document(content, name), dict):
            raw = _from_document(root, name, collector)
        else:
            raw = iter(read_items(root, name, game, collector, known))
    elif isinstance(source, Mapping) and not spellings(TABLES).keys().isdisjoint(loose_key(str(key)) for key in source):
        raw = _from_document(source, name, collector)
    else:
        listed_items = source if isinstance(source, Sequence) else [source]
        raw = ((f"item {count}", item) for count, item in enumerate(listed_items, 1))
    items = [(where, item) for where, data in raw if (item := conform(data, Item, where, collector))]
    if not items and not collector.problems:
        raise files.input_error("there are no profiles or items in it", name)
    return items


def _from_document(tables: Mapping[str, Any], name: str, collector: Collector) -> RawItems:
    """As TOML has them: each row under [[weapon]], say, or under [[item]] with its own kind."""
    for key, rows in tables.items():
        if (table := spellings(TABLES).get(loose_key(str(key)))) is None:
            hint = suggestion(str(key), TABLES, list_up_to=9)
            collector.fail(f"there is no table called {scalars.shown(key)}.{hint}", name)
            continue
        for count, row in enumerate(rows if isinstance(rows, list | tuple) else [rows], 1):
            yield ", ".join(filter(None, (name, f"{table} {count}"))), _with_kind(row, table)


def _with_kind(row: object, table: str) -> object:
    if not isinstance(row, Mapping):
        return row
    keys = {loose_key(str(key)) for key in row}
    if "kind" in keys or "type" in keys:
        return row
    implied = "profile" if "stats" in keys else table
    return row if implied == "item" else {**row, "kind": implied}


def _from_table(content: files.Content, name: str, game: Game, collector: Collector) -> RawItems:
    for grid in grids(
        content, name, header_recogniser(KEYS, HEADERS | DETAILS, game), "Name, Kind and Cost", collector
    ):
        check_unknown_columns(grid, KEYS, "was left out", collector)
        if missing := [key.capitalize() for key in ("name", "cost") if key not in grid.columns]:
            raise files.input_error(f"there is no {missing[0]} column", grid.where)
        for row in grid.rows:
            with collector.at(row.where):
                item = {key: row.cells[key] for key in KEYS if key in row.cells}
                item |= {key: split(item[key]) for key in ("tags", "weapons", "aliases") if key in item}
                item = {key: value for key, value in item.items() if key != "shield" or not scalars.absent(value)}
                if stats := stats_of(row, grid, game):
                    item = {"kind": "profile", **item, "stats": stats}
                yield row.where, item
