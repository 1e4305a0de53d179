"""Putting right a name, a count or a kind in an army that has been read, before any of it is recorded."""

from collections.abc import Sequence

from msgspec.structs import replace

from warledger._input import scalars
from warledger._values.errors import InputError
from warledger._values.names import unknown
from warledger._values.sheets import MODEL_FIELDS, ArmySheet, Fix, ModelSheet, UnitSheet, model_sheets
from warledger_rules import costs
from warledger_rules.values import find_name

NO_MODEL_OF_ITS_OWN = {field: getattr(UnitSheet(""), field) for field in MODEL_FIELDS}


def apply_fixes(armies: Sequence[ArmySheet], fixes: Sequence[Fix], *, keeps_points: bool) -> list[ArmySheet]:
    """A roster `keeps_points` for each unit, since those are right even where its models were miscounted."""
    found = list(armies)
    for fix in fixes:
        places = [
            (army, index)
            for army, sheet in enumerate(found)
            for index, unit in enumerate(sheet.units)
            if find_name(fix.unit, [unit.name, f"{sheet.name}/{unit.name}"])
        ]
        if len(places) > 1:
            raise InputError(f'several units are called "{fix.unit}". Say which as "Army/{fix.unit}"')
        if not places:
            raise unknown("unit in the list", fix.unit, (unit.name for sheet in found for unit in sheet.units))
        (army, index), units = places[0], list(found[places[0][0]].units)
        units[index] = _fix_unit(units[index], fix, keeps_points=keeps_points)
        found[army] = replace(found[army], units=tuple(units))
    return found


def _fix_unit(unit: UnitSheet, fix: Fix, *, keeps_points: bool) -> UnitSheet:
    if not fix.model and fix.count is None:
        return replace(unit, name=fix.name or unit.name, kind=fix.kind or unit.kind)
    before = model_sheets(unit)
    name = find_name(fix.model, (model.name for model in before)) if fix.model else before[0].name
    if name is None or (not fix.model and len(before) > 1):
        raise unknown(f"model of {unit.name}", fix.model, (model.name for model in before), list_up_to=9)
    models = [_fix_model(model, fix, keeps_points=keeps_points) if model.name == name else model for model in before]
    if not (models := [model for model in models if model.count]):
        raise InputError(f"{unit.name} would have no models")
    extra_cost, count = unit.extra_cost, sum(model.count for model in models)
    if keeps_points:
        points = _points(before, unit.extra_cost)
        models = [replace(models[0], cost=points)] if count == 1 else models
        extra_cost = points - _points(models, 0)
    kind = fix.kind or (unit.kind if count == sum(model.count for model in before) else None)
    name = unit.name if fix.model else fix.name or unit.name
    return replace(unit, **NO_MODEL_OF_ITS_OWN, name=name, models=tuple(models), kind=kind, extra_cost=extra_cost)


def _fix_model(model: ModelSheet, fix: Fix, *, keeps_points: bool) -> ModelSheet:
    count = model.count if fix.count is None else scalars.whole(fix.count, 0, 999)
    cost = (model.cost or 0) * model.count // (count or 1) if keeps_points else model.cost
    name = fix.name if fix.model and fix.name else model.name
    # One that takes its figures from the catalogue by its name still does.
    profile = model.profile or (model.name if model.cost is None or not model.stats else "")
    return replace(model, name=name, count=count, cost=cost, profile=profile if name != model.name else model.profile)


def _points(models: Sequence[ModelSheet], extra_cost: int) -> int:
    return costs.starting_cost(((model.count, model.cost or 0) for model in models), extra_cost)
