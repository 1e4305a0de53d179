"""Keeping each figure that the rules work out up to date, with a mark whenever it moves."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._features.counters import ratings
from warledger._features.formulas import changes
from warledger._features.formulas.changes import Changed
from warledger._features.formulas.scope import Scope, is_serving
from warledger._values.state import Army, Holder
from warledger_rules import terms
from warledger_rules.formulas import FormulaError
from warledger_rules.game import Figure, Game
from warledger_rules.mechanisms import Owner
from warledger_rules.values import Breach, FrozenDict

NOBODY = Changed([], [])


@lru_cache(maxsize=4096)
def _reads_its_army(game: Game, formula: str) -> bool:
    return any("army" in meaning.links for _, meaning in terms.read_by(game, "unit", formula))


def affected(world: World, changed: Changed, owner: Owner, formula: str) -> Sequence[Holder]:
    """Those for whom a formula may now have another value."""
    if owner == "army":
        return [world.armies.now[army] for army in changed.armies]
    if _reads_its_army(world.game, formula):
        return [unit for army in changed.armies for unit in world.units_of(army)]
    return [world.units.now[unit] for unit in changed.units]


def note_error(world: World, rule: str, holder: Holder, error: FormulaError | str) -> None:
    world.note_conflict("formula", Breach(rule, f"For {holder.name}, {error}"), holder, stands=False)


def update(world: World, changed: Changed | None = None) -> Changed:
    """It can be called more than once in an action, so that what comes next reads what has been done so far.

    Returns those for whom a limit may now have another value.
    """
    game = world.game
    if game.rating:
        ratings.update(world)
    if not (game.figures or game.limits):
        return NOBODY
    changed = changed or changes.in_this_action(world)
    for figure in game.figures if changed.armies else ():
        if not figure.is_hidden:
            scope, holders = Scope(world), affected(world, changed, figure.of, figure.formula)
            for holder in holders:
                _update(scope, figure, holder)
            if figure.of == "unit":  # One that reads its army may have moved for units that had not changed.
                changed = Changed([unit.id for unit in holders], changed.armies)
    return changed


def _update(scope: Scope, figure: Figure, holder: Holder) -> None:
    old = holder.computed.get(figure.name)
    try:
        value, working = scope.work_out(holder, figure.formula)
    except FormulaError as error:
        value, working = 0, "It could not be worked out"
        if is_serving(holder):  # One that has gone has no models, which a formula may well divide by.
            value = old or 0
            note_error(scope.world, figure.id, holder, error)
    if value != old:
        holder = replace(holder, computed=scope.world.shared({**holder.computed, figure.name: value}))
        if figure.name == "rating" and isinstance(holder, Army):
            holder = replace(holder, rating=value)
        scope.world.put(holder, Mark(figure.name, figure.id, None if old is None else value - old, working, to=value))


def follow_rule_change(world: World) -> None:
    for holder in map(world.now, [*world.armies.now, *world.units.now]):
        shown = [
            one.name
            for one in world.game.figures_of("army" if isinstance(holder, Army) else "unit")
            if not one.is_hidden
        ]
        if gone := holder.computed.keys() - {*shown, *(["rating"] if isinstance(holder, Army) else ())}:
            world.put(
                replace(
                    holder,
                    computed=FrozenDict({name: value for name, value in holder.computed.items() if name not in gone}),
                )
            )
    ratings.follow_rule_change(world)
    update(world, changes.everything(world))
