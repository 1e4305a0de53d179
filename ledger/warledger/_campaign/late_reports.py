"""Asking which came first: a late report's battle, or a change that was recorded since its day with no date."""

from collections.abc import Mapping, Sequence
from typing import cast

from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign.answers import checked_answer, on_trial
from warledger._campaign.calls import Call
from warledger._campaign.deciding import Decision, decide
from warledger._campaign.ledger import Ledger
from warledger._engine.drafts import new_record
from warledger._engine.projection import Projection, Trial
from warledger._file.lines import Beside, Record, as_written
from warledger._history import reports
from warledger._history.days import recorded_day
from warledger._history.parts import stated_events, without_waivers
from warledger._history.slots import BATTLE, Key, Slot
from warledger._history.when import When
from warledger._queries import overtaken_entries
from warledger._queries.lookalikes import recorded
from warledger._queries.outcomes import outcomes
from warledger._queries.overtaken_entries import Overtaken
from warledger._values.errors import LedgerError, Problem, Unanswered
from warledger._values.questions import ORDER, Comparison, PossibleAnswer, Question

ANSWERS = (
    PossibleAnswer("by-date", "The battle came first, as the dates say"),
    PossibleAnswer("as-recorded", "The change came first, as when a past season is typed in"),
)


def apply_answer(ledger: Ledger, call: Call, decision: Decision, trial: Trial, found: Sequence[Overtaken]) -> Decision:
    """Takes back a late report's trial. If the order changes a figure, the report is decided again as the answer says."""
    projection = ledger.projection
    as_recorded = projection.state()
    places, question = places_by_date(projection, found), question_about(projection, found[0])
    trial.take_back()
    without_report, has_earlier_report = projection.state(), _has_earlier_late_report(projection, found)
    answers = amendments(projection, places, call.options.by)
    with on_trial(projection, answers):
        if has_earlier_report and outcomes([without_report, projection.state()], with_lists=False):
            return decision  # This was asked of that report, and the change came first.
        try:
            by_date = decide(ledger, call)._replace(answers=answers)
            by_date.raise_problems()
            with on_trial(projection, [as_written(by_date.draft)] if by_date.draft else ()):
                rows = outcomes([projection.state(), as_recorded], with_lists=False)
        except LedgerError:
            return decision  # The report makes sense only in the order of recording.
    if not rows and not decision.problems:
        return decision
    question = replace(question, second=replace(question.second, ref=None, id=None), outcomes=rows)
    if goes_by_date(question, call.options.answers):
        return by_date._replace(draft=by_date.draft or decision.draft)
    return decision


def _has_earlier_late_report(projection: Projection, found: Sequence[Overtaken]) -> bool:
    """Whether one of these changes is already followed by a battle of a day before it was recorded."""
    order = projection.order
    days = {one.slot.id: recorded_day(order.records[one.slot.id]) for one in found}
    return any(
        later.begins_battle and reports.opening_of(later.events).date < day
        for entry, day in days.items()
        for later in order.slots[order.index(order.slots_of[entry][0]) :]
    )


def places_by_date(projection: Projection, found: Sequence[Overtaken]) -> dict[str, When]:
    """By an entry's id, the date or the place that puts it after the battles which it overtook.

    What was recorded after it goes along, so that a purchase is still made under the rules that its buyer saw.
    """
    order, places = projection.order, dict[str, When]()
    for first, battle in found:
        stop = order.first_index(Key(order.anchors[battle.id], BATTLE))
        for slot in order.slots[order.index(first) : stop]:
            can_move = slot.events and projection.features.type_of(slot.events).takes_date
            if can_move and slot.id not in places and overtaken_entries.is_undated_and_later(projection, slot, battle):
                places[slot.id] = _place_of(projection, slot)
    return places


def _place_of(projection: Projection, slot: Slot) -> When:
    """The day of its recording. A date can mean the end of that day, so if a battle followed that day it goes before that."""
    order, day = projection.order, recorded_day(projection.order.records[slot.id])
    start = max(order.index(slot), order.first_index(Key(day.isoformat())))
    following = next((one.lead for one in order.slots[start:] if one.begins_battle), None)
    if isinstance(following, ev.BattleBegun) and following.date == day:
        return When(beside=Beside("before", following.battle))
    return When(day)


def amendments(projection: Projection, places: dict[str, When], by: str) -> list[Record]:
    """They say what each entry said, and give it its place."""
    entries: list[Record] = []
    for entry, when in sorted(places.items()):
        latest = projection.order.current_version(entry)
        event = ev.EntryAmended(entry, cast("tuple[ev.Action, ...]", without_waivers(stated_events(latest))))
        draft = new_record([entries[-1].id] if entries else projection.order.heads, [event], by)
        entries.append(
            as_written(replace(draft, date=when.date, beside=when.beside, parts=latest.parts, held=latest.held))
        )
    return entries


def question_about(projection: Projection, found: Overtaken) -> Question:
    """It has no outcomes yet. The report must be on trial, so that its battle can be put into words."""
    slot, battle = found
    order = projection.order
    report = next(one for one in order.slots_of[battle.entry] if one.battle == battle.id)
    change = recorded(projection, order.records[slot.id], slot.events)
    details = (
        Comparison("What", (change.summary, f"{battle.name}: {battle.result}")),
        Comparison("When", (f"no date, recorded on {change.recorded.date()}", str(battle.date))),
    )
    return Question(
        ORDER,
        "order",
        "Which came first?",
        change,
        recorded(projection, report.record, report.events),
        details,
        ANSWERS,
        (),
    )


def goes_by_date(question: Question, answers: Mapping[str, str]) -> bool:
    """Whether the answer is that the battle came first. It raises if there is none."""
    if answer := answers.get(ORDER):
        return checked_answer(ORDER, answer, [one.name for one in ANSWERS]) == "by-date"
    change, (_, battle_day) = question.first, question.details[-1].values
    text = (
        f"#{change.ref} ({change.summary}) was recorded on {change.recorded.date()} with no date, and this battle is of "
        f"{battle_day}. The figures depend on which came first (question {ORDER})"
    )
    raise Unanswered(Problem(text, option="answers"), questions=(question,))
