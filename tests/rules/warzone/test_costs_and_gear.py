import pytest

import warledger
from kit import STATS, campaign_of, earn, fight, hero, refused, report, squad, write
from warledger import reports

CATALOGUE = [
    {"name": "Rifleman", "kind": "profile", "cost": 11, "stats": STATS, "weapons": ["Invader"]},
    {"name": "Sergeant", "kind": "profile", "cost": 17, "stats": STATS, "weapons": ["Invader"]},
    {"name": "Duellist", "kind": "profile", "cost": 20, "stats": STATS, "weapons": ["Claymore"]},
    {"name": "Invader", "kind": "weapon", "cost": 8, "tags": ["assault rifle"]},
    {"name": "Mandible", "kind": "weapon", "cost": 9, "tags": ["shotgun"]},
    {"name": "Aggressor", "kind": "weapon", "cost": 1, "tags": ["sidearm"]},
    {"name": "Claymore", "kind": "weapon", "cost": 4, "tags": ["sword"]},
    {"name": "Charger", "kind": "weapon", "cost": 39},
    {"name": "Thumper", "kind": "weapon", "cost": 30, "tags": ["mortar"]},
    {"name": "Cloak", "kind": "equipment", "cost": 2, "tags": ["chronicles"]},
    {"name": "Relic", "kind": "equipment", "cost": 2, "tags": ["chronicles", "brotherhood artifact"]},
]


@pytest.fixture
def stocked():
    campaign = campaign_of(hero(exp=20))
    campaign.import_catalogue(CATALOGUE)
    return campaign


def recruit(profile, *weapons):
    return {"name": "Reds", "unit": [{"name": "New", "profile": profile, "weapons": list(weapons)}]}


def test_cost_frozen():
    campaign = campaign_of(hero(exp=30), squad())
    campaign.spend("Hero", "Lucky Fate")
    campaign.spend("Hero", "W")
    earn(campaign, "Squad", 25)
    assert (campaign.unit("Hero").cost, campaign.unit("Squad").cost) == (33, 140)


def test_cost_death():
    campaign = campaign_of(hero())
    costs = []
    for _ in range(3):
        fight(campaign, "Hero", killed=True)
        costs.append(campaign.unit("Hero").cost)
    assert costs == [40, 47, 53]


@pytest.mark.parametrize(("settings", "cost"), [(None, 40), ({"cost.death-for-personalities": False}, 33)])
def test_a_personality_s_death_is_a_setting(settings, cost):
    campaign = campaign_of(hero(kind="personality"), settings=settings)
    fight(campaign, "Hero", killed=True)
    assert campaign.unit("Hero").cost == cost


def test_gear_locked():
    campaign = campaign_of(hero(), squad(), hero("Named", kind="personality"))
    refused(campaign, "gear.locked", campaign.equip, "Named", weapons=["Knife=2"])
    campaign.equip("Hero", weapons=["Knife=2"])
    campaign.equip("Squad", model="Trooper", weapons=["Knife=2"])
    assert (campaign.unit("Hero").cost, campaign.unit("Squad").cost) == (35, 148)
    campaign.battle(report(campaign, "Hero", "Squad"))
    refused(campaign, "gear.locked", campaign.equip, "Hero", remove=["Knife=2"])
    refused(campaign, "gear.locked", campaign.equip, "Squad", model="Sergeant", weapons=["Knife=2"])


def test_gear_pool():
    units = hero(equipment=["A", "B"]), hero("Old", equipment=["C", "D"], exp=3), hero("Bare")
    assert not campaign_of(*units).muster("Reds", ["Hero"]).warnings
    campaign = campaign_of(*units, settings={"gear.pool": 1})
    assert (
        "takes 2 Special Equipment from a pool of 1 (gear.pool)" in campaign.muster("Reds", ["Hero", "Old"]).warnings[0]
    )
    assert not campaign.muster("Reds").warnings


def test_gear_sidearm_or_sword(stocked):
    refused(stocked, "gear.sidearm-or-sword", stocked.enlist, recruit("Rifleman", "Invader", "Aggressor", "Claymore"))
    refused(stocked, "gear.sidearm-or-sword", stocked.enlist, recruit("Duellist", "Claymore", "Aggressor"))
    stocked.enlist(recruit("Rifleman", "Invader", "Claymore"))
    assert stocked.unit("New").cost == 11 + 8 + 4


def test_gear_sergeant_shotgun(stocked):
    refused(stocked, "gear.sergeant-shotgun", stocked.enlist, recruit("Rifleman", "Mandible"))
    refused(stocked, "gear.sergeant-shotgun", stocked.enlist, recruit("Sergeant", "Invader", "Mandible"))
    stocked.enlist(recruit("Sergeant", "Mandible"))
    assert stocked.unit("New").cost == 17 + 9


@pytest.mark.parametrize(("options", "cost"), [("+ slugs", 14), ("+ templates", 14), ("+ slugs + templates", 18)])
def test_gear_shotgun_options(stocked, options, cost):
    refused(stocked, "gear.shotgun-options", stocked.enlist, recruit("Sergeant", f"Invader {options}"))
    stocked.enlist(recruit("Sergeant", f"Mandible {options}"))
    assert stocked.unit("New").cost == 17 + cost


def test_club_no_starting_hsa():
    campaign = campaign_of(hero(kind="personality", abilities=["Lucky Fate"]))
    assert campaign.unit("Hero").abilities == ("Lucky Fate",)
    army = {"name": "Reds", "unit": [hero("New", abilities=["Lucky Fate"])]}
    refused(campaign, "club.no-starting-hsa", campaign.enlist, army)


@pytest.mark.parametrize(("points", "noted"), [(499, True), (500, False), (1000, False), (1001, True)])
def test_club_battle_size(points, noted):
    campaign = campaign_of(hero())
    receipt = campaign.battle(report(campaign, "Hero", points=points))
    assert receipt.recorded
    assert any("club.battle-size" in warning for warning in receipt.warnings) == noted


@pytest.mark.parametrize(
    ("faction", "points", "budget"),
    [
        ("Cybertronic", 1000, 800),
        ("dark legion", 1000, 700),
        ("Dark Legion", 700, 490),
        ("Cybertronic", 501, 400),
        ("Capitol", 1000, 1000),
    ],
)
def test_club_handicap(faction, points, budget):
    muster = campaign_of(squad(), faction=faction).muster("Reds", points=points)
    assert (muster.cost, muster.budget) == (140, budget)


def test_a_battle_played_over_budget_is_recorded_with_a_warning():
    campaign = campaign_of(hero(cost=401), faction="Cybertronic")
    receipt = campaign.battle(report(campaign, "Hero", points=500))
    assert receipt.recorded
    assert receipt.warnings == ("Reds has 401 points, 1 over its budget of 400 (club.handicap).",)


def test_club_listed_weapons(stocked):
    refused(stocked, "club.listed-weapons", stocked.enlist, recruit("Rifleman", "Charger"))
    stocked.set_rules({"club.listed-weapons": False})
    assert stocked.enlist(recruit("Rifleman", "Charger")).recorded


def test_club_no_mortars(stocked):
    refused(stocked, "club.no-mortars", stocked.enlist, {"name": "Reds", "unit": [hero("New", weapons=["Thumper"])]})


def test_club_no_chronicles(stocked):
    refused(stocked, "club.no-chronicles", stocked.spend, "Hero", "Cloak")
    stocked.spend("Hero", "Relic")
    assert stocked.unit("Hero").equipment == ("Relic",)


def test_club_format():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, "Hero", board="6' × 4'"))
    assert campaign.state().battles[0].board == "6' × 4'"
    assert "1 m × 1 m" in {rule.id: rule.text for rule in reports.rulebook(campaign.state().rules)}["club.format"]


@pytest.mark.parametrize("faction", ["Brotherhood", "The Brotherhood (Inquisition)", "Imperial"])
def test_a_brotherhood_army_takes_an_artifact_from_the_chronicles(faction):
    campaign = campaign_of(hero(exp=4), hero("Fresh"), faction=faction)
    campaign.import_catalogue([{"name": "Icon", "kind": "equipment", "cost": 2, "tags": ["chronicles", "artifact"]}])
    assert bool(campaign.offers("Hero")[-1].refusal) == (faction == "Imperial")
    for action in (
        lambda: campaign.spend("Hero", "Icon"),
        lambda: campaign.equip("Fresh", equipment=["Icon"]),
        lambda: campaign.enlist({"name": "Reds", "unit": [hero("New", equipment=["Icon"])]}),
    ):
        assert refused(campaign, "club.no-chronicles", action) if faction == "Imperial" else action().recorded


@pytest.mark.parametrize(
    ("faction", "warning"),
    [
        *(
            (near, "not Dark Legion, so it has no handicap")
            for near in ("Dark Legion (Algeroth)", "The Dark Legion", "Legion")
        ),
        ("Dark-Legion", "not Dark Legion"),
        ("Cybertronic 2", "not Cybertronic"),
        ("Cybertronik", "not Cybertronic"),
        ("Mishima (Lord Moya)", "cannot choose Kenjutsu"),
        *((other, "") for other in ("dark legion", "Capitol", "Dark Angels", "Leg", "")),
    ],
)
def test_a_faction_that_nearly_matches_the_rules_is_warned_of(faction, warning):
    campaign = campaign_of()
    told = " ".join(campaign.enlist({"name": "Greens", "faction": faction, "unit": [hero()]}).warnings)
    assert warning in told if warning else not told
    assert bool(campaign.muster("Greens", points=500).warnings) == ("handicap" in told)


def test_so_is_a_rule_that_nearly_matches_a_faction():
    campaign = campaign_of(hero(), faction="Bauhaus")
    assert "not Bauhause" in campaign.set_rules({"club.handicap.Bauhause": 10}).warnings[0]
    assert campaign.set_rules({"exp.victory": 2}).warnings == ()


def test_a_ruling_leaves_a_model_a_wound_and_warns_of_any_other_stat_below_nothing():
    campaign = campaign_of(hero(stats={"W": 2}))
    for change in (-2, -3):
        refused(campaign, f"leaves the W of Hero at {2 + change}", campaign.ruling, "Hero", "W", change, "Too much")
    assert (
        campaign.ruling("Hero", "W", -1, "Lame").warnings == campaign.ruling("Hero", "CC", -12, "Blind").warnings == ()
    )
    assert "ST would be -1" in campaign.ruling("Hero", "ST", -1, "Weak").warnings[0]


def test_a_ruling_is_held_to_each_model_of_a_troop_and_a_correction_can_put_it_in_conflict():
    campaign = campaign_of(squad())
    refused(campaign, "leaves the CC of Sergeant at 1013", campaign.ruling, "Squad", "CC", 999, "Far too much")
    gain = campaign.ruling("Squad", "W", 1, "Tough").ref
    campaign.ruling("Squad", "W", -1, "Not so tough", model="Sergeant")
    assert [conflict.kind for conflict in campaign.undo(gain, confirm=True).conflicts] == ["range"]


def test_a_ruling_past_a_cap_and_an_opening_cost_below_nothing_are_warned_of():
    campaign = campaign_of(hero())
    assert campaign.ruling("Hero", "CC", 6, "To the cap").warnings == ()
    assert "its cap is 18" in campaign.ruling("Hero", "CC", 1, "And past it").warnings[0]
    army = {"name": "Reds", "unit": [hero("New", deaths=1, adjustment=-41), hero("Free", deaths=1, adjustment=-40)]}
    assert ["New costing less than nothing" in warning for warning in campaign.enlist(army).warnings] == [True]


def test_a_list_that_costs_just_its_budget_is_within_it():
    campaign = campaign_of(hero(cost=500))
    assert [campaign.muster("Reds", points=points).over_budget for points in (500, 499)] == [False, True]


def test_a_sergeant_gives_up_one_rifle_for_one_shotgun():
    campaign = warledger.create()
    weapons = {"Rifle": ["assault rifle"], "Boomer": ["shotgun"], "Roarer": ["shotgun"], "Cannon": []}
    items = [{"name": name, "kind": "weapon", "cost": 5, "tags": tags} for name, tags in weapons.items()]
    campaign.import_catalogue([*items, hero("Sergeant", kind="profile", weapons=["Rifle"])])

    def carrying(*names):
        return {"name": "Reds", "unit": [{"name": "Sergeant", "weapons": names}]}

    refused(campaign, "gear.sergeant-shotgun", campaign.enlist, carrying("Boomer", "Roarer"))
    refused(campaign, "Cannon is not in its description", campaign.enlist, carrying("Cannon"))
    assert campaign.enlist(carrying("Boomer")).recorded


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
