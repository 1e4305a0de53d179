import pytest

from kit import campaign_of, earn, fight, hero, refused, report, squad


def test_exp_participation():
    campaign = campaign_of(hero(), hero("Absent"))
    fight(campaign, "Hero", winner="Blues")
    assert (campaign.unit("Hero").exp, campaign.unit("Absent").exp) == (1, 0)


@pytest.mark.parametrize(("winner", "exp"), [("Reds", 2), ("Blues", 1), (None, 1)])
def test_exp_victory(winner, exp):
    campaign = campaign_of(hero())
    fight(campaign, "Hero", winner=winner)
    assert campaign.unit("Hero").exp == exp


def test_exp_victory_goes_to_every_army_of_the_winning_side():
    campaign = campaign_of(hero())
    campaign.enlist({"name": "Greens", "unit": [hero("Ally")]})
    campaign.battle(report(campaign, "Hero", "Ally", "Foe", winner="Reds", sides=[["Reds", "Greens"], ["Blues"]]))
    assert [campaign.unit(name).exp for name in ("Hero", "Ally", "Foe")] == [2, 2, 1]


def test_exp_wound():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", wounds=3, ignored=2)
    assert campaign.unit("Hero").exp == 1 + 3


def test_a_troop_earns_as_one_and_the_dead_earn_too():
    campaign = campaign_of(squad(), hero())
    campaign.battle(report(campaign, {"name": "Squad", "wounds": 3}, {"name": "Hero", "killed": True}, winner="Reds"))
    assert (campaign.unit("Squad").exp, campaign.unit("Hero").exp) == (5, 2)


def test_wounds_beyond_what_the_target_had_left_earn_nothing():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, "Hero", "Foe", wound=[{"by": "Hero", "target": "Foe", "count": 5}]))
    assert campaign.unit("Hero").exp == 1 + 3


@pytest.mark.parametrize(("settings", "exp"), [(None, 1), ({"exp.friendly-wounds": True}, 2)])
def test_wounds_on_ones_own_side_are_a_setting(settings, exp):
    campaign = campaign_of(hero(), squad(), settings=settings)
    campaign.battle(report(campaign, "Hero", "Squad", wound=[{"by": "Hero", "target": "Squad"}]))
    assert campaign.unit("Hero").exp == exp


@pytest.mark.parametrize(
    ("stat", "price"), [("CC", 3), ("MW", 3), ("LD", 3), ("PW", 3), ("A", 3), ("ST", 3), ("W", 6), ("AC", 6)]
)
def test_buy_stat(stat, price):
    campaign = campaign_of(hero(stats={"PW": 10}))
    before = campaign.unit("Hero").stats[stat]
    earn(campaign, "Hero", price - 1)
    refused(campaign, "buy.stat", campaign.spend, "Hero", stat)
    earn(campaign, "Hero", 1)
    campaign.spend("Hero", stat)
    assert (campaign.unit("Hero").stats[stat], campaign.unit("Hero").exp) == (before + 1, 0)


@pytest.mark.parametrize(
    ("stat", "cap"), [("CC", 18), ("MW", 18), ("LD", 18), ("PW", 18), ("A", 30), ("W", 4), ("AC", 5)]
)
def test_buy_stat_stops_at_the_cap(stat, cap):
    campaign = campaign_of(hero(stats={stat: cap - 1}, exp=50), hero("Giant", stats={stat: cap + 1}, exp=50))
    campaign.spend("Hero", stat)
    refused(campaign, "buy.stat", campaign.spend, "Hero", stat)
    refused(campaign, "buy.stat", campaign.spend, "Giant", stat)
    assert (campaign.unit("Hero").stats[stat], campaign.unit("Giant").stats[stat]) == (cap, cap + 1)


def test_strength_has_a_cap_only_if_the_club_sets_one():
    campaign = campaign_of(hero(stats={"ST": 40}, exp=9))
    campaign.spend("Hero", "Str")
    assert campaign.unit("Hero").stats["ST"] == 41
    campaign.set_rules({"buy.stat.ST.cap": 41})
    refused(campaign, "buy.stat", campaign.spend, "Hero", "ST")


@pytest.mark.parametrize("stat", ["MV", "DEF", "PW"])
def test_movement_defence_and_a_dash_cannot_be_bought(stat):
    campaign = campaign_of(hero(exp=50))
    refused(campaign, "buy.stat", campaign.spend, "Hero", stat)


def test_buy_item():
    campaign = campaign_of(hero(exp=21))
    campaign.spend("Hero", "Lucky Fate")
    assert (campaign.unit("Hero").exp, campaign.unit("Hero").abilities) == (1, ("Lucky Fate",))
    refused(campaign, "buy.item", campaign.spend, "Hero", "Helmet", points=1, kind="equipment")


@pytest.mark.parametrize("kind", ["equipment", "hsa"])
def test_buy_slots(kind):
    campaign = campaign_of(hero(kind="personality", exp=50, equipment=["Helmet"], abilities=["Grit"]))
    campaign.spend("Hero", "Second", points=1, kind=kind)
    refused(campaign, "buy.slots", campaign.spend, "Hero", "second", points=1, kind=kind)
    campaign.spend("Hero", "Third", points=1, kind=kind)
    refused(campaign, "buy.slots", campaign.spend, "Hero", "Fourth", points=1, kind=kind)


def test_a_special_power_takes_no_slot():
    campaign = campaign_of(hero(exp=50, powers=["Stealth"]))
    for name in "XYZ":
        campaign.spend("Hero", name, points=1, kind="hsa")
    assert campaign.unit("Hero").abilities == ("Stealth", "X", "Y", "Z")


def test_a_refusal_says_what_the_exp_would_buy(club):
    assert str(refused(club, "buy.stat", club.spend, "Grim", "W")) == (
        "Grim cannot buy W: it costs 6 Exp and Grim has 3 (buy.stat).\nWith 3 Exp: CC, MW, LD, ST or A."
    )


def test_an_award_of_nothing_is_no_step_of_the_trail():
    campaign = campaign_of(hero(), settings={"exp.victory": 0})
    campaign.battle({"winners": ["Reds"], "unit": ["Hero", "Foe"]})
    assert [step.rule for step in campaign.why("Hero", "exp")] == ["enlisted", "exp.participation"]
