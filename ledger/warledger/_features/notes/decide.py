"""From a note to its event, and back."""

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._input import scalars
from warledger._values.errors import InputError


def _note(context: Context, action: actions.Note) -> list[ev.Event]:
    text = scalars.text(action.text, 10_000)
    if not text:
        raise InputError("the note is empty")
    unit = context.unit(action.unit).id if action.unit else None
    battle = context.battle(action.battle).id if action.battle else None
    entry = None if action.ref is None else context.record(action.ref).id
    return [ev.NoteAdded(text, unit, battle, entry)]


def _back_to_note(context: Context, events: tuple[ev.NoteAdded]) -> actions.Note:
    event = events[0]
    unit = context.projection.label(event.unit) if event.unit else None
    battle = context.battle_label(event.battle) if event.battle else None
    return actions.Note(event.text, unit, battle, event.entry)


DECISIONS = Decisions({actions.Note: ActionType(_note, ("note",))}, {ev.NoteAdded: _back_to_note})
