"""The spend menu."""

import pytest

from kit import REF, campaign_of, hero, squad, stats
from player import (
    AMEND,
    ENTER,
    GO_AHEAD,
    SPEND,
    UNDO,
    after,
    pick,
    press,
    select,
    type_in,
)
from warledger import actions

INTO_THE_TRAIL, RULE, CORRECTED, INSERT, AUDIT, RECORD_AS = map(press, ("tab", "r", "x", "f", "v", "at"))


def trail_of(unit, figure):
    return [pick(unit), select(figure), INTO_THE_TRAIL]


def test_the_demos_mistaken_purchase_is_one_key_from_the_sheet():
    app, screen = after(ENTER, UNDO, demo="warzone")
    assert (app.campaign.unit("Captain Voß").exp, stats(app.campaign.unit("Captain Voß"), "CC")) == (4, (14,))
    assert "Ctrl+Y redoes it" in screen


def test_a_refused_purchase_says_why_and_can_be_waived(club):
    overspend = [select("Scorpion"), SPEND, press("1")]
    assert ("cannot buy" in (screen := after(overspend, on=club).screen), "buy.stat" in screen, len(club)) == (
        True,
        False,
        14,
    )
    after(overspend, type_in("Birthday present"), ENTER, on=club)
    assert "Birthday present" in club.why("Scorpion One", "exp")[-1].text


def test_an_old_purchase_is_changed_in_four_keys_from_its_step(club):
    after(trail_of("Grim", "MW"), press("a", "1", "enter", "enter"), on=club)
    assert club.actions(REF["mw"]) == (actions.Spend("Grim", "CC"),)


def test_its_menu_is_as_it_stood_then_and_it_takes_a_reason(club):
    club.spend("Grim", "LD")  # Now it has nothing to spend.
    steps = [trail_of("Grim", "MW"), AMEND, pick("+1 CC"), type_in("He meant CC"), ENTER]
    assert "It changes the lists of battles already played: Last Gate" in after(steps, on=club).screen
    after(steps, ENTER, on=club)
    assert (stats(club.unit("Grim"), "CC MW"), club.entry(len(club)).note) == ((15, 14), "He meant CC")


@pytest.mark.parametrize(
    "way_in",
    [
        [trail_of("Grim", "MW"), INSERT, pick("After Cistern"), pick("Spend Exp")],
        [select("Grim"), SPEND, pick("A forgotten purchase"), pick("After Cistern")],
    ],
)
def test_a_forgotten_purchase_is_picked_from_the_menu_as_it_stood(club, way_in):
    club.undo(REF["mw"])
    after(way_in, pick("+1 MW"), ENTER, on=club)
    (grim,) = (line.unit for line in club.state().battle("Last Gate").units if line.unit.name == "Grim")
    assert grim.stats["MW"] == 15


def test_one_that_was_refused_keeps_its_place_when_it_is_allowed(club):
    place = [trail_of("Grim", "MW"), INSERT, pick("Before Cistern"), pick("Spend Exp"), pick("+1 LD")]
    after(place, type_in("A gift"), ENTER, GO_AHEAD, on=club)
    (grim,) = (line.unit for line in club.state().battle("Cistern").units if line.unit.name == "Grim")
    assert grim.stats["LD"] == 17


def test_the_spend_menu_stays_open_with_its_numbers_and_undoes_the_latest():
    campaign = campaign_of(hero(exp=9), path="club.jsonl")
    after(select("Hero"), SPEND, press("1", "1", "enter", "2", "enter"), UNDO, press("3"), on=campaign)
    assert stats(campaign.unit("Hero"), "CC MW LD") == (14, 12, 15)


def test_a_squad_buys_and_a_hero_is_told_that_it_cannot_where_the_rules_say_so():
    campaign = campaign_of(hero(exp=3), squad(exp=3), path="club.jsonl", settings={"buy.for": ["troop"]})
    assert "Hero cannot spend Exp" in after(select("Hero"), SPEND, on=campaign)[1]
    after(select("Squad"), SPEND, pick("+1 CC"), on=campaign)
    assert (campaign.unit("Squad").exp, stats(campaign.unit("Squad"), "CC")) == (0, (13,))
