"""Reporting, correcting and disputing a battle on a phone with no JavaScript."""

import datetime as dt

import pytest

import warledger
from games import group, play, warband, warrior
from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


def lines(campaign):
    (battle,) = campaign.state().battles
    return {line.unit.name: line.wounds for line in battle.units}


def reported(phone, opponent, winner, *changes):
    """As far as its preview."""
    phone.open("/").tap("Report a battle", opponent).tick(winner)
    for label, value in changes:
        phone.fill(label, value)
    return phone.tap("Preview")


def test_a_report_from_a_saved_list_and_the_opponents_half():
    laptop = Laptop(three_players(**{"league.confirm": True}))
    campaign, red, blue = laptop.campaign, laptop.phone("Red"), laptop.phone("Blue")
    red.tap("Reds", "Saved lists").fill("List", "Patrol").fill("Points", 250).tick("Hero", on=False)
    red.tap("Save the list", "Report", "Blues").tick("Reds").fill("Squad: Wounds", 3).fill("Trooper lost", 2)
    assert "Squad: Exp 0 → 5" in red.tap("Preview").text
    assert campaign.state().battles == ()
    red.tap("Record it")
    assert (lines(campaign), campaign.state().battles[0].points) == ({"Squad": 3}, 250)
    blue.open("/").tap("To confirm", "Add your half").fill("Foe: Wounds", 2).tick("Foe: Killed").tap(
        "Preview", "Record it"
    )
    assert (lines(campaign), campaign.unit("Foe").deaths) == ({"Squad": 3, "Foe": 2}, 1)
    assert campaign.state().battles[0].on_hold
    red.open("/").tap("To confirm", "Confirm the report")
    assert campaign.state().battles[0].agreement == "confirmed"


def test_each_player_corrects_their_own_half(laptop):
    red, blue = laptop.phone("Red"), laptop.phone("Blue")
    reported(red, "Blues", "Reds", ("Hero: Wounds", 1)).tap("Record it")
    blue.open("/").tap("To confirm", "Add your half", "Preview", "Record it")
    battle = f"/battle/{laptop.campaign.state().battles[0].id}"
    for phone, unit, wounds in ((blue, "Foe", 1), (red, "Hero", 2), (blue, "Foe", 3)):
        phone.open(battle).tap("Correct the report").fill(f"{unit}: Wounds", wounds).tap("Preview", "Record it")
    assert lines(laptop.campaign) == {"Hero": 2, "Squad": 0, "Foe": 3}


def test_two_who_both_report_get_one_battle(laptop):
    red = reported(laptop.phone("Red"), "Blues", "Reds", ("Hero: Wounds", 2))
    blue = reported(laptop.phone("Blue"), "Reds", "Reds", ("Foe: Wounds", 1))
    red.tap("Record it")
    assert "Red has already reported" in blue.tap("Record it").text
    blue.tap("Record it")
    assert lines(laptop.campaign) == {"Hero": 2, "Squad": 0, "Foe": 1}


def test_a_second_report_that_agrees_confirms_the_first(laptop):
    laptop.campaign.battle({"winners": ["Reds"], "unit": [{"name": "Hero"}, {"name": "Foe", "wounds": 1}]}, by="Red")
    reported(laptop.phone("Blue"), "Reds", "Reds", ("Foe: Wounds", 1)).tap("Record it")
    assert [battle.agreement for battle in laptop.campaign.state().battles] == ["confirmed"]


def test_gains_that_both_reports_give_count_once():
    laptop = Laptop(three_players(**{"counter.gold": {"of": "army"}}))
    lines = [{"name": "Hero"}, {"name": "Foe", "gains": {"exp": 2}}]
    laptop.campaign.battle({"unit": lines, "gains": {"Blues": {"gold": 5}}}, by="Red")
    reported(laptop.phone("Blue"), "Reds", "A draw", ("Foe: Extra Exp", 2), ("Blues: Gold", 5)).tap("Record it")
    assert (laptop.campaign.unit("Foe").exp, laptop.campaign.army("Blues").counters) == (3, {"gold": 5})


def test_a_second_report_that_leaves_a_unit_out_does_not_confirm_the_first(laptop):
    laptop.campaign.battle({"unit": [{"name": "Hero"}, {"name": "Squad"}, {"name": "Foe"}]}, by="Blue")
    red = laptop.phone("Red").tap("Report a battle", "Blues").tick("A draw").tick("Squad", on=False).tap("Preview")
    assert "Squad is in the report that is there already" in red.text


@pytest.mark.parametrize("winner", ["Blues", "A draw"])
def test_a_second_report_with_another_result_is_stopped_unless_it_is_another_game(laptop, winner):
    reported(laptop.phone("Red"), "Blues", "Reds").tap("Record it")
    blue = reported(laptop.phone("Blue"), "Reds", winner, ("Foe: Wounds", 1))
    assert ("another result: Reds beat Blues" in blue.text, blue.value("Foe: Wounds")) == (True, "1")
    blue.tap("No, this is another battle", "Record it")
    assert len(laptop.campaign.state().battles) == 2


def test_a_half_goes_to_the_battle_that_the_player_picks_with_its_note_and_says_what_stays(laptop):
    for name in ("Two", "Three"):
        laptop.campaign.battle(
            {"name": name, "points": 500, "armies": ["Blues"], "unit": [{"name": "Hero"}]}, by="Red", force=True
        )
    blue = reported(laptop.phone("Blue"), "Reds", "A draw", ("Points", 750), ("A note", "Close"))
    assert "points 500" in blue.tap(", Two").text
    assert "is of a league game" in blue.tap("Go back").tick("A friendly").tap("Preview", ", Two").text
    blue.tick("A friendly", on=False).tap("Preview", ", Two", "Record it")
    assert [(len(battle.units), battle.note) for battle in laptop.campaign.state().battles] == [(2, "Close"), (1, "")]


def test_a_correction_leaves_what_someone_else_has_corrected_meanwhile(laptop):
    reported(laptop.phone("Red"), "Blues", "Reds", ("Hero: Wounds", 1)).tap("Record it")
    battle = f"/battle/{laptop.campaign.state().battles[0].id}"
    chair = laptop.phone("Chair", organiser=True).open(battle).tap("Correct the report")
    laptop.phone("Blue").open(battle).tap("Add your half").fill("Foe: Wounds", 2).tap("Preview", "Record it")
    chair.tick("Blues").tick("Squad", on=False).tap("Preview", "Record it")
    assert (lines(laptop.campaign), laptop.campaign.state().battles[0].winners) == ({"Hero": 1, "Foe": 2}, ("Blues",))


def test_a_missing_half_waits_even_once_the_report_is_confirmed(laptop):
    reported(laptop.phone("Red"), "Blues", "Reds").tap("Record it")
    assert "Your half is missing" in laptop.phone("Blue").tap("To confirm", "Confirm the report").open("/").text


@pytest.mark.parametrize("is_held", [True, False])
def test_a_wrong_winner_is_the_players_to_correct_only_while_it_counts_for_nobody_else(is_held):
    laptop = Laptop(three_players(**{"league.confirm": is_held}))
    red = reported(laptop.phone("Red"), "Blues", "Reds").tap("Record it")
    red.open(f"/battle/{laptop.campaign.state().battles[0].id}").tap("Correct the report").tick("Blues").tap("Preview")
    assert ("Record it" in red.text, "Ask Blue" in red.text) == (is_held, not is_held)


def test_a_dispute_and_the_organisers_ruling(laptop):
    reported(laptop.phone("Red"), "Blues", "Reds").tap("Record it")
    blue = laptop.phone("Blue").tap("To confirm", "Dispute the report")
    assert blue.fault("What is wrong") == "Say what is wrong."
    blue.fill("What is wrong", "We drew\r\nsurely").tap("Dispute the report")
    chair = laptop.phone("Chair", organiser=True).tap("Blue disputes", "Correct the report")
    chair.tick("A draw").tap("Preview", "Record it")
    assert [laptop.campaign.state().battles[0].status, *(task.kind for task in laptop.campaign.todo())] == [
        "drawn",
        "dispute",
    ]
    laptop.campaign.confirm(laptop.campaign.state().battles[0].id, by="Blue")
    laptop.campaign.dispute(laptop.campaign.state().battles[0].id, "I won", by="Red")
    chair.open("/").tap("Red disputes").fill("Let it stand", "I saw it").tap("Rule that it stands")
    assert laptop.campaign.state().battles[0].agreement == "confirmed"


def test_a_report_that_changed_while_it_was_being_read_is_not_confirmed(laptop):
    reported(laptop.phone("Red"), "Blues", "Blues").tap("Record it")
    blue, battle = laptop.phone("Blue").tap("To confirm"), laptop.campaign.state().battles[0]
    laptop.campaign.amend(battle.ref, {"armies": ["Reds", "Blues"], "winners": ["Reds"]})
    assert "has changed since" in blue.tap("Confirm the report").text
    assert laptop.campaign.state().battles[0].agreement is None


@pytest.mark.parametrize(
    ("label", "typed", "said"),
    [
        ("Hero: Wounds", "two", "whole number"),
        ("Hero: Wounds", "-1", "0 or more"),
        ("Date", "yesterdy", "is not a date"),
        ("Points", "lots", "whole number"),
        ("Date", str(dt.date.today() + dt.timedelta(days=9)), "in the future"),
    ],
)
def test_a_refusal_is_beside_its_field_and_loses_nothing(laptop, label, typed, said):
    red = reported(laptop.phone("Red"), "Blues", "Reds", ("Squad: Wounds", 4), (label, typed))
    assert said in red.fault(label)
    assert (red.value(label), red.value("Squad: Wounds"), laptop.campaign.state().battles) == (typed, "4", ())


def test_more_losses_than_models_are_refused_beside_the_unit(laptop):
    assert "Trooper" in reported(laptop.phone("Red"), "Blues", "Reds", ("Trooper lost", 7)).fault("Squad")


def test_ticking_a_whole_side_keeps_what_was_typed(laptop):
    red = laptop.phone("Red").tap("Report a battle", "Blues").tick("A draw").fill("Hero: Wounds", 2)
    red.tap("Blues: tick all").fill("Foe: Wounds", 1).tap("Preview", "Go back", "Preview", "Record it")
    assert lines(laptop.campaign) == {"Hero": 2, "Squad": 0, "Foe": 1}


def test_a_report_against_a_guest_with_gains_is_a_request():
    laptop = Laptop(three_players(**{"counter.gold": {"of": "army"}}))
    red = laptop.phone("Red").tap("Report a battle").fill("The guest’s name", "<Visitors>").tap("Go on")
    red.tick("<Visitors>").fill("Reds: Gold gained", 30).fill("Hero: Extra Exp", 2).tap("Preview").ask()
    assert laptop.campaign.state().battles == ()
    laptop.phone("Chair", organiser=True).tap("Red asks", "Agree")
    state = laptop.campaign.state()
    assert (state.battles[0].winners, state.army("Reds").counters, state.unit("Hero").exp) == (
        ("<Visitors>",),
        {"gold": 30},
        12,
    )


def test_a_late_report_cannot_crown_another_champion(laptop):
    campaign, days = laptop.campaign, [dt.date.today() - dt.timedelta(days=ago) for ago in (30, 20, 18, 10)]
    campaign.begin_season("One", date=days[0])
    campaign.battle({"date": days[1], "armies": ["Greens", "Blues"], "winners": ["Greens"]})
    campaign.end_season(date=days[3])
    assert (
        "only an organiser can change its table"
        in reported(laptop.phone("Red"), "Blues", "Reds", ("Date", days[2])).text
    )


def test_a_report_takes_nothing_from_the_opponent():
    red = Laptop(three_players(**{"counter.gold": {"of": "army", "start": 100}})).phone("Red")
    assert "it takes something from another" in reported(red, "Blues", "Reds", ("Blues: Gold gained", -100)).text
    assert "Record it" in reported(red, "Blues", "Reds", ("Blues: Gold gained", 10)).text


def test_a_dispute_does_not_lapse_with_a_new_name(laptop):
    red = reported(laptop.phone("Red"), "Blues", "Reds").tap("Record it")
    page = f"/battle/{laptop.campaign.state().battles[0].id}"
    laptop.phone("Blue").open(page).fill("What is wrong", "Blues won").tap("Dispute the report")
    red.open(f"{page}/report").fill("Name", "Mine").tap("Preview", "Record it")
    assert [(battle.name, battle.agreement) for battle in laptop.campaign.state().battles] == [("Mine", "disputed")]


def test_a_second_report_that_differs_on_an_opposing_unit_is_stopped(laptop):
    reported(laptop.phone("Red"), "Blues", "Reds", ("Hero: Wounds inflicted", 3)).tap("Record it")
    blue = laptop.phone("Blue").open("/").tap("Report a battle", "Reds").tick("Reds").tick("Hero")
    assert "other figures for Hero" in blue.fill("Hero: Wounds inflicted", 1).tap("Preview").text


def test_a_player_corrects_a_half_that_the_opponent_filled_in(laptop):
    red = laptop.phone("Red").open("/").tap("Report a battle", "Blues").tick("Reds").tick("Foe").tick("Foe: Killed")
    red.tap("Preview", "Record it")
    blue = laptop.phone("Blue").open(f"/battle/{laptop.campaign.state().battles[0].id}").tap("Correct the report")
    blue.tick("Foe: Killed", on=False).tap("Preview", "Record it")
    assert laptop.campaign.unit("Foe").deaths == 0


def test_a_unit_that_retires_while_a_report_is_typed_does_not_vanish_from_it(laptop):
    red = laptop.phone("Red").open("/").tap("Report a battle", "Blues").tick("Reds")
    laptop.campaign.retire("Hero")
    assert "Hero can no longer be fielded" in red.tap("Preview").text


def test_a_late_report_asks_which_came_first(laptop):
    campaign, today = laptop.campaign, dt.date.today()
    campaign.battle({"date": today - dt.timedelta(days=30), "armies": ["Greens", "Blues"]})
    campaign.set_rules({"league.win": 5})
    red = reported(laptop.phone("Red"), "Blues", "Reds", ("Date", today - dt.timedelta(days=10)))
    assert "Which came first?" in red.text
    red.tap("The battle came first", "Record it")
    assert campaign.state().battles[-1].sides[0].league_points == 3


def league_points(campaign):
    return {row.name: row.points for row in warledger.standings(campaign.state()).armies}["Reds"]


def test_a_win_against_a_guest_counts_once_an_organiser_confirms_it_and_is_then_not_undone_alone(laptop):
    red = laptop.phone("Red").tap("Report a battle").fill("The guest’s name", "Visitors").tap("Go on")
    red.tick("Reds").tap("Preview", "Record it")
    battle = laptop.campaign.state().battles[0]
    assert (league_points(laptop.campaign), "Confirm the report" in red.open(f"/battle/{battle.id}").text) == (0, False)
    red.tap("Correct the report").fill("Hero: Wounds", 1).tap("Preview", "Record it")
    assert league_points(laptop.campaign) == 0
    laptop.phone("Chair", organiser=True).tap("To confirm", "Confirm the report")
    assert league_points(laptop.campaign) == 3
    assert "Send the request" in red.open(f"/entry/{battle.entry}").tap("Undo it").text


@pytest.mark.parametrize("is_alone", [True, False])
def test_a_live_battle_that_one_player_logged_alone_counts_once_it_is_confirmed(laptop, is_alone):
    red = laptop.phone("Red").tap("Open a live battle", "Blues", "Preview", "Record it")
    if not is_alone:
        laptop.phone("Blue").tap("In play", "Wound Hero")
    red.tap("End the battle", "Reds", "Record it")
    assert league_points(laptop.campaign) == (0 if is_alone else 3)
    laptop.phone("Blue").tap("To confirm", "Confirm the report")
    assert league_points(laptop.campaign) == 3


def test_the_opponent_sees_the_gains_that_they_confirm():
    laptop = Laptop(three_players(**{"counter.gold": {"of": "army"}}))
    reported(laptop.phone("Red"), "Blues", "Reds", ("Reds: Gold gained", 900), ("Hero: Extra Exp", 7)).tap("Record it")
    page = laptop.phone("Blue").tap("To confirm").text
    assert ("Reds gained 900 gold" in page, "Hero gained 7 Exp" in page) == (True, True)


def test_a_figure_that_may_be_negative_has_a_keyboard_with_a_minus():
    red = Laptop(three_players(**{"counter.gold": {"of": "army"}})).phone("Red").tap("Report a battle", "Blues")
    assert {field.has_attr("inputmode") for field in red.page.select("input[type=number][min^='-']")} == {False}


def test_one_who_was_promoted_and_their_troop_have_fields_of_their_own():
    campaign = warband(warrior("Cap"), group("Men", exp=1), path="club.jsonl")
    play(campaign, "Men")
    campaign.roll("Men", "group-advance", 10)
    campaign.promote("Men", name="Lad")
    campaign.hand_over("Reds", "Red")
    red = Laptop(campaign).phone("Red").tap("Report a battle", "Blues").tick("Reds").tick("Lad: Out of action")
    red.tap("Preview", "Record it")
    assert {line.unit.name for line in campaign.state().battles[-1].units if line.lost} == {"Lad"}


def test_a_ruling_an_award_and_the_deciding_tie_break_say_what_they_are(laptop):
    campaign = laptop.campaign
    ref = campaign.battle({"armies": ["Reds", "Blues"], "winners": ["Reds"]}, by="Red").ref
    campaign.dispute(ref, "A draw", by="Blue")
    campaign.accept(ref, "I saw it", by="Chair")
    campaign.award("Blues", 3, "Best painted")
    guest = laptop.phone()
    assert "An organiser ruled that it stands: I saw it" in guest.open(f"/battle/{campaign.state().battles[0].id}").text
    assert all(text in guest.tap("Standings").text for text in ("Reds ahead on wins", "Blues Best painted"))
    assert "Tie-break on wins: 1, against Blues 0" in guest.tap("Reds: why place 1").text


def test_a_team_game_and_a_forfeit(laptop):
    red = laptop.phone("Red").tap("Report a battle").tick("On your side: Greens").tick("Against you: Blues")
    red.tap("Go on with these").tick("Reds & Greens").tap("Preview", "Record it")
    laptop.campaign.pair_round(pairs=[("Blues", "Greens")])
    chair = laptop.phone("Chair", organiser=True).tap("Blues v Greens", "record a forfeit")
    chair.tick("Greens").tap("Preview", "Record it")
    assert [battle.result for battle in laptop.campaign.state().battles] == [
        "Reds & Greens beat Blues",
        "Blues beat Greens by forfeit",
    ]


def test_one_battle_of_an_imported_season_is_corrected(laptop):
    season = [
        {"name": name, "date": f"2026-0{month}-01", "unit": ["Hero", "Foe"]} for month, name in enumerate("AB", 1)
    ]
    laptop.campaign.battle(season)
    chair = laptop.phone("Chair", organiser=True).open(f"/battle/{laptop.campaign.state().battle('A').id}")
    chair.tap("Correct the report").tick("Blues").tap("Preview", "Record it")
    assert [battle.winners for battle in laptop.campaign.state().battles] == [("Blues",), ()]
