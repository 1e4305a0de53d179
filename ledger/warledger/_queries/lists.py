"""The to-do list, and an army's list against its budget."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from warledger import events as ev
from warledger._engine.battles import UNFIT
from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.history import Conflict, Task
from warledger._values.names import quoted
from warledger._values.state import Army, Battle, State, Unit, find_unit
from warledger_rules import costs, experience, gear
from warledger_rules.factions import near_factions
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, counted, listed


class Muster(Struct, frozen=True):
    """A list for one army. `budget` is None unless the battle's points were given."""

    army: str
    units: tuple[Unit, ...]
    cost: int
    budget: int | None
    warnings: tuple[str, ...]
    over_budget: bool


def todo(projection: Projection, state: State, before: int) -> tuple[Task, ...]:
    tasks = [conflict_task(conflict) for conflict in state.conflicts]
    for unit in state.units:
        if unit.gone or not (unit.choices or unit.status == "lone survivor"):
            continue
        versions = [(position, then) for position, then, _ in projection.world.units.past[unit.id] if position < before]
        # Looking a name up among all the units is slow, and most are the only one of theirs.
        is_unique = len(projection.world.units_called(unit.name, before)) == 1
        label = unit.name if is_unique else state.label(unit)
        for choice in unit.choices:
            since = next(position for position, then in versions if choice in then.choices)
            text = f"{unit.name} can choose {choice.text} as {choice.rank}"
            ref, commands = projection.order.slots[since >> SHIFT].ref, (_command("choose", label, "PICK"),)
            tasks.append(Task("choice", unit.name, ref, text, unit.id, choice=choice, commands=commands))
        if unit.status == "lone survivor":
            since = next(p for p, then in versions if then.status == unit.status and then.battles == unit.battles)
            books = projection.world.bookkeeping.before(unit.id, before)
            model = next((model.name for model in unit.models if books and model.id == books.survivor), "model")
            text = f"{unit.name} has one {model} left, to promote or retire"
            ways = _command("promote", label, "--name NAME"), _command("retire", label)
            ref = projection.order.slots[since >> SHIFT].ref
            tasks.append(Task("survivor", unit.name, ref, text, unit.id, commands=ways))
    return tuple(tasks)


def _command(verb: str, unit: str, rest: str = "") -> str:
    """A name that opens with a dash would be taken for a flag, and a space before it changes nothing else."""
    argument = quoted(f" {unit}" if unit.startswith("-") else unit)
    return f"warledger {verb} {argument} {rest}".rstrip()


def conflict_task(conflict: Conflict) -> Task:
    effect = "It still counts as played." if conflict.stands else "It has no effect for now."
    # A shell would cut "undo #41" down to a bare undo, so a ref in advice has no #.
    ways = (f"undo {conflict.ref}", conflict.fix, f"accept {conflict.ref} with a reason")
    commands = [f"warledger undo {conflict.ref}", f'warledger accept {conflict.ref} --reason "REASON"']
    if conflict.kind == "twin":
        commands.append(f'warledger accept {conflict.ref} --distinct --reason "REASON"')
    text = f"{conflict.text} ({conflict.rule})."
    if conflict.kind not in ("twin", "rival", "repeat"):
        text += f" {effect}"
    return Task("conflict", conflict.unit, conflict.ref, text, conflict.unit_id, ways, None, conflict, tuple(commands))


def units_of(state: State, armies: Sequence[str]) -> Sequence[Unit]:
    """The units of these armies, or of all if none is named."""
    return [unit for army in armies for unit in state.roster(army)] if armies else state.roster()


def list_notes(rules: RuleSet, army: Army, units: Sequence[Unit], points: int | None) -> Iterator[Breach | None]:
    if points is not None:
        yield costs.over_budget(rules, army.name, army.faction, sum(unit.cost for unit in units), points)
    yield gear.over_pool(rules, army.name, ((unit.kind, unit.veteran, len(unit.equipment)) for unit in units))
    yield from (Breach("troop.rank", f"{unit.name} has a rank choice still to make") for unit in units if unit.choices)


def _worded(notes: Iterable[Breach | None]) -> tuple[str, ...]:
    return tuple(str(Problem(note.text, rule=note.rule)) for note in notes if note)


def _unlikely_wounds(rules: RuleSet, battle: Battle, aimed: Sequence[ev.WoundDealt]) -> Iterator[Breach]:
    """Figures that cannot all be true of the lists as given. A list may be partial, so these only warn."""

    def wounds_of(unit: Unit) -> int:
        return sum(model.count * experience.full_wounds(rules, model.stats) for model in unit.models)

    for index, side in enumerate(battle.sides):
        rivals = [other for other in battle.sides if other is not side]
        enemy = [line.unit for line in battle.units if line.side != index]
        all_listed = {army.id for other in rivals for army in other.armies} == {unit.army_id for unit in enemy}
        dealt, there = sum(line.wounds for line in battle.units if line.side == index), sum(map(wounds_of, enemy))
        if enemy and all_listed and dealt > there and not any(other.guests for other in rivals):
            text = f"{listed(side.names, 'and')} inflicted {dealt} wounds, but the enemy's units had {there} in all"
            yield Breach("exp.wound", text)
    for line in battle.units if aimed else ():
        unit, lost = line.unit, sum(line.lost.values())
        taken = sum(wound.count for wound in aimed if wound.target == unit.id)
        alive = sum(model.count for model in unit.models) - lost
        if alive and alive > wounds_of(unit) - taken:
            text = (
                f"{unit.name} took {counted(taken, 'wound')}, which is more than its losses allow. Give lost or killed"
            )
            yield Breach("battle.losses", text)


def battle_warnings(rules: RuleSet, battle: Battle, aimed: Sequence[ev.WoundDealt]) -> tuple[str, ...]:
    """`aimed` are the report's wounds that have a target and were not ignored."""
    notes = [costs.unusual_size(rules, battle.points)] if battle.points is not None else []
    for army in (army for side in battle.sides for army in side.armies):
        notes += list_notes(
            rules, army, [line.unit for line in battle.units if line.unit.army_id == army.id], battle.points
        )
    return _worded([*notes, *_unlikely_wounds(rules, battle, aimed)])


def muster(state: State, army_name: str, names: Sequence[str] | None, points: int | None) -> Muster:
    army = state.army(army_name)
    roster = state.roster(army.id)
    units = (
        [unit for unit in roster if unit.status == "active"] if names is None else [find_unit(roster, n) for n in names]
    )
    if len({unit.id for unit in units}) < len(units):
        raise InputError("a unit is named twice")
    if unfit := [(unit, *UNFIT[unit.status]) for unit in units if unit.status != "active"]:
        raise Refusal(*(Problem(f"{unit.name} cannot be fielded: {cause}", rule=rule) for unit, rule, cause in unfit))
    notes = [
        *list_notes(state.rules, army, units, points),
        *(note for note in near_factions(state.rules, army.faction) if note.rule == "club.handicap"),
        (points is not None and costs.unusual_size(state.rules, points)) or None,
    ]
    for unit in roster if names is None else ():
        if not unit.gone and unit.status != "active":
            notes.append(Breach(UNFIT[unit.status][0], f"{unit.name} is left out: {UNFIT[unit.status][1]}"))
    budget = None if points is None else costs.budget(state.rules, army.faction, points)
    cost = sum(unit.cost for unit in units)
    over = points is not None and costs.over_budget(state.rules, army.name, army.faction, cost, points) is not None
    return Muster(army.name, tuple(units), cost, budget, _worded(notes), over)
