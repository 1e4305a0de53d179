"""Each job by its forms alone, with no JavaScript."""

import datetime as dt

import pytest

import warledger
import warledger_demo
from kit import DATA, STATS, hero
from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


def reported(phone, opponent, winner, *changes):
    """As far as its preview."""
    phone.open("/").tap("Report a battle", opponent).tick(winner)
    for label, value in changes:
        phone.fill(label, value)
    return phone.tap("Preview")


def lines(campaign):
    (battle,) = campaign.state().battles
    return {line.unit.name: line.wounds for line in battle.units}


def test_what_waits_for_a_player_is_their_own(laptop):
    laptop.campaign.pair_round(pairs=[("Reds", "Blues")])
    red, green = laptop.phone("Red").text, laptop.phone("Green").text
    assert ("Reds v Blues" in red, "Hero has 9 Exp" in red, "Bystander" in red) == (True, True, False)
    assert ("Greens has a bye" in green, "Reds v Blues" in green) == (True, False)


def test_a_purchase_and_its_undo_and_redo_are_a_tap_each(laptop):
    campaign, red = laptop.campaign, laptop.phone("Red").tap("Hero has 9 Exp", "Buy +1 MW")
    assert (campaign.unit("Hero").stats["MW"], campaign.entry(len(campaign)).by) == (13, "Red")
    red.tap("Undo")
    assert (campaign.unit("Hero").stats["MW"], campaign.unit("Hero").exp) == (12, 9)
    red.tap("Redo")
    assert campaign.unit("Hero").exp == 6


def test_a_purchase_whose_figures_have_moved_is_shown_first(laptop):
    red = laptop.phone("Red").tap("Hero has 9 Exp")
    laptop.campaign.spend("Hero", "MW")
    assert "MW 13 → 14" in red.tap("Buy +1 MW").text
    assert laptop.campaign.unit("Hero").exp == 6
    red.tap("Record it")
    assert laptop.campaign.unit("Hero").exp == 3


def test_a_refused_purchase_says_why_beside_its_button(laptop):
    red = laptop.phone("Red").tap("Hero has 9 Exp")
    laptop.campaign.ruling("Hero", "exp", -8, "A slip")
    red.tap("Buy +1 MW")
    assert (red.status, "costs 3 Exp" in red.page.find(id="fault-buy-MW").text) == (422, True)


def test_an_undo_that_others_of_ones_own_entries_depend_on_is_shown_first(laptop):
    campaign = laptop.campaign
    recruit = campaign.enlist({"name": "Reds", "unit": [hero("Recruit", exp=3)]}, by="Red")
    campaign.spend("Recruit", "CC", by="Red")
    red = laptop.phone("Red").tap(f"Undo: {recruit.summary}")
    assert ("Conflict" in red.text, campaign.entry(recruit.ref).undone) == (True, False)
    red.tap("Undo what depends on it too", "Record it")
    assert ([entry.undone for entry in campaign.log()[-3:-1]], campaign.state().conflicts) == ([True, True], ())


def test_choices_follow_one_another_and_a_survivor_is_promoted():
    campaign = warledger_demo.build("demo.jsonl")
    grey = Laptop(campaign).phone("Grey").tap("Trench Rats can choose", "+2 ST", "Stealth")
    assert (campaign.unit("Trench Rats").stats["ST"], campaign.unit("Trench Rats").powers) == (2, ("Stealth",))
    grey.open("/").tap("Last Draft has one").fill("Now called", "Lucky").tap("Preview", "Record it")
    assert (campaign.unit("Lucky").kind, campaign.todo()) == ("individual", ())


def test_a_refit(laptop):
    red = laptop.phone("Red").tap("Reds", "Squad", "Re-equip").tick("Sergeant").fill("Takes weapons", "Sword=4")
    red.tap("Preview", "Record it")
    assert (laptop.campaign.unit("Squad").model("Sergeant").weapons, laptop.campaign.unit("Squad").cost) == (
        ("Sword",),
        144,
    )


def test_rolls_are_made_a_question_at_a_time_and_a_troop_is_hired_for():
    campaign = warledger_demo.build("demo.jsonl", rules="mordheim")
    red, before = Laptop(campaign).phone("Red").tap("Rolls"), len(campaign)
    red.fill("A D66", "19").tap("That is my roll")
    assert ("19" in red.fault("A D66"), red.value("A D66"), len(campaign)) == (True, "19", before)
    red.fill("A D66", "23").tap("That is my roll").fill("A D6", "1").tap("That is my roll")
    assert (campaign.actions(before + 1)[0].dice, len(campaign)) == ((23, 1), before + 1)
    for _ in range(20):
        if "No roll is due" in red.text:
            break
        if red.page.select("button[name=pick]"):
            red.tap(red.page.select_one("button[name=pick]")["value"])
        elif red.page.select("input[name=pick]"):
            red.fill("", "Dodge").tap("Go on")
        else:
            red.tap("Roll for me")
    assert [task for task in campaign.todo() if task.kind == "roll" and task.army == "Lantern Company"] == []
    strength = campaign.unit("Linkmen").strength
    red.open(f"/unit/{campaign.unit('Linkmen').id}").tap("Hire", "Preview", "Record it")
    assert campaign.unit("Linkmen").strength == strength + 1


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


def test_a_half_goes_to_the_battle_that_it_names_with_its_note_and_says_what_stays(laptop):
    for name in ("Two", "Three"):
        laptop.campaign.battle(
            {"name": name, "points": 500, "armies": ["Blues"], "unit": [{"name": "Hero"}]}, by="Red", force=True
        )
    blue = reported(laptop.phone("Blue"), "Reds", "A draw", ("Name", "two"), ("Points", 750), ("A note", "Close"))
    assert "points 500" in blue.text
    assert "is of a league game" in blue.tap("Go back").tick("A friendly").tap("Preview").text
    blue.tick("A friendly", on=False).tap("Preview", "Record it")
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
    assert ("Undo" in red.text, "Look" in red.text) == (is_held, not is_held)
    red.open(f"/battle/{laptop.campaign.state().battles[0].id}").tap("Correct the report").tick("Blues").tap("Preview")
    assert red.status == (200 if is_held else 403)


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


def test_a_report_against_a_guest_with_gains():
    laptop = Laptop(three_players(**{"counter.gold": {"of": "army"}}))
    red = laptop.phone("Red").tap("Report a battle").fill("The guest’s name", "<Visitors>").tap("Go on")
    red.tick("<Visitors>").fill("Reds: Gold gained", 30).fill("Hero: Extra Exp", 2).tap("Preview", "Record it")
    state = laptop.campaign.state()
    assert (state.battles[0].winners, state.army("Reds").counters, state.unit("Hero").exp) == (
        ("<Visitors>",),
        {"gold": 30},
        12,
    )


def test_a_live_battle_from_two_phones(laptop):
    red = laptop.phone("Red").tap("Open a live battle", "Blues", "Preview", "Record it")
    blue = laptop.phone("Blue").tap("Open a live battle", "Reds", "Preview", "To the table")
    assert red.tap("Wound Foe").fault("Who is striking?") == "First pick who is striking."
    red.tick("Hero").fill("How many", 2).tap("Wound Foe", "Wound Foe", "Undo: Hero dealt 1")
    blue.tap("Wound Squad, Trooper")
    red.tap("Remove Squad, Sergeant", "End the battle", "Reds", "Record it")
    assert lines(laptop.campaign) == {"Hero": 2, "Squad": 0, "Foe": 1}
    assert (laptop.campaign.unit("Squad").casualties, laptop.campaign.unit("Hero").exp) == (2, 13)
    assert "is over, so nothing was recorded" in blue.tap("Wound Hero").text


def test_a_newcomer_enlists_from_a_file_whoever_it_names(laptop):
    phone = laptop.phone("Newcomer").tap("Enlist an army")
    phone.fill("Your list", ("C:\\lists\\ash.toml", (DATA / "ash-company.toml").read_bytes())).tap("Preview")
    assert ("4 × Trooper" in phone.text, len(laptop.campaign.state().armies)) == (True, 3)
    phone.tap("Go back").fill("The army’s name", "Ashes").tap("Preview", "Record it")
    assert (laptop.campaign.army("Ashes").player, laptop.campaign.unit("Third Squad").cost) == ("Newcomer", 140)
    laptop.campaign.rename("Newcomer", "Regular", kind="player")
    assert "Ashes Regular" in phone.open("/").text


def test_a_bad_file_is_named_with_its_place(laptop):
    phone = laptop.phone("Red").tap("Enlist an army").fill("Your list", ("mine.csv", b"Unit,Cost\nHero,lots\n"))
    assert "mine.csv, row 2" in phone.tap("Preview").fault("Another file")


def test_a_files_name_is_never_read_from_the_laptop(laptop):
    preview = laptop.phone("Red").tap("Enlist an army").request("Preview")
    assert "the file is empty" in preview(**{"upload-name": str(DATA / "ash-company.toml")}).text


def test_an_army_is_typed_in_and_added_to(laptop):
    red = laptop.phone("Red").tap("Enlist an army", "Type it in").fill("The army’s name", "Pinks")
    red.tap("Add a unit", "Add a unit")
    typed = {"unit2-name": "Guards", "unit2-model1-count": "3", "unit2-model1-cost": "ten"}
    typed |= {f"unit2-model1-stat{n}": str(value) for n, value in enumerate(STATS.values())}
    red.request("Preview")(**typed)
    assert [field["name"] for field in red.page.select("[aria-invalid]")] == ["unit2-model1-cost"]
    red.request("Preview")(**{"unit2-model1-cost": "10"}).tap("Record it")
    assert [(unit.name, unit.kind, unit.cost) for unit in laptop.campaign.state().roster("Pinks")] == [
        ("Guards", "troop", 30)
    ]
    red.tap("Add units").fill("Your list", ("a.toml", (DATA / "iron-choir.toml").read_bytes())).tap(
        "Preview", "Record it"
    )
    assert laptop.campaign.unit("Scorpion One").army == "Pinks"
    assert "Pinks" in red.tap("Undo").text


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
    assert "cannot take anything" in reported(red, "Blues", "Reds", ("Blues: Gold gained", -100)).text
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
    blue = laptop.phone("Blue").open(f"/battle/{laptop.campaign.state().battles[0].id}").tap("Correct your half")
    blue.tick("Foe: Killed", on=False).tap("Preview", "Record it")
    assert laptop.campaign.unit("Foe").deaths == 0


def test_a_unit_that_retires_while_a_report_is_typed_does_not_vanish_from_it(laptop):
    red = laptop.phone("Red").open("/").tap("Report a battle", "Blues").tick("Reds")
    laptop.campaign.retire("Hero")
    assert "Hero can no longer be fielded" in red.tap("Preview").text


def test_the_second_to_end_a_live_battle_is_told_how_it_ended(laptop):
    laptop.campaign.open_battle({"unit": ["Hero", "Foe"]})
    page = f"/record/live-close?battle={laptop.campaign.state().battles[0].id}"
    blue = laptop.phone("Blue").open(page).tap("Blues")
    laptop.phone("Red").open(page).tap("Reds", "Record it")
    assert "ended already: Reds beat Blues" in blue.tap("Record it").text


def test_a_newer_list_is_previewed_unit_by_unit_and_only_for_ones_own_army(laptop):
    def uploaded(army):
        text = warledger.reports.to_toml(warledger.ArmySheet(army, units=(warledger.UnitSheet(**hero("Recruit", 20)),)))
        return laptop.phone("Red").open("/enlist").fill("Your list", ("army.toml", text.encode())).tick("a newer list")

    assert "Blues is Blue's army" in uploaded("Blues").tap("Preview").text
    red = uploaded("Reds").tap("Preview")
    assert ("Added · Reds" in red.text, red.text.count("Dropped · Reds")) == (True, 2)
    red.tap("Record it")
    assert [unit.name for unit in laptop.campaign.state().roster("Reds") if not unit.gone] == ["Recruit"]


def test_a_late_report_asks_which_came_first(laptop):
    campaign, today = laptop.campaign, dt.date.today()
    campaign.battle({"date": today - dt.timedelta(days=30), "armies": ["Greens", "Blues"]})
    campaign.set_rules({"league.win": 5})
    red = reported(laptop.phone("Red"), "Blues", "Reds", ("Date", today - dt.timedelta(days=10)))
    assert "Which came first?" in red.text
    red.tap("The battle came first", "Record it")
    assert campaign.state().battles[-1].sides[0].league_points == 3
