"""What a roll changes. It is matched with what made it due, and read on the table as that stood then."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import END, NAME_TO_COME, World, conflict
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.stores import PLAYED
from warledger._features.formulas.subjects import Subject
from warledger._features.rolls import causes
from warledger._features.rolls.stores import RESULTS, ROLL_BOOKS, Due, RecordedRoll, RollResult, key_of
from warledger._features.traits import effects
from warledger._history.declared import Place, Repeatable
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger._values.state import Holder
from warledger_rules import effect_words, outcome_cache, outcomes
from warledger_rules.game import Game
from warledger_rules.mechanisms import Effect
from warledger_rules.outcomes import RollOutcome
from warledger_rules.values import Breach, counted

NO_CAUSE = {
    "killed": "it was not killed there",
    "lost": "it did not lose that many there",
    "battle": "that battle does not call for it",
    "destroyed": "it was not destroyed there",
    "advance": "it never earns that advance",
    "effect": "nothing calls for it",
}
CAN_WAIT = ("advance", "effect")  # A roll for one of these causes waits, if a correction has put it before that.


def rule_of(table: str) -> str:
    return f"table.{table}"


def _dice(roll: ev.RollMade) -> str:
    return ", ".join(map(str, roll.dice))


def _has_a_cause(world: World, roll: ev.RollMade) -> bool:
    return RESULTS.get(world, key_of(roll)) is not None or any(
        due.is_for(roll) for due in ROLL_BOOKS.get(world, roll.holder).due
    )


def _roll_made(world: World, roll: ev.RollMade) -> None:
    recorded = RecordedRoll(world.slot.ref, world.slot.id, roll)
    if roll.cause in CAN_WAIT and not _has_a_cause(world, roll):
        book = ROLL_BOOKS.get(world, roll.holder)
        ROLL_BOOKS.put(world, roll.holder, replace(book, early=(*book.early, recorded)))
    elif holder := world.holder(roll.holder):
        _match_to_its_cause(world, holder, recorded)


def _who_rolled(roll: ev.RollMade) -> str:
    if not roll.auto:
        return ""
    return f" (the last {len(roll.dice) - roll.typed} by Warledger)" if roll.typed else " by Warledger"


def _match_to_its_cause(world: World, holder: Holder, recorded: RecordedRoll) -> None:
    roll, book = recorded.roll, ROLL_BOOKS.get(world, holder.id)
    text = f"Rolled {_dice(roll)} on {roll.table}{_who_rolled(roll)}"
    battle = roll.occasion.battle if roll.occasion else roll.battle if roll.cause != "advance" else None
    rule = roll.occasion.rule if roll.occasion and roll.table not in world.game.tables else rule_of(roll.table)
    lead, is_for_every_model = _lead(roll, holder.name), roll.cause == "destroyed"
    origin = effects.Origin(
        recorded.ref, recorded.entry, rule, text, lead, battle, roll.model, is_for_every_model=is_for_every_model
    )
    if battle and battle not in world.battles.now:
        origin.note_conflict(world, "uncaused", "its battle no longer counts", holder, stands=False)
    elif roll.cause is None:
        _apply(world, holder, recorded, None, origin)
    elif first := RESULTS.get(world, key_of(roll)):
        if (first.roll.dice, first.roll.picks) == (roll.dice, roll.picks) or recorded.entry in first.roll.overrules:
            RESULTS.put(world, key_of(roll), replace(first, copies=(*first.copies, recorded.entry)))
        else:
            cause = f"#{first.ref} has that roll as {_dice(first.roll)}"
            origin.note_conflict(world, "rolled twice", cause, holder, stands=False)
    elif due := next((due for due in book.due if due.is_for(roll)), None):
        ROLL_BOOKS.put(world, holder.id, replace(book, due=tuple(one for one in book.due if one is not due)))
        if roll.count is not None and due.count is not None and roll.count != due.count:
            cause = f"it was made with {counted(roll.count, 'die', 'dice')}, and {due.dice} is now due"
            origin.note_conflict(world, "dice", cause, holder, stands=True)
        _apply(world, holder, recorded, due, replace(origin, serials=due.pending.serials if due.pending else ()))
    else:
        cause = (
            NO_CAUSE[roll.cause] if roll.table in world.game.tables else "the rules have no such table at that point"
        )
        origin.note_conflict(world, "uncaused", cause, holder, stands=False)


def _lead(roll: ev.RollMade, name: str) -> str:
    return f"The roll of {_dice(roll)} on {roll.table} for {name} does not fit"


@lru_cache(maxsize=1024)
def _roll_on(table: str) -> Effect:
    return Effect(then=table)


def outcome_of(
    world: World, holder: Holder, roll: ev.RollMade, game: Game, due: Due | None, position: int = END
) -> RollOutcome:
    """It reads the state at its own place, and the battle that it is for."""
    battle = roll.occasion.battle if roll.occasion else roll.battle
    subject = Subject(Scope(world, PLAYED.get(world, battle or ""), game=game, position=position), holder)
    if due and due.pending:
        waiting = due.pending
        return outcomes.outcome(
            game, waiting.effect, subject, roll.dice, roll.picks, label=waiting.label, local=waiting.local
        )
    local = {outcomes.count_key(roll.table): due.count} if due and due.is_brought and due.count else outcomes.NOTHING
    return outcome_cache.outcome(game, _roll_on(roll.table), subject, roll.dice, roll.picks, local=local)


def _apply(world: World, holder: Holder, recorded: RecordedRoll, due: Due | None, origin: effects.Origin) -> None:
    roll = recorded.roll
    outcome = outcome_of(world, holder, roll, due.game if due else world.game, due)
    if roll.dice and not (outcome.numbers or effects.why_not_applied(world, holder, outcome)):
        origin.note_conflict(world, "uncaused", "the table does not apply to it at that point", holder, stands=False)
        return
    remarks = effects.apply(world, holder, outcome, origin)
    text = "" if remarks is None else _in_words(outcome) + "".join(remarks)
    # Rolls by hand that have the same dice cannot be told apart, so their result is shown only if it is the same.
    if (alike := RESULTS.get(world, key := key_of(roll))) and alike.text != text:
        text = ""
    RESULTS.put(world, key, RollResult(recorded.ref, recorded.entry, roll, text))


@lru_cache(maxsize=4096)
def _in_words(outcome: RollOutcome) -> str:
    return effect_words.of_result(outcome.steps)


def apply_those_waiting(world: World, start: int) -> bool:
    """Finds the advances that an action has earned, and makes each roll that was waiting. Returns whether any was."""
    has_applied = False
    for unit in world.units_changed_since(start) if any(world.game.advances.values()) else ():
        causes.add_dues_for_exp(world, world.units.now[unit], start)
    books = ROLL_BOOKS.versions(world)
    for holder in books.keys_since(start):
        for early in books.now[holder].early:
            if _has_a_cause(world, early.roll):
                book, has_applied = books.now[holder], True
                ROLL_BOOKS.put(world, holder, replace(book, early=tuple(one for one in book.early if one is not early)))
                _match_to_its_cause(world, world.now(holder), early)
    return has_applied


def _never_earned(world: World, _: Sequence[Slot]) -> Iterator[Conflict]:
    """The rolls that are still waiting when the history ends."""
    for holder, book in ROLL_BOOKS.versions(world).now.items():
        for early in book.early:
            unit, roll = world.units.now.get(holder), early.roll
            breach = Breach(rule_of(roll.table), NO_CAUSE[roll.cause or "advance"]).led_by(
                _lead(roll, unit.name if unit else NAME_TO_COME)
            )
            yield conflict(early.ref, early.entry, "uncaused", breach, unit or holder, stands=False)


def _result_of(world: World, roll: ev.RollMade) -> str:
    """What a roll has come to, or nothing if it does not count."""
    found = RESULTS.get(world, key_of(roll))
    return found.text if found and (found.roll.dice, found.roll.picks) == (roll.dice, roll.picks) else ""


def _describe(names: Names, roll: ev.RollMade) -> str:
    who = (
        f"Warledger rolled {_dice(roll)} for {names.name(roll.holder)}"
        if roll.auto and not roll.typed
        else f"{names.name(roll.holder)} rolled {_dice(roll)}{_who_rolled(roll)}"
    )
    result = _result_of(names.world, roll) or ", ".join(roll.picks)
    model = names.name(roll.model) if roll.model else names.name(roll.holder)
    table = roll.table if model == names.name(roll.holder) else f"{roll.table} ({model})"
    return f"{who} on {table}: {result}" if result else f"{who} on {table}"


def _likenesses(roll: ev.RollMade) -> list[Hashable]:
    """Two copies that have a unit's battles in another order may give one advance different causes and numbers."""
    if roll.cause == "advance":
        return [(roll.holder, roll.table, roll.number), (roll.holder, roll.table, roll.dice, roll.picks)]
    return (
        [key_of(roll), (roll.holder, roll.table, roll.dice, roll.picks)]
        if roll.occasion and roll.occasion.entry
        else [key_of(roll)]
    )


FEATURE = Feature(
    {
        ev.RollMade: EventType(
            kind="roll",
            apply=_roll_made,
            describe=_describe,
            takes_date=True,
            place=Place.ROLL,
            follows=lambda event: event.battle,
            goes_first=lambda event: event.before_any_battle,
            repeatable=Repeatable(
                _likenesses,
                "may be the same roll",
                effect=lambda roll: (roll.holder, roll.table, roll.dice, roll.picks),
                cause=lambda roll: key_of(roll) if roll.cause else None,
            ),
            stands_alone=True,
        )
    },
    at_the_end=_never_earned,
)
