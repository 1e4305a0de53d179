"""Writes a made-up club's campaign of about N events, through the library.

    python tests/bench/generate.py PATH --events 100000 --seed 1

The same seed gives the same campaign, apart from ids and the times of recording.
"""

import argparse
import contextlib
import datetime as dt
import random
from pathlib import Path

from msgspec.structs import replace

import warledger
from warledger import ArmySheet, ModelSheet, Report, UnitReport, UnitSheet

GUTTERBALL = Path(__file__).parents[2] / "fixtures" / "samples" / "gutterball" / "gutterball.toml"
ARMIES = 12
BATTLES_IN_A_CAREER = 40
FIRST_DAY = dt.date(2015, 1, 1)
EVENTS_IN_A_DAY = 28
ONE_CORRECTION_IN = 50
STATS = {"CC": 12, "MW": 12, "PW": "-", "LD": 14, "AC": 3, "W": 1, "ST": 0, "MV": 3, "A": 24}


class Club:
    """Twelve armies at a time, each of two heroes and four troops. An army bows out after forty battles."""

    def __init__(self, events, seed):
        self.dice = random.Random(seed)
        self.campaign = warledger.create(name="Benchmark (made up)", by="Benchmark")
        self.events_in_a_day = max(EVENTS_IN_A_DAY, events // 3650)
        self.events = self.names = self.corrections = 0
        self.armies, self.fought = {}, {}
        self.battles, self.purchases = [], []

    def did(self, receipt):
        if receipt.recorded:
            self.events += len(self.campaign.entry(receipt.ref).events)
        return receipt

    def name(self, kind):
        self.names += 1
        return f"{kind} {self.names}"

    def troop(self):
        trooper = ModelSheet("Trooper", 4, 26, stats=STATS, weapons=("Invader",))
        sergeant = ModelSheet("Sergeant", 1, 36, stats=STATS | {"CC": 14, "LD": 16}, weapons=("Aggressor",))
        return UnitSheet(self.name("Squad"), "troop", models=(trooper, sergeant))

    def hero(self):
        return UnitSheet(self.name("Hero"), cost=self.dice.randint(30, 60), stats=STATS | {"W": 2})

    def enlist(self, army, units, player=""):
        self.did(self.campaign.enlist(ArmySheet(army, player, units=tuple(units))))
        self.armies.setdefault(army, []).extend(unit.name for unit in units)

    def field(self, army):
        """Three or four fit units. Those whose careers are over are replaced."""
        fit = [unit for name in self.armies[army] if (unit := self.campaign.unit(name)).status == "active"]
        self.armies[army] = [unit.name for unit in fit]
        if len(fit) < 5:
            self.enlist(army, [self.troop(), self.troop()])
            return self.field(army)
        return self.dice.sample(fit, self.dice.choice((3, 4, 4)))

    def tally(self, unit):
        wounds = self.dice.choice((0, 0, 1, 1, 1, 2, 2, 3))
        if unit.kind != "troop":
            return UnitReport(unit.name, wounds, killed=self.dice.random() < 0.2)
        (dead,) = self.dice.choices(range(6), (30, 28, 24, 15, 1.5, 1.5))
        return UnitReport(unit.name, wounds, lost={"Trooper": min(dead, 4), "Sergeant": dead // 5})

    def fight(self):
        while len(self.armies) < ARMIES:
            units = [self.hero(), self.hero(), *(self.troop() for _ in range(4))]
            self.enlist(self.name("Army"), units, f"Player {self.dice.randint(1, 30)}")
        sides = self.dice.sample(list(self.armies), 2)
        units = [unit for army in sides for unit in self.field(army)]
        date = FIRST_DAY + dt.timedelta(days=self.events // self.events_in_a_day)
        winners = (sides[0],) if self.dice.random() < 0.85 else ()
        report = Report(self.name("Battle"), date, 1000, winners, units=tuple(map(self.tally, units)))
        report = self.reported(report, sides)
        self.battles.append((self.record(report).ref, report))
        for unit in units:
            self.advance(self.campaign.unit(unit.name))
        for army in sides:
            self.fought[army] = self.fought.get(army, 0) + 1
            if self.fought[army] >= BATTLES_IN_A_CAREER:
                del self.armies[army]

    def reported(self, report, _sides):
        return report

    def record(self, report):
        return self.did(self.campaign.battle(report, force=True))

    def advance(self, unit):
        if unit.status == "lone survivor":
            self.did(self.campaign.promote(unit.name, name=(name := self.name("Survivor"))))
            self.armies[unit.army].append(name)
        elif unit.status == "active" and unit.choices:
            with contextlib.suppress(warledger.Refusal):
                self.did(self.campaign.choose(unit.name, *self.picks(unit.choices), kind="hsa"))
        elif unit.kind != "troop" and unit.exp >= 8:
            with contextlib.suppress(warledger.Refusal):
                stat = self.dice.choice(("CC", "MW", "LD", "ST", "A"))
                self.purchases.append(self.did(self.campaign.spend(unit.name, stat)).ref)

    def picks(self, choices):
        return [self.dice.choice([*choice.options]) if choice.options else "Lucky Fate" for choice in choices]

    def correct(self):
        """Undoes the latest purchase, or finds that a recent report missed a wound."""
        self.corrections += 1
        if self.purchases and self.corrections % 2:
            self.did(self.campaign.undo(self.purchases.pop(), confirm=True))
            return
        ref, report = self.dice.choice(self.battles[-10:])
        self.did(self.campaign.amend(ref, self.corrected(report), confirm=True))

    def corrected(self, report):
        first, *others = report.units
        return replace(report, units=(replace(first, wounds=first.wounds + 1), *others))


class GutterballClub(Club):
    """The same number of clubs and careers, under rules that are all formulas. Each has three ballers."""

    def __init__(self, events, seed):
        super().__init__(events, seed)
        self.campaign = warledger.create(name="Benchmark (made up)", by="Benchmark", rules=GUTTERBALL)

    def hero(self):
        return UnitSheet(self.name("Baller"), cost=self.dice.randint(10, 30), stats={"Pace": 4, "Catch": 4})

    def troop(self):
        return self.hero()

    def enlist(self, army, units, player=""):
        super().enlist(army, units[:3], player)

    def field(self, army):
        return [unit for name in self.armies[army] if (unit := self.campaign.unit(name)).fit]

    def tally(self, unit):
        tallies = {"goals": self.dice.choice((0, 0, 1, 1, 2)), "tackles": self.dice.randrange(4)}
        return UnitReport(unit.name, killed=self.dice.random() < 0.1, tallies=tallies)

    def reported(self, report, sides):
        return replace(report, winners=(), armies=tuple(sides))

    def record(self, report):
        receipt = super().record(report)
        for army in report.armies:
            self.did(self.campaign.roll(army, "gate", [self.dice.randint(1, 6)]))
        for line in (line for line in report.units if line.killed):
            hurts = self.campaign.unit(line.name).traits.count("Bad Ankle")
            self.did(self.campaign.roll(line.name, "knock", [self.dice.randint(1, 5 - hurts)]))
        return receipt

    def advance(self, unit):
        if unit.choices:
            self.did(self.campaign.choose(unit.name, self.dice.choice([*unit.choices[0].options])))
        for offer in (offer for offer in self.campaign.offers(unit.name) if not offer.refusal):
            ref = self.did(self.campaign.spend(unit.name, offer.name)).ref
            self.purchases += [ref] * (offer.name == "Drills")

    def corrected(self, report):
        first, *others = report.units
        line = replace(first, tallies={**first.tallies, "tackles": first.tallies["tackles"] + 1})
        return replace(report, units=(line, *others))


def generate(path, events, seed, game=Club):
    club = game(events, seed)
    while club.events < events:
        club.fight()
        if len(club.campaign) // ONE_CORRECTION_IN > club.corrections:
            club.correct()
    return club.campaign.copy(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path")
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    try:
        campaign = generate(given.path, given.events, given.seed)
    except warledger.LedgerError as error:
        parser.exit(1, f"{error}\n")
    state = campaign.state()
    print(f"{campaign.path}: {len(campaign):,} entries, {len(state.battles):,} battles, {len(state.units):,} units")
