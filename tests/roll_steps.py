"""Steps for playing under a club's own counters, traits and tables."""

from player import BACK, ENTER, SAVE, command, fill, press, step


def answer(*answers):
    """Each is typed key by key, and then entered."""
    return [[press(*str(one)), ENTER] for one in answers]


def form(title, **fields):
    return [command(title), *(fill(label.replace("_", " "), value) for label, value in fields.items()), SAVE]


@step
async def see(player, *texts):
    await player.pilot.pause()
    assert [text for text in texts if text not in player.screen] == [], player.screen


@step
async def check(player, figures, expected):
    assert (found := figures(player.app.campaign)) == expected, f"{found}\n{player.screen}"


DICE, STEP_BACK, LATER, ROLL_FOR_ME, LEAVE = press("d"), press("ctrl+z"), press("tab"), press("ctrl+r"), BACK
