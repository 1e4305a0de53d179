"""A battle report as far as it has been typed. It outlives its screen, so backing out loses nothing."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import msgspec

from warledger import Report, State, Unit, WoundReport

WOUNDS = ""


@dataclass
class Draft:
    """`teams` has each playing army's id, or guest's name, and its team, where 0 is a side of its own.

    `tallies` has each ticked unit's cells: its wounds under WOUNDS, and its losses by the model's name.
    `winners` is None until the result is picked, and empty for a draw.
    `aimed` are an amended report's wounds with a named target. The grid shows their totals, and cannot change them.
    """

    live: bool = False
    amends: int | None = None
    facts: dict[str, str] = field(default_factory=dict)
    teams: dict[str, int] = field(default_factory=dict)
    guests: list[str] = field(default_factory=list)
    tallies: dict[str, dict[str, int]] = field(default_factory=dict)
    winners: list[str] | None = None
    aside: dict[str, dict[str, int]] = field(default_factory=dict)
    ignored: dict[str, int] = field(default_factory=dict)
    aimed: tuple[WoundReport, ...] = ()
    aimed_by: Counter[str] = field(default_factory=Counter)
    touched: bool = False

    def sides(self) -> list[list[str]]:
        grouped: dict[object, list[str]] = {}
        for member, team in self.teams.items():
            grouped.setdefault(team or member, []).append(member)
        return list(grouped.values())

    def side_of(self, member: str) -> list[str]:
        return next(side for side in self.sides() if member in side)

    def won(self, member: str) -> bool:
        return member in self.teams and any(ally in (self.winners or ()) for ally in self.side_of(member))

    def tick(self, unit: Unit, on: bool) -> None:
        """A unit that is unticked keeps its cells aside, in case that was a slip."""
        if on:
            self.teams.setdefault(unit.army_id, 0)
            self.tallies.setdefault(unit.id, self.aside.pop(unit.id, {}))
        elif unit.id in self.tallies:
            self.aside[unit.id] = self.tallies.pop(unit.id)

    def leave(self, member: str) -> None:
        self.teams.pop(member, None)
        if self.winners and member in self.winners:
            self.winners = [winner for winner in self.winners if winner != member] or None

    def report(self, state: State) -> dict[str, Any]:
        """The report as a file would give it."""
        names = {army.id: army.name for army in state.armies}
        units = []
        for unit, cells in self.tallies.items():
            lost = {model: count for model, count in cells.items() if model != WOUNDS and count}
            units.append(
                {"name": unit, "wounds": cells.get(WOUNDS, 0), "ignored": self.ignored.get(unit, 0), "lost": lost}
            )
        report = {
            **{key: value for key, value in self.facts.items() if value.strip()},
            "armies": [names.get(member, member) for member in self.teams if member not in self.guests],
            "guests": self.guests,
            "winners": [names.get(member, member) for member in self.winners or ()],
            "unit": units,
            "wound": msgspec.to_builtins(self.aimed),
        }
        if any(len(side) > 1 for side in self.sides()):
            report["sides"] = [[names.get(member, member) for member in side] for side in self.sides()]
        return report


def fresh(state: State, *, live: bool) -> Draft:
    """Today, at the size of the last battle."""
    size = state.rules.club.battle_size
    points = state.battles[-1].points if state.battles else size and size.least
    return Draft(live, facts={"name": "", "date": dt.date.today().isoformat(), "points": str(points or "")})


def from_report(state: State, ref: int, report: Report, *, live: bool) -> Draft:
    def member(name: str) -> str:
        return name if name in report.guests else state.army(name).id

    facts = {key: str(getattr(report, key) or "") for key in ("name", "date", "points", "board", "note")}
    draft = Draft(
        live, ref, facts, guests=list(report.guests), winners=[*map(member, report.winners)], aimed=report.wounds
    )
    draft.teams = dict.fromkeys(map(member, (*report.armies, *report.guests)), 0)
    draft.teams |= {member(name): team for team, side in enumerate(report.sides, 1) for name in side}
    for wound in report.wounds:
        draft.aimed_by[state.unit(wound.by).id] += 0 if wound.ignored else wound.count
    for line in report.units:
        unit = state.unit(line.name)
        lost = {model.name: model.count for model in unit.models} if line.killed else line.lost
        draft.tallies[unit.id] = {WOUNDS: line.wounds, **({} if isinstance(lost, int) else lost)}
        draft.ignored[unit.id] = line.ignored
    return draft
