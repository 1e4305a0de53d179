"""What every kind of question shares: checking an answer, and trying or recording it as entries."""

import contextlib
from collections.abc import Iterator, Sequence

from warledger import events as ev
from warledger._engine.drafts import new_record
from warledger._engine.projection import Projection
from warledger._file.lines import Record, as_written
from warledger._values.errors import InputError
from warledger._values.questions import AnswerName
from warledger_rules.values import listed

# Each possible answer is tried on the whole campaign, so a long list of questions is asked in turns.
MOST_AT_ONCE = 50


@contextlib.contextmanager
def on_trial(projection: Projection, entries: Sequence[Record]) -> Iterator[None]:
    trial = projection.add(entries) if entries else None
    try:
        yield
    finally:
        if trial:
            trial.take_back()


def checked_answer(question: str, answer: str, valid: Sequence[AnswerName]) -> AnswerName:
    for name in valid:
        if name == answer:
            return name
    raise InputError(f'"{answer[:40]}" is no answer to question {question}. Say {listed(valid)}')


def one_entry_each(projection: Projection, events: Sequence[ev.Event], by: str) -> list[Record]:
    """So that each can be undone alone."""
    entries: list[Record] = []
    for event in events:
        entries.append(as_written(new_record([entries[-1].id] if entries else projection.order.heads, [event], by)))
    return entries
