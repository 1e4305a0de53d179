"""Forms start from what is known, help with what is typed, and record nothing that was meant for something else."""

import asyncio

import pytest

import warledger_demo
from club_steps import ADD, REPORT, TO_THE_GRID, tally, won
from kit import campaign_of, hero, stats
from player import ENTER, SAVE, SPEND, UNDO, after, command, fill, page, pick, press, select, type_in
from warledger_tui.app.widgets.controls import Names

TO_THE_STATS = [ADD, pick("Add a unit"), fill("Unit", "New"), fill("Kind", "individual"), fill("Cost", 20), ENTER]
VALUES = ["11", "12", "-", "13", "3", "1", "0", "3", "24"]


def typed(separator):
    return press(
        *(key for value in VALUES for key in (*("minus" if digit == "-" else digit for digit in value), separator))
    )


@pytest.mark.parametrize("entry", [typed("space"), typed("enter"), typed("tab"), type_in("\t".join(VALUES))])
def test_each_stat_has_a_field_and_a_pasted_line_fills_them(entry):
    campaign = campaign_of(hero(), path="club.jsonl")
    after(TO_THE_STATS, entry, SAVE, on=campaign)
    assert stats(campaign.unit("New"), "CC MW PW LD A") == (11, 12, None, 13, 24)


def test_one_stat_can_be_put_right_alone():
    campaign = campaign_of(hero(), path="club.jsonl")
    after(TO_THE_STATS, type_in(" ".join(VALUES)), press("left", "4"), SAVE, on=campaign)
    assert stats(campaign.unit("New"), "ST MV A") == (0, 4, 24)


@pytest.mark.parametrize("entry", [[typed("space"), press("9")], type_in("11 12 13")])
def test_a_value_too_many_or_too_few_is_refused(entry):
    campaign = campaign_of(hero(), path="club.jsonl")
    count = len(campaign)
    after(TO_THE_STATS, entry, SAVE, on=campaign)
    assert len(campaign) == count


@pytest.mark.parametrize(
    ("so_far", "whole"), [("sw", "Sword"), ("Axe, sw", "Axe, Sword"), ("Axe, ", None), ("x", None)]
)
def test_the_last_name_of_a_list_completes(so_far, whole):
    assert asyncio.run(Names(["Axe", "Sword"]).get_suggestion(so_far)) == whole


@pytest.mark.parametrize(
    ("row", "ticked"), [("Mud Lane Regulars", ["Mud Lane Regulars"]), ("Grim", ["Ash Company", "Highland Pack"])]
)
def test_a_report_starts_with_the_selected_army_and_whoever_it_is_paired_with(row, ticked):
    campaign = warledger_demo.build("demo.jsonl")
    screen = after(select(row), REPORT, on=campaign, size=(80, 50)).screen
    assert [army.name for army in campaign.state().armies if f"[x] {army.name}" in screen] == ticked


def test_an_unnamed_battle_is_named_for_its_sides(club):
    after(REPORT, TO_THE_GRID, won("Iron Choir"), SAVE, on=club)
    assert club.state().battles[-1].name == "Ash Company v Iron Choir"


@pytest.mark.parametrize("digit", "123")
def test_a_digit_after_a_report_records_nothing(digit):
    """Line Alpha's wounds take it to a rank, with its choices."""
    campaign = warledger_demo.build("demo.jsonl")
    count = len(campaign)
    after(
        select("Line Alpha"),
        REPORT,
        TO_THE_GRID,
        won("Iron Choir"),
        tally("Line Alpha", 5),
        SAVE,
        press(digit),
        on=campaign,
    )
    assert (len(campaign), bool(campaign.unit("Line Alpha").choices)) == (count + 1, True)


def test_nor_does_one_after_a_purchase():
    campaign = campaign_of(hero(exp=9), path="club.jsonl")
    after(select("Hero"), SPEND, press("1", "2"), on=campaign)
    assert stats(campaign.unit("Hero"), "CC MW") == (13, 12)


def test_an_invitation_stays_on_the_screen_when_it_is_copied(club):
    ending = after(command("Invite a player"), fill("Player", "Red"), SAVE, press("c"), on=club, size=(160, 40))
    assert ending.app.clipboard in ending.screen


def test_undo_asks_first_on_a_page_that_does_not_show_what_it_would_undo(club):
    count = len(club)
    assert "Undo #" in after(page("Rules"), UNDO, on=club).screen
    assert len(club) == count


def test_many_tallies_are_in_columns_under_their_names():
    campaign = warledger_demo.build("demo.jsonl", rules="necromunda")
    rows = after(REPORT, TO_THE_GRID, select("Sable"), press("right", "7"), on=campaign).screen.splitlines()
    heads, sable = (next(row for row in rows if word in row) for word in ("downed", "[x] Sable"))
    assert (sable.index("[ 7]"), sable.endswith("0 out"), "Ctrl+S Save" in rows[-1]) == (
        heads.index("downed"),
        True,
        True,
    )
