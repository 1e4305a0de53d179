"""What an effect comes to, given the dice and picks: a roll, a grant, a purchase, a rank or a rule."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from warledger_rules import counters, dice, formulas, tables, traits
from warledger_rules.dice import Dice
from warledger_rules.formulas import FormulaError, Term, Worked
from warledger_rules.game import Game
from warledger_rules.mechanisms import Amount, Choosing, Effect, Owner, Table, Trait, each_name
from warledger_rules.values import FrozenDict, find_name, listed

MOST_NUMBERS = 50  # In one roll, with all that it leads to.
MOST_STEPS = 200
DEEPEST = 60  # Effects that each lead to the next.
MOST_WORK = 2000  # Steps and rolls that are looked at, whether or not they come to anything.
MOST_HELD = 500
Numbers = Mapping[str, int]
NOTHING: Numbers = FrozenDict()
NO_ROLL = Effect()


class Subject(Protocol):
    """The unit or army that an effect is for, as it is before the effect."""

    @property
    def owner(self) -> Owner: ...

    @property
    def held(self) -> tuple[str, ...]:
        """Its traits, and a unit's army's."""

    @property
    def to_come(self) -> tuple[str, ...]:
        """The traits that it has earned, and has still to pick or to name."""

    def read(self, term: Term) -> int:
        """Raises FormulaError."""

    def stat_limit(self, stat: str, bonus: int, already: int) -> str:
        """What stops a stat from taking any of a bonus, on top of one that it has `already`. Empty if nothing does."""

    def counter_limit(self, counter: str, amount: int, already: int) -> str: ...

    def other_holder(self, trait: str) -> str:
        """The name of another that holds the trait, if any does."""


class RollQuestion(Struct, frozen=True):
    """What the player must say next: a result of a `count` of some `dice`, one of the `options`, or a name for a trait.

    `about` is the table, what the dice count, what offers a choice, or the trait.
    """

    kind: Literal["table", "amount", "pick", "name"]
    about: str
    dice: str = ""
    barred: tuple[str, ...] = ()
    options: Mapping[str, Effect] = FrozenDict()
    count: int = 1
    modifier: int = 0

    @property
    def rolled(self) -> Dice:
        return dice.read(self.dice) if self.count == 1 else dice.times(dice.read(self.dice), self.count)

    @property
    def dice_in_words(self) -> str:
        return self.dice if self.count == 1 else f"{self.rolled.count}D{self.rolled.sides}"

    @property
    def text(self) -> str:
        if self.kind == "table":
            added = f", to which Warledger adds {self.modifier:+}" if self.modifier else ""
            return f"a {self.dice_in_words} on {self.about}{added}"
        if self.kind == "amount":
            return f"a {self.dice} for {self.about}"
        return f"a pick of {listed(self.options)}" if self.kind == "pick" else f"a name for the {self.about}"


class EffectStep(Struct, frozen=True):
    """One effect to apply, with its amounts as they were rolled or worked out.

    label:     the row's name, the option, or the trait as it is held.
    workings:  the formula behind each amount that has one, by the name of its stat or counter, or "cost".
    is_held:   it is a trait being gained. One that `is_removed` is being taken away, or else the choice of it.
    obstacle:  why it gives or takes no trait after all. It then has no other effect.
    within:    the index of the trait that it comes with, and so goes with.
    objection: why it should not have been picked.
    """

    label: str
    effect: Effect = Effect()
    stats: Numbers = NOTHING
    cost: int = 0
    gains: Numbers = NOTHING
    misses: int = 0
    price: Numbers = NOTHING
    workings: Mapping[str, str] = FrozenDict()
    is_held: bool = False
    is_removed: bool = False
    obstacle: str = ""
    within: int | None = None
    objection: str = ""

    @property
    def is_only_amounts(self) -> bool:
        effect = self.effect
        return not (
            effect.changes_the_unit
            or effect.finds
            or effect.note
            or self.is_held
            or self.is_removed
            or self.obstacle
            or self.objection
        )

    @property
    def moves_something(self) -> bool:
        return bool(self.stats or self.cost or self.misses or any(self.gains.values()) or any(self.price.values()))


class Deferred(Struct, frozen=True):
    """A part of an effect that waits for the player, with the first `question` that it asks."""

    effect: Effect
    label: str
    question: RollQuestion
    local: Numbers
    within: int | None


class RollOutcome(Struct, eq=False, dict=True):
    """As far as the answers go. It is whole if it has no `question` still open, no `fault` in an answer, and no `error`.

    `numbers` and `picks` are those that it used, with each pick spelled as the rules have it. An `error` is a formula's.
    """

    steps: list[EffectStep] = []
    numbers: list[int] = []
    picks: list[str] = []
    deferred: list[Deferred] = []
    question: RollQuestion | None = None
    fault: str = ""
    error: str = ""

    @property
    def first_obstacle(self) -> str:
        """Why a grant or a pick gives nothing. Its first step is that of the effect, and the second that of its trait."""
        return next((step.obstacle for step in self.steps[:2] if step.obstacle), "")

    @cached_property
    def does_nothing(self) -> bool:
        """Such as a rule whose `if` fails, or whose gains come to 0."""
        left = self.deferred or self.question or self.fault or self.error
        return not left and all(step.is_only_amounts and not step.moves_something for step in self.steps)


def outcome(
    game: Game,
    start: Effect,
    subject: Subject,
    numbers: Sequence[int] = (),
    picks: Sequence[str] = (),
    *,
    label: str = "",
    local: Numbers = NOTHING,
    defers: bool = False,
    is_forced: bool = False,
) -> RollOutcome:
    """`local` has such names as `amount`. One that `defers` leaves for later each part that lacks an answer.

    If it `is_forced`, as a grant or a purchase is, its own `if` and the room in a group are for the caller to check.
    """
    walk = Walk(game, subject, numbers, picks, defers=defers)
    try:
        if is_forced and start.otherwise is None:
            start = replace(start, condition=None)
            walk.forced = each_name(start.trait)
        walk.step(start, "", None, local, asks_as=label)
    except _Stopped as stopped:
        walk.found.question, walk.found.fault = stopped.question, stopped.fault
    except FormulaError as error:
        walk.found.error = str(error)
    return walk.found


def count_key(table: str) -> str:
    """Under this key, `local` can give a table's count in place of its formulas. No formula can name it."""
    return f"{table} dice"


def fault_in(game: Game, question: RollQuestion, number: int) -> str:
    """Why a number does not answer a question, or nothing if it does."""
    if number not in question.rolled.results:
        return f"a {question.dice_in_words} cannot give {number}. It gives {question.rolled.span}"
    if question.barred:
        name = tables.row_name(tables.row_for(game.tables[question.about], number + question.modifier))
        return f"{number} is {name}, which is rolled again here" if name in question.barred else ""
    return ""


class _Stopped(Exception):
    def __init__(self, question: RollQuestion | None, fault: str = "") -> None:
        self.question, self.fault = question, fault


class Walk:
    """Goes through an effect and all that it leads to.

    A formula reads the subject as it was before, but with the traits that it has gained or lost on the way.
    """

    def __init__(
        self,
        game: Game,
        subject: Subject,
        numbers: Sequence[int] = (),
        picks: Sequence[str] = (),
        *,
        defers: bool = False,
    ) -> None:
        self.game, self.subject, self.numbers, self.picks, self.defers = game, subject, numbers, picks, defers
        self._held: list[str] | None = None
        self.rolling = NO_ROLL  # The effect whose table is being rolled on.
        self.depth = self.work = 0
        self.forced: tuple[str, ...] = ()
        self.bonuses: dict[str, int] = defaultdict(int)
        self.gained: dict[str, int] = defaultdict(int)
        self.found = RollOutcome()

    @property
    def held(self) -> list[str]:
        """It is not asked for until it is needed, so that more subjects share a cached outcome."""
        if self._held is None:
            self._held = list(self.subject.held)
        return self._held

    def work_out(self, amount: Amount, local: Numbers = NOTHING) -> Worked:
        """Raises FormulaError."""
        if isinstance(amount, int):
            return Worked(amount, "")
        formula = formulas.parse(amount)
        return formulas.evaluate(formula, tuple([self._read(term, local) for term in formula.terms]))

    def _read(self, term: Term, local: Numbers) -> int:
        name = term.path[0]
        if term.path in (("has",), ("count",)) and term.trait:
            known = find_name(term.trait, (*self.game.traits, *self.game.members)) or term.trait
            held = traits.definitions(self.game, traits.matching(self.game, known, self.held))
            count = sum(trait.of == self.subject.owner for trait in held)
            return count if name == "count" else int(count > 0)
        return local[name] if name in local and len(term.path) == 1 else self.subject.read(term)

    def unmet(self, condition: str | None, local: Numbers) -> str:
        formula = formulas.parse(condition or "0")
        return formulas.unmet(formula, tuple([self._read(term, local) for term in formula.terms]))

    def holds(self, effect: Effect | Table, local: Numbers) -> bool:
        return effect.condition is None or bool(self.work_out(effect.condition, local).value)

    # What would do nothing.

    def why_not_held(self, name: str, local: Numbers) -> str:
        """Why a trait, or each of a group, cannot be gained. It is empty if one can."""
        if name not in self.game.traits:
            causes = [self.why_not_held(member, local) for member in traits.options(self.game, name)]
            if not all(causes):
                return ""
            return causes[0] if len(set(causes)) == 1 else f"there is no {name} left for it to gain"
        trait = self.game.traits[name]
        if trait.again is not None and find_name(name, self.held):
            return ""
        if cause := self.why_no_room(name):
            return cause
        return "" if self.holds(trait, local) else f"it cannot have {name}, since {self.unmet(trait.condition, local)}"

    def why_no_room(self, name: str) -> str:
        """What the traits that are held, by it or by others, have against one more of this."""
        trait = self.game.traits[name]
        if len(self.held) >= MOST_HELD:
            return f"it has the limit of {MOST_HELD} traits"
        if traits.is_spare(trait, name, self.held):
            return f"it has {name} already"
        if trait.unique and (other := self.subject.other_holder(name)):
            return f"{other} has {name}, of which there is only one"
        if trait.unique and traits.matching(self.game, name, self.held):
            return f"it has {name} already"
        for group in trait.groups if name not in self.forced else ():
            most = self.game.trait_groups[group].most if trait.of == self.subject.owner else None
            count = len(traits.matching(self.game, group, self.held))
            if most is not None and count >= self.work_out(most).value:
                return f"it has {count} of {group}, which is the most"
        return ""

    def why_nothing_to_remove(self, name: str) -> str:
        return "" if traits.matching(self.game, name, (*self.held, *self.subject.to_come)) else f"it has no {name}"

    def stat_limits(self, effect: Effect, local: Numbers) -> list[str]:
        """For each of its stats, what stops it from moving at all."""
        return [
            ""
            if dice.is_dice(bonus)
            else self.subject.stat_limit(stat, self.work_out(bonus, local).value, self.bonuses[stat])
            for stat, bonus in effect.stats.items()
        ]

    def why_no_effect(self, effect: Effect, local: Numbers) -> str:
        """Its `otherwise` aside. It is empty if it does something, or is meant to do nothing. Cost is no gain."""
        if not self.holds(effect, local):
            return self.unmet(effect.condition, local)
        if effect.changes_the_unit or effect.misses or effect.finds or effect.note or effect.then:
            return ""
        causes = self.stat_limits(effect, local)
        for counter, amount in effect.gains.items():
            change = None if dice.is_dice(amount) else self.work_out(amount, local).value
            causes.append("" if change is None else self.subject.counter_limit(counter, change, self.gained[counter]))
        causes += [self.why_not_held(name, local) for name in each_name(effect.trait)]
        causes += map(self.why_nothing_to_remove, each_name(effect.removes))
        causes += [self._why_not_even_otherwise(option, local) for option in _options_of(effect).values()]
        return listed(dict.fromkeys(causes), "and") if all(causes) else ""

    def _why_not_even_otherwise(self, effect: Effect, local: Numbers) -> str:
        cause = self.why_no_effect(effect, local)
        return self._why_not_even_otherwise(effect.otherwise, local) if cause and effect.otherwise else cause

    # The player's answers.

    def _number(self, question: RollQuestion) -> int:
        used = self.found.numbers
        if len(used) == MOST_NUMBERS:
            raise _Stopped(None, f"one roll can lead to at most {MOST_NUMBERS} numbers")
        if len(used) == len(self.numbers):
            raise _Stopped(question)
        if fault := fault_in(self.game, question, self.numbers[len(used)]):
            raise _Stopped(question, fault)
        used.append(self.numbers[len(used)])
        return used[-1]

    def _pick(self, question: RollQuestion, ruled_out: Callable[[str], str] = lambda _: "") -> str:
        """`ruled_out` says why a pick that the rules know of is not among the options."""
        used = self.found.picks
        if len(used) == len(self.picks):
            raise _Stopped(question)
        typed = self.picks[len(used)]
        if (pick := find_name(typed, question.options) if question.options else typed) is None:
            cause = ruled_out(typed)
            raise _Stopped(
                question, f"the pick is {listed(question.options)}, not {typed}{f': {cause}' if cause else ''}"
            )
        used.append(pick)
        return pick

    def _part(
        self, part: Callable[[], Effect], go: Callable[[], None], label: str, within: int | None, local: Numbers
    ) -> None:
        """Goes through one part of an effect or, if that lacks its first answer and can wait, leaves it for later."""
        given = len(self.found.numbers), len(self.found.picks)
        self.depth, self.work = self.depth + 1, self.work + 1
        try:
            if self.depth > DEEPEST or self.work > MOST_WORK:
                raise _Stopped(None, "its effects lead to too many others")
            go()
        except _Stopped as stopped:
            is_untouched = given == (len(self.found.numbers), len(self.found.picks))
            if not (self.defers and is_untouched and stopped.question) or stopped.fault:
                raise
            if len(self.found.deferred) == MOST_NUMBERS:
                raise _Stopped(None, f"one effect can leave at most {MOST_NUMBERS} things to do") from None
            self.found.deferred.append(Deferred(part(), label, stopped.question, local, within))
        finally:
            self.depth -= 1

    def _amount(self, amount: Amount, about: str, local: Numbers) -> Worked:
        if not (isinstance(amount, str) and dice.is_dice(amount)):
            return self.work_out(amount, local)
        result = self._number(RollQuestion("amount", about, amount.lstrip("-−")))
        return Worked(-result if dice.read(amount).is_a_loss else result, "")

    # The steps.

    def step(
        self, effect: Effect, label: str, within: int | None, local: Numbers, *, asks_as: str = "", objection: str = ""
    ) -> None:
        while effect.otherwise and self.why_no_effect(effect, local):
            effect = effect.otherwise
            if effect.then and effect.then == self.rolling.then:  # To roll again, what was ruled out still is.
                effect = replace(effect, barred=(*effect.barred, *self.rolling.barred))
        if self.holds(effect, local):
            self._own_step(
                effect, EffectStep(label, effect, within=within, objection=objection), local, asks_as or label
            )
        elif label:
            self.found.steps.append(EffectStep(label, obstacle=self.why_no_effect(effect, local)))

    def _own_step(self, effect: Effect, step: EffectStep, local: Numbers, asks_as: str) -> None:
        steps = self.found.steps
        if len(steps) >= MOST_STEPS:
            raise _Stopped(None, f"one roll can have at most {MOST_STEPS} effects")
        rolled = _amounts_with_dice(effect) if self.defers and len(self.found.numbers) == len(self.numbers) else None
        steps.append(self._with_amounts(_without_dice(effect) if rolled else effect, step, local))
        within = len(steps) - 1 if step.is_held else step.within
        part = partial(self._part, label=asks_as, within=within, local=local)
        if rolled:
            part(lambda: rolled, lambda: steps.append(self._with_amounts(rolled, EffectStep(""), local)))
        for name in each_name(effect.removes):
            part(partial(Effect, removes=name), partial(self._remove, name))
        for name in each_name(effect.trait):
            part(partial(Effect, trait=name), partial(self._gain, name, asks_as, within, local))
        if options := _options_of(effect):
            part(partial(Choosing, choose=options), partial(self._choose, options, asks_as, within, local))
        if effect.then and dice.is_dice(effect.times):
            again = partial(Effect, then=effect.then, times=effect.times, barred=effect.barred)
            part(again, partial(self._roll_a_rolled_number_of_times, effect, within, local))
        elif effect.then:
            for _ in range(min(self.work_out(effect.times, local).value, MOST_STEPS)):
                part(
                    partial(Effect, then=effect.then, barred=effect.barred), partial(self._roll, effect, within, local)
                )

    def _with_amounts(self, effect: Effect, step: EffectStep, local: Numbers) -> EffectStep:
        workings: dict[str, str] = {}
        # Where an amount is a plain number, the condition is what there is to explain, if it turns on any figure.
        reads_a_figure = effect.condition and not all(term.trait for term in formulas.parse(effect.condition).terms)
        condition = self.work_out(effect.condition or 0, local).working if reads_a_figure and not step.is_held else ""

        def amount(name: str, typed: Amount, about: str, least: int | None = None) -> int:
            value, working = self._amount(typed, about, local)
            if least is not None and value < least:
                raise FormulaError(f"{working} gives {value}, and {about} cannot be below {least}")
            workings[name] = working or workings.get(name) or ("" if name in effect.price else condition)
            return value

        price = {name: amount(name, one, f"a price in {counters.label(name)}", 0) for name, one in effect.price.items()}
        gains = {name: amount(name, one, counters.label(name)) for name, one in effect.gains.items()}
        misses = amount("misses", effect.misses, "the battles to miss", 0)
        stats = {stat: amount(stat, bonus, stat) for stat, bonus in effect.stats.items()}
        cost = amount("cost", effect.cost, "its cost")
        for so_far, added in ((self.bonuses, stats), (self.gained, gains)):
            for name, change in added.items():
                so_far[name] += change
        return replace(step, stats=stats, cost=cost, gains=gains, misses=misses, price=price, workings=workings)

    def _remove(self, name: str) -> None:
        held = dict.fromkeys(traits.matching(self.game, name, self.held))
        if not held:
            cause = self.why_nothing_to_remove(name)
            self.found.steps.append(EffectStep(name, obstacle=cause, is_removed=not cause))
            return
        # One that the player named can be picked by that name alone.
        by_own_name = {one.partition(": ")[2]: one for one in held if ": " in one}
        typed = self.picks[len(self.found.picks)] if len(self.picks) > len(self.found.picks) else ""
        if own_name := None if find_name(typed, held) else find_name(typed, by_own_name):
            pick = by_own_name[own_name]
            self.found.picks.append(pick)
        elif len(held) > 1 or find_name(typed, held):
            pick = self._pick(
                RollQuestion("pick", f"{name} to remove", options={one: Effect(removes=one) for one in held})
            )
        else:
            (pick,) = held
        self.held.remove(pick)
        self.found.steps.append(EffectStep(pick, is_removed=True))

    def _gain(self, name: str, label: str, within: int | None, local: Numbers) -> None:
        members = traits.options(self.game, name)
        if not members and name not in self.game.members:
            raise _Stopped(None, f"the rules have no trait called {name} at that point")
        if cause := self.why_not_held(name, local):
            instead = self.game.traits[name].otherwise if name in self.game.traits else None
            if instead:
                self.step(instead, name, within, local)
            else:
                self.found.steps.append(EffectStep(name, obstacle=cause))
            return
        if len(members) > 1:
            options = {one: Effect(trait=one) for one in members if not self.why_not_held(one, local)}
            question = RollQuestion("pick", name, options=options)
            name = self._pick(question, lambda typed: self.why_not_held(find_name(typed, members) or name, local))
        else:
            (name,) = members
        self._part(partial(Effect, trait=name), partial(self._hold, name, within, local), label or name, within, local)

    def _hold(self, name: str, within: int | None, local: Numbers) -> None:
        trait: Trait = self.game.traits[name]
        held_as = traits.held_as(name, self._pick(RollQuestion("name", name)) if trait.named else "")
        if trait.again is not None and find_name(held_as, self.held):
            self.step(trait.again, f"{held_as} again", within, local)
        elif traits.is_spare(trait, held_as, self.held):
            self.found.steps.append(EffectStep(held_as, obstacle=f"it has {held_as} already"))
        else:
            self.held.append(held_as)
            self._own_step(trait, EffectStep(held_as, trait, is_held=True, within=within), local, held_as)

    def _choose(self, every: Mapping[str, Effect], about: str, within: int | None, local: Numbers) -> None:
        options = {name: one for name, one in every.items() if one.otherwise or self.holds(one, local)}
        if not options:
            return

        def ruled_out(typed: str) -> str:
            name = find_name(typed, every)
            return self.why_no_effect(every[name], local) if name else ""

        pick, objection = self._pick(RollQuestion("pick", about, options=options), ruled_out), ""
        if cause := self._why_not_even_otherwise(options[pick], local):
            others = (name for name, option in options.items() if option != Effect())
            if still_open := [name for name in others if not self._why_not_even_otherwise(options[name], local)]:
                objection = f"{pick} would do nothing, since {cause}. Pick {listed(still_open)}"
        self.step(options[pick], pick, within, local, objection=objection)

    def _roll_a_rolled_number_of_times(self, effect: Effect, within: int | None, local: Numbers) -> None:
        again = partial(Effect, then=effect.then, barred=effect.barred)
        for _ in range(self._amount(effect.times, f"how many rolls on {effect.then}", local).value):
            self._part(again, partial(self._roll, effect, within, local), effect.then, within, local)

    def _roll(self, effect: Effect, within: int | None, local: Numbers) -> None:
        if (table := self.game.tables.get(effect.then)) is None:
            raise _Stopped(None, f"the rules have no table called {effect.then} at that point")
        if question := self.question_for(effect.then, effect.barred, local):
            result = self._number(question) + question.modifier
            row = tables.row_for(table, result)
            outer, self.rolling = self.rolling, effect
            self.step(row, row.name, within, {**local, "roll": result})
            self.rolling = outer

    def question_for(self, name: str, barred: tuple[str, ...] = (), local: Numbers = NOTHING) -> RollQuestion | None:
        """None if the table's `if` fails, or it has no dice to roll."""
        table = self.game.tables[name]
        if count_key(name) in local:
            count = Worked(local[count_key(name)], "")
        else:
            count = self.work_out(table.count, local) if self.holds(table, local) else Worked(0, "")
        if count.value > dice.MOST_COUNTED:
            raise FormulaError(f"{count.working} gives {count.value} dice, and the limit is {dice.MOST_COUNTED}")
        if count.value < 1:
            return None
        modifier = self.work_out(table.modifier, local).value
        return RollQuestion("table", name, table.dice, barred, count=count.value, modifier=modifier)


def parts_of(effect: Effect) -> dict[str, Effect]:
    """Those that a walk may defer, each by its key."""
    parts: dict[str, Effect | None] = {"dice": _amounts_with_dice(effect)}
    parts |= {f"removes {name}": Effect(removes=name) for name in each_name(effect.removes)}
    parts |= {f"trait {name}": Effect(trait=name) for name in each_name(effect.trait)}
    if _options_of(effect):
        parts["choose"] = Choosing(choose=_options_of(effect))
    if effect.then:
        parts["then"] = Effect(then=effect.then, barred=effect.barred)
    if dice.is_dice(effect.times):
        parts["times"] = Effect(then=effect.then, times=effect.times, barred=effect.barred)
    return {key: part for key, part in parts.items() if part}


def _options_of(effect: Effect) -> Mapping[str, Effect]:
    return effect.choose if isinstance(effect, Choosing) else FrozenDict()


def _split_amounts(effect: Effect, *, with_dice: bool) -> dict[str, object]:
    def kept(amounts: Mapping[str, Amount]) -> Mapping[str, Amount]:
        return FrozenDict({name: one for name, one in amounts.items() if dice.is_dice(one) == with_dice})

    singles = kept({"misses": effect.misses, "cost": effect.cost})
    return {"misses": 0, "cost": 0, **singles} | {
        key: kept(getattr(effect, key)) for key in ("price", "gains", "stats")
    }


def _amounts_with_dice(effect: Effect) -> Effect | None:
    """Those of its amounts that must be rolled, as an effect of their own."""
    amounts = _split_amounts(effect, with_dice=True)
    return replace(Effect(), **amounts) if any(amounts.values()) else None


def _without_dice(effect: Effect) -> Effect:
    return replace(effect, **_split_amounts(effect, with_dice=False))
