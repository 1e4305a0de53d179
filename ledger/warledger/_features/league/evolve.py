"""What beginning and ending a season, drawing a round and awarding league points do."""

import datetime as dt
from collections.abc import Iterable

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import World
from warledger._features.league.fixtures import crown, meeting_key, open_season
from warledger._history.declared import Repeatable
from warledger._values.league import Award, Pairing, Round, Season
from warledger._values.names import matching
from warledger_rules.values import Breach, counted, first_few, listed

RULE = "league"
MOST_NAMED = 4


def _season_begun(world: World, event: ev.SeasonBegun) -> None:
    seasons = world.seasons.now.values()
    current = open_season(seasons)
    if namesakes := matching(seasons, event.name):
        if current not in namesakes:  # Otherwise two copies have each begun it, and it counts once.
            breach = Breach(RULE, f"There has already been a season called {event.name}")
            world.note_conflict("season", breach, None, stands=False)
        return
    if current:
        world.note_conflict(
            "season", Breach(RULE, f"{event.name} begins before {current.name} ends"), None, stands=True
        )
        _end(world, current, event.date)
    key = world.slot.part_id
    world.seasons.put(key, Season(key, world.slot.ref, event.name, event.date), world.position)


def _season_ended(world: World, event: ev.SeasonEnded) -> None:
    if current := open_season(world.seasons.now.values()):
        _end(world, current, event.date)
    else:
        world.note_conflict("season", Breach(RULE, "No season is open, so none can end"), None, stands=False)


def _end(world: World, season: Season, date: dt.date) -> None:
    world.seasons.put(season.id, replace(season, ended=date, tie_breaks=world.rules.league.tie_breaks), world.position)
    crown(world, season.id)


def _round_paired(world: World, event: ev.RoundPaired) -> None:
    """An army whose enlistment has been undone drops out of the round, with its game."""
    armies, key = world.armies.now, world.slot.part_id
    season = open_season(world.seasons.now.values())
    season_id = season.id if season else None

    def names(ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(armies[army].name for army in ids)

    pairs = [(pair.first, pair.second) for pair in event.pairs if pair.first in armies and pair.second in armies]
    byes, out = (tuple(army for army in ids if army in armies) for ids in (event.byes, event.out))
    pairings = tuple(Pairing(names(pair), pair) for pair in pairs)
    drawn = Round(
        key, world.slot.ref, event.number, event.system, season_id, pairings, names(byes), byes, names(out), out
    )
    world.rounds.put(key, drawn, world.position)
    for meeting in (meeting_key(season_id, pair) for pair in pairs):
        world.unplayed.put(meeting, (*world.unplayed.now.get(meeting, ()), key), world.position)
    for army in byes if (points := world.rules.league.bye or 0) else ():
        reason = f"A bye in round {event.number}"
        award = Award(world.slot.ref, "league.bye", army, armies[army].player_id, points, reason, event.date, season_id)
        world.points_awarded.put(f"{key} {army}", award, world.position)


def _points_awarded(world: World, event: ev.PointsAwarded) -> None:
    if (army := world.army(event.army)) is None:
        return
    season = open_season(world.seasons.now.values())
    season_id, date = event.season or (season.id if season else None), event.date
    if battle := world.battles.now.get(event.battle or ""):
        season_id, date = battle.season_id, battle.date
    if season_id and season_id not in world.seasons.now:
        breach = Breach(RULE, f"The season of {army.name}'s league points has not begun at that point")
        world.note_conflict("season", breach, army, stands=False)
        return
    award = Award(world.slot.ref, RULE, army.id, army.player_id, event.points, event.reason, date, season_id)
    world.points_awarded.put(world.slot.part_id, award, world.position)
    crown(world, season_id)


def _round_in_words(names: Names, event: ev.RoundPaired) -> str:
    games = first_few([f"{names.name(pair.first)} v {names.name(pair.second)}" for pair in event.pairs], MOST_NAMED)
    byes = f". Bye: {listed(map(names.name, event.byes), 'and')}" if event.byes else ""
    return f"Round {event.number} paired: {', '.join(games)}{byes}"


def _award_in_words(names: Names, event: ev.PointsAwarded) -> str:
    verb, points = "gains" if event.points > 0 else "loses", counted(abs(event.points), "league point")
    cause = f" for {names.name(thing, 'a season')}" if (thing := event.season) else ""
    cause = f" for {names.name(event.battle)}" if event.battle else cause
    return f"{names.name(event.army)} {verb} {points}{cause}: {event.reason}"


FEATURE = Feature(
    {
        ev.SeasonBegun: EventType(
            kind="season",
            apply=_season_begun,
            describe=lambda _, event: f"The season {event.name} began",
            takes_date=True,
            starts_its_day=True,
            moves_figures=False,
        ),
        ev.SeasonEnded: EventType(
            kind="season",
            apply=_season_ended,
            describe=lambda _names, _event: "The season ended",
            takes_date=True,
        ),
        ev.RoundPaired: EventType(
            kind="round",
            apply=_round_paired,
            describe=_round_in_words,
            takes_date=True,
            starts_its_day=True,
            repeatable=Repeatable(lambda event: [("round", event.number)], "draw the same round"),
        ),
        ev.PointsAwarded: EventType(
            kind="award",
            apply=_points_awarded,
            describe=_award_in_words,
            takes_date=True,
            follows=lambda event: event.battle,
            repeatable=Repeatable(lambda event: [("award", event.army, event.points, event.battle)]),
            moves_figures=False,
        ),
    }
)
