"""Any sign that acknowledged entries have gone is told on every open, until someone settles it."""

import shutil

import pytest

import warledger
from kit import campaign_of, earn, fight, hero, refused, write


@pytest.fixture
def small():
    return campaign_of(hero(), path="small.jsonl")


@pytest.fixture
def on_another_computer(tmp_path):
    def warnings(path):
        shutil.rmtree(tmp_path / "state")
        return warledger.open(path).warnings

    return warnings


def without_lines(campaign, *indexes):
    lines = campaign.path.read_bytes().splitlines(keepends=True)
    gone = [lines[index] for index in indexes]
    write(campaign.path, b"".join(line for line in lines if line not in gone))


def warnings_on_opening(campaign):
    return " ".join(warledger.open(campaign.path).warnings)


def test_an_older_copy_met_by_an_action_is_told_on_the_receipt_and_until_it_is_merged_back(small):
    older = small.path.read_bytes()
    earn(small, "Hero", 2)
    write(small.path, older)
    assert "lacks 1 entry" in small.note("The next call").warnings[0]
    assert "lacks 1 entry" in small.note("And the one after").warnings[0]
    assert "lacks 1 entry" in small.adopt_rules("warzone").warnings[0]
    assert all("small.jsonl.replaced-1" in warnings_on_opening(small) for _ in range(2))
    assert "lacks 1 entry" in warledger.verify(small.path).warnings[0]
    assert small.merge("small.jsonl.replaced-1").warnings == ()
    assert (small.unit("Hero").exp, warnings_on_opening(small)) == (2, "")


def test_what_was_saved_beside_the_file_tells_other_computers_too(small, on_another_computer):
    earn(small, "Hero", 2)
    without_lines(small, -1)
    small.refresh()
    assert "lacks 1 entry" in on_another_computer(small.path)[0]


def test_a_loss_while_it_was_closed_is_still_told_after_the_next_entry(small):
    whole = small.copy()
    whole.note("Gone")
    small.merge(whole)
    without_lines(small, -1)
    assert "no longer has the latest entry" in warledger.open(small.path).note("Carrying on").warnings[0]
    assert "no longer has the latest entry" in warnings_on_opening(small)
    warledger.open(small.path).merge(whole)
    assert warnings_on_opening(small) == ""


def test_a_copy_that_has_the_last_line_and_lacks_an_earlier_one_is_a_loss(small):
    theirs = small.copy("theirs.jsonl")
    small.note("Ours")
    theirs.note("Theirs")
    small.merge(theirs)
    write(small.path, theirs.path.read_bytes())
    assert "no longer has the latest entry" in warnings_on_opening(small)


def test_an_acknowledged_entry_that_is_torn_is_told_as_a_loss(small):
    small.note("Acknowledged")
    write(small.path, small.path.read_bytes()[:-60])
    warledger.open(small.path).note("Sets the torn bytes aside")
    assert "no longer has the latest entry" in warnings_on_opening(small)


def test_accepting_a_loss_settles_it_everywhere_and_can_be_undone(small, on_another_computer):
    refused(small, "no entry is known to be lost", lambda: small.accept_loss("Nothing has gone"))
    small.note("Gone")
    without_lines(small, -1)
    receipt = small.accept_loss("It was only a note")
    assert (receipt.summary, receipt.warnings) == ("Accepted that entries are lost: It was only a note", ())
    assert (warnings_on_opening(small), on_another_computer(small.path)) == ("", ())
    assert "lacks 1 entry" in small.undo().warnings[0]


def test_accepting_one_loss_does_not_cover_the_next(small):
    small.note("Gone")
    without_lines(small, -1)
    small.accept_loss("Never mind")
    small.note("Gone too")
    without_lines(small, -1)
    assert "no longer has the latest entry" in warnings_on_opening(small)


def test_a_line_that_a_repair_dropped_is_told_on_any_computer(small, on_another_computer):
    small.note("Dropped")
    small.note("Kept")
    whole = small.copy()
    without_lines(small, -2)
    warledger.repair(small.path)
    assert "1 entry that this file lacks" in on_another_computer(small.path)[0]
    warledger.open(small.path).merge(whole)
    assert warnings_on_opening(small) == ""


def test_a_last_line_that_a_repair_dropped_is_told_on_the_computer_that_repaired_it(small):
    small.note("Dropped")
    elsewhere = write("elsewhere.jsonl", small.path.read_bytes().replace(b"Dropped", b"XXXXXXX"))
    assert warledger.repair(elsewhere).lost == 1
    assert "no longer has the latest entry" in warledger.open(elsewhere).warnings[0]


def test_verifying_a_garbled_id_leaves_no_alarm_once_a_backup_is_back(small):
    backup, last = small.path.read_bytes(), small.entry(3).id
    assert warledger.verify(write(small.path, backup.replace(last.encode(), b"f" * 20))).lost == 1
    write(small.path, backup)
    assert warnings_on_opening(small) == ""


def test_a_file_replaced_by_another_campaign_is_kept_beside_it_once(small):
    before = small.state()
    write(small.path, warledger.create("stranger.jsonl").path.read_bytes())
    for _ in range(2):
        with pytest.raises(warledger.StorageError, match=r"(?s)another campaign.*small\.jsonl\.replaced-1"):
            small.state()
    assert warledger.open(small.path.with_name("small.jsonl.replaced-1")).state() == before
    assert (len(list(small.path.parent.glob("*.replaced-*"))), warnings_on_opening(small)) == (1, "")


def test_a_new_copy_where_an_old_one_was_deleted_has_lost_nothing(small):
    small.copy("scratch.jsonl").note("Thrown away on purpose")
    small.path.with_name("scratch.jsonl").unlink()
    assert small.copy("scratch.jsonl").warnings == ()


def test_a_damaged_bookmark_raises_no_alarm(small, tmp_path):
    (bookmark,) = (tmp_path / "state").rglob("*-*")
    write(bookmark, b"f" + bookmark.read_bytes()[1:])
    assert warnings_on_opening(small) == ""


@pytest.fixture
def own_rules():
    """Its hero has 6 Exp under the club's rules, and would have 2 under the preset's."""
    campaign = warledger.create("own.jsonl", name="Ours", rules={"base": "warzone", "exp": {"victory": 5}})
    for army, unit in (("Blues", "Foe"), ("Reds", "Hero")):
        campaign.enlist({"name": army, "unit": [hero(unit)]})
    fight(campaign, "Hero", winner="Reds")
    return campaign


@pytest.mark.parametrize("lost", [[1], [0, 1], [0, 1, 2]], ids=["the first entry", "the header too", "and an army"])
def test_a_whole_copy_brings_the_first_entry_back_after_a_repair(own_rules, lost):
    whole = own_rules.copy("whole.jsonl")
    without_lines(own_rules, *lost)
    warledger.repair(own_rules.path)
    campaign, watcher = warledger.open(own_rules.path), warledger.open(own_rules.path)
    assert campaign.unit("Hero").exp == 2
    assert "Hero: Exp 2 → 6" in map(str, campaign.merge("whole.jsonl", dry_run=True).changes)
    assert "a preset stands in" in warnings_on_opening(campaign)
    campaign.note("Recorded in between")
    assert campaign.merge("whole.jsonl").recorded
    for view in (campaign, watcher, warledger.open(campaign.path)):
        assert (view.unit("Hero").exp, view.state().name, len(view), view.warnings) == (6, "Ours", 5, ())
    assert whole.merge(campaign).summary == "Merged 1 entry"


def test_a_stand_in_never_displaces_the_real_first_entry(own_rules):
    whole = own_rules.copy("whole.jsonl")
    without_lines(own_rules, 0, 1, 2)
    warledger.repair(own_rules.path)
    warledger.open(own_rules.path).note("After the repair")
    both = write("both.jsonl", own_rules.path.read_bytes() + whole.path.read_bytes())
    warledger.repair(both)
    whole.merge(own_rules.path)
    for campaign in (whole, warledger.open(both)):
        assert (campaign.unit("Hero").exp, len(campaign), campaign.warnings) == (6, 5, ())


def test_a_stand_in_can_be_accepted(own_rules):
    without_lines(own_rules, 1)
    warledger.repair(own_rules.path)
    warledger.open(own_rules.path).accept_loss("There is no other copy")
    assert warnings_on_opening(own_rules) == ""
