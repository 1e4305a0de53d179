"""Unusual input, and unusual orders of ordinary actions."""

from unittest import mock

import pytest

import warledger
from kit import STATS, answered, campaign_of, earn, hero, refused, report, squad, write
from warledger import InputError, reports, views
from warledger._engine.projection import Projection


@pytest.mark.parametrize("winner", ["Reds", "draw"])
def test_a_sheet_whose_winner_lost_is_refused(winner):
    campaign = campaign_of(hero())
    sheet = f"Date,Battle,Army,Winner,Result\n2026-01-02,Ford,Reds,{winner},lost\n2026-01-02,Ford,Blues,,\n"
    refused(campaign, "Winner and Result columns disagree", campaign.battle, write("results.csv", sheet))


def test_an_army_called_drew_can_win():
    campaign = campaign_of(hero())
    campaign.enlist({"name": "Drew"})
    campaign.battle(write("results.csv", "Date,Army,Opponent,Winner\n2026-01-02,Reds,Drew,Drew\n"))
    assert campaign.state().battles[0].result == "Drew beat Reds"


@pytest.mark.parametrize("date", ["7 March 202", "7 March 20262026202", "77777777777777 March 2026"])
def test_a_mistyped_number_in_a_date_is_refused(date):
    campaign = campaign_of(hero())
    refused(campaign, "is not a date", campaign.battle, report(campaign, date=date))


def test_a_rule_s_key_that_is_not_text_is_refused():
    with pytest.raises(InputError):
        warledger.create(rules={"base": "warzone", 3: 4, "exp": {1: 2}})


def test_no_slots_at_all_is_in_the_rulebook():
    rules = campaign_of(hero(), settings={"buy.slots.hsa": 0}).state().rules
    assert "0 HSAs" in reports.rule(rules, "buy.slots").text


def test_an_army_s_trait_cannot_do_to_it_again_what_is_for_a_unit():
    with pytest.raises(InputError, match="only for a unit"):
        warledger.create(rules={"base": "warzone", "trait": {"Curse": {"of": "army", "again": {"stats": {"CC": 1}}}}})


def test_a_troop_that_was_one_model_for_a_while_still_rises():
    def band(count):
        return {"name": "Band", "model": [{"name": "Man", "count": count, "cost": 10, "stats": STATS}]}

    campaign = campaign_of(band(3))
    for count in (1, 3):
        campaign.enlist({"name": "Reds", "unit": [band(count)]}, update=True)
    earn(campaign, "Band", 6)
    assert (campaign.unit("Band").rank, campaign.unit("Band").stats["CC"]) == ("Experienced", 13)


def test_renaming_a_troop_never_gives_two_of_its_models_one_name():
    campaign = campaign_of(squad("Trooper"))
    campaign.rename("Trooper", "Sergeant", kind="unit")
    assert [model.name for model in campaign.unit("Sergeant").models] == ["Trooper", "Sergeant"]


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


def test_a_ruling_on_misses_is_not_for_one_model():
    campaign = campaign_of(squad())
    refused(campaign, "whole unit", campaign.ruling, "Squad", "misses", 1, "Late", model="Sergeant")


def test_a_half_is_not_compared_with_another_battle_of_its_entry():
    campaign = campaign_of(hero())
    campaign.battle([report(campaign, "Hero"), report(campaign, "Foe", date="2026-02-01")])
    state = campaign.state()
    draft = views.ReportDraft.of(state, campaign.sheets(state.battles[1].ref)[1], amends=None)
    refused(campaign, "along with other battles", draft.half, campaign, state.battles[1], [state.army("Reds").id])


def test_an_item_is_known_by_its_alias_on_a_card():
    campaign = campaign_of(hero(weapons=["BP"]))
    campaign.import_catalogue({"weapon": [{"name": "Bolt Pistol", "cost": 2, "range": "12", "aliases": ["BP"]}]})
    assert "Range 12" in reports.cards(campaign.state())


def test_an_error_in_the_first_fold_leaves_none_of_it_behind():
    whole = campaign_of(hero(), path="club.jsonl").state()
    campaign = warledger.open("club.jsonl")

    def fail(*_):
        raise InputError("halfway")

    with mock.patch.object(Projection, "_fold_from", fail), pytest.raises(InputError, match="halfway"):
        campaign.state()
    assert campaign.state() == whole


def test_a_forfeit_that_two_copies_gave_different_days_is_questioned():
    ours = campaign_of(hero())
    theirs = ours.copy()
    ours.do(views.forfeit("Reds", "Blues", date="2026-01-03"))
    theirs.do(views.forfeit("Reds", "Blues", date="2026-01-04"))
    answered(ours.merge, theirs, saying="same")
    assert (len(ours.state().battles), ours.todo()) == (1, ())


def test_an_id_wins_over_a_name_that_is_spelled_as_it():
    campaign = campaign_of(hero(), path="club.jsonl")
    wanted = campaign.unit("Hero").id
    campaign.rename("Foe", wanted)
    assert campaign.unit(wanted).name == "Hero"
    assert campaign.why(wanted, "cost")[-1].value == 33
    warledger.reports.site(campaign, "site")
