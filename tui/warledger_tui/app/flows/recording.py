"""The one path from the UI to the ledger: run an action, ask if it would create a conflict, and say what happened."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType

from warledger import LedgerError, Receipt, Refusal, Stale, WouldUpgrade
from warledger_tui import words
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.busy import Failed, work
from warledger_tui.app.dialogs.form import Fields, Form, Values
from warledger_tui.app.widgets.fields import NO_YES, Field
from warledger_tui.tables import stack, text

if TYPE_CHECKING:
    from warledger_tui.app.main import Warledger

Action = Callable[..., Receipt]
Then = Callable[[Receipt], object]
MOST_LINES = 400
MOVED = "Another program has written to the campaign. This is what it would do now."
WAIVE = Field("waive", "Allow it, because", "a reason makes it an organiser's ruling")
FORCE = Field("force", "Another battle", options=NO_YES)


def effects(receipt: Receipt, *, units_only: bool = False) -> RenderableType:
    """What needs attention first, and then each figure before and after."""
    changes = words.change_lines(c for c in receipt.changes if not (units_only and c.figure == "battle"))
    changes[MOST_LINES:] = [f"… and {len(changes) - MOST_LINES} more"] * (len(changes) > MOST_LINES)
    return stack(
        *(text(f"Conflict: {conflict}", "bold red") for conflict in receipt.conflicts),
        *(text(f"Cleared: {conflict}", "green") for conflict in receipt.cleared),
        *(text(f"Warning: {warning}", "yellow") for warning in receipt.warnings[:MOST_LINES]),
        *(changes or ["No figure changes."]),
    )


def record(
    app: "Warledger",
    action: Action,
    *,
    preview: bool = False,
    seen: bool = False,
    agreed: Receipt | None = None,
    then: Then | None = None,
    failed: Failed | None = None,
) -> None:
    """Previews an action, and records it only if it would still do just that.

    The preview is shown first if it has conflicts, if another program has written meanwhile, or with `preview`. Give
    one that the player has `agreed` to already. Warnings pop up afterwards, unless they have been `seen`.
    """

    def attempt(expected: Receipt, *, shown: bool) -> None:
        job = partial(action, by=app.by, expect=expected, confirm=True, upgrade=shown)
        work(app, "Recording", job, partial(finish, told=seen or shown), refused)

    def previewed(receipt: Receipt) -> None:
        if preview or receipt.conflicts or app.has_moved():
            ask(receipt)
        else:
            attempt(receipt, shown=False)

    def finish(receipt: Receipt, *, told: bool) -> None:
        app.changed(receipt)
        for warning in () if told else receipt.warnings[:3]:
            app.notify(words.safe(warning), severity="warning", markup=False)
        if then:
            then(receipt)

    def ask(receipt: Receipt, lead: str = "") -> None:
        label = "Go ahead, and settle the conflicts later" if receipt.conflicts else "Go ahead"
        answer = Answer("y" if receipt.conflicts else "enter", label, partial(attempt, receipt, shown=True))
        lead = lead or (MOVED if app.has_moved() else "")
        body = stack(text(lead, "bold yellow"), effects(receipt)) if lead else effects(receipt)
        app.push_screen(Ask(f"Preview: {receipt.summary}", body, answer))

    def refused(error: LedgerError) -> None:
        app.changed()
        if isinstance(error, Stale | WouldUpgrade):
            ask(error.receipt, MOVED if isinstance(error, Stale) else "")
        elif failed:
            failed(error)
        elif isinstance(error, Refusal):
            form = ask_and_record(app, error.title, [way_round(error)], lambda _: action, verb="Go ahead", then=then)
            form.fail(error)
        else:
            app.complain(error)

    if agreed:
        attempt(agreed, shown=False)
    else:
        work(app, "Working it out", partial(action, dry_run=True), previewed, refused)


def way_round(refusal: Refusal) -> Field:
    return FORCE if any(problem.rule == "battle.duplicate" for problem in refusal.problems) else WAIVE


def ask_and_record(
    app: "Warledger",
    heading: str,
    fields: Fields,
    make: Callable[[Values], Action],
    *,
    given: Mapping[str, str] | None = None,
    amends: int | None = None,
    verb: str = "Save",
    preview: bool = False,
    output: Callable[[Values], RenderableType] | None = None,
    then: Then | None = None,
) -> Form:
    """A form whose values `make` turns into an action. It stays open, with the cause, if that is refused."""

    def submit(form: Form) -> None:
        values = form.values
        options = {"waive": values["waive"], "force": bool(values["force"]), "amends": amends, "date": values["dated"]}
        action = partial(make(values), **{key: value for key, value in options.items() if value})
        record(app, action, preview=preview or bool(amends), then=finish, failed=fail)

    def finish(receipt: Receipt) -> None:
        form.finish()
        if then:
            then(receipt)

    def fail(error: LedgerError) -> None:
        form.fail(error, *([way_round(error)] if isinstance(error, Refusal) else []))

    title = f"Amend #{amends}: {heading}" if amends else heading
    form = Form(title, fields, submit, verb="Preview" if preview or amends else verb, given=given, output=output)
    app.push_screen(form)
    return form
