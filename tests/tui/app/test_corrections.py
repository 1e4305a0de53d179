"""Undoing, amending and inserting entries in the UI."""

import pytest

from club_steps import (
    IRON,
    TO_THE_GRID,
    sheet_of,
    tally,
    won,
)
from kit import REF
from player import (
    AMEND,
    BACK,
    ENTER,
    GO_AHEAD,
    KEEP_AS_CONFLICTS,
    REDO,
    SAVE,
    UNDO,
    UNDO_THEM_ALL,
    after,
    command,
    fill,
    go_to_entry,
    pick,
    play,
    press,
    type_in,
)
from warledger import actions

INTO_THE_TRAIL, RULE, CORRECTED, INSERT, AUDIT, RECORD_AS = map(press, ("tab", "r", "x", "f", "v", "at"))


def test_undo_and_redo_on_the_roster(club):
    after(UNDO, UNDO, REDO, on=club)
    assert [entry.ref for entry in club.log() if entry.undone_by] == [REF["fate"]]


@pytest.mark.parametrize(
    ("answer", "undone", "conflicts"),
    [(UNDO_THEM_ALL, [REF[6], REF["mw"]], 0), (KEEP_AS_CONFLICTS, [REF[6]], 1), (BACK, [], 0)],
)
def test_an_undo_with_knock_on_effects_asks_first(club, answer, undone, conflicts):
    club.undo(REF["fate"])
    after(go_to_entry(REF[6]), UNDO, answer, on=club)
    assert [entry.ref for entry in club.log()[: REF[7]] if entry.undone] == undone
    assert len(club.state().conflicts) == conflicts


def test_undoing_a_purchase_that_is_in_a_batch_first_shows_all_that_would_go(club):
    club.do(actions.Ruling("Captain Voß", "exp", 1, "Painted"), actions.Spend("Captain Voß", "CC"))
    screen = after(sheet_of("Voß"), UNDO, on=club).screen
    assert ("Painted" in screen, "CC 15 → 14" in screen, len(club)) == (True, True, 15)


def test_amending_a_battle_and_accepting_its_conflict(club):
    async def game(player):
        await player.do(go_to_entry(REF[3]), AMEND)
        assert "Grim" not in player.screen
        await player.do(TO_THE_GRID, tally("Third Squad", 2), won(IRON), SAVE)
        assert "Conflict" in player.screen
        await player.do(GO_AHEAD)
        assert (club.unit("Grim").exp, club.unit("Scorpion One").exp, club.unit("Line Alpha").exp) == (1, 2, 11)
        await player.do(ENTER, pick("Accept it"), type_in("Played in good faith"), ENTER)

    play(game, club.path)
    assert [task.kind for task in club.todo()] == ["choice", "choice"]


def test_one_part_of_a_batch_is_amended(club):
    grant, buy = actions.Ruling("Grim", "exp", 3, "Painted"), actions.Spend("Grim", "CC")
    ref = club.do(grant, buy, actions.Spend("Grim", "MW")).ref
    after(go_to_entry(ref), AMEND, pick("+1 MW"), fill("Buys", "LD"), SAVE, GO_AHEAD, on=club)
    assert club.actions(ref) == (grant, buy, actions.Spend("Grim", "LD"))


def test_undoing_with_dependants_previews_both_ways(club):
    screen = after(command("Undo an entry"), fill("Entry", REF["promotion"]), ENTER, on=club, size=(100, 50)).screen
    assert f"#{REF['mw']} Grim bought +1 MW" in screen
    assert "Cistern: removed" in screen.split("If they are undone too")[1].split("If they are kept")[0]


def test_a_forgotten_ruling_goes_before_a_battle_from_the_history(club):
    where = [go_to_entry(REF[7]), INSERT, press("up"), ENTER]
    assert "just before Last Gate" in after(where, on=club).screen
    what = [pick("Make a ruling"), fill("Unit", "Grim"), fill("Change", "3"), fill("Reason", "Painted"), SAVE, ENTER]
    after(where, what, on=club)
    assert club.refs(order="played").index(len(club)) == club.refs(order="played").index(REF[7]) - 1
