import pytest

import warledger
from kit import campaign_of, hero

PLAYERS = {"Reds": "Red", "Blues": "Blue", "Greens": "Green", "Greys": "Grey"}


def table(campaign, which="armies", *fields):
    rows = getattr(warledger.standings(campaign.state()), which)
    return {row.name: tuple(getattr(row, field) for field in fields) for row in rows}


def result(campaign, date, *winners):
    campaign.battle({"date": date, "armies": ["Reds", "Blues"], "winners": winners}, force=True)


def test_league():
    campaign = campaign_of(hero())
    result(campaign, "2026-01-01", "Reds")
    result(campaign, "2026-02-01")
    assert table(campaign, "armies", "points") == {"Reds": (3 + 1,), "Blues": (0 + 1,)}


@pytest.mark.parametrize(
    ("when", "points"), [({"date": "2026-06-01"}, 3 + 2), ({"from_start": True}, 2 + 2), ({}, 3 + 3)]
)
def test_a_change_of_league_points_leaves_earlier_results_as_they_were_scored(when, points):
    campaign = campaign_of(hero())
    result(campaign, "2026-03-01", "Reds")
    result(campaign, "2026-07-01", "Reds")
    campaign.set_rules({"league.win": 2}, **when)
    assert table(campaign, "armies", "points")["Reds"] == table(campaign, "players", "points")["Red"] == (points,)


def test_so_with_draws_losses_and_the_head_to_head_tie_break():
    campaign = campaign_of(hero(), settings={"league.tie-breaks": ["head-to-head"]})
    result(campaign, "2026-03-01", "Reds")
    result(campaign, "2026-03-02")
    campaign.set_rules({"league.win": 2, "league.draw": 0, "league.loss": 1}, date="2026-06-01")
    result(campaign, "2026-07-01", "Blues")
    result(campaign, "2026-07-02")
    campaign.battle({"date": "2026-07-03", "armies": ["Blues"], "guests": ["Visitors"], "winners": ["Blues"]})
    assert table(campaign, "armies", "points", "place") == {"Reds": (3 + 1 + 1, 1), "Blues": (1 + 2 + 2, 2)}


@pytest.fixture
def four():
    campaign = warledger.create()
    for army, player in PLAYERS.items():
        campaign.enlist({"name": army, "player": player, "unit": [hero(player, stats={"W": 4})]})
    return campaign


def fought(campaign, wounds, killed=(), **facts):
    lines = [{"name": name, "wounds": count, "killed": name in killed} for name, count in wounds.items()]
    campaign.battle({"date": "2026-01-01", "unit": lines, **facts})
    return table(campaign, "armies", "wounds_for", "wounds_against")


def test_allies_share_the_wounds_against_them_and_the_odd_one_goes_to_who_lost_more(four):
    sides = [["Reds", "Greens"], ["Blues", "Greys"]]
    rows = fought(four, {"Red": 3, "Green": 2, "Blue": 1, "Grey": 1}, ["Grey"], sides=sides, winners=["Reds"])
    assert rows == {"Reds": (3, 1), "Greens": (2, 1), "Blues": (1, 2), "Greys": (1, 3)}


@pytest.mark.parametrize(
    "facts",
    [{}, {"winners": ["Reds"]}, {"winners": ["Reds", "Greens"]}, {"sides": [["Reds"], ["Blues", "Greens"]]}],
    ids=["three ways, drawn", "three ways", "two winners", "two against one"],
)
def test_the_totals_for_and_against_are_equal_in_any_battle(four, facts):
    rows = fought(four, {"Red": 3, "Green": 2, "Blue": 4}, **facts).values()
    assert [sum(column) for column in zip(*rows, strict=True)] == [9, 9]


def test_a_battle_between_one_player_s_armies_does_not_count_for_the_player(four):
    four.hand_over("Blues", "Red", date="2025-12-01")
    fought(four, {"Red": 3, "Blue": 1}, winners=["Reds"])
    assert table(four, "players", "played", "points", "wounds_for")["Red"] == (0, 0, 0)
    assert table(four, "armies", "played", "points")["Reds"] == (1, 3)


@pytest.mark.parametrize("facts", [{"sides": [["Reds", "Blues"], ["Greens"]]}, {}])
def test_one_player_s_allied_armies_win_once(four, facts):
    four.hand_over("Blues", "Red", date="2025-12-01")
    fought(four, {"Red": 3, "Blue": 1, "Green": 2}, winners=["Reds", "Blues"], **facts)
    players = table(four, "players", "played", "points", "wounds_for", "wounds_against")
    assert (players["Red"], players["Green"]) == ((1, 3, 4, 2), (1, 0, 2, 4))
