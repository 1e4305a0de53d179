"""Blasts, barrages and templates: `area.*`."""

import math
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from warledger_rules.forty_k.attack import Attack, Figure, Position, Purpose, Tabletop, Target, Weapon
from warledger_rules.forty_k.shooting import one_by_one, round_robin
from warledger_rules.ruleset import Area
from warledger_rules.values import Impossible, find_name, listed

MM_PER_INCH = 25.4
# Positions are typed to a hundredth of an inch at best; this only absorbs floating-point error at an exact touch.
TOUCH = 1e-9


def strike(table: Tabletop, rules: Area, attack: Attack, figures: Sequence[Figure], *, fast: bool) -> None:
    under = covered(rules, attack, figures)
    for weapon in attack.weapons:
        if attack.kind == "template":
            weapon = replace(weapon, ignores_cover=True)
        wounded = _wounded(table, [figure for figure in under if figure.wounds], weapon)
        if rules.hits == "stay":
            one_by_one(table, wounded, weapon, 1, "area.hits")
            continue
        for unit in dict.fromkeys(map(_unit, wounded)):
            wounds = sum(_unit(figure) == unit for figure in wounded)
            round_robin(table, [figure for figure in figures if _unit(figure) == unit], weapon, wounds, fast=fast)


def _unit(figure: Figure) -> tuple[bool, str]:
    return figure.target.friendly, figure.target.unit


def _wounded(table: Tabletop, hit: Sequence[Figure], weapon: Weapon) -> list[Figure]:
    """A hit is a wound, unless the weapon says what it needs to wound."""
    if weapon.to_wound is None:
        return list(hit)
    need, wounded = max(weapon.to_wound, 2), []
    for name, neighbours in groupby(hit, lambda figure: figure.target.name):
        figures = list(neighbours)
        rolls = table.roll(len(figures), need, Purpose("roll", f"to wound {name} ({weapon.name})"))
        for figure, roll in zip(figures, rolls, strict=True):
            if roll is not None and roll >= need:
                wounded.append(figure)
            else:
                table.note(figure, weapon, 1, need, roll, "unharmed", 0, "area.hits")
    return wounded


def covered(rules: Area, attack: Attack, figures: Sequence[Figure]) -> list[Figure]:
    """The models under the marker. With positions, this also gives cover to those behind a wall."""
    if attack.aim is None:
        if any(figure.target.at for figure in figures):
            raise Impossible("models have positions, so the attack needs `aim`: where the marker or template points")
        return _named(figures)
    origin = attack.aim if attack.kind == "barrage" else attack.firer
    if origin is None and (attack.kind == "template" or attack.walls):
        raise Impossible(f"a {attack.kind} with positions needs `firer`: where the shot comes from")
    under = []
    for figure in figures:
        target = figure.target
        if target.at is None or target.count > 1 or target.covered is not None:
            raise Impossible(f"with `aim`, each model is listed alone, with `at` and without `covered`: {target.name}")
        if origin is not None and any(_crosses((origin, target.at), wall) for wall in attack.walls):
            figure.cover = min(figure.cover or rules.wall_cover, rules.wall_cover)
        if attack.kind == "template" and origin is not None:
            gap = _from_teardrop(rules, origin, attack.aim, target.at)
        else:
            across = rules.large_marker if attack.marker == "large" else rules.small_marker
            gap = math.dist(attack.aim, target.at) - across / 2
        if gap < _radius(rules, target) - TOUCH:
            under.append(figure)
    return under


def _named(figures: Sequence[Figure]) -> list[Figure]:
    """Those marked as covered; or all, if the attack marks none."""
    if all(figure.target.covered is None for figure in figures):
        return list(figures)
    under = []
    for _, neighbours in groupby(figures, lambda figure: id(figure.target)):
        group = list(neighbours)
        number = len(group) if group[0].target.covered is True else group[0].target.covered or 0
        if number > len(group):
            raise Impossible(f"{number} of {group[0].target.name} are covered, but there are only {len(group)}")
        under += group[:number]
    return under


def _radius(rules: Area, target: Target) -> float:
    base = target.base or min(rules.bases.values(), default=25)
    if isinstance(base, str):
        if (name := find_name(base, rules.bases)) is None:
            raise Impossible(f'{target.name} has a base of "{base}": give millimetres, or {listed(rules.bases)}')
        base = rules.bases[name]
    return base / MM_PER_INCH / 2


def _from_teardrop(rules: Area, tip: Position, aim: Position, point: Position) -> float:
    """Distance to a template: a circle at the far end, and its two tangents meeting at the tip."""
    if not (length := math.dist(tip, aim)):
        raise Impossible("`aim` is where the firer stands, so the template points nowhere")
    east, north = (aim[0] - tip[0]) / length, (aim[1] - tip[1]) / length
    x, y = point[0] - tip[0], point[1] - tip[1]
    along, across = x * east + y * north, abs(x * north - y * east)
    radius = rules.template_width / 2
    centre = rules.template_length - radius
    sine = radius / centre
    cosine = math.sqrt(1 - sine**2)
    along_edge = along * cosine + across * sine
    if along_edge < 0:
        return math.hypot(along, across)
    if along_edge > centre * cosine:
        return math.hypot(along - centre, across) - radius
    return across * cosine - along * sine


def _crosses(sight: tuple[Position, Position], wall: tuple[Position, Position]) -> bool:
    def side(line: tuple[Position, Position], point: Position) -> float:
        (ax, ay), (bx, by) = line
        return (bx - ax) * (point[1] - ay) - (by - ay) * (point[0] - ax)

    return side(wall, sight[0]) * side(wall, sight[1]) < 0 and side(sight, wall[0]) * side(sight, wall[1]) <= 0
