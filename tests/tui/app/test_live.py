"""A live battle and the calculators in the UI."""

import shutil

import pytest

import warledger_demo
from club_steps import (
    ASH,
    BOTH,
    IRON,
    TO_THE_GRID,
)
from kit import DATA
from player import (
    AMEND,
    ENTER,
    GO_AHEAD,
    SAVE,
    UNDO,
    after,
    command,
    fill,
    go_to_entry,
    page,
    pick,
    play,
    press,
    select,
    type_in,
)


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)


def test_a_wound_and_the_result_of_a_closed_live_battle_are_amended(club):
    club.open_battle({"name": "Mill", "unit": ["Grim", "Captain Voß", "Line Alpha"]})
    wound, closing = (
        club.wound("Grim", "Line Alpha", model=club.unit("Line Alpha").models[0].name).ref,
        club.close_battle().ref,
    )
    after(go_to_entry(wound), AMEND, fill("Attacker", "Captain"), SAVE, GO_AHEAD, on=club)
    after(go_to_entry(closing), AMEND, pick(IRON), GO_AHEAD, on=club)
    battle = club.state().battles[-1]
    assert ([line.wounds for line in battle.units], battle.winners) == ([0, 1, 0], (IRON,))


def test_a_live_battle_by_a_key_or_two(club):
    wound, again, close = press("w"), press("space"), press("c")
    after(
        [page("Play"), pick("Open a live battle"), type_in("Skirmish"), TO_THE_GRID, BOTH, SAVE],
        [select("Scorpion"), wound, pick("Voß"), again, UNDO, again],
        [close, pick(ASH), ENTER],
        on=club,
    )
    battle = club.state().battles[-1]
    assert (battle.name, battle.live, club.unit("Scorpion One").deaths) == ("Skirmish", True, 2)
    assert club.unit("Captain Voß").exp == 4 + 1 + 1 + 2


def test_the_volley_lap_by_lap_in_a_live_battle():
    campaign, volley = warledger_demo.build("40k.jsonl", rules="40k"), press("v")

    async def game(player):
        await player.do(
            page("Play"), ENTER, volley, fill("Wounds", "13 Lasgun, 3 Heavy bolter AP4"), fill("Rolls", "4")
        )
        assert "Roll eight 3+ saves" in player.screen
        await player.do(fill("Rolls", "4123333335614233"), SAVE)

    play(game, campaign.path)
    assert campaign.state().battles[-1].units[0].lost == {"Grey Hunter": 3}


@pytest.mark.parametrize(
    ("title", "steps", "answer"),
    [
        ("Deviation", [type_in("20"), press("down"), type_in("!")], '6"'),
        ("Odds", [fill("Attack", "file"), fill("File", "volley.toml")], "Meltagun"),
        ("Charge", [type_in("9"), press("down"), type_in("34")], "fail"),
    ],
)
def test_the_calculators_need_no_campaign(title, steps, answer):
    assert answer in after(command(title), steps).screen


@pytest.mark.parametrize(("rolls", "recorded"), [("1 6", False), ("", False), ("6", True)])
def test_a_form_records_only_what_it_shows(rolls, recorded):
    """Of the two wounds only one can be saved, so the form asks for one die."""
    campaign = warledger_demo.build("demo.jsonl", rules="40k")
    before = len(campaign)
    at_the_terminators = [press("down", "W")]  # A choice goes to the first option that starts with a letter.
    shots = [fill("Wounds", "1 Lascannon AP2, 1 Lasgun"), fill("Rolls", rolls)]
    after(command("Resolve an attack"), at_the_terminators, shots, SAVE, on=campaign)
    assert len(campaign) - before == recorded
