"""When an entry happened, if that was not after the latest battle."""

import datetime as dt
from collections.abc import Iterable

from msgspec import Struct

from warledger._file.lines import Beside, Record
from warledger._history.slots import AFTER, BEFORE, Key, Slot


class When(Struct, frozen=True):
    """At most one of the two is given."""

    date: dt.date | None = None
    beside: Beside | None = None

    def __bool__(self) -> bool:
        return bool(self.date or self.beside)


def when_of(record: Record) -> When:
    return When(record.date, record.beside)


def key_beside(anchor: str, beside: Beside, part: str, promotions: Iterable[Slot]) -> Key:
    """Just before a battle, or just after it and the `promotions` that it caused, which it may be about."""
    if beside.side == "before":
        return Key(anchor, BEFORE, part)
    last = max((slot.part_id for slot in promotions if slot.key.anchor == anchor), default="")
    return Key(anchor, AFTER, last, f"~{part}")
