"""Each flow of the terminal UI, judged by what it writes to the ledger."""

import errno
import os
import shutil
from pathlib import Path

import pytest

import warledger
import warledger_demo
from club_steps import (
    ADD,
    ASH,
    BOTH,
    EDIT,
    IRON,
    REPORT,
    TO_THE_GRID,
    individual,
    sheet_of,
    tally,
    tick,
    won,
)
from kit import DATA, HOSTILE, REF, stats
from player import (
    AMEND,
    BACK,
    ENTER,
    GO_AHEAD,
    KEEP_AS_CONFLICTS,
    REDO,
    SAVE,
    SPEND,
    UNDO,
    UNDO_THEM_ALL,
    after,
    command,
    fill,
    go_to_entry,
    key_event,
    page,
    pick,
    play,
    press,
    select,
    type_in,
)
from warledger import actions
from warledger_tui import memory


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)


def test_an_army_and_a_battle_without_any_file():
    app = after(
        [pick("New campaign"), fill("Name", "Club"), SAVE],
        [ADD, pick("Add an army"), fill("Army", "Reds"), SAVE, individual("Hero", 33)],
        [REPORT, TO_THE_GRID, tick("Reds"), tally("Hero", 2)],
        [press("ctrl+e"), fill("Guests", "Visitors"), SAVE],
        [SAVE, pick("Reds")],
    ).app
    hero = warledger.open("Club").unit("Hero")
    assert (hero.cost, stats(hero), hero.exp) == (33, (12, 12, 14, 24), 1 + 1 + 2)
    assert memory.recall().recent == [str(app.campaign.path)]


def test_the_demos_mistaken_purchase_is_one_key_from_the_sheet():
    app, screen = after(ENTER, UNDO, demo="warzone")
    assert (app.campaign.unit("Captain Voß").exp, stats(app.campaign.unit("Captain Voß"), "CC")) == (4, (14,))
    assert "Ctrl+Y redoes it" in screen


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


def test_a_trail_leads_to_its_entry(club):
    sheet = after(sheet_of("Grim"), select("MW"), on=club).screen
    assert all(
        step in sheet for step in ("Missile Weapons", "Became Experienced", "Became Champions", "Bought for 3 Exp")
    )
    history = after(sheet_of("Grim"), select("MW"), ENTER, ENTER, on=club).screen
    assert f"THE PAST, after #{REF['mw']}" in history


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


@pytest.mark.parametrize(
    ("action", "steps", "amended"),
    [
        (actions.Spend("Grim", "CC"), [pick("+1 LD"), SAVE], actions.Spend("Grim", "LD")),
        (actions.Ruling("Grim", "A", 1, "Scar"), [fill("Change", "2"), SAVE], actions.Ruling("Grim", "A", 2, "Scar")),
        (actions.Rename("Grim", "Grym"), [fill("New name", "Grum"), SAVE], actions.Rename("Grum", "Grum")),
        (actions.Rename(IRON, "Tin", "army"), [fill("New name", "Zinc"), SAVE], actions.Rename("Zinc", "Zinc", "army")),
        (actions.HandOver(IRON, "Ann"), [fill("New player", "Bo"), SAVE], actions.HandOver(IRON, "Bo")),
        (actions.Retire("Grim"), [fill("Who", "Line Alpha"), SAVE], actions.Retire("Line Alpha")),
        (actions.Note("Hi", "Grim", "Cistern"), [fill("Note", "Ho"), SAVE], actions.Note("Ho", "Grim", "Cistern")),
    ],
)
def test_an_entry_is_amended_in_its_own_form_which_keeps_what_is_not_touched(club, action, steps, amended):
    ref = club.do(action).ref
    after(go_to_entry(ref), AMEND, steps, GO_AHEAD, on=club)
    assert club.actions(ref) == (amended,)


def test_one_part_of_a_batch_is_amended(club):
    grant, buy = actions.Ruling("Grim", "exp", 3, "Painted"), actions.Spend("Grim", "CC")
    ref = club.do(grant, buy, actions.Spend("Grim", "MW")).ref
    after(go_to_entry(ref), AMEND, pick("+1 MW"), fill("Buys", "LD"), SAVE, GO_AHEAD, on=club)
    assert club.actions(ref) == (grant, buy, actions.Spend("Grim", "LD"))


def test_a_wound_and_the_result_of_a_closed_live_battle_are_amended(club):
    club.open_battle({"name": "Mill", "unit": ["Grim", "Captain Voß", "Line Alpha"]})
    wound, closing = (
        club.wound("Grim", "Line Alpha", model=club.unit("Line Alpha").models[0].name).ref,
        club.close_battle().ref,
    )
    after(go_to_entry(wound), AMEND, fill("Attacker", "Captain"), SAVE, GO_AHEAD, on=club)
    after(go_to_entry(closing), AMEND, pick(IRON), GO_AHEAD, on=club)
    battle = club.state().battles[-1]
    assert ([line.wounds for line in battle.units], battle.winners) == ([0, 1, 0], (IRON,))


def test_the_replay_shows_the_past_as_now_known_and_as_known_then(club):
    club.amend(REF[3], "battle-3-corrected.toml", confirm=True)
    as_known_then, a_battle_back, an_event_back, to_now = map(press, ("t", "left_square_bracket", "left", "n"))

    async def game(player):
        for step, banner, exp in [
            (go_to_entry(REF[3]), "as now known", " 9 Experienced"),
            (as_known_then, "as known then", "11 Veterans"),
            (a_battle_back, f"after #{REF[2]}", " 6 Experienced"),
            (an_event_back, f"during #{REF[1]}", " 5 Standard"),
            (to_now, "The present", " 1 2 deaths"),
        ]:
            await player.do(step)
            words = " ".join(player.screen.split())
            assert (banner in words, exp in words) == (True, True), player.screen

    play(game, club.path)
    assert len(club) == 15


def test_backing_out_of_a_report_loses_nothing(club):
    after(
        [REPORT, type_in("Skirmish"), TO_THE_GRID, tick(ASH), won(ASH), tally("Voß", 2), BACK],
        [page("Standings"), page("Roster")],
        [REPORT, TO_THE_GRID, tick(IRON), SAVE],
        on=club,
    )
    assert (club.state().battles[-1].name, club.unit("Captain Voß").exp) == ("Skirmish", 4 + 4)


def test_a_refused_purchase_says_why_and_can_be_waived(club):
    overspend = [select("Scorpion"), SPEND, press("1")]
    assert ("buy.stat" in after(overspend, on=club).screen, len(club)) == (True, 14)
    after(overspend, type_in("Birthday present"), ENTER, on=club)
    assert "Birthday present" in club.why("Scorpion One", "exp")[-1].text


@pytest.mark.parametrize(
    ("title", "steps", "summary"),
    [
        ("Rename", [fill("New name", "Voss"), SAVE], "Voss"),
        ("Make a ruling", [fill("Change", "+2"), fill("Reason", "Paintwork"), SAVE], "Paintwork"),
        ("Add a note", [fill("Note", "Hello"), SAVE], "Hello"),
        ("Retire a unit", [SAVE], "retired"),
        ("Hand an army over", [fill("New player", "Green"), SAVE], "Green"),
        ("Import a catalogue", [fill("File", "items.csv"), SAVE, ENTER], "25"),
        (
            "Change a rule",
            [fill("Setting", "exp.victory"), fill("Value", 2), fill("Applies", "from the start"), SAVE, GO_AHEAD],
            "from the start",
        ),
        (
            "Amend from a file",
            [fill("File", "battle-3-corrected.toml"), fill("Entry", REF[3]), SAVE, GO_AHEAD],
            "Iron Choir beat",
        ),
    ],
)
def test_the_other_actions(club, title, steps, summary):
    after(command(title), steps, on=club)
    assert len(club) == 15
    assert summary in club.entry(15).summary


def test_a_second_report_of_a_battle_can_be_forced(club):
    after(
        command("Import battles"),
        fill("File", "battle-7.toml"),
        SAVE,
        press("b"),
        GO_AHEAD,
        on=club,
    )
    assert [battle.name for battle in club.state().battles[-2:]] == ["Last Gate", "Last Gate"]


def test_merging_from_the_palette(club):
    club.copy("other.jsonl").spend("Captain Voß", "LD")

    async def game(player):
        await player.do(press("ctrl+p"), type_in("merge a copy"))
        await player.app.workers.wait_for_complete()
        await player.settle()
        await player.do(press("down"), ENTER, fill("File", "other.jsonl"), SAVE, ENTER)

    play(game, club.path)
    assert stats(club.unit("Captain Voß"), "LD") == (16,)


def test_a_live_battle_by_a_key_or_two(club):
    wound, again, close = press("w"), press("space"), press("c")
    after(
        [page("Table"), pick("Open a live battle"), type_in("Skirmish"), TO_THE_GRID, BOTH, SAVE],
        [select("Scorpion"), wound, pick("Voß"), again, UNDO, again],
        [close, pick(ASH), ENTER],
        on=club,
    )
    battle = club.state().battles[-1]
    assert (battle.name, battle.live, club.unit("Scorpion One").deaths) == ("Skirmish", True, 2)
    assert club.unit("Captain Voß").exp == 4 + 1 + 1 + 2


def test_the_volley_lap_by_lap_in_a_live_battle():
    campaign, volley = warledger_demo.build("40k.jsonl", rules="40k"), press("v")

    async def game(player):
        await player.do(
            page("Table"), ENTER, volley, fill("Wounds", "13 Lasgun, 3 Heavy bolter AP4"), fill("Rolls", "4")
        )
        assert "Roll eight 3+ saves" in player.screen
        await player.do(fill("Rolls", "4123333335614233"), SAVE)

    play(game, campaign.path)
    assert campaign.state().battles[-1].units[0].lost == {"Grey Hunter": 3}


@pytest.mark.parametrize(
    ("title", "steps", "answer"),
    [
        ("Deviation", [type_in("20"), press("down"), type_in("!")], '6"'),
        ("Odds", [fill("Attack", "file"), fill("File", "volley.toml")], "Meltagun"),
        ("Charge", [type_in("9"), press("down"), type_in("34")], "fail"),
    ],
)
def test_the_calculators_need_no_campaign(title, steps, answer):
    assert answer in after(command(title), steps).screen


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


def test_a_failed_write_is_a_message(club, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = club.path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert "the disk is full" in after(UNDO, on=club).screen
    assert club.path.read_bytes() == before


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


def test_undoing_with_dependants_previews_both_ways(club):
    screen = after(command("Undo an entry"), fill("Entry", REF["promotion"]), ENTER, on=club, size=(100, 50)).screen
    assert f"#{REF['mw']} Grim bought +1 MW" in screen
    assert "Cistern: removed" in screen.split("If they are undone too")[1].split("If they are kept")[0]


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


def test_a_battle_from_both_copies_is_settled_either_way(club):
    other, game = club.copy(), {"name": "Eighth", "date": "2026-05-02", "unit": ["Grim", "Scorpion One"]}
    club.battle(game)
    other.battle(game)
    club.merge(other, confirm=True)
    after(page("To do"), ENTER, press("s"), on=club)
    assert (club.unit("Grim").exp, club.todo()) == (4, ())
    after(UNDO, KEEP_AS_CONFLICTS, page("To do"), ENTER, press("b"), on=club)
    assert (club.unit("Grim").exp, club.todo()) == (5, ())


def test_saving_waits_for_text_that_came_in_a_burst(club):
    async def game(player):
        await player.do(command("Add a note"))
        for key in [*"burst", "ctrl+s"]:
            player.app.post_message(key_event(key))
        await player.do()

    play(game, club.path)
    assert [note.text for note in club.state().notes] == ["burst"]


def test_a_report_is_thrown_away_only_after_asking(club):
    throw_away = press("ctrl+n")
    app = after(REPORT, type_in("Skirmish"), throw_away, BACK, BACK, on=club).app
    assert [draft.facts["name"] for draft in app.reports.values()] == ["Skirmish"]
    assert not after(REPORT, type_in("Skirmish"), throw_away, GO_AHEAD, on=club).app.reports
