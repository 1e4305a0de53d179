"""Counters, with figures from Rust Town's rules."""

import pytest

from games import after_the_sump, conflicts, due, play, rust_town, scrap, trail
from kit import refused

STATS = {"Move": 4, "Aim": 3, "Grit": 3, "Hits": 1}


def recruit(campaign, name="Tick", cost=10, **more):
    return campaign.enlist({"name": "Rats", "unit": [{"name": name, "cost": cost, "stats": STATS, **more}]})


def table(*rows, **more):
    """A D6 table on which each number up to the last of these rows has its own."""
    numbered = [{"roll": number, **row} for number, row in enumerate(rows, 1)]
    return {"dice": "D6", "rows": [*numbered, {"roll": f"{len(rows) + 1}+"}], **more}


def test_a_counter_that_pays_is_charged_for_enlisting_hiring_and_equipment():
    campaign = rust_town()
    campaign.hire("Scrappers", 2)
    campaign.equip("Scrappers", weapons=["Pipe=3"])
    campaign.equip("Rats", equipment=["Rope=2"])
    assert [change for change, _ in trail(campaign, "Rats", "scrap")] == [300, -60, -80, -40, -18, -2]
    refused(campaign, "it takes 101 scrap, and Rats has 100", recruit, campaign, cost=101)
    refused(campaign, "counter.scrap", campaign.hire, "Scrappers", 5)
    refused(campaign, "counter.scrap", campaign.pay, "Rats", "scrap", 101)
    campaign.pay("Rats", "scrap", 100)
    assert scrap(campaign, "Rats") == 0


def test_equipment_is_paid_back_only_before_a_first_battle():
    campaign = rust_town()
    campaign.equip("Nix", weapons=["Pipe=3", "Gun=10"])
    campaign.equip("Nix", remove=["Pipe"])
    play(campaign, "Nix")
    receipt = campaign.equip("Nix", remove=["Gun"])
    assert (scrap(campaign, "Rats"), campaign.unit("Nix").cost) == (150, 60)
    assert "Nothing is paid back" in receipt.warnings[0]


def test_a_counter_earns_by_participation_victory_and_wounds_and_loses_what_passes_its_most():
    campaign = rust_town(
        counter={"fame": {"participation": 1, "victory": 2, "most": 4}, "kills": {"of": "unit", "wound": 1}}
    )
    for _ in range(2):
        play(campaign, {"name": "Nix", "wounds": 2}, "Scrappers", winner="Rats")
    assert trail(campaign, "Rats", "fame") == [(0, 0), (1, 1), (2, 3), (1, 4), (0, 4)]
    assert "+2 lost" in campaign.why("Rats", "fame")[-1].text
    assert campaign.army("Crows").counters["fame"] == 2
    assert [campaign.unit(name).counters for name in ("Nix", "Scrappers")] == [{"kills": 4}, {"kills": 0}]


def test_a_counter_may_go_down_to_its_least_and_an_effect_stops_there():
    campaign = rust_town(counter={"favour": {"least": -5}}, table={"luck": table({"gains": {"favour": "-D6"}})})
    campaign.pay("Rats", "favour", 3)
    refused(campaign, "counter.favour", campaign.pay, "Rats", "favour", 3)
    campaign.roll("Nix", "luck", 1, 4)
    assert (trail(campaign, "Rats", "favour"), conflicts(campaign)) == ([(0, 0), (-3, -3), (-2, -5)], [])


@pytest.mark.parametrize(
    "gains",
    [
        {"gains": {"Rats": {"scrap": 30}, "Nix": {"exp": 2}}},
        {"gain": [{"army": "Rats", "Scrap": "30"}, {"unit": "Nix", "XP": 2}]},
        {"unit": [{"name": "Nix", "gains": {"exp": 2, "scrap": 30}}]},
        {"gains": {"Rats": {"scrap": 30, "exp": 2}}},
    ],
)
def test_a_report_carries_gains_for_an_army_or_a_unit(gains):
    campaign = rust_town()
    ref = play(campaign, "Nix", **gains).ref
    assert (scrap(campaign, "Rats"), campaign.unit("Nix").exp, due(campaign)) == (190, 3, [("Nix", "advance")])
    assert not campaign.amend(ref, *campaign.sheets(ref)).recorded
    refused(campaign, "Vex was not in this battle", play, campaign, "Nix", gains={"Vex": {"exp": 1}})
    refused(campaign, 'no counter is called "gold"', play, campaign, "Nix", gains={"Rats": {"gold": 1}})


def test_a_unit_misses_that_many_of_its_own_armys_battles():
    campaign = after_the_sump()
    campaign.roll("Vex", "injury", 31, 6)
    campaign.battle({"date": "2026-03-10", "unit": ["Nix"], "guests": ["Visitors"]})
    assert campaign.unit("Vex").misses == 2
    assert [unit.name for unit in campaign.muster("Crows").units] == ["Pickers"]
    for left in (2, 1):
        refused(campaign, f"must miss {left}", play, campaign, "Vex")
        play(campaign, "Pickers")
    play(campaign, "Vex")
    assert trail(campaign, "Vex", "misses") == [(2, 2), (-1, 1), (-1, 0)]


def test_starting_exp_does_not_stop_a_refund_before_the_first_battle():
    campaign = rust_town()
    recruit(campaign, exp=5)
    campaign.equip("Tick", weapons=["Gun=9"])
    assert (campaign.equip("Tick", remove=["Gun"]).warnings, scrap(campaign, "Rats")) == ((), 150)


def test_a_counter_that_is_swapped_for_one_just_like_it_is_renamed_and_any_other_goes_with_a_warning():
    campaign = rust_town(counter={"fame": {"start": 1}})
    campaign.gain("Rats", "fame", 4)
    assert not campaign.set_rules({"counter.fame": "none", "counter.renown.start": 1}).warnings
    assert campaign.army("Rats").counters["renown"] == 5
    assert "renown" in campaign.set_rules({"counter.renown": "none"}).warnings[0]


def test_a_battle_shows_all_the_exp_that_it_gave():
    campaign = rust_town(trait={"Boss": {"each-win": {"exp": 1}}})
    campaign.grant("Nix", "Boss")
    play(campaign, {"name": "Nix", "gains": {"exp": 2}}, winner="Rats")
    assert campaign.state().battles[0].units[0].exp == 5
