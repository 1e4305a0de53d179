"""Taking an entry back, in one tap unless something depends on it."""

import re

from starlette.responses import Response

from warledger import Entry, actions
from warledger_web.recording import Button, Job, Plan
from warledger_web.visit import Visit


def _entry(visit: Visit) -> Entry:
    return visit.campaign.entry(visit.params["entry"])


def _back(visit: Visit) -> str:
    """Only ever a page of this server."""
    back = visit.query["back"]
    return back if re.fullmatch(r"/(\w[\w/%?&=+.~-]*)?", back, re.ASCII) else "/"


def show(visit: Visit) -> Response:
    return visit.page("undo", "Undo", entry=_entry(visit), back=_back(visit))


def plan(visit: Visit) -> Plan:
    entry = _entry(visit)
    if visit.form["redo"]:
        return Plan(actions.Redo(entry.id))
    if visit.form["cascade"]:
        return Plan(actions.Undo(entry.id, cascade=True), is_previewed=True)
    return Plan(actions.Undo(entry.id), instead=Button("Undo what depends on it too", "cascade"))


JOBS = {"/undo/{entry}": Job(show, plan, lambda visit, _: _back(visit), lambda _visit, _problem: "")}
