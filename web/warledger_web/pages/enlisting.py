"""Enlisting an army, or more units for one, from a file or from the library's form for a unit, and amending that."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from starlette.responses import Response

from warledger import ArmySheet, Entry, InputError, Problem, actions, events, forms, views
from warledger.forms import Control, FieldError, Values
from warledger_web.addresses import address
from warledger_web.pages.actions import check_were_drawn
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit

MOST_UNITS = 60
Data = dict[str, Any]


class UnitForm(NamedTuple):
    """One unit's part of the form. Its controls' keys start with its `prefix`, and those of its `values` do not."""

    prefix: str
    controls: list[Control]
    values: Values
    old: Data


class _Amended(NamedTuple):
    entry: str
    action: actions.Enlist
    army: Data


def _amended(visit: Visit) -> _Amended | None:
    if not visit.query["amends"]:
        return None
    entry = visit.campaign.entry(visit.query["amends"])
    said, *others = visit.campaign.actions(entry.ref)
    sheets = msgspec.convert(said.source, list[ArmySheet]) if isinstance(said, actions.Enlist) and not others else []
    if not isinstance(said, actions.Enlist) or len(sheets) != 1:
        raise InputError(f"#{entry.ref} is not the enlistment of one army, so it can only be undone here")
    return _Amended(entry.id, said, msgspec.to_builtins(sheets[0]))


def _enlist(visit: Visit, source: object) -> Plan:
    """A player's army is theirs, whoever its file names. An organiser may enlist one for anybody."""
    form, person, update = visit.form, visit.signed_in, bool(visit.form["update"])
    if visit.query["army"]:
        return Plan(actions.Enlist(source, visit.army(visit.query["army"]).name, update=update), is_previewed=True)
    player = (form["player"] or None) if person.is_organiser else person.name
    action = actions.Enlist(source, form["army"] or None, player, form["faction"] or None, update=update)
    return Plan(action, is_previewed=True)


def _page(visit: Visit, template: str, **values: object) -> Response:
    army, amended = visit.army(visit.query["army"]) if visit.query["army"] else None, _amended(visit)
    title = f"Amend {amended.army['name']}" if amended else f"Add to {army.name}" if army else "Enlist an army"
    return visit.page(template, title, army=army, amended=amended, person=visit.signed_in, **values)


def show_file(visit: Visit) -> Response:
    # A preview may have shown letters that were misread.
    wants_encoding = bool(visit.form["encoding"] or visit.faults_of("encoding") or visit.form["edit"])
    return _page(visit, "enlist-file", is_a_file=True, wants_encoding=wants_encoding)


def plan_file(visit: Visit) -> Plan:
    if (file := visit.form.upload()) is None:
        raise FieldError("upload", "pick a file")
    return _enlist(visit, file)


def _unit_form(visit: Visit, prefix: str, old: Data) -> UnitForm:
    """A control that has been drawn holds what was sent, and one that is new to the form its default."""
    asked = (key for key in visit.form["asked"].split("\n") if key.startswith(prefix))
    typed = (forms.unit_values(visit.state, old) if old else {}) | {
        key.removeprefix(prefix): visit.form[key] for key in asked
    }
    values = Values({"kind": forms.unit_kinds(visit.state)[0]} | typed)
    controls = [one._replace(value=values.get(one.key, one.value)) for one in forms.unit_controls(visit.state, values)]
    return UnitForm(
        prefix,
        [one._replace(key=prefix + one.key) for one in controls],
        Values({one.key: one.value for one in controls}),
        old,
    )


def _unit_forms(visit: Visit) -> list[UnitForm]:
    """The button that adds a unit sends the form to be drawn again."""
    amended, form = _amended(visit), visit.form
    olds: list[Data] = list(amended.army.get("unit", ())) if amended else []
    drawn = sum(f"unit{number}-name" in form for number in range(MOST_UNITS))
    count = max(len(olds), min(MOST_UNITS, drawn + (form["edit"] == "unit")), 1)
    return [_unit_form(visit, f"unit{n}-", olds[n] if n < len(olds) else {}) for n in range(count)]


def show_form(visit: Visit) -> Response:
    return _page(visit, "enlist-form", is_a_file=False, units=_unit_forms(visit))


def _filled_in(visit: Visit) -> Iterator[UnitForm]:
    """A unit that was added and then left empty does not count. Nor does an old one whose name has been cleared."""
    for unit in _unit_forms(visit):
        if unit.values["name"] or (not unit.old and any(unit.values[key] for key in ("cost0", "stats0", "profile0"))):
            yield unit


def _unit_data(visit: Visit, unit: UnitForm) -> Data:
    check_were_drawn(visit.form, unit.controls)
    try:
        return forms.unit_data(visit.state, unit.values, unit.old)
    except FieldError as error:
        (problem,) = error.problems
        raise FieldError(unit.prefix + getattr(problem, "field", "name"), problem.text) from None


def plan_form(visit: Visit) -> Plan:
    if not visit.query["army"]:
        visit.form.needed("army", "give the army a name")
    units = [(unit.old, _unit_data(visit, unit)) for unit in _filled_in(visit)]
    source = {"unit": [new for _, new in units]}
    if (amended := _amended(visit)) is None:
        return _enlist(visit, source)
    renamed = {amended.army["name"]: visit.form["army"]} | {old["name"]: new["name"] for old, new in units if old}
    army = amended.army | source | {"name": visit.form["army"], "faction": visit.form["faction"]}
    match = {old: new for old, new in renamed.items() if old != new}
    return Plan(replace(amended.action, source=[army], match=match), is_previewed=True, amends=amended.entry)


def _field(visit: Visit, problem: Problem) -> str:
    """The library counts the units that were filled in."""
    if (place := views.place_in_army(problem)) is None:
        return "" if visit.query["army"] else "army"
    unit = list(_filled_in(visit))[place.unit]
    key = f"{place.key}{place.model or 0}" if place.key else views.field_at_fault(problem, unit.values)
    return unit.prefix + (key if key and key in unit.values else "name")


def _to_the_army(visit: Visit, entry: Entry) -> str:
    if entry.kind == "amendment":
        return address("entry", visit.query["amends"])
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
