"""Any game can mix the mechanisms: a squad that buys, a hero with ranks, a death that both rolls and costs."""

import pytest

import warledger
from games import conflicts, due, play, trail
from kit import in_format, refused
from warledger import reports, views

STATS = {"Aim": 3, "Grit": 3, "Hits": 1}
BASE = {
    "name": "Mixed",
    "stats": {"Aim": {}, "Grit": {}, "Hits": {"wounds": True}},
    "exp": {"participation": 1, "wound": 1},
}
SHOP = {"item": 2, "slots": {"equipment": 1}, "stat": {"Aim": {"exp": 3, "cap": 4}}}
RANKS = {
    "Rookie": {"exp": 0},
    "Regular": {"exp": 5, "stats": {"Grit": 1}, "cost": 10},
    "Legend": {"exp": 9, "for": ["individual"], "stats": {"Aim": 1}},
}
HURT = {
    "dice": "D2",
    "when": "killed",
    "rows": [{"roll": "1", "name": "Limp", "stats": {"Grit": -1}}, {"roll": "2", "name": "Fit"}],
}


def campaign_under(hero=(), squad=(), **tables):
    """Reds have a Hero who costs 50, and a Squad of three Troopers and a Leader with Aim 4, which costs 50 too."""
    campaign = warledger.create(rules=BASE | tables)
    models = [
        {"name": "Trooper", "count": 3, "cost": 10, "stats": STATS},
        {"name": "Leader", "cost": 20, "stats": STATS | {"Aim": 4}},
    ]
    units = [
        {"name": "Hero", "cost": 50, "stats": STATS, **dict(hero)},
        {"name": "Squad", "model": models, **dict(squad)},
    ]
    campaign.enlist({"name": "Reds", "unit": units})
    campaign.enlist({"name": "Blues"})
    return campaign


def aims(campaign):
    return [model.stats["Aim"] for model in campaign.unit("Squad").models]


def rule_ids(campaign):
    return {rule.id for rule in reports.rulebook(campaign.state().rules)}


def test_a_squad_buys_in_a_game_with_no_troop_ranks_and_pays_once_for_every_model():
    campaign = campaign_under(buy=SHOP, squad={"exp": 7})
    receipt = campaign.spend("Squad", "Aim")
    assert (campaign.unit("Squad").exp, aims(campaign)) == (4, [4, 4])
    assert receipt.warnings == ("Squad, Leader: Aim (+1 lost to the cap of 4)",)
    refused(campaign, "its cap is 4 (buy.stat)", campaign.spend, "Squad", "Aim")
    campaign.undo()
    assert (campaign.unit("Squad").exp, aims(campaign)) == (7, [3, 4])
    assert "troop.no-spending" not in rule_ids(campaign)
    assert views.can_spend(campaign.state().rules, campaign.unit("Squad"))


def test_a_squad_s_purchase_in_an_old_line_is_still_a_conflict():
    campaign = campaign_under(buy=SHOP, squad={"exp": 7}).copy("club.jsonl")
    campaign.spend("Squad", "Aim")
    old = in_format(2, campaign)
    assert (aims(old), [conflict.rule for conflict in old.state().conflicts]) == ([3, 4], ["troop.no-spending"])


def test_each_model_of_a_squad_gets_the_equipment_that_it_buys_and_the_slots_hold():
    campaign = campaign_under(buy=SHOP, squad={"exp": 9})
    campaign.spend("Squad", "Scope", points=2, kind="equipment")
    squad = campaign.unit("Squad")
    assert (squad.exp, squad.cost, [model.equipment for model in squad.models]) == (5, 50, [("Scope",), ("Scope",)])
    refused(campaign, "buy.slots", campaign.spend, "Squad", "Mask", points=1, kind="equipment")


def test_a_squad_s_purchase_is_judged_by_the_living_models_that_could_take_it():
    campaign = campaign_under(buy=SHOP, troop={"losses": "stay"}, squad={"exp": 9})
    campaign.ruling("Squad", "Aim", 1, "Sharp", model="Trooper")
    campaign.ruling("Squad", "Aim", -2, "Blunt", model="Leader")
    assert [(offer.result, offer.refusal) for offer in campaign.offers("Squad")] == [("2 → 3", "")]
    play(campaign, {"name": "Squad", "lost": {"Leader": 1}})
    refused(campaign, "its cap is 4", campaign.spend, "Squad", "Aim")


def test_a_squad_buys_a_stat_that_only_its_leader_has():
    models = [
        {"name": "Trooper", "count": 3, "cost": 10, "stats": STATS | {"Aim": "-"}},
        {"name": "Leader", "cost": 20, "stats": STATS},
    ]
    campaign = campaign_under(buy=SHOP, squad={"exp": 3, "model": models})
    campaign.spend("Squad", "Aim")
    assert aims(campaign) == [None, 4]


def test_slots_are_each_model_s_and_an_item_goes_only_to_those_that_lack_it():
    campaign = campaign_under(buy=SHOP | {"slots": {"equipment": 2}}, squad={"exp": 9})
    campaign.equip("Squad", model="Trooper", equipment=["Mask=1"])
    campaign.equip("Squad", model="Leader", equipment=["Flag=1", "Scope=1"])
    campaign.spend("Squad", "Scope", points=1, kind="equipment")
    assert [model.equipment for model in campaign.unit("Squad").models] == [("Mask", "Scope"), ("Flag", "Scope")]
    refused(campaign, "already has Scope", campaign.spend, "Squad", "Scope", points=1, kind="equipment")


def test_a_squad_s_purchase_is_amended_and_a_correction_can_leave_it_unpaid():
    campaign = campaign_under(buy={"stat": {"Aim": {"exp": 3}, "Grit": {"exp": 2}}})
    battle = play(campaign, {"name": "Squad", "wounds": 2}).ref
    bought = campaign.spend("Squad", "Aim").ref
    campaign.spend("Squad", "Grit", amends=bought)
    assert (aims(campaign), campaign.unit("Squad").stats["Grit"], campaign.unit("Squad").exp) == ([3, 4], 4, 1)
    campaign.undo(battle, confirm=True)
    assert conflicts(campaign) == [(bought, "overdrawn")]


def test_buy_for_says_who_spends_whatever_ranks_there_are():
    ladder = {"rank": {"Green": {"exp": 0}, "Old": {"exp": 8, "bonus": {"Grit": 1}}}}
    campaign = campaign_under(buy=SHOP, troop=ladder, squad={"exp": 6}, hero={"exp": 6})
    refused(campaign, "troop.no-spending", campaign.spend, "Squad", "Aim")
    campaign.set_rules({"buy.for": ["troop"]})
    campaign.spend("Squad", "Aim")
    refused(campaign, "Exp is spent only by troops (buy.for)", campaign.spend, "Hero", "Aim")
    assert "buy.for" in rule_ids(campaign)
    # A troop's own ranks go by the Exp that it has, so 6 - 3 + 4 is short of 8.
    campaign.gain("Squad", "exp", 4)
    assert campaign.unit("Squad").rank == "Green"


def test_a_hero_rises_by_all_the_exp_that_it_has_earned_spent_or_not():
    campaign = campaign_under(buy=SHOP, rank=RANKS)
    assert (campaign.unit("Hero").rank, campaign.unit("Hero").next_rank_exp) == ("Rookie", 5)
    play(campaign, {"name": "Hero", "wounds": 3})
    campaign.spend("Hero", "Aim")
    play(campaign, "Hero")
    hero = campaign.unit("Hero")
    assert (hero.exp, hero.rank, hero.stats["Grit"], hero.cost, hero.next_rank) == (2, "Regular", 4, 60, "Legend")
    assert [(step.rule, step.change) for step in campaign.why("Hero", "cost")][1:] == [("rank.Regular", 10)]
    assert "rank.Regular" in rule_ids(campaign)
    campaign.undo()
    assert (campaign.unit("Hero").rank, campaign.unit("Hero").cost) == ("Rookie", 50)


def test_a_rank_is_only_for_its_kinds_and_its_cost_is_for_each_model():
    campaign = campaign_under(rank=RANKS)
    campaign.gain("Reds", "exp", 9)
    hero, squad = campaign.unit("Hero"), campaign.unit("Squad")
    assert (hero.rank, hero.stats["Aim"]) == ("Legend", 4)
    assert (squad.rank, squad.next_rank, squad.cost, aims(campaign)) == ("Regular", None, 90, [3, 4])


def test_starting_exp_gives_a_rank_s_name_and_no_effects():
    campaign = campaign_under(rank=RANKS, hero={"exp": 5}, squad={"exp": 5})
    assert [(unit.rank, unit.stats["Grit"], unit.cost) for unit in campaign.state().units] == [("Regular", 3, 50)] * 2


def test_a_ladder_need_not_begin_at_no_exp():
    campaign = campaign_under(rank={"Regular": RANKS["Regular"]})
    assert (campaign.unit("Hero").rank, campaign.unit("Hero").next_rank) == (None, "Regular")
    play(campaign, {"name": "Hero", "wounds": 4})
    assert (campaign.unit("Hero").rank, campaign.unit("Hero").stats["Grit"]) == ("Regular", 4)


def test_a_ranked_hero_shows_its_deaths_too():
    campaign = campaign_under(rank=RANKS, cost={"death": 10})
    play(campaign, {"name": "Hero", "killed": True})
    assert {"rank": "Rookie", "deaths": 1, "cost": 55}.items() <= campaign.unit("Hero").figures().items()
    assert campaign.unit("Hero").standing == "Rookie, 1 death"


def test_an_export_keeps_a_rank_and_gives_none_of_it_twice_even_after_exp_was_lost():
    campaign = campaign_under(rank=RANKS)
    campaign.gain("Reds", "exp", 5)
    campaign.ruling("Hero", "exp", -2, "A penalty")
    elsewhere = warledger.create(rules=BASE | {"rank": RANKS})
    elsewhere.enlist(campaign.army_sheet("Reds"))
    elsewhere.gain("Reds", "exp", 2)
    found = [(unit.rank, unit.stats["Grit"], unit.cost) for unit in elsewhere.state().units]
    assert found == [("Regular", 4, 60), ("Regular", 4, 90)]


def test_a_promoted_model_takes_its_place_on_the_individuals_ladder_and_gains_nothing_twice():
    campaign = campaign_under(rank=RANKS, troop={"refill": 2, "lone-survivor": True})
    play(campaign, {"name": "Squad", "wounds": 5, "lost": {"Trooper": 3}})
    campaign.promote("Squad", name="Last")
    last = campaign.unit("Last")
    assert (last.rank, last.stats["Grit"], last.cost, last.exp) == ("Regular", 4, 30, 6)
    campaign.gain("Last", "exp", 3)
    last = campaign.unit("Last")
    assert (last.rank, last.stats["Grit"], last.stats["Aim"], last.cost) == ("Legend", 4, 5, 30)


def test_a_promoted_model_keeps_the_count_of_what_its_troop_spent():
    campaign = campaign_under(
        rank=RANKS, buy={"stat": {"Grit": {"exp": 3}}}, troop={"refill": 2, "lone-survivor": True}
    )
    play(campaign, {"name": "Squad", "wounds": 5})
    campaign.spend("Squad", "Grit")
    play(campaign, {"name": "Squad", "lost": {"Trooper": 3}})
    campaign.promote("Squad", name="Last")
    campaign.gain("Last", "exp", 2)
    assert (campaign.unit("Last").exp, campaign.unit("Last").rank) == (6 - 3 + 1 + 2, "Legend")


def test_a_last_model_is_ranked_by_the_exp_that_it_keeps():
    of_troops = {"refill": 2, "lone-survivor": True, "rank": {"Green": {"exp": 0}, "Old": {"exp": 8}}}
    campaign = campaign_under(rank={"Regular": RANKS["Regular"] | {"for": ["individual"]}}, troop=of_troops)
    play(campaign, {"name": "Squad", "wounds": 8, "lost": {"Trooper": 3}})
    campaign.promote("Squad", name="Last")
    assert (campaign.unit("Last").exp, campaign.unit("Last").rank) == (1, None)
    campaign.gain("Last", "exp", 4)
    assert (campaign.unit("Last").rank, campaign.unit("Last").cost) == ("Regular", 30)


def test_a_cap_on_a_roll_is_refused_since_it_would_do_nothing():
    stats = BASE["stats"] | {"Save": {"roll": True}}
    with pytest.raises(warledger.InputError, match=r"buy\.stat\.Save\.cap: a roll has no cap.*stats\.Save\.least"):
        warledger.create(rules=BASE | {"stats": stats, "buy": {"stat": {"Save": {"exp": 1, "cap": 4}}}})


def test_a_death_both_rolls_and_costs():
    campaign = campaign_under(cost={"death": 20}, table={"hurt": HURT})
    play(campaign, {"name": "Hero", "killed": True})
    assert due(campaign) == [("Hero", "hurt")]
    campaign.roll("Hero", "hurt", [1])
    assert trail(campaign, "Hero", "cost") == [(50, 50), (10, 60)]
    assert campaign.why("Hero", "cost")[-1].text == "Out of action at Battle 1 (+20%)"
    assert (campaign.unit("Hero").deaths, campaign.unit("Hero").stats["Grit"]) == (1, 2)


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        ({"rank": {"Old": {"exp": 3, "stats": {"Aym": 1}}}}, 'rank.Old.stats: no stat is called "Aym"'),
        ({"rank": {"A": {"exp": 3}, "B": {"exp": 3, "for": ["troop"]}}}, "rank.B.exp: A begins at 3 Exp too"),
        (
            {"rank": {"Old": {"exp": 3}}, "troop": {"rank": {"Green": {"exp": 0}}}},
            "rank.Old.for: troops have troop.rank",
        ),
    ],
)
def test_ranks_that_make_no_sense_are_refused_with_their_key(tables, said):
    with pytest.raises(warledger.InputError) as caught:
        warledger.create(rules=BASE | tables)
    assert said in str(caught.value)
