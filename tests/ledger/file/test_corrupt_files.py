"""Whatever a file holds, opening it gives a campaign or a LedgerError."""

import contextlib
import json
import random
import tempfile
import zlib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import warledger
from kit import ROOT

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
@pytest.mark.slow
def test_sealed_lines_of_nonsense_give_a_campaign_or_a_ledger_error(which, seed):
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
            if type(holder[key]) is int:
                alike += [0, 1, 999]
            holder[key] = json.loads(json.dumps(chance.choice(alike)))
    data, link = b"", b"00000000"
    for line in lines:
        body = b'%b,"prev":"%b"' % (msgspec.json.encode(line)[:-1], link)
        link = b"%08x" % zlib.crc32(body)
        data += b'%b,"crc":"%b"}\n' % (body, link)
    assert opens_or_is_refused(data)


def _has(holder, key):
    return key in holder if isinstance(holder, dict) else key < len(holder)
