"""The command line among pipes, signals, paths, other programs and a shell's quoting."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import warledger
from kit import DATA, REF, campaign_of, fight, hero, squad, write
from warledger_tui.cli import main

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
EIGHTH = {"name": "Eighth", "date": "2026-05-02", "winners": ["Ash Company"], "unit": ["Captain Voß", "Line Alpha"]}


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def process(*arguments, **streams):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, "-m", "warledger_tui", *arguments], check=False, **streams)


@pytest.fixture
def at_a_terminal(monkeypatch):
    """Takes the answers to give, each with what happens elsewhere while the question is on screen."""
    monkeypatch.setattr(
        "click.testing._NamedTextIOWrapper.isatty", lambda stream: stream.name == "<stdin>", raising=False
    )

    def answering(*turns):
        turns = list(turns)

        def ask(*_, **__):
            answer, meanwhile = turns.pop(0)
            meanwhile()
            return answer

        monkeypatch.setattr(click, "prompt", ask)
        monkeypatch.setattr(click, "confirm", ask)
        return turns

    return answering


def nothing():
    pass


@pytest.fixture
def in_debt(club):
    """Its latest entry, #17, is a back-dated ruling that pays for the purchase in #12, so a bare undo has to ask."""
    club.note("A filler")
    club.amend(REF[3], DATA / "battle-3-corrected.toml", confirm=True)
    club.ruling("Grim", "exp", 1, "Painted", date="2026-04-05")
    return club


def undone(campaign):
    return [entry.ref for entry in campaign.log() if entry.undone]


@pytest.mark.parametrize(("answer", "refs"), [("k", [17]), ("u", [REF["mw"], 17])])
def test_the_answer_applies_to_the_entry_that_was_shown(in_debt, at_a_terminal, answer, refs):
    left = at_a_terminal((answer, lambda: in_debt.battle(EIGHTH)))
    run("undo -c club.jsonl")
    assert (undone(in_debt), left) == (refs, [])


def test_if_its_effects_have_changed_it_asks_again(in_debt, at_a_terminal):
    left = at_a_terminal(("k", lambda: in_debt.ruling("Grim", "exp", 5, "More")), ("n", nothing))
    shown = run("undo -c club.jsonl", 1).stderr
    assert ("Exp 2 → 1" in shown, "Exp 7 → 6" in shown, undone(in_debt), left) == (True, True, [], [])


def test_a_redo_is_aimed_too(club, at_a_terminal):
    club.spend("Grim", "CC")
    club.undo()
    club.spend("Grim", "LD")
    club.redo(15, confirm=True)
    club.undo(15)
    at_a_terminal((True, lambda: (club.note("Another"), club.undo())))
    run("redo -c club.jsonl")
    assert (club.unit("Grim").stats["CC"], club.state().notes) == (15, ())


def test_an_amendment_from_a_file_that_changes_while_it_asks(club, at_a_terminal):
    corrected = (DATA / "battle-3-corrected.toml").read_text("utf-8")
    write("fix.toml", corrected)
    left = at_a_terminal(
        (True, lambda: write("fix.toml", corrected.replace("Salt Flats", "Elsewhere"))), (False, nothing)
    )
    run(f"amend {REF[3]} fix.toml -c club.jsonl", 1)
    assert (len(club), left) == (14, [])


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    return os.fdopen(writing, "wb")


def full_disk():
    if not Path("/dev/full").exists() or os.name != "posix":
        pytest.skip("needs /dev/full")
    return Path("/dev/full").open("wb")


@pytest.mark.parametrize("output", [closed_pipe, full_disk])
@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("spend Grim LD", 0),
        ("spend Grim LD --json", 0),
        ("new other.jsonl", 0),
        ("cards -o cards.html", 0),
        ("spend Grim LD --dry-run", 1),
        ("roster", 1),
    ],
)
def test_output_that_cannot_be_printed_is_status_1_only_if_nothing_was_written(club, output, line, status):
    before = {path: path.stat().st_size for path in Path().glob("*.*")}
    with output() as stream:
        result = process(*line.split(), "-c", "club.jsonl", stdout=stream)
    wrote = before != {path: path.stat().st_size for path in Path().glob("*.*")}
    assert (result.returncode, wrote) == (status, status == 0)
    assert b"Traceback" not in result.stderr
    assert b"Exception" not in result.stderr


def test_a_warning_that_cannot_be_printed_stops_nothing(club):
    with closed_pipe() as stream:
        result = process("ruling", "Grim", "CC", "9", "--reason", "Past its cap", "-c", "club.jsonl", stderr=stream)
    assert (result.returncode, len(club), b"CC 14" in result.stdout) == (0, 15, True)


@pytest.mark.parametrize(
    ("during", "status"),
    [("warledger._input.scalars.name", 1), ("os.fsync", 0), ("warledger.Campaign.todo", 0)],
    ids=["deciding", "syncing", "printing"],
)
def test_nor_does_ctrl_c_make_the_status_lie(club, monkeypatch, during, status):
    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)
        return ()

    monkeypatch.setattr(during, interrupt)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A run in the background starts with it ignored.
    run("spend Grim LD -c club.jsonl", status)
    assert (len(club), signal.getsignal(signal.SIGINT)) == (15 - status, signal.default_int_handler)


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not UTF-8")
@pytest.mark.parametrize("name", [b"caf\xe9/new.jsonl", b"caf\xe9.jsonl"])
def test_a_campaign_in_a_folder_whose_name_is_not_utf_8_is_the_one_used_next(club, name):
    run("roster -c club.jsonl")
    assert process("new", name).returncode == process("note", "Hello").returncode == 0
    campaign = warledger.open(os.fsdecode(name))
    assert (len(club), len(campaign)) == (14, 2)
    write(campaign.path, campaign.path.read_bytes() + b'{"format"')
    assert "moved to" in json.loads(process("note", "Again", "--json").stdout)["warnings"][0]


def test_it_says_so_when_a_new_campaign_will_not_be_the_one_used_next(club, monkeypatch, tmp_path):
    run("roster -c club.jsonl")
    (tmp_path / "config" / "warledger" / f"memory.{os.getpid()}").mkdir()
    assert "or it goes to" in run("new other.jsonl").stderr
    monkeypatch.setenv("WARLEDGER_CAMPAIGN", "club.jsonl")
    assert "$WARLEDGER_CAMPAIGN is club.jsonl" in run("new third.jsonl").stderr


@pytest.fixture
def home(monkeypatch, tmp_path):
    (folder := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.mark.parametrize("path", ["~/army.toml", "home/nowhere/../army.toml"])
def test_a_check_looks_at_the_file_that_would_be_written(home, at_a_terminal, club, path):
    write(home / "army.toml", "Typed by hand")
    assert "will not replace it" in run(f"starter army --output={path}", 1).stderr
    at_a_terminal((False, nothing))
    run(f"export army 'Ash Company' --output={path} -c club.jsonl", 1)
    assert (home / "army.toml").read_text("utf-8") == "Typed by hand"


def test_every_path_may_start_at_home(home, club):
    run("rules export --output=~/rules.toml -c club.jsonl")
    run("export army 'Ash Company' --output=~/army.toml")
    run("new ~/new.jsonl --rules=~/rules.toml")
    run("enlist ~/army.toml")
    assert "already exists" in run("new ~/new.jsonl --dry-run", 1).stderr
    write(home / "new.jsonl", (home / "new.jsonl").read_bytes() + b"=======\n")
    assert "Joined both sides" in run("merge ~/new.jsonl").stdout


@pytest.mark.parametrize("line", ["note '-5 points'", "rename Grim -Grim-", "note '--- the end'"])
def test_text_that_looks_like_a_flag_gets_a_hint(club, line):
    assert "put any flags first, then --" in run(f"{line} -c club.jsonl", 2).stderr
    command, *texts = shlex.split(line)
    run(shlex.join([command, "-c", "club.jsonl", "--", *texts]))
    assert texts[-1] in club.entry(15).summary


@posix
@pytest.mark.parametrize("name", ["Squad", "#1 Squad", 'Red\'s "Best" $quad!', "-The Dash-"])
def test_advice_can_be_pasted_into_a_shell(name):
    campaign = campaign_of(squad(name), hero(exp=0), path="club.jsonl")
    fight(campaign, name, lost={"Trooper": 4})
    gift = campaign.ruling("Hero", "exp", 3, "Painted").ref
    campaign.spend("Hero", "CC")
    campaign.undo(gift, confirm=True)
    campaign.note("The latest entry")
    assert not any("#" in way for task in campaign.todo() for way in task.ways_out)
    lines = [line for line in run("todo -c club.jsonl").stdout.splitlines() if line.startswith("    warledger")]
    for line in (lines[0], lines[-1]):
        words = subprocess.run(
            ["sh", "-c", f"printf '%s\\n' {line}"], capture_output=True, text=True, check=True
        ).stdout
        run(shlex.join(words.splitlines()[1:]))
    assert (campaign.todo(), len(campaign.state().notes), campaign.unit(name).status) == ((), 1, "retired")


def test_no_argument_is_rewritten_on_windows(club, monkeypatch):
    monkeypatch.setattr("click.core.os", type("Windows", (), {**vars(os), "name": "nt"}))
    for text in ("~20 models", "*", "%PATH% $HOME"):
        monkeypatch.setattr(sys, "argv", ["warledger", "note", text, "-c", "club.jsonl"])
        before = signal.getsignal(signal.SIGINT)
        main(standalone_mode=False, prog_name="warledger")
        signal.signal(signal.SIGINT, before)
        assert club.state().notes[-1].text == text


def test_the_null_device_is_no_terminal_to_ask_on(in_debt):
    result = process("undo", "-c", "club.jsonl")
    assert (result.returncode, b"Give --yes" in result.stderr) == (1, True)


def test_a_loss_is_told_once_by_each_command_until_it_is_accepted(club):
    write(club.path, b"".join(club.path.read_bytes().splitlines(keepends=True)[:-1]))
    for line in ("note Hello", "roster", "verify"):
        told = run(f"{line} -c club.jsonl").stderr
        assert told.count("no longer has the latest entry") == 1
    run(told.partition("To go on without: warledger ")[2])
    assert run("roster").stderr == ""
    run("accept --reason Why", 2)
    run("accept 3 --lost --reason Why", 2)


def test_why_explains_the_wounds_that_show_gives_and_a_sidearm_must_be_carried(club):
    assert "wounds inflicted 10" in run("show 'Third Squad' -c club.jsonl").stdout
    assert "Third Squad · wounds inflicted 10" in run("why 'Third Squad' wounds").stdout
    assert "has no sidearm" in run("hit 'Captain Voß' Grim --sidearm", 1).stderr
    run("hit 'Scorpion One' Grim --sidearm")
