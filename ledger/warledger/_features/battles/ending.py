"""The end of a battle: its result, each unit's Exp and losses, the rules, then ranks, the stakes and the rolls that fall due."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay, UnitInPlay
from warledger._engine.revision import Revision
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._features.battles import careers, earnings, losses, scoring, stakes, tallies
from warledger._features.battles.in_play import (
    NO_SCORES,
    NO_WINNERS,
    Scores,
    battle_in_play,
    line_so_far,
    publish,
    tallies_of,
)
from warledger._features.counters.balances import HAS_MISSED
from warledger._features.formulas import limits, triggers
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.stores import PLAYED, Played
from warledger._features.ranks.climbing import climb, may_climb
from warledger._features.rolls import causes
from warledger._values.state import Fielded, Holder
from warledger_rules.game import BattleFacts, Limit
from warledger_rules.values import Breach, FrozenDict

NO_LOSSES: tuple[FrozenDict[str, int], None] = FrozenDict(), None


def battle_ended(world: World, event: ev.Result) -> None:
    if (battle := battle_in_play(world, event.battle)) is None:
        return
    if world.game.has_formulas:
        played = tallies.as_played(battle)
        end, scores, planned = _work_out(world, battle, event, played)
    else:
        played, end, scores, planned = None, scoring.ending(world, battle, event, None), NO_SCORES, []
    winners = end.winners
    fielded = [
        _end_for_unit(world, battle, one, played, won=one.unit.army_id in winners.armies)
        for one in battle.units.values()
    ]
    publish(world, battle, "drawn" if winners is NO_WINNERS else "won", winners, fielded, scores)
    world.in_play = None
    if not battle.begun.forfeit:
        _pay_out(world, battle, winners, played, planned)
    if battle.begun.stakes:
        stakes.settle(world, battle, winners)
    if world.game.tables and not battle.begun.forfeit:
        causes.add_dues_for_battle(world, battle)


def _work_out(
    world: World, battle: BattleInPlay, event: ev.Result, played: Played
) -> tuple[scoring.Ending, Scores, list[triggers.Planned]]:
    """All that formulas say of it, before any of that applies."""
    end = scoring.ending(world, battle, event, Scope(world, played, is_ending=True))
    scoring.add_result(world, played, battle, end)
    PLAYED.put(world, battle.id, played)
    scope = Scope(world, played, is_ending=True)  # What the first has added up may have read the result as 0.
    return end, scoring.worth(scope, battle, end), [] if battle.begun.forfeit else _plan_rules(scope, battle)


def _pay_out(
    world: World, battle: BattleInPlay, winners: ev.Team, played: Played | None, planned: list[triggers.Planned]
) -> None:
    if played:
        for army in filter(None, map(world.armies.now.get, battle.sides)):
            world.put(replace(army, career=careers.after(army, played.counts[army.id])))
    if HAS_MISSED.versions(world).now:
        _decrement_misses(world, battle)
    if world.game.counters or world.game.traits:
        earnings.pay_counters(world, battle, winners)
    if planned or world.triggers:
        triggers.apply(world, planned)
        triggers.settle(world)


def check_limits(
    world: World, battle: BattleInPlay, played: Played, found: Sequence[Limit], *, is_ending: bool
) -> None:
    scope = Scope(world, played, is_ending=is_ending, only_fielded=True)
    limits.check(scope, found, _holders_in(world, battle))


def _holders_in(world: World, battle: BattleInPlay) -> list[Holder]:
    """As they were when it began."""
    return [
        *filter(None, map(world.armies.now.get, battle.sides)),
        *(playing.unit for playing in battle.units.values()),
    ]


def _plan_rules(scope: Scope, battle: BattleInPlay) -> list[triggers.Planned]:
    """Nothing is applied yet, so every rule reads the state as it was when the battle began."""
    world, game = scope.world, scope.game
    if "battle" not in game.moments:
        return []
    unchecked = [
        one
        for one in limits.limits_when(game, "battle")
        if not (battle.begun.live and limits.reads_only_the_lists(game, one))
    ]
    if unchecked:
        check_limits(world, battle, scope.battle(), unchecked, is_ending=True)
    rules = game.triggered["battle"]
    return [one for holder in _holders_in(world, battle) for one in triggers.plan(scope, rules, holder, "", battle.id)]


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


def _end_for_unit(
    world: World, battle: BattleInPlay, playing: UnitInPlay, played: Played | None, *, won: bool
) -> Fielded:
    before, game = playing.unit, world.game
    lost, its_losses = losses.count_the_dead(world, playing, playing.lost) if playing.lost else NO_LOSSES
    facts = BattleFacts(before.kind, won, playing.credited, its_losses, before.status == "active")
    if game.rules and "rating" in game.features:
        facts = _with_ratings(world, battle, playing, facts)
    exp, marks, loss_rules = earnings.payout(game, facts)
    if game.built_in_counters["exp"].most is not None:
        exp, marks = earnings.within_the_most(world, before, marks)
    paid = replace(
        before,
        exp=before.exp + exp,
        battles=before.battles + 1,
        wounds=before.wounds + playing.wounds,
        casualties=before.casualties + playing.dead,
        veteran=True,
    )
    if played:
        paid = replace(paid, career=careers.after(before, played.counts[before.id]))
    is_climbing = may_climb(world, paid)
    if is_climbing or loss_rules:
        revision = Revision(world, paid, marks)
        if is_climbing:
            climb(revision)
        for rule in loss_rules:
            losses.apply_loss_rule(revision, rule, facts, battle.id, playing)
        paid, marks = revision.unit, revision.marks
    world.units.put(paid.id, paid, world.position, marks)
    if not battle.begun.live:
        line = Fielded(before, playing.side, playing.wounds, exp, lost, playing.is_wiped_out)
        return replace(line, tallies=tallies_of(world, battle, before.id)) if before.id in battle.tallies else line
    shown = line_so_far(world, battle, playing)
    if shown.lost != lost:
        text = f"The losses of {before.name} at {battle.name} no longer match its wounds"
        world.note_conflict("losses", Breach("battle.losses", text), paid, stands=True)
    return replace(shown, exp=exp, lost=lost, killed=playing.is_wiped_out)
