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
from warledger.forms import NO_YES, stat_boxes
from warledger_web import waiting
from warledger_web.addresses import address
from warledger_web.club import Club
from warledger_web.people import Forbidden, Person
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
    environment.filters["for_players"] = views.without_rule_ids
    environment.globals.update(megabytes=LARGEST_UPLOAD // MB, no_yes=NO_YES, stat_boxes=stat_boxes)
    return environment


def load_templates() -> None:
    """So that the first phone does not wait for them to be compiled."""
    for name in _templates().list_templates():
        _templates().get_template(name)


def plain_page(template: str, status: int, title: str, **values: object) -> Response:
    """A page that needs no campaign, and gives nothing of it away."""
    return HTMLResponse(_templates().get_template(f"{template}.html").render(title=title, **values), status)


def notice(status: int, title: str, *lines: str) -> Response:
    return plain_page("notice", status, title, lines=lines)


@dataclass(frozen=True)
class Visit:
    """`form` is what was posted, and `faults` what was wrong with it. `key` is for the page's own form to carry.

    What was posted `can_be_waived` if it was refused by a rule that a ruling could set aside.
    """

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
    can_be_waived: bool = False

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

    def check_is_signed_in(self) -> Person:
        if self.person is None:
            raise Forbidden("only players and organisers can record anything", hint="Open your own link to sign in.")
        return self.person

    @property
    def signed_in(self) -> Person:
        return self.check_is_signed_in()

    def unit(self) -> Unit:
        return _with_id(self.state.units, self.params["unit"], "unit")

    def army(self, wanted: str | None = None) -> Army:
        return _with_id(self.state.armies, self.params["army"] if wanted is None else wanted, "army")

    def battle(self) -> Battle:
        return _with_id(self.state.battles, self.params["battle"], "battle")

    def acts_for(self, army_id: str) -> bool:
        """Whether to offer a form. What is recorded is for `rights` to say."""
        return self.person is not None and self.person.acts_for(self.army(army_id))

    def entry(self) -> Entry:
        try:
            return self.campaign.entry(self.params["entry"])
        except InputError:
            raise NotFound("there is no such entry") from None

    def waiting(self) -> list[waiting.Item]:
        return waiting.for_person(self.club, self.person) if self.person else []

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
