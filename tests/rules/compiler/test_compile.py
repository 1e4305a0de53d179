"""A rule set's shorthand compiles to the general mechanisms, under the ids that `why` cites."""

import pytest

import warledger
from warledger import reports
from warledger_rules.compiler import compile, game_of
from warledger_rules.settings import PRESETS, preset


@pytest.mark.parametrize("name", PRESETS)
def test_every_rank_offer_figure_and_limit_has_its_rule_in_the_rule_book(name):
    game, worded = compile(preset(name)), {rule.id for rule in reports.rulebook(preset(name))}
    parts = (*game.ranks, *game.offers, *game.figures.values(), *game.limits)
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
