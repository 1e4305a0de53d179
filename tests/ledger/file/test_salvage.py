"""Telling a torn line from a damaged one, and what a repair makes of several faults at once."""

import pytest

import warledger
from kit import hero, refused, write


@pytest.fixture
def lines(club):
    return club.path.read_bytes().splitlines(keepends=True)


def test_a_whole_last_line_with_a_byte_changed_is_damage_even_without_its_newline(club, lines):
    last = lines[-1].rstrip()
    for index in range(len(last) - 40, len(last)):
        write(club.path, b"".join([*lines[:-1], last[:index], b"~", last[index + 1 :]]))
        with pytest.raises(warledger.DamagedLedger, match="line 15"):
            warledger.open(club.path)


def test_a_repair_names_and_counts_each_lost_line_and_saves_those_after_them(club, lines):
    for index in (12, 13):
        lines[index] = lines[index][:60] + b"\n"
    write(club.path, b"".join(lines))
    found = warledger.repair(club.path)
    assert (found.entries, found.lost) == (12, 2)
    assert {problem.where.rpartition(" ")[2] for problem in found.problems} >= {"13", "14"}
    assert warledger.open(club.path).entry(12).summary == "Scorpion One bought Lucky Fate"


def test_two_lines_that_have_run_together_are_both_saved(club, lines):
    before = club.state()
    lines[5] = lines[5].rstrip()
    write(club.path, b"".join(lines))
    assert (warledger.repair(club.path).lost, warledger.open(club.path).state()) == (0, before)


def test_two_campaigns_in_one_file_are_not_made_into_one(club, lines):
    other = warledger.create("other.jsonl")
    write(club.path, whole := b"".join(lines) + other.path.read_bytes())
    with pytest.raises(warledger.StorageError, match="campaign"):
        warledger.repair(club.path)
    assert club.path.read_bytes() == whole


def test_a_lost_first_entry_gets_the_preset_of_its_game_and_still_knows_another_campaign():
    campaign = warledger.create("40k.jsonl", rules="40k")
    campaign.enlist({"name": "Reds", "unit": [hero() | {"stats": dict.fromkeys(campaign.state().rules.stats, 4)}]})
    header, _first, *rest = campaign.path.read_bytes().splitlines(keepends=True)
    write(campaign.path, b"".join([header, *rest]))
    warledger.repair(campaign.path)
    repaired = warledger.open(campaign.path)
    assert "WS" in repaired.state().rules.stats
    refused(repaired, "another campaign", repaired.merge, warledger.create())
