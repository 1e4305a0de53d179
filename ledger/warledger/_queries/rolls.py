"""The part of the to-do list that effects make: choices, rolls that are due, models to promote, and notes for the players."""

from collections.abc import Iterator

from msgspec.structs import replace

from warledger._engine.projection import Projection
from warledger._features.rolls.places import can_be_made
from warledger._features.rolls.stores import ROLL_BOOKS, Due, OpenChoice, RollBook
from warledger._features.traits import effect_notes
from warledger._values.history import Task, TaskKind
from warledger._values.names import as_argument, command_line
from warledger._values.state import Army, Holder, State, Unit
from warledger_rules.values import name_key

# After a battle, who has lived is settled first, since the dead earn no advance.
ORDER_OF_CAUSES = {"killed": 0, "lost": 0, "destroyed": 0, "advance": 1, "effect": 1, "battle": 2}


def tasks(projection: Projection, state: State, before: int) -> list[Task]:
    world = projection.world
    books = {holder: ROLL_BOOKS.before(world, holder, before) for holder in ROLL_BOOKS.versions(world).now}
    if not books:
        return []
    armies = {army.id: army for army in state.armies}
    holders: dict[str, Holder] = {**armies, **{unit.id: unit for unit in state.units if not unit.gone}}
    gone = {unit.id: unit for unit in state.units if unit.gone}
    turns = {holder: turn for turn, holder in enumerate((*holders, *gone))}
    serving = [(book, holders[holder]) for holder, book in books.items() if holder in holders]

    def army_of(holder: Holder) -> Army:
        return armies[holder.army_id] if isinstance(holder, Unit) else holder

    def turn_of(pair: tuple[Due, Holder]) -> tuple[object, ...]:
        due, holder = pair
        anchor = projection.slot_at(due.position).key.anchor
        return anchor, turns[army_of(holder).id], ORDER_OF_CAUSES[due.cause], turns[holder.id]

    dues = [(due, holder) for book, holder in serving for due in book.due]
    # What became of those who were out of action still matters once their unit is gone. Its advances no longer do.
    for book, unit in ((book, gone[holder]) for holder, book in books.items() if holder in gone):
        dues += [
            (due, unit)
            for due in book.due
            if due.cause in ("killed", "lost", "destroyed") and can_be_made(projection, due, unit)
        ]
    dues.sort(key=turn_of)
    # Choices come first, since a roll may depend on them.
    found = [
        _choice(projection, state, choice, holder, army_of(holder))
        for book, holder in sorted(serving, key=lambda pair: (turns[army_of(pair[1]).id], turns[pair[1].id]))
        for choice in book.choices
    ]
    found += [_roll(projection, state, due, holder, army_of(holder)) for due, holder in dues]
    for book, holder in serving:
        found += _promotions(state, book, holder) if isinstance(holder, Unit) else ()
    for note in (note for note in effect_notes.still_open(projection, before) if note.holder in holders):
        holder, commands = holders[note.holder], (f'warledger accept {note.ref} --reason "WHAT WAS DONE"',)
        found.append(_task("note", holder, army_of(holder), note.ref, f"{holder.name}, {note.text}", commands))
    return found


def _task(kind: TaskKind, holder: Holder, army: Army, ref: int, text: str, commands: tuple[str, ...]) -> Task:
    name, unit = (holder.name, holder.id) if isinstance(holder, Unit) else (None, None)
    return Task(kind, name, ref, text, unit, commands=commands, army=army.name, army_id=army.id)


def _label(projection: Projection, state: State, holder: Holder) -> str:
    is_shared = isinstance(holder, Unit) and len(projection.world.ids_by_name[name_key(holder.name)]) > 1
    return state.label(holder) if isinstance(holder, Unit) and is_shared else holder.name


def _roll(projection: Projection, state: State, due: Due, holder: Holder, army: Army) -> Task:
    model = holder.model(due.model).name if due.model and isinstance(holder, Unit) else None
    of_its_cause = due.pending.occasion.battle if due.pending else due.battle
    battle = projection.name(of_its_cause) if of_its_cause else ""
    cause = {
        "killed": f"out of action at {battle}",
        "lost": f"{model} {due.number} out of action at {battle}",
        "destroyed": f"destroyed at {battle}",
        "effect": f"for {due.pending.label}{f' at {battle}' if battle else ''}" if due.pending else "",
        "advance": f"for reaching {due.exp} Exp",
        "battle": f"after {battle}",
    }[due.cause]
    if due.is_brought:
        cause = f"{f'for {model}, ' if model else ''}still due from its last campaign"
    text = f"{holder.name} rolls {due.dice or due.game.tables[due.table].dice} on {due.table}, {cause}"
    if due.pending and due.pending.label == due.table:  # It is for an amount, and has no table.
        text = f"{holder.name} rolls {due.dice} {cause}"
    which = f" --model {as_argument(model)}" if isinstance(holder, Unit) and model and len(holder.models) > 1 else ""
    table = due.table if due.table.isalnum() else as_argument(due.table)
    command = command_line("roll", _label(projection, state, holder), f"{table} DICE{which}")
    task = _task("roll", holder, army, projection.slot_at(due.position).ref, text, (command,))
    return replace(task, battle_id=due.battle, table=due.table, model=model)


def _choice(projection: Projection, state: State, choice: OpenChoice, holder: Holder, army: Army) -> Task:
    shown = choice.shown
    command = command_line("choose", _label(projection, state, holder), "NAME" if shown.kind == "name" else "PICK")
    return replace(
        _task(
            "choice", holder, army, choice.ref, f"{holder.name} can choose {shown.text}, for {shown.rank}", (command,)
        ),
        choice=shown,
    )


def _promotions(state: State, book: RollBook, troop: Unit) -> Iterator[Task]:
    for ref in book.promotions:
        text = f"One of {troop.name} becomes an individual"
        commands = (command_line("promote", state.label(troop), "--name NAME"),)
        task = _task("promotion", troop, state.army(troop.army_id), ref, text, commands)
        yield replace(task, ways_out=("promote it", f"if the army has no room, amend {ref} to roll again"))
