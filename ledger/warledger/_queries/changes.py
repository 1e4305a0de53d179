"""Before and after, figure by figure."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress
from operator import is_not
from typing import Any, TypeVar

import msgspec

from warledger._engine.evolve import item_key
from warledger._engine.projection import Projection, Trial
from warledger._values.history import Change
from warledger._values.state import Army, Battle, State, Unit
from warledger_rules.ruleset import RuleSet
from warledger_rules.settings import as_data, leaves
from warledger_rules.values import Item

T = TypeVar("T")
Figures = Mapping[str, Any]


def _plain(value: object) -> int | str | None:
    if value is None or type(value) in (int, str):
        return value  # type: ignore[return-value]
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return msgspec.json.encode(value).decode().strip('"')


def _moved(subject: str, thing: str | None, sides: Iterable[Figures], model: str | None = None) -> Iterator[Change]:
    old, new = sides
    for figure in {**new, **old}:
        if old.get(figure) != new.get(figure):
            yield Change(subject, figure, _plain(old.get(figure)), _plain(new.get(figure)), model, thing)


def _came_or_went(subject: str, kind: str, about: str, thing: str | None, *, came: bool) -> Change:
    return Change(subject, kind, None if came else about, about if came else None, None, thing)


def _fields(thing: object, *names: str) -> dict[str, Any]:
    return {name: getattr(thing, name) for name in names}


def unit_changes(old: Unit | None, new: Unit | None) -> Iterator[Change]:
    if old is None or new is None:
        for unit in filter(None, (old, new)):
            about = f"{unit.kind}, {unit.cost} points" + f", {unit.exp} Exp" * bool(unit.exp)
            model = unit.models[0]
            if raised := [f"{stat} {value}" for stat, value in model.stats.items() if model.raised(stat)]:
                about += f", now {', '.join(raised)}"
            yield _came_or_went(unit.name, "unit", about, unit.id, came=old is None)
        return
    for figure in ("name", "kind", "exp", "rank", "deaths", "cost", "status", "equipment", "abilities"):
        if (before := getattr(old, figure)) != (after := getattr(new, figure)):
            yield Change(new.name, figure, _plain(before), _plain(after), None, new.id)
    if len(old.choices) != len(new.choices):
        yield Change(new.name, "open choices", len(old.choices), len(new.choices), None, new.id)
    if old.models is not new.models:
        olds, news = ({model.id: model for model in unit.models} for unit in (old, new))
        for key, model in (olds | news).items():
            shown = ("count", "weapons", "shield", *["name"] * (new.kind == "troop"))
            sides = [{**m[key].stats, **_fields(m[key], *shown)} if key in m else {} for m in (olds, news)]
            yield from _moved(new.name, new.id, sides, model.name if len(new.models) > 1 else None)


def _army_changes(old: Army | None, new: Army | None) -> Iterator[Change]:
    if old and new:
        yield from _moved(new.name, new.id, (_fields(army, "name", "faction", "player") for army in (old, new)))
    elif army := old or new:
        yield _came_or_went(army.name, "army", "army", army.id, came=old is None)


def _scoring_changes(old: Battle, new: Battle) -> Iterator[Change]:
    """Whose battle it was, and what the same result is worth. Another result shows as that."""
    before = {army.id: (army, side) for side in old.sides for army in side.armies}
    for side in new.sides:
        for army in (army for army in side.armies if army.id in before):
            was, old_side = before[army.id]
            if was.player_id != army.player_id:
                yield Change(new.name, "player", was.player, army.player, army.name, new.id)
            if (old.status, old_side.won) == (new.status, side.won) and old_side.league_points != side.league_points:
                yield Change(new.name, "league points", old_side.league_points, side.league_points, army.name, new.id)


def _battle_changes(old: Battle | None, new: Battle | None) -> Iterator[Change]:
    if not (old and new):
        for battle in filter(None, (old, new)):
            yield _came_or_went(battle.name, "battle", battle.result, battle.id, came=old is None)
        return
    if old.sides != new.sides or (old.name, old.date, old.points) != (new.name, new.date, new.points):
        yield from _moved(new.name, new.id, (_fields(b, "name", "date", "points", "result") for b in (old, new)))
    if old.sides != new.sides:
        yield from _scoring_changes(old, new)
    before = {line.unit.id: line for line in old.units}
    for line in new.units:
        was = before.get(line.unit.id)
        if was and (was.wounds, was.lost, was.health) != (line.wounds, line.lost, line.health):
            tallies = [
                {"wounds inflicted": side.wounds, "models lost": sum(side.lost.values())} for side in (was, line)
            ]
            for tally, side in zip(tallies, (was, line), strict=True):
                tally["Wounds left"] = sum(map(sum, side.health.values()))
            yield from _moved(new.name, new.id, tallies, line.unit.name)


def _rule_changes(old: RuleSet | None, new: RuleSet | None) -> Iterator[Change]:
    if old and new:
        yield from _moved("Rules", None, (dict(leaves(as_data(rules))) for rules in (old, new)))


def _item_changes(old: Item | None, new: Item | None) -> Iterator[Change]:
    if old and new:
        sides = ({**item.stats, **_fields(item, "kind", "cost", "tags", "weapons")} for item in (old, new))
        yield from _moved(new.name, None, sides)
    elif item := old or new:
        about = f"{item.kind}, {item.cost} points"
        yield _came_or_went(item.name, "item", about, None, came=old is None)


def _each(
    compare: Callable[[T | None, T | None], Iterable[Change]],
    old: Mapping[str, T | None],
    new: Mapping[str, T],
    keys: Iterable[str],
) -> list[Change]:
    pairs = ((old.get(key), new.get(key)) for key in keys)
    return [
        change
        for before, after in pairs
        if before is not after and before != after
        for change in compare(before, after)
    ]


def trial_changes(projection: Projection, trial: Trial) -> tuple[Change, ...]:
    world = projection.world
    kinds: list[tuple[Any, Any]] = [(_rule_changes, world.rule_sets), (_item_changes, world.items)]
    kinds += [(_army_changes, world.armies), (_battle_changes, world.battles), (unit_changes, world.units)]
    found = []
    for compare, store in kinds:
        if before := trial.before[store]:
            found += _each(compare, before, store.now, before)
    return tuple(found)


def diff(before: State, after: State) -> tuple[Change, ...]:
    """Every figure that differs between two states of a campaign."""
    found = list(_rule_changes(before.rules, after.rules)) if before.rules is not after.rules else []
    if before.catalogue != after.catalogue:
        items = [{item_key(item): item for item in state.catalogue} for state in (before, after)]
        found += _each(_item_changes, items[0], items[1], items[0] | items[1])
    kinds: list[tuple[Any, str]] = [(_army_changes, "armies"), (_battle_changes, "battles"), (unit_changes, "units")]
    for compare, field in kinds:
        sides = getattr(before, field), getattr(after, field)
        # States of one campaign share most of their values, in the same places.
        differs = [*map(is_not, *sides), *[True] * abs(len(sides[0]) - len(sides[1]))]
        old, new = ({thing.id: thing for thing in compress(side, differs)} for side in sides)
        found += _each(compare, old, new, old | new)
    return tuple(found)
