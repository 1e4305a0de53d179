"""The question about two lookalikes: what each says, and what can be answered."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from warledger import events as ev
from warledger._engine import summary
from warledger._engine.projection import Projection
from warledger._features.battles import wording
from warledger._features.league.stores import SEASON_IDS
from warledger._file.lines import Record
from warledger._history import facts, reports
from warledger._history.facts import Account, Pair
from warledger._history.ids import fields_with_ids
from warledger._history.parts import Events
from warledger._history.when import when_of
from warledger._queries.outcomes import NOTHING
from warledger._values.questions import AnswerName, Comparison, PossibleAnswer, Question, Recorded
from warledger_rules import counters
from warledger_rules.values import counted, listed, name_key

TEXTS: dict[AnswerName, str] = {
    "same": "The same: count it once",
    "same-as-second": "The same, and where they differ the second is right",
    "both": "Both happened",
    "only-first": "Keep only the first",
    "only-second": "Keep only the second",
}
JOIN = "The same: join them"
AS_THE_FIRST = "The same, and where they differ the first is right"


class Answers(NamedTuple):
    """`events` has what each valid answer would record. Those that are `offered` each have an effect of their own."""

    events: Mapping[AnswerName, ev.LookalikesSettled]
    offered: tuple[PossibleAnswer, ...]
    identical: bool


def question_id(*about: object) -> str:
    return hashlib.sha256(repr(about).encode()).hexdigest()[:6]


def open_pairs(projection: Projection) -> list[Pair]:
    """Those that are on the to-do list."""
    listed_for = {(one.entry, one.kind) for one in projection.conflicts()} if projection.order.lookalikes else set()
    return [
        pair
        for pair in projection.order.lookalikes
        if not pair.is_a_conflict or (pair.entry, "twin" if pair.set_aside else "repeat") in listed_for
    ]


def answers_to(projection: Projection, pair: Pair) -> Answers:
    first, second = pair.facts
    events: dict[AnswerName, ev.LookalikesSettled] = {
        "same": ev.LookalikesSettled(first, second, "joined"),
        "same-as-second": ev.LookalikesSettled(second, first, "joined"),
        "both": ev.LookalikesSettled(first, second, "both"),
        "only-first": ev.LookalikesSettled(first, second, "replaced"),
        "only-second": ev.LookalikesSettled(second, first, "replaced"),
    }
    if isinstance(pair.first.events[0], ev.BattleBegun):
        return _about_battles(pair, events)
    return _about_actions(projection, pair, events)


def offered_for_battles(first: Events, second: Events) -> tuple[PossibleAnswer, ...]:
    if reports.say_the_same(first, second):
        return _offer("same", "both")
    if not reports.can_be_joined(first, second):
        return _offer("only-first", "only-second", "both")
    if not (reports.result_of(first) and reports.result_of(second)):
        return _offer("same", "both")
    adds: dict[AnswerName, bool] = {
        "only-first": reports.adds_to(first, second),
        "only-second": reports.adds_to(second, first),
    }
    alone = _offer(*(name for name, adds_something in adds.items() if adds_something))
    if reports.say_the_same(reports.join(first, second), reports.join(second, first)):
        return (PossibleAnswer("same", JOIN), *_offer("both"), *alone)
    return (PossibleAnswer("same", AS_THE_FIRST), *_offer("same-as-second", "both"), *alone)


def _offer(*names: AnswerName) -> tuple[PossibleAnswer, ...]:
    return tuple(PossibleAnswer(name, TEXTS[name]) for name in names)


def _about_battles(pair: Pair, events: dict[AnswerName, ev.LookalikesSettled]) -> Answers:
    first, second = pair.first.events, pair.second.events
    offered, has_ended = offered_for_battles(first, second), [bool(reports.result_of(one)) for one in (first, second)]
    is_second_live = reports.opening_of(second).live and not reports.opening_of(first).live
    if not reports.can_be_joined(first, second):
        del events["same"], events["same-as-second"]
    elif not any(has_ended):
        events["same"] = ev.LookalikesSettled(*pair.facts, "shared")
        events["same-as-second"] = ev.LookalikesSettled(*pair.facts[::-1], "shared")
    elif not all(has_ended):
        events["same"] = events["same-as-second"] = events["same" if has_ended[0] else "same-as-second"]
    elif is_second_live and all(answer.name != "same-as-second" for answer in offered):
        events["same"] = events["same-as-second"]  # Where they agree, the live one has more to tell.
    return Answers(events, offered, reports.say_the_same(first, second))


def _about_actions(projection: Projection, pair: Pair, events: dict[AnswerName, ev.LookalikesSettled]) -> Answers:
    declarations, first, second = projection.order.declarations, pair.first, pair.second
    is_identical = facts.effects_of(first.events, declarations) == facts.effects_of(second.events, declarations)
    circumstances = zip(_circumstances(projection, first), _circumstances(projection, second), strict=True)
    is_identical = is_identical and all(ours == theirs or not (ours and theirs) for ours, theirs in circumstances)
    repeatable = facts.repeatable_of(first.events, declarations)
    if repeatable is None:  # They enlist things of the same names. Whatever only one of them enlists always counts.
        events["only-first"], events["only-second"] = events["same"], events["same-as-second"]
        differing = (PossibleAnswer("same", AS_THE_FIRST), *_offer("same-as-second", "both"))
        return Answers(events, _offer("same", "both") if is_identical else differing, is_identical)
    if first.fact.gain or second.fact.gain:  # The report keeps it.
        same = events["same" if first.fact.gain else "same-as-second"]
        return Answers({"same": same, "both": events["both"]}, _offer("same", "both"), is_identical)
    if is_identical and min((first, second), key=lambda one: _preference(projection, one)) is second:
        events["same"] = events["same-as-second"]
    cause = repeatable.cause(first.events[0]) if type(first.events[0]) is type(second.events[0]) else None
    if repeatable.only_once or (cause and cause == repeatable.cause(second.events[0])):
        del events["both"]
    in_part = (
        facts.left_after(a.events, b.events, declarations) != facts.nothing_of(b.events)
        for a, b in ((first, second), (second, first))
    )
    names: Sequence[AnswerName] = (
        ("same", "both") if is_identical or any(in_part) else ("only-first", "only-second", "both")
    )
    return Answers(events, _offer(*(name for name in names if name in events)), is_identical)


def _circumstances(projection: Projection, account: Account) -> tuple[object, ...]:
    """Where both entries give one of these, they are identical only if it is the same."""
    event, dated = account.events[0], when_of(projection.order.current_version(account.record.id))
    season = getattr(event, "season", None)  # Two copies that each began it know it by different ids.
    return getattr(event, "battle", None), SEASON_IDS.get(projection.world, season or "") or season, dated


def _preference(projection: Projection, account: Account) -> tuple[object, ...]:
    """Of two that do the same, keep one that names its battle, or else the earlier, which all that follows can rely on."""
    slots = (slot for slot in projection.order.slots_of[account.record.id] if slot.part == account.fact.part)
    return not getattr(account.events[0], "battle", None), min(slot.key for slot in slots)


def question(projection: Projection, pair: Pair, answers: Answers, outcomes: tuple[Comparison, ...]) -> Question:
    first, second = pair.first, pair.second
    if isinstance(first.events[0], ev.BattleBegun):
        text, details = "Are these one battle?", battle_details(projection, first.events, second.events)
    else:
        may_be_both = any(answer.name == "both" for answer in answers.offered)
        text = "Are these one and the same?" if may_be_both else "Only one of these can count. Which is right?"
        details = tuple(_action_details(projection, first, second))
    sides = (recorded(projection, account.record, account.events) for account in (first, second))
    return Question(
        question_id(*pair.facts),
        "lookalikes",
        text,
        next(sides),
        next(sides),
        details,
        answers.offered,
        outcomes,
        answers.identical,
    )


def recorded(projection: Projection, record: Record, events: Events) -> Recorded:
    ref = projection.order.refs.get(record.id)
    return Recorded(
        ref, record.id if ref else None, summary.part_summary(projection, events), record.by, record.recorded
    )


def battle_details(projection: Projection, first: Events, second: Events) -> tuple[Comparison, ...]:
    return _side_by_side(dict(_of_a_battle(projection, first)), dict(_of_a_battle(projection, second)))


def _side_by_side(first: Mapping[str, str], second: Mapping[str, str]) -> tuple[Comparison, ...]:
    labels = (label for label in {**first, **second} if first.get(label) or second.get(label))
    return tuple(Comparison(label, (first.get(label) or NOTHING, second.get(label) or NOTHING)) for label in labels)


def _of_a_battle(projection: Projection, account: Events) -> Iterator[tuple[str, str]]:
    begun, said, name = reports.opening_of(account), reports.statements(account), projection.name
    sides = " v ".join(" & ".join([*map(name, team.armies), *team.guests]) for team in begun.sides)
    yield "Name", begun.name
    yield "Date", str(begun.date)
    yield (
        "Result",
        wording.result(projection, begun, account) if reports.result_of(account) else f"{sides}, still in play",
    )
    yield "Logged", "live, wound by wound" if begun.live else ""
    yield "Points", "" if begun.points is None else str(begun.points)
    yield "Board", begun.board
    yield "Stakes", listed(begun.stakes, "and")
    yield "Note", begun.note
    if battle := projection.world.battles.now.get(begun.battle):
        yield "Agreement", f"ruled on: {battle.ruling}" if battle.ruling else battle.agreement or ""
    told: dict[str, list[str]] = {}
    for topic, value in said.items():
        words = told.setdefault(topic.holder, []) if topic.holder else []
        if topic.figure == "wounds" and isinstance(value, int):
            words.append(counted(value, "wound"))
        elif topic.figure == "tally":
            words.append(f"{topic.counter} {value}")
        elif topic.figure == "gain":
            words.append(f"{value:+} {counters.label(topic.counter)}")
        elif topic.figure == "lost" and isinstance(value, frozenset):
            words += sorted(f"lost {count} × {name(model)}" for model, count in value)
        elif topic.figure == "lost":
            words.append("killed")
    guests = {name_key(guest): guest for team in begun.sides for guest in team.guests}
    yield from (
        (guests.get(holder) or projection.label(holder), ", ".join(words) or "played") for holder, words in told.items()
    )


def _action_details(projection: Projection, first: Account, second: Account) -> Iterator[Comparison]:
    yield Comparison("What", tuple(summary.part_summary(projection, one.events) for one in (first, second)))
    figures = _side_by_side(*(dict(_of_an_action(projection, one)) for one in (first, second)))
    is_one_kind = type(first.events[-1]) is type(second.events[-1])
    yield from (row for row in figures if row.differs and (is_one_kind or row.label in ("When", "Note")))


def _of_an_action(projection: Projection, account: Account) -> Iterator[tuple[str, str]]:
    yield (
        "When",
        summary.date_suffix(projection, projection.order.current_version(account.record.id)).removeprefix(", "),
    )
    yield "Note", account.record.note
    for event in account.events:
        owner = f"{getattr(event, 'name', '')} " if len(account.events) > 1 else ""
        figures = {
            key: str(value)
            for key, value in summary.figures_of(event).items()
            if key not in ("reason", "season", "bought", "costs")
        }
        for field in fields_with_ids(type(event)):
            if (ids := getattr(event, field)) and isinstance(ids, tuple) and isinstance(ids[0], str):
                figures[field] = listed(sorted(map(projection.name, ids)), "and")
        for key, value in figures.items():
            label = f"{owner}{key}".strip()
            yield label[:1].upper() + label[1:], value
