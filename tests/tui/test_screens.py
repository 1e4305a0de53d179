"""Layout, and keys pressed at random. After a deliberate change of layout, run with WARLEDGER_SNAPSHOTS=write."""

import os
import random
import webbrowser
from pathlib import Path

import pytest

import warledger
import warledger_demo
from player import after, play
from warledger_tui.app.flows import commands

SNAPSHOTS = Path(__file__).with_name("snapshots")
KEYS = [*"1234567abcdefimnopstuvwxy0", "space", "slash", "tab", "home", "end", "pagedown", "f1", "ctrl+y", "ctrl+g"]
KEYS += ["left_square_bracket", "greater_than_sign", "ctrl+e", "backspace", "=Grim", "=-1", "=[/x]", "=2026-01-01"]
KEYS += ["enter", "down", "escape", "ctrl+s"] * 5 + ["up", "left", "right"] * 2


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("roster", ""),
        ("sheet", "down enter down"),
        ("history", "2 up up"),
        ("report", "b enter =2026-05-01 down space"),
        ("standings", "5"),
    ],
)
def test_the_layout_at_80_by_24(club, name, keys):
    async def game(player):
        await player.keys(keys)
        if name == "report":
            player.app.screen.show_preview()
            await player.settle()
        snapshot, shown = (
            SNAPSHOTS / f"{name}.txt",
            player.screen.rpartition("\n")[0] + "\n",
        )  # Textual draws the footer.
        if os.environ.get("WARLEDGER_SNAPSHOTS") == "write":
            snapshot.write_text(shown, "utf-8")
        assert shown == snapshot.read_text("utf-8")

    play(game, club.path)


@pytest.mark.parametrize(("seed", "rules"), [(1, "warzone"), (2, "40k"), (3, None)])
def test_random_keys_never_crash_it(seed, rules, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda _: True)
    chance = random.Random(seed)
    campaign = warledger_demo.build("club.jsonl", rules=rules) if rules else warledger.create("club.jsonl")
    titles = [command.title for command in commands.available(in_campaign=True) if "demo" not in command.title]
    start = campaign.path.read_bytes()

    async def game(player):
        for _ in range(25):
            if player.app.screen is player.app.home:
                await player.keys(f"':{chance.choice(titles)}'" * chance.randrange(2))
            await player.keys(" ".join([*chance.choices(KEYS, k=8), "escape"]))
        assert player.app.is_running

    play(game, campaign.path)
    assert campaign.path.read_bytes().startswith(start)
    assert not warledger.verify(campaign.path).problems


def test_every_command_opens_on_an_empty_campaign():
    titles = [command.title for command in commands.available(in_campaign=True) if "demo" not in command.title]
    app, _ = after(" ".join(f"':{title}' escape" for title in titles), warledger.create("empty.jsonl").path)
    assert (len(app.campaign), app.return_code) == (1, None)
