"""League tables, head-to-head results and honours."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from warledger._features.league.tables import Results, results, table
from warledger._values.league import Award, HeadToHead, Honour, Standings
from warledger._values.names import name_order
from warledger._values.state import Battle, State
from warledger_rules.compiler import game_of
from warledger_rules.ruleset import TieBreak

LATEST = 50  # Battles. Reports among these may still be amended or confirmed, so their sums are not kept.
HONOURS = 6
Board = dict[str, int]  # By the unit's id.


class Sums(NamedTuple):
    by_army: Results
    by_player: Results
    boards: list[Board]
    tallies: Counter[tuple[str, str]]  # By the tally's name and the unit's id.


class Stretch(NamedTuple):
    """What a table is made of: the finished battles and the awards of a season, or of all time."""

    battles: list[Battle]
    awards: list[Award]
    tie_breaks: Sequence[TieBreak]


def stretch(state: State, season: str | None) -> Stretch:
    battles, tie_breaks = (
        [battle for battle in state.battles if battle.status != "open"],
        game_of(state.rules).league.tie_breaks,
    )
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

    Raises InputError for an unknown season or a bad date.
    """
    from warledger._input.dates import parse_date

    first, last = parse_date(since or dt.date.min), parse_date(until or dt.date.max)
    battles, awards, tie_breaks = stretch(state, season)
    battles = [battle for battle in battles if first <= battle.date <= last]
    awards = [award for award in awards if first <= award.date <= last]
    return _tables(state, tie_breaks, _sums(battles, awards))


def kept_standings(kept: dict[Hashable, Any], state: State, season: str | None) -> Standings:
    """As `standings`, for one who asks again after every battle."""
    part = stretch(state, season)
    return _tables(state, part.tie_breaks, kept_sums(kept, part, season))


def kept_sums(kept: dict[Hashable, Any], part: Stretch, season: str | None) -> Sums:
    """The sums of all but the latest battles are `kept`, and are used for as long as those battles still come first."""
    battles = part.battles
    summed, sums = kept.get(("sums", season), ([], None))
    if battles[: len(summed)] != summed:
        summed, sums = [], None
    if len(battles) - len(summed) >= 2 * LATEST:
        sums, summed = _sums(battles[len(summed) : -LATEST], (), sums), battles[:-LATEST]
    kept["sums", season] = summed, sums
    return _sums(battles[len(summed) :], part.awards, sums)


def _sums(battles: Sequence[Battle], awards: Sequence[Award], start: Sums | None = None) -> Sums:
    by_army, by_player, boards, tallies = start or (None, None, [{}] * HONOURS, Counter())
    tallies = tallies.copy()
    for line in (line for battle in battles for line in battle.units if line.tallies):
        tallies.update({(name, line.unit.id): count for name, count in line.tallies.items()})
    return Sums(
        results(battles, awards, start=by_army),
        results(battles, awards, by_player=True, start=by_player),
        _boards(battles, boards),
        tallies,
    )


def _tables(state: State, tie_breaks: Sequence[TieBreak], sums: Sums) -> Standings:
    by_army, by_player, boards, tallies = sums
    serving = state.serving_armies()
    shown = {*(army.id for army in serving), *(army.player_id for army in serving), *by_army.totals, *by_player.totals}
    armies = {army.id: army.name for army in state.armies if army.id in shown}
    players = {player.id: player.name for player in state.players if player.id in shown}
    columns = state.rules.league.column or ()
    return Standings(
        tuple(row.standing for row in table(tie_breaks, armies, by_army, columns)),
        tuple(row.standing for row in table(tie_breaks, players, by_player, columns)),
        _head_to_head(armies, by_army),
        _honours(state, boards) + _honours_for_tallies(state, tallies),
        "wounds" in game_of(state.rules).report_has,
    )


def _head_to_head(armies: Mapping[str, str], found: Results) -> tuple[HeadToHead, ...]:
    turn = {army: place for place, army in enumerate(sorted(armies, key=lambda army: name_order(armies[army])))}
    rows = []
    for army, opponent in sorted(found.meetings, key=lambda pair: (turn[pair[0]], turn[pair[1]])):
        totals = found.meetings[army, opponent]
        rows.append(HeadToHead(armies[army], armies[opponent], totals["won"], totals["drawn"], totals["lost"]))
    return tuple(rows)


def _boards(battles: Sequence[Battle], start: Sequence[Board]) -> list[Board]:
    """In the order of the honours' titles."""
    wounds, best, fought, exp, deaths, lost = boards = [defaultdict(int, board) for board in start]
    for line in (line for battle in battles for line in battle.units):
        unit = line.unit.id
        wounds[unit] += line.wounds
        best[unit] = max(best[unit], line.wounds)
        fought[unit] += 1
        exp[unit] += line.exp
        (lost if line.unit.kind == "troop" else deaths)[unit] += sum(line.lost.values())
    return list(boards)


def _honours(state: State, boards: Sequence[Board]) -> tuple[Honour, ...]:
    titles = (
        "Most wounds",
        "Most wounds in one battle",
        "Most battles",
        "Most Exp earned",
        "Most often out of action" if "deaths" not in game_of(state.rules).features else "Most deaths",
        "Most models lost",
    )
    honours = []
    for title, board in zip(titles, boards, strict=True):
        if top := max(board.values(), default=0):
            honours.append(Honour(title, tuple(unit.name for unit in state.units if board.get(unit.id) == top), top))
    return tuple(honours)


def _honours_for_tallies(state: State, tallies: Counter[tuple[str, str]]) -> tuple[Honour, ...]:
    tops = {
        name: max((count for (tally, _), count in tallies.items() if tally == name), default=0)
        for name in state.rules.tally
    }
    return tuple(
        Honour(f"Most {name}", tuple(unit.name for unit in state.units if tallies[name, unit.id] == top), top)
        for name, top in tops.items()
        if top
    )
