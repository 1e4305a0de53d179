"""What Warledger asks where it cannot know. Everything here is immutable, and msgspec can encode it."""

import datetime as dt
from typing import Literal

from msgspec import Struct

AnswerName = Literal["same", "same-as-second", "both", "only-first", "only-second", "by-date", "as-recorded"]
# The key in `answers` that stands for every question whose two entries are identical, and the id of the one about order.
ALL_IDENTICAL, ORDER = "identical", "order"


class Comparison(Struct, frozen=True):
    """One row of a table, with a value for each column."""

    label: str
    values: tuple[str, ...]

    @property
    def differs(self) -> bool:
        return len(set(self.values)) > 1


class PossibleAnswer(Struct, frozen=True):
    """`name` is what to pass in `answers`, and `text` says what it means here."""

    name: AnswerName
    text: str


class Recorded(Struct, frozen=True):
    """One of the two entries in a question. A report that is not yet recorded has no `ref` or `id`."""

    ref: int | None
    id: str | None
    summary: str
    by: str
    recorded: dt.datetime


class Question(Struct, frozen=True):
    """Whether two entries are one fact, or which of them came first. Its `id` is the same in every copy.

    details:   what the two say, side by side.
    outcomes:  the figures that depend on the answer, with a value for each of the `answers`.
    identical: the two have the same effects.
    """

    id: str
    kind: Literal["lookalikes", "order"]
    text: str
    first: Recorded
    second: Recorded
    details: tuple[Comparison, ...]
    answers: tuple[PossibleAnswer, ...]
    outcomes: tuple[Comparison, ...]
    identical: bool = False
