"""Asking for what a player may not do alone, and answering that, on phones with no JavaScript."""

import pytest

from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players(**{"counter.gold": {"of": "army", "start": 100}}))


def asked_for_gold(laptop):
    return laptop.phone("Red").tap("Armies", "Reds", "Gain").fill("How much", 30).tap("Preview").ask("A ransom")


def gold(laptop):
    return laptop.campaign.army("Reds").counters["gold"]


def count(phone):
    return [badge.text for badge in phone.open("/rules").page.select("nav .count")]


def test_an_organiser_sees_its_effects_as_they_are_now_and_agrees(laptop):
    red, chair = asked_for_gold(laptop), laptop.phone("Chair", organiser=True)
    assert ("Waiting for an organiser" in red.text, gold(laptop)) == (True, 100)
    assert (count(chair), count(laptop.phone("Blue"))) == (["1 waiting"], [])
    assert "gold 100 → 130" in chair.open("/").tap("Red asks").text
    laptop.campaign.pay("Reds", "gold", 50)
    assert ("gold 50 → 80" in chair.tap("Agree").text, gold(laptop)) == (True, 50)
    chair.tap("Record it")
    assert (gold(laptop), count(chair), "agreed Reds gained 30" in red.open("/").text) == (80, [], True)


def test_it_needs_a_reason_and_is_sent_once(laptop):
    red = laptop.phone("Red").tap("Reds", "Gain").fill("How much", 30).tap("Preview", "Send the request")
    assert red.fault("Why?") == "Give the reason."
    send = red.fill("Why?", "A ransom").request("Send the request")
    assert (send().status, send().status, len(laptop.campaign.requests())) == (200, 200, 1)


def test_the_asker_is_told_why_it_was_declined_and_can_withdraw_another(laptop):
    red = asked_for_gold(laptop)
    laptop.phone("Chair", organiser=True).tap("Red asks").fill("why?", "No proof").tap("Decline")
    assert "No proof" in red.open("/").tap("declined").text
    asked_for_gold(laptop).tap("Withdraw")
    assert ([one.status for one in laptop.campaign.requests()], gold(laptop)) == (["declined"], 100)


@pytest.mark.parametrize("name", ["Red", "Blue"])
@pytest.mark.parametrize("button", ["Agree", "Decline"])
def test_no_player_answers_what_is_for_an_organiser(laptop, name, button):
    asked_for_gold(laptop)
    chair, player = laptop.phone("Chair", organiser=True).tap("Red asks"), laptop.phone(name)
    token = player.page.select_one("[name=token]")["value"]
    chair.client.cookies = player.client.cookies
    assert (chair.request(button)(token=token).status, laptop.campaign.requests()[0].status) == (403, "open")


def reported(laptop):
    laptop.campaign.battle({"name": "Ford", "winners": ["Reds"], "unit": ["Hero", "Foe"]}, by="Red")
    return f"/battle/{laptop.campaign.state().battles[0].id}"


def test_two_players_put_the_winner_and_the_points_right_between_them(laptop):
    battle = reported(laptop)
    blue = laptop.phone("Blue").open(battle).tap("Correct the report").tick("Blues").fill("Points", 750).tap("Preview")
    assert "Nothing changes until Red agrees" in blue.text
    blue.ask("I won")
    assert (laptop.campaign.state().battles[0].winners, count(laptop.phone("Green"))) == (("Reds",), [])
    laptop.phone("Red").tap("Blue asks you", "Agree")
    ford = laptop.campaign.state().battles[0]
    assert (ford.winners, ford.points, count(blue)) == (("Blues",), 750, [])


def test_an_undo_that_would_leave_a_purchase_unpaid_is_for_an_organiser(laptop):
    reported(laptop)
    entry = laptop.campaign.state().battles[0].entry
    red = laptop.phone("Red").open(f"/entry/{entry}").tap("Undo it").ask("We never played")
    assert "Waiting for Blue" in red.text
    laptop.campaign.ruling("Foe", "exp", 2, "A gift")
    laptop.campaign.spend("Foe", "CC")
    blue = laptop.phone("Blue").tap("Red asks you")
    assert ("it waits for an organiser" in blue.text, blue.page.select("[name=expect]")) == (True, [])


def test_amending_wipes_no_dispute_and_overturns_no_ruling(laptop):
    battle, campaign = reported(laptop), laptop.campaign
    campaign.dispute("Ford", "A draw", by="Blue")
    red = laptop.phone("Red").open(battle).tap("Correct the report").fill("Hero: Wounds", 1).tap("Preview", "Record it")
    assert campaign.state().battles[0].agreement == "disputed"
    campaign.accept(campaign.state().battles[0].ref, "I saw it", by="Chair")
    assert "Ask an organiser" in red.open(battle).tap("Correct the report").fill("Hero: Wounds", 3).tap("Preview").text


@pytest.mark.parametrize(("name", "button"), [("Red", "Ask for it to be allowed"), ("Chair", "Allow it anyway")])
def test_a_broken_rule_can_be_waived_by_an_organiser_or_asked_about(laptop, name, button):
    laptop.campaign.import_catalogue([{"name": "Sword", "kind": "weapon", "cost": 4}])
    phone = laptop.phone(name, organiser=name == "Chair").open(f"/record/equip?unit={laptop.campaign.unit('Hero').id}")
    phone.fill("Takes weapons", "Sword").tap("Preview", button).fill("Why?", "It was on the model")
    if name == "Red":
        phone.tap("Send the request")
        laptop.phone("Chair", organiser=True).tap("Red asks", "Agree")
    else:
        phone.tap("Record it")
    assert any("despite gear.locked: It was on the model" in one.text for one in laptop.campaign.audit("Hero"))
