"""A unit that comes in from a campaign kept elsewhere, with the stats of its card today or as first printed."""

import pytest

from kit import campaign_of, hero, refused, stats, write

CARD = {"CC": 13, "MW": 13, "PW": "-", "LD": 15, "AC": 3, "W": 1, "ST": 0, "MV": 3, "A": 26}


def veterans(card=CARD, **more):
    models = [{"name": "Trooper", "count": 5, "cost": 26, "stats": card}]
    return {"name": "Old Guard", "exp": 13, "choices": ["A", "Stealth"], "model": models, **more}


def enlisted(unit):
    campaign = campaign_of()
    receipt = campaign.enlist({"name": "Reds", "unit": [unit]})
    return campaign.unit(unit["name"]), receipt


def test_current_stats_come_out_as_they_were_typed_with_the_ranks_in_their_trail():
    campaign = campaign_of(veterans(stats_are="current"))
    assert stats(campaign.unit("Old Guard")) == (13, 13, 15, 26)
    assert [step.value for step in campaign.why("Old Guard", "A")] == [24, 26]


@pytest.mark.parametrize("cc", [17, 18, 19])
def test_so_do_those_at_and_above_a_cap(cc):
    assert enlisted(veterans(CARD | {"CC": cc}, exp=21, stats_are="current"))[0].stats["CC"] == cc


def test_printed_stats_gain_the_ranks_and_the_preview_shows_it():
    unit, receipt = enlisted(veterans(stats_are="printed"))
    assert (stats(unit), receipt.warnings) == ((14, 14, 16, 28), ())
    assert "now CC 14, MW 14, LD 16, A 28" in str(receipt.changes[0])


def test_unsaid_they_are_taken_as_printed_with_a_warning_that_gives_the_result():
    unit, receipt = enlisted(veterans())
    assert stats(unit) == (14, 14, 16, 28)
    assert all(part in receipt.warnings[0] for part in ("CC 13 becomes 14", "A 26 becomes 28", 'stats_are = "current"'))
    assert enlisted(veterans(exp=5, choices=[]))[1].warnings == ()


def test_a_choice_that_current_stats_may_hold_already_is_warned_of():
    unit, receipt = enlisted(veterans(choices=["Stealth"], stats_are="current"))
    assert (unit.stats["A"], "can still choose +2 A or +2 ST" in receipt.warnings[0]) == (26, True)


def test_the_same_goes_for_an_individual_s_advances():
    assert enlisted(hero(advances=["MW +2"], stats_are="current"))[0].stats["MW"] == 12
    unit, receipt = enlisted(hero(advances=["MW +2"]))
    assert (unit.stats["MW"], "MW 12 becomes 14" in receipt.warnings[0]) == (14, True)


def test_a_catalogue_s_stats_are_always_printed_ones():
    campaign = campaign_of()
    campaign.import_catalogue([{"name": "Trooper", "kind": "profile", "cost": 26, "stats": CARD}])
    unit = veterans(stats_are="current") | {"model": [{"name": "Trooper", "count": 5, "stats": {"LD": 15}}]}
    campaign.enlist({"name": "Reds", "unit": [unit]})
    assert stats(campaign.unit("Old Guard")) == (14, 14, 15, 28)


def test_a_spreadsheet_says_it_in_a_column():
    sheet = "Army,Unit,Model,Count,Cost,CC,MW,LD,AC,W,A,Exp,Choices,Stats are\n"
    sheet += "Reds,Old Guard,Trooper,5,26,13,13,15,3,1,26,13,A,{}\n"
    campaign = campaign_of()
    refused(campaign, "current or printed", campaign.enlist, write("army.csv", sheet.format("newish")))
    campaign.enlist(write("army.csv", sheet.format("Current")))
    assert stats(campaign.unit("Old Guard")) == (13, 13, 15, 26)
