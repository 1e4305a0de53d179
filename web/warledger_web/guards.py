"""What every request must get past before a page sees it, and what every answer says about itself."""

import hmac
from collections.abc import Callable

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import Headers, MutableHeaders, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from warledger_web.submissions import LARGEST_UPLOAD, MB, Submission, as_upload_fields
from warledger_web.visit import notice, token_of

PAGES_A_MINUTE, FORMS_A_MINUTE = 600, 120
LARGEST_FORM = MB // 2
LARGEST_FORM_WITH_A_FILE = LARGEST_UPLOAD * 3 // 2  # Its preview sends the file back as text, which is a third larger.
MOST_FIELDS = 5000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # With no-referrer, a form's Origin would be null.
    "X-Content-Type-Options": "nosniff",
    # Unlike no-store, this lets the back button show a form as it was, with what was typed and with its key.
    "Cache-Control": "private, no-cache",
}


TOO_LARGE = f"A file can be up to {LARGEST_UPLOAD // MB} MB."


def guarded(app: ASGIApp, is_own_host: Callable[[str], bool]) -> ASGIApp:
    """Sets the headers, and refuses a name that is not the server's, so that no other site can borrow its address.

    It also refuses too large a file in a player's words, which Starlette's own limit has not.
    """

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers, answer = Headers(scope=scope), app
        length = headers.get("content-length", "")
        if not is_own_host(headers.get("host", "").partition(":")[0].lower()):
            answer = notice(400, "That is not this server's name", "Use the address that the laptop shows.")
        elif length.isdecimal() and int(length) > LARGEST_FORM_WITH_A_FILE:
            answer = notice(413, "That is too large", TOO_LARGE)
        await answer(scope, receive, sending)

    return wrapped


class Rates:
    """A phone is known by its own link if it has one, and otherwise by its address."""

    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def check(self, request: Request, link: str | None) -> None:
        is_form = request.method == "POST"
        limit = RateLimitItemPerMinute(FORMS_A_MINUTE if is_form else PAGES_A_MINUTE)
        if not self._limiter.hit(limit, link or (request.client.host if request.client else "")):
            raise HTTPException(429, "This phone has asked for too much in a minute. Wait a moment, and try again.")


def check_origin(request: Request, public_address: str | None) -> None:
    """A browser always says which site a form came from. A program that says nothing still needs the token."""
    origin = request.headers.get("origin")
    if origin is not None and origin != public_address and origin.partition("://")[2] != request.headers["host"]:
        raise HTTPException(403, "This form came from another site, so nothing was recorded.")


def check_token(form: Submission, secret: str) -> None:
    if not hmac.compare_digest(form["token"].encode(errors="replace"), token_of(secret).encode()):
        raise HTTPException(403, "This form was loaded before you signed in with this link. Load the page again.")


async def read_form(request: Request) -> Submission:
    fields: list[tuple[str, str]] = []
    uploaded: list[tuple[str, str]] = []
    async with request.form(max_files=1, max_fields=MOST_FIELDS, max_part_size=LARGEST_FORM_WITH_A_FILE) as sent:
        for name, value in sent.multi_items():
            if not isinstance(value, UploadFile):
                fields.append((name, value))
            elif value.filename:
                uploaded = as_upload_fields(value.filename, await value.read())
    # A file that has just been picked takes the place of one that the form was carrying.
    return Submission([*(field for field in fields if field[0] not in dict(uploaded)), *uploaded])
