"""Each effect is applied, refused or told. None is silently clamped or skipped, whatever form its stat was typed in."""

import random
from collections import Counter
from functools import partial

import pytest

import warledger
from games import due, play, rust_town, scrap, warband, warrior
from kit import refused

# How a stat may be typed, as its number and its mark, and what a bonus of 1 adds to the number.
NUMBERS = [("", 1), ("+", -1), ("+/5++", -1), ('"', 1), ("*", 1)]
TEXTS = ["D6", "2D6", "3/10", "-", "*", "user"]


def a_game(dice, bonus):
    limits = dice.choice([{}, {}, {"most": 6}, {"least": 2}, {"least": 2, "most": 6}])
    effect = {"stats": {"Aim": bonus}}
    return {
        "name": "Made up",
        "stats": {"Aim": limits, "Hits": {"wounds": True}},
        "trait": {"Marked": effect},
        "table": {"fate": {"dice": "D6", "rows": [{"roll": "1-6", "name": "Changed", **effect}]}},
    }


WAYS = {
    "trait": lambda campaign, _: campaign.grant("Nix", "Marked"),
    "table": lambda campaign, _: campaign.roll("Nix", "fate", 3),
    "ruling": lambda campaign, bonus: campaign.ruling("Nix", "Aim", bonus, "Agreed"),
}


def test_any_bonus_to_any_stat():
    dice, reached = random.Random(0), Counter()
    for _ in range(250):
        bonus, number, way = dice.choice([-3, -1, 1, 3]), dice.randint(2, 6), dice.choice(list(WAYS))
        mark, step = dice.choice(NUMBERS)
        if way == "ruling" and mark.startswith("+"):
            step = -1  # A ruling's change is a bonus too.
        typed, in_full = (f"{value}{mark}" if mark else value for value in (number, number + step * bonus))
        if dice.random() < 0.2:
            typed, in_full = dice.choice(TEXTS), None
        campaign = warledger.create(rules=a_game(dice, bonus))
        campaign.enlist({"name": "Rats", "unit": [{"name": "Nix", "cost": 9, "stats": {"Aim": typed, "Hits": 1}}]})
        before = campaign.unit("Nix")
        try:
            receipt = WAYS[way](campaign, bonus)
        except warledger.LedgerError:
            outcome = "refused"
            assert campaign.unit("Nix") == before
        else:
            now = campaign.unit("Nix").stats["Aim"]
            outcome = "applied" if now == in_full else "told"
            assert now == in_full or any("Aim" in warning for warning in receipt.warnings), (way, typed, bonus, now)
            assert in_full is None or str(now).lstrip("-0123456789") == mark
        assert outcome != "refused" or in_full is None
        reached[way, outcome] += 1
    wanted = [(way, "applied") for way in WAYS] + [("trait", "told"), ("table", "told"), ("ruling", "refused")]
    assert [pair for pair in wanted if not reached[pair]] == []


LOSSES = {
    "payment": lambda campaign, loss: campaign.pay("Rats", "scrap", loss),
    "report": lambda campaign, loss: play(campaign, {"name": "Nix", "gains": {"scrap": -loss}}),
    "grant": lambda campaign, _: campaign.grant("Rats", "Debt"),
    "roll": lambda campaign, _: campaign.roll("Nix", "toll", 3),
}


def test_any_loss_from_a_counter():
    dice, reached = random.Random(0), Counter()
    for _ in range(40):
        loss = dice.choice([10, 160, 161, 1000])  # Rats have 160.
        effect = {"gains": {"scrap": -loss}}
        campaign = rust_town(
            trait={"Debt": {"of": "army", **effect}},
            table={"toll": {"dice": "D6", "rows": [{"roll": "1-6", **effect}]}},
        )
        way = dice.choice(list(LOSSES))
        lose = partial(LOSSES[way], campaign, loss)
        if loss > 160 and way != "roll":
            refused(campaign, "160", lose)
        else:
            warnings = lose().warnings
            assert scrap(campaign, "Rats") == max(0, 160 - loss)
            assert (loss > 160) == any("scrap" in warning.lower() for warning in warnings)
        reached[way, loss > 160] += 1
    assert len(reached) == 8


@pytest.mark.parametrize(("stat", "typed", "bettered"), [("WS", "3+", "2+"), ("LD", "9+", "8+"), ("Save", "4+", "3+")])
def test_a_marked_stat_of_the_40k_preset_moves_and_keeps_its_mark(stat, typed, bettered):
    campaign = warledger.create(rules="40k")
    campaign.set_rules({"trait.Drilled.stats": {stat: 1}})
    campaign.enlist({"name": "Host", "unit": [{"name": "Lord", "cost": 90, "stats": {stat: typed, "W": 3}}]})
    assert campaign.grant("Lord", "Drilled").warnings == ()
    assert campaign.unit("Lord").stats[stat] == bettered


def test_a_table_that_needs_a_trait_is_rolled_for_each_that_is_held():
    rows = [{"roll": "1-6", "gains": {"scrap": 5}}]
    campaign = rust_town(table={"dig": {"dice": "D6", "when": "battle", "needs": "Mine", "rows": rows}})
    for _ in range(2):
        campaign.grant("Rats", "Mine", date="2026-03-01")
    play(campaign, "Nix")
    assert due(campaign) == [("Rats", "dig")] * 2


def test_a_weapon_that_a_warrior_was_enlisted_with_moves_to_the_stash_for_nothing():
    campaign = warband(warrior("Hans", weapons=["Sword"]))
    gold = campaign.army("Reds").counters["gold"]
    campaign.move("Hans", "Reds", item="Sword")
    assert [item.name for item in campaign.army("Reds").stash] == ["Sword"]
    assert (campaign.unit("Hans").models[0].weapons, campaign.unit("Hans").cost) == ((), 30)
    assert campaign.army("Reds").counters["gold"] == gold
