"""Enlisting on a phone with no JavaScript."""

import pytest

import warledger
from games import HUMAN
from kit import DATA, STATS, hero
from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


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


def test_a_newer_list_is_previewed_unit_by_unit_and_only_for_ones_own_army(laptop):
    def uploaded(army):
        text = warledger.reports.to_toml(warledger.ArmySheet(army, units=(warledger.UnitSheet(**hero("Recruit", 20)),)))
        return laptop.phone("Red").open("/enlist").fill("Your list", ("army.toml", text.encode())).tick("a newer list")

    assert "Blues is Blue's army" in uploaded("Blues").tap("Preview").text
    red = uploaded("Reds").tap("Preview")
    assert ("Added · Reds" in red.text, red.text.count("Dropped · Reds")) == (True, 2)
    red.ask()
    laptop.campaign.agree(len(laptop.campaign))
    assert [unit.name for unit in laptop.campaign.state().roster("Reds") if not unit.gone] == ["Recruit"]


def stat_line(unit, stats):
    return {f"unit{unit}-stats0[]": list(map(str, stats.values()))}


def test_a_first_army_is_typed_in_and_amended_and_more_for_it_is_a_request(laptop):
    phone = laptop.phone("Pink").tap("Enlist an army", "Type it in").fill("The army’s name", "Pinks")
    phone.tap("Add a unit", "Add a unit")
    typed = {"unit1-name": "Guards", "unit1-model0": "Guard", "unit1-count0": "3", "unit1-cost0": "ten"}
    phone.request("Preview")(**typed, **stat_line(1, STATS))
    assert [field["name"] for field in phone.page.select("[aria-invalid]")] == ["unit1-cost0"]
    phone.request("Preview")(**{"unit1-cost0": "10"}).tap("Record it")
    assert [(unit.name, unit.kind, unit.cost) for unit in laptop.campaign.state().roster("Pinks")] == [
        ("Guards", "troop", 30)
    ]
    phone.open(f"/entry/{laptop.campaign.log()[-1].id}").tap("Amend it").fill("Cost each", 12).tap(
        "Preview", "Record it"
    )
    assert laptop.campaign.unit("Guards").cost == 36
    phone.open("/").tap("Pinks", "Add units").fill("Your list", ("a.toml", (DATA / "iron-choir.toml").read_bytes()))
    phone.tap("Preview").ask()
    assert len(laptop.campaign.state().roster("Pinks")) == 1
    laptop.campaign.agree(len(laptop.campaign))
    assert laptop.campaign.unit("Scorpion One").army == "Pinks"


def test_the_form_follows_mordheim():
    campaign = warledger.create("club.jsonl", rules="mordheim")
    phone = Laptop(campaign).phone("Red").tap("Enlist an army", "Type it in").fill("The army’s name", "Rats")
    assert "personality" not in phone.text
    typed = {"unit0-name": "Lone", "unit0-model0": "Warrior", "unit0-count0": "1", "unit0-cost0": "25"}
    phone.request("Add a unit")(**typed, **stat_line(0, HUMAN))
    phone.request("Update the form")(**{"unit1-kind": "individual"})
    typed = {"unit1-name": "Cap", "unit1-cost0": "60", "unit1-exp": "20", "unit1-traits": "Leader"}
    assert "Fill in WS" in phone.request("Preview")(**typed, **stat_line(1, HUMAN | {"WS": ""})).text
    phone.request("Preview")(**stat_line(1, HUMAN)).tap("Record it")
    assert [(unit.kind, unit.exp, unit.traits) for unit in campaign.state().units] == [
        ("troop", 0, ()),
        ("individual", 20, ("Leader",)),
    ]


def test_a_unit_from_the_catalogue_needs_no_request(laptop):
    laptop.campaign.import_catalogue([{"name": "Guard", "kind": "profile", "cost": 9, "stats": STATS}])
    red = laptop.phone("Red").tap("Reds", "Add units", "Type it in").fill("Unit", "Guards").tick("Guard")
    assert "Send the request" in red.fill("Cost each", 1).tap("Preview").text
    red.tap("Go back").fill("Cost each", "").tap("Preview", "Record it")
    assert laptop.campaign.unit("Guards").cost == 4 * 9
