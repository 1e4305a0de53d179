"""From the organiser's actions on seasons, rounds and league points to their events, and back."""

import datetime as dt
from collections.abc import Iterator

from warledger import _clock, actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._engine.projection import Projection
from warledger._features.league.drawing import Drawing, still_to_play
from warledger._features.league.fixtures import open_season
from warledger._history.parts import Events
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.league import Season
from warledger._values.names import find, matching
from warledger._values.state import serving
from warledger_rules.values import counted

MOST_POINTS = 999


def _day(context: Context) -> dt.date:
    """The one that the entry is given, or that of the battle that it is beside, or the one that it had, or today."""
    if context.when.beside:
        return context.world.battles.now[context.when.beside.battle].date
    had: dt.date | None = getattr(next(iter(context.original_events), None), "date", None)
    return context.date or had or _clock.today()


def _season_then(context: Context) -> Season | None:
    return open_season(context.world.seasons.all_before(context.position))


def _begin_season(context: Context, action: actions.BeginSeason) -> list[ev.Event]:
    name, own = scalars.name(action.name), context.amending.record.id if context.amending else " "
    if any(not season.id.startswith(own) for season in matching(context.world.seasons.now.values(), name)):
        raise InputError(f'there is already a season called "{name}"')
    return [ev.SeasonBegun(name, _day(context))]


def _end_season(context: Context, _: actions.EndSeason) -> list[ev.Event]:
    if season := _season_then(context):
        if unplayed := still_to_play(one for one in context.world.rounds.now.values() if one.season_id == season.id):
            context.warn(f"{season.name} has {counted(unplayed, 'game')} drawn and not reported")
        battles = context.world.battles.now.values()
        if unsettled := sum(
            one.on_hold or one.agreement == "disputed" for one in battles if one.season_id == season.id
        ):
            context.warn(f"{season.name} has {counted(unsettled, 'report')} disputed or waiting to be confirmed")
    return [ev.SeasonEnded(_day(context))]


def _pair_round(context: Context, action: actions.PairRound) -> list[ev.Event]:
    drawing = Drawing(context, _season_then(context))
    pairs, byes, out = drawing.draw(action)
    original = next(iter(context.original_events), None)
    number = original.number if isinstance(original, ev.RoundPaired) else drawing.number
    return [ev.RoundPaired(number, _day(context), drawing.system(action.system), tuple(pairs), tuple(byes), tuple(out))]


def _back_to_pair_round(context: Context, events: tuple[ev.RoundPaired]) -> actions.PairRound:
    event, name = events[0], context.projection.name
    pairs = [(name(pair.first), name(pair.second)) for pair in event.pairs]
    return actions.PairRound(event.system, pairs, [name(army) for army in event.out])


def _award(context: Context, action: actions.Award) -> list[ev.Event]:
    army, points = context.army(action.army), scalars.as_whole(action.points)
    if not points or abs(points) > MOST_POINTS:
        raise InputError(f"league points are a whole number, from -{MOST_POINTS} to {MOST_POINTS} and not 0")
    if action.season and action.battle is not None:
        raise InputError("give its battle or its season, not both")
    battle = context.battle_named(action.battle)
    season = find(list(context.world.seasons.now.values()), action.season, "season").id if action.season else None
    if context.world.seasons.now and not (battle or season or _season_then(context)):
        context.warn("no season is open, so this counts only in the table for all time. It can name its season")
    reason = scalars.reason(action.reason)
    return [ev.PointsAwarded(army.id, points, reason, _day(context), battle.id if battle else None, season)]


def _back_to_award(context: Context, events: tuple[ev.PointsAwarded]) -> actions.Award:
    event, name = events[0], context.projection.name
    battle = context.battle_label(event.battle) if event.battle else None
    return actions.Award(
        name(event.army), event.points, event.reason, battle, name(event.season) if event.season else None
    )


def _warnings(projection: Projection, events: Events) -> Iterator[str]:
    world = projection.world
    for event in events:
        if type(event) is not ev.BattleBegun or (battle := world.battles.now.get(event.battle)) is None:
            continue
        position, armies = (
            world.battles.first_position(battle.id),
            [army for side in battle.sides for army in side.armies],
        )
        players = filter(None, (world.players.before(army.player_id or "", position) for army in armies))
        still_in = serving(armies, players)
        if not battle.forfeit:
            yield from (f"{army.name} or its player had retired by then" for army in armies if army not in still_in)
        if world.seasons.now and battle.season_id is None and battle.status != "open" and not battle.friendly:
            yield f"{battle.name} is in no season, so it counts only in the table for all time"


DECISIONS = Decisions(
    {
        actions.BeginSeason: ActionType(_begin_season, ("season",)),
        actions.EndSeason: ActionType(_end_season, ("season",)),
        actions.PairRound: ActionType(_pair_round, ("round",)),
        actions.Award: ActionType(_award, ("award",)),
    },
    {
        ev.SeasonBegun: lambda _, events: actions.BeginSeason(events[0].name),
        ev.SeasonEnded: lambda _context, _events: actions.EndSeason(),
        ev.RoundPaired: _back_to_pair_round,
        ev.PointsAwarded: _back_to_award,
    },
    warnings=_warnings,
)
