"""The roster of a long campaign, while its history is read."""

import asyncio
import threading

import pytest
from click.testing import CliRunner
from textual import events

import warledger
from kit import campaign_of, hero, write
from player import key_event, play
from warledger_tui import cached_answers
from warledger_tui.app.flows import campaigns
from warledger_tui.cli import main


@pytest.fixture
def history_read(monkeypatch):
    """A long campaign that has been seen before, whose history is not read until this event is set."""
    warledger.Glance(campaign_of(hero(exp=4), hero("Second", exp=4), path="club.jsonl")).state()
    event, really_open = threading.Event(), campaigns.opened
    monkeypatch.setattr(cached_answers, "LONG_LEDGER", 0)
    monkeypatch.setattr(campaigns, "opened", lambda path: event.wait(60) and really_open(path))
    yield event
    event.set()


async def until(player, text):
    async with asyncio.timeout(30):
        while text not in player.screen:
            await asyncio.sleep(0.01)
    await player.do()


def test_the_roster_shows_while_the_history_is_read_and_no_key_is_lost(history_read):
    async def game(player):
        await until(player, "Reading the history")
        assert "Second" in player.screen
        for key in ("end", "s"):
            player.app.post_message(key_event(key))
        await player.do()
        history_read.set()
        await until(player, "+1 MW")
        await player.press("enter")

    play(game, "club.jsonl")
    assert [unit.exp < 4 for unit in warledger.open("club.jsonl").state().roster("Reds")] == [False, True]


def test_the_palette_and_a_paste_wait_their_turn_too(history_read):
    async def game(player):
        await until(player, "Reading the history")
        player.app.post_message(key_event("ctrl+p"))
        player.app.post_message(events.Paste("Report a batt"))
        await player.do()
        history_read.set()
        await until(player, "Report a battle")

    play(game, "club.jsonl")


def test_quitting_leaves_the_next_start_its_roster(history_read):
    async def game(player):
        history_read.set()
        await until(player, "1 Roster")
        player.app.campaign.ruling("Hero", "exp", 3, "Painted")

    play(game, "club.jsonl")
    assert warledger.Glance("club.jsonl").cached_state().unit("Hero").exp == 7


def test_damage_that_comes_after_the_first_look_is_explained(history_read):
    async def game(player):
        await until(player, "Reading the history")
        write("club.jsonl", warledger.open("club.jsonl").path.read_bytes().replace(b'"Hero"', b'"Zero"'))
        history_read.set()
        await until(player, "checksum")
        assert not player.app.is_open

    play(game, "club.jsonl")


def test_a_command_that_records_leaves_the_cache_fresh(monkeypatch):
    monkeypatch.setattr(cached_answers, "LONG_LEDGER", 0)
    campaign_of(hero(exp=4), path="club.jsonl")
    assert CliRunner().invoke(main, ["spend", "Hero", "CC", "-c", "club.jsonl"]).exit_code == 0
    assert warledger.Glance("club.jsonl").cached_state().unit("Hero").exp == 1
