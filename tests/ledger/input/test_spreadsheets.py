"""Armies and seasons from spreadsheets, as people really save them."""

import csv
import datetime as dt
import io
import unicodedata
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest

import warledger
from kit import campaign_of, figures, hero, refused, squad, stats, write

ARMY = [
    ["Army", "Unit", "Model", "Count", "Cost", "CC", "MW", "PW", "LD", "AC", "W", "ST", "MV", "A", "Exp", "Deaths"],
    ["Väktare", "Squad", "Trooper", 4, 26, 12, 12, "-", 14, 3, 1, 0, 3, 24, 6, ""],
    ["Väktare", "Squad", "Sergeant", 1, 36, 14, 14, "-", 17, 3, 1, 1, 3, 26, "", ""],
    ["Väktare", "Sjöberg", "Captain", 1, 42, 14, 14, "-", 15, 4, 2, 1, "3/10", 24, 7, 1],
]


def text(rows=ARMY, delimiter=",", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def xlsx(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    book.save(out)
    return out.getvalue()


def ods(rows):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        if str(value).startswith("#"):
            kind += ' office:string-value="" calcext:value-type="error"'
        return f"<table:table-cell office:value-type={kind}><text:p>{escape(str(value))}</text:p></table:table-cell>"

    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    sheet = f'<office:spreadsheet><table:table table:name="Army">{body}</table:table></office:spreadsheet>'
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>",
        )
    return out.getvalue()


def enlisted(name, content):
    campaign = warledger.create()
    campaign.enlist(write(name, content))
    return campaign


def test_a_row_for_each_kind_of_model_with_opening_balances():
    campaign = enlisted("army.csv", text())
    troop, captain = campaign.state().roster("Väktare")
    assert (troop.kind, troop.cost, troop.exp, troop.rank) == ("troop", 4 * 26 + 36, 6, "Experienced")
    assert stats(troop) == (13, 13, 15, 24)
    assert (captain.kind, captain.exp, captain.deaths, captain.cost) == ("individual", 7, 1, 51)
    assert (captain.stats["PW"], captain.stats["MV"]) == (None, "3/10")
    campaign.undo()
    assert campaign.state().armies == ()


VARIANTS = {
    "semicolons.csv": text(delimiter=";"),
    "tabs.tsv": text(delimiter="\t"),
    "tabs-called.csv": text(delimiter="\t"),
    "windows.csv": text(lineterminator="\r\n").replace(",-,", ",–,").encode("cp1252"),
    "utf16.txt": text(delimiter="\t").encode("utf-16"),
    "bom.csv": text().encode("utf-8-sig"),
    "excel-hint.csv": "sep=;\n" + text(delimiter=";"),
    "quoted.csv": text(quoting=csv.QUOTE_ALL),
    "title.csv": text([["Spring league list"], [], *ARMY]),
    "gaps.csv": text([["", *row[:3], "", *row[3:]] for row in (ARMY[0], [""] * 16, *ARMY[1:], [""] * 16)]),
    "shouting.csv": text([[header.upper() for header in ARMY[0]], *ARMY[1:]]),
    "reversed.csv": text([row[::-1] for row in ARMY]),
    "str-pts.csv": text().replace(",ST,", ",Str,").replace("Cost", "Pts"),
    "points.csv": text().replace("Cost", " points "),
    "floats.csv": text([[float(cell) if isinstance(cell, int) else cell for cell in row] for row in ARMY]),
    "empty-stat.csv": text().replace(",-,", ",,"),
    "decomposed.csv": unicodedata.normalize("NFD", text()),
    "ditto.csv": text([*ARMY[:2], ["", "", *ARMY[2][2:]], ["", *ARMY[3][1:]]]),
    "full-stop.csv": text().replace("Squad,Sergeant", "Squad.,Sergeant"),
    "exponent.csv": text().replace(",26,12,", ",2.6E+01,1.20E+01,"),
    "book.xlsx": xlsx([["A title"], *ARMY]),
    "book.ods": ods(ARMY),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file_does(name):
    assert figures(enlisted(name, VARIANTS[name]).state()) == figures(enlisted("clean.csv", text()).state())


@pytest.mark.parametrize("mangled", [dt.datetime(2026, 10, 3), "03-Oct", "3/10/2026", 46298])
def test_a_move_that_became_a_date_is_called_out(mangled):
    campaign = warledger.create()
    path = write("army.xlsx", xlsx([[mangled if cell == "3/10" else cell for cell in row] for row in ARMY]))
    assert "army.xlsx, row 4" in str(refused(campaign, "is a date", campaign.enlist, path))


@pytest.mark.parametrize("error", ["#REF!", "#N/A"])
@pytest.mark.parametrize("book", [xlsx, ods])
def test_a_formulas_error_is_not_taken_for_an_empty_cell(error, book):
    campaign = warledger.create()
    path = write(f"army.{book.__name__}", book([ARMY[0], [*ARMY[1][:3], error, *ARMY[1][4:]]]))
    assert "row 2, count" in str(refused(campaign, error, campaign.enlist, path))


def test_every_problem_is_listed_with_its_row():
    campaign = warledger.create()
    path = write("army.csv", text().replace(",4,26,", ",four,26,").replace(",42,", ",-42,"))
    error = refused(campaign, "four", campaign.enlist, path)
    assert [problem.where[:15] for problem in error.problems] == ["army.csv, row 2", "army.csv, row 4"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Deaths", "Deahts", 'Did you mean "Deaths"'),
        ("Deaths", "Points", "mean the same thing"),
        ("Sjöberg", "Sjöberg, the Elder", "17 cells"),
        ("Sjöberg", '"Sjöberg', "quote"),
        ("26,,\n", "26,9,\n", "exp"),
    ],
)
def test_a_doubtful_sheet_is_refused_rather_than_misread(old, new, cause):
    campaign = warledger.create()
    refused(campaign, cause, campaign.enlist, write("army.csv", text().replace(old, new)))


def test_a_preview_records_nothing_and_reports_its_progress():
    campaign, seen = warledger.create(), []
    receipt = campaign.enlist(write("army.csv", text()), dry_run=True, progress=lambda *done: seen.append(done))
    assert {change.subject for change in receipt.changes} == {"Väktare", "Squad", "Sjöberg"}
    assert (receipt.recorded, len(campaign)) == (False, 1)
    assert seen


SEASON = """Date,Battle,Army,Opponent,Winner,Unit,Wounds,Lost
{},First,Reds,Blues,Reds,Hero,2,
,,Reds,,,Squad,1,Trooper 2
{},Second,Reds,Blues,draw,Hero,0,1
"""


@pytest.mark.parametrize(
    "days",
    [
        ("2026-03-07", "2026-03-14"),
        ("07/03/2026", "14/03/2026"),
        ("3/7/26", "3/14/26"),
        ("7 March 2026", "14th Mar 2026"),
        ("07.03.2026", "14.03.2026"),
        ("46088", "46095"),
    ],
)
def test_a_season_is_one_entry_whatever_its_dates_look_like(days):
    campaign = campaign_of(hero(), squad())
    campaign.battle(write("season.csv", SEASON.format(*days)))
    assert [(b.date.day, b.date.month, b.winners) for b in campaign.state().battles] == [(7, 3, ("Reds",)), (14, 3, ())]
    assert (campaign.unit("Hero").exp, campaign.unit("Hero").deaths, campaign.unit("Squad").exp) == (4 + 1, 1, 3)
    campaign.undo()
    assert campaign.state().battles == ()


def test_a_date_that_could_go_either_way_is_not_guessed():
    campaign, path = campaign_of(hero(), squad()), write("season.csv", SEASON.format("03/04/2026", "05/04/2026"))
    refused(campaign, "day first or month first", campaign.battle, path)
    campaign.battle(path, day_first=False)
    assert [battle.date for battle in campaign.state().battles] == [dt.date(2026, 3, 4), dt.date(2026, 5, 4)]


def test_the_code_fence_that_a_chat_puts_around_a_sheet_is_no_army():
    sheet = "Army,Unit,Cost,CC,MW,PW,LD,AC,W,ST,MV,A\nReds,Hero,33,12,12,-,14,3,1,0,3,24\n"
    receipt = warledger.create().enlist(write("pasted.csv", f"```csv\n{sheet}```\n"))
    assert receipt.summary == "Reds joined, with Hero"
