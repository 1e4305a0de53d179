"""A battle report, or the opening of a live battle, as events."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev
from warledger._engine.context import Context, which_model
from warledger._engine.world import SHIFT
from warledger._features.adjustments.decide import find_counter, holders_of
from warledger._features.battles import report_tallies, second_reports, sides
from warledger._features.lists import in_reports as saved_lists
from warledger._features.traits.decide import typed_trait
from warledger._history.battles import BattleEvents
from warledger._history.ids import new_id
from warledger._history.parts import Events
from warledger._values.errors import InputError
from warledger._values.sheets import Report, UnitReport, WoundReport
from warledger._values.state import Unit
from warledger_rules import counters, traits
from warledger_rules.values import listed

EARLIEST_YEAR, LATEST_YEAR = 1970, 2200


def battles(context: Context, reports: Sequence[Report], *, force: bool, live: bool = False) -> list[ev.Event]:
    events: list[ev.Event] = []
    checker = second_reports.Checker(context)
    for done, report in enumerate(reports):
        context.advance(done, len(reports))
        if (number := next(context.reports_read)) in context.reports_left_out:
            continue
        with context.at(report.where):
            battle = _battle(context, report, live=live)
            if not force:
                checker.check(battle, number, report.where)
            events += battle.events
    return events


def _battle(context: Context, report: Report, *, live: bool) -> BattleEvents:
    battle, units = new_id(), dict[str, Unit]()
    deeds: list[ev.Event] = []
    position = (
        context.position
        if context.amending
        else context.projection.order.through_day(report.date or _clock.today()) << SHIFT
    )
    if report.lists:
        report = saved_lists.expand_saved_lists(context, report, position)
    for line in report.units:
        with context.at(line.where):
            unit = _unit_at(context, context.unit(line.name), position)
            if unit.id in units:
                raise InputError(f"{unit.name} is in the report twice")
            units[unit.id] = unit
            context.places[unit.id] = line.where
            deeds += _wounds_and_losses(context, battle, unit, line)
            deeds += report_tallies.of_a_unit(context, battle, unit, line.tallies)
    for wound in report.wounds:
        with context.at(wound.where):
            deeds.append(_wound(context, battle, units, wound))
    teams = sides.teams(context, report, [unit.army_id for unit in units.values()])
    if not teams and not context.problems:
        raise InputError("the report names no unit and no army")
    deeds += report_tallies.of_the_sides(context, battle, teams, units, report)
    date = _date(context, report, live=live)
    if report.forfeit and (units or live or report.friendly or len(teams) < 2):
        raise InputError("a forfeit is a league game that was never played: it has two sides or more, and no units")
    begun = ev.BattleBegun(
        battle,
        date,
        teams,
        report.name,
        report.points,
        report.board,
        report.note,
        live,
        report.friendly,
        report.forfeit,
        _stakes(context, report.stakes),
    )
    opening: Events = (begun, *(ev.UnitFielded(battle, unit) for unit in units))
    if live:
        if deeds or report.winners or report.draw or report.gains or any(line.gains for line in report.units):
            raise InputError("a battle that is just opening has no wounds, losses, tallies, gains or winners yet")
        return BattleEvents(begun, opening)
    ending: ev.Event = ev.BattleDrawn(battle)
    # A unit that was not found has been reported. Its army would only seem not to have played.
    if len(units) == len(report.units):
        with context.at(report.where):
            ending = sides.result(context, battle, teams, report.winners, has_teams=bool(report.sides))
            game = context.projection.game(position)
            ending = sides.left_to_the_score(game, ending, is_a_draw=report.draw, is_a_forfeit=report.forfeit)
    return BattleEvents(begun, (*opening, *deeds, ending, *_gains(context, begun, report, units)))


def _stakes(context: Context, typed: Sequence[str]) -> tuple[str, ...]:
    found = []
    for trait, own_name in (typed_trait(context.game, name) for name in typed):
        if context.game.traits[trait].of != "army":
            raise InputError(f"{trait} is a unit's trait, and only an army's can be at stake")
        found.append(traits.held_as(trait, own_name))
    return tuple(found)


def _unit_at(context: Context, unit: Unit, position: int) -> Unit:
    """With the army and the models that it had for a battle in the past, and with the names that it has now."""
    then = context.world.units.before(unit.id, position)
    if then is None or then is unit:
        return unit
    names = {model.id: model.name for model in unit.models}
    models = tuple(replace(model, name=names.get(model.id, model.name)) for model in then.models)
    return replace(unit, army_id=then.army_id, kind=then.kind, models=models)


def _gains(context: Context, begun: ev.BattleBegun, report: Report, units: Mapping[str, Unit]) -> list[ev.Event]:
    """Each holder's of each counter are added up, so that two ways of writing them are one report."""
    totals: Counter[tuple[str, str]] = Counter()
    played = {*units, *(army for team in begun.sides for army in team.armies)}
    given = [(line.name, line.gains, line.where) for line in report.units]
    given += [
        (name, gains, ", ".join(filter(None, (report.where, f"gains.{name}")))) for name, gains in report.gains.items()
    ]
    for name, gains, where in given if len(units) == len(report.units) else ():
        for typed, amount in gains.items():
            with context.at(where):
                counter = find_counter(context.game, typed)
                for holder in holders_of(context, name, counters.owner(context.game, counter), units):
                    if holder.id not in played:
                        raise InputError(f"{holder.name} was not in this battle")
                    totals[holder.id, counter] += amount
    return [ev.CounterGained(*key, amount, battle=begun.battle) for key, amount in totals.items() if amount]


def _date(context: Context, report: Report, *, live: bool) -> dt.date:
    today = _clock.today()
    date = report.date or today
    if report.date is None and not live and not context.problems:
        context.warn(f"it has no date, so it was given today's, {date}", report.where)
    if not EARLIEST_YEAR <= date.year <= LATEST_YEAR:
        context.fail(f"{date} is not a likely date for a battle", report.where)
    elif date > today + dt.timedelta(days=1):
        context.warn(f"{date} is in the future, and whatever is recorded next will follow it", report.where)
    return date


def _wounds_and_losses(context: Context, battle: str, unit: Unit, line: UnitReport) -> list[ev.Event]:
    events: list[ev.Event] = []
    if line.wounds:
        events.append(ev.WoundDealt(battle, unit.id, line.wounds))
    if line.ignored:
        events.append(ev.WoundDealt(battle, unit.id, line.ignored, ignored=True))
    lost = _losses(context, unit, line)
    if unit.kind != "troop" and sum(lost.values()) == 1:
        return [*events, ev.UnitDied(battle, unit.id)]
    return [*events, *(ev.ModelLost(battle, unit.id, model, count) for model, count in lost.items() if count)]


def _losses(context: Context, unit: Unit, line: UnitReport) -> Mapping[str, int]:
    """How many of each kind of model died, by its id."""
    lost: Counter[str] = Counter()
    for name, count in _losses_by_name(unit, line).items():
        with context.at(line.where):
            lost[which_model(unit, name).id] += count
    if not line.killed:
        return lost
    if unit.kind == "troop" and lost and dict(lost) != {model.id: model.count for model in unit.models}:
        raise InputError(f"{unit.name} is marked killed, which means every model, but lost says otherwise")
    return {model.id: max(model.count, lost[model.id]) for model in unit.models}


def _losses_by_name(unit: Unit, line: UnitReport) -> Mapping[str, int]:
    """A bare number names no kind of model, which will do if there is only one."""
    if isinstance(line.lost, Mapping):
        return line.lost
    if not line.lost:
        return {}
    if unit.kind == "troop" and line.killed:
        if line.lost != sum(model.count for model in unit.models):
            raise InputError(f"{unit.name} is a troop. Use lost if some of it died, or killed = true if all of it did")
        return {}
    if unit.kind == "troop" and len(unit.models) > 1:
        first, kinds = unit.models[0].name, listed(model.name for model in unit.models)
        example = f"{{ {first} = {line.lost} }}, or {first} {line.lost} in a spreadsheet"
        raise InputError(f"which model of {unit.name} was lost: {kinds}? Write it as {example}")
    return {"": line.lost}


def _wound(context: Context, battle: str, units: Mapping[str, Unit], wound: WoundReport) -> ev.WoundDealt:
    by, target = context.unit(wound.by), context.unit(wound.target)
    for unit in (by, target):
        if unit.id not in units:
            raise InputError(f"{unit.name} is not one of the report's units")
    model = target.model(wound.model).id if wound.model else None
    return ev.WoundDealt(battle, by.id, wound.count, target.id, model, ignored=wound.ignored)
