"""What the order of play needs to know of battles, which are its backbone."""

from itertools import pairwise

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.parts import Events, Parts, stated_parts
from warledger_rules.values import name_key


class BattleEvents(Struct, frozen=True, gc=False):
    """One battle of a report. `events` open with `begun`."""

    begun: ev.BattleBegun
    events: Events


def battles_in(part: Events) -> list[BattleEvents]:
    """The battles that one action reports: none, one, or a whole season's."""
    if not part or type(first := part[0]) is not ev.BattleBegun:
        return []
    if getattr(part[-1], "battle", None) == first.battle:
        return [BattleEvents(first, part)]
    openings = {index: event for index, event in enumerate(part) if type(event) is ev.BattleBegun}
    return [BattleEvents(openings[start], part[start:stop]) for start, stop in pairwise([*openings, len(part)])]


def battle_in(part: Events, battle: str) -> Events:
    """The events of the battle that has this id, or none."""
    return next((found.events for found in battles_in(part) if found.begun.battle == battle), ())


def battle_in_parts(parts: Parts, battle: str) -> Events:
    return next(filter(None, (battle_in(part, battle) for part in parts)), ())


def stated_battles(record: Record) -> list[BattleEvents]:
    """Every battle that an entry or an amendment reports, as it was written."""
    return [battle for part in stated_parts(record) for battle in battles_in(part)]


def battle_name(event: ev.BattleBegun) -> str:
    """What tells it from another, from its opening alone. Players may see one with no name as "Blues v Reds"."""
    return event.name or f"Battle of {event.date}"


def members(team: ev.Team) -> frozenset[str]:
    """A side's armies by id, and its guests however their names are spelled."""
    return frozenset((*team.armies, *map(name_key, team.guests)))


def same_battle(one: ev.BattleBegun, other: ev.BattleBegun) -> bool:
    """As old lines are matched. On one day: the same name and an army in common or, if either has no name, the same armies."""
    if one.date != other.date:
        return False
    ours = {member for team in one.sides for member in members(team)}
    theirs = {member for team in other.sides for member in members(team)}
    if one.name and other.name:
        return name_key(one.name) == name_key(other.name) and not ours.isdisjoint(theirs)
    return ours == theirs


def same_lists(old: Events, new: Events) -> bool:
    """Whether two accounts of one finished battle agree on its day and on who took part, and so on its place."""
    outline = _outline(old)
    return outline is not None and outline == _outline(new)


def _outline(part: Events) -> object:
    battles = battles_in(part)
    if len(battles) != 1 or (begun := battles[0].begun).live:
        return None
    return begun.battle, begun.date, begun.sides, {event for event in part if type(event) is ev.UnitFielded}
