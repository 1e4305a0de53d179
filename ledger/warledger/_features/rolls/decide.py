"""From a roll to its event, and back."""

import random
from typing import NamedTuple

from msgspec.structs import replace

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions, which_model
from warledger._features.rolls import places
from warledger._features.rolls.evolve import outcome_of, rule_of
from warledger._features.rolls.stores import RESULTS, ROLL_BOOKS, Due, key_of
from warledger._features.traits.decide import check_fully_answered, read_dice
from warledger._input import scalars
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.names import unknown
from warledger._values.state import Holder, Unit
from warledger_rules import outcomes
from warledger_rules.game import Game
from warledger_rules.values import Breach, find_name, listed


class RollPlan(NamedTuple):
    """A roll as far as it has been answered. `numbers` and `picks` are all that were given, used or not."""

    holder: Holder
    roll: ev.RollMade
    game: Game
    outcome: outcomes.RollOutcome
    numbers: list[int]
    picks: list[str]


class _Purpose(NamedTuple):
    """The roll without its dice, the rules that read it, and the entry from which Warledger's own dice are drawn."""

    roll: ev.RollMade
    game: Game
    seed: str
    due: Due | None = None


def plan(context: Context, action: actions.Roll) -> RollPlan:
    table = context.game.tables.get(find_name(action.table, context.game.tables) or "")
    holder = context.holder(action.holder, army_first=table is not None and table.when == "battle" and not table.kinds)
    roll, game, seed, due = (
        _for_the_amended_roll(context, holder, action)
        or _for_a_due_roll(context, holder, action)
        or _for_a_roll_by_hand(context, holder, action)
    )
    if context.breaches and not context.is_waiving:  # Its dice are not worth checking.
        raise Refusal(*(Problem(new.breach.text, rule=new.breach.rule) for new in context.breaches))
    if roll.cause and context.when:
        raise InputError("this roll counts straight after its cause, so it takes no date")
    numbers, picks = read_dice(action.dice), list(map(scalars.name, action.picks))

    def so_far() -> outcomes.RollOutcome:
        answered = replace(roll, dice=tuple(numbers), picks=tuple(picks))
        return outcome_of(context.world, context.then(holder), answered, game, due, context.position)

    # A preview must show what is then recorded, and an undo must not buy a second try. So the dice follow from the ledger.
    chance = random.Random(f"{seed} {key_of(roll)}")
    outcome, kept = so_far(), _kept_automatic_roll(context, numbers) if action.auto else None
    typed = kept.typed if kept else len(numbers)
    while action.auto and not outcome.fault and (question := outcome.question) and question.dice:
        numbers.append(_rolled(chance, game, question))
        outcome = so_far()
    is_auto = len(numbers) > typed
    roll = replace(roll, count=due.count) if due else roll
    made = replace(roll, dice=tuple(numbers), picks=tuple(outcome.picks), auto=is_auto, typed=typed if is_auto else 0)
    return RollPlan(holder, made, game, outcome, numbers, picks)


def _kept_automatic_roll(context: Context, numbers: list[int]) -> ev.RollMade | None:
    """An amendment of the pick alone leaves the dice Warledger's."""
    rolls = (old for old in context.original_events if isinstance(old, ev.RollMade))
    return next((old for old in rolls if old.auto and list(old.dice) == numbers), None)


def _rolled(chance: random.Random, game: Game, question: outcomes.RollQuestion) -> int:
    rolled = question.rolled
    while True:
        result = rolled.result([chance.randint(1, rolled.sides) for _ in range(rolled.count)])
        if not outcomes.fault_in(game, question, result):
            return result


def _fits(context: Context, holder: Holder, action: actions.Roll, purpose: Due | ev.RollMade) -> bool:
    """A table can also be asked for by its cause, as a troop's own table of advances is by "advance"."""
    if not find_name(action.table, [purpose.table, purpose.cause or purpose.table]):
        return False
    if action.battle is not None and purpose.battle != context.battle(action.battle).id:
        return False
    return not (action.model and isinstance(holder, Unit)) or purpose.model in (None, holder.model(action.model).id)


def _for_the_amended_roll(context: Context, holder: Holder, action: actions.Roll) -> _Purpose | None:
    old = context.original_events[0] if context.amending else None
    if not (isinstance(old, ev.RollMade) and old.holder == holder.id and _fits(context, holder, action, old)):
        return None
    versions = ROLL_BOOKS.versions(context.world).past.get(holder.id, ())
    due = next((due for version in versions for due in version.value.due if due.is_for(old)), None)
    result = RESULTS.get(context.world, key_of(old))
    overrules = result.copies if result and context.amending and result.entry == context.amending.record.id else ()
    roll = replace(old, dice=(), picks=(), overrules=overrules or old.overrules)
    assert context.amending is not None
    seed = context.projection.slot_at(due.position).id if due else max(context.amending.record.after)
    return _Purpose(roll, due.game if due else context.game, seed, due)


def _for_a_due_roll(context: Context, holder: Holder, action: actions.Roll) -> _Purpose | None:
    """It leaves the context at the place where that roll will count."""
    projection, order = context.projection, context.projection.order
    fitting = (due for due in ROLL_BOOKS.get(context.world, holder.id).due if _fits(context, holder, action, due))
    if not (dues := [due for due in fitting if places.can_be_made(projection, due, holder)]):
        return None
    due = next((due for due in dues if find_name(action.table, [due.table])), dues[0])
    kinds = dict.fromkeys(other.model for other in dues if (other.table, other.battle) == (due.table, due.battle))
    if len(kinds) > 1:
        raise InputError(
            Problem(f"which model of {holder.name} is it for: {listed(map(projection.name, kinds))}?", option="model")
        )
    cause = projection.slot_at(due.position)
    roll = ev.RollMade(holder.id, due.table, (), (), due.cause, due.battle, due.model, due.number)
    roll = replace(roll, occasion=due.pending.occasion) if due.pending else roll
    if due.battle is None and not due.is_brought and cause.key.anchor != order.latest_anchor:
        # Its cause is no battle, and one has been played since. It goes back to the one before, and waits for the Exp.
        battle = next((battle for battle, anchor in order.anchors.items() if anchor == cause.key.anchor), None)
        roll = replace(roll, battle=battle, before_any_battle=battle is None)
    if roll.battle or roll.before_any_battle:
        context.position = places.position_for(projection, due)
    return _Purpose(roll, due.game, cause.id, due)


def _for_a_roll_by_hand(context: Context, holder: Holder, action: actions.Roll) -> _Purpose:
    battle = context.battle_named(action.battle)
    if (table := find_name(action.table, context.game.tables)) is None:
        raise unknown("table", action.table, context.game.tables, list_up_to=12)
    is_gone = isinstance(holder, Unit) and holder.gone
    if context.game.tables[table].when or is_gone:
        due = list(dict.fromkeys(due.table for due in ROLL_BOOKS.get(context.world, holder.id).due))
        instead = f", only on {listed(due, 'and')}" if due and table not in due else ""
        cause = f"it is {holder.status}" if isinstance(holder, Unit) and is_gone else f"no such roll is due{instead}"
        context.breach(Breach(rule_of(table), cause), f"{holder.name} cannot roll on {table}", unit=holder.id)
    model = which_model(holder, action.model).id if action.model and isinstance(holder, Unit) else None
    roll = ev.RollMade(holder.id, table, (), battle=battle.id if battle else None, model=model)
    return _Purpose(roll, context.game, context.projection.order.latest)


def _roll(context: Context, action: actions.Roll) -> list[ev.Event]:
    found = plan(context, action)
    lead = f"{found.holder.name}, on {found.roll.table}"
    check_fully_answered(found.outcome, found.numbers, found.picks, lead, rule_of(found.roll.table))
    return [found.roll]


def _back_to_roll(context: Context, events: tuple[ev.RollMade]) -> actions.Roll:
    roll, projection = events[0], context.projection
    battle = context.battle_label(roll.battle) if roll.battle and roll.cause is None else None
    model = projection.name(roll.model) if roll.model else None
    return actions.Roll(projection.label(roll.holder), roll.table, roll.dice, roll.picks, roll.auto, battle, model)


DECISIONS = Decisions({actions.Roll: ActionType(_roll, ("roll",))}, {ev.RollMade: _back_to_roll})
