"""Undo, redo, amend and accept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from warledger import actions
from warledger import events as ev
from warledger._engine.context import ActionType, Context, Decisions
from warledger._engine.drafts import new_record
from warledger._engine.projection import Projection
from warledger._engine.world import END
from warledger._features.agreement import decide as agreement
from warledger._features.armies.decide import enlist
from warledger._features.battles import amending, doubts, report_tallies, second_reports
from warledger._features.rolls.stores import RESULTS, key_of
from warledger._features.traits import effect_notes
from warledger._file.lines import Record
from warledger._history import conflicts
from warledger._history.battles import battles_in
from warledger._history.facts import fact_of
from warledger._input import scalars
from warledger._values.errors import InputError, Problem
from warledger._values.history import Conflict

# A unit's later purchases may be paid for, or fit, once the first of its purchases with one of these is undone.
OF_PURCHASES = ("overdrawn", "cap", "slots")

UNDO_OR_REDO = frozenset({ev.EntryUndone, ev.EntryRedone})


def _latest_first(projection: Projection) -> Iterable[Record]:
    if projection.order.forked:
        return sorted(projection.records, key=attrgetter("id"), reverse=True)
    return reversed(projection.records)


def _undo(context: Context, action: actions.Undo) -> list[ev.Event]:
    projection = context.projection
    record = _latest_that_counts(projection) if action.ref is None else projection.record(action.ref)
    ref, first = projection.order.refs[record.id], record.events[0]
    if ref == 1:
        raise InputError("the campaign's first entry cannot be undone")
    if isinstance(first, ev.EntryUndone):
        return _redo(context, actions.Redo(record.id))
    targets = first.entries if isinstance(first, ev.EntryRedone) else (record.id,)
    counting = [target for target in targets if target not in projection.order.corrections.undone]
    if not counting:
        raise InputError(f"#{ref} is already undone")
    counting += [*_same_rolls(projection, record), *_counting_lookalikes(context, record)]
    return [ev.EntryUndone(_with_dependants(projection, counting) if action.cascade else tuple(counting))]


def _same_rolls(projection: Projection, record: Record) -> list[str]:
    """A roll that two copies both recorded counts once, so undoing it undoes both."""
    roll = next(iter(projection.order.events(record)), None)
    result = RESULTS.get(projection.world, key_of(roll)) if isinstance(roll, ev.RollMade) and roll.cause else None
    entries = [result.entry, *result.copies] if result and not record.parts else []
    others = [entry for entry in entries if entry != record.id and not projection.order.records[entry].parts]
    return others if record.id in entries else []


def _counting_lookalikes(context: Context, record: Record) -> list[str]:
    """Whoever undoes either of two entries that were said to be the same purchase, say, means the purchase to go."""
    order = context.projection.order
    fact = fact_of(record)
    if fact not in order.repeats:
        return []
    kept, is_the_same = fact, True
    while kept in order.repeats:  # With three copies, what it repeats may itself repeat another.
        answer = order.corrections.answers.get(frozenset((kept, order.repeats[kept])))
        is_the_same &= answer is None or (answer.event.verdict == "joined" and not answer.event.assumed)
        kept = order.repeats[kept]
    if kept.entry in order.corrections.undone:
        return []
    if is_the_same and not kept.battle and fact_of(order.records[kept.entry]) == kept:
        return [kept.entry]
    context.warn(f"#{order.refs[kept.entry]} records this too, and still counts")
    return []


def _latest_that_counts(projection: Projection) -> Record:
    undone = projection.order.corrections.undone
    for record in _latest_first(projection):
        if (
            record.id not in undone
            and type(record.events[0]) not in UNDO_OR_REDO
            and record is not projection.records[0]
        ):
            return record
    raise InputError("there is nothing to undo. The campaign's first entry cannot be undone")


def _with_dependants(projection: Projection, entries: Sequence[str]) -> tuple[str, ...]:
    """Widens an undo until it leaves no new conflict."""
    before, targets = projection.conflicts(), list(entries)
    while True:
        order = projection.order
        trial = projection.add([new_record(order.heads, [ev.EntryUndone(tuple(targets))])])
        created = conflicts.compare(before, projection.conflicts()).new_or_worse
        overdrawn = list(_still_overdrawn(projection, created))
        trial.take_back()
        firsts: dict[str | None, str] = {}
        for conflict in created:
            if conflict.kind != "repeat":
                firsts.setdefault(conflict.unit_id if conflict.kind in OF_PURCHASES else conflict.entry, conflict.entry)
        more = [entry for entry in dict.fromkeys([*firsts.values(), *overdrawn]) if entry not in targets]
        if not more:
            return tuple(targets)
        targets += more


def _still_overdrawn(projection: Projection, found: Sequence[Conflict]) -> Iterator[str]:
    """The purchases that a unit cannot pay for, even with the Exp back from those before them that must go too.

    It saves a trial for each, where nothing else is wrong.
    """
    if any(conflict.kind != "overdrawn" or not conflict.rule.startswith("buy.") for conflict in found):
        return
    paid: Counter[tuple[str, str | None]] = Counter()
    for unit in {conflict.unit_id or "" for conflict in found}:
        for version in projection.world.units.past[unit]:
            spent = (mark.change or 0 for mark in version.marks if mark.figure == "exp")
            paid[projection.slot_at(version.position).id, unit] -= sum(spent)
    back: Counter[str | None] = Counter()
    for conflict in found:
        if projection.order.records[conflict.entry].parts:
            return  # A batch may be about other units too.
        if conflict.amount > back[conflict.unit_id]:
            back[conflict.unit_id] += paid[conflict.entry, conflict.unit_id]
            yield conflict.entry


def _redo(context: Context, action: actions.Redo) -> list[ev.Event]:
    projection = context.projection
    event = _latest_undo(projection) if action.ref is None else _redo_of(projection, projection.record(action.ref))
    if not action.force:
        second_reports.check_before_redoing(context, event.entries)
    return [event]


def _redo_of(projection: Projection, record: Record) -> ev.EntryRedone:
    first = record.events[0]
    targets = first.entries if isinstance(first, ev.EntryUndone) else (record.id,)
    still_undone = tuple(target for target in targets if target in projection.order.corrections.undone)
    if not still_undone:
        raise InputError(f"#{projection.order.refs[record.id]} has nothing to redo")
    return ev.EntryRedone(still_undone)


def _latest_undo(projection: Projection) -> ev.EntryRedone:
    """As in an editor, a bare redo reaches back only as far as the last thing that was done."""
    undone = projection.order.corrections.undone
    for record in _latest_first(projection):
        first = record.events[0]
        if isinstance(first, ev.EntryUndone):
            if still_undone := tuple(target for target in first.entries if undone.get(target) == record.id):
                return ev.EntryRedone(still_undone)
        elif not isinstance(first, ev.EntryRedone):
            break
    if not undone:
        raise InputError("there is nothing to redo")
    latest = projection.order.refs[max(undone, key=undone.__getitem__)]
    hint = f"Something was recorded after the last undo. To bring #{latest} back anyway, redo {latest}."
    raise InputError("there is nothing to redo", hint=hint)


def _amend(context: Context, action: actions.Amend) -> list[ev.Event]:
    """The events that replace the original's. The recorder makes an amendment of them."""
    context.day_first, context.matches = action.day_first, action.match or {}
    kind = context.projection.features.kind_of(context.original_events)
    if kind == "enlistment" and not action.add:
        updates = [event for event in context.original_events if isinstance(event, ev.ArmyUpdated)]
        keep = [unit for event in updates for unit in event.kept]
        return enlist(context, actions.Enlist(action.source, match=action.match, update=bool(updates), keep=keep))
    if battles := battles_in(context.original_events):
        events = amending.amended(context, battles, report_tallies.read(context, action.source), add=action.add)
        amending.check_the_other_half(context, events)
        return events
    problem = Problem(f"an entry of kind {kind} is not amended from a file", option="amends")
    raise InputError(problem, hint="Do its action again, as an amendment of it.")


def acceptances(found: Iterable[Conflict], reason: str) -> list[ev.Event]:
    return [ev.ConflictAccepted(one.entry, one.rule, one.kind, reason, one.unit_id, one.amount) for one in found]


def _accept(context: Context, action: actions.Accept) -> list[ev.Event]:
    projection = context.projection
    entry, ref = projection.record(action.ref).id, projection.ref(action.ref)
    found = [conflict for conflict in projection.conflicts() if conflict.entry == entry]
    if action.distinct:
        pairs = [pair for pair in projection.order.lookalikes if pair.entry == entry]
        if not pairs:
            raise InputError(f"#{ref} is not taken for a repeat of another copy's entry")
        return [ev.LookalikesSettled(*pair.facts, "both", reason=scalars.reason(action.reason)) for pair in pairs]
    doubted = [doubt for doubt in doubts.open_doubts(projection, projection.state()) if doubt.battle.entry == entry]
    if action.battle:
        found, doubted = [], [doubt for doubt in doubted if doubt.battle.id == context.battle(action.battle).id]
    reminders = [] if action.battle else [one for one in effect_notes.still_open(projection, END) if one.entry == entry]
    ruled = agreement.ruling_on_a_dispute(context, action)
    if not found and not doubted and not reminders and not ruled:
        raise InputError(f"#{ref} is not in conflict")
    reason = scalars.reason(action.reason)
    return [
        *ruled,
        *acceptances(found, reason),
        *(doubts.acceptance(doubt, reason) for doubt in doubted),
        *effect_notes.done(reminders, reason),
    ]


def _accept_loss(context: Context, action: actions.AcceptLoss) -> list[ev.Event]:
    lost = sorted(context.lost_entries())
    if not lost:
        raise InputError("no entry is known to be lost")
    return [ev.ConflictAccepted(entry, conflicts.LOST, "waived", scalars.reason(action.reason)) for entry in lost]


DECISIONS = Decisions(
    {
        actions.Undo: ActionType(_undo, ("undo", "redo"), is_correction=True),
        actions.Redo: ActionType(_redo, ("redo",), is_correction=True),
        actions.Amend: ActionType(_amend, ("battle", "opening", "enlistment"), is_correction=True),
        actions.Accept: ActionType(_accept, ("acceptance", "answer"), is_correction=True),
        actions.AcceptLoss: ActionType(_accept_loss, ("acceptance",), is_correction=True),
    }
)
