"""Seasons, rounds, league points and who is in the club. A win is worth 3 and a draw 1."""

from pathlib import Path

import pytest

import warledger
from clocks import clock
from kit import hero, refused, write
from leagues import champions, club_of, game, pairs, points
from warledger import reports, views


def spring():
    campaign = club_of()
    campaign.battle(game("Dock", "Ash", 1))
    campaign.begin_season("Spring")
    campaign.battle(game("Ash", "Birch", 5, name="Ford", unit=["Ash Hero"]))
    campaign.battle(game("Cedar", "Dock", 5, drawn=True))
    campaign.end_season()
    return campaign


def test_a_season_has_its_own_table_and_honours_while_careers_run_on():
    campaign = spring()
    campaign.begin_season("Summer")
    campaign.battle(game("Birch", "Ash", 9, unit=["Ash Hero", "Birch Hero"]))
    assert points(campaign, "spring") == {"Ash": 3, "Cedar": 1, "Dock": 1, "Birch": 0}
    assert points(campaign, "Summer") == {"Birch": 3, "Ash": 0}
    assert points(campaign) == {"Dock": 4, "Ash": 3, "Birch": 3, "Cedar": 1}
    assert (champions(campaign), campaign.unit("Ash Hero").battles) == ([("Ash",), ()], 2)
    honours = warledger.standings(campaign.state(), season="Spring").honours
    assert {honour.units for honour in honours} == {("Ash Hero",)}


def test_a_correction_that_changes_the_champion_says_so_in_its_preview():
    campaign = spring()
    ford = campaign.state().battle("Ford").ref
    amended = campaign.amend(ford, game("Birch", "Ash", 5, name="Ford"), dry_run=True)
    assert "Spring: champions Ash → Birch" in map(str, amended.changes)
    assert "Spring: champions Ash → Cedar and Dock" in map(str, campaign.undo(ford, dry_run=True).changes)
    assert "Spring: champions Ash → Dock" in map(str, campaign.award("Dock", 3, "Painted", season="Spring").changes)


def test_champions_and_pairings_follow_a_new_name_and_not_a_new_tie_break():
    campaign = spring()
    campaign.pair_round(pairs=[("Ash", "Birch")])
    receipt = campaign.rename("Ash", "Oak", kind="army")
    campaign.set_rules({"league.tie-breaks": []})
    assert (champions(campaign), [change.figure for change in receipt.changes]) == ([("Oak",)], ["name"])
    assert campaign.state().rounds[0].pairings[0].armies == ("Oak", "Birch")


def test_seasons_do_not_overlap_or_share_a_name():
    campaign = spring()
    refused(campaign, "no season is open", campaign.end_season)
    refused(campaign, "already a season", campaign.begin_season, "SPRING")
    campaign.begin_season("Summer")
    refused(campaign, "before Summer ends", campaign.begin_season, "Autumn")
    assert [found.kind for found in campaign.undo(len(campaign) - 1, confirm=True).conflicts] == ["season"]
    campaign.end_season()
    assert (champions(campaign), campaign.state().conflicts) == ([("Ash",), ()], ())


def test_a_season_can_be_begun_and_ended_in_the_past():
    campaign = club_of()
    for day, winner in ((1, "Ash"), (5, "Birch"), (9, "Cedar")):
        campaign.battle(game(winner, "Dock", day))
    campaign.begin_season("Spring", date="2026-01-05")
    campaign.end_season(date="2026-01-05")
    assert points(campaign, "Spring") == {"Birch": 3, "Dock": 0}


@pytest.mark.parametrize(
    ("late", "counts"),
    [
        (game("Birch", "Dock", 3), True),
        (game("Birch", "Dock", 5), True),
        (game("Cedar", "Dock", 8), True),
        (game("Birch", "Dock", 8), False),
    ],
    ids=["mid-season", "the last night", "a game that was drawn", "a later game"],
)
def test_a_report_that_comes_in_after_the_end(late, counts):
    campaign = club_of()
    campaign.begin_season("Spring")
    campaign.pair_round(pairs=[("Ash", "Birch"), ("Cedar", "Dock")])
    campaign.battle(game("Ash", "Birch", 5))
    assert "1 game drawn and not reported" in campaign.end_season().warnings[0]
    campaign.begin_season("Summer")
    campaign.battle(late)
    assert champions(campaign)[0] == (("Ash", *late["winners"]) if counts else ("Ash",))
    assert bool(points(campaign, "Summer")) != counts


@pytest.mark.parametrize("begun", ["2026-01-20", "2026-01-21", None])
def test_a_late_report_before_a_dated_end_takes_nothing_of_the_next_season_with_it(begun):
    campaign = club_of()
    campaign.begin_season("Spring")
    campaign.battle(game("Ash", "Birch", 10))
    campaign.end_season(date="2026-01-20")
    campaign.begin_season("Summer", date=begun)
    campaign.pair_round(pairs=[("Ash", "Birch")])
    campaign.award("Ash", 2, "Painted")
    campaign.battle(game("Cedar", "Dock", 15))
    campaign.battle(game("Birch", "Ash", 25))
    assert (champions(campaign), points(campaign, "Summer")) == ([("Ash", "Cedar"), ()], {"Birch": 3, "Ash": 2})
    assert [game.progress for game in views.games(campaign.state(), *views.current_rounds(campaign.state()))] == [
        "Birch won",
        "to play",
    ]


def test_a_drawn_game_on_the_day_of_the_end_counts_or_says_how_to_make_it():
    campaign = club_of()
    campaign.begin_season("Spring")
    campaign.pair_round(pairs=[("Ash", "Birch"), ("Cedar", "Dock")])
    end = campaign.end_season()
    campaign.do(views.forfeit("Birch", "Ash"))
    campaign.begin_season("Summer")
    assert "amend that season's end" in campaign.do(views.forfeit("Dock", "Cedar")).warnings[0]
    assert champions(campaign)[0] == ("Ash",)
    campaign.end_season(amends=end.ref, date=campaign.state().battles[-1].date)
    assert champions(campaign) == [("Ash", "Cedar"), ()]


def test_a_game_from_another_copy_or_from_the_last_night_stays_in_its_season():
    ours = club_of()
    ours.begin_season("Spring")
    last = ours.battle(game("Ash", "Birch", 10))
    theirs = ours.copy()
    theirs.battle(game("Cedar", "Ash", 12))
    ours.note("So that the end is recorded later than that battle")
    ours.note("Even within one millisecond")
    ours.end_season()
    ours.battle(game("Cedar", "Dock", 10))
    ours.undo(last.ref)
    assert points(ours, "Spring") == {"Cedar": 3, "Dock": 0}
    ours.merge(theirs)
    assert points(ours, "Spring")["Cedar"] == 6


def test_two_copies_that_each_end_a_season_do_not_end_the_next():
    ours = spring()
    ours.begin_season("Summer")
    theirs = ours.copy()
    for copy in (ours, theirs):
        copy.end_season()
        copy.begin_season("Autumn")
        copy.pair_round()
    assert sorted(found.kind for found in ours.merge(theirs, confirm=True).conflicts) == ["twin", "twin"]
    assert ([bool(season.ended) for season in ours.state().seasons], len(ours.state().rounds)) == (
        [True, True, False],
        1,
    )


def test_a_report_that_is_dated_before_the_draw_settles_its_pairing():
    campaign = club_of(3)
    campaign.battle(game("Ash", "Birch", 20))
    campaign.pair_round(pairs=[("Ash", "Cedar")])
    campaign.battle(game("Cedar", "Ash", 18))
    assert campaign.state().rounds[0].pairings[0].reported


def test_a_new_date_moves_a_seasons_ends_and_the_preview_says_what_that_changes():
    campaign = club_of()
    campaign.battle(game("Birch", "Dock", 1, name="First"))
    begun = campaign.begin_season("Spring").ref
    campaign.battle(game("Ash", "Birch", 5))
    campaign.battle(game("Cedar", "Dock", 22, name="Last"))
    end = campaign.end_season(amends=campaign.end_season().ref, date="2026-01-10")
    assert {"Spring: champions Ash and Cedar → Ash", "Last: counts in Spring → no season"} <= set(map(str, end.changes))
    assert "First: counts in no season → Spring" in map(
        str, campaign.begin_season("Spring", amends=begun, date="2026-01-01").changes
    )
    (season,) = campaign.state().seasons
    assert (str(season.begun), str(season.ended)) == ("2026-01-01", "2026-01-10")


def test_amending_an_award_shows_its_points():
    campaign = club_of()
    receipt = campaign.award("Ash", -3, "Late", amends=campaign.award("Ash", -2, "Late").ref)
    assert list(map(str, receipt.changes)) == ["Ash: league points awarded -2 → -3"]


def test_an_amended_round_keeps_its_system():
    campaign = club_of()
    campaign.pair_round(out=["Ash"], amends=campaign.pair_round("swiss").ref)
    assert [(drawn.system, drawn.out) for drawn in campaign.state().rounds] == [("swiss", ("Ash",))]


def test_a_report_settles_the_earliest_open_pairing_and_an_undo_opens_it_again():
    campaign = club_of(2)
    campaign.pair_round()
    assert "have met or been paired before" in campaign.pair_round().warnings[0]

    def reported():
        return [drawn.pairings[0].reported for drawn in campaign.state().rounds]

    campaign.battle(game("Birch", "Ash", 1, friendly=True))
    assert reported() == [False, False]
    campaign.battle(game("Birch", "Ash", 8))
    assert reported() == [True, False]
    campaign.undo()
    assert reported() == [False, False]


def test_a_round_is_stored_as_drawn_and_as_previewed():
    campaign = club_of(7)
    first = campaign.battle(game("Ash", "Birch", 1))
    preview = campaign.pair_round("swiss", dry_run=True)
    campaign.pair_round("swiss", expect=preview)
    drawn = campaign.state().rounds
    campaign.undo(first.ref)
    assert campaign.state().rounds == drawn


def test_armies_sit_out_join_late_and_are_paired_by_hand():
    campaign = club_of(5, bye=2)
    campaign.pair_round(pairs=[("ash", "elm")], out=["Birch"])
    campaign.enlist({"name": "Late", "unit": [hero()]})
    campaign.pair_round(out=["Ash"])
    first, second = campaign.state().rounds
    assert (pairs(first), first.byes, first.out) == (
        {frozenset(("Ash", "Elm")), frozenset(("Cedar", "Dock"))},
        (),
        ("Birch",),
    )
    assert second.byes[0] in ("Cedar", "Dock", "Elm")
    assert points(campaign) == {second.byes[0]: 2}
    campaign.hand_over("Birch", "Ash's player")
    refused(campaign, "have one player", campaign.pair_round, pairs=[("Ash", "Birch")])
    refused(campaign, "named twice", campaign.pair_round, pairs=[("Ash", "Elm")], out=["Elm"])
    refused(campaign, "two armies", campaign.pair_round, pairs=["Ash"])
    refused(campaign, 'no system is called "knockout"', campaign.pair_round, "knockout")


def test_losses_forfeits_friendlies_and_awards():
    campaign = club_of(loss=-1, forfeit=-3)
    campaign.battle(game("Ash", "Birch", 1))
    campaign.do(views.forfeit("Cedar", "Dock", date="2026-01-02"))
    campaign.do(views.forfeit("Ash", "Dock", both=True, date="2026-01-03"))
    friendly = campaign.battle(game("Birch", "Ash", 5, friendly=True, unit=["Birch Hero"]))
    campaign.award("Birch", 4, "Painted", battle=friendly.ref)
    assert points(campaign) == {"Birch": 3, "Ash": 0, "Dock": 0, "Cedar": -3}
    assert [row.points for row in warledger.standings(campaign.state()).players] == [3, 0, 0, -3]
    assert campaign.unit("Birch Hero").exp == 2  # 1 for taking part, and 1 for the victory.
    results = [battle.result for battle in campaign.state().battles[1:]]
    assert results == ["Dock beat Cedar by forfeit", "Ash and Dock forfeited", "Birch beat Ash (friendly)"]
    assert "ruling" in [finding.kind for finding in campaign.audit("Birch")]
    campaign.undo(friendly.ref)
    assert points(campaign)["Birch"] == -1
    refused(campaign, "no units", campaign.battle, game("Ash", "Birch", 9, forfeit=True, unit=["Ash Hero"]))
    refused(campaign, "not 0", campaign.award, "Ash", 0, "Nothing")
    refused(campaign, "a reason", campaign.award, "Ash", 1, " ")


def test_a_spreadsheet_marks_friendlies_and_forfeits():
    campaign = club_of()
    rows = (
        "Date,Army,Opponent,Winner,Friendly,Forfeit\n2026-01-01,Ash,Birch,Ash,yes,\n2026-01-02,Cedar,Dock,Dock,no,yes\n"
    )
    campaign.battle(write("season.csv", rows))
    assert [(battle.friendly, battle.forfeit) for battle in campaign.state().battles] == [(True, False), (False, True)]


def test_a_place_has_a_why_with_its_tie_breaks():
    campaign = club_of()
    campaign.battle(game("Ash", "Cedar", 1, unit=[{"name": "Ash Hero", "wounds": 1}]))
    campaign.battle(game("Birch", "Cedar", 2, unit=[{"name": "Birch Hero", "wounds": 2}]))
    campaign.award("Cedar", 5, "Painted")
    assert [(step.value, step.text) for step in campaign.why("Ash", "place")] == [
        (3, "Beat Cedar"),
        ("joint 2nd", "1 army has more points. Level with Birch"),
        ("joint 2nd", "Tie-break on wins: 1, against Birch 1"),
        ("3rd", "Tie-break on wound difference: 1, against Birch 2"),
    ]
    assert [step.value for step in campaign.why("Cedar", "league points")] == [0, 0, 5]
    assert campaign.why("Dock", "place")[-1].value is None


def test_an_army_that_has_not_played_is_not_placed_and_names_sort_as_read():
    campaign = club_of(2, loss=-1)
    for name in ("Squad 10", "squad 2", "Élan"):
        campaign.enlist({"name": name})
    campaign.battle(game("Ash", "Birch", 1))
    rows = [(row.place, row.name) for row in warledger.standings(campaign.state()).armies]
    assert rows == [(1, "Ash"), (2, "Birch"), (None, "Élan"), (None, "squad 2"), (None, "Squad 10")]


@pytest.mark.parametrize(("name", "kind"), [("Ash", "army"), ("Ash's player", "player")])
def test_one_that_retires_leaves_the_pairings_and_keeps_its_past(name, kind):
    campaign = club_of(3)
    campaign.battle(game("Ash", "Birch", 1))
    campaign.retire(name, kind=kind)
    campaign.pair_round()
    (drawn,) = campaign.state().rounds
    assert (pairs(drawn), drawn.byes, points(campaign)["Ash"]) == ({frozenset(("Birch", "Cedar"))}, (), 3)
    offered = views.ReportDraft.fresh(campaign.state()).candidates(campaign)
    assert [army.name for army in offered] == ["Birch", "Cedar"]
    assert "had retired" in campaign.battle(game("Ash", "Birch", 8), dry_run=True).warnings[0]
    refused(campaign, "already retired", campaign.retire, name, kind=kind)
    campaign.reinstate(name, kind=kind)
    assert len(campaign.state().serving_armies()) == 3


def test_two_copies_that_each_begin_a_season_have_one():
    ours = club_of()
    theirs = ours.copy()
    for copy, winner in ((ours, "Ash"), (theirs, "Birch")):
        copy.begin_season("Spring")
        copy.battle(game(winner, "Cedar", 1))
    ours.merge(theirs)
    assert (len(ours.state().seasons), points(ours, "Spring")) == (1, {"Ash": 3, "Birch": 3, "Cedar": 0})


def test_the_site_has_each_season_with_its_rounds():
    campaign = club_of(3)
    campaign.begin_season("<b>Spring")
    campaign.pair_round(pairs=[("Ash", "Birch")])
    campaign.dispute(campaign.battle(game("Ash", "Birch", 1)).ref, "A draw")
    campaign.end_season()
    reports.site(campaign, "site")
    index = Path("site/index.html").read_text("utf-8")
    assert [
        words for words in ("Champions of &lt;b&gt;Spring", "Ash won, disputed", "a bye") if words not in index
    ] == []
    assert sorted(page.name for page in Path("site").glob("season*")) == ["season-of-b-spring.html", "seasons.html"]


def test_a_season_that_is_begun_afterwards_takes_in_the_awards_of_its_days():
    with clock("2026-01-10 12:00+00:00"):
        campaign = club_of(2)
        campaign.battle(game("Ash", "Birch", 10))
        campaign.award("Ash", -5, "Late list")
        campaign.begin_season("Spring", date="2026-01-01")
        campaign.end_season()
    assert (points(campaign, "Spring"), champions(campaign)) == ({"Ash": 3 - 5, "Birch": 0}, [("Birch",)])


def test_an_army_whose_only_result_is_a_bye_is_placed():
    campaign = club_of(3, bye=3)
    campaign.pair_round()
    rows = [(row.points, row.place) for row in warledger.standings(campaign.state()).armies]
    assert rows == [(3, 1), (0, None), (0, None)]


def test_a_pairing_whose_armies_have_come_to_one_player_is_on_the_to_do_list():
    campaign = club_of(2)
    campaign.pair_round()
    campaign.hand_over("Birch", "Ash's player")
    assert [task.kind for task in campaign.todo()] == ["pairing"]
    campaign.undo()
    assert campaign.todo() == ()


@pytest.mark.parametrize(("answer", "champion"), [("by-date", "Birch"), ("as-recorded", "Ash")])
def test_a_late_report_from_before_an_undated_end_is_asked_about(answer, champion):
    with clock("2026-01-20 12:00+00:00"):
        campaign = club_of(2, win=3)
        campaign.begin_season("Spring", date="2026-01-01")
        campaign.battle(game("Ash", "Birch", 1))
        campaign.award("Birch", 1, "Painted")
        campaign.end_season()
        refused(campaign, "which came first", campaign.battle, game("Birch", "Ash", 10))
        campaign.battle(game("Birch", "Ash", 10), answers={"order": answer})
    assert champions(campaign) == [(champion,)]
