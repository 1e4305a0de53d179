"""What an item adds to its bearer's stats, for as long as it is carried."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from warledger._engine.revision import Credit, Revision, limited_stat_change
from warledger._engine.world import Store, World
from warledger._features.traits import held_traits
from warledger._features.traits.held_traits import StatTaken
from warledger._values.state import Unit
from warledger_rules.game import Game
from warledger_rules.values import name_key


class Carried(NamedTuple):
    """An item that a kind of model carries, and what the rules say that it gives."""

    model: str
    item: str
    bonuses: Mapping[str, int]


class InEffect(NamedTuple):
    carried: Carried
    taken: tuple[StatTaken, ...]


CARRIED = Store[tuple[InEffect, ...]](())  # By the unit's id.


def bonuses_of(game: Game, items: Iterable[str]) -> Counter[str]:
    total = Counter[str]()
    for item in items:
        total.update(game.item_stats.get(name_key(item), {}))
    return total


def _carried_by(game: Game, unit: Unit) -> list[Carried]:
    every = ((model.id, item) for model in unit.models for item in (*model.weapons, *model.equipment))
    return [
        Carried(model, item, game.item_stats[name_key(item)])
        for model, item in every
        if name_key(item) in game.item_stats
    ]


def follow_gear(world: World, units: Iterable[str]) -> None:
    """It looks at what is carried now, so it does not matter how an item came or went."""
    for unit in map(world.units.now.__getitem__, units):
        revision, new, kept = Revision(world, unit), _carried_by(world.game, unit), []
        before = CARRIED.get(world, unit.id)
        for carried, taken in before:
            if carried in new:
                new.remove(carried)
                kept.append(InEffect(carried, taken))
            else:
                held_traits.give_back(revision, taken, Credit(f"items.{carried.item}", f"No longer has {carried.item}"))
        for carried in new:
            index, model = next(pair for pair in enumerate(revision.unit.models) if pair[1].id == carried.model)
            changes = [
                limited_stat_change(world, revision.unit, model, *bonus, None) for bonus in carried.bonuses.items()
            ]
            revision.stats(index, changes, f"items.{carried.item}", f"Carries {carried.item}")
            kept.append(InEffect(carried, held_traits.stats_taken((model, change) for change in changes)))
        if tuple(kept) != before:
            CARRIED.put(world, unit.id, tuple(kept))
            revision.save()
