"""The rating that `[rating]` gives an army, with a mark for each unit that moves it."""

from collections import defaultdict
from typing import cast

from msgspec.structs import replace

from warledger._engine.versions import Mark
from warledger._engine.world import SHIFT, Store, World
from warledger._values.state import Army, Holder, Unit
from warledger_rules import traits
from warledger_rules.game import Game, UnitFacts
from warledger_rules.values import ONE_MODEL_LEFT, FrozenDict, counted

RULE = "rating"
COUNTED = Store[Holder | None](None)  # Each unit and army, as it was when the rating last took it in.


def _facts(game: Game, unit: Unit) -> UnitFacts:
    models = 1 if unit.status == ONE_MODEL_LEFT else unit.strength
    return UnitFacts(unit.kind, models, unit.exp, unit.cost, tuple(traits.definitions(game, unit.traits)))


def _worth(world: World, unit: Unit | None) -> int:
    rating = world.game.rating
    return rating.per_unit(_facts(world.game, unit)) if rating and unit and not unit.gone else 0


def _worth_of_traits(world: World, army: Holder | None) -> int:
    rating = world.game.rating
    return sum(map(rating.per_trait, traits.definitions(world.game, army.traits))) if rating and army else 0


def _unit_text(world: World, unit: Unit) -> str:
    if unit.gone:
        return f"{unit.name}: {unit.status}"
    size = f"{counted(unit.strength, 'model')}, " if unit.kind == "troop" else ""
    cost = f", cost {unit.cost}" if world.game.rating and world.game.rating.reads_cost else ""
    return f"{unit.name}: {size}{unit.exp} Exp{cost}"


def _with_rating(army: Army, rating: int | None) -> Army:
    others = {name: value for name, value in army.computed.items() if name != RULE}
    return replace(army, rating=rating, computed=FrozenDict(others if rating is None else {RULE: rating, **others}))


def update(world: World) -> None:
    """Takes in all that has changed since it was last called."""
    start, marks = world.position >> SHIFT << SHIFT, defaultdict[str, list[Mark]](list)
    for army in world.armies_changed_since(start):
        marks[army] += _marks_for_army_traits(world, COUNTED.get(world, army), world.armies.now[army])
        COUNTED.put(world, army, world.armies.now[army])
    for unit in world.units_changed_since(start):
        old, new = cast("Unit | None", COUNTED.get(world, unit)), world.units.now[unit]
        if old and old.army_id != new.army_id:
            marks[old.army_id].append(Mark(RULE, RULE, -_worth(world, old), f"{new.name} went to {new.army}"))
            old = None
        if change := _worth(world, new) - _worth(world, old):
            marks[new.army_id].append(Mark(RULE, RULE, change, _unit_text(world, new)))
        COUNTED.put(world, unit, new)
    for army, found in marks.items():
        if found:
            was = world.armies.now[army]
            world.put(_with_rating(was, (was.rating or 0) + sum(mark.change or 0 for mark in found)), *found)


def _marks_for_army_traits(world: World, old: Holder | None, new: Army) -> list[Mark]:
    change = _worth_of_traits(world, new) - _worth_of_traits(world, old)
    if old is None:
        return [Mark(RULE, RULE, change, "Raised")]
    return [Mark(RULE, RULE, change, "Its own traits")] if change else []


def follow_rule_change(world: World) -> None:
    """A rating that a figure gives is left to that."""
    if any(figure.name == RULE for figure in world.game.figures_of("army")):
        return
    for holder in map(world.now, [*world.armies.now, *world.units.now]) if world.game.rating else ():
        COUNTED.put(world, holder.id, holder)
    totals = {army.id: _worth_of_traits(world, army) for army in world.armies.now.values()}
    for unit in world.units.now.values():
        totals[unit.army_id] += _worth(world, unit)
    for army in list(world.armies.now.values()):
        rating = totals[army.id] if world.game.rating else None
        if rating != army.rating:
            change = None if rating is None or army.rating is None else rating - army.rating
            world.put(_with_rating(army, rating), Mark(RULE, RULE, change, "The rules changed", to=rating))
