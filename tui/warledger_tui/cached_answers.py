"""A program that has the campaign open leaves the cache fresh, so that the next one needs no replay."""

import contextlib
from pathlib import Path

from warledger import Campaign, Glance, LedgerError

LONG_LEDGER = 2**20  # Bytes. A shorter one is replayed about as quickly as the cache is read.


def is_long(path: Path) -> bool:
    return path.stat().st_size > LONG_LEDGER


def refresh(campaign: Campaign) -> None:
    """Failing to is no fault: the next program works the answer out."""
    with contextlib.suppress(LedgerError, OSError):
        if campaign.path and is_long(campaign.path):
            Glance(campaign).state()
