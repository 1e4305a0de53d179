"""Who plays whom in a round.

In order of importance: as many as possible get a game, and never against their own player's other army; a bye goes to
one that has had the fewest; nobody meets an opponent again; and one that has missed a round gets a game. Then a round
robin follows its circle, and Swiss gives the bye to the lowest placed and pairs those who are closest on points.
In a large field, that last is only sought among near neighbours in the table.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

PairingSystem = Literal["round-robin", "swiss", "by-hand"]
Meeting = frozenset[str]
# A larger field has so many ways to be paired that one round cannot spoil the next until it is nearly a round robin.
LARGEST_TO_LOOK_AHEAD = 16
# Weighing every possible game takes time that grows with the cube of the field. A larger one first tries near neighbours.
LARGEST_TO_WEIGH_IN_FULL = 32
FIRST_REACH = 8  # Places.


class Entrant(NamedTuple):
    """`missed` is how many of the season's rounds it had no game in."""

    army: str
    player: str | None = None
    points: int = 0
    byes: int = 0
    missed: int = 0


def can_meet(one: Entrant, other: Entrant) -> bool:
    return one.army != other.army and (one.player is None or one.player != other.player)


def draw(system: PairingSystem, entrants: Sequence[Entrant], met: Mapping[Meeting, int]) -> list[tuple[str, str]]:
    """`entrants` are in the order of the table for Swiss, and otherwise in an order that holds from round to round."""
    if system == "by-hand":
        return []
    reach = FIRST_REACH if len(entrants) > LARGEST_TO_WEIGH_IN_FULL else len(entrants)
    while True:
        costs = _costs(system, entrants, met, reach)
        best = _cheapest(costs)
        if reach >= len(entrants) or _is_as_fair_as_can_be(system, entrants, costs, best):
            break
        reach *= 4
    if len(entrants) <= LARGEST_TO_LOOK_AHEAD and not _leaves_a_fresh_round(entrants, met, best):
        others = (_cheapest({game: cost for game, cost in costs.items() if game != left_out}) for left_out in best)
        as_fair = (other for other in others if _unfairness(costs, other) == _unfairness(costs, best))
        better = [other for other in as_fair if _leaves_a_fresh_round(entrants, met, other)]
        best = min(better, key=lambda games: _total(costs, games), default=best)
    return [(entrants[first].army, entrants[second].army) for first, second in best]


_Game = tuple[int, int]  # The indexes of two entrants, the lower first.


class _Cost(NamedTuple):
    """Of one game. Rounds are compared by the total of each field in turn, and the lowest is best."""

    byes: int = 0
    rematches: int = 0
    missed: int = 0
    order: int = 0
    points_apart: int = 0
    places_apart: int = 0


def _costs(
    system: PairingSystem, entrants: Sequence[Entrant], met: Mapping[Meeting, int], reach: int
) -> dict[_Game, _Cost]:
    """Of the circle's games, and those between armies at most `reach` places apart.

    A game that takes in an army with a claim to one is cheaper by that claim.
    """
    circle = _next_of_the_circle(entrants, met) if system == "round-robin" else set()
    count, costs = len(entrants), {}
    near = ((first, second) for first in range(count) for second in range(first + 1, min(count, first + reach + 1)))
    for first, second in sorted(circle.union(near)):
        one, other = entrants[first], entrants[second]
        if can_meet(one, other):
            meetings = met.get(frozenset((one.army, other.army)), 0)
            cost = _Cost(-one.byes - other.byes, meetings**2, -one.missed - other.missed)
            if system == "swiss":
                apart = (one.points - other.points) ** 2
                cost = cost._replace(order=first + second, points_apart=apart, places_apart=(second - first) ** 2)
            else:
                cost = cost._replace(order=int((first, second) not in circle))
            costs[first, second] = cost
    return costs


def _is_as_fair_as_can_be(
    system: PairingSystem, entrants: Sequence[Entrant], costs: Mapping[_Game, _Cost], games: Collection[_Game]
) -> bool:
    """Whether all but at most one play, with no rematch, and that one has the least claim to a game."""
    total, playing = _total(costs, games), {index for game in games for index in game}
    if len(playing) < len(entrants) - 1 or total.rematches or (system == "round-robin" and total.order):
        return False

    def claim(index: int) -> tuple[int, ...]:
        return entrants[index].byes, entrants[index].missed, -index if system == "swiss" else 0

    least = min(map(claim, range(len(entrants))))
    return all(claim(index) == least for index in range(len(entrants)) if index not in playing)


def _next_of_the_circle(entrants: Sequence[Entrant], met: Mapping[Meeting, int]) -> set[_Game]:
    """The first of the circle method's rounds that has been played least. An odd field's last seat is the bye."""
    turning = len(entrants) - 1 + len(entrants) % 2

    def games_of(turn: int) -> set[_Game]:
        seats = [((turn + step) % turning, (turn - step) % turning) for step in range(1, turning // 2 + 1)]
        return {(min(pair), max(pair)) for pair in (*seats, (turn, turning)) if max(pair) < len(entrants)}

    def times_played(games: set[_Game]) -> int:
        return sum(met.get(_meeting(entrants, game), 0) for game in games)

    return min(map(games_of, range(turning)), key=times_played, default=set())


def _meeting(entrants: Sequence[Entrant], game: _Game) -> Meeting:
    return frozenset(entrants[index].army for index in game)


def _cheapest(costs: Mapping[_Game, _Cost]) -> list[_Game]:
    """The round with the most games and then the lowest costs. Each cost becomes one number, a field to a digit."""
    import networkx  # It takes longer to import than most commands take to run.

    base = 1 + 2 * len(costs) * max((abs(field) for cost in costs.values() for field in cost), default=0)
    weights = {game: sum(field * base**digit for digit, field in enumerate(cost[::-1])) for game, cost in costs.items()}
    dearest = max(weights.values(), default=0)
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*game, dearest + 1 - weight) for game, weight in weights.items())
    return sorted((min(pair), max(pair)) for pair in networkx.max_weight_matching(graph, maxcardinality=True))


def _total(costs: Mapping[_Game, _Cost], games: Collection[_Game]) -> _Cost:
    return _Cost(*map(sum, zip(*(costs[game] for game in games), strict=True)))


def _unfairness(costs: Mapping[_Game, _Cost], games: Collection[_Game]) -> tuple[int, ...]:
    total = _total(costs, games)
    return len(games), total.byes, total.rematches, total.missed


def _leaves_a_fresh_round(entrants: Sequence[Entrant], met: Mapping[Meeting, int], games: Collection[_Game]) -> bool:
    """Whether the round after these games could have as many, with fair byes and no rematch."""
    playing = {index for game in games for index in game}
    then = [one._replace(byes=one.byes + int(index not in playing)) for index, one in enumerate(entrants)]
    costs = _costs("swiss", then, Counter(met) + Counter(_meeting(entrants, game) for game in games), len(then))
    return not _total(costs, _cheapest(costs)).rematches
