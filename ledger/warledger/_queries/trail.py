"""How a figure came to be: the marks that the fold left, read in order."""

import datetime as dt
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from warledger._engine.projection import Projection
from warledger._engine.revision import MODEL_COST
from warledger._engine.summary import describe
from warledger._engine.versions import Mark
from warledger._engine.world import END, SHIFT
from warledger._features.promotions.evolve import credit_for
from warledger._features.promotions.lineage import ORIGINS
from warledger._history.conflicts import Acceptance
from warledger._history.slots import Slot
from warledger._queries import league_trails
from warledger._values.errors import InputError
from warledger._values.history import Milestone, Step
from warledger._values.names import matching, name_or_id, unknown
from warledger._values.state import Army, Battle, Model, Unit
from warledger_rules.figures import ARMY_FIGURES, COUNTED_IN_REPORTS, FIGURES, find_figure
from warledger_rules.game import Game
from warledger_rules.values import Stat, find_name, name_key

EVENT_INDEX = (1 << SHIFT) - 1
IT_HAS_NONE = "It has none"
LISTS = ("equipment", "abilities")


class UnmarkedFigure(NamedTuple):
    """A figure that leaves no marks, since each version of a unit shows it. `verb` words a step in a battle."""

    value: Callable[[Unit, Model], int | str]
    rule: str
    verb: str


UNMARKED_FIGURES = {
    "battles": UnmarkedFigure(lambda unit, _: unit.battles, "exp.participation", "Fought"),
    "wounds inflicted": UnmarkedFigure(lambda unit, _: unit.wounds, "exp.wound", "Inflicted"),
    "models lost": UnmarkedFigure(lambda unit, _: unit.casualties, "battle.losses", "Lost"),
    "status": UnmarkedFigure(lambda unit, _: unit.status, "unit.status", "Ended so"),
    "weapons": UnmarkedFigure(lambda _, model: ", ".join(model.weapons), "gear.locked", "Carried"),
    "shield": UnmarkedFigure(lambda _, model: model.shield, "gear.locked", "Carried"),
    "models": UnmarkedFigure(lambda _, model: model.count, "troop.losses", "Lost"),
    "army": UnmarkedFigure(lambda unit, _: unit.army, "move", "Fought"),
}


def find_unit_figure(game: Game, unit: Unit, model: Model, name: str) -> str:
    own = (
        *model.stats,
        *game.counters_of("unit"),
        *unit.computed,
        *(name for name, one in game.tallies.items() if one.of == "unit"),
    )
    if (found := find_figure(game, name, model.stats)) is None:
        unused = [figure for part, figure in COUNTED_IN_REPORTS.items() if part not in game.report_has]
        raise unknown("figure", name, (figure for figure in (*FIGURES, *own) if figure not in unused), list_up_to=40)
    if found not in (*FIGURES, *own, *game.stat_names):
        raise InputError(f"{found} is an army's. Ask it of {unit.army}")
    return found


def army_meant(projection: Projection, name: str, figure: str | None) -> str | None:
    """The id of the army whose trail is being asked for, if it is not a unit's. Where both have the name, the figure tells."""
    name, world = name_or_id(name), projection.world
    ids = sorted({name, *world.ids_by_name.get(name_key(name), ())})
    armies = matching(filter(None, map(world.armies.now.get, ids)), name)
    if armies and world.units_called(name, END) and not league_trails.is_league_figure(figure or ""):
        armies = [
            army for army in armies if find_name(figure or "", (*army.counters, *army.computed, "rating", "stash"))
        ]
    return armies[0].id if armies else None


def find_army_figure(game: Game, army: Army, name: str) -> str:
    if (found := find_name(name, (*army.figures(), *ARMY_FIGURES, *game.tallies))) is None:
        known = (*army.figures(), *game.tallies, "league points", "place", *(game.league.column or ()))
        raise unknown(f"figure of {army.name}", name, known, list_up_to=40)
    return found


class _PlacedMark(Struct):
    """A mark, where in the fold it was left, and the ids of the unit or army that it was left on and of its army then."""

    mark: Mark
    position: int
    holder: str
    army: str


def _battle(projection: Projection, slot: Slot) -> Battle | None:
    """The one that a slot is in, or names as its cause."""
    return projection.world.battles.now.get(slot.battle or "")


class _Evidence(Struct):
    """What every step of one entry, at one place, says besides its figure."""

    date: dt.date
    battle: Battle | None
    opponents: tuple[str, ...]
    by: str
    note: str
    amended_by: int | None

    def step(self, ref: int, rule: str, change: int | None, value: Stat, text: str) -> Step:
        name, battle = (self.battle.name, self.battle.id) if self.battle else (None, None)
        return Step(
            ref, rule, change, value, text, name, self.amended_by, self.date, battle, self.by, self.note, self.opponents
        )


def _evidence(projection: Projection, slot: Slot, ref: int, army: str) -> _Evidence:
    """Every figure of a unit asks for the same few, so they are kept."""
    found: _Evidence | None = projection.answers.get((slot.key, ref, army))
    if found:
        return found
    order, battle, record = projection.order, _battle(projection, slot), projection.records[ref - 1]
    amendment = order.corrections.amended.get(record.id)
    rivals = [side for side in battle.sides if army not in [one.id for one in side.armies]] if battle else []
    found = projection.answers[slot.key, ref, army] = _Evidence(
        date=battle.date if battle else order.day_of(slot),
        battle=battle,
        opponents=tuple([name for side in rivals for name in side.names]),
        by=(amendment or record).by,
        note=(amendment and amendment.note) or record.note,
        amended_by=order.refs[amendment.id] if amendment else None,
    )
    return found


def _marks(projection: Projection, unit: str, model: str, figure: str, before: int) -> Iterator[_PlacedMark]:
    """A promoted survivor's trail starts in its troop."""
    units, troop = projection.world.units, ORIGINS.get(projection.world, unit)
    if troop and figure not in ("deaths", "rank", *units.now[unit].computed):
        yield from _marks(
            projection, troop, model, MODEL_COST if figure == "cost" else figure, units.first_position(unit)
        )
    for version in units.past[unit]:
        if version.position >= before:
            return
        for mark in version.marks:
            if mark.figure == figure and mark.model in (None, model):
                yield _PlacedMark(mark, version.position, unit, version.value.army_id)


def _steps_from_versions(
    projection: Projection, unit: Unit, model: Model, reading: UnmarkedFigure, before: int
) -> Iterator[Step]:
    """A step for each version of the unit in which the figure moved."""
    last = None
    for version in projection.world.units.past[unit.id]:
        then = version.value
        value = reading.value(then, next((other for other in then.models if other.id == model.id), model))
        if version.position >= before or value == last:
            continue
        slot = projection.slot_at(version.position)
        evidence = _evidence(projection, slot, slot.ref, then.army_id)
        battle = evidence.battle
        if last is None and ORIGINS.get(projection.world, unit.id):
            credit = credit_for(slot.lead)
            rule, text = credit.rule, credit.text
        elif last is None:
            rule, text = "enlisted", "Enlisted"
        elif battle and slot.key.is_in_battle:
            rule, text = reading.rule, f"{'Took the field' if value == 'in battle' else reading.verb} at {battle.name}"
        else:
            rule, text = reading.rule, describe(projection, slot.events[version.position & EVENT_INDEX])
        change = value - (last if isinstance(last, int) else 0) if isinstance(value, int) else None
        yield evidence.step(slot.ref, rule, change, value, text)
        last = value


def _rulings(accepted: Sequence[Acceptance], units: Sequence[str]) -> str:
    """Why a step stands, although it broke a rule for one of these units."""
    rulings = {one.event.reason: one.ref for one in accepted if one.event.unit in units}
    return "".join(f" (allowed in #{ref}: {reason})" for reason, ref in rulings.items())


def trail(projection: Projection, unit: Unit, model: Model, figure: str, before: int) -> tuple[Step, ...]:
    if figure in UNMARKED_FIGURES and figure not in model.stats:
        return tuple(_steps_from_versions(projection, unit, model, UNMARKED_FIGURES[figure], before))
    if figure in projection.game(before).tallies:
        reading = UnmarkedFigure(lambda then, _: then.career.get(figure, 0), f"tally.{figure}", "Tallied")
        return tuple(_steps_from_versions(projection, unit, model, reading, before))
    marks = _marks(projection, unit.id, model.id, figure, before)
    if figure in LISTS:
        marks = (placed for placed in marks if placed.mark.to in (*model.equipment, *unit.abilities))
    return _steps(projection, marks, unit.id) or _empty_trail(
        projection, projection.world.units.first_position(unit.id), unit.army_id
    )


def army_trail(projection: Projection, army: Army, figure: str, before: int) -> tuple[Step, ...]:
    armies = projection.world.armies
    versions = (version for version in armies.past[army.id] if version.position < before)
    marks = (
        _PlacedMark(mark, one.position, army.id, army.id)
        for one in versions
        for mark in one.marks
        if mark.figure == figure
    )
    if figure in projection.game(before).tallies:
        marks = _tally_marks(projection, army, figure, before)
    return _steps(projection, marks, army.id) or _empty_trail(projection, armies.first_position(army.id), army.id)


def _tally_marks(projection: Projection, army: Army, tally: str, before: int) -> Generator[_PlacedMark, None, None]:
    total = 0
    for version in (one for one in projection.world.armies.past[army.id] if one.position < before):
        if change := version.value.career.get(tally, 0) - total:
            yield _PlacedMark(Mark(tally, f"tally.{tally}", change, "Tallied"), version.position, army.id, army.id)
            total += change


def _empty_trail(projection: Projection, position: int, army: str) -> tuple[Step, ...]:
    first = projection.slot_at(position)
    return (_evidence(projection, first, first.ref, army).step(first.ref, "enlisted", None, None, IT_HAS_NONE),)


def _steps(projection: Projection, marks: Iterable[_PlacedMark], holder: str) -> tuple[Step, ...]:
    steps: list[Step] = []
    value: Stat = 0
    for placed in marks:
        mark, slot, change = placed.mark, projection.slot_at(placed.position), None
        if mark.change is None:
            value = mark.to
            if isinstance(value, int) and not steps:
                change = value  # So that the changes of a trail add up to its figure.
        else:
            change = mark.change
            if mark.to is not None:
                value = mark.to
            elif isinstance(value, int):
                value += change
        ref = mark.ref or slot.ref
        evidence = _evidence(projection, slot, ref, placed.army)
        battle = evidence.battle
        text = f"{mark.text} at {battle.name}{mark.aside}" if battle else f"{mark.text}{mark.aside}"
        if accepted := projection.order.corrections.accepted.get(projection.records[ref - 1].id):
            text += _rulings(accepted, (placed.holder, holder))
        steps.append(evidence.step(ref, mark.rule, change, value, text))
    return tuple(steps)


def career(projection: Projection, unit: Unit, before: int) -> tuple[Milestone, ...]:
    world, points = projection.world, list[Milestone]()
    versions = [version for version in world.units.past[unit.id] if version.position < before]
    fought = 0
    for version in versions:
        then, slot = version.value, projection.slot_at(version.position)
        battle = _battle(projection, slot) if then.battles > fought else None
        fought = then.battles
        if battle:
            points.append(Milestone(slot.ref, battle.name, battle.date, then.exp, then.cost, "battle", battle.id))
        elif version is versions[0]:
            points.append(
                _between_battles(projection, slot, then, "promoted" if ORIGINS.get(world, unit.id) else "enlisted")
            )
        elif version is versions[-1] and (then.exp, then.cost) != (points[-1].exp, points[-1].cost):
            points.append(_between_battles(projection, slot, then, "since"))
    return tuple(points)


def _between_battles(
    projection: Projection, slot: Slot, unit: Unit, kind: Literal["enlisted", "promoted", "since"]
) -> Milestone:
    return Milestone(slot.ref, kind.capitalize(), projection.order.day_of(slot), unit.exp, unit.cost, kind)
