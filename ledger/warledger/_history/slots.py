"""An entry in its place in the order of play.

The first part of its key is an anchor: the date and entry id of the battle that it is, or follows.
"""

import datetime as dt

from msgspec import Struct

from warledger import events as ev

FIRST, BEFORE, BATTLE, CLOSING, AFTER = range(-1, 4)
Key = tuple[str, int, str, str]
Events = tuple[ev.Event, ...]


class Slot(Struct, gc=False):
    """It has the events that count for its entry, so an undone one has none. Each battle has its own.

    A dated one has a `moment`, which sorts it among the battles' anchors and the other dated ones.
    """

    key: Key
    ref: int
    id: str
    events: Events
    date: dt.date | None = None
    moment: str = ""

    @property
    def begins_battle(self) -> bool:
        return self.key[1] == BATTLE and not self.key[2] and bool(self.events)

    @property
    def day(self) -> str:
        return self.date.isoformat() if self.date else self.key[0][:10]
