"""Entries and events in words, under the names that things have now."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from warledger import events as ev
from warledger._engine.projection import Projection
from warledger._file.lines import Record
from warledger._history.battles import battles_in
from warledger._history.facts import fact_of
from warledger._history.ids import fields_with_ids
from warledger._history.parts import Events, correction_in, stated_events, stated_parts, without_waivers
from warledger._history.when import when_of
from warledger._values.history import Entry, Part
from warledger_rules.settings import for_comparing
from warledger_rules.values import first_few

MOST_PARTS_NAMED = 4
MOST_WORDS_ALONE = 3
MOST_DIFFERENCES_NAMED = 4


def entry(projection: Projection, ref: int) -> Entry:
    record, order = projection.records[ref - 1], projection.order
    undone, amendment = order.corrections.undone, order.corrections.amended.get(record.id)
    parts = stated_parts(record) if record.parts else ()
    return Entry(
        ref=ref,
        id=record.id,
        kind=kind_of(projection, record),
        summary=summary(projection, record),
        recorded=record.recorded,
        by=record.by,
        note=record.note,
        undone=record.id in undone or _is_reversed(projection, record),
        undone_by=order.refs.get(undone.get(record.id, "")),
        amended_by=order.refs[amendment.id] if amendment else None,
        targets=tuple(order.refs[target] for target in targets_of(record) if target in order.refs),
        events=record.events,
        date=_date_of(projection, amendment or record),
        key=record.key.name if record.key else None,
        parts=tuple(Part(projection.features.kind_of(part), part_summary(projection, part)) for part in parts),
        request=order.refs.get(record.agrees or ""),
    )


def kind_of(projection: Projection, record: Record) -> ev.EntryKind:
    is_batch = record.parts and not correction_in(record)
    return "batch" if is_batch else projection.features.kind_of(record.events)


def targets_of(record: Record) -> tuple[str, ...]:
    """The ids of the entries that a correction changes."""
    correction = correction_in(record)
    if isinstance(correction, ev.EntryUndone | ev.EntryRedone):
        return correction.entries
    if isinstance(correction, ev.LookalikesSettled):
        return correction.kept.entry, correction.other.entry
    return (correction.entry,) if correction else ()


def _is_reversed(projection: Projection, record: Record) -> bool:
    """Whether all that an undo or a redo did has since been put back."""
    first, undone = record.events[0], projection.order.corrections.undone
    if type(first) is ev.EntryUndone:
        return not any(target in undone for target in first.entries)
    return type(first) is ev.EntryRedone and all(target in undone for target in first.entries)


def _date_of(projection: Projection, record: Record) -> dt.date | None:
    """The one that it was given, or that of the battle that it is beside or reports: the latest, if there are several."""
    if record.date:
        return record.date
    if record.beside and (neighbour := projection.world.battles.now.get(record.beside.battle)):
        return neighbour.date
    return max((battle.begun.date for part in stated_parts(record) for battle in battles_in(part)), default=None)


def describe(projection: Projection, event: ev.Event) -> str:
    return projection.features.events[type(event)].describe(projection, event)


def summary(projection: Projection, record: Record) -> str:
    first, records = record.events[0], projection.order.records
    text = _own_summary(projection, record)
    if type(first) is ev.EntryAmended:
        text += f" to: {stated_summary(projection, record)}"
    elif isinstance(first, ev.EntryUndone | ev.EntryRedone) and len(first.entries) == 1 and first.entries[0] in records:
        target = records[first.entries[0]]
        text += f": {_own_summary(projection, target)}"
    text += date_suffix(projection, projection.order.current_version(record.id))
    if settled := _lookalike_suffix(projection, record):
        text += settled
    elif _fell_with_its_battle(projection, record):
        is_agreement = projection.features.type_of(record.events).rests_on
        text += ", which has lapsed" if is_agreement else ", which fell with its battle"
    if type(first) is ev.EntryAmended and (changed := _amendment_differences(projection, record, first.entry)):
        text += f" ({changed})"
    return text


def as_asked_for(projection: Projection, record: Record) -> str:
    """An entry on trial, in words for a request to store. They have no refs, which are other entries' in another copy."""
    involved = (record, *(projection.order.records[entry] for entry in targets_of(record)))
    stated = msgspec.json.encode([one.events for one in involved]).decode()

    def in_words(ref: re.Match[str]) -> str:
        number = int(ref[1])
        if not 0 < number <= len(projection.records) or (other := projection.records[number - 1]).id not in stated:
            return ref[0]  # A player typed it.
        words = _own_summary(projection, other)
        return f"an earlier {kind_of(projection, other)}" if "#" in words else f'"{words}"'

    return re.sub(r"#(\d{1,9})\b", in_words, _as_proposed(projection, record))


def _as_proposed(projection: Projection, record: Record) -> str:
    """In words that do not say that a correction has been made."""
    first, records = record.events[0], projection.order.records
    if type(first) is ev.EntryAmended:
        return f"a correction: {_amendment_differences(projection, record, first.entry) or stated_summary(projection, record)}"
    if isinstance(first, ev.EntryUndone | ev.EntryRedone):
        targets = first_few([_own_summary(projection, records[entry]) for entry in first.entries], MOST_PARTS_NAMED)
        return f"{'undoing' if isinstance(first, ev.EntryUndone) else 'redoing'}: {'; '.join(targets)}"
    return summary(projection, record)


def _lookalike_suffix(projection: Projection, record: Record) -> str:
    order = projection.order
    fact = fact_of(record) if order.repeats else None
    if fact is None or (kept := order.repeats.get(fact)) is None:
        return ""
    answer = order.corrections.answers.get(frozenset((fact, kept)))
    how = "is replaced by" if answer and answer.event.verdict == "replaced" else "counts once with"
    return f", which {how} {projection.refs_in_words(kept.entry)}"


def _fell_with_its_battle(projection: Projection, record: Record) -> bool:
    slots = projection.order.slots_of.get(record.id, ())
    fallen = (slot for slot in slots if not slot.events and slot.falls_with_its_battle)
    return any(fallen) and record.id not in projection.order.corrections.undone


def _own_summary(projection: Projection, record: Record) -> str:
    """Without the words of any entry that it corrects."""
    if correction := correction_in(record):
        return describe(projection, correction)
    was, amendment = stated_summary(projection, record), projection.order.corrections.amended.get(record.id)
    now = stated_summary(projection, amendment) if amendment else was
    return now if now == was else f"{now} (was {_differing_words(was, now)})"


def _differing_words(was: str, now: str) -> str:
    """The old words, less those that both start with, unless that would leave a part of a sentence that says little."""
    old, new = was.split(), now.split()
    shared = next((n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(old))
    return " ".join(old[shared:]) if 0 < len(old) - shared <= MOST_WORDS_ALONE else was


def date_suffix(projection: Projection, record: Record) -> str:
    if record.beside:
        return f", {record.beside.side} {projection.name(record.beside.battle)}"
    return f", dated {record.date}" if record.date else ""


def stated_summary(projection: Projection, record: Record) -> str:
    if not record.parts:
        return part_summary(projection, stated_events(record))
    return "; ".join(first_few([part_summary(projection, part) for part in stated_parts(record)], MOST_PARTS_NAMED))


def part_summary(projection: Projection, part: Events) -> str:
    main = projection.features.main_event(part)
    about = projection.features.events[type(main)]
    return about.summarise(projection, part) if about.summarise else about.describe(projection, main)


def _amendment_differences(projection: Projection, amendment: Record, original: str) -> str:
    """How an amendment differs from the one before it, or else from the original."""
    order = projection.order
    if original not in order.records:
        return ""
    earlier = [other for other in order.corrections.amendments.get(original, ()) if other.id < amendment.id]
    replaced = earlier[-1] if earlier else order.records[original]
    old, new = (
        Counter(without_waivers(order.duplicates.deduplicated((stated_events(record),))[0]))
        for record in (replaced, amendment)
    )
    gone, come = list(old - new), list(new - old)
    if not gone and not come and when_of(replaced) != when_of(amendment):
        return f"was{date_suffix(projection, replaced).removeprefix(',') or ' undated'}"
    if len(old) == len(new) == len(gone) == 1 and describe(projection, gone[0]) != describe(projection, come[0]):
        return f"was: {describe(projection, gone[0])}"
    return "; ".join(first_few(list(_differences(projection, gone, come)), MOST_DIFFERENCES_NAMED))


def _differences(projection: Projection, gone: Sequence[ev.Event], come: Sequence[ev.Event]) -> Iterator[str]:
    def subject(event: ev.Event) -> object:
        """Two events of one type that name the same things are two accounts of one fact."""
        ids = (getattr(event, field) for field in fields_with_ids(type(event)))
        return type(event), *(thing for thing in ids if isinstance(thing, str))

    unpaired = list(gone)
    for new in come:
        old = next((event for event in unpaired if subject(event) == subject(new)), None)
        if old is None:
            yield f"added: {describe(projection, new)}"
            continue
        unpaired.remove(old)
        was, now = figures_of(old), figures_of(new)
        moved = [key for key in now | was if was.get(key) != now.get(key)]
        moves = [f"{key} {was.get(key, 'none')} → {now.get(key, 'none')}" for key in moved]
        if describe(projection, old) != describe(projection, new) or not moves:
            yield f"{describe(projection, new)}, was: {describe(projection, old)}"
        else:
            yield f"{describe(projection, new)}: {', '.join(first_few(moves, MOST_DIFFERENCES_NAMED))}"
    yield from (f"removed: {describe(projection, event)}" for event in unpaired)


def figures_of(value: Struct, owner: str = "") -> dict[str, Any]:
    """What an event holds besides ids, by name. One of several things inside it is told by its own name."""
    figures: dict[str, Any] = {}
    for field in value.__struct_fields__:
        inner = getattr(value, field)
        structs = [one for one in (inner if isinstance(inner, tuple) else (inner,)) if isinstance(one, Struct)]
        for struct in structs:
            figures |= figures_of(struct, f"{getattr(struct, 'name', field)} " if len(structs) > 1 else owner)
        if field == "changes":
            figures |= {key: msgspec.json.encode(one).decode() for key, one in for_comparing(inner).items()}
        elif isinstance(inner, dict):
            prefix = owner if field == "stats" else f"{owner}{field} "
            figures |= {f"{prefix}{key}": figure for key, figure in inner.items() if figure is not None}
        elif not structs and field not in fields_with_ids(type(value)) and inner not in (None, "", ()):
            figures[f"{owner}{field}"] = ", ".join(map(str, inner)) if isinstance(inner, tuple) else inner
    return figures
