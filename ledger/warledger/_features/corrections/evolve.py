"""Corrections decide what reaches the fold, so all that is left to declare is their wording."""

from collections.abc import Callable
from typing import Any

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import World
from warledger._features.traits import effect_notes
from warledger._history.conflicts import LOST
from warledger._history.declared import Place


def _applied_already(_world: World, _event: ev.Event) -> None:
    """`_history/corrections.py` has done it."""


def _correction(kind: ev.EntryKind, describe: Callable[[Names, Any], str]) -> EventType:
    return EventType(kind=kind, apply=_applied_already, describe=describe, place=Place.NOWHERE, moves_figures=False)


def _describe_acceptance(names: Names, event: ev.ConflictAccepted) -> str:
    if event.rule == LOST:
        return f"Accepted that entries are lost: {event.reason}"
    entry = names.refs_in_words(event.entry)
    if event.rule == effect_notes.RULE:
        return f"Saw to the note of {entry}: {event.reason}"
    if event.kind == "distinct" or event.rule == "history.repeat":
        return f"Accepted {entry} as distinct from the other copy's: {event.reason}"
    return f"Accepted {entry} despite {event.rule}: {event.reason}"


def _describe_answer(names: Names, event: ev.LookalikesSettled) -> str:
    kept, other = names.refs_in_words(event.kept.entry), names.refs_in_words(event.other.entry)
    if event.verdict == "both":
        return f"{kept} and {other} both happened{f': {event.reason}' if event.reason else ''}"
    if event.verdict == "replaced":
        return f"{kept} counts in place of {other}"
    return f"{other} is {'taken to be ' if event.assumed else ''}the same as {kept}, and counts once"


FEATURE = Feature(
    {
        ev.LookalikesSettled: _correction("answer", _describe_answer),
        ev.EntryUndone: _correction("undo", lambda names, event: f"Undid {names.refs_in_words(*event.entries)}"),
        ev.EntryRedone: _correction("redo", lambda names, event: f"Redid {names.refs_in_words(*event.entries)}"),
        ev.EntryAmended: _correction("amendment", lambda names, event: f"Amended {names.refs_in_words(event.entry)}"),
        ev.ConflictAccepted: _correction("acceptance", _describe_acceptance),
    }
)
