"""What a purchase takes, and what it gives."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Credit, Revision, StatChange, allowed_change, stat_change_with_remark
from warledger._engine.world import World
from warledger._features.armies import shields
from warledger._features.ranks.climbing import note_spending
from warledger._features.traits import group_members
from warledger._history.declared import Repeatable
from warledger._values.state import Unit
from warledger_rules import groups, offers, stats
from warledger_rules.game import Game, OfferRule
from warledger_rules.values import (
    Breach,
    Item,
    name_key,
)


class Objection(NamedTuple):
    kind: ev.ConflictKind
    breach: Breach


def name_of(bought: str | Item) -> str:
    return bought if isinstance(bought, str) else bought.name


def price(game: Game, unit: Unit, bought: str | Item) -> int | Breach:
    """The Exp that a purchase takes, or why it cannot be made at all."""
    if breach := game.cannot_buy.get(unit.kind):
        return breach
    if isinstance(bought, str):
        return offers.stat_price(game, bought, unit.models[0].stats)
    held_already = groups.held_twice(game.groups["equipment"], bought.name, (*unit.equipment, *unit.abilities))
    return held_already or offers.item_price(game, bought)


def _offer(game: Game, bought: str | Item) -> OfferRule:
    return game.stat_offers[bought] if isinstance(bought, str) else game.item_offers[bought.kind]


def _gains(game: Game, unit: Unit, offer: OfferRule) -> list[stats.Allowed]:
    """What each kind of model would take of the stat."""
    return [allowed_change(game, unit, model, offer.stat, 1, offer.cap) for model in unit.models]


def _at_its_limit(game: Game, unit: Unit, offer: OfferRule) -> Breach | None:
    """A troop may buy a stat that any of its models can take."""
    first = allowed_change(game, unit, unit.models[0], offer.stat, 1, offer.cap)
    if first.bonus or any(gain.bonus for gain in _gains(game, unit, offer)):
        return None
    if first.cap is None:
        return Breach("stats", first.limit)
    return offers.past_cap(game, offer.stat, (stats.number(unit.stats[offer.stat]) or 0) + 1)


def objections(game: Game, unit: Unit, bought: str | Item, exp: int) -> Iterator[Objection]:
    """What is wrong with a purchase that has a price."""
    offer = _offer(game, bought)
    if unit.status != "active":
        cause = "is in an open battle" if unit.status == "in battle" else f"is {unit.status}"
        yield Objection("unfit", Breach("unit.status", f"it {cause}"))
    if offer.group:
        group = game.groups[offer.group]
        if breach := groups.past_most(group, len(group_members.held_in(unit, group)) + 1):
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
    for kind, breach in objections(game, unit, bought, exp):
        world.note_conflict(kind, breach, unit, stands=True, lead=f"{unit.name} cannot buy {name_of(bought)}")
    revision, offer, text = Revision(world, unit), _offer(game, bought), f"Bought for {exp} Exp"
    note_spending(world, unit.id, exp)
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
    for index, gain in enumerate(_gains(game, unit, offer)):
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
        )
    }
)
