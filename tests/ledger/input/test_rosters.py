"""Who is a model and who carries what, in rosters of every version."""

import json
import random
from collections import Counter

import pytest

import warledger
from kit import STATS, refused, write
from scribing import GUN, LISTS, MARINE, REAL, model, profile, roster, selection, unit, weapon, zipped
from warledger import Fix, actions
from warledger._input import files
from warledger._input.battlescribe.elements import parse_document, points_text, tidy, unprefixed


def previewed(source, **more):
    source = write("list.ros", source) if isinstance(source, str) else source
    return warledger.create(rules="40k").preview(actions.Enlist(source, **more))


def army(source, **more):
    """Each unit's points, and each kind of model's count and weapons."""
    return {
        one.name: (one.cost, {kind.name: (kind.count, *kind.weapons) for kind in one.models})
        for one in previewed(source, **more).state.units
    }


WARDENS = {"Wardens": (60, {"Warden": (5, "Long rifle")})}
SAMPLES = {
    "version-1.14.ros": WARDENS,
    "version-1.15.ros": WARDENS,
    "squad-weapons.ros": WARDENS | {"Marshal": (65, {"Marshal": (1, "Sabre")})},
    "weapon-numbers.ros": {
        "Strider": (100, {"Strider": (1, "Beam cannon", "Beam cannon", "Beam cannon")}),
        "Pickets": (50, {"Picket": (4, "Carbine"), "Picket with Torch": (1, "Torch")}),
    },
    "wargear-as-model.ros": {
        "Baron on Ironhound": (150, {"Baron on Ironhound": (1, "Lance", "Fangs")}),
        "Marsh Ogre": (80, {"Marsh Ogre": (1, "Club")}),
        "Seer": (60, {"Seer": (1, "Staff")}),
    },
    "weapon-as-model.ros": {"Slingers": (90, {"Slingers": (3, "Slingers")})},
    "batch.ros": {"Crypt Prowlers": (200, {"Crypt Prowlers": (3, "Glaive")})},
    "notes.ros": {"Pip": (40, {"Pip": (1,)})},
    "new-recruit.json": {"Wardens": (50, {"Warden": (5,)})},
}
MOUNT = selection("Warhorse", "upgrade", 1, 12, profile("Warhorse"), weapon("Hooves"))
TRACK = "".join(profile(f"Tank {n}", {"Remaining W": n, "BS": 3, "W": n}, "Wound Track") for n in (1, 2))
BRACKETS = profile("Tank (1-2 left)", MARINE | {"W": "N/A"}) + profile("Tank (3-9 left)", MARINE | {"W": 9})
SQUAD = unit("Squad", model("Trooper", 5))
CASES = {
    "a mount with a profile": (model("Knight", inside=MOUNT), {"Knight": (22, {"Knight": (1, "Hooves")})}),
    "a damage table": (
        model("Tank", inside=selection("Tank", "upgrade", profiles=TRACK)),
        {"Tank": (10, {"Tank": (1,)})},
    ),
    "an option that changes the profile": (
        model("Captain", inside=selection("Jump Pack", "upgrade", 1, 25, profile("Captain (Jump Pack)"))),
        {"Captain": (35, {"Captain": (1,)})},
    ),
    "a drone is a model": (
        model("Commander", inside=selection("Gun Drone", "model", 2, 20, profile("Gun Drone"), weapon("Carbine", 2))),
        {"Commander": (30, {"Commander": (1,), "Gun Drone": (2, "Carbine")})},
    ),
    "so is one whose profile its master holds": (
        selection(
            "Smith", "model", 1, 50, profile("Smith") + profile("Servitor"), selection("Servitor", "upgrade", 2, 20)
        ),
        {"Smith": (70, {"Smith": (1,), "Servitor": (2,)})},
    ),
    "a choice of size is no batch": (
        unit(
            "Squad", selection("1 Leader and 4 Troopers", "upgrade", inside=model("Leader") + model("Trooper", 4))
        ).replace("<profiles>", "<profiles>" + profile("Trooper"), 1),
        {"Squad": (50, {"Leader": (1,), "Trooper": (4,)})},
    ),
    "a bike's gun": (
        model("Lord", inside=selection("Bike", "upgrade", 1, 20, profile("Twin bolter", GUN, "Weapon"))),
        {"Lord": (30, {"Lord": (1, "Twin bolter")})},
    ),
    "a free flamer is one flamer": (
        unit("Squad", model("Trooper", 5), weapon("Flamer"), weapon("Lasgun")),
        {"Squad": (50, {"Trooper": (4, "Lasgun"), "Trooper with Flamer": (1, "Flamer", "Lasgun")})},
    ),
    "a unit's profile of a weapon that only one has": (
        selection(
            "Squad",
            "unit",
            1,
            0,
            profile("Lascannon", GUN, "Weapon"),
            model("A", 2) + model("B", inside=selection("Lascannon", "upgrade")),
        ),
        {"Squad": (30, {"A": (2,), "B": (1, "Lascannon")})},
    ),
    "a weapon with another built in": (
        model("Walker", inside=selection("Close Combat Weapon", "upgrade", inside=weapon("Storm bolter"))),
        {"Walker": (10, {"Walker": (1, "Close Combat Weapon", "Storm bolter")})},
    ),
    "a banner is not": (
        selection("Herald", "unit", 1, 50, profile("Herald of Ash"), selection("Banner of Ash", "upgrade", 1, 5)),
        {"Herald": (55, {"Herald": (1,)})},
    ),
    "two alike in one selection": (
        unit("Squad", model("Trooper", 10), weapon("Rifle", 10, 10), number=2),
        dict.fromkeys(("Squad", "Squad (2)"), (55, {"Trooper": (5, "Rifle")})),
    ),
    "a platoon": (
        unit("Platoon", SQUAD, SQUAD, points=5),
        {"Squad": (55, {"Trooper": (5,)}), "Squad (2)": (50, {"Trooper": (5,)})},
    ),
    "free units": (
        model("Servant", points=0) + unit("Pod") + selection("Battle Size", "unit") + model("Lord"),
        {"Servant": (0, {"Servant": (1,)}), "Pod": (0, {"Pod": (1,)}), "Lord": (10, {"Lord": (1,)})},
    ),
    "two special weapons": (
        unit("Squad", model("Trooper", 6, inside=weapon("Rifle", 2) + weapon("Flamer", 2) + weapon("Melta", 2))),
        {
            "Squad": (
                60,
                {"Trooper": (2, "Rifle"), "Trooper with Flamer": (2, "Flamer"), "Trooper with Melta": (2, "Melta")},
            )
        },
    ),
    "a pair of weapons stays together": (
        unit("Squad", model("Trooper", 5, inside=weapon("Pistol", 4) + weapon("Sword", 4) + weapon("Flamer", 1, 5))),
        {"Squad": (55, {"Trooper": (4, "Pistol", "Sword"), "Trooper with Flamer": (1, "Flamer")})},
    ),
    "the leader has his own": (
        unit("Squad", model("Leader", inside=weapon("Sabre")), model("Trooper", 4), weapon("Rifle", 4)),
        {"Squad": (50, {"Leader": (1, "Sabre"), "Trooper": (4, "Rifle")})},
    ),
    "a transport has none of the squad's": (
        unit(
            "Squad",
            model("Trooper", 3),
            weapon("Rifles"),
            selection("APC", "upgrade", 1, 5, profile("APC", kind="Vehicle")),
        ),
        {"Squad": (35, {"Trooper": (3, "Rifles"), "APC": (1,)})},
    ),
    "weapons that are only profiles": (
        selection("Squad", "unit", 1, 0, profile("Lasgun", GUN, "Weapon"), model("Trooper", 3)),
        {"Squad": (30, {"Trooper": (3, "Lasgun")})},
    ),
    "one that is not taken": (model("Lord", inside=weapon("Axe", 0)), {"Lord": (10, {"Lord": (1,)})}),
    "a name that looks priced": (model("Lord", inside=weapon("Gun=3")), {"Lord": (10, {"Lord": (1, "Gun=3")})}),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_gives_its_army(name):
    assert army(LISTS / name) == SAMPLES[name]


@pytest.mark.parametrize("name", CASES)
def test_each_shape_of_selection_gives_its_army(name):
    assert army(roster(CASES[name][0])) == CASES[name][1]


def test_of_a_vehicles_brackets_the_unharmed_one_is_taken():
    (tank,) = previewed(roster(selection("Tank", "model", 1, 90, BRACKETS))).state.units
    assert tank.stats["W"] == 9


def test_json_and_xml_give_the_same_however_they_are_saved():
    document = (LISTS / "new-recruit.json").read_text()
    for data in (
        document.encode("utf-8-sig"),
        document.encode("utf-16"),
        json.dumps(json.loads(document), indent=2).encode(),
    ):
        assert army(write("list.txt", data)) == SAMPLES["new-recruit.json"]
    text = (LISTS / "version-1.15.ros").read_text()
    for data in (text.replace("\n", "\r\n").encode("utf-16"), zipped(text)):
        assert army(write("list.ros", data)) == WARDENS


EVERY_ROSTER = {
    **{name: (LISTS / name).read_bytes() for name in SAMPLES},
    **{name: roster(case).encode() for name, (case, _) in CASES.items()},
    **{path.name: path.read_bytes() for path in REAL.glob("*.ros*") if "empty" not in path.name},
}


@pytest.mark.parametrize("name", EVERY_ROSTER)
def test_all_that_counts_is_in_the_army_or_in_a_warning(name):
    assert len(accounted_for(EVERY_ROSTER[name]).receipt.warnings) <= 3


NAMES = (
    "Squad",
    "Trooper",
    "3 Troopers",
    "Sergeant",
    "Horse",
    "Rifle",
    "Rifles",
    "Wargear",
    "Lord on Horse",
    "Damage Chart",
)
PROFILES = ("", "", profile("Trooper"), profile("Sergeant") + profile("Trooper"), profile("Horse"), TRACK)


def made_up(dice, depth):
    """A selection with no regard for sense. Each weapon has a name of its own, to be looked for."""
    if dice.random() < 0.3:
        return weapon(f"Gun {dice.randrange(10**6)}", dice.choice([1, 1, 2, 5]), dice.choice([0, 5]))
    inside = "".join(made_up(dice, depth - 1) for _ in range(dice.randrange(4) if depth else 0))
    kind, number = dice.choice(["unit", "model", "upgrade"]), dice.choice([1, 1, 1, 2, 4])
    return selection(dice.choice(NAMES), kind, number, dice.choice([0, 0, 7, 30]), dice.choice(PROFILES), inside)


def test_all_that_counts_in_a_random_roster_is_in_the_army_or_in_a_warning():
    dice = random.Random(1)
    for _ in range(300):
        accounted_for(roster(model("Lord"), unit("Host", made_up(dice, 3), made_up(dice, 2), points=1)).encode())


def accounted_for(data):
    """Every weapon and all that is paid for. Settings, headings and damage tables are free, and are left out."""
    preview = previewed(warledger.File("list.ros", data))
    units, root = preview.state.units, parse_document(*files.read(warledger.File("list.ros", data)))
    models = [kind for one in units for kind in one.models]
    carried = Counter(item for kind in models for item in (*kind.weapons, *kind.equipment) * kind.count)
    named = "\n".join([*(one.name for one in (*units, *models)), *preview.receipt.warnings])
    for element in (element for element in root.iter("selection") if element.get("number") != "0"):
        called = tidy(element.get("customName")) or unprefixed(element.get("name"))[0]
        is_a_weapon = any("Weapon" in one.get("typeName", "") for one in element.iterfind("profiles/profile"))
        if is_a_weapon and element.get("type") == "upgrade":
            assert carried[called] >= int(element.get("number")), called
        elif element.find("selections/selection") is None and float(points_text(element) or 0):
            assert called in carried or called.lstrip("0123456789 ") in named, called
    assert sum(one.cost for one in units) == sum(float(points_text(one) or 0) for one in root.iter("selection"))
    return preview


def noted(element, note):
    return element.replace("<profiles>", f"<customNotes>{note}</customNotes><profiles>", 1)


def test_notes_are_kept_on_the_unit_and_the_army():
    squad = noted(unit("Squad", noted(model("Leader"), "Limps"), model("Trooper", 4)), "Held the ford.\nTwice.")
    state = previewed(roster(squad).replace("<forces>", "<customNotes>For the league</customNotes><forces>")).state
    assert (state.units[0].note, state.armies[0].note) == ("Held the ford.\nTwice.\nLeader: Limps", "For the league")
    assert "Leader: Limps" in warledger.reports.cards(state)


def test_wargear_needs_no_newer_format_where_it_takes_no_slot():
    campaign = warledger.create("club.jsonl", rules="40k")
    campaign.enlist(write("list.ros", roster(model("Lord", inside=selection("Drone bay", "upgrade", 2, 10)))))
    assert campaign.unit("Lord").models[0].equipment == ("Drone bay", "Drone bay")


def test_under_warzone_only_special_equipment_takes_a_slot():
    names = ("Equipment - Spike", "Cloak", "Boots", "Hat", "Special Equipment - Scanner")
    chief = selection("Chief", "model", 1, 40, profile("Chief", STATS), "".join(selection(n, "upgrade") for n in names))
    campaign = warledger.create()
    campaign.enlist(write("list.ros", roster(chief)))
    assert (len(campaign.unit("Chief").equipment), campaign.unit("Chief").special_equipment) == (5, ("Scanner",))
    again = warledger.create()
    again.enlist(campaign.army_sheet("Host"))
    assert again.unit("Chief").special_equipment == ("Scanner",)


def test_a_preview_puts_each_warning_beside_its_unit():
    guessed = unit("Squad", model("Leader"), model("Trooper", 4), weapon("Flamer", 1, 5))
    preview = previewed(roster(selection("Battle Size", "upgrade"), weapon("Spare gun"), model("Lord"), guessed))
    assert [(one.name, one.change, len(one.doubts)) for one in preview.units] == [
        ("Lord", "added", 0),
        ("Squad", "added", 1),
    ]
    assert "Flamer to 1 × Trooper" in preview.units[1].doubts[0]
    assert ["Spare gun" in warning for warning in preview.warnings] == [True]


def test_fixes_are_made_in_turn_and_a_rosters_points_stay():
    lord = model("Lord", points=90, inside=selection("Wolf", "upgrade", 1, 9, profile("Wolf")))
    fixes = [
        Fix("Lord", "Wolf", count=0),
        Fix("Lord", name="Old Grey", kind="personality"),
        Fix("Squad", "Trooper", "Boy", 8),
    ]
    assert army(roster(lord, SQUAD), fixes=fixes) == {"Old Grey": (99, {"Lord": (1,)}), "Squad": (50, {"Boy": (8,)})}
    assert previewed(roster(lord, SQUAD), fixes=fixes).state.unit("Old Grey").kind == "personality"


def test_a_count_that_is_fixed_in_a_sheet_keeps_the_cost_of_each():
    sheet = write("army.csv", "Unit,Count,Cost,WS\nSquad,1,10,3\n")
    assert army(sheet, fixes=[{"unit": "squad", "count": 4}]) == {"Squad": (40, {"Squad": (4,)})}


@pytest.mark.parametrize(
    ("fix", "cause"),
    [(Fix("Sqad"), 'Did you mean "Squad"'), (Fix("Squad", "Boy"), "Trooper"), (Fix("Squad", count=0), "no models")],
)
def test_a_fix_that_fits_nothing_is_refused(fix, cause):
    campaign = warledger.create(rules="40k")
    refused(campaign, cause, campaign.enlist, write("list.ros", roster(SQUAD)), fixes=[fix])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (roster(model("Lord", 1001)), "the limit is 1,000"),
        (roster(*[model("Mob", 999)] * 11), "limit of 10,000 models"),
        (roster(model("Lord", inside=weapon("Gun", 101))), "limit of 100 weapons"),
        (roster(*["<selection/>"] * 20_001), "limit of 20,000 selections"),
        ('{"roster": {"forces": [' + "[" * 200 + "]" * 200 + "]}}", "nested more than 64"),
        ('{"roster": {"name": "Host"', "not valid JSON"),
        ('{"roster": ' + "[" * (files.MOST_ELEMENTS + 1), "limit of 1,000,000"),
        ('{"catalogue": {}}', "Import it as a catalogue"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_roster_past_a_limit_is_refused_by_name(content, cause):
    campaign = warledger.create(rules="40k")
    assert "list.ros" in str(refused(campaign, cause, campaign.enlist, write("list.ros", content)))
