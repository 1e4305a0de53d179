"""From hiring to its event, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.hiring.evolve import MOST_MODELS
from warledger._input import scalars


def _hire(context: Context, action: actions.Hire) -> list[ev.Event]:
    unit = context.unit(action.unit)
    return [ev.ModelsHired(unit.id, which_model(unit, action.model).id, scalars.whole(action.count, 1, MOST_MODELS))]


def _back_to_hire(context: Context, events: tuple[ev.ModelsHired]) -> actions.Hire:
    event, projection = events[0], context.projection
    return actions.Hire(projection.label(event.unit), event.count, projection.name(event.model))


DECISIONS = Decisions({actions.Hire: ActionType(_hire, ("hiring",))}, {ev.ModelsHired: _back_to_hire})
