"""What must hold for each army or unit. An action that breaks a limit, or makes a breach worse, is in conflict."""

from collections.abc import Iterable, Mapping

from warledger._engine.world import Store, World
from warledger._features.formulas import figures
from warledger._features.formulas.changes import Changed
from warledger._features.formulas.scope import NO_LOCALS, Scope, is_serving, owner_of
from warledger._values.state import Holder, Unit
from warledger_rules import formulas, terms
from warledger_rules.formulas import FormulaError
from warledger_rules.game import Game, Limit
from warledger_rules.mechanisms import Moment
from warledger_rules.values import Breach

SHORTFALLS = Store(0)  # By a limit's id and a holder's, how far it was from holding after the last action.


def _applies(limit: Limit, holder: Holder) -> bool:
    return limit.of == owner_of(holder) and (not isinstance(holder, Unit) or holder.kind in limit.kinds)


def breach_of(scope: Scope, limit: Limit, holder: Holder, local: Mapping[str, int] = NO_LOCALS) -> Breach | None:
    """Raises FormulaError."""
    formula = formulas.parse(limit.holds)
    values = scope.values(holder, formula, local)
    if not (shortfall := formulas.shortfall(formula, values)):
        return None
    return Breach(limit.id, f"{holder.name}: {limit.says} ({formulas.unmet(formula, values)})", shortfall)


def _checked(scope: Scope, limit: Limit, holder: Holder, local: Mapping[str, int] = NO_LOCALS) -> Breach | None:
    try:
        return breach_of(scope, limit, holder, local) if _applies(limit, holder) else None
    except FormulaError as error:
        figures.note_error(scope.world, limit.id, holder, error)
        return None


def check_standing_limits(world: World, changed: Changed, *, is_a_rule_change: bool = False) -> None:
    """One that is already past a limit when that comes into the rules may stay so, but go no further."""
    scope = Scope(world)
    for limit in (limit for limit in world.game.limits if limit.when is None):
        for holder in figures.affected(world, changed, limit.of, limit.holds):
            breach, key = _checked(scope, limit, holder) if is_serving(holder) else None, f"{limit.id} {holder.id}"
            before, now = SHORTFALLS.get(world, key), breach.amount if breach else 0
            if breach and now > before and not is_a_rule_change:
                lead = "Once this battle is over" if world.slot.key.is_in_battle else ""
                world.note_conflict("crowded", breach, holder, stands=True, lead=lead)
            if now != before:
                SHORTFALLS.put(world, key, now)


def check(
    scope: Scope, limits: Iterable[Limit], holders: Iterable[Holder], local: Mapping[str, int] = NO_LOCALS
) -> None:
    holders = list(holders)
    for limit in limits:
        for holder in holders:
            if breach := _checked(scope, limit, holder, local):
                scope.world.note_conflict("crowded", breach, holder, stands=True)


def limits_when(game: Game, moment: Moment) -> list[Limit]:
    return [limit for limit in game.limits if limit.when == moment]


def reads_only_the_lists(game: Game, limit: Limit) -> bool:
    """Whether it can be checked as a live battle opens, before anything has happened in it."""
    return not any(one.source in ("battle", "career") for _, one in terms.read_by(game, limit.of, limit.holds))
