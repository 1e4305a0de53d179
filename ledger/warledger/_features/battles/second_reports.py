"""Telling when a battle has been reported already."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.context import Context
from warledger._history.battles import BattleEvents, battle_name, battles_in, members, same_battle
from warledger._history.ids import swapped
from warledger._values.errors import Problem, Refusal
from warledger_rules.values import name_key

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


class Day:
    """The battles of one day, by what another could have in common with them."""

    def __init__(self, battles: Iterable[Earlier]) -> None:
        self._by_name: dict[str, list[Earlier]] = {}
        self._by_report: dict[object, list[Earlier]] = {}
        self._by_figures: dict[object, Earlier] = {}
        for battle in battles:
            self.add(battle)

    def add(self, earlier: Earlier) -> None:
        begun, figures = earlier.battle.begun, _figures(earlier.battle)
        if begun.name:
            self._by_name.setdefault(name_key(begun.name), []).append(earlier)
        self._by_report.setdefault((_players(begun), figures, bool(begun.name)), []).append(earlier)
        self._by_figures.setdefault(figures, earlier)

    def repeated_by(self, new: BattleEvents) -> list[Earlier]:
        """Battles with no name are the same only if their reports are, since two games in an evening are common."""
        players, figures = _players(new.begun), _figures(new)
        unnamed = self._by_report.get((players, figures, False), [])
        if not new.begun.name:
            return unnamed + self._by_report.get((players, figures, True), [])
        namesakes = self._by_name.get(name_key(new.begun.name), ())
        return [other for other in namesakes if same_battle(new.begun, other.battle.begun)] + unnamed

    def check(self, context: Context, battle: BattleEvents, where: str) -> None:
        name = battle_name(battle.begun)
        for _other, label in self.repeated_by(battle):
            problem = Problem(f"{name} looks like a second report of {label}", where, RULE, option="force")
            raise Refusal(*context.problems, problem, hint="To correct or add to it, use amend.")
        has_figures = len(battle.events) > 2  # More than its opening and its result.
        if has_figures and (other := self._by_figures.get(_figures(battle))):
            context.warn(f"{name} has the same date and figures as {other.label}. Both count", where, RULE)


def warn_before_redoing(context: Context, entries: Sequence[str]) -> None:
    """A battle that is being brought back may have been reported again since it was undone."""
    order = context.projection.order
    parts = (part for entry in entries if entry in order.records for part in order.parts(order.records[entry]))
    for battle in (battle for part in parts for battle in battles_in(part)):
        that_day = Day(recorded_on(context, battle.begun.date))
        for label in dict.fromkeys(other.label for other in that_day.repeated_by(battle)):
            context.warn(f"{battle_name(battle.begun)} looks like {label}. Both count", rule=RULE)


def _players(begun: ev.BattleBegun) -> frozenset[str]:
    return frozenset(member for team in begun.sides for member in members(team))


def _figures(battle: BattleEvents) -> object:
    return len(battle.events), frozenset(swapped(battle.events[1:], {battle.begun.battle: ""}))
