"""Catalogues from TOML, a spreadsheet, or BattleScribe's catalogue and game system files."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from warledger._input import files, scalars
from warledger._input.battlescribe import Profile, number, points_text, profile_of, tidy, unprefixed
from warledger._input.collector import Collector
from warledger._input.columns import check_unknown, recogniser, stats_of
from warledger._input.grid import grids, split
from warledger._input.shape import conform, loose, spellings
from warledger._values.names import suggestion
from warledger._values.sources import CatalogueSource
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Item, name_key

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

KEYS = ("name", "kind", "cost", "tags", "faction", "weapons", "shield", "range", "damage", "text")
HEADERS = {"item": "name", "profile": "name", "model": "name", "category": "kind", "keywords": "tags"}
# What else a column, a key or a BattleScribe characteristic may be called.
DETAILS = {"parry": "shield", "parrybonus": "shield", "rng": "range", "dam": "damage", "dmg": "damage"}
DETAILS |= dict.fromkeys(("description", "notes", "rules", "special", "effect"), "text")
TABLES = ("item", "profile", "weapon", "equipment", "hsa")
Raw = Iterator[tuple[str, object]]


def read_catalogue(source: CatalogueSource, rules: RuleSet, collector: Collector) -> list[tuple[str, Item]]:
    """Each item, with where it came from."""
    raw: Raw
    name = ""
    if files.is_file(source):
        data, name = files.read(source)
        kind = files.kind_of(data, name)
        if kind == "xml":
            raw = _from_battlescribe(files.xml(data, name), name, rules, collector)
        elif kind == "table":
            raw = _from_table(data, name, rules, collector)
        else:
            raw = _from_tables(files.toml(data, name), name, collector)
    elif isinstance(source, Mapping) and not spellings(TABLES).keys().isdisjoint(loose(str(key)) for key in source):
        raw = _from_tables(source, name, collector)
    else:
        listed_items = source if isinstance(source, Sequence) else [source]
        raw = ((f"item {count}", item) for count, item in enumerate(listed_items, 1))
    items = [(where, item) for where, data in raw if (item := conform(data, Item, where, collector))]
    if not items and not collector.problems:
        raise files.refuse("there are no profiles or items in it", name)
    return items


def _from_tables(tables: Mapping[str, Any], name: str, collector: Collector) -> Raw:
    """As TOML has them: each row under [[weapon]], say, or under [[item]] with its own kind."""
    for key, rows in tables.items():
        if (table := spellings(TABLES).get(loose(str(key)))) is None:
            hint = suggestion(str(key), TABLES, list_up_to=9)
            collector.fail(f"there is no table called {scalars.shown(key)}.{hint}", name)
            continue
        for count, row in enumerate(rows if isinstance(rows, list | tuple) else [rows], 1):
            yield ", ".join(filter(None, (name, f"{table} {count}"))), _with_kind(row, table)


def _with_kind(row: object, table: str) -> object:
    if not isinstance(row, Mapping):
        return row
    keys = {loose(str(key)) for key in row}
    if "kind" in keys or "type" in keys:
        return row
    implied = "profile" if "stats" in keys else table
    return row if implied == "item" else {**row, "kind": implied}


def _from_table(data: bytes, name: str, rules: RuleSet, collector: Collector) -> Raw:
    for grid in grids(data, name, recogniser(KEYS, HEADERS | DETAILS, rules), "Name, Kind and Cost", collector):
        check_unknown(grid, KEYS, "was left out", collector)
        if missing := [key.capitalize() for key in ("name", "cost") if key not in grid.columns]:
            raise files.refuse(f"there is no {missing[0]} column", grid.where)
        for row in grid.rows:
            with collector.at(row.where):
                item = {key: row.cells[key] for key in KEYS if key in row.cells}
                item |= {key: split(item[key]) for key in ("tags", "weapons") if key in item}
                item = {key: value for key, value in item.items() if key != "shield" or not scalars.absent(value)}
                if stats := stats_of(row, grid, rules):
                    item = {"kind": "profile", **item, "stats": stats}
                yield row.where, item


class _Candidate(NamedTuple):
    """Something in a BattleScribe file that may be an item. `kind` is what a prefix of its name says, if anything."""

    title: str
    kind: str | None
    points: str | None
    profile: Profile | None


def _from_battlescribe(root: "Element", name: str, rules: RuleSet, collector: Collector) -> Raw:
    if root.tag not in ("catalogue", "gameSystem"):
        hint = ". Enlist it instead" if root.tag == "roster" else ""
        raise files.refuse(f"this is a <{root.tag[:40]}>, not a catalogue{hint}", name)
    faction = tidy(root.get("name")) if root.tag == "catalogue" else ""
    seen: dict[tuple[str, bool], dict[str, Any]] = {}  # By its name, and whether it is a profile.
    for candidate in _candidates(root, collector):
        where = f"{name}, {candidate.title}"
        item = _item(candidate, where, rules, collector) if candidate.title else None
        if item is None:
            continue
        is_profile = item["kind"] == "profile"
        if is_profile:
            item["faction"] = faction
        first = seen.setdefault((name_key(candidate.title), is_profile), item)
        if not first["cost"]:
            first["cost"] = item["cost"]
        elif item["cost"] and item["cost"] != first["cost"]:
            collector.warn(f"it costs both {first['cost']} and {item['cost']}. The first was taken", where)
    yield from ((f"{name}, {item['name']}", item) for item in seen.values())


def _candidates(root: "Element", collector: Collector) -> Iterator[_Candidate]:
    """Each entry with the profile that fits it best, and then the profiles that no entry has."""
    profiles = {element: profile_of(element) for element in root.iter("profile")}
    by_id = {element.get("id"): element for element in profiles}
    entries = [element for element in root.iter() if element.tag in ("selectionEntry", "entry")]
    unused = dict(profiles)
    for done, entry in enumerate(entries):
        collector.advance(done, len(entries))
        links = [by_id.get(link.get("targetId")) for link in entry.iterfind("infoLinks/infoLink")]
        held = [element for element in (*entry.iterfind("profiles/profile"), *links) if element is not None]
        title, kind = unprefixed(entry.get("name"))
        own = [one for one in held if profiles[one].is_model] or [one for one in held if profiles[one].is_weapon]
        own.sort(key=lambda element: name_key(profiles[element].name) != name_key(title))
        holds_models = entry.get("type") == "unit" and entry.findall(".//selectionEntry[@type='model']")
        if own and (kind or not holds_models):
            unused.pop(own[0], None)
            yield _Candidate(title, kind, points_text(entry), profiles[own[0]])
        elif kind or entry.get("type") not in ("unit", "model"):
            yield _Candidate(title, kind, points_text(entry), None)
    for profile in unused.values():
        if profile.is_model or profile.is_weapon:
            yield _Candidate(profile.name, None, None, profile)


def _details(weapon: Profile) -> dict[str, str]:
    """Its range, its damage and its text. Any other figures that it has go at the start of the text."""
    found: dict[str, str] = {}
    others = []
    for label, value in weapon.values:
        key = DETAILS.get(loose(label), loose(label))
        if scalars.absent(value) or key == "cost":
            continue
        if key in ("range", "damage", "text") and key not in found:
            found[key] = value
        else:
            others.append(f"{label} {value}")
    return found | {"text": ", ".join(filter(None, [*others, found.get("text")]))}


def _item(candidate: _Candidate, where: str, rules: RuleSet, collector: Collector) -> dict[str, Any] | None:
    """Takes the usable figure where an entry and its profile disagree, and says so."""
    title, kind, points, profile = candidate
    printed = next((value for key, value in profile.values if loose(key) == "cost"), None) if profile else None
    figures: list[Fraction] = []
    for owner, written in (("entry", points), ("profile", printed)):
        if (figure := number(written)) is not None and figure >= 0:
            figures.append(figure)
        elif written and (kind or profile):
            collector.warn(f'its {owner} gives a cost of "{written[:40]}", which is not usable', where)
    cost = next((round(figure) for figure in figures if figure), 0)
    if len(set(figures)) > 1:
        collector.warn(f"its entry costs {figures[0]} and its profile {figures[1]}. {cost} was taken", where)
    if not figures and (points or printed) and (kind or profile):
        collector.warn("it has no usable cost, and was left out", where)
        return None
    if profile is None:
        if kind == "profile":
            collector.warn("its profile is not in this file, so it was left out", where)
            return None
        return {"name": title, "kind": kind or "equipment", "cost": cost} if kind or cost else None
    if name_key(profile.name) != name_key(title) and suggestion(profile.name, [title], cutoff=0.8):
        collector.warn(f'its profile is spelled "{profile.name}". The entry\'s name was taken', where)
    if profile.is_weapon:
        return {
            "name": title,
            "kind": kind if kind in ("equipment", "hsa") else "weapon",
            "cost": cost,
            **_details(profile),
        }
    stats, others = profile.stats(rules)
    texts = {key: value for key, value in others.items() if not scalars.LOOKS_LIKE_DATE.fullmatch(value)}
    return {"name": title, "kind": "profile", "cost": cost, "stats": {**dict.fromkeys(rules.stats), **stats, **texts}}
