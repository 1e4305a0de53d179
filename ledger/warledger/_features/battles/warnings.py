"""What is odd about a battle that has just been recorded."""

from collections.abc import Iterator, Sequence

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._engine.world import END
from warledger._features.battles import doubts
from warledger._features.battles.lists import as_warnings, list_notes
from warledger._history.parts import Events
from warledger._values.state import Battle, Unit
from warledger_rules import costs
from warledger_rules import wounds as wound_rules
from warledger_rules.game import Game
from warledger_rules.values import Breach, counted


def battle_warnings(projection: Projection, events: Events) -> Iterator[str]:
    """For the battles that an entry reports, once it has been folded in."""
    battles = projection.world.battles
    begun = [event.battle for event in events if type(event) is ev.BattleBegun]
    closed = [event.battle for event in events if isinstance(event, ev.Result) and not begun]
    for battle in (battles.now[key] for key in closed if key in battles.now):
        if doubt := doubts.doubts_in(projection.game(END), battle):
            yield from as_warnings([Breach(doubts.RULE, doubt.text)])
    aimed = [event for event in events if type(event) is ev.WoundDealt and event.target and not event.ignored]
    for battle in (battles.now[key] for key in begun if key in battles.now):
        game = projection.game(battles.first_position(battle.id))
        notes = [] if battle.points is None else [costs.unusual_size(game, battle.points)]
        for army in (army for side in battle.sides for army in side.armies):
            units = [line.unit for line in battle.units if line.unit.army_id == army.id]
            notes += list_notes(game, army, units, battle.points)
        if doubt := doubts.doubts_in(projection.game(END), battle):
            notes.append(Breach(doubts.RULE, doubt.text))
        notes += _too_many_taken(game, battle, [wound for wound in aimed if wound.battle == battle.id])
        for warning in as_warnings(notes):
            yield f"{battle.name}: {warning}" if len(begun) > 1 else warning


def _wounds_of(game: Game, unit: Unit) -> int:
    return sum(model.count * wound_rules.full_wounds(game, model.stats) for model in unit.models)


def _too_many_taken(game: Game, battle: Battle, aimed: Sequence[ev.WoundDealt]) -> Iterator[Breach]:
    """`aimed` are the report's wounds that have a target and were not ignored."""
    for line in battle.units if aimed else ():
        unit = line.unit
        taken = sum(wound.count for wound in aimed if wound.target == unit.id)
        alive = sum(model.count for model in unit.models) - sum(line.lost.values())
        if alive and alive > _wounds_of(game, unit) - taken:
            text = f"{unit.name} took {counted(taken, 'wound')}, which is more than its losses allow"
            yield Breach("battle.losses", f"{text}. Give lost or killed")
