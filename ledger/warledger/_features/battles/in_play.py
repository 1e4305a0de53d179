"""The battle in play: finding a unit in it, counting its Wounds, and showing it all as a `Battle`."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay, UnitInPlay
from warledger._engine.world import World
from warledger._features.league import finished_battles
from warledger._values.state import Battle, Fielded, Side
from warledger_rules import league
from warledger_rules import wounds as wound_rules
from warledger_rules.values import FrozenDict, name_key

NO_WINNERS = ev.Team()
NO_TALLIES: Mapping[str, int] = FrozenDict()


class Scores(NamedTuple):
    """What formulas have made of a battle: each side's score, and by an army's id its league points and columns."""

    by_side: list[int] | None = None
    points: Mapping[str, int] = FrozenDict()
    columns: Mapping[str, Mapping[str, int]] = FrozenDict()


NO_SCORES = Scores()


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


def has_won(team: ev.Team, winners: ev.Team) -> bool:
    return team.armies[0] in winners.armies if team.armies else any(name in winners.guests for name in team.guests)


def tallies_of(world: World, battle: BattleInPlay, holder: str) -> Mapping[str, int]:
    return world.shared(battle.tallies[holder]) if holder in battle.tallies else NO_TALLIES


def line_so_far(world: World, battle: BattleInPlay, playing: UnitInPlay) -> Fielded:
    by_id = health_of(world, playing)
    health = FrozenDict({model.name: tuple(by_id[model.id]) for model in playing.unit.models})
    lost = FrozenDict({name: left.count(0) for name, left in health.items() if 0 in left})
    killed = not any(map(any, health.values()))
    return Fielded(
        playing.unit,
        playing.side,
        playing.wounds,
        0,
        lost,
        killed,
        health,
        playing.picked_up,
        tallies_of(world, battle, playing.unit.id),
    )


def show_progress(world: World) -> None:
    """A report is shown only once it has ended."""
    if (battle := world.in_play) and battle.begun.live:
        battle.shown.update((unit, line_so_far(world, battle, battle.units[unit])) for unit in battle.moved)
        battle.moved.clear()
        publish(world, battle, "open", NO_WINNERS, battle.shown.values())


def _with_scores(world: World, battle: BattleInPlay, side: Side, index: int, scores: Scores) -> Side:
    armies = [army.id for army in side.armies]
    keys = {army: army for army in armies} | {guest: name_key(guest) for guest in side.guests}
    points = FrozenDict({army: scores.points[army] for army in armies if army in scores.points})
    return replace(
        side,
        league_points=next(iter(points.values()), side.league_points),
        score=scores.by_side[index] if scores.by_side else None,
        tallies=FrozenDict(
            {name: tallies_of(world, battle, key) for name, key in keys.items() if key in battle.tallies}
        ),
        army_points=points,
        columns=FrozenDict({army: scores.columns[army] for army in armies if army in scores.columns}),
    )


def publish(
    world: World,
    battle: BattleInPlay,
    status: Literal["open", "won", "drawn"],
    winners: ev.Team,
    units: Iterable[Fielded],
    scores: Scores = NO_SCORES,
) -> None:
    begun, armies, sides = battle.begun, world.armies.now, []
    for index, team in enumerate(begun.sides):
        won = has_won(team, winners)
        points = None
        if status != "open":
            worth = league.points(world.game.league, drawn=status == "drawn", won=won, forfeit=begun.forfeit)
            points = 0 if begun.friendly else worth
        side = Side(tuple([armies[army] for army in team.armies if army in armies]), team.guests, won, points)
        sides.append(
            side if scores is NO_SCORES and not battle.tallies else _with_scores(world, battle, side, index, scores)
        )
    shown = Battle(
        id=battle.id,
        ref=battle.ref,
        name=battle.name,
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
        stakes=begun.stakes,
    )
    if status != "open" and (
        world.seasons.now or world.rounds.now or world.game.league.confirm or world.slot.record.held
    ):
        finished_battles.add_finished_battle(world, shown)
    else:
        world.battles.put(battle.id, shown, world.position)
