"""What spreadsheet programs store and do not show, their limits, and files that go out and come back."""

import datetime as dt
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
import time_machine
import xlwt
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import warledger
import warledger_demo
from kit import SAMPLES, campaign_of, figures, hero, refused, write
from scribing import LISTS
from warledger import reports

HEAD = "Army,Unit,Count,Cost,WS\n"


def enlisted(name, content=None):
    campaign = warledger.create(rules="40k")
    warnings = campaign.enlist(name if content is None else write(name, content)).warnings
    return {f"{unit.army}/{unit.name}": unit.cost for unit in campaign.state().units}, " ".join(warnings)


def turned_away(name, content, cause):
    campaign = warledger.create(rules="40k")
    return str(refused(campaign, cause, campaign.enlist, write(name, content)))


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_a_merged_cell_is_in_each_of_its_rows():
    assert enlisted(LISTS / "merged-count.xlsx")[0] == {"merged-count/Squad": 40}
    campaign = warledger.create(rules="40k")
    campaign.enlist(LISTS / "merged-stat.xlsx")
    assert [campaign.unit("Squad").model("Gunner").stats[stat] for stat in ("WS", "W")] == [3, 1]


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_merged_and_hidden_cells_as_libreoffice_saves_them(ending):
    """It has a title, a header two rows high, a hidden row and column, and a hidden sheet."""
    units, warnings = enlisted(SAMPLES / "lists" / f"libreoffice.{ending}")
    assert units == {"Reds/Squad": 2 * 10 + 2 * 12, "Reds/Chief": 110}
    assert re.findall(r'"Lookups"|row 6|column W', warnings) == ['"Lookups"', "row 6", "column W"]


def test_each_error_cell_is_named():
    text = turned_away("army.xlsx", (LISTS / "error-cells.xlsx").read_bytes(), "#N/A")
    assert re.findall(r"row 2, (\w+): the cell in column (\w)", text) == [
        ("ws", "E"),
        ("weapons", "G"),
        ("player", "H"),
    ]
    assert "row 2, unit" in turned_away("army.csv", f"{HEAD}Reds,#BEZUG!,1,5,3", "#BEZUG!")
    turned_away("army.xlsx", saved(book_of(["Unit", "Count", "Cost"], ["Squad", "=2+2", 5])), "never been calculated")


@pytest.mark.parametrize("error", ["#SPILL!", "#FIELD!", "#BLOCKED!", "#NOT_YET_INVENTED!"])
def test_a_newer_kind_of_error_is_not_taken_for_a_weapon(error):
    book = book_of(["Unit", "Cost", "Weapons"], ["Squad", 5, error])
    book.active["C2"].data_type = "e"
    turned_away("army.xlsx", saved(book), f"shows the error {error}")


def test_an_error_in_an_old_workbook_is_not_an_empty_cell():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Army")
    for column, (head, value) in enumerate((("Unit", "Squad"), ("Cost", 5))):
        sheet.write(0, column, head)
        sheet.write(1, column, value)
    sheet.write(0, 2, "Count")
    sheet.row(1).set_cell_error(2, "#REF!")
    turned_away("army.xls", saved(book), "#REF!")


def test_a_number_too_large_for_its_date_format_is_a_number_in_an_old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Army")
    for column, (head, value) in enumerate((("Army", "Reds"), ("Unit", "Titan"))):
        sheet.write(0, column, head)
        sheet.write(1, column, value)
    sheet.write(0, 2, "Cost")
    sheet.write(1, 2, 3_000_000, xlwt.easyxf(num_format_str="YYYY-MM-DD"))
    assert enlisted("army.xls", saved(book))[0] == {"Reds/Titan": 3_000_000}


def test_a_day_number_counts_from_its_workbooks_own_year():
    book = book_of(
        ["Date", "Army", "Opponent", "Winner"],
        [(dt.date(2026, 3, 7) - dt.date(1904, 1, 1)).days, "Reds", "Blues", "Reds"],
    )
    book.epoch = CALENDAR_MAC_1904
    campaign = campaign_of(hero())
    campaign.battle(write("season.xlsx", saved(book)))
    assert campaign.state().battles[0].date == dt.date(2026, 3, 7)


@time_machine.travel("2026-12-01")
@pytest.mark.parametrize("above", ["2026-03-01", "14/02/2026"])
def test_a_date_whose_year_may_come_first_is_not_guessed(above):
    campaign, season = (
        campaign_of(hero()),
        f"Date,Army,Opponent,Winner\n{above},Reds,Blues,Reds\n26-03-07,Reds,Blues,Blues\n",
    )
    refused(campaign, "could be in 2026 or in 2007", campaign.battle, write("season.csv", season))
    campaign.battle(write("season.csv", season.replace("26-03-07", "25/03/26")))
    assert campaign.state().battles[-1].date == dt.date(2026, 3, 25)


def test_numbers_as_they_are_stored_and_typed():
    assert enlisted("army.csv", f"{HEAD}Reds,Chief,1,110.00000000000001,2.9999999999999996")[0] == {"Reds/Chief": 110}
    turned_away("army.csv", f"{HEAD}Reds,Titan,1,1.000,3", "thousands separator")
    turned_away("army.csv", f"{HEAD}Reds,Titan,1,10.5,3", "whole number")
    assert 'row 2: its count is "n/a"' in enlisted("army.csv", f"{HEAD}Reds,Chief,n/a,5,3")[1]


def test_a_heading_or_a_total_raises_no_army():
    units, warnings = enlisted(
        "army.csv", f"{HEAD}Reds,Squad,2,5,3\nHEROES\n,Chief,1,20,3\nTotal: 30 pts\n,Total War,1,1,3"
    )
    assert units == {"Reds/Squad": 10, "Reds/Chief": 20, "Reds/Total War": 1}
    assert ("heading" in warnings, "row 5: this looks like a total" in warnings) == (True, True)
    units, warnings = enlisted("army.csv", f"{HEAD}Reds\n,Squad,2,5,3\n")
    assert (units, "taken as the army" in warnings) == ({"Reds/Squad": 10}, True)


def test_spaces_around_quotes_do_not_change_what_is_inside():
    assert enlisted("army.csv", f'{HEAD}Reds, "The ""Rat"" , Elder" ,1,5,3')[0] == {'Reds/The "Rat" , Elder': 5}


@pytest.mark.parametrize(("encoding", "name"), [("mac_roman", "Jäger"), ("cp1250", "Dvořák")])
def test_another_code_page_is_never_garbled_in_silence(encoding, name):
    data = f"{HEAD}Reds,{name},1,5,3".encode(encoding)
    assert "name its encoding" in enlisted("army.csv", data)[1]
    assert enlisted(warledger.File("army.csv", data, encoding)) == ({f"Reds/{name}": 5}, "")


def far_off_xls():
    book = xlwt.Workbook()
    book.add_sheet("Army").write(65_535, 255, "x")
    return saved(book)


def far_off_xlsx():
    book = book_of(["Unit", "Cost"])
    book.active["XFD1048576"] = 1
    return saved(book)


def far_off_ods():
    out = io.BytesIO()
    with zipfile.ZipFile(LISTS / "libreoffice.ods") as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(
                name,
                old.read(name).replace(
                    b"<table:table-row ", b'<table:table-row table:number-rows-repeated="900000" ', 1
                ),
            )
    return out.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        far_off_xls,
        far_off_xlsx,
        far_off_ods,
        lambda: HEAD + "a\n" * 100_000,
        lambda: HEAD + "," * 256 + "a",
        lambda: HEAD + "," * 200_000 + "a",
        lambda: HEAD + "," * 99 + "a\n" * 30_001,
    ],
)
def test_every_kind_of_sheet_has_the_same_limits(make):
    turned_away("army.csv", make(), "The limits are 100,000 rows, 256 columns and 3,000,000 cells")


def test_a_wide_sheet_that_is_hidden_does_not_count():
    book = book_of(["Unit", "Cost", "WS"], ["Chief", 5, 3])
    book.create_sheet("Lookups").sheet_state = "hidden"
    book["Lookups"]["XFD9"] = 1
    assert enlisted("army.xlsx", saved(book))[0] == {"army/Chief": 5}


def test_other_refusals_name_their_limit():
    turned_away("army.csv", f'{HEAD}"{"x" * 200_000}"', "limit of 131,072 characters")
    turned_away("army.csv", HEAD + "".join(f"Reds,U{n},1,5,3\n" for n in range(2001)), "limit of 2,000 units")
    turned_away("army.toml", "".join(f"k{n}{'.a' * 60} = 1\n" for n in range(1000)), "limit of 50,000 dots")
    turned_away("army.toml", f"k{'.a' * 70} = 1", "nested more than 64")


@pytest.mark.parametrize("rules", ["warzone", "40k", "mordheim"])
@pytest.mark.parametrize("form", ["csv", "tsv"])
def test_an_army_comes_back_from_a_spreadsheet_as_it_does_from_toml(rules, form):
    demo = warledger_demo.build(rules=rules)
    for sheet in (demo.army_sheet(army.id) for army in demo.state().armies):
        by_toml, by_sheet = (warledger.create(rules=demo.state().rules) for _ in range(2))
        by_toml.enlist(sheet, waive="Moved")
        by_sheet.enlist(reports.save(reports.army_table(sheet, form), f"army.{form}"), waive="Moved")
        assert figures(by_sheet.state()) == figures(by_toml.state())
        assert by_sheet.army_sheet(sheet.name) == by_toml.army_sheet(sheet.name)


def test_text_that_a_spreadsheet_would_change_goes_out_guarded_and_comes_back():
    names = ("007", "1-2", "=1+1", "'=x", "May 4", "TRUE")
    odd = {"weapons": ["Gun, large"], "other_stats": {"Type": "1e5"}, "note": 'A "note",\non two lines'}
    campaign, again = campaign_of(*(hero(name, stats={"MV": "3/10"}, **odd) for name in names)), warledger.create()
    text = reports.army_table(campaign.army_sheet("Reds"))
    assert ['"=""007"""' in text, '"=""3/10"""' in reports.export(campaign, "roster"), ",'=1+1," in text] == [True] * 3
    assert again.enlist(write("reds.csv", text)).warnings == ()
    assert again.army_sheet("Reds") == campaign.army_sheet("Reds")


def test_markdown_leaves_an_address_whole():
    campaign = campaign_of(hero())
    campaign.note("See https://club.example/a_b_c, and *this*")
    assert r"<https://club.example/a_b_c>, and \*this\*" in reports.export(campaign, "log", "markdown")


def test_saving_through_a_link_writes_what_it_leads_to():
    try:
        Path("link.csv").symlink_to(write("real.csv", "old"))
    except OSError:
        pytest.skip("this system does not allow links")
    reports.save("new", "link.csv")
    assert (Path("link.csv").is_symlink(), Path("real.csv").read_text("utf-8-sig")) == (True, "new")


def test_blank_cards_have_the_stats_and_no_unit():
    page = reports.blank_cards(campaign_of(hero()).state())
    assert (page.count("<article"), page.count(">CC<"), "Reds" in page) == (8, 8, False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("army.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1024) + "EncryptedPackage".encode("utf-16-le")),
        ("army.ods", None),
    ],
    ids=["xlsx", "ods"],
)
def test_a_workbook_with_a_password_is_said_to_have_one(name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
        archive.writestr("content.xml", b"\x8f\x02")
    turned_away(name, content or packed.getvalue(), "has a password")
