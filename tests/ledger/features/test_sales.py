"""Selling gear, and effects that put gear in a stash."""

import pytest

from games import conflicts, group, gutterball, necromunda, play, warband, warrior
from kit import refused


def gold(campaign):
    return campaign.army("Reds").counters["gold"]


def armed():
    """Reds has 350 gold."""
    men = group("Men")
    men["model"][0]["weapons"] = ["Club=3"]
    campaign = warband(warrior("Hero", 50, weapons=["Sword=11", "Heirloom"]), men)
    campaign.equip("Reds", equipment=["Rope=25"])
    return campaign


@pytest.mark.parametrize(
    ("holder", "item", "price", "gained", "costs"),
    [
        ("Hero", "sword", None, 5, [39, 75]),
        ("Hero", "Heirloom", 40, 40, [50, 75]),
        ("Men", "Club", None, 3, [50, 66]),
        ("Reds", "Rope", None, 12, [50, 75]),
    ],
)
def test_the_item_goes_with_its_points_and_the_army_gains_the_price(holder, item, price, gained, costs):
    campaign = armed()
    campaign.sell(holder, item, price)
    assert (gold(campaign), [unit.cost for unit in campaign.state().roster("Reds")]) == (350 + gained, costs)
    refused(campaign, "is called", campaign.sell, holder, item, 1)
    campaign.undo()
    assert gold(campaign) == 350


def test_a_price_that_cannot_be_worked_out_is_asked_for():
    campaign, gang = armed(), necromunda()
    refused(campaign, "how much gold does Heirloom sell for?", campaign.sell, "Hero", "Heirloom")
    refused(gang, "The rules give no price", gang.sell, "Kid", "Knife")


def test_the_rules_price_has_its_working_and_follows_a_what_if():
    campaign = armed()
    campaign.sell("Hero", "Sword")
    assert campaign.why("Reds", "gold")[-1].text == "Hero sold Sword (points 11 // 2)"
    campaign.set_rules({"counter.gold.sale-price": "points"}, from_start=True)
    assert gold(campaign) == 361


def test_a_sale_of_what_was_never_bought_gives_nothing():
    campaign = armed()
    purchase, sale = len(campaign), campaign.sell("Reds", "Rope").ref
    campaign.undo(purchase, confirm=True)
    assert (gold(campaign), conflicts(campaign)) == (375, [(sale, "missing")])


def test_what_an_effect_finds_is_in_the_stash_and_changes_a_stat_while_it_is_carried():
    boots = {"Boots": {"kind": "equipment", "cost": 8, "stats": {"Pace": 1}}}
    campaign = gutterball(items=boots, rule={"prize": {"if": "star", "finds": "Boots"}})
    play(campaign, {"name": "Moss", "star": 1})
    campaign.move("Eels", "Moss", item="Boots")
    assert (campaign.unit("Moss").stats["Pace"], campaign.unit("Moss").cost) == (6, 58)
    campaign.sell("Moss", "Boots", 4)
    assert (campaign.unit("Moss").stats["Pace"], campaign.army("Eels").counters["coin"]) == (5, 124)


@pytest.mark.parametrize(
    ("effect", "cause"), [({"loses": ["armour"]}, "no kind of gear"), ({"finds": "Boots"}, "no item")]
)
def test_rules_name_only_gear_that_they_know(effect, cause):
    campaign = gutterball()
    refused(campaign, cause, campaign.set_rules, {"rule.r": effect})
