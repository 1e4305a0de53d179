"""Importing an army list in the UI."""

from pathlib import Path

import pytest

import warledger
from kit import HOSTILE, write
from player import ENTER, SAVE, command, fill, play, press, select
from scribing import model, profile, roster, selection, unit

LORD = model("Lord", points=90, inside=selection("Wolf", "upgrade", 1, 9, profile("Wolf")))
SQUAD = unit("Squad", model("Trooper", 5))
IMPORT, EDIT = command("Import an army"), press("e")


@pytest.fixture
def campaign():
    return warledger.create("club.jsonl", rules="40k")


def test_a_count_a_name_and_a_kind_are_put_right_before_anything_is_recorded(campaign):
    path = write("my list.ros", roster(LORD, SQUAD)).absolute()

    async def game(player):
        await player.do(IMPORT, fill("File", f'"{path}"'), SAVE)
        assert (
            player.screen.index("Lord: added")
            < player.screen.index("may be a mount")
            < player.screen.index("5 × Trooper")
        )
        await player.do(select("Wolf, at"), EDIT, fill("How many", 0), SAVE)
        await player.do(select("Lord: added"), EDIT, fill("Unit", HOSTILE), fill("Kind", "personality"), SAVE)
        assert (f"{HOSTILE}: added (personality, 99 points)" in player.screen, len(campaign)) == (True, 1)
        await player.do(ENTER)

    play(game, campaign.path)
    assert (campaign.unit(HOSTILE).kind, campaign.unit(HOSTILE).strength, len(campaign)) == ("personality", 1, 2)


def test_a_newer_list_is_picked_from_the_tree_and_a_unit_is_kept(campaign):
    campaign.enlist(write("old.ros", roster(model("Priest"), SQUAD)))
    Path("a folder").mkdir()
    write("a folder/[new].ros", roster(unit("Squad", model("Trooper", 6))))

    async def game(player):
        await player.do(IMPORT, press("ctrl+o"))
        await player.press_until("home", lambda: "a folder" in player.screen, "a folder")
        await player.press("enter")
        await player.press_until("home", lambda: "[new].ros" in player.screen, "[new].ros")
        await player.do(press("down", "enter"), SAVE)
        assert ("count 5 → 6" in player.screen, "Priest: dropped" in player.screen) == (True, True)
        await player.do(select("Priest"), EDIT, fill("This unit", "stays"), SAVE, ENTER)

    play(game, campaign.path)
    assert (campaign.unit("Squad").strength, campaign.unit("Priest").status) == (6, "active")


def test_a_path_in_the_home_folder(campaign, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(write("host.ros", roster(SQUAD)).absolute().parent))
    play(lambda player: player.do(IMPORT, fill("File", "~/host.ros"), SAVE, ENTER), campaign.path)
    assert campaign.unit("Squad").cost == 50
