"""The way back: a battle's events as the report that would record it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._values.sheets import Report, UnitReport, WoundReport


def report(projection: Projection, begun: ev.BattleBegun, events: Sequence[ev.Event]) -> Report:
    name, label = projection.name, projection.label
    lines = {event.unit: UnitReport(label(event.unit)) for event in events if isinstance(event, ev.UnitFielded)}
    wounds, winners, gains = [], ev.Team(), dict[str, dict[str, int]]()
    tallies = dict[str, dict[str, int]]()
    for event in events:
        if isinstance(event, ev.BattleWon):
            winners = event.winners
        elif isinstance(event, ev.TallyRecorded) and (line := lines.get(event.holder or "")):
            count = line.tallies.get(event.tally, 0) + event.count
            lines[event.holder or ""] = replace(line, tallies={**line.tallies, event.tally: count})
        elif isinstance(event, ev.TallyRecorded):
            counts = tallies.setdefault(event.guest or name(event.holder), {})
            counts[event.tally] = counts.get(event.tally, 0) + event.count
        elif isinstance(event, ev.CounterGained) and (line := lines.get(event.holder)):
            lines[event.holder] = replace(line, gains={**line.gains, event.counter: event.amount})
        elif isinstance(event, ev.CounterGained):
            gains.setdefault(name(event.holder), {})[event.counter] = event.amount
        elif isinstance(event, ev.WoundDealt) and event.unit and event.target:
            model = name(event.model) if event.model else ""
            wounds.append(WoundReport(label(event.unit), label(event.target), event.count, model, event.ignored))
        elif isinstance(event, ev.WoundDealt | ev.ModelLost | ev.UnitDied) and event.unit and event.unit in lines:
            lines[event.unit] = _updated_line(projection, lines[event.unit], event)
    is_scored = any(rules.league.score for rules in projection.world.every_rule_set())
    teams = [(*map(name, team.armies), *team.guests) for team in begun.sides]
    return Report(
        name=begun.name,
        date=begun.date,
        points=begun.points,
        winners=(*map(name, winners.armies), *winners.guests),
        armies=tuple(name(army) for team in begun.sides for army in team.armies),
        guests=tuple(guest for team in begun.sides for guest in team.guests),
        sides=tuple(teams) if any(len(team) > 1 for team in teams) else (),
        board=begun.board,
        note=begun.note,
        units=tuple(lines.values()),
        wounds=tuple(wounds),
        gains=gains,
        friendly=begun.friendly,
        forfeit=begun.forfeit,
        tallies=tallies,
        stakes=begun.stakes,
        draw=is_scored and not begun.forfeit and any(type(event) is ev.BattleDrawn for event in events),
    )


def _updated_line(
    projection: Projection, line: UnitReport, event: ev.WoundDealt | ev.ModelLost | ev.UnitDied
) -> UnitReport:
    if isinstance(event, ev.UnitDied):
        return replace(line, killed=True)
    if isinstance(event, ev.ModelLost):
        so_far = line.lost if isinstance(line.lost, Mapping) else {}
        return replace(line, lost={**so_far, projection.name(event.model): event.count})
    return replace(line, ignored=event.count) if event.ignored else replace(line, wounds=event.count)
