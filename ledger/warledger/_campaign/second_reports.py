"""Asking whether a new report is of a battle that is recorded already, and doing as the answer says."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from warledger import actions
from warledger._campaign.answers import MOST_AT_ONCE, checked_answer
from warledger._campaign.calls import Call
from warledger._engine.context import SecondReport
from warledger._engine.projection import Projection
from warledger._features.battles import sheets
from warledger._features.battles.second_reports import RULE
from warledger._file.lines import Record
from warledger._history import reports
from warledger._history.battles import battle_name, battles_in
from warledger._history.parts import Events
from warledger._queries import lookalikes
from warledger._queries.outcomes import outcomes
from warledger._values.errors import Problem, Unanswered
from warledger._values.questions import ALL_IDENTICAL, ORDER, AnswerName, PossibleAnswer, Question
from warledger._values.state import State

ANOTHER = PossibleAnswer("both", "This is another battle")
LEAVE_IT_OUT = PossibleAnswer("only-first", "It is recorded already: leave this out")
REPLACE = PossibleAnswer("only-second", "It is recorded already: put this in its place")
StateAfter = Callable[[Call], State | None]


def _question_id(second: SecondReport) -> str:
    """It has no id in it, since an earlier battle of the same batch has a new one at each attempt."""
    earlier = reports.opening_of(second.earlier.events)
    return lookalikes.question_id(earlier.date, earlier.name, second.number)


def _amended(second: SecondReport, *, is_alone: bool) -> Mapping[AnswerName, Events]:
    """What the earlier battle would become, by each answer that changes it. Only one plain report can amend another."""
    earlier, new = second.earlier.events, second.events
    if not is_alone or second.earlier.record.parts or reports.opening_of(earlier).live or reports.opening_of(new).live:
        return {}
    if not reports.can_be_joined(earlier, new):
        return {"only-second": new}
    return {"same": reports.join(earlier, new), "same-as-second": reports.join(new, earlier), "only-second": new}


def _offered(second: SecondReport, *, is_alone: bool) -> tuple[PossibleAnswer, ...]:
    possible = _amended(second, is_alone=is_alone)
    offered = lookalikes.offered_for_battles(second.earlier.events, second.events)
    if not possible or reports.say_the_same(second.earlier.events, second.events):
        return LEAVE_IT_OUT, ANOTHER
    own_words = {one.name: one for one in (ANOTHER, LEAVE_IT_OUT, REPLACE)}
    return tuple(own_words.get(one.name, one) for one in offered)


def apply_answers(
    projection: Projection, call: Call, draft: Record, found: Sequence[SecondReport], state_after: StateAfter
) -> Call | None:
    """What to record instead: an amendment, or the call less some reports. None if it stands as it is.

    It raises unless each report has its answer. `state_after` previews a call, for the figures of each answer.
    """
    given, is_alone = call.options.answers, _is_one_report(call, draft)
    left_out, unanswered = set[int](), []
    for second in found:
        amended = _amended(second, is_alone=is_alone)
        adds_nothing = reports.say_the_same(second.earlier.events, second.events)
        answer = given.get(_question_id(second)) or (adds_nothing and given.get(ALL_IDENTICAL))
        if not answer:
            unanswered.append(second)
            continue
        valid: list[AnswerName] = ["both", "only-first", *amended]
        name = checked_answer(_question_id(second), answer, [*valid, "same"] if adds_nothing else valid)
        if name in amended:
            # An entry of several battles finds the one to amend by its name and date, so those stay.
            begun, old = reports.opening_of(amended[name]), reports.opening_of(second.earlier.events)
            if sum(slot.begins_battle for slot in projection.order.slots_of[second.earlier.record.id]) > 1:
                begun = replace(begun, name=old.name, date=old.date)
            report = sheets.report(projection, begun, amended[name])
            return replace(call, actions=[actions.Amend(second.earlier.record.id, report)])
        if name != "both":
            left_out.add(second.number)
    if unanswered:
        asked = unanswered[:MOST_AT_ONCE]
        questions = tuple(_question(projection, call, draft, second, state_after) for second in asked)
        problems = (_problem(projection, second) for second in asked)
        raise Unanswered(*problems, hint="To correct or add to it, use amend.", questions=questions)
    return replace(call, reports_left_out=frozenset(left_out)) if left_out else None


def _is_one_report(call: Call, draft: Record) -> bool:
    return len(call.actions) == len(battles_in(draft.events)) == 1


def _as_preview(call: Call, second: SecondReport, answer: AnswerName) -> Call:
    answers = {ORDER: "by-date", **call.options.answers, _question_id(second): answer}
    options = replace(call.options, dry_run=True, expect=None, answers=answers)
    return replace(call, options=options, retry_key=None, key=None, progress=None)


def _problem(projection: Projection, second: SecondReport) -> Problem:
    earlier, new = reports.opening_of(second.earlier.events), reports.opening_of(second.events)
    ref = projection.order.refs.get(second.earlier.record.id)  # An earlier action of the same batch has none.
    label = f"{f'#{ref}, ' if ref else ''}{battle_name(earlier)} on {earlier.date}"
    text = f"{battle_name(new)} looks like a second report of {label} (question {_question_id(second)})"
    return Problem(text, second.where, RULE, option="force")


def _question(
    projection: Projection, call: Call, draft: Record, second: SecondReport, state_after: StateAfter
) -> Question:
    earlier, is_alone = second.earlier, _is_one_report(call, draft)
    offered = _offered(second, is_alone=is_alone)
    tried = {one.name: state_after(_as_preview(call, second, one.name)) for one in offered} if is_alone else {}
    # An amendment that would be refused is no use as an answer.
    offered = tuple(one for one in offered if tried.get(one.name) or one in (ANOTHER, LEAVE_IT_OUT))
    states = [tried[one.name] for one in offered] if tried else []
    return Question(
        id=_question_id(second),
        kind="lookalikes",
        text="Is this battle recorded already?",
        first=lookalikes.recorded(projection, earlier.record, earlier.events),
        second=lookalikes.recorded(projection, draft, second.events),
        details=lookalikes.battle_details(projection, earlier.events, second.events),
        answers=offered,
        outcomes=outcomes([state for state in states if state]) if states and all(states) else (),
        identical=reports.say_the_same(earlier.events, second.events),
    )
