"""Which weapons count as mortars or shotguns is data, and only a weapon can be one."""

import pytest

import warledger
from kit import campaign_of, hero, refused
from warledger import table


def test_equipment_that_is_named_or_tagged_like_a_mortar_is_none():
    campaign = campaign_of(hero(equipment=["Mortar and Pestle"], exp=20))
    campaign.import_catalogue({"equipment": [{"name": "Shell Bag", "cost": 1, "tags": ["mortar"]}]})
    campaign.spend("Hero", "Shell Bag")
    assert campaign.unit("Hero").equipment == ("Mortar and Pestle", "Shell Bag")


def test_equipment_takes_no_shotgun_options():
    campaign = campaign_of(hero())
    refused(campaign, "gear.shotgun-options", campaign.equip, "Hero", equipment=["Shotgun Rack + slugs=4"])


def test_the_rules_say_which_words_in_a_weapon_s_name_give_a_tag():
    campaign = campaign_of(hero())
    refused(campaign, "club.no-mortars", campaign.equip, "Hero", weapons=["Light Mortar=9"])
    campaign.set_rules({"gear.weapon-tags.mortar": ["thud gun"], "gear.weapon-tags.shotgun": ["scattergun"]})
    refused(campaign, "club.no-mortars", campaign.equip, "Hero", weapons=["Big Thud Gun=9"])
    campaign.equip("Hero", weapons=["Light Mortar=9", "Scattergun + slugs=10"])
    assert campaign.unit("Hero").cost == 33 + 9 + 15


def test_a_catalogue_s_tag_counts_whatever_the_name():
    campaign = campaign_of(hero(), settings={"gear.weapon-tags.mortar": []})
    campaign.import_catalogue({"weapon": [{"name": "Lobber", "cost": 9, "tags": ["mortar"]}]})
    refused(campaign, "club.no-mortars", campaign.equip, "Hero", weapons=["Lobber"])


def test_rules_that_list_no_words_go_by_the_tag_s_own():
    campaign = campaign_of(hero(), settings={"gear.weapon-tags": "none"})
    assert campaign.state().rules.gear.weapon_tags is None
    refused(campaign, "club.no-mortars", campaign.equip, "Hero", weapons=["Light Mortar=9"])
    campaign.set_rules({"gear.weapon-tags.shotgun": ["scattergun"]})
    refused(campaign, "club.no-mortars", campaign.equip, "Hero", weapons=["Light Mortar=9"])


def test_the_rules_words_make_a_sidearm_at_the_table_too():
    campaign = campaign_of(hero(weapons=["Carbine"]), settings={"gear.weapon-tags.sidearm": ["carbine"]})
    found = table.to_hit(campaign.unit("Hero"), 12, sidearm=True, rules=campaign.state().rules)
    assert (found.need, found.working[0]) == (12 - 3, "Attacker's MW 12, with a sidearm (combat.sidearm)")


def test_a_tag_that_no_rule_reads_is_refused():
    with pytest.raises(warledger.InputError, match=r"gear\.weapon-tags\.laser: the rules read only the tags sidearm"):
        warledger.create().set_rules({"gear.weapon-tags.laser": ["lasgun"]})
