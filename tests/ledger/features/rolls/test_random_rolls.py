"""Random campaigns under a club's own counters, traits and tables, which must reach every step and kind of conflict."""

import os
import tomllib
from collections import Counter
from functools import partial

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule, run_state_machine_as_test

import random_mechanisms as steps
import random_steps as common
import warledger
from laptops import ThreeLaptops, seeds
from warledger._features.rolls.stores import RESULTS

LEAST_BATCHES = int(os.environ.get("WARLEDGER_RANDOM_BATCHES", "1"))
CORRECTIONS = (*steps.CORRECTIONS, common.undo_any, common.redo, common.amend_tallies, common.amend_day, common.accept)
EVERY = (*steps.PLAY, *steps.ROLLS, *steps.UPKEEP, *CORRECTIONS)
WANTED = [
    *(step.__name__ for step in EVERY),
    *(f"conflict: {kind}" for kind in ("uncaused", "unpaid", "unfit", "dice", "twin")),
    *("merged", "asked: lookalikes", "interrupted", "a roll counts once", "a gain has fallen", "exported"),
]


def as_on_a_card(state, army):
    units = [unit for unit in state.roster(army.id) if unit.strength]
    cards = [
        (
            unit.name,
            unit.cost,
            unit.exp,
            unit.status,
            unit.traits,
            unit.counters,
            unit.misses,
            unit.strength,
            unit.stats,
        )
        for unit in units
    ]
    return army.counters, army.rating, army.traits, [item.name for item in army.stash], cards


class Club(ThreeLaptops):
    start, EVERY = staticmethod(steps.start), EVERY

    @rule(index=st.integers(0, 2), hours=st.sampled_from([1, 13, 30]), seed=seeds)
    def play_an_evening(self, index, hours, seed):
        self.sit_at(index, hours)
        for group in (steps.PLAY, steps.ROLLS, steps.ROLLS, steps.UPKEEP):
            self.do(group, seed)
            self.equals_a_fresh_open()

    @rule(seed=seeds)
    def roll(self, seed):
        self.do(steps.ROLLS, seed)

    @rule(seed=seeds)
    def look_after_an_army(self, seed):
        self.do(steps.UPKEEP, seed)

    @rule(seed=seeds)
    def correct(self, seed):
        self.do(CORRECTIONS, seed)

    @rule(seed=seeds)
    def think_again(self, seed):
        for step in self.dice.choice([(steps.gain_from_a_battle, steps.undo_a_battle), (steps.what_if_a_row_led_on,)]):
            self.do([step], seed)
            self.equals_a_fresh_open()

    @rule(seed=seeds)
    def roll_on_two_laptops(self, seed):
        one, other = self.dice.sample(range(3), 2)
        self.sit_at(one, 1)
        self.do([steps.skirmish], seed)
        self.equals_a_fresh_open()
        source = self.campaign.path
        self.sit_at(other, 0)
        self.join(self.campaign.merge, source)
        for index in (other, one):
            self.sit_at(index, 0)
            self.do([steps.shared_roll], seed)
            self.equals_a_fresh_open()

    @invariant()
    def the_rating_is_the_sum_of_its_parts(self):
        state = self.campaign.state()
        for army in state.armies:
            serving = [unit for unit in state.roster(army.id) if not unit.gone]
            each = (state.rules.rating.model + unit.exp + 3 * unit.traits.count("Mad") for unit in serving)
            assert army.rating == sum(worth * unit.strength for worth, unit in zip(each, serving, strict=True))
        results = RESULTS.versions(self.campaign._now.world).now.values()
        self.reached["a roll counts once"] += any(one.copies for one in results)
        self.reached["a gain has fallen"] += any("fell with" in entry.summary for entry in self.campaign.log())

    def check_the_way_back(self):
        """Every entry is left alone when it is given back as it came, and an exported army keeps its figures."""
        campaign, state = self.campaign, self.campaign.state()
        for entry in campaign.log()[1:]:
            if entry.kind not in ("undo", "redo", "acceptance", "amendment", "answer") and entry.ref in dict(
                campaign.events()
            ):
                receipt = campaign.do(*campaign.actions(entry.ref), amends=entry.ref, dry_run=True)
                assert receipt.summary == "Nothing would change"
        for army in state.armies if not state.conflicts else ():
            elsewhere = warledger.create(rules=tomllib.loads(warledger.reports.to_toml(state.rules)))
            elsewhere.enlist(tomllib.loads(warledger.reports.to_toml(campaign.army_sheet(army.id))))
            assert as_on_a_card(elsewhere.state(), elsewhere.army(army.name)) == as_on_a_card(state, army)
            self.reached["exported"] += 1


@pytest.mark.slow
def test_the_rules_hold_on_three_laptops_and_every_step_is_reached(monkeypatch):
    reached = Counter()
    for batch in range(LEAST_BATCHES + 8):
        size = settings(max_examples=10, stateful_step_count=25)
        run_state_machine_as_test(partial(Club, reached, monkeypatch, batch), settings=size)
        if batch + 1 >= LEAST_BATCHES and all(reached[name] for name in WANTED):
            break
    assert [name for name in WANTED if not reached[name]] == []
    assert [step.__name__ for step in EVERY if reached[f"{step.__name__}, refused"] > reached[step.__name__]] == []
