"""Exact odds for a volley, under `shooting.round-robin` and under the official closest-first rule.

A state is the Wounds left on every model, packed into one integer. Its weight counts the ways of rolling all the
volley's dice, used or not, that lead to it, so the arithmetic stays in whole numbers.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby

from warledger_rules.forty_k.attack import Attack, Figure, Weapon, best_save, kills_outright, line_up
from warledger_rules.forty_k.resolve import check_attack
from warledger_rules.ruleset import Shooting
from warledger_rules.values import Impossible, Value

MOST_MODELS = 100
MOST_WOUNDS = 200
MOST_STEPS = 12_000_000
BITS = 24
MASK = (1 << BITS) - 1

Weights = Mapping[int, int]


class Chances(Value, frozen=True):
    """`casualties[n]` is the chance of losing n models, and `exact[n]` the same as a fraction."""

    mean_casualties: float
    lost: Mapping[str, float]
    casualties: tuple[float, ...]
    exact: tuple[str, ...]


class Odds(Value, frozen=True):
    """A volley's outcomes under the `house` rules and the `official` ones."""

    house: Chances
    official: Chances


@dataclass
class _Run:
    """Like models that stand together. The dead are dropped, so that many histories share one line-up."""

    figure: Figure
    shift: int
    line_ups: list[tuple[int, ...]]
    numbers: dict[tuple[int, ...], int] = field(default_factory=dict)

    def number(self, line_up: tuple[int, ...]) -> int:
        if line_up not in self.numbers:
            self.numbers[line_up] = len(self.line_ups)
            self.line_ups.append(line_up)
        return self.numbers[line_up]


class _Volley:
    def __init__(self, rules: Shooting, attack: Attack) -> None:
        self.rules = rules
        self.runs: list[_Run] = []
        self.steps = self.given = 0
        # Until half of the unit can be gone, each wound costs about a step for every state, and their number grows.
        frailest = (
            1 if any(kills_outright(rules, one, weapon) for weapon in attack.weapons) else one.wounds or 1
            for one in attack.models
        )
        strength = sum(one.count * wounds for one, wounds in zip(attack.models, frailest, strict=True))
        self.growing_until = min(strength // 2, sum(weapon.wounds or 0 for weapon in attack.weapons))
        for target, neighbours in groupby(line_up(attack.models), lambda figure: figure.target):
            figures = list(neighbours)
            self.runs.append(_Run(figures[0], BITS * len(self.runs), []))
            self.runs[-1].number((target.wounds or 1,) * len(figures))

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise Impossible(
                f"this volley has too many outcomes to count exactly (over {MOST_STEPS:,} steps). "
                "Try fewer kinds of model, or fewer models with several Wounds"
            )

    def moves(self, run: _Run, number: int, struck: int, weapon: Weapon) -> list[tuple[int, int]]:
        """One wound on each of a run's closest `struck` models, as (change to the state, ways)."""
        need = best_save(run.figure, weapon)
        fails = 6 if need is None else need - 1
        outright = kills_outright(self.rules, run.figure.target, weapon)
        before = run.line_ups[number]
        fronts: Mapping[tuple[int, ...], int] = {(): 1}
        for wounds in before[:struck]:
            hurt = () if outright or wounds == 1 else (wounds - 1,)
            grown: dict[tuple[int, ...], int] = defaultdict(int)
            for front, ways in fronts.items():
                grown[front + hurt] += ways * fails
                if fails < 6:
                    grown[(*front, wounds)] += ways * (6 - fails)
            fronts = grown
            self.spend(10 * len(fronts))
        return [((run.number(front + before[struck:]) - number) << run.shift, ways) for front, ways in fronts.items()]

    def fire(self, start: Weights, weapon: Weapon, *, official: bool) -> Weights:
        """waiting[w][r] holds the states with w wounds to give out, about to give some to run r."""
        total = weapon.wounds or 0
        done: dict[int, int] = defaultdict(int)
        waiting = [[done] * len(self.runs)]  # With no wound left, a state is done whichever run it has come to.
        waiting += [[defaultdict(int) for _ in self.runs] for _ in range(total)]
        waiting[total][0].update(start)
        known: list[dict[tuple[int, int], list[tuple[int, int]]]] = [{} for _ in self.runs]
        for left in range(total, 0, -1):
            queues, self.given = waiting[left], self.given + 1
            most_states = 2 * MOST_STEPS // max(1, self.growing_until - self.given)
            # A state that finds the last runs dead comes round to the first without using a wound.
            for sweep in (1, 2):
                for index, run in enumerate(self.runs):
                    states, queues[index] = queues[index], defaultdict(int)
                    following = (index + 1) % len(self.runs)
                    shift, line_ups, cache, steps = run.shift, run.line_ups, known[index], 0
                    for state, weight in states.items():
                        number = state >> shift & MASK
                        if not (alive := len(line_ups[number])):
                            if sweep == 2 and not following:
                                done[state] += weight * 6**left
                            else:
                                queues[following][state] += weight
                            continue
                        struck = 1 if official else min(alive, left)
                        if (moves := cache.get((number, struck))) is None:
                            moves = cache[number, struck] = self.moves(run, number, struck, weapon)
                        after = waiting[left - struck][index if official else following]
                        for change, ways in moves:
                            after[state + change] += weight * ways
                        steps += len(moves)
                        if steps > MOST_STEPS or len(after) > most_states:
                            self.spend(MOST_STEPS + 1)  # It would only take seconds and gigabytes to get there.
                    self.spend(steps + len(states))
        return done

    def chances(self, attack: Attack, *, official: bool) -> Chances:
        states: Weights = {0: 1}
        for weapon in attack.weapons:
            states = self.fire(states, weapon, official=official)
        outcomes = sum(states.values())
        lost = dict.fromkeys((run.figure.target.name for run in self.runs), 0)
        spread = [0] * (1 + sum(len(run.line_ups[0]) for run in self.runs))
        for state, weight in states.items():
            casualties = 0
            for run in self.runs:
                dead = len(run.line_ups[0]) - len(run.line_ups[state >> run.shift & MASK])
                lost[run.figure.target.name] += dead * weight
                casualties += dead
            spread[casualties] += weight
        return Chances(
            mean_casualties=sum(lost.values()) / outcomes,
            lost={name: weight / outcomes for name, weight in lost.items()},
            casualties=tuple(weight / outcomes for weight in spread),
            exact=tuple(str(Fraction(weight, outcomes)) for weight in spread),
        )


def odds(rules: Shooting, attack: Attack) -> Odds:
    check_attack(attack)
    if attack.kind != "shooting":
        raise Impossible(f'odds are worked out for shooting, and kind is "{attack.kind}"')
    models = sum(target.count for target in attack.models)
    wounds = sum(weapon.wounds or 0 for weapon in attack.weapons)
    if models > MOST_MODELS or wounds > MOST_WOUNDS:
        raise Impossible(f"odds are worked out for at most {MOST_MODELS} models and {MOST_WOUNDS} wounds")
    volley = _Volley(rules, attack)
    return Odds(volley.chances(attack, official=False), volley.chances(attack, official=True))
