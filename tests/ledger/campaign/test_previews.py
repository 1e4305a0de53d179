"""What was previewed is what is recorded."""

import pytest

import warledger
from kit import DATA, REF, campaign_of, hero, refused, report, squad, write

EIGHTH = {"name": "Eighth", "date": "2026-05-02", "winners": ["Ash Company"], "unit": ["Grim", "Scorpion One"]}
ACTIONS = {
    "a battle": lambda club, **how: club.battle(EIGHTH, **how),
    "an army": lambda club, **how: club.enlist({"name": "Greens", "player": "Green", "unit": [squad(), hero()]}, **how),
    "a waiver": lambda club, **how: club.spend("Grim", "W", waive="A gift", **how),
    "an amendment": lambda club, **how: club.amend(REF[3], DATA / "battle-3-corrected.toml", confirm=True, **how),
    "a cascade": lambda club, **how: club.undo(REF[5], cascade=True, **how),
    "no change": lambda club, **how: club.adopt_rules("warzone", **how),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_a_preview_holds_although_its_ids_were_fresh_and_something_else_was_recorded(club, name):
    preview = ACTIONS[name](club, dry_run=True)
    warledger.open(club.path).note("Nothing to do with it")
    receipt = ACTIONS[name](club, expect=preview)
    assert receipt.recorded == (name != "no change")
    assert list(map(str, receipt.changes)) == list(map(str, preview.changes))


def test_a_bare_undo_does_not_take_what_was_recorded_since_its_preview(club):
    preview, meant = club.undo(dry_run=True), club.entry(REF["fate"]).id
    warledger.open(club.path).ruling("Grim", "exp", 1, "Painted")
    assert refused(club, "no longer", club.undo, expect=preview).receipt.targets == (15,)
    assert club.undo(meant, expect=preview).targets == (REF["fate"],)


def test_the_same_action_with_other_effects_is_stale(club):
    preview = club.spend("Grim", "LD", dry_run=True)
    warledger.open(club.path).ruling("Grim", "exp", 1, "Painted")
    with pytest.raises(warledger.Stale) as caught:
        club.spend("Grim", "LD", expect=preview)
    assert "Grim: Exp 4 → 1" in map(str, caught.value.receipt.changes)
    assert club.spend("Grim", "LD", expect=caught.value.receipt).recorded


def test_a_new_conflict_is_stale_even_with_a_yes(club):
    club.ruling("Captain Voß", "exp", 3, "Painted")
    preview = club.undo(15, dry_run=True)
    other = warledger.open(club.path)
    other.ruling("Captain Voß", "exp", -7, "Borrowed")
    other.ruling("Captain Voß", "exp", 7, "Paid back")
    refused(club, "no longer", club.undo, 15, expect=preview, confirm=True)


def test_a_file_edited_since_its_preview_is_stale_though_no_figure_differs():
    campaign = campaign_of(hero())
    preview = campaign.battle(report(campaign, "Hero", note="Close"), dry_run=True)
    refused(campaign, "no longer", campaign.battle, report(campaign, "Hero", note="A rout"), expect=preview)


def test_a_merge_of_a_copy_that_has_grown_is_stale(club):
    other = club.copy("other.jsonl")
    other.note("One")
    preview = club.merge("other.jsonl", dry_run=True)
    other.note("Two")
    refused(club, "no longer", club.merge, "other.jsonl", expect=preview)
    assert club.merge("other.jsonl", expect=club.merge("other.jsonl", dry_run=True)).recorded


def test_a_ref_that_has_come_to_mean_another_entry_is_stale(club):
    other = club.copy("other.jsonl")
    club.note("Ours")
    other.note("Theirs")
    other.merge(club)
    preview = club.undo(15, dry_run=True)
    write(club.path, other.path.read_bytes())
    refused(club, "no longer", club.undo, 15, expect=preview)


def test_doing_nothing_is_not_what_was_previewed(club):
    preview = club.set_rules({"exp.victory": 2}, dry_run=True)
    warledger.open(club.path).set_rules({"exp.victory": 2})
    refused(club, "no longer", club.set_rules, {"exp.victory": 2}, expect=preview)


def test_only_a_receipt_can_be_expected(club):
    refused(club, "receipt of a preview", club.note, "Hello", expect="yes")
    refused(club, "no entry has the id", club.undo, "0" * 20)


def test_a_preview_covers_whose_battles_they_were_and_what_they_scored(club):
    def hand_over(**how):
        return club.hand_over("Ash Company", "Green", date="2026-04-15", **how)

    preview = hand_over(dry_run=True)
    assert "Last Gate, Ash Company: player Red → Green" in map(str, preview.changes)
    changes = club.set_rules({"league.win": 2}, date="2026-04-15", dry_run=True).changes
    assert list(map(str, changes)) == ["Rules: league.win 3 → 2", "Last Gate, Ash Company: league points 3 → 2"]
    club.battle(EIGHTH)
    refused(club, "no longer", hand_over, expect=preview)


def test_a_preview_has_the_state_that_the_action_would_leave(club):
    before = club.state()
    preview = club.preview(warledger.actions.Spend("Grim", "LD"))
    assert (preview.state.unit("Grim").exp, preview.receipt.recorded, club.state()) == (0, False, before)
    club.spend("Grim", "LD", expect=preview.receipt)
    assert club.state() == preview.state
    assert club.preview(warledger.actions.SetRules({"exp.victory": 1})).state == club.state()
