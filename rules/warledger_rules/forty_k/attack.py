"""A 40k attack as it is described, and the saving throws that shooting, blasts and assaults share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from warledger_rules.ruleset import IS_A_ROLL, Inches, Shooting
from warledger_rules.values import Count, Label, Name, Quantity, Value

Need = Annotated[int, Meta(ge=1, le=7, extra=IS_A_ROLL)]
Characteristic = Annotated[int, Meta(ge=1, le=99)]
Coordinate = Annotated[float, Meta(ge=-1000, le=1000)]
Position = tuple[Coordinate, Coordinate]


class Target(Struct, frozen=True, omit_defaults=True):
    """Models of one kind that are next to each other in the order, closest first."""

    name: Name
    count: Count = 1
    save: Need | None = None
    invulnerable: Need | None = None
    cover: Need | None = None
    wounds: Characteristic | None = None
    toughness: Characteristic | None = None
    covered: Quantity | bool | None = None
    friendly: bool = False
    unit: Label = ""
    at: Position | None = None
    base: Inches | Name | None = None
    touching: tuple[Name, ...] = ()


class Weapon(Struct, frozen=True, omit_defaults=True):
    """A group of like wounds. In an assault it is one striker's, at its Initiative.

    A character may give its `hits` instead. Each is placed, and then rolled to wound against that model.
    """

    name: Name
    wounds: Quantity | None = None
    ap: Need | None = None
    strength: Characteristic | None = None
    ignores_cover: bool = False
    to_wound: Need | None = None
    initiative: Quantity | None = None
    character: bool = False
    hits: Quantity | None = None


class Attack(Struct, frozen=True, omit_defaults=True, rename={"models": "model", "weapons": "weapon"}):
    """A volley, a blast or one side's blows in an assault. Positions are in inches."""

    kind: Literal["shooting", "blast", "barrage", "template", "assault"] = "shooting"
    models: tuple[Target, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    firer: Position | None = None
    aim: Position | None = None
    marker: Literal["small", "large"] = "small"
    walls: tuple[tuple[Position, Position], ...] = ()
    choices: tuple[Name, ...] = ()


class Blow(Struct, frozen=True):
    """One wound given to one model. `position` counts models from the closest, and `need` is None with no save."""

    weapon: str
    lap: int
    model: str
    number: int
    position: int
    need: int | None
    roll: int | None
    result: Literal["saved", "wounded", "killed", "unharmed"]
    damage: int
    rule: str


class Question(Struct, frozen=True):
    """What an unfinished attack is waiting for: some `dice`, or one of `options`."""

    text: str
    dice: int = 0
    options: tuple[str, ...] = ()


class Remaining(Struct, frozen=True):
    """One model and the Wounds that it has left."""

    name: str
    number: int
    wounds: int


class Resolution(Value, frozen=True):
    """How an attack went, or has gone so far if there is a `question`."""

    alive: Mapping[str, int]
    steps: tuple[Blow, ...]
    models: tuple[Remaining, ...]
    wasted: int
    rolls: tuple[int, ...]
    choices: tuple[str, ...]
    question: Question | None


@dataclass(eq=False)
class Figure:
    """One model, while an attack is worked out."""

    target: Target
    number: int
    position: int
    wounds: int
    cover: int | None

    @property
    def label(self) -> str:
        return f"{self.target.name} {self.number}"


def line_up(targets: Iterable[Target]) -> list[Figure]:
    figures: list[Figure] = []
    numbers: dict[str, int] = {}
    for target in targets:
        for _ in range(target.count):
            numbers[target.name] = numbers.get(target.name, 0) + 1
            figures.append(Figure(target, numbers[target.name], len(figures), target.wounds or 1, target.cover))
    return figures


def best_save(figure: Figure, weapon: Weapon) -> int | None:
    armour = figure.target.save
    if armour is not None and weapon.ap is not None and weapon.ap <= armour:
        armour = None
    saves = [armour, figure.target.invulnerable, None if weapon.ignores_cover else figure.cover]
    return min((max(save, 2) for save in saves if save is not None and save <= 6), default=None)


def needed_to_wound(weapon: Weapon, target: Target) -> int | None:
    """By the base game's chart of Strength against Toughness, where 7 cannot be rolled. None if either is unknown."""
    if weapon.to_wound is not None:
        return max(weapon.to_wound, 2)
    if weapon.strength is None or target.toughness is None:
        return None
    tougher_by = target.toughness - weapon.strength
    return 6 if tougher_by == 3 else min(7, max(2, 4 + tougher_by))


def kills_outright(rules: Shooting, target: Target, weapon: Weapon) -> bool:
    return bool(weapon.strength and target.toughness and weapon.strength >= rules.instant_death * target.toughness)


class Purpose(NamedTuple):
    """What some dice are for, as in "Roll two 3+ saves for Trooper": the `noun` is "save", and the `rest` follows it."""

    noun: str
    rest: str


@dataclass
class Tabletop:
    """An attack in progress. `roll(count, need, purpose)` and `choose(question, options, rule)` ask the players."""

    rules: Shooting
    roll: Callable[[int, int | None, Purpose], Sequence[int | None]]
    choose: Callable[[str, Sequence[str], str], str]
    blows: list[Blow] = field(default_factory=list)
    wasted: int = 0

    def suffer(self, figure: Figure, weapon: Weapon, lap: int, roll: int | None, rule: str) -> None:
        need = best_save(figure, weapon)
        if need is not None and roll is not None and roll >= need:
            self.note(figure, weapon, lap, need, roll, "saved", 0, rule)
            return
        damage = figure.wounds if kills_outright(self.rules, figure.target, weapon) else 1
        figure.wounds -= damage
        self.note(figure, weapon, lap, need, roll, "wounded" if figure.wounds else "killed", damage, rule)

    def note(
        self,
        figure: Figure,
        weapon: Weapon,
        lap: int,
        need: int | None,
        roll: int | None,
        result: Literal["saved", "wounded", "killed", "unharmed"],
        damage: int,
        rule: str,
    ) -> None:
        name, number = figure.target.name, figure.number
        self.blows.append(Blow(weapon.name, lap, name, number, figure.position, need, roll, result, damage, rule))
