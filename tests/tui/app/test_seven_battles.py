"""The seven-battle campaign, played through the terminal UI alone."""

import shutil

import pytest

import warledger
from club_steps import (
    ASH,
    BOTH,
    IRON,
    import_army,
    killed,
    report,
    tally,
    untick,
    won,
)
from kit import DATA, figures
from player import (
    BACK,
    ENTER,
    SAVE,
    SPEND,
    after,
    fill,
    page,
    pick,
    press,
    select,
    type_in,
)

SEVEN_BATTLES = [
    [pick("Warzone"), fill("Name", "Club"), fill("Save as", "played.jsonl"), SAVE],
    import_army("ash-company.toml"),
    import_army("iron-choir.toml"),
    report(
        "Pump Station",
        "2026-03-07",
        BOTH,
        won(ASH),
        tally("Third Squad", 3, 2),
        untick("Voß"),
        tally("Scorpion", 2),
        tally("Line Alpha", 0, 3),
    ),
    report(
        "Rail Yard",
        "2026-03-14",
        BOTH,
        won(IRON),
        tally("Third Squad", 0, 2, 1),
        untick("Voß"),
        tally("Scorpion", 2),
        tally("Line Alpha", 1),
    ),
    report(
        "Salt Flats",
        "2026-03-21",
        BOTH,
        won(ASH),
        tally("Third Squad", 3, 1),
        untick("Voß"),
        tally("Scorpion", 1),
        tally("Line Alpha", 0, 2),
    ),
    [ENTER, press("1"), press("2", "enter")],  # The rank choices that the to-do list opens on.
    report(
        "Relay Tower",
        "2026-03-28",
        BOTH,
        won(IRON),
        tally("Third Squad", 2, 2),
        untick("Voß"),
        tally("Scorpion", 1),
        tally("Line Alpha", 1, 2),
    ),
    report(
        "Dry Dock",
        "2026-04-04",
        BOTH,
        won(ASH),
        tally("Third Squad", 2, 3, 1),
        untick("Voß"),
        tally("Scorpion", 3),
        tally("Line Alpha", 1, 2),
    ),
    [ENTER, pick("Promote it"), fill("Now called", "Grim"), fill("New weapons", "Punisher Handgun=7"), SAVE],
    report(
        "Cistern",
        "2026-04-11",
        BOTH,
        won(IRON),
        untick("Voß"),
        tally("Grim", 1),
        killed("Grim"),
        tally("Scorpion", 1),
        untick("Line Alpha"),
    ),
    [page("Roster"), select("Grim"), SPEND, pick("+1 MW"), BACK],
    report(
        "Last Gate",
        "2026-04-18",
        BOTH,
        won(ASH),
        tally("Voß", 2),
        killed("Grim"),
        tally("Scorpion", 1),
        killed("Scorpion"),
        untick("Line Alpha"),
    ),
    [page("Roster"), select("Scorpion"), SPEND, press("slash"), type_in("Lucky"), ENTER],
]


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)


@pytest.mark.slow
def test_the_seven_battles_from_an_empty_start(club):
    after(SEVEN_BATTLES)
    assert figures(warledger.open("played.jsonl").state()) == figures(club.state())
