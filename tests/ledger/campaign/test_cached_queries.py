"""A glance gives what a full replay gives, whatever has happened to the ledger or to the cache."""

import contextlib
import os
import shutil

import pytest
from msgspec.structs import replace

import warledger
from clocks import clock
from kit import campaign_of, earn, hero, squad, write
from warledger import Glance
from warledger._campaign import opening
from warledger._file import cache


@pytest.fixture
def club():
    campaign = campaign_of(hero(exp=6), squad(), path="club.jsonl")
    earn(campaign, "Squad", 12)
    return campaign


@pytest.fixture
def replays(monkeypatch):
    """The paths that a glance has had to open."""
    opened, really_open = [], opening.open
    monkeypatch.setattr(opening, "open", lambda path, **more: opened.append(path) or really_open(path, **more))
    return opened


def at_a_glance(path="club.jsonl"):
    glance = Glance(path)
    return glance.state(), glance.todo(), glance.standings(), glance.warnings


def by_replay(path="club.jsonl"):
    campaign = warledger.open(path)
    state = campaign.state()
    return replace(state, battles=()), campaign.todo(), warledger.standings(state), campaign.warnings


def kept():
    return sorted(cache._folder().iterdir())


def test_only_the_first_glance_replays(club, replays):
    assert Glance("club.jsonl").cached_state() is None
    assert at_a_glance() == at_a_glance() == by_replay()
    assert len(replays) == 1
    assert Glance("club.jsonl").cached_state().unit("Squad").exp == 12


def test_an_open_campaign_is_not_replayed_again(club, replays):
    assert Glance(club).state().unit("Hero").exp == 6
    assert Glance("club.jsonl").cached_state().unit("Hero").exp == 6
    assert replays == []
    with pytest.raises(warledger.InputError, match="only in memory"):
        Glance(club.copy())


def test_a_cached_state_is_frozen(club):
    at_a_glance()
    state = Glance("club.jsonl").cached_state()
    unit = state.unit("Hero")
    for mapping in (unit.stats, unit.models[0].enlisted, unit.counters, state.armies[0].counters, state.rules.stats):
        with pytest.raises(TypeError):
            mapping["W"] = 9


def test_an_entry_and_a_merge_are_noticed(club):
    other = club.copy()
    at_a_glance()
    club.ruling("Hero", "exp", 1, "Painted")
    assert Glance("club.jsonl").state().unit("Hero").exp == 7
    other.ruling("Hero", "exp", 10, "Well painted")
    club.merge(other, confirm=True)
    assert Glance("club.jsonl").state().unit("Hero").exp == 17


def test_damage_is_noticed_though_the_size_and_time_are_the_same(club):
    at_a_glance()
    before = club.path.stat()
    write(club.path, club.path.read_bytes().replace(b'"Hero"', b'"Zero"'))
    os.utime(club.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(warledger.DamagedLedger, match="checksum"):
        at_a_glance()


def test_another_campaign_in_its_place_is_noticed(club):
    at_a_glance()
    shutil.copy(campaign_of(hero("Usurper"), path="other.jsonl").path, club.path)
    assert [unit.name for unit in Glance("club.jsonl").state().units] == ["Foe", "Usurper"]


@pytest.mark.parametrize("start", [b"", b"\n"])
@pytest.mark.parametrize("is_left_open", [False, True])
def test_an_older_copy_in_its_place_is_warned_of_every_time(club, start, is_left_open):
    older = write(club.path, start + club.path.read_bytes()).read_bytes()
    left_open = warledger.open(club.path, follow=False)
    at_a_glance()
    club.spend("Hero", "MW")
    write(club.path, older)
    if is_left_open:
        Glance(left_open).state()
    for _ in range(2):
        assert "no longer has the latest entry" in " ".join(at_a_glance()[-1])


def test_a_rule_change_comes_due_with_no_change_to_the_file():
    with clock("2026-03-01 12:00+00:00"):
        campaign_of(hero(), path="club.jsonl").set_rules({"league.draw": 2}, date="2026-03-07")
    for day, points in ((1, 1), (7, 2), (2, 1), (8, 2)):
        with clock(f"2026-03-0{day} 13:00+00:00"):
            assert Glance("club.jsonl").state().rules.league.draw == points


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"Squad", b"Squid").replace(b"Reds", b"Rods")),
        lambda path: path.unlink() or path.mkdir(),
    ],
    ids=["deleted", "emptied", "cut", "changed", "a folder"],
)
def test_a_spoiled_cache_costs_only_a_replay(club, replays, spoil):
    at_a_glance()
    for path in kept():
        spoil(path)
    assert at_a_glance() == by_replay()
    assert len(replays) == 2


def test_another_release_does_not_use_the_cache(club, monkeypatch):
    at_a_glance()
    monkeypatch.setattr(cache, "CODE_VERSION", b"the next release")
    assert Glance("club.jsonl").cached_state() is None


def test_the_cache_is_bounded_in_files_and_in_bytes(monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 3)
    for number in range(5):
        cache.write(f"small {number}", b"", number)
    assert len(kept()) == 3
    monkeypatch.setattr(cache, "LARGEST", 1000)
    for number, size in enumerate((600, 600, 2000)):
        cache.write(f"large {number}", b"", "x" * size)
    assert 600 < sum(path.stat().st_size for path in kept()) <= 1000


def test_a_missing_ledger_is_explained_as_open_explains_it():
    with pytest.raises(warledger.StorageError, match="no such campaign"):
        Glance("absent.jsonl").state()


def test_an_answer_is_kept_under_the_bytes_that_gave_it(club):
    before = club.path.stat()
    club.path.write_bytes(club.path.read_bytes().replace(b"Hero", b"Hera", 1))
    os.utime(club.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with contextlib.suppress(warledger.DamagedLedger):
        warledger.Glance(club).state()
    with pytest.raises(warledger.DamagedLedger):
        warledger.Glance(club.path).state()
