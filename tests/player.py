"""Drives the terminal UI by keys, as a player does."""

import asyncio
import functools
import shlex

from textual import events

from warledger_tui.app.flows import commands
from warledger_tui.app.main import Warledger


class Player:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def settle(self):
        """Until the app has handled every message, and those that they sent in turn, and has no work in hand."""
        for _ in range(3):
            await self.pilot.pause(0)
            while self.app.is_working:
                await asyncio.sleep(0.005)

    async def keys(self, script):
        """Each word is a key, or =text to type in, or :Title for that command of the palette."""
        for word in shlex.split(script):
            if word.startswith("="):
                self.app.post_message(events.Key("ctrl+u", None))
                await self.settle()
                self.app.post_message(events.Paste(word[1:]))
            elif word.startswith(":"):
                (command,) = (c for c in commands.available(in_campaign=self.app.is_open) if c.title == word[1:])
                self.app.call_later(self.app.safely, functools.partial(command.run, self.app))
            else:
                self.app.post_message(events.Key(word, " " if word == "space" else word if len(word) == 1 else None))
            await self.settle()
        await self.pilot.pause()
        await self.settle()

    @property
    def screen(self):
        """What the terminal shows, as text."""
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())


def play(game, path=None, *, demo=None, size=(80, 24)):
    """Runs `game(player)` in the app. A crash of the app is raised here."""

    async def run():
        async with Warledger(path and str(path), demo=demo).run_test(size=size) as pilot:
            player = Player(pilot)
            await player.settle()
            await game(player)

    asyncio.run(asyncio.wait_for(run(), 300))


def after(script, path=None, **keywords):
    """The app and its screen, once these keys have been pressed."""
    ending = []

    async def game(player):
        await player.keys(script)
        ending.extend((player.app, player.screen))

    play(game, path, **keywords)
    return ending
