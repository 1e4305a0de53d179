import itertools
from collections import Counter

import pytest

import warledger
from kit import DATA, VOLLEY_ROLLS
from warledger import InputError, table


def given(result):
    return [(blow.model, blow.number) for blow in result.steps]


def house(**settings):
    campaign = warledger.create(rules="40k")
    campaign.set_rules(settings)
    return campaign.state().rules


def test_the_worked_example_step_for_step():
    result = table.resolve(DATA / "volley.toml", rolls=VOLLEY_ROLLS)
    laps = [
        [(b.model, b.number, b.result) for b in lap]
        for _, lap in itertools.groupby(result.steps, lambda b: (b.weapon, b.lap))
    ]
    hunters = [("Grey Hunter", n, "killed" if n < 3 else "saved") for n in range(1, 9)]
    assert laps == [
        [("Wolf Guard", 1, "saved"), *hunters, ("Meltagun", 1, "saved")],
        [("Wolf Guard", 1, "saved"), ("Grey Hunter", 3, "killed"), ("Grey Hunter", 4, "saved")],
        [("Wolf Guard", 1, "saved"), ("Grey Hunter", 4, "saved"), ("Grey Hunter", 5, "saved")],
    ]
    assert result.alive == {"Wolf Guard": 1, "Grey Hunter": 5, "Meltagun": 1}


def test_shooting_round_robin():
    result = table.resolve(table.sketch("Big W2, Small", "5 Gun"))
    assert given(result) == [("Big", 1), ("Small", 1), ("Big", 1)]
    assert (result.alive, result.wasted) == ({"Big": 0, "Small": 0}, 2)


def test_shooting_weapon_order():
    result = table.resolve(table.sketch("3 Man 2+", "2 First, 2 Second"), rolls=[6] * 4)
    assert [(blow.weapon, blow.number) for blow in result.steps] == [
        ("First", 1),
        ("First", 2),
        ("Second", 1),
        ("Second", 2),
    ]


def test_shooting_fast_dice():
    attack = table.sketch("4 Man 4+", "3 Gun")
    assert [model.wounds for model in table.resolve(attack, rolls=[6, 6, 1], fast=True).models] == [0, 1, 1, 1]
    attack = table.sketch("3 Man 4+", "4 Gun")

    def spread(fast):
        return Counter(
            table.resolve(attack, rolls=rolls, fast=fast).alive["Man"] for rolls in itertools.product((1, 6), repeat=4)
        )

    assert spread(True) == spread(False)


@pytest.mark.parametrize(
    ("model", "weapon", "need"),
    [
        ("3+", "AP4", 3),
        ("3+", "AP3", None),
        ("3+ 5++", "AP2", 5),
        ("5+ 4+c", "", 4),
        ("3+ 5++ 4+c", "AP1", 4),
        ("1+", "", 2),
    ],
)
def test_a_model_takes_its_best_save_and_a_1_always_fails(model, weapon, need):
    (blow,) = table.resolve(table.sketch(f"Man {model}", f"1 Gun {weapon}"), rolls=[1]).steps
    assert (blow.need, blow.result) == (need, "killed")


@pytest.mark.parametrize(("strength", "left"), [(7, 2), (8, 0)])
def test_twice_the_toughness_kills_outright(strength, left):
    assert table.resolve(table.sketch("Lord W3 T4", f"1 Gun S{strength}")).models[0].wounds == left


@pytest.mark.parametrize(
    ("rolls", "cause"),
    [(VOLLEY_ROLLS[:9], "too few dice"), ((*VOLLEY_ROLLS, 1), "too many dice"), ((7,), "1 to 6"), ((0,), "1 to 6")],
)
def test_wrong_dice_are_a_clear_error(rolls, cause):
    with pytest.raises(InputError, match=cause):
        table.resolve(DATA / "volley.toml", rolls=rolls)


def test_dice_can_be_asked_for_or_seeded():
    assert table.resolve(DATA / "volley.toml", rolls=[4], partial=True).question.text.startswith("Roll eight 3+ saves")
    seeded = table.resolve(DATA / "volley.toml", seed=7)
    assert (
        seeded == table.resolve(DATA / "volley.toml", seed=7) == table.resolve(DATA / "volley.toml", rolls=seeded.rolls)
    )


def blast(kind, *models, **more):
    return {"kind": kind, "model": list(models), "weapon": [{"name": "Shell"}], **more}


def test_area_hits():
    """A 3" marker reaches 1.5", and a 25.4 mm base half an inch."""
    spots = {"Under": 0, "Clipped": 1.99, "Touching": 2, "Clear": 3}
    models = [{"name": name, "at": [x, 0], "base": 25.4} for name, x in spots.items()]
    friend = {"name": "Friend", "at": [0, 1], "friendly": True}
    assert [name for name, _ in given(table.resolve(blast("blast", *models, friend, aim=[0, 0])))] == [
        "Under",
        "Clipped",
        "Friend",
    ]
    assert len(table.resolve(blast("blast", *models, aim=[0, 0], marker="large")).steps) == 3


def test_a_hit_stays_on_the_covered_model_unless_the_club_pools_them():
    attack = table.sketch("2 Near H0, 3 Far H2", "Shell", kind="blast")
    assert given(table.resolve(attack)) == [("Far", 1), ("Far", 2)]
    assert given(table.resolve(attack, rules=house(**{"area.hits": "pool"}))) == [("Near", 1), ("Near", 2)]


def cover_saves(kind, wall_x):
    attack = blast(kind, {"name": "Man", "at": [10, 0]}, firer=[0, 0], aim=[11, 0], walls=[[[wall_x, -2], [wall_x, 2]]])
    return table.resolve(attack, seed=1).steps[0].need


def test_area_blast_cover():
    assert (cover_saves("blast", 9), cover_saves("blast", 10.6)) == (4, None)


def test_area_barrage_cover():
    assert (cover_saves("barrage", 9), cover_saves("barrage", 10.6)) == (None, 4)


def test_a_template_is_a_teardrop_that_allows_no_cover():
    spots = {
        "Wide end": [6.5, 1.8],
        "Beside the tip": [1, 1.8],
        "At the end": [8.4, 0],
        "Beyond": [8.6, 0],
        "Behind": [-1, 0],
    }
    models = [{"name": name, "at": at, "cover": 3} for name, at in spots.items()]
    result = table.resolve(blast("template", *models, firer=[0, 0], aim=[5, 0]))
    assert [(blow.model, blow.need) for blow in result.steps] == [("Wide end", None), ("At the end", None)]


def test_assault_failed_charge():
    short, equal = table.charge(8, rolls=[3, 4]), table.charge(7, rolls=[3, 4])
    assert (short.reached, short.inches, equal.reached) == (False, 7, True)


def test_assault_allocation():
    attack = table.sketch("2 Front 2+ @Orks, Flank 2+ @Nob, Rear 2+", "1 Nob I2, 4 Orks I3", kind="assault")
    result = table.resolve(attack, rolls=[6] * 5, choices=["Front 2", "Front 2"])
    assert given(result) == [("Front", 1), ("Front", 2), ("Front", 2), ("Front", 2), ("Flank", 1)]
    assert result.choices == ("Front 2", "Front 2")
    with pytest.raises(InputError, match=r"assault\.allocation"):
        table.resolve(attack, rolls=[6] * 5, choices=["Rear"])
    with pytest.raises(InputError, match="a choice is needed"):
        table.resolve(attack, rolls=[6] * 5)
    in_laps = table.resolve(attack, rolls=[6] * 5, rules=house(**{"assault.allocation": "laps"}))
    assert [number for _, number in given(in_laps)] == [1, 2, 1, 2, 1]


def test_with_no_eligible_model_left_the_next_closest_takes_it():
    assert given(table.resolve(table.sketch("Near, Front @Orks, Far", "2 Orks", kind="assault"))) == [
        ("Front", 1),
        ("Near", 1),
    ]


def test_assault_characters():
    attack = table.sketch("Grunt @Boss, Leader W2 @Boss, Rear", "4 Boss character", kind="assault")
    result = table.resolve(attack, choices=["Leader", "Leader"])
    assert [name for name, _ in given(result)] == ["Leader", "Leader", "Grunt", "Rear"]
    with pytest.raises(InputError, match=r"assault\.characters"):
        table.resolve(attack, choices=["Rear"])
