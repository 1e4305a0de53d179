"""From hiring to its event, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.hiring import strength
from warledger._features.hiring.evolve import MOST_MODELS
from warledger._input import scalars
from warledger._values.errors import InputError, Problem


def _hire(context: Context, action: actions.Hire) -> list[ev.Event]:
    unit = context.unit(action.unit)
    model, count = which_model(unit, action.model), scalars.whole(action.count, 1, MOST_MODELS)
    points = None if action.points is None else scalars.whole(action.points)
    if points is None and strength.is_priced_as_a_whole(unit, model) and "hiring" in context.game.features:
        text = f"{unit.name} is priced as a whole. How many points do {count} more of {model.name} add?"
        raise InputError(Problem(text, option="points"))
    if points is not None and model.cost and context.game.purse:
        raise InputError(f"each {model.name} costs {model.cost}, so no points are given")
    return [ev.ModelsHired(unit.id, model.id, count, points)]


def _back_to_hire(context: Context, events: tuple[ev.ModelsHired]) -> actions.Hire:
    event, projection = events[0], context.projection
    return actions.Hire(projection.label(event.unit), event.count, projection.name(event.model), event.points)


DECISIONS = Decisions({actions.Hire: ActionType(_hire, ("hiring",))}, {ev.ModelsHired: _back_to_hire})
