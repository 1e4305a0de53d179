"""Random campaigns, with random corrections."""

import contextlib
import datetime as dt
import json
import random
import tempfile
import zlib
from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import warledger
from kit import ROOT, campaign_of, figures, hero, squad

RANKS = ("Experienced", "Veterans", "Heroes")
START = dt.date(2026, 1, 1)
PLAIN = ("battle",) * 4 + ("spend", "spend", "choose", "promote", "ruling", "rules", "enlist")
EVERY = (*PLAIN, "late", "undo", "undo", "redo", "amend", "accept", "dated", "past rules", "rename", "retire", "equip")
EVERY += ("open", "wound", "wound", "close", "preview", "retally", "waive", "ranks", "army", "relist", "distinct")


def steps(kinds, most=30):
    return st.lists(st.tuples(st.sampled_from(kinds), st.integers(0, 2**20)), min_size=most // 3, max_size=most)


def start(path=None):
    return campaign_of(hero(exp=4), squad(exp=8), squad("Others"), path=path)


def a_report(state, chance, date):
    fit = [unit for unit in state.units if unit.status == "active"]
    lines = []
    for unit in chance.sample(fit, min(len(fit), 3)):
        lost = {model.name: chance.choice([0, 0, model.count - 1, model.count]) for model in unit.models}
        lines.append({"name": unit.name, "wounds": chance.randrange(6), "lost": lost})
    winners = chance.choice([[], ["Reds"], ["Blues"]])
    return {"name": f"B{chance.random()}", "date": date, "armies": ["Reds", "Blues"], "winners": winners, "unit": lines}


def retallied(campaign, chance):
    """The same battle and lists, with other wounds and nobody lost."""
    if not (refs := campaign.refs(kind="battle")):
        return [1, {}]
    sheet = campaign.sheets(ref := chance.choice(refs))[0]
    return [ref, replace(sheet, units=tuple(warledger.UnitReport(u.name, chance.randrange(6)) for u in sheet.units))]


def plan(campaign, kind, seed):
    """One action, as (method, arguments, keywords), in names that another campaign would understand too."""
    chance, state = random.Random(seed), campaign.state()
    latest = state.battles[-1].date if state.battles else START
    past = latest - dt.timedelta(days=chance.randrange(9))
    ref = chance.randrange(len(campaign)) + 1

    def unit(fits=lambda _: True):
        return chance.choice([unit.name for unit in state.units if fits(unit)] or ["Nobody"])

    def fighter():
        return unit(lambda unit: unit.status == "in battle")

    report = a_report(state, chance, latest + dt.timedelta(days=chance.randrange(3)))
    setting = chance.choice(["exp.victory", "exp.wound", "cost.death", "buy.stat.CC.exp", "troop.refill"])
    actions = {
        "battle": ("battle", [report], {}),
        "preview": ("battle", [report | {"date": past}], {"dry_run": True}),
        "late": ("battle", [report | {"date": past}], {}),
        "spend": ("spend", [unit(lambda u: u.kind != "troop"), chance.choice(["CC", "MW", "W", "Lucky Fate"])], {}),
        "waive": ("spend", [unit(lambda u: u.kind != "troop"), "W"], {"waive": "A gift"}),
        "ranks": (
            "set_rules",
            [{f"troop.rank.{chance.choice(RANKS)}": chance.choice(["none", {"exp": seed % 25}])}],
            {},
        ),
        "army": ("enlist", [{"name": f"A{seed % 2}", "player": "Green", "unit": [hero(f"G{seed % 3}")]}], {}),
        "relist": (
            "amend",
            [chance.choice(campaign.refs(kind="enlistment")), {"name": f"A{seed % 2}", "unit": [hero(f"N{seed % 3}")]}],
            {},
        ),
        "distinct": ("accept", [chance.choice([c.ref for c in state.conflicts] or [1]), "Two"], {"distinct": True}),
        "dated": ("spend", [unit(lambda u: u.kind != "troop"), "CC"], {"date": past}),
        "choose": ("choose", [unit(lambda u: u.choices), chance.choice(["A", "ST", "Stealth", "Lucky Fate"])], {}),
        "promote": (
            "promote",
            [unit(lambda u: u.status == "lone survivor")],
            {"name": f"P{seed}", "weapons": ["Gun=3"]},
        ),
        "ruling": ("ruling", [unit(), chance.choice(["exp", "cost", "CC"]), chance.choice([-1, 2, 7]), "Because"], {}),
        "rules": ("set_rules", [{setting: chance.randrange(4)}], {}),
        "past rules": (
            "set_rules",
            [{setting: chance.randrange(4)}],
            chance.choice([{"from_start": True}, {"date": past}]),
        ),
        "enlist": ("enlist", [{"name": "Blues", "unit": [chance.choice([hero, squad])(f"N{seed % 3}")]}], {}),
        "rename": ("rename", [unit(), f"R{seed}"], {}),
        "retire": ("retire", [unit()], {}),
        "equip": ("equip", [unit()], {"weapons": ["Knife=2"]}),
        "undo": ("undo", [chance.choice([ref, None])], {"cascade": chance.random() < 0.3}),
        "redo": ("redo", [chance.choice([ref, None])], {}),
        "amend": (
            "amend",
            [chance.choice(campaign.refs(kind="battle") or [1]), report | {"date": chance.choice([past, latest])}],
            {},
        ),
        "retally": ("amend", retallied(campaign, chance), {}),
        "accept": ("accept", [chance.choice([c.ref for c in state.conflicts] or [1]), "Fine"], {}),
        "open": ("open_battle", [report | {"winners": [], "unit": [line["name"] for line in report["unit"]]}], {}),
        "wound": (
            "wound",
            [fighter(), fighter()],
            {"model": chance.choice([None, "Trooper"]), "count": chance.choice([1, 3])},
        ),
        "close": ("close_battle", [], {"winners": report["winners"]}),
    }
    return actions[kind]


def act(campaign, action):
    with contextlib.suppress(warledger.LedgerError):
        return getattr(campaign, action[0])(*action[1], confirm=True, **action[2])


def play(campaign, script):
    for step in script:
        act(campaign, plan(campaign, *step))
    return campaign


@settings(max_examples=60)
@given(steps(EVERY))
def test_state_kept_up_equals_a_full_replay_and_the_old_file_is_a_prefix(script):
    with tempfile.TemporaryDirectory() as folder:
        campaign = start(Path(folder, "club.jsonl"))
        watcher, states = warledger.open(campaign.path), {}
        for step in script:
            data, before = campaign.path.read_bytes(), campaign.state()
            receipt = act(campaign, plan(campaign, *step))
            assert campaign.path.read_bytes().startswith(data)
            assert campaign.state() == watcher.state() == campaign.copy().state()
            if receipt and receipt.recorded:
                assert set(receipt.changes) == set(warledger.diff(before, campaign.state()))
            states[len(campaign)] = campaign.state()
        assert all(campaign.state(as_known=ref) == states[ref] for ref in [*reversed(states), *states])
        assert all(campaign.copy().state(as_known=ref) == states[ref] for ref in states)
        replayed = warledger.open(campaign.path)
        assert all(campaign.state(ref) == replayed.state(ref) for ref in states)


@settings(max_examples=40)
@given(steps(EVERY))
def test_undo_then_redo_restores_the_state(script):
    campaign = play(start(), script)
    before = campaign.state()
    for entry in campaign.log()[1:]:
        if not entry.undone and entry.kind not in ("undo", "redo"):
            campaign.undo(entry.ref, confirm=True), campaign.redo(confirm=True)
            assert campaign.state() == before


@settings(max_examples=40)
@given(steps(PLAIN, 21))
def test_undoing_an_entry_gives_a_campaign_that_never_had_it(script):
    campaign, done = start(), {}
    for step in script:
        receipt = act(campaign, action := plan(campaign, *step))
        done |= {receipt.ref: action} if receipt and receipt.recorded else {}
    for ref in done:
        undone, never = campaign.copy(), start()
        undone.undo(ref, confirm=True)
        receipts = [act(never, action) for other, action in done.items() if other != ref]
        if not undone.state().conflicts and all(receipts):
            assert figures(undone.state()) == figures(never.state())


@settings(max_examples=50)
@given(steps(EVERY), st.integers(1, 30))
def test_every_trail_ends_at_its_figure(script, ref):
    campaign = play(start(), script)
    for at in (None, min(ref, len(campaign))):
        for unit in campaign.state(at).units:
            for model in unit.models:
                for figure, value in unit.figures(model).items():
                    trail = campaign.why(unit.id, figure, model=model.id, at=at)
                    listed = figure in ("equipment", "abilities")
                    assert (", ".join(step.value for step in trail) if listed else trail[-1].value) == value


@settings(max_examples=50)
@given(steps(EVERY, 12), steps(EVERY, 12), steps(EVERY, 12), steps(EVERY, 6))
def test_merging_is_the_same_either_way_round(shared, ours, theirs, both):
    one = play(start(), shared)
    other = one.copy()
    play(one, [*both, *ours]), play(other, [*both, *theirs])
    one.merge(other, confirm=True), other.merge(one, confirm=True)
    assert one.state().units == other.state().units == one.copy().state().units
    assert [replace(b, ref=0) for b in one.state().battles] == [replace(b, ref=0) for b in other.state().battles]
    assert {(c.entry, c.kind) for c in one.state().conflicts} == {(c.entry, c.kind) for c in other.state().conflicts}
    assert play(one, ours).state() == one.copy().state()


FROZEN = [path.read_bytes() for path in sorted((ROOT / "fixtures" / "formats").glob("*/*.jsonl"))]


def opens_or_is_refused(data):
    """Whether it opened. Anything but a LedgerError fails the test."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fuzzed.jsonl")
        path.write_bytes(data)
        try:
            warledger.repair(path)
            campaign = warledger.open(path)
        except warledger.LedgerError:
            return path.read_bytes() == data
        state = campaign.state()
        trails = [campaign.why(unit.id, figure) for unit in state.units for figure in unit.figures()]
        careers = [campaign.career(unit.id) for unit in state.units]
        words = [campaign.describe(event) for entry in campaign.log() for event in entry.events]
        return bool(msgspec.json.encode([state, campaign.todo(), trails, careers, words, warledger.standings(state)]))


@settings(max_examples=100)
@given(
    st.integers(0, len(FROZEN) - 1),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 400), st.binary(max_size=30)), max_size=4),
    st.binary(),
)
def test_any_bytes_give_a_campaign_or_a_ledger_error(which, splices, junk):
    data = FROZEN[which]
    for share, length, filling in splices:
        offset = int(share * len(data))
        data = data[:offset] + filling + data[offset + length :]
    assert opens_or_is_refused(data)
    assert opens_or_is_refused(junk)


def slots(value):
    for key, inner in list(value.items() if isinstance(value, dict) else enumerate(value)):
        yield value, key
        if isinstance(inner, dict | list):
            yield from slots(inner)


@settings(max_examples=250)
@given(st.integers(0, len(FROZEN) - 1), st.integers(0, 2**30))
def test_so_do_lines_that_are_well_sealed_but_say_nonsense(which, seed):
    chance = random.Random(seed)
    lines = [
        {k: v for k, v in json.loads(line).items() if k not in ("prev", "crc")} for line in FROZEN[which].splitlines()
    ]
    places = list(slots(lines[2:]))
    for holder, key in chance.sample(places, 12):
        with contextlib.suppress(LookupError):
            alike = [
                h[k] for h, k in places if (k == key or (isinstance(k, int) and isinstance(key, int))) and _has(h, k)
            ]
            alike = [value for value in alike if type(value) is type(holder[key])]
            holder[key] = json.loads(json.dumps(chance.choice([*alike, *[0, 1, 999] * (type(holder[key]) is int)])))
    data, link = b"", b"00000000"
    for line in lines:
        body = b'%b,"prev":"%b"' % (msgspec.json.encode(line)[:-1], link)
        link = b"%08x" % zlib.crc32(body)
        data += b'%b,"crc":"%b"}\n' % (body, link)
    assert opens_or_is_refused(data)


def _has(holder, key):
    return key in holder if isinstance(holder, dict) else key < len(holder)
