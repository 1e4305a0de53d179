"""Recording that a game was given up."""

from starlette.responses import Response

from warledger import views
from warledger_web.recording import Job, Plan
from warledger_web.visit import Visit

BOTH = "both"


def show(visit: Visit) -> Response:
    visit.check_is_signed_in()
    armies = [visit.army(visit.query[key]) for key in ("army", "opponent")]
    return visit.page("forfeit", "A forfeit", options=[*((army.id, army.name) for army in armies), (BOTH, "Both")])


def plan(visit: Visit) -> Plan:
    gave_up = visit.form.needed("gave-up", "say who gave the game up")
    armies = sorted((visit.army(visit.query[key]).id for key in ("army", "opponent")), key=lambda army: army != gave_up)
    return Plan(views.forfeit(*armies, both=gave_up == BOTH), is_previewed=True)


JOBS = {"/forfeit": Job(show, plan, lambda _visit, _entry: "/")}
