"""One model leaving its troop to be an individual, as a roll has allowed."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Names
from warledger._engine.revision import Revision
from warledger._engine.world import World
from warledger._features.hiring import strength
from warledger._features.ranks import survivors
from warledger._history.declared import Created, Repeatable
from warledger_rules.values import Breach, name_key


def _model_promoted(world: World, event: ev.ModelPromoted) -> None:
    if (troop := world.unit(event.troop)) is None or event.unit in world.units.now:
        return
    if (index := world.model_index(troop, event.model)) is None:
        return
    book, model = world.roll_book(troop.id), troop.models[index]
    if book.promotions:
        world.rolls.put(troop.id, replace(book, promotions=book.promotions[1:]), world.position)
    if not book.promotions or not model.count or troop.status != "active":
        cause = "no roll allows it" if not book.promotions else f"it has no {model.name} to spare"
        breach = Breach(strength.RULE, f"{event.name} cannot come from {troop.name}: {cause}")
        world.note_conflict("uncaused", breach, troop, stands=True)
    revision = Revision(world, troop)
    strength.leave(revision, index, 1, strength.RULE, f"{event.name} left to be an individual")
    if revision.unit.gone and not troop.gone:
        revision.set(status="promoted")
    revision.save()
    hero = survivors.heir_of(world, event.unit, event.name, troop, model)
    hero.cost(strength.RULE, "Promoted")
    hero.mark_value("deaths", strength.RULE, 0, "Promoted")
    hero.save()
    world.index_name(hero.unit)


def _describe(names: Names, event: ev.ModelPromoted) -> str:
    return f"{names.name(event.unit)} promoted from {names.name(event.troop)}"


PROMOTED = EventType(
    kind="promotion",
    apply=_model_promoted,
    describe=_describe,
    takes_date=True,
    unit_of=lambda event: event.troop,
    creates=lambda event: [Created("unit", event.unit, event.name, event.troop)],
    repeatable=Repeatable(
        lambda event: [("hero", event.troop)], "promote one from the same troop", conflicts_by_itself=True
    ),
    identity=lambda event: ("hero", event.troop, name_key(event.name)),
)
