"""Changes to the rules and to the catalogue."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._decide import profiles
from warledger._engine.deciding import Context
from warledger._engine.evolve import item_key
from warledger._input.rulesets import RulesSource, checked, nested, read_rules, respelled
from warledger._values.errors import InputError
from warledger_rules.factions import near_factions
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import Patch, as_data, difference, patched
from warledger_rules.values import Item


def _affected(context: Context, *, from_start: bool) -> list[dict[str, Any]]:
    """Every version of the rules that the change would be laid over."""
    versions = [rules for _, rules, _ in context.world.rule_sets.past[""]]
    return [as_data(rules) for rules in (versions if from_start else [context.rules])]


def set_rules(context: Context, settings: Mapping[str, Any], *, from_start: bool) -> list[ev.Event]:
    if not settings:
        raise InputError("no setting was given")
    current = as_data(context.rules)
    typed = respelled(nested(settings), current)
    wanted = as_data(checked(patched(current, typed), ""))
    changes = _as_stored(typed, wanted, current)
    if not context.amending and all(
        patched(data, changes) == data for data in _affected(context, from_start=from_start)
    ):
        return []
    _warn_of_near_factions(context, checked(wanted, ""))
    return [ev.RulesChanged(changes, from_start)]


def _warn_of_near_factions(context: Context, rules: RuleSet) -> None:
    for army in context.armies():
        known = set(near_factions(context.rules, army.faction))
        for note in near_factions(rules, army.faction):
            if note not in known:
                context.warn(note.text, army.name, note.rule)


def _as_stored(typed: Patch, wanted: Patch, current: Patch, path: str = "") -> dict[str, Any]:
    """The keys that were typed, with the values that they were read as. A new table is stored whole."""
    changes: dict[str, Any] = {}
    for key, value in respelled(typed, {**current, **wanted}).items():
        if key not in wanted and key not in current:
            raise InputError(f"{path}{key} is not set, so it cannot be removed")
        if isinstance(value, Mapping) and all(isinstance(data.get(key), Mapping) for data in (wanted, current)):
            changes[key] = _as_stored(value, wanted[key], current[key], f"{path}{key}.")
        else:
            changes[key] = wanted.get(key)
    return changes


def adopt_rules(context: Context, source: RulesSource, *, from_start: bool) -> list[ev.Event]:
    wanted = as_data(rules := read_rules(source, context.rules))
    _warn_of_near_factions(context, rules)
    changes: dict[str, Any] = {}
    for data in _affected(context, from_start=from_start):
        changes = _joined(changes, difference(data, wanted))
    return [ev.RulesChanged(changes, from_start)] if changes else []


def _joined(one: Patch, other: Patch) -> dict[str, Any]:
    both = {
        key for key in one.keys() & other.keys() if isinstance(one[key], Mapping) and isinstance(other[key], Mapping)
    }
    return {**one, **other, **{key: _joined(one[key], other[key]) for key in both}}


def catalogue(context: Context, items: Sequence[tuple[str, Item]]) -> list[ev.Event]:
    """All of an import is stored unless none of it is new, so that undoing another import takes none of it away."""
    found: dict[str, tuple[str, Item]] = {}
    for where, item in items:
        with context.at(where):
            if item.kind == "profile":
                item = _profile(context, item, where)
            elif item.stats:
                raise InputError(f"{item.name} has stats, so its kind should be profile")
            first_place, first = found.setdefault(item_key(item), (where, item))
            if first != item:
                raise InputError(f"{item.name} is also at {first_place}, with other figures")
    held = {} if context.amending else context.world.items.now
    changed = any(held.get(key) != item for key, (_, item) in found.items())
    return [ev.ItemsCatalogued(tuple(item for _, item in found.values()))] if changed else []


def _profile(context: Context, item: Item, where: str) -> Item:
    own = {name: value for name, value in item.stats.items() if context.rules.stat(name)}
    others = {name: str(value) for name, value in item.stats.items() if name not in own and value is not None}
    if any(problem.where.startswith(f"{where},") for problem in context.problems):
        return item
    return replace(item, stats=profiles.complete(context, profiles.known_stats(context, own, where)) | others)
