"""Names, and what they are found by."""

import warledger
from kit import campaign_of, hero, squad


def test_renaming_a_troop_never_gives_two_of_its_models_one_name():
    campaign = campaign_of(squad("Trooper"))
    campaign.rename("Trooper", "Sergeant", kind="unit")
    assert [model.name for model in campaign.unit("Sergeant").models] == ["Trooper", "Sergeant"]


def test_an_id_wins_over_a_name_that_is_spelled_as_it():
    campaign = campaign_of(hero(), path="club.jsonl")
    wanted = campaign.unit("Hero").id
    campaign.rename("Foe", wanted)
    assert campaign.unit(wanted).name == "Hero"
    assert campaign.why(wanted, "cost")[-1].value == 33
    warledger.reports.site(campaign, "site")
