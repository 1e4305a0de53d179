"""Spending Exp on a phone with no JavaScript."""

import pytest

from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


def test_a_purchase_and_its_undo_and_redo_are_a_tap_each(laptop):
    campaign, red = laptop.campaign, laptop.phone("Red").tap("Hero has 9 Exp", "Buy +1 MW")
    assert (campaign.unit("Hero").stats["MW"], campaign.entry(len(campaign)).by) == (13, "Red")
    red.tap("Undo")
    assert (campaign.unit("Hero").stats["MW"], campaign.unit("Hero").exp) == (12, 9)
    red.tap("Redo")
    assert campaign.unit("Hero").exp == 6


def test_a_purchase_whose_figures_have_moved_is_shown_first(laptop):
    red = laptop.phone("Red").tap("Hero has 9 Exp")
    laptop.campaign.spend("Hero", "MW")
    assert "MW 13 → 14" in red.tap("Buy +1 MW").text
    assert laptop.campaign.unit("Hero").exp == 6
    red.tap("Record it")
    assert laptop.campaign.unit("Hero").exp == 3


def test_a_refused_purchase_says_why_beside_its_button(laptop):
    red = laptop.phone("Red").tap("Hero has 9 Exp")
    laptop.campaign.ruling("Hero", "exp", -8, "A slip")
    red.tap("Buy +1 MW")
    assert (red.status, "costs 3 Exp" in red.page.find(id="fault-buy-MW").text) == (422, True)
