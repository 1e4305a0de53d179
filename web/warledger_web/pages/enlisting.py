"""Enlisting an army, or more units for one, from a file or from a form."""

from collections.abc import Iterator
from typing import Any

from starlette.responses import Response

from warledger import Entry, Problem, actions, events, views
from warledger.forms import FieldError
from warledger_web.recording import Job, Plan
from warledger_web.submissions import Submission
from warledger_web.visit import Visit, address

MOST_UNITS, MOST_KINDS = 40, 12


def _enlist(visit: Visit, source: object) -> Plan:
    """A player's army is theirs, whoever its file names. An organiser may enlist one for anybody."""
    form, person, update = visit.form, visit.signed_in, bool(visit.form["update"])
    if visit.query["army"]:
        return Plan(actions.Enlist(source, visit.army(visit.query["army"]).name, update=update), is_previewed=True)
    player = (form["player"] or None) if person.is_organiser else person.name
    action = actions.Enlist(source, form["army"] or None, player, form["faction"] or None, update=update)
    return Plan(action, is_previewed=True)


def _page(visit: Visit, template: str, **values: object) -> Response:
    army = visit.army(visit.query["army"]) if visit.query["army"] else None
    title = f"Add to {army.name}" if army else "Enlist an army"
    return visit.page(template, title, army=army, person=visit.signed_in, **values)


def show_file(visit: Visit) -> Response:
    # A preview may have shown letters that were misread.
    wants_encoding = bool(visit.form["encoding"] or visit.faults_of("encoding") or visit.form["edit"])
    return _page(visit, "enlist-file", is_a_file=True, wants_encoding=wants_encoding)


def plan_file(visit: Visit) -> Plan:
    if (file := visit.form.upload()) is None:
        raise FieldError("upload", "pick a file")
    return _enlist(visit, file)


def _kinds_of_model(form: Submission) -> list[int]:
    """For each unit on the form. A button asks for one more unit, or one more kind of model in a unit."""
    counts = []
    for unit in range(1, MOST_UNITS + 1):
        kinds = sum(f"unit{unit}-model{kind}-cost" in form for kind in range(1, MOST_KINDS + 1))
        if kinds:
            counts.append(min(MOST_KINDS, kinds + (form["edit"] == f"unit{unit}")))
    return [*counts, 1][:MOST_UNITS] if form["edit"] == "unit" or not counts else counts


def show_form(visit: Visit) -> Response:
    profiles = [item.name for item in visit.state.catalogue if item.kind == "profile"]
    return _page(visit, "enlist-form", is_a_file=False, units=_kinds_of_model(visit.form), profiles=profiles)


def _is_blank(form: Submission, prefix: str) -> bool:
    return not any(value.strip() for name, value in form.fields if name.startswith(f"{prefix}-"))


def _models(visit: Visit, unit: str, kinds: int) -> Iterator[dict[str, Any]]:
    form, stats = visit.form, list(visit.state.rules.stats)
    for model in _filled_in(form, [f"{unit}-model{kind}" for kind in range(1, kinds + 1)]):
        data: dict[str, Any] = {key: form[f"{model}-{key}"] for key in ("count", "cost", "profile")}
        data["name"] = form[f"{model}-name"] or data["profile"] or form[f"{unit}-name"]
        data |= {key: form.names(f"{model}-{key}") for key in ("weapons", "equipment")}
        data["stats"] = {stat: value for n, stat in enumerate(stats) if (value := form[f"{model}-stat{n}"])}
        yield {key: value for key, value in data.items() if value}


def _filled_in(form: Submission, parts: list[str]) -> list[str]:
    """A unit or a kind of model that was added and then left empty does not count."""
    return [part for part in parts if not _is_blank(form, part)]


def _units(form: Submission) -> dict[str, int]:
    kinds = {f"unit{number}": count for number, count in enumerate(_kinds_of_model(form), 1)}
    return {unit: kinds[unit] for unit in _filled_in(form, list(kinds))}


def plan_form(visit: Visit) -> Plan:
    form, units = visit.form, []
    if not visit.query["army"]:
        form.needed("army", "give the army a name")
    for unit, kinds in _units(form).items():
        data = {"name": form.needed(f"{unit}-name", "give the unit a name"), "model": list(_models(visit, unit, kinds))}
        units.append(data | ({"kind": "personality"} if form[f"{unit}-personality"] else {}))
    return _enlist(visit, {"unit": units})


def _field(visit: Visit, problem: Problem) -> str:
    """The library counts the units and models that were filled in."""
    if (place := views.place_in_army(problem)) is None:
        return "" if visit.query["army"] else "army"
    unit, kinds = list(_units(visit.form).items())[place.unit]
    models = _filled_in(visit.form, [f"{unit}-model{kind}" for kind in range(1, kinds + 1)])
    if place.model is None or not models:
        return f"{unit}-name"
    return "-".join(filter(None, (models[place.model], place.key)))


def _to_the_army(_: Visit, entry: Entry) -> str:
    armies = (
        event.army
        for event in entry.events
        if isinstance(event, events.ArmyRaised | events.ArmyUpdated | events.UnitEnlisted)
    )
    return address("army", next(armies))


JOBS = {
    "/enlist": Job(
        show_file, plan_file, _to_the_army, lambda _, problem: problem.option or "upload", takes_a_file=True
    ),
    "/enlist/form": Job(show_form, plan_form, _to_the_army, _field),
}
