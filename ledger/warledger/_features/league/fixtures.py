"""What a finished battle means to the league: its season, the pairing that it settles, and the champions."""

from collections.abc import Iterable

from msgspec.structs import replace

from warledger._engine.world import World
from warledger._features.league import tables
from warledger._values.league import Season
from warledger._values.state import Battle
from warledger_rules.ruleset import League


def open_season(seasons: Iterable[Season]) -> Season | None:
    return next((season for season in seasons if season.ended is None), None)


def meeting_key(season: str | None, armies: Iterable[str]) -> str:
    """Of `World.unplayed`."""
    return " ".join([season or "", *sorted(armies)])


def armies_that_met(battle: Battle) -> list[str]:
    """The two armies of a league game between two, and otherwise none."""
    is_a_duel = len(battle.sides) == 2 and all(len(side.armies) == 1 and not side.guests for side in battle.sides)
    return [side.armies[0].id for side in battle.sides] if is_a_duel and not battle.friendly else []


def needs_confirming(league: League, battle: Battle) -> bool:
    """Against guests alone, there is no other side to ask."""
    return bool(league.confirm) and not battle.friendly and sum(bool(side.armies) for side in battle.sides) > 1


def take_in(world: World, battle: Battle) -> None:
    season = _season_of(world, battle)
    season_id = season.id if season else None
    battle = replace(battle, season_id=season_id, on_hold=needs_confirming(world.rules.league, battle))
    world.battles.put(battle.id, battle, world.position)
    armies = armies_that_met(battle)
    if waiting := world.unplayed.now.get(key := meeting_key(season_id, armies)):
        world.unplayed.put(key, waiting[1:], world.position)
        drawn = world.rounds.now[waiting[0]]
        pairings = tuple(
            replace(one, reported=True, battle_id=battle.id) if set(one.army_ids) == set(armies) else one
            for one in drawn.pairings
        )
        world.rounds.put(drawn.id, replace(drawn, pairings=pairings), world.position)
    crown(world, season_id)


def _season_of(world: World, battle: Battle) -> Season | None:
    """The one that is open, unless this is a late report from the one before.

    A season's end follows the latest battle that had been reported, so a late report can come after it. It is one
    if its day was before the end, and it is from the season's last night or is a game that the season had drawn.
    """
    seasons = world.seasons.now.values()
    last = next((season for season in reversed(seasons) if season.ended), None)
    if last and last.ended and battle.date < last.ended:
        latest = next(reversed(world.battles.now.values()), None)
        is_of_its_last_night = latest and (latest.season_id, latest.date) == (last.id, battle.date)
        if is_of_its_last_night or world.unplayed.now.get(meeting_key(last.id, armies_that_met(battle))):
            return last
    return open_season(seasons)


def season_table(world: World, season: Season | None, position: int) -> list[tables.Row]:
    """Every army's row, as it was before a position. With no season, it is for what has been played outside any."""
    wanted, league = season.id if season else None, world.rules.league
    battles = (battle for battle in world.battles.all_before(position) if battle.season_id == wanted)
    awards = (award for award in world.points_awarded.all_before(position) if award.season_id == wanted)
    names = {army.id: army.name for army in world.armies.all_before(position)}
    tie_breaks = league.tie_breaks if season is None or season.tie_breaks is None else season.tie_breaks
    return tables.table(tie_breaks, names, tables.results(league, battles, awards))


def crown(world: World, season_id: str | None) -> None:
    """Works a season's champions out again, if it has ended."""
    if (season := world.seasons.now.get(season_id or "")) and season.ended:
        first = [row for row in season_table(world, season, world.position + 1) if row.standing.place == 1]
        names, ids = tuple(row.standing.name for row in first), tuple(row.id for row in first)
        world.seasons.put(season.id, replace(season, champions=names, champion_ids=ids), world.position)
