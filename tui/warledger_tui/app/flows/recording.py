"""The one path from the UI to the ledger: run an action, ask if it would create a conflict, and say what happened."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Unpack, cast

from msgspec.structs import replace
from rich.console import RenderableType

from warledger import LedgerError, Options, Receipt, Refusal, Stale, Unanswered, actions, views
from warledger.actions import AnyAction
from warledger_tui import words
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.busy import Failed, work
from warledger_tui.app.dialogs.form import Fields, Form, Values
from warledger_tui.app.dialogs.questions import Questions
from warledger_tui.app.flows.fields import DATED, FROM_A_BATTLE
from warledger_tui.app.flows.placing import in_words, placed
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import NO_YES, Field
from warledger_tui.tables import stack, text

Then = Callable[[Receipt], object]
MOST_LINES = 400
MOST_POP_UPS = 3
MOVED = "Another program has written to the campaign. This is what it would do now."
WAIVE = Field("waive", "Allow it, because", "a reason makes it an organiser's ruling")
AMENDED_BECAUSE = Field("amended_because", "Amended because", "optional; the audit shows it")
FORCE = Field("force", "Another battle", options=NO_YES)


class Merge(NamedTuple):
    """It is no action, but is previewed and recorded as one is."""

    path: str


class Settle(NamedTuple):
    """Nor is answering lookalikes that are on the to-do list. The answers are among its options."""


Request = AnyAction | Merge | Settle


class Amending(NamedTuple):
    """An entry's actions, and which of them is being put right."""

    ref: int
    actions: Sequence[AnyAction]
    part: int


def run(app: Host, request: Request, amending: Amending | None = None, /, **options: Unpack[Options]) -> Receipt:
    if isinstance(request, Merge):
        return app.campaign.merge(request.path, **options)
    if isinstance(request, Settle):
        return app.campaign.settle(**options)
    asked = [request]
    if amending:
        asked = list(amending.actions)
        asked[amending.part], options["amends"] = request, amending.ref
    return app.campaign.do(*asked, progress=app.advance, **options)


def effects(receipt: Receipt, *, units_only: bool = False) -> RenderableType:
    """What needs attention first, and then each figure before and after."""
    changes = [change for change in receipt.changes if not (units_only and change.figure == "battle")]
    return stack(
        *(text(f"Conflict: {conflict}", "bold red") for conflict in receipt.conflicts),
        *(text(f"Cleared: {conflict}", "green") for conflict in receipt.cleared),
        *(text(f"Warning: {warning}", "yellow") for warning in receipt.warnings[:MOST_LINES]),
        *(views.change_lines(changes, most=MOST_LINES) or ["No figure changes."]),
        *([text(views.battles_touched(receipt), "yellow")] if receipt.battles else []),
    )


def record(
    app: Host,
    request: Request,
    *,
    amends: Amending | None = None,
    options: Options | None = None,
    preview: bool = False,
    warnings_seen: bool = False,
    agreed: Receipt | None = None,
    then: Then | None = None,
    failed: Failed | None = None,
) -> None:
    """Previews an action, and records it only if it would still do just that.

    The preview is shown first if it has conflicts, if another program has written meanwhile, or with `preview`. Give
    one that the player has `agreed` to already. Warnings pop up afterwards, unless they have been seen.

    It goes `previewed`, perhaps `ask`, `attempt`, and then `finish`. A refusal at any step goes to `refused`,
    which starts `again` if it was only for want of an answer.
    """
    job = partial(run, app, request, amends, **(Options(by=app.by) | (options or {})))

    def attempt(expected: Receipt, *, shown: bool) -> None:
        for_real = partial(job, expect=expected, confirm=True)
        work(app, "Recording", for_real, partial(finish, was_warned=warnings_seen or shown), refused)

    def previewed(receipt: Receipt) -> None:
        if preview or receipt.conflicts or app.has_moved():
            ask(receipt, has_moved=app.has_moved())
        else:
            attempt(receipt, shown=False)

    def finish(receipt: Receipt, *, was_warned: bool) -> None:
        app.changed(receipt)
        # What is wrong with the file itself has been said already, when it was found.
        news = [warning for warning in receipt.warnings if warning not in app.campaign.warnings]
        for warning in () if was_warned else news[:MOST_POP_UPS]:
            app.notify(words.safe(warning), severity="warning", markup=False)
        if then:
            then(receipt)

    def ask(receipt: Receipt, *, has_moved: bool) -> None:
        if not receipt.kind:
            app.push_screen(Ask(receipt.summary, effects(receipt)))
            return
        go_ahead = partial(attempt, receipt, shown=True)
        if receipt.conflicts:
            answer = Answer("y", "Go ahead, and settle the conflicts later", go_ahead)
        else:
            answer = Answer("enter", "Go ahead", go_ahead)
        body = stack(text(MOVED, "bold yellow"), effects(receipt)) if has_moved else effects(receipt)
        app.push_screen(Ask(f"Preview: {receipt.summary}", body, answer))

    def again(answers: Mapping[str, str]) -> None:
        more = (options or Options()) | Options(answers={**((options or Options()).get("answers") or {}), **answers})
        record(
            app, request, amends=amends, options=more, preview=preview, warnings_seen=False, then=then, failed=failed
        )

    def refused(error: LedgerError) -> None:
        app.changed()
        if isinstance(error, Stale):
            ask(error.receipt, has_moved=True)
        elif isinstance(error, Unanswered):
            app.push_screen(Questions(error.questions, again))
        elif failed:
            failed(error)
        elif isinstance(error, Refusal):
            fields = [way_round(error)]
            form = ask_and_record(
                app, error.title, fields, lambda _: request, amends=amends, options=options, verb="Go ahead", then=then
            )
            form.fail(error)
        else:
            app.complain(error)

    if agreed:
        attempt(agreed, shown=False)
    else:
        work(app, "Working it out", partial(job, dry_run=True), previewed, refused)


def way_round(refusal: Refusal) -> Field:
    return FORCE if any(problem.option == "force" for problem in refusal.problems) else WAIVE


def ask_and_record(
    app: Host,
    heading: str,
    fields: Fields,
    make: Callable[[Values], Request],
    *,
    given: Mapping[str, str] | None = None,
    amends: Amending | None = None,
    options: Options | None = None,
    verb: str = "Save",
    preview: bool = False,
    output: Callable[[Values], RenderableType] | None = None,
    then: Then | None = None,
) -> Form:
    """A form whose values `make` turns into an action. It stays open, with the cause, if that is refused.

    If it is `given` a battle's id as "before" or "after", the entry goes next to that battle.
    """
    beside = placed(given or {})
    settled = (options or Options()) | beside
    preview = preview or amends is not None or bool(beside)

    def all_fields(values: Values) -> list[Field]:
        own = fields(values) if callable(fields) else fields
        reason = [AMENDED_BECAUSE] if amends and not settled.get("note") else []
        return [*(field for field in own if not (beside and (field is DATED or field.label == FROM_A_BATTLE))), *reason]

    def submit(form: Form) -> None:
        values = form.values
        request = make(values)
        if values["force"] and isinstance(request, actions.Battle | actions.OpenBattle | actions.Redo):
            request = replace(request, force=True)
        typed = Options(
            waive=values["waive"] or None, date=values["dated"] or None, note=values[AMENDED_BECAUSE.key] or None
        )
        typed |= Options(by=values["by"]) if values["by"] else Options()
        chosen = typed | {key: value for key, value in settled.items() if value}
        record(app, request, amends=amends, options=cast("Options", chosen), preview=preview, then=finish, failed=fail)

    def finish(receipt: Receipt) -> None:
        form.finish()
        if then:
            then(receipt)

    def fail(error: LedgerError) -> None:
        if isinstance(error, Refusal):
            form.fail(error, way_round(error))
        else:
            form.fail(error)

    title = f"Amend #{amends.ref}: {heading}" if amends else heading + in_words(app, beside)
    verb = "Preview" if preview else verb
    form = Form(title, all_fields, submit, verb=verb, given=given, output=output, records=True)
    app.push_screen(form)
    return form
