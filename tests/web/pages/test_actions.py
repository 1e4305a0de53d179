"""The pages of the described actions, with no JavaScript."""

import pytest

import warledger_demo
from described import EXAMPLES, FILES, check_recorded, every_action
from kit import hero
from phones import Laptop, three_players, words
from warledger import actions, forms
from warledger_web.addresses import address_of


@pytest.fixture
def laptop():
    return Laptop(three_players())


def test_choices_follow_one_another_and_a_survivor_is_promoted():
    campaign = warledger_demo.build("demo.jsonl")
    grey = Laptop(campaign).phone("Grey").tap("Trench Rats can choose", "+2 ST", "Stealth")
    assert (campaign.unit("Trench Rats").stats["ST"], campaign.unit("Trench Rats").powers) == (2, ("Stealth",))
    grey.open("/").tap("Last Draft has one").fill("Now called", "Lucky").tap("Preview", "Record it")
    assert (campaign.unit("Lucky").kind, campaign.todo()) == ("individual", ())


def test_a_refit(laptop):
    laptop.campaign.import_catalogue([{"name": "Sword", "kind": "weapon", "cost": 4}])
    red = laptop.phone("Red").tap("Reds", "Squad", "Re-equip").tick("Sergeant").fill("Takes weapons", "Sword")
    red.tap("Preview", "Record it")
    assert (laptop.campaign.unit("Squad").model("Sergeant").weapons, laptop.campaign.unit("Squad").cost) == (
        ("Sword",),
        144,
    )


def put(phone, label, value):
    """Whatever kind of control it is. A choice is followed by the button that draws the form again, if it has that."""
    if radios := [one for one in phone.page.select("fieldset") if one.legend.text == label]:
        phone.tick(next(words(one) for one in radios[0].select("label") if words(one).startswith(value)))
    else:
        phone.fill(label, (value, FILES[value].encode()) if value in FILES else value)
    if phone.page.select(".redraw") and value not in FILES:
        phone.tap("Update the form")


@every_action
def test_each_has_a_page_that_records_it(action):
    example = EXAMPLES[action]
    campaign = example.campaign()
    chair, before = Laptop(campaign).phone("Chair", organiser=True), len(campaign)
    description = forms.DESCRIPTIONS[action]
    chair.open(address_of(action)) if description.topic == "requests" else chair.tap(description.title)
    for label, value in example.typed.items():
        put(chair, label, value)
    chair.tap(example.picked or "Preview")
    if not example.picked or description.is_previewed:
        assert len(campaign) == before
        chair.tap("Record it")
    check_recorded(campaign, action, before)


def test_a_files_field_is_never_a_path_on_the_laptop():
    campaign = EXAMPLES[actions.AdoptRules].campaign()
    chair = Laptop(campaign).phone("Chair", organiser=True).tap("Adopt rules")
    assert chair.request("Preview")(source="ours.toml").fault("File") == 'Fill in "File".'


def test_a_choice_that_calls_for_more_draws_the_form_again_before_any_preview(laptop):
    chair = laptop.phone("Chair", organiser=True).tap("Re-equip").fill("Takes weapons", "Sword=4")
    chair.tick("Squad").tap("Preview")
    assert (chair.value("Takes weapons"), "Record it" in chair.text) == ("Sword=4", False)
    chair.tick("Sergeant").tap("Preview", "Record it")
    assert laptop.campaign.unit("Squad").model("Sergeant").weapons == ("Sword",)


def test_a_thing_is_given_up_by_its_tick(laptop):
    laptop.campaign.equip("Squad", model="Trooper", weapons=["Sword, long=4", "Axe=1"])
    laptop.phone("Red").tap("Reds", "Squad", "Re-equip").tick("Sword, long").tap("Preview", "Record it")
    assert laptop.campaign.unit("Squad").models[0].weapons == ("Axe",)


def test_a_survivor_can_be_retired_instead():
    campaign = warledger_demo.build("demo.jsonl")
    Laptop(campaign).phone("Grey").tap("Last Draft has one", "Retire it instead", "Preview", "Record it")
    assert campaign.unit("Last Draft").status == "retired"


def test_a_saved_list_is_changed_and_cannot_be_left_empty(laptop):
    laptop.campaign.save_list("Reds", "Patrol", ["Hero"], points=250)
    red = laptop.phone("Red").tap("Reds", "Saved lists", "Change")
    assert (red.value("List"), red.value("Points")) == ("Patrol", "250")
    assert "at least one unit" in red.tick("Hero", on=False).tap("Save the list").text
    red.tick("Squad").tap("Save the list")
    assert [unit.name for unit in laptop.campaign.muster("Reds", saved="Patrol").units] == ["Squad"]


@every_action
def test_a_player_has_every_form_and_a_guest_has_none(action):
    laptop = Laptop(EXAMPLES[action].campaign())
    assert [laptop.phone(name).open(address_of(action)).status for name in ("Red", None)] == [200, 403]


def test_a_player_can_give_no_date_and_no_other_name(laptop):
    red = laptop.phone("Red").tap("Reds", "Hero", "Add a note").fill("Note", "Brave")
    asked = red.page.select_one("[name=asked]")["value"] + "\ndate\nby"
    red.request("Preview")(asked=asked, date="2020-01-01", by="Blue").tap("Record it")
    entry = laptop.campaign.entry(len(laptop.campaign))
    assert (entry.kind, entry.by, entry.date) == ("note", "Red", None)


def test_a_starting_weapon_is_given_up_once_its_points_have_been_asked_for(laptop):
    laptop.campaign.enlist({"name": "Reds", "unit": [hero("Armed", weapons=["Pike"])]})
    red = laptop.phone("Red").tap("Reds", "Armed", "Re-equip").tick("Pike").tap("Preview")
    assert '"Pike=N", or 0' in red.text
    red.fill("Gives up", "Pike=0").tap("Preview", "Record it")
    assert laptop.campaign.unit("Armed").models[0].weapons == ()


def test_saving_a_list_under_a_name_that_is_taken_asks_first(laptop):
    laptop.campaign.save_list("Reds", "Patrol", ["Hero"])
    red = laptop.phone("Red").tap("Reds", "Saved lists").fill("List", "patrol").tap("Save the list")
    assert ("This would replace it" in red.text, len(laptop.campaign.muster("Reds", saved="Patrol").units)) == (True, 1)
    red.tap("Record it")
    assert len(laptop.campaign.muster("Reds", saved="Patrol").units) == 2


def test_gear_is_offered_to_its_own_army_first(laptop):
    laptop.campaign.equip("Squad", model="Sergeant", weapons=["Sword=4"])
    red = laptop.phone("Red").tap("Reds", "Squad", "Move").tick("Sword").tap("Update the form")
    first, second, *_ = (words(option) for option in red.page.select("select[name=to] option"))
    assert {first.split()[0], second.split()[0]} == {"Reds", "Hero"}
