"""Small campaigns for tests to read as: these units, this battle, that outcome."""

import datetime as dt
import json
import re
import zlib
from pathlib import Path

import msgspec
import pytest

import warledger
from warledger_demo.warzone import DATA

__all__ = ["DATA"]
ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "fixtures" / "samples"
REF = {
    "ash": 2,
    "iron": 3,
    1: 4,
    2: 5,
    3: 6,
    "choice": 7,
    4: 8,
    5: 9,
    "promotion": 10,
    6: 11,
    "mw": 12,
    7: 13,
    "fate": 14,
}
STATS = {"CC": 12, "MW": 12, "PW": "-", "LD": 14, "AC": 3, "W": 1, "ST": 0, "MV": 3, "A": 24}
VOLLEY_ROLLS = (4, 1, 2, 3, 3, 3, 3, 3, 3, 5, 6, 1, 4, 2, 3, 3)
HOSTILE = "<b>[red]=1+1"


def hero(name="Hero", cost=33, stats=(), **more):
    return {"name": name, "cost": cost, "stats": STATS | dict(stats), **more}


def squad(name="Squad", stats=(), **more):
    """Four troopers and a sergeant, for 140 points."""
    models = [
        {"name": "Trooper", "count": 4, "cost": 26, "stats": STATS | dict(stats)},
        {"name": "Sergeant", "cost": 36, "stats": STATS | {"CC": 14, "LD": 17}},
    ]
    return {"name": name, "model": models, **more}


def campaign_of(*units, path=None, faction="", settings=None):
    """Reds has these units, and Blues a hero called Foe who has 3 Wounds."""
    campaign = warledger.create(path)
    if settings:
        campaign.set_rules(settings)
    campaign.enlist({"name": "Blues", "player": "Blue", "unit": [hero("Foe", stats={"W": 3})]})
    campaign.enlist({"name": "Reds", "player": "Red", "faction": faction, "unit": list(units)})
    return campaign


def report(campaign, *lines, winner=None, **facts):
    """A report for four days after the last battle, so it is no lookalike. Each line is a unit's name or its table."""
    battles = campaign.state().battles
    date = battles[-1].date + dt.timedelta(days=4) if battles else dt.date(2026, 1, 1)
    lines = [{"name": line} if isinstance(line, str) else line for line in lines]
    return {"date": date, "armies": ["Reds", "Blues"], "winners": [winner] if winner else [], "unit": lines, **facts}


def fight(campaign, unit, winner=None, **tally):
    return campaign.battle(report(campaign, {"name": unit, **tally}, winner=winner))


def earn(campaign, unit, exp, **tally):
    """A drawn battle that is worth this much: 1 for taking part, and the rest in wounds."""
    return fight(campaign, unit, wounds=exp - 1, **tally)


def refused(campaign, rule, action, *arguments, **keywords):
    """The action is refused under that rule, and changes nothing."""
    before = len(campaign), campaign.state()
    with pytest.raises(warledger.LedgerError) as caught:
        action(*arguments, **keywords)
    assert rule in str(caught.value)
    assert (len(campaign), campaign.state()) == before
    return caught.value


def answered(job, *arguments, saying=lambda question: question.answers[0].name, **options):
    """Does it as at a terminal. `saying` is the answer to every question, or a function that gives each its answer."""
    answers = {}
    while True:
        try:
            return job(*arguments, **options, answers=answers)
        except warledger.Unanswered as refusal:
            new = {one.id: saying if isinstance(saying, str) else saying(one) for one in refusal.questions}
            assert not new.keys() & answers.keys()
            answers |= new


def asked(job, *arguments, **options):
    """The questions for which it is refused if nobody answers."""
    with pytest.raises(warledger.Unanswered) as caught:
        job(*arguments, **options)
    return caught.value.questions


def stats(thing, names="CC MW LD A"):
    return tuple(thing.stats[name] for name in names.split())


def figures(state):
    """Every unit's figures by name, without the ids that differ from one campaign to another."""

    def strip(value):
        if isinstance(value, dict):
            return {key: strip(inner) for key, inner in value.items() if key not in ("id", "army_id")}
        return [strip(inner) for inner in value] if isinstance(value, list | tuple) else value

    return {f"{unit.army}/{unit.name}": strip(msgspec.to_builtins(unit)) for unit in state.units}


def write(name, text, encoding="utf-8"):
    path = Path(name)
    path.write_bytes(text.encode(encoding) if isinstance(text, str) else text)
    return path


def plain(value):
    return json.loads(msgspec.json.encode(value))


def formats(campaign):
    """The format that the header and each entry are marked with."""
    return [json.loads(line)["format"] for line in campaign.path.read_bytes().splitlines()]


def bodies(path):
    """Each entry's line, less its seal."""
    return [line[: line.rindex(b',"prev"')] + b"}" for line in Path(path).read_bytes().splitlines()[1:]]


def rewritten(path, change, name="rewritten.jsonl"):
    """A well-sealed copy of a ledger, in which `change` has been applied to the line of each entry."""
    data = Path(path).read_bytes().splitlines(keepends=True)[0]
    for body in map(change, bodies(path)):
        start = b'%b,"prev":"%b"' % (body[:-1], data[-11:-3])
        data += b'%b,"crc":"%08x"}\n' % (start, zlib.crc32(start))
    return write(name, data)


def joined_by_git(base, ours, theirs, *, markers):
    """The bytes that git leaves when both sides have added to a file, with conflict markers or as a union."""
    our_lines, their_lines = ours[len(base) :], theirs[len(base) :]
    if markers:
        return b"%b<<<<<<< HEAD\n%b=======\n%b>>>>>>> theirs\n" % (base, our_lines, their_lines)
    return base + our_lines + their_lines


def todo_by_id(campaign):
    """The to-do list without refs, which belong to one file."""

    def by_id(text):
        ids = sorted(campaign.entry(int(ref)).id for ref in re.findall(r"#(\d+)", text))
        return re.sub(r"#\d+", "#", text), ids

    return [(task.kind, campaign.entry(task.ref).id, task.unit_id, by_id(task.text)) for task in campaign.todo()]


def in_format(version, campaign, name="old.jsonl"):
    """A copy with every line marked as an older release marked it."""
    marked = rewritten(
        campaign.path, lambda body: re.sub(rb'"format":\d+', b'"format":%d' % version, body, count=1), name
    )
    return warledger.open(marked)
