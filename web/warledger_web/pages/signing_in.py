"""Following a link, signing out, and the organiser's page of links."""

from dataclasses import replace

from starlette.responses import Response

from warledger import InputError, views
from warledger_web import network
from warledger_web.club import Club
from warledger_web.invitations import path_of
from warledger_web.rights import Forbidden, Person
from warledger_web.submissions import FormError
from warledger_web.visit import NotFound, Page, Visit, redirect

LINK = path_of("{secret}")
A_YEAR = 365 * 24 * 3600


def cookie_name(club: Club) -> str:
    """A browser shares cookies between ports, so two campaigns on one computer each need their own."""
    return f"warledger-{club.invitations.campaign_id}"


def _invited(visit: Visit) -> Person:
    if (person := visit.club.person(visit.params["secret"])) is None:
        raise NotFound("this link has been revoked, or is not whole", hint="Ask the organiser for another.")
    return person


def offer(visit: Visit) -> Response:
    """A chat app fetches a link to preview it, so only the button signs anyone in."""
    return visit.page("sign-in", "Welcome", invited=_invited(visit))


def sign_in(visit: Visit) -> Response:
    _invited(visit)
    response, is_secure = redirect("/"), visit.club.address.startswith("https:")
    response.set_cookie(cookie_name(visit.club), visit.params["secret"], A_YEAR, httponly=True, secure=is_secure)
    return response


def sign_out(visit: Visit) -> Response:
    response = redirect("/")
    response.delete_cookie(cookie_name(visit.club))
    return response


def links(visit: Visit) -> Response:
    if not visit.signed_in.is_organiser:
        raise Forbidden("only an organiser can see and make links")
    invitations, form, new, link = visit.club.invitations, visit.form, None, ""
    try:
        if form["revoke"]:
            invitations.revoke(form["revoke"])
            return redirect(visit.here)
        if form:
            new, secret = invitations.add(form["name"], organiser=bool(form["organiser"]))
            link = visit.club.address + path_of(secret)
    except InputError as error:
        field = "" if form["revoke"] else "name"
        visit = replace(visit, faults=tuple(FormError(line, field) for line in views.error_lines(error)), status=422)
    code = network.qr_svg(link) if link else ""
    return visit.page("links", "Players’ links", invitations=invitations.listed(), new=new, link=link, code=code)


PAGES: dict[str, Page] = {LINK: offer, "/links": links}
POSTS: dict[str, Page] = {LINK: sign_in, "/out": sign_out, "/links": links}
