"""What a feature gives the engine, so that its events can be placed, folded and put into words."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from msgspec import Struct

from warledger import events as ev
from warledger._engine.world import World
from warledger._history.declared import Declared
from warledger._history.parts import Events
from warledger._history.slots import Slot
from warledger._values.history import Conflict


class Names(Protocol):
    """What wording can look up."""

    @property
    def world(self) -> World: ...

    def name(self, thing: str | None, otherwise: str = "") -> str: ...
    def first_name(self, thing: str) -> str: ...
    def refs_in_words(self, *entries: str) -> str: ...


class EventType(Declared, frozen=True, kw_only=True):
    """`Declared` has what the history needs. An entry takes its kind and its summary from its main event.

    kind:        of such an entry, or a function of the event that gives it.
    apply:       changes the world, or notes a conflict.
    describe:    the event in words.
    summarise:   a whole action's events in words, where the main one's would not do.
    takes_date:  whether such an entry can be given the day on which it happened.
    is_preamble: it only prepares for the next event, so it is never the main one.
    """

    kind: ev.EntryKind | Callable[[Any], ev.EntryKind]
    apply: Callable[[World, Any], None]
    describe: Callable[[Names, Any], str]
    summarise: Callable[[Names, Any], str] | None = None
    takes_date: bool = False
    is_preamble: bool = False


class Feature(Struct, frozen=True):
    """Its hooks run in the order of the table of features.

    after_action: called after each action's events, with the position of the first, if the game `needs_after_action`.
    at_the_end:   gives the conflicts that show only when the whole history has been folded.
    """

    events: dict[type, EventType]
    after_action: Callable[[World, int], None] | None = None
    at_the_end: Callable[[World, Sequence[Slot]], Iterable[Conflict]] | None = None


class Features:
    def __init__(self, *features: Feature) -> None:
        self.events = {event: about for feature in features for event, about in feature.events.items()}
        self.handlers = {event: about.apply for event, about in self.events.items()}
        self.after_action = [feature.after_action for feature in features if feature.after_action]
        self.at_the_end = [feature.at_the_end for feature in features if feature.at_the_end]

    def main_event(self, part: Events) -> ev.Event:
        for event in part:
            if not self.events[type(event)].is_preamble:
                return event
        return part[0]

    def type_of(self, part: Events) -> EventType:
        return self.events[type(self.main_event(part))]

    def kind_of(self, part: Events) -> ev.EntryKind:
        event = self.main_event(part)
        kind = self.events[type(event)].kind
        return kind if isinstance(kind, str) else kind(event)
