"""What a feature tells the history about one type of event."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from warledger import events as ev


class Place(Enum):
    """Where an action goes in the order of play. Its first event decides."""

    AFTER_LATEST_BATTLE = auto()  # The latest that its recorder had seen, unless it has a date.
    # The next four go there too, but can move.
    ENLISTMENT = auto()  # Up to just before the first thing that needs what it creates.
    REFIT = auto()  # Up with its unit's enlistment.
    RULING = auto()  # Up ahead of a later promotion from its unit.
    RULE_CHANGE = auto()  # To the start of its day, or of the campaign.
    BATTLE = auto()  # By its own date.
    IN_ITS_BATTLE = auto()
    CLOSING_ITS_BATTLE = auto()
    PROMOTION = auto()  # Straight after its battle.
    ROLL = auto()  # Straight after the battle that it `follows`, ahead of anything else.
    NOWHERE = auto()  # A correction changes other entries, and has no place of its own.


ThingKind = Literal["player", "army", "unit", "model", "battle"]


class Created(NamedTuple):
    """Something that an event brings into being. `owner` is the id of what it belongs to, if anything."""

    kind: ThingKind
    id: str
    name: str
    owner: str = ""


class Repeatable(NamedTuple):
    """For what two copies may each record once, but could as well have happened twice.

    Two events may be one happening if they share any of their `likenesses`. `words` follow "#4 and #5".

    near:                looser likenesses, as of two accounts that disagree on an amount.
    effect:              what is equal if they do the same, however they are worded. By default, the event but for its reason.
    only_once:           it cannot have happened twice, so the only question is which account is right.
    conflicts_by_itself: a second one is in conflict, and has no effect.
    cause:               what it answers, if anything. Of two with one cause only the first counts, so if they have the
                         same effect there is nothing to ask.
    since_format:        for reading old lines: a pair that are both older than this is on the to-do list, and no conflict.
    """

    likenesses: Callable[[Any], Iterable[Hashable]]
    words: str = "say the same"
    near: Callable[[Any], Iterable[Hashable]] = lambda _: ()
    effect: Callable[[Any], Hashable] | None = None
    only_once: bool = False
    conflicts_by_itself: bool = False
    cause: Callable[[Any], Hashable] = lambda _: None
    since_format: int = 1


class Declared(Struct, frozen=True, kw_only=True):
    """Each function takes the event.

    unit_of:       the id of the unit that it is about. A refit, a ruling and a promotion need it to find their places.
    battle_of:     the id of the battle that it is part of, or that promoted it.
    follows:       the id of a battle that it names as its cause. It goes after that one, and stands or falls with it.
    rests_on:      for one that follows a battle: the id of the entry whose account of it this is about.
    comes_after:   the `part_id` of an entry that it never goes before, whatever battles are reported between them.
    starts_its_day: given a date, it goes before that day's battles, as a rule change does.
    goes_first:    whether it goes before every battle, whichever its recorder had seen.
    creates:       what it brings into being, the owner first.
    identity:      for one that creates: what is equal if two copies have created the same thing, which counts once.
    repeatable:    for one that two copies may both have recorded, so that a merge must ask. Battles always are.
    stands_alone:  no other entry's place or meaning depends on whether it counts, so undoing it is quick.
    moves_figures: False for one that a rule change cannot bear on.
    keeps_its_day: it was charged by its recorder's day, so that day is believed whatever other clocks say.
    keeps_players: a player whom it names stays in the campaign, even if the entry that they joined in is undone.
    """

    place: Place = Place.AFTER_LATEST_BATTLE
    unit_of: Callable[[Any], str | None] = lambda _: None
    battle_of: Callable[[Any], str | None] = lambda _: None
    follows: Callable[[Any], str | None] | None = None
    rests_on: Callable[[Any], str] | None = None
    comes_after: Callable[[Any], str | None] | None = None
    starts_its_day: bool = False
    goes_first: Callable[[Any], bool] | None = None
    creates: Callable[[Any], Iterable[Created]] | None = None
    identity: Callable[[Any], Hashable] = lambda _: None
    repeatable: Repeatable | None = None
    stands_alone: bool = False
    moves_figures: bool = True
    keeps_its_day: bool = False
    keeps_players: bool = False


Declarations = Mapping[type, Declared]


def created_by(events: Iterable[ev.Event], declarations: Declarations) -> Iterator[Created]:
    for event in events:
        if creates := declarations[type(event)].creates:
            yield from creates(event)
