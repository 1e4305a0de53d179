"""The order in which the rules of one moment apply, so that nothing depends on their names."""

from functools import lru_cache

from msgspec.structs import replace

from warledger_rules.game import Game
from warledger_rules.outcomes import EffectStep, RollOutcome

# A counter whose most is a formula comes after the gains that may raise it. An upkeep can be met from the same income.
GIVING, UP_TO_A_FORMULA, PAYING, TAKING = range(4)


def _phase_of(game: Game, counter: str, amount: int) -> int:
    about = game.counter(counter)
    return TAKING if amount < 0 else UP_TO_A_FORMULA if about and isinstance(about.most, str) else GIVING


@lru_cache(maxsize=16_384)
def split(game: Game, outcome: RollOutcome) -> tuple[tuple[int, RollOutcome], ...]:
    """Its parts, each with its phase. What a trait gives stays with that trait, which may turn out to have no room."""
    first: list[EffectStep] = []
    later: list[tuple[int, EffectStep]] = []
    for step in outcome.steps:
        if step.is_held or step.within is not None or outcome.error or outcome.fault:
            first.append(step)
            continue
        bare, phases = EffectStep(step.label, workings=step.workings), {}
        for counter, amount in step.gains.items():
            phases[counter] = _phase_of(game, counter, amount)
        first.append(replace(step, price={}, gains={name: step.gains[name] for name in phases if not phases[name]}))
        later += [(phase, replace(bare, gains={name: step.gains[name]})) for name, phase in phases.items() if phase]
        later += [(PAYING, replace(bare, price=step.price))] if step.price else []
    parts = [(GIVING, replace(outcome, steps=first)), *((phase, RollOutcome([step])) for phase, step in later)]
    return tuple((phase, part) for phase, part in parts if not part.does_nothing)
