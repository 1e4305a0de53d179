"""Finding entries by what they are about."""

from collections.abc import Collection, Sequence
from typing import get_args

from warledger import events as ev
from warledger._engine import summary
from warledger._engine.projection import Projection
from warledger._file.lines import Record
from warledger._history.ids import ids_in_events
from warledger._history.parts import correction_in, stated_parts
from warledger._values.names import unknown
from warledger_rules.values import name_key

ENTRY_KINDS: tuple[str, ...] = get_args(ev.EntryKind)


def of_kind(projection: Projection, refs: Sequence[int], kind: str) -> list[int]:
    """A batch is also of the kind of each of its parts."""
    if kind.lower() not in ENTRY_KINDS:
        raise unknown("kind of entry", kind, ENTRY_KINDS, list_up_to=len(ENTRY_KINDS))

    def kinds(record: Record) -> list[str]:
        parts = stated_parts(record) if record.parts and not correction_in(record) else ()
        return [summary.kind_of(projection, record), *map(projection.features.kind_of, parts)]

    return [ref for ref in refs if kind.lower() in kinds(projection.records[ref - 1])]


def with_key(projection: Projection, refs: Sequence[int], start: str) -> list[int]:
    records = projection.records
    return [ref for ref in refs if (key := records[ref - 1].key) and key.name.startswith(start)]


def mentioning(projection: Projection, refs: Sequence[int], ids: Collection[str]) -> list[int]:
    """The entries that name any of these things."""
    return [ref for ref in refs if not ids_in(projection, projection.records[ref - 1]).isdisjoint(ids)]


def containing_text(projection: Projection, refs: Sequence[int], text: str) -> list[int]:
    return [ref for ref in refs if name_key(text) in _words_of(projection, projection.records[ref - 1])]


def ids_in(projection: Projection, record: Record) -> set[str]:
    """A correction, or a note on an entry, is also about whatever that entry is."""
    order, first = projection.order, record.events[0]
    noted = (part[0].entry for part in stated_parts(record) if type(part[0]) is ev.NoteAdded)
    others = [order.records[entry] for entry in (*summary.targets_of(record), *noted) if entry in order.records]
    return ids_in_events((*order.events(record), first, *(event for other in others for event in other.events)))


def _words_of(projection: Projection, record: Record) -> str:
    names = map(projection.name, ids_in(projection, record))
    notes = (getattr(part[0], "note", "") for part in stated_parts(record))
    words = " ".join([summary.summary(projection, record), record.by, record.note, *names, *notes])
    return name_key.__wrapped__(words)  # Its cache is for names, and a whole log would crowd them out.
