"""A new entry, before it has been checked or written."""

from collections.abc import Sequence

from warledger import _clock
from warledger import events as ev
from warledger._file.lines import FORMAT, Record
from warledger._history.ids import entry_id


def new_record(after: Sequence[str], events: Sequence[ev.Event], by: str = "") -> Record:
    recorded = _clock.now().replace(microsecond=0)
    return Record(format=FORMAT, id=entry_id(after), after=tuple(after), recorded=recorded, by=by, events=tuple(events))
