"""A battle that may have been reported already."""

from kit import answered, campaign_of, hero, refused, report
from warledger import views


def test_a_half_is_not_compared_with_another_battle_of_its_entry():
    campaign = campaign_of(hero())
    campaign.battle([report(campaign, "Hero"), report(campaign, "Foe", date="2026-02-01")])
    state = campaign.state()
    draft = views.ReportDraft.of(state, campaign.sheets(state.battles[1].ref)[1], amends=None)
    refused(campaign, "along with other battles", draft.half, campaign, state.battles[1], [state.army("Reds").id])


def test_a_forfeit_that_two_copies_gave_different_days_is_questioned():
    ours = campaign_of(hero())
    theirs = ours.copy()
    ours.do(views.forfeit("Reds", "Blues", date="2026-01-03"))
    theirs.do(views.forfeit("Reds", "Blues", date="2026-01-04"))
    answered(ours.merge, theirs, saying="same")
    assert (len(ours.state().battles), ours.todo()) == (1, ())
