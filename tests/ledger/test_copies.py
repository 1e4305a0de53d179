import subprocess
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

import warledger
from kit import DATA, REF, campaign_of, figures, hero, refused, squad, write

EIGHTH = {"name": "Eighth", "date": "2026-05-02", "winners": ["Ash Company"], "unit": ["Grim", "Scorpion One"]}


def merged(one, other):
    """Merges both ways round, checks that it makes no difference, and returns one of them."""
    ours, theirs = one.copy(), other.copy()
    ours.merge(other, confirm=True), theirs.merge(one, confirm=True)
    assert ours.state().units == theirs.state().units
    assert [replace(b, ref=0) for b in ours.state().battles] == [replace(b, ref=0) for b in theirs.state().battles]
    assert {c.entry for c in ours.state().conflicts} == {c.entry for c in theirs.state().conflicts}
    assert {entry.id for entry in ours.log()} == {entry.id for entry in (*one.log(), *other.log())}
    assert not ours.merge(theirs).recorded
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
    club.battle(EIGHTH), other.battle(EIGHTH)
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
    other.promote("Squad", name="Last"), club.note("Ours", unit="Squad")
    joined = merged(club, other)
    for kind in ("enlistment", "battle"):
        joined.undo(joined.refs(kind=kind)[-2:][undone])
    state = joined.state()
    assert (state.unit("Last").exp, state.unit("Grim").exp, state.conflicts) == (3, 5, ())
    assert state.notes[0].unit == state.unit("Squad").id


def test_amending_one_of_a_pair_does_not_part_them(club):
    other, army = club.copy(), {"name": "Greens", "unit": [hero("Nwe")]}
    enlisted, fought = club.enlist(army).ref, club.battle(EIGHTH).ref
    time.sleep(0.002)  # So that this copy's entries have the lower ids, and are the ones that count.
    other.enlist(army), other.battle(EIGHTH), other.ruling("Nwe", "exp", 3, "Painted")
    club.merge(other, confirm=True)
    club.amend(fought, EIGHTH | {"date": "2026-05-03"})
    club.amend(enlisted, army | {"unit": [hero("New")]})
    assert club.unit("Grim").exp == 5
    assert [(unit.name, unit.exp) for unit in club.state().roster("Greens")] == [("New", 3)]


def test_seasons_that_overlap_name_each_repeat_and_keep_the_rest(club):
    other, games = club.copy(), [EIGHTH | {"name": f"G{n}", "date": f"2026-05-0{n}"} for n in (1, 2, 3)]
    club.battle(games[:2]), other.battle(games)
    joined = merged(club, other)
    (conflict,) = joined.state().conflicts
    assert conflict.text.startswith("G1 and G2 were recorded in both")
    joined.accept(conflict.ref, "The same games")
    assert joined.unit("Grim").exp == 3 + 3 * 2


def test_the_same_action_in_both_copies_is_warned_of(club):
    other = club.copy()
    for copy in (club, other):
        copy.ruling("Grim", "exp", 1, "Painted")
    assert "#15 and #16 say the same" in club.merge(other).warnings[0]


def test_an_enlistment_in_both_copies_counts_once_and_later_entries_find_it(club):
    other, army = club.copy(), {"name": "Greens", "player": "Green", "unit": [hero(exp=6)]}
    for copy, stat in ((club, "CC"), (other, "MW")):
        copy.enlist(army), copy.spend("Hero", stat)
    state = merged(club, other).state()
    assert (state.unit("Hero").exp, len(state.armies), len(state.players)) == (0, 3, 3)
    assert {conflict.kind for conflict in state.conflicts} == {"twin"}


def test_the_same_exp_spent_in_both_is_a_conflict(club):
    other = club.copy()
    club.spend("Grim", "CC"), other.spend("Grim", "LD")
    refused(club, "buy.stat", club.merge, other)
    assert [conflict.kind for conflict in merged(club, other).state().conflicts] == ["overdrawn"]


def test_the_same_undo_in_both_is_harmless(club):
    other = club.copy()
    club.undo(), other.undo()
    joined = merged(club, other)
    assert (joined.unit("Scorpion One").exp, joined.state().conflicts) == (21, ())


def test_of_two_amendments_the_higher_id_applies(club):
    other = club.copy()
    club.spend("Grim", "CC", amends=REF["mw"]), other.spend("Grim", "LD", amends=REF["mw"])
    winner = max((club, other), key=lambda copy: copy.entry(15).id)
    joined = merged(club, other)
    assert (joined.unit("Grim"), [c.kind for c in joined.state().conflicts]) == (winner.unit("Grim"), ["rival"])


def test_another_campaign_is_refused(club):
    refused(club, "another campaign", club.merge, campaign_of(hero(), path="stranger.jsonl").path)
    refused(club, "not a Warledger ledger", club.merge, DATA / "volley.toml")


@pytest.mark.parametrize("style", [[], ["--union"], ["--diff3"]])
def test_a_file_that_git_has_joined_is_mended(club, style):
    base, theirs = club.copy("base.jsonl"), club.copy("theirs.jsonl")
    club.spend("Captain Voß", "MW"), theirs.battle(EIGHTH), theirs.spend("Grim", "LD")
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
