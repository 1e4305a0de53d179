"""After a merge, what both copies recorded counts once, and references to either find it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from warledger import events as ev
from warledger._file.lines import Record
from warledger._history.conflicts import FIXES
from warledger._history.corrections import Corrections, has_seen
from warledger._history.ids import battle_name, created, swapped
from warledger._values.history import Conflict
from warledger_rules.values import name_key

Creation = ev.PlayerJoined | ev.ArmyRaised | ev.UnitEnlisted | ev.SurvivorPromoted | ev.BattleBegun
CREATIONS = (ev.PlayerJoined, ev.ArmyRaised, ev.UnitEnlisted, ev.SurvivorPromoted, ev.BattleBegun)


class Twins(Struct):
    """`aliases` maps each second id to the first."""

    aliases: dict[str, str] = {}
    conflicts: list[Conflict] = []

    def applied(self, events: tuple[ev.Event, ...]) -> tuple[ev.Event, ...]:
        """The events without what a twin already holds, and with its ids."""
        again = {thing for _, thing, _, _ in created(events) if thing in self.aliases}
        return swapped(tuple(event for event in events if not self._repeats(event, again)), self.aliases)

    def _repeats(self, event: ev.Event, again: set[str]) -> bool:
        if isinstance(event, CREATIONS):
            return _id(event) in again
        if isinstance(event, ev.RankChosen):
            return event.unit in again
        return getattr(event, "battle", None) in self.aliases and not isinstance(event, ev.NoteAdded | ev.BattleRenamed)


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


def _likeness(event: Creation) -> tuple[object, ...]:
    if isinstance(event, ev.BattleBegun):
        return ("battle", event.date)
    if isinstance(event, ev.SurvivorPromoted):
        return ("survivor", event.troop)
    return (type(event), name_key(event.name), event.army if isinstance(event, ev.UnitEnlisted) else "")


def _creations(ordered: Sequence[Record], corrections: Corrections) -> Iterator[tuple[Record, Creation]]:
    for record in ordered:
        if record.id not in corrections.undone:
            for event in corrections.rewritten.get(record.id, record.events):
                if isinstance(event, CREATIONS):
                    yield record, event


def find(
    ordered: Sequence[Record], corrections: Corrections, records: Mapping[str, Record], refs: Mapping[str, int]
) -> Twins:
    twins = Twins()
    earlier: dict[tuple[object, ...], list[tuple[Record, Creation]]] = {}
    taken: dict[str, Record] = {}
    for record, event in _creations(ordered, corrections):
        event = swapped(event, twins.aliases) if twins.aliases else event
        distinct = any(accepted.kind == "twin" for _, accepted in corrections.accepted.get(record.id, ()))
        candidates = earlier.setdefault(_likeness(event), [])
        for first, twin in () if distinct and not isinstance(event, ev.PlayerJoined) else candidates:
            if isinstance(event, ev.BattleBegun) and isinstance(twin, ev.BattleBegun):
                # Two games that one copy holds are two games, even if the other copy has only one of them.
                claimed = taken.get(twin.battle)
                if not same_battle(event, twin) or (claimed and has_seen(record, claimed, records)):
                    continue
            if first is not record and not has_seen(record, first, records):
                taken[_id(twin)] = record
                _join(twins, record, event, twin, refs[record.id], refs[first.id])
                break
        else:
            candidates.append((record, event))
    return twins


def _join(twins: Twins, record: Record, event: Creation, twin: Creation, ref: int, first_ref: int) -> None:
    twins.aliases[_id(event)] = _id(twin)
    if isinstance(event, ev.UnitEnlisted) and isinstance(twin, ev.UnitEnlisted):
        kinds = {name_key(profile.name): profile.model for profile in twin.models}
        for profile, counterpart in zip(event.models, [*twin.models, *event.models], strict=False):
            twins.aliases[profile.model] = kinds.get(name_key(profile.name), counterpart.model)
    if not isinstance(event, ev.PlayerJoined):
        name = battle_name(event) if isinstance(event, ev.BattleBegun) else event.name
        text = f"{name} was recorded in both copies. It counts once, as #{first_ref} has it"
        twins.conflicts.append(
            Conflict(ref, record.id, "history.merge", "twin", text, None, None, 0, False, FIXES["twin"])
        )
