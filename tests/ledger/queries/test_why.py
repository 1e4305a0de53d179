import datetime as dt

import msgspec
import pytest

import warledger
import warledger_demo
from kit import REF, campaign_of, fight, hero, refused, report, squad, stats


@pytest.mark.parametrize(
    ("after", "name", "exp", "standing", "figures", "cost"),
    [
        (1, "Third Squad", 5, "Standard", (12, 12, 14, 24), 140),
        (2, "Third Squad", 6, "Experienced", (13, 13, 15, 24), 140),
        ("choice", "Third Squad", 11, "Veterans", (13, 13, 15, 26), 140),
        (4, "Third Squad", 14, "Veterans", (13, 13, 15, 26), 140),
        (5, "Third Squad", 18, "Champions", (14, 14, 16, 26), 140),
        ("promotion", "Grim", 2, 0, (14, 14, 16, 26), 33),
        (6, "Grim", 4, 1, (14, 14, 16, 26), 40),
        ("mw", "Grim", 1, 1, (14, 15, 16, 26), 40),
        (7, "Grim", 3, 2, (14, 15, 16, 26), 47),
        (7, "Captain Voß", 4, 0, (14, 14, 15, 24), 42),
        ("fate", "Scorpion One", 1, 1, (16, 12, 15, 26), 54),
        ("fate", "Line Alpha", 10, "Experienced", (12, 14, 16, 26), 150),
    ],
)
def test_the_seven_battles(club, after, name, exp, standing, figures, cost):
    for unit in (club.unit(name, at=REF[after]), club.unit(name, as_known=REF[after])):
        assert (unit.exp, unit.rank or unit.deaths, stats(unit), unit.cost) == (exp, standing, figures, cost)


def test_why_follows_a_survivor_back_into_its_troop(club):
    assert [(s.ref, s.change, s.value, s.rule, s.battle) for s in club.why("Grim", "cost")] == [
        (2, 26, 26, "cost.frozen", None),
        (10, 7, 33, "troop.lone-survivor", None),
        (11, 7, 40, "cost.death", "Cistern"),
        (13, 7, 47, "cost.death", "Last Gate"),
    ]
    assert [(s.value, s.rule) for s in club.why("grim", "mw")] == [
        (12, "enlisted"),
        (13, "troop.rank"),
        (14, "troop.rank"),
        (15, "buy.stat"),
    ]


def test_a_battle_keeps_its_lists_as_they_were_fielded(club):
    grim = club.state().battle("Cistern").units[0]
    assert (grim.unit.cost, grim.unit.stats["MW"], grim.wounds, grim.exp, grim.killed) == (33, 14, 1, 2, True)


def test_a_date_means_the_end_of_that_day(club):
    assert [club.unit("Third Squad", at=day).exp for day in ("2026-03-06", "2026-03-07", dt.date(2026, 3, 21))] == [
        0,
        5,
        11,
    ]
    assert club.unit("Third Squad", at="2026-03-21").abilities == ("Stealth",)


def test_the_to_do_list_at_each_point(club):
    kinds = {after: [task.kind for task in club.todo(at=REF[after])] for after in (3, "choice", 5, "promotion")}
    assert kinds == {3: ["choice", "choice"], "choice": [], 5: ["survivor"], "promotion": []}


def test_the_difference_between_two_points(club):
    changes = warledger.diff(club.state(REF[6]), club.state(REF["mw"]))
    assert [str(change) for change in changes] == ["Grim: Exp 4 → 1", "Grim: MW 14 → 15"]


def test_the_career_goes_battle_by_battle(club):
    assert [(m.label, m.exp, m.cost) for m in club.career("Grim")] == [
        ("Promoted", 2, 33),
        ("Cistern", 4, 40),
        ("Last Gate", 3, 47),
    ]


def test_the_log_can_be_filtered(club):
    assert club.refs(unit="Grim") == (10, 11, 12, 13)
    assert club.refs(kind="purchase", army="Iron Choir") == (14,)
    assert club.refs(battle="salt flats") == (6,)
    assert club.refs(text="VOSS") == (2, 13)


def test_a_preview_is_the_same_receipt_and_writes_nothing(club):
    before = club.path.read_bytes()
    preview = club.spend("Grim", "LD", dry_run=True)
    assert (club.path.read_bytes(), club.unit("Grim").exp, preview.recorded) == (before, 3, False)
    assert club.spend("Grim", "LD") == msgspec.structs.replace(preview, recorded=True)


def test_what_is_returned_is_immutable_and_can_be_encoded(club):
    state = club.state()
    answers = state, club.why("Grim", "exp"), club.log(), club.todo(), club.muster("Iron Choir"), club.offers("Grim")
    assert msgspec.json.decode(msgspec.json.encode(answers))[0]["units"][0]["name"] == "Third Squad"
    with pytest.raises(AttributeError):
        state.unit("Grim").exp = 99
    with pytest.raises(TypeError):
        state.unit("Grim").stats["CC"] = 99
    with pytest.raises(TypeError):
        state.rules.troop.cap["CC"] = 99


def test_events_are_those_that_count_in_the_order_of_play(club):
    club.undo(REF["mw"])
    assert [
        (ref, event.bought.name) for ref, event in club.events() if isinstance(event, warledger.events.ExpSpent)
    ] == [(14, "Lucky Fate")]


def test_two_units_of_one_name_are_told_apart_by_army():
    campaign = campaign_of(hero("Foe", cost=10))
    refused(campaign, '"Reds/Foe"', campaign.unit, "foe")
    fight(campaign, "reds / foe")
    assert (campaign.unit("Reds/Foe").exp, campaign.unit("Blues/Foe").exp) == (1, 0)


def test_everything_can_be_renamed_and_an_army_can_change_hands():
    campaign = campaign_of(squad())
    campaign.battle(report(campaign, "Squad", winner="Reds", name="First"))
    campaign.rename("Trooper", "Private", kind="model", unit="Squad")
    for kind, old in (("unit", "Squad"), ("army", "Reds"), ("player", "Red"), ("battle", "First")):
        campaign.rename(old, f"New {kind}", kind=kind)
    campaign.hand_over("New army", "Heir")
    state = campaign.state()
    assert (state.unit("New unit").models[0].name, state.army("New army").player) == ("Private", "Heir")
    assert campaign.why("New unit", "exp")[-1].battle == "New battle"
    assert {row.name: row.won for row in warledger.standings(state).players} == {"New player": 1, "Blue": 0, "Heir": 0}


def test_guests_and_a_bare_result():
    campaign = campaign_of(hero())
    campaign.battle({"date": "2026-01-01", "guests": ["Visitors"], "winners": ["Reds"], "unit": [{"name": "Hero"}]})
    campaign.battle({"date": "2026-01-02", "armies": ["Reds", "Blues"], "winners": ["Blues"]})
    assert [battle.result for battle in campaign.state().battles] == ["Reds beat Visitors", "Blues beat Reds"]
    assert campaign.unit("Hero").exp == 2


def test_a_retired_unit_cannot_be_fielded_and_is_left_out_of_the_muster():
    campaign = campaign_of(hero(), squad())
    campaign.retire("Hero")
    refused(campaign, "retired", fight, campaign, "Hero")
    assert campaign.muster("Reds").cost == 140


def test_the_demo_has_something_of_everything():
    demo = warledger_demo.build()
    state = demo.state()
    assert (len(state.armies), len(state.battles), state.conflicts) == (5, 21, ())
    assert {unit.rank for unit in state.units} == {None, "Standard", "Experienced", "Veterans", "Champions", "Legends"}
    assert {task.kind for task in demo.todo()} == {"choice", "survivor"}
    assert state.unit("Grim").deaths == 2
    assert demo.undo().summary.endswith("Captain Voß bought +1 CC")


def test_each_tally_that_a_sheet_shows_has_a_trail(club):
    """Third Squad inflicted 3, 0, 3, 2 and 2 wounds in its five battles."""
    wounds = club.why("Third Squad", "wounds")
    assert [(step.change, step.value) for step in wounds] == [(0, 0), (3, 3), (3, 6), (2, 8), (2, 10)]
    assert (wounds[1].ref, wounds[1].text, wounds[1].rule) == (REF[1], "Inflicted at Pump Station", "exp.wound")
    assert club.why("Third Squad", "wounds inflicted") == wounds
    assert [club.why("Third Squad", name)[-1].value for name in ("battles", "models lost", "casualties")] == [5, 12, 12]
    assert [club.why("Third Squad", name)[-1].value for name in ("W", "Wounds")] == [1, 1]
    assert club.why("Third Squad", "wounds", at=REF[3])[-1].value == 6
    assert [step.value for step in club.why("Grim", "battles")] == [0, 1, 2]


def test_so_do_its_status_weapons_and_shield(club):
    club.equip("Scorpion One", weapons=["Knife=1"], shield=3, waive="Agreed")
    statuses = [(step.ref, step.value) for step in club.why("Third Squad", "status")]
    assert statuses == [(REF["ash"], "active"), (REF[5], "lone survivor"), (REF["promotion"], "promoted")]
    assert [step.value for step in club.why("Scorpion One", "weapons")] == ["Sword, Sidearm", "Sword, Sidearm, Knife"]
    assert [(step.change, step.value) for step in club.why("Scorpion One", "shield")] == [(2, 2), (1, 3)]
