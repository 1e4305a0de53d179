"""Random seasons on three laptops, which must reach every step."""

from collections import Counter
from functools import partial

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule, run_state_machine_as_test

import warledger
from laptops import ThreeLaptops, seeds
from leagues import club_of
from random_seasons import EVERY, PLAY, begin, pair
from warledger import views

WANTED = [*(step.__name__ for step in EVERY), "merged", "conflict: season", "a champion", "lapsed", "on hold"]


class Club(ThreeLaptops):
    start, EVERY = staticmethod(partial(club_of, 5, bye=1)), EVERY

    @rule(index=st.integers(0, 2), hours=st.sampled_from([1, 30]), seed=seeds)
    def play_an_evening(self, index, hours, seed):
        self.sit_at(index, hours)
        for group in ([begin], [pair], PLAY, PLAY, EVERY):
            self.do(group, seed)
            self.equals_a_fresh_open()

    @rule(seed=seeds)
    def organise(self, seed):
        for _ in range(3):
            self.do(EVERY, seed)
            self.equals_a_fresh_open()

    @invariant()
    def the_champions_top_their_table_and_a_battle_settles_one_pairing(self):
        state = self.campaign.state()
        for season in (season for season in state.seasons if season.ended):
            rows = warledger.standings(state, season=season.id).armies
            assert season.champions == tuple(row.name for row in rows if row.place == 1)
            for row in rows:
                steps = self.campaign.why(row.name, "league points", season=season.id)
                assert sum(step.change for step in steps) == row.points
            self.reached["a champion"] += bool(season.champions)
        settled = [game.battle.id for game in views.games(state, *state.rounds) if game.battle]
        assert len(settled) == len(set(settled))
        self.reached["on hold"] += any(battle.on_hold for battle in state.battles)
        self.reached["lapsed"] += any("lapsed" in entry.summary for entry in self.campaign.log())


@pytest.mark.slow
def test_the_rules_hold_on_three_laptops_and_every_step_is_reached(monkeypatch):
    reached = Counter()
    for batch in range(8):
        size = settings(max_examples=8, stateful_step_count=14)
        run_state_machine_as_test(partial(Club, reached, monkeypatch, batch), settings=size)
        if all(reached[name] for name in WANTED):
            break
    assert [name for name in WANTED if not reached[name]] == []
