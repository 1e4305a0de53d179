"""One action in its place in the order of play."""

import datetime as dt

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.declared import Declared, Place
from warledger._history.parts import Events

# The phases around one battle, in their order. FIRST is for the campaign's first entry alone.
FIRST, BEFORE, BATTLE, CLOSING, ROLLS, AFTER = range(6)
AFTER_THAT_DAY = "~"  # Added to a date, it sorts after every anchor and moment of that day.


class Key(Struct, frozen=True, order=True, gc=False):
    """Slots sort by these fields, in turn.

    anchor: the battle that the slot is, or is next to, as "DATE ENTRY NUMBER". It is empty before the first battle.
    phase:  where it is around that battle.
    turn:   its turn within the phase, which is usually its `part_id`. It is empty for the opening of a battle.
    tie:    what decides between slots that were given the same turn.
    """

    anchor: str
    phase: int = FIRST
    turn: str = ""
    tie: str = ""

    @property
    def day(self) -> str:
        return self.anchor[: len("2026-03-07")]

    @property
    def is_in_battle(self) -> bool:
        return self.phase in (BATTLE, CLOSING)

    @property
    def is_from_the_start(self) -> bool:
        return not self.anchor and self.phase == BEFORE and not self.turn


class Slot(Struct, gc=False):
    """One part of the entry `id`, or one battle of a season. It has the events that count, so an undone one has none.

    `record` is the entry, or the amendment that counts in its place. Its `format` says how to read the events.
    `lead` is the event that placed it, undone or not, and `declared` what is known of that event's type.
    A dated one has a `moment`, which sorts it among the battles' anchors and the other dated ones.
    One that `is_beside` a battle was put just before or after it.
    """

    key: Key
    ref: int
    id: str
    record: Record
    part: int
    events: Events
    lead: ev.Event
    declared: Declared
    date: dt.date | None = None
    moment: str = ""
    is_beside: bool = False

    @property
    def part_id(self) -> str:
        return part_id(self.id, self.part)

    @property
    def begins_battle(self) -> bool:
        return self.key.phase == BATTLE and not self.key.turn and bool(self.events)

    @property
    def battle(self) -> str | None:
        """The id of the battle that it is part of, or that it names as its cause."""
        if self.key.is_in_battle:
            return self.declared.battle_of(self.lead)
        return self.declared.follows(self.lead) if self.declared.follows else None

    @property
    def falls_with_its_battle(self) -> bool:
        """A roll does not: if its battle goes, it stays as a conflict."""
        follows = self.declared.follows
        return follows is not None and self.declared.place is not Place.ROLL and follows(self.lead) is not None

    @property
    def changes_rules(self) -> bool:
        return bool(self.events) and type(self.lead) is ev.RulesChanged

    @property
    def moves_figures(self) -> bool:
        return bool(self.events) and self.declared.moves_figures

    @property
    def day(self) -> str:
        return self.date.isoformat() if self.date else self.key.day


def part_id(entry: str, part: int) -> str:
    """It sorts as parts were recorded: by entry, and then by their order in a batch."""
    return f"{entry}{part:06}" if part else entry
