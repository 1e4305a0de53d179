"""Faults that players have reported against other campaign trackers."""

import csv
import io
import unicodedata

import warledger
import warledger_demo
from kit import DATA, REF, campaign_of, earn, fight, hero, refused, squad, write
from warledger import reports


def test_a_death_can_be_taken_back():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", killed=True)
    campaign.undo()
    unit = campaign.unit("Hero")
    assert (unit.status, unit.deaths, unit.cost) == ("active", 0, 33)


def test_undo_reverses_the_whole_of_a_change():
    campaign = campaign_of(hero(exp=22, abilities=["One", "Two"]))
    campaign.spend("Hero", "Lucky Fate")
    campaign.undo()
    assert (campaign.unit("Hero").exp, campaign.unit("Hero").abilities) == (22, ("One", "Two"))
    assert campaign.spend("Hero", "Three", points=1, kind="hsa").recorded


def test_saving_again_repeats_no_effect(club):
    club.amend(REF[3], DATA / "battle-3-corrected.toml", confirm=True)
    before = club.path.read_bytes(), club.state()
    assert not club.amend(REF[3], DATA / "battle-3-corrected.toml").recorded
    assert (club.path.read_bytes(), club.state()) == before


def test_one_cost_everywhere(club):
    (row,) = (row for row in csv.DictReader(io.StringIO(reports.export(club, "roster"))) if row["Unit"] == "Grim")
    assert club.unit("Grim").cost == club.why("Grim", "cost")[-1].value == int(row["Cost"]) == 47
    assert club.muster("Ash Company", ["Grim"]).cost == 47
    assert "<b>47 pts</b>" in reports.cards(club.state(), "Ash Company").split("Grim", 1)[1]


def test_a_price_change_rewrites_no_history():
    campaign = campaign_of(hero(exp=20), hero("Next", exp=20))
    campaign.import_catalogue([{"name": "Sight", "kind": "equipment", "cost": 7}])
    campaign.spend("Hero", "Sight")
    assert (
        str(campaign.import_catalogue([{"name": "Sight", "kind": "equipment", "cost": 9}]).changes[0])
        == "Sight: cost 7 → 9"
    )
    campaign.spend("Next", "Sight")
    assert (campaign.unit("Hero").exp, campaign.unit("Next").exp) == (20 - 14, 20 - 18)


def test_a_newer_catalogue_changes_no_unit():
    campaign = warledger_demo.build()
    before = campaign.state().units
    assert campaign.import_catalogue(
        write("new.csv", (DATA / "imperial-profiles.csv").read_text().replace(",24,", ",20,"))
    ).recorded
    assert campaign.state().units == before


def test_a_running_campaign_can_move_in():
    campaign = campaign_of(hero(exp=7, deaths=1, advances={"MW": 1}))
    unit = campaign.unit("Hero")
    assert (unit.exp, unit.deaths, unit.stats["MW"], unit.cost) == (7, 1, 13, 40)
    assert all(campaign.why("Hero", figure)[-1].text.startswith("Opening balance") for figure in ("exp", "MW", "cost"))


def test_there_is_a_way_out_of_a_rule():
    campaign = campaign_of(hero(stats={"CC": 18}, exp=1))
    campaign.ruling("Hero", "exp", 2, "Hosted the evening")
    refused(campaign, "cap", campaign.spend, "Hero", "CC")
    campaign.spend("Hero", "CC", waive="A legend")
    assert (campaign.unit("Hero").stats["CC"], campaign.state().conflicts) == (19, ())
    assert "A legend" in campaign.why("Hero", "CC")[-1].text
    campaign.undo()
    campaign.undo()
    assert (campaign.unit("Hero").stats["CC"], campaign.unit("Hero").exp) == (18, 1)


def test_a_slip_during_set_up_is_not_permanent():
    campaign = campaign_of(hero("Heor"))
    ref = len(campaign)
    earn(campaign, "Heor", 3)
    campaign.spend("Heor", "CC")
    campaign.amend(ref, {"name": "Reds", "player": "Red", "unit": [hero("Hero", stats={"CC": 14})]})
    assert [step.value for step in campaign.why("Hero", "CC")] == [14, 15]


def test_letters_outside_ascii():
    name = "Sjöberg's Väktare"
    campaign = campaign_of(hero(unicodedata.normalize("NFD", name)), path="club.jsonl")
    assert name.encode() in campaign.path.read_bytes()
    assert campaign.unit("SJÖBERG’S VÄKTARE").name == name
    assert name in reports.export(campaign, "roster")
    assert campaign.refs(text="väktare") == (3,)


def test_an_exported_army_enlists_elsewhere_with_the_same_figures():
    demo, other = warledger_demo.build(), warledger.create()
    for army in demo.state().armies:
        other.enlist(write("army.toml", reports.to_toml(demo.army_sheet(army.name))))
    for unit in demo.state().units:
        twin = other.unit(unit.name)
        for field in ("exp", "deaths", "cost", "rank", "status", "equipment", "choices"):
            assert getattr(twin, field) == getattr(unit, field)
        assert (set(twin.abilities), [m.stats for m in twin.models]) == (
            set(unit.abilities),
            [m.stats for m in unit.models],
        )


def test_a_harmless_undo_needs_no_confirming_and_can_be_redone(club):
    assert club.undo(REF["mw"]).recorded
    assert str(club.redo().changes[-1]) == "Grim: MW 14 → 15"


def test_abbreviations_are_spelled_out():
    words = reports.glossary(campaign_of(squad()).state().rules)
    assert (words["AC"], words["HSA"], words["DEF"]) == ("Actions", "Heroic Special Ability", "Defence")
