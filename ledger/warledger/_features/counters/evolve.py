"""What gains and payments change, and what counters earn in a battle."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.tallies import BattleInPlay
from warledger._engine.world import ONLY, World
from warledger._features.counters import balances, rating
from warledger._features.counters.balances import Credit
from warledger._history.declared import Repeatable
from warledger._values.state import Holder
from warledger_rules import counters
from warledger_rules.values import Breach, first_few, listed, name_key

Moved = ev.CounterGained | ev.CounterPaid
MOST_NAMED = 4


def _holder_of(world: World, event: Moved) -> Holder | None:
    holder = world.heir_or_holder(event.holder)
    if holder and balances.value_of(holder, event.counter) is None:
        breach = Breach(counters.rule_id(event.counter), f"{holder.name} has no {event.counter} at that point")
        world.note_conflict("rules", breach, holder, stands=False)
        return None
    return holder


def _credit(verb: str, event: Moved) -> Credit:
    return Credit(counters.rule_id(event.counter), f"{verb}: {event.reason}" if event.reason else verb)


def _gained(world: World, event: ev.CounterGained) -> None:
    if holder := _holder_of(world, event):
        credit, lead = _credit("Gained" if event.amount > 0 else "Lost", event), f"{holder.name} cannot lose that much"
        balances.gain_by_choice(world, holder, event.counter, event.amount, credit, lead)


def _paid(world: World, event: ev.CounterPaid) -> None:
    if holder := _holder_of(world, event):
        lead = f"{holder.name} cannot pay for {event.reason}" if event.reason else f"{holder.name} cannot pay"
        balances.pay(world, holder, event.counter, event.amount, _credit("Paid", event), lead)


def _battle_over(world: World, battle: BattleInPlay, winners: ev.Team) -> None:
    tallies = battle.tallies.values()
    for name, counter in world.rules.counter.items():
        if counter.of == "unit":
            fought = [(tally.unit.id, tally.unit.army_id, tally.credited) for tally in tallies]
        else:
            armies = [army for army in battle.sides if army in world.armies.now]
            fought = [(army, army, sum(one.credited for one in tallies if one.unit.army_id == army)) for army in armies]
        for holder, army, wounds in fought:
            for amount, reason in counters.earnings(counter, won=army in winners.armies, wounds=wounds):
                balances.gain(world, world.now(holder), name, amount, Credit(counters.rule_id(name), reason))


def _after_action(world: World, start: int) -> None:
    if world.rule_sets.times[-1] >= start:
        renamed = counters.renamed(world.rule_sets.before(ONLY, start) or world.rules, world.rules)
        for holder in map(world.now, [*world.armies.now, *world.units.now]):
            carried = {new: holder.counters[old] for old, new in renamed.items() if old in holder.counters}
            balances.begin(world, holder, "The rules changed", carried, "Renamed by the rules")
    elif world.slot.key.is_in_battle:
        _show_all_its_exp(world)
    rating.update(world, start)


def _show_all_its_exp(world: World) -> None:
    """What each unit earned in a battle takes in what its traits and the report gave it too."""
    if (battle := world.battles.now.get(world.slot.battle or "")) and battle.status != "open":
        lines = tuple(replace(line, exp=world.units.now[line.unit.id].exp - line.unit.exp) for line in battle.units)
        if any(new.exp != old.exp for new, old in zip(lines, battle.units, strict=True)):
            world.battles.put(battle.id, replace(battle, units=lines), world.position)


def whom(names: Names, holders: Sequence[str]) -> str:
    return listed(first_few(list(map(names.name, holders)), MOST_NAMED), "and")


def why_and_where(names: Names, battle: str | None, reason: str) -> str:
    return (f" at {names.name(battle)}" if battle else "") + (f" ({reason})" if reason else "")


def _summarise(names: Names, events: Sequence[ev.Event]) -> str:
    moved = [event for event in events if isinstance(event, Moved)]
    first, who = moved[0], whom(names, [event.holder for event in moved])
    verb = "paid" if isinstance(first, ev.CounterPaid) else "gained" if first.amount > 0 else "lost"
    what = f"{abs(first.amount)} {counters.label(first.counter)}{' each' if len(moved) > 1 else ''}"
    return f"{who} {verb} {what}{why_and_where(names, first.battle, first.reason)}"


def _likenesses(event: Moved) -> list[Hashable]:
    return [_effect(event)]


def _effect(event: Moved) -> Hashable:
    return change_of(event.holder, event.counter, -event.amount if isinstance(event, ev.CounterPaid) else event.amount)


def same_occasion(holder: str, figure: str, event: Moved | ev.RulingMade | ev.PointsAwarded) -> list[Hashable]:
    """Changes of one figure for one reason, or for one battle, may be one fact whatever their amounts."""
    occasions = filter(None, (name_key(event.reason), event.battle))
    return [("occasion", holder, figure, type(event) is ev.CounterPaid, occasion) for occasion in occasions]


def change_of(holder: str, figure: str, amount: int, model: str | None = None) -> Hashable:
    """A gain, a payment and a ruling that do this may be one fact."""
    return "change", holder, figure, amount, model


def _event_type(kind: ev.EntryKind, apply: Callable[[World, Any], None]) -> EventType:
    return EventType(
        kind=kind,
        apply=apply,
        describe=lambda names, event: _summarise(names, [event]),
        summarise=_summarise,
        takes_date=True,
        follows=lambda event: event.battle,
        repeatable=Repeatable(
            _likenesses, near=lambda event: same_occasion(event.holder, event.counter, event), effect=_effect
        ),
        stands_alone=True,
    )


FEATURE = Feature(
    {ev.CounterGained: _event_type("gain", _gained), ev.CounterPaid: _event_type("payment", _paid)},
    battle_over=_battle_over,
    after_action=_after_action,
)
