"""An army's saved lists."""

from starlette.responses import Response

from warledger import actions, views
from warledger_web.forms import FieldError
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit, address


def show(visit: Visit) -> Response:
    army, form = visit.army(), visit.form
    saved = views.saved_lists(visit.campaign, army.id)
    editing = next((one for one in saved if one.name == visit.query["list"]), None)
    units = [unit for unit in visit.state.roster(army.id) if not unit.gone]
    if form and not form["drop"]:
        ticked, name, points = form.every("unit"), form["name"], form["points"]
    else:
        ticked = [unit.id for unit in (editing.units if editing else units) if unit.fit]
        name = editing.name if editing else ""
        kept = (one.points for one in visit.state.lists if (one.army_id, one.name) == (army.id, name))
        points = str(next(kept, None) or "")
    values = {"saved": saved, "units": units, "ticked": ticked, "name": name, "points": points}
    return visit.page("lists", f"Lists of {army.name}", army=army, **values)


def plan(visit: Visit) -> Plan:
    army, form = visit.army(), visit.form
    if form["drop"]:
        return Plan(actions.DropList(army.id, form["drop"]))
    name = form.needed("name", "give the list a name")
    if not form.every("unit"):
        raise FieldError("unit", "tick at least one unit")
    return Plan(actions.SaveList(army.id, name, form.every("unit"), form.whole("points")))


JOBS = {"/army/{army}/lists": Job(show, plan, lambda visit, _: address("army", visit.params["army"], "lists"))}
