"""A campaign's wording, kept up to date with its entries."""

import datetime as dt
from collections.abc import Sequence

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._engine.world import END
from warledger._file.lines import Record
from warledger._values.typed_text import TypedText
from warledger._values.wording import Wording
from warledger_rules.mechanisms import Words

# These are most of a long history. They hold only ids, numbers and names that another event has given.
WITHOUT_TEXT = frozenset(
    {ev.UnitFielded, ev.WoundDealt, ev.ModelLost, ev.UnitDied, ev.TallyRecorded, ev.BattleDrawn, ev.BattleEnded}
)
ABOUT_RULES = frozenset({ev.RulesAdopted, ev.RulesChanged, ev.EntryAmended})


def _give_words(events: Sequence[ev.Event]) -> bool:
    return any(
        (isinstance(event, ev.RulesAdopted) and event.rules.words != Words())
        or (isinstance(event, ev.RulesChanged) and "words" in event.changes)
        or (isinstance(event, ev.EntryAmended) and _give_words(event.events))
        for event in events
    )


def _part_with_text(event: ev.Event) -> object:
    """Without the ids, most of the commonest events are alike, and are read once."""
    if isinstance(event, ev.RollMade | ev.OfferTaken):
        return event.picks
    if isinstance(event, ev.BattleBegun):
        sides = tuple([ev.Team(guests=side.guests) for side in event.sides])
        return ev.BattleBegun("", dt.date.min, sides, event.name, None, event.board, event.note)
    return event


class WordingTracker:
    """Until an entry gives the rules words of their own, it gathers no text and does not set off the fold."""

    def __init__(self) -> None:
        self.wording = self._of_entries = Wording()
        self._typed, self._read = TypedText(), set[str]()
        self._may_have_words = False

    def update(self, projection: Projection, new: Sequence[Record]) -> None:
        """`new` are the entries that the projection may have gained since the last call."""
        about_rules = [event for record in new for event in record.events if type(event) in ABOUT_RULES]
        self._may_have_words = self._may_have_words or _give_words(about_rules)
        if not self._may_have_words:
            return
        words = projection.rules(END).words
        if words != self.wording.words:
            self.wording = self._of_entries = Wording(words, [self._typed])
            new = projection.records
        if words == Words():
            return
        unread = [record for record in new if record.id not in self._read]
        self._read.update(record.id for record in unread)
        signed = [{"by": by, "note": note} for by, note in {(record.by, record.note) for record in unread}]
        events = (event for record in unread for event in record.events if type(event) not in WITHOUT_TEXT)
        self._typed.gather((signed, [*set(map(_part_with_text, events))]))

    def begin_attempt(self, asked: object) -> None:
        """A preview or a refusal shows text that is in no entry. That is spared until the next attempt."""
        self.wording = self._of_entries.sparing(asked)

    def add_to_attempt(self, drafted: object) -> None:
        self.wording = self.wording.sparing(drafted)
