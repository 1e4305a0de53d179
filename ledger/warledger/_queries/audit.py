"""All that an opponent might question."""

import datetime as dt
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple, cast

from msgspec import Struct

from warledger import events as ev
from warledger._engine import summary
from warledger._engine.projection import Projection
from warledger._features.battles import doubts
from warledger._features.promotions.lineage import ORIGINS
from warledger._features.requests.status import every_request
from warledger._features.traits import effect_notes
from warledger._file.lines import Record
from warledger._history.days import recorded_day
from warledger._history.ids import ids_in_events
from warledger._history.parts import correction_in
from warledger._history.when import when_of
from warledger._queries import search
from warledger._values.errors import InputError
from warledger._values.names import matching, name_or_id, unknown
from warledger._values.state import Battle, State
from warledger_rules import costs
from warledger_rules.values import counted

FindingKind = Literal[
    "waiver",
    "ruling",
    "opening balance",
    "correction",
    "back-dated",
    "over budget",
    "doubt",
    "conflict",
    "by hand",
    "dispute",
    "request",
]
# What no rule called for.
BY_HAND = ev.CounterGained | ev.TraitGranted | ev.TraitRevoked


class Finding(Struct, frozen=True):
    """One line of an audit. `by` and `recorded` are who recorded the entry `ref`, and on what day."""

    kind: FindingKind
    ref: int
    text: str
    by: str
    recorded: dt.date
    note: str = ""


class _Found(NamedTuple):
    """`about` has the ids of the units and armies that it concerns. It is None if it concerns them all."""

    kind: FindingKind
    entry: str
    text: str
    about: Collection[str] | None


def audit(projection: Projection, subject: str | None) -> tuple[Finding, ...]:
    order, findings = projection.order, []
    wanted = None if subject is None else _ids_of(projection, projection.state(), subject)
    for found in _everything(projection):
        if wanted is None or found.about is None or not wanted.isdisjoint(found.about):
            record = order.records[found.entry]
            findings.append(
                Finding(found.kind, order.refs[record.id], found.text, record.by, recorded_day(record), record.note)
            )
    return tuple(sorted(findings, key=lambda finding: finding.ref))


def _everything(projection: Projection) -> tuple[_Found, ...]:
    """It is kept until the next entry or day, since a site has an audit for every unit."""
    version = len(projection.records), projection.records[-1].id, projection.today()
    kept_for, kept = projection.kept.get(_everything, (None, ()))
    if kept_for == version:
        return cast("tuple[_Found, ...]", kept)
    state = projection.state()
    every = (
        *(found for record in projection.records[1:] for found in _in_entry(projection, record)),
        *(found for battle in state.battles for found in _over_budget(projection, battle)),
        *_reported_late(projection, state),
        *_doubts(projection, state),
        *_requests(projection),
        *(
            _Found("conflict", one.entry, f"{one.text} ({one.rule})", _things_of(projection, one.entry, one.unit_id))
            for one in state.conflicts
        ),
    )
    projection.kept[_everything] = version, every
    return every


def _ids_of(projection: Projection, state: State, subject: str) -> set[str]:
    """An army's audit covers its units, and a survivor's its troop."""
    if matching(state.armies, name_or_id(subject)):
        return {state.army(subject).id, *(unit.id for unit in state.roster(subject))}
    try:
        unit = state.unit(subject)
    except InputError:
        if matching(state.units, name_or_id(subject)):
            raise  # It says which units have that name.
        names = [unit.name for unit in state.units] + [army.name for army in state.armies]
        raise unknown("unit or army", name_or_id(subject), names) from None
    return {unit.id, ORIGINS.get(projection.world, unit.id) or unit.id}


def _things_of(projection: Projection, entry: str, unit: str | None) -> Collection[str]:
    return {unit} if unit else search.ids_in(projection, projection.order.records[entry])


def _in_entry(projection: Projection, record: Record) -> Iterator[_Found]:
    order, correction = projection.order, correction_in(record)
    if correction and type(correction) is not ev.ConflictAccepted:
        about = search.ids_in(projection, record) or None
        yield _Found("correction", record.id, summary.summary(projection, record), about)
    if record.id in order.corrections.undone:
        return
    if type(record.events[-1]) is ev.ConflictAccepted:
        yield from _waivers(projection, record)
    if correction:
        return
    for part in filter(None, order.parts(record)):
        first = part[0]
        if type(first) is ev.RulingMade:
            text = summary.part_summary(projection, part).removeprefix("Ruling: ")
            yield _Found("ruling", record.id, text, {event.unit for event in part if type(event) is ev.RulingMade})
        elif type(first) is ev.PointsAwarded:
            yield _Found("ruling", record.id, summary.part_summary(projection, part), {first.army})
        elif type(first) is ev.ReportDisputed or (type(first) is ev.ReportConfirmed and first.ruling):
            battle = projection.world.battles.now.get(first.battle)
            kind: FindingKind = "dispute" if type(first) is ev.ReportDisputed else "ruling"
            yield _Found(
                kind, record.id, summary.summary(projection, record), set(_armies_in(battle)) if battle else ()
            )
        elif isinstance(first, BY_HAND) or (type(first) is ev.RollMade and first.cause is None):
            yield _Found("by hand", record.id, summary.part_summary(projection, part), ids_in_events(part))
        elif projection.features.kind_of(part) == "enlistment":
            for event in part:
                if type(event) is ev.UnitEnlisted and event.opening:
                    yield _Found("opening balance", record.id, _opening(projection, event, event.opening), {event.unit})
                if isinstance(event, ev.UnitEnlisted | ev.ArmyRaised) and event.holdings:
                    holder = event.unit if isinstance(event, ev.UnitEnlisted) else event.army
                    yield _Found("opening balance", record.id, _holdings(projection, holder, event.holdings), {holder})
    placed_by = order.current_version(record.id)
    is_from_the_start = any(
        type(part[0]) is ev.RulesChanged and part[0].from_start for part in order.parts(record) if part
    )
    if placed_by.beside or is_from_the_start or (placed_by.date and placed_by.date < recorded_day(placed_by)):
        text, about = summary.summary(projection, record), ids_in_events(order.events(record)) or None
        yield _Found("back-dated", placed_by.id if when_of(placed_by) != when_of(record) else record.id, text, about)


def _requests(projection: Projection) -> Iterator[_Found]:
    for request in every_request(projection):
        outcome = "It is waiting for an answer"
        if request.answer:
            answer = projection.record(request.answer)
            reason = getattr(answer.events[0], "reason", "") if request.status == "declined" else ""
            outcome = f"{request.status.capitalize()} by {answer.by or 'someone'} in #{request.answer}"
            outcome += f": {reason}" if reason else ""
        text = f"{summary.summary(projection, projection.record(request.ref))}. {outcome}"
        yield _Found("request", request.id, text, request.about or None)


def _waivers(projection: Projection, record: Record) -> Iterator[_Found]:
    """A rule that was set aside when an entry was recorded, or a conflict that was let stand later."""
    order = projection.order
    for event in record.events:
        if not isinstance(event, ev.ConflictAccepted) or event.entry in order.corrections.undone:
            continue
        if event.rule == effect_notes.RULE:
            continue  # Nothing was set aside.
        if event.unit in projection.world.battles.now:
            continue  # An accepted doubt is listed as a doubt.
        if waived := order.records.get(event.entry):
            text = f"{summary.summary(projection, waived)}, despite {event.rule}: {event.reason}"
            yield _Found("waiver", record.id, text, _things_of(projection, event.entry, event.unit))
        else:
            yield _Found("waiver", record.id, summary.describe(projection, event), None)


def _opening(projection: Projection, event: ev.UnitEnlisted, opening: ev.Opening) -> str:
    brought = [f"{opening.exp} Exp"]
    if opening.deaths:
        brought.append(counted(opening.deaths, "death"))
    advances = (f"+{times} {stat}" for model in event.models for stat, times in model.advances.items())
    brought += [*dict.fromkeys(advances), *event.abilities]
    if opening.adjustment:
        brought.append(f"{opening.adjustment:+} points")
    return f"{projection.name(event.unit)} came with {', '.join(brought)}"


def _holdings(projection: Projection, holder: str, holdings: ev.Holdings) -> str:
    brought = [f"{value} {counter}" for counter, value in holdings.counters.items()]
    brought += [*holdings.traits, *(item.name for item in holdings.stash)]
    if holdings.misses:
        brought.append(f"{counted(holdings.misses, 'battle')} to miss")
    return f"{projection.name(holder)} came with {', '.join(brought)}"


def _over_budget(projection: Projection, battle: Battle) -> Iterator[_Found]:
    if battle.points is None:
        return
    game = projection.game(projection.world.battles.first_position(battle.id))
    for army in (army for side in battle.sides for army in side.armies):
        units = [line.unit for line in battle.units if line.unit.army_id == army.id]
        if breach := costs.over_budget(game, army.name, army.faction, sum(unit.cost for unit in units), battle.points):
            yield _Found(
                "over budget", battle.entry, f"{battle.name}: {breach.text}", {army.id, *(unit.id for unit in units)}
            )


def _reported_late(projection: Projection, state: State) -> Iterator[_Found]:
    """Battles that were recorded after one that they come before."""
    first_recorded: Battle | None = None
    for battle in reversed(state.battles):
        if first_recorded and first_recorded.ref < battle.ref:
            text = (
                f"{battle.name}, of {battle.date}, was reported after {first_recorded.name}, of {first_recorded.date}"
            )
            about = {*_armies_in(battle), *(line.unit.id for line in battle.units)}
            yield _Found("back-dated", _dated_by(projection, battle), text, about)
        else:
            first_recorded = battle


def _dated_by(projection: Projection, battle: Battle) -> str:
    """The id of the entry that gave a battle its day: its report, unless that said another day and was amended."""
    report = projection.order.records[battle.entry]
    as_reported = (battle.id, battle.date) in (
        (one.battle, one.date) for one in report.events if type(one) is ev.BattleBegun
    )
    return report.id if as_reported else projection.order.current_version(report.id).id


def _armies_in(battle: Battle) -> Iterator[str]:
    return (army.id for side in battle.sides for army in side.armies)


def _doubts(projection: Projection, state: State) -> Iterator[_Found]:
    for doubt in doubts.every_doubt(projection, state):
        battle, text = doubt.battle, f"{doubt.battle.name}: {doubt.text}"
        if ref := doubts.accepted_in(projection, doubt):
            text += f". #{ref} {summary.entry(projection, ref).summary}"
        claimants = (line.unit.id for line in battle.units if line.wounds and line.unit.army_id in doubt.armies)
        # The other side is concerned too, since the fault may be a loss that it left out.
        yield _Found("doubt", battle.entry, text, {*_armies_in(battle), *claimants})
