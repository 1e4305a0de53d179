"""The one path from the UI to the ledger: run an action, ask if it would create a conflict, and say what happened."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Unpack, cast

from msgspec.structs import replace
from rich.console import RenderableType

from warledger import LedgerError, Options, Receipt, Refusal, Stale, Unanswered, actions, views
from warledger.actions import AnyAction
from warledger.forms import NO_YES, Control, Values
from warledger_tui.app.dialogs.ask import Answer, Ask
from warledger_tui.app.dialogs.conversation import Conversation, Failed, converse
from warledger_tui.app.dialogs.form import Controls, Form
from warledger_tui.app.dialogs.questions import Questions
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.changes import change_lines
from warledger_tui.tables import stack, text

Then = Callable[[Receipt], object]
MOST_LINES = 400
MOST_POP_UPS = 3
MOVED = "Another program has written to the campaign. This is what it would do now."
WAIVE = Control("waive", "Allow it, because", "a reason makes it an organiser's ruling")
AMENDED_BECAUSE = Control("amended_because", "Amended because", "optional; the audit shows it")
FORCE = Control("force", "Another battle", options=NO_YES)


class Merge(NamedTuple):
    """It is no action, but is previewed and recorded as one is."""

    path: str


class Settle(NamedTuple):
    """Nor is answering lookalikes that are on the to-do list. The answers are among its options."""


Recordable = AnyAction | Merge | Settle


class Amending(NamedTuple):
    """An entry's actions, and which of them is being put right."""

    ref: int
    actions: Sequence[AnyAction]
    part: int


def run(app: Host, recordable: Recordable, amending: Amending | None = None, /, **options: Unpack[Options]) -> Receipt:
    if isinstance(recordable, Merge):
        return app.campaign.merge(recordable.path, **options)
    if isinstance(recordable, Settle):
        return app.campaign.settle(**options)
    asked = [recordable]
    if amending:
        asked = list(amending.actions)
        asked[amending.part], options["amends"] = recordable, amending.ref
    return app.campaign.do(*asked, progress=app.advance, **options)


def effects(app: Host, receipt: Receipt, *, units_only: bool = False) -> RenderableType:
    """What needs attention first, and then each figure before and after."""
    changes = [change for change in receipt.changes if not (units_only and change.figure == "battle")]
    return stack(
        *(text(f"Conflict: {views.without_rule_ids(conflict)}", "bold red") for conflict in receipt.conflicts),
        *(text(f"Cleared: {views.without_rule_ids(conflict)}", "green") for conflict in receipt.cleared),
        *(text(f"Warning: {views.without_rule_ids(warning)}", "yellow") for warning in receipt.warnings[:MOST_LINES]),
        *(change_lines(app.campaign.state().rules, changes, most=MOST_LINES) or [text("No figure changes.")]),
        *([text(views.battles_touched(receipt), "yellow")] if receipt.battles else []),
    )


def record(
    app: Host,
    recordable: Recordable,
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
    """

    async def steps(conversation: Conversation) -> None:
        all_options = Options(by=app.by) | (options or Options())
        expected, must_ask, has_moved, was_warned = agreed, False, False, warnings_seen
        receipt: Receipt | None = None
        while receipt is None:
            job = partial(run, app, recordable, amends, **all_options)
            try:
                if expected is None:
                    expected = await conversation.work("Working it out", partial(job, dry_run=True))
                    has_moved = app.has_moved()
                    must_ask = preview or bool(expected.conflicts) or has_moved
                if must_ask and not await conversation.ask(_preview(app, expected, has_moved=has_moved)):
                    return
                receipt = await conversation.work("Recording", partial(job, expect=expected, confirm=True))
            except Stale as error:
                app.changed()
                expected, must_ask, has_moved = error.receipt, True, True
            except Unanswered as error:
                app.changed()
                if (answers := await conversation.ask(Questions(error.questions))) is None:
                    return
                all_options["answers"] = {**(all_options.get("answers") or {}), **answers}
                expected, was_warned = None, False
            except LedgerError as error:
                app.changed()
                (failed or partial(_offer_override, app, recordable, amends, all_options, then))(error)
                return
        app.changed(receipt)
        if not (was_warned or must_ask):
            _pop_up_warnings(app, receipt)
        if then:
            then(receipt)

    converse(app, steps)


def _preview(app: Host, receipt: Receipt, *, has_moved: bool) -> Ask:
    if not receipt.kind:
        return Ask(receipt.summary, effects(app, receipt))
    answer = (
        Answer("y", "Go ahead, and settle the conflicts later") if receipt.conflicts else Answer("enter", "Go ahead")
    )
    body = stack(text(MOVED, "bold yellow"), effects(app, receipt)) if has_moved else effects(app, receipt)
    return Ask(f"Preview: {receipt.summary}", body, answer)


def _pop_up_warnings(app: Host, receipt: Receipt) -> None:
    """What is wrong with the file itself has been said already, when it was found."""
    news = [warning for warning in receipt.warnings if warning not in app.campaign.warnings]
    for warning in news[:MOST_POP_UPS]:
        app.notify(text(views.without_rule_ids(warning)).plain, severity="warning", markup=False)


def _offer_override(
    app: Host, recordable: Recordable, amends: Amending | None, options: Options, then: Then | None, error: LedgerError
) -> None:
    if not isinstance(error, Refusal):
        raise error
    controls = [override_control(error)]
    ask_and_record(
        app, error.title, controls, lambda _: recordable, amends=amends, options=options, verb="Go ahead", then=then
    ).fail(error)


def override_control(refusal: Refusal) -> Control:
    return FORCE if any(problem.option == "force" for problem in refusal.problems) else WAIVE


def ask_and_record(
    app: Host,
    heading: str,
    fields: Controls,
    make: Callable[[Values], Recordable],
    *,
    given: Mapping[str, str] | None = None,
    amends: Amending | None = None,
    options: Options | None = None,
    verb: str = "Save",
    preview: bool = False,
    output: Callable[[Values], RenderableType] | None = None,
    then: Then | None = None,
) -> Form:
    """A form whose values `make` turns into an action. It stays open, with the cause, if that is refused."""
    settled = options or Options()
    preview = preview or amends is not None

    def all_fields(values: Values) -> list[Control]:
        own = fields(values) if callable(fields) else fields
        return [*own, *([AMENDED_BECAUSE] if amends and not settled.get("note") else [])]

    def submit(form: Form) -> None:
        values = form.values
        recordable = make(values)
        if values["force"] and isinstance(recordable, actions.Battle | actions.OpenBattle | actions.Redo):
            recordable = replace(recordable, force=True)
        typed = Options(
            waive=values["waive"] or None, date=values["date"] or None, note=values[AMENDED_BECAUSE.key] or None
        )
        typed |= Options(by=values["by"]) if values["by"] else Options()
        chosen = typed | {key: value for key, value in settled.items() if value}
        record(
            app, recordable, amends=amends, options=cast("Options", chosen), preview=preview, then=finish, failed=fail
        )

    def finish(receipt: Receipt) -> None:
        form.finish()
        if then:
            then(receipt)

    def fail(error: LedgerError) -> None:
        if isinstance(error, Refusal):
            form.fail(error, override_control(error))
        else:
            form.fail(error)

    title = f"Amend #{amends.ref}: {heading}" if amends else heading
    verb = "Preview" if preview else verb
    form = Form(title, all_fields, submit, verb=verb, given=given, output=output, records=True)
    app.push_screen(form)
    return form
