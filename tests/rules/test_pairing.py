"""Who plays whom."""

import random
from collections import Counter
from itertools import combinations

import pytest

from warledger_rules import pairing
from warledger_rules.pairing import Entrant, draw


def season(system, size, rounds, seed=0):
    """Each round's games and byes, with results by chance."""
    dice, met, played = random.Random(seed), Counter(), []
    entrants = {str(number): Entrant(str(number)) for number in range(size)}
    for _ in range(rounds):
        order = sorted(entrants.values(), key=lambda one: -one.points) if system == "swiss" else [*entrants.values()]
        games = draw(system, order, met)
        byes = entrants.keys() - {army for game in games for army in game}
        met.update(map(frozenset, games))
        for winner in map(dice.choice, games):
            entrants[winner] = entrants[winner]._replace(points=entrants[winner].points + 3)
        for army in byes:
            entrants[army] = entrants[army]._replace(byes=entrants[army].byes + 1, missed=entrants[army].missed + 1)
        played.append((games, byes))
    return met, Counter(army for _, byes in played for army in byes)


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 7, 8, 11, 12, 18])
@pytest.mark.parametrize("times", [1, 2])
def test_in_a_round_robin_everyone_meets_everyone_and_has_the_same_byes(size, times):
    met, byes = season("round-robin", size, times * (size - 1 + size % 2))
    armies = list(map(str, range(size)))
    assert met == dict.fromkeys(map(frozenset, combinations(armies, 2)), times)
    assert byes == (dict.fromkeys(armies, times) if size % 2 else {})


@pytest.mark.parametrize(("size", "rounds"), [(5, 5), (6, 5), (7, 5), (8, 5), (9, 6), (64, 3)])
def test_swiss_has_no_rematch_and_no_second_bye(size, rounds):
    for seed in range(1 if size > 9 else 12):
        met, byes = season("swiss", size, rounds, seed)
        assert (len(met), max(met.values()), max(byes.values(), default=1)) == (rounds * (size // 2), 1, 1)


def test_swiss_pairs_the_closest_and_gives_the_bye_to_the_lowest_that_has_had_none():
    table = [Entrant(army, points=points) for army, points in zip("ABCDE", (6, 6, 3, 3, 0), strict=True)]
    assert draw("swiss", table, {}) == [("A", "B"), ("C", "D")]
    assert draw("swiss", [*table[:4], table[4]._replace(byes=1)], {}) == [("A", "B"), ("C", "E")]
    assert draw("swiss", table[:4], {frozenset("AB"): 1}) == [("A", "C"), ("B", "D")]


@pytest.mark.parametrize("system", ["swiss", "round-robin"])
def test_a_player_never_meets_themselves_even_if_that_costs_a_rematch_or_a_game(system):
    two_each = [Entrant("A", "Red"), Entrant("B", "Red"), Entrant("C", "Blue"), Entrant("D", "Blue")]
    every_other = dict.fromkeys(map(frozenset, ("AC", "AD", "BC", "BD")), 1)
    assert sorted(draw(system, two_each, every_other)) in ([("A", "C"), ("B", "D")], [("A", "D"), ("B", "C")])
    (only,) = draw(system, [*two_each[:3], Entrant("D", "Red")], {})
    assert "C" in only


def test_one_that_joins_late_is_not_the_one_to_get_the_bye():
    table = [Entrant("A", points=3), Entrant("B"), Entrant("New", missed=1)]
    assert draw("swiss", table, {}) == [("A", "New")]


def test_a_large_round_robin_still_has_everyone_meet_once():
    met, byes = season("round-robin", 35, 35)
    assert (set(met.values()), len(met), set(byes.values())) == ({1}, 35 * 34 // 2, {1})


@pytest.mark.parametrize("size", [40, 41])
def test_a_large_swiss_field_is_paired_as_if_every_game_had_been_weighed(size, monkeypatch):
    """Rounds that are equally good may differ, so it is their byes and the gaps in points that are compared."""
    dice = random.Random(size)
    entrants = sorted(
        (Entrant(str(n), points=dice.randrange(12), byes=int(n % 7 == 0)) for n in range(size)),
        key=lambda one: -one.points,
    )
    met = Counter(frozenset((entrants[n].army, entrants[n + step].army)) for n in range(size - 3) for step in (1, 3))

    def outline():
        games, points = draw("swiss", entrants, met), {one.army: one.points for one in entrants}
        assert not [game for game in games if frozenset(game) in met]
        return points.keys() - {army for game in games for army in game}, sum(
            (points[a] - points[b]) ** 2 for a, b in games
        )

    from_near_neighbours = outline()
    monkeypatch.setattr(pairing, "LARGEST_TO_WEIGH_IN_FULL", size)
    assert from_near_neighbours == outline()


def test_it_looks_further_when_all_the_neighbours_have_been_met():
    entrants = [Entrant(str(number)) for number in range(40)]
    met = {frozenset(("0", str(other))): 1 for other in range(1, 39)}
    assert ("0", "39") in draw("swiss", entrants, met)
