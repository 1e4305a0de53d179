"""Confirming and disputing a report."""

from warledger import InputError, actions
from warledger_tui.app.flows.action_forms import ActionForm, Given
from warledger_tui.app.flows.recording import Amending, ask_and_record
from warledger_tui.app.host import Host
from warledger_tui.app.widgets.fields import Field


def _fields(app: Host, given: Given, amends: Amending | None, *more: Field) -> list[Field]:
    """It is often said at another player's laptop, so the form asks who says it."""
    state = app.campaign.state()
    finished = {one.id: f"{one.result} ({one.date})" for one in reversed(state.battles) if one.status != "open"}
    if not finished:
        raise InputError("no battle has been reported yet")
    who = Field(
        "by",
        "Says who",
        "optional; otherwise whoever is recording",
        suggestions=[one.name for one in state.players],
    )
    battle = Field("battle", "Battle", options=finished)
    if amends:
        return [*more, battle]
    return [who, *more, battle] if given.get("battle") else [battle, who, *more]


def confirm(app: Host, given: Given, amends: Amending | None = None) -> None:
    ask_and_record(
        app,
        "Confirm a report",
        _fields(app, given, amends),
        lambda v: actions.Confirm(v["battle"]),
        given=given,
        amends=amends,
        verb="Confirm",
    )


def dispute(app: Host, given: Given, amends: Amending | None = None) -> None:
    fields = _fields(app, given, amends, Field("reason", "Because"))
    ask_and_record(
        app,
        "Dispute a report",
        fields,
        lambda v: actions.Dispute(v["battle"], v["reason"]),
        given=given,
        amends=amends,
        verb="Dispute",
    )


FORMS = (
    ActionForm(actions.Confirm, confirm, "Confirm a report", "The other side agrees with it"),
    ActionForm(actions.Dispute, dispute, "Dispute a report", "With a reason, on the to-do list"),
)
