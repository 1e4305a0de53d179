"""What every front end shows, with no front end."""

import datetime as dt

from kit import campaign_of, fight, hero, report, squad
from warledger import actions, views


def test_a_sheet_has_a_row_for_each_figure_that_why_explains():
    campaign = campaign_of(hero(exp=5, weapons=["Knife"], shield=2))
    ref = campaign.spend("Hero", "CC").ref
    campaign.spend("Hero", "MW", amends=ref)
    state, unit = campaign.state(), campaign.unit("Hero")
    rows = {row.figure: row for row in views.figure_rows(state, unit)}
    assert rows["MW"] == views.FigureRow("MW", "MW", "Missile Weapons", "13", raised=True, of_model=True, moved=1)
    assert (rows["PW"].value, rows["exp"].title, rows["exp"].of_model) == ("-", "Exp", False)
    assert all(campaign.why("Hero", figure) for figure in rows)
    trail = [(row.text, row.change, row.value) for row in views.trail_rows(campaign.why("Hero", "MW"))]
    assert trail == [("Enlisted", "12", "12"), ("Bought for 3 Exp (amended in #5)", "+1", "13")]
    assert views.facts(state, unit)[0] == views.Fact("Carries", "Knife, Shield +2")


def test_a_report_is_typed_in_any_order_and_a_slip_loses_nothing():
    campaign = campaign_of(hero(), squad())
    state, draft = campaign.state(), views.ReportDraft.fresh(campaign.state())
    troop, reds = state.unit("Squad"), state.army("Reds")
    draft.tick(troop).wounds = 3
    draft.untick(troop)
    draft.tick(troop).lost["Trooper"] = 2
    draft.tick(state.unit("Foe"))
    draft.facts["points"], draft.winners = "100", [reds.id]
    assert (draft.muster(campaign, reds).cost, draft.muster(campaign, reds).over_budget) == (140, True)
    assert (draft.has_won(reds.id), draft.has_won(state.army("Blues").id)) == (True, False)
    campaign.do(draft.action(state))
    (battle,) = campaign.state().battles
    assert (battle.date, battle.result) == (dt.date.today(), "Reds beat Blues")
    assert (battle.units[0].wounds, views.losses(battle.units[0])) == (3, "2 × Trooper")


def test_a_draft_of_a_report_says_the_same_until_it_is_changed():
    campaign = campaign_of(hero(), squad())
    aimed = [{"by": "Hero", "target": "Foe", "count": 2}]
    ref = campaign.battle(report(campaign, {"name": "Hero", "ignored": 1}, "Foe", wound=aimed, guests=["Visitor"])).ref
    draft = views.ReportDraft.of(campaign.state(), *campaign.sheets(ref), amends=ref)
    unit = campaign.unit("Hero").id
    assert (draft.lines[unit], draft.aimed_by(unit)) == (views.DraftLine(ignored=1), 2)
    assert not campaign.do(draft.action(campaign.state()), amends=ref).recorded
    draft.leave("Visitor")
    campaign.do(draft.action(campaign.state()), amends=ref)
    assert campaign.state().battles[0].result == "Reds and Blues drew"


def test_a_late_report_offers_the_units_of_its_day_however_the_date_is_typed():
    campaign = campaign_of(squad())
    fight(campaign, "Squad", lost={"Trooper": 4})
    campaign.promote("Squad", name="Lucky")
    draft = views.ReportDraft.fresh(campaign.state())

    def offered():
        return [unit.name for unit in draft.candidates(campaign)[campaign.state().army("Reds")]]

    assert offered() == ["Lucky"]
    draft.facts["date"] = "30 Dec 2025"
    assert offered() == ["Squad"]


def test_a_replay_counts_down_the_models_even_inside_a_batch():
    campaign = campaign_of(squad())
    campaign.open_battle({"name": "Mill", "unit": ["Squad", "Foe"]})
    wound = actions.Wound("Foe", "Squad", model="Trooper")
    campaign.do(actions.Note("Turn one"), wound, wound)
    campaign.do(wound)
    campaign.undo()
    campaign.note("Tea", battle="Mill")
    moments = [moment for moment in views.replay(campaign, "Mill") if moment.alive]
    assert [moment.alive for moment in moments] == [{"Trooper": 3, "Sergeant": 1}, {"Trooper": 2, "Sergeant": 1}]
    assert [entry.ref for entry in views.latest_in(campaign, campaign.state().battles[0], 4)] == [4, 5]


def test_a_units_purchases_leave_out_undone_ones_and_anothers_in_the_same_batch():
    campaign = campaign_of(hero(exp=9), hero("Other", exp=9))
    first, undone = campaign.spend("Hero", "CC"), campaign.spend("Hero", "MW")
    campaign.undo(undone.ref)
    batch = campaign.do(actions.Ruling("Hero", "exp", 1, "Painted"), actions.Spend("Other", "CC"))
    assert [entry.ref for entry in views.purchases(campaign, campaign.unit("Hero"))] == [first.ref]
    assert [entry.ref for entry in views.purchases(campaign, campaign.unit("Other"))] == [batch.ref]
    campaign.spend("Other", "MW", amends=first.ref)
    assert views.purchases(campaign, campaign.unit("Hero")) == ()


def test_a_long_list_of_changes_is_cut_but_its_conflicts_never_are():
    campaign = campaign_of(hero(), hero("Second"), hero("Third"))
    ref = campaign.battle(report(campaign, {"name": "Hero", "wounds": 2}, "Second", "Third")).ref
    campaign.spend("Hero", "CC")
    lines = views.effects(campaign.undo(ref, dry_run=True), most=2)
    assert (len(lines), lines[2], lines[3][:12]) == (4, "… and 2 more", "Conflict: #5")
