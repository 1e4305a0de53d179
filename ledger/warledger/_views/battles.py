"""A battle, blow by blow."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from warledger import events as ev
from warledger._campaign.reading import Reading
from warledger._history.ids import mentioned
from warledger._values.history import Entry
from warledger._values.state import Battle, State
from warledger_rules.values import FrozenDict

OF_A_LIVE_BATTLE = ("opening", "action", "closing")


class Moment(Struct, frozen=True):
    """One event of a battle. If it has a target, `alive` has how many of each kind of its models were then left."""

    ref: int
    text: str
    alive: Mapping[str, int]
    event: ev.Event


def replay(campaign: Reading, battle: str | int) -> tuple[Moment, ...]:
    """Everything that happened in a battle, in order, less the fielding of its units."""
    wanted, moments = campaign.state().battle(battle).id, []
    seen: Counter[int] = Counter()
    for ref, event in campaign.events():
        if getattr(event, "battle", None) == wanted and not isinstance(event, ev.UnitFielded):
            target = getattr(event, "target", None)
            alive = _alive(campaign.state(ref, event=seen[ref]), wanted, target) if target else {}
            moments.append(Moment(ref, campaign.describe(event), FrozenDict(alive), event))
        seen[ref] += 1
    return tuple(moments)


def _alive(state: State, battle: str, unit: str) -> dict[str, int]:
    lines = (line for then in state.battles if then.id == battle for line in then.units if line.unit.id == unit)
    return {model: sum(left > 0 for left in wounds) for line in lines for model, wounds in line.health.items()}


def latest_in(campaign: Reading, battle: Battle, count: int) -> tuple[Entry, ...]:
    """The last few entries of a live battle that are not undone, oldest first."""
    found: list[Entry] = []
    for ref in range(len(campaign), battle.ref - 1, -1):
        entry = campaign.entry(ref)
        kinds = (entry.kind, *(part.kind for part in entry.parts))
        is_of_a_battle = entry.kind != "amendment" and any(kind in OF_A_LIVE_BATTLE for kind in kinds)
        if is_of_a_battle and not entry.undone and battle.id in mentioned(entry.events):
            found.insert(0, entry)
            if len(found) == count:
                break
    return tuple(found)
