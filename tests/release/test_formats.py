"""Ledgers that each release wrote. These files and their states are never changed, only added to."""

import json
import shutil
import tomllib

import jsonschema
import msgspec
import pytest

import warledger
from corpus import RELEASED_EVENTS, only_what_is_in
from kit import ROOT, bodies, campaign_of, formats, hero, in_format, rewritten, write

LEDGERS = sorted((ROOT / "fixtures" / "formats").glob("*/*.jsonl"))
each = pytest.mark.parametrize("path", LEDGERS, ids=lambda path: f"{path.parent.name}-{path.stem}")


@each
def test_it_gives_its_state_and_can_be_added_to(path):
    campaign = warledger.open(shutil.copy(path, "copy.jsonl"))
    frozen = json.loads(path.with_suffix(".state.json").read_bytes())
    assert only_what_is_in(frozen, json.loads(msgspec.json.encode(campaign.state()))) == frozen
    campaign.note("Still in use")
    assert campaign.path.read_bytes().startswith(path.read_bytes())
    assert warledger.open(campaign.path).state().notes[-1].text == "Still in use"


@each
def test_every_line_satisfies_the_schema(path):
    validator = jsonschema.Draft202012Validator(warledger.schema())
    lines = list(map(json.loads, path.read_bytes().splitlines()))
    assert all(map(validator.is_valid, lines))
    assert not validator.is_valid({**lines[2], "events": [{"type": "unheard-of"}]})


def test_between_them_they_hold_every_kind_of_event():
    held = {type(event) for path in LEDGERS for entry in warledger.open(path).log() for event in entry.events}
    assert held == RELEASED_EVENTS


def test_the_library_gives_the_version_that_is_declared():
    assert warledger.__version__ == tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def test_every_new_line_is_format_3_and_opens_as_older_releases_expect():
    """With that opening and a seal, they ask for an upgrade and never take the line for damage."""
    campaign = warledger.open(shutil.copy(LEDGERS[0], "copy.jsonl"))
    old = formats(campaign)
    campaign.note("Still in use")
    assert formats(campaign) == [*old, 3]
    assert formats(warledger.create("new.jsonl")) == [1, 3]
    assert bodies(campaign.path)[-1].startswith(b'{"format":3,"id":"')


def test_each_line_keeps_its_bytes_through_a_copy_a_merge_and_a_repair():
    """Another program may space and order its keys otherwise."""

    def respelled(body):
        return json.dumps(json.loads(body) | {"note": ""}).encode()

    campaign = campaign_of(hero("Voß"), path="ours.jsonl")
    base = campaign.copy("base.jsonl")
    campaign.note("Sjöberg")
    path = rewritten(campaign.path, respelled)
    original, theirs = bodies(path), warledger.open(path)
    assert bodies(theirs.copy().copy("copy.jsonl").path) == original
    base.merge(theirs.copy())
    assert bodies(base.path)[-1] == original[-1]
    warledger.repair(write(path, path.read_bytes() + b"rubbish\n"))
    assert bodies(path) == original


@pytest.mark.parametrize(
    ("version", "error"), [(1, warledger.DamagedLedger), (2, warledger.DamagedLedger), (3, warledger.NewerFormat)]
)
def test_an_unknown_event_is_damage_only_in_a_format_that_is_closed(club, version, error):
    unheard_of = rewritten(in_format(version, club).path, lambda body: body.replace(b"rank-chosen", b"unheard-of"))
    with pytest.raises(error, match="line 8"):
        warledger.open(unheard_of)
