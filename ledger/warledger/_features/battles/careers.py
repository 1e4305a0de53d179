"""The totals that formulas read as `career.X`."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from warledger._engine.world import Store, World
from warledger._features.formulas.scope import CAREER_FIELDS
from warledger._features.formulas.stores import PLAYED
from warledger._values.state import Holder, Unit
from warledger_rules.values import FrozenDict

LOOKED_BACK_ON = Store(False)  # By the battle's id.


def after(holder: Holder, counts: Mapping[str, int]) -> Mapping[str, int]:
    """A holder's totals once a battle's `counts` are in them. A unit has fields of its own for some."""
    totals, left_out = dict(holder.career), CAREER_FIELDS if type(holder) is Unit else ()
    for name, count in counts.items():
        if name not in left_out:
            totals[name] = totals.get(name, 0) + count
    return FrozenDict(totals)


def add_past_battles(world: World) -> None:
    """No totals are kept while the rules have no formula, so the next one finds them by looking back."""
    found = defaultdict[str, Counter[str]](Counter)
    for battle in world.battles.now.values():
        if (
            battle.status == "open"
            or battle.forfeit
            or PLAYED.get(world, battle.id)
            or LOOKED_BACK_ON.get(world, battle.id)
        ):
            continue
        LOOKED_BACK_ON.put(world, battle.id, True)
        results = [Counter(won=int(side.won), drew=int(battle.status == "drawn"), battles=1) for side in battle.sides]
        for side, result in zip(battle.sides, results, strict=True):
            for army in side.armies:
                found[army.id] += result
        for line in (line for line in battle.units if line.side >= 0):
            is_killed = line.killed and line.unit.kind != "troop"
            counts = Counter(
                wounds=line.wounds, lost=sum(line.lost.values()), destroyed=int(line.killed), killed=int(is_killed)
            )
            found[line.unit.army_id] += counts
            found[line.unit.id] += counts + results[line.side]
    for holder in (world.now(key) for key in found):
        world.put(replace(holder, career=after(holder, found[holder.id])))
