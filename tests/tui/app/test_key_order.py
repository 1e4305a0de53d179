"""The UI under fast fingers and pasted text."""

import threading

import pytest
from textual import events

import warledger
from kit import stats
from player import (
    ENTER,
    SAVE,
    command,
    fill,
    key_event,
    play,
    press,
)
from warledger_tui.app.dialogs.busy import Busy


def burst(app, *parts):
    """As a terminal delivers it: every key is in the queue before the first is handled. <tab> is that key."""
    for part in parts:
        for key in [part[1:-1]] if part.startswith("<") else part:
            app.post_message(key_event({" ": "space", "-": "minus"}.get(key, key)))


def test_saving_waits_for_text_that_came_in_a_burst(club):
    async def game(player):
        await player.do(command("Add a note"))
        for key in [*"burst", "ctrl+s"]:
            player.app.post_message(key_event(key))
        await player.do()

    play(game, club.path)
    assert [note.text for note in club.state().notes] == ["burst"]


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


def test_keys_typed_ahead_answer_a_preview_and_then_wait_for_the_write(club):
    async def game(player):
        await player.do(command("Change a rule"), fill("Setting", "league.win"), fill("Value", "7"))
        burst(player.app, "<ctrl+s>", "<enter>", "u")
        await player.do()

    play(game, club.path)
    assert [(entry.kind, entry.undone) for entry in club.log()[14:]] == [("rules", True), ("undo", False)]
