"""A campaign's entries and their fold, kept in step with each other and with the file."""

import contextlib
from collections.abc import Sequence

from warledger._campaign import losses
from warledger._campaign.losses import Losses
from warledger._engine.as_known import AsKnown
from warledger._engine.projection import Projection, no_collection
from warledger._features.table import FEATURES
from warledger._file.lines import Record
from warledger._file.store import FileStore, Store
from warledger._values.errors import StorageError


class Ledger:
    """The store is the truth. The projection is ahead of it only while an entry is on trial."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.file = store if isinstance(store, FileStore) else None
        self.in_doubt = False
        self._losses: Losses | None = None
        with no_collection():
            store.catch_up()
            self._fold_afresh()

    def _fold_afresh(self) -> None:
        self.projection = Projection(self.store.records, FEATURES)
        self.as_known = AsKnown(self.projection)
        if self.file:
            self._losses = self._losses or Losses(self.file.path, self.file.name, self.store.records[0].id)
        self.look_for_losses()

    def look_for_losses(self) -> None:
        """Their signs are outside the file, and can appear while it stays as it is."""
        if self._losses:
            self._losses.look_around(self.projection.order)
            self._check_bookmark()

    def _check_bookmark(self) -> None:
        if self.file and self._losses:
            remembered = self._losses.remembered()
            # Another program may have written, and moved the bookmark, since the file was read. That is no loss.
            with contextlib.suppress(StorageError):
                if remembered <= self.projection.order.records.keys() or not self.file.changed():
                    self._losses.expect(remembered)
            self._losses.remember(self.projection.order, remembered)

    def doubt(self) -> None:
        """Something was raised that nobody planned for, at any line, so only the store's records can be trusted."""
        self.in_doubt = True
        self.store.start_again()

    def is_sound(self) -> bool:
        return not self.in_doubt and len(self.projection.records) == len(self.store.records)

    def recover(self) -> None:
        """Becomes what a fresh open would be. If the file cannot be read, it keeps what it last held."""
        try:
            self.store.catch_up()
        finally:
            self._fold_afresh()
            self.in_doubt = False

    def catch_up(self, *, thorough: bool = False) -> bool:
        """Takes in what other programs have written, and returns whether there was any."""
        if not thorough and not (self.file and self.file.changed()):
            return False
        with no_collection():
            new = self.store.catch_up(thorough=thorough)
        if new is None:
            self._fold_afresh()
        elif new:
            self.projection.add(new)
            self._check_bookmark()
        return new != []

    def keep(self, records: Sequence[Record]) -> tuple[str, ...]:
        """Stores entries that are on trial. Returns anything that the user should be told."""
        told = self.store.append(records)
        self._check_bookmark()
        return told

    def rewrite(self, records: Sequence[Record]) -> tuple[str, ...]:
        told = self.store.rewrite(records)
        self._fold_afresh()
        return told

    def lost(self) -> set[str]:
        """The ids of the entries that are known to have gone, and whose loss nobody has accepted."""
        order = self.projection.order
        lost = losses.unsettled_within(self.store.records[0], order)
        return lost | self._losses.unsettled(order) if self._losses else lost

    def loss_warnings(self) -> list[str]:
        order = self.projection.order
        found = self._losses.warnings(order) if self._losses else []
        return found + losses.warnings_within(self.store.records[0], order, self.file.name if self.file else None)

    def warnings(self) -> tuple[str, ...]:
        found = self.loss_warnings()
        if self.file and self.file.torn:
            name = self.file.name
            found.append(f"{name} ends in a half-written entry, which is ignored. The next write sets its bytes aside.")
        return tuple(found)
