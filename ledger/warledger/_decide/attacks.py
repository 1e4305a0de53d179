"""A 40k attack in a live battle: fitted to the models that are on the table, resolved, and recorded."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger import table
from warledger._decide.live import line_of, open_battle
from warledger._engine.deciding import Context
from warledger._engine.projection import Projection
from warledger._history.ids import entry_id
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.state import Battle, Model
from warledger_rules import saves
from warledger_rules.attack import Attack, Target
from warledger_rules.saves import Saves

# A model's unit, its kind, and its number among that kind.
Place = tuple[str, str, int]


def _saves(model: Model, stat: str | None) -> Saves:
    if (found := saves.read(model.stats.get(stat or ""))) is None:
        hint = "Give its save in the attack, or amend its enlistment."
        raise InputError(
            f'{model.name} has {stat} "{model.stats[stat or ""]}", which is no save such as 3+ or 2+/5++', hint=hint
        )
    return found


def _with_own_stats(context: Context, kind: Target, model: Model, attack: Attack) -> Target:
    """What the attack does not say of a model comes from its card. What cannot be read there is never guessed."""
    armour_stat = saves.armour_stat(context.rules, model.stats)
    own = Saves() if kind.save and not saves.read(model.stats.get(armour_stat or "")) else _saves(model, armour_stat)
    invulnerable = kind.invulnerable
    if not invulnerable:
        other = _saves(model, saves.invulnerable_stat(context.rules, model.stats))
        invulnerable = min(own.invulnerable, other.armour, other.invulnerable)
    toughness = kind.toughness
    if not toughness and (value := model.stats.get(saves.toughness_stat(context.rules, model.stats) or "")) is not None:
        if (number := scalars.as_whole(value)) is None and any(weapon.strength for weapon in attack.weapons):
            hint = "Give its toughness in the attack, or amend its enlistment."
            raise InputError(f'{model.name} has Toughness "{value}", which is not one number', hint=hint)
        toughness = min(number, 99) if number and number > 0 else None
    return replace(
        kind, name=model.name, count=1, save=kind.save or own.armour, invulnerable=invulnerable, toughness=toughness
    )


def _fitted(context: Context, battle: Battle, attack: Attack, target: str) -> tuple[Attack, list[Place]]:
    """Lists each model alone, with the Wounds that it has left, and its unit's saves where the attack gives none."""
    main = line_of(context, battle, target)
    living = [(model, sum(map(bool, main.health[model.name]))) for model in main.unit.models]
    kinds = attack.models or [Target(model.name, count) for model, count in living if count]
    if not kinds:
        raise InputError(f"{main.unit.name} has no model left alive")
    targets: list[Target] = []
    places: list[Place] = []
    for kind in kinds:
        line = line_of(context, battle, kind.unit) if kind.unit else main
        unit, model = line.unit, line.unit.model(kind.name)
        health = dict(enumerate(line.health[model.name], 1))
        free = [number for number, left in health.items() if left and (unit.id, model.id, number) not in places]
        if len(free) < kind.count:
            alive = sum(map(bool, health.values()))
            raise InputError(f"the attack lists more of {model.name} than the {alive} alive in {unit.name}")
        under = kind.count if kind.covered is True else kind.covered
        if under is not None and under > kind.count:
            raise InputError(f"{under} of {model.name} are covered, but the attack lists {kind.count}")
        filled = _with_own_stats(context, kind, model, attack)
        for index, number in enumerate(sorted(free, key=lambda number: health[number] != kind.wounds)[: kind.count]):
            covered = None if under is None else index < under
            targets.append(replace(filled, wounds=min(health[number], 99), covered=covered))
            places.append((unit.id, model.id, number))
    return replace(attack, models=tuple(targets)), places


def line_up(projection: Projection, source: table.AttackSource, target: str) -> Attack:
    context = Context(projection, entry_id(projection.order.heads), None, None)
    return _fitted(context, open_battle(context, None, target), table.read_attack(source), target)[0]


def resolved(
    context: Context,
    source: table.AttackSource,
    target: str,
    attacker: str | None,
    rolls: Sequence[int],
    seed: int | None,
    choices: Sequence[str],
    fast: bool,
) -> list[ev.Event]:
    battle = open_battle(context, None, target)
    by = line_of(context, battle, attacker).unit.id if attacker else None
    attack, places = _fitted(context, battle, table.read_attack(source), target)
    result = table.resolve(attack, rolls=rolls, seed=seed, choices=choices, fast=fast, rules=context.rules)
    unit = line_of(context, battle, target).unit.id
    events: list[ev.Event] = [ev.AttackResolved(battle.id, attack.kind, unit, by, result.rolls, result.choices)]
    for blow in result.steps:
        place = places[blow.position]
        if blow.result != "unharmed":
            save = ev.Save(blow.weapon, blow.lap, blow.need, blow.roll)
            wound = ev.WoundDealt(battle.id, by, blow.damage, *place, save=save)
            events.append(wound if blow.damage else ev.WoundSaved(battle.id, *place, save))
    return events
