"""What an entry would have given or taken, and a limit stopped. A receipt tells of each."""

from collections.abc import Iterator
from typing import Any

from warledger._engine.projection import Projection, Trial
from warledger._engine.versions import Versions
from warledger._engine.world import SHIFT
from warledger._values.state import Unit
from warledger_rules import counters


def warnings_for(projection: Projection, entry: str, trial: Trial) -> list[str]:
    """`entry` is the id of one that is on trial, or that the one on trial amends."""
    return list(dict.fromkeys(_shortfalls(projection, entry, trial)))


def _shortfalls(projection: Projection, entry: str, trial: Trial) -> Iterator[str]:
    order, world = projection.order, projection.world
    own = {order.index(slot) for slot in order.slots_of.get(entry, ())}
    stores: tuple[Versions[Any], ...] = (world.armies, world.units)
    for store in stores if own else ():
        for key in (key for key in trial.before[store] if key in store.past):
            for version in store.back_from(key, (max(own) + 1) << SHIFT):
                if version.position >> SHIFT < min(own):
                    break
                holder = version.value
                for mark in (mark for mark in version.marks if mark.falls_short and version.position >> SHIFT in own):
                    has_kinds = mark.model and isinstance(holder, Unit) and len(holder.models) > 1
                    name = f"{holder.name}, {holder.model(mark.model).name}" if has_kinds else holder.name
                    yield f"{name}: {counters.label(mark.figure)}{mark.aside}"
