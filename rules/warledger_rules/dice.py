"""Dice as a rules file writes them, and the results that a row covers."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from warledger_rules.values import name_key

MOST_DICE, MOST_SIDES, MOST_FACTOR = 10, 100, 100_000
MOST_COUNTED = 100  # Dice, where a table has a count of them.
NO_END = 10**12
_DICE = re.compile(
    r"(?P<minus>-)?(?P<count>\d{1,3})?d(?P<sides>\d{1,4}|%)(?:[x×*](?P<factor>\d{1,9}))?(?P<plus>[+-]\d{1,3})?"
)
_RANGE = re.compile(r"(?P<low>-?\d{1,9})(?:(?:-|\.\.|to)(?P<high>-?\d{1,9})|(?P<upwards>\+))?")
_READ_AS_DIGITS = {66: 2, 666: 3}


class Dice(Struct, frozen=True):
    """`results` are all that a player may type, lowest first. With `is_a_loss`, as in "-D6", the result is taken away."""

    count: int
    sides: int
    as_digits: bool
    factor: int
    plus: int
    is_a_loss: bool
    results: tuple[int, ...]

    def result(self, faces: list[int]) -> int:
        total = int("".join(map(str, faces))) if self.as_digits else sum(faces)
        return total * self.factor + self.plus

    @property
    def span(self) -> str:
        """What it gives, in words."""
        text = f"{self.results[0]} to {self.results[-1]}"
        if self.as_digits:
            return f"{text}, with each digit from 1 to 6"
        return f"{text}, in steps of {self.factor}" if self.factor > 1 else text


class ImpossibleResults(ValueError):
    """A row names a result that its dice cannot give. `results` are those of its range that they can."""

    def __init__(self, cause: str, results: tuple[int, ...]) -> None:
        super().__init__(cause)
        self.results = results


def is_dice(amount: object) -> bool:
    """Any other text is a formula."""
    return isinstance(amount, str) and _DICE.fullmatch(name_key(amount).replace(" ", "")) is not None


def times(dice: Dice, count: int) -> Dice:
    """So many of some plain dice, added up."""
    count *= dice.count
    return replace(dice, count=count, results=tuple(range(count, count * dice.sides + 1)))


@lru_cache(maxsize=1024)
def read(text: str) -> Dice:
    """Raises ValueError with the cause."""
    match = _DICE.fullmatch(name_key(text).replace(" ", ""))
    if match is None:
        raise ValueError(f'"{text}" is not dice such as D6, 2D6, D66, D3+1 or D6x10')
    count, sides = int(match["count"] or 1), 100 if match["sides"] == "%" else int(match["sides"])
    factor, plus = int(match["factor"] or 1), int(match["plus"] or 0)
    if match["minus"] and plus:
        raise ValueError(f'"{text}" could be read in two ways. Write the loss without a number added')
    digits = _READ_AS_DIGITS.get(sides)
    if digits and count > 1:
        raise ValueError(f"a D{sides} is read as digits, so it is rolled alone")
    if not (1 <= count <= MOST_DICE and (digits or 2 <= sides <= MOST_SIDES) and 1 <= factor <= MOST_FACTOR):
        limits = f"1 to {MOST_DICE} dice of 2 to {MOST_SIDES} sides, times at most {MOST_FACTOR:,}"
        raise ValueError(f'"{text}" is past the limits: {limits}')
    if digits:
        count, sides = digits, 6
        totals = [int("".join(faces)) for faces in product("123456", repeat=digits)]
    else:
        totals = list(range(count, count * sides + 1))
    results = tuple(total * factor + plus for total in totals)
    return Dice(count, sides, bool(digits), factor, plus, bool(match["minus"]), results)


class Span(NamedTuple):
    """Both ends are included. That of "10+" is `NO_END`."""

    low: int
    high: int


@lru_cache(maxsize=8192)
def spans(roll: str) -> tuple[Span, ...]:
    """What a row's `roll` says. Raises ValueError with the cause."""
    found = []
    for part in re.split(r"[,;]", name_key(roll).replace(" ", "")):
        if (match := _RANGE.fullmatch(part)) is None:
            raise ValueError(f'"{roll}" is not a result such as "7", "2-6", "10+" or "2-5, 10-12"')
        span = Span(_number(match["low"]), NO_END if match["upwards"] else _number(match["high"] or match["low"]))
        if span.low > span.high:
            raise ValueError(f'"{roll}" runs backwards')
        found.append(span)
    return tuple(found)


@lru_cache(maxsize=8192)
def covered(dice_text: str, roll: str) -> tuple[int, ...]:
    """The results that a row's `roll` stands for, where nothing is added to the dice. Raises ValueError with the cause."""
    dice, found, impossible = read(dice_text), list[int](), list[int]()
    for low, high in spans(roll):
        impossible += [end for end in (low, high) if end not in dice.results and end != NO_END]
        found += [result for result in dice.results if low <= result <= high]
    results = tuple(dict.fromkeys(found))
    if impossible:
        raise ImpossibleResults(f"{dice_text} cannot give {impossible[0]}. It gives {dice.span}", results)
    return results


def _number(text: str) -> int:
    """A percentile table ends at 00."""
    return 100 if text == "00" else int(text)


def in_runs(possible: Sequence[int], results: list[int]) -> list[str]:
    """Some of the possible results, such as 11-16 and 22."""
    places = {result: place for place, result in enumerate(possible)}
    runs: list[list[int]] = []
    for result in sorted(results):
        if runs and places[runs[-1][-1]] + 1 == places[result]:
            runs[-1].append(result)
        else:
            runs.append([result])
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
