"""Keeping a note."""

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.world import World
from warledger._history.declared import Repeatable
from warledger._values.state import Note


def _note_added(world: World, event: ev.NoteAdded) -> None:
    if event.unit is None or world.unit(event.unit):
        note = Note(world.slot.ref, event.text, event.unit, event.battle, event.entry)
        world.notes.put(world.slot.part_id, note, world.position)


def _describe(names: Names, event: ev.NoteAdded) -> str:
    if thing := event.unit or event.battle:
        return f"Note on {names.name(thing)}: {event.text}"
    if event.entry:
        return f"Note on {names.refs_in_words(event.entry)}: {event.text}"
    return f"Note: {event.text}"


FEATURE = Feature(
    {
        ev.NoteAdded: EventType(
            kind="note",
            apply=_note_added,
            describe=_describe,
            takes_date=True,
            repeatable=Repeatable(lambda event: [event]),
            stands_alone=True,
            moves_figures=False,
        )
    }
)
