"""Standings, exports, printed pages, the site and starter files."""

import csv
import html
import io
import json
import re
from pathlib import Path

import pytest
from msgspec.structs import astuple

import warledger
import warledger_demo
from kit import HOSTILE, REF, campaign_of, fight, hero, refused, write
from warledger import reports


def test_standings_count_results_wounds_and_league_points(club):
    tables = warledger.standings(club.state())
    assert list(map(astuple, tables.armies)) == [
        (1, "Ash Company", 7, 4, 0, 3, 13, 14, 12, {}, ""),
        (2, "Iron Choir", 7, 3, 0, 4, 14, 13, 9, {}, ""),
    ]
    assert [(row.name, row.points) for row in tables.players] == [("Red", 12), ("Blue", 9)]
    assert astuple(tables.head_to_head[0]) == ("Ash Company", "Iron Choir", 4, 0, 3)
    honours = {honour.title.lower(): (honour.units, honour.value) for honour in tables.honours}
    assert (honours["most wounds"], honours["most deaths"]) == ((("Scorpion One",), 11), (("Grim",), 2))


def test_a_seasons_dates_and_its_tie_breaks(club):
    def march():
        rows = warledger.standings(club.state(), since="2026-03-14", until="21 March 2026").armies
        return [(row.place, row.name, row.points) for row in rows]

    assert march() == [(1, "Iron Choir", 3), (2, "Ash Company", 3)]  # One win each, and 4 wounds to 3.
    club.set_rules({"league.win": 2, "league.tie_breaks": ["wins"]}, from_start=True)
    assert sorted(march()) == [(1, "Ash Company", 2), (1, "Iron Choir", 2)]


def test_a_battle_stays_with_the_player_who_fought_it(club):
    club.hand_over("Ash Company", "Green")
    assert {row.name: row.played for row in warledger.standings(club.state()).players} == {
        "Red": 7,
        "Blue": 7,
        "Green": 0,
    }


@pytest.mark.parametrize(("what", "rows"), [("roster", 5), ("battles", 2), ("standings", 4), ("log", 4)])
def test_each_table_exports_in_each_format_at_any_point(club, what, rows):
    header, *body = csv.reader(io.StringIO(reports.export(club, what, "csv", at=REF[1])))
    assert [len(row) for row in body] == [len(header)] * rows
    assert reports.export(club, what, "markdown", at=REF[1]).count("\n") == rows + 2
    assert json.loads(reports.export(club, what, "json", at=REF[1])) != json.loads(reports.export(club, what, "json"))


@pytest.mark.parametrize("rules", ["warzone", "40k"])
def test_every_army_of_a_demo_enlists_elsewhere_with_the_same_figures(rules):
    def outline(state):
        return [
            (u.name, u.kind, u.gone, u.choices, m.count, u.figures(m) | {"abilities": set(u.abilities)})
            for u in state.roster()
            for m in u.models
        ]

    old, new = warledger_demo.build(rules=rules), warledger.create(rules=rules)
    for army in old.state().armies:
        new.enlist(write("army.toml", reports.to_toml(old.army_sheet(army.name))))
    assert outline(new.state()) == outline(old.state())


@pytest.fixture
def hostile():
    campaign = campaign_of(hero(HOSTILE), hero("=1+1"), hero("../../escape"), hero("a|b"), hero("A/B"), hero("CON"))
    fight(campaign, HOSTILE, "Reds", wounds=1)
    campaign.rename("Reds", "../<i>", kind="army")
    return campaign


def test_names_are_escaped_in_printed_pages(hostile):
    state = hostile.state()
    for page in (reports.cards(state), reports.army_list(state, "../<i>"), reports.tally_sheet(state)):
        assert HOSTILE in html.unescape(page)
        assert "<b>[red]" not in page
        assert "../<i>" not in page


def test_names_are_not_formulas_or_markdown(hostile):
    assert "'=1+1" in {row["Unit"] for row in csv.DictReader(io.StringIO(reports.export(hostile, "roster")))}
    assert r"| \<b\>\[red\]=1+1 |" in reports.export(hostile, "roster", "markdown")
    assert r"| a\|b |" in reports.export(hostile, "roster", "markdown")


def test_the_site_stays_in_its_folder_and_needs_nothing_else(hostile, tmp_path):
    pages = reports.site(hostile, tmp_path / "deep" / "site")
    assert set(tmp_path.rglob("*.html")) == set(pages) == set((tmp_path / "deep" / "site").iterdir())
    assert (
        len({page.name.lower() for page in pages}) == 4 + 2 * 3 + 7 * 2 + 1
    )  # Each army has a place and an audit too.
    for page in pages:
        text = page.read_text("utf-8")
        assert "<b>[red]" not in text
        assert {link.split("#")[0] for link in re.findall(r'(?:href|src)="(?!data:)([^"]*)"', text)} <= {
            "",
            *(p.name for p in pages),
        }


def test_a_units_page_has_its_chart_and_trails(club):
    (page,) = (page for page in reports.site(club, "site") if page.name == "unit-grim.html")
    assert all(
        words in page.read_text("utf-8") for words in ("<svg", "Died at Cistern", "Became Champions", "cost.death")
    )


def test_a_ledger_or_another_programs_page_is_never_written_over(club):
    index = write("index.html", "<p>Our own page")
    refused(club, "not Warledger's", reports.site, club, ".")
    refused(club, "this is a ledger", reports.save, "text", club.path)
    assert (index.read_text(), list(Path().glob("*.html"))) == ("<p>Our own page", [index])


@pytest.mark.parametrize("rules", ["warzone", "40k"])
@pytest.mark.parametrize("format", ["toml", "csv"])
def test_the_starter_files_are_accepted_as_they_are(rules, format):
    campaign = warledger.create(rules=rules)

    def starter(what, *armies):
        return write(f"{what}.{format}", reports.starter(campaign.state(), what, armies, format=format))

    assert campaign.import_catalogue(starter("catalogue")).recorded
    campaign.enlist(starter("army", "Reds"))
    campaign.enlist(starter("army", "Blues"))
    campaign.battle(starter("battle", "Reds", "Blues"))
    assert {unit.battles for unit in campaign.state().units} == {1}


@pytest.mark.parametrize("name", ["roster.xlsx", "cards.PDF"])
def test_text_is_not_saved_under_the_name_of_another_format(name, tmp_path):
    with pytest.raises(warledger.InputError, match="does not write"):
        reports.save("text", tmp_path / name)
    assert not (tmp_path / name).exists()
