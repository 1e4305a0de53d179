"""Importing an army list on the command line."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import warledger
from kit import write
from scribing import model, profile, roster, selection, unit
from warledger_tui.cli import main

LORD = model("Lord", points=90, inside=selection("Wolf", "upgrade", 1, 9, profile("Wolf")))
SQUAD = unit("Squad", model("Trooper", 5))


@pytest.fixture
def campaign():
    return warledger.create("club.jsonl", rules="40k")


def test_the_command_line_previews_updates_and_exports(campaign):
    def run(*words):
        return CliRunner().invoke(main, [*words, "-c", "club.jsonl"]).output

    write("host.ros", roster(LORD, SQUAD))
    assert "5 × Trooper, at 10\n      WS 4 BS 4" in run("enlist", "host.ros", "--dry-run")
    run("enlist", "host.ros")
    write("host.ros", roster(SQUAD))
    assert "give --update" in run("enlist", "host.ros")
    assert "1 unit dropped" in run("enlist", "host.ros", "--update")
    assert (run("export", "roster", "-o", "-").startswith("Army,Unit"), Path("-").exists()) == (True, False)
    for what, name in ((["roster"], "roster.tsv"), (["army", "Host"], "host.tsv")):
        run("export", *what, "-o", name)
        assert Path(name).read_text("utf-8-sig").startswith("Army\tUnit")
    run("export", "army", "Host", "-o", "host.json")
    assert "Squad: added" in run("enlist", "host.json", "--army", "Twin")
    assert run("cards", "--blank").count("<article") == 8
