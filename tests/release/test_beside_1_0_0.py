"""A laptop that still runs 1.0.0 reads a ledger rightly, or asks for an upgrade."""

import datetime as dt
import json

import msgspec
import pytest

import warledger
import warledger_demo
from clocks import clock
from kit import REF, as_1_0_0_shows, bodies, campaign_of, formats, hero, plain, refused, rewritten, write
from warledger import events
from warledger._file import format1, lines, writer
from warledger_demo.warzone import play_the_first_seven
from warledger_rules import ruleset

NEXT_MONTH = dt.date.today() + dt.timedelta(days=30)


@pytest.mark.parametrize("moment", ["2026-09-01 08:00+11:00", "2026-09-01 12:00+00:00", "2026-09-01 20:00-08:00"])
def test_everyday_play_stays_in_format_1_with_the_same_figures(older, moment):
    with clock(moment):
        club = warledger.create("club.jsonl")
        play_the_first_seven(club)
        other = club.copy()
        club.undo()
        club.redo()
        club.spend("Grim", "CC", amends=REF["mw"])
        club.ruling("Grim", "exp", 3, "Painted", date="today")
        club.spend("Grim", "W")
        club.set_rules({"league.draw": 2, "troop.rank.Legends": "none", "buy.slots.hsa": 2}, date="today")
        club.set_rules({"stats.Luck": {}})
        club.spend("Captain Voß", "LD")
        other.spend("Captain Voß", "LD")
        club.merge(other, confirm=True)
        club.ruling("Grim", "W", -3, "Cursed", waive="It is meant")
        for conflict in {conflict.ref for conflict in club.state().conflicts}:
            club.accept(conflict, "Agreed")
        club.note("Lost")
        write(club.path, b"".join(club.path.read_bytes().splitlines(keepends=True)[:-1]))
        club.accept_loss("It was only a note")
    assert set(formats(club)) == {1}
    theirs = older.call(club.path, "state()")
    assert theirs["units"] == as_1_0_0_shows(club.state().units)
    assert msgspec.convert(theirs["rules"], ruleset.RuleSet) == club.state().rules  # What it lacks is at its default.
    assert older.call(club.path, "log()")[-1]["kind"] == "acceptance"
    assert older.call(club.path, "note('From the old laptop')")["recorded"]
    assert club.state().notes[-1].text == "From the old laptop"


@pytest.mark.parametrize("rules", ["warzone", "40k"])
def test_the_demos_are_in_format_1(older, rules):
    demo = warledger_demo.build("demo.jsonl", rules=rules)
    assert (set(formats(demo)), older.call(demo.path, "state().units")) == ({1}, as_1_0_0_shows(demo.state().units))


def test_format_2_marks_only_its_own_line_and_1_0_0_asks_for_an_upgrade(older, club):
    whole = club.copy("whole.jsonl")
    club.set_rules({"exp.victory": 2}, date=NEXT_MONTH)
    club.note("And life goes on")
    assert formats(club) == [1] * 15 + [2, 1]
    before = club.path.read_bytes()
    assert older.call(club.path, "state()") == "NewerFormat"
    assert older.call(whole.path, f"merge({str(club.path)!r})") == "NewerFormat"
    assert older.ask(f"warledger.repair({str(club.path)!r})") == "NewerFormat"
    assert club.path.read_bytes() == before


def test_the_first_line_of_format_2_is_announced_once_whether_an_action_or_a_merge_brings_it(club):
    def announced(receipt):
        return any("asks for an upgrade" in warning for warning in receipt.warnings)

    other = club.copy("other.jsonl")
    assert not announced(club.set_rules({"exp.victory": 3}, upgrade=False))
    change = {"settings": {"exp.victory": 2}, "date": NEXT_MONTH}
    assert announced(club.set_rules(**change, dry_run=True))
    assert announced(refused(club, "asks for an upgrade", club.set_rules, **change, upgrade=False).receipt)
    assert announced(club.set_rules(**change))
    assert not announced(club.set_rules({"exp.wound": 2}, date=NEXT_MONTH, upgrade=False))
    assert not announced(warledger.open(club.path).set_rules({"cost.death": 2}, date=NEXT_MONTH))
    refused(other, "asks for an upgrade", other.merge, club, upgrade=False)
    assert announced(other.merge(club))


def test_the_frozen_schema_is_the_one_that_1_0_0_has(older):
    def bare(schema):
        if isinstance(schema, dict):
            return {key: bare(value) for key, value in schema.items() if key not in ("description", "default")}
        return schema

    theirs = older.ask("warledger.schema()")["$defs"]
    del theirs["Header"]
    assert bare(plain(msgspec.json.schema(format1.Record))["$defs"]) == bare(theirs)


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


@pytest.mark.parametrize(("version", "error"), [(1, warledger.DamagedLedger), (2, warledger.NewerFormat)])
def test_an_unknown_event_is_damage_only_in_format_1(club, version, error):
    def unheard_of(body):
        return body.replace(b'"format":1', b'"format":%d' % version).replace(b'"rank-chosen"', b'"unheard-of"')

    with pytest.raises(error, match="line 8"):
        warledger.open(rewritten(club.path, unheard_of))


def draft(*said):
    return lines.Record(format=1, id="0" * 20, after=(), recorded=dt.datetime(2026, 1, 1), events=said)


@pytest.mark.parametrize(
    ("event", "version"),
    [
        (events.RulesChanged({"exp": {"victory": 2}, "gear": {"pool": None}}), 1),
        (events.RulesChanged({"troop": {"rank": {"Heroes": {"exp": 30, "bonus": {"CC": 1}}}}}), 1),
        (events.RulesChanged({"combat": {"def": [{"from": 0, "value": -1}]}, "stats": {"Luck": {}}}), 1),
        (events.RulesChanged({"counters": {"gold": {}}}), 2),
        (events.RulesChanged({"exp": {"draw": 1}}), 2),
        (events.RulesChanged({"troop": {"rank": {"Heroes": {"skills": 1}}}}), 2),
        (events.RulesChanged({"combat": {"parry": True}}), 2),
        (events.RulesChanged({"league": {"loss": -1}}), 2),
        (events.RulesChanged({"league": {"win": {"away": 4}}}), 2),
        (events.RulesChanged({"league": {"tie-breaks": ["painting"]}}), 2),
        (events.RulingMade("unit", "CC", 1, "A stat"), 1),
        (events.RulingMade("unit", "cost", 1, "An old figure"), 1),
        (events.RulingMade("unit", "gold", 1, "A new figure"), 2),
        (events.EntryAmended("entry", (events.RulingMade("unit", "gold", 1, "Inside an amendment"),)), 2),
        (events.ConflictAccepted("entry", "history.repeat", "repeat", "A new value of an old field"), 2),
    ],
)
def test_a_line_gets_the_lowest_format_that_holds_it(event, version):
    assert writer.as_written(draft(event), stats=["CC"]).format == version


def test_a_ruling_on_several_units_is_format_2(club):
    club.ruling("Grim", "cost", 1, "For both", also=["Third Squad"])
    assert formats(club)[-1] == 2


class Exp(ruleset.Exp, frozen=True):
    """As a later release might have it."""

    draw: int = 0
    bonuses: dict[str, int] = {}  # noqa: RUF012


@pytest.mark.parametrize(("exp", "version"), [(Exp(victory=1, bonuses={}), 1), (Exp(victory=1, draw=1), 2)])
def test_a_new_setting_is_left_out_while_it_equals_its_default(monkeypatch, exp, version):
    rules = msgspec.structs.replace(warledger.create().state().rules, exp=exp)
    monkeypatch.setattr(lines, "record_of", json.loads)  # This release cannot read the setting either.
    written = writer.as_written(draft(events.CampaignBegun("Ours"), events.RulesAdopted(rules)))
    old = {"participation": 0, "victory": 1, "wound": 0, "friendly-wounds": False}
    assert (written["format"], written["events"][1]["rules"]["exp"]) == (
        version,
        old | ({"draw": 1} if exp.draw else {}),
    )
