"""Asking about the lookalikes that a merge brings together, and turning the answers into entries."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign.options import Options
from warledger._engine.context import Context
from warledger._engine.drafts import new_record
from warledger._engine.projection import Projection
from warledger._features.agreement.rights import check_recorder
from warledger._file.lines import Record, as_written
from warledger._history.facts import Pair
from warledger._queries import lookalikes
from warledger._queries.lookalikes import Answers, question_id
from warledger._queries.outcomes import outcomes
from warledger._values.errors import InputError, Problem, Refusal, Unanswered
from warledger._values.questions import ALL_IDENTICAL, AnswerName, Question
from warledger._values.state import State
from warledger_rules.values import listed

# Each possible answer is tried on the whole campaign, so a long list of questions is asked in turns.
MOST_AT_ONCE = 50
Wanted = Callable[[Pair], bool]


@contextlib.contextmanager
def on_trial(projection: Projection, entries: Sequence[Record]) -> Iterator[None]:
    trial = projection.add(entries) if entries else None
    try:
        yield
    finally:
        if trial:
            trial.take_back()


def answers_given(options: Options) -> Mapping[str, str]:
    given = options.get("answers") or {}
    if not isinstance(given, Mapping) or not all(isinstance(text, str) for pair in given.items() for text in pair):
        raise InputError('answers is a table of questions\' ids and their answers, such as {"3fa2c1": "same"}')
    return given


def checked_answer(question: str, answer: str, valid: Sequence[AnswerName]) -> AnswerName:
    for name in valid:
        if name == answer:
            return name
    raise InputError(f'"{answer[:40]}" is no answer to question {question}. Say {listed(valid)}')


def chained(projection: Projection, events: Sequence[ev.Event], by: str) -> list[Record]:
    """An entry for each, so that each can be undone alone."""
    entries: list[Record] = []
    for event in events:
        entries.append(as_written(new_record([entries[-1].id] if entries else projection.order.heads, [event], by)))
    return entries


def next_pairs(projection: Projection, wanted: Wanted) -> list[Pair]:
    """No fact is in two of them, since the answer to one may settle the other."""
    pairs, taken = [], set[ev.Fact]()
    for pair in filter(wanted, lookalikes.open_pairs(projection)):
        if taken.isdisjoint(pair.facts):
            pairs.append(pair)
            taken.update(pair.facts)
    return sorted(pairs, key=lambda pair: pair.second.record.id)


def _answer(pair: Pair, answers: Answers, options: Options) -> ev.LookalikesSettled | None:
    given, question = answers_given(options), question_id(*pair.facts)
    if answer := given.get(question) or (answers.identical and given.get(ALL_IDENTICAL)):
        return answers.events[checked_answer(question, answer, list(answers.events))]
    if answers.identical and options.get("confirm") and not pair.is_assumed:
        return replace(answers.events["same"], assumed=True)
    return None


def answer_entries(projection: Projection, wanted: Wanted, options: Options, *, must_answer_all: bool) -> list[Record]:
    """The entries that record the answers in `options`. The projection is left as it was.

    One answer can raise another question, as when two battles turn out to be one and each has a roll. So this goes on
    until no answer is left to use.
    """
    entries: list[Record] = []
    answered: set[object] = set()

    def is_still_wanted(pair: Pair) -> bool:
        return pair.facts not in answered and wanted(pair)

    with contextlib.ExitStack() as trials:
        while pairs := next_pairs(projection, is_still_wanted):
            events = {pair.facts: _answer(pair, lookalikes.answers_to(projection, pair), options) for pair in pairs}
            if not (given := {facts: event for facts, event in events.items() if event}):
                if must_answer_all:
                    raise unanswered(questions(projection, pairs), len(pairs))
                break
            answered.update(given)
            new = chained(projection, list(given.values()), options.get("by") or "")
            trials.enter_context(on_trial(projection, new))
            entries += new
    _check_who_answers(projection, entries, options.get("by") or "")
    return entries


def _check_who_answers(projection: Projection, entries: Sequence[Record], by: str) -> None:
    """An answer may not do what its recorder could not do by amending."""
    if not entries:
        return
    trial, context = projection.add(entries), Context(projection)
    context.by = by
    check_recorder(context, trial, is_an_answer=True)
    trial.take_back()
    if context.breaches:
        problems = (Problem(new.breach.text, rule=new.breach.rule) for new in context.breaches)
        raise Refusal(*problems, hint="Answer otherwise, or let an organiser answer.")


def questions(projection: Projection, pairs: Sequence[Pair]) -> tuple[Question, ...]:
    """Each one's outcomes are as if every other had its first answer, so that no other fact in them counts twice."""
    every = [lookalikes.answers_to(projection, pair) for pair in pairs]

    def state_after(event: ev.Event) -> State:
        with on_trial(projection, chained(projection, [event], "")):
            return projection.state()

    with on_trial(projection, chained(projection, [one.events[one.offered[0].name] for one in every], "")):
        likeliest = projection.state()
        rows = [
            outcomes([likeliest, *(state_after(answers.events[other.name]) for other in answers.offered[1:])])
            for answers in every[:MOST_AT_ONCE]
        ]
    return tuple(lookalikes.question(projection, *about) for about in zip(pairs, every, rows, strict=False))


def unanswered(found: Sequence[Question], count: int) -> Unanswered:
    def told(question: Question) -> str:
        first, second = (
            f'"{one.summary}"{f" by {one.by}" if one.by else ""}' for one in (question.first, question.second)
        )
        return f"{first} and {second} may be one and the same (question {question.id})"

    more = f"There are {count - len(found)} more after these." if count > len(found) else ""
    return Unanswered(*(Problem(told(one), option="answers") for one in found), hint=more, questions=tuple(found))
