"""Models leaving a troop and joining it."""

from warledger._engine.revision import Revision
from warledger._features.traits.held_traits import COST_EACH
from warledger._values.state import Model, Unit
from warledger_rules import costs

RULE = "troop.losses"


def remove_models(revision: Revision, index: int, count: int, rule: str, text: str) -> None:
    """They take their own cost, and their share of what is on the troop as a whole."""
    unit, model = revision.unit, revision.unit.models[index]
    if not (count := min(count, model.count)):
        return
    on_the_whole = unit.starting_cost - costs.starting_cost((other.count, other.cost) for other in unit.models)
    starting_cost = unit.starting_cost - count * model.cost - costs.share(on_the_whole, count, unit.strength)
    adjustment = unit.adjustment - costs.share(unit.adjustment, count, unit.strength)
    revision.model(index, count=model.count - count)
    revision.cost(rule, text, starting_cost=starting_cost, adjustment=adjustment)
    if not revision.unit.strength:
        revision.set(status="wiped out")


def is_priced_as_a_whole(unit: Unit, model: Model) -> bool:
    return unit.kind == "troop" and not model.cost and unit.starting_cost > 0


def add_models(revision: Revision, index: int, count: int, points: int | None, text: str) -> None:
    """They cost these `points` together, or else what their kind does. What effects have added to each comes on top."""
    unit, model = revision.unit, revision.unit.models[index]
    adjustment = unit.adjustment + count * COST_EACH.get(revision.world, unit.id)
    starting_cost = unit.starting_cost + (count * model.cost if points is None else points)
    revision.model(index, count=model.count + count)
    revision.cost(RULE, text, starting_cost=starting_cost, adjustment=adjustment)
    if unit.status == "wiped out":
        revision.set(status="active")
