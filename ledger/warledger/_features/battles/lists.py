"""An army's list against its budget, before a battle and in its report."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from msgspec import Struct

from warledger._features.battles.evolve import why_unfit
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.state import Army, State, Unit, find_unit
from warledger_rules import costs
from warledger_rules.compiler import game_of
from warledger_rules.factions import near_factions
from warledger_rules.game import Carrier, Game
from warledger_rules.values import Breach, ChoiceKind


class Muster(Struct, frozen=True):
    """A list for one army. `budget` is None unless the battle's points were given.

    `pool` says what it takes from the Special Equipment pool, under rules that have one.
    A saved list has its `name`, and says what `changes` there have been since it was saved.
    """

    army: str
    units: tuple[Unit, ...]
    cost: int
    budget: int | None
    warnings: tuple[str, ...]
    over_budget: bool
    pool: str = ""
    name: str = ""
    changes: tuple[str, ...] = ()


def units_of(state: State, armies: Sequence[str]) -> Sequence[Unit]:
    """The units of these armies, or of all if none is named."""
    return [unit for army in armies for unit in state.roster(army)] if armies else state.roster()


def muster(state: State, army_name: str, names: Sequence[str] | None, points: int | None) -> Muster:
    game, army = game_of(state.rules), state.army(army_name)
    roster = state.roster(army.id)
    units = [unit for unit in roster if unit.fit] if names is None else _find_fit_units(game, roster, names)
    notes = [
        *list_notes(game, army, units, points),
        *(note for note in near_factions(game, army.faction) if note.rule == "club.handicap"),
    ]
    cost, budget, is_over = sum(unit.cost for unit in units), None, False
    if points is not None:
        budget = costs.budget(game, army.faction, points)
        is_over = costs.over_budget(game, army.name, army.faction, cost, points) is not None
        notes.append(costs.unusual_size(game, points))
    if names is None:
        left_out = (unit for unit in roster if not unit.gone and not unit.fit)
        notes += [why_unfit(game, unit).led_by(f"{unit.name} is left out") for unit in left_out]
    return Muster(
        army.name, tuple(units), cost, budget, as_warnings(notes), is_over, game.gear.pool_in_words(_carriers(units))
    )


def _find_fit_units(game: Game, roster: Sequence[Unit], names: Sequence[str]) -> list[Unit]:
    units = [find_unit(roster, name) for name in names]
    if len({unit.id for unit in units}) < len(units):
        raise InputError("a unit is named twice")
    unfit = [why_unfit(game, unit).led_by(f"{unit.name} cannot be fielded") for unit in units if not unit.fit]
    if unfit:
        raise Refusal(*(Problem(breach.text, rule=breach.rule) for breach in unfit))
    return units


def _carriers(units: Sequence[Unit]) -> list[Carrier]:
    return [Carrier(unit.kind, unit.veteran, len(unit.special_equipment)) for unit in units]


def list_notes(game: Game, army: Army, units: Sequence[Unit], points: int | None) -> Iterator[Breach | None]:
    if points is not None:
        yield costs.over_budget(game, army.name, army.faction, sum(unit.cost for unit in units), points)
    yield game.gear.over_pool(army.name, _carriers(units))
    for unit in (unit for unit in units if unit.choices):
        is_of_a_troop_rank = unit.choices[0].kind in get_args(ChoiceKind)
        yield Breach(
            "troop.rank" if is_of_a_troop_rank else "",
            f"{unit.name} has a {'rank ' * is_of_a_troop_rank}choice still to make",
        )


def as_warnings(notes: Iterable[Breach | None]) -> tuple[str, ...]:
    return tuple(str(Problem(note.text, rule=note.rule)) for note in notes if note)
