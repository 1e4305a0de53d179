"""Markers, templates and assaults, with the geometry checked against another way of working it out."""

import math
import random

import pytest

import warledger
from warledger import InputError, table

HALF_INCH_BASE = 25.4  # Millimetres across, for a radius of half an inch.


def hit_by(kind, spots, **layout):
    models = [{"name": str(number), "at": spot, "base": HALF_INCH_BASE} for number, spot in enumerate(spots)]
    return table.resolve({"kind": kind, "model": models, "weapon": ["Gun"], **layout}, seed=1).steps


def near(dice, centre, reach):
    return [coordinate + dice.uniform(-reach, reach) for coordinate in centre]


def between(start, end, share):
    return [a + (b - a) * share for a, b in zip(start, end, strict=True)]


@pytest.mark.parametrize("seed", range(4))
def test_a_template_covers_the_same_ground_whichever_way_it_points(seed):
    """A teardrop 8" by 3" is swept by a circle that grows from nothing to a radius of 1.5" over 6.5"."""
    dice = random.Random(seed)
    firer = near(dice, [20, 30], 10)
    aim = near(dice, firer, 10)
    far_centre = between(firer, aim, 6.5 / math.dist(firer, aim))

    def gap(spot):
        shares = (step / 400 for step in range(401))
        return min(math.dist(spot, between(firer, far_centre, share)) - 1.5 * share for share in shares)

    spots = [near(dice, between(firer, far_centre, dice.choice([0, 0.5, 1])), 2.5) for _ in range(400)]
    spots = [spot for spot in spots if abs(gap(spot) - 0.5) > 0.001]
    covered = [str(number) for number, spot in enumerate(spots) if gap(spot) < 0.5]
    assert 50 < len(covered) < len(spots) - 50
    assert [blow.model for blow in hit_by("template", spots, firer=firer, aim=aim)] == covered


@pytest.mark.parametrize(
    ("wall", "save"),
    [
        ([[4, 8], [8, 4]], 4),
        ([[8, 4], [4, 8]], 4),
        ([[6, 7], [9, 2]], 4),  # Its end is on the line of fire.
        ([[6.1, 7], [9, 2]], None),
        ([[1, 9], [5, 7]], None),
        ([[10, 14], [14, 10]], None),  # It is behind the model.
        ([[-3, 2], [2, -3]], None),  # It is behind the firer.
        ([[8, 13], [12, 9]], None),  # The model stands on it.
    ],
)
def test_a_wall_gives_cover_only_across_the_line_of_fire(wall, save):
    (blow,) = hit_by("blast", [[10, 11]], firer=[1, 2], aim=[10, 11], walls=[wall])
    assert blow.need == save


@pytest.mark.parametrize(("base", "is_hit"), [("small", False), ("medium", True), ("LARGE", True)])
def test_a_base_can_be_named(base, is_hit):
    """2.2" from the centre of a 3" marker, a base is under it if it is more than 35.6 mm across."""
    attack = {"kind": "blast", "aim": [0, 0], "model": [{"name": "Man", "at": [2.2, 0], "base": base}], "weapon": "Gun"}
    assert bool(table.resolve(attack).steps) == is_hit


def test_a_marker_that_must_roll_to_wound():
    result = table.resolve(table.sketch("3 Man", "Shell 4+", kind="blast"), rolls=[3, 4, 6])
    assert [(blow.result, blow.damage) for blow in result.steps] == [("unharmed", 0), ("killed", 1), ("killed", 1)]
    result = table.resolve(table.sketch("2 Man", "Shell 1+", kind="blast"), rolls=[1, 2])
    assert [blow.result for blow in result.steps] == ["unharmed", "killed"]


def test_each_weapon_under_a_marker_hits_every_covered_model():
    models = [{"name": "Ogre", "count": 2, "wounds": 3, "covered": True}, {"name": "Imp", "count": 2, "covered": 2}]
    result = table.resolve({"kind": "blast", "model": [*models, "Clear"], "weapon": ["Shell", "Bomb"]})
    assert [model.wounds for model in result.models] == [1, 1, 0, 0, 1]
    assert [blow.result for blow in result.steps[:3]] == ["wounded", "wounded", "killed"]


def test_laps_count_from_one():
    assert [blow.lap for blow in table.resolve(table.sketch("2 Ogre W3", "5 Gun")).steps] == [1, 1, 2, 2, 3]


def test_an_assault_allows_no_cover_and_counts_the_wounds_that_are_left_over():
    result = table.resolve(table.sketch("Man 4+c @Axe", "3 Axe", kind="assault"))
    assert ([blow.need for blow in result.steps], result.wasted) == ([None], 2)


def test_a_character_deals_only_its_own_wounds():
    result = table.resolve(table.sketch("Ogre W5 @Lord", "2 Lord character", kind="assault"))
    assert (result.models[0].wounds, result.wasted) == (3, 0)


def test_the_defender_is_asked_when_the_wounds_differ_or_are_fewer_than_the_models():
    for wounds in ("1 Axe", "1 Axe AP2, 1 Club"):
        touching = "@Axe @Club" if "Club" in wounds else "@Axe"
        attack = table.sketch(f"Man 3+ {touching}, Elf 3+ {touching}", wounds, kind="assault")
        assert table.resolve(attack, partial=True).question.options == ("Man 1", "Elf 1")


def test_a_die_for_each_wound_skips_those_that_allow_no_save():
    result = table.resolve(table.sketch("Man, Knight 3+", "2 Gun"), rolls=[1, 3])
    assert [blow.result for blow in result.steps] == ["killed", "saved"]


@pytest.mark.parametrize(
    ("attack", "cause"),
    [
        ({"model": ["Man"]}, "has no"),
        ({"model": ["Man"], "weapon": {"name": "Gun", "wounds": 1, "to_wound": 3}}, "already rolled"),
        ({"model": ["Man"], "weapon": {"name": "Gun", "wounds": 1}, "aim": [1, 1]}, "belong to a blast"),
        ({"kind": "template", "model": {"name": "Man", "at": [1, 1]}, "weapon": "Gun", "aim": [1, 1]}, "needs `firer`"),
        (
            {"kind": "blast", "model": {"name": "Man", "at": [1, 1], "count": 2}, "weapon": "Gun", "aim": [1, 1]},
            "alone",
        ),
        ({"kind": "blast", "model": ["Man"], "weapon": "Gun", "aim": [1, 1]}, "alone"),
    ],
)
def test_an_attack_that_cannot_happen(attack, cause):
    with pytest.raises(InputError, match=cause):
        table.resolve(attack)


def test_assault_characters_hits_are_placed_and_then_rolled_to_wound_against_each_target():
    """Strength 4 needs a 3 against Toughness 3, and a 5 against Toughness 5."""
    attack = table.sketch("Guard 5+ T3 @Lord, Ogryn 5+ T5 @Lord", "3 Lord S4 character hits", kind="assault")
    assert "its next hit" in table.resolve(attack, partial=True).question.text
    result = table.resolve(attack, choices=["Ogryn", "Guard"], rolls=[4, 3, 1, 5, 5])
    steps = [(blow.model, blow.need, blow.roll, blow.result) for blow in result.steps]
    assert steps == [("Ogryn", 5, 4, "unharmed"), ("Guard", 5, 1, "killed"), ("Ogryn", 5, 5, "saved")]


@pytest.mark.parametrize(("toughness", "need"), [(1, 2), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 6), (8, None)])
def test_assault_characters_the_roll_to_wound_follows_the_chart(toughness, need):
    attack = table.sketch(f"Foe T{toughness} @Lord", "1 Lord S4 character hits", kind="assault")
    assert table.resolve(attack, rolls=[1] if need else []).steps[0].need == need


@pytest.mark.parametrize(
    ("models", "weapons", "cause"),
    [("Foe T3 @Lord", "1 Lord S4 hits", "only a character"), ("Foe @Lord", "1 Lord S4 character hits", "toughness")],
)
def test_assault_characters_hits_that_cannot_be_rolled_are_refused(models, weapons, cause):
    with pytest.raises(warledger.InputError, match=cause):
        table.resolve(table.sketch(models, weapons, kind="assault"), seed=1)


def test_assault_failed_charge_through_difficult_terrain_counts_the_lowest_two():
    assert [table.charge(inches, rolls=[6, 2, 4]).reached for inches in (6, 7)] == [True, False]
    assert len(table.charge(6, seed=1, difficult=True).rolls) == 3
    for wrong in ({"rolls": [1, 2, 3, 4]}, {"rolls": [1, 2], "difficult": True}):
        with pytest.raises(warledger.InputError, match="takes"):
            table.charge(6, **wrong)
