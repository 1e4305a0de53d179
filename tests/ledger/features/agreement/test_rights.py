"""A dispute or a ruling ends only by the hand of someone who may end it, whatever is done in whichever copy."""

import contextlib
import random
from collections import Counter

import pytest

import warledger
from clocks import clock
from kit import answered, asked, refused
from leagues import champions, club_of, game, points

pytestmark = pytest.mark.usefixtures("seeded_ids")
PLAYERS, ORGANISER = ("Ash's player", "Birch's player"), "Chair"


def an_action(dice, campaign, report, word):
    """Its name, and what does it. A report that is undone takes its disputes with it, so that is left out."""
    battle = campaign.state().battles[0]
    words = [entry for entry in campaign.log() if entry.ref > campaign.entry(report).ref and entry.kind != "undo"]
    entry, winner = dice.choice(words) if words else None, dice.sample(["Ash", "Birch"], 2)
    actions = {
        "dispute": lambda **by: campaign.dispute(battle.id, word, **by),
        "confirm": lambda **by: campaign.confirm(battle.id, **by),
        "accept": lambda **by: campaign.accept(report, word, **by),
        "amend the note": lambda **by: campaign.amend(report, game("Ash", "Birch", 1, note=word), **by),
        "amend the result": lambda **by: campaign.amend(report, game(*winner, 1), **by),
        "rename": lambda **by: campaign.rename(battle.id, f"Name {len(campaign)}", kind="battle", **by),
    }
    if entry:
        actions["undo or redo"] = lambda **by: (campaign.redo if entry.undone else campaign.undo)(entry.id, **by)
    if entry and entry.kind == "dispute":
        reason = f"{entry.events[0].reason} and more"
        actions["reword"] = lambda **by: campaign.dispute(battle.id, reason, amends=entry.id, **by)
    name = dice.choice([*actions, "dispute", *["undo or redo"] * bool(entry)])
    return name, actions[name]


def standing(campaign, makers):
    """The disputes that stand, by their reasons, and the ruling."""
    told = " ".join(task.text for task in campaign.todo() if task.kind == "dispute")
    return {reason for reason in makers if reason in told}, campaign.state().battles[0].ruling


def test_in_random_quarrels():
    reached = Counter()
    for seed in range(25):
        dice, first = random.Random(seed), club_of(2)
        report = first.battle(game("Ash", "Birch", 1), by=PLAYERS[0]).id
        copies, makers, ended = [first, first.copy()], {}, set()
        for turn in range(30):
            campaign, other = dice.sample(copies, 2)
            who, word = dice.choice([*PLAYERS, *PLAYERS, ORGANISER]), f"<{turn}>"
            (disputes, ruling), (theirs, their_ruling) = standing(campaign, makers), standing(other, makers)
            if dice.random() < 0.15:
                answered(campaign.merge, other, confirm=True)
                now, ruling_now = standing(campaign, makers)
                assert (disputes | theirs) - now <= ended, seed
                assert ruling_now or {ruling, their_ruling} - {""} <= ended, seed
                reached["a dispute came through a merge"] += bool(theirs - disputes - ended)
                continue
            name, action = an_action(dice, campaign, report, word)
            makers[word] = who
            with contextlib.suppress(warledger.LedgerError):
                action(by=who, confirm=True)
            now, ruling_now = standing(campaign, makers)
            assert who == ORGANISER or all(makers[reason] == who for reason in disputes - now), (seed, name)
            assert who == ORGANISER or ruling_now == ruling, (seed, name)
            assert not name.startswith(("amend", "rename")) or (now, ruling_now) == (disputes, ruling), (seed, name)
            ended |= disputes - now | ({ruling} - {ruling_now})
            reached[f"ended by {'an organiser' if who == ORGANISER else 'its maker'}"] += bool(disputes - now)
            reached[f"{name}, against a dispute"] += any(makers[reason] != who for reason in now)
            reached[f"{name}, against a ruling"] += bool(ruling) and who != ORGANISER
    assert len(reached) == 3 + 2 * 8
    assert [kind for kind, times in reached.items() if not times] == []


def a_season_that_ash_won(**settings):
    campaign = club_of(2, **settings)
    campaign.begin_season("Spring", date="2026-01-01")
    ref = campaign.battle(game("Ash", "Birch", 1), by=PLAYERS[0]).ref
    campaign.confirm(ref, by=PLAYERS[1])
    campaign.end_season()
    return campaign, ref


def test_an_ended_season_s_champion_changes_only_if_an_organiser_corrects_the_result():
    campaign, ref = a_season_that_ash_won(confirm=True)
    campaign.dispute(ref, "I won", by=PLAYERS[1])
    assert (champions(campaign), points(campaign)["Ash"]) == ([("Ash",)], 3)
    refused(campaign, "league.organiser", campaign.amend, ref, game("Birch", "Ash", 1), by=PLAYERS[1])
    refused(campaign, "league.organiser", campaign.undo, ref, by=PLAYERS[1], confirm=True)
    campaign.amend(ref, game("Birch", "Ash", 1), by=ORGANISER)
    campaign.accept(ref, "I saw it", by=ORGANISER)
    assert champions(campaign) == [("Birch",)]


def test_an_organiser_who_played_says_so_with_a_waiver():
    campaign, ref = a_season_that_ash_won()
    campaign.amend(ref, game("Birch", "Ash", 1), by=PLAYERS[0], waive="As the organiser")
    assert champions(campaign) == [("Birch",)]
    assert "waiver" in [finding.kind for finding in campaign.audit()]


def ruled_for_ash():
    """The organiser's copy, with the ruling, and a copy from just before it."""
    campaign = club_of(2)
    ref = campaign.battle(game("Ash", "Birch", 1), by=PLAYERS[0]).ref
    campaign.dispute(ref, "I won", by=PLAYERS[1])
    unaware = campaign.copy()
    campaign.accept(ref, "Ash won", by=ORGANISER)
    return campaign, unaware, ref


@pytest.mark.parametrize(
    "change",
    [
        lambda copy, ref: copy.amend(ref, game("Birch", "Ash", 1), by=PLAYERS[1]),
        lambda copy, ref: copy.undo(ref, by=PLAYERS[1]),
    ],
    ids=["an amendment", "an undo"],
)
def test_a_ruling_stands_against_a_copy_that_did_not_know_of_it(change):
    campaign, unaware, ref = ruled_for_ash()
    change(unaware, ref)
    refused(campaign, "without knowing of the ruling", campaign.merge, unaware)
    for ours, theirs in ((campaign.copy(), unaware), (unaware.copy(), campaign)):
        ours.merge(theirs, confirm=True)
        (battle,), (task,) = ours.state().battles, ours.todo()
        assert (battle.result, battle.ruling, task.conflict.kind) == ("Ash beat Birch", "Ash won", "overruled")
        ours.accept(task.ref, "The ruling is right", by=ORGANISER)
        assert (points(ours)["Ash"], ours.todo()) == (3, ())


def test_but_a_new_note_from_that_copy_applies():
    campaign, unaware, ref = ruled_for_ash()
    unaware.amend(ref, game("Ash", "Birch", 1, note="Close"), by=PLAYERS[0])
    campaign.merge(unaware)
    assert [(battle.note, battle.ruling) for battle in campaign.state().battles] == [("Close", "Ash won")]


@pytest.mark.parametrize("hour", [11, 13])
def test_a_player_cannot_overturn_a_ruling_by_an_answer(hour):
    with clock("2026-01-01 10:00+00:00"):
        campaign = club_of(2)
        theirs = campaign.copy()
    with clock("2026-01-01 12:00+00:00"):
        ref = campaign.battle(game("Ash", "Birch", 1), by=PLAYERS[0]).ref
        campaign.dispute(ref, "I won", by=PLAYERS[1])
        campaign.accept(ref, "Ash won", by=ORGANISER)
    with clock(f"2026-01-01 {hour}:00+00:00"):
        theirs.battle(game("Birch", "Ash", 1), by=PLAYERS[1])
    (question,) = asked(campaign.merge, theirs)
    (agreement,) = (row.values for row in question.details if row.label == "Agreement")
    upholding, overturning = ("same", "same-as-second")[:: 1 if "Ash won" in agreement[0] else -1]
    refused(campaign, "league.organiser", campaign.merge, theirs, answers={question.id: overturning}, by=PLAYERS[1])
    campaign.merge(theirs, answers={question.id: upholding}, by=PLAYERS[1])
    assert points(campaign)["Ash"] == 3


def test_a_player_cannot_shed_a_dispute_by_undoing_the_report_and_making_it_again():
    campaign = club_of(2)
    ref = campaign.battle(game("Ash", "Birch", 1), by=PLAYERS[0]).ref
    campaign.dispute(ref, "We drew", by=PLAYERS[1])
    campaign.undo(ref, by=PLAYERS[0])
    refused(campaign, "disputed the same result", campaign.battle, game("Ash", "Birch", 2), by=PLAYERS[0])
    assert campaign.battle(game("Ash", "Birch", 1, drawn=True), by=PLAYERS[0]).recorded


def test_a_player_cannot_reword_the_other_s_dispute():
    campaign = club_of(2)
    ref = campaign.battle(game("Ash", "Birch", 1), by=PLAYERS[0]).ref
    dispute = campaign.dispute(ref, "We drew", by=PLAYERS[1]).ref
    refused(campaign, "league.organiser", campaign.dispute, ref, "Never mind", amends=dispute, by=PLAYERS[0])
    assert campaign.dispute(ref, "I won", amends=dispute, by=PLAYERS[1]).recorded


def test_a_merge_stops_if_a_live_battle_is_no_longer_as_it_was_ruled():
    campaign = club_of(2)
    ref = campaign.open_battle({"date": "2026-01-01", "unit": ["Ash Hero", "Birch Hero"]}).ref
    close = campaign.close_battle(winners=["Ash"], by=PLAYERS[0]).ref
    unaware = campaign.copy()
    campaign.dispute(ref, "I won", by=PLAYERS[1])
    campaign.accept(ref, "Ash won", by=ORGANISER)
    unaware.undo(close, by=PLAYERS[1])
    unaware.close_battle(winners=["Birch"], by=PLAYERS[1])
    refused(campaign, "no longer as this ruling found it", campaign.merge, unaware)


def test_a_player_can_join_two_halves_in_an_ended_season_but_not_add_a_battle_to_it():
    ours = club_of(2)
    ours.begin_season("Spring", date="2026-01-01")
    theirs = ours.copy()
    for copy, army in ((ours, "Ash"), (theirs, "Birch")):
        copy.battle(game("Ash", "Birch", 5, unit=[{"name": f"{army} Hero", "wounds": 1}]))
    ours.end_season(date="2026-01-20")
    answered(ours.merge, theirs, saying="same", by=PLAYERS[0])
    refused(ours, "Spring has ended", ours.battle, game("Birch", "Ash", 15), by=PLAYERS[1])
    assert points(ours, "Spring") == {"Ash": 3, "Birch": 0}
