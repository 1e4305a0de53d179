"""A season through the UI alone."""

import pytest

from club_steps import won
from leagues import champions, club_of, pairs, points
from player import BACK, ENTER, SAVE, after, fill, page, pick, press, select
from roll_steps import check, see


def play(title, winner, day):
    """From the Round page."""
    dated = [press("shift+tab", "shift+tab", "ctrl+u", *f"2026-01-{day:02}"), ENTER, ENTER]
    return [pick(title), dated, won(winner), SAVE, see("Round")]


def more(title):
    return [press("e"), pick(title)]


def latest_pairs(campaign):
    return {"-".join(sorted(army[0] for army in pair)) for pair in pairs(campaign.state().rounds[-1])}


@pytest.mark.slow
def test_five_rounds_of_seven_armies():
    campaign, pair = club_of(7, "club.jsonl"), [press("p"), SAVE]
    by_hand = [press("p"), fill("Ash", "v Birch"), fill("Cedar", "v Elm"), SAVE]
    ending = after(
        [page("Standings"), more("Begin a season"), fill("Name", "Spring"), SAVE, see("8 Round", "Press p")],
        [pair, check(latest_pairs, {"B-G", "C-F", "D-E"}), see("3 to play", "a bye")],
        [play("Birch v Gorse", "Birch", 1), play("Cedar v Fern", "Cedar", 1), play("Dock v Elm", "Dock", 1)],
        # Fern's player disputes a win, and it is amended to a draw.
        [select("Cedar v Fern"), press("d"), fill("Says who", "Fern's player"), fill("Because", "A draw"), SAVE],
        [see("Cedar won, disputed"), page("To do"), see("Fern's player disputes"), ENTER, pick("Amend it")],
        [ENTER, ENTER, ENTER, won("Cedar"), SAVE, pick("Nobody"), ENTER, see("Fern's player disputes")],
        [ENTER, pick("Confirm it"), fill("Says who", "Fern's player"), SAVE, see("Nothing to do"), page("Round")],
        [pair, play("Ash v Cedar", "Ash", 8), play("Dock v Gorse", "Dock", 8)],
        [pair, play("Birch v Dock", "Birch", 15), play("Ash v Elm", "Ash", 15)],
        # Round 2's last game is reported late, and Gorse drops out.
        [play("Elm v Fern", "Elm", 8), see("Round 2 of Spring (round-robin): all played")],
        [more("Retire an army"), fill("Who", "Gorse"), SAVE, select("Fern v Gorse"), press("f")],
        [pick("Fern wins"), fill("Due on", "2026-01-15"), SAVE, see("Fern won by forfeit")],
        [by_hand, check(latest_pairs, {"A-B", "C-E", "D-F"})],
        [play("Ash v Birch", "Ash", 22), play("Cedar v Elm", "Cedar", 22), play("Dock v Fern", "Dock", 22)],
        [pair, check(latest_pairs, {"A-F", "B-E", "C-D"})],  # No other round is free of rematches.
        [play("Ash v Fern", "Ash", 29), play("Birch v Elm", "Birch", 29), play("Cedar v Dock", "Cedar", 29)],
        [more("End the season"), SAVE, see("champions none → Ash"), ENTER, see("Champions: Ash")],
        [pick("Ash v Birch"), press("a"), ENTER, ENTER, ENTER, won("Birch"), SAVE, see("champions Ash → Birch"), ENTER],
        [press("w"), see("Club night of 29 January", "Final table: Spring"), BACK],
        [page("Standings"), see("Spring. Champions: Birch"), select("Dock"), press("y")],
        on=campaign,
    )
    assert "Level with Ash" in ending.screen
    assert points(campaign, "Spring") == {"Birch": 12, "Ash": 9, "Dock": 9, "Cedar": 7, "Fern": 4, "Elm": 3, "Gorse": 0}
    assert champions(campaign) == [("Birch",)]


def test_a_retired_army_is_not_offered_for_an_award():
    campaign = club_of(2, "club.jsonl")
    campaign.retire("Ash", kind="army")
    screen = after(page("Standings"), more("Award league points"), on=campaign).screen
    assert ("Ash" in screen, "Birch" in screen) == (False, True)


def test_a_club_with_no_seasons_sees_none_of_it(club):
    assert "Round" not in after(press("8"), on=club).screen


def test_a_list_is_built_against_its_budget_and_a_report_starts_from_it(club):
    cost = club.unit("Grim").cost
    others = [unit.name for unit in club.state().roster("Ash Company") if unit.fit and unit.name != "Grim"]
    after(
        [select("Grim"), press("l"), fill("List", "Friday"), fill("Points", 50), see("over budget")],
        [*(fill(name, "out") for name in others), see(f"{cost} of 50 points"), SAVE],
        [press("l"), pick("Friday"), press("p"), SAVE, see("Written"), BACK],
        [press("l"), pick("Friday"), press("b"), see("[x] Grim", f"[ ] {others[0]}", f"{cost} of 50 points")],
        on=club,
    )
    assert [unit.name for unit in club.muster("Ash Company", saved="Friday").units] == ["Grim"]
