"""A late report that would meet today's world.

An entry with no date follows the battles that its recorder had seen. So one recorded today comes before last week's
battle, if that is reported afterwards. That is right for a season typed in from notes, and seldom right otherwise.
"""

from collections.abc import Iterable, Iterator

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._file.lines import Record
from warledger._history.days import own_day
from warledger._history.slots import AFTER, Slot
from warledger._queries.summary import kind_of, summary
from warledger._values.state import Battle

TAKEN_FOR_GRANTED = ("purchase", "choice", "ruling", "refit")


def overtaken(projection: Projection, reports: Iterable[Record]) -> list[str]:
    """A warning for each undated entry that bears on one of these battles, and was recorded after its day."""
    warnings: dict[str, str] = {}
    for battle in _battles(projection, reports):
        for slot in _bearing_on(projection, battle):
            record = projection.order.records[slot.id]
            if not slot.date and slot.key[1] == AFTER and (day := own_day(record)) > battle.date:
                warnings.setdefault(
                    slot.id,
                    f"#{slot.ref} ({summary(projection, record)}) was recorded on {day} with no date, so it comes "
                    f"before {battle.name}, of {battle.date}. If it came later, amend it to give it its date: on the "
                    f"command line, repeat it with --amend {slot.ref} --date {day}",
                )
    return list(warnings.values())


def _battles(projection: Projection, reports: Iterable[Record]) -> Iterator[Battle]:
    for record in reports:
        first = record.events[0]
        for event in first.events if isinstance(first, ev.EntryAmended) else record.events:
            if type(event) is ev.BattleBegun and (battle := projection.world.battles.now.get(event.battle)):
                yield battle


def _bearing_on(projection: Projection, battle: Battle) -> Iterator[Slot]:
    world, slots = projection.world, projection.order.slots
    start = world.battles.past[battle.id][0][0]
    armies = [world.armies.past[army.id] for side in battle.sides for army in side.armies]
    for versions in armies:
        for position, _, _ in versions[1:]:
            if position < start and kind_of(slots[position >> SHIFT].events) == "handover":
                yield slots[position >> SHIFT]
    # Rules that were set before the armies were raised are meant for all their battles.
    raised = min((slots[versions[0][0] >> SHIFT].id for versions in armies), default="")
    for position, _, _ in world.rule_sets.past[""][1:]:
        if position < start and slots[position >> SHIFT].id > raised:
            yield slots[position >> SHIFT]
    for line in battle.units:
        yield from _since_last_battle(projection, line.unit.id, start)


def _since_last_battle(projection: Projection, unit: str, start: int) -> Iterator[Slot]:
    order = projection.order
    for position, _, _ in reversed(projection.world.units.past[unit]):
        slot = order.slots[position >> SHIFT]
        if position >= start or slot.id == order.slots[start >> SHIFT].id:
            continue
        if slot.key[1] != AFTER:
            return
        kind = kind_of(slot.events)
        if kind == "retirement" or (kind in TAKEN_FOR_GRANTED and not _typed_in_with_its_battle(projection, slot)):
            yield slot


def _typed_in_with_its_battle(projection: Projection, slot: Slot) -> bool:
    """Whether it was recorded on the same day as what it follows: a battle or, before any, the campaign's start."""
    order = projection.order
    followed = order.battle_entry(slot.key[0]) or projection.records[0]
    return own_day(followed) == own_day(order.records[slot.id])
