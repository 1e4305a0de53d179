"""Undoing on a phone with no JavaScript."""

import pytest

from kit import hero
from phones import Laptop, three_players


@pytest.fixture
def laptop():
    return Laptop(three_players())


def test_an_undo_that_others_of_ones_own_entries_depend_on_is_shown_first(laptop):
    campaign = laptop.campaign
    recruit = campaign.enlist({"name": "Reds", "unit": [hero("Recruit", exp=3)]}, by="Red")
    campaign.spend("Recruit", "CC", by="Red")
    red = laptop.phone("Red").tap(f"Undo: {recruit.summary}")
    assert ("Conflict" in red.text, campaign.entry(recruit.ref).undone) == (True, False)
    red.tap("Undo what depends on it too", "Record it")
    assert ([entry.undone for entry in campaign.log()[-3:-1]], campaign.state().conflicts) == ([True, True], ())
