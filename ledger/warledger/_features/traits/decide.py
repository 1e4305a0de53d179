"""From grants and revocations to their events, and back."""

from collections.abc import Sequence

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.subjects import Subject
from warledger._input import scalars
from warledger._values.errors import InputError, Problem
from warledger._values.names import unknown
from warledger._values.state import Unit
from warledger_rules import outcomes, traits
from warledger_rules.game import Game
from warledger_rules.mechanisms import Effect, Owner
from warledger_rules.values import find_name, listed


def typed_trait(game: Game, typed: str) -> tuple[str, str]:
    """ "skill: Dodge" as the trait, spelled as the rules have it, and the name that the player gives it."""
    name, _colon, own_name = (part.strip() for part in scalars.text(typed, 300).partition(":"))
    if (trait := find_name(name, game.traits)) is None:
        named = [f'"{other}: {name}"' for other, about in game.traits.items() if about.named]
        error = unknown("trait", name, game.traits, list_up_to=12)
        raise InputError(f"{error} Or write {listed(named)}" if named and not own_name else str(error))
    if own_name and not game.traits[trait].named:
        raise InputError(f"{trait} is not a trait that the player names")
    return trait, own_name


def starting_traits(game: Game, typed: Sequence[str], owner: Owner) -> tuple[str, ...]:
    found: list[str] = []
    for trait, own_name in (typed_trait(game, text) for text in typed):
        about, held = game.traits[trait], traits.held_as(trait, own_name)
        if about.of != owner:
            raise InputError(f"{trait} is {'an army' if about.of == 'army' else 'a unit'}'s trait")
        if about.named and not own_name:
            raise InputError(f'{trait} needs its name, as in "{trait}: NAME"')
        if about.once and find_name(held, found):
            raise InputError(f"{held} is held only once")
        found.append(held)
    return tuple(found)


def read_dice(dice: Sequence[int]) -> list[int]:
    if len(dice) > outcomes.MOST_NUMBERS:
        raise InputError(f"one roll can lead to at most {outcomes.MOST_NUMBERS} numbers")
    return [100 if str(number).strip() == "00" else scalars.whole(number, -1000, 1_000_000) for number in dice]


def check_fully_answered(
    outcome: outcomes.RollOutcome, numbers: Sequence[int], picks: Sequence[str], lead: str, rule: str
) -> None:
    """A new entry must answer all that it is asked, and no more."""
    option, question = "", outcome.question
    if outcome.fault or outcome.error:
        cause = outcome.fault or outcome.error
    elif question:
        so_far = f"after {listed(outcome.numbers, 'and')}, " if outcome.numbers else ""
        cause, option = f"{so_far}it needs {question.text}", "dice" if question.dice else "picks"
    elif extra := numbers[len(outcome.numbers) :]:
        cause = f"nothing calls for the {listed(extra, 'and')}. Each number is one table's whole result, not one die"
    elif spare := picks[len(outcome.picks) :]:
        cause = f"it offers no choice for which to pick {listed(spare, 'and')}"
    else:
        return
    raise InputError(Problem(f"{lead}: {cause}", rule=rule, option=option))


def _grant(context: Context, action: actions.Grant) -> list[ev.Event]:
    battle = context.battle_named(action.battle)
    trait, own_name = typed_trait(context.game, action.trait)
    is_an_armys = context.game.traits[trait].of == "army"
    holder = context.holder(action.holder, army_first=is_an_armys)
    if isinstance(holder, Unit) == is_an_armys:
        raise InputError(f"{trait} is {'an army' if is_an_armys else 'a unit'}'s trait, and {holder.name} is not one")
    numbers, picks = read_dice(action.dice), [*filter(None, [own_name]), *map(scalars.name, action.picks)]
    subject = Subject(Scope(context.world, game=context.game, position=context.position), context.then(holder))
    outcome = outcomes.outcome(context.game, Effect(trait=trait), subject, numbers, picks, is_forced=True)
    check_fully_answered(outcome, numbers, picks, f"{holder.name} cannot have {trait} yet", traits.rule_id(trait))
    reason = scalars.text(action.reason, 10_000)
    return [
        ev.TraitGranted(holder.id, trait, tuple(numbers), tuple(outcome.picks), reason, battle.id if battle else None)
    ]


def _back_to_grant(context: Context, events: tuple[ev.TraitGranted]) -> actions.Grant:
    event = events[0]
    battle = context.battle_label(event.battle) if event.battle else None
    return actions.Grant(
        context.projection.label(event.holder), event.trait, event.dice, event.picks, event.reason, battle
    )


def _revoke(context: Context, action: actions.Revoke) -> list[ev.Event]:
    battle, typed = context.battle_named(action.battle), scalars.text(action.trait, 300)
    about = context.game.traits.get(find_name(traits.base_name(typed), context.game.traits) or "")
    holder = context.then(context.holder(action.holder, army_first=about is not None and about.of == "army"))
    # "Skill: Dodge" is found by either half, if that leaves no doubt.
    found = [held for held in holder.traits if find_name(typed.replace(":", ": "), [held])]
    found = found or [held for held in holder.traits if find_name(typed, held.split(":", 1))]
    if not found:
        raise unknown(f"trait of {holder.name}", typed, holder.traits, list_up_to=12)
    if len(set(found)) > 1:
        raise InputError(f"which trait of {holder.name}? Say {listed(dict.fromkeys(found))}")
    return [ev.TraitRevoked(holder.id, found[0], scalars.text(action.reason, 10_000), battle.id if battle else None)]


def _back_to_revoke(context: Context, events: tuple[ev.TraitRevoked]) -> actions.Revoke:
    event = events[0]
    battle = context.battle_label(event.battle) if event.battle else None
    return actions.Revoke(context.projection.label(event.holder), event.trait, event.reason, battle)


DECISIONS = Decisions(
    {actions.Grant: ActionType(_grant, ("grant",)), actions.Revoke: ActionType(_revoke, ("revocation",))},
    {ev.TraitGranted: _back_to_grant, ev.TraitRevoked: _back_to_revoke},
)
