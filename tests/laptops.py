"""Random campaigns on three laptops, each with its own time zone and idea of the time, against a plain full replay."""

import contextlib
import datetime as dt
import random
import tempfile
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)
from msgspec.structs import replace

import random_steps as steps
import warledger
from clocks import clock
from interrupting import everything, interrupted
from kit import answered, joined_by_git, plain, todo_by_id, write
from warledger._engine.projection import Projection
from warledger._features.registry import FEATURES
from warledger._history import ids

START = dt.datetime(2026, 3, 2, 6, tzinfo=dt.UTC)
ZONES = [dt.timezone(dt.timedelta(hours=hours)) for hours in (11, 0, -8)]
SKEWS = [dt.timedelta(hours=hours) for hours in (0, 0, 0, -30, 30, 24 * 400)]
END_OF_TIME = "2199-12-31"
seeds = st.integers(0, 2**20)


def without_refs(state):
    return state.rules, state.armies, state.units, [replace(battle, ref=0) for battle in state.battles]


class Laptop:
    def __init__(self, campaign, zone, skew):
        self.campaign, self.zone, self.skew = campaign, zone, skew
        self.watcher = warledger.open(campaign.path)
        self.bytes = campaign.path.read_bytes()
        self.known = {}
        self.followed, self.followed_up_to = [], 0


class ThreeLaptops(RuleBasedStateMachine):
    """A club adds the rules by which it plays, and its `start` and `EVERY` step. `reached` counts what was really done."""

    def __init__(self, reached, patch, batch):
        super().__init__()
        self.reached, self.batch, self.laptops = reached, batch, []
        self.cleanup, self.clock = contextlib.ExitStack(), contextlib.ExitStack()
        self.folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory()))
        # With ids from seeded dice and a clock that only a step moves, a campaign that fails can be played again.
        patch.setattr(ids, "os", SimpleNamespace(urandom=random.Random(0).randbytes))

    @initialize(skews=st.tuples(*[st.sampled_from(SKEWS)] * 2), seed=seeds)
    def begin(self, skews, seed):
        self.moment, self.dice, self.had = START, random.Random(f"{self.batch} {seed}"), Counter()
        with clock(START):
            first = self.start(self.folder / "0.jsonl")
        self.base = first.path.read_bytes()
        copies = [first, first.copy(self.folder / "1.jsonl"), first.copy(self.folder / "2.jsonl")]
        self.laptops = list(map(Laptop, copies, ZONES, (SKEWS[0], *skews)))
        self.sit_at(0, 1)

    def sit_at(self, index, hours):
        self.moment += dt.timedelta(hours=hours)
        self.laptop = self.laptops[index]
        self.campaign = self.laptop.campaign
        self.now = (self.moment + self.laptop.skew).astimezone(self.laptop.zone)
        self.clock.close()
        self.clock.enter_context(clock(self.now))

    def pick(self, group, seed):
        """One of the steps that fit, favouring those that this campaign has had least."""
        dice = random.Random(seed + self.dice.randrange(2**20))  # Hypothesis draws the same few seeds often.
        turn = steps.Turn(self.campaign, self.now.date(), dice)
        for step in sorted(group, key=lambda step: self.had[step.__name__] + 2 * dice.random()):
            if action := step(turn):
                return step.__name__, action
        return None, None

    def do(self, group, seed):
        name, action = self.pick(group, seed)
        if action is None:
            return
        self.had[name] += 1
        campaign, before = self.campaign, self.campaign.state(END_OF_TIME)
        try:
            action = self.with_its_answers(action)
            preview = action.run(campaign, dry_run=True)
        except (warledger.Refusal, warledger.InputError):
            self.reached[f"{name}, refused"] += 1
            assert campaign.state(END_OF_TIME) == before
            return
        assert campaign.state(END_OF_TIME) == before
        receipt = self.record(name, action, preview)
        assert list(map(str, receipt.changes)) == list(map(str, preview.changes))
        assert set(receipt.changes) == set(warledger.diff(before, campaign.state(END_OF_TIME)))
        if "key" in action.keywords and receipt.recorded:
            again = action.run(campaign)
            assert (again.recorded, again.id, len(campaign)) == (False, receipt.id, receipt.ref)
        self.reached[name] += receipt.recorded

    def answer(self, question):
        """Any answer, but always the same one. Most reports that look like another are of another battle."""
        names = [answer.name for answer in question.answers]
        self.reached[f"asked: {question.kind}"] += 1
        return random.Random(question.id + question.first.summary).choice(
            names + ["both"] * 9 * (question.second.ref is None) * ("both" in names)
        )

    def with_its_answers(self, action):
        def answers_that_let_it_through(answers):
            action.run(self.campaign, dry_run=True, answers=answers)
            return answers

        given = answered(answers_that_let_it_through, saying=self.answer)
        return action._replace(keywords=action.keywords | {"answers": given})

    def join(self, job, source, **options):
        return answered(job, source, saying=self.answer, confirm=True, **options)

    def record(self, name, action, preview):
        return action.run(self.campaign, expect=preview, confirm=True)

    @rule(seed=seeds, error=st.sampled_from([KeyboardInterrupt, MemoryError]))
    def be_interrupted(self, seed, error):
        _, action = self.pick(self.EVERY, seed)

        def attempt(campaign):
            with contextlib.suppress(warledger.LedgerError):
                action.run(campaign, confirm=True, dry_run=seed % 3 == 0)

        spare = self.campaign.copy()
        lines = interrupted(lambda: attempt(spare))
        line = 1 + int(self.dice.random() * lines)  # One draw, however warm caches have changed the count.
        self.reached["interrupted"] += interrupted(lambda: attempt(self.campaign), line, error) is None

    def others(self):
        ours = {entry.id for entry in self.campaign.log()}
        return [laptop for laptop in self.laptops if {entry.id for entry in laptop.campaign.log()} - ours]

    @precondition(lambda self: self.others())
    @rule(seed=seeds)
    def merge(self, seed):
        theirs = random.Random(seed).choice(self.others()).campaign
        ways = [theirs.copy()]
        self.join(ways[0].merge, self.campaign)
        for markers in (False, True):
            data = joined_by_git(self.base, self.campaign.path.read_bytes(), theirs.path.read_bytes(), markers=markers)
            self.reached["repaired"] += not self.join(
                warledger.repair, path := write(self.folder / "git.jsonl", data)
            ).ok
            ways.append(warledger.open(path))
        self.join(self.campaign.merge, theirs.path, expect=self.join(self.campaign.merge, theirs.path, dry_run=True))
        ours = self.campaign
        if any(one.questions() for one in (ours, *ways)):
            # A merge asks only about lookalikes that are new to the copy, so one whose answer was undone is asked one way round.
            ours, *ways = map(self.settled, (ours, *ways))
        for joined in ways:
            assert without_refs(joined.state()) == without_refs(ours.state())
            assert todo_by_id(joined) == todo_by_id(ours)
        self.reached["merged"] += 1

    def settled(self, campaign):
        copy = campaign.copy()
        while questions := copy.questions():
            copy.settle(answers={questions[0].id: self.answer(questions[0])}, confirm=True)
            assert questions[0] not in copy.questions()
        return copy

    @precondition(lambda self: len(self.campaign) > 9 and self.had["replaced"] < 2)
    @rule()
    def meet_an_older_copy(self):
        # With `since`, the log has the rule changes that are waiting for their day too.
        whole, ids_before = self.campaign.path.read_bytes(), {entry.id for entry in self.campaign.log(since=0)}
        write(self.campaign.path, b"".join(whole.splitlines(keepends=True)[:-2]))
        assert "lacks 2 entries" in " ".join(self.campaign.note("Unawares").warnings)
        assert "lacks 2 entries" in " ".join(warledger.open(self.campaign.path).warnings)
        self.join(self.campaign.merge, max(self.folder.glob(f"{self.campaign.path.name}.replaced-*"), key=by_number))
        assert {entry.id for entry in self.campaign.log(since=0)} > ids_before
        self.laptop.bytes, self.laptop.known, self.laptop.followed_up_to = b"", {}, 0
        self.had["replaced"] += 1
        self.reached["replaced"] += 1

    @invariant()
    def equals_a_fresh_open(self):
        laptop, fresh = self.laptop, warledger.open(self.campaign.path)
        assert everything(self.campaign)[:-1] == everything(fresh)[:-1]
        assert (laptop.watcher.state(), self.campaign.warnings, fresh.warnings) == (fresh.state(), (), ())
        data = self.campaign.path.read_bytes()
        assert data.startswith(laptop.bytes)
        laptop.bytes, laptop.known[len(fresh)] = data, fresh.state(END_OF_TIME)
        self.follow(laptop)
        self.check_the_cache(fresh)
        for unit in fresh.state().units:
            assert (plain(unit)["standing"], plain(unit)["gone"]) == (unit.standing, unit.gone)
        self.reached.update({f"conflict: {conflict.kind}" for conflict in fresh.state().conflicts})

    def check_the_cache(self, fresh):
        """The first glance may find what an earlier step left, and the second finds what the first did."""
        state = fresh.state()
        for _ in range(2):
            glance = warledger.Glance(fresh.path)
            seen = glance.state(), glance.todo(), glance.standings(), glance.warnings
            assert seen == (replace(state, battles=()), fresh.todo(), warledger.standings(state), fresh.warnings)
            self.reached["the cache was used"] += glance._campaign is None

    def follow(self, laptop):
        """Another program keeps its own list of the events, and asks only for what has changed."""
        news = laptop.watcher.events_since(laptop.followed_up_to)
        self.reached["a follower went back"] += news.kept < len(laptop.followed)
        laptop.followed[news.kept :], laptop.followed_up_to = news.events, news.ref
        assert laptop.followed == list(self.campaign.events())

    def teardown(self):
        try:
            for index in range(len(self.laptops)):
                self.sit_at(index, 0)
                self.check_the_past()
                self.check_the_trails()
                self.check_other_readers()
                self.check_the_way_back()
                self.check_undo_and_redo()
        finally:
            self.clock.close()
            self.cleanup.close()

    def check_the_past(self):
        campaign, known, fresh = self.campaign, self.laptop.known, warledger.open(self.campaign.path)
        assert all(campaign.state(END_OF_TIME, as_known=ref) == known[ref] for ref in [*reversed(known), *known])
        assert all(campaign.state(ref) == fresh.state(ref) for ref in known)
        first, *rest = campaign._records()
        for day in {record.recorded.date() for record in rest}:
            replayed = Projection([first, *(record for record in rest if record.recorded.date() <= day)], FEATURES)
            assert without_refs(campaign.state(END_OF_TIME, as_known=day)) == without_refs(replayed.state())

    def check_the_trails(self):
        for at in (None, len(self.campaign) // 2 + 1):
            for unit in self.campaign.state(at).units:
                for figure, value in (unit.figures() | unit.tallies()).items():
                    assert_it_ends_at(self.campaign.why(unit.id, figure, at=at), figure, value)
            for army in self.campaign.state(at).armies:
                for figure, value in army.figures().items():
                    assert_it_ends_at(self.campaign.why(army.id, figure, at=at), figure, value)

    def check_other_readers(self):
        campaign, path = self.campaign, self.campaign.path
        expected = campaign.state(), campaign.refs(order="played"), campaign.state(as_known=self.now.date())
        self.clock.close()
        for zone in ZONES:
            with clock(self.now.astimezone(zone)):
                reader = warledger.open(path)
                assert (reader.state(), reader.refs(order="played"), reader.state(as_known=self.now.date())) == expected
        self.clock.enter_context(clock(self.now))

    def check_the_way_back(self):
        """A batch that is given back as it came is left alone, and every other entry has its one action."""
        for entry in self.campaign.log()[1:]:
            if entry.kind == "batch" and not entry.undone and entry.ref in dict(self.campaign.events()):
                actions = self.campaign.actions(entry.ref)
                assert self.campaign.do(*actions, amends=entry.ref, dry_run=True).summary == "Nothing would change"
            elif entry.kind not in ("batch", "undo", "redo", "acceptance", "amendment", "answer", "request", "decline"):
                assert len(self.campaign.actions(entry.ref)) == 1

    def check_undo_and_redo(self):
        campaign = self.campaign.copy()
        before = campaign.state(END_OF_TIME)
        for entry in campaign.log()[1::3]:
            if not entry.undone and entry.kind not in ("undo", "redo"):
                campaign.undo(entry.ref, confirm=True)
                campaign.redo(confirm=True)
                assert campaign.state(END_OF_TIME) == before


def by_number(spare):
    return int(spare.name.rpartition("-")[2])


def assert_it_ends_at(trail, figure, value):
    if figure in ("equipment", "abilities", "traits", "stash"):
        held = Counter(step.value for step in trail)
        held -= Counter({name.removeprefix("no "): times for name, times in held.items() if name.startswith("no ")})
        held = {name: times for name, times in held.items() if not name.startswith("no ")}
        # Equipment that is given up leaves no step, so one that is taken again is there twice.
        assert set(held) == set(value.split(", ")) if figure == "equipment" else held == Counter(value.split(", "))
    else:
        assert trail[-1].value == value
