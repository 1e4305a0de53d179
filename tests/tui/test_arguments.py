"""Settling an argument and fixing the past, by keys."""

from pathlib import Path

import pytest

import warledger
import warledger_demo
from kit import HOSTILE, REF, campaign_of, hero, report, squad, stats
from player import (
    AMEND,
    BACK,
    ENTER,
    GO_AHEAD,
    SAVE,
    SPEND,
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
from warledger import actions

INTO_THE_TRAIL, RULE, CORRECTED, INSERT, AUDIT, RECORD_AS = map(press, ("tab", "r", "x", "f", "v", "at"))


def trail_of(unit, figure):
    return [pick(unit), select(figure), INTO_THE_TRAIL]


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


def test_an_old_purchase_is_changed_in_four_keys_from_its_step(club):
    after(trail_of("Grim", "MW"), press("a", "1", "enter", "enter"), on=club)
    assert club.actions(REF["mw"]) == (actions.Spend("Grim", "CC"),)


def test_its_menu_is_as_it_stood_then_and_it_takes_a_reason(club):
    club.spend("Grim", "LD")  # Now it has nothing to spend.
    steps = [trail_of("Grim", "MW"), AMEND, pick("+1 CC"), type_in("He meant CC"), ENTER]
    assert "It changes the lists of battles already played: Last Gate" in after(steps, on=club).screen
    after(steps, ENTER, on=club)
    assert (stats(club.unit("Grim"), "CC MW"), club.entry(len(club)).note) == ((15, 14), "He meant CC")


def test_a_forgotten_ruling_goes_before_a_battle_from_the_history(club):
    where = [go_to_entry(REF[7]), INSERT, press("up"), ENTER]
    assert "just before Last Gate" in after(where, on=club).screen
    what = [pick("Make a ruling"), fill("Unit", "Grim"), fill("Change", "3"), fill("Reason", "Painted"), SAVE, ENTER]
    after(where, what, on=club)
    assert club.refs(order="played").index(len(club)) == club.refs(order="played").index(REF[7]) - 1


@pytest.mark.parametrize(
    "way_in",
    [
        [trail_of("Grim", "MW"), INSERT, pick("After Cistern"), pick("Spend Exp")],
        [select("Grim"), SPEND, pick("A forgotten purchase"), pick("After Cistern")],
    ],
)
def test_a_forgotten_purchase_is_picked_from_the_menu_as_it_stood(club, way_in):
    club.undo(REF["mw"])
    after(way_in, pick("+1 MW"), ENTER, on=club)
    (grim,) = (line.unit for line in club.state().battle("Last Gate").units if line.unit.name == "Grim")
    assert grim.stats["MW"] == 15


def test_one_that_was_refused_keeps_its_place_when_it_is_allowed(club):
    place = [trail_of("Grim", "MW"), INSERT, pick("Before Cistern"), pick("Spend Exp"), pick("+1 LD")]
    after(place, type_in("A gift"), ENTER, GO_AHEAD, on=club)
    (grim,) = (line.unit for line in club.state().battle("Cistern").units if line.unit.name == "Grim")
    assert grim.stats["LD"] == 17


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


def test_who_is_recording_is_shown_and_one_key_changes_it(club):
    assert "Recording as Tester" in after(on=club).screen
    screen = after(RECORD_AS, type_in("Ann"), ENTER, select("Grim"), SPEND, pick("+1 CC"), BACK, on=club).screen
    assert (club.entry(len(club)).by, "@ Ann" in screen) == ("Ann", True)


def test_the_audits_key_is_not_offered_where_it_fires_a_volley():
    assert "v audits" in after(page("Table"), demo="40k").screen
    screen = after(page("Table"), ENTER, demo="40k").screen
    assert ("v Volley" in screen, "v audits" in screen) == (True, False)


def test_with_no_login_name_it_asks_for_one(club, monkeypatch):
    monkeypatch.setattr(warledger.Campaign, "by", "")
    assert "@ Say who is recording" in after(on=club).screen


def test_the_spend_menu_stays_open_with_its_numbers_and_undoes_the_latest():
    campaign = campaign_of(hero(exp=9), path="club.jsonl")
    after(select("Hero"), SPEND, press("1", "1", "2"), UNDO, press("3"), on=campaign)
    assert stats(campaign.unit("Hero"), "CC MW LD") == (14, 12, 15)


def test_a_correction_in_the_history_points_to_where_it_takes_effect(club):
    ref = club.undo(REF["mw"]).ref
    assert f"It takes effect at #{REF['mw']}" in after(go_to_entry(ref), on=club).screen


def test_the_history_gives_a_battles_own_day(club):
    assert "2026-04-18" in after(page("History"), on=club, size=(120, 40)).screen


def test_but_an_amendment_has_the_day_that_it_was_made(inflated):
    last = inflated.battle(report(inflated, "Hero", name="C")).ref
    amendment = inflated.entry(inflated.amend(last, report(inflated, "Foe", name="C", date="2026-01-03")).ref)
    (row,) = (
        line for line in after(page("History"), on=inflated, size=(120, 40)).screen.splitlines() if "Amended #" in line
    )
    assert str(amendment.recorded.date()) in row


def test_the_grid_has_a_cursor_only_while_it_has_the_keys(club):
    assert "›" not in after(press("b"), on=club).screen
    screen = after(press("b", "down"), on=club).screen
    assert ("› [ ]" in screen, "t Team" in screen) == (True, True)


def test_a_row_of_the_grid_starts_at_its_wounds_and_losses_stop_at_its_size():
    campaign = campaign_of(squad(), hero(), path="club.jsonl")
    grid = [press("b", "down"), select("Reds"), press("space"), select("Squad"), press("right", "9", "down", "4")]
    (draft,) = after(grid, on=campaign).app.reports.values()
    troop, individual = (draft.lines[campaign.unit(name).id] for name in ("Squad", "Hero"))
    assert (troop.lost, individual.wounds, individual.lost) == ({"Trooper": 4}, 4, {})


def test_wounds_with_a_target_are_amended_in_the_grid():
    campaign = campaign_of(hero(), path="club.jsonl")
    aimed = [{"by": "Hero", "target": "Foe", "count": 2}]
    ref = campaign.battle(report(campaign, "Hero", "Foe", wound=aimed)).ref
    after(go_to_entry(ref), AMEND, press("down"), select("Hero"), AMEND, type_in("1"), SAVE, SAVE, ENTER, on=campaign)
    assert campaign.unit("Hero").exp == 2


@pytest.mark.parametrize(
    ("label", "wrong"), [("Cost", ""), ("Cost", "lots"), ("Stats", "1 2"), ("Stats", "1 2 3 x 5 6 7 8 9")]
)
def test_a_failed_save_goes_to_the_field_at_fault_and_names_no_inner_place(club, label, wrong):
    right = {"Unit": "New", "Kind": "individual", "Cost": "20", "Stats": "12 12 - 14 3 1 0 3 24"}
    fields = [fill(*field) for field in (right | {label: wrong}).items()]

    async def game(player):
        await player.do(command("Add a unit"), fields, fill("Has a past", "no"), SAVE)
        assert [row.control.label for row in player.app.screen.showing if row.editor.has_focus] == [label]
        assert "unit 1" not in player.screen
        assert "model 1" not in player.screen

    play(game, club.path)


def test_a_failed_report_goes_to_its_date(club):
    async def game(player):
        await player.do(press("b"), ENTER, type_in("soon"), press("down", "space", "w"), SAVE, BACK)
        assert player.app.focused.id == "date"

    play(game, club.path)


def test_a_sergeant_starts_from_its_troopers_stats(club):
    troopers = [
        fill("Unit", "New"),
        fill("Model", "Trooper"),
        fill("Cost each", "20"),
        fill("Stats", "12 11 - 14 3 1 0 3 24"),
    ]
    sergeant = [fill("Another model", "yes"), fill("Model", "Sergeant"), fill("Cost each", "30")]
    after(command("Add a unit"), troopers, sergeant, SAVE, on=club)
    assert stats(club.unit("New").model("Sergeant")) == (12, 11, 14, 24)


def test_raised_stats_do_not_run_together(club):
    (grim,) = (line for line in after(on=club).screen.splitlines() if "Grim" in line)
    assert "14* 15*" in grim


def test_an_import_takes_a_faction(club):
    Path("army.csv").write_text("Unit,Cost,CC,MW,PW,LD,AC,W,ST,MV,A\nLoner,10,12,12,-,14,3,1,0,3,24\n", "utf-8")
    after(
        command("Import an army"),
        fill("File", "army.csv"),
        fill("Army", "Greens"),
        fill("Faction", "Mishima"),
        SAVE,
        ENTER,
        on=club,
    )
    assert club.state().army("Greens").faction == "Mishima"


def test_a_list_that_is_over_budget_says_so(club):
    assert "Warning" in after(command("Army list"), fill("Points", "10"), SAVE, on=club).screen


def test_a_campaign_shows_only_its_own_games_columns_and_calculators(club):
    forty_k = warledger_demo.build("40k.jsonl", rules="40k")
    assert "Exp" not in after(on=forty_k).screen.split("\n")[1]
    for campaign, own, other in [(forty_k, "Give out wounds", "Backblast"), (club, "Backblast", "Give out wounds")]:
        screen = after(page("Table"), on=campaign).screen
        assert (own in screen, other in screen) == (True, False)


@pytest.mark.parametrize("then", [[], [BACK]], ids=["open", "backed out of"])
def test_quitting_warns_of_a_half_filled_form(club, then):
    screen = after(command("Make a ruling"), fill("Reason", "Painted"), then, press("ctrl+q"), on=club).screen
    assert "A form has not been saved: Make a ruling" in screen
