"""Changing what a unit carries."""

from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Names
from warledger._engine.revision import MODEL_COST, Credit, Revision
from warledger._engine.world import World
from warledger._features.armies import payments, shields
from warledger._features.armies.payments import PAYMENTS, Payment
from warledger._features.counters import balances
from warledger._features.promotions.lineage import ORIGINS
from warledger._history.declared import Place, Repeatable
from warledger._values.state import Model, Unit
from warledger_rules import items
from warledger_rules.values import Breach, Item, find_name, listed, name_key


def holds(model: Model, items: Sequence[Item]) -> bool:
    return _without(model, items) is not None


def _without(model: Model, items: Sequence[Item]) -> dict[str, list[str]] | None:
    """Its weapons and its equipment less these, or None if it lacks one."""
    left = {"weapons": list(model.weapons), "equipment": list(model.equipment)}
    for item in items:
        held = left["weapons" if item.kind == "weapon" else "equipment"]
        if (name := find_name(item.name, held)) is None:
            return None
        held.remove(name)
    return left


def has_fought(world: World, unit: Unit) -> bool:
    """In this campaign, by itself or in the troop that it came from. Exp that it began with does not count."""
    return bool(unit.battles or unit.status == "in battle" or ORIGINS.get(world, unit.id))


def check_may_refit(world: World, unit: Unit, lead: str) -> None:
    if locked := world.game.gear.locked(unit.kind, veteran=unit.veteran):
        world.note_conflict("locked", locked, unit, stands=True, lead=lead)
    elif unit.status == "dead" or not unit.strength:
        world.note_conflict(
            "unfit", Breach("unit.status", "equipment is lost with the dead"), unit, stands=True, lead=lead
        )


def _unit_equipped(world: World, event: ev.UnitEquipped) -> None:
    if (unit := world.unit(event.unit)) is None or (index := world.model_index(unit, event.model)) is None:
        return
    model, lead = unit.models[index], f"{unit.name} cannot be re-equipped"
    for count, item in enumerate(event.removed, 1):
        if not holds(model, event.removed[:count]):
            breach = Breach("gear.locked", f"it has no {item.name}")
            world.note_conflict("missing", breach, unit, stands=False, lead=lead)
            return
    check_may_refit(world, unit, lead)
    revision, text = Revision(world, unit), _trail_text(unit, model, event)
    refit(
        revision, index, event.added, event.removed, Credit("cost.frozen", text), Credit("gear.locked", "Re-equipped")
    )
    if revision.unit.cost < min(0, unit.cost):
        breach = Breach("cost.frozen", f"it would cost {revision.unit.cost} points", -revision.unit.cost)
        world.note_conflict("range", breach, unit, stands=True, lead=lead)
    if event.shield is not None:
        shields.set_bonus(revision, index, shields.ITS_OWN, event.shield, f"Re-equipped with a +{event.shield} shield")
    revision.save()
    paid_back = 0 if has_fought(world, unit) else sum(item.cost for item in event.removed)
    price = (sum(item.cost for item in event.added) - paid_back) * model.count
    balances.charge(world, unit.army_id, price, f"{unit.name}: {text}", lead)
    world.trigger(unit.id, "refitted")


def refit(
    revision: Revision,
    index: int,
    added: Sequence[Item],
    removed: Sequence[Item],
    credit: Credit,
    for_equipment: Credit | None = None,
) -> None:
    """Changes what a kind of model carries, and so its cost. It must hold all that is `removed`."""
    unit, model = revision.unit, revision.unit.models[index]
    held, taken = _without(model, removed) or {}, for_equipment or credit
    _check_refunds(revision, model, removed)
    for item in added:
        payments.record(revision.world, unit.id, Payment(model.id, item.name, item.cost))
        held["weapons" if item.kind == "weapon" else "equipment"].append(item.name)
        if item.kind != "weapon":
            revision.mark_value("equipment", taken.rule, item.name, taken.text, model.id)
    points = max(-model.cost, sum(item.cost for item in added) - sum(item.cost for item in removed))
    revision.model(index, cost=model.cost + points, weapons=tuple(held["weapons"]), equipment=tuple(held["equipment"]))
    if ordinary := [item.name for item in added if items.is_ordinary(item)]:
        revision.model(index, ordinary=tuple(dict.fromkeys((*model.ordinary, *ordinary))))
    revision.mark(MODEL_COST, credit.rule, points, credit.text, model.id)
    revision.cost(credit.rule, credit.text, starting_cost=unit.starting_cost + points * model.count)
    for item in removed:
        if not find_name(item.name, (*held["weapons"], *held["equipment"])):
            shields.set_bonus(revision, index, item.name, 0, f"Gave up {item.name}")
    for item in added:
        shields.set_bonus(revision, index, item.name, item.shield, f"Took {item.name}")


def as_catalogued(world: World, name: str) -> Item | None:
    """With only what a carried item keeps."""
    key = name_key(name)
    # Old lines keep their meaning: in formats 1 and 2, the items of the rules are not looked at.
    of_the_rules = world.game.items if world.slot.record.format > 2 else ()
    known = world.items.now.get(key) or next((item for item in of_the_rules if name_key(item.name) == key), None)
    return Item(known.name, known.kind, known.cost, known.tags, shield=known.shield) if known else None


def give_up(revision: Revision, kinds: Sequence[str], credit: Credit) -> list[Item]:
    """Returns what its models had of these kinds of gear, one for each.

    Each item takes the points that were paid for it or, if it was enlisted with, those that the catalogue has.
    """
    world, every = revision.world, []
    for index, model in enumerate(revision.unit.models):
        paid, gone = PAYMENTS.get(world, revision.unit.id), []
        for place, name in enumerate((*model.weapons, *model.equipment)):
            item = as_catalogued(world, name) or Item(
                name, "equipment", 0, (items.ORDINARY,) * (name in model.ordinary)
            )
            item = replace(item, name=name, kind="weapon" if place < len(model.weapons) else "equipment")
            if items.is_among(world.game, item, kinds):
                payment, paid = payments.pop_payment(paid, model.id, name)
                gone.append(replace(item, cost=payment.points) if payment else item)
        if gone:
            refit(revision, index, (), gone, credit)
        every += gone * model.count
    return every


def _trail_text(unit: Unit, model: Model, event: ev.UnitEquipped) -> str:
    parts = [f"{model.name} re-equipped" if unit.kind == "troop" else "Re-equipped"]
    if event.added:
        parts.append(f"took {listed((item.name for item in event.added), 'and')}")
    if event.removed:
        parts.append(f"gave up {listed((item.name for item in event.removed), 'and')}")
    return ", ".join(parts)


def _check_refunds(revision: Revision, model: Model, removed: Sequence[Item]) -> None:
    """A refit stores the points that it gave back, so a correction of what was paid can leave it in the wrong."""
    world, unit = revision.world, revision.unit
    wrong, points_out = [], 0
    for item in removed:
        payment, rest = payments.pop_payment(PAYMENTS.get(world, unit.id), model.id, item.name)
        if payment is None:
            continue
        PAYMENTS.put(world, unit.id, rest)
        if payment.points != item.cost:
            wrong.append(f"{item.cost} for {item.name}, which cost it {payment.points}")
            points_out += abs(item.cost - payment.points)
    if wrong:
        breach = Breach("cost.frozen", f"{unit.name} gets back {listed(wrong, 'and')}", points_out)
        world.note_conflict("refund", breach, unit, stands=True)


def _describe(names: Names, event: ev.UnitEquipped) -> str:
    moves = [f"+{item.name}" for item in event.added] + [f"−{item.name}" for item in event.removed]
    if event.shield is not None:
        moves.append(f"shield {event.shield}")
    return f"{names.name(event.unit)} re-equipped: {', '.join(moves)}"


def _likenesses(event: ev.UnitEquipped) -> list[Hashable]:
    """Prices are left out, since two copies may have different catalogues."""
    added, removed = (frozenset(name_key(item.name) for item in items) for items in (event.added, event.removed))
    return [("refit", event.unit, event.model, added, removed)]


EQUIPPED = EventType(
    kind="refit",
    apply=_unit_equipped,
    describe=_describe,
    takes_date=True,
    place=Place.REFIT,
    unit_of=lambda event: event.unit,
    repeatable=Repeatable(_likenesses),
)
