"""League tables, head-to-head results and honours."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from warledger._features.league.tables import Results, results, table
from warledger._values.league import Award, HeadToHead, Honour, Standings
from warledger._values.names import as_read
from warledger._values.state import Battle, State
from warledger_rules import tables
from warledger_rules.ruleset import TieBreak


class Stretch(NamedTuple):
    """What a table is made of: the finished battles and the awards of a season, or of all time."""

    battles: list[Battle]
    awards: list[Award]
    tie_breaks: Sequence[TieBreak]


def stretch(state: State, season: str | None) -> Stretch:
    battles, tie_breaks = [battle for battle in state.battles if battle.status != "open"], state.rules.league.tie_breaks
    if season is None:
        return Stretch(battles, list(state.awards), tie_breaks)
    found = state.season(season)
    return Stretch(
        [battle for battle in battles if battle.season_id == found.id],
        [award for award in state.awards if award.season_id == found.id],
        tie_breaks if found.tie_breaks is None else found.tie_breaks,
    )


def standings(
    state: State, *, since: dt.date | str | None = None, until: dt.date | str | None = None, season: str | None = None
) -> Standings:
    """The tables for all time or for one `season`, and of that for the days between two dates, both included.

    A battle counts for the player who had the army at the time. It is worth the league points of its day.
    """
    from warledger._input.dates import parse_date

    first, last = parse_date(since or dt.date.min), parse_date(until or dt.date.max)
    battles, awards, tie_breaks = stretch(state, season)
    battles = [battle for battle in battles if first <= battle.date <= last]
    awards = [award for award in awards if first <= award.date <= last]
    by_army = results(state.rules.league, battles, awards)
    by_player = results(state.rules.league, battles, awards, by_player=True)
    serving = state.serving_armies()
    shown = {*(army.id for army in serving), *(army.player_id for army in serving), *by_army.totals, *by_player.totals}
    armies = {army.id: army.name for army in state.armies if army.id in shown}
    players = {player.id: player.name for player in state.players if player.id in shown}
    return Standings(
        tuple(row.standing for row in table(tie_breaks, armies, by_army)),
        tuple(row.standing for row in table(tie_breaks, players, by_player)),
        _head_to_head(armies, by_army),
        _honours(state, battles),
    )


def _head_to_head(armies: Mapping[str, str], found: Results) -> tuple[HeadToHead, ...]:
    turn = {army: place for place, army in enumerate(sorted(armies, key=lambda army: as_read(armies[army])))}
    rows = []
    for army, opponent in sorted(found.meetings, key=lambda pair: (turn[pair[0]], turn[pair[1]])):
        tally = found.meetings[army, opponent]
        rows.append(HeadToHead(armies[army], armies[opponent], tally["won"], tally["drawn"], tally["lost"]))
    return tuple(rows)


def _honours(state: State, battles: Sequence[Battle]) -> tuple[Honour, ...]:
    titles = (
        "Most wounds",
        "Most wounds in one battle",
        "Most battles",
        "Most Exp earned",
        "Most often out of action" if tables.stands_in_for_death(state.rules, "individual", ()) else "Most deaths",
        "Most models lost",
    )
    wounds, best, fought, exp, deaths, lost = boards = [defaultdict[str, int](int) for _ in titles]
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
