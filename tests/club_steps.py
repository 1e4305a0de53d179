"""Steps for enlisting and reporting in the seven-battle campaign."""

from player import ENTER, SAVE, fill, pick, press, select, step, type_in

ADD, EDIT, REPORT, TO_THE_GRID = press("a"), press("e"), press("b"), press("down")
LINE = "12 12 - 14 3 1 0 3 24"
ASH, IRON = "Ash Company", "Iron Choir"


def report(name, date, *grid):
    return [REPORT, type_in(name), ENTER, type_in(date), ENTER, ENTER, *grid, SAVE]


@step
async def tick(player, name):
    """An army that the report started with is left as it is."""
    await select(name)(player)
    grid = player.app.focused
    if "[x]" not in grid.draw(grid.current, 200).plain:
        await player.press("space")


def untick(unit):
    """Ticking an army ticks all its units."""
    return [select(unit), press("space")]


def won(army):
    return [select(army), press("w")]


def killed(unit):
    return [select(unit), press("x")]


def tally(unit, wounds, *lost):
    """Its wounds, and then its losses for each kind of model."""
    return [select(unit), press(str(wounds)), *(press("right", str(count)) for count in lost)]


def import_army(file):
    return [ADD, pick("Import an army"), fill("File", file), SAVE, ENTER]


def individual(name, cost):
    return [fill("Unit", name), fill("Kind", "individual"), fill("Cost", cost), fill("Stats", LINE), SAVE]


sheet_of = pick
BOTH = [tick(ASH), tick(IRON)]
