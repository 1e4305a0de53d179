"""Random Gutterball campaigns with corrections, against a model of that one game which shares no code with the engine."""

import datetime as dt
import random
from collections import Counter
from dataclasses import dataclass, field

import warledger
from games import gutterball

KNACKS = ("Sure Hands", "Sprinter", "Bruiser")


@dataclass
class Baller:
    club: str
    cost: int
    pace: int
    catch: int
    is_a_youth: bool = False
    fame: int = 0
    earned: int = 0
    tackles: int = 0
    drills: int = 0
    misses: int = 0
    rank: str = "Rookie"
    knack: str = ""
    early_knack: str = ""
    ankles: list = field(default_factory=list)  # The Pace before each.
    is_retired: bool = False

    def quicken(self):
        """No bonus takes Pace past 7."""
        self.pace += self.pace < 7

    def learn(self, knack):
        self.knack, self.cost = knack, self.cost + 10
        self.catch -= knack == "Sure Hands" and self.catch > 2
        if knack == "Sprinter":
            self.quicken()


@dataclass
class Club:
    coin: int
    fans: int = 2
    points: int = 0
    diff: int = 0


class Model:
    """The game's rules as its file states them, played through a list of facts."""

    def __init__(self, facts):
        self.clubs, self.cup = {"Eels": Club(120), "Gulls": Club(100)}, None
        self.ballers = {
            "Moss": Baller("Eels", 50, 5, 4),
            "Pip": Baller("Eels", 30, 6, 5, is_a_youth=True),
            "Tarn": Baller("Gulls", 60, 5, 3),
            "Wick": Baller("Gulls", 40, 4, 4),
        }
        for kind, *details in facts:
            getattr(self, kind)(*details)

    def rating(self, club):
        worth = sum(
            one.cost for one in self.ballers.values() if one.club == club and not one.misses and not one.is_retired
        )
        return worth + 10 * self.clubs[club].fans

    def match(self, lines, is_for_the_cup):
        score = {
            club: sum(line["goals"] for line in lines if self.ballers[line["name"]].club == club) for club in self.clubs
        }
        ratings = {club: self.rating(club) for club in self.clubs}
        if self.cup:
            self.clubs[self.cup].coin += 10
        for name, other in (("Eels", "Gulls"), ("Gulls", "Eels")):
            club, won = self.clubs[name], score[name] > score[other]
            club.points += 3 * won + (score[name] == score[other]) + (score[name] >= 3)
            club.diff += score[name] - score[other]
            club.fans += won and ratings[name] <= ratings[other] and club.fans < 9
            self.cup = name if won and is_for_the_cup else self.cup
        for one in self.ballers.values():
            one.misses -= one.misses > 0 and not one.is_retired
        for line in lines:
            self.earn(self.ballers[line["name"]], line)

    def earn(self, one, line):
        before, one.tackles = one.tackles, one.tackles + line["tackles"]
        fame = (
            3 * line["goals"] + 2 * line["star"] + sum(count % 3 == 0 for count in range(before + 1, one.tackles + 1))
        )
        one.fame, one.earned = one.fame + fame, one.earned + fame
        became_regular = one.rank == "Rookie" and one.earned >= 5
        one.rank = "Regular" if became_regular else one.rank
        if one.rank == "Regular" and one.earned >= 12:
            one.rank = "Legend"
            if not one.is_retired:
                one.cost += 20
                one.quicken()
        if became_regular and one.early_knack and not one.is_retired:
            one.learn(one.early_knack)

    def gate(self, club, die):
        self.clubs[club].coin += (die + self.clubs[club].fans) * 5

    def knock(self, name, die):
        one = self.ballers[name]
        result = die + len(one.ankles)
        one.is_retired |= result >= 6
        if result in (4, 5):
            one.ankles.append(one.pace)
            one.pace, one.misses = one.pace - 1, one.misses + 1

    def choose(self, name, knack):
        one = self.ballers[name]
        if one.rank == "Rookie":
            one.early_knack = knack
        else:
            one.learn(knack)

    def drills_price(self, name):
        one = self.ballers[name]
        return 2 if one.is_a_youth else 2 + 2 * one.drills

    def Drills(self, name, _amount):
        one = self.ballers[name]
        one.fame, one.drills, one.cost = one.fame - self.drills_price(name), one.drills + 1, one.cost + 5
        one.quicken()

    def Physio(self, name, _amount):
        one = self.ballers[name]
        self.clubs[one.club].coin -= 10 + 5 * bool(one.knack)
        if one.ankles:
            one.ankles.pop()
            one.quicken()

    def Shirts(self, club, amount):
        self.clubs[club].fans -= amount
        self.clubs[club].coin += [15, 25, 30][amount - 1]

    def allows(self, offer, name, amount):
        if offer == "Shirts":
            return amount <= self.clubs[name].fans
        one = self.ballers[name]
        if offer == "Drills":
            return not one.is_retired and one.pace < 7 and one.fame >= self.drills_price(name)
        return not one.is_retired and bool(one.ankles) and self.clubs[one.club].coin >= 10 + 5 * bool(one.knack)

    def figures(self):
        clubs = {
            name: (one.coin, one.fans, self.rating(name), self.cup == name, one.points, one.diff)
            for name, one in self.clubs.items()
        }
        return clubs, {
            name: (one.fame, one.rank, one.cost, one.pace, f"{one.catch}+", one.misses, len(one.ankles), one.is_retired)
            for name, one in self.ballers.items()
        }


def figures(campaign):
    state = campaign.state()
    rows = {row.name: (row.points, row.columns["Diff"]) for row in warledger.standings(state).armies}
    clubs = {
        one.name: (*one.counters.values(), one.rating, "The Cup" in one.traits, *rows[one.name]) for one in state.armies
    }
    return clubs, {
        one.name: (
            one.exp,
            one.rank,
            one.cost,
            *one.stats.values(),
            one.misses,
            one.traits.count("Bad Ankle"),
            one.gone,
        )
        for one in state.units
    }


class Season:
    """Records each fact in the campaign, and keeps it by its entry's ref for the model."""

    def __init__(self, seed, reached):
        self.dice, self.reached, self.campaign, self.facts = random.Random(seed), reached, gutterball(), {}

    @property
    def model(self):
        return Model(self.facts.values())

    def did(self, receipt, *fact):
        self.facts[receipt.ref] = fact
        self.agree(fact[0])

    def agree(self, what):
        assert figures(self.campaign) == self.model.figures(), what
        self.reached[what] += 1

    def line(self, name, **more):
        return {"name": name, "goals": self.dice.choice((0, 0, 1, 2)), "tackles": self.dice.randrange(4), **more}

    def report(self, week, lines, is_for_the_cup):
        date = dt.date(2026, 1, 1) + dt.timedelta(weeks=week)
        return {"date": date, "armies": ["Eels", "Gulls"], "unit": lines, "stakes": ["The Cup"] * is_for_the_cup}

    def play(self, week):
        dice, campaign, model = self.dice, self.campaign, self.model
        fit = [name for name, one in model.ballers.items() if not one.misses and not one.is_retired]
        lines = [
            self.line(name, star=int(name in ("Moss", "Wick") and dice.random() < 0.4), killed=dice.random() < 0.2)
            for name in fit
        ]
        is_for_the_cup = dice.random() < 0.5
        self.did(
            campaign.battle(self.report(week, lines, is_for_the_cup), confirm=True), "match", lines, is_for_the_cup
        )
        for club in model.clubs:
            self.did(campaign.roll(club, "gate", [die := dice.randint(1, 6)]), "gate", club, die)
        for name in (line["name"] for line in lines if line["killed"]):
            self.did(campaign.roll(name, "knock", [die := dice.randint(2, 5)]), "knock", name, die)
        for unit in (unit for unit in campaign.state().units if unit.choices and not unit.gone):
            self.did(campaign.choose(unit.name, knack := dice.choice(KNACKS)), "choose", unit.name, knack)

    def buy(self):
        offer = self.dice.choice(("Drills", "Physio", "Shirts"))
        name = self.dice.choice([*(self.model.clubs if offer == "Shirts" else self.model.ballers)])
        amount = self.dice.randint(1, 3) if offer == "Shirts" else None
        is_allowed = self.model.allows(offer, name, amount)
        try:
            receipt = self.campaign.spend(name, offer, amount=amount)
        except warledger.Refusal:
            assert not is_allowed
            self.reached[f"{offer}, refused"] += 1
        else:
            assert is_allowed
            self.did(receipt, offer, name, amount)

    def correct(self):
        matches = [ref for ref, fact in self.facts.items() if fact[0] == "match"]
        purchases = [ref for ref, fact in self.facts.items() if fact[0] in ("Drills", "Physio", "Shirts")]
        if purchases and self.dice.random() < 0.5:
            self.campaign.undo(ref := self.dice.choice(purchases), confirm=True)
            del self.facts[ref]
            self.agree("undo")
        else:
            _kind, old, is_for_the_cup = self.facts[ref := self.dice.choice(matches)]
            lines = [self.line(line["name"], star=line["star"], killed=line["killed"]) for line in old]
            self.campaign.amend(ref, self.report(matches.index(ref), lines, is_for_the_cup), confirm=True)
            self.facts[ref] = "match", lines, is_for_the_cup
            self.agree("amend")
        self.reached.update({f"conflict: {conflict.kind}" for conflict in self.campaign.state().conflicts})


def test_the_engine_agrees_with_the_model_after_every_entry():
    reached = Counter()
    for seed in range(20):
        season = Season(seed, reached)
        for week in range(6):
            season.play(week)
            for _ in range(5):
                season.buy()
            season.correct()
        reached.update({one.rank for one in season.model.ballers.values()})
        reached["retired"] += any(one.is_retired for one in season.model.ballers.values())
    wanted = ["match", "gate", "knock", "choose", "undo", "amend", "Legend", "retired"]
    wanted += [f"{offer}{end}" for offer in ("Drills", "Physio", "Shirts") for end in ("", ", refused")]
    wanted += [f"conflict: {kind}" for kind in ("overdrawn", "unpaid", "unreached")]
    assert [name for name in wanted if not reached[name]] == []
