"""Rosters and catalogues. The small ones here are made up; players' real rosters are read if they are at hand."""

import pytest

import warledger
from kit import DATA, STATS, refused, write
from scribing import MARINE, REAL, profile, roster, selection, zipped


def enlisted(path):
    campaign = warledger.create(rules="40k")
    return campaign.enlist(path).warnings, campaign.state().units


def heads(unit):
    return sum(model.count for model in unit.models)


SQUAD = selection("Squad", "unit", 1, 25, inside=selection("Marine", "model", 10, 150, profile("Marine")))


@pytest.mark.parametrize("pack", [str, zipped])
def test_points_are_summed_and_never_multiplied(pack):
    warnings, (unit, twin) = enlisted(write("list.rosz", pack(roster(SQUAD, SQUAD))))
    assert (unit.name, twin.name, unit.cost, heads(unit), warnings) == ("Squad", "Squad (2)", 175, 10, ())
    assert (unit.stats["WS"], unit.stats["Save"], unit.stats["Unit Type"]) == (4, "3+", "Infantry")


def test_models_typed_as_upgrades_are_models():
    bikes = selection("Biker", "upgrade", 4, 100) + selection("Biker Sergeant", "upgrade", 1, 35)
    squad = selection("Bike Squad", "unit", 1, 0, profile("Biker") + profile("Biker Sergeant"), bikes)
    _, (unit,) = enlisted(write("list.ros", roster(squad)))
    assert [(model.name, model.count, model.stats["T"]) for model in unit.models] == [
        ("Biker", 4, 4),
        ("Biker Sergeant", 1, 4),
    ]
    assert unit.cost == 135


def test_a_model_with_no_profile_and_a_wrong_total_are_warned_of():
    warnings, units = enlisted(write("list.ros", roster(SQUAD, selection("Ghost", "model", 1, 20), total=480)))
    assert [unit.cost for unit in units] == [175, 20]
    assert ["Ghost" in warnings[0], "claims 480" in warnings[1]] == [True, True]


def test_the_oldest_format_keeps_its_figures_in_attributes():
    cells = "".join(f'<characteristic name="{key}" value="{value}"/>' for key, value in MARINE.items())
    cells = f"<characteristics>{cells}</characteristics>"
    profiles = f'<profiles><profile name="Lord" profileTypeName="Unit">{cells}</profile></profiles>'
    _, (unit,) = enlisted(
        write("old.ros", roster(f'<selection name="Lord" type="model" points="65.0">{profiles}</selection>'))
    )
    assert (unit.kind, unit.cost, unit.stats["LD"]) == ("individual", 65, 8)


@pytest.mark.skipif(not REAL.is_dir(), reason="players' rosters are not part of the project")
@pytest.mark.parametrize(
    ("name", "total", "points", "sizes"),
    [
        ("hh1-dark-angels.ros", 840, [175, 60, 175, 270, 160], {1, 10}),
        ("hh1-traitors.ros", 1500, [160, 175, 130, 125, 45, 170, 480, 215], set()),
        ("hh3-new-recruit.rosz", 747, [85, 175, 142, 180, 80, 85], {10, 15}),
        ("40k8-not-zipped.rosz", 1315, None, set()),
        ("40k9-bike-squad.rosz", 160, [160], {5}),
        ("40k9-total-mismatch.rosz", 65, [65], set()),
    ],
)
def test_real_rosters_give_their_figures(name, total, points, sizes):
    warnings, units = enlisted(REAL / name)
    assert sum(unit.cost for unit in units) == total
    assert [unit.cost for unit in units] == points if points else len(units) == 9
    assert sizes <= set(map(heads, units))
    assert ["claims" in one for one in warnings if "not kept" not in one] == ([True] if "mismatch" in name else [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (roster(selection("Battle size", "upgrade")).replace('"9"', '"0"'), "no units"),
        (roster(SQUAD)[:-30], "not valid XML"),
        ('<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "aaaa">]><roster name="&a;"/>', "entities"),
        ("<roster>" + "<a>" * 100 + "</a>" * 100 + "</roster>", "nested more than 64"),
        (zipped(" " * 65 * 2**20), "unpacks to more than 64 MB"),
        (zipped(roster(SQUAD))[:-40], "cannot be unpacked"),
        (b"x" * (32 * 2**20 + 1), "larger than the limit of 32 MB"),
        ("a = " + "[" * 5000 + "]" * 5000, "nested more than 64"),
        (b"\x89PNG\0\0\x81\x8d", "not text"),
        ("", "empty"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(content, cause):
    campaign = warledger.create(rules="40k")
    assert "list.rosz" in str(refused(campaign, cause, campaign.enlist, write("list.rosz", content)))


def entry(name, points, link=""):
    links = f'<infoLinks><infoLink targetId="{link}"/></infoLinks>'
    costs = f'<costs><cost name="pts" value="{points}"/></costs>'
    return f'<selectionEntry name="{name}" type="upgrade">{links}{costs}</selectionEntry>'


def test_a_catalogues_slips_are_mended_and_reported():
    line = {"CC": 14, "MW": 14, "PW": "-", "LD": 15, "AC": 4, "W": 2, "ST": 1, "MV": 3, "A": 24, "Cost": 47}
    profiles = profile("Hero", line, "Character") + profile("Gun", {"DAM": 11, "Cost": "r"}, "Weapon")
    entries = (
        entry("Character - Hero", 0, "Hero") + entry("Weapon -  Gun", 8, "Gun") + entry("Special Equipment- Sight", 7)
    )
    campaign = warledger.create()
    body = f"<sharedProfiles>{profiles}</sharedProfiles><selectionEntries>{entries}</selectionEntries>"
    receipt = campaign.import_catalogue(write("army.catz", zipped(f'<catalogue name="Imperial">{body}</catalogue>')))
    found = {item.name: (item.kind, item.cost) for item in campaign.state().catalogue}
    assert found == {
        "Lucky Fate": ("hsa", 10),
        "Hero": ("profile", 47),
        "Gun": ("weapon", 8),
        "Sight": ("equipment", 7),
    }
    assert ["profile 47" in receipt.warnings[0], '"r"' in receipt.warnings[1]] == [True, True]


def test_a_unit_from_the_catalogue_is_priced_by_it():
    campaign = warledger.create()
    campaign.import_catalogue(DATA / "imperial-profiles.csv")
    campaign.import_catalogue(write("items.toml", '[[weapon]]\nname = "Invader"\ncost = 8\n'))
    model = {"name": "Regular Trooper", "count": 5, "weapons": ["invader"]}
    campaign.enlist({"name": "Regulars", "unit": [{"name": "Line", "model": [model]}]})
    assert (campaign.unit("Line").cost, campaign.unit("Line").stats["LD"]) == (5 * (11 + 8), 13)


@pytest.mark.parametrize(("batch", "models"), [(("6 Snufflers", "unit", 1), 6), (("5 Riders", "model", 3), 15)])
def test_models_sold_by_the_batch_are_counted(batch, models):
    squad = selection("Riders", "unit", 1, 0, profile("Rider"), selection(*batch, points=300))
    warnings, (unit,) = enlisted(write("list.ros", roster(squad)))
    assert (heads(unit), unit.cost, warnings) == (models, 300, ())


GUN = profile("Gun", {"Range": 24}, "Weapon")
LEADER = profile("Sergeant", MARINE | {"A": 2})


@pytest.mark.parametrize(
    ("unit", "doubt"),
    [
        (
            selection("Lord", "model", 1, 90, profile("Lord"), selection("Wolf", "upgrade", 1, 9, profile("Wolf"))),
            "mount",
        ),
        (selection("Mob", "unit", 1, 0, profile("Boy"), selection("Gunners", "upgrade", 10, 70, GUN)), "may be models"),
        (
            selection(
                "Team",
                "unit",
                1,
                9,
                profile("Man"),
                selection("Boss", "upgrade", inside=selection("Gun", "upgrade", profiles=GUN)),
            ),
            "may be a model",
        ),
        (
            selection("Squad", "unit", 1, 0, LEADER + profile("Marine"), selection("Gunner", "model", 2, 9)),
            "no profile by",
        ),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_doubt_about_models_or_points_is_never_silent(unit, doubt):
    assert doubt in str(enlisted(write("list.ros", roster(unit)))[0])


def test_a_warzone_rosters_special_equipment_is_kept():
    gear = selection("Special Equipment - Helmet", "upgrade", 1, 4)
    campaign = warledger.create()
    campaign.enlist(write("list.ros", roster(selection("Captain", "model", 1, 30, profile("Captain", STATS), gear))))
    assert (campaign.unit("Captain").equipment, campaign.unit("Captain").cost) == (("Helmet",), 34)
