"""One request as a page sees it, and the way to answer it."""

import contextlib
import hashlib
import hmac
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse, RedirectResponse, Response

from warledger import Army, Battle, Campaign, Entry, InputError, LedgerError, Receipt, State, Unit, views
from warledger.forms import NO_YES
from warledger_web.club import Club
from warledger_web.rights import Forbidden, Person, others_share
from warledger_web.submissions import LARGEST_UPLOAD, MB, FormError, Submission

MOST_EFFECTS = 2
OF_THE_TOAST = ("did", "again")


class NotFound(LedgerError):
    title = "That is not here"


class Done(NamedTuple):
    """What this phone has just recorded. `again` means that the form had been sent before."""

    entry: Entry
    effects: list[str]
    warnings: list[str]
    again: bool


def address(*parts: str, **query: str | None) -> str:
    """Such as /unit/ID/spend, leaving out whatever is empty."""
    given = urlencode({name: value for name, value in query.items() if value})
    return "/" + "/".join(quote(part, safe="") for part in parts if part) + (f"?{given}" if given else "")


def redirect(to: str) -> Response:
    return RedirectResponse(to, 303)


def token_of(secret: str) -> str:
    """What a signed-in phone's forms carry. Another site cannot know it, and it outlasts a restart."""
    return hmac.new(secret.encode(errors="replace"), b"forms", hashlib.sha256).hexdigest()[:32]


def fresh_key() -> str:
    return secrets.token_urlsafe(9)


def short_summary(entry: Entry | Receipt) -> str:
    """An amendment's summary lists all that differs, which is too much for a phone."""
    return f"A correction to #{entry.targets[0]}" if entry.kind == "amendment" and entry.targets else entry.summary


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("warledger_web"),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(address=address, views=views, fresh_key=fresh_key, short_summary=short_summary, zip=zip)
    environment.globals.update(megabytes=LARGEST_UPLOAD // MB, no_yes=NO_YES)
    return environment


def load_templates() -> None:
    """So that the first phone does not wait for them to be compiled."""
    for name in _templates().list_templates():
        _templates().get_template(name)


def notice(status: int, title: str, *lines: str) -> Response:
    """A page that needs no campaign, and gives nothing of it away."""
    return HTMLResponse(_templates().get_template("notice.html").render(title=title, lines=lines), status)


@dataclass(frozen=True)
class Visit:
    """`form` is what was posted, and `faults` what was wrong with it. `key` is for the page's own form to carry."""

    club: Club
    secret: str
    person: Person | None
    path: str
    params: Mapping[str, str]
    query: Submission
    form: Submission
    key: str
    faults: tuple[FormError, ...] = ()
    status: int = 200

    @property
    def campaign(self) -> Campaign:
        return self.club.campaign

    @property
    def state(self) -> State:
        return self.campaign.state()

    @property
    def wording(self) -> views.Wording:
        """An organiser need not be a player, so their name may be in no entry."""
        return views.wording(self.campaign).sparing(self.person and self.person.name)

    @property
    def here(self) -> str:
        query = urlencode([(name, value) for name, value in self.query.fields if name not in OF_THE_TOAST])
        return f"{quote(self.path)}?{query}" if query else quote(self.path)

    @property
    def signed_in(self) -> Person:
        if self.person is None:
            raise Forbidden("you are not signed in", hint="Ask the organiser for your link.")
        return self.person

    def unit(self) -> Unit:
        return _with_id(self.state.units, self.params["unit"], "unit")

    def army(self, wanted: str | None = None) -> Army:
        return _with_id(self.state.armies, self.params["army"] if wanted is None else wanted, "army")

    def battle(self) -> Battle:
        return _with_id(self.state.battles, self.params["battle"], "battle")

    def acts_for(self, army_id: str) -> bool:
        """Whether to offer a form. What is recorded is for `rights` to say."""
        return self.person is not None and self.person.acts_for(self.army(army_id))

    def shared_battle(self, entry: Entry) -> Battle | None:
        """The finished battle that an entry reports or closes, if another army's stake keeps the player from undoing it."""
        if self.person is None or self.person.is_organiser or entry.kind not in ("battle", "opening", "closing"):
            return None
        named = {getattr(event, "battle", None) for event in entry.events}
        found = next((battle for battle in reversed(self.state.battles) if battle.id in named), None)
        return found if found and found.status != "open" and others_share(self.person, found) else None

    def faults_of(self, field: str) -> list[str]:
        return [fault.text for fault in self.faults if fault.field == field]

    def done(self) -> Done | None:
        if not self.person or not self.query["did"] or self.form:
            return None
        with contextlib.suppress(InputError):
            entry = self.campaign.entry(self.query["did"])
            receipt = self.club.receipt(entry)
            changes = receipt.changes if receipt and not entry.undone else ()
            is_small = len({change.id for change in changes}) == 1  # Anything larger has had a preview.
            effects = views.change_lines(changes, most=MOST_EFFECTS) if is_small else []
            return Done(entry, effects, self.club.news(receipt) if receipt else [], bool(self.query["again"]))
        return None

    def page(self, template: str, title: str, **values: object) -> Response:
        shared = {"visit": self, "state": self.state, "form": self.form, "token": token_of(self.secret)}
        html = _templates().get_template(f"{template}.html").render(title=title, **shared, **values)
        return HTMLResponse(views.reword_html(self.wording, html), self.status)


Page = Callable[[Visit], Response]
Thing = TypeVar("Thing", Army, Battle, Unit)


def _with_id(things: Sequence[Thing], wanted: str, kind: str) -> Thing:
    for thing in reversed(things):
        if thing.id == wanted:
            return thing
    raise NotFound(f"there is no such {kind}. It may have been undone")
