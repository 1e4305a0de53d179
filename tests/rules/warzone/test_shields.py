"""Shields as items, and the DEF that they give."""

import warledger
from kit import campaign_of, fight, hero, squad

SHIELDS = {"equipment": [{"name": "Buckler", "cost": 1, "parry": 1}, {"name": "Kite", "cost": 2, "shield": 3}]}


def defence(campaign, unit="Hero"):
    return campaign.unit(unit).stat("DEF")


def test_combat_def_a_bought_shield_counts_and_goes_with_its_purchase():
    campaign = campaign_of(hero(exp=9))
    receipt = campaign.spend("Hero", "Shield", points=2, kind="equipment", shield=2)
    assert "Hero: DEF -3 → -5" in map(str, receipt.changes)
    assert (campaign.why("Hero", "DEF")[-1].text, campaign.actions(receipt.ref)[0].shield) == ("Bought Shield", 2)
    campaign.undo()
    assert defence(campaign) == -3


def test_combat_def_a_shield_with_no_bonus_says_so_and_shuts_no_older_release_out():
    campaign = campaign_of(hero(exp=9), path="club.jsonl")
    (warning,) = campaign.spend("Hero", "Shield", points=2, kind="equipment").warnings
    assert ("has no parry bonus" in warning, defence(campaign)) == (True, -3)


def test_combat_def_the_best_shield_counts_while_it_is_held():
    campaign = warledger.create()
    campaign.import_catalogue(SHIELDS)
    campaign.enlist({"name": "Reds", "unit": [hero(shield=2, equipment=["Kite"])]})
    seen = [defence(campaign)]
    for change in ({"equipment": ["Buckler"]}, {"remove": ["Kite=2"]}, {"shield": 0}, {"remove": ["Buckler"]}):
        campaign.equip("Hero", **change)
        seen.append(defence(campaign))
    assert seen == [-3 - 3, -3 - 3, -3 - 2, -3 - 1, -3]


def test_combat_def_a_survivor_keeps_its_shield_and_can_give_it_up():
    campaign = campaign_of(squad())
    campaign.import_catalogue(SHIELDS)
    campaign.equip("Squad", model="Trooper", equipment=["Kite"])
    fight(campaign, "Squad", lost={"Trooper": 3, "Sergeant": 1})
    campaign.promote("Squad", name="Lucky")
    assert defence(campaign, "Lucky") == -6
    campaign.equip("Lucky", remove=["Kite"], waive="Agreed")
    assert defence(campaign, "Lucky") == -3
