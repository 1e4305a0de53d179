"""From gains and payments to their events, and back."""

from collections.abc import Collection, Sequence

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.counters.evolve import Moved
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.state import Battle, Holder, Unit
from warledger_rules import counters
from warledger_rules.mechanisms import Owner
from warledger_rules.ruleset import RuleSet


def counter_called(rules: RuleSet, name: str) -> str:
    if (found := rules.figure(name)) is None or counters.owner(rules, found) is None:
        raise unknown("counter", name, ("exp", *rules.counter), list_up_to=40)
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


def everyone(context: Context, names: Sequence[str], owner: Owner | None, battle: Battle | None) -> list[Holder]:
    found: dict[str, Holder] = {}
    fielded = [line.unit.id for line in battle.units] if battle else None
    for name in (name for typed in names for name in _separate(context, scalars.name(typed))):
        for holder in holders_of(context, name, owner, fielded):
            if holder.id in found:
                raise InputError(f"that would be for {holder.name} twice")
            found[holder.id] = holder
    return list(found.values())


def _separate(context: Context, typed: str) -> list[str]:
    """Several names may be given as one, with commas."""
    is_one_name = context.units_called(typed) or context.has_army(typed) or "/" in typed
    return [typed] if is_one_name else [name.strip() for name in typed.split(",") if name.strip()] or [typed]


def moved(context: Context, action: actions.Gain | actions.Pay) -> list[ev.Event]:
    battle = context.battle_named(action.battle)
    counter, is_a_gain = counter_called(context.rules, action.counter), isinstance(action, actions.Gain)
    amount = scalars.whole(action.amount, -100_000)
    if amount <= 0:
        hint = f"To {'take some away, pay' if is_a_gain else 'add some, gain'} it." if amount else ""
        raise InputError(f"a {'gain' if is_a_gain else 'payment'} is 1 or more, not {amount}", hint=hint)
    holders = everyone(context, (action.holder, *action.also), counters.owner(context.rules, counter), battle)
    event_type, reason = ev.CounterGained if is_a_gain else ev.CounterPaid, scalars.text(action.reason, 10_000)
    return [event_type(holder.id, counter, amount, reason, battle.id if battle else None) for holder in holders]


def _back(context: Context, events: Sequence[Moved]) -> actions.Gain | actions.Pay:
    first, (name, *also) = events[0], [context.projection.label(event.holder) for event in events]
    action_type = actions.Gain if isinstance(first, ev.CounterGained) else actions.Pay
    battle = context.battle_label(first.battle) if first.battle else None
    return action_type(name, first.counter, first.amount, first.reason, battle, also)


DECISIONS = Decisions(
    {actions.Gain: ActionType(moved, ("gain", "payment")), actions.Pay: ActionType(moved, ("payment", "gain"))},
    {ev.CounterGained: _back, ev.CounterPaid: _back},
)
