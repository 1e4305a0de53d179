"""A game's own tallies, stakes, offers and choices on a phone."""

import pytest

from games import after_fish_dock, gutterball
from phones import Laptop

CROWD = {"tally": {"crowd": {"of": "army"}}}


def reporting(campaign, query):
    phone = Laptop(campaign).phone("Red")
    return phone.open(f"/report?army={campaign.army('Eels').id}&{query}")


def test_a_report_asks_for_the_game_s_tallies_and_nothing_that_it_lacks():
    campaign = gutterball("gutter.jsonl", **CROWD)
    phone = reporting(campaign, f"opponent={campaign.army('Gulls').id}")
    assert [words for words in ("Who won?", "Wounds") if words in phone.text] == []
    phone.fill("Moss: Goals", 2)
    phone.fill("Tarn: Goals", 1)
    phone.fill("Eels: Crowd", 7)
    phone.tick("Moss: Star")
    phone.tick("The Cup")
    phone.tap("Preview", "Record")
    battle = campaign.state().battles[0]
    assert (battle.result, campaign.unit("Moss").exp, campaign.army("Eels").traits) == (
        "Eels beat Gulls 2–1",
        8,
        ("The Cup",),
    )
    assert campaign.army("Eels").career["crowd"] == 7
    phone.open(f"/battle/{battle.id}/report")
    assert (phone.value("Moss: Goals"), phone.value("Eels: Crowd")) == ("2", "7")


def test_a_guest_s_score_has_a_field():
    campaign = gutterball("gutter.jsonl")
    phone = reporting(campaign, "guest=Terns")
    phone.fill("Terns: Score", 3)
    phone.tap("Preview", "Record")
    assert campaign.state().battles[0].result == "Terns beat Eels 3–0"


def test_a_half_that_was_left_out_may_turn_the_result():
    campaign = gutterball("gutter.jsonl")
    campaign.battle({"armies": ["Gulls"], "unit": [{"name": "Moss", "goals": 1}]}, by="Red")
    phone = Laptop(campaign).phone("Blue").open(f"/battle/{campaign.state().battles[0].id}/report?half=yes")
    phone.fill("Tarn: Goals", 2)
    phone.tap("Preview", "Record")
    assert campaign.state().battles[0].result == "Gulls beat Eels 2–1"


@pytest.fixture
def campaign():
    return after_fish_dock("gutter.jsonl")


def test_a_unit_s_offers_have_their_prices_and_why_any_is_out_of_reach(campaign):
    phone = Laptop(campaign).phone("Red").open(f"/unit/{campaign.unit('Moss').id}/spend")
    assert "it has no Hurt" in phone.text
    phone.tap("Buy Drills for 2 Fame", "Buy Drills for 4 Fame")
    assert campaign.unit("Moss").stats["Pace"] == 7


def test_an_army_buys_an_amount(campaign):
    phone = Laptop(campaign).phone("Red").open(f"/army/{campaign.army('Eels').id}")
    phone.tap("Spend")
    phone.fill("Shirts: Amount", 2)
    phone.tap("Buy Shirts", "Record")
    assert campaign.army("Eels").counters == {"coin": 145, "fans": 1}


def test_a_choice_is_made_from_the_first_page(campaign):
    Laptop(campaign).phone("Red").open("/").tap("Choose", "Sprinter")
    assert campaign.unit("Moss").traits == ("Sprinter",)


def test_a_live_battle_has_a_button_for_each_tally():
    campaign = gutterball("gutter.jsonl", **CROWD)
    campaign.open_battle({"unit": ["Moss", "Tarn"]})
    phone = Laptop(campaign).phone("Red").open(f"/battle/{campaign.state().battles[0].id}/live")
    phone.tap("Moss: add to goals", "Eels: add to crowd")
    assert ("goals 1" in phone.text, "crowd 1" in phone.text, "Wound" in phone.text) == (True, True, False)


def test_a_preview_shows_each_tally_that_was_typed():
    phone = Laptop(gutterball("gutter.jsonl")).phone("Blue").tap("Report a match", "Eels")
    assert "Tarn Goals 2" in phone.fill("Tarn: Goals", 2).tap("Preview").text
