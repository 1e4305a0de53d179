"""The facts that entries record, as two copies may both have: a battle, a gain in its report, or one other action."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.ancestry import Ancestry
from warledger._history.battles import battle_in, battles_in
from warledger._history.corrections import Corrections
from warledger._history.declared import Declarations, Place, Repeatable
from warledger._history.parts import Events, Parts, correction_in, without_waivers

LIVE = (Place.IN_ITS_BATTLE, Place.CLOSING_ITS_BATTLE)


class Account(NamedTuple):
    """What the entry `record` says of a fact."""

    fact: ev.Fact
    record: Record
    events: Events


class Pair(NamedTuple):
    """Two accounts that may be of one fact, the earlier first, on which nobody has had the last word.

    Meanwhile both count, unless one is `set_aside`. It `is_assumed` if that was done without anyone's being asked.
    Old lines keep the conflicts that they had, so a pair of them that formats 1 and 2 let pass is only on the to-do list.
    """

    first: Account
    second: Account
    set_aside: Account | None = None
    is_assumed: bool = False
    is_a_conflict: bool = True

    @property
    def facts(self) -> tuple[ev.Fact, ev.Fact]:
        return self.first.fact, self.second.fact

    @property
    def entry(self) -> str:
        """The id of the entry whose conflict this is."""
        return (self.set_aside or self.second).record.id


def pair_of(one: Account, other: Account, set_aside: Account | None = None, *, is_assumed: bool = False) -> Pair:
    first, second = sorted((one, other), key=lambda account: account.record.id)
    return Pair(first, second, set_aside, is_assumed)


class LiveAction(NamedTuple):
    """A wound, a close or the like: one part of an entry that follows a live battle's opening."""

    record: Record
    part: int
    events: Events


class LiveActions:
    """Those that count, by the id that they give their battle, in the order of play."""

    def __init__(self, ordered: Sequence[Record], corrections: Corrections, declarations: Declarations) -> None:
        self._ordered, self._corrections, self._declarations = ordered, corrections, declarations

    @cached_property
    def _by_battle(self) -> Mapping[str, list[LiveAction]]:
        found: dict[str, list[LiveAction]] = {}
        for record in self._ordered:
            may_be_live = record.parts or self._declarations[type(record.events[0])].place in LIVE
            if may_be_live and record.id not in self._corrections.undone and not correction_in(record):
                for index, part in enumerate(self._corrections.parts(record)):
                    declared = self._declarations[type(part[0])]
                    if declared.place in LIVE:
                        found.setdefault(declared.battle_of(part[0]) or "", []).append(LiveAction(record, index, part))
        for actions in found.values():
            actions.sort(key=lambda action: self._declarations[type(action.events[0])].place is LIVE[1])
        return found

    def of(self, battle: str) -> Sequence[LiveAction]:
        return self._by_battle.get(battle, ())

    def whole_battle(self, opening: Events) -> Events:
        """A battle's whole account, given the events that report or open it."""
        begun = opening[0]
        if not (isinstance(begun, ev.BattleBegun) and begun.live):
            return opening
        return (*opening, *(event for action in self.of(begun.battle) for event in without_waivers(action.events)))


class JoinedCopies(NamedTuple):
    """The entries of copies that have been merged, by id, with all that is needed to compare them."""

    records: Mapping[str, Record]
    refs: Mapping[str, int]
    declarations: Declarations
    corrections: Corrections
    ancestry: Ancestry
    live: LiveActions

    def undo_of(self, entry: str) -> Record | None:
        return self.records.get(self.corrections.undone.get(entry, ""))

    def account(self, fact: ev.Fact, events: Events) -> Account:
        return Account(fact, self.records[fact.entry], events)


def fact_of(record: Record) -> ev.Fact | None:
    """An entry's fact, if it has only the one."""
    battles = battles_in(record.events)
    if record.parts or len(battles) > 1:
        return None
    return ev.Fact(record.id, 0, battles[0].begun.battle if battles else "")


def events_of(fact: ev.Fact, parts: Parts) -> Events:
    """What the parts of an entry, or of its amendment, say of one of its facts."""
    part = part_at(parts, fact.part)
    return battle_in(part, fact.battle) if fact.battle else part


def part_at(parts: Parts, index: int) -> Events:
    return parts[index] if index < len(parts) else ()


def gain_fact(battle: ev.Fact, gain: ev.CounterGained) -> ev.Fact:
    return ev.Fact(battle.entry, battle.part, battle.battle, f"{gain.holder} {gain.counter}")


def gains_in(battle: Account) -> Iterator[Account]:
    """One player may put a gain in the report, and the other record it afterwards."""
    for event in battle.events:
        if type(event) is ev.CounterGained:
            yield Account(gain_fact(battle.fact, event), battle.record, (event,))


def compared_events(part: Events, declarations: Declarations) -> Events:
    """The events by which an action is like another: its main one, and the others of that type, as in a gain for several."""
    main = next((event for event in part if not is_player_joining(event)), None)
    if main is None or declarations[type(main)].repeatable is None:
        return ()
    return tuple(event for event in part if type(event) is type(main))


def is_player_joining(event: ev.Event) -> bool:
    return type(event) is ev.PlayerJoined


def repeatable_of(part: Events, declarations: Declarations) -> Repeatable | None:
    return next((declarations[type(event)].repeatable for event in compared_events(part, declarations)), None)


def likenesses_of(events: Events, declarations: Declarations) -> dict[Hashable, list[Hashable]]:
    """Each likeness, and the near ones of the same event."""
    declared = ((event, declarations[type(event)].repeatable) for event in events)
    return {key: list(about.near(event)) for event, about in declared if about for key in about.likenesses(event)}


def _every_likeness(events: Events, declarations: Declarations) -> set[Hashable]:
    return {key for exact, near in likenesses_of(events, declarations).items() for key in (exact, *near)}


def left_after(kept: Events, other: Events, declarations: Declarations) -> Events:
    """What is left of an action once all that the `kept` one says too is taken out of it."""
    known = _every_likeness(compared_events(kept, declarations), declarations)
    compared = compared_events(other, declarations)
    repeated = [event for event in compared if not known.isdisjoint(_every_likeness((event,), declarations))]
    if compared and len(repeated) == len(compared):
        return nothing_of(other)
    return tuple(event for event in other if event not in repeated)


def nothing_of(part: Events) -> Events:
    """An action that is set aside still brings in its new player, whom other entries may name."""
    return tuple(filter(is_player_joining, part))


def effects_of(part: Events, declarations: Declarations) -> Counter[Hashable]:
    """What an action does. Two people seldom word a reason alike, so that is left out."""

    def effect(event: ev.Event) -> Hashable:
        if (repeatable := declarations[type(event)].repeatable) and repeatable.effect:
            return repeatable.effect(event)
        return replace(event, reason="") if hasattr(event, "reason") else event

    return Counter(effect(event) for event in without_waivers(part) if not is_player_joining(event))
