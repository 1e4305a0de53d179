"""What a sale changes: the item goes with its points, and its army gains the price."""

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Credit
from warledger._engine.world import World
from warledger._features.armies import equipment, stash
from warledger._features.counters import balances
from warledger._features.formulas.scope import Scope
from warledger._features.moves.evolve import change_gear, count_at
from warledger._history.declared import Repeatable
from warledger._values.state import Army, Holder
from warledger_rules import counters
from warledger_rules.formulas import FormulaError, Worked
from warledger_rules.values import Breach, name_key


def _price_of_each(world: World, army: Army, event: ev.ItemSold) -> Worked:
    """Raises FormulaError."""
    purse = world.game.counters.get(world.game.purse or "")
    if purse and event.price is not None:
        return Worked(event.price, "")
    if purse is None or purse.sale_price is None:
        raise FormulaError("the rules give no price for a sale at that point")
    return Scope(world).work_out(army, purse.sale_price, {"points": event.item.cost})


def _has_it(holder: Holder, event: ev.ItemSold) -> bool:
    if isinstance(holder, Army):
        return bool(stash.of_its_name(holder.stash, event.item))
    model = holder.model(event.model or "")
    return model.count > 0 and equipment.holds(model, [event.item])


def _item_sold(world: World, event: ev.ItemSold) -> None:
    if (holder := world.holder(event.holder)) is None or (count := count_at(world, holder, event.model)) is None:
        return
    item, purse, scope = event.item, world.game.purse or "", Scope(world)
    rule, lead = counters.rule_id(purse) if purse else "move", f"{holder.name} cannot sell {item.name}"
    if not _has_it(holder, event):
        world.note_conflict("missing", Breach(rule, "it has none"), holder, stands=False, lead=lead)
        return
    try:
        price, working = _price_of_each(world, scope.army_of(holder), event)
    except FormulaError as error:
        world.note_conflict("formula", Breach(rule, str(error)), holder, stands=False, lead=lead)
        return
    change_gear(world, holder, event.model, [], [item], Credit(rule, f"Sold {item.name}"), lead)
    text = f"{holder.name} sold {f'{count} × ' if count > 1 else ''}{item.name}{f' ({working})' if working else ''}"
    balances.gain(world, scope.army_of(world.now(holder.id)), purse, count * max(0, price), Credit(rule, text))


def _describe(names: Names, event: ev.ItemSold) -> str:
    return f"{names.name(event.holder)} sold {event.item.name}{'' if event.price is None else f' for {event.price}'}"


FEATURE = Feature(
    {
        ev.ItemSold: EventType(
            kind="sale",
            apply=_item_sold,
            describe=_describe,
            takes_date=True,
            repeatable=Repeatable(lambda event: [("sale", event.holder, name_key(event.item.name))]),
            stands_alone=True,
        )
    }
)
