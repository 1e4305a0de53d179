"""A rule set's shorthand compiles to the general mechanisms, under the ids that `why` cites."""

import pytest

import warledger
from games import due, rust_town
from kit import campaign_of, fight, hero
from warledger import reports, views
from warledger_rules.compiler import compile, game_of
from warledger_rules.settings import PRESETS, preset


@pytest.mark.parametrize("name", PRESETS)
def test_every_rank_offer_figure_and_limit_has_its_rule_in_the_rule_book(name):
    game, worded = compile(preset(name)), {rule.id for rule in reports.rulebook(preset(name))}
    parts = (*game.ranks, *game.offers, *game.figures, *game.limits)
    assert {part.id for part in parts} <= worded
    assert bool(parts) == (name != "40k")


def test_warzone_s_ranks_and_mordheim_s_advances_are_one_mechanism():
    warzone, mordheim = (compile(preset(name)) for name in ("warzone", "mordheim"))
    assert [rank.exp for rank in warzone.ranks] == [0, 6, 11, 16, 21]
    assert [rank.exp for rank in mordheim.ranks if "troop" in rank.kinds] == [2, 5, 9, 14]


def test_equal_rule_sets_keep_their_own_orders_of_stats():
    one, other = (
        warledger.create(rules={"name": "Two", "stats": {stat: {} for stat in order}}).state().rules
        for order in ("AB", "BA")
    )
    assert one == other
    assert ("".join(game_of(one).stats), "".join(game_of(other).stats)) == ("AB", "BA")
    assert game_of(one) is game_of(one)


def table(*rows, **more):
    """A D6 table on which each number up to the last of these rows has its own."""
    numbered = [{"roll": number, **row} for number, row in enumerate(rows, 1)]
    return {"dice": "D6", "rows": [*numbered, {"roll": f"{len(rows) + 1}+"}], **more}


def test_warzone_takes_the_mechanisms_from_a_date_and_spent_exp_counts_towards_an_advance():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", wounds=3, killed=True)
    campaign.spend("Hero", "CC")
    before = campaign.state().units
    injury = table({"trait": "Limp"}, when="killed")
    rules = {
        "counter": {"credits": {"start": 50, "victory": 5, "pays": True}},
        "trait": {"Limp": {"stats": {"MV": -1}}},
    }
    rules |= {"table": {"injury": injury, "gift": table(when="advance")}, "advance": {"individual": [3, 6]}}
    campaign.adopt_rules(rules | {"rating": {"cost": 1}}, date="2026-01-02")
    assert (campaign.state().units, due(campaign), campaign.army("Reds").counters) == (before, [], {"credits": 50})
    fight(campaign, "Hero", winner="Reds", killed=True)
    assert due(campaign) == [("Hero", "injury"), ("Hero", "gift")]
    campaign.roll("Hero", "injury", 1)
    unit, army = campaign.unit("Hero"), campaign.army("Reds")
    assert (unit.stats["MV"], unit.deaths, unit.cost, army.counters, army.rating) == (2, 2, 47, {"credits": 55}, 47)


def test_40k_takes_a_save_that_is_a_roll():
    campaign = warledger.create(rules="40k")
    campaign.enlist({"name": "Wolves", "unit": [{"name": "Priest", "cost": 100, "stats": {"W": 2, "Save": "3+/5++"}}]})
    campaign.set_rules({"stats.Save.roll": True, "trait.Relic": {"stats": {"Save": 1}}})
    campaign.grant("Priest", "Relic")
    assert campaign.unit("Priest").stats["Save"] == "2+/5++"


def test_a_campaign_shows_only_what_its_rules_have():
    state = rust_town().state()
    assert views.features_in_use(state.rules) == {
        "exp",
        "counters",
        "purse",
        "traits",
        "tables",
        "hiring",
        "survivors",
        "rating",
    }
    assert warledger.reports.glossary(state.rules) == {"Exp": "Experience points"}
    assert "deaths" not in [row.figure for row in views.figure_rows(state, state.unit("Nix"))]
    warzone = warledger.create().state().rules
    assert views.features_in_use(warzone) == {"exp", "spending", "hsas", "ranks", "survivors", "deaths", "choices"}
    assert [key for key in warledger.reports.rule_values(warzone) if key.endswith(("most", ".roll", "rating"))] == [
        "club.battle-size.most"
    ]
