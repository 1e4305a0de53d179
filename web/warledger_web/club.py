"""The campaign that is being served, and what has been worked out from it."""

import datetime as dt
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import warledger
from warledger import Entry, Receipt, Request, Task, views
from warledger_web.invitations import Invitations, path_of, player_of
from warledger_web.people import Person

T = TypeVar("T")
# One thread serves everyone, so it never waits long for another program's lock. The request is tried again instead.
LOCK_SECONDS = 0.01
LATEST_ENTRIES = 300
MOST_RECEIPTS = 500


class _Cached(NamedTuple):
    version: str
    answer: Any


class Club:
    """Only one thread may use it. The campaign moves only between requests, so a page never changes halfway down."""

    def __init__(self, path: str | Path, *, public: bool = False, invitations_folder: Path | None = None) -> None:
        self.campaign = warledger.open(path, lock_timeout=LOCK_SECONDS, follow=False)
        self.invitations = Invitations(self.campaign, invitations_folder)
        self.is_public = public
        self.find_address: Callable[[], str] = str
        self._kept: dict[Hashable, _Cached] = {}
        self._receipts: dict[str, Receipt] = {}
        # The first answers are slow on a long history, and the library keeps what makes later ones quick.
        self.tasks()
        season = views.current_season(self.campaign.state())
        self.campaign.standings(season=season.id if season else None)

    @property
    def address(self) -> str:
        return self.find_address()

    def link_for_guests(self) -> str:
        return self.address + ("" if self.is_public else path_of(self.invitations.for_guests()))

    def person(self, secret: str) -> Person | None:
        """None for a guest."""
        if not secret or (invitation := self.invitations.find(secret)) is None or invitation.guest:
            return None
        player = player_of(invitation, self.campaign.state())
        if player is None:
            return Person(invitation.name, None, invitation.organiser)
        if player.id != invitation.player_id:
            self.invitations.bind(secret, player)
        return Person(player.name, player.id, invitation.organiser)

    @property
    def version(self) -> str:
        """It changes whenever a page might: with any entry, and with the day, on which a change of rules can come due."""
        count = len(self.campaign)
        return f"{count}-{self.campaign.entry(count).id}-{dt.date.today()}"

    def cached(self, question: Hashable, work: Callable[[], T]) -> T:
        kept = self._kept.get(question)
        answer: T = kept.answer if kept and kept.version == self.version else work()
        self._kept[question] = _Cached(self.version, answer)
        return answer

    def tasks(self) -> tuple[Task, ...]:
        return self.cached("tasks", self.campaign.todo)

    def requests(self) -> tuple[Request, ...]:
        return self.cached("requests", self.campaign.requests)

    def latest_entries(self) -> tuple[Entry, ...]:
        """The newest first."""
        since = max(0, len(self.campaign) - LATEST_ENTRIES)
        return self.cached("entries", lambda: self.campaign.log(since=since)[::-1])

    def remember(self, receipt: Receipt) -> None:
        """For the page that follows it, since a warning is not in the ledger."""
        self._receipts[receipt.id or ""] = receipt
        if len(self._receipts) > MOST_RECEIPTS:
            del self._receipts[next(iter(self._receipts))]

    def receipt(self, entry: Entry) -> Receipt | None:
        return self._receipts.get(entry.id)

    def news(self, receipt: Receipt) -> list[str]:
        """Its warnings, less those about the file, which are the organiser's business."""
        return [warning for warning in receipt.warnings if warning not in self.campaign.warnings]
