"""Keeping each army's rating in step with its units, with a mark for each unit that moves it."""

from bisect import bisect_left
from collections import defaultdict

from msgspec.structs import replace

from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._values.state import Army, Unit
from warledger_rules import counters
from warledger_rules.values import counted

RULE = "rating"


def _worth(world: World, unit: Unit | None) -> int:
    if unit is None or unit.gone:
        return 0
    models = 1 if unit.status == "lone survivor" else unit.strength
    return counters.unit_rating(world.rules, models, unit.exp, unit.cost, unit.traits)


def _in_words(world: World, unit: Unit) -> str:
    if unit.gone:
        return f"{unit.name}: {unit.status}"
    size = f"{counted(unit.strength, 'model')}, " if unit.kind == "troop" else ""
    cost = f", cost {unit.cost}" if world.rules.rating and world.rules.rating.cost else ""
    return f"{unit.name}: {size}{unit.exp} Exp{cost}"


def _put(world: World, army: Army, marks: list[Mark]) -> None:
    world.put(replace(army, rating=(army.rating or 0) + sum(mark.change or 0 for mark in marks)), *marks)


def update(world: World, start: int) -> None:
    """Takes in all that has changed since a position."""
    if world.rule_sets.times[-1] >= start:
        _under_new_rules(world)
    elif world.rules.rating:
        marks: defaultdict[str, list[Mark]] = defaultdict(list)
        for army in dict.fromkeys(world.armies.log[bisect_left(world.armies.times, start) :]):
            marks[army] += _its_own(world, world.armies.before(army, start), world.armies.now[army])
        for unit in world.units_changed_since(start):
            old, new = world.units.before(unit, start), world.units.now[unit]
            if old and old.army_id != new.army_id:
                marks[old.army_id].append(Mark(RULE, RULE, -_worth(world, old), f"{new.name} went to {new.army}"))
                old = None
            if change := _worth(world, new) - _worth(world, old):
                marks[new.army_id].append(Mark(RULE, RULE, change, _in_words(world, new)))
        for army, found in marks.items():
            if found:
                _put(world, world.armies.now[army], found)


def _its_own(world: World, old: Army | None, new: Army) -> list[Mark]:
    worth = counters.rating_of_traits(world.rules, new.traits)
    change = worth - counters.rating_of_traits(world.rules, old.traits if old else ())
    if old is None:
        return [Mark(RULE, RULE, change, "Raised")]
    return [Mark(RULE, RULE, change, "Its own traits")] if change else []


def _under_new_rules(world: World) -> None:
    totals = {army.id: counters.rating_of_traits(world.rules, army.traits) for army in world.armies.now.values()}
    for unit in world.units.now.values():
        totals[unit.army_id] += _worth(world, unit)
    for army in list(world.armies.now.values()):
        rating = totals[army.id] if world.rules.rating else None
        if rating != army.rating:
            change = None if rating is None or army.rating is None else rating - army.rating
            world.put(replace(army, rating=rating), Mark(RULE, RULE, change, "The rules changed", to=rating))
