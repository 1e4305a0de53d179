"""The present, without a replay if this computer has worked it out before."""

import datetime as dt
import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast
from zlib import crc32

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from warledger import _clock
from warledger._campaign import losses, opening
from warledger._campaign.campaign import Campaign
from warledger._engine.projection import gc_paused
from warledger._file import cache, disk, lines
from warledger._file.folders import PathLike, locate
from warledger._queries.standings import standings
from warledger._values.errors import InputError, StorageError
from warledger._values.history import Task
from warledger._values.league import Standings
from warledger._values.state import Holder, State
from warledger._values.typed_text import TypedText
from warledger._values.wording import Wording
from warledger_rules.mechanisms import Words
from warledger_rules.values import FrozenDict

T = TypeVar("T")
NOTHING: FrozenDict[str, int] = FrozenDict()


class _Cached(Struct, Generic[T]):
    """A clock that is set back to before it was `made` may undo a rule change that had come due.

    Each answer has the game's `words` and the `typed` text that they spare, so that showing it takes no replay either.
    """

    made: dt.datetime
    answer: T
    words: Words
    typed: tuple[str, ...]


class _Contents(NamedTuple):
    campaign_id: str = ""
    digest: bytes = b""


class Glance:
    """A ledger as it stands, for a program that asks a question or two and ends. Each answer is what a full replay gives.

    It comes from the user's cache folder if the file and the code are as they were. Otherwise it is worked out, and kept
    there. Give it a campaign that is open already to have it worked out from that.
    """

    def __init__(self, ledger: PathLike | Campaign) -> None:
        given = ledger.path if isinstance(ledger, Campaign) else ledger
        if given is None:
            raise InputError("a glance is at a file, and this campaign is only in memory")
        self._located = locate(given)
        self.path: Path = Path(os.path.realpath(self._located))
        self._contents, self._campaign = self._read(), None
        self._wording = Wording()
        if isinstance(ledger, Campaign):
            ledger.refresh()
            self._campaign = ledger

    def _opened(self) -> Campaign:
        if self._campaign is None:
            self._campaign = opening.open(self._located, follow=False)
        return self._campaign

    @property
    def warnings(self) -> tuple[str, ...]:
        """As `Campaign.warnings`, once anything has been asked. Nothing is kept of a ledger that has any."""
        return () if self._campaign is None else self._campaign.warnings

    def state(self) -> State:
        """As `Campaign.state`, but with no `battles`, which are most of a long history."""
        return self.cached_state() or self._compute("state", lambda campaign: replace(campaign.state(), battles=()))

    def cached_state(self) -> State | None:
        """The `state`, or None if that would take a replay."""
        if state := self._from_cache("state", State):
            _freeze(state)
        return cast("State | None", state)

    def todo(self) -> tuple[Task, ...]:
        """As `Campaign.todo`."""
        tasks: tuple[Task, ...] | None = self._from_cache("todo", tuple[Task, ...])
        return self._compute("todo", Campaign.todo) if tasks is None else tasks

    def standings(self) -> Standings:
        """For all time."""
        tables: Standings | None = self._from_cache("standings", Standings)
        return tables or self._compute("standings", lambda campaign: standings(campaign.state()))

    def _read(self) -> _Contents:
        """It is empty if the file cannot be read, which opening it will explain."""
        try:
            if not self.path.is_file() or self.path.stat().st_size > disk.LARGEST_LEDGER:
                return _Contents()
            with self.path.open("rb") as file:
                campaign = lines.campaign_in(file.read(1000))
                file.seek(0)
                return _Contents(campaign, hashlib.file_digest(file, "sha256").digest())
        except (OSError, ValueError):
            return _Contents()

    def _key(self) -> bytes:
        """All that an answer, and there being no warnings, depends on but for the clock."""
        return self._contents.digest + ascii(losses.cache_key(self.path, self._contents.campaign_id)).encode()

    def _from_cache(self, query: str, kind: Any) -> Any:
        with gc_paused():
            cached = cache.read(f"{query} {self.path}", self._key(), _Cached[kind])
        if not cached or cached.made > _clock.now():
            return None
        self._wording = Wording(cached.words, [TypedText(cached.typed)])
        return cached.answer

    def _compute(self, query: str, compute: Callable[[Campaign], T]) -> T:
        campaign, now = self._opened(), _clock.now()
        answer, is_waiting = (
            compute(campaign),
            campaign._ask(lambda projection: projection.order.future_rule_changes(now)),
        )
        campaign._ledger.run(campaign._ledger.look_for_losses)
        self._wording = campaign._ledger.wording_tracker.wording
        if not is_waiting and not campaign.warnings and self._is_what_was_read(campaign):
            typed = tuple(phrase for text in self._wording.typed for phrase in text.phrases)
            cache.write(f"{query} {self.path}", self._key(), _Cached(now, answer, self._wording.words, typed))
        return answer

    def _is_what_was_read(self, campaign: Campaign) -> bool:
        """The file may have changed between its digest and the campaign's reading of it, even with no sign of that."""
        try:
            data = disk.read_ledger(self.path)
        except StorageError:
            return False
        store = campaign._ledger.file
        has_same_digest = self._contents.digest == hashlib.sha256(data).digest()
        return has_same_digest and store is not None and store.checksum == crc32(data)


def _freeze(state: State) -> None:
    """These are too often made, in the fold, to freeze their own mappings, and decoding gives plain dicts."""
    holders: list[Holder] = [*state.armies, *state.units]
    for holder in holders:
        for field in ("counters", "computed", "career"):
            force_setattr(holder, field, FrozenDict(values) if (values := getattr(holder, field)) else NOTHING)
    for model in (model for unit in state.units for model in unit.models):
        force_setattr(model, "stats", FrozenDict(model.stats))
        force_setattr(model, "enlisted", FrozenDict(model.enlisted))
