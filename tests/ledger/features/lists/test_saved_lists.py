"""Lists that are kept under a name. A hero costs 33, and a squad 140."""

from kit import campaign_of, fight, hero, refused, report, squad
from warledger import reports, views


def with_a_list():
    campaign = campaign_of(hero(), squad(), hero("Spare"))
    campaign.save_list("Reds", "Friday", ["Hero", "Squad"], points=175)
    return campaign


def test_a_list_shows_what_has_changed_its_cost():
    campaign = with_a_list()
    saved = campaign.muster("Reds", saved="friday")
    assert (saved.name, saved.cost, saved.budget, saved.over_budget, saved.changes) == ("Friday", 173, 175, False, ())
    fight(campaign, "Hero", killed=True)  # A death adds 20%, rounded up.
    saved = campaign.muster("Reds", saved="Friday")
    assert saved.changes == ("Hero costs 40, and was 33", "The list costs 180, and was 173")
    assert saved.over_budget
    campaign.retire("Squad")
    assert "Squad is left out: it has retired" in campaign.muster("Reds", saved="Friday").changes


def test_a_report_fields_a_list_and_keeps_its_own_lines():
    campaign = with_a_list()
    campaign.battle(report(campaign, {"name": "Squad", "wounds": 2}, lists=["Friday"]))
    assert {line.unit.name: line.wounds for line in campaign.state().battles[0].units} == {"Squad": 2, "Hero": 0}
    campaign.retire("Hero")
    assert "Hero is left out" in campaign.battle(report(campaign, lists="Friday")).warnings[0]


def test_a_name_that_two_armies_have_is_asked_about():
    campaign = with_a_list()
    campaign.save_list("Blues", "Friday")
    refused(campaign, '"Reds/Friday" or "Blues/Friday"', campaign.battle, report(campaign, lists=["Friday"]))
    refused(campaign, 'Did you mean "Friday"', campaign.battle, report(campaign, lists=["Fryday"]))
    campaign.battle(report(campaign, lists=["Reds/Friday", "blues/friday"]))
    assert [line.unit.name for line in campaign.state().battles[0].units] == ["Hero", "Squad", "Foe"]


def test_a_list_is_replaced_printed_and_dropped():
    campaign = with_a_list()
    campaign.save_list("Reds", "FRIDAY", ["Spare"])
    assert [(one.name, one.cost) for one in views.saved_lists(campaign)] == [("FRIDAY", 33)]
    page = reports.army_list(campaign.state(), "Reds", saved="Friday")
    assert ("Spare" in page, "Squad" in page) == (True, False)
    campaign.drop_list("Reds", "Friday")
    refused(campaign, "no list of Reds", campaign.drop_list, "Reds", "Friday")
    campaign.undo()
    assert len(campaign.state().lists) == 1
