"""Going through the library's questions a key at a time. The command line and the app draw the same steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from warledger import Question, Recorded
from warledger_tui.tables import stack, table, text

if TYPE_CHECKING:
    from rich.console import RenderableType

KEYS = {
    "same": "s",
    "same-as-second": "t",
    "both": "b",
    "only-first": "1",
    "only-second": "2",
    "by-date": "d",
    "as-recorded": "r",
}
SHORT = {
    "same": "same",
    "same-as-second": "as second",
    "both": "both",
    "only-first": "first",
    "only-second": "second",
    "by-date": "battle first",
    "as-recorded": "change first",
}
ALL_THE_SAME, EACH_IN_TURN, BACK = "s", "e", "backspace"
MOST_OUTCOMES = 7  # So that a usual question fits on a terminal of 24 lines.
GAP = "   "
ROWS_ALWAYS_SHOWN = ("Name", "Date", "Result", "What", "When")


class AnswerKey(NamedTuple):
    key: str
    label: str


class Interview:
    """Where several pairs are identical, a first step offers to settle them all at once."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self._questions = questions
        self._identical = [question for question in questions if question.identical]
        self._pressed: list[str] = []

    @property
    def _has_overview(self) -> bool:
        return len(self._identical) > 1

    @property
    def _one_by_one(self) -> list[Question]:
        are_settled = self._has_overview and self._pressed[:1] == [ALL_THE_SAME]
        return [question for question in self._questions if not (are_settled and question.identical)]

    @property
    def _index(self) -> int:
        """Of the question that is being asked. It is -1 at the overview."""
        return len(self._pressed) - self._has_overview

    @property
    def is_done(self) -> bool:
        return self._index == len(self._one_by_one)

    @property
    def answers(self) -> dict[str, str]:
        """Those given so far, as the library takes them."""
        names = {key: name for name, key in KEYS.items()}
        given = {
            one.id: names[key] for one, key in zip(self._one_by_one, self._pressed[self._has_overview :], strict=False)
        }
        return {one.id: _count_once(one) for one in self._identical if one not in self._one_by_one} | given

    @property
    def heading(self) -> str:
        if self._index < 0:
            return f"{len(self._identical)} things were recorded twice, with identical effects"
        questions = self._one_by_one
        place = f" ({self._index + 1} of {len(questions)})" if len(questions) > 1 else ""
        return f"{questions[self._index].text}{place}"

    def body(self, *, in_full: bool) -> RenderableType:
        if self._index >= 0:
            return question_layout(self._one_by_one[self._index], in_full=in_full)
        rows = [(one.first.summary, one.first.by, one.second.by) for one in self._identical]
        return table(("What", "By", "And by"), rows)

    @property
    def keys(self) -> list[AnswerKey]:
        if self._index < 0:
            return [AnswerKey(ALL_THE_SAME, "Count each once"), AnswerKey(EACH_IN_TURN, "Look at each in turn")]
        return [AnswerKey(KEYS[answer.name], answer.text) for answer in self._one_by_one[self._index].answers]

    def key_lines(self, width: int) -> Text:
        """As many to a line as fit whole."""
        lines = [Text()]
        for key, label in self.keys:
            one = Text.assemble(text(f"[{key}]", "bold"), " ", text(label))
            if lines[-1] and len(lines[-1]) + len(GAP) + len(one) > width:
                lines.append(Text())
            lines[-1] += GAP if lines[-1] else ""
            lines[-1] += one
        return Text("\n").join(lines)

    @property
    def can_go_back(self) -> bool:
        return bool(self._pressed)

    def press(self, key: str) -> bool:
        """Returns whether the key meant anything."""
        if key == BACK and self._pressed:
            self._pressed.pop()
        elif key in (offered.key for offered in self.keys):
            self._pressed.append(key)
        else:
            return False
        return True


def _count_once(question: Question) -> str:
    return question.answers[0].name


def _header(place: str, entry: Recorded) -> str:
    who = f", by {entry.by}" if entry.by else ""
    when = f"{entry.recorded.day} {entry.recorded:%b %H:%M}" if entry.ref else "not yet recorded"
    return f"{place}{who}\n{f'#{entry.ref}, ' if entry.ref else ''}{when}"


def question_layout(question: Question, *, by_name: bool = False, in_full: bool = False) -> RenderableType:
    """Both entries side by side, and then the figures under each answer: by its key or, for a script, `by_name`."""
    places = ("The change", "The battle") if question.kind == "order" else ("First", "Second")
    details = [
        (
            text(row.label, "bold"),
            text("≠" if marked else "", "bold yellow"),
            *(text(value, "yellow" if marked else "") for value in row.values),
        )
        for row in question.details
        for marked in [row.differs and question.kind != "order"]
        if row.differs or row.label in ROWS_ALWAYS_SHOWN
    ]
    parts = [table(("", "", *map(_header, places, (question.first, question.second))), details)]
    if len(details) < len(question.details):
        parts.append(text("They agree on all the rest.", "dim"))
    if question.outcomes:
        columns = [
            f">{answer.name if by_name else f'{KEYS[answer.name]}: {SHORT[answer.name]}'}"
            for answer in question.answers
        ]
        rows = [(row.label, *row.values) for row in question.outcomes[: None if in_full else MOST_OUTCOMES]]
        more = len(question.outcomes) - len(rows)
        parts += [
            text(""),
            table(("What each answer gives", *columns), rows),
            *([text(f"and {more} more", "dim")] if more else []),
        ]
    return stack(*parts)
