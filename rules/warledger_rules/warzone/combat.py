"""Warzone at the table: `combat.*`. Each answer comes with its working."""

from typing import Literal

from msgspec import Struct

from warledger_rules.ruleset import Combat
from warledger_rules.stats import look_up
from warledger_rules.values import Impossible, counted, find_name, listed

Mode = Literal["shot", "blocked", "scatter"]


class ToHit(Struct, frozen=True):
    """Hit on a roll at or under `need`."""

    need: int
    chance: float
    actions: int
    working: tuple[str, ...]


class Backblast(Struct, frozen=True):
    """What `backblast` gives."""

    hits: int
    damage: int
    bearing: float | None
    working: tuple[str, ...]


class ShotgunMode(Struct, frozen=True):
    """What `shotgun` gives."""

    mode: str
    actions: int
    damage: int
    range: float
    template: bool
    working: tuple[str, ...]


class Sight(Struct, frozen=True):
    """Who sees whom behind hard cover."""

    visible: bool
    actions: int
    working: tuple[str, ...]


class Indirect(Struct, frozen=True):
    """A normal `shot`, a roll of the deviation dice (`scatter`), or `blocked` for want of anyone who sees."""

    procedure: Mode
    deviates: bool | None
    working: tuple[str, ...]


class Deviation(Struct, frozen=True):
    """What `deviate` gives."""

    inches: float
    direction: str | None
    capped: bool
    working: tuple[str, ...]


def defence(rules: Combat, skill: int, shield: int = 0, *, parry: bool = True) -> int:
    return look_up(rules.defence, skill) - shield if parry else 0


def _to_hit(rules: Combat, need: int, actions: int, working: list[str]) -> ToHit:
    faces = max(0, min(need, rules.die))
    working.append(f"Hits on 1 to {faces} on a d{rules.die}" if faces else "Cannot hit")
    return ToHit(need, faces / rules.die, actions, tuple(working))


def close_combat(rules: Combat, value: int, defender: int, shield: int, *, parry: bool, sidearm: bool) -> ToHit:
    """`value` is the attacker's CC or, if the owner of a `sidearm` prefers, its MW."""
    stat = rules.missile_stat if sidearm else rules.close_stat
    aside = ", with a sidearm (combat.sidearm)" if sidearm else ""
    working = [f"Attacker's {stat} {value}{aside}"]
    modifier = defence(rules, defender, shield, parry=parry)
    if parry:
        base = look_up(rules.defence, defender)
        working.append(f"Defender's {rules.close_stat} {defender} gives {rules.def_name} {base} (combat.def)")
        if shield:
            working.append(f"A +{shield} shield makes it {modifier}")
    else:
        working.append(f"The defender may not parry, so it has no {rules.def_name}, shield or not (combat.def)")
    return _to_hit(rules, value + modifier, 0, working)


def heavy_pickup(rules: Combat, missile: int) -> ToHit:
    working = [
        f"Picking it up takes {counted(rules.pickup_actions, 'action')}, by a model of the same troop",
        f"{rules.missile_stat} {missile} {rules.pickup_modifier:+}, for this battle only (combat.heavy-pickup)",
    ]
    return _to_hit(rules, missile + rules.pickup_modifier, rules.pickup_actions, working)


def backblast(rules: Combat, models: int, bearing: float | None) -> Backblast:
    behind = None if bearing is None else (bearing + 180) % 360
    working = (
        "No bracing is needed. Lay the flamer template " + ("straight behind" if behind is None else f"at {behind:g}°"),
        f"{counted(models, 'model')} under it: one Damage {rules.backblast_damage} hit each (combat.rocket)",
    )
    return Backblast(models, rules.backblast_damage, behind, working)


def shotgun_modes(rules: Combat) -> tuple[str, ...]:
    return *rules.templates, "slugs"


def shotgun(rules: Combat, mode: str, current: str | None, damage: int) -> ShotgunMode:
    def known(name: str) -> str:
        modes = shotgun_modes(rules)
        if found := find_name(name, modes) or find_name(f"{name}s", modes):
            return found
        raise Impossible(f'a shotgun has no "{name}" mode, only {listed(modes)}')

    mode = known(mode)
    actions = rules.mode_actions if current is not None and known(current) != mode else 0
    change = f"Changing takes {counted(actions, 'action')}" if actions else "No change, so no action"
    change += " (combat.shotgun-mode)"
    if mode == "slugs":
        effect = f'{rules.slug_damage:+} Damage, {rules.slug_range:g}" range and no template (combat.slugs)'
        result = [f"Damage {damage} becomes {damage + rules.slug_damage}"] if damage else []
        working = (change, effect, *result, "An aiming bonus lasts for one shot")
        return ShotgunMode(mode, actions, damage + rules.slug_damage, rules.slug_range, False, working)
    effect = f'The {mode} template, {rules.templates[mode]:g}" long (a size for the club to check)'
    unchanged = [f"Damage stays {damage}"] if damage else []
    return ShotgunMode(mode, actions, damage, rules.templates[mode], True, (change, effect, *unchanged))


def extra_cover(rules: Combat, *, ducked: bool, same_side: bool) -> Sight:
    visible = same_side or not ducked
    if not ducked:
        seen = "A standing model sees over its cover and is seen"
    elif same_side:
        seen = "On its own side of the cover, a ducked model can be seen and shot"
    else:
        seen = "Across the cover neither sees the other, so there is no shot and no Wait action"
    actions, move = (rules.stand_actions, "Standing up") if ducked else (rules.duck_actions, "Ducking")
    return Sight(visible, actions, (f"{seen} (combat.extra-cover)", f"{move} takes {counted(actions, 'action')}"))


def indirect(*, firer_sees: bool, friend_sees: bool, mortar: bool, hit: bool | None) -> Indirect:
    if not firer_sees and not friend_sees:
        return Indirect(
            "blocked", None, ("No friendly unit sees the target, so it cannot be aimed at (combat.indirect)",)
        )
    if firer_sees and not mortar:
        return Indirect("shot", None, ("The firer sees it: a normal shot, with the target's cover (combat.indirect)",))
    working = [f"{'It is a mortar' if mortar else 'Only a friend sees it'}: roll the deviation dice (combat.indirect)"]
    if hit is None or hit:
        working.append("A Hit lands on target")
    if not hit:
        working.append("An arrow deviates")
    return Indirect("scatter", None if hit is None else not hit, tuple(working))


def deviation(rules: Combat, roll: int | str, distance: float, direction: str | None, *, thrown: bool) -> Deviation:
    faces = [*map(str, rules.distance_die), "!"]
    if (face := str(roll).strip()) not in faces:
        raise Impossible(f"the distance die shows {listed(faces)}, not {roll} (combat.deviation)")
    if not 0 < distance <= 1000:
        raise Impossible(f"the range must be more than 0 and at most 1000 inches, not {distance:g}")
    misfire = rules.thrown_misfire if thrown else rules.launched_misfire
    moved: float = misfire if face == "!" else int(face)
    working = [f"The distance die shows {face}" + (f", which counts as {moved}" if face == "!" else "")]
    if thrown:
        moved = moved * rules.thrown_percent / 100
        working.append(f'A thrown grenade moves {rules.thrown_percent}% of that: {moved:g}"')
    cap = distance * rules.deviation_cap_percent / 100
    if moved > cap:
        working.append(f'It is held to {rules.deviation_cap_percent}% of the {distance:g}" range: {cap:g}"')
    inches = float(min(moved, cap))
    way = f"towards {direction}" if direction else "along the scatter die's arrow (the small one on a Hit)"
    working.append(f'It moves {inches:g}" {way} (combat.deviation)')
    return Deviation(inches, direction, moved > cap, tuple(working))
