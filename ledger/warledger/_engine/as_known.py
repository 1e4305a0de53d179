"""What the ledger said when it was shorter, kept ready for a replay that steps back and forth."""

from collections import deque
from collections.abc import Hashable
from typing import Any

from warledger._engine.changes import trial_changes
from warledger._engine.projection import Projection, Trial
from warledger._file.lines import Record
from warledger._values.history import Change

NEAR = 40


class AsKnown:
    """A step forward is a trial, so a step back only takes it back. Anything further is cut from the whole."""

    def __init__(self, whole: Projection) -> None:
        self._whole = whole
        self._then: Projection | None = None
        self._steps: deque[Trial] = deque(maxlen=NEAR * 2)
        self._some: Projection | None = None
        self._some_records: list[Record] = []
        self.answers: dict[Hashable, Any] = {}  # What the ledger once said never changes, so a query may keep it here.

    def only(self, known: list[Record]) -> Projection:
        """The projection of some of the entries. A site asks for the same one many times over."""
        if self._some is None or self._some_records != known:
            self._some, self._some_records = self._whole.only(known), known
        return self._some

    def at(self, count: int) -> Projection:
        """The projection of the first `count` entries. It is good until the next call."""
        if count == len(self._whole.records):
            return self._whole
        then = self._then
        if then is None or not -len(self._steps) <= count - len(then.records) <= NEAR:
            # Someone who is walking back will go on doing so, and a cut further back makes those steps cheap.
            is_walking_back = then is not None and 0 < len(then.records) - count <= NEAR
            then = self._then = self._whole.first(max(1, count - NEAR) if is_walking_back else count)
            self._steps.clear()
        while len(then.records) > count:
            self._steps.pop().take_back()
        while len(then.records) < count:
            self._step_forward(then)
        return then

    def changes(self, ref: int) -> tuple[Change, ...]:
        """What one entry moved when it came into this file."""
        if ref == 1:
            return ()
        then = self.at(ref - 1)
        return trial_changes(then, self._step_forward(then))

    def _step_forward(self, then: Projection) -> Trial:
        self._steps.append(then.add([self._whole.records[len(then.records)]]))
        return self._steps[-1]
