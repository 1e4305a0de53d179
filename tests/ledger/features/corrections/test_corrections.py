import datetime as dt

import pytest
from msgspec.structs import replace

import warledger
from kit import DATA, REF, campaign_of, earn, fight, figures, hero, refused, report, squad
from warledger import WouldConflict

LAST_TROOPER = {"Trooper": 3, "Sergeant": 1}


def conflicts(campaign):
    found = [(conflict.ref, conflict.kind) for conflict in campaign.state().conflicts]
    assert warledger.open(campaign.copy(f"reopened-{len(campaign)}.jsonl").path).state() == campaign.state()
    return found


def test_undo_walks_back_and_redo_walks_forward(club):
    states = [club.state(as_known=ref) for ref in (14, 13, 12)]
    club.undo()
    club.undo()
    assert club.state() == states[2]
    club.redo()
    assert club.state() == states[1]
    club.redo()
    assert club.state() == states[0]
    refused(club, "nothing to redo", club.redo)


def test_the_log_keeps_an_undone_entry_and_undoing_the_undo_is_a_redo(club):
    undo = club.undo(REF["mw"])
    assert (club.entry(REF["mw"]).undone_by, club.entry(undo.ref).targets, club.unit("Grim").exp) == (15, (12,), 6)
    club.undo(undo.ref)
    assert (club.entry(REF["mw"]).undone, club.unit("Grim").exp) == (False, 3)


def test_the_first_entry_cannot_be_undone(club):
    refused(club, "first entry", club.undo, 1)
    refused(club, "no entry #99", club.undo, 99)


def test_an_undo_that_others_depend_on_offers_both_ways():
    campaign = campaign_of(hero())
    battle, purchase = earn(campaign, "Hero", 3).ref, campaign.spend("Hero", "CC").ref
    error = refused(campaign, "buy.stat", campaign.undo, battle)
    assert isinstance(error, WouldConflict)
    assert [conflict.ref for conflict in error.receipt.conflicts] == [purchase]
    kept, cascaded = campaign.copy(), campaign.copy()
    kept.undo(battle, confirm=True)
    assert (kept.unit("Hero").exp, kept.unit("Hero").stats["CC"], conflicts(kept)) == (
        -3,
        13,
        [(purchase, "overdrawn")],
    )
    assert cascaded.entry(cascaded.undo(battle, cascade=True).ref).targets == (battle, purchase)
    assert (cascaded.unit("Hero").exp, cascaded.unit("Hero").stats["CC"]) == (0, 12)
    cascaded.redo()
    assert cascaded.state() == campaign.state()


def test_correcting_the_third_battle(club):
    before, corrected = club.state(), DATA / "battle-3-corrected.toml"
    preview = club.amend(REF[3], corrected, dry_run=True)
    assert "Grim: Exp 3 → 1" in map(str, preview.changes)
    amendment = club.amend(REF[3], corrected, confirm=True)
    assert [club.unit("Third Squad", at=REF[n]).exp for n in (3, 4, 5)] == [9, 12, 16]
    assert [club.unit(name).exp for name in ("Grim", "Scorpion One", "Line Alpha")] == [1, 2, 11]
    assert (club.unit("Grim").stats["MW"], club.unit("Grim", at=REF["promotion"]).exp) == (15, 0)
    assert [(c.ref, c.amount) for c in club.state().conflicts] == [(REF["mw"], 1)]
    assert [task.kind for task in club.todo()] == ["conflict", "choice", "choice"]
    assert club.unit("Grim", as_known=amendment.ref - 1).exp == 3
    assert club.unit("Third Squad", at=REF[3], as_known=amendment.ref - 1).exp == 11
    assert [c.ref for c in club.undo().cleared] == [REF["mw"]]
    assert club.state() == before


def test_an_accepted_conflict_opens_again_if_it_gets_worse():
    campaign = campaign_of(hero())
    battle, purchase = earn(campaign, "Hero", 3).ref, campaign.spend("Hero", "CC").ref
    campaign.amend(battle, {"armies": ["Blues"], "unit": [{"name": "Hero", "wounds": 1}]}, confirm=True)
    campaign.accept(purchase, "It was played that way")
    assert conflicts(campaign) == []
    assert "It was played that way" in campaign.why("Hero", "CC")[-1].text
    campaign.amend(battle, {"armies": ["Blues"], "unit": [{"name": "Hero"}]}, confirm=True)
    assert conflicts(campaign) == [(purchase, "overdrawn")]


def test_the_way_out_that_an_overdrawn_purchase_suggests_works(club):
    club.amend(REF[3], DATA / "battle-3-corrected.toml", confirm=True)
    assert "ruling dated before" in club.todo()[0].ways_out[1]
    assert [c.ref for c in club.ruling("Grim", "exp", 1, "Our mistake", date="2026-04-10").cleared] == [REF["mw"]]


def test_a_ruling_dated_before_a_purchase_pays_for_it_even_with_no_battle_between():
    campaign = campaign_of(hero())
    battle, purchase = earn(campaign, "Hero", 3).ref, campaign.spend("Hero", "CC").ref
    campaign.amend(battle, {"armies": ["Blues"], "unit": [{"name": "Hero"}]}, confirm=True)
    assert [c.ref for c in campaign.ruling("Hero", "exp", 2, "Our mistake", date="2025-12-31").cleared] == [purchase]


def test_a_purchase_now_past_a_cap_or_a_slot_limit():
    campaign = campaign_of(hero(exp=9))
    enlisted, stat = len(campaign), campaign.spend("Hero", "CC").ref
    item = campaign.spend("Hero", "Helmet", points=1, kind="equipment").ref
    campaign.amend(
        enlisted, {"name": "Reds", "unit": [hero(exp=9, stats={"CC": 18}, equipment=list("ABC"))]}, confirm=True
    )
    assert conflicts(campaign) == [(stat, "cap"), (item, "slots")]
    assert campaign.unit("Hero").stats["CC"] == 19


def test_a_choice_waits_for_its_rank_and_is_a_conflict_only_if_that_never_comes():
    campaign = campaign_of(squad())
    battle, choice = earn(campaign, "Squad", 11).ref, campaign.choose("Squad", "A").ref
    campaign.amend(battle, {"armies": ["Blues"], "unit": [{"name": "Squad", "wounds": 8}]}, confirm=True)
    assert (conflicts(campaign), campaign.unit("Squad").stats["A"]) == ([(choice, "unreached")], 24)
    earn(campaign, "Squad", 2)
    assert (conflicts(campaign), campaign.unit("Squad").stats["A"]) == ([], 26)


@pytest.mark.parametrize("lost", [{"Trooper": 3}, {"Trooper": 4, "Sergeant": 1}, {"Trooper": 4}])
def test_a_promotion_whose_troop_now_has_other_survivors(lost):
    campaign = campaign_of(squad())
    battle, promotion = fight(campaign, "Squad", lost=LAST_TROOPER).ref, campaign.promote("Squad", name="Last").ref
    fight(campaign, "Last")
    campaign.amend(battle, {"armies": ["Blues"], "unit": [{"name": "Squad", "lost": lost}]}, confirm=True)
    assert (conflicts(campaign), campaign.unit("Last").exp) == ([(promotion, "survivor")], 2)


def test_a_troop_fielded_after_it_is_now_wiped_out():
    campaign = campaign_of(squad())
    first, second = fight(campaign, "Squad").ref, fight(campaign, "Squad").ref
    campaign.amend(first, {"armies": ["Blues"], "unit": [{"name": "Squad", "killed": True}]}, confirm=True)
    assert conflicts(campaign) == [(second, "unfit")]


def test_entries_about_a_unit_whose_enlistment_was_undone(club):
    club.undo(REF["iron"], confirm=True)
    assert {ref for ref, kind in conflicts(club) if kind == "missing"} == {4, 5, 6, 8, 9, 11, 13, 14}
    assert "about Scorpion One" in club.state().conflicts[-1].text
    assert club.unit("Grim").cost == 47


def test_an_amended_enlistment_keeps_its_units_and_asks_when_it_cannot_tell():
    campaign = campaign_of(hero("Alpha"), hero("Beta"))
    ref = len(campaign)
    earn(campaign, "Alpha", 4)
    army = {"name": "Reds", "player": "Red", "unit": [hero("One"), hero("Two", cost=50)]}
    refused(campaign, "which unit", campaign.amend, ref, army)
    campaign.amend(ref, army, match={"Alpha": "Two"})
    assert (campaign.unit("Two").exp, campaign.unit("Two").cost, campaign.unit("One").exp) == (4, 50, 0)


def test_any_other_entry_is_amended_by_repeating_its_action(club):
    club.spend("Grim", "LD", amends=REF["mw"])
    club.choose("Third Squad", "ST", "Stealth", amends=REF["choice"])
    club.promote("Third Squad", name="Grim", weapons=["Knife=4"], amends=REF["promotion"])
    grim = club.unit("Grim")
    assert ([grim.stats[stat] for stat in ("MW", "LD", "A", "ST")], grim.cost, grim.exp) == ([14, 17, 24, 2], 42, 3)


def test_the_other_player_s_half_can_be_added_later():
    campaign = campaign_of(hero())
    ref = fight(campaign, "Hero", winner="Blues", wounds=1).ref
    refused(campaign, "first half", campaign.amend, ref, {"winners": ["Reds"], "unit": [{"name": "Foe"}]}, add=True)
    campaign.amend(ref, {"unit": [{"name": "Foe", "wounds": 2}]}, add=True)
    assert (campaign.unit("Hero").exp, campaign.unit("Foe").exp, len(campaign.state().battles)) == (2, 4, 1)


def test_a_late_report_takes_its_place_by_date_even_before_the_enlistment():
    campaign = campaign_of(hero())
    campaign.battle(report(campaign, {"name": "Hero", "wounds": 1}, name="Recent"))
    campaign.battle(report(campaign, {"name": "Hero", "killed": True}, name="Last year", date="2025-05-05"))
    state = campaign.state()
    assert [(battle.name, battle.units[0].unit.cost) for battle in state.battles] == [("Last year", 33), ("Recent", 40)]
    assert conflicts(campaign) == []


def test_an_amendment_that_changes_the_date_moves_the_battle(club):
    (first,) = club.sheets(REF[1])
    club.amend(REF[1], replace(first, date=dt.date(2026, 3, 15)))
    assert [battle.name for battle in club.state().battles[:2]] == ["Rail Yard", "Pump Station"]


def test_every_sheet_amends_its_entry_to_nothing_new(club):
    before = figures(club.state())
    for ref in club.refs(kind="battle") + club.refs(kind="enlistment"):
        assert not club.amend(ref, club.sheets(ref)).recorded
    assert figures(club.state()) == before


def test_rulings_adjust_a_figure_and_say_who_and_why(club):
    club.ruling("Grim", "cost", -5, "League rebate", by="Organiser")
    club.ruling("Line Alpha", "exp", 1, "Best painted")
    club.ruling("Grim", "CC", -1, "Old wound")
    assert (club.unit("Grim").cost, club.unit("Line Alpha").rank, club.unit("Grim").stats["DEF"]) == (
        42,
        "Veterans",
        -3,
    )
    step = club.why("Grim", "cost")[-1]
    assert (step.text, club.entry(step.ref).by, club.entry(2).by) == ("Ruling: League rebate", "Organiser", "Tester")
    refused(club, "reason", club.ruling, "Grim", "exp", 1, " ")


def test_redoing_a_waived_entry_brings_its_waiver_back():
    campaign = campaign_of(hero())
    campaign.spend("Hero", "MW", waive="A gift")
    campaign.undo()
    assert (campaign.redo().conflicts, campaign.unit("Hero").stats["MW"]) == ((), 13)


def test_a_player_stays_while_any_army_is_theirs():
    campaign = warledger.create()
    first, second = (campaign.enlist({"name": name, "player": "Sam"}).ref for name in ("One", "Two"))
    campaign.undo(first)
    assert [(army.name, army.player) for army in campaign.state().armies] == [("Two", "Sam")]
    campaign.enlist({"name": "Three", "player": "Kim"})
    campaign.amend(second, {"name": "Two", "player": "Kim"})
    assert [player.name for player in campaign.state().players] == ["Kim"]


def test_a_correction_that_doubles_a_name_is_a_conflict_until_one_is_renamed():
    campaign = campaign_of(hero())
    renamed = campaign.rename("Hero", "Old").ref
    second = campaign.enlist({"name": "Reds", "unit": [hero()]}).ref
    (conflict,) = campaign.undo(renamed, confirm=True).conflicts
    assert (conflict.ref, conflict.kind) == (second, "namesake")
    assert campaign.rename(conflict.unit_id, "New").cleared == (conflict,)
    army = campaign.enlist({"name": "Greens"}).ref
    campaign.undo()
    campaign.enlist({"name": "Greens"})
    refused(campaign, "two armies", campaign.redo, army)


def test_a_battle_is_known_again_after_a_redo_or_under_a_new_name():
    campaign = campaign_of(hero())
    first = campaign.battle(sheet := report(campaign, "Hero", name="Ford")).ref
    campaign.undo()
    campaign.battle(sheet)
    refused(campaign, "battle.duplicate", campaign.redo, first)
    assert campaign.redo(first, force=True, dry_run=True).targets == (first,)
    campaign.rename("Ford", "Bridge", kind="battle")
    refused(campaign, "battle.duplicate", campaign.battle, sheet | {"name": "Bridge"})


@pytest.mark.parametrize("battle_between", [False, True])
def test_a_survivor_keeps_what_a_ruling_gave_its_troop(battle_between):
    campaign = campaign_of(squad())
    earn(campaign, "Squad", 4, lost={"Trooper": 3, "Sergeant": 1})
    if battle_between:
        fight(campaign, "Foe")
    campaign.ruling("Squad", "exp", 3, "Miscounted")
    campaign.promote("Squad", name="Last")
    assert (campaign.unit("Last").stats["CC"], campaign.unit("Last").exp) == (13, 7 - 6)


def test_undoing_an_import_leaves_what_a_later_one_also_listed():
    campaign, knife = warledger.create(), {"name": "Knife", "kind": "weapon", "cost": 1}
    first = campaign.import_catalogue([knife]).ref
    campaign.import_catalogue([knife, knife | {"name": "Fork"}])
    campaign.undo(first)
    assert {"Knife", "Fork"} <= {item.name for item in campaign.state().catalogue}


def test_the_campaign_can_be_renamed():
    campaign = warledger.create(name="Thrusday")
    campaign.rename("thrusday", "Thursday", kind="campaign")
    assert (campaign.state().name, campaign.state(1).name) == ("Thursday", "Thrusday")


def test_one_battle_of_a_season_keeps_its_date_when_amended():
    campaign = campaign_of(hero())
    games = [report(campaign, "Hero", name=f"G{n}", date=f"2026-01-0{n}") for n in (1, 2)]
    campaign.amend(campaign.battle(games).ref, {"name": "G1", "unit": ["Hero"], "winners": "Reds", "armies": "Blues"})
    assert [(str(b.date), b.status) for b in campaign.state().battles] == [
        ("2026-01-01", "won"),
        ("2026-01-02", "drawn"),
    ]


def test_an_enlistment_can_be_amended_after_its_names_have_passed_to_others():
    campaign = campaign_of(hero())
    campaign.rename("Hero", "Old")
    campaign.rename("Reds", "Elders", kind="army")
    campaign.enlist({"name": "Reds", "unit": [hero()]})
    campaign.enlist({"name": "Elders", "unit": [hero()]})
    campaign.amend(3, {"name": "Reds", "player": "Red", "unit": [hero(cost=40)]})
    assert [(unit.army, unit.name, unit.cost) for unit in campaign.state().units[1:]] == [
        ("Elders", "Old", 40),
        ("Reds", "Hero", 33),
        ("Elders", "Hero", 33),
    ]


def test_an_enlistment_that_a_late_report_moved_can_name_a_later_player():
    campaign = campaign_of()
    fight(campaign, "Foe")
    ref = campaign.enlist({"name": "Greens", "unit": [hero()]}).ref
    campaign.enlist({"name": "Greys", "player": "Kim"})
    campaign.battle(report(campaign, "Hero", date="2025-01-01"))
    campaign.amend(ref, {"name": "Greens", "player": "Kim", "unit": [hero()]})
    assert campaign.state().army("Greens").player == "Kim"
