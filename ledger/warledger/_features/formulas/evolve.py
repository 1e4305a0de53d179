"""What follows from any action: what it set off is applied, the figures are worked out, and the limits are checked."""

from msgspec.structs import replace

from warledger._engine.event_types import Feature
from warledger._engine.world import World
from warledger._features.armies import carried_stats
from warledger._features.choices import evolve as choices
from warledger._features.formulas import figures, limits, triggers
from warledger._features.rolls import evolve as rolls


def _after_action(world: World, start: int) -> None:
    """A roll or a choice that was waiting for its cause may set off more in its turn."""
    while True:
        if world.game.item_stats:
            carried_stats.follow_gear(world, world.units_changed_since(start))
        triggers.settle(world)
        has_applied = rolls.apply_those_waiting(world, start) | choices.apply_those_waiting(world, start)
        if not (has_applied or world.triggers):
            break
    if world.game.item_stats:
        carried_stats.follow_gear(world, world.units_changed_since(start))
    if world.slot.key.is_in_battle:
        _update_battle_exp(world)
    if (changed := figures.update(world)).armies:
        limits.check_standing_limits(world, changed)


def _update_battle_exp(world: World) -> None:
    """What each unit earned in a battle takes in what its traits and the report gave it too."""
    if (battle := world.battles.now.get(world.slot.battle or "")) and battle.status != "open":
        lines = tuple([replace(line, exp=world.units.now[line.unit.id].exp - line.unit.exp) for line in battle.units])
        if lines != battle.units:
            world.battles.put(battle.id, replace(battle, units=lines), world.position)


FEATURE = Feature({}, after_action=_after_action)
