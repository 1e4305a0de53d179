"""Following a link, signing out, and the organiser's page of links."""

from dataclasses import replace

from starlette.responses import Response

from warledger import InputError, views
from warledger_web import network
from warledger_web.club import Club
from warledger_web.invitations import SIGN_IN, path_of, secret_in
from warledger_web.people import Forbidden
from warledger_web.submissions import FormError
from warledger_web.visit import Page, Visit, plain_page, redirect

# Links that were handed out with the secret in the path still lead to the page for signing in.
SIGN_IN_BY_PATH = f"{SIGN_IN}/{{link}}"
SIGNED_OUT = "/signed-out"
OPEN_TO_ALL = (SIGN_IN, SIGN_IN_BY_PATH, SIGNED_OUT)
A_YEAR = 365 * 24 * 3600


def cookie_name(club: Club) -> str:
    """A browser shares cookies between ports, so two campaigns on one computer each need their own."""
    return f"warledger-{club.invitations.campaign_id}"


def sign_in_page(status: int, title: str = "Sign in", *, link: str = "", fault: str = "", change: str = "") -> Response:
    """A script takes the secret from the address and sends the form. Without one, the link is pasted into it."""
    return plain_page("sign-in", status, title, link=link, fault=fault, change=change)


def sign_in(visit: Visit) -> Response:
    """A phone that is signed in stays so for a guest's link, and is asked before it becomes someone else's."""
    link, was = visit.form["link"], visit.person
    if visit.club.invitations.find(secret := secret_in(link)) is None:
        return sign_in_page(404, fault="This link has been revoked, or is not whole. An organiser can make another.")
    invited, response = visit.club.person(secret), redirect("/")
    if was and invited and was.name != invited.name and not visit.form["change"]:
        return sign_in_page(
            200, link=link, change=f"This phone is signed in as {was.name}. This link is for {invited.name}."
        )
    if invited or not was:
        is_secure = visit.club.address.startswith("https:")
        response.set_cookie(cookie_name(visit.club), secret, A_YEAR, httponly=True, secure=is_secure)
    return response


def sign_out(visit: Visit) -> Response:
    response = redirect(SIGNED_OUT)
    response.delete_cookie(cookie_name(visit.club))
    return response


def links(visit: Visit) -> Response:
    """Revoking takes two taps in two places, since the list moves up under a finger that taps twice."""
    if not visit.signed_in.is_organiser:
        raise Forbidden("only an organiser can see and make links")
    invitations, form, new, link = visit.club.invitations, visit.form, None, ""
    try:
        if form["revoke"]:
            if any(one.id == form["revoke"] for one in invitations.listed()):
                invitations.revoke(form["revoke"])
            return redirect(visit.path)
        if form:
            new, secret = invitations.add(form["name"], organiser=bool(form["organiser"]))
            link = visit.club.address + path_of(secret)
    except InputError as error:
        visit = replace(visit, faults=tuple(FormError(line, "name") for line in views.error_lines(error)), status=422)
    if to_revoke := next((one for one in invitations.listed() if one.id == visit.query["revoke"]), None):
        return visit.page("revoke", f"Revoke this link of {to_revoke.name}?", invitation=to_revoke)
    link = link or (visit.club.link_for_guests() if visit.query["guests"] else "")
    code = network.qr_svg(link) if link else ""
    return visit.page("links", "Players’ links", invitations=invitations.listed(), new=new, link=link, code=code)


PAGES: dict[str, Page] = {
    SIGN_IN: lambda _: sign_in_page(200),
    SIGN_IN_BY_PATH: lambda visit: sign_in_page(200, link=visit.params["link"]),
    SIGNED_OUT: lambda _: sign_in_page(200, "You are signed out"),
    "/links": links,
}
POSTS: dict[str, Page] = {SIGN_IN: sign_in, "/out": sign_out, "/links": links}
