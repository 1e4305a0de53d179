"""How a figure came to be: the marks that the fold left, read in order."""

from collections.abc import Iterator

from warledger._fold.projection import Projection
from warledger._fold.revision import MODEL_COST
from warledger._fold.versions import Mark
from warledger._fold.world import SHIFT
from warledger._history.order import BATTLE, CLOSING, Slot
from warledger._values.history import Milestone, Step
from warledger._values.names import unknown
from warledger._values.state import Model, Unit
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Stat, among

LISTS = ("equipment", "abilities")
SPELLINGS = {"xp": "exp", "experience": "exp", "points": "cost", "pts": "cost", "hsa": "abilities", "hsas": "abilities"}


def figure_called(rules: RuleSet, model: Model, name: str) -> str:
    own = ("exp", "cost", "rank", "deaths", *LISTS)
    found = among(name, (*own, *model.stats)) or rules.stat(name) or SPELLINGS.get(name.lower())
    if found is None:
        raise unknown("figure", name, (*own, *model.stats), list_up_to=40)
    return found


def _battle(projection: Projection, slot: Slot) -> str | None:
    in_battle = slot.key[1] in (BATTLE, CLOSING)
    return getattr(slot.events[0], "battle", None) if in_battle else None


def _marks(projection: Projection, unit: str, model: str, figure: str, before: int) -> Iterator[tuple[int, str, Mark]]:
    versions = projection.world.units.past[unit]
    if (troop := projection.world.tie(unit).origin) and figure not in ("deaths", "rank"):
        yield from _marks(projection, troop, model, MODEL_COST if figure == "cost" else figure, versions[0][0])
    for position, _, marks in versions:
        if position >= before:
            return
        for mark in marks:
            if mark.figure == figure and mark.model in (None, model):
                yield position, unit, mark


def trail(projection: Projection, unit: Unit, model: Model, figure: str, before: int) -> tuple[Step, ...]:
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
            label = "Promoted" if world.tie(unit.id).origin else "Enlisted"
            points.append(Milestone(slot.ref, label, None, then.exp, then.cost))
        elif index == len(versions) - 1 and (then.exp, then.cost) != (points[-1].exp, points[-1].cost):
            points.append(Milestone(slot.ref, "Since", None, then.exp, then.cost))
        fought = then.battles
    return tuple(points)
