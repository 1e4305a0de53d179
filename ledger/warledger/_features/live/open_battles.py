"""Finding the live battle that an action is in, and a unit in it."""

from warledger._engine.context import Context
from warledger._values.errors import InputError
from warledger._values.names import matching
from warledger._values.state import Battle, Fielded
from warledger_rules.values import listed


def find_open_battle(context: Context, name: str | int | None = None, unit: str | None = None) -> Battle:
    """The battle that is named, or that a unit is in, or the only one that is open, as it stands before this entry."""
    found = _candidates(context, name)
    if unit is not None and len(found) > 1:
        wanted = context.unit(unit).id
        found = [battle for battle in found if any(line.unit.id == wanted for line in battle.units)] or found[:1]
    if not found:
        raise InputError("no battle is open")
    if found[0].status != "open":
        raise InputError(f"{found[0].name} is over")
    if len(found) > 1:
        raise InputError(f"more than one battle is open. Say {listed(battle.name for battle in found)}")
    return found[0]


def _candidates(context: Context, name: str | int | None) -> list[Battle]:
    battles = context.world.battles
    if context.amending:
        original = context.original_events[0]
        its_battle = context.projection.features.events[type(original)].battle_of(original)
        battle = battles.before(its_battle, context.position) if its_battle else None
        return [battle] if battle else []
    still_open = [battle for battle in battles.now.values() if battle.status == "open"]
    if name is None:
        return still_open
    # A rematch has the name of the battles before it.
    return matching(still_open, str(name)) or [context.battle(name)]


def line_of(context: Context, battle: Battle, name: str) -> Fielded:
    """A name that several units share will do if only one of them is in the battle."""
    lines = {line.unit.id: line for line in battle.units}
    here = [unit for unit in context.units_called(name) if unit.id in lines]
    unit = here[0] if len(here) == 1 else context.unit(name)
    if unit.id not in lines:
        raise InputError(f"{unit.name} is not in {battle.name}")
    return lines[unit.id]
