"""What settles an argument: a trail's evidence, what once counted, lists as played, the audit and its doubts."""

import datetime as dt

import pytest

import warledger
from clocks import clock
from kit import HOSTILE, REF, campaign_of, earn, fight, figures, hero, refused, report, squad
from warledger import reports, views


def kinds(campaign, subject=None):
    return [(finding.kind, finding.ref) for finding in campaign.audit(subject)]


def doubts(campaign):
    return [task for task in campaign.todo() if task.kind == "doubt"]


def duel(campaign, wounds, *, killed=False, **options):
    """Foe has 3 Wounds, so it can have taken 2 if it lived and 3 if it died."""
    lines = {"name": "Hero", "wounds": wounds}, {"name": "Foe", "killed": killed}
    return campaign.battle(report(campaign, *lines, **options.pop("facts", {})), **options)


def test_a_step_has_its_day_recorder_battle_opponent_and_note():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, "Hero", name="Ford"), by="Ann", note="In the rain")
    step = campaign.why("Hero", "exp")[-1]
    assert (step.date, step.by, step.note, step.opponents) == (dt.date(2026, 1, 1), "Ann", "In the rain", ("Blues",))
    assert step.battle_id == campaign.state().battle("Ford").id
    assert views.trail_rows([step])[0].evidence == "2026-01-01, against Blues, recorded by Ann: In the rain"


def test_a_steps_rule_has_the_values_of_its_day():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", winner="Reds")
    campaign.set_rules({"exp.victory": 7}, date="2026-01-02")
    fight(campaign, "Hero", winner="Reds")
    first, second = (step for step in campaign.why("Hero", "exp") if step.rule == "exp.victory")
    assert ("7" in views.rule_of(campaign, first).text, "7" in views.rule_of(campaign, second).text) == (False, True)


def test_every_step_of_the_seven_battles_cites_a_rule_that_has_words(club):
    club.ruling("Grim", "cost", 1, "Scar")
    club.enlist({"name": "Greens", "unit": [hero("Old", exp=3, deaths=1)]})
    for unit in club.state().units:
        for figure in unit.figures(unit.models[0]) | unit.tallies():
            for step in club.why(unit.id, figure):
                assert views.rule_of(club, step).section, step


def test_an_amended_purchase_once_counted_and_says_who_changed_it(club):
    bought = club.spend("Grim", "LD", by="Red").ref
    amendment = club.spend("Grim", "CC", amends=bought, by="Blue", note="He meant CC").ref
    plain = club.why("Grim", "LD")
    *rest, gone = club.why("Grim", "LD", all=True)
    assert (tuple(rest), plain[-1].value) == (plain, 16)
    assert (gone.ref, gone.counts, gone.by, gone.value) == (bought, False, "Red", 17)
    assert (gone.corrected.ref, gone.corrected.by, gone.corrected.note) == (amendment, "Blue", "He meant CC")
    assert club.entry(bought).summary.endswith("(was LD)")


def test_an_undone_step_counts_again_once_it_is_redone(club):
    club.undo(REF["mw"])
    assert [step.ref for step in club.why("Grim", "MW", all=True) if not step.counts] == [REF["mw"]]
    club.redo()
    assert club.why("Grim", "MW", all=True) == club.why("Grim", "MW")


def test_steps_that_once_counted_keep_their_order_whichever_was_corrected_first():
    campaign = campaign_of(hero())
    battle = earn(campaign, "Hero", 3).ref
    bought = campaign.spend("Hero", "CC").ref
    campaign.undo(bought)
    campaign.undo(battle)
    assert [step.ref for step in campaign.why("Hero", "exp", all=True) if not step.counts] == [battle, battle, bought]


def test_a_battle_remembers_the_list_that_it_was_played_with(club):
    last_gate = club.state().battle("Last Gate")
    assert views.as_played(club, last_gate) == ()
    assert club.undo(REF["mw"], dry_run=True).battles == ("Last Gate",)
    club.undo(REF["mw"])
    changes = views.as_played(club, club.state().battle("Last Gate"))
    assert ("MW", 15, 14) in [(change.figure, change.before, change.after) for change in changes]
    assert views.as_played(club, club.state().battle("Cistern")) == ()
    assert club.note("No figure moves").battles == ()


@pytest.mark.parametrize(("side", "fielded"), [("before", [12, 13, 13]), ("after", [12, 12, 13])])
def test_an_entry_goes_just_before_or_after_one_of_a_days_battles(side, fielded):
    campaign = campaign_of(hero(exp=3), path="club.jsonl")
    refs = [campaign.battle(report(campaign, "Hero", name=name, date="2026-01-01"), force=True).ref for name in "ABC"]
    campaign.spend("Hero", "CC", **{side: refs[1]})
    for read in (campaign, warledger.open(campaign.path)):
        assert [battle.units[0].unit.stats["CC"] for battle in read.state().battles] == fielded
    assert kinds(campaign)[-1] == ("back-dated", len(campaign))


def test_it_is_checked_against_the_exp_of_that_moment():
    campaign = campaign_of(hero())
    first = earn(campaign, "Hero", 3).ref
    refused(campaign, "Exp", campaign.spend, "Hero", "CC", before=first)
    offer = {side: campaign.offers("Hero", **{side: first})[0] for side in ("before", "after")}
    assert (bool(offer["before"].refusal), bool(offer["after"].refusal)) == (True, False)
    assert campaign.spend("Hero", "CC", after=first).recorded


def test_it_moves_with_its_battle_and_outlasts_it():
    campaign = campaign_of(hero())
    first = campaign.battle(report(campaign, "Hero", name="A")).ref
    second = campaign.battle(report(campaign, "Hero", name="B")).ref
    ruling = campaign.ruling("Hero", "exp", 2, "Painted", before=first).ref
    campaign.amend(first, report(campaign, "Hero", name="A", date="2026-02-01"))
    assert [step.ref for step in campaign.why("Hero", "exp")][-3:] == [second, ruling, first]
    campaign.undo(first)
    assert campaign.unit("Hero").exp == 3


def test_copies_agree_on_where_it_went(club):
    other = club.copy()
    club.ruling("Grim", "exp", 3, "Painted", before=REF[7])
    other.ruling("Grim", "exp", 1, "Brave", after=REF[6])
    club.merge(other)
    other.merge(club)
    assert figures(club.state()) == figures(other.state())
    assert [step.text for step in club.why("Grim", "exp")] == [step.text for step in other.why("Grim", "exp")]


def test_a_place_must_be_one_battle_that_counts(club):
    refused(club, "is no battle", club.ruling, "Grim", "exp", 1, "X", before=REF["mw"])
    refused(club, "not both", club.ruling, "Grim", "exp", 1, "X", before=REF[7], date="today")
    refused(club, "Nowhere", club.ruling, "Grim", "exp", 1, "X", after="Nowhere")


@pytest.mark.parametrize("date", [None, "today"])
def test_a_purchase_between_two_games_of_one_day_counts_in_the_second(date):
    with clock("2026-03-01 12:00+00:00"):
        campaign = campaign_of(hero(), path="club.jsonl")
        campaign.battle(report(campaign, {"name": "Hero", "wounds": 2}, name="A", date="2026-03-01"))
        campaign.spend("Hero", "CC", date=date)
        campaign.battle(report(campaign, "Hero", name="B", date="2026-03-01"), force=True)
    assert [battle.units[0].unit.stats["CC"] for battle in campaign.state().battles] == [12, 13]


def test_the_audit_lists_each_kind_with_its_entry():
    campaign = campaign_of(hero(exp=2), squad())
    enlisted = len(campaign)
    assert kinds(campaign, "Blues") == []
    waived = campaign.spend("Hero", "CC", waive="A gift").ref
    ruled = campaign.ruling("Hero", "exp", 4, "Painted").ref
    undone = campaign.undo(campaign.spend("Hero", "MW").ref, by="Blue", note="Slip").ref
    over = campaign.battle(report(campaign, "Squad", points=100)).ref
    doubted = duel(campaign, 4).ref
    late = campaign.equip("Squad", model="Trooper", equipment=["Rope=1"], before=over).ref
    own = [("opening balance", enlisted), ("waiver", waived), ("ruling", ruled), ("correction", undone)]
    assert kinds(campaign) == [*own, ("over budget", over), ("doubt", doubted), ("back-dated", late)]
    assert kinds(campaign, "Reds") == kinds(campaign)
    assert ("doubt", doubted) in kinds(campaign, "Blues")
    assert kinds(campaign, "Hero") == [*own, ("doubt", doubted)]
    assert [(one.by, one.note) for one in campaign.audit() if one.ref == undone] == [("Blue", "Slip")]
    refused(campaign, "Hero", campaign.audit, "Heor")


def test_whoever_moved_an_entry_back_answers_for_it():
    campaign = campaign_of(hero(exp=3))
    first, second = (campaign.battle(report(campaign, "Hero", name=name)).ref for name in "AB")
    moved = campaign.amend(second, report(campaign, "Hero", name="B", date="2025-12-01"), by="Bob").ref
    bought = campaign.spend("Hero", "CC").ref
    placed = campaign.spend("Hero", "CC", amends=bought, before=first, by="Ann").ref
    assert [(one.ref, one.by) for one in campaign.audit() if one.kind == "back-dated"] == [
        (moved, "Bob"),
        (placed, "Ann"),
    ]


def test_an_entry_from_before_its_unit_was_enlisted_says_that_the_enlistment_moves(club):
    club.enlist({"name": "Greens", "unit": [hero("New")]})
    assert "its enlistment moves back" in club.ruling("New", "exp", 1, "X", before=REF[1]).warnings[0]
    assert club.ruling("Line Alpha", "exp", 1, "X", before=REF[1]).warnings == ()


def test_an_audit_sheet_keeps_text_as_text():
    campaign = campaign_of(hero())
    campaign.ruling("Hero", "exp", 1, HOSTILE, by=HOSTILE, note=HOSTILE)
    sheet = reports.audit_sheet(campaign.state(), campaign.audit(), HOSTILE)
    assert "<b>[red]" not in sheet
    assert sheet.count("&lt;b&gt;[red]") >= 4


@pytest.mark.parametrize(
    ("wounds", "killed", "is_doubted"), [(2, False, False), (3, False, True), (3, True, False), (4, True, True)]
)
def test_a_report_is_doubted_past_what_the_enemy_can_have_lost_and_still_counts(wounds, killed, is_doubted):
    campaign = campaign_of(hero())
    duel(campaign, wounds, killed=killed)
    assert (bool(doubts(campaign)), campaign.unit("Hero").exp) == (is_doubted, 1 + wounds)


def test_an_enemy_with_no_list_cannot_be_checked():
    campaign = campaign_of(hero())
    fight(campaign, "Hero", wounds=9)
    assert doubts(campaign) == []


def test_a_doubt_stays_until_it_is_amended_or_accepted_and_returns_if_it_grows():
    campaign = campaign_of(hero(), path="club.jsonl")
    facts = {"name": "Ford", "date": "2026-01-01"}
    ref = duel(campaign, 4, facts=facts).ref
    duel(campaign, 2, facts=facts, amends=ref)
    assert doubts(campaign) == []
    campaign.undo()
    before = figures(campaign.state())
    campaign.accept(ref, "It was healed")
    assert (doubts(campaign), figures(campaign.state())) == ([], before)
    assert "It was healed" in next(one.text for one in campaign.audit() if one.kind == "doubt")
    duel(campaign, 5, facts=facts, amends=ref)
    assert [task.ref for task in doubts(campaign)] == [ref]


def test_a_club_that_records_no_losses_has_no_doubts_to_do_but_the_impossible_is_audited():
    campaign = campaign_of(hero(), settings={"club.no-losses": True})
    duel(campaign, 3)
    impossible = duel(campaign, 4).ref
    assert doubts(campaign) == []
    assert [ref for kind, ref in kinds(campaign) if kind == "doubt"] == [impossible]


def test_one_battle_of_a_season_is_accepted_alone():
    campaign = campaign_of(hero())
    lines = {"name": "Hero", "wounds": 4}, "Foe"
    ref = campaign.battle(
        [report(campaign, *lines, name=name, date=f"2026-01-0{day}") for day, name in [(1, "A"), (2, "B")]]
    ).ref
    campaign.accept(ref, "Agreed", battle="A")
    assert [task.battle_id for task in doubts(campaign)] == [campaign.state().battle("B").id]
