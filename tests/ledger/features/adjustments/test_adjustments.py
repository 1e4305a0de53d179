"""Gains, payments and rulings."""

import pytest

from games import play, rust_town, scrap
from kit import campaign_of, hero, refused, squad


def test_a_ruling_on_misses_is_not_for_one_model():
    campaign = campaign_of(squad())
    refused(campaign, "whole unit", campaign.ruling, "Squad", "misses", 1, "Late", model="Sergeant")


def test_a_ruling_may_leave_exp_at_nothing_and_a_stat_at_its_highest():
    campaign = campaign_of(hero(exp=2, stats={"A": 998}))
    campaign.ruling("Hero", "exp", -2, "Forfeit")
    campaign.ruling("Hero", "A", 1, "Plated")
    campaign.ruling("Hero", "cost", 1000, "Gilded")
    refused(campaign, "at -1", campaign.ruling, "Hero", "exp", -1, "Forfeit")
    refused(campaign, "at 1000", campaign.ruling, "Hero", "A", 1, "Plated")


@pytest.mark.parametrize(
    ("names", "also", "exp"),
    [("Nix", ["Vex"], [2, 0, 2, 0]), ("Nix, Pickers", [], [2, 0, 0, 2]), ("Rats", ["Vex"], [2, 2, 2, 0])],
)
def test_one_gain_or_ruling_goes_to_many_units_and_one_undo_takes_it_back(names, also, exp):
    campaign = rust_town()
    for give in (campaign.gain, campaign.ruling):
        give(names, "exp", 2, "Painted", also=also)
        assert [unit.exp for unit in campaign.state().units] == exp
        campaign.undo()
        assert [unit.exp for unit in campaign.state().units] == [0] * 4
    refused(campaign, "Nix twice", campaign.gain, "Rats", "exp", 1, also=["Nix"])


def test_an_army_with_a_battle_stands_for_the_units_that_were_in_it():
    campaign = rust_town()
    play(campaign, "Nix")
    campaign.gain("Rats", "exp", 1, battle="Battle 1")
    assert (campaign.unit("Nix").exp, campaign.unit("Scrappers").exp) == (2, 0)


def test_a_ruling_on_a_counter_is_a_gain_or_a_payment():
    campaign = rust_town()
    assert [campaign.ruling("Rats", "Scrap", change, "Agreed").kind for change in (7, -2)] == ["gain", "payment"]
    assert scrap(campaign, "Rats") == 165
