"""Adds to the frozen corpus, with whichever release of Warledger is installed.

python tests/write_corpus.py write GAME SEED [NAME]   plays a campaign on three laptops, or plays on from ledger NAME
python tests/write_corpus.py read NAME...             saves the figures that this release gives
"""

import contextlib
import datetime as dt
import json
import lzma
import random
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import corpus
import random_formulas as formulas
import random_mechanisms as mechanisms
import random_rarities as rarities
import random_seasons as seasons
import random_steps as steps
import warledger
import warledger_demo
from clocks import clock
from games import group, gutterball, warrior
from kit import campaign_of, hero, squad

START = dt.datetime(2026, 3, 2, 6, tzinfo=dt.UTC)
ZONES = [dt.timezone(dt.timedelta(hours=hours)) for hours in (11, 0, -8)]
SKEWS = [dt.timedelta(hours=hours) for hours in (0, 0, 0, 0, -30, 30, 24 * 400)]
EVENINGS = 45


def start_warzone(path):
    campaign = campaign_of(hero(exp=9), hero("Second", exp=4), squad(exp=11), squad("Others", exp=4), path=path)
    campaign.enlist({"name": "Whites", "player": "White", "unit": [hero("Pale", exp=7), squad("Ghosts", exp=9)]})
    return campaign


def start_40k(path):
    campaign = warledger.create(path, rules="40k")
    for army in ("Reds", "Blues", "Whites"):
        stats = {"WS": 4, "BS": 4, "S": 4, "T": 4, "W": 1, "Save": "3+"}
        models = [{"name": "Marine", "count": 6, "cost": 15, "stats": stats}]
        units = [
            {"name": f"{army} Lord", "cost": 90, "stats": stats | {"W": 3}},
            {"name": f"{army} Pack", "model": models},
        ]
        campaign.enlist({"name": army, "player": f"{army} player", "unit": units})
    return campaign


def start_mordheim(path):
    campaign = warledger.create(path, rules="mordheim")
    for army in ("Reds", "Blues", "Whites"):
        heroes = [warrior(f"{army} {number}", exp=number) for number in range(5 if army == "Reds" else 2)]
        campaign.enlist({"name": army, "player": f"{army} player", "unit": [*heroes, group(f"{army} Mob", 4)]})
    return campaign


def start_gutterball(path):
    campaign = gutterball(path)
    campaign.grant("Gulls", "The Cup")
    return campaign


def start_from_a_demo(rules, path):
    return warledger_demo.build(path, rules=rules)


WITH_FORMULAS = (*[formulas.PLAY, formulas.AFTER_A_BATTLE, formulas.SPENDING, formulas.UPSETS] * 2, seasons.EVERY)
CORRECTING = (*steps.CORRECTIONS, *steps.SETTLING)
WITH_ROLLS = (mechanisms.PLAY, mechanisms.ROLLS, mechanisms.ROLLS, mechanisms.UPKEEP, mechanisms.CORRECTIONS)
# How each game starts, and its groups of steps.
GAMES = {
    "warzone": (start_warzone, (steps.PLAY, steps.LIVE, steps.ADVANCES, steps.ADVANCES, steps.UPKEEP, steps.RULES)),
    "season": (start_warzone, (seasons.EVERY, seasons.EVERY, seasons.PLAY, (seasons.begin, seasons.pair), steps.PLAY)),
    "40k": (start_40k, (steps.PLAY, steps.LIVE, rarities.AT_THE_TABLE, rarities.AT_THE_TABLE, seasons.EVERY)),
    "mordheim": (start_mordheim, WITH_ROLLS),
    "own-game": (mechanisms.start, WITH_ROLLS),
    "gutterball": (start_gutterball, WITH_FORMULAS),
    "crusade": (partial(start_from_a_demo, "crusade"), WITH_FORMULAS),
    "necromunda": (partial(start_from_a_demo, "necromunda"), WITH_FORMULAS),
}
IN_ANY_GAME = (CORRECTING, steps.PROGRAMS, rarities.EVERY, rarities.EVERY)


def play(game, seed, folder, begun=None):
    """The bytes of one laptop's ledger, once it has merged the others."""
    dice, (start, groups) = random.Random(f"{game} {seed}"), GAMES[game]
    moment, path = (
        START + dt.timedelta(days=60 if begun or game in ("crusade", "necromunda") else 0),
        folder / "0.jsonl",
    )
    skews = [SKEWS[0], dice.choice(SKEWS), dice.choice(SKEWS[:-1])]
    with mock.patch("os.urandom", dice.randbytes):
        if begun:
            path.write_bytes(corpus.ledger_bytes(begun))
        else:
            with clock(moment):
                start(path)
        copies = [warledger.open(path).copy(folder / f"{name}.jsonl") for name in ("Ann", "Bob", "Cy")]
        laptops = [warledger.open(copy.path, by=copy.path.stem) for copy in copies]
        for _ in range(EVENINGS // (2 if begun else 1)):
            moment += dt.timedelta(hours=dice.choice([1, 1, 5, 13, 30]))
            # Two laptops that take the same steps with the same dice have recorded the same things.
            evening, script = dice.sample(range(3), dice.choice([1, 1, 1, 2])), dice.random()
            for index in evening:
                with clock(now := (moment + skews[index]).astimezone(ZONES[index])):
                    if dice.random() < 0.5:
                        merge(laptops[index], dice.choice(laptops), dice)
                    play_an_evening(laptops[index], now.date(), random.Random(script), groups + IN_ANY_GAME)
        with clock(moment):
            for other in laptops[1:]:
                merge(laptops[0], other, dice)
    return laptops[0].path.read_bytes()


def merge(ours, theirs, dice):
    answers = {}
    while True:
        try:
            return ours.merge(theirs.path, confirm=True, answers=answers)
        except warledger.Unanswered as error:
            answers |= {question.id: dice.choice(question.answers).name for question in error.questions}


def play_an_evening(campaign, today, dice, groups):
    for choices in dice.sample(groups, 4):
        for step in dice.sample(choices, len(choices)):
            # A release lacks some of these steps, a game refuses some, and some do not fit the entry that they pick.
            with contextlib.suppress(warledger.LedgerError, AttributeError, TypeError, ValueError):
                if action := step(steps.Turn(campaign, today, dice)):
                    action.run(campaign, confirm=True)
                    break


def save(path, data):
    with path.open("xb") as file:  # What is frozen is never replaced.
        file.write(lzma.compress(data, preset=9 | lzma.PRESET_EXTREME))


def main(command, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        if command == "write":
            game, seed, *begun = arguments
            name = f"{begun[0]}+{warledger.__version__}" if begun else f"{game}-{seed}-{warledger.__version__}"
            save(corpus.FOLDER / f"{name}.jsonl.xz", play(game, seed, Path(folder), *begun))
            return
        for name in arguments:
            (path := Path(folder, f"{name}.jsonl")).write_bytes(corpus.ledger_bytes(name))
            figures = corpus.figures(warledger.open(path))
            save(corpus.figures_path(name, warledger.__version__), json.dumps(figures).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
