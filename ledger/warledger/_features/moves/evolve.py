"""What a move changes. The past stays where it happened: a unit's battles with its old army, an item's with its bearer."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Credit, Revision
from warledger._engine.world import World
from warledger._features.armies import equipment, stash
from warledger._features.counters import balances
from warledger._history.declared import Repeatable
from warledger._values.state import Army, Holder, Unit
from warledger_rules.values import Breach, Item, listed, name_key

RULE = "move"


def _unit_moved(world: World, event: ev.UnitMoved) -> None:
    if (unit := world.unit(event.unit)) is None or (army := world.army(event.army)) is None:
        return
    lead = f"{unit.name} cannot go to {army.name}"
    if unit.army_id == army.id:
        world.note_conflict("unfit", Breach(RULE, "it is there already"), unit, stands=False, lead=lead)
        return
    if unit.gone or unit.status == "in battle":
        world.note_conflict("unfit", Breach("unit.status", f"it is {unit.status}"), unit, stands=True, lead=lead)
    world.put(replace(unit, army=army.name, army_id=army.id))
    world.index_name(world.units.now[unit.id])


def _stash_changed(world: World, event: ev.StashChanged) -> None:
    if (army := world.army(event.army)) is None:
        return
    lead = f"The stash of {army.name} cannot change"
    for item in event.removed:
        if len(stash.of_its_name(army.stash, item)) < len(stash.of_its_name(event.removed, item)):
            world.note_conflict("missing", Breach(RULE, f"it has no {item.name}"), army, stands=False, lead=lead)
            return
    stash.change(world, army.id, (), event.removed, Credit(RULE, "Given up"))
    stash.change(world, army.id, event.added, (), Credit(RULE, "Bought"))
    text = f"Bought {listed((item.name for item in event.added), 'and')} for the stash"
    balances.charge(world, army.id, sum(item.cost for item in event.added), text, lead)


def count_at(world: World, holder: Holder, model: str | None) -> int | None:
    """How many of an item go with a kind of model: one each. None if the model is missing, which is noted."""
    if isinstance(holder, Army):
        return 1
    index = world.model_index(holder, model or "")
    return None if index is None else holder.models[index].count


def _item_moved(world: World, event: ev.ItemMoved) -> None:
    if (giver := world.holder(event.giver)) is None or (taker := world.holder(event.taker)) is None:
        return
    given, wanted = count_at(world, giver, event.giver_model), count_at(world, taker, event.taker_model)
    if given is None or wanted is None:
        return
    item, lead = event.item, f"{event.item.name} cannot go from {giver.name} to {taker.name}"
    if isinstance(giver, Army):
        given = min(wanted, len(stash.of_its_name(giver.stash, item)))
    elif not equipment.holds(giver.model(event.giver_model or ""), [item]):
        given = 0
    if not given or given < wanted:
        cause = (
            f"that takes {wanted}, one for each model, and {giver.name} has {given}"
            if given
            else f"{giver.name} has none"
        )
        world.note_conflict("missing", Breach(RULE, cause), giver, stands=False, lead=lead)
        return
    change_gear(
        world, giver, event.giver_model, [], [item] * given, Credit(RULE, f"Gave {item.name} to {taker.name}"), lead
    )
    credit = Credit(RULE, f"Had {item.name} from {giver.name}")
    taker = world.now(taker.id)
    change_gear(world, taker, event.taker_model, [item] * (given if isinstance(taker, Army) else 1), [], credit, lead)
    if isinstance(giver, Unit) and isinstance(taker, Unit) and given > wanted:
        stash.change(world, giver.army_id, [item] * (given - wanted), (), credit)


def change_gear(
    world: World, holder: Holder, model: str | None, added: list[Item], removed: list[Item], credit: Credit, lead: str
) -> None:
    if isinstance(holder, Army):
        stash.change(world, holder.id, added, removed, credit)
        return
    revision = Revision(world, holder)
    equipment.check_may_refit(world, holder, lead)
    equipment.refit(revision, holder.models.index(holder.model(model or "")), added, removed[:1], credit)
    revision.save()
    world.trigger(holder.id, "refitted")


def _describe_stash(names: Names, event: ev.StashChanged) -> str:
    moves = [f"+{item.name}" for item in event.added] + [f"−{item.name}" for item in event.removed]
    return f"The stash of {names.name(event.army)}: {', '.join(moves)}"


FEATURE = Feature(
    {
        ev.UnitMoved: EventType(
            kind="move",
            apply=_unit_moved,
            describe=lambda names, event: f"{names.name(event.unit)} moved to {names.name(event.army)}",
            repeatable=Repeatable(lambda event: [("move", event.unit)], "move the same unit", since_format=3),
            takes_date=True,
            unit_of=lambda event: event.unit,
            stands_alone=True,
        ),
        ev.ItemMoved: EventType(
            kind="move",
            apply=_item_moved,
            describe=lambda names, event: (
                f"{event.item.name} moved from {names.name(event.giver)} to {names.name(event.taker)}"
            ),
            takes_date=True,
            repeatable=Repeatable(lambda event: [("item", event.giver, event.taker, name_key(event.item.name))]),
            stands_alone=True,
        ),
        ev.StashChanged: EventType(
            kind="refit",
            apply=_stash_changed,
            describe=_describe_stash,
            takes_date=True,
            repeatable=Repeatable(lambda event: [event]),
            stands_alone=True,
        ),
    }
)
