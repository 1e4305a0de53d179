"""The Gutterball walk-through, figure by figure, on the command line and through the terminal UI alone."""

import json
import shlex
import shutil

import pytest
from click.testing import CliRunner

import player_reads
import warledger
from club_steps import killed, report, tick
from games import GUTTERBALL, after_fish_dock, conflicts, gutterball
from kit import write
from player import (
    AMEND,
    BACK,
    ENTER,
    SAVE,
    SPEND,
    UNDO,
    after,
    command,
    fill,
    go_to_entry,
    page,
    pick,
    press,
    select,
)
from roll_steps import LATER, answer, check, form, see
from warledger_tui.cli import main


def clubs(campaign):
    return {army.name: (*army.counters.values(), army.rating, army.traits) for army in campaign.state().armies}


def ballers(campaign):
    return {
        unit.name: (unit.exp, unit.rank, *unit.stats.values(), unit.cost, unit.misses)
        for unit in campaign.state().units
    }


def table(campaign):
    return [(row.name, row.points, row.columns["Diff"]) for row in warledger.standings(campaign.state()).armies]


def everything(campaign):
    return clubs(campaign), ballers(campaign)


CUP = ("The Cup",)
ENLISTED = {"Eels": (120, 2, 100, ()), "Gulls": (100, 2, 120, ())}
MATCH_1 = (
    {"Eels": (120, 3, 110, CUP), "Gulls": (110, 2, 120, ())},
    {
        "Moss": (8, "Regular", 5, "4+", 50, 0),
        "Pip": (3, "Rookie", 6, "5+", 30, 0),
        "Tarn": (4, "Rookie", 5, "3+", 60, 0),
        "Wick": (2, "Rookie", 4, "4+", 40, 0),
    },
)
ROLLED = {"Eels": (155, 3, 110, CUP), "Gulls": (130, 2, 60, ())}, MATCH_1[1] | {"Tarn": (4, "Rookie", 4, "3+", 60, 1)}
BOUGHT = (
    {"Eels": (180, 1, 115, CUP), "Gulls": (120, 2, 60, ())},
    MATCH_1[1]
    | {
        "Moss": (2, "Regular", 7, "3+", 70, 0),
        "Pip": (1, "Rookie", 7, "5+", 35, 0),
        "Tarn": (4, "Rookie", 5, "3+", 60, 1),
    },
)
MATCH_2 = (
    {"Eels": (190, 1, 135, CUP), "Gulls": (120, 3, 130, ())},
    BOUGHT[1]
    | {
        "Moss": (6, "Legend", 7, "3+", 90, 0),
        "Tarn": (4, "Rookie", 5, "3+", 60, 0),
        "Wick": (10, "Regular", 4, "4+", 40, 0),
    },
)
TABLE = [("Eels", 4, 1), ("Gulls", 3, -1)]


def corrected(campaign):
    (conflict,) = campaign.state().conflicts
    return ballers(campaign)["Moss"], campaign.entry(conflict.ref).summary, sorted(table(campaign))


CORRECTED = (3, "Regular", 7, "3+", 70, 0), "Moss bought Drills", [("Eels", 3, 0), ("Gulls", 3, 0)]


@pytest.fixture(autouse=True)
def its_files(own_folders):
    shutil.copytree(GUTTERBALL, ".", dirs_exist_ok=True)


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in line else result.output


def play_it_through():
    def now(figures):
        return figures(warledger.open("gutter.jsonl"))

    run("new gutter.jsonl --rules gutterball.toml")
    run("enlist clubs.csv")
    assert now(clubs) == ENLISTED
    write("more.csv", "Army,Unit,Cost,Pace,Catch\nEels,Reed,10,4,4+\nEels,Silt,10,4,4+\n")
    assert "A club has three ballers at most" in run("enlist more.csv", 1)
    run('grant Gulls "The Cup"')
    assert "Eels beat Gulls 3–1" in run("battle match-1.toml")
    assert now(everything) == MATCH_1
    for roll in ("Eels gate 4", "Gulls gate 2", "Tarn knock 4"):
        run(f"roll {roll}")
    assert now(everything) == ROLLED
    run('choose Moss "Sure Hands"')
    run("spend Moss Drills")
    run("spend Moss Drills")
    assert "it takes 6 Fame, and Moss has 2" in run("spend Moss Drills", 1)
    run("spend Pip Drills")
    assert "offer.Physio" in run("spend Wick Physio", 1)
    run("spend Tarn Physio")
    run("spend Eels Shirts --amount 2")
    assert now(everything) == BOUGHT
    run("battle match-2.toml")
    assert (now(everything), now(table)) == (MATCH_2, TABLE)


def test_by_the_command_line():
    play_it_through()
    assert "3 × goals 2 + 2 × star 1" in run("why Moss exp")
    assert [step["rule"] for step in run("why Moss exp --json")][1:4] == ["rule.fame", "offer.Drills", "offer.Drills"]
    assert [task["unit"] for task in run("todo --json") if task["kind"] == "choice"] == ["Wick"]
    moss, eels = run("show Moss --json"), run("army Eels --json")
    assert (moss["figures"], moss["rank"], eels["figures"], eels["rating"]) == (
        {"worth": 90},
        "Legend",
        {"rating": 135},
        135,
    )
    assert [row["columns"] for row in run("standings --json")["armies"]] == [{"Diff": 1}, {"Diff": -1}]
    assert [(one["name"], one["price"], one["prices"]) for one in run("offers Eels --json")] == [
        ("Shirts", 1, {"fans": 1})
    ]
    run("amend 4 match-1-corrected.toml --yes")
    campaign = warledger.open("gutter.jsonl")
    assert (corrected(campaign), conflicts(campaign)) == (CORRECTED, [(10, "overdrawn")])


def tallies(unit, *counts):
    """Its goals, tackles and star."""
    return [select(unit), *(press(str(count), "right") for count in counts)]


def spend(holder, *purchases):
    return [page("Roster"), select(holder), SPEND, *purchases, BACK]


def test_through_the_terminal_ui_alone():
    start = [
        command("Start a new campaign"),
        fill("Name", "gutter"),
        fill("Rules", "our own file"),
        fill("Rules file", "gutterball.toml"),
        SAVE,
    ]
    first = [
        tallies("Moss", 2, 2, 1),
        tallies("Pip", 1),
        tallies("Tarn", 1, 4),
        killed("Tarn"),
        tallies("Wick", 0, 1, 1),
    ]
    after(
        start,
        [press("a"), pick("Import a club"), fill("File", "clubs.csv"), SAVE, ENTER],
        check(clubs, ENLISTED),
        form("Grant a trait", Who="Gulls", Trait="The Cup"),
        report("Fish Dock", "2026-04-04", tick("Eels"), tick("Gulls"), first, press("p"), pick("The Cup")),
        check(everything, MATCH_1),
        LATER,
        answer(4, 4, 2),
        ENTER,
        check(everything, ROLLED),
        page("To do"),
        pick("Knack"),
        pick("Sure Hands"),
        spend("Moss", pick("Drills"), pick("Drills"), see("6 Fame: Pace is at its most of 7")),
        spend("Pip", see("2 Fame: Pace 6 → 7, +5 cost"), pick("Drills")),
        spend("Tarn", see("Tarn has 4 Fame and 130 coin to spend"), pick("Physio")),
        spend("Eels", pick("Shirts"), fill("Amount", 2), SAVE),
        check(everything, BOUGHT),
        report("Rope Walk", "2026-04-11", tick("Eels"), tick("Gulls"), tallies("Moss", 1, 1), tallies("Wick", 2, 0, 1)),
        BACK,
        check(everything, MATCH_2),
        check(table, TABLE),
        page("Standings"),
        see("Lost  Diff  Points"),
        page("History"),
        go_to_entry(4),
        AMEND,
        press("down"),
        tallies("Moss", 1),
        SAVE,
        see("Conflict: #10 Moss cannot buy Drills"),
        press("y"),
        check(corrected, CORRECTED),
        size=(100, 30),
    )


@pytest.mark.parametrize(("holder", "offer", "amount"), [("Moss", "Drills", None), ("Eels", "Shirts", 2)])
def test_a_mistaken_purchase_is_undone_with_two_keys(holder, offer, amount):
    campaign = after_fish_dock("gutter.jsonl")
    before = everything(campaign)
    campaign.spend(holder, offer, amount=amount)
    campaign.note("So that it is not the latest entry")
    assert everything(campaign) != before
    after(select(holder), ENTER, UNDO, check(everything, before), on=campaign)


def test_a_live_battle_takes_tallies_and_ends_by_its_score():
    campaign = gutterball("gutter.jsonl")
    campaign.open_battle({"name": "Live", "unit": ["Moss", "Wick"]})
    steps = [page("Play"), ENTER, select("Wick"), press("t"), pick("goals"), see("goals 1"), press("c"), ENTER, ENTER]
    after(
        steps,
        check(lambda now: (now.state().battles[0].result, now.unit("Wick").exp), ("Gulls beat Eels 1–0", 3)),
        on=campaign,
    )


def test_a_formula_can_be_tried():
    after_fish_dock("gutter.jsonl")
    line = "-c gutter.jsonl rules try"
    assert run(f"{line} '2 * exp + army.fans' --for Moss").split("\n")[0] == "2 × exp 8 + army.fans 3 = 19"
    found = run(f"{line} 'score - enemy.score + rating' --for Eels --battle 4 --json")
    assert (found["value"], found["terms"]) == (102, {"score": 3, "enemy.score": 1, "rating": 100})
    assert run(f"{line} career.tackles --for Tarn --at 3 --json")["value"] == 0
    assert "Did you mean army.fans?" in run(f"{line} fans --for Moss", 1)
    assert "--for" in run(f"{line} exp", 1)
    assert "--battle" in run(f"{line} goals --for Moss", 1)


@pytest.mark.parametrize(
    "front_end",
    [
        player_reads.command_line,
        player_reads.terminal_pages,
        player_reads.terminal_dialogs,
        player_reads.phone_pages,
        player_reads.printed,
    ],
)
def test_a_player_reads_no_army_battle_exp_or_wound(front_end):
    play_it_through()
    campaign = warledger.open("gutter.jsonl")
    campaign.open_battle({"name": "In play", "date": "2026-04-18", "unit": ["Pip", "Tarn"]})
    campaign.tally("Pip", "goals")
    read = front_end(campaign.path)
    assert player_reads.lines_with(r"(?i)\b(army|armies|battles?|exp|wounds inflicted)\b", read) == []
    assert "club" in "\n".join(read.values())
