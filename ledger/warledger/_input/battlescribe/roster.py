"""A roster as an army file would give it, at exactly its points. A warning tells of whatever a player must check."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from warledger._input import files
from warledger._input.battlescribe.careers import Career, CareerReader
from warledger._input.battlescribe.elements import (
    LONGEST_NAME,
    LONGEST_TEXT,
    mark_points,
    note_of,
    number,
    points_text,
    tidy,
)
from warledger._input.battlescribe.models import models_in
from warledger._input.battlescribe.roster_names import names_of
from warledger._input.battlescribe.selections import Selection, selection_of
from warledger._input.battlescribe.stashes import is_a_stash, read_stash
from warledger._input.battlescribe.wargear import Bearer, assign_wargear
from warledger._input.collector import Collector
from warledger._values.errors import InputError
from warledger_rules.game import Game
from warledger_rules.values import ABILITY, listed, name_key

MOST_SELECTIONS = 20_000
MOST_IN_A_UNIT = 1000
MOST_MODELS = 10_000
OPTIONS = re.compile(r"\b(configuration|allegiance|detachment|battle size|game (type|options)|army options)\b")


def read_roster(root: Element, file: str, game: Game, collector: Collector) -> dict[str, Any]:
    if root.tag != "roster":
        hint = ". Import it as a catalogue" if root.tag in ("catalogue", "gameSystem") else ""
        raise files.input_error(f"this is a <{tidy(root.tag, 40)}>, not a roster{hint}", file)
    if sum(1 for _ in root.iter("selection")) > MOST_SELECTIONS:
        raise files.input_error(f"the roster has more than the limit of {MOST_SELECTIONS:,} selections", file)
    mark_points(root, names_of(game).cost or (), file)
    tops = [selection_of(element, file) for element in _outermost(root)]
    stashes = [top for top in tops if is_a_stash(top, game)]
    tops, reader = [top for top in tops if top not in stashes], CareerReader(game)
    options = [top for top in tops if top.count and not _is_a_unit(top)]
    units: list[dict[str, Any]] = []
    labels, models, points = _UniqueNames(), 0, round(sum(stash.total_points for stash in stashes))
    for done, top in enumerate(top for top in tops if _is_a_unit(top)):
        collector.advance(done, len(tops))
        career = reader.take_from(top)
        for index, (squad, doubts) in enumerate(_squads(top, file)):
            label = labels.unused(squad.called)
            points += max(0, round(squad.total_points)) + (0 if index else round(career.points))
            try:
                unit = _unit(squad, label, game, doubts) | {"where": f"{file}, {label}"}
            except InputError as error:
                raise files.input_error(error.problems[0].text, f"{file}, {label}") from None
            units.append(unit if index else _with_its_career(unit, career, reader))
            for doubt in dict.fromkeys(doubts):
                collector.warn(doubt, units[-1]["where"])
            if (models := models + sum(model["count"] for model in units[-1]["model"])) > MOST_MODELS:
                raise files.input_error(f"the roster has more than the limit of {MOST_MODELS:,} models", file)
    if not units:
        raise files.input_error("the roster has no units", file)
    for warning in (*_roster_warnings(root, points, units, game), *_omission_warnings(options)):
        collector.warn(warning, file)
    notes = [*map(note_of, (root, *root.iter("force"))), *(note for top in options for note in _notes(top, None))]
    factions = (tidy(element.get("catalogueName")) for element in root.iter())
    name = tidy(root.get("name")) or Path(file).stem
    army = {"name": name, "faction": next(filter(None, factions), ""), "note": _joined_notes(notes), "unit": units}
    with collector.at(file):
        army |= read_stash(stashes, game)
    return army


def _with_its_career(unit: dict[str, Any], career: Career, reader: CareerReader) -> dict[str, Any]:
    return unit | reader.as_keys(career, unit["model"]) | {"note": _joined_notes([unit["note"], career.note])}


def _outermost(element: Element) -> Iterator[Element]:
    """They are in forces, in the categories of forces (BattleScribe 1.15), or in the roster itself (1.14)."""
    for child in element:
        if child.tag == "selection":
            yield child
        else:
            yield from _outermost(child)


def _is_a_unit(top: Selection) -> bool:
    """One that costs nothing is a unit if anything in it is a model, or if it is typed as one and is no setting."""
    has_a_model = any(part.bodies or part.type == "model" for part in top.walk())
    is_typed_so = top.type == "unit" and not OPTIONS.search(f"{name_key(top.name)} {top.groups}")
    return bool(top.total_points or (top.count and (has_a_model or is_typed_so)))


def _model_count(selection: Selection) -> int:
    return sum(found.selection.count for found in models_in(selection, []))


def _squads(top: Selection, file: str) -> Iterator[tuple[Selection, list[str]]]:
    """One selection may be a platoon of several squads, or several alike. Each comes with the doubts about it so far."""
    top.count = max(top.count, 1)
    if sum(1 for _ in top.walk()) > MOST_IN_A_UNIT:
        raise files.input_error(f"it has more than the limit of {MOST_IN_A_UNIT:,} selections", f"{file}, {top.called}")
    doubts: list[str] = []
    if (size := sum(found.selection.count for found in models_in(top, doubts))) > MOST_IN_A_UNIT:
        raise files.input_error(f"it has {size:,} models, and the limit is {MOST_IN_A_UNIT:,}", f"{file}, {top.called}")
    squads = _split_into_squads(top)
    if len(squads) > 1:
        kept = {part.called for squad in squads for part in squad.walk()}
        above = dict.fromkeys(part.called for part in top.walk() if part is top or part.called not in kept)
        doubts = [f"it is one of {len(squads)} units that the roster has in one selection, {', '.join(above)}"]
        for squad in squads[1:]:  # Odd points go to the first, so that the total stays.
            odd = squad.total_points % 1
            squad.points, squads[0].points = squad.points - odd, squads[0].points + odd
    for index, squad in enumerate(squads):
        yield squad, [] if index else doubts


def _split_into_squads(top: Selection) -> list[Selection]:
    inner = [child for child in top.children if child.type == "unit" and _model_count(child) > child.count]
    squads = [squad for child in inner for squad in _split_into_squads(child)]
    if len(squads) > 1:
        rest = replace(top, children=[child for child in top.children if child not in inner])
        if any(part.type == "model" or part.bodies for child in rest.children for part in child.walk()):
            return [rest, *squads]
        # What the selection itself has, which may be the profiles that they all use, is not lost.
        squads = [replace(squad, profiles=squad.profiles + top.profiles) for squad in squads]
        first, note = squads[0], _joined_notes([top.note, squads[0].note])
        first = replace(first, points=first.points + top.points, children=first.children + rest.children, note=note)
        return [first, *squads[1:]]
    found = models_in(top, [])
    is_several = top.type == "unit" and all(one.selection is not top for one in found)
    if is_several and _model_count(top) > top.count > 1 and all(one.selection.count % top.count == 0 for one in found):
        shares = [top.share(index, top.count) for index in range(top.count)]
        if sum(part.count for share in shares for part in share.walk()) == sum(part.count for part in top.walk()):
            return shares
    return [top]


class _UniqueNames:
    """Names made different by a number, as in "Squad (2)"."""

    def __init__(self) -> None:
        self._times: Counter[str] = Counter()

    def unused(self, name: str) -> str:
        label, key = name, name_key(name)
        while self._times[name_key(label)]:
            self._times[key] += 1
            label = f"{name} ({self._times[key]})"
        self._times[name_key(label)] += 1
        return label


def _unit(top: Selection, label: str, game: Game, doubts: list[str]) -> dict[str, Any]:
    bearers = assign_wargear(top, models_in(top, doubts), doubts)
    models, points = _kinds_of_model(bearers, game), max(0, round(top.total_points))
    if points != top.total_points:
        doubts.append(f"its {float(top.total_points):g} points were taken as {points}")
    if len(bearers) == 1:
        models[0]["cost"] = points
    return {
        "name": label,
        "kind": "individual" if len(bearers) == 1 else "troop",
        "model": models,
        "extra_cost": points - sum(model["count"] * model["cost"] for model in models),
        "abilities": list(dict.fromkeys(part.called for part in top.walk() if part.item == ABILITY)),
        "note": _joined_notes(_notes(top, top)),
    }


def _notes(top: Selection, subject: Selection | None) -> Iterator[str]:
    return (part.note if part is subject else f"{part.called}: {part.note}" for part in top.walk() if part.note)


def _joined_notes(notes: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, notes)))[: LONGEST_TEXT + 1]  # Any longer is refused, by name.


def _kinds_of_model(bearers: Sequence[Bearer], game: Game) -> list[dict[str, Any]]:
    """Models that are alike are counted together. The others are told apart by what they carry, or by a number."""
    alike: dict[object, list[Bearer]] = {}
    for bearer in bearers:
        carried = tuple(sorted((piece.kind, piece.name) for piece in bearer.pieces))
        key = bearer.found.selection.called, bearer.found.profile, carried, bearer.points // 1
        alike.setdefault(key, []).append(bearer)
    largest_first = sorted(alike.values(), key=len, reverse=True)
    largest = {group[0].found.selection: group for group in reversed(largest_first)}
    labels, models = _UniqueNames(), []
    order = {selection: index for index, selection in enumerate(dict.fromkeys(one.found.selection for one in bearers))}
    for group in sorted(alike.values(), key=lambda group: (order[group[0].found.selection], -len(group))):
        (selection, profile), first = group[0].found, group[0]
        usual = largest.get(selection, group)[0].special
        extras = [piece.name for piece in first.special if piece not in usual]
        name = f"{selection.called} with {listed(extras, 'and')}" if extras else selection.called
        stats, others = profile.stats(game) if profile else ({}, {})
        models.append(
            {
                "name": labels.unused(tidy(name, LONGEST_NAME)),
                "count": len(group),
                "cost": max(0, first.points // 1),
                "stats": dict.fromkeys(game.stats) | stats,
                "other_stats": others,
                "weapons": first.names("weapon"),
                "equipment": first.names("equipment"),
                "ordinary_equipment": first.names("ordinary"),
            }
        )
    return models


def _roster_warnings(root: Element, total: int, units: Sequence[dict[str, Any]], game: Game) -> Iterator[str]:
    models = [model for unit in units for model in unit["model"]]
    claimed = number(points_text(root))
    if claimed is not None and round(claimed) != total:
        yield f"the roster claims {round(claimed)} points, but its units add up to {total}"
    required = [stat for stat, about in game.stats.items() if about.required]
    if lacking := [stat for stat in required if all(model["stats"][stat] is None for model in models)]:
        yield f"no model has {listed(lacking)}. Is this roster for another game than {game.name}?"


def _omission_warnings(options: Sequence[Selection]) -> Iterator[str]:
    """An army's settings are nothing to check. A weapon that no unit has may be."""
    if armed := [option.called for option in options if any(part.weapon_profiles for part in option.walk())]:
        yield f"no unit has these, so they are not kept: {'; '.join(dict.fromkeys(armed))}"
