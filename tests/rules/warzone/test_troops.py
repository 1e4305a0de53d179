import pytest

from kit import STATS, campaign_of, earn, fight, refused, squad, stats

LAST_TROOPER = {"Trooper": 3, "Sergeant": 1}


def test_troop_no_spending():
    campaign = campaign_of(squad(exp=5))
    refused(campaign, "troop.no-spending", campaign.spend, "Squad", "CC")


def test_troop_refill():
    campaign = campaign_of(squad())
    earn(campaign, "Squad", 2, lost={"Trooper": 3})
    troop = campaign.unit("Squad")
    assert (troop.status, [model.count for model in troop.models], troop.cost, troop.exp) == ("active", [4, 1], 140, 2)


def test_a_troop_with_nobody_alive_cannot_be_fielded_again():
    campaign = campaign_of(squad())
    fight(campaign, "Squad", lost={"Trooper": 4, "Sergeant": 1})
    assert campaign.unit("Squad").status == "wiped out"
    refused(campaign, "troop.refill", fight, campaign, "Squad")


def test_whether_a_sergeant_counts_as_alive_is_a_setting():
    campaign = campaign_of(squad(), settings={"troop.specialists-count": False})
    fight(campaign, "Squad", lost={"Trooper": 3})
    assert campaign.unit("Squad").status == "lone survivor"


@pytest.mark.parametrize(
    ("exp", "rank", "figures"),
    [
        (5, "Standard", (12, 12, 14, 3)),
        (6, "Experienced", (13, 13, 15, 3)),
        (10, "Experienced", (13, 13, 15, 3)),
        (11, "Veterans", (13, 13, 15, 3)),
        (15, "Veterans", (13, 13, 15, 3)),
        (16, "Champions", (14, 14, 16, 3)),
        (20, "Champions", (14, 14, 16, 3)),
        (21, "Legends", (14, 14, 16, 4)),
    ],
)
def test_troop_rank(exp, rank, figures):
    campaign = campaign_of(squad())
    earn(campaign, "Squad", exp)
    assert (campaign.unit("Squad").rank, stats(campaign.unit("Squad"), "CC MW LD AC")) == (rank, figures)


def test_veterans_who_chose_armour():
    campaign = campaign_of(squad())
    earn(campaign, "Squad", 11)
    campaign.choose("Squad", "A", "Stealth")
    assert (stats(campaign.unit("Squad")), campaign.unit("Squad").abilities) == ((13, 13, 15, 26), ("Stealth",))
    refused(campaign, "troop.rank", campaign.choose, "Squad", "ST")


def test_what_exceeds_a_cap_is_lost_and_a_dash_stays():
    campaign = campaign_of(squad(stats={"A": 29, "AC": 5, "MW": "-"}))
    earn(campaign, "Squad", 21)
    campaign.choose("Squad", "A", "Lucky Fate")
    trooper, sergeant = campaign.unit("Squad").models
    assert (stats(trooper, "A AC MW"), sergeant.stats["LD"]) == ((30, 5, None), 18)
    assert campaign.unit("Squad").exp == 21
    assert "+1 lost to the cap of 18" in campaign.why("Squad", "LD", model="Sergeant")[-1].text


def test_kenjutsu_is_for_mishima_only():
    others, mishima = campaign_of(squad(exp=11)), campaign_of(squad(exp=11), faction="Mishima")
    refused(others, "troop.rank", others.choose, "Squad", "Kenjutsu")
    assert mishima.choose("Squad", "Kenjutsu").recorded


def test_an_open_choice_warns_and_never_blocks_a_report():
    campaign = campaign_of(squad(exp=11))
    receipt = fight(campaign, "Squad")
    assert receipt.recorded
    assert "rank choice" in receipt.warnings[0]


@pytest.mark.parametrize(("total", "left"), [(5, 5), (15, 4), (16, 0), (18, 2), (30, 9)])
def test_troop_lone_survivor(total, left):
    campaign = campaign_of(squad())
    earn(campaign, "Squad", total, lost=LAST_TROOPER)
    refused(campaign, "troop.lone-survivor", fight, campaign, "Squad")
    reached = campaign.unit("Squad").stats
    campaign.promote("Squad", name="Last", weapons=["Handgun=7"])
    last = campaign.unit("Last")
    assert (last.kind, last.exp, last.cost, last.deaths, last.stats) == ("individual", left, 26 + 7, 0, reached)
    refused(campaign, "gear.locked", campaign.equip, "Last", weapons=["Knife=1"])
    refused(campaign, "troop.lone-survivor", fight, campaign, "Squad")


def test_a_survivor_has_its_own_model_s_cost_and_the_troop_s_powers_and_open_choices():
    campaign = campaign_of(squad(exp=11, choices=["Stealth"]))
    fight(campaign, "Squad", lost={"Trooper": 4})
    campaign.promote("Squad", name="Last")
    campaign.choose("Last", "ST")
    last = campaign.unit("Last")
    assert (last.cost, last.abilities, last.stats["ST"], last.stats["CC"]) == (36, ("Stealth",), 2, 15)


def test_only_a_lone_survivor_is_promoted():
    campaign = campaign_of(squad())
    fight(campaign, "Squad", lost={"Trooper": 3})
    refused(campaign, "troop.lone-survivor", campaign.promote, "Squad")


def test_a_troop_that_was_one_model_for_a_while_still_rises():
    def band(count):
        return {"name": "Band", "model": [{"name": "Man", "count": count, "cost": 10, "stats": STATS}]}

    campaign = campaign_of(band(3))
    for count in (1, 3):
        campaign.enlist({"name": "Reds", "unit": [band(count)]}, update=True)
    earn(campaign, "Band", 6)
    assert (campaign.unit("Band").rank, campaign.unit("Band").stats["CC"]) == ("Experienced", 13)


def test_an_open_choice_is_exported_under_its_rank_s_new_name():
    campaign = campaign_of(squad(exp=12))
    campaign.set_rules({"troop.rank.Veterans": "none", "troop.rank.Vets": {"exp": 11, "choose": {"A": 2, "ST": 2}}})
    campaign.choose("Squad", "Stealth", kind="power")
    campaign.enlist(campaign.army_sheet("Reds"), army="Greens")
    assert [(choice.rank, choice.kind) for choice in campaign.unit("Greens/Squad").choices] == [("Vets", "stat")]


def test_an_hsa_that_waited_for_its_rank_still_needs_a_slot():
    campaign = campaign_of(squad(exp=19))
    first = earn(campaign, "Squad", 2)
    campaign.choose("Squad", "Sniper", kind="hsa")
    earn(campaign, "Squad", 2)
    campaign.set_rules({"buy.slots.hsa": 0}, from_start=True, confirm=True)
    campaign.undo(first.ref, confirm=True)
    assert [conflict.kind for conflict in campaign.state().conflicts] == ["slots"]
