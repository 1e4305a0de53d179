"""Charges and close combat: `assault.*`."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from warledger_rules.forty_k.attack import Figure, Purpose, Tabletop, Weapon, best_save, needed_to_wound
from warledger_rules.ruleset import Assault
from warledger_rules.values import Impossible, find_name, listed


class Charge(Struct, frozen=True):
    """`inches` is how far the unit may move, whether or not it reached."""

    reached: bool
    inches: int
    rolls: tuple[int, ...]
    working: tuple[str, ...]


def charge(rules: Assault, distance: float, rolls: Sequence[int]) -> Charge:
    """One die more than usual is a charge through difficult terrain, where the highest does not count."""
    usual = rules.charge_dice
    if len(rolls) not in (usual, usual + 1):
        raise Impossible(f"a charge takes {usual} dice, or {usual + 1} through difficult terrain, not {len(rolls)}")
    if not 0 <= distance <= 1000:
        raise Impossible(f"the distance must be from 0 to 1000 inches, not {distance:g}")
    counting, working = list(rolls), []
    if len(rolls) > usual:
        counting.remove(max(rolls))
        working.append(f"Through difficult terrain the lowest {usual} count, so the {max(rolls)} does not")
    total = sum(counting)
    reached = total >= distance
    short = f'It falls short, but may still advance up to {total}" as chargers do (assault.failed-charge)'
    working.append(f'{" + ".join(map(str, counting))} = {total} against {distance:g}"')
    working.append("It charges home" if reached else short)
    return Charge(reached, total, tuple(rolls), tuple(working))


def fight(table: Tabletop, rules: Assault, figures: Sequence[Figure], strikers: Sequence[Weapon]) -> None:
    names = [striker.name for striker in strikers]
    for figure in figures:
        for name in figure.target.touching:
            if not find_name(name, names):
                raise Impossible(f'{figure.target.name} touches "{name}", but the strikers are {listed(names, "and")}')
    if not any(figure.target.touching for figure in figures):
        raise Impossible("no model has `touching`: name the strikers that each is in base contact with")
    for step in sorted({striker.initiative or 0 for striker in strikers}, reverse=True):
        now = [replace(striker, ignores_cover=True) for striker in strikers if (striker.initiative or 0) == step]
        pool: list[Weapon] = []
        for striker in now:
            for_the_pool = _character(table, figures, striker) if striker.character else striker.wounds or 0
            pool += [striker] * for_the_pool
        _allocate(table, rules, figures, now, pool)


def _touching(figures: Sequence[Figure], strikers: Sequence[Weapon]) -> list[Figure]:
    living = (figure for figure in figures if figure.wounds)
    return [figure for figure in living if any(find_name(striker.name, figure.target.touching) for striker in strikers)]


def _character(table: Tabletop, figures: Sequence[Figure], striker: Weapon) -> int:
    """Places a character's hits or wounds where it likes. Returns those that outlast the models touching it."""
    left, blow = (striker.wounds or 0, "wound") if striker.hits is None else (striker.hits, "hit")
    while left and (options := _touching(figures, [striker])):
        figure = _pick(table, f"Where does {striker.name} put its next {blow}?", options, "assault.characters")
        _wound(table, figure, striker, 1, "assault.characters")
        left -= 1
    return left


def _allocate(
    table: Tabletop, rules: Assault, figures: Sequence[Figure], now: Sequence[Weapon], pool: list[Weapon]
) -> None:
    """`due` are the models in base contact that have not yet had a wound in this lap."""
    lap, due = 1, _touching(figures, now)
    for index, weapon in enumerate(pool):
        eligible = _touching(figures, now)
        if not due:
            lap, due = (lap + 1, eligible) if rules.allocation == "laps" else (2, [])
        coming = pool[index : index + len(due)]
        if due and len(coming) == len(due) and len({(wound.ap, wound.strength) for wound in coming}) == 1:
            figure = due[0]  # Every model is about to get the same wound, so there is nothing to choose.
        elif options := due or eligible or [figure for figure in figures if figure.wounds][:1]:
            figure = _pick(table, f"Who takes the next wound from {weapon.name}?", options, "assault.allocation")
        else:
            table.wasted += 1
            continue
        due = [other for other in due if other is not figure]
        _wound(table, figure, weapon, lap, "assault.allocation")


def _pick(table: Tabletop, text: str, options: Sequence[Figure], rule: str) -> Figure:
    if len(options) == 1:
        return options[0]
    labels = [figure.label for figure in options]
    return options[labels.index(table.choose(text, labels, rule))]


def _wound(table: Tabletop, figure: Figure, weapon: Weapon, lap: int, rule: str) -> None:
    if weapon.hits is not None and not _hit_wounds(table, figure, weapon, lap, rule):
        return
    (roll,) = table.roll(1, best_save(figure, weapon), Purpose("save", f"for {figure.label} ({weapon.name})"))
    table.suffer(figure, weapon, lap, roll, rule)


def _hit_wounds(table: Tabletop, figure: Figure, weapon: Weapon, lap: int, rule: str) -> bool:
    need = needed_to_wound(weapon, figure.target)
    if need is None:
        raise Impossible(
            f"the hits of {weapon.name} need its `to_wound`, or its `strength` and {figure.target.name}'s `toughness`"
        )
    (roll,) = table.roll(1, need if need <= 6 else None, Purpose("roll", f"to wound {figure.label} ({weapon.name})"))
    if roll is None or roll < need:
        table.note(figure, weapon, lap, need if need <= 6 else None, roll, "unharmed", 0, rule)
    return roll is not None and roll >= need
