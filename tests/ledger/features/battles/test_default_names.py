"""A battle that is given no name is shown under the names of its sides, which never serve to tell it from another."""

import pytest

import warledger


@pytest.fixture
def campaign():
    campaign = warledger.create()
    campaign.enlist([{"name": name} for name in ("Ash", "Birch", "Cedar")])
    return campaign


def game(winner, loser, day):
    return {"date": f"2026-01-{day:02}", "armies": [winner, loser], "winners": [winner]}


def outline(campaign):
    return [(battle.name, battle.date.day) for battle in campaign.state().battles]


def test_it_is_the_same_whoever_won(campaign):
    campaign.battle([game("Birch", "Ash", 1), game("Ash", "Birch", 15)])
    assert outline(campaign) == [("Ash v Birch", 1), ("Ash v Birch", 15)]


def test_correcting_an_opponent_changes_that_days_battle(campaign):
    ref = campaign.battle([game("Ash", "Birch", 1), game("Ash", "Cedar", 15)]).ref
    campaign.amend(ref, game("Cedar", "Ash", 1))
    assert outline(campaign) == [("Ash v Cedar", 1), ("Ash v Cedar", 15)]


def test_an_amendment_that_changes_nothing_writes_nothing_after_a_rename(campaign):
    ref = campaign.battle([game("Ash", "Birch", 1), game("Ash", "Birch", 15)]).ref
    campaign.rename("Ash", "Zed", kind="army")
    assert not campaign.amend(ref, list(campaign.sheets(ref))).recorded


def test_a_rematch_is_found_by_its_date(campaign):
    campaign.battle([game("Ash", "Birch", 1), game("Birch", "Ash", 15)])
    assert campaign.state().battle("2026-01-15").winners == ("Birch",)
    with pytest.raises(warledger.InputError, match="more than one battle"):
        campaign.state().battle("Ash v Birch")


def test_the_one_that_is_open_is_the_one_that_is_closed(campaign):
    campaign.battle(game("Ash", "Birch", 1))
    campaign.open_battle({"date": "2026-01-15", "armies": ["Ash", "Birch"]})
    campaign.close_battle("Ash v Birch", winners=["Birch"])
    assert [battle.winners for battle in campaign.state().battles] == [("Ash",), ("Birch",)]
