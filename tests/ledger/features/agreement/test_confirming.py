"""Confirming and disputing a report."""

import pytest

from kit import campaign_of, hero, refused
from leagues import champions, club_of, game, points
from warledger import actions


def kinds(campaign):
    return [task.kind for task in campaign.todo()]


def disputed(**settings):
    campaign = club_of(**settings)
    ref = campaign.battle(game("Ash", "Birch", 1, name="Ford"), by="Ash's player").ref
    campaign.dispute(ref, "It was a draw", by="Birch's player")
    return campaign, ref


def test_a_disputed_report_counts_and_is_on_the_to_do_list():
    campaign, ref = disputed()
    (task,) = campaign.todo()
    assert (task.kind, task.ref, task.text) == (
        "dispute",
        ref,
        "Birch's player disputes Ford (Ash beat Birch): It was a draw",
    )
    assert (points(campaign)["Ash"], campaign.todo(at=ref)) == (3, ())
    assert [finding.kind for finding in campaign.audit("Ash")] == ["dispute"]


@pytest.mark.parametrize(
    "settle",
    [
        lambda campaign, ref: campaign.undo(ref),
        lambda campaign, ref: campaign.confirm(ref, by="Birch's player"),
        lambda campaign, ref: campaign.accept(ref, "I saw it"),
        lambda campaign, ref: campaign.accept(ref + 1, "I saw it"),
    ],
    ids=["undone", "confirmed", "accepted", "accepted by the dispute's ref"],
)
def test_it_stays_there_until_it_is_settled_and_comes_back_if_that_is_undone(settle):
    campaign, ref = disputed()
    settle(campaign, ref)
    assert kinds(campaign) == []
    campaign.undo() if campaign.log()[-1].kind != "undo" else campaign.redo()
    assert kinds(campaign) == ["dispute"]


def test_a_setting_holds_the_points_until_the_report_is_confirmed_and_an_amendment_clears_that():
    campaign = club_of(confirm=True)
    campaign.begin_season("Spring")
    ref = campaign.battle(game("Ash", "Birch", 1, unit=["Ash Hero"])).ref
    assert (points(campaign), kinds(campaign), campaign.unit("Ash Hero").exp) == ({}, ["confirmation"], 2)
    confirmation = campaign.confirm(ref, by="Birch's player")
    campaign.end_season()
    assert (points(campaign)["Ash"], kinds(campaign), champions(campaign)) == (3, [], [("Ash",)])
    assert not campaign.confirm(ref).recorded
    campaign.amend(ref, game("Birch", "Ash", 1, unit=["Ash Hero"]))
    assert (points(campaign), kinds(campaign), champions(campaign)) == ({}, ["confirmation"], [()])
    assert campaign.entry(confirmation.ref).summary.endswith("which has lapsed")


def test_an_amendment_of_one_battle_of_a_season_leaves_the_others_confirmed():
    campaign = club_of()
    ref = campaign.battle([game("Ash", "Birch", 1, name="Ford"), game("Cedar", "Dock", 1, name="Mill")]).ref
    refused(campaign, "more than one battle", campaign.confirm, ref)
    campaign.confirm("Ford")
    campaign.confirm("Mill")
    campaign.amend(ref, game("Dock", "Cedar", 1, name="Mill"))
    assert [battle.agreement for battle in campaign.state().battles] == ["confirmed", None]


def test_a_confirmation_does_not_cover_an_amendment_from_another_copy():
    ours, ref = disputed()
    theirs = ours.copy()
    theirs.amend(ref, game("Ash", "Birch", 1, name="Ford", points=500))
    ours.confirm(ref, by="Birch's player")
    ours.merge(theirs)
    assert ours.state().battles[0].agreement is None


def test_a_player_cannot_confirm_their_own_account():
    campaign, ref = disputed()
    refused(campaign, "Birch's player disputes it", campaign.confirm, ref, by="ash's player")
    amendment = campaign.amend(ref, game("Ash", "Birch", 1, name="Ford", drawn=True), by="Birch's player")
    campaign.confirm(ref, by="Birch's player")  # That withdraws the dispute, and no more.
    assert (kinds(campaign), campaign.state().battles[0].agreement) == ([], None)
    refused(campaign, "for Ash's player to confirm", campaign.confirm, ref, by="Birch's player")
    assert campaign.confirm(amendment.ref, by="Ash's player").recorded
    refused(campaign, "no report", campaign.confirm, 3)


def test_nor_one_that_their_opponent_disputes():
    campaign = club_of()
    ref = campaign.battle(game("Ash", "Birch", 1), by="An organiser").ref
    campaign.dispute(ref, "It was a draw", by="Birch's player")
    refused(campaign, "Birch's player disputes it", campaign.confirm, ref, by="Ash's player")
    refused(campaign, "league.organiser", campaign.accept, ref, "I won", by="Ash's player")
    campaign.accept(ref, "I saw it")
    refused(campaign, "can be undone, but not amended", campaign.confirm, str(ref), amends=len(campaign))


def test_a_game_against_a_guest_or_a_friendly_waits_for_nobody():
    campaign = club_of(confirm=True)
    campaign.battle({"date": "2026-01-01", "armies": ["Ash"], "guests": ["A visitor"], "winners": ["Ash"]})
    campaign.battle(game("Ash", "Birch", 2, friendly=True))
    assert (points(campaign), kinds(campaign)) == ({"Ash": 3}, [])


def test_a_live_battles_result_is_confirmed_by_the_player_who_did_not_close_it():
    campaign = campaign_of(hero())
    campaign.do(actions.OpenBattle({"name": "Ford", "unit": [{"name": "Hero"}, {"name": "Foe"}]}), by="Red")
    campaign.do(actions.CloseBattle("Ford", ["Blues"]), by="Blue")
    refused(campaign, "it is for Red to confirm", campaign.confirm, "Ford", by="Blue")
    assert campaign.confirm("Ford", by="Red").recorded
