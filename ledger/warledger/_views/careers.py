"""A unit's career as a timeline: each entry that changed it."""

import datetime as dt
from itertools import groupby
from typing import NamedTuple

from warledger._campaign.campaign import Campaign
from warledger._engine import summary
from warledger._engine.changes import unit_changes
from warledger._engine.projection import Projection
from warledger._history.slots import Slot
from warledger._values.history import Change
from warledger._values.state import Battle, Unit


class CareerEntry(NamedTuple):
    """An entry, or a battle that the unit fought in, with the `changes` that it made. A battle has its `outcome`."""

    ref: int
    date: dt.date
    text: str
    outcome: str
    changes: tuple[Change, ...]


def career_entries(campaign: Campaign, unit: Unit, *, most: int = 50) -> list[CareerEntry]:
    """The latest of them, in the order of play."""
    return campaign._ask(lambda projection: _entries(projection, unit.id, most))


def _entries(projection: Projection, unit: str, most: int) -> list[CareerEntry]:
    def source(slot: Slot) -> object:
        """All the entries of a live battle are one step of a career, as a report is."""
        battle = projection.world.battles.now.get(slot.battle or "")
        is_logged = summary.kind_of(projection, slot.record) in ("opening", "action", "closing")
        return battle.id if battle and is_logged else (slot.id, slot.battle)

    versions = reversed(projection.world.units.past.get(unit, ()))
    placed = ((projection.slot_at(version.position), version.value) for version in versions)
    # From the latest back, with one more than is wanted, since the earliest is compared with the one before it.
    after_each: list[tuple[Slot, Unit]] = []
    for _source, group in groupby(placed, lambda pair: source(pair[0])):
        after_each.append(next(group))
        if len(after_each) > most:
            break
    earlier = [*(value for _slot, value in after_each[1:]), None]
    found = (_entry(projection, slot, old, new) for (slot, new), old in zip(after_each[:most], earlier, strict=False))
    return [entry for entry in found if entry][::-1]


def _entry(projection: Projection, slot: Slot, before: Unit | None, after: Unit) -> CareerEntry | None:
    day = projection.order.day_of(slot)
    if before is None:
        return CareerEntry(slot.ref, day, f"Joined {after.army}, at {after.cost} points", "", ())
    changes = tuple(
        change for change in unit_changes(before, after) if "in battle" not in (change.before, change.after)
    )
    battle = projection.world.battles.now.get(slot.battle or "")
    if battle and after.battles > before.battles:
        return CareerEntry(battle.ref, battle.date, battle.name, _outcome(battle, after), changes)
    if not changes:
        return None
    text = summary.stated_summary(projection, projection.order.current_version(slot.record.id))
    return CareerEntry(slot.ref, day, text.removeprefix(f"{after.name} "), "", changes)


def _outcome(battle: Battle, unit: Unit) -> str:
    if battle.status != "won":
        return "drew" if battle.status == "drawn" else "in play"
    has_won = any(battle.sides[line.side].won for line in battle.units if line.unit.id == unit.id)
    return "won" if has_won else "lost"
