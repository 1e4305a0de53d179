"""The battle in play: finding a unit in it, counting its Wounds, and showing it all as a `Battle`."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay, UnitInPlay
from warledger._engine.world import World
from warledger._features.league import finished_battles
from warledger._history.battles import battle_name
from warledger._values.state import Battle, Fielded, Side
from warledger_rules import league
from warledger_rules import wounds as wound_rules
from warledger_rules.values import FrozenDict

NO_WINNERS = ev.Team()


class LivingModel(NamedTuple):
    """One model: the Wounds left on each of its kind, and which of them it is."""

    health: list[int]
    position: int

    @property
    def wounds_left(self) -> int:
        return self.health[self.position]


def battle_in_play(world: World, battle: str) -> BattleInPlay | None:
    """The battle, or None having noted that it is missing. `unit_in_play` does the same."""
    if world.in_play is not None and world.in_play.id == battle:
        return world.in_play
    world.missing("open battle", battle)
    return None


def unit_in_play(world: World, battle: str, unit: str) -> UnitInPlay | None:
    in_play = world.in_play
    if in_play is not None and in_play.id == battle and unit in in_play.units:
        in_play.moved.append(unit)
        return in_play.units[unit]
    if battle_in_play(world, battle):
        world.missing("unit in the battle", unit)
    return None


def health_of(world: World, playing: UnitInPlay) -> dict[str, list[int]]:
    if playing.health is None:
        models = playing.unit.models
        playing.health = {
            model.id: [wound_rules.full_wounds(world.game, model.stats)] * model.count for model in models
        }
    return playing.health


def living_models(
    world: World, playing: UnitInPlay, model: str | None = None, number: int | None = None
) -> list[LivingModel]:
    """The models that a blow could fall on, the most wounded first. `number` counts from 1 within a kind."""
    found = [
        LivingModel(health, position)
        for kind, health in health_of(world, playing).items()
        for position, left in enumerate(health)
        if left and model in (None, kind) and number in (None, position + 1)
    ]
    return sorted(found, key=lambda one: one.wounds_left)


def line_so_far(world: World, playing: UnitInPlay) -> Fielded:
    by_id = health_of(world, playing)
    health = FrozenDict({model.name: tuple(by_id[model.id]) for model in playing.unit.models})
    lost = FrozenDict({name: left.count(0) for name, left in health.items() if 0 in left})
    killed = not any(map(any, health.values()))
    return Fielded(playing.unit, playing.side, playing.wounds, 0, lost, killed, health, playing.picked_up)


def show_progress(world: World) -> None:
    """A report is shown only once it has ended."""
    if (battle := world.in_play) and battle.begun.live:
        battle.shown.update((unit, line_so_far(world, battle.units[unit])) for unit in battle.moved)
        battle.moved.clear()
        publish(world, battle, "open", NO_WINNERS, battle.shown.values())


def publish(
    world: World,
    battle: BattleInPlay,
    status: Literal["open", "won", "drawn"],
    winners: ev.Team,
    units: Iterable[Fielded],
) -> None:
    begun, armies, sides = battle.begun, world.armies.now, []
    for team in begun.sides:
        won = team.armies[0] in winners.armies if team.armies else any(name in winners.guests for name in team.guests)
        points = None
        if status != "open":
            worth = league.points(world.game.league, drawn=status == "drawn", won=won, forfeit=begun.forfeit)
            points = 0 if begun.friendly else worth
        sides.append(Side(tuple([armies[army] for army in team.armies if army in armies]), team.guests, won, points))
    shown = Battle(
        id=battle.id,
        ref=battle.ref,
        name=battle_name(begun),
        date=begun.date,
        status=status,
        sides=tuple(sides),
        units=tuple(units),
        points=begun.points,
        board=begun.board,
        note=begun.note,
        live=begun.live,
        entry=battle.entry,
        friendly=begun.friendly,
        forfeit=begun.forfeit,
    )
    if status != "open" and (world.seasons.now or world.rounds.now or world.game.league.confirm):
        finished_battles.add_finished_battle(world, shown)
    else:
        world.battles.put(battle.id, shown, world.position)
