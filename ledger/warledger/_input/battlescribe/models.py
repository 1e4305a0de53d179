"""Which selections are models.

A selection's `type` cannot be trusted, so models are told by their profiles, which may sit on the model, its parent
or its child. Where that leaves a doubt, it is noted.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from warledger._input.battlescribe.name_matching import has_same_noun, similarity, words
from warledger._input.battlescribe.profiles import Profile, best_profile_for
from warledger._input.battlescribe.selections import Selection
from warledger_rules.values import listed, name_key

NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5}
MULTIPLE = re.compile(rf"([1-9][0-9]{{0,2}}|{'|'.join(NUMBERS)}) ?[x×]? (\D.*)", re.IGNORECASE | re.ASCII)
FOLLOWER = re.compile(r"\b(drone|servitor|familiar|cherub)s?\b")
ADDITIONAL = re.compile(r"^(additional|extra|upgrade (\w+ )*to) ")
MOUNT = re.compile(
    r"\b(mounts?|\w*steed|\w*horse|pony|\w*bike|chariot|palanquin|juggernaut|disc|thunderwolf|warg|boar"
    r"|cold one|pegasus|griffon|hippogryph|manticore|unicorn)\b"
)
RIDER = re.compile(r"\b(\w*riders?|cavalry|lancers?)\b")
LEADER = re.compile(r"\b(sergeant|champion|leader|exarch|superior|justicar)\b")


class ModelSelection(NamedTuple):
    """A selection that is a model, and its profile if it has one."""

    selection: Selection
    profile: Profile | None


def models_in(top: Selection, doubts: list[str]) -> list[ModelSelection]:
    """A unit has at least one."""
    found = _models(top, (), doubts) or [ModelSelection(top, None)]
    doubts += _count_warnings(top, found)
    return found


def _models(selection: Selection, inherited: Sequence[Profile], doubts: list[str]) -> list[ModelSelection]:
    """The models in a selection, itself included. `inherited` are the profiles that its parent holds."""
    own, is_model = selection.bodies, selection.type == "model"
    # A model's own name on a child, as in "Helbrute fist", does not make that child a model.
    offered = () if is_model and len({words(profile.name) for profile in own}) < 2 else own or inherited
    inside: list[ModelSelection] = []
    for child in selection.children:
        _expand_multiple(child, selection, offered, doubts)
    for child in selection.children:
        if _is_a_loadout(child, selection):
            child.type = "upgrade"
        if _is_one_of_a_batch(child, selection, offered):
            child.is_for_one = True
        elif not (_is_a_mount(child, selection) or _is_a_label(child, selection, offered)):
            inside += _models(child, offered, doubts)
    if inside:
        inside = [_with_a_profile(found, own or inherited, doubts) for found in inside]
        return _models_of_parent(selection, inside, inherited, doubts)
    if own or is_model or _matches_a_profile(selection, inherited):
        return [ModelSelection(selection, best_profile_for(selection.name, own))]
    if inherited and _may_be_a_model(selection):
        if re.search(r" w/| with ", name_key(selection.name)) and selection.points:
            return [ModelSelection(selection, None)]
        doubts.append(f'"{selection.called}" was read as wargear, but it may be a model')
    return []


def _with_a_profile(found: ModelSelection, offered: Sequence[Profile], doubts: list[str]) -> ModelSelection:
    child = found.selection
    if found.profile or not (guess := best_profile_for(child.name, offered)):
        return found
    if len({other.values for other in offered}) > 1 and not similarity(child.name, guess.name):
        guess = next((other for other in offered if not LEADER.search(name_key(other.name))), guess)
        doubts.append(f"{child.called} matches no profile by name, and was given that of {guess.name}")
    return ModelSelection(child, guess)


def _is_a_weapon(selection: Selection) -> bool:
    named = any(similarity(selection.name, profile.name) for profile in selection.weapon_profiles)
    return selection.item == "weapon" or (named and not selection.bodies)


def _matches_a_profile(selection: Selection, profiles: Sequence[Profile]) -> bool:
    """Whether something typed `upgrade` is really one of the models whose profiles its parent holds."""
    if selection.is_damage_table or _is_a_weapon(selection) or selection.item not in (None, "profile"):
        return False
    is_exact = any(similarity(selection.name, profile.name) == 1 for profile in profiles)
    is_a_rule = bool(selection.profiles) and not selection.children and selection.count == 1
    could_be_one = not selection.weapon_profiles and not is_a_rule
    return is_exact or (could_be_one and any(has_same_noun(selection.name, one.name) for one in profiles))


def _may_be_a_model(selection: Selection) -> bool:
    """It has no profile, and holds weapons that it is not merely the heading of."""
    weapons = [profile.name for part in selection.walk() for profile in part.weapon_profiles]
    is_their_heading = any(similarity(selection.name, name) for name in weapons) or is_a_heading(selection.name)
    return bool(weapons) and not selection.profiles and not is_their_heading


def is_a_heading(name: str) -> bool:
    return bool(re.search(r"\b(wargear|options?|upgrades?|weapons?|equipment|loadout|choices?)$", name_key(name)))


def _is_a_loadout(child: Selection, parent: Selection) -> bool:
    """A model's choice of weapons may be typed as a model too, and may hold that model's profile."""
    if not (child.type == parent.type == "model" and child.count <= parent.count):
        return False
    has_its_own_body = any(not similarity(parent.name, profile.name) for profile in child.bodies)
    is_named_for_a_weapon = any(similarity(child.name, profile.name) for profile in child.weapon_profiles)
    return is_named_for_a_weapon and not has_its_own_body and not similarity(child.name, parent.name)


def _is_one_of_a_batch(child: Selection, parent: Selection, offered: Sequence[Profile]) -> bool:
    """Where models are sold by the batch, a champion that is free and has no stats of its own is one of them."""
    if child.type != "model" or child.is_a_batch or child.total_points or child.bodies or child.children:
        return False
    has_a_profile = any(similarity(child.name, profile.name) == 1 for profile in offered)
    return not has_a_profile and any(other.is_a_batch and other.count > child.count for other in parent.children)


def _is_a_label(child: Selection, parent: Selection, offered: Sequence[Profile]) -> bool:
    """An upgrade with nothing to it, beside the selections that are typed as the models, such as a battalion's tag."""
    is_bare = child.type == "upgrade" and child.count == 1 and not (child.points or child.profiles or child.children)
    has_a_profile = any(words(child.name) == words(profile.name) for profile in offered)
    return is_bare and not has_a_profile and any(other.type == "model" for other in parent.children)


def _is_a_mount(child: Selection, parent: Selection) -> bool:
    """Something that its parent rides, and that might be taken for a model."""
    if name_key(parent.name).endswith(f" on {name_key(child.name)}") and child.type != "model":
        return not any(similarity(parent.name, profile.name) for profile in child.bodies)
    riders = sum(other.count for other in parent.children if other.type == "model" and other is not child)
    is_one_each = child.count <= parent.count or child.count == riders
    if not child.bodies or not (parent.bodies or parent.type == "model") or not is_one_each:
        return False
    fit = max(similarity(parent.name, profile.name) for profile in child.bodies)
    if (
        riders
        and child.type == "upgrade"
        and not child.total_points
        and 0 < fit < 1
        and RIDER.search(name_key(parent.name))
    ):
        return True  # The unit is named for what it rides.
    if fit >= 0.5 and not any(similarity(parent.name, profile.name) > fit and riders for profile in parent.bodies):
        return False  # The profile is the rider's own, as it is when mounted.
    is_said = any(re.search("mount|steed", profile.type.lower()) for profile in child.bodies)
    is_likely = MOUNT.search(name_key(child.name)) or re.search(r"\bmounts?\b", child.groups)
    return is_said or (child.type not in ("model", "unit") and bool(is_likely))


def _expand_multiple(child: Selection, parent: Selection, offered: Sequence[Profile], doubts: list[str]) -> None:
    """Some games sell models by the batch, as in 3 × "5 Riders"."""
    if not (match := MULTIPLE.fullmatch(child.name)) or not (offered or child.bodies) or _is_a_weapon(child):
        return
    if any(part.type == "model" for part in child.walk() if part is not child):
        return  # It is a choice of size, such as "1 Sergeant and 9 Troopers", and has the models in it.
    size, name = NUMBERS.get(match[1].lower()) or int(match[1]), match[2]
    is_named = any(has_same_noun(name, other) for other in (parent.name, *(profile.name for profile in offered)))
    if child.type in ("model", "unit") or child.bodies or (is_named and not child.is_damage_table):
        if child.count == size > 1:
            doubts.append(f'{size} × "{child.name}" was read as {size} models')
        else:
            for part in [part for part in child.walk() if part.count == child.count]:
                part.count *= size
        child.called = name if child.called == child.name else child.called
        child.name, child.type, child.is_a_batch = name, "model", size > 1


def _lends_its_profile(found: ModelSelection, parent: Selection, inherited: Sequence[Profile]) -> bool:
    """An option such as "On Foot" may hold the profile of the model that takes it."""
    child, profile = found
    if child.type == "model" or child.count > parent.count or profile not in child.bodies or profile is None:
        return False
    if parent.type == "model" and not parent.bodies and not _matches_a_profile(parent, inherited):
        return True
    is_the_parents = similarity(parent.name, profile.name) >= 0.5 or has_same_noun(parent.name, profile.name)
    return is_the_parents and (parent.type == "model" or not has_same_noun(child.name, profile.name))


def _models_of_parent(
    selection: Selection, inside: list[ModelSelection], inherited: Sequence[Profile], doubts: list[str]
) -> list[ModelSelection]:
    """The models of a selection that has some inside it: those, itself, or both."""
    own, is_model = selection.bodies, selection.type == "model"
    lenders = [found for found in inside if _lends_its_profile(found, selection, inherited)]
    others = [found for found in inside if found.selection is not lenders[0].selection] if lenders else inside
    if lenders and not any(similarity(found.selection.name, selection.name) for found in others):
        return [ModelSelection(selection, lenders[0].profile), *others]
    if is_model and not own and inherited:
        return [ModelSelection(selection, None), *inside]
    used = {profile.name for _, profile in inside if profile}
    namesakes = [profile for profile in own if similarity(selection.name, profile.name) == 1]
    is_apart = not any(similarity(selection.name, name) == 1 for name in (*used, *(child.name for child, _ in inside)))
    if namesakes and is_apart and any(profile.name in used for profile in own):
        return [
            ModelSelection(selection, best_profile_for(selection.name, namesakes)),
            *inside,
        ]  # It holds its followers' profile too.
    if own and not any(profile.name in used for profile in own):
        if selection.type == "unit":
            doubts.append(f"the profile {own[0].name} is on no model, so it was counted as {selection.count}")
        elif extras := [child.called for child, _ in inside if _may_be_ridden(child, selection)]:
            doubts.append(f"beside {selection.called} it has a model for {listed(extras, 'and')}, which may be a mount")
        return [ModelSelection(selection, best_profile_for(selection.name, own)), *inside]
    if not any(LEADER.search(name_key(f"{child.name} {profile and profile.name}")) for child, profile in inside):
        for leader in [profile for profile in own if LEADER.search(name_key(profile.name))][:1]:
            doubts.append(f"it has a profile for a {leader.name}, and no such model was selected")
    for unused in (profile for profile in own if profile.name not in used and selection.points):
        if similarity(selection.name, unused.name) > max(similarity(selection.name, name) for name in used or [""]):
            doubts.append(f"no {unused.name} was selected, though its {selection.points} points may include some")
    return inside


def _may_be_ridden(child: Selection, parent: Selection) -> bool:
    return child.type != "model" and child.count <= parent.count and not FOLLOWER.search(name_key(child.name))


def _count_warnings(top: Selection, found: Sequence[ModelSelection]) -> Iterator[str]:
    if top.type == "unit" and [one.selection for one in found] == [top] and top.count == 1:
        for child in top.children:
            if child.count > 2 and child.points and not _is_a_weapon(child):
                yield f'it was read as one model, with {child.count} × "{child.called}" as wargear. They may be models'
    for selection, _ in found:
        if ADDITIONAL.match(name_key(selection.name)):
            yield f'"{selection.called}" was counted as {selection.count}. Check how many models there are in all'
    if lacking := dict.fromkeys(one.selection.called for one in found if one.profile is None):
        yield f"the roster has no profile for {listed(lacking, 'and')}, which therefore has no stats"
