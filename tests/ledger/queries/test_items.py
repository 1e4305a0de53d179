"""What the catalogue says of the things that a unit has."""

import pytest

import warledger
from kit import campaign_of, hero, squad, write
from warledger import reports, views


def test_an_item_is_known_by_its_alias_on_a_card():
    campaign = campaign_of(hero(weapons=["BP"]))
    campaign.import_catalogue({"weapon": [{"name": "Bolt Pistol", "cost": 2, "range": "12", "aliases": ["BP"]}]})
    assert "Range 12" in reports.cards(campaign.state())


WEAPONS = """Name,Kind,Cost,Tags,Range,Dam,Text
Invader,weapon,8,assault rifle,12/24,11,
Mandible,weapon,9,shotgun,6,10,Ignores <cover>
"""


@pytest.fixture
def riflemen():
    troop = squad()
    for model in troop["model"]:
        model["weapons"] = ["Invader"]
    campaign = campaign_of(troop, hero(weapons=["Sidearm"]))
    campaign.import_catalogue(write("items.csv", WEAPONS))
    return campaign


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
