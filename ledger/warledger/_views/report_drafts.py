"""A battle report as far as it has been typed."""

import contextlib
import datetime as dt
import re
from collections.abc import Collection, Sequence
from typing import Any, Self, cast

from msgspec import Struct, field
from msgspec.structs import replace

from warledger import _clock, actions
from warledger._campaign.campaign import Campaign
from warledger._features.battles.lists import Muster
from warledger._features.lists.mustering import find_saved_list, muster
from warledger._history.reports import MOST_DAYS_APART
from warledger._values.errors import InputError, LedgerError
from warledger._values.history import Point, Ref
from warledger._values.sheets import Report, WoundReport
from warledger._values.state import Army, Battle, State, Unit
from warledger._views import game
from warledger_rules.compiler import game_of
from warledger_rules.mechanisms import Owner
from warledger_rules.values import find_name


class DraftLine(Struct):
    """One ticked unit. `lost` is by the model's name."""

    wounds: int = 0
    lost: dict[str, int] = {}
    ignored: int = 0


class ReportDraft(Struct, kw_only=True):
    """Get one from `fresh` or `of`, change it as the player types, and record its `action`.

    facts:   the name, date, points, board and note, as typed.
    teams:   each playing army's id, or guest's name, and its team, where 0 is a side of its own.
    lines:   each ticked unit's, by its id.
    winners: None until the result is picked, or if the score is to say, and empty for a draw.
    aimed:   the wounds that have a named target, on top of those in `lines`. They name their units by id.
    gains:   by the id of an army or a ticked unit, and then by the counter.
    amends:  the ref of the entry that it corrects.
    tallies: by the id of an army or a ticked unit, or the name of a guest, and then by the tally.
    kind:    "friendly", "forfeit", or empty for a league game.
    """

    live: bool = False
    amends: Ref | None = None
    facts: dict[str, str] = field(default_factory=lambda: dict.fromkeys(("name", "date", "points"), ""))
    teams: dict[str, int] = {}
    guests: list[str] = []
    lines: dict[str, DraftLine] = {}
    winners: list[str] | None = None
    aimed: list[WoundReport] = []
    _unticked: dict[str, DraftLine] = {}
    _old_name: str = ""
    gains: dict[str, dict[str, int]] = {}
    kind: str = ""
    tallies: dict[str, dict[str, int]] = {}
    stakes: list[str] = []

    @classmethod
    def fresh(cls, state: State, *, live: bool = False) -> Self:
        """For today, at the size of the last battle."""
        size = game_of(state.rules).budget.usual_size
        points = state.battles[-1].points if state.battles else size and size.least
        return cls(live=live, facts={"name": "", "date": _clock.today().isoformat(), "points": str(points or "")})

    @classmethod
    def of(cls, state: State, report: Report, *, amends: Ref, live: bool = False) -> Self:
        """For correcting a report that `Campaign.sheets` gave."""

        def member(name: str) -> str:
            return name if name in report.guests else state.army(name).id

        facts = {key: str(getattr(report, key) or "") for key in ("name", "date", "points", "board", "note")}
        draft = cls(live=live, amends=amends, facts=facts, _old_name=report.name)
        draft.kind = "forfeit" if report.forfeit else "friendly" if report.friendly else ""
        draft.guests, draft.winners = list(report.guests), list(map(member, report.winners))
        if draft.is_scored(state) and not (report.winners or report.draw):
            draft.winners = None
        draft.stakes, draft.tallies = (
            list(report.stakes),
            {member(name): dict(counts) for name, counts in report.tallies.items()},
        )
        draft.teams = dict.fromkeys(map(member, (*report.armies, *report.guests)), 0)
        draft.teams |= {member(name): team for team, side in enumerate(report.sides, 1) for name in side}
        for line in report.units:
            unit = state.unit(line.name)
            lost = {model.name: model.count for model in unit.models} if line.killed else line.lost
            draft.lines[unit.id] = DraftLine(line.wounds, {} if isinstance(lost, int) else dict(lost), line.ignored)
            draft.gains |= {unit.id: dict(line.gains)} if line.gains else {}
            draft.tallies |= {unit.id: dict(line.tallies)} if line.tallies else {}
        draft.gains |= {state.army(army).id: dict(gains) for army, gains in report.gains.items()}
        draft.aimed = [
            replace(one, by=state.unit(one.by).id, target=state.unit(one.target).id) for one in report.wounds
        ]
        return draft

    def is_scored(self, state: State) -> bool:
        """Whether its tallies say who won, so that nobody need be asked."""
        return bool(state.rules.league.score) and self.kind != "forfeit"

    def tallies_for(self, state: State, member: Army | Unit | str) -> dict[str, int | None]:
        """Those to ask of a unit, an army or a guest, each with its most. They include any that the draft has already."""
        if self.live or self.kind == "forfeit":
            return {}
        if isinstance(member, str):
            own: dict[str, int | None] = (
                {"score": None} if self.is_scored(state) and not self.tallies.get(member, {}).keys() - {"score"} else {}
            )
        else:
            own = game.tallies(state.rules, "unit" if isinstance(member, Unit) else "army")
        typed = self.tallies.get(member if isinstance(member, str) else member.id, ())
        return own | {name: None for name in typed if name not in own}

    def stakeable(self, state: State) -> list[str]:
        """The one-of-a-kind traits that an army in the battle has, or that nobody has."""
        elsewhere = {name for army in state.serving_armies() if army.id not in self.teams for name in army.traits}
        unique = (
            name for name, trait in state.rules.trait.items() if trait.unique and trait.of == "army" and not trait.named
        )
        return list(dict.fromkeys([*(name for name in unique if name not in elsewhere), *self.stakes]))

    def _counts(self, member: str) -> dict[str, int]:
        """A guest's 0 is kept, since its score must be given."""
        return {name: count for name, count in self.tallies.get(member, {}).items() if count or member in self.guests}

    def sides(self) -> list[list[str]]:
        """The armies and guests of each side."""
        grouped: dict[int | str, list[str]] = {}
        for member, team in self.teams.items():
            grouped.setdefault(team or member, []).append(member)
        return list(grouped.values())

    def aimed_by(self, unit: str) -> int:
        """The total of a unit's wounds that have a named target, and that were not ignored."""
        return sum(wound.count for wound in self.aimed if wound.by == unit and not wound.ignored)

    def has_won(self, member: str) -> bool:
        """Naming one army of a side makes that whole side the winner."""
        return any(member in side and not set(side).isdisjoint(self.winners or ()) for side in self.sides())

    def tick(self, unit: Unit) -> DraftLine:
        """Fields a unit, and so its army."""
        self.teams.setdefault(unit.army_id, 0)
        return self.lines.setdefault(unit.id, self._unticked.pop(unit.id, DraftLine()))

    def take_in(self, state: State, army: str, saved: str | None = None) -> None:
        """Ticks an army, with just the units of a `saved` list, or else all that are fit.

        Raises InputError for an unknown army or list.
        """
        mustered = muster(state, army, None, None, saved)
        self.teams.setdefault(state.army(army).id, 0)
        for unit in state.roster(army):
            self.untick(unit)
        for unit in mustered.units:
            self.tick(unit)
        if saved and (points := find_saved_list(state.lists, state.army(army), saved).points) is not None:
            self.facts["points"] = str(points)

    def untick(self, unit: Unit) -> None:
        """What was typed for it is kept aside, in case that was a slip."""
        if unit.id in self.lines:
            self._unticked[unit.id] = self.lines.pop(unit.id)

    def leave(self, member: str) -> None:
        """Takes an army or a guest out of the battle."""
        self.teams.pop(member, None)
        if member in self.guests:
            self.guests.remove(member)
        if self.winners and member in self.winners:
            self.winners = [winner for winner in self.winners if winner != member] or None

    def candidates(self, campaign: Campaign) -> dict[Army, list[Unit]]:
        """The units to offer: those that are serving now, or were fit on the day, as they were then.

        A ticked unit that has since been undone is dropped.
        """
        state, past = campaign.state(), self._past(campaign)
        then = {unit.id: unit for unit in campaign.state(past).units} if past else {}
        known = {unit.id for unit in state.units}
        self.lines = {unit: line for unit, line in self.lines.items() if unit in known}

        def is_offered(unit: Unit) -> bool:
            if unit.id in self.lines or (unit.id in then and then[unit.id].status == "active"):
                return True
            # A late report can field a unit that was enlisted since, but not a survivor who was still in a troop.
            was_in_a_troop = past and unit.id not in then and campaign.career(unit.id)[0].kind == "promoted"
            return not unit.gone and not was_in_a_troop

        rosters: dict[str, list[Unit]] = {}
        for unit in (then.get(unit.id, unit) for unit in state.units if is_offered(unit)):
            rosters.setdefault(unit.army_id, []).append(unit)
        serving = {army.id for one in (state, campaign.state(past) if past else state) for army in one.serving_armies()}
        return {army: rosters.get(army.id, []) for army in state.armies if army.id in serving or army.id in self.teams}

    def muster(self, campaign: Campaign, army: Army) -> Muster | None:
        """An army's ticked units against its budget, or None if one of them could not be fielded."""
        units = [unit.id for unit in campaign.state().roster(army.id) if unit.id in self.lines]
        typed = self.facts["points"].strip()
        points = int(typed) if re.fullmatch(r"[0-9]{1,5}", typed) else None
        for at in dict.fromkeys([self._past(campaign), None]):
            with contextlib.suppress(LedgerError):
                return campaign.muster(army.id, units, points=points, at=at)
        return None

    def gainable(self, state: State, holder: Army | Unit) -> list[str]:
        """The counters that a report can give an army or a unit, and then "exp". Most rules have a use for none."""
        rules = game_of(state.rules)
        owner: Owner = "army" if isinstance(holder, Army) else "unit"
        if self.live or not (rules.counters or any(rules.advances.values()) or self.gains):
            return []
        counters = list(rules.counters_of(owner))
        return list(dict.fromkeys([*counters, *self.gains.get(holder.id, ()), "exp"]))

    def _date(self) -> dt.date | None:
        from warledger._input.dates import parse_date

        with contextlib.suppress(LedgerError):  # The date may be half typed.
            return parse_date(self.facts["date"])
        return None

    def recorded_already(self, state: State) -> Battle | None:
        """The likeliest of `recorded_alike`."""
        return next(iter(self.recorded_alike(state)), None)

    def recorded_alike(self, state: State) -> list[Battle]:
        """The battles that this may be a second account of, the likeliest first: the same armies met, within three days.

        For a live battle that is opening, they are those that are still open.
        """
        date = self._date() or _clock.today()

        def is_then(battle: Battle) -> bool:
            return battle.status == "open" or (not self.live and abs((battle.date - date).days) <= MOST_DAYS_APART)

        def likelihood(battle: Battle) -> tuple[bool, bool]:
            """One that has this name comes first, and then one that has none of these units yet."""
            lacks_them = self.lines.keys().isdisjoint(line.unit.id for line in battle.units)
            return find_name(self.facts["name"], [battle.name]) is not None, lacks_them

        found = (
            one for one in reversed(state.battles) if is_then(one) and not one.forfeit and self._has_the_sides_of(one)
        )
        return sorted(found, key=likelihood, reverse=True)

    def _has_the_sides_of(self, battle: Battle) -> bool:
        """Two players may spell a guest differently, so guests count only where they are the only opponents."""
        armies = {army.id for side in battle.sides for army in side.armies}
        guests = {guest for side in battle.sides for guest in side.guests}
        return armies == self.teams.keys() - set(self.guests) and (len(armies) > 1 or guests == set(self.guests))

    def half(self, campaign: Campaign, battle: Battle, armies: Collection[str]) -> actions.Amend:
        """Adds to a battle's report what this one says of these armies, by id. It raises if the two disagree."""
        state, (report, *others) = campaign.state(), campaign.sheets(battle.ref)
        if others:
            raise InputError(f"{battle.name} was recorded along with other battles, so only a correction can add to it")
        winners = {army.id for side in battle.sides if side.won for army in side.armies}
        ours = {member for member in self.teams if member not in self.guests and self.has_won(member)}
        is_a_draw = self.winners == []
        if self.winners is not None and not self.live and (winners, battle.status == "drawn") != (ours, is_a_draw):
            raise InputError(f"the report that is there already has another result: {battle.result}")
        if (self.kind == "friendly") != battle.friendly:
            raise InputError(
                f"the report that is there already is of {'a friendly' if battle.friendly else 'a league game'}"
            )
        first, lines = ReportDraft.of(state, cast("Report", report), amends=battle.ref), []
        for army in (army for army in armies if first.gains.get(army, {}) not in ({}, self.gains.get(army, {}))):
            raise InputError(f"the report that is there already has other gains for {state.army(army).name}")
        for unit in state.units:
            theirs, line = first._line_with_gains(unit.id), self._line_with_gains(unit.id)
            if unit.army_id not in armies:
                if line and line != theirs and (theirs or line["wounds"] or line["lost"] or line["tallies"]):
                    raise InputError(f"the report that is there already has other figures for {unit.name}")
                continue
            if theirs and not line:
                raise InputError(f"{unit.name} is in the report that is there already, and not in this one")
            if line != theirs:
                lines.append(line)
        gains = {state.army(army).name: self.gains[army] for army in armies if self.gains.get(army)}
        tallies = {state.army(army).name: self._counts(army) for army in armies if self._counts(army)}
        half = {"unit": lines, "gains": gains, "tallies": tallies, "note": self.facts.get("note", "")}
        return actions.Amend(battle.entry, half, add=True)

    def _line_with_gains(self, unit: str) -> dict[str, Any] | None:
        return self._as_reported(unit) | {"gains": self.gains.get(unit, {})} if unit in self.lines else None

    def _as_reported(self, unit: str) -> dict[str, Any]:
        line = self.lines[unit]
        lost = {model: count for model, count in line.lost.items() if count}
        tallies = {} if self.live else self._counts(unit)
        return {"name": unit, "wounds": line.wounds, "ignored": line.ignored, "lost": lost, "tallies": tallies}

    def _past(self, campaign: Campaign) -> Point | None:
        """Just before the battle that is being amended, or the day of a late one. None stands for now."""
        if self.amends:
            played = campaign.refs(order="played")
            return played[played.index(campaign.entry(self.amends).ref) - 1]
        battles, date = campaign.state().battles, self._date()
        return date if battles and date and date < battles[-1].date else None

    def action(self, state: State) -> actions.Battle | actions.OpenBattle:
        """Give it to `Campaign.do`, with `amends` if the draft has that. Until the result is picked, it is a draw."""
        names = {army.id: army.name for army in state.armies}

        def named(members: Sequence[str]) -> list[str]:
            return [names.get(member, member) for member in members]

        report: dict[str, Any] = {key: value for key, value in self.facts.items() if value.strip()}
        report["armies"] = named([member for member in self.teams if member not in self.guests])
        report["guests"], report["winners"] = self.guests, named(self.winners or ())
        report["unit"] = list(map(self._as_reported, self.lines))
        report["wound"] = [wound for wound in self.aimed if wound.by in self.lines and wound.target in self.lines]
        if gains := {holder: gains for holder, gains in self.gains.items() if holder in (*self.lines, *self.teams)}:
            report["gains"] = gains
        if self.is_scored(state) and not self.live:
            report["draw"] = self.winners == []
        guests_scores = {guest: {"score": 0} for guest in self.guests if "score" in self.tallies_for(state, guest)}
        tallies = guests_scores | {member: self._counts(member) for member in self.teams if self._counts(member)}
        report |= {key: value for key, value in (("tallies", tallies), ("stakes", self.stakes)) if value}
        if any(len(side) > 1 for side in self.sides()):
            report["sides"] = list(map(named, self.sides()))
        if self.kind:
            report[self.kind] = True
        if self.live:
            return actions.OpenBattle(report)
        is_named = self._old_name and self.facts["name"]
        return actions.Battle(report, match={self._old_name: self.facts["name"]} if is_named else None)
