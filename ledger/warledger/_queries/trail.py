"""How a figure came to be: the marks that the fold left, read in order."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from warledger._engine.projection import Projection
from warledger._engine.revision import MODEL_COST
from warledger._engine.versions import Mark
from warledger._engine.world import SHIFT
from warledger._history.slots import BATTLE, CLOSING, Slot
from warledger._queries.summary import describe
from warledger._values.history import Milestone, Step
from warledger._values.names import unknown
from warledger._values.state import Model, Unit
from warledger_rules.ruleset import FIGURES, RuleSet
from warledger_rules.values import Stat

ENLISTED = ("enlisted", "Enlisted")
EVENT_INDEX = (1 << SHIFT) - 1
LISTS = ("equipment", "abilities")


class Reading(NamedTuple):
    """A figure that leaves no marks, since each version of a unit shows it. `verb` words a step in a battle."""

    value: Callable[[Unit, Model], int | str]
    rule: str
    verb: str


READINGS = {
    "battles": Reading(lambda unit, _: unit.battles, "exp.participation", "Fought"),
    "wounds inflicted": Reading(lambda unit, _: unit.wounds, "exp.wound", "Inflicted"),
    "models lost": Reading(lambda unit, _: unit.casualties, "battle.losses", "Lost"),
    "status": Reading(lambda unit, _: unit.status, "unit.status", "Ended so"),
    "weapons": Reading(lambda _, model: ", ".join(model.weapons), "gear.locked", "Carried"),
    "shield": Reading(lambda _, model: model.shield, "gear.locked", "Carried"),
}


def figure_called(rules: RuleSet, model: Model, name: str) -> str:
    if (found := rules.figure(name, model.stats)) is None:
        raise unknown("figure", name, (*FIGURES, *model.stats), list_up_to=40)
    return found


def _battle(projection: Projection, slot: Slot) -> str | None:
    in_battle = slot.key[1] in (BATTLE, CLOSING)
    return getattr(slot.events[0], "battle", None) if in_battle else None


def _marks(projection: Projection, unit: str, model: str, figure: str, before: int) -> Iterator[tuple[int, str, Mark]]:
    versions = projection.world.units.past[unit]
    if (troop := projection.world.bookkeeping_of(unit).origin) and figure not in ("deaths", "rank"):
        yield from _marks(projection, troop, model, MODEL_COST if figure == "cost" else figure, versions[0][0])
    for position, _, marks in versions:
        if position >= before:
            return
        for mark in marks:
            if mark.figure == figure and mark.model in (None, model):
                yield position, unit, mark


def _read_off(projection: Projection, unit: Unit, model: Model, reading: Reading, before: int) -> Iterator[Step]:
    """A step for each version of the unit in which the figure moved."""
    order, last = projection.order, None
    for position, then, _ in projection.world.units.past[unit.id]:
        kind = next((other for other in then.models if other.id == model.id), model)
        if position >= before or (value := reading.value(then, kind)) == last:
            continue
        slot = order.slots[position >> SHIFT]
        battle = projection.name(fought) if (fought := _battle(projection, slot)) else None
        if last is None:
            rule, text = (
                ("troop.lone-survivor", "Lone survivor")
                if projection.world.bookkeeping_of(unit.id).origin
                else ENLISTED
            )
        elif battle:
            rule, text = reading.rule, f"{'Took the field' if value == 'in battle' else reading.verb} at {battle}"
        else:
            rule, text = reading.rule, describe(projection, slot.events[position & EVENT_INDEX])
        change = value - (last if isinstance(last, int) else 0) if isinstance(value, int) else None
        amendment = order.corrections.amended.get(slot.id)
        yield Step(slot.ref, rule, change, value, text, battle, order.refs[amendment.id] if amendment else None)
        last = value


def trail(projection: Projection, unit: Unit, model: Model, figure: str, before: int) -> tuple[Step, ...]:
    if figure in READINGS and figure not in model.stats:
        return tuple(_read_off(projection, unit, model, READINGS[figure], before))
    order, steps = projection.order, list[Step]()
    value: Stat = 0
    for position, owner, mark in _marks(projection, unit.id, model.id, figure, before):
        slot = order.slots[position >> SHIFT]
        if figure in LISTS:
            if mark.to not in (*model.equipment, *unit.abilities):
                continue
            change, value = None, mark.to
        elif mark.change is None:
            change, value = mark.to if isinstance(mark.to, int) and not steps else None, mark.to
        else:
            change, value = mark.change, value + mark.change if isinstance(value, int) else value
        entry = projection.records[mark.ref - 1].id if mark.ref else slot.id
        battle = projection.name(fought) if (fought := _battle(projection, slot)) else None
        text = f"{mark.text} at {battle}{mark.aside}" if battle else f"{mark.text}{mark.aside}"
        rulings = {e.reason: ref for ref, e in order.corrections.accepted.get(entry, ()) if e.unit in (owner, unit.id)}
        text += "".join(f" (allowed in #{ref}: {reason})" for reason, ref in rulings.items())
        amendment = order.corrections.amended.get(entry)
        amended_by = order.refs[amendment.id] if amendment else None
        steps.append(Step(mark.ref or slot.ref, mark.rule, change, value, text, battle, amended_by))
    if not steps:
        first = order.slots[projection.world.units.past[unit.id][0][0] >> SHIFT]
        return (Step(first.ref, "enlisted", None, None, "It has none"),)
    return tuple(steps)


def career(projection: Projection, unit: Unit, before: int) -> tuple[Milestone, ...]:
    world, slots, points = projection.world, projection.order.slots, list[Milestone]()
    versions = [version for version in world.units.past[unit.id] if version[0] < before]
    fought = 0
    for index, (position, then, _) in enumerate(versions):
        slot = slots[position >> SHIFT]
        battle = world.battles.now.get(_battle(projection, slot) or "")
        if battle and then.battles > fought:
            points.append(Milestone(slot.ref, battle.name, battle.date, then.exp, then.cost))
        elif index == 0:
            label = "Promoted" if world.bookkeeping_of(unit.id).origin else "Enlisted"
            points.append(Milestone(slot.ref, label, None, then.exp, then.cost))
        elif index == len(versions) - 1 and (then.exp, then.cost) != (points[-1].exp, points[-1].cost):
            points.append(Milestone(slot.ref, "Since", None, then.exp, then.cost))
        fought = then.battles
    return tuple(points)
