"""A figure's trail, the audit and the history in the UI."""

import shutil
from pathlib import Path

import pytest

from club_steps import (
    sheet_of,
)
from kit import DATA, HOSTILE, REF, campaign_of, hero, report, stats
from player import (
    BACK,
    ENTER,
    SAVE,
    UNDO,
    after,
    command,
    go_to_entry,
    page,
    pick,
    play,
    press,
    select,
)

INTO_THE_TRAIL, RULE, CORRECTED, INSERT, AUDIT, RECORD_AS = map(press, ("tab", "r", "x", "f", "v", "at"))


@pytest.fixture(autouse=True)
def files(tmp_path):
    shutil.copytree(DATA, tmp_path, dirs_exist_ok=True)


def trail_of(unit, figure):
    return [pick(unit), select(figure), INTO_THE_TRAIL]


@pytest.fixture
def inflated():
    """The second battle of a season claims 4 wounds on Foe, who has 3 and lived."""
    campaign = campaign_of(hero(), path="season.jsonl")
    days = [("A", "2026-01-01", 1), ("B", "2026-01-02", 4)]
    campaign.battle(
        [
            report(campaign, {"name": "Hero", "wounds": wounds}, "Foe", name=name, date=date)
            for name, date, wounds in days
        ]
    )
    return campaign


def test_a_trail_leads_to_its_entry(club):
    sheet = after(sheet_of("Grim"), select("MW"), on=club).screen
    assert all(
        step in sheet for step in ("Missile Weapons", "Became Experienced", "Became Champions", "Bought for 3 Exp")
    )
    history = after(sheet_of("Grim"), select("MW"), ENTER, ENTER, on=club).screen
    assert f"THE PAST, after #{REF['mw']}" in history


def test_the_replay_shows_the_past_as_now_known_and_as_known_then(club):
    club.amend(REF[3], "battle-3-corrected.toml", confirm=True)
    as_known_then, a_battle_back, an_event_back, to_now = map(press, ("t", "left_square_bracket", "left", "n"))

    async def game(player):
        for step, banner, exp in [
            (go_to_entry(REF[3]), "as now known", " 9 Experienced"),
            (as_known_then, "as known then", "11 Veterans"),
            (a_battle_back, f"after #{REF[2]}", " 6 Experienced"),
            (an_event_back, f"during #{REF[1]}", " 5 Standard"),
            (to_now, "The present", " 1 2 deaths"),
        ]:
            await player.do(step)
            words = " ".join(player.screen.split())
            assert (banner in words, exp in words) == (True, True), player.screen

    play(game, club.path, size=(160, 40))
    assert len(club) == 15


def test_a_step_shows_its_evidence_and_one_key_shows_its_rule(club):
    screen = after(trail_of("Grim", "Experience"), on=club).screen
    assert "2026-04-18, against Iron Choir" in screen
    assert (
        "Each wound inflicted earns 1" in after(trail_of("Grim", "Experience"), select("wound"), RULE, on=club).screen
    )


def test_a_quiet_amendment_is_flagged_and_can_be_taken_back_from_the_trail(club):
    club.spend("Grim", "CC", amends=REF["mw"], by="Blue", note="Quietly")
    assert "x shows 1 corrected" in after(trail_of("Grim", "MW"), on=club).screen
    screen = " ".join(after(trail_of("Grim", "MW"), CORRECTED, on=club).screen.replace("│", " ").split())
    assert "✗" in screen
    assert "by Blue" in screen
    after(trail_of("Grim", "MW"), CORRECTED, UNDO, on=club)
    assert stats(club.unit("Grim"), "CC MW") == (14, 15)


def test_the_audit_widens_leads_to_each_entry_and_prints(club):
    own = club.ruling("Grim", "exp", 3, HOSTILE).ref
    club.ruling("Line Alpha", "exp", 1, "Brave")
    screen = after(select("Grim"), AUDIT, on=club).screen
    assert ("Audit of Grim" in screen, HOSTILE in screen, "Brave" in screen) == (True, True, False)
    assert "Brave" in after(select("Grim"), AUDIT, AUDIT, AUDIT, on=club).screen
    assert f"after #{own}" in after(select("Grim"), AUDIT, select("Ruling"), ENTER, on=club).screen
    assert "Audit of Grim" in after(select("Grim"), AUDIT, select("Ruling"), ENTER, BACK, on=club).screen
    after(command("Audit"), press("p"), SAVE, on=club)
    assert "Brave" in Path("audit.html").read_text("utf-8")


def test_the_audits_key_is_not_offered_where_it_fires_a_volley():
    screen = after(page("Play"), ENTER, demo="40k").screen
    assert ("v Volley" in screen, "v Audit" in screen) == (True, False)


def test_a_correction_in_the_history_points_to_where_it_takes_effect(club):
    ref = club.undo(REF["mw"]).ref
    assert f"It takes effect at #{REF['mw']}" in after(go_to_entry(ref), on=club).screen


def test_the_history_gives_a_battles_own_day(club):
    assert "2026-04-18" in after(page("History"), on=club).screen


def test_but_an_amendment_has_the_day_that_it_was_made(inflated):
    last = inflated.battle(report(inflated, "Hero", name="C")).ref
    amendment = inflated.entry(inflated.amend(last, report(inflated, "Foe", name="C", date="2026-01-03")).ref)
    (row,) = (
        line for line in after(page("History"), on=inflated, size=(100, 40)).screen.splitlines() if "Amended #" in line
    )
    assert str(amendment.recorded.date()) in row
