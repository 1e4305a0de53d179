"""An army list that is slightly wrong is refused or warned of, and can be put right."""

import pytest

import warledger
from kit import campaign_of, earn, hero, refused, squad, write
from warledger import reports


@pytest.mark.parametrize(
    ("army", "warning"),
    [
        ({"name": "Capitol Lion"}, "not Capitol Lions"),
        ({"name": "Bots", "faction": "Cybertronics"}, "not Cybertronic, so it has no handicap"),
        ({"name": "Giants", "unit": [hero(stats={"CC": 141})]}, "CC 141, far above"),
        ({"name": "Capitol Lions 2", "faction": "cybertronic"}, None),
    ],
)
def test_a_likely_slip_in_an_army_is_warned_of(army, warning):
    campaign = warledger.create()
    campaign.enlist({"name": "Capitol Lions"})
    assert [warning in text for text in campaign.enlist(army).warnings] == ([True] if warning else [])


def test_a_unit_in_the_wrong_army_moves_by_amendment_with_its_past():
    campaign = campaign_of()
    ref = campaign.enlist({"name": "Blues", "unit": [hero()]}).ref
    earn(campaign, "Hero", 4)
    campaign.enlist({"name": "Greens"})
    assert not campaign.amend(ref, {"name": "Reds", "unit": [hero()]}).conflicts
    assert (campaign.unit("Hero").army, campaign.unit("Hero").exp) == ("Reds", 4)
    receipt = campaign.amend(ref, {"name": "Greens", "unit": [hero()]}, confirm=True)
    assert ["Greens did not play" in conflict.text for conflict in receipt.conflicts] == [True]


def test_a_column_of_total_points_is_not_multiplied():
    campaign, sheet = (
        warledger.create(),
        "Unit,Count,Points (total),CC,MW,PW,LD,AC,W,ST,MV,A\nMob,4,{},1,1,-,1,1,1,1,1,1",
    )
    refused(campaign, "cannot be shared by 4", campaign.enlist, write("army.csv", sheet.format(105)))
    campaign.enlist(write("army.csv", sheet.format(104)))
    assert campaign.unit("Mob").cost == 104


def test_an_exported_roster_is_not_an_army_list():
    other, roster = warledger.create(), write("roster.csv", reports.export(campaign_of(squad()), "roster"))
    refused(other, "export it as an army", other.enlist, roster)


@pytest.mark.parametrize("given", [{"exp": 0, "abilities": ["Lucky Fate"]}, {"powers": ["Lucky Fate"]}])
def test_an_empty_opening_balance_earns_no_hsa(given):
    campaign = campaign_of()
    refused(campaign, "club.no-starting-hsa", campaign.enlist, {"name": "Reds", "unit": [hero(**given)]})
    campaign.enlist({"name": "Reds", "unit": [hero(exp=0, advances=["Lucky Fate"])]})
    assert not campaign.amend(len(campaign), campaign.sheets(len(campaign))).recorded
    assert campaign_of().enlist(campaign.army_sheet("Reds")).recorded


def test_a_unit_cannot_cost_less_than_nothing():
    campaign = campaign_of()
    refused(campaign, "less than nothing", campaign.enlist, {"name": "Reds", "unit": [hero(extra_cost=-100)]})


def test_an_army_with_the_name_of_another_player_s_is_not_added_to_theirs():
    campaign = campaign_of(hero())
    army = {"name": "Reds", "player": "Green", "unit": [hero("New")]}
    refused(campaign, "Reds is Red's army", campaign.enlist, army)
    refused(campaign, "Reds is Red's army", campaign.enlist, army, update=True)
    campaign.hand_over("Reds", "Green")
    campaign.enlist(army | {"player": "Red"})  # A file from before the handover.
    assert campaign.unit("New").army == "Reds"
