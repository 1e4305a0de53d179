"""A campaign's wording, kept up to date with its entries."""

from collections.abc import Sequence

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._engine.world import END
from warledger._file.lines import Record
from warledger._values.typed_text import TypedText
from warledger._values.wording import Wording
from warledger_rules.mechanisms import Words

# These are most of a long history, and hold only ids and numbers.
WITHOUT_TEXT = frozenset({ev.UnitFielded, ev.WoundDealt, ev.ModelLost, ev.UnitDied, ev.BattleDrawn})


class WordingTracker:
    """Under rules with no words of their own, it reads no entry."""

    def __init__(self) -> None:
        self.wording = self._of_entries = Wording()
        self._typed, self._read = TypedText(), set[str]()

    def update(self, projection: Projection, new: Sequence[Record]) -> None:
        """`new` are the entries that the projection may have gained since the last call."""
        words = projection.rules(END).words
        if words != self.wording.words:
            self.wording = self._of_entries = Wording(words, [self._typed])
            new = projection.records
        if words == Words():
            return
        for record in new:
            if record.id not in self._read:
                self._read.add(record.id)
                events = [event for event in record.events if type(event) not in WITHOUT_TEXT]
                self._typed.gather(({"by": record.by, "note": record.note}, events))

    def begin_attempt(self, asked: object) -> None:
        """A preview or a refusal shows text that is in no entry. That is spared until the next attempt."""
        self.wording = self._of_entries.sparing(asked)

    def add_to_attempt(self, drafted: object) -> None:
        self.wording = self.wording.sparing(drafted)
