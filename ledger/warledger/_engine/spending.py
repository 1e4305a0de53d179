"""Purchases and rulings."""

from collections.abc import Iterator

from warledger import events as ev
from warledger._engine.ranks import climb, heir_or_self
from warledger._engine.revision import Revision
from warledger._engine.world import World
from warledger._values.state import Unit
from warledger_rules import purchases
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Item, Stat


def price(rules: RuleSet, unit: Unit, bought: str | Item) -> int | Breach:
    """The Exp that a purchase takes, or why it cannot be made at all."""
    if breach := purchases.may_spend(unit.kind):
        return breach
    if isinstance(bought, str):
        return purchases.stat_price(rules, bought, unit.models[0].stats)
    held = (*unit.equipment, *unit.abilities)
    return purchases.held_twice(bought.name, held) or purchases.item_price(rules, bought)


def objections(rules: RuleSet, unit: Unit, bought: str | Item, exp: int) -> Iterator[tuple[ev.ConflictKind, Breach]]:
    """What is wrong with a purchase that has a price, as (kind of conflict, breach)."""
    if unit.status != "active":
        cause = "is in an open battle" if unit.status == "in battle" else f"is {unit.status}"
        yield "unfit", Breach("unit.status", f"it {cause}")
    if isinstance(bought, str):
        value = unit.models[0].stats[bought]
        if isinstance(value, int) and (breach := purchases.past_cap(rules, bought, value + 1)):
            yield "cap", breach
    else:
        held = unit.hsas if bought.kind == "hsa" else unit.equipment
        if breach := purchases.past_slots(rules, bought.kind, len(held) + 1):
            yield "slots", breach
    if breach := purchases.overdrawn("buy.stat" if isinstance(bought, str) else "buy.item", unit.name, exp, unit.exp):
        yield "overdrawn", breach


def exp_spent(world: World, event: ev.ExpSpent) -> None:
    if (unit := world.unit(event.unit)) is None:
        return
    bought = event.bought
    name = bought if isinstance(bought, str) else bought.name
    if isinstance(exp := price(world.rules, unit, bought), Breach):
        world.note_conflict("not for sale", exp, unit, stands=False, lead=f"{unit.name} cannot buy {name}")
        return
    for kind, breach in objections(world.rules, unit, bought, exp):
        world.note_conflict(kind, breach, unit, stands=True, lead=f"{unit.name} cannot buy {name}")
    revision, text = Revision(world, unit), f"Bought for {exp} Exp"
    if isinstance(bought, str):
        revision.exp(-exp, "buy.stat", f"Bought +1 {name}")
        revision.stats(0, [(name, 1, "")], "buy.stat", text)
    elif bought.kind == "hsa":
        revision.exp(-exp, "buy.item", f"Bought {name} ({bought.cost} points)")
        revision.set(abilities=(*unit.abilities, name))
        revision.start("abilities", "buy.item", name, text)
    else:
        revision.exp(-exp, "buy.item", f"Bought {name} ({bought.cost} points)")
        revision.model(0, equipment=(*unit.models[0].equipment, name))
        revision.pay(unit.models[0].id, name, 0)
        revision.start("equipment", "buy.item", name, text, unit.models[0].id)
    revision.save()


def ruling_made(world: World, event: ev.RulingMade) -> None:
    if (unit := heir_or_self(world, event.unit)) is None:
        return
    revision, text = Revision(world, unit), f"Ruling: {event.reason}"
    if event.figure == "exp":
        revision.exp(event.change, "ruling", text)
        if unit.kind == "troop":
            climb(revision)
    elif event.figure == "cost":
        revision.cost("ruling", text, adjustment=unit.adjustment + event.change)
    else:
        for index, model in enumerate(unit.models):
            if event.model in (None, model.id) and isinstance(model.stats.get(event.figure), int):
                revision.stats(index, [(event.figure, event.change, "")], "ruling", text)
    if not revision.marks:
        breach = Breach("ruling", f"{unit.name} has no {event.figure} that a ruling could change")
        world.note_conflict("not for sale", breach, unit, stands=False)
        return
    for breach in _out_of_range(world.rules, revision.unit, event):
        world.note_conflict("range" if event.figure in world.rules.stats else "overdrawn", breach, unit, stands=True)
    revision.save()


def _out_of_range(rules: RuleSet, unit: Unit, ruling: ev.RulingMade) -> Iterator[Breach]:
    """What a ruling has moved past the least or the most that its figure can be."""
    if ruling.figure in ("exp", "cost"):
        figures: list[tuple[str, Stat]] = [(unit.name, unit.exp if ruling.figure == "exp" else unit.cost)]
    else:
        figures = [
            (model.name, model.stats.get(ruling.figure)) for model in unit.models if ruling.model in (None, model.id)
        ]
    for owner, value in figures:
        if isinstance(value, int) and (excess := purchases.out_of_range(rules, ruling.figure, value, ruling.change)):
            yield Breach("ruling", f"The ruling leaves the {ruling.figure} of {owner} at {value}", excess)
