"""A player's first page."""

import pytest

from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


def test_what_waits_for_a_player_is_their_own(laptop):
    laptop.campaign.pair_round(pairs=[("Reds", "Blues")])
    red, green = laptop.phone("Red").text, laptop.phone("Green").text
    assert ("Reds v Blues" in red, "Hero has 9 Exp" in red, "Bystander" in red) == (True, True, False)
    assert ("Greens has a bye" in green, "Reds v Blues" in green) == (True, False)
