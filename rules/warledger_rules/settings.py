"""Rule sets as plain data: the presets, checking, and changes in the form of JSON merge patches."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from warledger_rules import mechanism_faults
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import listed, name_key

PRESETS = ("warzone", "40k", "mordheim")
RESERVED = ("exp", "cost", "deaths", "rank", "name", "status", "equipment", "abilities", "weapons")

Patch = Mapping[str, Any]


@cache
def preset(name: str) -> RuleSet:
    return msgspec.toml.decode((Path(__file__).parent / "presets" / f"{name}.toml").read_bytes(), type=RuleSet)


def as_data(rules: RuleSet) -> dict[str, Any]:
    """The rule set as nested dicts and lists. Unset values are left out, since TOML cannot write them."""
    return patched({}, msgspec.json.decode(msgspec.json.encode(rules)))


def patched(data: Patch, patch: Patch) -> dict[str, Any]:
    """`data` with `patch` laid over it. Tables merge, anything else replaces, and None removes."""
    result = dict(data)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, Mapping):
            old = result.get(key)
            result[key] = patched(old if isinstance(old, Mapping) else {}, value)
        else:
            result[key] = value
    return result


def difference(old: Patch, new: Patch) -> dict[str, Any]:
    """The smallest patch that turns `old` into `new`."""
    patch: dict[str, Any] = {key: None for key in old if key not in new}
    for key, value in new.items():
        if isinstance(value, Mapping) and isinstance(old.get(key), Mapping):
            if inner := difference(old[key], value):
                patch[key] = inner
        elif value != old.get(key):
            patch[key] = value
    return patch


def without(patch: Patch, overriding: Patch) -> dict[str, Any]:
    """`patch` less every key that `overriding` sets."""
    rest = {}
    for key, value in patch.items():
        if key not in overriding:
            rest[key] = value
        elif isinstance(value, Mapping) and isinstance(overriding[key], Mapping):
            inner = without(value, overriding[key])
            # A table that was empty to begin with, such as a trait with no effect, still says that it exists.
            rest |= {key: inner} if inner or not value else {}
    return rest


def leaves(data: Patch, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value with its dotted key. A part of a key that has a dot or a quote in it goes in quotes."""
    for name, value in data.items():
        key = '"' + name.replace('"', '""') + '"' if "." in name or '"' in name else name
        if isinstance(value, Mapping):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def for_comparing(data: Patch) -> dict[str, Any]:
    """As `leaves`, with each row of a table by itself, under the results that it covers."""
    found: dict[str, Any] = {}
    for key, value in leaves(data):
        if key.startswith("table.") and key.endswith(".rows") and value:
            rows = ({**row} for row in value if isinstance(row, Mapping))
            found |= {f"{key.removesuffix('.rows')} {row.pop('roll', '')}": row for row in rows}
        else:
            found[key] = value
    return found


def changed(rules: RuleSet, patch: Patch) -> RuleSet:
    """The rule set after a change. Raises ValueError, naming the key, if the result makes no sense."""
    try:
        result = msgspec.convert(patched(as_data(rules), patch), RuleSet)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error
    for key, text in faults(result):
        raise ValueError(f"{key}: {text}")
    return result


def faults(rules: RuleSet) -> Iterator[tuple[str, str]]:
    """What types alone cannot catch, as (key, cause)."""
    used = [(f"buy.stat.{stat}", stat) for stat in rules.buy.stat]
    used += [(f"troop.cap.{stat}", stat) for stat in rules.troop.cap]
    thresholds: dict[int, str] = {}
    for name, rank in rules.troop.rank.items():
        used += [(f"troop.rank.{name}.bonus.{stat}", stat) for stat in rank.bonus]
        used += [(f"troop.rank.{name}.choose.{stat}", stat) for stat in rank.choose]
        if thresholds.setdefault(rank.exp, name) != name:
            yield f"troop.rank.{name}.exp", f"{thresholds[rank.exp]} begins at {rank.exp} Exp too"
        if rank.powers and not rules.troop.powers:
            yield f"troop.rank.{name}.powers", "troop.powers lists none to choose from"
    if thresholds and 0 not in thresholds:
        yield "troop.rank", "the first rank must begin at 0 Exp"
    if combat := rules.combat:
        used += [("combat.close-stat", combat.close_stat), ("combat.missile-stat", combat.missile_stat)]
        starts = [row.start for row in combat.defence]
        if starts != sorted(set(starts)):
            yield "combat.def", "each row's `from` must be higher than the one before"
        if combat.def_name in rules.stats:
            yield "combat.def-name", f"{combat.def_name} is already a stat"
    for key, stat in used:
        if stat not in rules.stats:
            yield key, f"{stat} is not a stat of this rule set, which has {listed(rules.stats, 'and')}"
    seen = set(RESERVED)
    for stat in rules.stats:
        if name_key(stat) in seen:
            yield f"stats.{stat}", "another figure already has that name"
        seen.add(name_key(stat))
    if (size := rules.club.battle_size) and size.least > size.most:
        yield "club.battle-size", "least is more than most"
    if (area := rules.area) and area.template_width >= area.template_length:
        yield "area.template-width", "it must be less than area.template-length"
    yield from mechanism_faults.faults(rules)
