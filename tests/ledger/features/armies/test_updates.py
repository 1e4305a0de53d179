"""Bringing an army up to date with a newer list."""

import pytest

import warledger
from kit import answered, campaign_of, earn, fight, figures, hero, refused, squad, stats, write
from scribing import model, roster, unit, weapon
from warledger import actions

FREE = {"gear.locked": False}
LORD, BIKES = model("Lord", points=90, inside=weapon("Axe")), unit("Bikes", model("Biker", 3, 20))


def host(*units):
    return write("host.ros", roster(*units))


def tactical(special):
    return unit("Squad", model("Marine", 5), weapon(special, 1, 5))


@pytest.fixture
def forty():
    campaign = warledger.create(rules="40k")
    campaign.enlist(host(LORD, BIKES, tactical("Flamer"), tactical("Melta")))
    lines = [{"name": "Lord", "wounds": 3}, {"name": "Squad (2)", "wounds": 2, "lost": {"Marine with Melta": 1}}]
    campaign.battle({"date": "2026-01-01", "guests": ["Orks"], "unit": lines})
    return campaign


def reds(*units):
    return {"name": "Reds", "unit": list(units)}


def test_it_shows_what_was_added_changed_and_dropped_and_careers_go_on(forty):
    before, newer = figures(forty.state()), host(LORD.replace("Axe", "Sword"), tactical("Melta"), model("Priest"))
    assert refused(forty, "already has", forty.enlist, newer).problems[0].option == "update"
    preview = forty.preview(actions.Enlist(newer, update=True))
    assert {one.unit.name: one.change for one in preview.units} == {
        "Lord": "changed",
        "Bikes": "dropped",
        "Squad": "dropped",
        "Squad (2)": "unchanged",  # The roster now calls it Squad, and its melta tells which it is.
        "Priest": "added",
    }
    receipt = forty.enlist(newer, update=True, expect=preview.receipt)
    assert receipt.summary == "Host brought up to date: 1 unit added, 1 unit changed and 2 units dropped"
    lord = forty.unit("Lord")
    assert (lord.wounds, lord.models[0].weapons, forty.unit("Squad (2)").wounds) == (3, ("Sword",), 2)
    assert forty.state().battles[0].units[0].unit.models[0].weapons == ("Axe",)
    assert not forty.enlist(newer, update=True).recorded
    forty.undo()
    assert figures(forty.state()) == before


def test_a_dropped_unit_comes_back_as_it_was_and_one_can_be_kept(forty):
    forty.enlist(host(tactical("Flamer")), update=True, keep=["Bikes"])
    assert [one.name for one in forty.state().units if not one.gone] == ["Bikes", "Squad"]
    forty.enlist(host(LORD, BIKES, tactical("Flamer")), update=True)
    assert (forty.unit("Lord").status, forty.unit("Lord").wounds) == ("active", 3)


def test_a_new_name_in_the_list_or_in_the_ledger_keeps_the_career(forty):
    forty.rename("Bikes", "Outriders")
    named = LORD.replace('type="model"', 'type="model" customName="Old Grey"')
    receipt = forty.enlist(host(named, BIKES, tactical("Flamer"), tactical("Melta")), update=True)
    assert (forty.unit("Old Grey").wounds, forty.unit("Outriders").status) == (3, "active")
    assert "taken to be that unit" in str(receipt.warnings)
    forty.enlist(host(model("King", points=120)), update=True, match={"Old Grey": "King"})
    assert (forty.unit("King").wounds, forty.unit("King").cost) == (3, 120)


def test_a_battle_can_be_corrected_after_one_of_its_kinds_of_model_has_gone(forty):
    forty.enlist(host(LORD, BIKES, tactical("Flamer"), unit("Squad", model("Marine", 6))), update=True)
    (report,) = forty.sheets(3)
    forty.amend(3, write("battle.toml", warledger.reports.to_toml(report).replace("wounds = 3", "wounds = 4")))
    assert (forty.unit("Lord").wounds, forty.unit("Squad (2)").casualties, forty.state().conflicts) == (4, 1, ())


def test_gains_and_purchases_stay_on_top_of_the_new_figures():
    campaign = campaign_of(hero(exp=13), settings=FREE)
    bought = campaign.spend("Hero", "CC").ref
    campaign.spend("Hero", "Helmet", points=4, kind="equipment")
    campaign.enlist(reds(hero(cost=40, stats={"CC": 14}, weapons=["Axe"])), update=True)
    now = campaign.unit("Hero")
    assert (now.stats["CC"], now.exp, now.cost, now.equipment) == (15, 2, 40, ("Helmet",))
    assert [step.value for step in campaign.why("Hero", "CC")] == [12, 13, 15]
    assert (
        campaign.why("Hero", "DEF")[-1].value
        == now.stats["DEF"]
        == campaign_of(hero(stats={"CC": 15})).unit("Hero").stats["DEF"]
    )
    campaign.undo(bought)
    assert campaign.unit("Hero").stats["CC"] == 14


def test_an_armys_own_export_changes_nothing(club):
    for army in club.state().armies:
        assert not club.enlist(club.army_sheet(army.id), update=True).recorded


def test_a_new_kind_of_model_has_its_troops_rank():
    campaign, bigger = campaign_of(squad(), settings=FREE), squad()
    earn(campaign, "Squad", 6)
    bigger["model"].append(bigger["model"][0] | {"name": "Gunner", "count": 1, "cost": 30})
    campaign.enlist(reds(bigger), update=True)
    troop = campaign.unit("Squad")
    assert (troop.cost, troop.rank, stats(troop.model("Gunner"))) == (170, "Experienced", (13, 13, 15, 24))
    assert "Gunner" in campaign.equip("Squad", model="Gunner", weapons=["Gun=3"]).changes[-1].model


def test_a_veterans_gear_and_cost_are_fixed_unless_that_is_waived():
    campaign, dearer = campaign_of(hero()), reds(hero(cost=50), hero("Recruit"))
    fight(campaign, "Hero")
    receipt = campaign.enlist(dearer, update=True)
    assert (campaign.unit("Hero").cost, "gear.locked" in receipt.warnings[0], campaign.unit("Recruit").cost) == (
        33,
        True,
        33,
    )
    campaign.enlist(dearer, update=True, waive="Agreed")
    assert (campaign.unit("Hero").cost, campaign.state().conflicts) == (50, ())


def test_one_who_has_exp_does_not_become_a_troop():
    campaign = campaign_of(hero(exp=3), settings=FREE)
    receipt = campaign.enlist(reds(squad("Hero")), update=True)
    assert (receipt.recorded, "its career is that of one model" in receipt.warnings[0]) == (False, True)


def test_a_unit_that_cannot_be_read_is_not_taken_for_dropped():
    campaign = campaign_of(hero(), squad())
    refused(campaign, "cost", campaign.enlist, reds(hero(cost="lots"), squad()), update=True)


def test_an_update_is_amended_like_any_enlistment(forty):
    ref = forty.enlist(host(LORD.replace("Axe", "Sword"), BIKES, model("Priest")), update=True).ref
    priest, (sheet,) = forty.unit("Priest").id, forty.sheets(ref)
    assert not forty.do(*forty.actions(ref), amends=ref).recorded
    forty.amend(ref, write("army.toml", warledger.reports.to_toml(sheet).replace("Sword", "Spear")))
    serving = {one.name: one.models[0].weapons for one in forty.state().units if not one.gone}
    assert (serving, forty.unit("Priest").id) == ({"Lord": ("Spear",), "Bikes": (), "Priest": ()}, priest)


def test_two_copies_that_import_one_list_agree_when_merged(forty):
    newer = host(
        LORD,
        unit("Bikes", model("Biker", 3, 20), model("Scout")),
        tactical("Flamer"),
        tactical("Melta"),
        model("Priest"),
    )
    ours, theirs = forty.copy("ours.jsonl"), forty.copy("theirs.jsonl")
    for copy in (ours, theirs):
        copy.enlist(newer, update=True)
    theirs.battle(
        {"date": "2026-02-01", "guests": ["Orks"], "unit": [{"name": "Bikes", "lost": {"Scout": 1}}, "Priest"]}
    )
    answered(ours.merge, "theirs.jsonl", confirm=True)
    assert figures(ours.state()) == figures(theirs.state())


def test_a_warband_pays_for_what_its_list_adds():
    campaign, line = (
        warledger.create(rules="mordheim"),
        dict.fromkeys(("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"), 3),
    )
    campaign.enlist(reds({"name": "Captain", "cost": 60, "stats": line}))
    gold = campaign.army("Reds").counters["gold"]
    campaign.enlist(reds({"name": "Captain", "cost": 70, "stats": line, "weapons": ["Sword=10"]}), update=True)
    assert campaign.army("Reds").counters["gold"] == gold - 10
