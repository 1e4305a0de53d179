"""Enlisting on a phone with no JavaScript."""

import pytest

import warledger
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


def test_a_newer_list_is_previewed_unit_by_unit_and_only_for_ones_own_army(laptop):
    def uploaded(army):
        text = warledger.reports.to_toml(warledger.ArmySheet(army, units=(warledger.UnitSheet(**hero("Recruit", 20)),)))
        return laptop.phone("Red").open("/enlist").fill("Your list", ("army.toml", text.encode())).tick("a newer list")

    assert "Blues is Blue's army" in uploaded("Blues").tap("Preview").text
    red = uploaded("Reds").tap("Preview")
    assert ("Added · Reds" in red.text, red.text.count("Dropped · Reds")) == (True, 2)
    red.tap("Record it")
    assert [unit.name for unit in laptop.campaign.state().roster("Reds") if not unit.gone] == ["Recruit"]
