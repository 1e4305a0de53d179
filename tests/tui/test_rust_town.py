"""The Rust Town walk-through, figure by figure, on the command line and through the terminal UI alone."""

import json
import shlex
import shutil

import pytest
from click.testing import CliRunner

import warledger
from club_steps import import_army, killed, report, tally, tick, won
from games import RUST_TOWN, conflicts
from player import (
    AMEND,
    BACK,
    ENTER,
    GO_AHEAD,
    KEEP_AS_CONFLICTS,
    SAVE,
    UNDO,
    after,
    fill,
    go_to_entry,
    page,
    pick,
    press,
    select,
)
from roll_steps import answer, check, form, see
from warledger_tui.cli import main


def armies(campaign):
    return {army.name: (army.counters["scrap"], army.rating) for army in campaign.state().armies}


def exp(campaign):
    return [unit.exp for unit in campaign.state().units]


def units(campaign):
    return {unit.name: (*unit.stats.values(), unit.cost, unit.strength, unit.misses) for unit in campaign.state().units}


def vex(campaign):
    return campaign.unit("Vex").stats["Move"], campaign.unit("Vex").cost, conflicts(campaign)


def debt(campaign):
    return campaign.army("Crows").counters["scrap"], conflicts(campaign)


ENLISTED = armies, {"Rats": (160, 25), "Crows": (155, 20)}
AFTER_BATTLE_1 = lambda c: (exp(c), [scrap for scrap, _ in armies(c).values()]), ([4, 3, 3, 1], [180, 165])
PICKERS = 4, 2, 3, 1, 75, 3, 0
ITS_ROLLS = (
    units,
    {
        "Nix": (4, 4, 3, 1, 60, 1, 0),
        "Scrappers": (4, 2, 2, 1, 60, 3, 0),
        "Vex": (4, 5, 2, 2, 75, 1, 0),
        "Pickers": PICKERS,
    },
)
HIRED = armies, {"Rats": (160, 41), "Crows": (165, 26)}
AFTER_BATTLE_2 = (
    lambda c: (units(c), exp(c), armies(c)["Crows"][0]),
    (
        {
            "Nix": (4, 4, 3, 1, 60, 1, 1),
            "Scrappers": (4, 2, 3, 1, 80, 4, 0),
            "Vex": (5, 5, 2, 2, 75, 1, 0),
            "Pickers": PICKERS,
        },
        [5, 4, 6, 3],
        195,
    ),
)


@pytest.fixture(autouse=True)
def its_files(own_folders):
    shutil.copytree(RUST_TOWN, ".", dirs_exist_ok=True)


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in line else result.output


def gives(figures, expected):
    assert figures(warledger.open("rust.jsonl")) == expected


def test_on_the_command_line():
    run("new rust.jsonl --rules rust-town.toml")
    run("enlist armies.csv")
    gives(*ENLISTED)
    run("grant Crows Mine")
    assert run("battle battle-1.toml").count("To do:") == 6
    assert sorted((task["kind"], task["table"]) for task in run("todo --json")) == [
        ("roll", table) for table in ["advance"] * 2 + ["casualty"] * 3 + ["injury"]
    ]
    gives(*AFTER_BATTLE_1)
    for roll in ("Nix advance 8 --pick Aim", "Vex injury 23", "Vex advance 11", "Scrappers casualty 1"):
        run(f"roll {roll}")
    run("roll Scrappers casualty 5")
    run("roll Pickers casualty 4")
    gives(*ITS_ROLLS)
    run("hire Scrappers 1")
    gives(*HIRED)
    run("battle battle-2.toml")
    run("roll Nix injury 34 2")
    run("roll Scrappers advance 4")
    assert "--pick NAME" in run("roll Vex advance 7", 1)
    assert "Aim is at its most" in run("roll Vex advance 7 --pick Aim", 1)
    run("roll Vex advance 7 --pick Move")
    gives(*AFTER_BATTLE_2)
    assert "must miss 1 battle" in run("battle battle-3.toml", 1)
    run('pay Crows scrap 190 --reason "A truck"')
    assert (
        run("army Crows --json").items()
        >= {"name": "Crows", "counters": {"scrap": 5}, "traits": ["Mine"], "rating": 35}.items()
    )
    assert run("show Vex --json").items() >= {"traits": ["Limp", "Dead Eye"], "counters": {}, "misses": 0}.items()
    assert [step["value"] for step in run("why Crows scrap --json")] == [300, 230, 155, 165, 175, 195, 5]
    assert "Paid: A truck" in run("why Crows")
    run("amend 4 battle-1-corrected.toml --yes")
    gives(vex, (6, 80, [(6, "uncaused")]))
    run("undo")
    run("undo 3 --yes")
    gives(debt, (-15, [(16, "unpaid")]))


def test_each_command_on_the_to_do_list_can_be_pasted():
    for line in ("new rust.jsonl --rules rust-town.toml", "enlist armies.csv", "battle battle-1.toml"):
        run(line)
    for task in run("todo --json"):
        run(task["commands"][0].removeprefix("warledger").replace("DICE", "44" if task["table"] == "injury" else "4"))
    assert run("todo --json") == []


@pytest.mark.slow
def test_through_the_ui_alone():
    both = [tick("Rats"), tick("Crows")]
    after(
        [pick("Your own rules"), fill("Name", "Rust"), fill("Rules", "our own"), fill("Rules file", "rust-town.toml")],
        [fill("Save as", "rust.jsonl"), SAVE, import_army("armies.csv"), check(*ENLISTED)],
        form("Grant a trait", Who="Crows", Trait="Mine"),
        report(
            "The Sump",
            "2026-03-07",
            both,
            won("Rats"),
            [tally("Nix", 2), tally("Scrappers", 1, 2), tally("Vex", 2), killed("Vex"), tally("Pickers", 0, 1)],
        ),
        [check(*AFTER_BATTLE_1), see("Scrappers rolls D6 on casualty", "1 of 6")],
        [answer(1, 5, 8, "Aim", 23, 4, 11), see("No more rolls"), ENTER, check(*ITS_ROLLS)],
        [form("Hire models", Unit="Scrappers"), check(*HIRED)],
        report("The Gantry", "2026-03-14", both, won("Crows"), killed("Nix"), tally("Vex", 1)),
        [answer(34, 2, 4, 7, "Aim"), see("Aim is at its most"), answer("Move"), ENTER, check(*AFTER_BATTLE_2)],
        report("The Pit", "2026-03-21", tick("Rats"), see("misses 1 battle"), tick("Nix"), won("Rats")),
        [see("must miss 1 battle"), BACK, press("ctrl+n"), GO_AHEAD],
        [page("Roster"), pick("Crows"), press("minus"), fill("How much", 190), fill("Reason", "A truck"), SAVE],
        see("Paid: A truck", "Mine at The Gantry", "Rating"),
        [go_to_entry(4), AMEND, press("down"), killed("Vex"), SAVE, GO_AHEAD],
        [check(vex, (6, 80, [(8, "uncaused")])), page("Roster"), UNDO, check(vex, (5, 75, []))],
        [pick("Crows"), select("Traits"), UNDO, KEEP_AS_CONFLICTS, check(debt, (-15, [(16, "unpaid")]))],
    )
