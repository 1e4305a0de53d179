"""A new entry, before it has been checked or written."""

import datetime as dt
from collections.abc import Sequence

from warledger import _clock
from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.ids import entry_id
from warledger._history.order import Order


def new_record(entry: str, after: Sequence[str], events: Sequence[ev.Event], by: str = "") -> Record:
    recorded = _clock.now().replace(microsecond=0)
    return Record(format=1, id=entry, after=tuple(after), recorded=recorded, by=by, events=tuple(events))


def next_id(order: Order, date: dt.date | None = None) -> str:
    """For an entry that has seen all the others, and that may have a date."""
    today = _clock.today()
    days_begun = [day for day in (date, order.latest_day_begun(today)) if day and day <= today]
    return entry_id(order.heads, max(days_begun, default=None))
