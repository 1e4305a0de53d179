"""The queries of a `Campaign` that take more than a line or two."""

from collections.abc import Sequence
from typing import Literal

from warledger import _clock
from warledger._campaign.ledger import Ledger
from warledger._campaign.point_in_time import PointInTime
from warledger._engine import summary
from warledger._engine.projection import Projection
from warledger._engine.world import END, SHIFT
from warledger._features.battles import sheets as report_sheets
from warledger._features.battles.lists import Muster
from warledger._features.lists import mustering
from warledger._features.purchases.offers import named_offers_for, offers_for
from warledger._history.battles import battles_in
from warledger._queries import corrected_steps, formula_trials, league_trails, search, trail
from warledger._values.errors import InputError
from warledger._values.history import Entry, Offer, Ref, Step, Working
from warledger._values.names import find, matching, name_or_id
from warledger._values.sheets import ArmySheet, Report
from warledger._values.sources import plain_data
from warledger._values.state import Army, Holder, State, Unit
from warledger_rules.compiler import game_of
from warledger_rules.values import MOST_POINTS, find_name


def find_unit(now: Projection, then: PointInTime, name: str) -> Unit:
    """A unit in the past can be asked for by the name that it had then, or has now."""
    try:
        return then.projection.unit(name, then.position)
    except InputError:
        if then.is_present:
            raise
        today = now.unit(name)
        if unit := then.projection.world.units.before(today.id, then.position):
            return unit
        raise InputError(f"{today.name} was not yet in the campaign at that point") from None


def find_army(now: Projection, then: PointInTime, name: str) -> Army:
    armies = then.state().armies
    if matching(armies, name_or_id(name)):
        return find(armies, name, "army")
    today = now.state().army(name)
    if found := matching(armies, today.id):
        return found[0]
    raise InputError(f"{today.name} was not yet in the campaign at that point")


def why(
    ledger: Ledger,
    then: PointInTime,
    name: str,
    figure: str,
    *,
    model: str | None,
    season: str | None,
    with_corrected: bool,
) -> tuple[Step, ...]:
    now, projection, position = ledger.projection, then.projection, then.position
    is_a_column = find_name(figure, projection.rules(position).league.column or ()) and trail.army_meant(
        now, name, None
    )
    if league_trails.is_league_figure(figure) or (
        is_a_column and not find_name(figure, find_army(now, then, name).figures())
    ):
        placed = find_army(now, then, name)
        return league_trails.trail(projection, projection.state(position), placed, figure, season)
    if season is not None:
        raise InputError("only league points and a place are for one season. Careers run on")
    holder: Holder
    if army := trail.army_meant(now, name, figure):
        holder = find_army(now, then, army)
        owner, figure = holder.id, trail.find_army_figure(projection.game(position), holder, figure)
        steps = trail.army_trail(projection, holder, figure, position)
    else:
        holder = find_unit(now, then, name)
        profile = holder.model(model) if model else holder.models[0]
        owner, figure = profile.id, trail.find_unit_figure(projection.game(position), holder, profile, figure)
        steps = trail.trail(projection, holder, profile, figure, position)
    if not with_corrected:
        return steps
    corrections = [
        corrected_steps.correction_of(projection, one) for one in corrected_steps.corrections_of(projection, holder)
    ]
    every = corrected_steps.with_corrected_steps(ledger.as_known, corrections, holder.id, (owner, figure), steps)
    if not then.cuts_play:
        return tuple(every)
    played = projection.order.places()
    return tuple(step for step in every if step.counts or played[step.ref] << SHIFT <= position)


def offers(
    projection: Projection, name: str, *, before: Ref | None, after: Ref | None, amends: Ref | None
) -> tuple[Offer, ...]:
    world, army = projection.world, trail.army_meant(projection, name, None)
    holder: Holder = world.armies.now[army] if army else projection.unit(name)
    if before is None and after is None and amends is None:
        to_come = projection.order.rule_changes_after_new_entry(_clock.now(), holder.id)
        game, position = game_of(projection.rules_without(to_come)), END
    else:
        from warledger._campaign.deciding import purchase_context

        context = purchase_context(projection, holder.id, before=before, after=after, amends=amends)
        game, position, holder = context.game, context.position, context.then(holder)
    named = named_offers_for(world, game, holder, position)
    if not isinstance(holder, Unit):
        return named
    faction = world.armies.now[holder.army_id].faction
    return (*offers_for(game, holder, projection.latest_catalogue(game), faction), *named)


def work_out(then: PointInTime, holder: Holder | None, formula: str, battle: str | int | None) -> Working:
    return formula_trials.work_out(
        then.projection, then.position, holder, formula, then.state().battle(battle) if battle else None
    )


def find_holder(now: Projection, then: PointInTime, name: str) -> Holder:
    army = trail.army_meant(now, name, None)
    return find_army(now, then, army) if army else find_unit(now, then, name)


def muster(state: State, army: str, units: Sequence[str] | None, points: int | None, saved: str | None) -> Muster:
    points = plain_data(points)
    if points is not None and not 0 <= points <= MOST_POINTS:
        raise InputError(f"a battle is from 0 to {MOST_POINTS:,} points, not {points}")
    names = (units,) if isinstance(units, str) else plain_data(units)
    return mustering.muster(state, army, names, points, saved)


def last_ref_seen(projection: Projection, since: Ref | None) -> int:
    """A follower that has seen nothing yet can give 0 or None."""
    return 0 if since is None or since == 0 else projection.ref(since)


def log(now: Projection, then: PointInTime, since: Ref | None) -> tuple[Entry, ...]:
    projection, seen = then.projection, last_ref_seen(now, since)
    found = [ref for ref in projection.order.refs.values() if ref > seen]
    if then.position != END and (then.cuts_play or since is None):
        played = projection.order.places()
        found = [ref for ref in found if played[ref] << SHIFT <= then.position]
    return tuple(summary.entry(projection, ref) for ref in found)


def refs(
    projection: Projection,
    order: Literal["recorded", "played"],
    *,
    unit: str | None,
    army: str | None,
    battle: str | int | None,
    kind: str | None,
    text: str | None,
    key: str | None,
) -> tuple[int, ...]:
    state = projection.state()
    found: Sequence[int] = range(1, len(projection.records) + 1)
    if order == "played":
        # Corrections share a place. There, old lines keep the order of the file, and new ones go by id.
        played, ids = projection.order.places(), [one.id if one.format > 2 else "" for one in projection.records]
        found = sorted(found, key=lambda ref: (played[ref], ids[ref - 1]))
    if key:
        found = search.with_key(projection, found, key)
    if kind:
        found = search.of_kind(projection, found, kind)
    if unit:
        found = search.mentioning(projection, found, {state.unit(unit).id})
    if army:
        found = search.mentioning(
            projection, found, {state.army(army).id, *(member.id for member in state.roster(army))}
        )
    if battle:
        found = search.mentioning(projection, found, {state.battle(battle).id})
    if text:
        found = search.containing_text(projection, found, text)
    return tuple(found)


def sheets(projection: Projection, ref: Ref) -> tuple[ArmySheet, ...] | tuple[Report, ...]:
    from warledger._features.armies.sheets import enlistment

    order, record = projection.order, projection.stating_entry(ref)
    parts = [part for part in order.parts(record) if part] or order.corrections.parts(record)
    if battles := [battle for part in parts for battle in battles_in(part)]:
        return tuple(report_sheets.report(projection, battle.begun, battle.events) for battle in battles)
    if events := [event for part in parts if projection.features.kind_of(part) == "enlistment" for event in part]:
        return enlistment(projection, projection.game(END), events)
    kind = summary.kind_of(projection, record)
    raise InputError(f"#{projection.ref(ref)} is of kind {kind}, and only battles and enlistments have sheets")
