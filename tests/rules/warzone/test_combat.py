import pytest

from kit import campaign_of, hero, refused, report
from warledger import InputError, table


@pytest.mark.parametrize(
    ("cc", "shield", "defence"),
    [
        (5, 0, -2),
        (11, 0, -2),
        (12, 0, -3),
        (13, 0, -3),
        (14, 0, -4),
        (15, 0, -4),
        (16, 0, -5),
        (17, 0, -5),
        (18, 0, -6),
        (16, 2, -7),
    ],
)
def test_combat_def(cc, shield, defence):
    defender = campaign_of(hero(stats={"CC": cc}, shield=shield)).unit("Hero")
    assert defender.stats["DEF"] == defence
    assert table.to_hit(16, defender).need == 16 + defence
    assert table.to_hit(16, defender, parry=False).need == 16


def test_cc_16_against_def_minus_4_hits_on_1_to_12():
    answer = table.to_hit(16, 14)
    assert (answer.need, answer.chance, answer.working[-1]) == (12, 0.6, "Hits on 1 to 12 on a d20")


def test_def_follows_current_cc_and_the_club_s_own_table():
    campaign = campaign_of(hero(stats={"CC": 15}, exp=3))
    campaign.spend("Hero", "CC")
    assert [step.value for step in campaign.why("Hero", "DEF")] == [-4, -5]
    campaign.set_rules({"combat.def": [{"from": 0, "value": 0}, {"from": 16, "value": -1}]})
    assert campaign.unit("Hero").stats["DEF"] == -1


def test_combat_sidearm():
    attacker = campaign_of(hero(stats={"CC": 10, "MW": 15})).unit("Hero")
    assert (table.to_hit(attacker, 12).need, table.to_hit(attacker, 12, sidearm=True).need) == (7, 12)


def test_combat_heavy_pickup():
    answer = table.heavy_weapon(13)
    assert (answer.need, answer.actions) == (11, 1)
    models = [{**hero("Gunner"), "weapons": ["Charger"]}, {**hero("Loader"), "count": 2}]
    campaign = campaign_of({"name": "Team", "model": models})
    campaign.open_battle(report(campaign, "Team", "Foe"))
    refused(campaign, "combat.heavy-pickup", campaign.pick_up, "Team", "Charger")
    campaign.wound("Foe", "Team", model="Gunner")
    campaign.pick_up("Team", "Charger")
    assert campaign.state().battles[0].units[0].picked_up == ("Charger",)
    campaign.close_battle()
    assert campaign.unit("Team").model("Loader").weapons == ()


def test_combat_rocket():
    answer = table.backblast(3, bearing=270)
    assert (answer.hits, answer.damage, answer.bearing) == (3, 12, 90)


def test_combat_slugs():
    answer = table.shotgun("slugs", damage=10)
    assert (answer.damage, answer.range, answer.template) == (14, 15, False)
    assert "one shot" in answer.working[-1]


def test_combat_shotgun_mode():
    assert [table.shotgun("long", current=mode).actions for mode in ("long", "normal", "slugs")] == [0, 1, 1]
    with pytest.raises(InputError, match="Magma Scorcher or slugs"):
        table.shotgun("buckshot")


@pytest.mark.parametrize(
    ("ducked", "same_side", "visible"), [(True, False, False), (True, True, True), (False, False, True)]
)
def test_combat_extra_cover(ducked, same_side, visible):
    answer = table.cover(ducked=ducked, same_side=same_side)
    assert (answer.visible, answer.actions) == (visible, 1)


@pytest.mark.parametrize(
    ("firer", "friend", "mortar", "hit", "outcome"),
    [
        (True, False, False, None, ("shot", None)),
        (False, True, False, True, ("scatter", False)),
        (False, True, False, False, ("scatter", True)),
        (True, True, True, None, ("scatter", None)),
        (False, False, True, None, ("blocked", None)),
    ],
)
def test_combat_indirect(firer, friend, mortar, hit, outcome):
    answer = table.indirect(firer_sees=firer, friend_sees=friend, mortar=mortar, hit=hit)
    assert (answer.procedure, answer.deviates) == outcome


@pytest.mark.parametrize(
    ("roll", "distance", "thrown", "inches"),
    [
        ("!", 20, True, 6),
        ("!", 8, True, 4),
        (10, 12, False, 6),
        ("!", 20, False, 1),
        (10, 30, False, 10),
        (6, 20, True, 3),
    ],
)
def test_combat_deviation(roll, distance, thrown, inches):
    answer = table.deviate(roll, distance, thrown=thrown, direction="north")
    assert (answer.inches, answer.direction) == (inches, "north")


@pytest.mark.parametrize(("roll", "distance"), [(3, 10), (12, 10), (2, 0), (2, float("nan"))])
def test_a_deviation_that_cannot_happen_is_refused(roll, distance):
    with pytest.raises(InputError):
        table.deviate(roll, distance, thrown=False)


def test_the_working_agrees_with_the_answer():
    def says(answer):
        return " ".join(answer.working)

    assert "charges home" in says(table.charge(7, rolls=[3, 4]))
    assert "falls short" in says(table.charge(8, rolls=[3, 4]))
    assert says(table.to_hit(12, 12)).startswith("Attacker's CC 12")
    assert says(table.to_hit(12, 12, sidearm=True)).startswith("Attacker's MW 12")
    assert (table.to_hit(0, 12, parry=False).chance, table.to_hit(0, 12, parry=False).working[-1]) == (0, "Cannot hit")
    assert table.backblast(1, bearing=270).bearing == 90
    assert "at 90°" in says(table.backblast(1, bearing=270))
    assert "Standing up" in says(table.cover(ducked=True))
    assert "A standing model" in says(table.cover(ducked=False))
    assert table.indirect(firer_sees=False, friend_sees=True, hit=True).working[1:] == ("A Hit lands on target",)
    assert table.indirect(firer_sees=False, friend_sees=True, hit=False).working[1:] == ("An arrow deviates",)


def test_combat_slugs_give_the_damage_that_results():
    assert "Damage 11 becomes 15" in table.shotgun("slugs", damage=11).working
