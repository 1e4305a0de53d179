"""The manual's examples of adding a rule and an action are applied to a copy of the project, and used."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kit import ROOT

PACKAGES = ("rules", "ledger", "web", "tui", "fixtures")
USING_IT = """
import pytest
import warledger
from click.testing import CliRunner
from kit import campaign_of, fight, hero, refused
from phones import Laptop
from player import GO_AHEAD, SAVE, after, command, fill
from warledger import actions
from warledger_tui.cli import main


def test_the_rule():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", winner="Blues")
    fight(campaign, "Hero", winner="Reds")
    assert campaign.unit("Hero").exp == 3
    campaign.set_rules({"exp.loss": 4}, from_start=True)
    (step,) = (step for step in campaign.why("Hero", "exp") if step.rule == "exp.loss")
    assert (step.change, campaign.unit("Hero").exp) == (4, 7)
    assert warledger.views.rule_of(campaign, step).text == "Each unit that does not win earns 4 more."


def test_the_action(club):
    refused(club, "Grim has not retired", club.do, actions.Recall("Grim"))
    club.do(actions.Retire("Grim"), actions.Retire("Line Alpha"))
    assert CliRunner().invoke(main, ["recall", "Grim", "-c", str(club.path)]).exit_code == 0
    assert (club.entry(16).summary, club.unit("Grim").status) == ("Grim was recalled", "active")
    after(command("Amend an entry"), fill("Entry", 16), SAVE, fill("Unit", "Line Alpha"), SAVE, GO_AHEAD, on=club)
    assert (club.actions(16), club.unit("Grim").status) == ((actions.Recall("Line Alpha"),), "retired")
    after(command("Recall a unit"), fill("Unit", "Grim"), SAVE, on=club)
    assert club.unit("Grim").status == "active"

    club.retire("Grim")
    laptop = Laptop(club)
    laptop.phone("Red").open("/record/recall").fill("Unit", "Grim").tap("Preview").ask()
    assert (club.entry(len(club)).kind, club.unit("Grim").status) == ("request", "retired")
    laptop.phone("Chair", organiser=True).tap("Recall a unit").fill("Unit", "Grim").tap("Preview", "Record it")
    assert (club.entry(len(club)).summary, club.entry(len(club)).by) == ("Grim was recalled", "Chair")
"""


def patch(path, diff):
    """Each hunk is found by its lines that have no plus, which must be in the file just once."""
    text = path.read_text("utf-8")
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if not line.startswith("+"))
        assert text.count(before) == 1, f"{path}: {before}"
        text = text.replace(before, "".join(line[1:] for line in lines))
    path.write_text(text, "utf-8")


@pytest.mark.slow
def test_the_examples_name_every_file_that_a_rule_and_an_action_need():
    for folder in (*PACKAGES, "tests"):
        shutil.copytree(ROOT / folder, folder)  # With its bytecode, so that only the patched files are compiled.
    shutil.copy(ROOT / "pyproject.toml", ".")
    page = (ROOT / "docs" / "extending.md").read_text("utf-8")
    diffs = re.findall(r"^```diff (\S+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    assert [name.partition("/")[0] for name, _ in diffs] == ["rules"] * 2 + ["ledger"] * 5
    for name, diff in diffs:
        patch(Path(name), diff)
    Path("tests/test_recall.py").write_text(USING_IT, "utf-8")

    environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(name).absolute()) for name in PACKAGES)}
    command = [sys.executable, "-m", "pytest", "-q", "tests/test_recall.py", "tests/release/test_architecture.py"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
