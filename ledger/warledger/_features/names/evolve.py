"""What a new name changes."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature
from warledger._engine.revision import Revision
from warledger._engine.world import ONLY, World
from warledger._features.league import renaming
from warledger._features.names.namesakes import namesakes
from warledger_rules.values import find_name


def _campaign_renamed(world: World, event: ev.CampaignRenamed) -> None:
    world.titles.put(ONLY, event.name, world.position)


def _player_renamed(world: World, event: ev.PlayerRenamed) -> None:
    if (player := world.players.now.get(event.player)) is None:
        world.missing("player", event.player)
        return
    world.players.put(event.player, replace(player, name=event.name), world.position)
    for army in list(world.armies.now.values()):
        if army.player_id == event.player:
            world.armies.put(army.id, replace(army, player=event.name), world.position)


def _army_renamed(world: World, event: ev.ArmyRenamed) -> None:
    if army := world.army(event.army):
        world.armies.put(army.id, replace(army, name=event.name), world.position)
        world.index_name(world.armies.now[army.id])
        renaming.show_new_name(world, army.id, event.name)
        for unit in list(world.units.now.values()):
            if unit.army_id == army.id:
                world.units.put(unit.id, replace(unit, army=event.name), world.position)


def _unit_renamed(world: World, event: ev.UnitRenamed) -> None:
    if unit := world.unit(event.unit):
        revision = Revision(world, replace(unit, name=event.name))
        if unit.models[0].name == unit.name and not find_name(event.name, [model.name for model in unit.models[1:]]):
            revision.model(0, name=event.name)
        revision.save()
        world.index_name(revision.unit)


def _model_renamed(world: World, event: ev.ModelRenamed) -> None:
    if (unit := world.unit(event.unit)) and (index := world.model_index(unit, event.model)) is not None:
        revision = Revision(world, unit)
        revision.model(index, name=event.name)
        revision.save()


def _battle_renamed(world: World, event: ev.BattleRenamed) -> None:
    if battle := world.battles.now.get(event.battle):
        world.battles.put(battle.id, replace(battle, name=event.name), world.position)
    else:
        world.missing("battle", event.battle)


def _rename(apply: Callable[[World, Any], None], renamed: Callable[[Any], str]) -> EventType:
    """`renamed` gives the id of what the event renames."""
    return EventType(
        kind="rename",
        apply=apply,
        describe=lambda names, event: f"{names.first_name(renamed(event))} renamed {event.name}",
        takes_date=True,
    )


FEATURE = Feature(
    {
        ev.CampaignRenamed: EventType(
            kind="rename",
            apply=_campaign_renamed,
            describe=lambda _, event: f"The campaign renamed {event.name}",
            takes_date=True,
        ),
        ev.PlayerRenamed: _rename(_player_renamed, lambda event: event.player),
        ev.ArmyRenamed: _rename(_army_renamed, lambda event: event.army),
        ev.UnitRenamed: _rename(_unit_renamed, lambda event: event.unit),
        ev.ModelRenamed: _rename(_model_renamed, lambda event: event.model),
        ev.BattleRenamed: _rename(_battle_renamed, lambda event: event.battle),
    },
    at_the_end=namesakes,
)
