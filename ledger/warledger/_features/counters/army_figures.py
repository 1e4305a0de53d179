"""What is added up over an army's units: its rating, with a mark for each unit that moves it, and its limits."""

from bisect import bisect_left
from collections import defaultdict

from msgspec.structs import replace

from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._values.state import Army, Unit
from warledger_rules import traits
from warledger_rules.game import ArmyFigure, Game, Limit, UnitFacts
from warledger_rules.values import ONE_MODEL_LEFT, Breach, counted

RULE = "rating"


def _facts(game: Game, unit: Unit) -> UnitFacts:
    models = 1 if unit.status == ONE_MODEL_LEFT else unit.strength
    return UnitFacts(unit.kind, models, unit.exp, unit.cost, tuple(traits.definitions(game, unit.traits)))


def _share(game: Game, total: ArmyFigure | Limit | None, unit: Unit | None) -> int:
    """What a unit adds to a figure or a limit of its army."""
    return 0 if total is None or unit is None or unit.gone else total.per_unit(_facts(game, unit))


def _worth(world: World, unit: Unit | None) -> int:
    return _share(world.game, world.game.figures.get(RULE), unit)


def _worth_of_traits(world: World, army: Army | None) -> int:
    rating = world.game.figures.get(RULE)
    return sum(map(rating.per_trait, traits.definitions(world.game, army.traits))) if rating and army else 0


def _unit_text(world: World, unit: Unit) -> str:
    if unit.gone:
        return f"{unit.name}: {unit.status}"
    size = f"{counted(unit.strength, 'model')}, " if unit.kind == "troop" else ""
    cost = f", cost {unit.cost}" if world.game.figures[RULE].reads_cost else ""
    return f"{unit.name}: {size}{unit.exp} Exp{cost}"


def _put(world: World, army: Army, marks: list[Mark]) -> None:
    world.put(replace(army, rating=(army.rating or 0) + sum(mark.change or 0 for mark in marks)), *marks)


def update_ratings(world: World, start: int) -> None:
    """Takes in all that has changed since a position."""
    if RULE in world.game.figures:
        marks: defaultdict[str, list[Mark]] = defaultdict(list)
        for army in dict.fromkeys(world.armies.log[bisect_left(world.armies.times, start) :]):
            marks[army] += _marks_for_army_traits(world, world.armies.before(army, start), world.armies.now[army])
        for unit in world.units_changed_since(start):
            old, new = world.units.before(unit, start), world.units.now[unit]
            if old and old.army_id != new.army_id:
                marks[old.army_id].append(Mark(RULE, RULE, -_worth(world, old), f"{new.name} went to {new.army}"))
                old = None
            if change := _worth(world, new) - _worth(world, old):
                marks[new.army_id].append(Mark(RULE, RULE, change, _unit_text(world, new)))
        for army, found in marks.items():
            if found:
                _put(world, world.armies.now[army], found)


def _marks_for_army_traits(world: World, old: Army | None, new: Army) -> list[Mark]:
    change = _worth_of_traits(world, new) - _worth_of_traits(world, old)
    if old is None:
        return [Mark(RULE, RULE, change, "Raised")]
    return [Mark(RULE, RULE, change, "Its own traits")] if change else []


def follow_rule_change(world: World) -> None:
    totals = {army.id: _worth_of_traits(world, army) for army in world.armies.now.values()}
    for unit in world.units.now.values():
        totals[unit.army_id] += _worth(world, unit)
    for army in list(world.armies.now.values()):
        rating = totals[army.id] if RULE in world.game.figures else None
        if rating != army.rating:
            change = None if rating is None or army.rating is None else rating - army.rating
            world.put(replace(army, rating=rating), Mark(RULE, RULE, change, "The rules changed", to=rating))


def check_limits(world: World, start: int) -> None:
    """Whether an action has brought an army past a limit, as by enlisting, promoting or moving a unit."""
    game = world.game
    for limit in game.limits:
        for unit in map(world.units.now.__getitem__, world.units_changed_since(start)):
            old = world.units.before(unit.id, start)
            if _share(game, limit, unit) <= _share(game, limit, old if old and old.army_id == unit.army_id else None):
                continue
            total = sum(_share(game, limit, other) for other in world.units_of(unit.army_id))
            if total > limit.most:
                text = f"{unit.army} would have {total} {limit.noun}, and the most is {limit.most}"
                breach = Breach(limit.id, text, total - limit.most)
                world.note_conflict("crowded", breach, world.armies.now[unit.army_id], stands=True)
