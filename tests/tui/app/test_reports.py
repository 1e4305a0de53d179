"""A battle report in the UI, and the doubts about one."""

import shutil

import pytest

from club_steps import (
    ASH,
    IRON,
    REPORT,
    TO_THE_GRID,
    tally,
    tick,
    won,
)
from kit import DATA, campaign_of, hero, report, squad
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


def test_backing_out_of_a_report_loses_nothing(club):
    after(
        [REPORT, type_in("Skirmish"), TO_THE_GRID, tick(ASH), won(ASH), tally("Voß", 2), BACK],
        [page("Standings"), page("Roster")],
        [REPORT, TO_THE_GRID, tick(IRON), SAVE],
        on=club,
    )
    assert (club.state().battles[-1].name, club.unit("Captain Voß").exp) == ("Skirmish", 4 + 4)


def test_a_second_report_of_a_battle_can_be_forced(club):
    after(
        command("Import battles"),
        fill("File", "battle-7.toml"),
        SAVE,
        press("b"),
        GO_AHEAD,
        on=club,
    )
    assert [battle.name for battle in club.state().battles[-2:]] == ["Last Gate", "Last Gate"]


def test_a_report_is_thrown_away_only_after_asking(club):
    throw_away = press("ctrl+n")
    app = after(REPORT, type_in("Skirmish"), throw_away, BACK, BACK, on=club).app
    assert [draft.facts["name"] for draft in app.reports.values()] == ["Skirmish"]
    assert not after(REPORT, type_in("Skirmish"), throw_away, GO_AHEAD, on=club).app.reports


def test_a_doubt_opens_its_own_report(inflated):
    reason = [press("ctrl+e"), fill("Amended because", "Miscounted"), SAVE]
    after(
        page("To do"),
        ENTER,
        pick("Amend it"),
        press("down"),
        select("Hero"),
        press("2"),
        reason,
        SAVE,
        ENTER,
        on=inflated,
    )
    assert (inflated.todo(), inflated.unit("Hero").exp, inflated.entry(len(inflated)).note) == ((), 5, "Miscounted")


@pytest.mark.parametrize("way", [[pick("Accept it"), type_in("Healed"), ENTER], [pick("We record no losses"), ENTER]])
def test_or_it_is_let_stand(inflated, way):
    after(page("To do"), ENTER, way, on=inflated)
    assert (inflated.todo(), inflated.unit("Hero").exp) == ((), 7)


def test_a_conflict_in_one_battle_of_a_season_does_not_offer_to_undo_them_all(inflated):
    inflated.retire("Foe", after="A", confirm=True)
    screen = after(page("To do"), pick("Conflict"), on=inflated).screen
    assert ("That one battle" in screen, "Undo it" in screen) == (True, False)


def test_the_grid_has_a_cursor_only_while_it_has_the_keys(club):
    assert "›" not in after(press("b"), on=club).screen
    screen = after(press("b", "down"), on=club).screen
    assert ("› [x]" in screen, "t Team" in screen) == (True, True)


def test_a_row_of_the_grid_starts_at_its_wounds_and_losses_stop_at_its_size():
    campaign = campaign_of(squad(), hero(), path="club.jsonl")
    grid = [press("b", "down"), select("Squad"), press("right", "9", "down", "4")]
    (draft,) = after(grid, on=campaign).app.reports.values()
    troop, individual = (draft.lines[campaign.unit(name).id] for name in ("Squad", "Hero"))
    assert (troop.lost, individual.wounds, individual.lost) == ({"Trooper": 4}, 4, {})


def test_wounds_with_a_target_are_amended_in_the_grid():
    campaign = campaign_of(hero(), path="club.jsonl")
    aimed = [{"by": "Hero", "target": "Foe", "count": 2}]
    ref = campaign.battle(report(campaign, "Hero", "Foe", wound=aimed)).ref
    after(go_to_entry(ref), AMEND, press("down"), select("Hero"), AMEND, type_in("1"), SAVE, SAVE, ENTER, on=campaign)
    assert campaign.unit("Hero").exp == 2


def test_a_failed_report_goes_to_its_date(club):
    async def game(player):
        await player.do(press("b"), ENTER, type_in("soon"), press("down", "w"), SAVE, BACK)
        assert player.app.focused.id == "date"

    play(game, club.path)
