"""What follows from any action: a battle's lines show all their Exp, and each army's rating is up to date."""

from msgspec.structs import replace

from warledger._engine.event_types import Feature
from warledger._engine.world import World
from warledger._features.counters import army_figures


def _after_action(world: World, start: int) -> None:
    if world.slot.key.is_in_battle:
        _update_battle_exp(world)
    army_figures.update_ratings(world, start)


def _update_battle_exp(world: World) -> None:
    """What each unit earned in a battle takes in what its traits and the report gave it too."""
    if (battle := world.battles.now.get(world.slot.battle or "")) and battle.status != "open":
        lines = tuple(replace(line, exp=world.units.now[line.unit.id].exp - line.unit.exp) for line in battle.units)
        if any(new.exp != old.exp for new, old in zip(lines, battle.units, strict=True)):
            world.battles.put(battle.id, replace(battle, units=lines), world.position)


FEATURE = Feature({}, after_action=_after_action)
