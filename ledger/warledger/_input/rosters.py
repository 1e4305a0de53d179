"""BattleScribe and New Recruit rosters.

A selection's `type` cannot be trusted, so models are told by their profiles, which may sit on the model, its parent
or its child. Where that leaves a doubt, a warning names the unit.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from warledger._input import files
from warledger._input.battlescribe import Profile, number, points_text, profile_of, tidy, unprefixed
from warledger._input.collector import Collector
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import listed, name_key


@dataclass(eq=False)
class Selection:
    name: str
    type: str
    count: int
    points: Fraction
    profiles: list[Profile]
    children: list["Selection"]
    item: str | None = None

    @property
    def weapons(self) -> list[str]:
        return [profile.name for part in self.walk() for profile in part.profiles if profile.is_weapon]

    @property
    def bodies(self) -> list[Profile]:
        return [profile for profile in self.profiles if profile.is_model]

    def walk(self, stop: Sequence["Selection"] = ()) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            if child not in stop:
                yield from child.walk(stop)


class Found(NamedTuple):
    """A selection that is a model, and its profile if it has one."""

    selection: Selection
    profile: Profile | None


def read_roster(root: Element, name: str, rules: RuleSet, collector: Collector) -> dict[str, Any]:
    if root.tag != "roster":
        hint = ". Import it as a catalogue" if root.tag in ("catalogue", "gameSystem") else ""
        raise files.refuse(f"this is a <{root.tag[:40]}>, not a roster{hint}", name)
    forces = list(root.iter("force"))
    elements = [element for force in forces for element in force.iterfind("selections/selection")]
    units, total = [], 0
    names: Counter[str] = Counter()
    for done, element in enumerate(elements):
        collector.advance(done, len(elements))
        top = _selection(element, name, collector)
        points = sum((part.points for part in top.walk()), Fraction())
        if not points and not any(part.bodies or part.type == "model" for part in top.walk()):
            continue
        names[name_key(top.name)] += 1
        label = top.name if (copy := names[name_key(top.name)]) == 1 else f"{top.name} ({copy})"
        units.append(_unit(top, label, points, f"{name}, {label}", rules, collector))
        total += round(points)
    if not units:
        raise files.refuse("the roster has no units", name)
    claimed = number(points_text(root))
    if claimed is not None and round(claimed) != total:
        collector.warn(f"the roster claims {round(claimed)} points, but its units add up to {total}", name)
    others = {tidy(cost.get("name")) for cost in root.iter("cost") if number(cost.get("value"))}
    if not total and others:
        collector.warn(f"it has no points, only {listed(sorted(others), 'and')}, so every unit costs 0", name)
    required = [stat for stat, about in rules.stats.items() if about.required]
    models = [model for unit in units for model in unit["model"]]
    if lacking := [stat for stat in required if all(model["stats"][stat] is None for model in models)]:
        collector.warn(f"no model has {listed(lacking)}. Is this roster for another game than {rules.name}?", name)
    faction = tidy(forces[0].get("catalogueName"))
    return {"name": tidy(root.get("name")) or Path(name).stem, "faction": faction, "unit": units}


def _selection(element: Element, file: str, collector: Collector) -> Selection:
    name, item = unprefixed(element.get("name"))
    name = tidy(element.get("customName")) or name or "Unnamed"
    written, count = points_text(element), number(element.get("number", "1"))
    points = number(written)
    if points is None and written and written.strip():
        collector.fail(f'its points are "{written[:40]}", which is not a number', f"{file}, {name}")
    if count is None or count.denominator != 1 or count < 0:
        collector.fail(f'its number is "{element.get("number", "")[:40]}", which is not a count', f"{file}, {name}")
    profiles = [profile_of(profile) for profile in element.iterfind("profiles/profile")]
    children = [_selection(child, file, collector) for child in element.iterfind("selections/selection")]
    kind = element.get("type", "").lower()
    return Selection(name, kind, 1 if count is None else int(count), points or Fraction(), profiles, children, item)


def _words(name: str) -> list[str]:
    """The words of a name, in the singular, up to any "with ..."."""
    head = re.split(r" w/| with | \(| \[", name_key(name))[0]
    return [re.sub(r"(ies|[sz]|y)$", "", word) for word in re.findall(r"[^\W\d]+", head)]


def _best(name: str, profiles: Sequence[Profile]) -> Profile | None:
    words = set(_words(name))

    def likeness(profile: Profile) -> float:
        theirs = set(_words(profile.name))
        return len(words & theirs) / (len(words | theirs) or 1)

    return max(profiles, key=likeness, default=None)


def _named_for(selection: Selection, profiles: Sequence[Profile]) -> bool:
    """Whether something typed `upgrade` is really one of the models whose profiles its parent holds."""
    words = _words(selection.name)
    alike = [theirs for profile in profiles if (theirs := _words(profile.name)) and words]
    armed_itself = any(profile.is_weapon for profile in selection.profiles)
    return any(set(words) == set(theirs) or (words[-1] == theirs[-1] and not armed_itself) for theirs in alike)


def _batch(selection: Selection, inherited: Sequence[Profile], doubts: list[str]) -> None:
    """Some games sell models by the batch, as in 3 × "5 Riders"."""
    match = re.fullmatch(r"(\d{1,3}) ?x? (\D.*)", selection.name)
    is_models = selection.type in ("model", "unit") or selection.bodies or _named_for(selection, inherited)
    if match and int(match[1]) and is_models and (inherited or selection.bodies):
        if selection.count == int(match[1]) > 1:
            doubts.append(f'{selection.count} × "{selection.name}" was read as {selection.count} models')
        else:
            selection.count *= int(match[1])
        selection.name, selection.type = match[2], "model"


def _models(selection: Selection, inherited: Sequence[Profile], doubts: list[str]) -> list[Found]:
    """The models in a selection, itself included. `inherited` are the profiles that its parent holds."""
    own = selection.bodies
    is_model = selection.type == "model"
    # A model's own name on a child, as in "Helbrute fist", does not make that child a model.
    offered = () if is_model and len(own) < 2 else own or inherited
    for child in selection.children:
        _batch(child, offered, doubts)
    inside = [found for child in selection.children if child.count for found in _models(child, offered, doubts)]
    for index, (child, profile) in enumerate(inside):
        if profile is None and (guess := _best(child.name, own or inherited)):
            inside[index] = Found(child, guess)
            if len({other.values for other in own or inherited}) > 1 and not set(_words(child.name)) & set(
                _words(guess.name)
            ):
                doubts.append(f"{child.name} matches no profile by name, and was given that of {guess.name}")
    if inside:
        return _around(selection, inside, inherited, doubts)
    if own or is_model or _named_for(selection, inherited):
        return [Found(selection, _best(selection.name, own))]
    is_named_for_a_weapon = set(_words(selection.name)) & {word for name in selection.weapons for word in _words(name)}
    if inherited and selection.weapons and not selection.profiles and (selection.points or not is_named_for_a_weapon):
        doubts.append(f'"{selection.name}" was read as wargear, but it may be a model')
    return []


def _around(selection: Selection, inside: list[Found], inherited: Sequence[Profile], doubts: list[str]) -> list[Found]:
    """The models of a selection that has some inside it: those, itself, or both."""
    own, is_model = selection.bodies, selection.type == "model"
    # A child that is no model may be there only to lend this one its profile.
    lent = all(child.type != "model" and child.count <= selection.count for child, _ in inside)
    if is_model and not own and lent and len(inside) == 1 and not _named_for(selection, inherited):
        return [Found(selection, inside[0].profile)]
    if is_model and not own and inherited:
        return [Found(selection, None), *inside]
    used = {profile.name for _, profile in inside if profile}
    if own and not any(profile.name in used for profile in own):
        if selection.type == "unit":
            doubts.append(f"the profile {own[0].name} is on no model, so it was counted as {selection.count}")
        elif extras := [child.name for child, _ in inside if child.type != "model"]:
            doubts.append(f"{listed(extras, 'and')} was counted as a model beside {selection.name}. It may be a mount")
        return [Found(selection, _best(selection.name, own)), *inside]
    return inside


def _model(found: Found, every: Sequence[Selection], rules: RuleSet) -> dict[str, Any]:
    """One selection as an army file would give it, less its count. `every` model of its unit has parts of its own."""
    selection, profile = found
    parts = list(selection.walk(stop=every))
    stats, others = profile.stats(rules) if profile else ({}, {})
    armed = [part for part in parts if any(held.is_weapon for held in part.profiles)]
    weapons = [part.name for part in armed if part is not selection]
    weapons += [held.name for held in selection.profiles if held.is_weapon and held.name]
    return {
        "name": selection.name,
        "cost": max(0, sum((part.points for part in parts), Fraction()) // max(selection.count, 1)),
        "stats": dict.fromkeys(rules.stats) | stats,
        "other_stats": others,
        "weapons": list(dict.fromkeys(weapons)),
        "equipment": [part.name for part in parts if part.item == "equipment" and part not in armed],
    }


def _kinds_of_model(found: Sequence[Found], rules: RuleSet) -> list[dict[str, Any]]:
    """Models that are alike are counted together. Those that share only a name are numbered."""
    every, models = [one.selection for one in found], list[dict[str, Any]]()
    for one in found:
        model, count = _model(one, every, rules), max(one.selection.count, 1)
        if same := next((other for other in models if all(other[key] == model[key] for key in model)), None):
            same["count"] += count
        else:
            models.append({**model, "count": count})
    names: Counter[str] = Counter()
    for model in models:
        names[key := name_key(model["name"])] += 1
        if names[key] > 1:
            model["name"] += f" ({names[key]})"
    return models


def _doubts_about(top: Selection, found: Sequence[Found]) -> Iterator[str]:
    if top.type == "unit" and [one.selection for one in found] == [top] and top.count == 1:
        for child in top.children:
            if child.count > 2 and child.points:
                yield f'it was read as one model, with {child.count} × "{child.name}" as wargear. They may be models'
    for one in found:
        if one.profile is None:
            yield f"{one.selection.name} has no profile in the roster, so it has no stats"


def _unit(
    top: Selection, label: str, points: Fraction, where: str, rules: RuleSet, collector: Collector
) -> dict[str, Any]:
    doubts: list[str] = []
    found = _models(top, (), doubts) or [Found(top, None)]
    doubts += _doubts_about(top, found)
    models = _kinds_of_model(found, rules)
    if points.denominator != 1:
        doubts.append(f"its {float(points):g} points were rounded to {round(points)}")
    for doubt in doubts:
        collector.warn(doubt, where)
    alone = sum(model["count"] for model in models) == 1
    if alone:
        models[0]["cost"] = max(0, round(points))
    extra = round(points) - sum(model["count"] * model["cost"] for model in models)
    return {
        "name": label,
        "kind": "individual" if alone else "troop",
        "model": models,
        "extra_cost": extra,
        "abilities": list(dict.fromkeys(part.name for part in top.walk() if part.item == "hsa")),
        "where": where,
    }
