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

    def step(self, row: Row) -> tuple[State, Sequence[Change]]:
        """The campaign after a row, and what that row changed."""
        if row == NOW:
            return self.state(row), ()
        ref = ref_of(row)
        if isinstance(row, int):
            before = self.state(self._previous[ref])
        elif row.number:
            before = self.state(EventRow(ref, row.number - 1))
        elif self.then:
            before = self.campaign.state(self._previous[ref], as_known=ref)
        else:
            before = self.state(self._previous[ref])
        after = self.state(row)
        return after, warledger.diff(before, after)
