from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit import DATA
from warledger import InputError, table
from warledger_rules.forty_k import odds as odds_rules


def test_the_worked_example_s_odds():
    odds = table.odds(DATA / "volley.toml")
    rows = [
        [round(c.mean_casualties, 3), round(c.lost["Wolf Guard"], 3), round(c.lost["Meltagun"], 3)]
        for c in (odds.house, odds.official)
    ]
    assert rows == [[4.908, 0.422, 0.345], [4.385, 0.946, 0.009]]


def brute_force(models, weapons, *, official):
    """Walks every pass and fail. A model is (save, Wounds), and a weapon (wounds, AP)."""
    spread = Counter()

    def walk(left, weapon, remaining, lap, chance):
        living = [index for index, wounds in enumerate(left) if wounds]
        if not living or (not remaining and weapon + 1 == len(weapons)):
            spread[left.count(0)] += chance
        elif not remaining:
            walk(left, weapon + 1, weapons[weapon + 1][0], [], chance)
        else:
            index, *rest = living if official or not lap else lap
            save = models[index][0]
            saves = Fraction(7 - save, 6) if save < weapons[weapon][1] else Fraction(0)
            hurt = [wounds - (other == index) for other, wounds in enumerate(left)]
            walk(hurt, weapon, remaining - 1, rest, chance * (1 - saves))
            if saves:
                walk(left, weapon, remaining - 1, rest, chance * saves)

    walk([wounds for _, wounds in models], 0, weapons[0][0], [], Fraction(1))
    return [spread[dead] for dead in range(len(models) + 1)]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(1, 3), st.integers(2, 6), st.integers(1, 3)), min_size=1, max_size=3),
    st.lists(st.tuples(st.integers(1, 5), st.integers(2, 7)), min_size=1, max_size=2),
)
def test_odds_equal_brute_force(groups, weapons):
    attack = {
        "model": [
            {"name": f"M{n}", "count": count, "save": save, "wounds": wounds}
            for n, (count, save, wounds) in enumerate(groups)
        ],
        "weapon": [{"name": "Gun", "wounds": wounds, "ap": ap} for wounds, ap in weapons],
    }
    models = [(save, wounds) for count, save, wounds in groups for _ in range(count)]
    odds = table.odds(attack)
    assert list(map(Fraction, odds.house.exact)) == brute_force(models, weapons, official=False)
    assert list(map(Fraction, odds.official.exact)) == brute_force(models, weapons, official=True)


def test_a_volley_past_the_stated_size_is_refused():
    with pytest.raises(InputError, match="at most 100 models and 200 wounds"):
        table.odds(table.sketch("101 Man 4+", "10 Gun"))


def test_a_volley_with_too_many_outcomes_is_refused_before_the_work_is_done(monkeypatch):
    spent, spend = [], odds_rules._Volley.spend
    monkeypatch.setattr(odds_rules._Volley, "spend", lambda volley, steps: spent.append(steps) or spend(volley, steps))
    models = [{"name": f"Model {number}", "count": 5, "save": 2 + number % 5, "wounds": 3} for number in range(20)]
    weapons = [{"name": f"Gun {number}", "wounds": 50, "ap": 6} for number in range(4)]
    with pytest.raises(InputError):
        table.odds({"kind": "shooting", "model": models, "weapon": weapons})
    assert 0 < sum(spent[:-1]) < odds_rules.MOST_STEPS / 20
