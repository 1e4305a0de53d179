"""A true campaign, recorded on three laptops as a club would record it, comes out true however they are merged."""

import datetime as dt
import itertools
import random
import re
from collections import Counter
from typing import NamedTuple

import pytest

import warledger
from clocks import clock
from kit import answered, hero
from warledger._file.store import new_store

pytestmark = pytest.mark.usefixtures("seeded_ids")
ARMIES = ("Reds", "Blues", "Greens")
HEROES = {army: (f"{army} Chief", f"{army} Scout") for army in ARMIES}
FIRST_EVENING = dt.datetime(2026, 3, 2, 20, tzinfo=dt.UTC)
SEEDS = range(8)


class Battle(NamedTuple):
    """`lines` has each army's part of the report."""

    date: dt.date
    winners: list
    lines: dict


class Deed(NamedTuple):
    """Any other fact: a method of the campaign, and its arguments."""

    method: str
    arguments: tuple


class Telling(NamedTuple):
    """How one player records a fact. `number` tells two facts apart that are alike in all else."""

    number: int
    fact: Battle | Deed
    style: str = "whole"
    army: str = ""
    days_off: int = 0


def start():
    campaign = warledger.create()
    campaign.set_rules({"club.no-losses": True})
    for army in ARMIES:
        units = [hero(name, exp=40, stats={"CC": 5, "MW": 5}) for name in HEROES[army]]
        campaign.enlist({"name": army, "player": f"{army} player", "unit": units})
    return campaign


def a_fact(dice, date):
    """There are few to choose from, so that facts which are distinct often look alike."""
    army = dice.choice(ARMIES[:2])
    if dice.random() < 0.5:
        deeds = [("spend", (HEROES[army][0], "CC")), ("ruling", (HEROES[army][0], "exp", 1, "Painted"))]
        return Deed(*dice.choice([*deeds, ("award", (army, 2, "Sporting"))]))
    armies = dice.sample(ARMIES, 2)
    lines = {
        army: [
            {"name": name, "wounds": dice.randrange(3), "killed": dice.random() < 0.2}
            for name in dice.sample(HEROES[army], dice.randint(1, 2))
        ]
        for army in armies
    }
    return Battle(date, armies[: dice.randrange(2)], lines)


def tellings(dice, number, fact):
    """One player's or both players'. Between them they have all of it, and its true date."""
    if dice.random() < 0.3:
        return [Telling(number, fact)]
    if isinstance(fact, Deed):
        return [Telling(number, fact)] * 2
    first, second = fact.lines
    style, other = dice.choice([("whole", "whole"), ("half", "half"), ("live", "whole"), ("live", "half")])
    return [Telling(number, fact, style, first), Telling(number, fact, other, second, dice.choice([0, 0, -1, 1]))]


def record(campaign, telling, saying):
    """Returns the id of the entry, if there is a new one."""
    fact = telling.fact
    if isinstance(fact, Deed):
        return getattr(campaign, fact.method)(*fact.arguments).id
    armies = [telling.army] if telling.style == "half" else fact.lines
    lines = [line for army in armies for line in fact.lines[army]]
    facts = {"date": fact.date + dt.timedelta(days=telling.days_off), "armies": list(fact.lines)}
    if telling.style != "live":
        receipt = answered(campaign.battle, facts | {"winners": fact.winners, "unit": lines}, saying=saying)
        return receipt.id if receipt.recorded and receipt.kind == "battle" else None
    opening = answered(
        campaign.open_battle, facts | {"unit": [line["name"] for line in lines]}, saying=saying, confirm=True
    )
    for line in (line for line in lines if line["wounds"]):
        campaign.wound(line["name"], count=line["wounds"])
    for line in (line for line in lines if line["killed"]):
        campaign.lose(line["name"])
    campaign.close_battle(winners=fact.winners)
    return opening.id


class Club:
    def __init__(self, seed, reached):
        self.dice, self.reached, self.told = random.Random(seed), reached, {}
        with clock(FIRST_EVENING - dt.timedelta(days=7)):
            self.truth = start()
        self.laptops = [self.truth.copy() for _ in range(3)]
        self.numbers, self.put_off, self.now_telling = itertools.count(), [], None

    def from_the_truth(self, question):
        first, second = (self.told[one.id] if one.id else self.now_telling for one in (question.first, question.second))
        where = "a merge" if question.second.id else "one file"
        if first.number != second.number:
            self.reached[f"two facts, in {where}"] += 1
            return "both"
        self.reached.update([f"one fact, in {where}", "+".join(sorted([first.style, second.style]))])
        offered = [answer.name for answer in question.answers]
        first_date = next((row.values[0] for row in question.details if row.label == "Date"), None)
        if first_date and first_date != str(first.fact.date) and "same-as-second" in offered:
            self.reached["a date was put right"] += 1
            return "same-as-second"
        return offered[0]

    def tell(self, laptop, telling):
        self.now_telling = telling
        if entry := record(laptop, telling, self.from_the_truth):
            self.told[entry] = telling

    def play_an_evening(self, date):
        waiting, self.put_off = self.put_off, []
        for _ in range(self.dice.randint(1, 3)):
            fact, number = a_fact(self.dice, date), next(self.numbers)
            if isinstance(fact, Deed) and self.truth.unit(fact.arguments[0].split()[0] + " Chief").exp < 15:
                continue
            record(self.truth, Telling(number, fact), "both")
            accounts = list(zip(self.dice.sample(self.laptops, 2), tellings(self.dice, number, fact), strict=False))
            # The second player may get to it only after the laptops have met.
            if isinstance(fact, Battle) and accounts[1:] and self.dice.random() < 0.3:
                self.put_off.append(accounts.pop())
            waiting += accounts
        for laptop, telling in self.dice.sample(waiting, len(waiting)):
            self.tell(laptop, telling)

    def merge(self, ours, theirs):
        answered(ours.merge, theirs, saying=self.from_the_truth)

    def play(self):
        for evening in range(5):
            with clock(now := FIRST_EVENING + dt.timedelta(days=2 * evening)):
                self.play_an_evening(now.date())
                for _ in range(self.dice.choice([0, 0, 1, 2])):
                    self.merge(*self.dice.sample(self.laptops, 2))
        with clock(now + dt.timedelta(days=1)):
            for laptop, telling in self.put_off:
                self.tell(laptop, telling)
        return self


def figures(campaign):
    state = campaign.state()
    units = {one.name: (one.exp, one.cost, one.stats, one.deaths, one.battles, one.wounds) for one in state.units}
    battles = sorted(
        (battle.date, sorted((line.unit.name, line.exp) for line in battle.units)) for battle in state.battles
    )
    table = {row.name: (row.played, row.points, row.wounds_for) for row in warledger.standings(state).armies}
    return units, battles, table, campaign.todo()


def test_nothing_is_counted_twice_or_dropped():
    reached = Counter()
    for seed in SEEDS:
        club = Club(seed, reached).play()
        for order in club.dice.sample(list(itertools.permutations(club.laptops)), 2):
            answering, unattended = order[0].copy(), order[0].copy()
            for other in order[1:]:
                club.merge(answering, other)
            assert figures(answering) == figures(club.truth), seed
            try:
                for other in order[1:]:
                    unattended.merge(other)
            except warledger.Unanswered:
                reached["refused"] += 1
            else:
                assert figures(unattended) == figures(club.truth), seed
    kinds = [f"{facts}, in {where}" for facts in ("one fact", "two facts") for where in ("a merge", "one file")]
    kinds += ["whole+whole", "half+half", "live+whole", "half+live", "a date was put right", "refused"]
    assert [kind for kind in kinds if not reached[kind]] == []


def every_word(campaign):
    """All that it says, with each ref turned into its entry's id."""

    def by_id(text):
        return re.sub(r"#(\d+)", lambda ref: campaign.entry(int(ref[1])).id, text)

    state = campaign.state()
    return {
        "units": state.units,
        "battles": [(one.id, one.name, one.result, one.note, one.sides, one.units) for one in state.battles],
        "table": warledger.standings(state),
        "order": [campaign.entry(ref).id for ref in campaign.refs(order="played")],
        "log": {entry.id: by_id(entry.summary) for entry in campaign.log()},
        "to do": [by_id(f"#{task.ref} {task.text}") for task in campaign.todo()],
        "trails": [by_id(f"#{step.ref} {step.text}") for unit in state.units for step in campaign.why(unit.id, "exp")],
        "questions": [(one.id, one.details, one.answers, one.outcomes) for one in campaign.questions()],
    }


def with_its_own_entries_first(whole, laptop):
    """The file that the laptop would have, had it been the one to merge the others."""
    own = laptop._records()
    rest = [record for record in whole._records() if record not in own]
    return warledger.Campaign(new_store([*own, *rest], None), "Tester")


def test_only_the_set_of_entries_matters():
    reached = Counter()
    for seed in SEEDS[:6]:
        club = Club(seed, Counter()).play()
        first, *others = club.laptops
        for other in others:
            club.merge(first, other)
        for ref in first.refs(kind="answer")[::2]:  # So that there is something on the to-do list.
            first.undo(ref, confirm=True)
        for laptop in others:
            other = with_its_own_entries_first(first, laptop)
            assert every_word(other) == every_word(first), seed
            reached["lines in another order"] += [one.id for one in other.log()] != [one.id for one in first.log()]
        reached["to do"] += len(first.todo())
    assert min(reached["lines in another order"], reached["to do"]) > 6
