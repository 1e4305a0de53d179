"""A troop's dead leaving it, and new models joining."""

from games import after_the_sump, conflicts, out_of_action, play, rust_town, scrap, trail
from kit import campaign_of, refused, squad


def test_a_troops_dead_take_their_share_of_its_cost_and_a_hired_model_costs_what_each_does():
    campaign = after_the_sump()
    campaign.grant("Scrappers", "Dead Eye")
    campaign.ruling("Scrappers", "cost", 8, "A banner")
    play(campaign, {"name": "Scrappers", "lost": 1})
    campaign.roll("Scrappers", "casualty", 1, battle="Battle 2")
    assert campaign.unit("Scrappers").cost == (4 * 30 + 8) * 3 // 4
    campaign.hire("Scrappers")
    troop = campaign.unit("Scrappers")
    assert (troop.cost, troop.exp, troop.stats["Aim"], scrap(campaign, "Rats")) == (126, 4, 3, 150)
    assert trail(campaign, "Scrappers", "models") == [(4, 4), (-1, 3), (1, 4)]


def test_with_no_table_the_dead_leave_at_once_and_the_last_one_ends_the_troop():
    campaign = rust_town()
    campaign.set_rules({"table.casualty": "none"})
    play(campaign, {"name": "Pickers", "lost": 2})
    assert (campaign.unit("Pickers").status, campaign.unit("Pickers").cost, campaign.army("Crows").rating) == (
        "active",
        25,
        11,
    )
    ref = play(campaign, out_of_action("Pickers")).ref
    assert (campaign.unit("Pickers").status, campaign.unit("Pickers").cost, campaign.army("Crows").rating) == (
        "wiped out",
        0,
        5,
    )
    refused(campaign, "wiped out", campaign.hire, "Pickers")
    campaign.amend(ref, {"name": "Battle 2", "armies": ["Rats"], "unit": [out_of_action("Pickers") | {"wounds": 1}]})
    assert (campaign.unit("Pickers").status, conflicts(campaign)) == ("wiped out", [])


def test_only_a_troop_whose_losses_stay_hires():
    campaign = campaign_of(squad())
    refused(campaign, "back at full strength", campaign.hire, "Squad", model="Trooper")
    refused(campaign := rust_town(), "not a troop", campaign.hire, "Nix")
