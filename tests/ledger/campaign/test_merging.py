"""Joining two copies of a campaign, by a merge or by repairing what git has joined."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

import warledger
from kit import DATA, REF, answered, asked, campaign_of, figures, hero, joined_by_git, refused, squad, todo_by_id, write

EIGHTH = {"name": "Eighth", "date": "2026-05-02", "winners": ["Ash Company"], "unit": ["Grim", "Scorpion One"]}


def merged(one, other):
    """Merges both ways round, checks that it makes no difference, and returns one of them."""
    ours, theirs = one.copy(), other.copy()
    ours.merge(other, confirm=True)
    theirs.merge(one, confirm=True)
    assert ours.state().units == theirs.state().units
    assert [replace(b, ref=0) for b in ours.state().battles] == [replace(b, ref=0) for b in theirs.state().battles]
    assert {c.entry for c in ours.state().conflicts} == {c.entry for c in theirs.state().conflicts}
    assert {entry.id for entry in ours.log() if entry.kind != "answer"} == {
        entry.id for entry in (*one.log(), *other.log())
    }
    both_ways = ours.copy()
    both_ways.merge(theirs)  # Each has given the same answers, so there is nothing to ask.
    assert both_ways.state().units == ours.state().units
    return ours


def test_two_copies_join_with_nothing_lost_or_doubled(club):
    other = club.copy("other.jsonl")
    club.spend("Captain Voß", "MW")
    other.battle(EIGHTH)
    joined = merged(club, other)
    assert (len(joined), joined.unit("Captain Voß").stats["MW"], joined.unit("Grim").exp) == (16, 15, 5)
    before, theirs = club.path.read_bytes(), other.path.read_bytes()
    club.merge("other.jsonl")
    assert club.path.read_bytes().startswith(before)
    assert other.path.read_bytes() == theirs


def test_a_battle_in_both_copies_counts_once_until_it_is_said_to_be_two(club):
    other = club.copy()
    club.battle(EIGHTH)
    other.battle(EIGHTH)
    other.note("Close one", battle="Eighth")
    joined = merged(club, other)
    (conflict,) = joined.state().conflicts
    assert (conflict.kind, joined.unit("Grim").exp) == ("twin", 5)
    assert joined.state().notes[0].battle == joined.state().battle("Eighth").id
    joined.accept(conflict.ref, "Both of us reported it")
    assert (joined.unit("Grim").exp, joined.state().conflicts) == (5, ())
    joined.accept(conflict.ref, "No, we played twice", distinct=True)
    assert joined.unit("Grim").exp == 7


@pytest.mark.parametrize("undone", [0, 1])
def test_either_of_a_pair_can_be_undone_and_what_followed_it_finds_the_other(club, undone):
    other, army = club.copy(), {"name": "Greens", "player": "Green", "unit": [squad()]}
    for copy in (club, other):
        copy.enlist(army)
        copy.battle(EIGHTH | {"unit": ["Grim", {"name": "Squad", "wounds": 2, "lost": {"Trooper": 4}}]})
    other.promote("Squad", name="Last")
    club.note("Ours", unit="Squad")
    joined = merged(club, other)
    for kind in ("enlistment", "battle"):
        joined.undo(joined.refs(kind=kind)[-2:][undone])
    state = joined.state()
    assert (state.unit("Last").exp, state.unit("Grim").exp, state.conflicts) == (3, 5, ())
    assert state.notes[0].unit == state.unit("Squad").id


def test_a_duplicate_still_counts_once_after_an_amendment(club):
    other, army = club.copy(), {"name": "Greens", "unit": [hero("Nwe")]}
    enlisted, fought = club.enlist(army).ref, club.battle(EIGHTH).ref
    time.sleep(0.002)  # So that this copy's entries have the lower ids, and are the ones that count.
    other.enlist(army)
    other.battle(EIGHTH)
    other.ruling("Nwe", "exp", 3, "Painted")
    club.merge(other, confirm=True)
    club.amend(fought, EIGHTH | {"date": "2026-05-03"})
    club.amend(enlisted, army | {"unit": [hero("New")]})
    assert club.unit("Grim").exp == 5
    assert [(unit.name, unit.exp) for unit in club.state().roster("Greens")] == [("New", 3)]


def test_seasons_that_overlap_name_each_repeat_and_keep_the_rest(club):
    other, games = club.copy(), [EIGHTH | {"name": f"G{n}", "date": f"2026-05-{n}0"} for n in (1, 2, 3)]
    club.battle(games[:2])
    other.battle(games)
    joined = merged(club, other)
    (conflict,) = joined.state().conflicts
    assert ("G1" in conflict.text, "G2" in conflict.text, "G3" in conflict.text) == (True, True, False)
    joined.accept(conflict.ref, "The same games")
    assert joined.unit("Grim").exp == 3 + 3 * 2


def every_way_of_joining(base, ours, theirs, answer):
    """By a merge each way round, by git's union and from its conflict markers."""
    joined = [ours.copy(), theirs.copy()]
    ids = {question.id for question in asked(joined[0].merge, theirs)}
    joined[0].merge(theirs, answers=(answers := dict.fromkeys(ids, answer)))
    joined[1].merge(ours, answers=answers)
    for markers in (False, True):
        data = joined_by_git(base, ours.path.read_bytes(), theirs.path.read_bytes(), markers=markers)
        path = write(f"git-{markers}.jsonl", data)
        assert {question.id for question in asked(warledger.repair, path)} == ids
        assert path.read_bytes() == data
        warledger.repair(path, answers=answers)
        joined.append(warledger.open(path))
    assert all(copy.state().units == joined[0].state().units for copy in joined)
    assert all(todo_by_id(copy) == todo_by_id(joined[0]) for copy in joined)
    return joined


@pytest.mark.parametrize(
    "action",
    [
        lambda copy, _: copy.spend("Captain Voß", "MW"),
        lambda copy, who: copy.spend("Captain Voß", "Lantern", points=1, kind="equipment", note=who),
        lambda copy, who: copy.ruling("Grim", "exp", 1, f"{who} thought it well painted"),
        lambda copy, who: copy.equip("Grim", weapons=["Knife=2"], waive=f"{who} allows it"),
        lambda copy, _: copy.note("Same time next week"),
        lambda copy, who: copy.battle(EIGHTH | {"name": f"{who} calls it this", "date": "2026-04-30"}),
        lambda copy, _: copy.wound("Line Alpha"),
    ],
    ids=["a stat", "an item", "a ruling", "a refit", "a note", "a battle under two names", "a live wound"],
)
def test_what_both_copies_recorded_is_asked_about_however_they_are_joined(club, action):
    club.ruling("Captain Voß", "exp", 9, "Enough for both")
    club.open_battle({"name": "Live", "date": "2026-05-01", "guests": ["Visitors"], "unit": ["Line Alpha"]})
    base, other = club.path.read_bytes(), club.copy("other.jsonl")
    action(club, "Red")
    action(other, "Blue")
    for joined in every_way_of_joining(base, club, other, "same"):
        assert (figures(joined.state()), len(joined.state().notes)) == (figures(club.state()), len(club.state().notes))
        assert (len(joined.state().battles), joined.todo()) == (len(club.state().battles), club.todo())


@pytest.fixture
def bought_twice(club):
    club.ruling("Grim", "exp", 9, "Enough for several")
    other = club.copy()
    club.spend("Grim", "CC")
    other.spend("Grim", "CC")
    club.merge(other, answers={"identical": "same"})
    assert "#16 and #17 say the same" in club.undo(confirm=True).conflicts[0].text
    return club


@pytest.mark.parametrize(
    ("way_out", "cc"),
    [
        (lambda club, _: club.undo(16), 15),
        (lambda club, _: club.undo(17), 15),
        (lambda club, _: club.spend("Grim", "LD", amends=16), 15),
        (lambda club, _: club.settle(answers={club.questions()[0].id: "same"}), 15),
        (lambda club, ref: club.accept(ref, "He bought two"), 16),
        (lambda club, ref: club.accept(ref, "He bought two", distinct=True), 16),
    ],
)
def test_with_its_answer_undone_a_repeat_counts_twice_until_it_is_settled(bought_twice, way_out, cc):
    (task,) = bought_twice.todo()
    assert bought_twice.unit("Grim").stats["CC"] == 16
    way_out(bought_twice, task.ref)
    assert (bought_twice.unit("Grim").stats["CC"], bought_twice.todo()) == (cc, ())
    bought_twice.undo(len(bought_twice), confirm=True)
    assert bought_twice.todo() == (task,)


def test_each_entry_repeats_at_most_one_and_only_one_that_it_had_not_seen(club):
    club.ruling("Grim", "exp", 1, "Before the copies parted")
    second, third = club.copy(), club.copy()
    for copy in (club, second, second):
        copy.ruling("Grim", "exp", 1, "Painted")
    third.ruling("Grim", "exp", 2, "Best general")
    assert len(asked(club.merge, second)) == 1
    club.merge(second, answers={"identical": "same"})
    club.merge(third)
    club.ruling("Grim", "exp", 1, "After they met")
    third.ruling("Grim", "exp", 1, "Painted")
    answered(club.merge, third, saying="same")
    assert (club.unit("Grim").exp, club.todo()) == (3 + 1 + 1 + 1 + 2 + 1, ())


@pytest.mark.parametrize("undone", [16, 17, 18])
@pytest.mark.parametrize("cascade", [False, True])
def test_one_purchase_against_two_is_settled_by_one_undo(club, undone, cascade):
    club.ruling("Grim", "exp", 9, "Enough for several")
    other = club.copy()
    club.spend("Grim", "CC")
    other.spend("Grim", "CC")
    other.spend("Grim", "CC")
    club.merge(other, answers={"identical": "same"})
    assert club.unit("Grim").stats["CC"] == 16
    club.undo(confirm=True)
    assert club.undo(undone, cascade=cascade).targets == (undone,)
    assert (club.unit("Grim").stats["CC"], club.todo()) == (16, ())


def test_a_slip_that_was_undone_before_the_copies_met_hides_no_repeat(club):
    club.ruling("Grim", "exp", 9, "Enough for several")
    other = club.copy()
    club.spend("Grim", "CC")
    other.spend("Grim", "CC")
    other.undo()
    other.spend("Grim", "CC")
    assert [{one.first.ref, one.second.ref} for one in asked(club.merge, other)] == [{16, 19}]


def test_wounds_that_two_people_logged_each_in_their_own_way_are_a_repeat(club):
    club.open_battle({"name": "Live", "date": "2026-05-01", "unit": ["Grim", "Captain Voß", "Line Alpha"]})
    other = club.copy()
    club.wound("Grim", "Line Alpha", count=2)
    club.wound("Captain Voß", "Line Alpha")
    other.wound("Grim", "Line Alpha", number=3)
    other.wound("Grim", "Line Alpha")
    (question,) = asked(club.merge, other, confirm=True)
    assert all(one.summary.startswith("Grim dealt") for one in (question.first, question.second))


@pytest.mark.parametrize("waived", ["battle", "enlistment"])
def test_amending_a_waived_entry_that_both_copies_recorded(club, waived):
    other, army = club.copy(), {"name": "Greens", "unit": [hero(abilities=["Lucky Fate"])]}
    source = EIGHTH | {"unit": ["Third Squad", "Scorpion One"]} if waived == "battle" else army
    for copy in (club, other):
        (copy.battle if waived == "battle" else copy.enlist)(source, waive="Agreed")
    club.merge(other, confirm=True)
    (twin,) = (conflict for conflict in club.state().conflicts if conflict.kind == "twin")
    refused(club, "repeats an entry from another copy", club.amend, twin.ref, source)
    assert club.state(twin.ref).units


def test_an_enlistment_in_both_copies_counts_once_and_later_entries_find_it(club):
    other, army = club.copy(), {"name": "Greens", "player": "Green", "unit": [hero(exp=6)]}
    for copy, stat in ((club, "CC"), (other, "MW")):
        copy.enlist(army)
        copy.spend("Hero", stat)
    state = merged(club, other).state()
    assert (state.unit("Hero").exp, len(state.armies), len(state.players)) == (0, 3, 3)
    assert {conflict.kind for conflict in state.conflicts} == {"twin"}


def test_the_same_exp_spent_in_both_is_a_conflict(club):
    other = club.copy()
    club.spend("Grim", "CC")
    other.spend("Grim", "LD")
    refused(club, "buy.stat", club.merge, other)
    assert [conflict.kind for conflict in merged(club, other).state().conflicts] == ["overdrawn"]


def test_the_same_undo_in_both_is_harmless(club):
    other = club.copy()
    club.undo()
    other.undo()
    joined = merged(club, other)
    assert (joined.unit("Scorpion One").exp, joined.state().conflicts) == (21, ())


def test_of_two_amendments_the_higher_id_applies(club):
    other = club.copy()
    club.spend("Grim", "CC", amends=REF["mw"])
    other.spend("Grim", "LD", amends=REF["mw"])
    winner = max((club, other), key=lambda copy: copy.entry(15).id)
    joined = merged(club, other)
    assert (joined.unit("Grim"), [c.kind for c in joined.state().conflicts]) == (winner.unit("Grim"), ["rival"])


def test_another_campaign_is_refused(club):
    refused(club, "another campaign", club.merge, campaign_of(hero(), path="stranger.jsonl").path)
    refused(club, "not a Warledger ledger", club.merge, DATA / "volley.toml")


@pytest.mark.parametrize("style", [[], ["--union"], ["--diff3"]])
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_file_that_git_has_joined_is_mended(club, style):
    base, theirs = club.copy("base.jsonl"), club.copy("theirs.jsonl")
    club.spend("Captain Voß", "MW")
    theirs.battle(EIGHTH)
    theirs.spend("Grim", "LD")
    expected = figures(merged(club, theirs).state())
    subprocess.run(["git", "merge-file", *style, club.path, base.path, theirs.path], check=False)
    forked = club.path.read_bytes()
    with pytest.raises(warledger.DamagedLedger, match=r"line 1[67]"):
        warledger.open(club.path)
    checkup = warledger.repair(club.path)
    assert (checkup.lost, Path(checkup.original).read_bytes()) == (0, forked)
    assert figures(warledger.open(club.path).state()) == expected
    base.merge(write("forked.jsonl", forked))
    assert figures(base.state()) == expected
