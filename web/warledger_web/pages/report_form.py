"""The way between a battle report's form and the library's draft of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl

from warledger import Army, InputError, Problem, State, Unit, views
from warledger.views import ReportDraft
from warledger_web.submissions import Submission

FACTS = ("name", "date", "points", "note")
DRAW = "draw"
Rosters = Mapping[Army, Sequence[Unit]]


class GainField(NamedTuple):
    field: str
    counter: str


def gains(draft: ReportDraft, state: State, holder: Army | Unit) -> list[GainField]:
    """An army's Exp is left out, since each of its units has a field of its own."""
    counters = [name for name in draft.gainable(state, holder) if name != "exp" or isinstance(holder, Unit)]
    return [GainField(f"gain-{holder.id}-{name}", name) for name in counters]


class TallyField(NamedTuple):
    field: str
    tally: str
    most: int | None


def tallies(draft: ReportDraft, state: State, member: Army | Unit | str) -> list[TallyField]:
    key = f"guest{draft.guests.index(member)}" if isinstance(member, str) else member.id
    return [TallyField(f"tally-{key}-{name}", name, most) for name, most in draft.tallies_for(state, member).items()]


def _key(member: Army | Unit | str) -> str:
    return member if isinstance(member, str) else member.id


def lost_field(unit: Unit, model: str) -> str:
    """One who was promoted from a troop has the id of the model that it was, so that alone would not do."""
    return f"lost-{unit.id}-{model}"


def stake_field(stake: str) -> str:
    return f"stake-{stake}"


def _holders(rosters: Rosters) -> Iterator[Army | Unit]:
    for army, units in rosters.items():
        yield army
        yield from units


def _models(state: State, unit: Unit) -> dict[str, str]:
    """The kinds of model that a unit had on the day, by their ids, with the names that they have now."""
    today = {model.id: model.name for model in state.unit(unit.id).models}
    return {model.id: today.get(model.id, model.name) for model in unit.models}


def as_form(draft: ReportDraft, state: State, rosters: Rosters) -> Submission:
    fields = [(fact, draft.facts.get(fact, "")) for fact in FACTS]
    fields.append(("friendly", "yes" if draft.kind == "friendly" else ""))
    if draft.winners is not None:
        fields.append(("winner", next((side[0] for side in draft.sides() if draft.has_won(side[0])), DRAW)))
    fields += [(stake_field(stake), "yes") for stake in draft.stakes]
    for member in (*_holders(rosters), *draft.guests):
        counts = draft.tallies.get(_key(member), {})
        fields += [(one.field, str(counts.get(one.tally, 0))) for one in tallies(draft, state, member)]
    for holder in _holders(rosters):
        given = draft.gains.get(holder.id, {})
        fields += [(gain.field, str(given.get(gain.counter, ""))) for gain in gains(draft, state, holder)]
        if isinstance(holder, Unit) and (line := draft.lines.get(holder.id)):
            fields += [("unit", holder.id), (f"wounds-{holder.id}", str(line.wounds))]
            fields += [
                (lost_field(holder, key), str(line.lost.get(name, 0))) for key, name in _models(state, holder).items()
            ]
    return Submission(fields)


def merge_with_current(form: Submission, now: Submission) -> Submission:
    """A correction carries what the report `was` when it was opened. Whatever it left alone follows the report as it is `now`.

    So it never takes back what someone else has corrected meanwhile.
    """
    if not form["was"]:
        return form
    was = Submission(parse_qsl(form["was"]))
    ticked, were_ticked = set(form.every("unit")), set(was.every("unit"))
    units = (set(now.every("unit")) | (ticked - were_ticked)) - (were_ticked - ticked)
    names = {name for name, _ in (*form.fields, *now.fields)} - {"unit"}
    if "date" not in form:
        names -= {*FACTS, "winner", "friendly"}
    fields = [(name, now[name] if (form[name] or "0") == (was[name] or "0") else form[name]) for name in names]
    return Submission([*fields, *(("unit", unit) for unit in units)])


def read(form: Submission, draft: ReportDraft, state: State, rosters: Rosters) -> None:
    """Changes only what the form has fields for, so that the rest of a report that is being corrected stays."""
    if "date" in form:
        draft.facts |= {fact: form[fact] for fact in FACTS if fact in form}
        draft.kind = "friendly" if form["friendly"] else "forfeit" if draft.kind == "forfeit" else ""
        draft.stakes = [stake for stake in draft.stakeable(state) if form[stake_field(stake)]]
        for guest in draft.guests:
            draft.tallies[guest] = {one.tally: form.count(one.field) or 0 for one in tallies(draft, state, guest)}
        if draft.is_scored(state):
            draft.winners = None
        elif not draft.live:
            winner = form.needed("winner", "say who won")
            if winner == DRAW or not draft.has_won(winner):
                draft.winners = [] if winner == DRAW else [winner]
    today = {unit.id: unit for unit in state.units}
    if gone := set(form.every("unit")) - {holder.id for holder in _holders(rosters)}:
        names = ", ".join(today[unit].name if unit in today else "a unit that has been undone" for unit in sorted(gone))
        raise InputError(f"{names} can no longer be fielded. Check the report, and send it again")
    for holder in _holders(rosters):
        if isinstance(holder, Unit) and holder.id not in form.every("unit"):
            draft.untick(holder)
            continue
        if isinstance(holder, Unit):
            line = draft.tick(holder)
            line.wounds = form.count(f"wounds-{holder.id}") or 0
            line.lost = {name: form.count(lost_field(holder, key)) or 0 for key, name in _models(state, holder).items()}
        draft.tallies[holder.id] = {one.tally: form.count(one.field) or 0 for one in tallies(draft, state, holder)}
        typed = {gain.counter: form.whole(gain.field) for gain in gains(draft, state, holder)}
        draft.gains[holder.id] = {counter: amount for counter, amount in typed.items() if amount}
    draft.gains = {holder: given for holder, given in draft.gains.items() if given}


def with_a_list(form: Submission, state: State, army: Army, saved: str) -> Submission:
    """The form with an army's ticks as a saved list has them, or "all" or "none". Whatever else was typed stays."""
    draft = ReportDraft.fresh(state)
    draft.facts["points"] = form["points"]
    if saved != "none":
        draft.take_in(state, army.id, None if saved == "all" else saved.removeprefix("list "))
    own = {unit.id for unit in state.roster(army.id)}
    kept = [(name, value) for name, value in form.fields if not (name == "unit" and value in own)]
    return Submission([*kept, *(("unit", unit) for unit in draft.lines), ("points", draft.facts["points"])])


def field_at_fault(form: Submission, state: State, problem: Problem) -> str:
    """A unit's line if the problem names a ticked unit, or else one of the facts."""
    ticked = [unit for unit in state.units if unit.id in form.every("unit")]
    if unit := views.unit_at_fault(problem, ticked):
        return f"unit-{unit.id}"
    return views.field_at_fault(problem, {fact: form[fact] for fact in (*FACTS, "winner")}) or ""
