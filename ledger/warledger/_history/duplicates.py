"""After a merge, a player, army or unit that both copies created counts once, and references to either find it.

One name is one thing, so this needs no answer, though a merge asks whose account is right. Battles are matched here only
between lines of formats 1 and 2, which keep their meaning. Otherwise `lookalikes.py` finds them, and someone is asked.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.battles import battle_in_parts, same_battle
from warledger._history.conflicts import between_copies
from warledger._history.corrections import Corrections
from warledger._history.declared import Created, Declarations, created_by
from warledger._history.facts import Account, JoinedCopies, Pair, events_of, pair_of
from warledger._history.ids import ids_in_events, with_aliases
from warledger._history.parts import Events, Parts, correction_in, stated_parts, without_waivers
from warledger._values.history import Conflict
from warledger_rules.values import first_few, listed, name_key

MOST_NAMED = 6


class Duplicates(Struct):
    """`aliases` maps the id of each duplicate to the id of the one that counts. `pairs` are those that had no answer.

    `answers.py` adds aliases too, and the parts of the entries that it has `rewritten`, and the `joined_battles`.
    """

    declarations: Declarations
    corrections: Corrections
    aliases: dict[str, str] = {}
    conflicts: list[Conflict] = []
    pairs: list[Pair] = []
    rewritten: dict[str, Parts] = {}
    joined_battles: set[str] = set()

    def current_parts(self, record: Record) -> Parts:
        """An entry's parts as they count, with every correction applied."""
        return self.parts_of(record, self.corrections.parts(record))

    def parts_of(self, record: Record, stated: Parts) -> Parts:
        """An entry's parts as they count, given what it says."""
        return self.rewritten.get(record.id) or self.deduplicated(stated)

    def deduplicated(self, parts: Parts) -> Parts:
        """The parts without what an original already holds, and with its ids. They are the same object if none changes."""
        if not self.aliases or all(self.aliases.keys().isdisjoint(ids_in_events(part)) for part in parts):
            return parts
        return tuple(map(self._applied_to, parts))

    def _applied_to(self, part: Events) -> Events:
        created_again = {thing.id for thing in created_by(part, self.declarations) if thing.id in self.aliases}
        left = tuple(event for event in part if not self._is_duplicate(event, created_again))
        if left != part and not without_waivers(left):
            return ()  # A waiver is nothing without what it allowed.
        return with_aliases(left, self.aliases)

    def _is_duplicate(self, event: ev.Event, created_again: set[str]) -> bool:
        declared = self.declarations[type(event)]
        if declared.creates:
            return next(iter(declared.creates(event))).id in created_again
        if declared.follows and declared.follows(event) in created_again:
            return True  # It is a gain in a report that the other copy has too.
        return declared.unit_of(event) in created_again or declared.battle_of(event) in self.aliases


class _Version(NamedTuple):
    """How an entry or an amendment told of a creation, and the amendment that replaced that, if one has."""

    event: ev.Event
    replaced_by: Record | None


class _Creation(Struct):
    """Something that an entry created. `created` is the thing and what it holds, by its latest version."""

    record: Record
    part: int
    is_distinct: bool
    versions: list[_Version] = []
    created: list[Created] = []
    counts: bool = False

    @property
    def latest(self) -> ev.Event:
        return self.versions[-1].event

    @property
    def id(self) -> str:
        return self.created[0].id

    @property
    def fact(self) -> ev.Fact:
        return ev.Fact(self.record.id, self.part, self.id if self.created[0].kind == "battle" else "")


class _Match(NamedTuple):
    duplicate: _Creation
    original: _Creation


def find(copies: JoinedCopies, recorded_apart: Sequence[Record]) -> Duplicates:
    """What no longer counts is matched too, so that either of a pair can be undone and leave the other in its place."""
    corrections, declarations, refs = copies.corrections, copies.declarations, copies.refs
    duplicates = Duplicates(declarations, corrections)
    answers = (answer.event for answer in corrections.answers.values() if answer.event.verdict != "both")
    set_aside_by = {answer.other: answer for answer in answers}
    things = list(_creations(recorded_apart, corrections, declarations))
    things.sort(key=lambda thing: (not thing.counts, thing.fact in set_aside_by))
    matches_by_entry: dict[str, list[_Match]] = {}
    # A thing is told by the ids of its owners, so the types go in the order of their declarations: owners first.
    for event_type in (event_type for event_type, declared in declarations.items() if declared.creates):
        matcher = _Matcher(copies, duplicates.aliases)
        for thing in things:
            if type(thing.latest) is event_type and (original := matcher.original_of(thing)):
                duplicates.aliases |= _aliases(thing, original)
                is_settled = thing.fact in set_aside_by and not set_aside_by[thing.fact].assumed
                if thing.counts and thing.created[0].kind != "player" and not is_settled:
                    matches_by_entry.setdefault(thing.record.id, []).append(_Match(thing, original))

    def account(thing: _Creation) -> Account:
        events = events_of(thing.fact, corrections.parts(thing.record))
        events = copies.live.whole_battle(events) if thing.fact.battle else events
        return Account(thing.fact, thing.record, with_aliases(without_waivers(events), duplicates.aliases))

    for entry, pairs in sorted(matches_by_entry.items()):
        differ = any(_differ(pair, corrections, duplicates.aliases) for pair in pairs)
        text = _conflict_text(pairs, refs, differ=differ)
        duplicates.conflicts.append(between_copies("twin", refs[entry], entry, text, len(pairs)))
        for duplicate, original in {(one.duplicate.fact, one.original.fact): one for one in pairs}.values():
            set_aside = account(duplicate)
            duplicates.pairs.append(
                pair_of(account(original), set_aside, set_aside, is_assumed=duplicate.fact in set_aside_by)
            )
    return duplicates


def _creations(ordered: Sequence[Record], corrections: Corrections, declarations: Declarations) -> Iterator[_Creation]:
    for record in ordered:
        if correction_in(record) or not (record.parts or declarations[type(record.events[0])].creates):
            continue
        versions = corrections.versions(record)
        things: dict[str, _Creation] = {}
        for version, replaced_by in zip_longest(versions, versions[1:]):
            for part, event in ((part, event) for part, events in enumerate(stated_parts(version)) for event in events):
                creates = declarations[type(event)].creates
                if creates is None or (type(event) is ev.BattleBegun and record.format > 2):
                    continue
                created = list(creates(event))
                # One name is one player, whatever else is distinct.
                is_distinct = corrections.is_distinct(record.id) and created[0].kind != "player"
                thing = things.setdefault(created[0].id, _Creation(record, part, is_distinct))
                thing.versions.append(_Version(event, replaced_by))
                thing.created = created
                thing.counts = replaced_by is None and record.id not in corrections.undone
        yield from things.values()


class _Matcher:
    """Finds the duplicates among things of one type, which it is given one at a time."""

    def __init__(self, copies: JoinedCopies, aliases: Mapping[str, str]) -> None:
        self.ancestry, self.aliases, self.declarations = copies.ancestry, aliases, copies.declarations
        self.answers = copies.corrections.answers
        self.answered = {
            fact for pair, answer in self.answers.items() if answer.event.verdict != "both" for fact in pair
        }
        self.originals: dict[Hashable, list[_Creation]] = {}
        self.battles_matched_by: dict[str, Record] = {}

    def original_of(self, thing: _Creation) -> _Creation | None:
        """What it duplicates, if anything. Otherwise it is kept for later things to duplicate."""
        identities = dict.fromkeys(self._identity(version.event) for version in thing.versions)
        candidates = (original for identity in identities for original in self.originals.get(identity, ()))
        if not thing.is_distinct and (found := next((one for one in candidates if self._same(thing, one)), None)):
            if thing.counts and isinstance(found.latest, ev.BattleBegun):
                self.battles_matched_by[found.id] = thing.record
            return found
        if thing.counts:
            for identity in identities:
                self.originals.setdefault(identity, []).append(thing)
        return None

    def _identity(self, event: ev.Event) -> Hashable:
        if isinstance(event, ev.BattleBegun):
            return event.date
        return self.declarations[type(event)].identity(with_aliases(event, self.aliases))

    def _same(self, thing: _Creation, original: _Creation) -> bool:
        earlier, later = sorted((thing.record, original.record), key=lambda record: record.id)
        if earlier is later or self.ancestry.has_seen(later, earlier):
            return False
        answer = self.answers.get(frozenset((thing.fact, original.fact)))
        if answer and answer.event.verdict == "both" and thing.created[0].kind != "player":
            return False
        if thing.fact.battle and thing.fact in self.answered:
            return False  # `answers.py` sees to it.
        if original.is_distinct and not thing.counts:
            return False
        # Two games that one copy holds are two games, even if the other copy has only one of them.
        matched_by = self.battles_matched_by.get(original.id)
        if matched_by and self.ancestry.has_seen(thing.record, matched_by):
            return False
        return any(
            self._alike(ours, theirs)
            for ours in self._versions_since_meeting(thing, original.record)
            for theirs in self._versions_since_meeting(original, thing.record)
        )

    def _alike(self, ours: ev.Event, theirs: ev.Event) -> bool:
        if isinstance(ours, ev.BattleBegun) and isinstance(theirs, ev.BattleBegun):
            return same_battle(with_aliases(ours, self.aliases), with_aliases(theirs, self.aliases))
        return self._identity(ours) == self._identity(theirs)

    def _versions_since_meeting(self, thing: _Creation, other: Record) -> Iterator[ev.Event]:
        """Those that have held since the copies met, so that amending one of a pair does not part them."""
        for event, replaced_by in thing.versions:
            if replaced_by is None or self.ancestry.has_seen(replaced_by, other):
                yield event


def _aliases(duplicate: _Creation, original: _Creation) -> dict[str, str]:
    """What they hold, such as a unit's models, is paired by name and otherwise by position."""
    aliases = {duplicate.id: original.id}
    ours, theirs = duplicate.created[1:], original.created[1:]
    by_name = {name_key(held.name): held.id for held in theirs}
    for held, by_position in zip(ours, [*theirs, *ours], strict=False):
        aliases[held.id] = by_name.get(name_key(held.name), by_position.id)
    return aliases


def _differ(pair: _Match, corrections: Corrections, aliases: Mapping[str, str]) -> bool:
    """Whether the two copies say other things of it, as two reports with different winners do."""

    def events_about(thing: _Creation) -> Counter[ev.Event]:
        events = battle_in_parts(corrections.parts(thing.record), thing.id) or (thing.latest,)
        return Counter(with_aliases(without_waivers(events), aliases))

    return events_about(pair.duplicate) != events_about(pair.original)


def _conflict_text(pairs: Sequence[_Match], refs: Mapping[str, int], *, differ: bool) -> str:
    names = first_few([pair.duplicate.created[0].name for pair in pairs], MOST_NAMED)
    originals = listed(dict.fromkeys(f"#{refs[pair.original.record.id]}" for pair in pairs), "and")
    was, subject = ("was", "It") if len(pairs) == 1 else ("were", "Each")
    text = f"{listed(names, 'and')} {was} recorded in both copies. {subject} counts once, as in {originals}"
    return f"{text}. The two accounts differ, so compare them" if differ else text
