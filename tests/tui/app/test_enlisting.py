"""Adding and correcting armies and units in the UI."""

from pathlib import Path

import pytest

import warledger
from club_steps import (
    ADD,
    ASH,
    EDIT,
    IRON,
    REPORT,
    TO_THE_GRID,
    individual,
    tally,
    tick,
)
from kit import stats
from player import (
    ENTER,
    GO_AHEAD,
    SAVE,
    after,
    command,
    fill,
    pick,
    play,
    press,
)
from warledger_tui import memory


def test_an_army_and_a_battle_without_any_file():
    app = after(
        [pick("Warzone"), fill("Name", "Club"), SAVE],
        [ADD, pick("Add an army"), fill("Army", "Reds"), SAVE, individual("Hero", 33)],
        [REPORT, TO_THE_GRID, tick("Reds"), tally("Hero", 2)],
        [press("ctrl+e"), fill("Guests", "Visitors"), SAVE],
        [SAVE, pick("Reds")],
    ).app
    hero = warledger.open("Club").unit("Hero")
    assert (hero.cost, stats(hero), hero.exp) == (33, (12, 12, 14, 24), 1 + 1 + 2)
    assert memory.recall().recent == [str(app.campaign.path)]


def test_the_next_unit_goes_to_the_army_that_was_just_added(club):
    after(
        [ADD, pick("Add an army"), fill("Army", "Greens"), SAVE, individual("One", 30)],
        [ADD, pick("Add a unit"), individual("Two", 30)],
        on=club,
    )
    assert [unit.name for unit in club.state().roster("Greens")] == ["One", "Two"]


def test_a_unit_moves_to_another_army_and_an_army_changes_faction(club):
    after(EDIT, pick("Correct an army"), fill("Faction", "Bauhaus"), SAVE, GO_AHEAD, on=club)
    assert club.state().army(ASH).faction == "Bauhaus"
    after(EDIT, pick("Correct a profile"), fill("Army", IRON), SAVE, GO_AHEAD, on=club)
    assert (club.unit("Captain Voß").army, club.entry(len(club)).kind) == (IRON, "amendment")


@pytest.mark.parametrize(
    ("label", "wrong"), [("Cost", ""), ("Cost", "lots"), ("Stats", "1 2"), ("Stats", "1 2 3 x 5 6 7 8 9")]
)
def test_a_failed_save_goes_to_the_field_at_fault_and_names_no_inner_place(club, label, wrong):
    right = {"Unit": "New", "Kind": "individual", "Cost": "20", "Stats": "12 12 - 14 3 1 0 3 24"}
    fields = [fill(*field) for field in (right | {label: wrong}).items()]

    async def game(player):
        await player.do(command("Add a unit"), fields, fill("Has a past", "no"), SAVE)
        assert [row.control.label for row in player.app.screen.showing if row.editor.has_focus] == [label]
        assert "unit 1" not in player.screen
        assert "model 1" not in player.screen

    play(game, club.path)


def test_a_sergeant_starts_from_its_troopers_stats(club):
    troopers = [
        fill("Unit", "New"),
        fill("Model", "Trooper"),
        fill("Cost each", "20"),
        fill("Stats", "12 11 - 14 3 1 0 3 24"),
    ]
    sergeant = [fill("Another model", "yes"), fill("Model", "Sergeant"), fill("Cost each", "30")]
    after(command("Add a unit"), troopers, sergeant, SAVE, on=club)
    assert stats(club.unit("New").model("Sergeant")) == (12, 11, 14, 24)


def test_an_import_takes_a_faction(club):
    Path("army.csv").write_text("Unit,Cost,CC,MW,PW,LD,AC,W,ST,MV,A\nLoner,10,12,12,-,14,3,1,0,3,24\n", "utf-8")
    after(
        command("Import an army"),
        fill("File", "army.csv"),
        fill("Army", "Greens"),
        fill("Faction", "Mishima"),
        SAVE,
        ENTER,
        on=club,
    )
    assert club.state().army("Greens").faction == "Mishima"


@pytest.mark.parametrize(
    ("answer", "line"), [("which?", None), ("are current", (13, 13, 15, 26)), ("are as printed", (14, 14, 16, 28))]
)
def test_a_troop_with_a_past_is_asked_whether_its_stats_are_current(club, answer, line):
    card = [
        fill("Unit", "Old"),
        fill("Model", "Trooper"),
        fill("Cost each", 26),
        fill("Stats", "13 13 - 15 3 1 0 3 26"),
    ]
    past = [fill("Has a past", "yes"), fill("Exp", 13), fill("Rank choices", "A"), fill("The stats typed", answer)]
    screen = after(command("Add a unit"), card, past, SAVE, on=club).screen
    assert [stats(unit) for unit in club.state().units if unit.name == "Old"] == ([line] if line else [])
    assert bool(line) != ("whether the stats typed are current" in screen)
