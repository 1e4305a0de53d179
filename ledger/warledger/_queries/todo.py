"""The to-do list: conflicts to settle, choices to make and survivors to see to."""

from collections.abc import Iterator

from warledger._engine.projection import Projection
from warledger._values.history import Conflict, Task
from warledger._values.names import quoted
from warledger._values.state import State, Unit

BETWEEN_COPIES = ("twin", "rival", "repeat")


def todo(projection: Projection, state: State, before: int) -> tuple[Task, ...]:
    tasks = [conflict_task(conflict) for conflict in state.conflicts]
    for unit in state.units:
        if not unit.gone and (unit.choices or unit.status == "lone survivor"):
            tasks += _tasks_of(projection, state, unit, before)
    return tuple(tasks)


def _tasks_of(projection: Projection, state: State, unit: Unit, before: int) -> Iterator[Task]:
    """Each has the ref of the entry that first gave rise to it."""
    world = projection.world
    versions = [version for version in world.units.past[unit.id] if version.position < before]
    # Looking a name up among all the units is slow, and most are the only one of theirs.
    label = unit.name if len(world.units_called(unit.name, before)) == 1 else state.label(unit)
    for choice in unit.choices:
        first = next(version for version in versions if choice in version.value.choices)
        text = f"{unit.name} can choose {choice.text} as {choice.rank}"
        commands = (_command("choose", label, "PICK"),)
        ref = projection.slot_at(first.position).ref
        yield Task("choice", unit.name, ref, text, unit.id, choice=choice, commands=commands)
    if unit.status == "lone survivor":
        alone = (version for version in versions if version.value.status == unit.status)
        first = next(version for version in alone if version.value.battles == unit.battles)
        survivor = world.bookkeeping_before(unit.id, before).survivor
        model = next((model.name for model in unit.models if model.id == survivor), "model")
        text = f"{unit.name} has one {model} left, to promote or retire"
        ways = (_command("promote", label, "--name NAME"), _command("retire", label))
        yield Task("survivor", unit.name, projection.slot_at(first.position).ref, text, unit.id, commands=ways)


def _command(verb: str, unit: str, rest: str = "") -> str:
    """A name that opens with a dash would be taken for a flag, and a space before it changes nothing else."""
    argument = quoted(f" {unit}" if unit.startswith("-") else unit)
    return f"warledger {verb} {argument} {rest}".rstrip()


def conflict_task(conflict: Conflict) -> Task:
    # A shell would cut "undo #41" down to a bare undo, so a ref in advice has no #.
    ways = (f"undo {conflict.ref}", conflict.fix, f"accept {conflict.ref} with a reason")
    commands = [f"warledger undo {conflict.ref}", f'warledger accept {conflict.ref} --reason "REASON"']
    if conflict.kind == "twin":
        commands.append(f'warledger accept {conflict.ref} --distinct --reason "REASON"')
    text = f"{conflict.text} ({conflict.rule})."
    if conflict.kind not in BETWEEN_COPIES:
        text += " It still counts as played." if conflict.stands else " It has no effect for now."
    return Task("conflict", conflict.unit, conflict.ref, text, conflict.unit_id, ways, None, conflict, tuple(commands))
