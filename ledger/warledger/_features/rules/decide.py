"""From changes of the rules and of the catalogue to their events, and back."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from warledger import _clock, actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.armies import profiles
from warledger._input.catalogues import read_catalogue
from warledger._input.rulesets import checked, nested, read_rules, respelled
from warledger._values.errors import InputError
from warledger_rules import counters
from warledger_rules.compiler import game_of
from warledger_rules.factions import near_factions
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import Patch, as_data, difference, patched
from warledger_rules.values import Item, ItemKind, item_key, listed


def _affected(context: Context, *, from_start: bool) -> Iterator[dict[str, Any]]:
    """Every version of the rules that the change would be laid over."""
    versions = context.world.every_rule_set() if from_start else [context.rules]
    return map(as_data, versions)


def _set_rules(context: Context, action: actions.SetRules) -> list[ev.Event]:
    if not action.settings:
        raise InputError("no setting was given")
    current = as_data(context.rules)
    typed = respelled(nested(action.settings), current)
    rules = checked(patched(current, typed), "")
    # In this form of the current rules, a setting that is unset is there, as None.
    changes = _as_stored(typed, as_data(rules), msgspec.to_builtins(context.rules))
    versions = _affected(context, from_start=action.from_start)
    _warn_of_changes_to_come(context, changes)
    if not context.amending and all(patched(data, changes) == data for data in versions):
        return []
    _warn_of_near_factions(context, rules)
    _warn_of_lost_counters(context, rules)
    return [_change(context, changes, from_start=action.from_start)]


def _change(context: Context, changes: Patch, *, from_start: bool) -> ev.RulesChanged:
    if from_start and context.when:
        raise InputError("a change applies from the start or from a date, not both")
    return ev.RulesChanged(changes, from_start)


def _keys(changes: Patch, path: str = "") -> set[str]:
    """Each setting in full, such as exp.victory."""
    keys = set()
    for key, value in changes.items():
        keys |= _keys(value, f"{path}{key}.") if isinstance(value, Mapping) else {f"{path}{key}"}
    return keys


def _warn_of_changes_to_come(context: Context, changes: Patch) -> None:
    """One that is waiting for its day will replace what is set now."""
    for slot in context.projection.order.future_rule_changes(_clock.now()):
        is_later = slot.date and (context.date is None or context.date < slot.date)
        is_being_amended = context.amending and context.amending.record.id == slot.id
        waiting = slot.events[0] if slot.events else None
        shared = _keys(changes) & _keys(waiting.changes) if isinstance(waiting, ev.RulesChanged) else ()
        if shared and is_later and not is_being_amended:
            context.warn(f"#{slot.ref} changes {listed(sorted(shared), 'and')} again from {slot.date}")


def _warn_of_near_factions(context: Context, rules: RuleSet) -> None:
    for army in context.armies():
        known = set(near_factions(context.game, army.faction))
        for note in near_factions(game_of(rules), army.faction):
            if note not in known:
                context.warn(note.text, army.name, note.rule)


def _warn_of_lost_counters(context: Context, rules: RuleSet) -> None:
    kept = (*rules.counter, *counters.renamed(context.game, game_of(rules)))
    for name in (name for name in context.rules.counter if name not in kept and context.armies()):
        context.warn(
            f"The rules no longer have {name}, so all that anyone holds of it goes", rule=counters.rule_id(name)
        )


def _as_stored(typed: Patch, wanted: Patch, current: Patch, path: str = "") -> dict[str, Any]:
    """The keys that were typed, with the values that they were read as. A new table is stored whole."""
    changes: dict[str, Any] = {}
    for key, value in respelled(typed, {**current, **wanted}).items():
        # A counter, a trait or a table leaves out what is at its default, so a value may be in neither.
        if key not in wanted and key not in current and value is None:
            raise InputError(f"{path}{key} is not set, so it cannot be removed")
        if isinstance(value, Mapping) and all(isinstance(data.get(key), Mapping) for data in (wanted, current)):
            changes[key] = _as_stored(value, wanted[key], current[key], f"{path}{key}.")
        else:
            changes[key] = wanted.get(key)
    return changes


def _adopt_rules(context: Context, action: actions.AdoptRules) -> list[ev.Event]:
    rules = read_rules(action.source, context.rules)
    _warn_of_near_factions(context, rules)
    _warn_of_lost_counters(context, rules)
    changes: dict[str, Any] = {}
    for data in _affected(context, from_start=action.from_start):
        changes = _joined(changes, difference(data, as_data(rules)))
    if context.amending and not changes:
        raise InputError("those are the rules as they were before that change", hint="Undo it instead.")
    _warn_of_changes_to_come(context, changes)
    return [_change(context, changes, from_start=action.from_start)] if changes else []


def _joined(one: Patch, other: Patch) -> dict[str, Any]:
    joined = {**one, **other}
    for key in one.keys() & other.keys():
        if isinstance(one[key], Mapping) and isinstance(other[key], Mapping):
            joined[key] = _joined(one[key], other[key])
    return joined


def _back_to_set_rules(_context: Context, events: tuple[ev.RulesChanged]) -> actions.SetRules:
    return actions.SetRules(events[0].changes, events[0].from_start)


def _import_catalogue(context: Context, action: actions.ImportCatalogue) -> list[ev.Event]:
    """All of an import is stored unless none of it is new, so that undoing another import takes none of it away."""
    items: dict[str, Item] = {}
    places: dict[str, str] = {}
    for where, typed in read_catalogue(
        action.source, context.game, context, context.catalogue.names(*get_args(ItemKind))
    ):
        with context.at(where):
            if typed.stats and typed.kind != "profile":
                raise InputError(f"{typed.name} has stats, so its kind should be profile")
            item = _profile(context, typed, where) if typed.kind == "profile" else _with_a_known_price(context, typed)
            first_place = places.setdefault(item_key(item), where)
            if items.setdefault(item_key(item), item) != item:
                raise InputError(f"{item.name} is also at {first_place}, with other figures")
    held = {} if context.amending else context.world.items.now
    is_any_new = any(held.get(key) != item for key, item in items.items())
    return [ev.ItemsCatalogued(tuple(items.values()))] if is_any_new else []


def _with_a_known_price(context: Context, item: Item) -> Item:
    """Gear that comes free with some model keeps the price that another catalogue has given it."""
    known = context.catalogue.item(item.name) if item.unpriced else None
    return replace(item, cost=known.cost, unpriced=known.unpriced) if known else item


def _profile(context: Context, item: Item, where: str) -> Item:
    if context.has_problem_inside(where):
        return item
    own = {name: value for name, value in item.stats.items() if context.game.stat(name)}
    others = {name: str(value) for name, value in item.stats.items() if name not in own and value is not None}
    return replace(item, stats=profiles.with_every_stat(context, profiles.known_stats(context, own, where)) | others)


def _back_to_import(_context: Context, events: tuple[ev.ItemsCatalogued]) -> actions.ImportCatalogue:
    return actions.ImportCatalogue(events[0].items)


DECISIONS = Decisions(
    {
        actions.SetRules: ActionType(_set_rules, ("rules",)),
        actions.AdoptRules: ActionType(_adopt_rules, ("rules",)),
        actions.ImportCatalogue: ActionType(_import_catalogue, ("catalogue",)),
    },
    {ev.RulesChanged: _back_to_set_rules, ev.ItemsCatalogued: _back_to_import},
)
