"""The end of a battle: each unit's Exp, ranks and losses, then counters, then the rolls that fall due."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay, UnitInPlay
from warledger._engine.revision import Revision
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._features.battles import earnings, losses
from warledger._features.battles.in_play import NO_WINNERS, battle_in_play, line_so_far, publish
from warledger._features.counters.balances import HAS_MISSED
from warledger._features.ranks.climbing import climb, earned_exp
from warledger._features.rolls import causes
from warledger._history.battles import battle_name
from warledger._values.state import Fielded
from warledger_rules.game import BattleFacts
from warledger_rules.values import Breach, FrozenDict

NO_LOSSES: tuple[FrozenDict[str, int], None] = FrozenDict(), None


def battle_ended(world: World, event: ev.BattleWon | ev.BattleDrawn) -> None:
    if (battle := battle_in_play(world, event.battle)) is None:
        return
    winners = event.winners if isinstance(event, ev.BattleWon) else NO_WINNERS
    playing_units = battle.units.values()
    fielded = [
        _end_for_unit(world, battle, playing, won=playing.unit.army_id in winners.armies) for playing in playing_units
    ]
    publish(world, battle, "drawn" if winners is NO_WINNERS else "won", winners, fielded)
    world.in_play = None
    if battle.begun.forfeit:
        return
    if HAS_MISSED.versions(world).now:
        _decrement_misses(world, battle)
    if world.game.counters or world.game.traits:
        earnings.pay_counters(world, battle, winners)
    if world.game.tables:
        causes.add_dues_for_battle(world, battle)


def _decrement_misses(world: World, battle: BattleInPlay) -> None:
    """One that was fielded all the same has its conflict, and is not held to the battle a second time."""
    for unit in (unit for army in battle.sides for unit in world.units_of(army)):
        if unit.misses and not unit.gone:
            text = "Fielded all the same" if unit.id in battle.units else "Sat out"
            world.put(replace(unit, misses=unit.misses - 1), Mark("misses", "unit.misses", -1, text))


def _with_ratings(world: World, battle: BattleInPlay, playing: UnitInPlay, facts: BattleFacts) -> BattleFacts:
    armies = world.armies.now
    rivals = [
        armies[army].rating or 0 for army, side in battle.sides.items() if side != playing.side and army in armies
    ]
    return replace(facts, rating=armies[playing.unit.army_id].rating or 0, enemy_rating=max(rivals, default=0))


def _end_for_unit(world: World, battle: BattleInPlay, playing: UnitInPlay, *, won: bool) -> Fielded:
    before, game = playing.unit, world.game
    lost, its_losses = losses.count_the_dead(world, playing, playing.lost) if playing.lost else NO_LOSSES
    facts = BattleFacts(before.kind, won, playing.credited, its_losses, before.status == "active")
    if game.figures:
        facts = _with_ratings(world, battle, playing, facts)
    exp, marks, loss_rules = earnings.payout(game, facts)
    paid = replace(
        before,
        exp=before.exp + exp,
        battles=before.battles + 1,
        wounds=before.wounds + playing.wounds,
        casualties=before.casualties + playing.dead,
        veteran=True,
    )
    revision = Revision(world, paid, marks)
    next_rank_exp = paid.next_rank_exp
    if world.rules_have_changed or (next_rank_exp is not None and earned_exp(world, paid) >= next_rank_exp):
        climb(revision)
    for rule in loss_rules:
        losses.apply_loss_rule(revision, rule, facts, battle.id, playing)
    world.units.put(paid.id, revision.unit, world.position, revision.marks)
    if not battle.begun.live:
        return Fielded(before, playing.side, playing.wounds, exp, lost, playing.is_wiped_out)
    shown = line_so_far(world, playing)
    if shown.lost != lost:
        text = f"The losses of {before.name} at {battle_name(battle.begun)} no longer match its wounds"
        world.note_conflict("losses", Breach("battle.losses", text), revision.unit, stands=True)
    return replace(shown, exp=exp, lost=lost, killed=playing.is_wiped_out)
