"""League tables, head-to-head results and honours."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from msgspec import Struct

from warledger._values.state import Army, Battle, Side, State
from warledger_rules import league as league_rules
from warledger_rules import tables
from warledger_rules.ruleset import League

Tally = Counter[str]


class _Results(NamedTuple):
    """By the id of an army or a player, and by the ids of one and its opponent."""

    totals: dict[str, Tally]
    meetings: dict[tuple[str, str], Tally]


class Standing(Struct, frozen=True):
    """One row of a table. Rows that no tie-break separates share a `place`."""

    place: int
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    wounds_for: int
    wounds_against: int
    points: int


class HeadToHead(Struct, frozen=True):
    army: str
    opponent: str
    won: int
    drawn: int
    lost: int


class Honour(Struct, frozen=True):
    title: str
    units: tuple[str, ...]
    value: int


class Standings(Struct, frozen=True):
    armies: tuple[Standing, ...]
    players: tuple[Standing, ...]
    head_to_head: tuple[HeadToHead, ...]
    honours: tuple[Honour, ...]


def standings(state: State, *, since: dt.date | str | None = None, until: dt.date | str | None = None) -> Standings:
    """The tables for the finished battles between two dates, both included.

    A battle counts for the player who had the army at the time. It is worth the league points of its day.
    """
    from warledger._input.dates import parse_date

    first, last = parse_date(since or dt.date.min), parse_date(until or dt.date.max)
    battles = [battle for battle in state.battles if battle.status != "open" and first <= battle.date <= last]
    league = state.rules.league
    by_army = _tally(league, battles, lambda army: army.id)
    by_player = _tally(league, battles, lambda army: army.player_id)
    armies = {army.id: army.name for army in state.armies}
    have_had_an_army = {army.player_id for army in state.armies} | by_player.totals.keys()
    players = {player.id: player.name for player in state.players if player.id in have_had_an_army}
    return Standings(
        _table(league, armies, by_army),
        _table(league, players, by_player),
        _head_to_head(armies, by_army),
        _honours(state, battles),
    )


def _head_to_head(armies: Mapping[str, str], results: _Results) -> tuple[HeadToHead, ...]:
    rows = []
    for army, opponent in product(armies, repeat=2):
        if tally := results.meetings.get((army, opponent)):
            rows.append(HeadToHead(armies[army], armies[opponent], tally["won"], tally["drawn"], tally["lost"]))
    return tuple(rows)


def _outcome(battle: Battle, side: Side) -> str:
    if battle.status == "drawn":
        return "drawn"
    return "won" if side.won else "lost"


def _opponents(battle: Battle, side: Side) -> list[tuple[Army, Side]]:
    """Sides that won together were allies."""
    others = (other for other in battle.sides if other is not side and not (side.won and other.won))
    return [(army, other) for other in others for army in other.armies]


def _wounds(battle: Battle) -> tuple[Tally, Tally]:
    """For and against, by army. Each wound is against one army, so that the two columns have the same total."""
    dealt, lost, taken = Counter[str](), Counter[str](), Counter[str]()
    for line in battle.units:
        dealt[line.unit.army_id] += line.wounds
        lost[line.unit.army_id] += sum(line.lost.values())
    for side in battle.sides:
        opponents = [army.id for army, _ in _opponents(battle, side)]
        opponents.sort(key=lost.__getitem__, reverse=True)
        taken.update(league_rules.shared(sum(dealt[army.id] for army in side.armies), opponents))
    return dealt, taken


def _tally(league: League, battles: Sequence[Battle], owner: Callable[[Army], str | None]) -> _Results:
    """Each owner's results, and each pair's. A battle does not count for an owner who was on both sides of it."""
    tallies: dict[str, Tally] = defaultdict(Counter)
    meetings: dict[tuple[str, str], Tally] = defaultdict(Counter)
    for battle in battles:
        dealt, taken = _wounds(battle)
        owners = {owner(army): side for side in battle.sides for army in side.armies}
        for key, side in owners.items():
            opponents = _opponents(battle, side)
            if key is None or any(owner(army) == key for army, _ in opponents):
                continue
            drawn, points = battle.status == "drawn", side.league_points
            if points is None:
                points = league_rules.points(league, drawn=drawn, won=side.won)
            result = {_outcome(battle, side): 1, "points": points}
            armies = [army.id for other in battle.sides for army in other.armies if owner(army) == key]
            tallies[key].update(result)
            tallies[key]["for"] += sum(dealt[army] for army in armies)
            tallies[key]["against"] += sum(taken[army] for army in armies)
            for rival in {owner(army) for army, other in opponents if drawn or side.won or other.won}:
                if rival:
                    meetings[key, rival].update(result)
    return _Results(tallies, meetings)


def _table(league: League, names: Mapping[str, str], results: _Results) -> tuple[Standing, ...]:
    """A row's score is its points and then each tie-break in turn, so that scores sort as the table does."""
    tallies, meetings = results

    def points(tally: Tally) -> int:
        return tally["points"]

    def played(tally: Tally) -> int:
        return tally["won"] + tally["drawn"] + tally["lost"]

    rows = {key: tallies.get(key, Counter()) for key in names}
    scores = {key: [points(tally)] for key, tally in rows.items()}
    for rule in league.tie_breaks:
        level = {key: [other for other in rows if scores[other] == scores[key]] for key in rows}
        for key, tally in rows.items():
            figures = {
                "wins": tally["won"],
                "head-to-head": sum(points(meetings.get((key, other), Counter())) for other in level[key]),
                "wound-difference": tally["for"] - tally["against"],
                "wounds-for": tally["for"],
                "fewest-played": -played(tally),
            }
            scores[key].append(figures[rule])
    table = []
    for key in sorted(sorted(rows, key=names.__getitem__), key=scores.__getitem__, reverse=True):
        tally, place = rows[key], 1 + sum(other > scores[key] for other in scores.values())
        won, drawn, lost, dealt, taken = (tally[figure] for figure in ("won", "drawn", "lost", "for", "against"))
        table.append(Standing(place, names[key], played(tally), won, drawn, lost, dealt, taken, points(tally)))
    return tuple(table)


def _honours(state: State, battles: Sequence[Battle]) -> tuple[Honour, ...]:
    titles = (
        "Most wounds",
        "Most wounds in one battle",
        "Most battles",
        "Most Exp earned",
        "Most often out of action" if tables.stands_in_for_death(state.rules, "individual", ()) else "Most deaths",
        "Most models lost",
    )
    wounds, best, fought, exp, deaths, lost = boards = [Counter[str]() for _ in titles]
    for line in (line for battle in battles for line in battle.units):
        unit = line.unit.id
        wounds[unit] += line.wounds
        best[unit] = max(best[unit], line.wounds)
        fought[unit] += 1
        exp[unit] += line.exp
        (lost if line.unit.kind == "troop" else deaths)[unit] += sum(line.lost.values())
    honours = []
    for title, board in zip(titles, boards, strict=True):
        if top := max(board.values(), default=0):
            honours.append(Honour(title, tuple(unit.name for unit in state.units if board[unit.id] == top), top))
    return tuple(honours)
