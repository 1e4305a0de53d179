"""Comparing two accounts of a battle by what they say, and joining them into one.

An account is all of a battle's events, so a live one's takes in its wounds and its close.
"""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple, cast

from msgspec.structs import replace

from warledger import events as ev
from warledger._history.battles import members
from warledger._history.ids import with_aliases
from warledger._history.parts import Events
from warledger_rules.values import name_key

MOST_DAYS_APART = 3
BY_SCORE = "by the score"
# Two accounts agree on one of these if either leaves it out.
OPTIONAL = ("name", "points", "board")


class Topic(NamedTuple):
    """Something that an account says of the battle or, with a `holder`, of a unit or an army in it."""

    figure: str
    holder: str = ""
    counter: str = ""


def opening_of(account: Events) -> ev.BattleBegun:
    return cast("ev.BattleBegun", account[0])


def result_of(account: Events) -> ev.Result | None:
    """None for a live battle that is still open."""
    return next((event for event in account if isinstance(event, ev.Result)), None)


def armies_in(begun: ev.BattleBegun) -> frozenset[str]:
    return frozenset(army for team in begun.sides for army in team.armies)


def opponents_in(begun: ev.BattleBegun) -> frozenset[str]:
    """Two players may spell a guest differently, so guests count only where there is no second army."""
    armies = armies_in(begun)
    return armies if len(armies) > 1 else frozenset().union(*map(members, begun.sides))


def may_be_one(one: ev.BattleBegun, other: ev.BattleBegun) -> bool:
    """Whether two reports are lookalikes: of the same armies within three days, or a half that names only its own side."""
    if abs((one.date - other.date).days) > MOST_DAYS_APART:
        return False
    ours, theirs = opponents_in(one), opponents_in(other)
    has_a_half = min(len(one.sides), len(other.sides)) == 1
    if one.name and name_key(one.name) == name_key(other.name):
        return has_a_half or not ours.isdisjoint(theirs)
    return ours == theirs or (len(one.sides) == 1 and ours <= theirs) or (len(other.sides) == 1 and theirs <= ours)


def topic_of(event: ev.Event) -> Topic | None:
    """What a unit's deed, a tally or a gain is about."""
    match event:
        case ev.UnitFielded():
            return Topic("fielded", event.unit)
        case ev.WoundDealt(unit=str(unit)) | ev.AttackResolved(unit=str(unit)):
            return Topic("wounds", unit)
        case ev.WoundDealt(target=str(unit)) | ev.AttackResolved(target=unit) | ev.WoundSaved(target=unit):
            return Topic("lost", unit)
        case ev.ModelLost() | ev.UnitDied() | ev.ModelRemoved():
            return Topic("lost", event.unit)
        case ev.WeaponPickedUp():
            return Topic("picked up", event.unit)
        case ev.CounterGained():
            return Topic("gain", event.holder, event.counter)
        case ev.TallyRecorded():
            return Topic("tally", event.holder or name_key(event.guest), event.tally)
    return None


def statements(account: Events) -> dict[Topic, Hashable]:
    """All that an account says, whichever events it says it with. What it leaves out has no key."""
    begun, result = opening_of(account), result_of(account)
    values: dict[Topic, Hashable] = {
        Topic("date"): begun.date,
        Topic("sides"): frozenset(map(members, begun.sides)),
        Topic("kind"): "forfeit" if begun.forfeit else "friendly" if begun.friendly else "game",
        Topic("result"): members(result.winners) if isinstance(result, ev.BattleWon) else "draw" if result else "open",
    }
    if isinstance(result, ev.BattleEnded):
        values[Topic("result")] = BY_SCORE
    if begun.stakes:
        values[Topic("stakes")] = frozenset(begun.stakes)
    optional = {"name": name_key(begun.name), "points": begun.points, "board": name_key(begun.board)}
    values |= {Topic(figure): value for figure, value in optional.items() if value not in ("", None)}
    totals, losses = Counter[Topic](), dict[str, Counter[str]]()
    for event in account:
        match event:
            case ev.UnitFielded():
                totals[Topic("fielded", event.unit)] = 1
            case ev.WoundDealt(unit=str(unit), ignored=False):
                totals[Topic("wounds", unit)] += event.count
            case ev.CounterGained():
                totals[Topic("gain", event.holder, event.counter)] += event.amount
            case ev.TallyRecorded():
                totals[Topic("tally", event.holder or name_key(event.guest), event.tally)] += event.count
            case ev.ModelLost():
                losses.setdefault(event.unit, Counter())[event.model] += event.count
            case ev.UnitDied():
                values[Topic("lost", event.unit)] = "killed"
    values.update(totals)
    return values | {Topic("lost", unit): frozenset(lost.items()) for unit, lost in losses.items()}


def say_the_same(one: Events, other: Events) -> bool:
    ours, theirs = statements(one), statements(other)
    topics = (topic for topic in ours | theirs if topic.figure not in OPTIONAL or (topic in ours and topic in theirs))
    return all(ours.get(topic) == theirs.get(topic) for topic in topics)


def can_be_joined(one: Events, other: Events) -> bool:
    """A forfeit has nothing to add to a game. Nor can a battle in play join a finished one: its dead are not yet counted."""
    if opening_of(one).forfeit != opening_of(other).forfeit:
        return False
    in_play = [account for account in (one, other) if result_of(account) is None]
    return len(in_play) != 1 or not _deeds(in_play[0])


def _deeds(account: Events) -> Events:
    return tuple(event for event in account if topic_of(event) and type(event) is not ev.UnitFielded)


def joined_opening(kept: Events, other: Events) -> Events:
    """The kept account's opening and units, with any detail, side or unit that only the other has."""
    ours, theirs = opening_of(kept), opening_of(other)
    first, second = (theirs, ours) if _knows_more_sides(theirs, ours) else (ours, theirs)
    more_sides = (team for team in second.sides if team.armies and armies_in(first).isdisjoint(team.armies))
    begun = replace(
        ours,
        sides=(*first.sides, *more_sides),
        name=ours.name or theirs.name,
        points=theirs.points if ours.points is None else ours.points,
        board=ours.board or theirs.board,
        stakes=ours.stakes or theirs.stakes,
        note="\n".join(dict.fromkeys(filter(None, (ours.note, theirs.note)))),
    )
    units = dict.fromkeys(event.unit for event in (*kept, *other) if type(event) is ev.UnitFielded)
    return (begun, *(ev.UnitFielded(ours.battle, unit) for unit in units))


def _knows_more_sides(one: ev.BattleBegun, other: ev.BattleBegun) -> bool:
    return len(other.sides) == 1 < len(one.sides) or armies_in(one) > armies_in(other)


def join(kept: Events, other: Events) -> Events:
    """One report of a finished battle. Where the two differ it is as `kept` says, and it has all that only `other` holds."""
    other = with_aliases(other, {opening_of(other).battle: opening_of(kept).battle})
    begun, *fielded = joined_opening(kept, other)
    covered = {topic_of(event) for event in kept if not _says_nothing(event)}
    deeds = (*_deeds(kept), *(event for event in _deeds(other) if topic_of(event) not in covered))
    result = result_of(kept)
    # A half that names only its own side, and no winner, has not said how the battle ended.
    lacks_a_result = len(opening_of(kept).sides) == 1 and not isinstance(result, ev.BattleWon)
    won_by_a_guest = isinstance(result, ev.BattleWon) and not result.winners.armies
    if lacks_a_result or (won_by_a_guest and _knows_more_sides(opening_of(other), opening_of(kept))):
        result = result_of(other) or result
    return (
        replace(cast("ev.BattleBegun", begun), live=False),
        *fielded,
        *(event for event in deeds if type(event) is not ev.CounterGained),
        *filter(None, [result]),
        *(event for event in deeds if type(event) is ev.CounterGained),
        *(event for event in kept if type(event) is ev.ConflictAccepted),
    )


def _says_nothing(event: ev.Event) -> bool:
    """A save, or a wound that was ignored, is no word on how many counted."""
    return isinstance(event, ev.WoundSaved | ev.AttackResolved) or (type(event) is ev.WoundDealt and event.ignored)


def adds_to(kept: Events, other: Events) -> bool:
    """Whether joining gives a finished account any side, unit, tally or gain that it lacks."""
    before, after = statements(kept), statements(join(kept, other))
    return any(before.get(topic) != value for topic, value in after.items() if topic.figure not in OPTIONAL)
