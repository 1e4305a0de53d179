"""Drives the terminal UI by keys, as a player does. Each step is named for what the player means by it."""

import asyncio
import contextlib
import functools
from typing import NamedTuple
from unittest import mock

from textual import events
from textual._compositor import Compositor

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

    async def press(self, *keys):
        for key in keys:
            self.app.post_message(key_event(key))
            await self.settle()

    async def press_until(self, key, is_there, wanted):
        for _ in range(200):
            if is_there():
                return
            await self.press(key)
        raise AssertionError(f"{wanted!r} is not there:\n{self.screen}")

    async def do(self, *steps):
        """A list of steps is taken as those steps."""
        for step in steps:
            if isinstance(step, list):
                await self.do(*step)
            else:
                await step(self)
        await self.pilot.pause()
        await self.settle()

    @property
    def screen(self):
        """What the terminal shows, as text."""
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())


def key_event(key):
    return events.Key(key, {"space": " ", "minus": "-"}.get(key, key if len(key) == 1 else None))


def step(action):
    """Makes `action(player, ...)` into a function that gives a step."""
    return lambda *arguments: lambda player: action(player, *arguments)


@step
async def press(player, *keys):
    await player.press(*keys)


@step
async def type_in(player, text):
    """In place of whatever the field holds."""
    await player.press("ctrl+u")
    player.app.post_message(events.Paste(str(text)))
    await player.settle()


@step
async def command(player, title):
    """As if from the palette."""
    (found,) = (one for one in commands.available(player.app.rules) if one.title == title)
    player.app.call_later(player.app.safely, functools.partial(found.run, player.app))
    await player.settle()


@step
async def fill(player, label, value):
    """Goes down a form to the next field with this label, and types the value or turns to that choice."""

    def row():
        return next(row for row in player.app.screen.showing if row.editor.has_focus)

    await player.pilot.pause()
    await player.press_until("down", lambda: row().control.label == label, label)
    if row().control.options is None:
        await type_in(value)(player)
    else:
        await player.press_until("right", lambda: row().control.options[row().value].startswith(value), value)


@step
async def select(player, text):
    """Goes down the list that has the focus, from its top, to the row that shows this."""
    rows = player.app.focused
    assert hasattr(rows, "draw"), f"No list has the focus, to find {text} in:\n{player.screen}"
    await player.press("home")
    await player.press_until("down", lambda: text in rows.draw(rows.current, 200).plain, text)


def pick(text):
    return [select(text), ENTER]


def go_to_entry(ref):
    return [press("ctrl+g"), type_in(ref), ENTER]


def page(name):
    return press(str(["Roster", "History", "To do", "Play", "Standings", "Rules", "Share", "Round"].index(name) + 1))


ENTER = press("enter")
SAVE = press("ctrl+s")
BACK = press("escape")
UNDO = press("u")
REDO = press("ctrl+y")
AMEND = press("a")
SPEND = press("s")
GO_AHEAD = press("y")
UNDO_THEM_ALL = press("a")
KEEP_AS_CONFLICTS = press("c")


def play(game, path=None, *, demo=None, size=(80, 24), paints_every_frame=False):
    """Runs `game(player)` in the app. A crash of the app is raised here.

    Frames that nobody sees are a quarter of a test's time, so by default one is painted only when `screen` is read.
    """

    async def run():
        async with Warledger(path and str(path), demo=demo).run_test(size=size) as pilot:
            player = Player(pilot)
            await player.settle()
            await game(player)

    with contextlib.nullcontext() if paints_every_frame else mock.patch.object(Compositor, "render_update", no_frame):
        asyncio.run(asyncio.wait_for(run(), 300))


def no_frame(compositor, **_):
    compositor._dirty_regions.clear()


class Ending(NamedTuple):
    app: Warledger
    screen: str


def after(*steps, on=None, **keywords):
    """The app and its screen, once these steps have been taken `on` a campaign."""
    endings = []

    async def game(player):
        await player.do(*steps)
        endings.append(Ending(player.app, player.screen))

    play(game, None if on is None else on.path, **keywords)
    return endings[0]
