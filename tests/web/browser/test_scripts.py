"""Each of a player's jobs on a phone in Chromium, against a real server, by what it writes to the ledger."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

import player
import warledger
import warledger_demo
from browsing import sees, tap
from kit import DATA, STATS, hero
from phones import three_players


def wounds(campaign):
    return {line.unit.name: line.wounds for line in campaign.state().battles[-1].units}


def test_a_player_sees_what_waits_and_it_keeps_up_with_the_laptop(room):
    campaign = room.serve(three_players())
    red = room.phone("Red")
    sees(red, "Hero has 9 Exp")
    campaign.pair_round(pairs=[("Reds", "Blues")])
    tap(red, "Reds v Blues")
    red.get_by_label("A draw").check()
    tap(red, "Preview", "Record it")
    assert campaign.state().rounds[0].pairings[0].reported


def test_a_figure_leads_to_its_trail_and_a_step_to_its_battle(room, club):
    room.serve(club)
    visitor = room.phone()
    tap(visitor, "Armies", "Ash Company", "Grim")
    expect(visitor.get_by_text("bought +1 MW", exact=False).or_(visitor.get_by_text("Bought +1 MW"))).to_be_hidden()
    tap(visitor, "Deaths 2")
    step = visitor.locator(".trail:target").get_by_role("link", name="Cistern")
    expect(step).to_be_in_viewport()
    step.tap()
    expect(visitor.get_by_role("heading", level=1)).to_have_text("Cistern")
    assert len(club) == 14


@pytest.mark.parametrize("has_scripts", [True, False])
def test_five_units_a_side_are_reported_and_confirmed(room, has_scripts):
    campaign = room.serve(warledger.create("five.jsonl"))
    for colour in ("Red", "Blue"):
        units = [hero(f"{colour} {number}", stats={"W": 3}) for number in range(1, 6)]
        campaign.enlist({"name": f"{colour}s", "player": colour, "unit": units})
    red = room.phone("Red", java_script_enabled=has_scripts)
    tap(red, "Report a battle", "Blues")
    red.get_by_label("Reds", exact=True).check()
    tap(red, "Blues: tick all")
    for unit in campaign.state().units:
        if has_scripts:
            tap(red, *[f"{unit.name}: Wounds inflicted, one more"] * 2, f"{unit.name}: Wounds inflicted, one fewer")
        else:
            red.get_by_label(f"{unit.name}: Wounds inflicted", exact=True).fill("1")
    red.get_by_label("Blue 5: Killed").check()
    tap(red, "Preview", "Record it")
    sees(red, "Recorded.")
    assert (list(wounds(campaign).values()), campaign.unit("Blue 5").deaths) == ([1] * 10, 1)
    tap(room.phone("Blue", java_script_enabled=has_scripts), "To confirm", "Confirm the report")
    assert campaign.state().battles[0].agreement == "confirmed"


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_double_tap_buys_once_and_one_tap_undoes_it(room, has_scripts):
    campaign = room.serve(three_players())
    red = room.phone("Red", java_script_enabled=has_scripts)
    tap(red, "Hero has 9 Exp")
    red.get_by_role("button", name="Buy +1 CC").dblclick(no_wait_after=True)
    sees(red, "ecorded.")
    assert campaign.unit("Hero").exp == 6
    red.get_by_role("status").get_by_role("button", name="Undo").tap()
    sees(red, "Undid")
    assert campaign.unit("Hero").exp == 9


def test_a_choice_and_a_roll(room):
    campaign = room.serve(warledger_demo.build("warzone.jsonl"))
    tap(room.phone("Grey"), "Trench Rats can choose", "+2 A", "Stealth")
    assert (campaign.unit("Trench Rats").stats["A"], campaign.unit("Trench Rats").powers) == (26, ("Stealth",))
    room.stop()
    campaign = room.serve(warledger_demo.build("mordheim.jsonl", rules="mordheim"))
    red = room.phone("Red")
    tap(red, "Rolls")
    red.get_by_label("A D66").fill("22")
    red.keyboard.press("Enter")
    sees(red, "Recorded.")
    assert campaign.unit("Captain Wick").stats["M"] == 3


def test_two_phones_log_one_battle_and_each_sees_the_others_wounds(room):
    campaign = room.serve(three_players())
    red, blue = room.phone("Red"), room.phone("Blue")
    tap(red, "Open a live battle", "Blues", "Preview", "Record it")
    tap(blue, "In play")
    red.get_by_label("Hero", exact=True).check()
    tap(blue, "Wound Squad, Trooper")
    sees(red, "Foe dealt 1 wound")
    expect(red.get_by_label("Hero", exact=True)).to_be_checked()
    tap(red, "How many at once, one more", "Wound Foe")
    expect(blue.get_by_role("img", name="Wounds left").last).to_have_text("●")
    tap(red, "End the battle", "Reds", "Record it")
    sees(blue, "Reds beat Blues")
    assert wounds(campaign) == {"Hero": 2, "Squad": 0, "Foe": 1}


def test_taps_in_a_live_battle_wait_out_lost_wifi_and_each_counts_once(room):
    campaign = room.serve(three_players())
    campaign.do(warledger.actions.OpenBattle({"unit": [{"name": name} for name in ("Hero", "Squad", "Foe")]}))
    blue = room.phone("Blue")
    tap(blue, "In play")
    blue.context.set_offline(True)
    tap(blue, "Wound Squad, Trooper")
    sees(blue, "Not sent yet: Wound Squad, Trooper.")
    tap(blue, "Wound Squad, Trooper", "Wound Squad, Sergeant")
    blue.context.set_offline(False)
    expect(blue.locator(".strip")).to_contain_text("Sergeant")
    assert [line.lost for line in campaign.state().battles[0].units] == [{}, {"Trooper": 1, "Sergeant": 1}, {}]
    blue.locator(".strip").get_by_role("button", name="Undo").tap()
    expect(blue.locator(".strip")).to_contain_text("Undid")
    assert wounds(campaign)["Foe"] == 1


def test_an_army_is_enlisted_from_a_file_and_another_from_the_form(room):
    campaign = room.serve(three_players())
    phone = room.phone("Newcomer")
    tap(phone, "Enlist an army")
    phone.get_by_label("Your list").set_input_files(DATA / "ash-company.toml")
    tap(phone, "Preview", "Record it", "Home", "Enlist an army", "Type it in")
    typed = {"The army’s name": "Pinks", "The unit’s name": "Rose", "Points each": "20", **STATS}
    for label, value in typed.items():
        phone.get_by_label(label, exact=True).fill(str(value))
    tap(phone, "Add a unit")
    phone.get_by_label("The unit’s name").last.fill("Half typed")
    phone.reload()
    expect(phone.get_by_label("The unit’s name").last).to_have_value("Half typed")
    phone.get_by_label("The unit’s name").last.fill("")
    tap(phone, "Dismiss", "Preview", "Record it")
    assert [army.name for army in campaign.state().armies if army.player == "Newcomer"] == ["Ash Company", "Pinks"]
    assert campaign.unit("Rose").cost == 20


def typed_a_report(phone):
    tap(phone, "Report a battle", "Blues")
    phone.get_by_label("Reds", exact=True).check()
    tap(phone, *["Hero: Wounds inflicted, one more"] * 3)
    return phone


def test_lost_wifi_and_a_restart_lose_nothing_and_record_once(room):
    campaign = room.serve(three_players())
    red = typed_a_report(room.phone("Red"))
    room.stop()
    tap(red, "Preview")
    sees(red, "did not answer")
    room.reset()
    tap(red, "Try again")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    red.route("**/report?*", lose_the_answer, times=1)
    tap(red, "Record it")
    assert len(campaign.state().battles) == 1
    tap(red, "Try again")
    sees(red, "Already recorded.")
    assert (len(campaign.state().battles), wounds(campaign)["Hero"]) == (1, 3)


@pytest.mark.parametrize("has_scripts", [True, False])
def test_the_back_button_keeps_what_was_typed(room, has_scripts):
    campaign = room.serve(three_players())
    red = room.phone("Red", java_script_enabled=has_scripts)
    tap(red, "Report a battle", "Blues")
    red.get_by_label("Reds", exact=True).check()
    red.get_by_label("Hero: Wounds inflicted", exact=True).fill("3")
    tap(red, "Preview")
    sees(red, "Check this first")
    red.go_back()
    expect(red.get_by_label("Hero: Wounds inflicted", exact=True)).to_have_value("3")
    red.get_by_label("Hero: Wounds inflicted", exact=True).press("Enter")
    tap(red, "Record it")
    sees(red, "Recorded.")
    assert (len(campaign.state().battles), wounds(campaign)["Hero"]) == (1, 3)


def test_the_demos_link_signs_in_at_once(room):
    room.serve(three_players())
    phone = room.phone()
    phone.goto(f"{room.link('Red')}#now")
    sees(phone, "Hero has 9 Exp")


def test_a_purchase_from_a_phone_is_undone_in_the_terminal_ui(room):
    campaign = room.serve(three_players())
    red = room.phone("Red")
    tap(red, "Hero has 9 Exp", "Buy +1 CC", "Home")
    sees(red, "Hero has 6 Exp")
    with ThreadPoolExecutor() as beside:  # The UI needs an event loop of its own.
        beside.submit(player.after, player.UNDO, player.ENTER, on=campaign).result()
    sees(red, "Hero has 9 Exp")
    assert [entry.by for entry in campaign.log()[-2:]] == ["Red", "Tester"]


def test_a_choice_that_others_depend_on_draws_the_form_again(room):
    campaign = room.serve(three_players())
    chair = room.phone("Chair", organiser=True)
    chair.goto("/record/equip")
    chair.get_by_label("Takes weapons").fill("Sword=4")
    chair.get_by_label("Squad").check()
    chair.get_by_label("Sergeant").check()
    tap(chair, "Preview", "Record it")
    sees(chair, "Recorded")
    assert campaign.unit("Squad").model("Sergeant").weapons == ("Sword",)
