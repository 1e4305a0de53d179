"""The forms of the described actions in the UI."""

import shutil

import pytest

import warledger_demo
from club_steps import (
    IRON,
)
from described import EXAMPLES, check_recorded, every_action
from kit import DATA, REF
from player import (
    AMEND,
    BACK,
    ENTER,
    GO_AHEAD,
    SAVE,
    after,
    command,
    fill,
    go_to_entry,
    key_event,
    pick,
    play,
    press,
    select,
)
from warledger import actions, forms
from warledger_tui.app.flows import commands
from warledger_tui.app.flows.actions import open_action


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("action", "steps", "amended"),
    [
        (actions.Spend("Grim", "CC"), [pick("+1 LD"), SAVE], actions.Spend("Grim", "LD")),
        (actions.Ruling("Grim", "A", 1, "Scar"), [fill("Change", "2"), SAVE], actions.Ruling("Grim", "A", 2, "Scar")),
        (actions.Rename("Grim", "Grym"), [fill("New name", "Grum"), SAVE], actions.Rename("Grum", "Grum")),
        (actions.Rename(IRON, "Tin", "army"), [fill("New name", "Zinc"), SAVE], actions.Rename("Zinc", "Zinc", "army")),
        (actions.HandOver(IRON, "Ann"), [fill("New player", "Bo"), SAVE], actions.HandOver(IRON, "Bo")),
        (actions.Retire("Grim"), [fill("Who", "Line Alpha"), SAVE], actions.Retire("Line Alpha")),
        (actions.Note("Hi", "Grim", "Cistern"), [fill("Note", "Ho"), SAVE], actions.Note("Ho", "Grim", "Cistern")),
    ],
)
def test_an_entry_is_amended_in_its_own_form_which_keeps_what_is_not_touched(club, action, steps, amended):
    ref = club.do(action).ref
    after(go_to_entry(ref), AMEND, steps, GO_AHEAD, on=club)
    assert club.actions(ref) == (amended,)


@pytest.mark.parametrize(
    ("title", "steps", "summary"),
    [
        ("Rename", [fill("New name", "Voss"), SAVE], "Voss"),
        ("Make a ruling", [fill("Change", "+2"), fill("Reason", "Paintwork"), SAVE], "Paintwork"),
        ("Add a note", [fill("Note", "Hello"), SAVE], "Hello"),
        ("Retire a unit", [SAVE], "retired"),
        ("Hand an army over", [fill("New player", "Green"), SAVE], "Green"),
        ("Import a catalogue", [fill("File", "items.csv"), SAVE, ENTER], "25"),
        (
            "Change a rule",
            [fill("Setting", "exp.victory"), fill("Value", 2), fill("Applies", "from the start"), SAVE, GO_AHEAD],
            "from the start",
        ),
        (
            "Amend from a file",
            [fill("File", "battle-3-corrected.toml"), fill("Entry", REF[3]), SAVE, GO_AHEAD],
            "Iron Choir beat",
        ),
    ],
)
def test_the_other_actions(club, title, steps, summary):
    after(command(title), steps, on=club)
    assert len(club) == 15
    assert summary in club.entry(15).summary


@pytest.mark.parametrize("then", [[], [BACK]], ids=["open", "backed out of"])
def test_quitting_warns_of_a_half_filled_form(club, then):
    screen = after(command("Make a ruling"), fill("Reason", "Painted"), then, press("ctrl+q"), on=club).screen
    assert "A form has not been saved: Make a ruling" in screen


@every_action
def test_each_has_a_form_or_a_menu_that_records_it(action):
    example = EXAMPLES[action]
    campaign = example.campaign()
    before, title = len(campaign), forms.DESCRIPTIONS[action].title

    async def game(player):
        assert [command.title for command in commands.available(player.app.rules)].count(title) == 1
        player.app.call_later(open_action, player.app, action)
        await player.settle()
        typing = [fill(label, value) for label, value in example.typed.items()]
        await player.do(pick(example.picked) if example.picked else [typing, SAVE])
        await player.do(ENTER if forms.DESCRIPTIONS[action].is_previewed else [])

    play(game, campaign.path)
    check_recorded(campaign, action, before)


def test_a_number_that_is_wrong_takes_the_cursor_to_its_field(club):
    async def game(player):
        await player.do(command("Make a ruling"), fill("Change", "lots"), fill("Reason", "Painted"), SAVE)
        assert [row.control.label for row in player.app.screen.showing if row.editor.has_focus] == ["Change"]
        assert 'not "lots"' in player.screen

    play(game, club.path)
    assert len(club) == 14


def test_rank_choices_follow_one_another_even_when_typed_ahead():
    campaign = warledger_demo.build("demo.jsonl")

    async def game(player):
        await player.do(select("Trench Rats"))
        for key in ("s", "2", "1", "enter"):
            player.app.post_message(key_event(key))
        await player.do()
        assert player.app.screen is player.app.home

    play(game, campaign.path)
    assert (campaign.unit("Trench Rats").stats["ST"], campaign.unit("Trench Rats").choices) == (2, ())
