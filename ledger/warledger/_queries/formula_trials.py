"""Working a formula out in the campaign, without recording anything."""

from warledger._engine.projection import Projection
from warledger._features.formulas.scope import Scope, owner_of
from warledger._features.formulas.stores import PLAYED
from warledger._values.errors import InputError, Problem
from warledger._values.history import Working
from warledger._values.state import Battle, Holder, Unit
from warledger_rules import formula_faults, formulas
from warledger_rules.compiler.formula_places import Setting
from warledger_rules.formulas import FormulaError
from warledger_rules.values import FrozenDict


def scope_of_a_battle(projection: Projection, battle: Battle) -> Scope:
    """As its rules read it: the state when it began, with its tallies and its result."""
    world = projection.world
    played = PLAYED.get(world, battle.id)
    if played is None:
        raise InputError(f"{battle.name} is still open, or was played under rules with no formulas")
    position = world.battles.first_position(battle.id)
    return Scope(world, played, game=projection.game(position), position=position, is_ending=True)


def work_out(projection: Projection, position: int, holder: Holder | None, text: str, battle: Battle | None) -> Working:
    scope = (
        scope_of_a_battle(projection, battle)
        if battle
        else Scope(projection.world, game=projection.game(position), position=position)
    )
    try:
        formula = formulas.parse(text)
    except FormulaError:
        formula = None
    if holder is None and formula and formula.terms:
        raise InputError(Problem(f"`{formula.terms[0]}` is a unit's or an army's, and none was named", option="for"))
    setting = Setting((owner_of(holder) if holder else "unit",), battle is not None)
    if (causes := formula_faults.faults_in(scope.game, text, setting)) or formula is None:
        raise InputError(*(Problem(cause, option="battle" if "only in a battle" in cause else "") for cause in causes))
    if holder and battle:
        if holder.id not in scope.battle().counts:
            raise InputError(f"{holder.name} was not in {battle.name}")
        store = projection.world.units if isinstance(holder, Unit) else projection.world.armies
        holder = store.before(holder.id, scope.position) or holder
    try:
        values = scope.values(holder, formula) if holder else ()
        value, working = formulas.evaluate(formula, values)
    except FormulaError as error:
        raise InputError(str(error)) from None
    return Working(value, working, FrozenDict(zip(map(str, formula.terms), values, strict=True)))
