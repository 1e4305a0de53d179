"""Declining a request. Asking and agreeing each wrap other actions, so they are in `_campaign/requests.py`."""

from typing import NoReturn

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._features.requests.status import open_request
from warledger._input import scalars
from warledger._values.errors import InputError


def _decline(context: Context, action: actions.Decline) -> list[ev.Event]:
    record = context.record(action.ref)
    is_reworded = any(
        isinstance(old, ev.RequestDeclined) and old.request == record.id for old in context.original_events
    )
    if not is_reworded:
        open_request(context.projection, record.id)
    return [ev.RequestDeclined(record.id, scalars.text(action.reason, 10_000))]


def _cannot_be_amended(_context: Context, _events: tuple[ev.RequestMade]) -> NoReturn:
    raise InputError("a request cannot be amended", hint="Undo it, and ask again.")


DECISIONS = Decisions(
    {actions.Decline: ActionType(_decline, ("decline",))},
    {
        ev.RequestMade: _cannot_be_amended,
        ev.RequestDeclined: lambda _, events: actions.Decline(events[0].request, events[0].reason),
    },
)
