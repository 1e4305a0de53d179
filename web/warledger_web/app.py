"""The routes, and the way from what a phone sends to its page."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from warledger import BusyLedger, LedgerError, Stale, StorageError, reports, views
from warledger_web import guards
from warledger_web.addresses import address
from warledger_web.club import Club
from warledger_web.pages import (
    actions,
    battle,
    enlisting,
    entries,
    forfeiting,
    home,
    lists,
    live,
    reading,
    reporting,
    requests,
    rolling,
    signing_in,
    spending,
)
from warledger_web.people import Forbidden
from warledger_web.recording import Job, submit
from warledger_web.submissions import Submission
from warledger_web.visit import NotFound, Page, Visit, fresh_key, load_templates, notice, redirect

PAGES: dict[str, Page] = entries.PAGES | home.PAGES | reading.PAGES | signing_in.PAGES
JOBS: dict[str, Job] = {
    path: job
    for module in (actions, battle, enlisting, entries, forfeiting, lists, live, reporting, requests, rolling, spending)
    for path, job in module.JOBS.items()
}
STATIC = {
    "phone.js": "text/javascript",
    "live.js": "text/javascript",
    "phone.css": "text/css",
    "icon.svg": "image/svg+xml",
}
PATIENCE_SECONDS, PAUSE_SECONDS = 5, 0.05
TITLES = {403: "That was not allowed", 404: NotFound.title, 413: "That is too large", 429: "Too fast"}


class _Dispatcher:
    """Every page is made in one thread, in turn, which leaves the event loop free to take in the next."""

    def __init__(self, club: Club, public_address: str | None) -> None:
        self._club, self._public_address = club, public_address
        self._rates = guards.Rates()
        self._worker = ThreadPoolExecutor(1, "campaign")

    def route(self, path: str, show: Page | None, post: Page | None, *, takes_a_file: bool = False) -> Route:
        async def endpoint(request: Request) -> Response:
            page = post if request.method == "POST" else show
            assert page is not None
            return await self._answer(request, page, is_open_to_all=path in signing_in.OPEN_TO_ALL)

        methods = [method for method, page in (("GET", show), ("POST", post)) if page]
        largest = guards.LARGEST_FORM_WITH_A_FILE if takes_a_file else guards.LARGEST_FORM
        return Route(path, endpoint, methods=methods, max_body_size=largest)

    async def _answer(self, request: Request, page: Page, *, is_open_to_all: bool) -> Response:
        secret, form = request.cookies.get(signing_in.cookie_name(self._club), ""), Submission()
        invitation = self._club.invitations.find(secret) if secret else None
        self._rates.check(request, invitation.id if invitation and not invitation.guest else None)
        if not invitation and not is_open_to_all and (request.method == "POST" or not self._club.is_public):
            return signing_in.sign_in_page(403)
        if request.method == "POST":
            guards.check_origin(request, self._public_address)
            try:
                form = await guards.read_form(request)
            except ClientDisconnect:  # The phone has gone, so nobody reads the answer.
                return Response(status_code=400)
            if not is_open_to_all:
                guards.check_token(form, secret)
        work, deadline = partial(self._run, request, page, secret, form), time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._worker, work)
            except (BusyLedger, Stale):  # Another program is writing, or has just written.
                if time.monotonic() > deadline:
                    return notice(503, "The ledger is busy", "Nothing was recorded. Try again in a moment.")
                await asyncio.sleep(PAUSE_SECONDS)

    def _run(self, request: Request, page: Page, secret: str, form: Submission) -> Response:
        club, query = self._club, Submission(request.query_params.multi_items())
        try:
            club.campaign.refresh()
            key = form["key"] or fresh_key()
            return page(
                Visit(club, secret, club.person(secret), request.url.path, request.path_params, query, form, key)
            )
        except (BusyLedger, Stale):
            raise
        except StorageError as error:
            # Its place is a path on the organiser's computer, which is not for the room to read.
            return notice(
                503,
                error.title,
                f"The ledger at the laptop needs attention: {error.problems[0].text}.",
                "Nothing was recorded.",
            )
        except NotFound as error:
            if query["did"]:  # It has just been undone, from its own page.
                return redirect(address(did=query["did"]))
            return self._notice_of(404, error)
        except LedgerError as error:
            return self._notice_of(403 if isinstance(error, Forbidden) else 422, error)

    def _notice_of(self, status: int, error: LedgerError) -> Response:
        reword = views.wording(self._club.campaign).reword
        return notice(status, reword(error.title), *map(reword, views.error_lines(error)))


def _static(name: str) -> Callable[[Request], Awaitable[Response]]:
    text = files("warledger_web").joinpath("static", name).read_text("utf-8")
    if name == "phone.css":
        text = f"{reports.stylesheet()}\n{text}"

    async def endpoint(_: Request) -> Response:
        return Response(text, media_type=STATIC[name])

    return endpoint


async def _refused(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    details = {404: "There is no such page.", 413: guards.TOO_LARGE}
    title = TITLES.get(error.status_code, "That could not be read")
    response = notice(error.status_code, title, details.get(error.status_code, error.detail))
    response.headers.update(error.headers or {})
    return response


async def _failed(_request: Request, _error: Exception) -> Response:
    return notice(
        500,
        "Warledger met a fault",
        "Warledger met a fault, so that may not have been recorded. It is safe to try again, since nothing is recorded twice.",
    )


def build(club: Club, is_own_host: Callable[[str], bool], public_address: str | None = None) -> ASGIApp:
    load_templates()
    dispatcher = _Dispatcher(club, public_address)
    posts = signing_in.POSTS
    routes = [
        *(Route(f"/static/{name}", _static(name)) for name in STATIC),
        *(dispatcher.route(path, PAGES.get(path), posts.get(path)) for path in PAGES | posts),
        *(
            dispatcher.route(path, job.show, partial(submit, job), takes_a_file=job.takes_a_file)
            for path, job in JOBS.items()
        ),
    ]
    app = Starlette(
        routes=routes,
        exception_handlers={HTTPException: _refused, 500: _failed},
    )
    return guards.guarded(app, is_own_host)
