"""A 40k attack in a live battle: fitted to the models that are on the table, resolved, and recorded."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from warledger import actions, table
from warledger import events as ev
from warledger._engine.context import Context
from warledger._engine.projection import Projection
from warledger._features.live.open_battles import find_open_battle, line_of
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.state import Battle, Fielded, Model
from warledger_rules.forty_k import saves
from warledger_rules.forty_k.attack import Attack, Target
from warledger_rules.forty_k.saves import Saves

HIGHEST = 99  # Of an attack's Toughness and Wounds.


class _OnTheTable(NamedTuple):
    """One model: the ids of its unit and of its kind, and its number among that kind."""

    unit: str
    model: str
    number: int


class _Fitted(NamedTuple):
    """An attack that lists each model alone, and which model each of those is."""

    attack: Attack
    models: list[_OnTheTable]


def _saves(model: Model, stat: str | None) -> Saves:
    value = model.stats.get(stat) if stat else None
    found = saves.read(value)
    if found is None:
        text = f'{model.name} has {stat} "{value}", which is no save such as 3+ or 2+/5++'
        raise InputError(text, hint="Give its save in the attack, or amend its enlistment.")
    return found


def _toughness(context: Context, model: Model, attack: Attack) -> int | None:
    stat = saves.toughness_stat(context.game.stat, model.stats)
    value = model.stats.get(stat) if stat else None
    number = None if value is None else scalars.as_whole(value)
    if value is not None and number is None and any(weapon.strength for weapon in attack.weapons):
        hint = "Give its toughness in the attack, or amend its enlistment."
        raise InputError(f'{model.name} has Toughness "{value}", which is not one number', hint=hint)
    return min(number, HIGHEST) if number and number > 0 else None


def _with_own_stats(context: Context, kind: Target, model: Model, attack: Attack) -> Target:
    """What the attack does not say of a model comes from its card. What cannot be read there is never guessed."""
    armour_stat = saves.armour_stat(context.game.stat, model.stats)
    is_readable = saves.read(model.stats.get(armour_stat) if armour_stat else None) is not None
    own = _saves(model, armour_stat) if is_readable or not kind.save else Saves()
    invulnerable = kind.invulnerable
    if not invulnerable:
        other = _saves(model, saves.invulnerable_stat(context.game.stat, model.stats))
        invulnerable = min(own.invulnerable, other.armour, other.invulnerable)
    return replace(
        kind,
        name=model.name,
        count=1,
        save=kind.save or own.armour,
        invulnerable=invulnerable,
        toughness=kind.toughness or _toughness(context, model, attack),
    )


def _everyone_alive(line: Fielded) -> list[Target]:
    alive = {name: sum(left > 0 for left in health) for name, health in line.health.items()}
    return [Target(name, count) for name, count in alive.items() if count]


def _fitted(context: Context, battle: Battle, attack: Attack, target: str) -> _Fitted:
    """Each model has the Wounds that it has left, and its unit's saves where the attack gives none."""
    main = line_of(context, battle, target)
    kinds = attack.models or _everyone_alive(main)
    if not kinds:
        raise InputError(f"{main.unit.name} has no model left alive")
    targets: list[Target] = []
    taken: list[_OnTheTable] = []
    for kind in kinds:
        line = line_of(context, battle, kind.unit) if kind.unit else main
        unit, model = line.unit, line.unit.model(kind.name)
        numbered = enumerate(line.health[model.name], 1)
        wounds_left = {_OnTheTable(unit.id, model.id, number): left for number, left in numbered if left}
        free = [one for one in wounds_left if one not in taken]
        if len(free) < kind.count:
            raise InputError(f"the attack lists more of {model.name} than the {len(wounds_left)} alive in {unit.name}")
        under = kind.count if kind.covered is True else kind.covered
        if under is not None and under > kind.count:
            raise InputError(f"{under} of {model.name} are covered, but the attack lists {kind.count}")
        filled = _with_own_stats(context, kind, model, attack)
        # Those that have the Wounds that the attack gives come first.
        free.sort(key=lambda one: wounds_left[one] != kind.wounds)
        for index, one in enumerate(free[: kind.count]):
            covered = None if under is None else index < under
            targets.append(replace(filled, wounds=min(wounds_left[one], HIGHEST), covered=covered))
            taken.append(one)
    return _Fitted(replace(attack, models=tuple(targets)), taken)


def line_up(projection: Projection, source: table.AttackSource, target: str) -> Attack:
    context = Context(projection)
    return _fitted(context, find_open_battle(context, unit=target), table.read_attack(source), target).attack


def resolved(context: Context, action: actions.Attack) -> list[ev.Event]:
    battle = find_open_battle(context, unit=action.target)
    by = line_of(context, battle, action.attacker).unit.id if action.attacker else None
    target = line_of(context, battle, action.target).unit.id
    if action.source is None and context.amending:
        return _recorded_attack(context, action, target, by)
    attack, models = _fitted(context, battle, table.read_attack(action.source), action.target)
    result = table.resolve(
        attack, rolls=action.rolls, seed=action.seed, choices=action.choices, fast=action.fast, rules=context.rules
    )
    events: list[ev.Event] = [ev.AttackResolved(battle.id, attack.kind, target, by, result.rolls, result.choices)]
    for blow in result.steps:
        if blow.result == "unharmed":
            continue
        (unit, model, number), save = models[blow.position], ev.Save(blow.weapon, blow.lap, blow.need, blow.roll)
        if blow.damage:
            events.append(ev.WoundDealt(battle.id, by, blow.damage, unit, model, number, save=save))
        else:
            events.append(ev.WoundSaved(battle.id, unit, model, number, save))
    return events


def _recorded_attack(context: Context, action: actions.Attack, target: str, by: str | None) -> list[ev.Event]:
    """An attack's weapons are not stored, so without them it can only be credited to another unit."""
    events = context.original_events
    first = events[0]
    stated = (target, tuple(action.rolls), tuple(action.choices))
    if not isinstance(first, ev.AttackResolved) or stated != (first.target, first.rolls, first.choices):
        raise InputError("to change more of an attack than its attacker, give the attack again")
    return [
        replace(event, unit=by) if isinstance(event, ev.AttackResolved | ev.WoundDealt) else event for event in events
    ]


def back_to_attack(context: Context, events: Sequence[ev.AttackResolved]) -> actions.Attack:
    event, label = events[0], context.projection.label
    attacker = label(event.unit) if event.unit else None
    return actions.Attack(None, label(event.target), attacker, rolls=event.rolls, choices=event.choices)
