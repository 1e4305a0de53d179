"""Where a replay is, and what the campaign looked like there. Nothing here draws."""

from collections.abc import Sequence
from typing import Any

import warledger
from warledger import Campaign, Change, Entry, State
from warledger import events as ev

# An entry's ref, or (ref, index) for one of its events.
Row = int | tuple[int, int]
NOW = 0


def ref_of(row: Row) -> int:
    return row if isinstance(row, int) else row[0]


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
            rows[index:index] = [(ref, number) for number in range(len(self.events(ref)))]
        return rows

    def entry(self, ref: int) -> Entry:
        if ref not in self._entries:
            self._entries[ref] = self.campaign.entry(ref)
        return self._entries[ref]

    def events(self, ref: int) -> Sequence[ev.Event]:
        entry = self.entry(ref)
        events = self.entry(entry.amended_by).events if entry.amended_by and not self.then else entry.events
        return events[0].events if isinstance(events[0], ev.EntryAmended) else events

    def state(self, row: Row) -> State:
        if row == NOW:
            return self.campaign.state()
        if row not in self._states:
            ref, event = (row, None) if isinstance(row, int) else row
            # A season's battles are scattered through the order of play, so its events have no one place.
            if event is not None and sum(type(e) is ev.BattleBegun for e in self.events(ref)) > 1:
                event = None
            at = None if self.then and event is None else ref
            if len(self._states) > 8:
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
        elif row[1]:
            before = self.state((ref, row[1] - 1))
        else:
            before = (
                self.campaign.state(self._previous[ref], as_known=ref) if self.then else self.state(self._previous[ref])
            )
        after = self.state(row)
        return after, warledger.diff(before, after)
