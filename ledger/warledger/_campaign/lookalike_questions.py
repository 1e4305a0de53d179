"""Asking about the lookalikes that a merge brings together, and turning the answers into entries."""

import contextlib
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign.answers import MOST_AT_ONCE, checked_answer, on_trial, one_entry_each
from warledger._campaign.commit import commit, put_on_trial
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import WriteOptions
from warledger._engine.context import Context
from warledger._engine.projection import Projection
from warledger._features.agreement.rights import check_recorder
from warledger._file.lines import Record
from warledger._history.facts import Pair
from warledger._queries import lookalikes
from warledger._queries.lookalikes import Answers, question_id
from warledger._queries.outcomes import outcomes
from warledger._values.errors import InputError, Problem, Refusal, Unanswered
from warledger._values.history import Receipt
from warledger._values.questions import ALL_IDENTICAL, Question
from warledger._values.state import State
from warledger_rules.values import counted

PairFilter = Callable[[Pair], bool]


def open_questions(projection: Projection, entry: str | None) -> tuple[Question, ...]:
    """Those on the to-do list, or those of one entry's conflict."""
    return _questions(projection, _next_pairs(projection, lambda pair: entry in (None, pair.entry)))


def settle(ledger: Ledger, options: WriteOptions) -> Receipt:
    """Records answers to lookalikes that are on the to-do list."""
    projection = ledger.projection
    answers = answer_entries(projection, lambda _: True, replace(options, confirm=False), must_answer_all=False)
    if not answers:
        raise InputError("none of those answers is to a question that is open")
    pending = put_on_trial(projection, answers, answers)
    summary = f"Settled {counted(len(answers), 'pair')} of lookalikes"
    return commit(ledger, pending, Receipt(len(projection.records), summary, False, kind="merge"), options)


def _next_pairs(projection: Projection, wanted: PairFilter) -> list[Pair]:
    """No fact is in two of them, since the answer to one may settle the other."""
    pairs, taken = [], set[ev.Fact]()
    for pair in filter(wanted, lookalikes.open_pairs(projection)):
        if taken.isdisjoint(pair.facts):
            pairs.append(pair)
            taken.update(pair.facts)
    return sorted(pairs, key=lambda pair: pair.second.record.id)


def _answer(pair: Pair, answers: Answers, options: WriteOptions) -> ev.LookalikesSettled | None:
    given, question = options.answers, question_id(*pair.facts)
    if answer := given.get(question) or (answers.identical and given.get(ALL_IDENTICAL)):
        return answers.events[checked_answer(question, answer, list(answers.events))]
    if answers.identical and options.confirm and not pair.is_assumed:
        return replace(answers.events["same"], assumed=True)
    return None


def answer_entries(
    projection: Projection, wanted: PairFilter, options: WriteOptions, *, must_answer_all: bool
) -> list[Record]:
    """The entries that record the answers in `options`. The projection is left as it was.

    One answer can raise another question, as when two battles turn out to be one and each has a roll. So this goes on
    until no answer is left to use.
    """
    entries: list[Record] = []
    answered: set[object] = set()

    def is_still_wanted(pair: Pair) -> bool:
        return pair.facts not in answered and wanted(pair)

    with contextlib.ExitStack() as trials:
        while pairs := _next_pairs(projection, is_still_wanted):
            events = {pair.facts: _answer(pair, lookalikes.answers_to(projection, pair), options) for pair in pairs}
            if not (given := {facts: event for facts, event in events.items() if event}):
                if must_answer_all:
                    raise _unanswered(_questions(projection, pairs), len(pairs))
                break
            answered.update(given)
            new = one_entry_each(projection, list(given.values()), options.by)
            trials.enter_context(on_trial(projection, new))
            entries += new
    _check_who_answers(projection, entries, options.by)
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


def _questions(projection: Projection, pairs: Sequence[Pair]) -> tuple[Question, ...]:
    """Each one's outcomes are as if every other had its first answer, so that no other fact in them counts twice."""
    every = [lookalikes.answers_to(projection, pair) for pair in pairs]

    def state_after(event: ev.Event) -> State:
        with on_trial(projection, one_entry_each(projection, [event], "")):
            return projection.state()

    with on_trial(projection, one_entry_each(projection, [one.events[one.offered[0].name] for one in every], "")):
        likeliest = projection.state()
        rows = [
            outcomes([likeliest, *(state_after(answers.events[other.name]) for other in answers.offered[1:])])
            for answers in every[:MOST_AT_ONCE]
        ]
    return tuple(lookalikes.question(projection, *about) for about in zip(pairs, every, rows, strict=False))


def _unanswered(found: Sequence[Question], count: int) -> Unanswered:
    def in_words(question: Question) -> str:
        first, second = (
            f'"{one.summary}"{f" by {one.by}" if one.by else ""}' for one in (question.first, question.second)
        )
        return f"{first} and {second} may be one and the same (question {question.id})"

    more = f"There are {count - len(found)} more after these." if count > len(found) else ""
    return Unanswered(*(Problem(in_words(one), option="answers") for one in found), hint=more, questions=tuple(found))
