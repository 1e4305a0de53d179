"""The command line as a program or a person drives it, from a new campaign to its site."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import warledger
from kit import DATA, HOSTILE, REF, write
from warledger_tui.cli import main


@pytest.fixture(autouse=True)
def files(own_folders, tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("WARLEDGER_CAMPAIGN", "club.jsonl")


def run(line, status=0, **keywords):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False, **keywords)
    assert result.exit_code == status, result.output
    return result


def data(line):
    return json.loads(run(f"{line} --json").stdout)


def sheet(unit, when="", model=0):
    shown = data(f'show "{unit}" {when}')
    line = "/".join(str(shown["models"][model]["stats"][stat]) for stat in ("CC", "MW", "LD", "A"))
    return shown["exp"], shown["rank"] or shown["deaths"], line, shown["cost"]


def test_playing_the_campaign():
    for line in ("new club.jsonl", "enlist ash-company.toml", "enlist iron-choir.toml"):
        run(line)
    for line, unit, expected in [
        ("battle battle-1.toml", "Third Squad", (5, "Standard", "12/12/14/24", 140)),
        ("battle battle-2.toml", "Third Squad", (6, "Experienced", "13/13/15/24", 140)),
        ("battle battle-3.toml", "Third Squad", (11, "Veterans", "13/13/15/24", 140)),
        ("choose 'Third Squad' A Stealth", "Third Squad", (11, "Veterans", "13/13/15/26", 140)),
        ("battle battle-4.toml", "Third Squad", (14, "Veterans", "13/13/15/26", 140)),
        ("battle battle-5.toml", "Third Squad", (18, "Champions", "14/14/16/26", 140)),
        ("promote 'Third Squad' --name Grim --weapon 'Punisher Handgun=7'", "Grim", (2, 0, "14/14/16/26", 33)),
        ("battle battle-6.toml", "Grim", (4, 1, "14/14/16/26", 40)),
        ("spend Grim MW", "Grim", (1, 1, "14/15/16/26", 40)),
        ("battle battle-7.toml", "Grim", (3, 2, "14/15/16/26", 47)),
        ("spend 'Scorpion One' 'Lucky Fate'", "Scorpion One", (1, 1, "16/12/15/26", 54)),
    ]:
        assert {"ref", "summary", "changes", "warnings", "conflicts"} <= data(line).keys()
        assert sheet(unit) == expected
    assert sheet("Third Squad", f"--at {REF[5]}", model=1)[2] == "16/16/18/28"
    assert sheet("captain voß") == (4, 0, "14/14/15/24", 42)
    assert sheet("Line Alpha") == (10, "Experienced", "12/14/16/26", 150)
    assert data("show 'Scorpion One'")["models"][0]["stats"].items() >= {"DEF": -7, "PW": None}.items()


def test_auditing(club):
    assert [(step["change"], step["value"]) for step in data("why Grim MW")] == [(12, 12), (1, 13), (1, 14), (1, 15)]
    assert [step["value"] for step in data("why Grim cost")] == [26, 33, 40, 47]
    assert all(figure in run("why Grim").stdout for figure in ("DEF", "Became Champions at Dry Dock", "cost.death"))
    assert data("muster 'Iron Choir' --points 1000").items() >= {"cost": 204, "budget": 800, "warnings": []}.items()
    assert sheet("Third Squad", "--at 2026-03-14")[0] == 6
    assert [entry["ref"] for entry in data("log")] == list(range(1, 15))


def test_undoing_a_mistaken_purchase(club):
    run("spend 'Captain Voß' CC")
    assert sheet("Captain Voß")[::2] == (1, "15/14/15/24")
    run("undo")
    run("redo")
    run("undo")
    assert sheet("Captain Voß")[::2] == (4, "14/14/15/24")
    run("spend 'Captain Voß' MW")
    assert sheet("Captain Voß")[::2] == (1, "14/15/15/24")
    assert [entry["undone"] for entry in data("log --kind purchase --unit 'Captain Voß'")] == [True, False]


def test_correcting_an_old_battle(club):
    amend, before = f"amend {REF[3]} battle-3-corrected.toml", club.path.read_bytes()
    assert "Grim: Exp 3 → 1" in run(f"{amend} --dry-run").stdout
    assert "--yes" in run(amend, 1).stderr
    assert club.path.read_bytes() == before
    run(f"{amend} --yes")
    assert [(task["kind"], task["unit"]) for task in data("todo")] == [
        ("conflict", "Grim"),
        *[("choice", "Line Alpha")] * 2,
    ]
    assert [sheet("Third Squad", f"--at {REF[battle]}")[0] for battle in (3, 4, 5)] == [9, 12, 16]
    assert (sheet("Grim")[::2], sheet("Scorpion One")[0], sheet("Line Alpha")[0]) == ((1, "14/15/16/26"), 2, 11)
    assert sheet("Grim", f"--as-known {REF['fate']}")[0] == 3
    run(f"accept {REF['mw']} --reason 'Played in good faith'")
    assert "Played in good faith" in run("why Grim MW").stdout


def test_changing_a_rule_and_merging_a_copy(club):
    club.copy("other.jsonl").spend("Captain Voß", "LD")
    assert "Captain Voß: Exp 4 → 5" in run("rules set exp.victory=2 --from-start --dry-run").stdout
    run("rules set exp.victory=2")
    assert sheet("Captain Voß")[0] == 4
    assert [data("merge other.jsonl")["recorded"] for _ in range(2)] == [True, False]
    assert (sheet("Captain Voß")[2], data("verify")["entries"]) == ("14/14/16/24", 16)


def test_at_the_table_with_no_campaign():
    volley = data("resolve volley.toml --rolls 4,1,2,3,3,3,3,3,3,5,6,1,4,2,3,3")
    assert (volley["alive"], len(volley["steps"])) == ({"Wolf Guard": 1, "Grey Hunter": 5, "Meltagun": 1}, 16)
    assert "too few dice" in run("resolve volley.toml --rolls 4,1", 1).stderr
    assert [{"mean_casualties", "lost"} <= data("odds volley.toml")[rule].keys() for rule in ("house", "official")] == [
        True
    ] * 2
    assert data("deviate --thrown --range 20 --roll '!'")["inches"] == 6


def test_a_live_battle_and_the_files_out(club):
    run("live open Skirmish 'Captain Voß' 'Scorpion One' --date 2026-05-01")
    run("live wound 'Captain Voß' 'Scorpion One' --count 2")
    assert "Scorpion One" in run("live show").stdout
    run("live close --winner 'Ash Company'")
    assert (sheet("Captain Voß")[0], sheet("Scorpion One")[1]) == (4 + 1 + 1 + 2, 2)
    run("export army 'Ash Company' -o ash.toml")
    run("new fresh.jsonl")
    run("enlist ash.toml -c fresh.jsonl")
    assert sheet("Grim", "-c fresh.jsonl") == sheet("Grim")
    run("cards 'Ash Company' -o cards.html")
    run("site out/")
    assert all("Ash Company" in Path(page).read_text("utf-8") for page in ("cards.html", "out/index.html"))


@pytest.mark.parametrize(
    ("line", "shows"),
    [
        ("demo --save demo.jsonl", "demo.jsonl"),
        ("completion zsh", "_WARLEDGER_COMPLETE"),
        ("roster 'iron choir'", "Line Alpha"),
        ("show Grim", "Stealth"),
        ("offers Grim", "Lucky Fate"),
        ("todo", "Nothing"),
        ("muster 'Ash Company'", "89"),
        ("log 4", "Pump Station"),
        ("battles 'Dry Dock'", "Third Squad"),
        ("battles", "Last Gate"),
        ("standings", "Ash Company"),
        ("diff 11 12", "MW 14 → 15"),
        ("equip 'Line Alpha' --weapon Knife=2 --waive Agreed", "cost 150 → 160"),
        ("rename Grim Grimm", "Grimm"),
        ("handover 'Iron Choir' Green", "Green"),
        ("retire Grim", "retired"),
        ("ruling Grim exp -1 --reason Late", "Exp 3 → 2"),
        ("note 'Fine paintwork' --unit Grim --by Judge", "Fine paintwork"),
        ("repair", "14"),
        ("schema", "wound-dealt"),
        ("rules show", "exp.victory"),
        ("rules export", "[exp]"),
        ("rules adopt warzone", "Nothing would change"),
        ("catalogue import imperial-profiles.csv", "Wolfbane Commando"),
        ("catalogue list", "Lucky Fate"),
        ("live replay Cistern", "Grim"),
        ("resolve volley.toml --seed 1 --fast", "Grey Hunter"),
        ("odds volley.toml", "Meltagun"),
        ("charge 9 --rolls 3,4", "assault.failed-charge"),
        ("hit Grim 'Scorpion One'", "Hits on 1 to 7"),
        ("heavy Grim", "combat.heavy-pickup"),
        ("backblast 2", "combat.rocket"),
        ("shotgun slugs", "combat.shotgun"),
        ("cover --ducked", "combat.extra-cover"),
        ("indirect --friend-sees", "combat.indirect"),
        ("export roster --format markdown", "| Grim |"),
        ("starter battle 'Ash Company'", "Grim"),
        ("print tally -o tally.html", "tally.html"),
    ],
)
def test_every_other_command_speaks_to_people_and_to_programs(club, line, shows):
    club.copy("for-json.jsonl")
    assert shows in run(line).stdout
    assert isinstance(data(f"{line.replace('demo.jsonl', 'other.jsonl')} -c for-json.jsonl"), dict | list)


REPORT = 'date = 2026-05-01\nwinners = ["{}"]\n[[unit]]\nname = "Grim"\n[[unit]]\nname = "{}"\n{}\n'


@pytest.mark.parametrize(
    ("line", "report", "cause"),
    [
        ("spend 'Scorpion One' MW", "", "buy.stat"),
        ("spend 'Line Alpha' MW", "", "troop.no-spending"),
        ("spend Grin MW", "", 'Did you mean "Grim"'),
        ("battle battle-7.toml", "", "#13"),
        ("battle nowhere.toml", "", "no such file"),
        ("battle bad.toml", REPORT.format("Ash Company", "Third Squad", ""), "cannot be fielded"),
        ("battle bad.toml", REPORT.format("Ash Company", "Line Alpha", "lost = 6"), "cannot lose 6"),
        ("battle bad.toml", REPORT.format("Ash Company", "Line Alpha", "wounds = -1"), "negative"),
        ("battle bad.toml", REPORT.format("Ash Company", "Line Alpha", "wounds = 99999999999"), "too large"),
        ("battle bad.toml", REPORT.format("Iron Choir", "Captain Voß", ""), "did not play"),
        ("battle bad.toml", REPORT.format("Ash Company", "Line Alpha", "wonuds = 1"), 'Did you mean "wounds"'),
        ("battle bad.toml", REPORT.format("Ash Company", "Line Alpha", "wounds ="), "bad.toml, line 7"),
        ("undo 1", "", "cannot be undone"),
        ("rules set exp.victroy=2", "", "victory"),
        ("show Grim --at 99", "", "no entry #99"),
        ("new club.jsonl", "", "already exists"),
        ("", "", "needs a terminal"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(club, line, report, cause):
    before = club.path.read_bytes()
    write("bad.toml", report)
    result = run(line, 1)
    assert cause in result.stderr
    assert (result.stdout, club.path.read_bytes()) == ("", before)


def test_wrong_usage_is_status_2():
    assert "'roster'" in run("rooster", 2).stderr
    assert "Missing argument" in run("spend Grim", 2).stderr


def test_a_bare_name_is_in_the_data_folder_and_the_last_campaign_is_remembered(monkeypatch, tmp_path):
    monkeypatch.delenv("WARLEDGER_CAMPAIGN")
    run("new Thursday")
    run("enlist iron-choir.toml")
    assert len(warledger.open(tmp_path / "data" / "warledger" / "Thursday.jsonl").state().units) == 2
    assert "Thursday" in run("list").stdout


def test_a_name_is_printed_as_it_is(club):
    club.rename("Grim", HOSTILE)
    for line in ("roster", f"show '{HOSTILE}'", f"why '{HOSTILE}'", "log", "standings"):
        assert HOSTILE in run(line).stdout


@pytest.mark.parametrize(("typed", "offered"), [("sp", "spend"), ("show gr", "Grim"), ("muster a", "Ash Company")])
def test_completion_offers_commands_and_names(club, monkeypatch, typed, offered):
    monkeypatch.setenv("_WARLEDGER_COMPLETE", "zsh_complete")
    monkeypatch.setenv("COMP_WORDS", f"warledger {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    shown = subprocess.run([sys.executable, "-m", "warledger_tui"], capture_output=True, text=True, check=True).stdout
    assert shown.splitlines()[1::3] == [offered]


def test_a_retry_with_a_key_succeeds_and_records_nothing_more(club):
    first, again = (data("spend Grim LD --key chat-7") for _ in range(2))
    assert (first["recorded"], again["recorded"], again["id"], len(club)) == (True, False, first["id"], 15)
    assert run("spend Grim LD --key chat-7").stdout.startswith("#15 Grim bought +1 LD\nIt was recorded before")
    assert "another action" in run("spend Grim CC --key chat-7", 1).stderr


def test_a_file_in_another_code_page_is_read_once_that_is_named(club):
    write("czech.csv", "Unit,Cost,CC,MW,PW,LD,AC,W,ST,MV,A\nŤuk Žluťoučký,30,12,12,-,14,3,1,0,3,24\n", "cp1250")
    assert "--encoding cp1250" in run("enlist czech.csv --army Reds", 1).stderr
    run("enlist czech.csv --army Reds --encoding cp1250")
    assert club.state().units[-1].name == "Ťuk Žluťoučký"


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("battle battle-1.toml", "--force"),
        ("battle unclear.toml", "--day-first"),
        ("spend Grim Jetpack", "--points"),
        (f"amend {REF['mw']} battle-1.toml", "--amend REF"),
    ],
)
def test_a_refusal_names_the_flag_that_gets_round_it(club, line, flag):
    write("unclear.toml", 'date = "10/3/2026"\nunit = ["Grim"]')
    assert flag in run(line, 1).stderr


def test_a_setting_is_set_just_as_it_is_shown(club):
    (shown,) = (line for line in run("rules show --values").stdout.splitlines() if line.startswith("exp.victory"))
    run(f"rules set {shown.replace('1', '4')} league.win=5")
    assert (club.state().rules.exp.victory, club.state().rules.league.win) == (4, 5)


def test_advice_can_be_pasted_whichever_campaign_is_the_usual_one(club):
    other = club.copy("the other.jsonl")
    other.amend(REF[3], "battle-3-corrected.toml", confirm=True)
    advice = next(line for line in run("todo -c 'the other.jsonl'").stdout.splitlines() if "warledger undo" in line)
    run(advice.replace("warledger", "", 1))
    assert (len(club), other.entry(len(other)).kind) == (14, "undo")


def test_settling_an_argument(club):
    bought = data("spend Grim LD --by Red")["ref"]
    amended = data(f'spend Grim CC --amend {bought} --by Blue --note "He meant CC"')["ref"]
    gone = data("why Grim LD --all")[-1]
    assert (gone["ref"], gone["by"], gone["counts"]) == (bought, "Red", False)
    assert "He meant CC" in run("why Grim LD --all").stdout
    assert "1 more step" in run("why Grim LD").stdout
    assert "He meant CC" not in run("why Grim LD").stdout
    ruled = data(f"ruling Grim exp +3 --reason Painted --before {REF[7]}")["ref"]
    assert [step["ref"] for step in data("why Grim exp")].index(ruled) < [
        step["ref"] for step in data("why Grim exp")
    ].index(REF[7])
    found = {(one["kind"], one["ref"]) for one in data("audit Grim")}
    assert {("correction", amended), ("ruling", ruled), ("back-dated", ruled)} <= found
    run("audit -o audit.html")
    assert "Painted" in Path("audit.html").read_text("utf-8")
    assert "earns 1" in run("rules show exp.wound").stdout
    assert "exp.wound" in run("rules show exp.wond", 1).output
