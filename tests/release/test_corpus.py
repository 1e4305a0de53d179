"""Random campaigns that releases wrote still give the figures that those releases gave. Nothing in the corpus changes."""

import copy
import functools
import json
import re
import tempfile
import typing
from pathlib import Path

import pytest

import corpus
import warledger
from corpus import only_what_is_in
from warledger import events
from warledger._features.registry import FEATURES
from warledger._history.declared import Place

NAMES = sorted(path.name.removesuffix(".jsonl.xz") for path in corpus.FOLDER.glob("*.jsonl.xz"))


@functools.cache
def figures_now(name):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "club.jsonl")).write_bytes(corpus.ledger_bytes(name))
        return corpus.figures(warledger.open(path))


def differences(frozen, now, place=""):
    """Where they differ, as deep as that can be told. pytest would take minutes to compare the whole of them."""
    if frozen == now:
        return []
    if isinstance(frozen, dict) and isinstance(now, dict) and frozen.keys() == now.keys():
        return [found for key in frozen for found in differences(frozen[key], now[key], f"{place} / {key}")]
    return [f"{place}: {str(frozen)[:300]} is now {str(now)[:300]}"]


@pytest.mark.parametrize("name", NAMES)
def test_it_gives_what_3_0_0_gave(name):
    frozen = corpus.frozen_figures(name, "3.0.0")
    assert differences(frozen, only_what_is_in(frozen, figures_now(name))) == []


@pytest.mark.parametrize("name", [name for name in NAMES if not name.endswith("3.0.0")])
def test_it_gives_what_2_0_0_gave(name):
    frozen, now = corpus.frozen_figures(name, "2.0.0"), copy.deepcopy(figures_now(name))
    for point in now["points"].values():  # The changelog lists these two kinds, which 2.0.0 did not have.
        point["todo"] = [task for task in point["todo"] if task["kind"] not in ("lookalike", "pairing")]
    assert differences(frozen, only_what_is_in(frozen, now)) == []


@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith("-1.0.0")])
def test_it_gives_what_1_0_0_gave_but_for_the_corrections_in_the_changelog(name):
    """Those are in the tables and in `as_known` with a date, and there are more kinds of thing to do."""
    frozen, now = corpus.frozen_figures(name, "1.0.0"), figures_now(name)
    for point, then in list(frozen["points"].items()):
        if re.search(r"as known \d+-", point):
            del frozen["points"][point]
            continue
        del then["tables"]
        for key in ("conflicts", "todo"):
            for item in then.pop(key):
                assert item in [only_what_is_in(item, other) for other in now["points"][point][key]]
    assert differences(frozen, only_what_is_in(frozen, now)) == []


def lines_of(name):
    return list(map(json.loads, corpus.ledger_bytes(name).splitlines()[1:]))


def test_it_reaches_every_kind_of_event_place_and_conflict():
    lines = [line for name in NAMES for line in lines_of(name)]
    held = {event["type"] for line in lines for event in line["events"]}
    kinds = {kind for kind in typing.get_args(events.Event) if kind.__struct_config__.tag in held}
    assert kinds == corpus.RELEASED_EVENTS
    assert {FEATURES.events[kind].place for kind in kinds} == set(Place)

    points = [point for name in NAMES for point in corpus.frozen_figures(name, "3.0.0")["points"].values()]
    conflicts = {conflict["kind"] for point in points for conflict in point["conflicts"]}
    assert conflicts == set(typing.get_args(events.ConflictKind)) - corpus.UNRELEASED_CONFLICTS


def test_it_reaches_every_way_of_placing_an_entry_in_each_format():
    def ways(line):
        yield from (key for key in ("date", "beside", "parts", "agrees", "held") if key in line)
        yield from ["waits for its day"] * (line.get("date", "") > line["recorded"][:10])
        yield from ["from the start"] * line["events"][0].get("from_start", False)
        yield from ["after a merge"] * (len(line["after"]) > 1)
        yield from ["another time zone"] * (not line["recorded"].endswith("Z"))

    reached = {(line["format"], way) for name in NAMES for line in lines_of(name) for way in ways(line)}
    in_all = ("date", "waits for its day", "from the start", "after a merge", "another time zone")
    by_format = {1: in_all, 2: (*in_all, "beside", "parts"), 3: (*in_all, "beside", "parts", "agrees", "held")}
    assert reached == {(number, way) for number, its_ways in by_format.items() for way in its_ways}


def test_it_is_small():
    assert sum(path.stat().st_size for path in corpus.FOLDER.iterdir()) < 2_000_000
