"""Links, prices, names and tags in BattleScribe catalogues."""

import json

import pytest

import warledger
from games import HUMAN
from kit import STATS, hero, refused, write
from scribing import GUN, LISTS, MARINE, profile


def imported(source, rules="40k"):
    campaign = warledger.create(rules=rules)
    source = (
        write("army.cat", f'<catalogue name="Imperial">{source}</catalogue>') if isinstance(source, str) else source
    )
    return campaign, list(campaign.import_catalogue(source).warnings)


def items(campaign):
    return {item.name: (item.kind, item.cost) for item in campaign.state().catalogue if item.name != "Lucky Fate"}


def entry(name, kind="upgrade", points=0, profiles="", inside="", more=""):
    parts = f"<profiles>{profiles}</profiles><selectionEntries>{inside}</selectionEntries>{more}"
    costs = f'<costs><cost name="pts" typeId="p" value="{points}"/></costs>'
    return f'<selectionEntry id="entry {name}" name="{name}" type="{kind}">{parts}{costs}</selectionEntry>'


def link(target, points=0, more=""):
    costs = f'<costs><cost name="pts" value="{points}"/></costs>'
    return f'<entryLinks><entryLink name="{target}" targetId="entry {target}">{costs}{more}</entryLink></entryLinks>'


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("version-1-links.cat", {"Warden": ("profile", 9), "Long rifle": ("weapon", 2)}),
        ("link-prices.cat", {"Captain": ("profile", 90), "Klaw": ("weapon", 10), "Orb": ("equipment", 25)}),
        ("weapon-by-type-id.cat", {"Long rifle": ("weapon", 2)}),
        ("page-number.cat", {"Carrier": ("profile", 35)}),
        ("two-sergeants.cat", {"Militia Sergeant": ("profile", 15), "Guards Sergeant": ("profile", 30)}),
    ],
)
def test_each_sample_gives_its_items(name, expected):
    campaign, warnings = imported(LISTS / name)
    assert (items(campaign), warnings) == (expected, [])


def test_a_shared_name_is_the_first_models_and_says_so():
    campaign, _ = imported(LISTS / "two-sergeants.cat")
    receipt = campaign.enlist({"name": "Reds", "unit": [{"name": "Sarge", "profile": "Sergeant"}]})
    assert campaign.unit("Sarge").cost == 15
    assert "taken to be Militia Sergeant, and not Guards Sergeant" in receipt.warnings[0]


def test_a_models_name_says_whose_it_is():
    commando = profile("Character - Wolfbane Commando", STATS, "Character")
    wolfbane = entry("Commando", "model", 25, commando) + entry("Commando Heavy Weapon", "model", 29, commando)
    berets = entry("Soldier", "upgrade", 22, profile("Blood Beret", STATS)) + entry("Sergeant", "model", 48)
    units = entry("Wolfbane", "unit", inside=wolfbane) + entry(
        "Blood Beret", "unit", 0, profile("Sergeant", STATS), berets
    )
    campaign, _ = imported(
        units + entry("Hero", "unit", 80, inside=entry("Hero ", "model", 0, profile("Hero", STATS), more=limits(1, 1))),
        "warzone",
    )
    assert {name: cost for name, (_, cost) in items(campaign).items()} == {
        "Wolfbane Commando": 25,
        "Wolfbane Commando Heavy Weapon": 29,
        "Blood Beret Soldier": 22,
        "Blood Beret Sergeant": 48,
        "Hero": 80,
    }
    campaign.enlist({"name": "Reds", "unit": [{"name": "Pack", "model": [{"name": "Commando", "count": 2}]}]})
    assert campaign.unit("Pack").cost == 50


def test_weapons_are_tagged_by_their_categories_and_the_guesses_are_shown():
    def filed(name, category):
        categories = f'<categoryLinks><categoryLink name="Weapon - {category}"/></categoryLinks>'
        return entry(f"Weapon - {name}", points=8, profiles=profile(name, GUN, "Weapon"), more=categories)

    weapons = filed("Mandible", "Shotgun") + filed("Invader", "Assult Rifle") + filed("Claymore", "Melee")
    campaign, warnings = imported(weapons + filed("Axe", "Pistol or Sword"), "warzone")
    assert warnings[0].endswith("Mandible (shotgun); Invader (assault rifle); Claymore (sword).")
    campaign.enlist({"name": "Reds", "unit": [hero()]})
    campaign.equip("Hero", weapons=["Mandible + slugs"])
    assert campaign.unit("Hero").cost == 33 + 12


def test_a_price_that_depends_on_something_is_not_taken_and_several_are_told():
    sometimes = '<modifiers><modifier type="set" field="p" value="1"><conditions><condition/></conditions></modifier></modifiers>'
    users = [link("Axe", 15), link("Axe", 10), link("Axe", 10, sometimes), link("Elsewhere", 5)]
    body = "".join(entry(f"Unit {n}", "unit", more=more) for n, more in enumerate(users))
    campaign, warnings = imported(body + entry("Axe", profiles=profile("Axe", GUN, "Weapon")))
    assert items(campaign) == {"Axe": ("weapon", 10)}
    assert ["Axe 10 or 15" in warnings[0], "another file" in warnings[1], "Elsewhere" in warnings[1]] == [True] * 3


def test_one_odd_entry_never_refuses_the_file():
    odd = entry("Titan", "model", 200_000_000, profile("Titan", STATS)) + entry("Ghost", "model", 5)
    odd += entry("Seer", "model", 9, profile("Seer", STATS | {"CC": "12*", "Built": "2026-03-07"}))
    campaign, warnings = imported(
        odd + '<infoGroup id="g"><infoLinks><infoLink targetId="g"/></infoLinks></infoGroup>', "warzone"
    )
    assert items(campaign) == {"Seer": ("profile", 9)}
    assert ["Titan" in warnings[0], "Ghost" in warnings[1]] == [True, True]


def test_a_catalogue_in_json():
    cells = [{"name": name, "$text": value} for name, value in MARINE.items()]
    lord = {
        "name": "Lord",
        "type": "model",
        "infoLinks": [{"targetId": "a"}],
        "costs": [{"name": "Point(s)", "value": 65}],
    }
    shared = {
        "sharedSelectionEntries": [lord],
        "sharedProfiles": [{"id": "a", "name": "Lord", "characteristics": cells}],
    }
    campaign, _ = imported(write("army.json", json.dumps({"catalogue": {"name": "Legion", **shared}})))
    assert (items(campaign), campaign.state().catalogue[0].stats["T"]) == ({"Lord": ("profile", 65)}, 4)


@pytest.fixture
def greys():
    campaign = warledger.create("club.jsonl")
    campaign.import_catalogue(LISTS / "plain-equipment.cat")
    return campaign


def test_ordinary_equipment_takes_no_slot_and_is_not_bought_with_exp(greys):
    greys.enlist(LISTS / "plain-equipment.csv")
    greys.spend("Chief", "Seeker")
    assert (greys.unit("Chief").exp, greys.unit("Chief").special_equipment) == (10, ("Seeker",))
    greys.enlist({"name": "Greys", "unit": [hero(exp=9)]})
    refused(greys, "ordinary equipment", greys.spend, "Hero", "Spike")
    assert "Spike" not in [offer.name for offer in greys.offers("Hero")]


def test_a_refit_with_ordinary_equipment_takes_no_slot(greys):
    greys.enlist({"name": "Greys", "unit": [hero(equipment=["A", "B", "C"])]})
    greys.equip("Hero", equipment=["Spike", "Spike"])
    assert greys.unit("Hero").special_equipment == ("A", "B", "C")
    refused(greys, "buy.slots", greys.equip, "Hero", equipment=["Seeker"])


def limits(least, most):
    each = (
        f'<constraint type="{kind}" value="{value}" field="selections" scope="parent"/>'
        for kind, value in (("min", least), ("max", most))
    )
    return f"<constraints>{''.join(each)}</constraints>"


def when(test, value, child, points):
    condition = f'<condition type="{test}" value="{value}" field="selections" scope="entry Guard" childId="{child}"/>'
    modifier = f'<modifier type="set" field="p" value="{points}"><conditions>{condition}</conditions></modifier>'
    return f"<modifiers>{modifier}</modifiers>"


def guard(modifiers, each=0):
    models = entry("Guard Sergeant", "model", more=limits(1, 1)) + entry("Guardsman", "model", each, more=limits(4, 9))
    return imported(entry("Guard", "unit", 80, profile("Guard"), models, modifiers))[0]


def squad_of(count, **more):
    models = [{"name": "Guard Sergeant"}, {"name": "Guardsman", "count": count - 1}]
    return {"name": "Reds", "unit": [{"name": "Squad", "model": models, **more}]}


@pytest.mark.parametrize(
    "modifiers", [when("atLeast", 6, "model", 170), when("greaterThan", 4, "entry Guardsman", 170)]
)
@pytest.mark.parametrize(("count", "each", "cost"), [(5, 0, 80), (6, 0, 170), (10, 0, 170), (5, 3, 92)])
def test_a_squad_is_priced_by_its_size(modifiers, count, each, cost):
    campaign = guard(modifiers, each)
    ref = campaign.enlist(squad_of(count)).ref
    assert campaign.unit("Squad").cost == cost
    assert campaign.amend(ref, campaign.sheets(ref), dry_run=True).changes == ()


@pytest.mark.parametrize(
    ("modifiers", "count", "cause"),
    [
        ("", 11, "prices Guard only for 5 to 10 models"),
        (when("atLeast", 1, "a banner", 90), 5, "no plain price for Guard"),
    ],
)
def test_a_squad_s_price_that_cannot_be_worked_out_is_asked_for(modifiers, count, cause):
    campaign = guard(modifiers)
    refused(campaign, cause, campaign.enlist, squad_of(count))
    campaign.enlist(squad_of(count, extra_cost=95))
    assert campaign.unit("Squad").cost == 95


def test_a_model_with_no_price_is_not_free():
    campaign, _ = imported(entry("Lord", "model", 0, profile("Lord")))
    refused(campaign, "no price for Lord", campaign.enlist, {"name": "Reds", "unit": [{"name": "Lord"}]})


def test_gear_that_comes_with_a_model_has_no_price_of_its_own():
    pike = profile("Pike", GUN, "Weapon")
    with_a_model = entry("Keeper", "model", 45, profile("Keeper", HUMAN), entry("Pike", profiles=pike))
    campaign, _ = imported(with_a_model, "mordheim")
    campaign.enlist({"name": "Reds"})
    refused(campaign, "no price for Pike", campaign.equip, "Reds", weapons=["Pike"])
    for source in (entry("Pike", points=12, profiles=pike), with_a_model):
        campaign.import_catalogue(write("more.cat", f"<catalogue>{source}</catalogue>"))
        assert items(campaign)["Pike"] == ("weapon", 12)


def test_a_spell_that_is_typed_as_a_model_is_no_warrior():
    spell = entry("Mist", "model", profiles=profile("Mist", {"Difficulty": 6, "Effect": "Fog."}, "Magic"))
    campaign, warnings = imported(entry("Priest", "model", 40, profile("Priest", HUMAN), spell), "mordheim")
    assert ([name for name, (kind, _) in items(campaign).items() if kind == "profile"], warnings) == (["Priest"], [])


def test_a_warning_names_the_linked_catalogue_until_that_is_imported():
    source = '<catalogueLinks><catalogueLink name="Armoury"/></catalogueLinks>' + entry(
        "Lord", "model", 9, profile("Lord"), more=link("Pike")
    )
    campaign, (warning,) = imported(source)
    assert "these are in Armoury, which it links to" in warning
    campaign.import_catalogue([{"name": "Pike", "kind": "weapon", "cost": 3}])
    assert campaign.import_catalogue("army.cat").warnings == ()
