"""Applying the rules and ranks that something has set off. Those of one moment all read the state before any applies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from warledger import events as ev
from warledger._engine.revision import Revision
from warledger._engine.world import Trigger, World
from warledger._features.formulas import figures, limits
from warledger._features.formulas.scope import NO_LOCALS, Scope
from warledger._features.formulas.subjects import Subject
from warledger._features.ranks.climbing import climb, may_climb
from warledger._features.traits import effects
from warledger._values.state import Holder, Unit
from warledger_rules import outcome_cache, phases, traits
from warledger_rules.game import Rank, TriggeredRule
from warledger_rules.mechanisms import Moment
from warledger_rules.outcomes import RollOutcome


class Planned(NamedTuple):
    phase: int
    holder: str
    outcome: RollOutcome
    origin: effects.Origin


def plan(
    scope: Scope,
    rules: Iterable[TriggeredRule],
    holder: Holder,
    entry: str = "",
    battle: str | None = None,
    local: Mapping[str, int] = NO_LOCALS,
) -> list[Planned]:
    """What those of the rules that are for a holder come to. They are set off by an `entry`, or a `battle`."""
    slot, subject, planned = scope.world.slot, Subject(scope, holder), []
    for rule in rules:
        if rule.of != subject.owner or (isinstance(holder, Unit) and holder.kind not in rule.kinds):
            continue
        if not (times := len(traits.matching(scope.game, rule.trait, holder.traits)) if rule.trait else 1):
            continue
        outcome = outcome_cache.outcome(scope.game, rule.effect, subject, label=rule.text, local=local, defers=True)
        if not outcome.does_nothing:
            lead, occasion = f"{rule.text}, for {holder.name}", ev.Occasion(rule.id, entry, battle)
            origin = effects.Origin(
                slot.ref, slot.id, rule.id, rule.text, lead, battle, occasion=occasion, is_planned=True
            )
            for phase, part in phases.split(scope.game, outcome):
                planned += [Planned(phase, holder.id, part, origin)] * times
    return planned


def apply(world: World, planned: Sequence[Planned]) -> None:
    """Ranks come once they have all applied, so none is gained on Exp that another rule takes back."""
    for one in sorted(planned, key=attrgetter("phase")):
        effects.apply(world, world.now(one.holder), one.outcome, one.origin)
    for unit in map(world.units.now.__getitem__, world.units_changed_since(world.position) if planned else ()):
        if may_climb(world, unit):
            climb(revision := Revision(world, unit))
            if revision.unit != unit:
                revision.save()


def _planned_for_a_moment(scope: Scope, trigger: Trigger, moment: Moment) -> Iterator[Planned]:
    world, holder = scope.world, scope.world.now(trigger.holder)
    local = {"hired": {"amount": trigger.amount}, "season": {"place": trigger.amount}}.get(moment, NO_LOCALS)
    limits.check(scope, limits.limits_when(world.game, moment), [holder], local)
    # A unit is enlisted once and dies once, so those need no entry to tell them apart.
    entry = "" if moment in ("enlisted", "died") else world.slot.id
    if moment == "died" or not (isinstance(holder, Unit) and holder.gone):
        yield from plan(scope, world.game.triggered[moment], holder, entry, local=local)


def _apply_rank(world: World, unit_id: str, rank: Rank) -> None:
    figures.update(world)
    if rank.effect and not (unit := world.units.now[unit_id]).gone:
        scope, slot = Scope(world), world.slot
        outcome = outcome_cache.outcome(world.game, rank.effect, Subject(scope, unit), label=rank.name, defers=True)
        text, lead = f"Became {rank.name}", f"{unit.name}, as {rank.name}"
        effects.apply(
            world, unit, outcome, effects.Origin(slot.ref, slot.id, rank.id, text, lead, occasion=ev.Occasion(rank.id))
        )


def settle(world: World) -> None:
    """Until nothing more is set off. That comes to an end, since no rank is gained twice and nobody dies twice."""
    while world.triggers:
        triggers, world.triggers = world.triggers, []
        figures.update(world)
        scope = Scope(world)
        apply(
            world,
            [
                one
                for trigger in triggers
                if isinstance(trigger.what, str)
                for one in _planned_for_a_moment(scope, trigger, trigger.what)
            ],
        )
        for trigger in triggers:
            if isinstance(trigger.what, Rank):
                _apply_rank(world, trigger.holder, trigger.what)
