"""Which units and armies an action has changed in a way that a figure or a limit reads. Most actions change none."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from warledger._engine.versions import Versions
from warledger._engine.world import SHIFT, World
from warledger_rules import terms
from warledger_rules.game import Game
from warledger_rules.mechanisms import Owner

ALWAYS_READ: dict[Owner, tuple[str, ...]] = {
    "unit": ("army_id", "kind", "status", "computed"),
    "army": ("retired", "computed"),
}
# The fields of a unit or an army that stand behind each source of a name, and behind each name whose source is "field".
FIELDS = {
    "has": ("traits",),
    "count": ("traits",),
    "unnamed": ("choices",),
    "stat": ("models",),
    "career": ("career",),
    "exp": ("exp",),
    "earned": ("exp", "spent"),
    "cost": ("cost",),
    "models": ("models",),
    "misses": ("misses",),
    "stash": ("stash",),
}
Inputs = Callable[[Any], object]


class Changed(NamedTuple):
    """The ids of the units that have changed, and of the armies that have or whose units have."""

    units: list[str]
    armies: list[str]


def _meanings(game: Game) -> Iterator[tuple[Owner, terms.Meaning]]:
    """Each name that is read outside a battle, with whose value it is."""
    kept = [(one.of, one.formula) for one in game.figures if not one.is_hidden]
    for formula in (*kept, *((one.of, one.holds) for one in game.limits if one.when is None)):
        for owner, meaning in terms.read_by(game, *formula):
            is_a_units = meaning.source == "field" and meaning.key != "stash"  # An army's is the sum of its units'.
            yield "unit" if is_a_units else terms.final_owner(owner, meaning), meaning


@lru_cache(maxsize=128)
def _inputs(game: Game, owner: Owner) -> Inputs:
    """A function that gives all that those read of a holder."""
    fields, counters = {*ALWAYS_READ[owner]}, set[str]()
    for meaning in (meaning for whose, meaning in _meanings(game) if whose == owner):
        fields.update(FIELDS.get(meaning.key if meaning.source == "field" else meaning.source, ()))
        if meaning.source == "career" and owner == "unit":
            fields.update(("battles", "wounds", "casualties"))
        if meaning.source == "counter":
            counters.add(meaning.key)
    get = attrgetter(*fields)
    return (lambda holder: (get(holder), *map(holder.counters.get, counters))) if counters else get


def _changed(store: Versions[Any], start: int, inputs: Inputs) -> Iterator[tuple[Any, Any]]:
    """Each holder as it was before the action, or None, and as it is. One that changed and changed back counts."""
    for key in store.keys_since(start):
        versions = reversed(store.past[key])
        now = next(versions).value
        read, differs, before = inputs(now), False, None
        for version in versions:
            differs = differs or inputs(version.value) != read
            if version.position < start:
                before = version.value
                break
        if differs or before is None:
            yield before, now


def in_this_action(world: World) -> Changed:
    start, game, units = world.position >> SHIFT << SHIFT, world.game, []
    armies = {now.id: None for _, now in _changed(world.armies, start, _inputs(game, "army"))}
    for before, now in _changed(world.units, start, _inputs(game, "unit")):
        units.append(now.id)
        armies[now.army_id] = armies[(before or now).army_id] = None  # It may have moved.
    return Changed(units, list(armies))


def everything(world: World) -> Changed:
    return Changed(list(world.units.now), list(world.armies.now))
