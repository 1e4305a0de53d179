"""The fold itself."""

from unittest import mock

import pytest

import warledger
from kit import campaign_of, hero
from warledger import InputError
from warledger._engine.projection import Projection


def test_an_error_in_the_first_fold_leaves_none_of_it_behind():
    whole = campaign_of(hero(), path="club.jsonl").state()
    campaign = warledger.open("club.jsonl")

    def fail(*_):
        raise InputError("halfway")

    with mock.patch.object(Projection, "_fold_from", fail), pytest.raises(InputError, match="halfway"):
        campaign.state()
    assert campaign.state() == whole
