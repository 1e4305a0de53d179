"""Ledgers that each release wrote. These files and their states are never changed, only added to."""

import json
import shutil
import tomllib
import typing

import jsonschema
import msgspec
import pytest

import warledger
from corpus import only_what_is_in
from kit import ROOT
from warledger import events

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
    assert {kind.__name__ for kind in held} == {kind.__name__ for kind in typing.get_args(events.Event)}


def test_the_library_gives_the_version_that_is_declared():
    assert warledger.__version__ == tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
