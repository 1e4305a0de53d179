"""From gains, payments and rulings to their events, and back."""

from collections.abc import Collection, Sequence

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._engine.revision import allowed_change
from warledger._features.adjustments.evolve import AdjustmentEvent, adjustment_of
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.state import Battle, Holder, Model, Unit
from warledger_rules import counters, offers, stats
from warledger_rules.figures import find_figure
from warledger_rules.game import Game
from warledger_rules.mechanisms import Owner
from warledger_rules.values import MOST_POINTS, find_name

OF_THE_UNIT = ("exp", "cost")


def find_counter(game: Game, name: str) -> str:
    if (found := find_figure(game, name)) is None or counters.owner(game, found) is None:
        raise unknown("counter", name, ("exp", *game.counters), list_up_to=40)
    return found


def holders_of(context: Context, name: str, owner: Owner | None, fielded: Collection[str] | None) -> list[Holder]:
    """A unit stands for its army where the figure is an army's, and an army for its units where it is a unit's."""
    holder = context.holder(name, army_first=owner == "army")
    if isinstance(holder, Unit):
        return [context.world.armies.now[context.then(holder).army_id] if owner == "army" else holder]
    if owner == "army":
        return [holder]
    units = context.world.units.all_before(context.position) if fielded is None else map(context.unit, fielded)
    found: list[Holder] = [
        unit for unit in units if unit.army_id == holder.id and (fielded is not None or not unit.gone)
    ]
    if not found:
        raise InputError(f"{holder.name} has no {'serving unit' if fielded is None else 'unit in that battle'}")
    return found


def _all_holders(context: Context, names: Sequence[str], owner: Owner | None, battle: Battle | None) -> list[Holder]:
    found: dict[str, Holder] = {}
    fielded = [line.unit.id for line in battle.units] if battle else None
    for name in (name for typed in names for name in _split_names(context, scalars.name(typed))):
        for holder in holders_of(context, name, owner, fielded):
            if holder.id in found:
                raise InputError(f"that would be for {holder.name} twice")
            found[holder.id] = holder
    return list(found.values())


def _split_names(context: Context, typed: str) -> list[str]:
    """Several names may be given as one, with commas."""
    is_one_name = context.units_called(typed) or context.has_army(typed) or "/" in typed
    return [typed] if is_one_name else [name.strip() for name in typed.split(",") if name.strip()] or [typed]


def _gain_or_pay(context: Context, action: actions.Gain | actions.Pay) -> list[ev.Event]:
    battle = context.battle_named(action.battle)
    counter, is_a_gain = find_counter(context.game, action.counter), isinstance(action, actions.Gain)
    amount = scalars.whole(action.amount, -MOST_POINTS)
    if amount <= 0:
        hint = f"To {'take some away, pay' if is_a_gain else 'add some, gain'} it." if amount else ""
        raise InputError(f"a {'gain' if is_a_gain else 'payment'} is 1 or more, not {amount}", hint=hint)
    holders = _all_holders(context, (action.holder, *action.also), counters.owner(context.game, counter), battle)
    event_type, reason = ev.CounterGained if is_a_gain else ev.CounterPaid, scalars.text(action.reason, 10_000)
    return [event_type(holder.id, counter, amount, reason, battle.id if battle else None) for holder in holders]


def _ruling(context: Context, action: actions.Ruling) -> list[ev.Event]:
    """One on a counter is a gain or a payment, with a reason."""
    game, own_figure = context.game, find_name(action.figure, OF_THE_UNIT)
    is_on_a_counter = find_name(action.figure, (*game.counters, "misses")) and not game.stat(action.figure)
    figure = action.figure if is_on_a_counter else own_figure or context.stat(action.figure)
    is_on_a_stat = not (is_on_a_counter or own_figure)
    if is_on_a_stat and figure not in game.stats:
        raise InputError(f"{figure} follows from other figures, so a ruling cannot change it")
    if action.model and not is_on_a_stat:
        raise InputError(f"{figure} belongs to the whole unit, not to one model")
    limit = stats.HIGHEST_STAT if is_on_a_stat else MOST_POINTS
    if not (change := scalars.whole(action.change, -limit, limit)):
        raise InputError("a ruling of 0 changes nothing")
    reason = scalars.reason(action.reason)
    if is_on_a_counter:
        action_type = actions.Gain if change > 0 else actions.Pay
        return _gain_or_pay(context, action_type(action.unit, figure, abs(change), reason, action.battle, action.also))
    battle, events = context.battle_named(action.battle), list[ev.Event]()
    holders = _all_holders(context, (action.unit, *action.also), "unit", battle)
    for unit in (holder for holder in holders if isinstance(holder, Unit)):
        model = unit.model(action.model) if action.model else None
        for affected in [model] if model else context.then(unit).models:
            _warn_if_odd(context, context.then(unit), affected, figure, change)
        events.append(
            ev.RulingMade(unit.id, figure, change, reason, model.id if model else None, battle.id if battle else None)
        )
    return events


def _warn_if_odd(context: Context, unit: Unit, model: Model, stat: str, change: int) -> None:
    value = model.stats.get(stat)
    if not isinstance(value, int):
        return
    if change > 0 and (breach := offers.past_cap(context.game, stat, value + change)):
        context.warn(f"For {model.name}, {breach.text}", rule=breach.rule)
    elif change > 0 and (limit := allowed_change(context.game, unit, model, stat, change).limit):
        context.warn(f"For {model.name}, that goes past a limit: {limit}", rule="stats")
    if value + change < 0 <= value:
        context.warn(f"For {model.name}, {stat} would be {value + change}, which is less than nothing", rule="ruling")


def _back_to_adjustment(
    context: Context, events: Sequence[AdjustmentEvent]
) -> actions.Gain | actions.Pay | actions.Ruling:
    first, (name, *also) = events[0], [context.projection.label(adjustment_of(event).holder) for event in events]
    battle = context.battle_label(first.battle) if first.battle else None
    if isinstance(first, ev.RulingMade):
        model = context.projection.name(first.model) if first.model else None
        return actions.Ruling(name, first.figure, first.change, first.reason, model, battle, also)
    action_type = actions.Gain if isinstance(first, ev.CounterGained) else actions.Pay
    return action_type(name, first.counter, first.amount, first.reason, battle, also)


DECISIONS = Decisions(
    {
        actions.Gain: ActionType(_gain_or_pay, ("gain", "payment")),
        actions.Pay: ActionType(_gain_or_pay, ("payment", "gain")),
        actions.Ruling: ActionType(_ruling, ("ruling", "gain", "payment")),
    },
    {ev.CounterGained: _back_to_adjustment, ev.CounterPaid: _back_to_adjustment, ev.RulingMade: _back_to_adjustment},
)
