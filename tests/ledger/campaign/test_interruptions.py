"""After any exception in any call, a Campaign equals a fresh open of its file."""

import contextlib
import shutil

import filelock
import pytest

import warledger
from interrupting import everything, interrupted
from kit import campaign_of, earn, hero, report

TRIES = 45
LATE = {"name": "Late", "date": "2025-12-01", "winners": ["Reds"], "unit": [{"name": "Hero", "wounds": 2}, "Foe"]}


def refused_purchase(campaign):
    with contextlib.suppress(warledger.Refusal):
        campaign.spend("Hero", "Lucky Fate")


def someone_else_writes(campaign):
    warledger.open(campaign.path).battle(LATE)


def an_older_copy_arrives(campaign):
    campaign.path.write_bytes(b"".join(campaign.path.read_bytes().splitlines(keepends=True)[:-1]))


CALLS = {
    "a preview of a late report": lambda campaign: campaign.battle(LATE, dry_run=True),
    "a late report": lambda campaign: campaign.battle(LATE),
    "a purchase": lambda campaign: campaign.spend("Hero", "MW"),
    "a refusal": refused_purchase,
    "a waiver": lambda campaign: campaign.spend("Hero", "Lucky Fate", waive="A gift"),
    "an undo with its dependants": lambda campaign: campaign.undo(4, cascade=True),
    "a merge": lambda campaign: campaign.merge("other.jsonl", confirm=True),
    "a look back": lambda campaign: [campaign.state(as_known=3), campaign.state(4), campaign.state(as_known=4)],
    "catching up": lambda campaign: campaign.state(),
    "meeting an older copy": lambda campaign: campaign.state(),
}
BEFORE = {"catching up": someone_else_writes, "meeting an older copy": an_older_copy_arrives}


@pytest.fixture
def start():
    campaign = campaign_of(hero(), path="start.jsonl")
    earn(campaign, "Hero", 7)
    campaign.copy("other.jsonl").battle(report(campaign, "Hero", name="Theirs"))
    campaign.spend("Hero", "CC")
    return campaign.path


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
def test_after_an_interrupt_at_any_line_a_campaign_equals_a_fresh_open(start, name, error):
    def cut_short(line, attempt):
        campaign = warledger.open(
            shutil.copy(start, start.with_stem(str(attempt))), follow=attempt % 2 or name in BEFORE
        )
        BEFORE.get(name, len)(campaign)
        return campaign, interrupted(lambda: CALLS[name](campaign), line, error)

    cut_short(None, 0)  # The first run also loads modules and fills caches.
    total = cut_short(None, 1)[1]
    offset = 1 if error is KeyboardInterrupt else total // TRIES // 2 + 1
    stopped = 0
    for attempt, line in enumerate(range(offset, total, total // TRIES + 1), 2):
        campaign, finished = cut_short(line, attempt)
        stopped += finished is None
        assert everything(campaign) == everything(warledger.open(campaign.path)), line
        filelock.FileLock(f"{campaign.path}.lock", timeout=0).acquire().lock.release()
        campaign.note("And it can go on")
        assert campaign.state() == warledger.open(campaign.path).state()
    assert stopped > TRIES // 2


def test_a_campaign_in_memory_has_all_of_an_entry_or_none(start):
    whole = warledger.open(start)
    done = whole.copy()
    total = interrupted(lambda: done.battle(LATE))
    outcomes = set()
    for line in [*range(1, total, total // TRIES), *range(total - 30, total)]:
        campaign = whole.copy()
        interrupted(lambda campaign=campaign: campaign.battle(LATE), line)
        assert everything(campaign) == everything(campaign.copy())
        outcomes.add((len(campaign), campaign.unit("Hero").exp))
    assert outcomes == {(5, 4), (6, 4 + 1 + 1 + 2)}
