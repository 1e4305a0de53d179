"""What a change by hand does. A gain or a payment keeps to a counter's limits, and a ruling passes any limit."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Credit, Revision, StatChange, stat_change_with_remark
from warledger._engine.world import World
from warledger._features.counters import balances
from warledger._features.promotions.lineage import heir_or_holder, heir_or_unit
from warledger._features.ranks.climbing import climb
from warledger._history.declared import Place, Repeatable
from warledger._values.state import Holder, Model, Unit
from warledger_rules import counters, stats
from warledger_rules.game import Game
from warledger_rules.values import (
    Breach,
    Stat,
    first_few,
    listed,
    name_key,
)

MOST_NAMED = 4
CounterEvent = ev.CounterGained | ev.CounterPaid
AdjustmentEvent = CounterEvent | ev.RulingMade


class Adjustment(NamedTuple):
    """What any of the three events does. Two that do the same may be one fact."""

    holder: str
    figure: str
    change: int
    model: str | None = None


def adjustment_of(event: AdjustmentEvent) -> Adjustment:
    if isinstance(event, ev.RulingMade):
        return Adjustment(event.unit, event.figure, event.change, event.model)
    return Adjustment(event.holder, event.counter, -event.amount if isinstance(event, ev.CounterPaid) else event.amount)


def _holder_of(world: World, event: CounterEvent) -> Holder | None:
    holder = heir_or_holder(world, event.holder)
    if holder and balances.value_of(holder, event.counter) is None:
        breach = Breach(counters.rule_id(event.counter), f"{holder.name} has no {event.counter} at that point")
        world.note_conflict("rules", breach, holder, stands=False)
        return None
    return holder


def _credit(verb: str, event: CounterEvent) -> Credit:
    return Credit(counters.rule_id(event.counter), f"{verb}: {event.reason}" if event.reason else verb)


def _gained(world: World, event: ev.CounterGained) -> None:
    if holder := _holder_of(world, event):
        credit, lead = _credit("Gained" if event.amount > 0 else "Lost", event), f"{holder.name} cannot lose that much"
        balances.gain_by_choice(world, holder, event.counter, event.amount, credit, lead)


def _paid(world: World, event: ev.CounterPaid) -> None:
    if holder := _holder_of(world, event):
        lead = f"{holder.name} cannot pay for {event.reason}" if event.reason else f"{holder.name} cannot pay"
        balances.pay(world, holder, event.counter, event.amount, _credit("Paid", event), lead)


def _ruling_made(world: World, event: ev.RulingMade) -> None:
    if (unit := heir_or_unit(world, event.unit)) is None:
        return
    revision, text = Revision(world, unit), f"Ruling: {event.reason}"
    if event.figure == "exp":
        revision.exp(event.change, "ruling", text)
        climb(revision)
    elif event.figure == "cost":
        revision.cost("ruling", text, adjustment=unit.adjustment + event.change)
    else:
        for index, model in enumerate(unit.models):
            if event.model in (None, model.id) and stats.number(model.stats.get(event.figure)) is not None:
                revision.stats(index, [_ruled_stat_change(world.game, model, event)], "ruling", text)
    if not revision.marks:
        breach = Breach("ruling", f"{unit.name} has no {event.figure} that a ruling could change")
        world.note_conflict("not for sale", breach, unit, stands=False)
        return
    for breach in _out_of_range(world.game, revision.unit, event):
        world.note_conflict("range" if event.figure in world.game.stats else "overdrawn", breach, unit, stands=True)
    revision.save()


def _ruled_stat_change(game: Game, model: Model, ruling: ev.RulingMade) -> StatChange:
    """A ruling passes any limit, but a number with a mark has no minus."""
    stat, value = ruling.figure, model.stats.get(ruling.figure)
    before, after = (stats.number(one) or 0 for one in (value, stats.with_bonus(game, stat, value, ruling.change)))
    moved = stats.change_for(game, stat, value, after - before)
    return stat_change_with_remark(stat, ruling.change, stats.Allowed(moved, f"{stat} stops at 0"))


def _out_of_range(game: Game, unit: Unit, ruling: ev.RulingMade) -> Iterator[Breach]:
    """What a ruling has moved past the least or the most that its figure can be."""
    figures: list[tuple[str, Stat]]
    if ruling.figure == "exp":
        figures = [(unit.name, unit.exp)]
    elif ruling.figure == "cost":
        figures = [(unit.name, unit.cost)]
    else:
        models = [model for model in unit.models if ruling.model in (None, model.id)]
        figures = [(model.name, model.stats.get(ruling.figure)) for model in models]
    for owner, value in figures:
        if isinstance(value, int) and (excess := stats.out_of_range(game, ruling.figure, value, ruling.change)):
            yield Breach("ruling", f"The ruling leaves the {ruling.figure} of {owner} at {value}", excess)


def battle_and_reason_suffix(names: Names, battle: str | None, reason: str) -> str:
    return (f" at {names.name(battle)}" if battle else "") + (f" ({reason})" if reason else "")


def _summarise(names: Names, events: Sequence[ev.Event]) -> str:
    own = [event for event in events if isinstance(event, AdjustmentEvent)]
    first, (_holder, figure, change, _model) = own[0], adjustment_of(own[0])
    who = listed(first_few([names.name(adjustment_of(event).holder) for event in own], MOST_NAMED), "and")
    label, why = counters.label(figure), battle_and_reason_suffix(names, first.battle, first.reason)
    if isinstance(first, ev.RulingMade):
        return f"Ruling: {who} {label} {change:+}{why}"
    verb = "paid" if isinstance(first, ev.CounterPaid) else "gained" if change > 0 else "lost"
    return f"{who} {verb} {abs(change)} {label}{' each' if len(own) > 1 else ''}{why}"


def same_occasion(holder: str, figure: str, event: AdjustmentEvent | ev.PointsAwarded) -> list[Hashable]:
    """Changes of one figure for one reason, or for one battle, may be one fact whatever their amounts."""
    occasions = filter(None, (name_key(event.reason), event.battle))
    return [("occasion", holder, figure, type(event) is ev.CounterPaid, occasion) for occasion in occasions]


_GAINED = EventType(
    kind="gain",
    apply=_gained,
    describe=lambda names, event: _summarise(names, [event]),
    summarise=_summarise,
    takes_date=True,
    follows=lambda event: event.battle,
    repeatable=Repeatable(
        lambda event: [adjustment_of(event)],
        near=lambda event: same_occasion(adjustment_of(event).holder, adjustment_of(event).figure, event),
        effect=adjustment_of,
    ),
    stands_alone=True,
)
FEATURE = Feature(
    {
        ev.RulingMade: replace(
            _GAINED, kind="ruling", apply=_ruling_made, place=Place.RULING, unit_of=lambda event: event.unit
        ),
        ev.CounterGained: _GAINED,
        ev.CounterPaid: replace(_GAINED, kind="payment", apply=_paid),
    }
)
