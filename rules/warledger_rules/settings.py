"""Rule sets as plain data: the presets, checking, and changes in the form of JSON merge patches."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from warledger_rules.compiler.faults import faults
from warledger_rules.mechanisms import RosterNames
from warledger_rules.ruleset import RuleSet

PRESETS = ("warzone", "40k", "mordheim", "crusade", "necromunda")

PRESETS_FOLDER = Path(__file__).parent / "presets"

Patch = Mapping[str, Any]


@cache
def preset(name: str) -> RuleSet:
    return msgspec.toml.decode((PRESETS_FOLDER / f"{name}.toml").read_bytes(), type=RuleSet)


@cache
def any_roster() -> RosterNames:
    return msgspec.toml.decode((PRESETS_FOLDER / "any-roster.toml").read_bytes(), type=RosterNames)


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
