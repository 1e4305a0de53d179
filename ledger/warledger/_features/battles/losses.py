"""A battle's dead: counting them, and what the rules then do to their unit."""

from typing import get_args

from warledger._engine.in_play import UnitInPlay
from warledger._engine.revision import Revision
from warledger._engine.world import World
from warledger._features.hiring import strength
from warledger._features.promotions.lineage import LAST_MODELS, LastModel
from warledger_rules import battle_rules
from warledger_rules.game import BattleFacts, BattleRule, Losses
from warledger_rules.values import ONE_MODEL_LEFT, Breach, FrozenDict, TroopFate


def count_the_dead(world: World, playing: UnitInPlay, lost: dict[str, int]) -> tuple[FrozenDict[str, int], Losses]:
    """Sets `playing.dead` and `playing.is_wiped_out`. Returns the losses by the name of the model, and as rules read them."""
    unit, game, by_name = playing.unit, world.game, {}
    models = alive = full_strength = 0
    for model in unit.models:
        if count := lost.get(model.id, 0):
            if count > model.count:
                text = f"{unit.name} cannot lose {count} × {model.name}: it has {model.count}"
                world.note_conflict("losses", Breach("battle.losses", text, count - model.count), unit, stands=True)
                count = model.count
            by_name[model.name] = count
            playing.dead += count
        models += model.count
        if game.counts_specialists or not model.specialist:
            full_strength += model.count
            alive += model.count - count
    playing.is_wiped_out = playing.dead == models
    if len(by_name) < len(lost):
        for model_id in lost:
            world.model_index(unit, model_id)  # It notes one that the unit does not have.
    is_rolled_for = bool(game.tables) and battle_rules.rolls_for_losses(game, unit.kind, unit.traits)
    return world.shared(by_name), Losses(playing.dead, alive, full_strength, is_rolled_for)


def apply_loss_rule(revision: Revision, rule: BattleRule, facts: BattleFacts, battle: str, playing: UnitInPlay) -> None:
    unit, lost = revision.unit, playing.lost or {}
    if rule.counts_a_death:
        revision.set(deaths=unit.deaths + 1)
        revision.mark("deaths", rule.id, 1, rule.reason(facts))
    if rule.surcharge:
        surcharge = unit.surcharge + rule.surcharge
        revision.cost(rule.id, rule.reason(facts), f" (+{surcharge}%)", surcharge=surcharge)
    for index, model in enumerate(unit.models) if rule.removes_dead else ():
        count = lost.get(model.id, 0)
        strength.remove_models(revision, index, count, rule.id, f"Lost {count} × {model.name}")
    # One that has retired or been promoted, and was fielded all the same, stays so.
    if rule.fate and rule.fate != unit.status and unit.status in get_args(TroopFate):
        revision.set(status=rule.fate)
    if rule.fate == ONE_MODEL_LEFT:
        counts_specialists = revision.world.game.counts_specialists
        counted = (model for model in unit.models if counts_specialists or not model.specialist)
        (last,) = (model for model in counted if model.count > lost.get(model.id, 0))
        LAST_MODELS.put(revision.world, unit.id, LastModel(last.id, battle))
