"""A merge's and a report's questions on the command line."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

import warledger
from kit import HOSTILE, campaign_of, hero, write
from warledger_tui.cli import common, corrections, main

GAME = {"name": "Ford", "date": "2026-03-01", "armies": ["Reds", "Blues"], "winners": ["Reds"], "unit": ["Grim"]}


@pytest.fixture
def ours(monkeypatch):
    """Both copies have one purchase, one ruling, and a battle that they date a day apart. Once each, Grim has 10 Exp."""
    monkeypatch.setenv("WARLEDGER_CAMPAIGN", "ours.jsonl")
    campaign = campaign_of(hero("Grim", exp=9), path="ours.jsonl")
    for copy, who, date in ((campaign, "Red", "2026-03-01"), (campaign.copy("theirs.jsonl"), HOSTILE, "2026-03-02")):
        copy.battle(GAME | {"date": date}, by=who)
        copy.spend("Grim", "CC", by=who)
        copy.ruling("Grim", "exp", 2, "Painted", by=who)
    return campaign


def run(line, status=0, keys=None):
    result = CliRunner().invoke(main, shlex.split(line), input=keys, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def at_a_terminal(monkeypatch):
    for module in (common, corrections):
        monkeypatch.setattr(module, "is_terminal", lambda _: True)


def test_an_unattended_merge_says_what_to_pass(ours):
    told = run("merge theirs.jsonl --yes", status=1).stderr
    (flag,) = re.findall(r"--answer \w+=same\b(?!-)", told)
    assert ("2026-03-02" in told, HOSTILE in told, len(ours)) == (True, True, 6)
    run(f"merge theirs.jsonl {flag} --answer identical=same")
    assert (ours.unit("Grim").exp, ours.todo()) == (10, ())


def test_a_program_gets_them_as_json(ours):
    questions = json.loads(run("merge theirs.jsonl --json", status=1).stdout)["questions"]
    run("merge theirs.jsonl " + " ".join(f"--answer {question['id']}=both" for question in questions))
    assert ours.unit("Grim").exp == 9 + 2 * (2 - 3 + 2)


@pytest.mark.parametrize(("keys", "exp"), [("ss", 10), ("sb", 12), ("e?sbs", 7), ("s\x7fesss", 10)])
def test_at_a_terminal_a_key_answers_each_and_one_key_all_that_are_identical(ours, at_a_terminal, keys, exp):
    run("merge theirs.jsonl", keys=keys)
    assert (ours.unit("Grim").exp, ours.todo()) == (exp, ())


def test_stopping_halfway_writes_nothing(ours, at_a_terminal):
    run("merge theirs.jsonl", status=1, keys="sq")
    assert len(ours) == 6


def test_settle_asks_about_what_yes_assumed(ours, at_a_terminal):
    run("merge theirs.jsonl --yes", keys="s")
    assert len(ours.todo()) == 2
    run("settle", keys="s")
    assert (ours.unit("Grim").exp, ours.todo()) == (10, ())
    assert "No lookalikes" in run("settle").stdout


def test_a_second_report_is_asked_about_too(ours, at_a_terminal):
    run(f"battle {write('again.toml', warledger.reports.to_toml(ours.sheets(4)[0]))}", keys="b")
    assert len(ours.state().battles) == 2


def test_a_receipt_names_the_campaign_unless_the_command_did(ours, monkeypatch):
    assert "ours.jsonl" not in run("note Hello -c ours.jsonl").stdout
    monkeypatch.delenv("WARLEDGER_CAMPAIGN")
    assert "Recorded in ours.jsonl" in run("note Again").stdout
