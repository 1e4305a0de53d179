"""What a refit changes."""

from collections.abc import Hashable, Sequence

from warledger import events as ev
from warledger._engine import payments, shields
from warledger._engine.event_types import EventType, Names
from warledger._engine.revision import MODEL_COST, Revision
from warledger._engine.world import World
from warledger._history.declared import Place, Repeatable
from warledger._values.state import Model, Unit
from warledger_rules import gear
from warledger_rules.values import Breach, Item, among, listed, name_key


def _unit_equipped(world: World, event: ev.UnitEquipped) -> None:
    if (unit := world.unit(event.unit)) is None or (index := world.model_index(unit, event.model)) is None:
        return
    model, lead = unit.models[index], f"{unit.name} cannot be re-equipped"
    weapons, equipment = list(model.weapons), list(model.equipment)
    for item in event.removed:
        held = weapons if item.kind == "weapon" else equipment
        if (name := among(item.name, held)) is None:
            breach = Breach("gear.locked", f"it has no {item.name}")
            world.note_conflict("missing", breach, unit, stands=False, lead=lead)
            return
        held.remove(name)
    if locked := gear.locked(world.rules, unit.kind, veteran=unit.veteran):
        world.note_conflict("locked", locked, unit, stands=True, lead=lead)
    revision = Revision(world, unit)
    _check_refunds(revision, model, event.removed)
    for item in event.added:
        revision.pay(model.id, item.name, item.cost)
        if item.kind == "weapon":
            weapons.append(item.name)
        else:
            equipment.append(item.name)
            revision.mark_value("equipment", "gear.locked", item.name, "Re-equipped", model.id)
    points = max(-model.cost, sum(item.cost for item in event.added) - sum(item.cost for item in event.removed))
    text = _for_the_trail(unit, model, event)
    revision.model(index, cost=model.cost + points, weapons=tuple(weapons), equipment=tuple(equipment))
    revision.mark(MODEL_COST, "cost.frozen", points, text, model.id)
    revision.cost("cost.frozen", text, starting_cost=unit.starting_cost + points * model.count)
    if points < 0 and revision.unit.cost < 0:
        breach = Breach("cost.frozen", f"it would cost {revision.unit.cost} points", -revision.unit.cost)
        world.note_conflict("range", breach, unit, stands=True, lead=lead)
    for item in event.removed:
        if not among(item.name, (*weapons, *equipment)):
            shields.give(revision, index, item.name, 0, f"Gave up {item.name}")
    for item in event.added:
        shields.give(revision, index, item.name, item.shield, f"Took {item.name}")
    if event.shield is not None:
        shields.give(revision, index, shields.ITS_OWN, event.shield, f"Re-equipped with a +{event.shield} shield")
    revision.save()


def _for_the_trail(unit: Unit, model: Model, event: ev.UnitEquipped) -> str:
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
        payment, rest = payments.taken_out(world.bookkeeping_of(unit.id).payments, model.id, item.name)
        if payment is None:
            continue
        revision.keep_track(payments=rest)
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
