"""A late report that would meet today's world.

An entry with no date follows the battles that its recorder had seen. So one recorded today comes before last week's
battle, if that is reported afterwards. That is right for a season typed in from notes, and seldom right otherwise.
So where a figure depends on it, someone is asked which came first.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from warledger._engine.projection import Projection
from warledger._engine.summary import summary
from warledger._engine.world import ONLY
from warledger._features.league.stores import ending_of
from warledger._file.lines import Record
from warledger._history.battles import battles_in
from warledger._history.days import recorded_day
from warledger._history.parts import stated_parts
from warledger._history.slots import AFTER, Slot
from warledger._values.state import Battle

# What an undated entry of one of these kinds gave a unit shows in its list for a battle, even if no figure depends on it.
SHOWN_IN_A_LIST = ("purchase", "choice", "ruling", "refit", "sale", "hiring", "grant", "revocation")


class Overtaken(NamedTuple):
    """An undated entry's `slot` comes before a `battle`, though it was recorded after that battle's day."""

    slot: Slot
    battle: Battle


def overtaken(projection: Projection, reports: Iterable[Record]) -> list[Overtaken]:
    """For the battles of these entries, each entry that bears on one of them."""
    return [
        Overtaken(slot, battle)
        for battle in _battles(projection, reports)
        for slot in _entries_affecting(projection, battle)
        if is_undated_and_later(projection, slot, battle)
    ]


def is_undated_and_later(projection: Projection, slot: Slot, battle: Battle) -> bool:
    is_undated = not slot.date and not slot.is_beside and slot.key.phase == AFTER and not slot.battle
    return is_undated and slot.id != battle.entry and recorded_day(projection.order.records[slot.id]) > battle.date


def warnings(projection: Projection, found: Sequence[Overtaken]) -> list[str]:
    """For a purchase or the like, which makes a unit's list in that battle show what it may have had only later."""
    told: dict[str, str] = {}
    for slot, battle in (one for one in found if projection.features.kind_of(one.slot.events) in SHOWN_IN_A_LIST):
        record = projection.order.records[slot.id]
        day = recorded_day(record)
        told.setdefault(
            slot.id,
            f"#{slot.ref} ({summary(projection, record)}) was recorded on {day} with no date, so it comes "
            f"before {battle.name}, of {battle.date}. If it came later, amend it to give it its date: on the "
            f"command line, repeat it with --amend {slot.ref} --date {day}",
        )
    return list(told.values())


def _battles(projection: Projection, reports: Iterable[Record]) -> Iterator[Battle]:
    for part in (part for record in reports for part in stated_parts(record)):
        for reported in battles_in(part):
            if battle := projection.world.battles.now.get(reported.begun.battle):
                yield battle


def _entries_affecting(projection: Projection, battle: Battle) -> Iterator[Slot]:
    world, slot_at = projection.world, projection.slot_at
    start = world.battles.first_position(battle.id)
    armies = [army.id for side in battle.sides for army in side.armies]
    for version in (version for army in armies for version in world.armies.past[army][1:]):
        slot = slot_at(version.position)
        if version.position < start and projection.features.kind_of(slot.events) == "handover":
            yield slot
    # Rules that were set before any battle had been recorded are meant for them all.
    for change in world.rule_sets.past[ONLY][1:]:
        if change.position < start and slot_at(change.position).key.anchor:
            yield slot_at(change.position)
    for season in world.seasons.now.values():
        if season.ended and season.id != battle.season_id and season.begun <= battle.date < season.ended:
            yield from projection.order.slots_of[ending_of(world, season.id).entry]
    for line in battle.units:
        yield from _since_last_battle(projection, line.unit.id, start)


def _since_last_battle(projection: Projection, unit: str, start: int) -> Iterator[Slot]:
    for version in projection.world.units.back_from(unit, start):
        slot = projection.slot_at(version.position)
        if slot.id == projection.slot_at(start).id and not slot.begins_battle:
            continue
        if slot.key.phase != AFTER:
            return
        kind = projection.features.kind_of(slot.events)
        if kind in ("retirement", "move") or (
            kind in SHOWN_IN_A_LIST and not _typed_in_with_its_battle(projection, slot)
        ):
            yield slot


def _typed_in_with_its_battle(projection: Projection, slot: Slot) -> bool:
    """Whether it was recorded on the same day as what it follows: a battle or, before any, the campaign's start."""
    order = projection.order
    followed = order.battle_entry(slot.key.anchor) or projection.records[0]
    return recorded_day(followed) == recorded_day(order.records[slot.id])
