"""From the organiser's actions on seasons, rounds and league points to their events, and back."""

import datetime as dt
from collections.abc import Iterator

from msgspec.structs import replace

from warledger import _clock, actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._engine.projection import Projection
from warledger._engine.world import World
from warledger._features.league.drawing import Drawing, still_to_play
from warledger._features.league.finished_battles import armies_that_met, meeting_key, open_season
from warledger._features.league.stores import SEASON_IDS, UNPLAYED
from warledger._history.parts import Events
from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.league import Season
from warledger._values.names import find, matching
from warledger._values.state import Battle, serving
from warledger_rules.values import counted

MOST_POINTS = 999


def _day(context: Context) -> dt.date:
    """The one that the entry is given, or that of the battle that it is beside, or the one that it had, or today."""
    if context.when.beside:
        return context.world.battles.now[context.when.beside.battle].date
    had: dt.date | None = getattr(next(iter(context.original_events), None), "date", None)
    return context.date or had or _clock.today()


def _season_at_position(context: Context) -> Season | None:
    """An amendment stays in its original's season."""
    world, original = context.world, next(iter(context.original_events), None)
    if isinstance(original, ev.SeasonEnded | ev.RoundPaired) and (
        season := SEASON_IDS.get(world, original.season or "")
    ):
        return world.seasons.now[season]
    return open_season(world.seasons.all_before(context.position))


def _begin_season(context: Context, action: actions.BeginSeason) -> list[ev.Event]:
    name, own = scalars.name(action.name), context.amending.record.id if context.amending else None
    others = [one for one in context.world.seasons.now.values() if not (own and one.id.startswith(own))]
    if matching(others, name):
        raise InputError(f'there is already a season called "{name}"')
    if context.date and (then := open_season(context.world.seasons.all_before(context.position))):
        ended = context.world.seasons.now[then.id].ended
        if ended and ended > context.date and any(one.id == then.id for one in others):
            context.warn(f"{then.name} had not ended by then, and keeps the battles up to its end")
    return [ev.SeasonBegun(name, _day(context))]


def _end_season(context: Context, _: actions.EndSeason) -> list[ev.Event]:
    season, world = _season_at_position(context), context.world
    if season is None or (world.seasons.now[season.id].ended and not context.amending):
        raise InputError(
            "no season is open, so none can end", hint="To move a season's end, amend it." if world.seasons.now else ""
        )
    if unplayed := still_to_play(one for one in world.rounds.now.values() if one.season_id == season.id):
        context.warn(f"{season.name} has {counted(unplayed, 'game')} drawn and not reported")
    battles = [one for one in world.battles.all_before(context.position) if one.season_id == season.id]
    as_they_are = (world.battles.now[one.id] for one in battles)
    if unsettled := sum(one.on_hold or one.agreement == "disputed" for one in as_they_are):
        context.warn(f"{season.name} has {counted(unsettled, 'report')} disputed or waiting to be confirmed")
    return [ev.SeasonEnded(season.id, _day(context), battles[-1].date if battles else None)]


def _pair_round(context: Context, action: actions.PairRound) -> list[ev.Event]:
    drawing, original = Drawing(context, _season_at_position(context)), next(iter(context.original_events), None)
    number = drawing.number
    if isinstance(original, ev.RoundPaired):
        number, action = original.number, replace(action, system=action.system or original.system)
    pairs, byes, out = drawing.draw(action)
    system = drawing.system(action.system)
    return [ev.RoundPaired(number, _day(context), system, tuple(pairs), tuple(byes), tuple(out), drawing.season_id)]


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
    season = None if battle else _season_at_position(context)
    if action.season:
        season = find(list(context.world.seasons.now.values()), action.season, "season")
    if context.world.seasons.now and not (battle or season):
        context.warn("no season is open, so this counts only in the table for all time. It can name its season")
    reason = scalars.reason(action.reason)
    return [
        ev.PointsAwarded(
            army.id, points, reason, _day(context), battle.id if battle else None, season.id if season else None
        )
    ]


def _back_to_award(context: Context, events: tuple[ev.PointsAwarded]) -> actions.Award:
    event, name = events[0], context.projection.name
    battle = context.battle_label(event.battle) if event.battle else None
    season = SEASON_IDS.get(context.world, event.season or "")
    return actions.Award(name(event.army), event.points, event.reason, battle, name(season) if season else None)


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
        earlier = [one for one in world.seasons.now.values() if one.ended and one.id != battle.season_id][-1:]
        for season in earlier:
            if UNPLAYED.get(world, meeting_key(season.id, armies_that_met(battle))) and not _settles(world, battle):
                yield f"these armies had a game to play in {season.name}. If this is it, amend that season's end to {battle.date}"


def _settles(world: World, battle: Battle) -> bool:
    return any(one.battle_id == battle.id for drawn in world.rounds.now.values() for one in drawn.pairings)


DECISIONS = Decisions(
    {
        actions.BeginSeason: ActionType(_begin_season, ("season",), stores_its_day=True),
        actions.EndSeason: ActionType(_end_season, ("season",), stores_its_day=True),
        actions.PairRound: ActionType(_pair_round, ("round",), stores_its_day=True),
        actions.Award: ActionType(_award, ("award",), stores_its_day=True),
    },
    {
        ev.SeasonBegun: lambda _, events: actions.BeginSeason(events[0].name),
        ev.SeasonEnded: lambda _context, _events: actions.EndSeason(),
        ev.RoundPaired: _back_to_pair_round,
        ev.PointsAwarded: _back_to_award,
    },
    warnings=_warnings,
)
