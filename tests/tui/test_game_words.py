"""Rust Town, played under rules that have words of their own, as each front end shows it."""

import json
import shlex

import pytest
from click.testing import CliRunner

import player_reads
import warledger
from games import RUST_TOWN
from phones import Laptop
from player import after, press
from player_reads import lines_with
from warledger import reports
from warledger_tui.cli import main

WORDS = """
army = "club"
individual = "baller"
battle = ["match", "matches"]
exp = "Fame"
cost = "wage"
wounds = "goals"
killed = "carried off"
lost = "benched"
"""
STANDARD = r"(?i)\b(army|armies|battles?|exp|experience|individuals?|killed)\b"
TYPED = ("Battle Bill", "Battle-weary", "great battle", "Red Army", "for the army's Exp")


def played(words):
    rules = (RUST_TOWN / "rust-town.toml").read_text().replace("Limp = ", '"Battle-weary" = ')
    rules = rules.replace('"Limp"', '"Battle-weary"') + f"[words]\n{words}"
    campaign = warledger.create("rust.jsonl", rules=warledger.File("rules.toml", rules.encode()))
    campaign.enlist(RUST_TOWN / "armies.csv")
    campaign.begin_season("Spring", date="2026-03-01")
    campaign.battle(RUST_TOWN / "battle-1.toml", note="great battle")
    campaign.roll("Vex", "injury", [23])
    campaign.rename("Nix", "Battle Bill")
    campaign.rename("Rats", "Red Army", kind="army")
    campaign.ruling("Battle Bill", "exp", 1, "for the army's Exp")
    campaign.note("great battle", unit="Vex")
    campaign.battle({"date": "2026-03-14", "winners": ["Crows"], "unit": [{"name": "Vex"}, {"name": "Scrappers"}]})
    campaign.pair_round()
    return campaign


@pytest.fixture
def campaign():
    return played(WORDS)


def run(line):
    return CliRunner().invoke(main, ["-c", "rust.jsonl", *shlex.split(line)], catch_exceptions=False).output


def standard_words_in(read):
    for typed in TYPED:
        read = {place: text.replace(typed, "") for place, text in read.items()}
    return lines_with(STANDARD, read)


@pytest.mark.parametrize(
    "front_end",
    [player_reads.command_line, player_reads.terminal_pages, player_reads.phone_pages, player_reads.printed],
)
def test_a_player_reads_the_games_words_and_what_was_typed(campaign, front_end):
    read = front_end(campaign.path)
    assert standard_words_in(read) == []
    assert lines_with(r"Match Bill|Match-weary|great match|Red Club|club's Fame\b(?! )", read) == []
    whole = "\n".join(read.values())
    assert [words for words in (*TYPED, "Fame", "Crows v Red Army", "baller") if words not in whole] == []


def test_the_dialogs_have_the_games_words(campaign):
    titles = set(player_reads.MAIN_DIALOGS) - {"Report a battle"}
    read = player_reads.terminal_dialogs(campaign.path, titles)
    assert standard_words_in(read) == []
    assert "Add a club" in read["dialog Add an army"]
    assert "Battle Bill" in read["dialog Find a unit"]


def test_a_figure_answers_to_the_games_word(campaign):
    assert "Vex · Fame 5" in run("why Vex Fame")
    assert "Vex · goals inflicted 2" in run("why Vex goals")
    run("gain Vex Fame 2")
    assert campaign.unit("Vex").exp == 7


def test_the_report_screen_has_the_games_words(campaign):
    assert standard_words_in(player_reads.terminal_dialogs(campaign.path, ["Report a battle"])) == []


def test_a_table_is_measured_in_the_games_words(campaign):
    assert run("battles 4").splitlines()[3:6] == [
        "Unit       Club   Wage  Goals  Fame  Benched",
        "Nix        Rats     60      2     4",
        "Scrappers  Rats     80      1     3  2 × Scrapper",
    ]
    assert " Lost " in run("standings")


def test_an_answer_from_the_cache_is_worded_as_a_fresh_one(campaign, monkeypatch):
    fresh = run("show Vex")
    monkeypatch.setattr("warledger._campaign.opening.open", None)
    assert run("show Vex") == fresh
    assert "great battle" in fresh
    assert "matches 2, goals inflicted 2" in fresh


def test_text_that_is_in_no_entry_yet_is_left_alone(campaign):
    assert "the lost battle" in run('note "the lost battle" --dry-run')
    phone = Laptop(campaign).phone("Red")
    campaign.rename("Vex", "army ant")
    assert "army ant" in phone.open(f"/army/{campaign.army('Crows').id}").text


def test_what_programs_read_is_not_reworded(campaign):
    assert json.loads(run("show Vex --json"))["kind"] == "individual"
    assert run("export roster").startswith("Army,Unit,Kind,Status,Exp,")
    assert 'when = "killed"' in run("rules export")
    assert "table.injury.when = killed" in run("rules show --values")
    assert "an army" in run("enlist --help")


def test_the_words_follow_a_change_of_rules(campaign):
    assert "No team is called" in run("rules set words.army=team --from-start") + run("army Nobody")
    campaign.undo()
    assert warledger.views.wording(campaign).reword("an army") == "a club"


def test_words_that_are_each_others_are_changed_once():
    campaign = played('army = "troop"\ntroop = "unit"\nunit = "army"')
    assert run("battles 4").splitlines()[3].split()[:2] == ["Army", "Troop"]
    assert "Crows · unit ·" in run("show Pickers")
    page = Laptop(campaign).phone("Red").open(f"/unit/{campaign.unit('Pickers').id}").page
    assert page.select_one('a[href="/armies"]').text == "Troops"
    assert "Unit" in player_reads.text_of(str(page.main))
    assert "Army" not in player_reads.text_of(str(page.main)).replace("Red Army", "")


def test_a_word_that_looks_like_markup_stays_text():
    campaign = played('army = "[bold]x"\nbattle = "[/]"\nexp = "<b>"\nindividual = "@all"')
    assert "No [bold]x is called" in run("army Nobody")
    assert "4 &lt;b&gt;" in reports.cards(campaign.state())
    assert "[/]" not in "".join(reports.digest(campaign))
    assert "<b>" in Laptop(campaign).phone("Red").open("/rules").text
    assert "Career: [/]" in after(press("enter", "c"), on=campaign).screen
    assert "Add a [bold]x" in after(press("ctrl+p"), on=campaign, size=(100, 60)).screen
