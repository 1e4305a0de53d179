"""Layout, and keys pressed at random. After a deliberate change of layout, run with WARLEDGER_SNAPSHOTS=write."""

import os
import random
import webbrowser
from pathlib import Path

import pytest

import warledger
import warledger_demo
from player import (
    BACK,
    ENTER,
    after,
    command,
    page,
    pick,
    play,
    press,
    type_in,
)
from warledger_tui.app.flows import commands

SNAPSHOTS = Path(__file__).with_name("snapshots")
KEYS = [
    *"1234567abcdefimnoprstuvwxy0",
    "at",
    "space",
    "slash",
    "tab",
    "home",
    "end",
    "pagedown",
    "f1",
    "ctrl+y",
    "ctrl+g",
]
KEYS += ["ctrl+r", "ctrl+z", "left_square_bracket", "greater_than_sign", "ctrl+e", "backspace"]
KEYS += ["enter", "down", "escape", "ctrl+s"] * 5 + ["up", "left", "right"] * 2
STEPS = [*map(press, KEYS), *map(type_in, ("Grim", "-1", "[/x]", "2026-01-01"))]


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("roster", []),
        ("sheet", [pick("Grim"), press("down")]),
        ("history", [page("History"), press("up", "up")]),
        ("report", [press("b"), ENTER, type_in("2026-05-01"), press("down")]),
        ("standings", [page("Standings")]),
    ],
)
def test_the_layout_at_80_by_24(club, name, steps):
    async def game(player):
        await player.do(steps)
        if name == "report":
            player.app.screen.show_preview()
            await player.settle()
        snapshot, shown = SNAPSHOTS / f"{name}.txt", player.screen + "\n"
        if os.environ.get("WARLEDGER_SNAPSHOTS") == "write":
            snapshot.write_text(shown, "utf-8")
        assert shown == snapshot.read_text("utf-8")

    play(game, club.path)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "rules"), [(1, "warzone"), (2, "40k"), (3, None), (4, "mordheim")])
def test_random_keys_never_crash_it(seed, rules, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda _: True)
    chance = random.Random(seed)
    campaign = warledger_demo.build("club.jsonl", rules=rules) if rules else warledger.create("club.jsonl")
    titles = [one.title for one in commands.available(campaign.state().rules) if "demo" not in one.title]
    start = campaign.path.read_bytes()

    async def game(player):
        for _ in range(25):
            if player.app.screen is player.app.home and chance.randrange(2):
                await player.do(command(chance.choice(titles)))
            await player.do(chance.choices(STEPS, k=8), BACK)
        assert player.app.is_running

    play(game, campaign.path, paints_every_frame=True)
    assert campaign.path.read_bytes().startswith(start)
    assert not warledger.verify(campaign.path).problems


def test_every_command_opens_on_an_empty_campaign():
    campaign = warledger.create("empty.jsonl")
    titles = [one.title for one in commands.available(campaign.state().rules) if "demo" not in one.title]
    app = after(*([command(title), BACK] for title in titles), on=campaign).app
    assert (len(app.campaign), app.return_code) == (1, None)
