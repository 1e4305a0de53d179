"""The preset `necromunda`, against the figures that it was written from."""

import pytest

import warledger_demo
from games import GANGER, conflicts, fighter, necromunda, out_of_action, play, tasks
from kit import refused


def moved(unit):
    return {stat: value for stat, value in unit.stats.items() if value != GANGER[stat]}


def injured(*dice, picks=(), **more):
    campaign = necromunda(fighter("Boss", "Champion", **more))
    play(campaign, out_of_action("Boss"))
    campaign.roll("Boss", "injury", *dice, picks=picks)
    return campaign


def test_the_worked_case():
    campaign = necromunda()
    play(campaign, {"name": "Boss", "downed": 3, "big": 1})
    assert campaign.unit("Boss").exp == 8
    campaign.spend("Boss", "BS")
    boss = campaign.unit("Boss")
    assert (boss.stats["BS"], boss.exp, boss.cost) == ("3+", 2, 140)
    assert next(offer.price for offer in campaign.offers("Boss") if offer.name == "BS") == 8


def test_each_tally_s_xp():
    campaign = necromunda()
    play(campaign, {"name": "Boss", "serious": 1, "wrecks": 10}, {"name": "Grunt", "rallies": 1, "assists": 10})
    assert [campaign.unit(name).exp for name in ("Boss", "Grunt")] == [22, 12]
    refused(campaign, "limit.big", play, campaign, {"name": "Boss", "big": 1})


def test_rating_and_wealth():
    campaign = necromunda()
    campaign.equip("Reds", weapons=["Gun=30"])
    assert campaign.army("Reds").figures() == {"credits": 800, "rating": 170, "wealth": 1000, "stash": "Gun"}


PRICES = {"Wil Int": (3, 5), "Ld Cl": (4, 10), "I M": (5, 10), "WS BS": (6, 20), "S T": (8, 30), "W A": (12, 45)}


@pytest.mark.parametrize(
    ("stat", "xp", "cost"), [(stat, *two) for pair, two in PRICES.items() for stat in pair.split()]
)
@pytest.mark.parametrize(("tag", "rise"), [("Leader", 2), ("Juve", 0), ("Prospect", 0)])
def test_each_stat_s_price(stat, xp, cost, tag, rise):
    campaign = necromunda(fighter("Boss", tag, exp=50))
    campaign.spend("Boss", stat)
    boss, again = campaign.unit("Boss"), next(offer for offer in campaign.offers("Boss") if offer.name == stat)
    assert (50 - boss.exp, boss.cost - 50, [*moved(boss)], again.price) == (xp, cost, [stat], xp + rise)


@pytest.mark.parametrize(("stat", "most"), [("M", 2), ("S", 2), ("T", 2), ("W", 1), ("A", 1)])
def test_the_most_gain(stat, most):
    campaign = necromunda(fighter("Boss", "Leader", exp=99))
    for _ in range(most):
        campaign.spend("Boss", stat)
    refused(campaign, f"its most of +{most}", campaign.spend, "Boss", stat)


@pytest.mark.parametrize(
    ("offer", "xp", "cost"),
    [
        ("Random primary", 6, 20),
        ("Chosen primary", 9, 20),
        ("Random secondary", 9, 35),
        ("Chosen secondary", 12, 35),
        ("Any", 15, 50),
    ],
)
def test_each_skill_s_price(offer, xp, cost):
    campaign = necromunda(fighter("Boss", "Leader", exp=xp))
    campaign.spend("Boss", f"{offer} skill", picks=["Dodge"])
    boss = campaign.unit("Boss")
    assert (boss.exp, boss.cost - 50, boss.traits) == (0, cost, ("Leader", "Skill: Dodge"))


def test_a_ganger_has_one_offer_and_can_rise_to_be_a_champion():
    campaign = necromunda(fighter("Grunt", "Ganger", exp=18))
    assert [offer.name for offer in campaign.offers("Grunt") if not offer.refusal] == ["Advance"]
    campaign.spend("Grunt", "Advance", dice=[2], picks=["Dodge"])
    refused(campaign, "only a Ganger", campaign.spend, "Grunt", "Advance")
    campaign.spend("Grunt", "Champion")
    grunt = campaign.unit("Grunt")
    assert (grunt.exp, grunt.cost, grunt.traits) == (0, 50 + 20 + 40, ("Skill: Dodge", "Champion"))


ADVANCES = {
    (3, 4): ("WS BS", 20),
    (5, 6): ("S T", 30),
    (7,): ("M I", 10),
    (8, 9): ("Wil Int", 5),
    (10, 11): ("Ld Cl", 10),
}


@pytest.mark.parametrize(
    ("roll", "stat", "cost"),
    [(roll, stat, cost) for rolls, (pair, cost) in ADVANCES.items() for roll in rolls for stat in pair.split()],
)
def test_a_ganger_s_advances(roll, stat, cost):
    campaign = necromunda(fighter("Grunt", "Ganger", exp=6))
    campaign.spend("Grunt", "Advance")
    campaign.roll("Grunt", "advance", roll, picks=[stat])
    grunt = campaign.unit("Grunt")
    assert (grunt.exp, [*moved(grunt)], grunt.cost - 50) == (0, [stat], cost)


def test_with_both_stats_at_their_most_it_counts_as_12():
    campaign = necromunda(fighter("Grunt", "Ganger", exp=30))
    for stat in "SSTT":
        campaign.spend("Grunt", "Advance", dice=[5], picks=[stat])
    campaign.spend("Grunt", "Advance", dice=[6], picks=["Dodge"])
    assert (campaign.unit("Grunt").traits, campaign.unit("Grunt").cost) == (
        ("Specialist", "Skill: Dodge"),
        50 + 120 + 20,
    )


@pytest.mark.parametrize(
    ("dice", "stats", "misses", "exp"),
    [
        ((11, 3), {}, 0, 4),
        ((12,), {"Cl": "6+"}, 0, 1),
        *(((roll,), {}, 0, 1) for roll in (13, 15, 26, 31, 36, 41, 42)),
        ((43,), {"Ld": "8+", "Cl": "8+"}, 0, 1),
        ((44,), {"BS": "5+"}, 1, 1),
        ((45,), {"WS": "5+"}, 1, 1),
        ((46,), {"M": '4"'}, 1, 1),
        ((51,), {"S": 2}, 1, 1),
        ((52,), {"T": 2}, 1, 1),
        ((53,), {"Int": "8+", "Wil": "8+"}, 1, 1),
        ((54, 2, 12, 12), {"Cl": "6+"}, 0, 1),
        ((54, 2, 42, 42), {"Ld": "8+"}, 0, 1),
    ],
)
def test_the_injuries_that_a_fighter_lives_with(dice, stats, misses, exp):
    boss = injured(*dice).unit("Boss")
    assert (moved(boss), boss.misses, boss.exp, boss.status) == (stats, misses, exp, "active")


def test_recovery_is_one_battle_however_many_injuries_call_for_it():
    assert injured(54, 2, 44, 45).unit("Boss").misses == 1


@pytest.mark.parametrize("roll", [15, 54, 55, 61, 66])
def test_more_rolls_are_made_again_on_some_results(roll):
    campaign = necromunda()
    play(campaign, out_of_action("Boss"))
    refused(campaign, "rolled again", campaign.roll, "Boss", "injury", 54, 1, roll)


def test_an_enmity_names_whom_and_a_captive_stays_out():
    assert "Enmity: Blues" in injured(14, picks=["Blues"]).unit("Boss").traits
    assert not injured(56).unit("Boss").fit


def test_a_doctor_is_paid_or_the_fighter_dies():
    saved = injured(61, 70, picks=["Doctor"])
    assert (saved.unit("Boss").status, saved.army("Reds").counters["credits"], len(tasks(saved, "note"))) == (
        "active",
        880,
        1,
    )
    assert injured(65, picks=["Dies"]).unit("Boss").status == "dead"
    poor = necromunda(fighter("Boss", "Leader", 950))
    play(poor, out_of_action("Boss"))
    refused(poor, "it takes 70 credits", poor.roll, "Boss", "injury", 61, 70, picks=["Doctor"])


def test_the_gear_of_the_dead_goes_to_the_stash_but_for_armour():
    campaign = injured(66, weapons=["Gun=15"], equipment=["Mesh armour=15", "Rope=5"])
    reds = campaign.army("Reds")
    assert ([(item.name, item.cost) for item in reds.stash], reds.rating) == ([("Gun", 15), ("Rope", 5)], 0)
    assert reds.computed["wealth"] == 950 + 20
    campaign.roll("Boss", "injury", 22, amends=len(campaign))
    assert (campaign.army("Reds").stash, campaign.unit("Boss").cost) == ((), 50)


def test_a_territory_pays_whoever_held_it_and_goes_to_the_winner():
    campaign = necromunda()
    campaign.grant("Blues", "Slag Pits")
    play(campaign, winner="Reds", stakes=["Slag Pits"])
    assert tasks(campaign, "roll") == ["Blues rolls 2D6x10 for Slag Pits at Battle 1"]
    campaign.roll("Blues", "Slag Pits", 70)
    assert (campaign.army("Blues").counters["credits"], campaign.army("Reds").traits) == (940, ("Slag Pits",))


def test_the_demo_s_mistake_can_be_put_right():
    campaign = warledger_demo.build(rules="necromunda")
    (ref,) = campaign.refs(kind="purchase", unit="Sable")
    campaign.spend("Sable", "BS", amends=ref)
    assert (campaign.unit("Sable").stats["WS"], campaign.unit("Sable").stats["BS"], conflicts(campaign)) == (
        "4+",
        "3+",
        [],
    )
