"""Bytes become text once, whatever kind of file they are."""

import chardet
import pytest

import warledger
from kit import refused

ARMIES = {
    "army.csv": '"Army","Unit",Cost,WS\nReds,Jäger,5,3\n',
    "army.toml": 'name = "Reds"\nunit = [{ name = "Jäger", cost = 5, stats = { WS = 3 } }]\n',
    "army.json": '{"name": "Reds", "unit": [{"name": "Jäger", "cost": 5, "stats": {"WS": 3}}]}',
    "army.ros": (
        '<roster name="Reds"><selections><selection name="Jäger" type="model" points="5"/></selections></roster>'
    ),
}


def units_in(file):
    campaign = warledger.create(rules="40k")
    campaign.enlist(file)
    return [(unit.army, unit.name, unit.cost) for unit in campaign.state().units]


@pytest.mark.parametrize("name", ARMIES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_the_encoding_is_detected_once_and_the_kind_is_told_from_the_text(monkeypatch, name, encoding):
    calls, detect = [], chardet.detect
    monkeypatch.setattr(chardet, "detect", lambda data, **options: calls.append(data) or detect(data, **options))
    data = ARMIES[name].encode(encoding)
    assert units_in(warledger.File("upload", data)) == [("Reds", "Jäger", 5)]
    assert calls == [data]


@pytest.mark.parametrize("name", ARMIES)
def test_a_named_encoding_still_drops_a_bom_and_padding(name):
    data = ARMIES[name].encode("utf-8-sig") + b"\x1a\0"
    assert units_in(warledger.File(name, data, "utf-8")) == [("Reds", "Jäger", 5)]


@pytest.mark.parametrize(("encoding", "cause"), [("utf-8", "not text in utf-8"), ("klingon", "no encoding is called")])
def test_a_wrong_encoding_is_refused_by_name(encoding, cause):
    campaign, data = warledger.create(rules="40k"), ARMIES["army.csv"].encode("cp1252")
    refused(campaign, cause, campaign.enlist, warledger.File("army.csv", data, encoding))
