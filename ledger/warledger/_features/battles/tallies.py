"""A battle's tallies, within their limits, and the battle as formulas read it."""

from warledger import events as ev
from warledger._engine.event_types import Names
from warledger._engine.in_play import BattleInPlay, UnitInPlay
from warledger._engine.world import World
from warledger._features.battles.in_play import battle_in_play, show_progress, unit_in_play
from warledger._features.formulas.stores import Played
from warledger._values.state import Holder
from warledger_rules.mechanisms import Tally
from warledger_rules.values import Breach, name_key

SCORE = "score"  # A guest has no units to work it out from, so its score is given as a tally.


def recorded(world: World, event: ev.TallyRecorded) -> None:
    if (battle := battle_in_play(world, event.battle)) is None:
        return
    key, tally = event.holder or name_key(event.guest), world.game.tallies.get(event.tally)
    is_a_units = event.holder is not None and event.holder not in battle.sides
    if is_a_units and unit_in_play(world, event.battle, key) is None:
        return
    holder = world.units.now.get(key) or world.armies.now.get(key)
    is_a_guests_score = event.guest and event.tally == SCORE and world.game.league.score
    if not is_a_guests_score and (tally is None or (tally.of == "army" and is_a_units)):
        text = f"{battle.name} has {event.tally} for {holder.name if holder else event.guest}"
        breach = Breach(f"tally.{event.tally}", f"{text}, and the rules have no such tally at that point")
        world.note_conflict("rules", breach, holder, stands=False)
        return
    counts = battle.tallies.setdefault(key, {})
    counts[event.tally] = counts.get(event.tally, 0) + event.count
    if tally and holder and (tally.most is not None or tally.most_per_army is not None):
        _check_limits(world, battle, holder, event.tally, tally)
    if battle.begun.live:
        show_progress(world)


def _check_limits(world: World, battle: BattleInPlay, holder: Holder, name: str, tally: Tally) -> None:
    playing = battle.units.get(holder.id)
    army = world.armies.now[playing.unit.army_id] if playing else holder
    own = [army.id, *(unit for unit, other in battle.units.items() if other.unit.army_id == army.id)]
    checks = [(army, sum(battle.tallies.get(one, {}).get(name, 0) for one in own), tally.most_per_army)]
    if playing or tally.of == "army":
        checks.append((holder, battle.tallies[holder.id][name], tally.most))
    for whose, count, most in checks:
        if most is not None and count > most:
            text = f"{whose.name} has {name} {count} at {battle.name}, and the most is {most}"
            world.note_conflict("tally", Breach(f"tally.{name}", text, count - most), whose, stands=True)


def _counts_of(playing: UnitInPlay, tallies: dict[str, int] | None) -> dict[str, int]:
    """Those that are 0 are left out."""
    counts, unit = dict(tallies or ()), playing.unit
    if playing.credited:
        counts["wounds"] = playing.credited
    if playing.lost and (lost := sum(min(model.count, playing.lost.get(model.id, 0)) for model in unit.models)):
        counts["lost"] = lost
        if lost == unit.strength:
            counts |= {"destroyed": 1} if unit.kind == "troop" else {"destroyed": 1, "killed": 1}
    return counts


def as_played(battle: BattleInPlay) -> Played:
    """It has no result yet. Each guest is known by the key of its name."""
    teams = [[*team.armies, *map(name_key, team.guests)] for team in battle.begun.sides]
    counts = {member: dict(battle.tallies.get(member, ())) for team in teams for member in team}
    enemies = {
        member: [one for other in teams if other is not team for one in other] for team in teams for member in team
    }
    played = Played(counts, {army: [] for army in battle.sides}, enemies)
    for unit, playing in battle.units.items():
        own = counts[unit] = _counts_of(playing, battle.tallies.get(unit))
        if playing.side >= 0:
            played.fielded[playing.unit.army_id].append(unit)
            of_its_army = counts[playing.unit.army_id]
            for name, count in own.items():
                of_its_army[name] = of_its_army.get(name, 0) + count
    return played


def describe(names: Names, event: ev.TallyRecorded) -> str:
    return f"{names.name(event.holder) if event.holder else event.guest}: {event.tally} {event.count}"
