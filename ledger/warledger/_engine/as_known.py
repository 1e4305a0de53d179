"""What the ledger said when it was shorter, kept ready for a replay that steps back and forth."""

from collections import deque

from warledger._engine.projection import Projection, Trial
from warledger._file.lines import Record

NEAR = 40


class AsKnown:
    """A step forward is a trial, so a step back only takes it back. Anything further is cut from the whole."""

    def __init__(self, whole: Projection) -> None:
        self._whole = whole
        self._then: Projection | None = None
        self._steps: deque[Trial] = deque(maxlen=NEAR * 2)
        self._some: tuple[list[Record], Projection] | None = None

    def only(self, known: list[Record]) -> Projection:
        """The projection of some of the entries. A site asks for the same one many times over."""
        if self._some is None or self._some[0] != known:
            self._some = known, self._whole.only(known)
        return self._some[1]

    def at(self, count: int) -> Projection:
        """The projection of the first `count` entries. It is good until the next call."""
        if count == len(self._whole.records):
            return self._whole
        then = self._then
        if then is None or not -len(self._steps) <= count - len(then.records) <= NEAR:
            walking_back = then is not None and 0 < len(then.records) - count <= NEAR
            then = self._then = self._whole.first(max(1, count - NEAR * walking_back))
            self._steps.clear()
        while len(then.records) > count:
            self._steps.pop().take_back()
        while len(then.records) < count:
            self._steps.append(then.add([self._whole.records[len(then.records)]]))
        return then
