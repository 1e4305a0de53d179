"""The table rules: 40k wound allocation and Warzone combat. None of this needs a campaign or writes anything.

Each function takes `rules`, such as `campaign.state().rules`, and falls back on the preset for its game. Where a
function wants a model's stat, it takes a number, a Unit (meaning its first kind of model) or a Model.
"""

import contextlib
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from warledger._input import files, scalars, shorthand
from warledger._input.collector import Collector
from warledger._input.shape import conform
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.sources import FileSource, plain_data
from warledger._values.state import Model, Unit
from warledger_rules import items
from warledger_rules.compiler import game_of
from warledger_rules.forty_k import assault
from warledger_rules.forty_k import odds as _odds
from warledger_rules.forty_k import resolve as _resolve
from warledger_rules.forty_k.assault import Charge
from warledger_rules.forty_k.attack import Attack, Blow, Question, Remaining, Resolution, Target, Weapon
from warledger_rules.forty_k.odds import Chances, Odds
from warledger_rules.ruleset import Area, Assault, Combat, RuleSet, Shooting
from warledger_rules.settings import preset
from warledger_rules.values import Impossible, Item, listed
from warledger_rules.warzone import combat, gear
from warledger_rules.warzone.combat import Backblast, Deviation, Indirect, ShotgunMode, Sight, ToHit

__all__ = [
    "Attack",
    "AttackSource",
    "Backblast",
    "Blow",
    "Chances",
    "Charge",
    "Deviation",
    "Fighter",
    "Indirect",
    "Odds",
    "Question",
    "Remaining",
    "Resolution",
    "ShotgunMode",
    "Sight",
    "Target",
    "ToHit",
    "Weapon",
    "backblast",
    "charge",
    "cover",
    "deviate",
    "dice",
    "heavy_weapon",
    "indirect",
    "odds",
    "read_attack",
    "resolve",
    "shotgun",
    "shotgun_modes",
    "sketch",
    "to_hit",
]

AttackSource = Attack | FileSource | Mapping[str, Any]
Fighter = int | Unit | Model
_S = TypeVar("_S", Shooting, Area, Assault, Combat)
# Each section's field in a rule set, and the preset that has it.
_SECTIONS = {
    Shooting: ("shooting", "40k"),
    Area: ("area", "40k"),
    Assault: ("assault", "40k"),
    Combat: ("combat", "warzone"),
}


def _section(rules: RuleSet | None, kind: type[_S]) -> _S:
    name, game = _SECTIONS[kind]
    found: _S = getattr(rules, name, None) or getattr(preset(game), name)
    return found


@contextlib.contextmanager
def _at_the_table(source: object = None) -> Iterator[None]:
    try:
        yield
    except Impossible as error:
        raise InputError(Problem(str(error), files.name_of(source))) from None


def read_attack(source: AttackSource) -> Attack:
    """An attack from a TOML file or a dict, checked. Raises InputError for input that makes no sense."""
    name, collector = files.name_of(source), Collector()
    data = files.toml(*files.read(source)) if files.is_file(source) else source
    attack = conform(data, Attack, name, collector)
    if attack is None or collector.problems:
        raise InputError(*collector.problems)
    return attack


def sketch(models: str, weapons: str, *, kind: str = "shooting") -> Attack:
    """An attack from two lines of shorthand, such as "Wolf Guard 2+ 5++, 8 Grey Hunter 3+" and "3 Heavy bolter AP4".

    After a model's name: 3+ armour, 5++ invulnerable, 4+c cover, W2, T4, H3 (three are under the marker), and
    @Name for each striker that it touches. After a weapon's: AP4, S8, I4, 3+ to wound, and `character`.
    A character's number is of its hits if `hits` follows.

    Raises InputError for input that makes no sense.
    """
    return read_attack({"kind": kind, "model": shorthand.models(models), "weapon": shorthand.weapons(weapons)})


def dice(text: str) -> tuple[int, ...]:
    """D6 rolls as they are typed: "4,1,2", "4 1 2" or "412". Raises InputError for input that makes no sense."""
    faces = text.replace(",", " ").replace(";", " ").split()
    rolls = [scalars.as_whole(face) for face in (faces[0] if len(faces) == 1 and faces[0].isdecimal() else faces)]
    if None in rolls:
        raise InputError(f'"{text[:60]}" is not a list of dice, such as 4,1,6')
    with _at_the_table():
        _resolve.check_dice(found := tuple(roll or 0 for roll in rolls))
    return found


def resolve(
    attack: AttackSource,
    *,
    rolls: Sequence[int] = (),
    seed: int | None = None,
    choices: Sequence[str] = (),
    fast: bool = False,
    partial: bool = False,
    rules: RuleSet | None = None,
) -> Resolution:
    """Gives out an attack's wounds, with the `rolls` as they fell and then, if there is a `seed`, dice from that.

    `choices` follow any in the attack itself. Running out of dice or choices is an error, unless `partial`: then the
    result's `question` says what to ask the players, and you call again with their answer added.

    Raises InputError for input that makes no sense.
    """
    described, rolls = read_attack(attack), plain_data(rolls)
    described = replace(described, choices=(*described.choices, *choices))
    chance = random.Random(seed)
    more = None if seed is None else lambda: _d6(chance)
    sections = _resolve.AttackRules(_section(rules, Shooting), _section(rules, Area), _section(rules, Assault))
    with _at_the_table(attack):
        result = _resolve.resolve(sections, described, rolls, more, fast=fast, as_asked=partial)
        if (question := result.question) and not partial:
            if question.dice:
                raise Impossible(f"too few dice: after {len(rolls)}, the attack goes on. {question.text}")
            raise Impossible(f"a choice is needed. {question.text} It can be {', '.join(question.options)}")
    return result


def odds(attack: AttackSource, *, rules: RuleSet | None = None) -> Odds:
    """A volley's exact odds under the house rules and under the official closest-first rule.

    Raises InputError for input that makes no sense.
    """
    with _at_the_table(attack):
        return _odds.odds(_section(rules, Shooting), read_attack(attack))


def charge(
    distance: float,
    *,
    rolls: Sequence[int] = (),
    seed: int | None = None,
    rules: RuleSet | None = None,
    difficult: bool = False,
) -> Charge:
    """Whether a charge reaches, and how far the unit may move if it does not.

    Through `difficult` terrain it has one die more, which is also how `rolls` tell that it is.

    Raises InputError for input that makes no sense.
    """
    section, chance, rolls = _section(rules, Assault), random.Random(seed), plain_data(rolls)
    dice_needed = section.charge_dice + 1 if difficult else section.charge_dice
    if difficult and rolls and len(rolls) != dice_needed:
        raise InputError(f"a charge through difficult terrain takes {dice_needed} dice, not {len(rolls)}")
    if seed is not None and not rolls:
        rolls = [_d6(chance) for _ in range(dice_needed)]
    with _at_the_table():
        _resolve.check_dice(rolls)
        return assault.charge(section, distance, rolls)


def _stat(fighter: Fighter, stat: str) -> int:
    if not isinstance(fighter, Unit | Model):
        return scalars.whole(fighter, 0, 999)
    return fighter.stat(stat)


def to_hit(
    attacker: Fighter,
    defender: Fighter,
    *,
    shield: int | None = None,
    parry: bool = True,
    sidearm: bool = False,
    rules: RuleSet | None = None,
    catalogue: Sequence[Item] = (),
) -> ToHit:
    """The roll needed in close combat. With `sidearm`, the attacker rolls on MW instead of CC.

    It must carry one, which is told by its weapons' names and by their tags in the `catalogue`.

    Raises InputError for a figure that makes no sense, and Refusal if the rules forbid the attack.
    """
    section = _section(rules, Combat)
    if shield is None:
        model = defender.models[0] if isinstance(defender, Unit) else defender
        shield = model.shield if isinstance(model, Model) else 0
    skill = _stat(attacker, section.missile_stat if sidearm else section.close_stat)
    against = _stat(defender, section.close_stat)
    result = combat.close_combat(section, skill, against, scalars.whole(shield, 0, 999), parry=parry, sidearm=sidearm)
    if sidearm and isinstance(attacker, Unit | Model) and not _surely_has_sidearm(attacker, catalogue, rules):
        return replace(
            result, working=(f"Nothing recorded says that {attacker.name} has a sidearm: check it", *result.working)
        )
    return result


def _d6(chance: random.Random) -> int:
    """random() is the one method whose sequence Python promises to keep from release to release."""
    return int(chance.random() * 6) + 1


def _surely_has_sidearm(attacker: Unit | Model, catalogue: Sequence[Item], rules: RuleSet | None) -> bool:
    model = attacker.models[0] if isinstance(attacker, Unit) else attacker
    known = items.by_name([item for item in catalogue if item.kind == "weapon"])
    names = (gear.split_options(name)[0] for name in model.weapons)
    game = game_of(rules or preset("warzone"))
    found = gear.has_sidearm(game.gear, [items.find_item(known, name) or Item(name, "weapon", 0) for name in names])
    if found is False:
        carries = listed(model.weapons, "and")
        raise Refusal(Problem(f"{attacker.name} has no sidearm: it carries {carries}", rule="combat.sidearm"))
    return bool(found)


def heavy_weapon(firer: Fighter, *, rules: RuleSet | None = None) -> ToHit:
    """The roll needed with a heavy weapon that was picked up, and the actions that picking it up takes.

    Raises InputError for input that makes no sense.
    """
    section = _section(rules, Combat)
    return combat.heavy_pickup(section, _stat(firer, section.missile_stat))


def backblast(models: int, *, bearing: float | None = None, rules: RuleSet | None = None) -> Backblast:
    """What a rocket launcher does to the `models` behind it. `bearing` is the shot's direction in degrees.

    Raises InputError for input that makes no sense.
    """
    if bearing is not None and not -360 <= bearing <= 360:
        raise InputError(f"a bearing is from 0 to 360 degrees, not {bearing}")
    return combat.backblast(_section(rules, Combat), scalars.whole(models, 0, 999), bearing)


def shotgun_modes(*, rules: RuleSet | None = None) -> tuple[str, ...]:
    """The name of each template, and "slugs"."""
    return combat.shotgun_modes(_section(rules, Combat))


def shotgun(mode: str, *, current: str | None = None, damage: int = 0, rules: RuleSet | None = None) -> ShotgunMode:
    """What a shotgun does in a `mode`, which is "slugs" or a template's name, and the cost of changing to it.

    Raises InputError for input that makes no sense.
    """
    with _at_the_table():
        return combat.shotgun(_section(rules, Combat), mode, current, scalars.whole(damage, 0, 999))


def cover(*, ducked: bool, same_side: bool = False, rules: RuleSet | None = None) -> Sight:
    """Whether a model behind hard cover and another can see each other, and what ducking or standing up takes."""
    return combat.extra_cover(_section(rules, Combat), ducked=ducked, same_side=same_side)


def indirect(*, firer_sees: bool, friend_sees: bool, mortar: bool = False, hit: bool | None = None) -> Indirect:
    """Which procedure indirect fire follows. `hit` is what the scatter die showed, once it is rolled."""
    return combat.indirect(firer_sees=firer_sees, friend_sees=friend_sees, mortar=mortar, hit=hit)


def deviate(
    roll: int | str, distance: float, *, thrown: bool, direction: str | None = None, rules: RuleSet | None = None
) -> Deviation:
    """How far a shot over `distance` inches strays. `roll` is the distance die, and `direction` the arrow's.

    Raises InputError for input that makes no sense.
    """
    with _at_the_table():
        arrow = scalars.text(direction) if direction else None
        return combat.deviation(_section(rules, Combat), roll, distance, arrow, thrown=thrown)
