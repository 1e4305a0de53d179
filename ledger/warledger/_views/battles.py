"""A battle, blow by blow."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from warledger import events as ev
from warledger._campaign.campaign import Campaign
from warledger._engine import summary
from warledger._engine.changes import fielded_changes
from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._history.ids import ids_in_events
from warledger._values.history import Change, Entry
from warledger._values.state import Battle
from warledger_rules.values import FrozenDict

OF_A_LIVE_BATTLE = ("opening", "action", "closing")


class Moment(Struct, frozen=True):
    """One event of a battle. If it has a target, `alive` has how many of each kind of its models were then left."""

    ref: int
    text: str
    alive: Mapping[str, int]
    event: ev.Event


def replay(campaign: Campaign, battle: str | int) -> tuple[Moment, ...]:
    """Everything that happened in a battle, in order, less the fielding of its units."""
    return campaign._ask(lambda projection: tuple(_moments(projection, projection.state().battle(battle).id)))


def _moments(projection: Projection, battle: str) -> Iterator[Moment]:
    start = projection.world.battles.first_position(battle) >> SHIFT
    for index, slot in enumerate(projection.order.slots[start:], start):
        for position, event in enumerate(slot.events, index << SHIFT):
            if getattr(event, "battle", None) == battle and not isinstance(event, ev.UnitFielded):
                just_after = projection.world.battles.before(battle, position + 1)
                alive = _alive(just_after, getattr(event, "target", None))
                yield Moment(slot.ref, summary.describe(projection, event), FrozenDict(alive), event)


def _alive(battle: Battle | None, unit: str | None) -> dict[str, int]:
    lines = [line for line in battle.units if line.unit.id == unit] if battle else []
    return {model: sum(left > 0 for left in wounds) for line in lines for model, wounds in line.health.items()}


def as_played(campaign: Campaign, battle: Battle) -> tuple[Change, ...]:
    """Where its lists differ from what the ledger said when it was recorded: `before` is what they were played with."""
    then = next((one for one in campaign.state(as_known=battle.ref).battles if one.id == battle.id), None)
    return tuple(fielded_changes(then, battle)) if then else ()


def latest_in(campaign: Campaign, battle: Battle, count: int) -> tuple[Entry, ...]:
    """The last few entries of a live battle that are not undone, oldest first."""
    found: list[Entry] = []
    for ref in range(len(campaign), battle.ref - 1, -1):
        entry = campaign.entry(ref)
        kinds = (entry.kind, *(part.kind for part in entry.parts))
        is_of_a_battle = entry.kind != "amendment" and any(kind in OF_A_LIVE_BATTLE for kind in kinds)
        if is_of_a_battle and not entry.undone and battle.id in ids_in_events(entry.events):
            found.insert(0, entry)
            if len(found) == count:
                break
    return tuple(found)
