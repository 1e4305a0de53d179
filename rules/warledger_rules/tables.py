"""When a table is due, and what a roll on it comes to."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from warledger_rules import counters, dice, traits
from warledger_rules.game import Game
from warledger_rules.mechanisms import Amount, Cause, Choosing, Effect, Row, Table
from warledger_rules.values import FrozenDict, UnitKind, find_name, listed

MOST_NUMBERS = 50  # In one roll, with all that it leads to.
MOST_STEPS = 200


def due(game: Game, cause: Cause, kind: UnitKind | None, held: Sequence[str] = ()) -> list[str]:
    """The tables for a unit of this kind, or with none for an army, that has the traits `held`."""

    def is_for_it(table: Table) -> bool:
        if table.needs and table.needs not in map(traits.base_name, held):
            return False
        if cause == "battle" and not table.kinds:
            return kind is None
        return kind in table.kinds or not table.kinds

    return [name for name, table in game.tables.items() if table.when == cause and is_for_it(table)]


def times_due(table: Table, held: Sequence[str]) -> int:
    """A table that `needs` a trait is rolled after a battle once for each that is held."""
    return sum(traits.base_name(name) == table.needs for name in held) if table.needs else 1


def row_name(row: Row) -> str:
    return row.name or row.trait


def row_for(table: Table, result: int) -> Row:
    return next(row for row in table.rows if result in dice.covered(table.dice, row.roll))


class RollQuestion(Struct, frozen=True):
    """What the player must say next: a result of some `dice`, one of the `options`, or a name for a trait.

    `about` is the table, what the dice count, the row that offers a choice, or the trait.
    """

    kind: Literal["table", "amount", "pick", "name"]
    about: str
    dice: str = ""
    barred: tuple[str, ...] = ()
    options: Mapping[str, Effect] = FrozenDict()

    @property
    def text(self) -> str:
        if self.kind == "table":
            return f"a {self.dice} on {self.about}"
        if self.kind == "amount":
            return f"a {self.dice} for {self.about}"
        return f"a pick of {listed(self.options)}" if self.kind == "pick" else f"a name for the {self.about}"


class EffectStep(Struct, frozen=True):
    """One effect to apply, with its amounts as they were rolled.

    label:   the row's name, the option, or the trait as it is held.
    is_held: it is a trait being gained, unless it `is_spare`: one that is held only once, and is held already.
    within:  the index of the trait that it comes with, and so goes with.
    among:   for an option, all those that it was picked from.
    """

    label: str
    effect: Effect
    gains: Mapping[str, int] = FrozenDict()
    misses: int = 0
    is_held: bool = False
    is_spare: bool = False
    within: int | None = None
    among: Mapping[str, Effect] = FrozenDict()


class RollOutcome(Struct):
    """As far as the answers go. It is whole if there is neither a `question` still open nor a `fault` in an answer.

    `numbers` and `picks` are those that it used, with each pick spelled as the rules have it.
    """

    steps: list[EffectStep] = []
    numbers: list[int] = []
    picks: list[str] = []
    question: RollQuestion | None = None
    fault: str = ""


def outcome(
    game: Game, start: Effect, numbers: Sequence[int], picks: Sequence[str], held: Sequence[str]
) -> RollOutcome:
    """`start` has the table in its `then`, or a trait that is being granted. `held` are the traits from before."""
    walk = _Walk(game, numbers, picks, held)
    try:
        walk.what_follows(start, "", None)
    except _Stopped as stopped:
        walk.found.question, walk.found.fault = stopped.question, stopped.fault
    return walk.found


def fault_in(game: Game, question: RollQuestion, number: int) -> str:
    """Why a number does not answer a question, or nothing if it does."""
    if number not in (rolled := dice.read(question.dice)).results:
        return f"a {question.dice} cannot give {number}. It gives {rolled.span}"
    if question.barred and (name := row_name(row_for(game.tables[question.about], number))) in question.barred:
        return f"{number} is {name}, which is rolled again here"
    return ""


class _Stopped(Exception):
    def __init__(self, question: RollQuestion | None, fault: str = "") -> None:
        self.question, self.fault = question, fault


class _Walk:
    def __init__(self, game: Game, numbers: Sequence[int], picks: Sequence[str], held: Sequence[str]) -> None:
        self.game, self.numbers, self.picks, self.held = game, numbers, picks, list(held)
        self.found = RollOutcome()

    def number(self, question: RollQuestion) -> int:
        used = self.found.numbers
        if len(used) == MOST_NUMBERS:
            raise _Stopped(None, f"one roll can lead to at most {MOST_NUMBERS} numbers")
        if len(used) == len(self.numbers):
            raise _Stopped(question)
        if fault := fault_in(self.game, question, self.numbers[len(used)]):
            raise _Stopped(question, fault)
        used.append(self.numbers[len(used)])
        return used[-1]

    def pick(self, question: RollQuestion) -> str:
        used = self.found.picks
        if len(used) == len(self.picks):
            raise _Stopped(question)
        typed = self.picks[len(used)]
        if (pick := find_name(typed, question.options) if question.options else typed) is None:
            raise _Stopped(question, f"the pick is {listed(question.options)}, not {typed}")
        used.append(pick)
        return pick

    def amount(self, amount: Amount, about: str) -> int:
        if isinstance(amount, int):
            return amount
        result = self.number(RollQuestion("amount", about, amount.lstrip("-−")))
        return -result if dice.read(amount).is_a_loss else result

    def step(
        self,
        effect: Effect,
        label: str,
        within: int | None,
        *,
        is_held: bool = False,
        options: Mapping[str, Effect] = FrozenDict(),
    ) -> None:
        steps = self.found.steps
        if len(steps) == MOST_STEPS:
            raise _Stopped(None, f"one roll can have at most {MOST_STEPS} effects")
        gains = {name: self.amount(amount, counters.label(name)) for name, amount in effect.gains.items()}
        misses = self.amount(effect.misses, "the battles to miss")
        steps.append(EffectStep(label, effect, gains, misses, is_held, False, within, options))
        self.what_follows(effect, label, len(steps) - 1 if is_held else within)

    def what_follows(self, effect: Effect, label: str, within: int | None) -> None:
        if effect.trait:
            self.trait(effect.trait, within)
        if isinstance(effect, Choosing) and effect.choose:
            pick = self.pick(RollQuestion("pick", label, options=effect.choose))
            self.step(effect.choose[pick], pick, within, options=effect.choose)
        if effect.then:
            if (table := self.game.tables.get(effect.then)) is None:
                raise _Stopped(None, f"the rules have no table called {effect.then} at that point")
            for _ in range(self.amount(effect.times, f"how many rolls on {effect.then}")):
                row = row_for(table, self.number(RollQuestion("table", effect.then, table.dice, effect.barred)))
                self.step(row, row.name, within)

    def trait(self, name: str, within: int | None) -> None:
        if (trait := self.game.traits.get(name)) is None:
            raise _Stopped(None, f"the rules have no trait called {name} at that point")
        held_as = traits.held_as(name, self.pick(RollQuestion("name", name)) if trait.named else "")
        if trait.again is not None and find_name(held_as, self.held):
            self.step(trait.again, f"{held_as} again", within)
        elif traits.is_spare(trait, held_as, self.held):
            self.found.steps.append(EffectStep(held_as, Effect(), is_held=True, is_spare=True))
        else:
            self.held.append(held_as)
            self.step(trait, held_as, within, is_held=True)
