"""A campaign's entries and their fold, kept in step with each other and with the file."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from warledger._campaign import losses
from warledger._campaign.losses import LossTracker
from warledger._campaign.wording_tracker import WordingTracker
from warledger._engine.as_known import AsKnown
from warledger._engine.projection import Projection, gc_paused
from warledger._features.registry import FEATURES
from warledger._file.lines import Record
from warledger._file.store import EntryStore, FileStore
from warledger._values.errors import BusyLedger, LedgerError, StorageError

R = TypeVar("R")


class Ledger:
    """The store is the truth. The projection is ahead of it only while an entry is on trial."""

    def __init__(self, store: EntryStore, *, follow: bool = True) -> None:
        self.store = store
        self.file = store if isinstance(store, FileStore) else None
        self._follow, self.thread_lock = follow, threading.RLock()
        self._needs_reload = False
        self._losses: LossTracker | None = None
        self.wording_tracker = WordingTracker()
        with gc_paused():
            store.catch_up()
            self._rebuild_projection()

    def read(self, query: Callable[[], R]) -> R:
        """Runs a query, having caught up with other programs if this ledger follows them."""

        def job() -> R:
            if self._follow:
                self.catch_up()
            return query()

        return self.run(job)

    def write(self, change: Callable[[], R], *, dry_run: bool) -> R:
        """Runs a change on the file as it is now: under the file's lock, unless it is only a preview."""

        def job() -> R:
            self.catch_up(thorough=True)
            return change()

        return self.run(job if dry_run else lambda: self.store.locked(job))

    def run(self, job: Callable[[], R]) -> R:
        """Every call goes through here, so that after any exception the next one starts from the file."""
        with self.thread_lock:
            try:
                if self._needs_reload or len(self.projection.records) != len(self.store.records):
                    with contextlib.suppress(StorageError):  # A call that needs the file will meet that itself.
                        self.recover()
                return job()
            except BusyLedger:
                raise  # The job never began.
            except StorageError:
                self.store.reset()
                raise
            except LedgerError:
                raise  # A refusal is planned for: whatever was on trial has been taken back.
            except BaseException:
                # It may have been raised at any line, so only the store's records can be trusted.
                self._needs_reload = True
                self.store.reset()
                raise

    def _rebuild_projection(self) -> None:
        self.projection = Projection(self.store.records, FEATURES)
        self.as_known = AsKnown(self.projection)
        self.wording_tracker.update(self.projection, self.store.records)
        if self.file:
            self._losses = self._losses or LossTracker(self.file.path, self.file.name, self.store.records[0].id)
        self.look_for_losses()

    def look_for_losses(self) -> None:
        """Their signs are outside the file, and can appear while it stays as it is."""
        if self._losses:
            self._losses.scan_replaced_copies(self.projection.order)
            self._check_bookmark()

    def _check_bookmark(self) -> None:
        if self.file and self._losses:
            remembered = self._losses.remembered()
            # Another program may have written, and moved the bookmark, since the file was read. That is no loss.
            with contextlib.suppress(StorageError):
                if remembered <= self.projection.order.records.keys() or not self.file.changed():
                    self._losses.expect(remembered)
            self._losses.remember(self.projection.order, remembered)

    def recover(self) -> None:
        """Becomes what a fresh open would be. If the file cannot be read, it keeps what it last held."""
        try:
            self.store.catch_up()
        finally:
            self._rebuild_projection()
            self._needs_reload = False

    def catch_up(self, *, thorough: bool = False) -> bool:
        """Takes in what other programs have written, and returns whether there was any."""
        if not thorough and not (self.file and self.file.changed()):
            return False
        with gc_paused():
            new = self.store.catch_up(thorough=thorough)
        if new is None:
            self._rebuild_projection()
        elif new:
            self.projection.add(new)
            self.wording_tracker.update(self.projection, new)
            self._check_bookmark()
        return new != []

    def append(self, records: Sequence[Record]) -> tuple[str, ...]:
        """Stores entries that are on trial. Returns anything that the user should be told."""
        warnings = self.store.append(records)
        self.wording_tracker.update(self.projection, records)
        self._check_bookmark()
        return warnings

    def rewrite(self, records: Sequence[Record]) -> tuple[str, ...]:
        warnings = self.store.rewrite(records)
        self._rebuild_projection()
        return warnings

    def lost_ids(self) -> set[str]:
        """The ids of the entries that are known to have gone, and whose loss nobody has accepted."""
        order = self.projection.order
        lost = losses.lost_ids_in_entries(self.store.records[0], order)
        return lost | self._losses.lost_ids(order) if self._losses else lost

    def loss_warnings(self) -> list[str]:
        order = self.projection.order
        found = self._losses.warnings(order) if self._losses else []
        return found + losses.warnings_in_entries(self.store.records[0], order, self.file.name if self.file else None)

    def warnings(self) -> tuple[str, ...]:
        found = self.loss_warnings()
        if self.file and self.file.torn:
            name = self.file.name
            found.append(f"{name} ends in a half-written entry, which is ignored. The next write sets its bytes aside.")
        return tuple(found)
