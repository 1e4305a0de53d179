"""Plays a 40k attack through with the dice and choices that it is given."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from warledger_rules.forty_k import area, assault, shooting
from warledger_rules.forty_k.attack import Attack, Purpose, Question, Remaining, Resolution, Tabletop, Weapon, line_up
from warledger_rules.ruleset import Area, Assault, Shooting
from warledger_rules.values import Impossible, counted, find_name, listed

MOST_MODELS = 500
MOST_WOUNDS = 2000
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


class AttackRules(NamedTuple):
    """The parts of a rule set that an attack needs."""

    shooting: Shooting
    area: Area
    assault: Assault


class _Waiting(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class _Players:
    """Hands out the dice and choices in order, and remembers those that were used."""

    def __init__(
        self, rolls: Sequence[int], choices: Sequence[str], more: Callable[[], int] | None, die_for_each_wound: bool
    ) -> None:
        self.rolls, self.choices, self.more = list(rolls), choices, more
        self.die_for_each_wound = die_for_each_wound
        self.rolled = 0
        self.chosen: list[str] = []

    def roll(self, count: int, need: int | None, purpose: Purpose) -> Sequence[int | None]:
        if need is None:
            if self.die_for_each_wound:
                self.rolled += count  # There is no save to take, so those dice are passed over.
            return [None] * count
        while self.more and len(self.rolls) < self.rolled + count:
            self.rolls.append(self.more())
        if (short := self.rolled + count - len(self.rolls)) > 0:
            noun = f"{purpose.noun}s" if short > 1 else purpose.noun
            number = NUMBERS[short] if short < len(NUMBERS) else short
            raise _Waiting(Question(f"Roll {number} {need}+ {noun} {purpose.rest}", dice=short))
        self.rolled += count
        return self.rolls[self.rolled - count : self.rolled]

    def choose(self, text: str, options: Sequence[str], rule: str) -> str:
        if len(self.chosen) == len(self.choices):
            raise _Waiting(Question(text, options=tuple(options)))
        given = self.choices[len(self.chosen)]
        # An option is such as "Trooper 2", and "Trooper" alone is the first of them.
        of_that_kind = (option for option in options if find_name(given, [option.rpartition(" ")[0]]))
        pick = find_name(given, options) or next(of_that_kind, None)
        if pick is None:
            raise Impossible(f'choice {len(self.chosen) + 1} is "{given}", but it must be {listed(options)} ({rule})')
        self.chosen.append(pick)
        return pick


def check_dice(rolls: Sequence[int]) -> None:
    for index, roll in enumerate(rolls, 1):
        if type(roll) is not int or not 1 <= roll <= 6:
            raise Impossible(f"die {index} is {roll}, but a D6 shows 1 to 6")


def _check_hits(attack: Attack, weapon: Weapon) -> None:
    if attack.kind != "assault" or not weapon.character:
        raise Impossible(
            f"only a character in an assault gives `hits`. Roll to wound, and give the `wounds` of {weapon.name}"
        )
    if weapon.wounds is not None:
        raise Impossible(f"{weapon.name} has `hits` or `wounds`, not both")


def check_attack(attack: Attack) -> None:
    if not attack.models or not attack.weapons:
        raise Impossible(f"the attack has no [[{'weapon' if attack.models else 'model'}]]")
    if sum(target.count for target in attack.models) > MOST_MODELS:
        raise Impossible(f"an attack can have at most {MOST_MODELS} models")
    if sum(weapon.wounds or weapon.hits or 1 for weapon in attack.weapons) > MOST_WOUNDS:
        raise Impossible(f"an attack can have at most {MOST_WOUNDS} wounds")
    is_area = attack.kind not in ("shooting", "assault")
    for weapon in attack.weapons:
        if weapon.hits is not None:
            _check_hits(attack, weapon)
            continue
        if is_area and weapon.wounds is not None:
            raise Impossible(f"a {attack.kind} hits each covered model once, so {weapon.name} takes no `wounds`")
        if not is_area and weapon.wounds is None:
            raise Impossible(f"{weapon.name} needs `wounds`: how many it caused")
        if not is_area and weapon.to_wound is not None:
            raise Impossible(f"the `wounds` of {weapon.name} are already rolled, so it takes no `to_wound`")
    if not is_area and (attack.aim or any(target.covered is not None for target in attack.models)):
        raise Impossible(f'`aim` and `covered` belong to a blast, barrage or template, and kind is "{attack.kind}"')
    if attack.kind != "assault" and any(target.touching for target in attack.models):
        raise Impossible(f'`touching` belongs to an assault, and kind is "{attack.kind}"')


def resolve(
    rules: AttackRules,
    attack: Attack,
    rolls: Sequence[int],
    more: Callable[[], int] | None = None,
    *,
    fast: bool = False,
    as_asked: bool = False,
) -> Resolution:
    """Goes as far as the dice allow. `more` supplies dice once `rolls` runs out.

    Players roll either for each save that can be taken or for each wound, and the number of dice tells which.
    Dice that were rolled `as_asked` are always the former.
    """
    check_attack(attack)
    check_dice(rolls)
    if fast and not rules.shooting.fast_dice:
        raise Impossible("this club does not use Fast Dice (shooting.fast-dice)")
    wounds = sum(weapon.wounds or 0 for weapon in attack.weapons)
    has_hits = any(weapon.hits is not None for weapon in attack.weapons)
    die_for_each_wound = not as_asked and not has_hits and 0 < len(rolls) == wounds
    players = _Players(rolls, attack.choices, more, die_for_each_wound)
    table = Tabletop(rules.shooting, players.roll, players.choose)
    figures = line_up(attack.models)
    question = None
    try:
        if attack.kind == "shooting":
            shooting.shoot(table, figures, attack.weapons, fast=fast)
        elif attack.kind == "assault":
            assault.fight(table, rules.assault, figures, attack.weapons)
        else:
            area.strike(table, rules.area, attack, figures, fast=fast)
    except _Waiting as waiting:
        question = waiting.question
    if not question and not die_for_each_wound and players.rolled < len(rolls):
        raise Impossible(f"too many dice: {len(rolls)} were given and the attack takes {players.rolled}")
    if not question and len(players.chosen) < len(attack.choices):
        needed = counted(len(players.chosen), "choice")
        raise Impossible(f"too many choices: {len(attack.choices)} were given and the attack takes {needed}")
    alive = Counter(figure.target.name for figure in figures if figure.wounds)
    return Resolution(
        alive={target.name: alive[target.name] for target in attack.models},
        steps=tuple(table.blows),
        models=tuple(Remaining(figure.target.name, figure.number, figure.wounds) for figure in figures),
        wasted=table.wasted,
        rolls=tuple(players.rolls),
        choices=tuple(players.chosen),
        question=question,
    )
