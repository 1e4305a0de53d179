"""The order of play: what goes just before or just after what."""

import warledger
from kit import campaign_of, hero, report
from warledger import actions

MARCH = "2026-03-01"


def played(campaign):
    return [campaign.entry(ref).kind for ref in campaign.refs(order="played")]


def test_a_correction_or_a_change_from_the_start_stands_for_all_that_was_recorded_before_it():
    campaign = campaign_of(hero())
    for change in (1, 2, 4):
        campaign.ruling("Hero", "exp", change, "Painted")  # These are #4, #5 and #6.
    campaign.undo(4)
    campaign.set_rules({"exp.victory": 2}, from_start=True)
    for change in (8, 16):
        campaign.ruling("Hero", "exp", change, "Painted")  # And these #9 and #10.
    assert [campaign.unit("Hero", at=ref).exp for ref in range(4, 11)] == [0, 2, 6, 6, 6, 14, 30]
    assert [entry.ref for entry in campaign.log(at=5)] == [1, 2, 3, 4, 5]
    assert [entry.ref for entry in campaign.log(at=7)] == [1, 2, 3, 4, 5, 6, 7, 8]


def test_a_late_report_is_in_the_past_from_its_own_place():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, "Hero", date=MARCH))
    late = campaign.battle(report(campaign, {"name": "Hero", "wounds": 3}, date="2026-01-01")).ref
    assert (campaign.unit("Hero", at=late).exp, campaign.refs(order="played")) == (4, (1, 2, 3, 5, 4))


def test_on_the_day_of_a_battle_a_rule_change_comes_before_it_and_anything_else_after():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, "Hero", date=MARCH))
    campaign.ruling("Hero", "exp", 1, "Painted", date=MARCH)
    campaign.set_rules({"exp.participation": 5}, date=MARCH)
    assert played(campaign)[3:] == ["rules", "battle", "ruling"]
    assert [step.value for step in campaign.why("Hero", "exp")] == [0, 5, 6]


def test_a_late_battle_brings_forward_its_army_then_its_unit_and_that_units_refit():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, "Hero", date=MARCH))
    campaign.enlist({"name": "Greens", "player": "Green"})
    campaign.enlist({"name": "Greens", "unit": [hero("New")]})
    campaign.equip("New", weapons=["Gun=4"])
    campaign.battle({"date": "2026-01-01", "unit": ["New", "Foe"]})
    assert campaign.refs(order="played") == (1, 2, 3, 5, 6, 7, 8, 4)
    assert (campaign.state().battles[0].units[0].unit.cost, campaign.state().conflicts) == (33 + 4, ())


def test_each_player_of_an_undone_entry_stays_if_another_army_is_theirs():
    campaign = warledger.create()
    both = campaign.enlist([{"name": "Reds", "player": "Ann"}, {"name": "Blues", "player": "Bo"}]).ref
    campaign.enlist([{"name": "Greens", "player": "Ann"}, {"name": "Golds", "player": "Bo"}])
    campaign.undo(both)
    assert [army.player for army in campaign.state().armies] == ["Ann", "Bo"]


def test_parts_of_one_kind_in_a_batch_are_all_kept_in_their_order():
    campaign = warledger.create()
    campaign.do(*(actions.Note(str(number)) for number in range(12)))
    assert [note.text for note in campaign.state().notes] == list(map(str, range(12)))
