"""Random campaigns on three laptops, each with its own time zone and idea of the time, against a plain full replay."""

import contextlib
import datetime as dt
import os
import random
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec.structs import replace

import random_steps as steps
import warledger
from clocks import clock
from interrupting import everything, interrupted
from kit import as_1_0_0_shows, campaign_of, figures, formats, hero, joined_by_git, plain, squad, todo_by_id, write
from warledger._campaign.ledger import Ledger
from warledger._engine import as_known, projection
from warledger._engine.projection import Projection
from warledger._features.table import FEATURES
from warledger._history import extending, ids, placing

# Which steps Hypothesis favours changes with its version, so batches are played until everything has been reached.
LEAST_BATCHES = int(os.environ.get("WARLEDGER_RANDOM_BATCHES", "2"))
MOST_BATCHES = LEAST_BATCHES + 8
START = dt.datetime(2026, 3, 2, 6, tzinfo=dt.UTC)
ZONES = [dt.timezone(dt.timedelta(hours=hours)) for hours in (11, 0, -8)]
SKEWS = [dt.timedelta(hours=hours) for hours in (0, 0, 0, -30, 30, 24 * 400)]
END_OF_TIME = "2199-12-31"
seeds = st.integers(0, 2**20)
PATHS = {
    Projection: ("_refold", "_refold_all", "first", "only"),
    projection: ("extend",),
    extending: ("_undo_or_redo", "_amend_tallies"),
    placing: ("_move_up", "_keep_players", "_wait_for_days", "_anchors_of_originals"),
    Ledger: ("recover",),
}
QUICK_PATHS = ("extend", "_undo_or_redo", "_amend_tallies")  # They return None to leave it to a full replay.
WANTED = [
    *(step.__name__ for step in steps.EVERY),
    *(name for names in PATHS.values() for name in names),
    *(f"{name}, left to a full replay" for name in QUICK_PATHS),
    *(f"conflict: {kind}" for kind in ("twin", "repeat", "overdrawn", "missing", "unfit", "survivor")),
    *("interrupted", "merged", "repaired", "replaced", "a purchase before a change's day", "a follower went back"),
    *("1.0.0 agrees", "1.0.0 asks for an upgrade"),
]


def start(path=None):
    return campaign_of(hero(exp=4), squad(exp=11), squad("Others", exp=4), path=path)


def without_refs(state):
    return state.rules, state.armies, state.units, [replace(battle, ref=0) for battle in state.battles]


def scores(state):
    return {row.name: row.points for row in warledger.standings(state).armies}


class Laptop:
    def __init__(self, campaign, zone, skew):
        self.campaign, self.zone, self.skew = campaign, zone, skew
        self.watcher = warledger.open(campaign.path)
        self.bytes = campaign.path.read_bytes()
        self.known = {}
        self.followed, self.followed_up_to = [], 0


class Club(RuleBasedStateMachine):
    """`reached` counts what was really done, over all the campaigns."""

    def __init__(self, reached, older, patch, batch):
        super().__init__()
        self.reached, self.older, self.batch, self.laptops = reached, older, batch, []
        self.cleanup, self.clock = contextlib.ExitStack(), contextlib.ExitStack()
        self.folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory()))
        # With ids from seeded dice and a clock that only a step moves, a campaign that fails can be played again.
        patch.setattr(ids, "os", SimpleNamespace(urandom=random.Random(0).randbytes))

    @initialize(skews=st.tuples(*[st.sampled_from(SKEWS)] * 2), seed=seeds)
    def begin(self, skews, seed):
        self.moment, self.dice, self.had = START, random.Random(f"{self.batch} {seed}"), Counter()
        with clock(START):
            first = start(self.folder / "0.jsonl")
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
            preview = action.run(campaign, dry_run=True)
        except (warledger.Refusal, warledger.InputError):
            self.reached[f"{name}, refused"] += 1
            assert campaign.state(END_OF_TIME) == before
            return
        assert campaign.state(END_OF_TIME) == before
        earlier = self.before_its_day(action)
        if name == "spend":
            self.check_its_price(action, preview)
        receipt = action.run(campaign, expect=preview, confirm=True)
        assert list(map(str, receipt.changes)) == list(map(str, preview.changes))
        assert set(receipt.changes) == set(warledger.diff(before, campaign.state(END_OF_TIME)))
        assert self.before_its_day(action) == earlier
        if name == "give_up" and receipt.recorded:
            assert "refund" not in [conflict.kind for conflict in receipt.conflicts if conflict.ref == receipt.ref]
            assert [event.kind for event in campaign.entry(receipt.ref).events[1:] if event.rule == "cost.frozen"] == []
        if "key" in action.keywords and receipt.recorded:
            again = action.run(campaign)
            assert (again.recorded, again.id, len(campaign)) == (False, receipt.id, receipt.ref)
        self.reached[name] += receipt.recorded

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

    @precondition(lambda self: self.batch % 2)  # The other campaigns stay in format 1 for longer, for 1.0.0 to read.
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

    @rule(seed=seeds, error=st.sampled_from([KeyboardInterrupt, MemoryError]))
    def be_interrupted(self, seed, error):
        _, action = self.pick(steps.EVERY, seed)

        def attempt(campaign):
            with contextlib.suppress(warledger.LedgerError):
                action.run(campaign, confirm=True, dry_run=seed % 3 == 0)

        spare = self.campaign.copy()
        lines = interrupted(lambda: attempt(spare))
        line = self.dice.randrange(1, lines + 1)
        self.reached["interrupted"] += interrupted(lambda: attempt(self.campaign), line, error) is None

    def others(self):
        ours = {entry.id for entry in self.campaign.log()}
        return [laptop for laptop in self.laptops if {entry.id for entry in laptop.campaign.log()} - ours]

    @precondition(lambda self: self.others())
    @rule(seed=seeds)
    def merge(self, seed):
        theirs = random.Random(seed).choice(self.others()).campaign
        ways = [theirs.copy()]
        ways[0].merge(self.campaign, confirm=True)
        for markers in (False, True):
            data = joined_by_git(self.base, self.campaign.path.read_bytes(), theirs.path.read_bytes(), markers=markers)
            self.reached["repaired"] += not warledger.repair(path := write(self.folder / "git.jsonl", data)).ok
            ways.append(warledger.open(path))
        self.campaign.merge(theirs.path, confirm=True, expect=self.campaign.merge(theirs.path, dry_run=True))
        for joined in ways:
            assert without_refs(joined.state()) == without_refs(self.campaign.state())
            assert todo_by_id(joined) == todo_by_id(self.campaign)
        self.reached["merged"] += 1

    @precondition(lambda self: len(self.campaign) > 9 and self.had["replaced"] < 2)
    @rule()
    def meet_an_older_copy(self):
        whole, ids_before = self.campaign.path.read_bytes(), {entry.id for entry in self.campaign.log()}
        write(self.campaign.path, b"".join(whole.splitlines(keepends=True)[:-2]))
        assert "lacks 2 entries" in " ".join(self.campaign.note("Unawares").warnings)
        assert "lacks 2 entries" in " ".join(warledger.open(self.campaign.path).warnings)
        self.campaign.merge(max(self.folder.glob(f"{self.campaign.path.name}.replaced-*"), key=by_number), confirm=True)
        assert {entry.id for entry in self.campaign.log()} > ids_before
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
        for unit in fresh.state().units:
            assert (plain(unit)["standing"], plain(unit)["gone"]) == (unit.standing, unit.gone)
        self.reached.update({f"conflict: {conflict.kind}" for conflict in fresh.state().conflicts})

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
                    trail = self.campaign.why(unit.id, figure, at=at)
                    is_list = figure in ("equipment", "abilities")
                    assert (", ".join(step.value for step in trail) if is_list else trail[-1].value) == value

    def check_other_readers(self):
        campaign, path = self.campaign, self.campaign.path
        expected = campaign.state(), campaign.refs(order="played"), campaign.state(as_known=self.now.date())
        self.clock.close()
        for zone in ZONES:
            with clock(self.now.astimezone(zone)):
                reader = warledger.open(path)
                assert (reader.state(), reader.refs(order="played"), reader.state(as_known=self.now.date())) == expected
        self.clock.enter_context(clock(self.now))
        by_1_0_0 = self.older.call(path, f"state({END_OF_TIME!r}).units")
        is_newer = 2 in formats(campaign)
        assert by_1_0_0 == ("NewerFormat" if is_newer else as_1_0_0_shows(campaign.state(END_OF_TIME).units))
        self.reached["1.0.0 asks for an upgrade" if is_newer else "1.0.0 agrees"] += 1

    def check_the_way_back(self):
        """A batch that is given back as it came is left alone, and every other entry has its one action."""
        for entry in self.campaign.log()[1:]:
            if entry.kind == "batch" and not entry.undone and entry.ref in dict(self.campaign.events()):
                actions = self.campaign.actions(entry.ref)
                assert self.campaign.do(*actions, amends=entry.ref, dry_run=True).summary == "Nothing would change"
            elif entry.kind not in ("batch", "undo", "redo", "acceptance", "amendment"):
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


def count_calls(patch, reached, owner, name):
    real = getattr(owner, name)

    def counted(*arguments, **keywords):
        result = real(*arguments, **keywords)
        reached[f"{name}, left to a full replay" if name in QUICK_PATHS and result is None else name] += 1
        return result

    patch.setattr(owner, name, counted)


def test_the_rules_hold_on_three_laptops_and_every_step_and_path_is_reached(monkeypatch, older):
    reached = Counter()
    monkeypatch.setattr(projection, "LONG_HISTORY", 6)
    monkeypatch.setattr(as_known, "NEAR", 3)
    for owner, names in PATHS.items():
        for name in names:
            count_calls(monkeypatch, reached, owner, name)
    for batch in range(MOST_BATCHES):
        size = settings(max_examples=15, stateful_step_count=30)
        run_state_machine_as_test(partial(Club, reached, older, monkeypatch, batch), settings=size)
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


def test_undoing_an_entry_gives_a_campaign_that_never_had_it():
    compared = Counter()

    @settings(max_examples=25)
    @given(st.lists(st.tuples(st.sampled_from(steps.PLAIN), seeds), min_size=8, max_size=20))
    def check(script):
        campaign, done = start(), {}
        for day, (step, seed) in enumerate(script, 1):
            turn = steps.Turn(campaign, dt.date(2026, 1, day), random.Random(seed + day))
            things = [*turn.state.armies, *turn.state.units, *(m for unit in turn.state.units for m in unit.models)]
            if (action := step(turn)) and (receipt := action.run(campaign)).recorded:
                arguments = by_name(action.arguments, {thing.id: thing.name for thing in things})
                done[receipt.ref] = step.__name__, action._replace(arguments=arguments)
        for ref, (name, _) in done.items():
            undone, never = campaign.copy(), start()
            if not undone.undo(ref, confirm=True).conflicts:
                with contextlib.suppress(warledger.Refusal):  # A choice that only waits in one is refused in the other.
                    for other, (_name, action) in done.items():
                        if other != ref:
                            action.run(never)
                    assert figures(undone.state()) == figures(never.state())
                    compared[name] += 1

    check()
    assert set(compared) == {step.__name__ for step in steps.PLAIN}
