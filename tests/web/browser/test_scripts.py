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
    sees(blue, "Not sent yet (1): Wound Squad, Trooper.")
    tap(blue, "Wound Squad, Sergeant", "Wound Squad, Trooper", "Wound Hero", "Take back the last")
    blue.context.set_offline(False)
    expect(blue.locator("[data-part=latest] li")).to_have_count(4)
    expect(blue.locator(".toast")).to_have_count(0)
    assert [line.lost for line in campaign.state().battles[0].units] == [{}, {"Trooper": 2, "Sergeant": 1}, {}]
    blue.locator(".strip").get_by_role("button", name="Undo").tap()
    expect(blue.locator(".strip")).to_contain_text("Undid")
    assert wounds(campaign)["Foe"] == 2


def at_the_table(room):
    campaign = room.serve(three_players())
    campaign.open_battle({"unit": ["Hero", "Squad", "Foe"]})
    blue = room.phone("Blue")
    tap(blue, "In play")
    return campaign, blue


@pytest.mark.parametrize("has_arrived", [False, True])
def test_a_tap_outlasts_a_proxys_error_and_a_dropped_page_and_counts_once(room, has_arrived):
    campaign, blue = at_the_table(room)

    def bad_gateway(route):
        if route.request.method != "POST":
            return route.continue_()
        if has_arrived:
            route.fetch()
        return route.fulfill(status=502, body="Bad Gateway")

    blue.route("**/live*", bad_gateway)
    tap(blue, "Wound Squad, Trooper")
    sees(blue, "Not sent yet (1)")
    again = blue.context.new_page()
    blue.close()
    with again.expect_response("**/live?*did=*"):
        again.goto("/standings")
    assert wounds(campaign)["Foe"] == 1


def test_a_tap_that_the_end_of_the_battle_overtakes_is_told_until_it_has_been_read(room):
    campaign, blue = at_the_table(room)
    blue.context.set_offline(True)
    tap(blue, "Wound Squad, Trooper")
    campaign.close_battle()
    blue.context.set_offline(False)
    sees(blue, "Not recorded: Wound Squad, Trooper.")
    blue.goto("/")
    tap(blue, "I have seen this")
    blue.reload()
    expect(blue.locator(".toast")).to_have_count(0)
    assert wounds(campaign)["Foe"] == 0


@pytest.mark.parametrize(("answer", "typed"), [("Go on with it", "3"), ("Throw it away", "0")])
def test_a_draft_is_offered_and_does_not_hide_a_fresh_form(room, answer, typed):
    room.serve(three_players())
    red = typed_a_report(room.phone("Red"))
    tap(red, "Home", "Report a battle", "Blues")
    field = red.get_by_label("Hero: Wounds inflicted", exact=True)
    expect(field).to_have_value("0")
    tap(red, answer)
    expect(field).to_have_value(typed)
    red.reload()
    expect(field).to_have_value(typed)


def test_an_army_is_enlisted_from_a_file_and_another_from_the_form(room):
    campaign = room.serve(three_players())
    phone = room.phone("Newcomer")
    tap(phone, "Enlist an army")
    phone.get_by_label("Your list").set_input_files(DATA / "ash-company.toml")
    tap(phone, "Preview", "Record it")
    phone = room.phone("Pink")
    tap(phone, "Enlist an army", "Type it in")
    phone.get_by_label("individual").check()
    expect(phone.get_by_label("How many")).to_have_count(0)
    for label, value in {"The army’s name": "Pinks", "Unit its name": "Rose", **STATS}.items():
        phone.get_by_label(label, exact=True).fill(str(value))
    phone.get_by_label("Cost points").fill("20")
    tap(phone, "Add a unit")
    phone.get_by_label("Unit its name").last.fill("Half typed")
    phone.reload()
    expect(phone.get_by_label("Unit its name").last).to_have_value("Half typed")
    phone.get_by_label("Unit its name").last.fill("")
    tap(phone, "Dismiss", "Preview", "Record it")
    assert [(army.name, army.player) for army in campaign.state().armies[3:]] == [
        ("Ash Company", "Newcomer"),
        ("Pinks", "Pink"),
    ]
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


def test_a_link_signs_in_at_once_and_its_secret_is_in_no_address(room):
    room.serve(three_players())
    phone, link, sent = room.phone(), room.link("Red"), []
    phone.on("request", lambda one: sent.append(f"{one.url.partition('#')[0]} {one.headers.get('referer')}"))
    phone.goto(link)
    sees(phone, "Hero has 9 Exp")
    assert (len(sent) > 2, [one for one in (*sent, phone.url) if link[-22:] in one]) == (True, [])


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
