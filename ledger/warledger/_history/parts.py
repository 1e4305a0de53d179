"""An entry is a list of parts, one for each action in it. Each part has its own kind and place.

Only a batch has more than one. A correction is always an entry of its own.
"""

from itertools import accumulate, chain, pairwise

from warledger import events as ev
from warledger._file.lines import Record

Events = tuple[ev.Event, ...]
Parts = tuple[Events, ...]
Correction = ev.EntryUndone | ev.EntryRedone | ev.EntryAmended | ev.ConflictAccepted | ev.LookalikesSettled


def correction_in(record: Record) -> Correction | None:
    first = record.events[0]
    return first if isinstance(first, Correction) else None


def stated_events(record: Record) -> Events:
    """What an entry says happened. For an amendment, those are the events that it puts in the original's place."""
    first = record.events[0]
    return first.events if type(first) is ev.EntryAmended else record.events


def stated_parts(record: Record) -> Parts:
    events = stated_events(record)
    if not record.parts:
        return (events,)
    # Any waivers follow the last part, and go with it.
    bounds = [0, *accumulate(record.parts[:-1]), len(events)]
    return tuple(events[start:stop] for start, stop in pairwise(bounds) if start < len(events))


def joined(parts: Parts) -> Events:
    return parts[0] if len(parts) == 1 else tuple(chain.from_iterable(parts))


def without_waivers(events: Events) -> Events:
    return tuple(event for event in events if type(event) is not ev.ConflictAccepted)


def has_waivers(record: Record) -> bool:
    return type(record.events[-1]) is ev.ConflictAccepted


def original_id(record: Record) -> str:
    """The id of the entry that an amendment amends, and any other entry's own."""
    first = record.events[0]
    return first.entry if isinstance(first, ev.EntryAmended) else record.id
