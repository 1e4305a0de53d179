"""The terminal UI under fast fingers, pasted text, and another program that writes while it asks."""

import threading

import pytest
from textual import events

import warledger
import warledger_demo
from kit import DATA, REF, stats
from player import (
    ENTER,
    GO_AHEAD,
    KEEP_AS_CONFLICTS,
    SAVE,
    SPEND,
    UNDO,
    UNDO_THEM_ALL,
    after,
    command,
    fill,
    key_event,
    page,
    play,
    press,
    select,
    type_in,
)
from warledger_tui.app.dialogs.busy import Busy

EIGHTH = {"name": "Eighth", "date": "2026-05-02", "winners": ["Ash Company"], "unit": ["Captain Voß", "Line Alpha"]}


def burst(app, *parts):
    """As a terminal delivers it: every key is in the queue before the first is handled. <tab> is that key."""
    for part in parts:
        for key in [part[1:-1]] if part.startswith("<") else part:
            app.post_message(key_event({" ": "space", "-": "minus"}.get(key, key)))


def test_a_burst_of_keys_fills_each_field_in_turn(club):
    async def game(player):
        await player.do(command("Add a unit"))
        burst(
            player.app, "Rangers", "<tab>", "<tab>", "Rangx", "<backspace>", "er", "<tab>", "5", "<tab>", "22", "<down>"
        )
        burst(player.app, "12 12 - 14 3 1 0 3 24", "<ctrl+s>")
        await player.do()

    play(game, club.path)
    unit = club.unit("Rangers")
    assert (unit.models[0].name, unit.cost, stats(unit)) == ("Ranger", 5 * 22, (12, 12, 14, 24))


def test_and_carries_on_into_the_dialogs_that_it_opens(club):
    async def game(player):
        burst(
            player.app, "a", "2", "Greens", "<tab>", "Green", "<ctrl+s>", "Lone", "<tab>", "i", "<tab>", "30", "<tab>"
        )
        burst(player.app, "12 12 - 14 3 1 0 3 24", "<ctrl+s>")
        await player.do()

    play(game, club.path)
    assert (club.state().army("Greens").player, club.unit("Greens/Lone").cost) == ("Green", 30)


@pytest.mark.parametrize("pasted", ["One line\nAnd another", "One line\r\nAnd another\r\n", "One line\rAnd another"])
def test_a_pasted_note_keeps_all_its_lines_and_so_does_an_edit_of_it(club, pasted):
    async def game(player):
        await player.do(command("Add a note"))
        player.app.post_message(events.Paste(pasted))
        await player.do(SAVE, command("Amend an entry"), fill("Entry", 15), ENTER, press("end", "x"), SAVE, ENTER)

    play(game, club.path)
    assert (club.entry(15).events[0].text, club.state().notes[0].text) == (
        "One line\nAnd another",
        "One line\nAnd anotherx",
    )


def test_quitting_waits_for_a_write_and_says_what_was_recorded(club, monkeypatch):
    release, do = threading.Event(), warledger.Campaign.do

    def slow(campaign, *arguments, **options):
        assert options.get("dry_run") or release.wait(60)
        return do(campaign, *arguments, **options)

    async def game(player):
        await player.do(command("Add a note"), fill("Note", "Hello"))
        burst(player.app, "<ctrl+s>", "<ctrl+q>")
        try:
            while not (isinstance(player.app.screen, Busy) and "will quit" in player.screen) and not left:
                await player.pilot.pause(0.02)
            assert (left, len(club)) == ([], 14)
        finally:
            release.set()
        while not left:
            await player.pilot.pause(0.02)

    left = []
    monkeypatch.setattr(warledger.Campaign, "do", slow)
    monkeypatch.setattr("warledger_tui.app.main.Warledger.exit", lambda _, message=None: left.append(str(message)))
    play(game, club.path)
    assert (left, len(club)) == (["#15 Note on Captain Voß: Hello"], 15)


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


@pytest.mark.parametrize(("rolls", "recorded"), [("1 6", False), ("", False), ("6", True)])
def test_a_form_records_only_what_it_shows(rolls, recorded):
    """Of the two wounds only one can be saved, so the form asks for one die."""
    campaign = warledger_demo.build("demo.jsonl", rules="40k")
    before = len(campaign)
    at_the_terminators = [press("down", "W")]  # A choice goes to the first option that starts with a letter.
    shots = [fill("Wounds", "1 Lascannon AP2, 1 Lasgun"), fill("Rolls", rolls)]
    after(command("Resolve an attack"), at_the_terminators, shots, SAVE, on=campaign)
    assert len(campaign) - before == recorded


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
