"""Giving out shooting wounds: `shooting.*`."""

from collections.abc import Sequence
from itertools import groupby

from warledger_rules.forty_k.attack import Figure, Purpose, Tabletop, Weapon, best_save


def shoot(table: Tabletop, figures: Sequence[Figure], weapons: Sequence[Weapon], *, fast: bool) -> None:
    """Each weapon group, in the shooter's order, starts again at the closest model."""
    for weapon in weapons:
        round_robin(table, figures, weapon, weapon.wounds or 0, fast=fast)


def round_robin(table: Tabletop, figures: Sequence[Figure], weapon: Weapon, wounds: int, *, fast: bool) -> None:
    lap = 0
    while wounds and (struck := [figure for figure in figures if figure.wounds][:wounds]):
        lap += 1
        wounds -= len(struck)
        if fast:
            _together(table, struck, weapon, lap)
        else:
            one_by_one(table, struck, weapon, lap, "shooting.round-robin")
    table.wasted += wounds


def one_by_one(table: Tabletop, struck: Sequence[Figure], weapon: Weapon, lap: int, rule: str) -> None:
    for (name, need), neighbours in groupby(struck, lambda figure: (figure.target.name, best_save(figure, weapon))):
        figures = list(neighbours)
        for figure, roll in zip(figures, table.roll(len(figures), need, _purpose(name, weapon, lap)), strict=True):
            table.suffer(figure, weapon, lap, roll, rule)


def _together(table: Tabletop, struck: Sequence[Figure], weapon: Weapon, lap: int) -> None:
    groups: dict[tuple[str, int | None, int, int | None], list[Figure]] = {}
    for figure in struck:
        key = (figure.target.name, best_save(figure, weapon), figure.wounds, figure.target.toughness)
        groups.setdefault(key, []).append(figure)
    for (name, need, _, _), figures in groups.items():
        # Lowest first, so that the failures fall on the closest models.
        rolls = sorted(table.roll(len(figures), need, _purpose(name, weapon, lap)), key=lambda roll: roll or 0)
        for figure, roll in zip(figures, rolls, strict=True):
            table.suffer(figure, weapon, lap, roll, "shooting.fast-dice")


def _purpose(name: str, weapon: Weapon, lap: int) -> Purpose:
    return Purpose("save", f"for {name} ({weapon.name}, lap {lap})")
