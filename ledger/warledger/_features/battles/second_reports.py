"""Telling when a battle has been reported already."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from warledger._engine.context import Context
from warledger._history.battles import BattleEvents, battle_name, battles_in, same_battle
from warledger._history.ids import swapped
from warledger._values.errors import Problem, Refusal

RULE = "battle.duplicate"


class Earlier(NamedTuple):
    battle: BattleEvents
    label: str


def recorded_on(context: Context, date: dt.date) -> list[Earlier]:
    """A battle that has been renamed is there under both its names."""
    order, found = context.projection.order, []
    for index in reversed(range(order.through_day(date))):
        slot = order.slots[index]
        if slot.key.day < date.isoformat():
            break
        for battle in battles_in(slot.events):
            if battle.begun.battle in context.hidden:
                continue
            name = context.projection.name(battle.begun.battle)
            # An earlier action of the same batch has no ref yet.
            label = f"#{slot.ref}, {name} on {date}" if slot.ref <= context.latest_ref else f"{name} on {date}"
            found.append(Earlier(battle, label))
            if name != battle_name(battle.begun):
                found.append(Earlier(replace(battle, begun=replace(battle.begun, name=name)), label))
    return found


def check(context: Context, battle: BattleEvents, that_day: Sequence[Earlier], where: str) -> None:
    name = battle_name(battle.begun)
    has_figures = len(battle.events) > 2  # More than its opening and its result.
    for other, label in that_day:
        if _repeats(battle, other):
            problem = Problem(f"{name} looks like a second report of {label}", where, RULE, option="force")
            hint = "To correct or add to it, use amend."
            raise Refusal(*context.problems, problem, hint=hint)
        if has_figures and _same_figures(battle, other):
            context.warn(f"{name} has the same date and figures as {label}. Both count", where, RULE)


def warn_before_redoing(context: Context, entries: Sequence[str]) -> None:
    """A battle that is being brought back may have been reported again since it was undone."""
    order = context.projection.order
    parts = (part for entry in entries if entry in order.records for part in order.parts(order.records[entry]))
    for battle in (battle for part in parts for battle in battles_in(part)):
        that_day = recorded_on(context, battle.begun.date)
        for label in dict.fromkeys(other.label for other in that_day if _repeats(battle, other.battle)):
            context.warn(f"{battle_name(battle.begun)} looks like {label}. Both count", rule=RULE)


def _repeats(new: BattleEvents, old: BattleEvents) -> bool:
    """Battles with no name are the same only if their reports are, since two games in an evening are common."""
    if not same_battle(new.begun, old.begun):
        return False
    return bool(new.begun.name and old.begun.name) or _same_figures(new, old)


def _same_figures(new: BattleEvents, old: BattleEvents) -> bool:
    if len(new.events) != len(old.events):
        return False
    return set(swapped(new.events[1:], {new.begun.battle: old.begun.battle})) == set(old.events[1:])
