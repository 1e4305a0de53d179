"""Each flow of the terminal UI, judged by what it writes to the ledger."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from textual import events

import warledger
import warledger_demo
from kit import DATA, HOSTILE, REF, figures, stats
from player import after, play
from warledger_tui import memory


def report(name, date, grid):
    return f"b '={name}' enter ={date} enter enter {grid} ctrl+s"


SEVEN_BATTLES = [
    "enter =Club enter enter =played.jsonl enter",
    "a 2 =ash-company.toml ctrl+s enter a 3 =iron-choir.toml ctrl+s enter",
    report("Pump Station", "2026-03-07", "space w enter 3 right 2 enter space down space enter 2 enter right 3"),
    report("Rail Yard", "2026-03-14", "space enter right 2 right 1 enter space down space w enter 2 enter 1"),
    report("Salt Flats", "2026-03-21", "space w enter 3 right 1 enter space down space enter 1 enter right 2"),
    "enter 1 2",
    report("Relay Tower", "2026-03-28", "space enter 2 right 2 enter space down space w enter 1 enter 1 right 2"),
    report("Dry Dock", "2026-04-04", "space w enter 2 right 3 right 1 enter space down space enter 3 enter 1 right 2"),
    "enter 1 =Grim enter '=Punisher Handgun=7' enter",
    report("Cistern", "2026-04-11", "space enter space enter 1 x enter space w enter 1 enter space"),
    "1 home down down s 2",
    report("Last Gate", "2026-04-18", "space w enter 2 enter x enter space enter 1 x enter space"),
    "1 end up s slash =Lucky enter",
]
OPEN_GRIM = "home down down enter"


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)


def test_the_seven_battles_from_an_empty_start(club):
    after(" ".join(SEVEN_BATTLES))
    assert figures(warledger.open("played.jsonl").state()) == figures(club.state())


def test_an_army_and_a_battle_without_any_file():
    unit = "=Hero down right down =33 down '=12 12 - 14 3 1 0 3 24' ctrl+s"
    app, _ = after(f"enter =Club ctrl+s a 1 =Reds ctrl+s {unit} b down space enter 2 ctrl+e =Visitors ctrl+s ctrl+s 1")
    hero = warledger.open("Club").unit("Hero")
    assert (hero.cost, stats(hero), hero.exp) == (33, (12, 12, 14, 24), 1 + 1 + 2)
    assert memory.recall().recent == [str(app.campaign.path)]


def test_the_demos_mistaken_purchase_is_one_key_from_the_sheet():
    app, screen = after("enter u", demo="warzone")
    assert (app.campaign.unit("Captain Voß").exp, stats(app.campaign.unit("Captain Voß"), "CC")) == (4, (14,))
    assert "Ctrl+Y redoes it" in screen


def test_undo_and_redo_on_the_roster(club):
    after("u u ctrl+y", club.path)
    assert [entry.ref for entry in club.log() if entry.undone_by] == [REF["fate"]]


@pytest.mark.parametrize(
    ("answer", "undone", "conflicts"), [("a", [REF[6], REF["mw"]], 0), ("c", [REF[6]], 1), ("escape", [], 0)]
)
def test_an_undo_with_knock_on_effects_asks_first(club, answer, undone, conflicts):
    club.undo(REF["fate"])
    after(f"ctrl+g ={REF[6]} enter u {answer}", club.path)
    assert [entry.ref for entry in club.log()[: REF[7]] if entry.undone] == undone
    assert len(club.state().conflicts) == conflicts


def test_a_trail_leads_to_its_entry(club):
    _, sheet = after(f"{OPEN_GRIM} down down down down", club.path)
    assert all(
        step in sheet for step in ("Missile Weapons", "Became Experienced", "Became Champions", "Bought for 3 Exp")
    )
    _, history = after(f"{OPEN_GRIM} down down down down enter enter", club.path)
    assert f"THE PAST, after #{REF['mw']}" in history


def test_amending_a_battle_and_accepting_its_conflict(club):
    async def game(player):
        await player.keys(f"ctrl+g ={REF[3]} enter a")
        assert "Grim" not in player.screen
        await player.keys("down down 2 down down w ctrl+s")
        assert "Conflict" in player.screen
        await player.keys("y")
        assert (club.unit("Grim").exp, club.unit("Scorpion One").exp, club.unit("Line Alpha").exp) == (1, 2, 11)
        await player.keys("enter 2 '=Played in good faith' enter")

    play(game, club.path)
    assert [task.kind for task in club.todo()] == ["choice", "choice"]


def test_the_replay_shows_the_past_as_now_known_and_as_known_then(club):
    club.amend(REF[3], "battle-3-corrected.toml", confirm=True)

    async def game(player):
        for keys, banner, exp in [
            (f"ctrl+g ={REF[3]} enter", "as now known", " 9 Experienced"),
            ("t", "as known then", "11 Veterans"),
            ("left_square_bracket", f"after #{REF[2]}", " 6 Experienced"),
            ("left", f"during #{REF[1]}", " 5 Standard"),
            ("n", "The present", " 1 2 deaths"),
        ]:
            await player.keys(keys)
            words = " ".join(player.screen.split())
            assert (banner in words, exp in words) == (True, True), player.screen

    play(game, club.path)
    assert len(club) == 15


def test_backing_out_of_a_report_loses_nothing(club):
    after("b =Skirmish down space w enter 2 escape 5 1 b down down down down space ctrl+s", club.path)
    assert (club.state().battles[-1].name, club.unit("Captain Voß").exp) == ("Skirmish", 4 + 4)


def test_a_refused_purchase_says_why_and_can_be_waived(club):
    _, screen = after("end up s 1", club.path)
    assert ("buy.stat" in screen, len(club)) == (True, 14)
    after("end up s 1 '=Birthday present' enter", club.path)
    assert "Birthday present" in club.why("Scorpion One", "exp")[-1].text


@pytest.mark.parametrize(
    ("keys", "summary"),
    [
        (":Rename down down =Voss ctrl+s", "Voss"),
        ("':Make a ruling' down down =+2 down =Paintwork ctrl+s", "Paintwork"),
        ("':Add a note' =Hello ctrl+s", "Hello"),
        ("':Retire a unit' ctrl+s", "retired"),
        ("':Hand an army over' down =Green ctrl+s", "Green"),
        ("':Import a catalogue' =items.csv ctrl+s enter", "25"),
        ("':Change a rule' =exp.victory down =2 down right ctrl+s y", "from the start"),
        (f"':Amend from a file' =battle-3-corrected.toml down ={REF[3]} ctrl+s y", "Iron Choir beat"),
    ],
)
def test_the_other_actions(club, keys, summary):
    after(keys, club.path)
    assert len(club) == 15
    assert summary in club.entry(15).summary


def test_merging_from_the_palette(club):
    club.copy("other.jsonl").spend("Captain Voß", "LD")

    async def game(player):
        await player.keys("ctrl+p '=merge a copy'")
        await player.app.workers.wait_for_complete()
        await player.settle()
        await player.keys("down enter =other.jsonl enter enter")

    play(game, club.path)
    assert stats(club.unit("Captain Voß"), "LD") == (16,)


def test_a_live_battle_by_a_key_or_two(club):
    after("4 enter =Skirmish down space down down down space ctrl+s down down w 1 space u space c 1 enter", club.path)
    battle = club.state().battles[-1]
    assert (battle.name, battle.live, club.unit("Scorpion One").deaths) == ("Skirmish", True, 2)
    assert club.unit("Captain Voß").exp == 4 + 1 + 1 + 2


def test_the_volley_lap_by_lap_in_a_live_battle():
    campaign = warledger_demo.build("40k.jsonl", rules="40k")

    async def game(player):
        await player.keys("4 enter v down down down down '=13 Lasgun, 3 Heavy bolter AP4' down down =4")
        assert "Roll eight 3+ saves" in player.screen
        await player.keys("=4123333335614233 ctrl+s")

    play(game, campaign.path)
    assert campaign.state().battles[-1].units[0].lost == {"Grey Hunter": 3}


@pytest.mark.parametrize(
    ("keys", "answer"),
    [(":Deviation =20 down =!", '6"'), (":Odds right down =volley.toml", "Meltagun"), (":Charge =9 down =34", "fail")],
)
def test_the_calculators_need_no_campaign(keys, answer):
    assert answer in after(keys)[1]


def test_cards_the_site_and_an_export_are_written(club):
    after("':Unit cards' ctrl+s escape ':Club site' ctrl+s escape ':Export a table' ctrl+s", club.path)
    assert all(
        "Ash Company" in Path(name).read_text("utf-8") for name in ("cards.html", "site/index.html", "roster.csv")
    )


def test_it_follows_another_program(club):
    async def game(player):
        club.rename("Grim", HOSTILE)
        player.app.follow()
        for keys in ("1", "2", "5", f"1 {OPEN_GRIM}", "s"):
            await player.keys(keys)
            assert HOSTILE in player.screen

    play(game, club.path, size=(120, 40))


def test_a_failed_write_is_a_message(club, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = club.path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert "the disk is full" in after("u", club.path)[1]
    assert club.path.read_bytes() == before


def test_a_damaged_ledger_can_be_repaired_on_opening(club):
    club.path.write_bytes(club.path.read_bytes().replace(b"Cistern", b"Cisturn"))
    app, _ = after("r enter", club.path)
    assert app.campaign.state().battles[5].name == "Cistern"


def test_help_spells_out_the_abbreviations(club):
    screen = after("f1", club.path, size=(120, 60))[1]
    assert all(words in screen for words in ("Actions", "Defence", "Heroic Special Ability"))


def test_the_theme_is_remembered():
    async def game(player):
        player.app.theme = "textual-light"
        await player.settle()

    play(game)
    assert after("")[0].theme == "textual-light"


def test_undoing_with_dependants_previews_both_ways(club):
    _, screen = after(f":'Undo an entry' ={REF['promotion']} enter", club.path, size=(100, 50))
    assert f"#{REF['mw']} Grim bought +1 MW" in screen
    assert "Cistern: removed" in screen.split("If they are undone too")[1].split("If they are kept")[0]


def test_the_next_unit_goes_to_the_army_that_was_just_added(club):
    unit = "={} enter right enter =30 enter '=12 12 - 14 3 1 0 3 24' ctrl+s"
    after(f"a 2 =Greens ctrl+s {unit.format('One')} a 1 {unit.format('Two')}", club.path)
    assert [unit.name for unit in club.state().roster("Greens")] == ["One", "Two"]


def test_a_unit_moves_to_another_army_and_an_army_changes_faction(club):
    after("e 8 down down =Bauhaus ctrl+s y", club.path)
    assert club.state().army("Ash Company").faction == "Bauhaus"
    after("e 2 up right ctrl+s y", club.path)
    assert (club.unit("Captain Voß").army, club.entry(len(club)).kind) == ("Iron Choir", "amendment")


def test_a_battle_from_both_copies_is_settled_either_way(club):
    other, game = club.copy(), {"name": "Eighth", "date": "2026-05-02", "unit": ["Grim", "Scorpion One"]}
    club.battle(game), other.battle(game), club.merge(other, confirm=True)
    after("3 enter 1 =Yes enter", club.path)
    assert (club.unit("Grim").exp, club.todo()) == (4, ())
    after("u c 3 enter 2 =No enter", club.path)
    assert (club.unit("Grim").exp, club.todo()) == (5, ())


def test_saving_waits_for_text_that_came_in_a_burst(club):
    async def game(player):
        await player.keys(":'Add a note'")
        for key in [*"burst", "ctrl+s"]:
            player.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await player.keys("")

    play(game, club.path)
    assert [note.text for note in club.state().notes] == ["burst"]


def test_a_report_is_thrown_away_only_after_asking(club):
    app, _ = after("b down up up up =Skirmish ctrl+n escape escape", club.path)
    assert [draft.facts["points"] for draft in app.reports.values()] == ["Skirmish"]
    assert not after("b =Skirmish ctrl+n y", club.path)[0].reports
