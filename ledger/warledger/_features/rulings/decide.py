"""From a ruling to its event, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.state import Model
from warledger_rules import purchases
from warledger_rules.values import among

OF_THE_UNIT = ("exp", "cost")


def _ruling(context: Context, action: actions.Ruling) -> list[ev.Event]:
    unit = context.unit(action.unit)
    figure = among(action.figure, OF_THE_UNIT) or context.stat(action.figure)
    if figure not in (*OF_THE_UNIT, *context.rules.stats):
        raise InputError(f"{figure} follows from other figures, so a ruling cannot change it")
    if action.model and figure in OF_THE_UNIT:
        raise InputError(f"{figure} belongs to the whole unit, not to one model")
    limit = 100_000 if figure in OF_THE_UNIT else 999
    change = scalars.whole(action.change, -limit, limit)
    if not change:
        raise InputError("a ruling of 0 changes nothing")
    model = unit.model(action.model) if action.model else None
    for affected in [model] if model else context.unit_then(action.unit).models:
        _warn_if_odd(context, affected, figure, change)
    return [ev.RulingMade(unit.id, figure, change, scalars.reason(action.reason), model.id if model else None)]


def _warn_if_odd(context: Context, model: Model, stat: str, change: int) -> None:
    value = model.stats.get(stat)
    if not isinstance(value, int):
        return
    if change > 0 and (breach := purchases.past_cap(context.rules, stat, value + change)):
        context.warn(f"For {model.name}, {breach.text}", rule=breach.rule)
    if value + change < 0 <= value:
        context.warn(f"For {model.name}, {stat} would be {value + change}, which is less than nothing", rule="ruling")


def _back_to_ruling(context: Context, events: tuple[ev.RulingMade]) -> actions.Ruling:
    event, projection = events[0], context.projection
    model = projection.name(event.model) if event.model else None
    return actions.Ruling(projection.label(event.unit), event.figure, event.change, event.reason, model)


DECISIONS = Decisions({actions.Ruling: ActionType(_ruling, ("ruling",))}, {ev.RulingMade: _back_to_ruling})
