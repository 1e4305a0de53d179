"""The preset `crusade`, against the figures that it was written from."""

import pytest
from msgspec.structs import replace

import warledger_demo
from games import conflicts, crusade, crusader, due, play, tasks
from kit import refused

SCARS = ["Crippling Damage", "Battle-weary", "Fatigued", "Disgraced", "Mark of Shame", "Deep Scars"]


def honours(count):
    return [f"Honour: {number}" for number in range(count)]


def squad(**more):
    return crusader("Squad", count=5, **more)


def price(campaign, name, holder="Squad"):
    return next(offer.prices["requisition"] for offer in campaign.offers(holder) if offer.name == name)


def destroyed(campaign, *dice, picks=(), unit="Squad"):
    play(campaign, {"name": unit, "killed": True})
    campaign.roll(unit, "out-of-action", *dice, picks=picks)
    return campaign.unit(unit)


def test_the_worked_case():
    campaign = crusade(squad(exp=4, totals={"kills": 2}))
    play(campaign, {"name": "Squad", "kills": 4, "marked": 1})
    assert (campaign.unit("Squad").exp, campaign.unit("Squad").rank) == (10, "Blooded")
    assert tasks(campaign, "choice") == ["Squad can choose a name for its Honour, for Blooded"]
    campaign.choose("Squad", "Steady")
    campaign.grant("Squad", "Fatigued")
    assert (campaign.unit("Squad").computed, price(campaign, "Repair")) == ({"crusade-points": 0}, 2)


def test_supply_and_requisition():
    campaign = crusade(crusader("Host", 1000))
    refused(campaign, "limit.supply", campaign.enlist, {"name": "Reds", "unit": [crusader("More", 200)]})
    campaign.spend("Reds", "Increase Supply")
    campaign.enlist({"name": "Reds", "unit": [crusader("More", 200)]})
    for _ in range(6):
        play(campaign)
    assert [army.counters for army in campaign.state().armies] == [
        {"supply": 1200, "requisition": 10},
        {"supply": 1000, "requisition": 10},
    ]


@pytest.mark.parametrize(("exp", "rank"), [(6, "Blooded"), (16, "Battle-hardened"), (31, "Heroic"), (51, "Legendary")])
def test_each_rank_brings_an_honour(exp, rank):
    campaign = crusade(crusader("Cap", exp=exp - 1, traits=["Character"]))
    assert campaign.unit("Cap").rank != rank
    play(campaign, "Cap")
    assert (campaign.unit("Cap").rank, len(campaign.unit("Cap").choices)) == (rank, 1)


@pytest.mark.parametrize("tag", ["Epic Hero", "Fortification", "Swarm"])
def test_some_earn_no_xp_and_take_no_scars(tag):
    campaign = crusade(squad(traits=[tag]))
    play(campaign, {"name": "Squad", "kills": 3, "marked": 1, "killed": True})
    assert (campaign.unit("Squad").exp, due(campaign), campaign.unit("Squad").strength) == (0, [], 5)


def test_xp_stops_at_30_until_a_unit_is_made_legendary():
    campaign = crusade(squad(exp=29), crusader("Cap", exp=30, traits=["Character"]))
    refused(campaign, "at 30 XP", campaign.spend, "Squad", "Legendary Veterans")
    refused(campaign, "no Character", campaign.spend, "Cap", "Legendary Veterans")
    play(campaign, {"name": "Squad", "marked": 1}, "Cap")
    assert (campaign.unit("Squad").exp, campaign.unit("Cap").exp) == (30, 31)
    campaign.spend("Squad", "Legendary Veterans")
    play(campaign, "Squad")
    assert (campaign.unit("Squad").rank, campaign.army("Reds").counters["requisition"]) == ("Heroic", 4)


@pytest.mark.parametrize(
    ("tags", "held", "choices"), [([], 3, 0), (["Character"], 3, 1), (["Legendary Veterans"], 6, 0)]
)
def test_the_most_honours(tags, held, choices):
    campaign = crusade(squad(exp=15, traits=[*tags, *honours(held)]))
    play(campaign, "Squad")
    assert (len(campaign.unit("Squad").choices), conflicts(campaign)) == (choices, [])


def test_crusade_points_are_doubled_for_a_titan_and_summed_for_the_force():
    campaign = crusade(crusader("Titan", traits=["Titanic", *honours(2), "Disgraced"]), squad(traits=honours(1)))
    assert [one.computed["crusade-points"] for one in (campaign.unit("Titan"), campaign.army("Reds"))] == [3, 4]


@pytest.mark.parametrize(("scar", "move", "control"), [("Crippling Damage", '5"', 2), ("Fatigued", '6"', 1)])
def test_a_scar_lasts_until_it_is_repaired(scar, move, control):
    campaign = crusade()
    stats = destroyed(campaign, 1, picks=["Scar", scar]).stats
    campaign.spend("Squad", "Repair")
    assert (stats["M"], stats["OC"], campaign.unit("Squad").stats["M"], campaign.unit("Squad").traits) == (
        move,
        control,
        '6"',
        (),
    )


def test_a_scar_is_one_that_it_lacks_and_with_three_it_must_be_the_blow():
    campaign = crusade(squad(traits=[*SCARS[:2], *honours(1)]))
    play(campaign, {"name": "Squad", "killed": True})
    for scar in (SCARS[0], "Battle Scar"):
        refused(
            campaign,
            "the pick is Fatigued, Disgraced",
            campaign.roll,
            "Squad",
            "out-of-action",
            1,
            picks=["Scar", scar],
        )
    campaign.roll("Squad", "out-of-action", 1, picks=["Scar", "Fatigued"])
    play(campaign, {"name": "Squad", "killed": True})
    refused(campaign, "the pick is Blow", campaign.roll, "Squad", "out-of-action", 1, picks=["Scar", "Deep Scars"])
    campaign.roll("Squad", "out-of-action", 1, picks=["Blow"])
    assert (campaign.unit("Squad").traits, campaign.unit("Squad").status) == (tuple(SCARS[:3]), "active")


@pytest.mark.parametrize("unit", ["Cap", "Squad"])
def test_a_blow_ends_a_career_that_has_no_honour(unit):
    assert (destroyed(crusade(), 2, unit=unit).gone, destroyed(crusade(), 1, picks=["Blow"], unit=unit).gone) == (
        False,
        True,
    )


def test_one_unit_of_a_force_is_marked_and_none_in_disgrace():
    campaign = crusade(crusader("Cap"), squad(traits=["Mark of Shame"]), crusader("Tank"))
    refused(campaign, "limit.marked", play, campaign, {"name": "Squad", "marked": 1})
    refused(campaign, "tally.marked", play, campaign, {"name": "Cap", "marked": 1}, {"name": "Tank", "marked": 1})


@pytest.mark.parametrize(
    ("held", "repair", "recruits"), [(0, 1, 1), (1, 2, 2), (2, 3, 2), (3, 4, 3), (5, 5, 4), (6, 5, 4)]
)
def test_prices_by_honours(held, repair, recruits):
    campaign = crusade(squad(traits=["Legendary Veterans", "Fatigued", *honours(held)]))
    assert (price(campaign, "Repair"), price(campaign, "Fresh Recruits")) == (repair, recruits)


def test_each_enhancement_costs_more_whether_or_not_the_last_has_its_name():
    campaign = crusade(*(crusader(name, traits=["Character"]) for name in "ABCD"), squad())
    campaign.gain("Reds", "requisition", 5)
    paid = []
    for name, picks in zip("ABCD", (["Ring"], [], ["Cloak"], []), strict=True):
        paid.append(price(campaign, "Renowned Hero", name))
        campaign.spend(name, "Renowned Hero", picks=picks)
    assert (paid, campaign.army("Reds").counters["requisition"]) == ([1, 2, 3, 3], 1)
    refused(campaign, "it has no Character", campaign.spend, "Squad", "Renowned Hero")


@pytest.mark.parametrize(
    ("offer", "act"),
    [
        ("Fresh Recruits", lambda club: club.hire("Squad", 2)),
        ("Rearm", lambda club: club.equip("Squad", weapons=["Gun=5"])),
    ],
)
def test_a_requisition_allows_one_hiring_or_one_refit(offer, act):
    campaign = crusade()
    refused(campaign, offer, act, campaign)
    campaign.spend("Squad", offer)
    act(campaign)
    assert (campaign.unit("Squad").cost > 100, campaign.unit("Squad").traits) == (True, ())
    refused(campaign, offer, act, campaign)


def test_a_newer_list_is_no_way_round_a_requisition():
    campaign = crusade(squad())
    larger = {"name": "Reds", "unit": [crusader("Squad", 200, 10)]}
    assert "first spend on Fresh Recruits" in campaign.enlist(larger, update=True).warnings[0]
    campaign.enlist({"name": "Reds", "unit": [crusader("Squad", 110, 5)]}, update=True)
    assert (campaign.unit("Squad").strength, campaign.unit("Squad").cost) == (5, 110)
    campaign.spend("Squad", "Fresh Recruits")
    campaign.enlist(larger, update=True)
    assert (campaign.unit("Squad").strength, campaign.unit("Squad").traits) == (10, ())


def test_hiring_into_a_unit_that_is_priced_as_a_whole_asks_for_the_points():
    campaign = crusade(crusader("Squad", 0, 5, extra_cost=80))
    campaign.spend("Squad", "Fresh Recruits")
    refused(campaign, "How many points do 5 more of Trooper add?", campaign.hire, "Squad", 5)
    campaign.hire("Squad", 5, points=90)
    assert campaign.unit("Squad").cost == 170


def test_the_demo_s_mistake_can_be_put_right():
    campaign = warledger_demo.build(rules="crusade")
    battle = next(battle for battle in campaign.state().battles if battle.name == "Glass Delta")
    (report,), right = campaign.sheets(battle.ref), {"Wardens": {"marked": 1}, "Marshal Orrin": {"kills": 4}}
    lines = tuple(replace(line, tallies=right.get(line.name, line.tallies)) for line in report.units)
    assert [campaign.unit(name).exp for name in right] == [8, 8]
    campaign.amend(battle.ref, replace(report, units=lines), confirm=True)
    assert [campaign.unit(name).exp for name in right] == [7, 9]
