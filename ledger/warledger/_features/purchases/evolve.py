"""What a purchase takes, and what it gives."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from warledger import events as ev
from warledger._engine import shields
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Revision, StatChange, taken
from warledger._engine.world import World
from warledger._history.declared import Repeatable
from warledger._values.state import Unit
from warledger_rules import purchases, stats
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Item, name_key


class Objection(NamedTuple):
    kind: ev.ConflictKind
    breach: Breach


def name_of(bought: str | Item) -> str:
    return bought if isinstance(bought, str) else bought.name


def price(rules: RuleSet, unit: Unit, bought: str | Item) -> int | Breach:
    """The Exp that a purchase takes, or why it cannot be made at all."""
    if breach := purchases.may_spend(unit.kind):
        return breach
    if isinstance(bought, str):
        return purchases.stat_price(rules, bought, unit.models[0].stats)
    held = (*unit.equipment, *unit.abilities)
    return purchases.held_twice(bought.name, held) or purchases.item_price(rules, bought)


def objections(rules: RuleSet, unit: Unit, bought: str | Item, exp: int) -> Iterator[Objection]:
    """What is wrong with a purchase that has a price."""
    if unit.status != "active":
        cause = "is in an open battle" if unit.status == "in battle" else f"is {unit.status}"
        yield Objection("unfit", Breach("unit.status", f"it {cause}"))
    if isinstance(bought, str):
        value = unit.models[0].stats[bought]
        counts_up = isinstance(value, int) or not stats.is_a_roll(rules, bought, value)
        if counts_up and (breach := purchases.past_cap(rules, bought, (stats.number(value) or 0) + 1)):
            yield Objection("cap", breach)
        elif limit := taken(rules, unit, unit.models[0], bought, 1).limit:
            yield Objection("cap", Breach("stats", limit))
    else:
        held = unit.hsas if bought.kind == "hsa" else unit.special_equipment
        if breach := purchases.past_slots(rules, bought.kind, len(held) + 1):
            yield Objection("slots", breach)
    rule = "buy.stat" if isinstance(bought, str) else "buy.item"
    if breach := purchases.overdrawn(rule, unit.name, exp, unit.exp):
        yield Objection("overdrawn", breach)


def _exp_spent(world: World, event: ev.ExpSpent) -> None:
    if (unit := world.unit(event.unit)) is None:
        return
    bought = event.bought
    exp = price(world.rules, unit, bought)
    if isinstance(exp, Breach):
        world.note_conflict("not for sale", exp, unit, stands=False, lead=f"{unit.name} cannot buy {name_of(bought)}")
        return
    for kind, breach in objections(world.rules, unit, bought, exp):
        world.note_conflict(kind, breach, unit, stands=True, lead=f"{unit.name} cannot buy {name_of(bought)}")
    revision = Revision(world, unit)
    revision.keep_track(spent=world.bookkeeping_of(unit.id).spent + exp)
    if isinstance(bought, str):
        revision.exp(-exp, "buy.stat", f"Bought +1 {bought}")
        revision.stats(0, [StatChange(bought, 1)], "buy.stat", f"Bought for {exp} Exp")
    else:
        revision.exp(-exp, "buy.item", f"Bought {bought.name} ({bought.cost} points)")
        _add_item(revision, bought, f"Bought for {exp} Exp")
    revision.save()


def _add_item(revision: Revision, item: Item, text: str) -> None:
    unit, model = revision.unit, revision.unit.models[0]
    if item.kind == "hsa":
        revision.set(abilities=(*unit.abilities, item.name))
        revision.mark_value("abilities", "buy.item", item.name, text)
    else:
        revision.model(0, equipment=(*model.equipment, item.name))
        revision.pay(model.id, item.name, 0)
        revision.mark_value("equipment", "buy.item", item.name, text, model.id)
    shields.give(revision, 0, item.name, item.shield, f"Bought {item.name}")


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
