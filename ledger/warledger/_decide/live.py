"""A battle that is logged as it is played."""

from collections.abc import Sequence

from warledger import events as ev
from warledger._decide import reporting
from warledger._decide.upkeep import which_model
from warledger._engine.deciding import Context
from warledger._input import scalars
from warledger._values.errors import InputError, Problem
from warledger._values.names import unknown
from warledger._values.state import Battle, Fielded, Model
from warledger_rules import gear
from warledger_rules.values import among, listed


def open_battle(context: Context, name: str | int | None, unit: str | None = None) -> Battle:
    """The battle that is named, or that a unit is in, or the only one that is open, as it stands before this entry."""
    battles = context.world.battles
    if context.amending:
        original = getattr(context.projection.order.events(context.amending)[0], "battle", "")
        found = [battle] if (battle := battles.before(original, context.position)) else []
    elif name is not None:
        found = [context.battle(name)]
    else:
        found = [battle for battle in battles.now.values() if battle.status == "open"]
    if unit is not None and len(found) > 1:
        wanted = context.unit(unit).id
        found = [battle for battle in found if any(line.unit.id == wanted for line in battle.units)] or found[:1]
    if not found or found[0].status != "open":
        raise InputError(f"{found[0].name} is over" if found else "no battle is open")
    if len(found) > 1:
        raise InputError(f"more than one battle is open. Say {listed(battle.name for battle in found)}")
    return found[0]


def line_of(context: Context, battle: Battle, name: str) -> Fielded:
    ids = {line.unit.id: line for line in battle.units}
    here = [unit for unit in context.called(name) if unit.id in ids]
    unit = here[0] if len(here) == 1 else context.unit(name)
    if unit.id not in ids:
        raise InputError(f"{unit.name} is not in {battle.name}")
    return ids[unit.id]


def _victim(line: Fielded, name: str | None, number: int | None) -> tuple[Model, int | None]:
    unit = line.unit
    living = [model for model in unit.models if any(line.health[model.name])]
    if not living:
        raise InputError(Problem(f"{unit.name} has no model left alive", rule="battle.losses"))
    model = which_model(unit, name, living)
    health = line.health[model.name]
    number = None if number is None else scalars.whole(number, 1, model.count)
    if not (health[number - 1] if number else any(health)):
        who = f"{model.name} {number}" if number else f"every {model.name}"
        hint = f"Still alive: {listed((model.name for model in living), 'and')}."
        raise InputError(Problem(f"In {unit.name}, {who} is already dead", rule="battle.losses"), hint=hint)
    return model, number


def wound(
    context: Context,
    attacker: str | None,
    target: str | None,
    count: int,
    model: str | None,
    number: int | None,
    ignored: bool,
) -> list[ev.Event]:
    if not attacker and not target:
        raise InputError("a wound needs an attacker, a target or both")
    battle = open_battle(context, None, attacker or target)
    by = line_of(context, battle, attacker).unit.id if attacker else None
    count = scalars.whole(count, 1, 999)
    if not target:
        return [ev.WoundDealt(battle.id, by, count, ignored=bool(ignored))]
    line = line_of(context, battle, target)
    if ignored and not model:
        return [ev.WoundDealt(battle.id, by, count, line.unit.id, ignored=True)]
    victim, number = _victim(line, model, number)
    return [ev.WoundDealt(battle.id, by, count, line.unit.id, victim.id, number, bool(ignored))]


def lose(context: Context, unit: str, model: str | None, count: int, number: int | None) -> list[ev.Event]:
    battle = open_battle(context, None, unit)
    line = line_of(context, battle, unit)
    victim, number = _victim(line, model, number)
    return [ev.ModelRemoved(battle.id, line.unit.id, victim.id, scalars.whole(count, 1, 999), number)]


def pick_up(context: Context, unit: str, weapon: str) -> list[ev.Event]:
    battle = open_battle(context, None, unit)
    troop = line_of(context, battle, unit).unit
    carried = [name for model in troop.models for name in model.weapons]
    if (name := among(weapon, carried)) is None:
        raise unknown(f"weapon of {troop.name}", weapon, carried, list_up_to=9)
    if (item := context.item(name)) and not gear.is_a(item, "heavy"):
        context.warn(f"The catalogue does not tag {name} as heavy", rule="combat.heavy-pickup")
    return [ev.WeaponPickedUp(battle.id, troop.id, name)]


def close(context: Context, name: str | int | None, winners: Sequence[str]) -> list[ev.Event]:
    battle = open_battle(context, name)
    events: list[ev.Event] = []
    for line in battle.units:
        unit = line.unit
        if unit.kind == "troop":
            events += [ev.ModelLost(battle.id, unit.id, unit.model(model).id, n) for model, n in line.lost.items()]
        elif line.killed:
            events.append(ev.UnitDied(battle.id, unit.id))
    sides = [ev.Team(tuple(army.id for army in side.armies), side.guests) for side in battle.sides]
    grouped = any(len(side.names) > 1 for side in battle.sides)
    return [*events, reporting.result(context, battle.id, sides, winners, grouped=grouped)]
