"""After a merge, what both copies recorded counts once, and references to either find it."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec
from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.conflicts import FIXES
from warledger._history.corrections import Corrections, has_seen
from warledger._history.ids import battle_name, created, swapped
from warledger._values.history import Conflict
from warledger_rules.values import listed, name_key

Creation = ev.PlayerJoined | ev.ArmyRaised | ev.UnitEnlisted | ev.SurvivorPromoted | ev.BattleBegun
# Each kind is told by the ids of those before it.
CREATIONS = (ev.PlayerJoined, ev.ArmyRaised, ev.UnitEnlisted, ev.SurvivorPromoted, ev.BattleBegun)
MOST_NAMED = 6


class Duplicates(Struct):
    """`aliases` maps the id of each repeat to the id of the one that counts."""

    aliases: dict[str, str] = {}
    conflicts: list[Conflict] = []

    def applied(self, events: tuple[ev.Event, ...]) -> tuple[ev.Event, ...]:
        """The events without what a twin already holds, and with its ids. They are the same object if none changes."""
        if self.aliases.keys().isdisjoint(msgspec.json.encode(events).decode().split('"')):
            return events
        again = {thing for _, thing, _, _ in created(events) if thing in self.aliases}
        left = tuple(event for event in events if not self._repeats(event, again))
        if left != events and all(isinstance(event, ev.ConflictAccepted) for event in left):
            return ()  # A waiver is nothing without what it allowed.
        return swapped(left, self.aliases)

    def _repeats(self, event: ev.Event, again: set[str]) -> bool:
        if isinstance(event, CREATIONS):
            return _id(event) in again
        if isinstance(event, ev.RankChosen):
            return event.unit in again
        return getattr(event, "battle", None) in self.aliases and not isinstance(event, ev.NoteAdded | ev.BattleRenamed)


class _Thing(Struct):
    """Something that an entry made. Each of its `accounts` comes with the amendment that replaced it, if one has."""

    record: Record
    distinct: bool
    accounts: list[tuple[Creation, Record | None]] = []
    counts: bool = False

    @property
    def latest(self) -> Creation:
        return self.accounts[-1][0]


def _id(event: Creation) -> str:
    return next(created([event]))[1]


def _armies(event: ev.BattleBegun) -> set[str]:
    return {army for team in event.sides for army in (*team.armies, *map(name_key, team.guests))}


def same_battle(one: ev.BattleBegun, other: ev.BattleBegun) -> bool:
    """On one day: the same name and an army in common or, if either has no name, the same armies."""
    if one.date != other.date:
        return False
    if one.name and other.name:
        return name_key(one.name) == name_key(other.name) and bool(_armies(one) & _armies(other))
    return _armies(one) == _armies(other)


def _likeness(event: Creation, aliases: Mapping[str, str]) -> tuple[object, ...]:
    if isinstance(event, ev.BattleBegun):
        return (event.date,)
    if isinstance(event, ev.SurvivorPromoted):
        return (aliases.get(event.troop, event.troop),)
    return (name_key(event.name), aliases.get(event.army, event.army) if isinstance(event, ev.UnitEnlisted) else "")


def _things(ordered: Sequence[Record], corrections: Corrections) -> Iterator[_Thing]:
    for record in ordered:
        if not isinstance(record.events[0], CREATIONS):
            continue
        distinct = any(accepted.kind == "distinct" for _, accepted in corrections.accepted.get(record.id, ()))
        amendments = corrections.amendments.get(record.id, [])
        things: dict[str, _Thing] = {}
        for told, replaced_by in zip((record, *amendments), (*amendments, None), strict=True):
            for event in getattr(told.events[0], "events", told.events):
                if isinstance(event, CREATIONS):
                    thing = things.setdefault(
                        _id(event), _Thing(record, distinct and type(event) is not ev.PlayerJoined)
                    )
                    thing.accounts.append((event, replaced_by))
                    thing.counts = replaced_by is None and record.id not in corrections.undone
        yield from things.values()


class _Matcher:
    def __init__(self, records: Mapping[str, Record], aliases: dict[str, str]) -> None:
        self.records, self.aliases = records, aliases
        self.counting: dict[tuple[object, ...], list[_Thing]] = {}
        self.taken: dict[str, Record] = {}

    def twin_of(self, thing: _Thing) -> _Thing | None:
        """What it repeats, if anything. Otherwise it is kept for later things to repeat."""
        keys = dict.fromkeys(_likeness(event, self.aliases) for event, _ in thing.accounts)
        for first in (first for key in keys for first in self.counting.get(key, ())) if not thing.distinct else ():
            if self._same(thing, first):
                if thing.counts and isinstance(first.latest, ev.BattleBegun):
                    self.taken[first.latest.battle] = thing.record
                return first
        for key in keys if thing.counts else ():
            self.counting.setdefault(key, []).append(thing)
        return None

    def _same(self, thing: _Thing, first: _Thing) -> bool:
        earlier, later = sorted((thing.record, first.record), key=lambda record: record.id)
        if earlier is later or (first.distinct and not thing.counts) or has_seen(later, earlier, self.records):
            return False
        # Two games that one copy holds are two games, even if the other copy has only one of them.
        if (claimed := self.taken.get(_id(first.latest))) and has_seen(thing.record, claimed, self.records):
            return False
        return any(
            same_battle(ours, theirs)
            if isinstance(ours, ev.BattleBegun) and isinstance(theirs, ev.BattleBegun)
            else _likeness(ours, {}) == _likeness(theirs, {})
            for ours in self._accounts(thing, first.record)
            for theirs in self._accounts(first, thing.record)
        )

    def _accounts(self, thing: _Thing, other: Record) -> Iterator[Creation]:
        """Those that held since the copies met, so that amending one of a pair does not part them."""
        for event, replaced_by in thing.accounts:
            if replaced_by is None or has_seen(replaced_by, other, self.records):
                yield swapped(event, self.aliases)


def find(
    ordered: Sequence[Record], corrections: Corrections, records: Mapping[str, Record], refs: Mapping[str, int]
) -> Duplicates:
    """What no longer counts is matched too, so that either of a pair can be undone and leave the other in its place."""
    duplicates, things = Duplicates(), sorted(_things(ordered, corrections), key=lambda thing: not thing.counts)
    repeats: dict[str, list[tuple[str, int]]] = {}
    for kind in CREATIONS:
        matcher = _Matcher(records, duplicates.aliases)
        for thing in things:
            if type(event := thing.latest) is kind and (first := matcher.twin_of(thing)):
                duplicates.aliases |= _aliases(event, first.latest)
                if thing.counts and not isinstance(event, ev.PlayerJoined):
                    name = battle_name(event) if isinstance(event, ev.BattleBegun) else event.name
                    repeats.setdefault(thing.record.id, []).append((name, refs[first.record.id]))
    duplicates.conflicts = [_conflict(refs[entry], entry, found) for entry, found in sorted(repeats.items())]
    return duplicates


def _aliases(event: Creation, twin: Creation) -> dict[str, str]:
    aliases = {_id(event): _id(twin)}
    if isinstance(event, ev.UnitEnlisted) and isinstance(twin, ev.UnitEnlisted):
        kinds = {name_key(profile.name): profile.model for profile in twin.models}
        for profile, counterpart in zip(event.models, [*twin.models, *event.models], strict=False):
            aliases[profile.model] = kinds.get(name_key(profile.name), counterpart.model)
    return aliases


def _conflict(ref: int, entry: str, repeats: Sequence[tuple[str, int]]) -> Conflict:
    names = [name for name, _ in repeats[:MOST_NAMED]] + [f"{len(repeats) - MOST_NAMED} more"] * (
        len(repeats) > MOST_NAMED
    )
    firsts = listed(dict.fromkeys(f"#{first}" for _, first in repeats), "and")
    verbs = ("was", "It") if len(repeats) == 1 else ("were", "Each")
    text = f"{listed(names, 'and')} {verbs[0]} recorded in both copies. {verbs[1]} counts once, as in {firsts}"
    return Conflict(ref, entry, "history.merge", "twin", text, None, None, len(repeats), False, FIXES["twin"])
