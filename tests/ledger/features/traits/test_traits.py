"""Traits, with figures from Rust Town's rules."""

import pytest

from games import play, rust_town, scrap, trail
from kit import refused

STATS = {"Move": 4, "Aim": 3, "Grit": 3, "Hits": 1}


def recruit(campaign, name="Tick", cost=10, **more):
    return campaign.enlist({"name": "Rats", "unit": [{"name": name, "cost": cost, "stats": STATS, **more}]})


def table(*rows, **more):
    """A D6 table on which each number up to the last of these rows has its own."""
    numbered = [{"roll": number, **row} for number, row in enumerate(rows, 1)]
    return {"dice": "D6", "rows": [*numbered, {"roll": f"{len(rows) + 1}+"}], **more}


def test_a_trait_lasts_while_it_is_held_and_gives_back_only_what_it_gave():
    campaign = rust_town()
    for _ in range(2):
        campaign.grant("Vex", "dead eye")
    assert (trail(campaign, "Vex", "Aim"), campaign.unit("Vex").cost) == ([(4, 4), (1, 5), (0, 5)], 90)
    assert "+1 lost: Aim is at its most of 5" in campaign.why("Vex", "Aim")[-1].text
    campaign.set_rules({"trait.Dead Eye.cost": 99})
    campaign.revoke("Vex", "Dead Eye")
    assert (campaign.unit("Vex").stats["Aim"], campaign.unit("Vex").cost) == (5, 80)
    campaign.revoke("Vex", "Dead Eye")
    assert (campaign.unit("Vex").stats["Aim"], campaign.unit("Vex").cost, campaign.unit("Vex").traits) == (4, 70, ())
    refused(campaign, "no trait of Vex", campaign.revoke, "Vex", "Dead Eye")


def test_a_trait_takes_every_effect_and_what_came_with_it_goes_with_it():
    madness = {
        "gains": {"exp": 1},
        "trait": "Limp",
        "then": "rest",
        "choose": {"Tough": {"stats": {"Grit": 2}}, "Calm": {}},
    }
    campaign = rust_town(trait={"Madness": madness})
    refused(campaign, "it needs a pick of Tough or Calm", campaign.grant, "Nix", "Madness")
    campaign.grant("Nix", "Madness", dice=[5], picks=["tough"])
    nix = campaign.unit("Nix")
    assert (nix.traits, nix.stats["Move"], nix.stats["Grit"], nix.exp, nix.misses) == (("Madness", "Limp"), 3, 5, 1, 2)
    campaign.revoke("Nix", "Madness")
    nix = campaign.unit("Nix")
    assert (nix.traits, nix.stats["Move"], nix.stats["Grit"], nix.cost, nix.exp) == ((), 4, 3, 60, 1)


def test_a_trait_is_a_units_or_an_armys_and_a_units_roll_may_win_its_army_one():
    campaign = rust_town(table={"luck": table({"trait": "Mine"}, {"trait": "Limp"})})
    refused(campaign, "Mine is an army's trait", campaign.grant, "Nix", "Mine")
    refused(campaign, "Limp is a unit's trait", campaign.grant, "Rats", "Limp")
    refused(campaign, "for a unit, not an army", campaign.roll, "Rats", "luck", 2)
    campaign.roll("Nix", "luck", 1)
    campaign.roll("Rats", "luck", 1)
    play(campaign)
    assert (campaign.army("Rats").traits, scrap(campaign, "Rats")) == (("Mine", "Mine"), 180)


def test_a_trait_may_raise_a_stats_most():
    campaign = rust_town(trait={"Keen": {"most": {"Aim": 6}}})
    for trait in ("Keen", "Dead Eye", "Dead Eye", "Dead Eye"):
        campaign.grant("Vex", trait)
    assert campaign.unit("Vex").stats["Aim"] == 6


@pytest.mark.parametrize("typed", [4, "4", "4+"])
def test_a_bonus_lowers_a_stat_that_is_a_roll(typed):
    campaign = rust_town(stats={"Save": {"roll": True, "least": 3}}, trait={"Plate": {"stats": {"Save": 1}}})
    recruit(campaign, stats=STATS | {"Save": typed})
    campaign.grant("Tick", "Plate")
    campaign.grant("Tick", "Plate")
    campaign.ruling("Tick", "Save", -2, "Rust")
    assert trail(campaign, "Tick", "Save") == [(None, "4+"), (-1, "3+"), (0, "3+"), (2, "5+")]


@pytest.mark.parametrize(("aim", "advances", "after"), [(4, 2, 5), (7, 0, 7)])
def test_revoking_a_penalty_keeps_to_the_most_unless_the_stat_was_past_it_before(aim, advances, after):
    campaign = rust_town(trait={"Squint": {"stats": {"Aim": -1}}})
    recruit(campaign, stats=STATS | {"Aim": aim})
    campaign.grant("Tick", "Squint")
    for _ in range(advances):
        campaign.grant("Tick", "Dead Eye")
    campaign.revoke("Tick", "Squint")
    assert campaign.unit("Tick").stats["Aim"] == after


def test_whether_a_trait_sidelines_follows_the_rules():
    campaign = rust_town()
    campaign.grant("Nix", "Limp")
    for value in (True, False):
        campaign.set_rules({"trait.Limp.sidelined": value})
        assert campaign.unit("Nix").fit != value
