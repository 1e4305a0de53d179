"""The history, and undoing, amending and settling its entries, on a phone with no JavaScript."""

import pytest

from games import out_of_action, play, warband, warrior
from kit import hero
from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


def test_an_undo_that_others_of_ones_own_entries_depend_on_is_shown_first(laptop):
    campaign = laptop.campaign
    recruit = campaign.enlist({"name": "Reds", "unit": [hero("Recruit", exp=3)]}, by="Red")
    campaign.spend("Recruit", "CC", by="Red")
    red = laptop.phone("Red").tap(f"Undo: {recruit.summary}")
    assert ("Conflict" in red.text, campaign.entry(recruit.ref).undone) == (True, False)
    red.tap("Undo what depends on it too", "Record it")
    assert ([entry.undone for entry in campaign.log()[-3:-1]], campaign.state().conflicts) == ([True, True], ())


def test_an_old_entry_is_reached_and_undone_with_a_reason(laptop):
    laptop.campaign.spend("Hero", "CC", by="Red")
    for number in range(40):
        laptop.campaign.note(f"Note {number}", unit="Hero", by="Red")
    red = laptop.phone("Red").tap("All your entries", "Older entries", "Hero bought +1 CC")
    red.fill("why?", "Wrong stat").tap("Undo it")
    assert (laptop.campaign.unit("Hero").exp, laptop.campaign.log()[-1].note) == (9, "Wrong stat")


def test_a_purchase_is_amended_and_the_audit_shows_what_once_counted(laptop):
    laptop.campaign.spend("Hero", "CC", by="Red", note="For the duel")
    red = laptop.phone("Red").tap("Hero bought +1 CC", "Amend it").fill("Buys", "LD").tap("Preview")
    red.fill("Why?", "A slip").tap("Record it")
    assert [laptop.campaign.unit("Hero").stats[stat] for stat in ("CC", "LD")] == [12, 15]
    guest = laptop.phone().tap("Armies", "Reds", "Hero")
    trail = guest.page.select_one(next(tile["href"] for tile in guest.page.select(".tiles a") if "LD" in tile.text))
    assert ("amended by Red: A slip" in trail.text, "Exp" in trail.select(".cited")[-1].text) == (True, True)
    struck = guest.tap("Steps that once counted").page.select(".struck")
    assert {("recorded by Red: For the duel" in row.text, "Amended in #6 by Red" in row.text) for row in struck} == {
        (True, True)
    }
    assert "Correction Amended #5" in guest.text


def injured(*dice, **more):
    campaign = warband(warrior("Hero"), path="club.jsonl")
    play(campaign, out_of_action("Hero"))
    campaign.hand_over("Reds", "Red")
    return campaign, campaign.roll("Hero", "injury", *dice, by="Red", **more).id


def test_a_typed_roll_is_the_players_to_amend_and_warledgers_is_not_undone_alone():
    campaign, roll = injured(22)
    red = Laptop(campaign).phone("Red").open(f"/entry/{roll}").tap("Amend it")
    red.fill("Dice", 26).tap("Preview", "Record it")
    assert campaign.unit("Hero").traits == ("Chest wound",)
    campaign.set_rules({"table.injury.rows": [{"roll": "11-66", "name": "Fit"}]}, from_start=True, confirm=True)
    campaign.roll("Hero", "injury", auto=True, amends=roll, by="Red")
    assert "since Warledger rolled the dice" in red.open(f"/entry/{roll}").tap("Undo it").text


def test_a_capture_is_settled_by_a_request():
    campaign, _ = injured(61)
    laptop = Laptop(campaign)
    red = laptop.phone("Red").tap("Reminder", "Hero", "Revoke a trait").tap("Preview").ask("Ransomed")
    laptop.phone("Chair", organiser=True).tap("Red asks", "Agree")
    assert (campaign.unit("Hero").fit, "Reminder" in red.open("/").text) == (True, False)


def test_a_player_sees_to_their_own_reminder():
    campaign, _ = injured(61)
    Laptop(campaign).phone("Red").tap("Reminder").fill("What was done", "He stays a prisoner").tap("It is done")
    assert [task.kind for task in campaign.todo() if task.kind == "note"] == []


def test_an_organiser_lets_a_conflict_stand(laptop):
    gift = laptop.campaign.ruling("Foe", "exp", 3, "A gift").ref
    laptop.campaign.spend("Foe", "CC")
    laptop.campaign.undo(gift, confirm=True)
    laptop.phone("Chair", organiser=True).tap("Conflict").fill("Let it stand", "My slip").tap("Let it stand")
    assert laptop.campaign.state().conflicts == ()
