"""Recording in the UI while another program writes, or the disk fails."""

import errno
import os

import pytest

from kit import DATA, REF
from player import (
    KEEP_AS_CONFLICTS,
    SPEND,
    UNDO,
    UNDO_THEM_ALL,
    after,
    play,
    press,
    select,
)

EIGHTH = {"name": "Eighth", "date": "2026-05-02", "winners": ["Ash Company"], "unit": ["Captain Voß", "Line Alpha"]}


def while_it_asks(club, before, elsewhere, answer):
    shown = []

    async def game(player):
        await player.do(before)
        elsewhere()
        await player.do(answer)
        shown.append(player.screen)

    play(game, club.path)
    return shown[0], [entry.ref for entry in club.log() if entry.undone]


@pytest.fixture
def in_debt(club):
    """Its latest entry, #16, is a back-dated ruling that pays for the purchase in #12, so a bare undo has to ask."""
    club.amend(REF[3], DATA / "battle-3-corrected.toml", confirm=True)
    club.ruling("Grim", "exp", 1, "Painted", date="2026-04-05")
    return club


def test_a_failed_write_is_a_message(club, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = club.path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert "the disk is full" in after(UNDO, on=club).screen
    assert club.path.read_bytes() == before


@pytest.mark.parametrize(("answer", "refs"), [(KEEP_AS_CONFLICTS, [16]), (UNDO_THEM_ALL, [REF["mw"], 16])])
def test_the_answer_applies_to_the_entry_that_was_shown(in_debt, answer, refs):
    assert while_it_asks(in_debt, UNDO, lambda: in_debt.battle(EIGHTH), answer)[1] == refs


def test_if_its_effects_have_changed_it_asks_again(in_debt):
    screen, undone = while_it_asks(in_debt, UNDO, lambda: in_debt.ruling("Grim", "exp", 5, "More"), KEEP_AS_CONFLICTS)
    assert ("Another program has written" in screen, "Exp 7 → 6" in screen, undone) == (True, True, [])


def test_an_undo_at_once_never_takes_an_entry_that_was_not_yet_on_screen(club, monkeypatch):
    monkeypatch.setattr("warledger_tui.app.main.POLL_SECONDS", 3600)
    screen, undone = while_it_asks(club, [], lambda: club.battle(EIGHTH), UNDO)
    assert ("Undo #15: Eighth" in screen, undone) == (True, [])


def test_a_menu_that_has_gone_out_of_date_shows_the_purchase_before_making_it(club):
    screen, _ = while_it_asks(club, [select("Voß"), SPEND], lambda: club.set_rules({"buy.stat.CC.exp": 4}), press("1"))
    assert ("Exp 4 → 0" in screen, len(club)) == (True, 15)
