"""Random Warzone campaigns, which must reach every step and every path of the projection."""

import contextlib
import datetime as dt
import os
import random
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec.structs import replace

import random_steps as steps
import warledger
from kit import campaign_of, figures, hero, squad
from laptops import END_OF_TIME, ThreeLaptops, seeds
from warledger._campaign.ledger import Ledger
from warledger._engine import as_known, projection
from warledger._engine.projection import Projection
from warledger._history import extending, placing

# Which steps Hypothesis favours changes with its version, so batches are played until everything has been reached.
LEAST_BATCHES = int(os.environ.get("WARLEDGER_RANDOM_BATCHES", "2"))
MOST_BATCHES = LEAST_BATCHES + 8
PATHS = {
    Projection: ("_refold", "_refold_all", "first", "only"),
    projection: ("extend",),
    extending: ("_undo_or_redo", "_amend_tallies", "_battle_before_the_latest"),
    placing: ("_move_enlistments_up", "_restore_named_players", "_place_future_dated", "_anchors_of_originals"),
    Ledger: ("recover",),
}
QUICK_PATHS = ("extend", "_undo_or_redo", "_amend_tallies")  # They return None to leave it to a full replay.
WANTED = [
    *(step.__name__ for step in steps.EVERY),
    *(name for names in PATHS.values() for name in names),
    *(f"{name}, left to a full replay" for name in QUICK_PATHS),
    *(f"conflict: {kind}" for kind in ("twin", "repeat", "overdrawn", "missing", "unfit", "survivor")),
    *("interrupted", "merged", "repaired", "replaced", "a purchase before a change's day", "a follower went back"),
    "the cache was used",
]


def start(path=None):
    return campaign_of(hero(exp=4), squad(exp=11), squad("Others", exp=4), path=path)


def scores(state):
    return {row.name: row.points for row in warledger.standings(state).armies}


class Club(ThreeLaptops):
    start, EVERY = staticmethod(start), steps.EVERY

    def record(self, name, action, preview):
        campaign = self.campaign
        earlier = self.before_its_day(action)
        if name == "spend":
            self.check_its_price(action, preview)
        receipt = super().record(name, action, preview)
        assert self.before_its_day(action) == earlier
        if name == "give_up" and receipt.recorded:
            assert "refund" not in [conflict.kind for conflict in receipt.conflicts if conflict.ref == receipt.ref]
            assert [event.kind for event in campaign.entry(receipt.ref).events[1:] if event.rule == "cost.frozen"] == []
        return receipt

    def check_its_price(self, action, preview):
        """It is the one on offer, and no change counts whose day has come for nobody yet."""
        campaign, (unit, bought) = self.campaign, action.arguments
        paid = [step.change for step in self.trail_after(campaign.copy(), action) if step.ref == preview.ref]
        assert paid == [-offer.price for offer in campaign.offers(unit) if offer.name == bought]
        battles = campaign.state(END_OF_TIME).battles
        reached = max(
            self.now.date(), *(battle.date for battle in battles), *(e.recorded.date() for e in campaign.log())
        )
        without = campaign.copy()
        for ref, record in enumerate(campaign._records(), 1):
            if record.date and record.date > reached and not campaign.entry(ref).undone:
                without.undo(ref, confirm=True)
                self.reached["a purchase before a change's day"] += 1
        assert paid == [step.change for step in self.trail_after(without, action) if step.ref == len(without)]

    def trail_after(self, campaign, action):
        action.run(campaign, confirm=True)
        return campaign.why(action.arguments[0], "exp")

    def before_its_day(self, action):
        """The battles and scores that a change from a date must leave alone."""
        if action.method == "set_rules" and (date := action.keywords.get("date")):
            state = self.campaign.state(END_OF_TIME)
            played = tuple(battle for battle in state.battles if battle.date < date)
            return played, scores(replace(state, battles=played))
        return None

    @rule(index=st.integers(0, 2), hours=st.sampled_from([1, 5, 13, 30]), seed=seeds)
    def go_to_a_laptop_and_play(self, index, hours, seed):
        self.sit_at(index, hours)
        self.do(steps.PLAY, seed)

    @rule(seed=seeds)
    def play_an_evening(self, seed):
        for group in (steps.PLAY, steps.LIVE, steps.ADVANCES, steps.UPKEEP, steps.CORRECTIONS, steps.SETTLING):
            self.do(group, seed)
            self.equals_a_fresh_open()

    @precondition(lambda self: any(unit.exp >= 3 and not unit.gone for unit in self.campaign.state().units))
    @rule(seed=seeds)
    def advance(self, seed):
        self.do(steps.ADVANCES, seed)

    @precondition(lambda self: any(battle.status == "open" for battle in self.campaign.state().battles))
    @rule(seed=seeds)
    def fight_on(self, seed):
        self.do(steps.LIVE, seed)

    @rule(seed=seeds)
    def look_after_an_army(self, seed):
        self.do(steps.UPKEEP, seed)

    @rule(seed=seeds)
    def be_a_program(self, seed):
        self.do(steps.PROGRAMS, seed)

    @rule(seed=seeds)
    def change_the_rules(self, seed):
        self.do(steps.RULES, seed)

    @rule(seed=seeds)
    def buy_before_prices_change(self, seed):
        for step in (steps.price_from_a_coming_day, steps.price_from_a_coming_day, steps.spend):
            self.do([step], seed)

    @precondition(lambda self: len(self.campaign) > 4)
    @rule(seed=seeds)
    def correct(self, seed):
        self.do(steps.CORRECTIONS, seed)

    @precondition(lambda self: self.campaign.state().conflicts)
    @rule(seed=seeds)
    def settle(self, seed):
        self.do(steps.SETTLING, seed)

    @rule(seed=seeds)
    def do_the_same_on_two_laptops(self, seed):
        step = self.dice.choice([steps.shared_battle, steps.shared_ruling, steps.raise_army])
        for index in self.dice.sample(range(3), 2):
            self.sit_at(index, 0)
            self.do([step], seed)
            self.equals_a_fresh_open()

    @precondition(lambda self: not self.had["reopened"])
    @rule(seed=seeds)
    def take_back_an_answer(self, seed):
        """A merge has every lookalike answered, so only this leaves a repeat standing."""
        self.had["reopened"] += 1
        for index in (0, 1):
            self.sit_at(index, 0)
            self.do([steps.shared_ruling], seed)
        self.join(self.campaign.merge, self.laptops[0].campaign.path)
        if (latest := self.campaign.entry(len(self.campaign))).kind == "answer":
            self.campaign.undo(latest.ref, confirm=True)
        self.equals_a_fresh_open()
        if seed % 2:
            self.do([steps.accept_as_distinct], seed)


def count_calls(patch, reached, owner, name):
    real = getattr(owner, name)

    def counted(*arguments, **keywords):
        result = real(*arguments, **keywords)
        reached[f"{name}, left to a full replay" if name in QUICK_PATHS and result is None else name] += 1
        return result

    patch.setattr(owner, name, counted)


@pytest.mark.slow
def test_the_rules_hold_on_three_laptops_and_every_step_and_path_is_reached(monkeypatch):
    reached = Counter()
    monkeypatch.setattr(projection, "LONG_HISTORY", 6)
    monkeypatch.setattr(as_known, "NEAR", 3)
    for owner, names in PATHS.items():
        for name in names:
            count_calls(monkeypatch, reached, owner, name)
    for batch in range(MOST_BATCHES):
        size = settings(max_examples=15, stateful_step_count=30)
        run_state_machine_as_test(partial(Club, reached, monkeypatch, batch), settings=size)
        if batch + 1 >= LEAST_BATCHES and all(reached[name] for name in WANTED):
            break
    assert [name for name in WANTED if not reached[name]] == []
    assert [
        step.__name__ for step in steps.EVERY if reached[f"{step.__name__}, refused"] > reached[step.__name__]
    ] == []


def by_name(value, names):
    """An action with names for its ids, so that another campaign understands it."""
    if isinstance(value, dict):
        return {names.get(key, key): by_name(inner, names) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [by_name(inner, names) for inner in value]
    return names.get(value, value) if isinstance(value, str) else value


IN_ORDER = {"order": "as-recorded"}  # These are past seasons, typed in.


@pytest.mark.slow
def test_undoing_an_entry_gives_a_campaign_that_never_had_it():
    compared = Counter()

    @settings(max_examples=25)
    @given(st.lists(st.tuples(st.sampled_from(steps.PLAIN), seeds), min_size=8, max_size=20))
    def check(script):
        campaign, done = start(), {}
        for day, (step, seed) in enumerate(script, 1):
            turn = steps.Turn(campaign, dt.date(2026, 1, 1) + dt.timedelta(days=4 * day), random.Random(seed + day))
            things = [*turn.state.armies, *turn.state.units, *(m for unit in turn.state.units for m in unit.models)]
            if (action := step(turn)) and (receipt := action.run(campaign, answers=IN_ORDER)).recorded:
                arguments = by_name(action.arguments, {thing.id: thing.name for thing in things})
                done[receipt.ref] = step.__name__, action._replace(arguments=arguments)
        for ref, (name, _) in done.items():
            undone, never = campaign.copy(), start()
            if not undone.undo(ref, confirm=True).conflicts:
                with contextlib.suppress(warledger.Refusal):  # A choice that only waits in one is refused in the other.
                    for other, (_name, action) in done.items():
                        if other != ref:
                            action.run(never, answers=IN_ORDER)
                    assert figures(undone.state()) == figures(never.state())
                    compared[name] += 1

    check()
    assert set(compared) == {step.__name__ for step in steps.PLAIN}
