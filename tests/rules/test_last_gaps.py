"""Shields as items, weapons with no profile, the pool, an item's details, a character's hits and difficult charges."""

import pytest

import warledger
from kit import campaign_of, fight, hero, refused, squad, write
from warledger import reports, table, views

SHIELDS = {"equipment": [{"name": "Buckler", "cost": 1, "parry": 1}, {"name": "Kite", "cost": 2, "shield": 3}]}
WEAPONS = """Name,Kind,Cost,Tags,Range,Dam,Text
Invader,weapon,8,assault rifle,12/24,11,
Mandible,weapon,9,shotgun,6,10,Ignores <cover>
"""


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


@pytest.fixture
def riflemen():
    troop = squad()
    for model in troop["model"]:
        model["weapons"] = ["Invader"]
    campaign = campaign_of(troop, hero(weapons=["Sidearm"]))
    campaign.import_catalogue(write("items.csv", WEAPONS))
    return campaign


def test_gear_sergeant_shotgun_is_checked_by_tags_where_there_is_no_profile(riflemen):
    swap = {"weapons": ["Mandible"], "remove": ["Invader=8"]}
    refused(riflemen, "gear.sergeant-shotgun", riflemen.equip, "Squad", model="Trooper", **swap)
    assert "checked only by their tags" in riflemen.equip("Squad", model="Sergeant", **swap).warnings[0]


def test_gear_sidearm_or_sword_is_too(riflemen):
    refused(riflemen, "gear.sidearm-or-sword", riflemen.equip, "Hero", weapons=["Sword=2"])
    assert riflemen.equip("Hero", weapons=["Sword=2"], remove=["Sidearm=0"]).recorded


def test_gear_pool_is_shown_whether_or_not_its_size_is_set():
    campaign = campaign_of(hero(equipment=["Scope", "Helmet"]), hero("Old", exp=3, equipment=["Cloak"]))
    assert "2 taken. Its size is not set" in campaign.muster("Reds").pool
    assert "gear.pool" in reports.army_list(campaign.state(), "Reds")
    campaign.set_rules({"gear.pool": 3})
    assert campaign.muster("Reds").pool == "Special Equipment pool: 2 taken of 3."
    campaign.set_rules({"gear.pool": "none", "gear.locked": False})
    assert campaign.muster("Reds").pool == ""


def test_an_items_range_damage_and_text_are_on_sheets_and_cards(riflemen):
    riflemen.equip("Squad", model="Sergeant", weapons=["Mandible + slugs"], remove=["Invader=8"])
    facts = views.facts(riflemen.state(), riflemen.unit("Squad"))
    assert views.Fact("Invader", "Range 12/24, Damage 11") in facts
    assert views.Fact("Mandible + slugs", "Range 6, Damage 10. Ignores <cover>") in facts
    assert "Range 6, Damage 10. Ignores &lt;cover&gt;" in reports.cards(riflemen.state())


def test_a_battlescribe_weapon_keeps_its_figures():
    figures = (("Range", "24"), ("S", "4"), ("Dam", "1"), ("AP", "-"), ("Special", "Rapid Fire"))
    characteristics = "".join(f'<characteristic name="{name}" value="{value}"/>' for name, value in figures)
    profile = f'<profile name="Bolter" typeName="Weapon"><characteristics>{characteristics}</characteristics></profile>'
    campaign = warledger.create(rules="40k")
    campaign.import_catalogue(
        write("marines.cat", f'<catalogue name="Marines"><profiles>{profile}</profiles></catalogue>')
    )
    assert views.item_details(campaign.state().catalogue[-1]) == "Range 24, Damage 1. S 4, Rapid Fire"


def test_assault_characters_hits_are_placed_and_then_rolled_to_wound_against_each_target():
    """Strength 4 needs a 3 against Toughness 3, and a 5 against Toughness 5."""
    attack = table.sketch("Guard 5+ T3 @Lord, Ogryn 5+ T5 @Lord", "3 Lord S4 character hits", kind="assault")
    assert "its next hit" in table.resolve(attack, partial=True).question.text
    result = table.resolve(attack, choices=["Ogryn", "Guard"], rolls=[4, 3, 1, 5, 5])
    steps = [(blow.model, blow.need, blow.roll, blow.result) for blow in result.steps]
    assert steps == [("Ogryn", 5, 4, "unharmed"), ("Guard", 5, 1, "killed"), ("Ogryn", 5, 5, "saved")]


@pytest.mark.parametrize(("toughness", "need"), [(1, 2), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 6), (8, None)])
def test_assault_characters_the_roll_to_wound_follows_the_chart(toughness, need):
    attack = table.sketch(f"Foe T{toughness} @Lord", "1 Lord S4 character hits", kind="assault")
    assert table.resolve(attack, rolls=[1] if need else []).steps[0].need == need


@pytest.mark.parametrize(
    ("models", "weapons", "cause"),
    [("Foe T3 @Lord", "1 Lord S4 hits", "only a character"), ("Foe @Lord", "1 Lord S4 character hits", "toughness")],
)
def test_assault_characters_hits_that_cannot_be_rolled_are_refused(models, weapons, cause):
    with pytest.raises(warledger.InputError, match=cause):
        table.resolve(table.sketch(models, weapons, kind="assault"), seed=1)


def test_assault_failed_charge_through_difficult_terrain_counts_the_lowest_two():
    assert [table.charge(inches, rolls=[6, 2, 4]).reached for inches in (6, 7)] == [True, False]
    assert len(table.charge(6, seed=1, difficult=True).rolls) == 3
    for wrong in ({"rolls": [1, 2, 3, 4]}, {"rolls": [1, 2], "difficult": True}):
        with pytest.raises(warledger.InputError, match="takes"):
            table.charge(6, **wrong)


def test_combat_slugs_give_the_damage_that_results():
    assert "Damage 11 becomes 15" in table.shotgun("slugs", damage=11).working
