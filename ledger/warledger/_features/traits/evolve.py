"""Granting and revoking a trait."""

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Credit
from warledger._engine.world import World
from warledger._features.adjustments.evolve import battle_and_reason_suffix
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.subjects import Subject
from warledger._features.promotions.lineage import heir_or_holder
from warledger._features.traits import effects, held_traits
from warledger._history.declared import Repeatable
from warledger_rules import outcomes, traits
from warledger_rules.mechanisms import Effect
from warledger_rules.values import Breach, listed, name_key


def _granted(world: World, event: ev.TraitGranted) -> None:
    if (holder := heir_or_holder(world, event.holder)) is None:
        return
    subject = Subject(Scope(world), holder)
    outcome = outcomes.outcome(world.game, Effect(trait=event.trait), subject, event.dice, event.picks, is_forced=True)
    text, lead = f"Granted ({event.reason})" if event.reason else "Granted", f"{holder.name} cannot have {event.trait}"
    origin = effects.Origin(
        world.slot.ref, world.slot.id, traits.rule_id(event.trait), text, lead, event.battle, is_chosen=True
    )
    if obstacle := outcome.first_obstacle:
        origin.note_conflict(world, "no choice", obstacle, holder, stands=False)
    else:
        effects.apply(world, holder, outcome, origin)


def _revoked(world: World, event: ev.TraitRevoked) -> None:
    if (holder := heir_or_holder(world, event.holder)) is None:
        return
    rule = traits.rule_id(event.trait)
    if latest := held_traits.latest_held(world, holder.id, event.trait):
        text = f"{event.trait} revoked ({event.reason})" if event.reason else f"{event.trait} revoked"
        held_traits.remove_trait(world, holder.id, latest, Credit(rule, text))
    else:
        breach = Breach(rule, f"{holder.name} has no {event.trait} to revoke at that point")
        world.note_conflict("missing", breach, holder, stands=False)


def _describe_grant(names: Names, event: ev.TraitGranted) -> str:
    answers = listed([*event.picks, *event.dice], "and")
    trait = f"{event.trait}: {answers}" if answers else event.trait
    return f"{names.name(event.holder)} granted {trait}{battle_and_reason_suffix(names, event.battle, event.reason)}"


def _describe_revocation(names: Names, event: ev.TraitRevoked) -> str:
    return f"{event.trait} revoked from {names.name(event.holder)}{battle_and_reason_suffix(names, event.battle, event.reason)}"


FEATURE = Feature(
    {
        ev.TraitGranted: EventType(
            kind="grant",
            apply=_granted,
            describe=_describe_grant,
            takes_date=True,
            follows=lambda event: event.battle,
            repeatable=Repeatable(lambda event: [("grant", event.holder, event.trait, event.picks)]),
            stands_alone=True,
        ),
        ev.TraitRevoked: EventType(
            kind="revocation",
            apply=_revoked,
            describe=_describe_revocation,
            takes_date=True,
            follows=lambda event: event.battle,
            repeatable=Repeatable(lambda event: [("revocation", event.holder, name_key(event.trait))]),
            stands_alone=True,
        ),
    },
)
