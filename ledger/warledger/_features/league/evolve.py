"""What beginning and ending a season, drawing a round and awarding league points do."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import SHIFT, World, conflict
from warledger._features.adjustments.evolve import same_occasion
from warledger._features.league.finished_battles import meeting_key, reported_since, season_table, update_champions
from warledger._features.league.stores import ENDINGS, SEASON_IDS, UNPLAYED, Ending
from warledger._features.league.tables import BYE
from warledger._history.declared import Repeatable
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger._values.league import Award, Pairing, Round, Season
from warledger._values.names import matching
from warledger._values.state import Army, serving
from warledger_rules.values import Breach, counted, first_few, listed

RULE = "league"
MOST_NAMED = 4


def _season_begun(world: World, event: ev.SeasonBegun) -> None:
    """One name is one season, so if two copies have each begun it, it counts once."""
    key, namesakes = world.slot.part_id, matching(world.seasons.now.values(), event.name)
    SEASON_IDS.put(world, key, namesakes[0].id if namesakes else key)
    if not namesakes:
        world.seasons.put(key, Season(key, world.slot.ref, event.name, event.date), world.position)


def _season_ended(world: World, event: ev.SeasonEnded) -> None:
    season = world.seasons.now.get(SEASON_IDS.get(world, event.season) or "")
    if season is None:
        world.note_conflict("season", Breach(RULE, "The season that this ends has not begun"), None, stands=False)
    elif not season.ended:
        ended = replace(season, ended=event.date, tie_breaks=world.game.league.tie_breaks)
        world.seasons.put(season.id, ended, world.position)
        ENDINGS.put(world, season.id, Ending(world.slot.id, event))
        update_champions(world, season.id)
        if "season" in world.game.moments:
            _trigger_season_rules(world, ended)


def _trigger_season_rules(world: World, season: Season) -> None:
    places = {row.id: row.standing.place or 0 for row in season_table(world, season, world.position + 1)}
    for army in serving(world.armies.now.values(), world.players.now.values()):
        for holder in (army.id, *(unit.id for unit in world.units_of(army.id))):
            world.trigger(holder, "season", places[army.id])


def _overlaps(world: World, slots: Sequence[Slot]) -> Iterator[Conflict]:
    for earlier, later in pairwise(world.seasons.now.values()):
        if not earlier.ended:
            slot, text = (
                slots[world.seasons.first_position(later.id) >> SHIFT],
                f"{later.name} begins before {earlier.name} ends",
            )
            yield conflict(slot.ref, slot.id, "season", Breach(RULE, text), None, stands=True)


def _round_paired(world: World, event: ev.RoundPaired) -> None:
    """An army whose enlistment has been undone drops out of the round, with its game."""
    armies, key, season_id = world.armies.now, world.slot.part_id, SEASON_IDS.get(world, event.season or "")
    for other in world.rounds.now.values():
        if other.number == event.number and other.season_id == season_id:
            breach = Breach(RULE, f"Round {event.number} has already been drawn, in #{other.ref}")
            world.note_conflict("drawn twice", breach, None, stands=False)
            return

    def names(ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(armies[army].name for army in ids)

    pairings, played = [], reported_since(world, season_id)
    for pair in ((one.first, one.second) for one in event.pairs if one.first in armies and one.second in armies):
        battle = played.get(meeting := meeting_key(season_id, pair))
        pairings.append(Pairing(names(pair), pair, battle is not None, battle))
        if battle is None:
            UNPLAYED.put(world, meeting, (*UNPLAYED.get(world, meeting), key))
    byes, out = (tuple(army for army in ids if army in armies) for ids in (event.byes, event.out))
    drawn = Round(
        key, world.slot.ref, event.number, event.system, season_id, tuple(pairings), names(byes), byes, names(out), out
    )
    world.rounds.put(key, drawn, world.position)
    for army in byes if (points := world.game.league.bye or 0) else ():
        reason = f"A bye in round {event.number}"
        _award(world, armies[army], BYE, points, reason, event.date, season_id)
    update_champions(world, season_id)


def _points_awarded(world: World, event: ev.PointsAwarded) -> None:
    """If its season has been undone, it counts for all time alone, as that season's battles do."""
    if (army := world.army(event.army)) is None:
        return
    season_id, date = SEASON_IDS.get(world, event.season or ""), event.date
    if battle := world.battles.now.get(event.battle or ""):
        season_id, date = battle.season_id, battle.date
    _award(world, army, RULE, event.points, event.reason, date, season_id)
    update_champions(world, season_id)


def _award(world: World, army: Army, rule: str, points: int, reason: str, date: dt.date, season: str | None) -> None:
    key = f"{world.slot.part_id} {army.id}"
    award = Award(key, world.slot.ref, rule, army.name, army.id, army.player_id, points, reason, date, season)
    world.awards.put(key, award, world.position)


def _describe_round(names: Names, event: ev.RoundPaired) -> str:
    games = first_few([f"{names.name(pair.first)} v {names.name(pair.second)}" for pair in event.pairs], MOST_NAMED)
    byes = f". Bye: {listed(map(names.name, event.byes), 'and')}" if event.byes else ""
    return f"Round {event.number} paired: {', '.join(games)}{byes}"


def _describe_award(names: Names, event: ev.PointsAwarded) -> str:
    verb, points = "gains" if event.points > 0 else "loses", counted(abs(event.points), "league point")
    cause = f" in {names.name(event.season, 'its season')}" if event.season else ""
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
            describe=lambda names, event: f"{names.name(event.season, 'The season')} ended",
            comes_after=lambda event: event.season,
            repeatable=Repeatable(lambda event: [("end", event.season)], "end the same season", only_once=True),
            takes_date=True,
        ),
        ev.RoundPaired: EventType(
            kind="round",
            apply=_round_paired,
            describe=_describe_round,
            repeatable=Repeatable(
                # Two copies that each began the season know it by different ids.
                lambda event: [("round", event.season, event.number), ("round", event.date, event.number)],
                "draw the same round",
                effect=lambda event: (event.number, event.pairs, event.byes),
                only_once=True,
                conflicts_by_itself=True,
            ),
            takes_date=True,
            starts_its_day=True,
            comes_after=lambda event: event.season,
        ),
        ev.PointsAwarded: EventType(
            kind="award",
            apply=_points_awarded,
            describe=_describe_award,
            takes_date=True,
            follows=lambda event: event.battle,
            comes_after=lambda event: event.season,
            repeatable=Repeatable(
                lambda event: [("award", event.army, event.points)],
                near=lambda event: same_occasion(event.army, "league points", event),
                effect=lambda event: (event.army, event.points),
            ),
            moves_figures=False,
        ),
    },
    at_the_end=_overlaps,
)
