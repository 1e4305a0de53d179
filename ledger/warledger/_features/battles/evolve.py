"""Battles. A report and a live battle are the same events, and go through the same handlers."""

from collections.abc import Callable, Hashable
from typing import Any

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.in_play import BattleInPlay, UnitInPlay
from warledger._engine.world import World
from warledger._features.battles import tallies, wording
from warledger._features.battles.ending import battle_ended, check_limits
from warledger._features.battles.in_play import living_models, show_progress, unit_in_play
from warledger._features.formulas import limits
from warledger._features.promotions import evolve as promotions
from warledger._history.battles import battle_name
from warledger._history.declared import Created, Place, Repeatable
from warledger._values.state import Unit, named_for_sides, replace_unit
from warledger_rules import traits
from warledger_rules import wounds as wound_rules
from warledger_rules.game import Game
from warledger_rules.values import Breach, counted, name_key

# Why a unit of each status cannot be fielded.
UNFIT = {
    "in battle": Breach("unit.status", "it is in a battle that is still open"),
    "wiped out": Breach("troop.refill", "it was wiped out"),
    **promotions.UNFIT,
    "retired": Breach("unit.status", "it has retired"),
    "dead": Breach("unit.status", "it is dead"),
}
SAME_WOUNDS = "may be the same wounds"


def why_unfit(game: Game, unit: Unit) -> Breach:
    """For a unit that is not `fit`."""
    if unit.status != "active":
        return UNFIT[unit.status]
    if unit.misses:
        return Breach("unit.misses", f"it must miss {counted(unit.misses, 'battle')}")
    name = traits.sidelining(game, unit.traits) or "a trait"
    return Breach(traits.rule_id(name), f"{name} keeps it out")


def _default_name(world: World, event: ev.BattleBegun) -> str:
    # Old lines keep their meaning: in formats 1 and 2, it is named for its date.
    if world.slot.record.format < 3:
        return battle_name(event)
    armies = world.armies.now
    sides = ([*(armies[army].name for army in team.armies if army in armies), *team.guests] for team in event.sides)
    return named_for_sides(filter(None, sides)) or battle_name(event)


def _battle_begun(world: World, event: ev.BattleBegun) -> None:
    sides = {army: index for index, team in enumerate(event.sides) for army in team.armies}
    world.in_play = BattleInPlay(
        event.battle, event.name or _default_name(world, event), event, world.slot.ref, world.slot.id, sides
    )
    for army in sides:
        if army not in world.armies.now:
            world.army(army)  # It notes that the army is missing.
    if event.live:
        show_progress(world)


def _unit_fielded(world: World, event: ev.UnitFielded) -> None:
    battle = world.in_play
    if battle is None or battle.id != event.battle:
        world.missing("open battle", event.battle)
        return
    if (unit := world.units.now.get(event.unit)) is None:
        world.missing("unit", event.unit, f"{battle.name} fields")
        return
    playing = battle.units[unit.id] = UnitInPlay(unit, battle.sides.get(unit.army_id, -1))
    if unit.status != "active" or unit.misses or unit.sidelined or playing.side < 0:
        lead = f"{unit.name} cannot be fielded at {battle.name}"
        if not unit.fit:
            world.note_conflict("unfit", why_unfit(world.game, unit), unit, stands=True, lead=lead)
        if playing.side < 0:
            world.note_conflict(
                "unfit", Breach("unit.status", f"{unit.army} did not play"), unit, stands=True, lead=lead
            )
    if battle.begun.live:
        battle.moved.append(unit.id)
        world.units.put(unit.id, replace_unit(unit, status="in battle", veteran=True), world.position)
        show_progress(world)


def _wound_dealt(world: World, event: ev.WoundDealt) -> None:
    attacker = unit_in_play(world, event.battle, event.unit) if event.unit else None
    left, friendly = None, False
    if event.target and (target := unit_in_play(world, event.battle, event.target)):
        friendly = attacker is not None and attacker.side == target.side
        victims = living_models(world, target, event.model, event.number)
        left = sum(victim.wounds_left for victim in victims)
        spare = 0 if event.ignored else event.count
        for victim in victims:
            taken = min(spare, victim.wounds_left)
            victim.health[victim.position] -= taken
            spare -= taken
    if attacker is not None:
        count = wound_rules.wounds_that_count(
            world.game, event.count, left=left, ignored=event.ignored, friendly=friendly
        )
        attacker.credited += count
        if not friendly:
            attacker.wounds += count
    if world.in_play and world.in_play.begun.live:
        show_progress(world)


def _model_lost(world: World, event: ev.ModelLost) -> None:
    if playing := unit_in_play(world, event.battle, event.unit):
        if playing.lost is None:
            playing.lost = {}
        playing.lost[event.model] = playing.lost.get(event.model, 0) + event.count


def _unit_died(world: World, event: ev.UnitDied) -> None:
    if playing := unit_in_play(world, event.battle, event.unit):
        playing.lost = {model.id: model.count for model in playing.unit.models}


def _check_the_lists_of_a_live_battle(world: World, _start: int) -> None:
    """As it opens, so that nobody plays it through and only then hears that a list was over a limit."""
    if world.slot.begins_battle and (battle := world.in_play) and "battle" in world.game.moments:
        found = [
            one for one in limits.limits_when(world.game, "battle") if limits.reads_only_the_lists(world.game, one)
        ]
        check_limits(world, battle, tallies.as_played(battle), found, is_ending=False)


def same_wounds(event: ev.WoundDealt | ev.AttackResolved) -> list[Hashable]:
    return [("wounds", event.battle, event.unit, event.target)]


def in_its_battle(apply: Callable[[World, Any], None], describe: Callable[[Names, Any], str], **more: Any) -> EventType:
    return EventType(
        kind="action",
        apply=apply,
        describe=describe,
        place=Place.IN_ITS_BATTLE,
        battle_of=lambda event: event.battle,
        stands_alone=True,
        **more,
    )


def _closing(apply: Callable[[World, Any], None], describe: Callable[[Names, Any], str]) -> EventType:
    return EventType(
        kind="closing",
        apply=apply,
        describe=describe,
        summarise=wording.closing,
        place=Place.CLOSING_ITS_BATTLE,
        battle_of=lambda event: event.battle,
        repeatable=Repeatable(
            lambda event: [("close", event.battle)], "close the same battle", only_once=True, conflicts_by_itself=True
        ),
        stands_alone=True,
    )


FEATURE = Feature(
    {
        ev.BattleBegun: EventType(
            kind=lambda event: "opening" if event.live else "battle",
            apply=_battle_begun,
            describe=wording.begun,
            summarise=wording.report,
            place=Place.BATTLE,
            battle_of=lambda event: event.battle,
            creates=lambda event: [Created("battle", event.battle, battle_name(event))],
        ),
        ev.UnitFielded: EventType(
            kind="action",
            apply=_unit_fielded,
            describe=lambda names, event: f"{names.name(event.unit)} fielded",
            battle_of=lambda event: event.battle,
        ),
        ev.WoundDealt: in_its_battle(
            _wound_dealt, wording.wound_dealt, repeatable=Repeatable(same_wounds, SAME_WOUNDS)
        ),
        ev.ModelLost: _closing(_model_lost, wording.models_lost),
        ev.UnitDied: _closing(_unit_died, lambda names, event: f"{names.name(event.unit)} died"),
        ev.BattleWon: _closing(battle_ended, wording.ended),
        ev.BattleDrawn: _closing(battle_ended, wording.ended),
        ev.BattleEnded: _closing(battle_ended, wording.ended),
        ev.TallyRecorded: in_its_battle(
            tallies.recorded,
            tallies.describe,
            repeatable=Repeatable(
                lambda event: [("tally", event.battle, event.holder, name_key(event.guest), event.tally)],
                "may be the same tally",
            ),
        ),
    },
    after_action=_check_the_lists_of_a_live_battle,
)
