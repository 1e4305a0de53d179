"""The to-do list: conflicts, doubts and disputes to settle, rolls and choices to make, and survivors to see to."""

from collections.abc import Iterator
from typing import cast

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._features.battles import doubts
from warledger._features.promotions.lineage import last_model
from warledger._features.requests.status import every_request
from warledger._history import lookalikes
from warledger._history.conflicts import FIXES, identity
from warledger._queries import agreement, rolls
from warledger._values.history import Conflict, Task
from warledger._values.names import command_line
from warledger._values.state import State, Unit
from warledger_rules.values import ONE_MODEL_LEFT, listed

BETWEEN_COPIES = ("twin", "rival", "repeat")
SETTLING = (FIXES["repeat"], "undo either")


def todo(projection: Projection, state: State, before: int) -> tuple[Task, ...]:
    tasks = [_conflict_task(conflict, _battle_within_entry(projection, conflict)) for conflict in state.conflicts]
    tasks += _old_lookalikes(projection, before)
    tasks += [_doubt_task(projection, doubt) for doubt in doubts.open_doubts(projection, state)]
    tasks += agreement.tasks(projection, state, before)
    tasks += _requests(projection, before)
    tasks += _pairings_of_one_player(state)
    for unit in state.units:
        if not unit.gone and (unit.choices or unit.status == ONE_MODEL_LEFT):
            tasks += _tasks_of(projection, state, unit, before)
    return (*tasks, *rolls.tasks(projection, state, before))


def _old_lookalikes(projection: Projection, before: int) -> Iterator[Task]:
    """Those that an older release merged, and did not count as a conflict."""
    order = projection.order
    for pair in sorted(order.lookalikes, key=lambda pair: (pair.entry, pair.first.record.id)):
        if not pair.is_a_conflict and projection.has_come(pair.entry, before):
            ref, text = order.refs[pair.entry], lookalikes.in_words(pair, order.refs, order.declarations)
            text += ", and were recorded in different copies. Both count."
            yield Task("lookalike", None, ref, text, ways_out=SETTLING, commands=(f"warledger settle {ref}",))


def _requests(projection: Projection, before: int) -> Iterator[Task]:
    for request in every_request(projection):
        if request.status == "open" and projection.has_come(request.id, before):
            ref, who = request.ref, listed(request.opponents) or "an organiser"
            text = f"{request.by or 'Someone'} asks {who} for: {request.text}. Because: {request.reason}"
            ways = (f"{who} agrees to it", f"{who} declines it", f"undo {ref} to withdraw it")
            commands = (f"warledger agree {ref}", f'warledger decline {ref} --reason "REASON"')
            yield Task("request", None, ref, text, ways_out=ways, commands=commands, battle_id=request.battle_id)


def _pairings_of_one_player(state: State) -> Iterator[Task]:
    """A draw never makes one, but a handover since may have."""
    armies = {army.id: army for army in state.armies} if state.rounds else {}
    ended = {season.id for season in state.seasons if season.ended}
    for drawn in (drawn for drawn in state.rounds if drawn.season_id not in ended):
        for first, second in (map(armies.get, one.army_ids) for one in drawn.pairings if not one.reported):
            if first and second and first.player_id and first.player_id == second.player_id:
                text = (
                    f"{first.player} has both {first.name} and {second.name}, which are to meet in round {drawn.number}"
                )
                ways = (f"amend {drawn.ref} to draw the round again", "record a forfeit", "hand one of them over")
                commands = (f"warledger round pair --amend {drawn.ref}",)
                yield Task("pairing", None, drawn.ref, text, ways_out=ways, commands=commands)


def _tasks_of(projection: Projection, state: State, unit: Unit, before: int) -> Iterator[Task]:
    """Each has the ref of the entry that first gave rise to it."""
    world = projection.world
    versions = [version for version in world.units.past[unit.id] if version.position < before]
    # Looking a name up among all the units is slow, and most are the only one of theirs.
    label = unit.name if len(world.units_called(unit.name, before)) == 1 else state.label(unit)
    for choice in (choice for choice in unit.choices if choice.kind not in ("option", "name")):
        first = next(version for version in versions if choice in version.value.choices)
        text = f"{unit.name} can choose {choice.text} as {choice.rank}"
        commands = (command_line("choose", label, "PICK"),)
        ref = projection.slot_at(first.position).ref
        yield Task("choice", unit.name, ref, text, unit.id, choice=choice, commands=commands)
    if unit.status == ONE_MODEL_LEFT:
        alone = (version for version in versions if version.value.status == unit.status)
        first = next(version for version in alone if version.value.battles == unit.battles)
        model = last_model(world, unit, before)
        text = f"{unit.name} has one {model.name if model else 'model'} left, to promote or retire"
        ways = (command_line("promote", label, "--name NAME"), command_line("retire", label))
        yield Task("survivor", unit.name, projection.slot_at(first.position).ref, text, unit.id, commands=ways)


def _doubt_task(projection: Projection, doubt: doubts.Doubt) -> Task:
    """A club that records no losses has one for most battles, so each is made once."""
    then, task = projection.kept.get(doubt.battle.id, (None, None))
    if then is not doubt:
        task = _new_doubt_task(projection, doubt)
        projection.kept[doubt.battle.id] = doubt, task
    return cast("Task", task)


def _new_doubt_task(projection: Projection, doubt: doubts.Doubt) -> Task:
    battle = doubt.battle
    is_of_a_season = len(projection.order.slots_of[battle.entry]) > 1
    only_it = f" --battle {battle.id}" if is_of_a_season else ""
    ways = (
        f"amend {battle.ref} to the right wounds or losses",
        f"accept {battle.ref} with a reason",
        "if the club does not record losses, set club.no-losses",
    )
    commands = (f"warledger amend {battle.ref} FILE", f'warledger accept {battle.ref}{only_it} --reason "REASON"')
    text = f"{battle.name}: {doubt.text} ({doubts.RULE}). It still counts as reported."
    return Task("doubt", None, battle.ref, text, ways_out=ways, commands=commands, battle_id=battle.id)


def _battle_within_entry(projection: Projection, conflict: Conflict) -> str | None:
    """The id of the battle that a conflict is in, if its entry reports others too."""
    if sum(slot.begins_battle for slot in projection.order.slots_of.get(conflict.entry, ())) < 2:
        return None
    noted = (one for one in projection.world.conflicts if identity(one.conflict) == identity(conflict))
    slots = (projection.slot_at(one.position) for one in noted)
    return next((slot.lead.battle for slot in slots if isinstance(slot.lead, ev.BattleBegun)), None)


def _conflict_task(conflict: Conflict, battle: str | None) -> Task:
    """An undo would take back a whole season, so where the conflict is in one `battle` of it, that is not offered."""
    # A shell would cut "undo #41" down to a bare undo, so a ref in advice has no #.
    ways: tuple[str, ...] = (f"undo {conflict.ref}", conflict.fix, f"accept {conflict.ref} with a reason")
    commands = [f"warledger undo {conflict.ref}", f'warledger accept {conflict.ref} --reason "REASON"']
    if battle:
        ways = (f"amend that one battle of {conflict.ref}", *ways[1:])
        commands[0] = f"warledger amend {conflict.ref} FILE"
    if conflict.kind in ("twin", "repeat"):
        ways, commands = SETTLING if conflict.stands else (conflict.fix,), [f"warledger settle {conflict.ref}"]
    if conflict.kind == "overruled":
        ways, commands = ways[1:], commands[1:]
    text = f"{conflict.text} ({conflict.rule})."
    if conflict.kind not in BETWEEN_COPIES:
        text += " It still counts as played." if conflict.stands else " It has no effect for now."
    return Task(
        "conflict", conflict.unit, conflict.ref, text, conflict.unit_id, ways, None, conflict, tuple(commands), battle
    )
