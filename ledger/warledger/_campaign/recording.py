"""The path of one action: decide its events, fold them in on trial, then append them or take them back."""

import datetime as dt
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev
from warledger._campaign import keeping
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options
from warledger._decide import correcting
from warledger._decide.advancing import reason
from warledger._engine.deciding import Context
from warledger._engine.projection import Projection, Trial
from warledger._file import writer
from warledger._file.lines import Record
from warledger._history import conflicts
from warledger._history.ids import entry_id
from warledger._input import scalars
from warledger._input.dates import parse_date
from warledger._queries import summary
from warledger._queries.late import overtaken
from warledger._queries.lists import battle_warnings
from warledger._values.errors import InputError, LedgerError, Problem, Refusal
from warledger._values.history import Conflict, Receipt

Decide = Callable[[Context], Sequence[ev.Event]]
DATABLE = ("rules", "purchase", "choice", "ruling", "refit", "retirement", "handover", "rename", "note")


def new_record(entry: str, after: Sequence[str], events: Sequence[ev.Event], by: str, note: str = "") -> Record:
    return Record(
        format=1,
        id=entry,
        after=tuple(after),
        recorded=_clock.now().replace(microsecond=0),
        by=scalars.text(by),
        note=scalars.text(note, 10_000),
        events=tuple(events),
    )


def record(ledger: Ledger, decide: Decide, options: Options, by: str) -> Receipt:
    projection = ledger.projection
    amending = None if (ref := options.get("amends")) is None else correcting.original(projection, projection.ref(ref))
    date = None if (day := options.get("date")) is None else parse_date(day)
    today = _clock.today()
    begun = [day for day in (date, projection.order.latest_day_begun(today)) if day and day <= today]
    context = Context(projection, entry_id(projection.order.heads, max(begun, default=None)), amending, date)
    context.waiving = options.get("waive") is not None
    events = list(decide(context))
    if date and events:
        _check_date(events, date)
    if amending and events:
        held = projection.order.corrections.amended.get(amending.id, amending).date
        amendment = correcting.amendment(context, amending, events, redated=date not in (None, held))
        events, date = [amendment] if amendment else [], date or held
    if not events:
        context.finish()
        ref = projection.order.refs[amending.id] if amending else len(projection.records)
        text = "Nothing would change" if options.get("dry_run") else "Nothing would change, so nothing was recorded"
        return keeping.unchanged(ledger, Receipt(ref, text, False, warnings=tuple(context.warnings)), options)
    draft = new_record(
        context.entry, projection.order.heads, events, options.get("by") or by, options.get("note") or ""
    )
    # Format 1 cannot say that a change waits for each recorder's own day, in whichever copy it meets them.
    waits = date is not None and date > today
    return _try(ledger, context, replace(draft, date=date, format=2 if waits else 1), options)


def _check_date(events: Sequence[ev.Event], date: dt.date) -> None:
    kind = summary.kind_of(events)
    if getattr(events[0], "from_start", False):
        raise InputError("a change applies from the start or from a date, not both")
    if kind not in DATABLE:
        raise InputError(f"this {kind} has a place of its own in the history, so it takes no date")
    if kind != "rules" and date > _clock.today():
        raise InputError(f"{date} is in the future")


def _on_trial(context: Context, draft: Record) -> tuple[Record, Trial]:
    """Folds an entry in, in the lowest format that gives it its right place."""
    projection = context.projection
    stats = {stat for _, rules, _ in projection.world.rule_sets.past[""] for stat in rules.stats}
    try:
        entry = writer.as_written(draft, stats)
    except InputError:
        context.finish()
        raise
    trial = projection.add([entry])
    if entry.id in projection.order.misplaced:
        trial.take_back()
        return _on_trial(context, replace(draft, format=2))
    return entry, trial


def _try(ledger: Ledger, context: Context, draft: Record, options: Options) -> Receipt:
    projection = ledger.projection
    before, ours = projection.conflicts(), {draft.id, context.amending.id if context.amending else None}
    entry, trial = _on_trial(context, draft)
    created, _ = conflicts.moved(before, projection.conflicts())
    own = [conflict for conflict in created if conflict.entry in ours and conflict.kind != "repeat"]
    late = overtaken(projection, [entry])
    if own or context.breaches or context.problems:
        trial.take_back()
        try:
            waivers = _waivers(context, own, options.get("waive"))
        except LedgerError as error:
            error.hint = "\n".join(filter(None, [error.hint, *late]))
            raise
        entry, trial = _on_trial(context, replace(draft, events=(*draft.events, *waivers)))
    warnings = (*context.warnings, *_battle_warnings(projection, entry), *late)
    shown = summary.entry(projection, len(projection.records))
    receipt = Receipt(shown.ref, shown.summary, False, (), warnings, kind=shown.kind, targets=shown.targets)
    return keeping.keep_or_take_back(ledger, [entry], trial, before, receipt, options)


def _waivers(context: Context, own: Sequence[Conflict], waive: str | None) -> list[ev.Event]:
    """Refuses the entry, unless a ruling lets everything that is wrong with it stand."""
    if waive is None or context.problems or not all(conflict.stands for conflict in own):
        broken = [Problem(breach.text, where, breach.rule) for breach, where, _ in context.breaches]
        broken += [Problem(c.text, context.places.get(c.unit_id, ""), c.rule) for c in own]
        hint = (
            "No ruling can waive this, since it could not take effect."
            if waive and not context.problems
            else context.hint()
        )
        raise (InputError if context.problems else Refusal)(*context.problems, *broken, hint=hint)
    entry = context.amending.id if context.amending else context.entry
    waived = [
        ev.ConflictAccepted(entry, breach.rule, "waived", reason(waive), unit) for breach, _, unit in context.breaches
    ]
    return [*waived, *correcting.accept(own, reason(waive))]


def _battle_warnings(projection: Projection, entry: Record) -> list[str]:
    first, battles, found = entry.events[0], projection.world.battles, list[str]()
    events = first.events if isinstance(first, ev.EntryAmended) else entry.events
    begun = [event.battle for event in events if type(event) is ev.BattleBegun]
    aimed = [event for event in events if type(event) is ev.WoundDealt and event.target and not event.ignored]
    for battle in (battles.now[key] for key in begun if key in battles.now):
        rules = projection.rules(battles.past[battle.id][0][0])
        warnings = battle_warnings(rules, battle, [wound for wound in aimed if wound.battle == battle.id])
        found += [f"{battle.name}: {warning}" for warning in warnings] if len(begun) > 1 else warnings
    return found


def with_dependants(projection: Projection, undo: ev.EntryUndone) -> ev.EntryUndone:
    """Widens an undo until it leaves no new conflict."""
    before, targets = projection.conflicts(), list(undo.entries)
    while True:
        heads = projection.order.heads
        trial = projection.add([new_record(entry_id(heads), heads, [ev.EntryUndone(tuple(targets))], "")])
        created = [c for c in conflicts.moved(before, projection.conflicts())[0] if c.kind != "repeat"]
        trial.take_back()
        # Undoing a unit's first overdrawn purchase may pay for its later ones, so they wait for the next round.
        firsts = {
            (c.unit_id if c.kind in ("overdrawn", "cap", "slots") else c.entry): c.entry for c in reversed(created)
        }
        if not (more := [entry for entry in reversed(firsts.values()) if entry not in targets]):
            return ev.EntryUndone(tuple(targets))
        targets += dict.fromkeys(more)
