"""What a battle's rules, and the traits that were on the field, give of each counter."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay
from warledger._engine.revision import Credit
from warledger._engine.versions import Mark
from warledger._engine.world import World
from warledger._features.counters import balances
from warledger._values.state import Holder, Unit
from warledger_rules import battle_rules, traits
from warledger_rules.game import BattleFacts, BattleRule, Game


class Payout(NamedTuple):
    """What the rules give one unit at once, since ranks and deaths follow from it. Its other counters come later."""

    exp: int
    marks: tuple[Mark, ...]
    loss_rules: tuple[BattleRule, ...]


@lru_cache(maxsize=4096)
def payout(game: Game, facts: BattleFacts) -> Payout:
    """Most units' battles are alike, so a long history works out few of these, and shares their marks."""
    earned = [one for one in battle_rules.earnings(game.rules, facts) if one.counter == "exp"]
    marks = tuple(Mark("exp", one.rule, one.amount, one.reason) for one in earned)
    for_losses = tuple(rule for rule in battle_rules.applying(game.rules, facts) if not rule.gains)
    return Payout(sum(one.amount for one in earned), marks, for_losses)


def within_the_most(world: World, unit: Unit, marks: Sequence[Mark]) -> tuple[int, tuple[Mark, ...]]:
    """A payout's Exp and marks, under rules that have `exp.most`."""
    exp, kept = 0, []
    for mark in marks:
        change, aside = balances.within_limits(world, replace(unit, exp=unit.exp + exp), "exp", mark.change or 0)
        kept.append(replace(mark, change=change, aside=aside, falls_short=bool(aside)))
        exp += change
    return exp, tuple(kept)


def pay_counters(world: World, battle: BattleInPlay, winners: ev.Team) -> None:
    """Traits pay first. An army has the wounds of all its units."""
    game, playing_units, fielded = world.game, battle.units.values(), list(battle.units)
    holders: list[tuple[Holder, BattleFacts]] = []
    for army in filter(None, map(world.armies.now.get, battle.sides)):
        wounds = sum(playing.credited for playing in playing_units if playing.unit.army_id == army.id)
        holders.append((army, BattleFacts(None, army.id in winners.armies, wounds)))
    for playing in playing_units:
        holders.append(
            (playing.unit, BattleFacts(playing.unit.kind, playing.unit.army_id in winners.armies, playing.credited))
        )

    def pay(holder: Holder, earning: battle_rules.Earning, reason: str) -> None:
        for gainer in balances.recipients(world, world.now(holder.id), earning.counter, fielded):
            balances.gain(world, gainer, earning.counter, earning.amount, Credit(earning.rule, reason))

    for holder, facts in holders:
        for name in holder.traits:
            for earning in battle_rules.earnings(game.trait_rules.get(traits.base_name(name), ()), facts):
                pay(holder, earning, name)
    for holder, facts in holders:
        for earning in _of_other_counters(game, facts):
            pay(holder, earning, earning.reason)


@lru_cache(maxsize=4096)
def _of_other_counters(game: Game, facts: BattleFacts) -> Sequence[battle_rules.Earning]:
    return tuple(one for one in battle_rules.earnings(game.rules, facts) if one.counter != "exp")
