"""The one path from a form to the ledger: know a repeat, judge it, preview it, record it or ask for it, and go on."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from starlette.responses import Response

from warledger import (
    Entry,
    InputError,
    LedgerError,
    ListedUnit,
    Options,
    Preview,
    Problem,
    Question,
    Refusal,
    Unanswered,
    views,
)
from warledger.actions import AnyAction
from warledger.forms import FieldProblem
from warledger_web.addresses import address
from warledger_web.people import Forbidden
from warledger_web.rights import judging
from warledger_web.rights.differences import differences
from warledger_web.rights.judging import Verdict
from warledger_web.submissions import FormError
from warledger_web.visit import Page, Visit, fresh_key, redirect

MOST_FAULTS = 20
REASON_TO_COME = "A reason is still to be given"
MOST_LINES = 60


class Button(NamedTuple):
    """It sends the form again, with this field set."""

    label: str
    field: str


class Plan(NamedTuple):
    """What a form asks for. It is previewed if it says so, and always if it would make a conflict.

    The preview says the `remark` first, and offers what might be done `instead`.
    """

    action: AnyAction
    is_previewed: bool = False
    amends: str | None = None
    remark: str = ""
    instead: Button | None = None


def guess_field(visit: Visit, problem: Problem) -> str:
    return views.field_at_fault(problem, {name: value for name, value in visit.form.typed() if name != "asked"}) or ""


class Job(NamedTuple):
    """A form that records something.

    show:   draws it, afresh or with what was typed.
    plan:   reads it. None means that there is more to fill in first.
    onward: gives the address to go to once it is recorded, from the form and the entry alone.
    field:  says which field one of the library's problems is about.
    One that `takes_a_file` may be sent a larger form.
    """

    show: Page
    plan: Callable[[Visit], Plan | None]
    onward: Callable[[Visit, Entry], str]
    field: Callable[[Visit, Problem], str] = guess_field
    takes_a_file: bool = False


def submit(job: Job, visit: Visit) -> Response:
    """An entry's key is its form's, and then a digest of what was typed. So a repeat is known from the ledger alone."""
    if not re.fullmatch(r"[\w-]{8,40}", visit.form["key"], re.ASCII):
        raise Forbidden("this form has no key", hint="Load the page again.")
    key = f"{visit.key}.{visit.form.digest(visit.here)}"
    if used := visit.campaign.refs(key=f"{visit.key}."):
        return _repeated(job, visit, visit.campaign.entry(used[0]), key)
    plan = None
    try:
        plan = None if visit.form["edit"] else job.plan(visit)
        answer = plan and _preview_or_record(job, visit, plan, key)
    except Unanswered as error:
        return _question(visit, error.questions[0])
    except (InputError, Refusal, Forbidden) as error:
        can_be_waived = plan is not None and isinstance(error, Refusal) and _can_be_waived(visit, plan)
        status = 403 if isinstance(error, Forbidden) else 422
        visit = replace(visit, faults=_faults(job, visit, error), status=status, can_be_waived=can_be_waived)
        answer = None
    return answer or job.show(visit)


def _repeated(job: Job, visit: Visit, first: Entry, key: str) -> Response:
    if first.key == key:
        return _onward(job, visit, first, again=True)
    text = f"This form has already been recorded, as #{first.ref}: {first.summary}. Nothing more was."
    faults = FormError(text), FormError("To record this as well, send it once more.")
    return job.show(replace(visit, key=fresh_key(), faults=faults, status=409))


def _judged(visit: Visit, plan: Plan, waive: str | None) -> Verdict:
    answers = {name.removeprefix("answer-"): value for name, value in visit.form.fields if name.startswith("answer-")}
    return judging.judge(visit.campaign, visit.person, plan.action, plan.amends, answers, waive)


def _can_be_waived(visit: Visit, plan: Plan) -> bool:
    with contextlib.suppress(InputError, Refusal, Forbidden, Unanswered):
        return bool(_judged(visit, plan, REASON_TO_COME).preview.receipt.kind)
    return False


def _preview_or_record(job: Job, visit: Visit, plan: Plan, key: str) -> Response:
    """A request and a waiver need a reason, which the preview asks for. A correction may be given one."""
    form, reason = visit.form, visit.form["because"]
    verdict = _judged(visit, plan, REASON_TO_COME if form["waive"] else None)
    receipt, expected = verdict.preview.receipt, form["expect"]
    if not receipt.kind:
        raise InputError("that would change nothing, so nothing was recorded")
    needs_a_reason = bool(verdict.objection or form["waive"])
    # The same effects are another matter if they have turned from a request into a deed, or back.
    fingerprint = receipt.fingerprint + ("-request" if verdict.objection else "")
    if (plan.is_previewed or receipt.conflicts or needs_a_reason or expected) and expected != fingerprint:
        return _preview(visit, plan, verdict, fingerprint)
    if needs_a_reason and not reason:
        return _preview(
            replace(visit, faults=(FormError("Give the reason.", "because"),), status=422), plan, verdict, fingerprint
        )
    options = verdict.options | Options(key=key, confirm=True)
    if verdict.objection:
        options["ask"] = reason
    else:
        options |= Options(waive=reason) if form["waive"] else Options(expect=receipt, note=reason or None)
    receipt = visit.campaign.do(plan.action, **options)
    visit.club.remember(receipt)
    return _onward(job, visit, visit.campaign.entry(receipt.ref))


def _preview(visit: Visit, plan: Plan, verdict: Verdict, fingerprint: str) -> Response:
    answerer = ""
    if verdict.objection:
        # Previewing the request itself tells whom it would go to, and refuses one that could not be made.
        answerer = views.who_would_answer(visit.campaign, plan.action, **verdict.options)
    return visit.page(
        "preview",
        f"Ask {answerer}" if answerer else "Check this first",
        plan=plan,
        objection=verdict.objection,
        answerer=answerer,
        fingerprint=fingerprint,
        **effects_of(visit, verdict.preview),
    )


def _question(visit: Visit, question: Question) -> Response:
    answers = [answer for answer in question.answers if answer.name in judging.answers_open_to(visit.signed_in)]
    return visit.page("question", question.text, question=question, answers=answers)


def _onward(job: Job, visit: Visit, entry: Entry, *, again: bool = False) -> Response:
    to = address("request", entry.id) if entry.kind == "request" else job.onward(visit, entry)
    return redirect(f"{to}{'&' if '?' in to else '?'}did={entry.id}{'&again=1' if again else ''}")


def effects_of(visit: Visit, preview: Preview) -> dict[str, object]:
    """What `effects.html` draws."""
    receipt, before, after = preview.receipt, visit.state, preview.state
    arrivals = (
        ListedUnit(new, new.name, "added") for old, new in differences(before.units, after.units) if new and not old
    )
    recruits = preview.units or tuple(arrivals)
    battles = [
        new
        for old, new in differences(before.battles, after.battles)
        if new and (not old or new.ref in receipt.targets or new.status != old.status)
    ]
    is_news = receipt.kind not in ("undo", "redo")
    # The page draws these whole, so it needs no line to say that they are there.
    added = [listed.unit for listed in recruits if listed.change in ("added", "dropped")]
    drawn = {thing.id for things in (added, battles) for thing in things} if is_news else set()
    changes = [change for change in receipt.changes if change.id not in drawn or receipt.kind == "amendment"]
    return {
        "receipt": receipt,
        "warnings": [warning for warning in visit.club.news(receipt) if warning in preview.warnings],
        "lines": views.change_lines(changes, most=MOST_LINES),
        "recruits": recruits if is_news else [],
        "battles": battles if is_news else [],
    }


def _faults(job: Job, visit: Visit, error: LedgerError) -> tuple[FormError, ...]:
    fields = [one.field if isinstance(one, FieldProblem) else job.field(visit, one) for one in error.problems]
    # A place such as "unit 2" means something in a file, and nothing in a form.
    shown = error if visit.form["upload-name"] else views.without_places(error)
    lines = list(map(views.without_rule_ids, views.error_lines(shown)))
    if any(problem.rule == "history.missing" for problem in error.problems) and visit.form["date"]:
        lines.append("It had not joined the campaign by that day. Untick it, or change the date.")
    return tuple(map(FormError, lines, [*fields, "", ""]))[:MOST_FAULTS]
