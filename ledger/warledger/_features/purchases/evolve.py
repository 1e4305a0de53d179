"""What a purchase takes, and what it gives."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Credit, Revision, StatChange, allowed_change, stat_change_with_remark
from warledger._engine.world import World
from warledger._features.armies import shields
from warledger._features.purchases import named_offers
from warledger._features.purchases.named_offers import Objection
from warledger._features.traits import group_members
from warledger._history.declared import Repeatable
from warledger._values.state import Model, Unit
from warledger_rules import groups, offers, stats
from warledger_rules.game import Game, OfferRule
from warledger_rules.values import (
    Breach,
    Item,
    find_name,
    name_key,
)


def name_of(bought: str | Item) -> str:
    return bought if isinstance(bought, str) else bought.name


def _living(unit: Unit) -> Sequence[Model]:
    """A troop whose dead leave it may have none left of some kind of model."""
    return [model for model in unit.models if model.count] or unit.models


def model_that_gains(game: Game, unit: Unit, stat: str) -> Model:
    """A purchase of a stat is judged by this one: the first that can take it, or else the first that has it."""
    if len(unit.models) == 1:
        return unit.models[0]
    models = _living(unit)
    cap = game.stat_offers[stat].cap if stat in game.stat_offers else None
    can_take = (model for model in models if allowed_change(game, unit, model, stat, 1, cap).bonus)
    has_it = (model for model in models if stats.number(model.stats.get(stat)) is not None)
    return next(chain(can_take, has_it), models[0])


def price(game: Game, unit: Unit, bought: str | Item) -> int | Breach:
    """The Exp that a purchase takes, or why it cannot be made at all."""
    if breach := game.cannot_buy.get(unit.kind):
        return breach
    if isinstance(bought, str):
        return offers.stat_price(game, bought, model_that_gains(game, unit, bought).stats)
    held_by_all = [name for name in unit.equipment if all(name in model.equipment for model in _living(unit))]
    held_already = groups.held_twice(game.groups["equipment"], bought.name, (*held_by_all, *unit.abilities))
    return held_already or offers.item_price(game, bought)


def _offer(game: Game, bought: str | Item) -> OfferRule:
    return game.stat_offers[bought] if isinstance(bought, str) else game.item_offers[bought.kind]


def _at_its_limit(game: Game, unit: Unit, offer: OfferRule) -> Breach | None:
    model = model_that_gains(game, unit, offer.stat)
    allowed = allowed_change(game, unit, model, offer.stat, 1, offer.cap)
    if allowed.bonus:
        return None
    if allowed.cap is None:
        return Breach("stats", allowed.limit)
    return offers.past_cap(game, offer.stat, (stats.number(model.stats[offer.stat]) or 0) + 1)


def objections(game: Game, unit: Unit, bought: str | Item, exp: int) -> Iterator[Objection]:
    """What is wrong with a purchase that has a price."""
    offer = _offer(game, bought)
    if unit.status != "active":
        cause = "is in an open battle" if unit.status == "in battle" else f"is {unit.status}"
        yield Objection("unfit", Breach("unit.status", f"it {cause}"))
    if offer.group:
        group = game.groups[offer.group]
        lacking = [model for model in _living(unit) if not find_name(name_of(bought), model.equipment)]
        most_held = max(len(group_members.held_in(unit, model, group)) for model in lacking or unit.models)
        if breach := groups.past_most(group, most_held + 1):
            yield Objection("slots", breach)
    elif breach := _at_its_limit(game, unit, offer):
        yield Objection("cap", breach)
    if breach := offers.overdrawn(offer.id, unit.name, exp, unit.exp):
        yield Objection("overdrawn", breach)


def _exp_spent(world: World, event: ev.ExpSpent) -> None:
    if (unit := world.unit(event.unit)) is None:
        return
    game, bought = world.game, event.bought
    # Old lines keep their meaning: in formats 1 and 2, no troop buys under any rules.
    is_barred = unit.kind == "troop" and world.slot.record.format < 3
    exp = offers.TROOPS_DO_NOT_BUY if is_barred else price(game, unit, bought)
    if isinstance(exp, Breach):
        world.note_conflict("not for sale", exp, unit, stands=False, lead=f"{unit.name} cannot buy {name_of(bought)}")
        return
    for kind, breach, _stands in objections(game, unit, bought, exp):
        world.note_conflict(kind, breach, unit, stands=True, lead=f"{unit.name} cannot buy {name_of(bought)}")
    revision = Revision(world, replace(unit, spent=unit.spent + exp))
    offer, text = _offer(game, bought), f"Bought for {exp} Exp"
    if isinstance(bought, str):
        revision.exp(-exp, offer.id, f"Bought +1 {bought}")
        _raise_stat(revision, offer, text)
    else:
        revision.exp(-exp, offer.id, f"Bought {bought.name} ({bought.cost} points)")
        group_members.add_member(revision, game.groups[offer.group], bought.name, Credit(offer.id, text))
        for index in range(len(unit.models)):
            shields.set_bonus(revision, index, bought.name, bought.shield, f"Bought {bought.name}")
    revision.save()


def _raise_stat(revision: Revision, offer: OfferRule, text: str) -> None:
    """A purchase that no model can take is a conflict, and stands as it was played."""
    unit, game = revision.unit, revision.world.game
    if len(unit.models) == 1 or _at_its_limit(game, unit, offer):
        for index in range(len(unit.models)):
            revision.stats(index, [StatChange(offer.stat, 1)], offer.id, text)
        return
    for index, model in enumerate(unit.models):
        gain = allowed_change(game, unit, model, offer.stat, 1, offer.cap)
        revision.stats(index, [stat_change_with_remark(offer.stat, 1, gain)], offer.id, text)


def _describe(names: Names, event: ev.ExpSpent) -> str:
    bought = f"+1 {event.bought}" if isinstance(event.bought, str) else event.bought.name
    return f"{names.name(event.unit)} bought {bought}"


def _likenesses(event: ev.ExpSpent) -> list[Hashable]:
    return [("purchase", event.unit, name_key(name_of(event.bought)))]


FEATURE = Feature(
    {
        ev.ExpSpent: EventType(
            kind="purchase",
            apply=_exp_spent,
            describe=_describe,
            takes_date=True,
            repeatable=Repeatable(_likenesses),
            stands_alone=True,
            keeps_its_day=True,
        ),
        ev.OfferTaken: named_offers.TAKEN,
    }
)
