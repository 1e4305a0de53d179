"""Putting what an effect leaves unanswered on the to-do list: as a roll that is due if it needs dice, or else as a choice."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.world import World
from warledger._features.rolls.stores import RESULTS, ROLL_BOOKS, Due, OpenChoice, Pending, key_of
from warledger._history.slots import AFTER
from warledger_rules.outcomes import RollQuestion
from warledger_rules.values import Choice, FrozenDict


def as_shown(pending: Pending, question: RollQuestion) -> Choice:
    options = FrozenDict(dict.fromkeys(question.options, 0))
    return Choice(pending.label, "name" if question.kind == "name" else "option", options, question.about)


def set_choices(world: World, holder: str, choices: Sequence[OpenChoice]) -> None:
    book, now = ROLL_BOOKS.get(world, holder), world.now(holder)
    if tuple(choices) != book.choices:
        of_troop_ranks = (choice for choice in now.choices if choice.kind not in ("option", "name"))
        world.put(replace(now, choices=(*of_troop_ranks, *(choice.shown for choice in choices))))
        ROLL_BOOKS.put(world, holder, replace(book, choices=tuple(choices)))


def add(world: World, holder: str, pending: Pending, question: RollQuestion, ref: int) -> None:
    book = ROLL_BOOKS.get(world, holder)
    if not question.dice:
        set_choices(world, holder, [*book.choices, OpenChoice(pending, as_shown(pending, question), ref)])
        return
    table, number = pending.effect.then or pending.label, 1
    while _is_taken(world, ev.RollMade(holder, table, (), cause="effect", number=number, occasion=pending.occasion)):
        number += 1
    # A roll goes straight after a battle only if its cause is no later than that.
    battle = world.slot.battle if world.slot.key.phase != AFTER else None
    due = Due(
        table, "effect", battle, None, number, world.position, world.game, pending=pending, dice=question.dice_in_words
    )
    ROLL_BOOKS.put(world, holder, replace(book, due=(*book.due, due)))


def _is_taken(world: World, roll: ev.RollMade) -> bool:
    return RESULTS.get(world, key_of(roll)) is not None or any(
        due.is_for(roll) for due in ROLL_BOOKS.get(world, roll.holder).due
    )


def close(world: World, holder: str, choice: OpenChoice) -> None:
    set_choices(world, holder, [one for one in ROLL_BOOKS.get(world, holder).choices if one is not choice])


def drop_with_trait(world: World, holder: str, serial: int) -> None:
    """All that a trait left to do goes when it does."""
    set_choices(
        world, holder, [one for one in ROLL_BOOKS.get(world, holder).choices if serial not in one.pending.serials]
    )
    book = ROLL_BOOKS.get(world, holder)
    left = replace(
        book,
        due=tuple(due for due in book.due if not (due.pending and serial in due.pending.serials)),
        reminders=tuple(reminder for reminder in book.reminders if serial not in reminder.serials),
    )
    if left != book:
        ROLL_BOOKS.put(world, holder, left)
