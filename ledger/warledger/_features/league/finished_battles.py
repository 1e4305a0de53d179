"""What a finished battle means to the league: its season, the pairing that it settles, and the champions."""

import datetime as dt
from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from warledger._engine.world import World
from warledger._features.league import tables
from warledger._features.league.stores import HELD, UNPLAYED, ending_of
from warledger._values.league import Season
from warledger._values.state import Battle
from warledger_rules.ruleset import League

MOST_LOOKED_BACK = 200  # Battles. It keeps the cost of a round the same however long the history is.


def open_season(seasons: Iterable[Season]) -> Season | None:
    """The earlier of two: a late report can come between an undated beginning and the dated end that it had followed."""
    return next((season for season in seasons if season.ended is None), None)


def meeting_key(season: str | None, armies: Iterable[str]) -> str:
    """Of `UNPLAYED`."""
    return " ".join([season or "", *sorted(armies)])


def armies_that_met(battle: Battle) -> list[str]:
    """The two armies of a league game between two, and otherwise none."""
    is_a_duel = len(battle.sides) == 2 and all(len(side.armies) == 1 and not side.guests for side in battle.sides)
    return [side.armies[0].id for side in battle.sides] if is_a_duel and not battle.friendly else []


def needs_confirming(world: World, league: League, battle: Battle) -> bool:
    """Against guests alone there is no other side to ask, so the setting leaves those out."""
    by_the_rules = bool(league.confirm) and sum(bool(side.armies) for side in battle.sides) > 1
    return (by_the_rules or HELD.get(world, battle.id)) and not battle.friendly


def add_finished_battle(world: World, battle: Battle) -> None:
    season = _season_of(world, battle)
    season_id, name = (season.id, season.name) if season else (None, None)
    if world.slot.record.held:
        HELD.put(world, battle.id, True)
    on_hold = needs_confirming(world, world.game.league, battle)
    battle = replace(battle, season=name, season_id=season_id, on_hold=on_hold)
    world.battles.put(battle.id, battle, world.position)
    armies = armies_that_met(battle)
    if waiting := UNPLAYED.get(world, key := meeting_key(season_id, armies)):
        UNPLAYED.put(world, key, waiting[1:])
        drawn = world.rounds.now[waiting[0]]
        pairings = tuple(
            replace(one, reported=True, battle_id=battle.id) if set(one.army_ids) == set(armies) else one
            for one in drawn.pairings
        )
        world.rounds.put(drawn.id, replace(drawn, pairings=pairings), world.position)
    update_champions(world, season_id)


def _season_of(world: World, battle: Battle) -> Season | None:
    """The one that is open, unless this is a late report from the one before."""
    seasons = world.seasons.now.values()
    current, last = open_season(seasons), next((season for season in reversed(seasons) if season.ended), None)
    return last if last and _is_late_for(world, last, battle, has_a_successor=current is not None) else current


def _is_late_for(world: World, season: Season, battle: Battle, *, has_a_successor: bool) -> bool:
    """An undated end follows the latest battle that its recorder had seen, so a battle from before its day can follow it.

    Not every such battle is late: a club may be typing in its old seasons, one after another, today.
    """
    entry, end = ending_of(world, season.id)
    if battle.date > end.date:
        return False
    if battle.entry < entry:
        return True  # It was already recorded, in another copy.
    is_drawn = bool(UNPLAYED.get(world, meeting_key(season.id, armies_that_met(battle))))
    if battle.date == end.date:
        return is_drawn and not has_a_successor
    return is_drawn or battle.date <= (end.last_night or dt.date.min)


def reported_since(world: World, season_id: str | None) -> dict[str, str]:
    """By `meeting_key`, the ids of battles that were reported after the round being folded, but are dated before it."""
    recent = islice(reversed(world.battles.now.values()), MOST_LOOKED_BACK)
    later = [battle for battle in recent if battle.entry > world.slot.id and battle.season_id == season_id]
    settling = {one.battle_id for drawn in world.rounds.now.values() for one in drawn.pairings} if later else set()
    free = (battle for battle in later if battle.id not in settling and battle.status != "open")
    return {meeting_key(season_id, armies_that_met(battle)): battle.id for battle in free}


def season_table(world: World, season: Season | None, position: int) -> list[tables.TableRow]:
    """Every army's row, as it was before a position. With no season, it is for what has been played outside any."""
    wanted = season.id if season else None
    battles = (battle for battle in world.battles.all_before(position) if battle.season_id == wanted)
    awards = (award for award in world.awards.all_before(position) if award.season_id == wanted)
    names = {army.id: army.name for army in world.armies.all_before(position)}
    tie_breaks = world.game.league.tie_breaks if season is None or season.tie_breaks is None else season.tie_breaks
    return tables.table(tie_breaks, names, tables.results(battles, awards))


def update_champions(world: World, season_id: str | None) -> None:
    """Works a season's champions out again, if it has ended."""
    if (season := world.seasons.now.get(season_id or "")) and season.ended:
        first = [row for row in season_table(world, season, world.position + 1) if row.standing.place == 1]
        names, ids = tuple(row.standing.name for row in first), tuple(row.id for row in first)
        world.seasons.put(season.id, replace(season, champions=names, champion_ids=ids), world.position)
