"""Only points that were paid come back."""

import re

import pytest

import warledger
import warledger_demo
from kit import STATS, campaign_of, fight, hero, refused, rewritten, squad

RIFLEMAN = {"name": "Rifleman", "kind": "profile", "cost": 16, "stats": STATS, "weapons": ["Rifle"]}
CATALOGUE = [
    RIFLEMAN,
    RIFLEMAN | {"name": "Sergeant", "weapons": ["Rifle", "Knife"]},
    RIFLEMAN | {"name": "Scout", "weapons": []},
    {"name": "Rifle", "kind": "weapon", "cost": 10, "tags": ["assault rifle"]},
    {"name": "Scattergun", "kind": "weapon", "cost": 9, "tags": ["shotgun"]},
    {"name": "Knife", "kind": "weapon", "cost": 1},
    {"name": "Lantern", "kind": "equipment", "cost": 7},
]


@pytest.fixture
def stocked():
    campaign = campaign_of(hero(cost=30))
    campaign.import_catalogue(CATALOGUE)
    return campaign


def without_prices(campaign):
    """As format 1 has it, with no price for what a model was enlisted with."""
    path = campaign.copy("priced.jsonl").path
    return warledger.open(rewritten(path, lambda body: re.sub(rb',"prices":\{[^}]*\}', b"", body)))


def enlist(campaign, **unit):
    return campaign.enlist({"name": "Reds", "unit": [{"name": "New", **unit}]})


def reprice(campaign, points):
    campaign.import_catalogue([{"name": "Lantern", "kind": "equipment", "cost": points}])


def test_what_exp_bought_gives_back_no_points():
    demo = warledger_demo.build()
    demo.equip("Major Thorn", remove=["Command Helmet"], waive="Lost")
    assert (demo.unit("Major Thorn").cost, demo.unit("Major Thorn").equipment) == (66, ())


@pytest.mark.parametrize("taken", ["Lantern=2", "Lantern=0", "Lantern"])
def test_an_item_gives_back_what_it_was_taken_for_whatever_the_catalogue_says(stocked, taken):
    stocked.equip("Hero", equipment=[taken])
    reprice(stocked, 18)
    assert stocked.equip("Hero", remove=["lantern"]).warnings == ()
    assert stocked.unit("Hero").cost == 30


def test_of_two_that_cost_differently_each_gives_back_its_own(stocked):
    stocked.equip("Hero", weapons=["Knife=2", "Knife=5"])
    stocked.equip("Hero", remove=["Knife"])
    assert stocked.unit("Hero").cost == 32
    stocked.equip("Hero", weapons=["Knife=4"])
    stocked.equip("Hero", remove=["Knife", "Knife"])
    assert stocked.unit("Hero").cost == 30


def test_other_points_than_were_paid_take_a_ruling(stocked):
    stocked.equip("Hero", equipment=["Lantern=2"])
    refused(stocked, "gets back 7 for Lantern, which cost it 2", stocked.equip, "Hero", remove=["Lantern=7"])
    stocked.equip("Hero", remove=["Lantern=7"], waive="A trade-in")
    assert (stocked.unit("Hero").cost, stocked.todo()) == (25, ())


def test_correcting_what_was_paid_puts_the_refund_in_conflict_until_it_is_amended(stocked):
    taken, given_up = stocked.equip("Hero", equipment=["Lantern"]).ref, stocked.equip("Hero", remove=["Lantern"]).ref
    (conflict,) = stocked.equip("Hero", equipment=["Lantern=2"], amends=taken, confirm=True).conflicts
    assert (conflict.ref, conflict.kind, conflict.amount) == (given_up, "refund", 5)
    stocked.equip("Hero", remove=["Lantern"], amends=given_up)
    assert (stocked.unit("Hero").cost, stocked.todo()) == (30, ())


def test_a_survivor_gets_back_what_it_or_its_troop_paid(stocked):
    stocked.enlist({"name": "Reds", "unit": [squad()]})
    stocked.equip("Squad", model="Trooper", equipment=["Lantern=2"])
    stocked.equip("Squad", model="Sergeant", equipment=["Lantern=3"])
    fight(stocked, "Squad", lost={"Trooper": 3, "Sergeant": 1})
    stocked.promote("Squad", name="Last", weapons=["Rifle=4"])
    stocked.equip("Last", remove=["Rifle", "Lantern"], waive="Stolen")
    assert stocked.unit("Last").cost == 26


@pytest.mark.parametrize("is_old", [False, True])
def test_what_it_was_enlisted_with_gives_back_the_price_of_that_day(stocked, is_old):
    reprice(stocked, 5)
    enlist(stocked, profile="Scout", weapons=["Scattergun + slugs"], equipment=["Lantern"])
    reprice(stocked, 18)
    stocked = without_prices(stocked) if is_old else stocked
    assert stocked.unit("New").cost == 16 + 14 + 5
    assert stocked.equip("New", remove=["Lantern", "scattergun+slug"]).warnings == ()
    assert stocked.unit("New").cost == 16


def test_a_price_of_its_own_comes_back_and_is_asked_for_if_an_old_line_lacks_it(stocked):
    enlist(stocked, profile="Scout", equipment=["Lantern=2"])
    old = without_prices(stocked)
    refused(old, 'Give its points as "Lantern=N"', old.equip, "New", remove=["Lantern"])
    old.equip("New", remove=["Lantern=2"])
    stocked.equip("New", remove=["Lantern"])
    assert old.unit("New").cost == stocked.unit("New").cost == 16


def test_within_a_cost_that_was_given_whole_that_price_is_only_likely(stocked):
    enlist(stocked, **hero("New", cost=30, equipment=["Lantern"]))
    reprice(stocked, 18)
    assert "Lantern gives back 7" in stocked.equip("New", remove=["Lantern"]).warnings[0]
    assert stocked.unit("New").cost == 23


@pytest.mark.parametrize(
    "unit",
    [
        hero("New", cost=18, exp=1, advances=["Lantern"]),
        hero("New", cost=6, equipment=["Lantern"]),
    ],
    ids=["with a past", "for less than the item"],
)
def test_where_the_ledger_cannot_tell_it_asks(stocked, unit):
    enlist(stocked, **unit)
    before = stocked.unit("New").cost
    refused(stocked, 'Give its points as "Lantern=N"', stocked.equip, "New", remove=["Lantern"], waive="Lost")
    stocked.equip("New", remove=["Lantern=2"], waive="Lost")
    assert stocked.unit("New").cost == before - 2


def test_a_carried_weapon_that_is_not_in_the_catalogue_can_be_removed():
    campaign = campaign_of(hero(cost=30, weapons=["Old musket"]))
    refused(campaign, "what did Hero pay for Old musket?", campaign.equip, "Hero", remove=["Old musket"])
    campaign.equip("Hero", weapons=["Pike=3"], remove=["Old musket=4"])
    campaign.equip("Hero", remove=["Pike"])
    assert (campaign.unit("Hero").cost, campaign.unit("Hero").models[0].weapons) == (26, ())


def test_a_weapon_of_its_description_cannot_be_removed_or_left_out(stocked):
    enlist(stocked, model=[{"name": "Rifleman", "count": 5}])
    refused(stocked, "club.listed-weapons", stocked.equip, "New", remove=["Rifle"])
    assert stocked.unit("New").cost == 130
    army = {"name": "Reds", "unit": [{"name": "Sergeant", "weapons": ["Knife"]}]}
    refused(stocked, "club.listed-weapons", stocked.enlist, army)
    stocked.equip("New", remove=["Rifle"], waive="Unarmed porters")
    assert stocked.equip("New", weapons=["Sword=1"]).recorded
    stocked.set_rules({"club.listed-weapons": False})
    assert stocked.enlist(army).recorded


def test_a_sergeant_s_exchange_is_allowed_and_cannot_be_half_undone(stocked):
    enlist(stocked, profile="Sergeant")
    refused(
        stocked,
        "has Knife, which it must carry",
        stocked.equip,
        "New",
        weapons=["Scattergun"],
        remove=["Rifle", "Knife"],
    )
    stocked.equip("New", weapons=["Scattergun"], remove=["Rifle"])
    assert stocked.unit("New").cost == 16 + 9 + 1
    refused(stocked, "has Rifle, which it must carry", stocked.equip, "New", remove=["Scattergun"])


def test_a_refit_cannot_leave_a_cost_below_nothing(stocked):
    stocked.equip("Hero", equipment=["Lantern"])
    stocked.ruling("Hero", "cost", -33, "Nearly free")
    with pytest.raises(warledger.Refusal, match="it would cost -3 points"):
        stocked.equip("Hero", remove=["Lantern"])


def test_an_amendment_that_leaves_the_cost_alone_leaves_the_price_alone(stocked):
    unit = hero("New", cost=37, equipment=["Lantern"])
    ref = enlist(stocked, **unit).ref
    reprice(stocked, 18)
    stocked.amend(ref, {"name": "Reds", "unit": [unit | {"note": "Only this"}]})
    assert "cost 37 → 30" in str(stocked.equip("New", remove=["Lantern"], dry_run=True).changes[0])
    stocked.amend(ref, {"name": "Reds", "unit": [{"name": "New", "profile": "Scout", "equipment": ["Lantern"]}]})
    assert "cost 34 → 16" in str(stocked.equip("New", remove=["Lantern"]).changes[0])


def test_points_that_are_stated_are_checked_against_the_enlistment(stocked):
    enlist(stocked, profile="Scout", equipment=["Lantern"])
    enlist(stocked, **hero("Whole", equipment=["Lantern"]))
    refused(stocked, "gets back 20 for Lantern, which cost it 7", stocked.equip, "New", remove=["Lantern=20"])
    old = without_prices(stocked)
    refused(old, "Lantern cost 7 when it was enlisted, not 20", old.equip, "New", remove=["Lantern=20"])
    assert "not 20" in stocked.equip("Whole", remove=["Lantern=20"]).warnings[0]


def test_a_missing_weapon_is_not_held_against_an_amendment_of_something_else(stocked):
    unit = {"name": "Sergeant", "weapons": ["Knife"]}
    ref = stocked.enlist({"name": "Reds", "unit": [unit]}, waive="As it always was").ref
    assert stocked.amend(ref, {"name": "Reds", "unit": [unit | {"note": "Only this"}]}).recorded
