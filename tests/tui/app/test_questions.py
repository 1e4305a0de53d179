"""A merge's questions in the UI."""

import pytest

from kit import HOSTILE, campaign_of, hero
from player import BACK, GO_AHEAD, SAVE, after, command, fill, press
from roll_steps import see

GAME = {"name": "Ford", "date": "2026-03-01", "armies": ["Reds", "Blues"], "winners": ["Reds"], "unit": ["Grim"]}
MERGE = [command("Merge a copy"), fill("File", "theirs.jsonl"), SAVE]


@pytest.fixture
def ours(monkeypatch):
    """Both copies have one purchase, one ruling, and a battle that they date a day apart. Once each, Grim has 10 Exp."""
    monkeypatch.setenv("WARLEDGER_CAMPAIGN", "ours.jsonl")
    campaign = campaign_of(hero("Grim", exp=9), path="ours.jsonl")
    for copy, who, date in ((campaign, "Red", "2026-03-01"), (campaign.copy("theirs.jsonl"), HOSTILE, "2026-03-02")):
        copy.battle(GAME | {"date": date}, by=who)
        copy.spend("Grim", "CC", by=who)
        copy.ruling("Grim", "exp", 2, "Painted", by=who)
    return campaign


def test_the_app_shows_both_sides_and_what_each_answer_gives(ours):
    side_by_side = see("Are these one battle?", "by Red", HOSTILE, "2026-03-01", "2026-03-02", "Reds: league points")
    after(MERGE, see("2 things were recorded twice"), press("s"), side_by_side, press("t"), GO_AHEAD, on=ours)
    assert (ours.unit("Grim").exp, [str(battle.date) for battle in ours.state().battles]) == (10, ["2026-03-02"])


def test_leaving_the_app_s_questions_records_nothing(ours):
    after(MERGE, press("s"), BACK, see("Merge another copy"), on=ours)
    assert len(ours) == 6
