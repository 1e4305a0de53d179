"""Where a replay is, and what the campaign looked like there. Nothing here draws."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import warledger
from warledger import Campaign, Change, Entry, State
from warledger import events as ev
from warledger_tui.layout import stated_events

NOW = 0
STATES_KEPT = 8


class EventRow(NamedTuple):
    """One of an entry's events, numbered from 0."""

    ref: int
    number: int


Row = int | EventRow  # An entry is its ref.


def ref_of(row: Row) -> int:
    return row if isinstance(row, int) else row.ref


class Replay:
    """As now known, entries are in the order of play. As known then, they are in the order of recording."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.then = False
        self.filters: dict[str, Any] = {}
        self.opened: set[int] = set()
        self.passing: Sequence[int] = ()
        self._previous: dict[int, int] = {}
        self._entries: dict[int, Entry] = {}
        self._states: dict[Row, State] = {}

    def reload(self) -> None:
        order: Any = "recorded" if self.then else "played"
        refs = self.campaign.refs(order=order)
        self.passing = self.campaign.refs(order=order, **self.filters) if self.filters else refs
        self._previous = dict(zip(refs, (1, *refs), strict=False))
        self._entries, self._states = {}, {}

    def rows(self) -> list[Row]:
        rows: list[Row] = [*self.passing, NOW]
        for ref in self.opened.intersection(self.passing) if self.opened else ():
            index = rows.index(ref) + 1
            rows[index:index] = [EventRow(ref, number) for number in range(len(self.events(ref)))]
        return rows

    def entry(self, ref: int) -> Entry:
        if ref not in self._entries:
            self._entries[ref] = self.campaign.entry(ref)
        return self._entries[ref]

    def events(self, ref: int) -> Sequence[ev.Event]:
        entry = self.entry(ref)
        return stated_events(self.entry(entry.amended_by) if entry.amended_by and not self.then else entry)

    def state(self, row: Row) -> State:
        if row == NOW:
            return self.campaign.state()
        if row not in self._states:
            ref, event = (row, None) if isinstance(row, int) else row
            at = None if self.then and event is None else ref
            if len(self._states) > STATES_KEPT:
                del self._states[next(iter(self._states))]
            self._states[row] = self.campaign.state(at, as_known=ref if self.then else None, event=event)
        return self._states[row]

    def before(self, row: Row) -> State:
        """The campaign just before a row."""
        if row == NOW:
            return self.state(row)
        if isinstance(row, int):
            return self.state(self._previous[row])
        if row.number:
            return self.state(EventRow(row.ref, row.number - 1))
        if self.then:
            return self.campaign.state(self._previous[row.ref], as_known=row.ref)
        return self.state(self._previous[row.ref])

    def step(self, row: Row) -> tuple[State, Sequence[Change]]:
        """The campaign after a row, and what that row changed."""
        before, after = self.before(row), self.state(row)
        return after, () if before is after else warledger.diff(before, after)

    def corrected_since(self, ref: int) -> Sequence[Change]:
        """How the campaign after an entry differs, as now known, from what the ledger said of that point at the time."""
        return warledger.diff(self.campaign.state(ref, as_known=ref), self.campaign.state(ref))
