"""Opening, following, merging and writing out a campaign in the UI, and the frame around it."""

import shutil
from pathlib import Path

import pytest

import warledger
import warledger_demo
from club_steps import (
    ASH,
    sheet_of,
)
from kit import DATA, HOSTILE, stats
from player import (
    BACK,
    ENTER,
    GO_AHEAD,
    KEEP_AS_CONFLICTS,
    SAVE,
    SPEND,
    UNDO,
    after,
    command,
    fill,
    page,
    pick,
    play,
    press,
    select,
    type_in,
)

INTO_THE_TRAIL, RULE, CORRECTED, INSERT, AUDIT, RECORD_AS = map(press, ("tab", "r", "x", "f", "v", "at"))


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)


def test_merging_from_the_palette(club):
    club.copy("other.jsonl").spend("Captain Voß", "LD")

    async def game(player):
        await player.do(press("ctrl+p"), type_in("merge a copy"))
        await player.app.workers.wait_for_complete()
        await player.settle()
        await player.do(press("down"), ENTER, fill("File", "other.jsonl"), SAVE, ENTER)

    play(game, club.path)
    assert stats(club.unit("Captain Voß"), "LD") == (16,)


def test_cards_the_site_and_an_export_are_written(club):
    after(*([command(title), SAVE, BACK] for title in ("Unit cards", "Club site", "Export a table")), on=club)
    assert all(ASH in Path(name).read_text("utf-8") for name in ("cards.html", "site/index.html", "roster.csv"))


def test_it_follows_another_program(club):
    async def game(player):
        club.rename("Grim", HOSTILE)
        player.app.follow()
        for step in (page("Roster"), page("History"), page("Standings"), [page("Roster"), sheet_of(HOSTILE)], SPEND):
            await player.do(step)
            assert HOSTILE in player.screen

    play(game, club.path, size=(120, 40))


def test_a_damaged_ledger_can_be_repaired_on_opening(club):
    club.path.write_bytes(club.path.read_bytes().replace(b"Cistern", b"Cisturn"))
    repair, open_it = press("r"), ENTER
    assert after(repair, open_it, on=club).app.campaign.state().battles[5].name == "Cistern"


def test_help_spells_out_the_abbreviations(club):
    screen = after(press("f1"), on=club, size=(120, 60)).screen
    assert all(words in screen for words in ("Actions", "Defence", "Heroic Special Ability"))


def test_the_theme_is_remembered():
    async def game(player):
        player.app.theme = "textual-light"
        await player.settle()

    play(game)
    assert after().app.theme == "textual-light"


def test_a_battle_from_both_copies_is_settled_either_way(club):
    other, game = club.copy(), {"name": "Eighth", "date": "2026-05-02", "unit": ["Grim", "Scorpion One"]}
    club.battle(game)
    other.battle(game)
    club.merge(other, confirm=True)
    after(page("To do"), ENTER, press("s"), on=club)
    assert (club.unit("Grim").exp, club.todo()) == (4, ())
    after(UNDO, KEEP_AS_CONFLICTS, page("To do"), ENTER, press("b"), on=club)
    assert (club.unit("Grim").exp, club.todo()) == (5, ())


def test_who_is_recording_is_shown_and_one_key_changes_it(club):
    assert "@ Tester" in after(on=club).screen
    screen = after(RECORD_AS, type_in("Ann"), ENTER, select("Grim"), SPEND, pick("+1 CC"), BACK, on=club).screen
    assert (club.entry(len(club)).by, "@ Ann" in screen) == ("Ann", True)


def test_with_no_login_name_it_asks_for_one(club, monkeypatch):
    monkeypatch.setattr(warledger.Campaign, "by", "")
    assert "@ nobody" in after(on=club).screen


def test_raised_stats_do_not_run_together(club):
    (grim,) = (line for line in after(on=club).screen.splitlines() if "Grim" in line)
    assert "14* 15*" in grim


def test_a_list_that_is_over_budget_says_so(club):
    assert "Warning" in after(command("Army list"), fill("Points", "10"), SAVE, on=club).screen


def test_a_campaign_shows_only_its_own_games_columns_and_calculators(club):
    forty_k = warledger_demo.build("40k.jsonl", rules="40k")
    assert "Exp" not in after(on=forty_k).screen.split("\n")[1]
    for campaign, own, other in [(forty_k, "Give out wounds", "Backblast"), (club, "Backblast", "Give out wounds")]:
        screen = after(page("Play"), on=campaign).screen
        assert (own in screen, other in screen) == (True, False)


def test_a_repeat_is_settled_from_the_to_do_list(club):
    club.ruling("Grim", "exp", 3, "Enough for two")
    other = club.copy()
    club.spend("Grim", "CC")
    other.spend("Grim", "CC")
    club.merge(other, answers={"identical": "both"})
    club.undo(confirm=True)
    after(page("To do"), ENTER, press("s"), on=club)
    assert (club.unit("Grim").stats["CC"], club.todo()) == (15, ())


def test_a_loss_is_accepted_from_the_palette(club):
    club.path.write_bytes(b"".join(club.path.read_bytes().splitlines(keepends=True)[:-1]))
    app = after(command("Accept a loss"), type_in("No other copy"), SAVE, GO_AHEAD, on=club).app
    assert list(app._notifications) == []
    assert warledger.open(club.path).warnings == ()
