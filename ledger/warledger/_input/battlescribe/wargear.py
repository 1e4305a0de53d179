"""Who carries what. A roster says how many of a weapon a squad has, and seldom which of its models hold them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from warledger._input.battlescribe.elements import tidy
from warledger._input.battlescribe.models import FOLLOWER, MOUNT, ModelSelection, is_a_heading
from warledger._input.battlescribe.name_matching import LOADOUT, noun, similarity
from warledger._input.battlescribe.selections import Selection
from warledger._input.scalars import as_item
from warledger._values.errors import InputError
from warledger_rules.values import ABILITY, listed, name_key

WEAPON_WORDS = re.compile(
    r"(pistol|gun|bolter|rifle|carbine|cannon|flamer|melta|blaster|sword|axe|knife|blade|spear|lance|fist|claw|hammer"
    r"|maul|mace|choppa|shoota|slugga|missile launcher|close combat weapon)s?$"
)
SPECIAL_WEAPON = re.compile(r"flamer|melta|plasma|launcher|cannon|heavy|big ")
MOST_ON_A_MODEL = 100


@dataclass(eq=False)
class Piece:
    """`kind` is weapon, equipment or ordinary. It `goes_with` another that it is part of, and is carried with that."""

    name: str
    kind: str
    count: int
    points: Fraction = Fraction()
    profiles: frozenset[str] = frozenset()
    goes_with: "Piece | None" = None
    is_for_each: bool = False
    is_for_one: bool = False
    points_each: Fraction = Fraction()


@dataclass(eq=False)
class Bearer:
    """One model. `special` is what it has been dealt that the others of its kind have not."""

    found: ModelSelection
    points: Fraction
    pieces: list[Piece] = field(default_factory=list)
    special: list[Piece] = field(default_factory=list)

    def has(self, piece: Piece) -> bool:
        return any(
            held.name == piece.name or (held.profiles and held.profiles == piece.profiles) for held in self.pieces
        )

    def names(self, kind: str) -> list[str]:
        return [as_typed(piece.name, piece.points_each) for piece in self.pieces if piece.kind == kind]


def as_typed(name: str, points: Fraction, *, is_due: bool = False) -> str:
    """With its points, so that they go with it if it is moved, sold or lost. They are left out if in doubt, unless `is_due`."""
    is_plain = points > 0 and points.denominator == 1 and " + " not in name
    return f"{name}={max(0, round(points))}" if is_plain or is_due else as_item(name)


def pieces_in(holder: Selection) -> list[Piece]:
    weapons = {name_key(profile.name) for part in holder.walk() for profile in part.weapon_profiles}
    return [piece for child in holder.children for piece in _pieces(child, None, weapons)]


def assign_wargear(top: Selection, found: Sequence[ModelSelection], doubts: list[str]) -> list[Bearer]:
    """Each model of a unit with its own wargear, and then with its share of what each selection above it holds."""
    by_selection = {
        one.selection: [Bearer(one, one.selection.points / one.selection.count) for _ in range(one.selection.count)]
        for one in found
    }
    weapons = {name_key(profile.name) for part in top.walk() for profile in part.weapon_profiles}

    def distribute_within(holder: Selection) -> list[Bearer]:
        parts = [child for child in holder.children if any(part in by_selection for part in child.walk())]
        inner = [bearer for part in parts for bearer in distribute_within(part)]
        own = by_selection.get(holder)
        others = (child for child in holder.children if child not in parts)
        pieces = [piece for child in others for piece in _pieces(child, None, weapons)]
        bearers = own or _without_transports(inner)
        _distribute(
            _pieces_from_profiles(holder, is_any_unarmed=not own and any(not one.names("weapon") for one in bearers))
            + pieces,
            bearers,
            doubts,
            is_their_own=own is not None,
        )
        return [*(own or ()), *inner]

    distribute_within(top)
    return [bearer for bearers in by_selection.values() for bearer in bearers]


def _without_transports(bearers: list[Bearer]) -> list[Bearer]:
    """A squad's wargear is not its transport's, nor its drones'."""

    def is_apart(found: ModelSelection) -> bool:
        return bool((found.profile and found.profile.is_vehicle) or FOLLOWER.search(name_key(found.selection.name)))

    return [bearer for bearer in bearers if not is_apart(bearer.found)] or bearers


def _pieces_from_profiles(holder: Selection, *, is_any_unarmed: bool) -> list[Piece]:
    """What it has as a profile alone. One that is also selected inside it is standard issue only if some models lack any."""
    inside = [part for part in holder.walk() if part is not holder]
    taken = {name_key(name) for part in inside for name in _names_of(part)}
    kinds = {one.name: "ordinary" for one in holder.profiles if re.search("wargear|equipment", one.type.lower())}
    kinds |= {profile.name: "weapon" for profile in holder.weapon_profiles}
    return [
        Piece(name, kind, 1, profiles=frozenset([name_key(name)]), is_for_each=True)
        for name, kind in kinds.items()
        if name and (name_key(name) not in taken or (is_any_unarmed and _is_standard(name, holder)))
    ]


def _is_standard(weapon: str, holder: Selection) -> bool:
    is_the_squads = any(name_key(weapon) in map(name_key, _names_of(child)) for child in holder.children)
    return not is_the_squads and not SPECIAL_WEAPON.search(name_key(weapon))


def _names_of(selection: Selection) -> list[str]:
    return [selection.name, *(profile.name for profile in selection.profiles)]


def _pieces(selection: Selection, parent: Piece | None, weapons: set[str]) -> Iterator[Piece]:
    """`weapons` are the names of all the weapon profiles in its unit."""
    piece, name = None, selection.name
    if not (selection.is_damage_table or _is_only_a_heading(selection) or selection.item == ABILITY):
        profiles = frozenset(name_key(profile.name) for profile in selection.weapon_profiles)
        together = parent if parent and selection.count % parent.count == 0 else None
        if together and together.count == 1 < selection.count and not together.profiles:
            together = None  # Its number is for the whole squad.
        called = name if selection.called == name else tidy(f"{selection.called} ({name})")
        piece = Piece(called, _kind(selection, weapons), selection.count, selection.points, profiles, together)
        piece.is_for_one = selection.is_for_one
        yield piece
        for profile in selection.weapon_profiles if piece.kind != "weapon" else ():  # A mount's own.
            yield Piece(profile.name, "weapon", piece.count, goes_with=piece)
    for child in selection.children:
        yield from _pieces(child, piece or parent, weapons)


def _is_only_a_heading(selection: Selection) -> bool:
    """Such as "Standard Wargear", or "Power Weapon" above "Power Sword"."""
    name = name_key(selection.name)
    if selection.points or selection.profiles or selection.item or selection.called != selection.name:
        return False
    parts = re.split(" and |&| with ", name)
    is_repeated = all(any(similarity(part, child.name) for child in selection.children) for part in parts)
    is_general = is_a_heading(name) and not WEAPON_WORDS.search(name) and bool(selection.children or _is_plural(name))
    return is_repeated or is_general


def _kind(selection: Selection, weapons: set[str]) -> str:
    name = name_key(selection.name)
    if selection.item in ("weapon", "equipment", "ordinary"):
        return selection.item
    if selection.bodies or (
        MOUNT.search(" ".join(noun(name))) and not any(similarity(name, one.name) for one in selection.profiles)
    ):
        return "ordinary"
    is_named_as_one = not selection.profiles and (
        name in weapons or WEAPON_WORDS.search(LOADOUT.split(name)[0].strip())
    )
    return "weapon" if selection.weapon_profiles or is_named_as_one else "ordinary"


def _is_plural(name: str) -> bool:
    return bool(re.search(r"([^s]s|wargear|equipment)$", name_key(name)))


def _distribute(pieces: Sequence[Piece], bearers: list[Bearer], doubts: list[str], *, is_their_own: bool) -> None:
    """The most numerous are dealt first, so that a special weapon goes to a model that has been left without."""
    holders: dict[Piece, list[Bearer]] = {}
    are_counted = any(piece.kind == "weapon" and piece.count > 1 for piece in pieces)
    # As many weapons as there are models, of which some are paid for, are one each.
    chosen = [piece for piece in pieces if piece.kind == "weapon" and not (piece.goes_with or piece.is_for_each)]
    are_one_each = is_their_own and len(chosen) == len(bearers) and any(piece.points for piece in chosen)
    guessed = []
    for piece in sorted((piece for piece in pieces if not piece.goes_with), key=lambda piece: -piece.count):
        if piece.count == 1 < len(bearers) and _is_for_each(piece, are_counted=are_counted or are_one_each):
            holders[piece] = [bearer for bearer in bearers if is_their_own or not bearer.has(piece)] or bearers[:1]
            continue
        each, rest = divmod(piece.count, len(bearers))
        some = _choose_bearers(bearers, rest, piece)
        holders[piece] = _repeated(bearers, each) + some
        for bearer in some:
            bearer.special.append(piece)
        is_certain = len({bearer.found.selection for bearer in bearers}) == 1 and (are_counted or piece.is_for_one)
        if some and not is_certain:
            guessed.append(f"{piece.name} to {rest} × {some[0].found.selection.called}")
    for piece in pieces:
        if whole := piece.goes_with:
            holders[piece] = _repeated(holders[whole], piece.count // whole.count)
        for bearer in holders[piece]:
            bearer.pieces.append(piece)
            _check_load(len(bearer.pieces))
            piece.points_each = piece.points / len(holders[piece])
            bearer.points += piece.points_each
    if guessed:
        doubts.append(f"the roster does not say who carries what, so this gives {listed(guessed, 'and')}")


def _repeated(bearers: list[Bearer], each: int) -> list[Bearer]:
    _check_load(each)
    return bearers * each


def _check_load(pieces: int) -> None:
    if pieces > MOST_ON_A_MODEL:
        raise InputError(f"a model would carry more than the limit of {MOST_ON_A_MODEL} weapons and pieces of wargear")


def _is_for_each(piece: Piece, *, are_counted: bool) -> bool:
    """Whether a squad's one of something means one each. It does not if it is paid for, or its other weapons have numbers."""
    if piece.is_for_one:
        return False
    name = name_key(piece.name)
    is_special = piece.kind == "weapon" and (are_counted or bool(SPECIAL_WEAPON.search(name)))
    is_single = bool(piece.points) or is_special or name == "warlord"
    return piece.is_for_each or _is_plural(name) or bool(re.search("armou?r$", name)) or not is_single


def _choose_bearers(bearers: list[Bearer], count: int, piece: Piece) -> list[Bearer]:
    """Which of them get something that there is not enough of for all."""
    if name_key(piece.name) == "warlord":
        return bearers[:count]
    kinds: dict[Selection, list[Bearer]] = {}
    for bearer in bearers:
        kinds.setdefault(bearer.found.selection, []).append(bearer)
    unarmed = [bearer for bearer in bearers if not bearer.names("weapon") and not bearer.special]
    # As many as there are of one kind of model, or of another weapon, probably go with that.
    alike = [kind for kind in kinds.values() if len(kind) == count > 1]
    free = [bearer for bearer in bearers if not bearer.special]
    if len(free) < count:
        alike.append([bearer for bearer in bearers if any(other.count == piece.count for other in bearer.special)])
    for group in (unarmed if piece.kind == "weapon" else [], *alike):
        if len(group) == count:
            return group
    # The rank and file come first.
    return sorted(bearers, key=lambda one: (len(one.special), -len(kinds[one.found.selection])))[:count]
