"""From a ruling to its event, and back."""

from collections.abc import Sequence

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._engine.revision import taken
from warledger._features.counters.decide import everyone, moved
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.state import Model, Unit
from warledger_rules import purchases
from warledger_rules.values import among

OF_THE_UNIT = ("exp", "cost")


def _ruling(context: Context, action: actions.Ruling) -> list[ev.Event]:
    if among(action.figure, (*context.rules.counter, "misses")) and not context.rules.stat(action.figure):
        return _on_a_counter(context, action)
    battle = context.battle_named(action.battle)
    units = [unit for unit in everyone(context, (action.unit, *action.also), "unit", battle) if isinstance(unit, Unit)]
    figure = among(action.figure, OF_THE_UNIT) or context.stat(action.figure)
    if figure not in (*OF_THE_UNIT, *context.rules.stats):
        raise InputError(f"{figure} follows from other figures, so a ruling cannot change it")
    if figure in OF_THE_UNIT:
        _refuse_a_model(action, figure)
    change, events = _change(action, 100_000 if figure in OF_THE_UNIT else 999), list[ev.Event]()
    for unit in units:
        model = unit.model(action.model) if action.model else None
        for affected in [model] if model else context.then(unit).models:
            _warn_if_odd(context, context.then(unit), affected, figure, change)
        reason = scalars.reason(action.reason)
        events.append(
            ev.RulingMade(unit.id, figure, change, reason, model.id if model else None, battle.id if battle else None)
        )
    return events


def _refuse_a_model(action: actions.Ruling, figure: str) -> None:
    if action.model:
        raise InputError(f"{figure} belongs to the whole unit, not to one model")


def _change(action: actions.Ruling, limit: int) -> int:
    if not (change := scalars.whole(action.change, -limit, limit)):
        raise InputError("a ruling of 0 changes nothing")
    return change


def _on_a_counter(context: Context, action: actions.Ruling) -> list[ev.Event]:
    """It is a gain or a payment, with a reason."""
    _refuse_a_model(action, action.figure)
    change, reason = _change(action, 100_000), scalars.reason(action.reason)
    action_type = actions.Gain if change > 0 else actions.Pay
    return moved(context, action_type(action.unit, action.figure, abs(change), reason, action.battle, action.also))


def _warn_if_odd(context: Context, unit: Unit, model: Model, stat: str, change: int) -> None:
    value = model.stats.get(stat)
    if not isinstance(value, int):
        return
    if change > 0 and (breach := purchases.past_cap(context.rules, stat, value + change)):
        context.warn(f"For {model.name}, {breach.text}", rule=breach.rule)
    elif change > 0 and (limit := taken(context.rules, unit, model, stat, change).limit):
        context.warn(f"For {model.name}, that goes past a limit: {limit}", rule="stats")
    if value + change < 0 <= value:
        context.warn(f"For {model.name}, {stat} would be {value + change}, which is less than nothing", rule="ruling")


def _back_to_ruling(context: Context, events: Sequence[ev.RulingMade]) -> actions.Ruling:
    first, (unit, *also) = events[0], [context.projection.label(event.unit) for event in events]
    model = context.projection.name(first.model) if first.model else None
    battle = context.battle_label(first.battle) if first.battle else None
    return actions.Ruling(unit, first.figure, first.change, first.reason, model, battle, also)


DECISIONS = Decisions(
    {actions.Ruling: ActionType(_ruling, ("ruling", "gain", "payment"))}, {ev.RulingMade: _back_to_ruling}
)
