"""Adding results up into a table. The fold crowns champions by it, and `standings` shows it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple

from warledger._values.league import Award, Standing
from warledger._values.names import name_order
from warledger._values.state import Army, Battle, Side
from warledger_rules import league as league_rules
from warledger_rules.ruleset import TieBreak
from warledger_rules.values import FrozenDict

Totals = dict[str, int]
BYE = "league.bye"
COLUMN = "column "  # It goes before the name of one of the rules' own, among the totals.


class Results(NamedTuple):
    """By the id of an army or a player, and by the ids of one and its opponent."""

    totals: dict[str, Totals]
    meetings: dict[tuple[str, str], Totals]


class TableRow(NamedTuple):
    """Its `score` is its points and then each tie-break's figure in turn, so that scores sort as the table does."""

    id: str
    standing: Standing
    score: list[int]


def counts_in_tables(battle: Battle) -> bool:
    return battle.status != "open" and not battle.friendly and not battle.on_hold


def outcome(battle: Battle, side: Side) -> str:
    if battle.status == "drawn" and not battle.forfeit:
        return "drawn"
    return "won" if side.won else "lost"


def opponents_of(battle: Battle, side: Side) -> list[tuple[Army, Side]]:
    """Sides that won together were allies."""
    others = (other for other in battle.sides if other is not side and not (side.won and other.won))
    return [(army, other) for other in others for army in other.armies]


def _wounds(battle: Battle) -> tuple[dict[str, int], dict[str, int]]:
    """For and against, by army. Each wound is against one army, so that the two columns have the same total."""
    dealt, lost, taken = defaultdict[str, int](int), defaultdict[str, int](int), defaultdict[str, int](int)
    for line in battle.units:
        dealt[line.unit.army_id] += line.wounds
        lost[line.unit.army_id] += sum(line.lost.values())
    for side in battle.sides:
        opponents = [army.id for army, _ in opponents_of(battle, side)]
        opponents.sort(key=lost.__getitem__, reverse=True)
        for army, share in league_rules.shared(sum([dealt[army.id] for army in side.armies]), opponents).items():
            taken[army] += share
    return dealt, taken


def empty_totals() -> Totals:
    return {"won": 0, "drawn": 0, "lost": 0, "for": 0, "against": 0, "points": 0, "byes": 0}


def results(
    battles: Iterable[Battle],
    awards: Iterable[Award],
    *,
    by_player: bool = False,
    start: Results | None = None,
) -> Results:
    """Each owner's results, and each pair's, on top of any at the `start`.

    A battle does not count for an owner who was on both sides of it.
    """
    start = start or Results({}, {})
    by_owner = defaultdict(empty_totals, {key: dict(totals) for key, totals in start.totals.items()})
    meetings = defaultdict(empty_totals, {pair: dict(totals) for pair, totals in start.meetings.items()})
    owner: Callable[[Army], str | None] = attrgetter("player_id" if by_player else "id")
    for battle in filter(counts_in_tables, battles):
        dealt, taken = _wounds(battle)
        owners = {owner(army): side for side in battle.sides for army in side.armies}
        for key, side in owners.items():
            opponents = opponents_of(battle, side)
            if key is None or key in [owner(army) for army, _ in opponents]:
                continue
            drawn, result = battle.status == "drawn", outcome(battle, side)
            points = side.points_of(next(army.id for army in side.armies if owner(army) == key))
            rivals = {owner(army) for army, other in opponents if drawn or side.won or other.won}
            for totals in (by_owner[key], *[meetings[key, rival] for rival in rivals if rival]):
                totals[result] += 1
                totals["points"] += points
            for army in [army.id for other in battle.sides for army in other.armies if owner(army) == key]:
                by_owner[key]["for"] += dealt[army]
                by_owner[key]["against"] += taken[army]
                for column, value in side.columns.get(army, {}).items():
                    by_owner[key][COLUMN + column] = by_owner[key].get(COLUMN + column, 0) + value
    for award in awards:
        if key := award.player_id if by_player else award.army_id:
            by_owner[key]["points"] += award.points
            by_owner[key]["byes"] += award.rule == BYE
    return Results(by_owner, meetings)


def _played(totals: Totals) -> int:
    return totals["won"] + totals["drawn"] + totals["lost"]


def table(
    tie_breaks: Sequence[TieBreak], names: Mapping[str, str], found: Results, columns: Collection[str] = ()
) -> list[TableRow]:
    """Those that have had neither a game nor a bye that scores come last, with no place."""
    by_owner = {
        key: found.totals.get(key, empty_totals()) for key in sorted(names, key=lambda key: name_order(names[key]))
    }
    scores = {key: [totals["points"]] for key, totals in by_owner.items() if _played(totals) or totals["byes"]}
    for rule in tie_breaks:
        among_equals: dict[str, int] = defaultdict(int)
        for (key, other), meeting in found.meetings.items() if rule == "head-to-head" else ():
            if key in scores and scores[key] == scores.get(other):
                among_equals[key] += meeting["points"]
        for key, score in scores.items():
            totals = by_owner[key]
            figures = {
                "wins": totals["won"],
                "head-to-head": among_equals[key],
                "wound-difference": totals["for"] - totals["against"],
                "wounds-for": totals["for"],
                "fewest-played": -_played(totals),
            }
            score.append(figures.get(rule, totals.get(COLUMN + rule, 0)))
    rows, places = list[TableRow](), dict[tuple[int, ...], int]()
    in_order = [*sorted(scores, key=scores.__getitem__, reverse=True), *(key for key in by_owner if key not in scores)]
    for key, below in zip_longest(in_order, in_order[1:], fillvalue=""):
        totals, score = by_owner[key], scores.get(key, [])
        place = places.setdefault(tuple(score), len(rows) + 1) if score else None
        won, drawn, lost, dealt, taken, points = (
            totals[figure] for figure in ("won", "drawn", "lost", "for", "against", "points")
        )
        own = FrozenDict({column: totals.get(COLUMN + column, 0) for column in columns})
        compared = zip(("", *tie_breaks), score, scores.get(below, []), strict=False)
        deciding = next((rule for rule, ours, theirs in compared if ours != theirs), "")
        standing = Standing(place, names[key], _played(totals), won, drawn, lost, dealt, taken, points, own, deciding)
        rows.append(TableRow(key, standing, score))
    return rows
