"""Five battles of each game in the terminal UI, with their post-battle sequences, and then a correction of the first.

Every figure was worked out by hand from the rules.
"""

import pytest

import warledger
from club_steps import killed, report, tally, tick, won
from games import conflicts, crusade, fighter, group, necromunda, warrior
from player import AMEND, BACK, ENTER, GO_AHEAD, SAVE, SPEND, after, fill, go_to_entry, page, pick, press, select
from roll_steps import answer, check, form

pytestmark = pytest.mark.slow


def battle(number, winner, *grid, then=()):
    sides = tick("Reds"), tick("Blues"), won(winner)
    return [report(f"B{number}", f"2026-0{number}-01", *sides, *grid), answer(*then), ENTER, check(waiting, [])]


def waiting(campaign):
    return [task.text for task in campaign.todo() if task.kind != "note"]


def tallies(unit, *counts):
    return [select(unit), *(press(str(count), "right") for count in counts)]


def spend(holder, offer, *rest):
    return [page("Roster"), select(holder), SPEND, pick(offer), *rest]


def correct_the_first(campaign, *grid):
    return [page("History"), go_to_entry(len(campaign) + 1), AMEND, press("down"), *grid, SAVE]


def test_crusade():
    def figures(campaign):
        state = campaign.state()
        units = {unit.name: (unit.exp, unit.rank, unit.computed["crusade-points"], unit.cost) for unit in state.units}
        return units, [tuple(army.counters.values()) for army in state.armies]

    campaign = crusade(path="club.jsonl")
    end = {"Cap": (5, "Battle-ready", 0, 100), "Squad": (16, "Battle-hardened", 2, 140)}
    end |= {"Lord": (9, "Blooded", 1, 100), "Mob": (8, "Blooded", 0, 100)}
    counters = [(1000, 5), (1200, 7)]
    after(
        battle(1, "Reds", tallies("Squad", 2, 1), tallies("Lord", 1), killed("Mob"), then=(1, "Scar", "Fatigued")),
        spend("Cap", "Renowned Hero", answer("Relic"), ENTER),
        battle(
            2,
            "Reds",
            tallies("Squad", 4, 1),
            killed("Squad"),
            tallies("Lord", 0, 1),
            then=("Steady", 1, "Scar", "Battle-w"),
        ),
        check(lambda now: figures(now)[0]["Squad"], (10, "Blooded", 0, 100)),
        spend("Squad", "Repair", BACK),
        battle(3, "Blues", killed("Cap"), tallies("Lord", 2), tallies("Mob", 0, 1), then=("Fury", "Horde", 3)),
        spend("Mob", "Repair", BACK),
        spend("Blues", "Increase Supply", BACK),
        battle(4, "Reds", tallies("Squad", 1, 1), killed("Mob"), then=(1, "Blow")),
        spend("Squad", "Fresh Recruits", BACK),
        form("Hire models", How_many=2),
        battle(5, "Reds", tallies("Squad", 1), then=("Grit",)),
        check(figures, (end, counters)),
        correct_the_first(campaign, tallies("Squad", 2, 0)),
        press("y"),
        check(figures, (end | {"Squad": (13, "Blooded", 1, 140)}, counters)),
        on=campaign,
    )
    ((ref, kind),) = conflicts(campaign)
    assert (campaign.entry(ref).summary, kind) == ("Squad chose Grit", "unreached")


def test_necromunda():
    def figures(campaign):
        state = campaign.state()
        units = {
            unit.name: (unit.exp, unit.cost, unit.stats["M"], unit.stats["BS"]) for unit in state.units if not unit.gone
        }
        return units, [(army.counters["credits"], *army.computed.values(), army.traits) for army in state.armies]

    campaign = necromunda(fighter("Boss", "Champion", 120), fighter("Grunt", "Ganger"), path="club.jsonl")
    campaign.grant("Blues", "Slag Pits")
    end = {"Boss": (3, 160, '5"', "2+"), "Grunt": (3, 60, '6"', "4+"), "Chief": (7, 100, '5"', "5+")}
    gangs = [(950, 220, 1170, ("Slag Pits",)), (963, 100, 1063, ())]
    after(
        battle(1, "Reds", tallies("Boss", 0, 3, 1), tallies("Grunt", 1), killed("Chief"), then=(44, 70)),
        spend("Boss", "BS", BACK),
        battle(2, "Blues", killed("Grunt"), tallies("Kid", 0, 1), then=(11, 3, 50)),
        spend("Grunt", "Advance", answer(7, "M"), ENTER),
        spend("Kid", "Wil", BACK),
        battle(3, "Reds", tallies("Boss", 1, 2), killed("Kid"), press("p"), pick("Slag Pits"), then=(66, 40)),
        spend("Boss", "BS", BACK),
        form("Sell an item", Who="Blues", What="Knife", Price=3),
        battle(4, "Reds", killed("Chief"), then=(100, 61, "Doctor", 70)),
        battle(5, "Blues", killed("Boss"), tallies("Chief", 0, 1, 1), then=(12, 20)),
        check(figures, (end, gangs)),
        correct_the_first(campaign, tallies("Boss", 0, 3, 0)),
        GO_AHEAD,
        check(figures, (end | {"Boss": (2, 160, '5"', "2+")}, gangs)),
        on=campaign,
    )
    assert conflicts(campaign) == []


def test_mordheim():
    def figures(campaign):
        state = campaign.state()
        units = {unit.name: (unit.exp, unit.strength, "".join(map(str, unit.stats.values()))) for unit in state.units}
        return units, [(*army.counters.values(), army.rating) for army in state.armies]

    def sell(army, amount):
        return spend(army, "Sell wyrdstone", fill("Amount", amount), SAVE, BACK)

    campaign = warledger.create("club.jsonl", rules="mordheim")
    campaign.enlist({"name": "Reds", "unit": [warrior("Cap", 60, exp=20, traits=["Leader"]), group("Men")]})
    campaign.enlist({"name": "Blues", "unit": [warrior("Foe", 40), group("Mob", 2)]})
    end = {"Cap": (29, 1, "443332317"), "Men": (5, 3, "433431327"), "Foe": (8, 1, "333431327")}
    end |= {"Mob": (5, 1, "433331418"), "Lad": (5, 1, "434331417")}
    second = report("B2", "2026-02-01", tick("Reds"), tick("Blues"), won("Blues"), tally("Men", 0, 1), tally("Foe", 1))
    after(
        battle(1, "Reds", tally("Cap", 1), killed("Foe"), then=(8, 22)),
        sell("Reds", 2),
        [second, answer(2, 7, "WS", 5, 6, 4, "Dodge", 10), press("p"), fill("Now called", "Lad"), SAVE],
        [answer(9, 8, 2, 12), ENTER],
        [page("Roster"), select("Men"), form("Hire models")],
        sell("Blues", 3),
        battle(3, "Reds", killed("Foe"), then=(5, 65, "Won", 6, 1, 6, 2, 3)),
        battle(4, "Reds", then=(9, 1, 11, 7, "BS", 2)),
        sell("Reds", 5),
        battle(5, "Blues", then=(5, 8, 1, 11, "Sprint", 3, 18)),
        check(figures, (end, [(491, 1, 64), (535, 6, 33)])),
        correct_the_first(campaign, tally("Cap", 0)),
        GO_AHEAD,
        check(figures, (end | {"Cap": (28, 1, "443332317")}, [(491, 1, 63), (535, 6, 33)])),
        on=campaign,
    )
    assert conflicts(campaign) == []
