"""A request's page: what it would do now, and the buttons that agree to it, decline it or withdraw it."""

from starlette.responses import Response

from warledger import BusyLedger, LedgerError, Preview, Request, StorageError, actions, views
from warledger_web.people import Person
from warledger_web.recording import Job, Plan, effects_of
from warledger_web.rights.judging import judge
from warledger_web.visit import Visit

ANY_ORGANISER = Person("An organiser", None, is_organiser=True)


def _request(visit: Visit) -> Request | None:
    """None if it has been withdrawn."""
    entry = visit.entry()
    return next((request for request in visit.club.requests() if request.id == entry.id), None)


def _may_answer(visit: Visit, request: Request) -> bool:
    return visit.person is not None and (visit.person.is_organiser or visit.person.is_called(*request.opponents))


def _effects_now(visit: Visit, request: Request) -> tuple[Preview | None, list[str]]:
    """Its preview, or else why it cannot be agreed to as things stand."""
    person = visit.person if _may_answer(visit, request) else ANY_ORGANISER
    try:
        return judge(visit.campaign, person, actions.Agree(request.id)).preview, []
    except (BusyLedger, StorageError):
        raise
    except LedgerError as error:
        return None, list(views.error_lines(error))


def show(visit: Visit) -> Response:
    request = _request(visit)
    preview, obstacles = _effects_now(visit, request) if request and request.status == "open" else (None, [])
    return visit.page(
        "request",
        f"Request #{visit.entry().ref}",
        entry=visit.entry(),
        request=request,
        answer=visit.campaign.entry(request.answer) if request and request.answer else None,
        may_answer=request is not None and _may_answer(visit, request),
        obstacles=obstacles,
        **(effects_of(visit, preview) if preview else {"receipt": None}),
    )


def plan(visit: Visit) -> Plan:
    """Agreeing carries the fingerprint of the effects that were shown, so it is previewed again if they have changed."""
    entry = visit.entry()
    if visit.form["decline"]:
        return Plan(actions.Decline(entry.id, visit.form["reason"]))
    return Plan(actions.Agree(entry.id), is_previewed=True)


JOBS = {"/request/{entry}": Job(show, plan, lambda _visit, _entry: "/", lambda _visit, _problem: "")}
