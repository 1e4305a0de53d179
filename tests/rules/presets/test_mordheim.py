"""The preset `mordheim`, row by row against the figures that it was written from."""

import msgspec
import pytest

import corpus
import warledger
import warledger_demo
from games import HUMAN, due, group, out_of_action, play, warband, warrior
from kit import refused, write
from warledger_rules import items
from warledger_rules.compiler import game_of

D66 = [tens * 10 + ones for tens in range(1, 7) for ones in range(1, 7)]


def moved(unit):
    return {stat: value - HUMAN[stat] for stat, value in unit.stats.items() if value != HUMAN[stat]}


def injured(*dice, picks=(), **hero):
    campaign = warband(warrior("Hero", weapons=["Sword"], equipment=["Rope"], **hero))
    play(campaign, out_of_action("Hero"))
    campaign.roll("Hero", "injury", *dice, picks=picks)
    return campaign


def test_a_warband_begins_with_500_gold_and_is_rated_5_a_warrior_or_20_for_a_large_one_plus_exp():
    campaign = warband(warrior("Hero", 60, exp=20), warrior("Ogre", 80, traits=["Large"]), group("Men", exp=1))
    army = campaign.army("Reds")
    assert (army.counters, army.rating) == ({"gold": 500 - 60 - 80 - 75, "wyrdstone": 0}, 25 + 20 + 3 * 6)


def test_exp_is_for_living_through_it_for_the_winning_leader_and_for_a_heros_enemies():
    campaign = warband(warrior("Leader", traits=["Leader"]), warrior("Hero"), warrior("Late"), group("Men"))
    lines = [{"name": "Hero", "wounds": 2}, {"name": "Men", "wounds": 2}, {"name": "Mob", "lost": 4}]
    play(campaign, "Leader", out_of_action("Late"), *lines, winner="Reds")
    campaign.roll("Late", "injury", 11)
    assert [unit.exp for unit in campaign.state().roster("Reds")] == [2, 3, 0, 1]


@pytest.mark.parametrize(
    ("gap", "extra"), [(50, 0), (51, 1), (75, 1), (76, 2), (100, 2), (101, 3), (150, 3), (151, 4), (300, 4), (301, 5)]
)
def test_underdogs(gap, extra):
    """Blues are rated 50, and Reds 5 and their hero's Exp."""
    campaign = warband(warrior("Hero", exp=gap + 45))
    play(campaign, "Hero", "Foe", "Mob")
    assert [line.exp for line in campaign.state().battles[0].units] == [1, 1 + extra, 1 + extra]


@pytest.mark.parametrize(
    ("unit", "totals"),
    [
        (warrior("It"), [2, 4, 6, 8, 11, 14, 17, 20, 24, 28, 32, 36, 41, 46, 51, 57, 63, 69, 76, 83, 90]),
        (group("It"), [2, 5, 9, 14]),
    ],
)
def test_the_totals_at_which_a_hero_and_a_group_advance(unit, totals):
    campaign = warband(unit)
    campaign.gain("It", "exp", 200)
    assert [int(task.text.split()[-2]) for task in campaign.todo()] == totals


@pytest.mark.parametrize(
    ("unit", "dice", "picks", "stats", "traits"),
    [
        *((warrior("It"), [number], ["Dodge"], {}, ("Skill: Dodge",)) for number in (2, 3, 4, 5, 10, 11, 12)),
        *((unit, [7], [stat], {stat: 1}, ()) for stat in ("WS", "BS") for unit in (warrior("It"), group("It"))),
        *(
            (warrior("It"), [number, die], [], {pair[die > 3]: 1}, ())
            for number, pair in ((6, ("S", "A")), (8, ("I", "Ld")), (9, ("W", "T")))
            for die in (1, 3, 4, 6)
        ),
        *(
            (group("It"), [number], [], {stat: 1}, ())
            for number, stat in ((2, "I"), (4, "I"), (5, "S"), (8, "A"), (9, "Ld"))
        ),
        (group("It"), [6], ["BS"], {"BS": 1}, ()),
    ],
)
def test_the_advance_tables(unit, dice, picks, stats, traits):
    campaign = warband(unit)
    campaign.gain("It", "exp", 2)
    campaign.roll("It", "advance", *dice, picks=picks)
    assert (moved(campaign.unit("It")), campaign.unit("It").traits) == (stats, traits)


def test_a_humans_most_and_a_groups():
    stats = warledger.create(rules="mordheim").state().rules.stats
    assert [about.most for about in stats.values()] == [4, 6, 6, 4, 4, 3, 6, 4, 9]
    campaign = warband(group("Men"))
    campaign.gain("Men", "exp", 5)
    campaign.roll("Men", "advance", 2)
    campaign.roll("Men", "advance", 3, 8)
    assert moved(campaign.unit("Men")) == {"I": 1, "A": 1}


@pytest.mark.parametrize(
    ("stats", "dice", "picks", "gain"),
    [
        ({"S": 4}, (6, 1), (), "A"),
        ({"Ld": 9}, (8, 6), (), "I"),
        ({"W": 3, "T": 4}, (9, 1, 6, 1), (), "S"),
        ({"WS": 6}, (7,), ("BS",), "BS"),
        ({"WS": 6, "BS": 6}, (7, 8, 1), (), "I"),
    ],
)
def test_a_stat_at_its_most_gives_way_to_the_other_and_then_to_another_roll(stats, dice, picks, gain):
    campaign = warband(warrior("Hero", stats=stats))
    campaign.gain("Hero", "exp", 2)
    campaign.roll("Hero", "advance", *dice, picks=picks)
    assert campaign.unit("Hero").stats == HUMAN | stats | {gain: HUMAN[gain] + 1}


@pytest.mark.parametrize("number", [10, 12])
def test_one_of_a_group_becomes_a_hero_with_its_exp_and_stats_up_to_six_heroes(number):
    campaign = warband(group("Men"), *(warrior(f"Hero {n}") for n in range(5)))
    refused(campaign, "no roll lets", campaign.promote, "Men")
    campaign.gain("Men", "exp", 9)
    for dice in ([5], [number], [number, 9]):  # The second would be a seventh hero, so it is rolled again.
        campaign.roll("Men", "advance", *dice)
    campaign.promote("Men", name="Lad")
    lad, men = campaign.unit("Lad"), campaign.unit("Men")
    assert (lad.kind, lad.exp, moved(lad), lad.cost, men.strength, men.cost) == (
        "individual",
        9,
        {"S": 1, "Ld": 1},
        25,
        2,
        50,
    )
    assert (due(campaign), campaign.army("Reds").rating) == (
        [("Men", "group-advance"), ("Lad", "advance")],
        25 + 3 * 14,
    )
    for dice in ([number], [5, number]):
        refused(campaign, "which is rolled again here", campaign.roll, "Men", "group-advance", *dice)
    campaign.roll("Men", "group-advance", 8)
    campaign.roll("Lad", "advance", 8, 1)
    assert [moved(campaign.unit(name)).keys() - {"S", "Ld"} for name in ("Men", "Lad")] == [{"A"}, {"I"}]
    refused(campaign, "the most is 6", campaign.enlist, {"name": "Reds", "unit": [warrior("Seventh")]})
    campaign.gain("Lad", "exp", 2)
    assert due(campaign) == [("Lad", "advance")]


@pytest.mark.parametrize("die", range(1, 7))
def test_a_henchman_out_of_action_dies_on_a_1_or_a_2(die):
    campaign = warband(group("Men"))
    play(campaign, {"name": "Men", "lost": 1})
    campaign.roll("Men", "casualty", die)
    assert campaign.unit("Men").strength == (2 if die <= 2 else 3)


@pytest.mark.parametrize(
    ("dice", "stats", "traits", "misses"),
    [
        ([22], {"M": -1}, ["Leg wound"], 0),
        ([23, 1], {}, ["Lost arm"], 0),
        *(([first, die], {}, [], 1) for first in (23, 25) for die in (2, 6)),
        ([24, 3], {}, ["Stupidity"], 0),
        ([24, 4], {}, ["Frenzy"], 0),
        ([25, 1], {}, ["Cannot run"], 0),
        ([26], {"T": -1}, ["Chest wound"], 0),
        ([31], {"BS": -1}, ["One eye"], 0),
        ([32], {}, ["Old wound"], 0),
        ([33], {"I": -1}, ["Nerves"], 0),
        ([34], {"WS": -1}, ["Hand injury"], 0),
        ([35, 3], {}, [], 3),
        *(([number], {}, [], 0) for number in D66 if 41 <= number <= 55),
        *(([number], {}, ["Hardened"], 0) for number in (62, 63)),
        ([64], {}, ["Scarred"], 0),
        ([16, 3, 22, 22, 35, 2], {"M": -2}, ["Leg wound", "Leg wound"], 2),
        ([21, 1, 44], {}, [], 0),
    ],
)
def test_the_injuries_that_a_hero_lives_with(dice, stats, traits, misses):
    hero = injured(*dice).unit("Hero")
    assert (hero.status, moved(hero), list(hero.traits), hero.misses, hero.exp) == ("active", stats, traits, misses, 1)


@pytest.mark.parametrize("number", range(11, 16))
def test_a_dead_heros_equipment_is_lost_with_him(number):
    campaign = injured(number)
    assert (campaign.unit("Hero").status, campaign.army("Reds").rating) == ("dead", 0)
    refused(campaign, "lost with the dead", campaign.move, "Hero", "Reds", item="Sword=10")


@pytest.mark.parametrize("number", [11, 16, 61])
def test_more_rolls_are_made_again_on_dead_captured_or_more_rolls(number):
    with pytest.raises(warledger.InputError, match="rolled again"):
        injured(16, 1, number)


def test_a_second_eye_retires_a_hero():
    assert injured(31, traits=["One eye"]).unit("Hero").status == "retired"


def test_a_robbed_hero_loses_all_equipment_and_what_was_paid_for_it():
    campaign = warband(warrior("Hero", weapons=["Club"]))
    campaign.equip("Hero", weapons=["Sword=10"], equipment=["Rope=5"])
    play(campaign, out_of_action("Hero"))
    campaign.roll("Hero", "injury", 36)
    hero = campaign.unit("Hero")
    assert (hero.models[0].weapons, hero.equipment, hero.cost, campaign.army("Reds").counters["gold"]) == (
        (),
        (),
        30,
        455,
    )


def test_an_enmity_has_a_note_of_whom():
    assert injured(56, picks=["All of Blues"]).unit("Hero").traits == ("Enmity: All of Blues",)


def test_a_captive_stays_out_until_the_players_settle_it():
    campaign = injured(61)
    assert [task.kind for task in campaign.todo()] == ["note"]
    refused(campaign, "Captured keeps it out", play, campaign, "Hero")
    campaign.revoke("Hero", "Captured", reason="Ransomed")
    assert (campaign.todo(), campaign.unit("Hero").fit) == ((), True)


def test_a_pit_fight_and_surviving_against_the_odds():
    won, lost = (
        injured(65, picks=["Won"]),
        warband(warrior("Hero", weapons=["Sword"], equipment=["Rope", "Light Armor", "Shield"])),
    )
    play(lost, out_of_action("Hero"))
    for number in (number for number in D66 if number > 35):
        refused(lost, "rolled again here", lost.roll, "Hero", "injury", 65, number, picks=["Lost"])
    lost.roll("Hero", "injury", 65, 22, picks=["Lost"])
    assert (won.army("Reds").counters["gold"], won.unit("Hero").exp, due(won)) == (520, 3, [("Hero", "advance")])
    hero = lost.unit("Hero")
    assert (hero.models[0].weapons, hero.equipment, moved(hero), lost.todo()) == ((), ("Rope",), {"M": -1}, ())
    assert injured(66).unit("Hero").exp == 2


def test_the_demo_puts_right_an_injury_two_battles_back():
    demo = warledger_demo.build(rules="mordheim")
    amendment = demo.log()[-1]
    before, now = demo.unit("Tallow", as_known=amendment.ref - 1), demo.unit("Tallow")
    assert (before.stats["T"], before.traits, now.stats["T"], now.traits) == (2, ("Chest wound",), 3, ("Hardened",))
    assert len([battle for battle in demo.state().battles if battle.ref > amendment.targets[0]]) == 2
    assert (demo.state().conflicts, {task.kind for task in demo.todo()}) == ((), {"roll"})


@pytest.mark.parametrize(
    ("heroes", "out", "winner", "dice"), [(3, 1, None, 2), (1, 1, "Reds", 1), (6, 0, "Reds", 6), (1, 1, None, 0)]
)
def test_exploration_has_a_die_for_each_hero_who_fought_and_stood_and_one_for_a_win(heroes, out, winner, dice):
    campaign = warband(group("Men"), *(warrior(f"H{n}") for n in range(heroes)))
    play(campaign, "Men", *({"name": f"H{n}", "killed": n < out} for n in range(heroes)), winner=winner)
    texts = [task.text for task in campaign.todo() if task.table == "exploration"]
    assert texts == [f"Reds rolls {dice if dice > 1 else ''}D6 on exploration, after Battle 1"] * (dice > 0)


@pytest.mark.parametrize(
    ("total", "found"),
    [(6, 2), (11, 2), (12, 3), (17, 3), (18, 4), (24, 4), (25, 5), (30, 5), (31, 6), (35, 6), (36, 7)],
)
def test_what_exploration_finds(total, found):
    campaign = warband(*(warrior(f"H{n}") for n in range(6)))
    play(campaign, *(f"H{n}" for n in range(6)))
    campaign.roll("Reds", "exploration", total)
    assert campaign.army("Reds").counters["wyrdstone"] == found


SALES = """45 40 35 30 30 25, 60 55 50 45 40 35, 75 70 65 60 55 50, 90 80 70 65 60 55, 110 100 90 80 70 65,
120 110 100 90 80 70, 145 130 120 110 100 90, 155 140 130 120 110 100, 155 140 130 120 110 100"""


@pytest.mark.parametrize(
    ("size", "column"), [(1, 0), (3, 0), (4, 1), (6, 1), (7, 2), (10, 3), (15, 4), (16, 5), (20, 5)]
)
def test_wyrdstone_is_sold_once_by_the_amount_and_the_warband_s_size(size, column):
    campaign = warband(group("Men", size, 0))
    campaign.gain("Reds", "wyrdstone", 9)
    for amount, row in enumerate(SALES.split(","), 1):
        state = campaign.preview(warledger.actions.Spend("Reds", "Sell wyrdstone", amount=amount)).state
        assert state.army("Reds").counters == {"gold": 500 + int(row.split()[column]), "wyrdstone": 9 - amount}
    campaign.spend("Reds", "Sell wyrdstone", amount=1)
    refused(campaign, "sold once after a battle", campaign.spend, "Reds", "Sell wyrdstone", amount=1)
    play(campaign)
    assert campaign.spend("Reds", "Sell wyrdstone", amount=1).recorded


def test_hiring_into_a_group_costs_2_gold_more_for_each_of_its_exp():
    campaign = warband(group("Men", exp=4))
    campaign.hire("Men", 2)
    assert (campaign.army("Reds").counters["gold"], campaign.unit("Men").cost) == (425 - 2 * (25 + 8), 125)


def test_an_exported_warband_still_explores_with_its_dice():
    here, there = warband(warrior("A"), warrior("B")), warledger.create(rules="mordheim")
    play(here, "A", "B", winner="Reds")
    there.enlist(here.army_sheet("Reds"))
    refused(there, "a 3D6 cannot give 2", there.roll, "Reds", "exploration", 2)
    there.roll("Reds", "exploration", 18)
    assert there.army("Reds").counters["wyrdstone"] == 4


def test_a_running_campaign_keeps_its_rules_until_it_adopts_the_preset():
    campaign = warledger.open(write("old.jsonl", corpus.ledger_bytes("mordheim-0-2.0.0")))
    before, lines = (
        campaign.state(),
        warledger.views.change_lines(campaign.adopt_rules("mordheim", dry_run=True).changes),
    )
    assert "exploration" not in before.rules.table
    assert {"Rules: table.exploration added", "Rules: offer.Sell wyrdstone added", "Rules: table.injury changed"} < {
        *lines
    }
    campaign.adopt_rules("mordheim")
    after = campaign.state()
    assert (after.rules, after.battles, after.conflicts) == (
        warband(warrior("A")).state().rules,
        before.battles,
        before.conflicts,
    )


def test_an_exploration_roll_is_in_conflict_if_a_correction_changes_its_number_of_dice():
    campaign = warband(warrior("Hero"))
    ref = play(campaign, "Hero", winner="Reds").ref
    campaign.roll("Reds", "exploration", 2)
    (sheet,) = campaign.sheets(ref)
    (conflict,) = campaign.amend(ref, msgspec.structs.replace(sheet, winners=()), confirm=True).conflicts
    assert ("made with 2 dice" in conflict.text, conflict.stands) == (True, True)


@pytest.mark.parametrize(("weapon", "is_armour"), [("Tower shield", True), ("Gun with armour-piercing shot", False)])
def test_a_weapon_is_armour_only_by_the_last_word_of_its_name(weapon, is_armour):
    game = game_of(warband(warrior("Hero")).state().rules)
    assert items.is_among(game, warledger.Item(weapon, "weapon", 5), ["armour"]) == is_armour
