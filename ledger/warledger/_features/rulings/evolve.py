"""What a ruling changes."""

from collections.abc import Hashable, Iterator, Sequence

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Revision, StatChange, with_its_remark
from warledger._engine.world import World
from warledger._features.counters.evolve import change_of, same_occasion, whom, why_and_where
from warledger._features.ranks.evolve import climb, heir_or_self
from warledger._history.declared import Place, Repeatable
from warledger._values.state import Model, Unit
from warledger_rules import counters, purchases, stats
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Stat


def _ruling_made(world: World, event: ev.RulingMade) -> None:
    if (unit := heir_or_self(world, event.unit)) is None:
        return
    revision, text = Revision(world, unit), f"Ruling: {event.reason}"
    if event.figure == "exp":
        revision.exp(event.change, "ruling", text)
        if unit.kind == "troop":
            climb(revision)
    elif event.figure == "cost":
        revision.cost("ruling", text, adjustment=unit.adjustment + event.change)
    else:
        for index, model in enumerate(unit.models):
            if event.model in (None, model.id) and stats.number(model.stats.get(event.figure)) is not None:
                revision.stats(index, [_as_far_as_it_goes(world.rules, model, event)], "ruling", text)
    if not revision.marks:
        breach = Breach("ruling", f"{unit.name} has no {event.figure} that a ruling could change")
        world.note_conflict("not for sale", breach, unit, stands=False)
        return
    for breach in _out_of_range(world.rules, revision.unit, event):
        world.note_conflict("range" if event.figure in world.rules.stats else "overdrawn", breach, unit, stands=True)
    revision.save()


def _as_far_as_it_goes(rules: RuleSet, model: Model, ruling: ev.RulingMade) -> StatChange:
    """A ruling passes any limit, but a number with a mark has no minus."""
    stat, value = ruling.figure, model.stats.get(ruling.figure)
    before, after = (stats.number(one) or 0 for one in (value, stats.with_bonus(rules, stat, value, ruling.change)))
    moved = stats.change_for(rules, stat, value, after - before)
    return with_its_remark(stat, ruling.change, stats.Taken(moved, f"{stat} stops at 0"))


def _out_of_range(rules: RuleSet, unit: Unit, ruling: ev.RulingMade) -> Iterator[Breach]:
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
        if isinstance(value, int) and (excess := purchases.out_of_range(rules, ruling.figure, value, ruling.change)):
            yield Breach("ruling", f"The ruling leaves the {ruling.figure} of {owner} at {value}", excess)


def _effect(event: ev.RulingMade) -> Hashable:
    return change_of(event.unit, event.figure, event.change, event.model)


def _summarise(names: Names, events: Sequence[ev.Event]) -> str:
    rulings = [event for event in events if isinstance(event, ev.RulingMade)]
    first, who = rulings[0], whom(names, [event.unit for event in rulings])
    return f"Ruling: {who} {counters.label(first.figure)} {first.change:+}{why_and_where(names, first.battle, first.reason)}"


FEATURE = Feature(
    {
        ev.RulingMade: EventType(
            kind="ruling",
            apply=_ruling_made,
            describe=lambda names, event: _summarise(names, [event]),
            summarise=_summarise,
            follows=lambda event: event.battle,
            takes_date=True,
            place=Place.RULING,
            unit_of=lambda event: event.unit,
            repeatable=Repeatable(
                lambda event: [_effect(event)],
                near=lambda event: same_occasion(event.unit, event.figure, event),
                effect=_effect,
            ),
            stands_alone=True,
        )
    }
)
