"""The page for any action that the library describes."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from starlette.responses import Response

from warledger import Entry, InputError, actions, forms
from warledger.actions import AnyAction
from warledger.forms import ActionDraft, Control, Description, FieldError, MenuItem
from warledger_web.addresses import address, address_of
from warledger_web.recording import Job, Plan
from warledger_web.submissions import Submission
from warledger_web.visit import NotFound, Visit

SUBJECTS = ("unit", "army", "battle")
# An entry from a phone is by whoever is signed in, and comes after all the others.
NOT_ASKED = ("by", "date")


class Link(NamedTuple):
    label: str
    address: str


def offered(visit: Visit, **subject: str) -> Iterator[Description]:
    """What this phone could record now for one unit or army, or else with no subject."""
    for description in forms.available(visit.state.rules):
        is_about_it = all(map(description.field_about, subject))
        if is_about_it and description.topic != "requests":
            draft = forms.draft(visit.campaign, description.action, subject, fixed=subject) if subject else None
            if draft is None or draft.is_worth_offering:
                yield description


def link_to(description: Description, **subject: str) -> Link:
    return Link(description.title, address_of(description.action, **subject))


def filled_in(visit: Visit, draft: ActionDraft) -> ActionDraft:
    """A box that is not ticked is not sent, so the form lists the controls that it had as `asked`."""
    asked = (key for key in _asked(visit.form) if key not in NOT_ASKED)
    return draft.filled({key: visit.form[key] for key in asked})


def _asked(form: Submission) -> list[str]:
    return form["asked"].split("\n")


def controls_of(draft: ActionDraft) -> list[Control]:
    return [control for control in draft.controls() if control.key not in NOT_ASKED]


def action_of(visit: Visit, draft: ActionDraft) -> AnyAction:
    """With no JavaScript, a choice can call for controls and options that the phone has not drawn yet."""
    form = visit.form
    check_were_drawn(form, controls_of(draft))
    return forms.parse(draft.description, Submission([*draft.values().items(), *form.upload_fields()]))


def check_were_drawn(form: Submission, controls: Iterable[Control]) -> None:
    for control in controls:
        if control.key not in _asked(form) or (control.options is not None and control.value != form[control.key]):
            raise FieldError(control.key, f'the form has changed. Check "{control.label}", and send it again')


def _subject(description: Description, visit: Visit) -> dict[str, str]:
    named = [kind for kind in SUBJECTS if visit.query[kind] and description.field_about(kind)]
    return {kind: visit.query[kind] for kind in named[:1]}


def _amended(visit: Visit) -> str | None:
    return visit.campaign.entry(visit.query["amends"]).id if visit.query["amends"] else None


def _draft(description: Description, visit: Visit) -> ActionDraft:
    """With `amends` in its address, it starts from what that entry says."""
    visit.check_is_signed_in()
    if amended := _amended(visit):
        (said, *others), entry = visit.campaign.actions(amended), visit.campaign.entry(amended)
        if others or not isinstance(said, description.action):
            raise NotFound(f"#{entry.ref} is of another kind")
        return filled_in(visit, forms.filled_draft(visit.campaign, said, amends=entry.ref))
    subject = _subject(description, visit)
    return filled_in(visit, forms.draft(visit.campaign, description.action, subject, fixed=subject))


def _name_of(item: MenuItem) -> str:
    """What its button sends."""
    return f"{item.label} {item.detail}".strip()


def _show(description: Description, visit: Visit) -> Response:
    draft, subject = _draft(description, visit), _subject(description, visit)
    instead = draft.instead
    return visit.page(
        "action",
        f"Amend #{draft.amends}" if draft.amends else description.title if draft.menu else draft.heading,
        draft=draft,
        controls=controls_of(draft),
        name_of=_name_of,
        unit=next((unit for unit in visit.state.units if unit.id == subject.get("unit")), None),
        instead=instead and Link(instead.label, address_of(instead.action, **subject)),
    )


def _plan(description: Description, visit: Visit) -> Plan:
    """A form is always previewed, since a slip on a phone is easy. A pick from a menu says all that it does."""
    draft, amends = _draft(description, visit), _amended(visit)
    if draft.obstacle:
        raise InputError(draft.obstacle)
    if not visit.form["menu"]:
        action = action_of(visit, draft)
        # A preview of Warledger's own dice would let a player see them, and then type others.
        return Plan(action, is_previewed=not (isinstance(action, actions.Roll) and action.auto), amends=amends)
    for item in draft.menu.items if draft.menu else ():
        if _name_of(item) == visit.form["menu"]:
            return Plan(
                draft.filled(item.values).action(), is_previewed=description.is_previewed or bool(amends), amends=amends
            )
    raise InputError("that is no longer one of the choices")


def _onward(description: Description, visit: Visit, _: Entry) -> str:
    """The next of a run of menus, or the page of the unit or the army, or else the first page."""
    subject = _subject(description, visit)
    if amended := _amended(visit):
        return address("entry", amended)
    if subject and (menu := _draft(description, visit).menu) and menu.repeats:
        return visit.here
    if "unit" in subject:
        unit = visit.state.unit(subject["unit"])
        return address("army", unit.army_id) if unit.gone else address("unit", unit.id)
    return address("army", subject["army"]) if "army" in subject else "/"


def _job(description: Description) -> Job:
    takes_a_file = any(field.type == "file" for field in description.fields)
    return Job(
        partial(_show, description),
        partial(_plan, description),
        partial(_onward, description),
        takes_a_file=takes_a_file,
    )


JOBS = {address_of(action): _job(description) for action, description in forms.DESCRIPTIONS.items()}
