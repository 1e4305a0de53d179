"""A live battle on phones with no JavaScript."""

import pytest

from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


def lines(campaign):
    (battle,) = campaign.state().battles
    return {line.unit.name: line.wounds for line in battle.units}


def test_a_live_battle_from_two_phones(laptop):
    red = laptop.phone("Red").tap("Open a live battle", "Blues", "Preview", "Record it")
    blue = laptop.phone("Blue").tap("Open a live battle", "Reds", "Preview", "To the table")
    assert red.tap("Wound Foe").fault("Who is striking?") == "First pick who is striking."
    red.tick("Hero").fill("How many", 2).tap("Wound Foe", "Wound Foe", "Undo: Hero dealt 1")
    blue.tap("Wound Squad, Trooper")
    red.tap("Remove Squad, Sergeant", "End the battle", "Reds", "Record it")
    assert lines(laptop.campaign) == {"Hero": 2, "Squad": 0, "Foe": 1}
    assert (laptop.campaign.unit("Squad").casualties, laptop.campaign.unit("Hero").exp) == (2, 13)
    assert "is over, so nothing was recorded" in blue.tap("Wound Hero").text


def test_the_second_to_end_a_live_battle_is_told_how_it_ended(laptop):
    laptop.campaign.open_battle({"unit": ["Hero", "Foe"]})
    page = f"/record/live-close?battle={laptop.campaign.state().battles[0].id}"
    blue = laptop.phone("Blue").open(page).tap("Blues")
    laptop.phone("Red").open(page).tap("Reds", "Record it")
    assert "ended already: Reds beat Blues" in blue.tap("Record it").text
