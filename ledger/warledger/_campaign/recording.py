"""The path of one action: decide its events, fold them in on trial, then append them or take them back."""

import datetime as dt
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from warledger import events as ev
from warledger._campaign.options import Options
from warledger._decide import correcting
from warledger._decide.advancing import reason
from warledger._decide.desk import Desk
from warledger._file import lines
from warledger._file.lines import Record
from warledger._file.store import Store
from warledger._fold.projection import Projection, Trial
from warledger._history import conflicts
from warledger._history.ids import entry_id
from warledger._read import scalars
from warledger._read.dates import parse_date
from warledger._values.errors import InputError, Problem, Refusal, WouldConflict
from warledger._values.history import Conflict, Receipt
from warledger._views import summary
from warledger._views.changes import trial_changes
from warledger._views.lists import battle_warnings

Decide = Callable[[Desk], Sequence[ev.Event]]
DATABLE = ("rules", "purchase", "choice", "ruling", "refit", "retirement", "handover", "rename", "note")


def new_record(entry: str, after: Sequence[str], events: Sequence[ev.Event], by: str, note: str = "") -> Record:
    return Record(
        format=lines.FORMAT,
        id=entry,
        after=tuple(after),
        recorded=dt.datetime.now(dt.UTC).replace(microsecond=0),
        by=scalars.text(by),
        note=scalars.text(note, 10_000),
        events=tuple(events),
    )


def record(projection: Projection, store: Store | None, decide: Decide, options: Options, by: str) -> Receipt:
    amending = None if (ref := options.get("amends")) is None else correcting.original(projection, ref)
    date = None if (day := options.get("date")) is None else parse_date(day)
    desk = Desk(projection, entry_id(projection.order.heads), amending, date)
    desk.waiving = options.get("waive") is not None
    events = list(decide(desk))
    if date and events:
        _check_date(events, date)
    if amending and events:
        held = projection.order.corrections.amended.get(amending.id, amending).date
        amendment = correcting.amendment(desk, amending, events, redated=date not in (None, held))
        events, date = [amendment] if amendment else [], date or held
    if not events:
        desk.finish()
        ref = projection.order.refs[amending.id] if amending else len(projection.records)
        text = "Nothing would change" + ", so nothing was recorded" * (not options.get("dry_run"))
        return Receipt(ref, text, False, warnings=tuple(desk.warnings))
    draft = new_record(desk.entry, projection.order.heads, events, options.get("by") or by, options.get("note") or "")
    return _try(projection, store, desk, replace(draft, date=date), options)


def _check_date(events: Sequence[ev.Event], date: dt.date) -> None:
    kind = summary.kind_of(events)
    if getattr(events[0], "from_start", False):
        raise InputError("a change applies from the start or from a date, not both")
    if kind not in DATABLE:
        raise InputError(f"this {kind} has a place of its own in the history, so it takes no date")
    if kind != "rules" and date > dt.date.today():
        raise InputError(f"{date} is in the future")


def _try(projection: Projection, store: Store | None, desk: Desk, draft: Record, options: Options) -> Receipt:
    before, ours = projection.conflicts(), {draft.id, desk.amending.id if desk.amending else None}
    try:
        entry = lines.checked(draft)
    except InputError:
        desk.finish()
        raise
    trial = projection.add([entry])
    try:
        own = [c for c in conflicts.moved(before, projection.conflicts())[0] if c.entry in ours]
        if own or desk.breaches or desk.problems:
            waivers = _waivers(desk, own, options.get("waive"))
            entry = lines.checked(replace(draft, events=(*draft.events, *waivers)))
            trial.take_back()
            trial = projection.add([entry])
        warnings = [*desk.warnings, *_battle_warnings(projection, entry)]
    except BaseException:
        trial.take_back()
        raise
    shown = summary.entry(projection, len(projection.records))
    receipt = Receipt(shown.ref, shown.summary, False, (), tuple(warnings), kind=shown.kind, targets=shown.targets)
    return settle(projection, store, [entry], trial, before, receipt, options)


def _waivers(desk: Desk, own: Sequence[Conflict], waive: str | None) -> list[ev.Event]:
    """Refuses the entry, unless a ruling lets everything that is wrong with it stand."""
    if waive is None or desk.problems or not all(conflict.stands for conflict in own):
        broken = [Problem(breach.text, where, breach.rule) for breach, where, _ in desk.breaches]
        broken += [Problem(c.text, desk.places.get(c.unit_id, ""), c.rule) for c in own]
        hint = (
            "No ruling can waive this, since it could not take effect." if waive and not desk.problems else desk.hint()
        )
        raise (InputError if desk.problems else Refusal)(*desk.problems, *broken, hint=hint)
    entry = desk.amending.id if desk.amending else desk.entry
    waived = [
        ev.ConflictAccepted(entry, breach.rule, "waived", reason(waive), unit) for breach, _, unit in desk.breaches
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


def settle(
    projection: Projection,
    store: Store | None,
    entries: Sequence[Record],
    trial: Trial,
    before: Sequence[Conflict],
    receipt: Receipt,
    options: Options,
) -> Receipt:
    """Keeps entries that are on trial, or takes them back if this is a preview, or they need a yes that is lacking."""
    kept = False
    try:
        created, cleared = conflicts.moved(before, projection.conflicts())
        receipt = replace(receipt, changes=trial_changes(projection, trial), conflicts=created, cleared=cleared)
        if options.get("dry_run"):
            return receipt
        if created and not options.get("confirm"):
            problems = (Problem(f"#{c.ref} would be in conflict. {c.text}", rule=c.rule) for c in created)
            error = WouldConflict(*problems)
            error.receipt = receipt
            raise error
        told = store.append(entries) if store else ()
        kept = True
        return replace(receipt, recorded=True, warnings=(*receipt.warnings, *told))
    finally:
        if not kept:
            trial.take_back()


def with_dependants(projection: Projection, undo: ev.EntryUndone) -> ev.EntryUndone:
    """Widens an undo until it leaves no new conflict."""
    before, targets = projection.conflicts(), list(undo.entries)
    while True:
        heads = projection.order.heads
        trial = projection.add([new_record(entry_id(heads), heads, [ev.EntryUndone(tuple(targets))], "")])
        created, _ = conflicts.moved(before, projection.conflicts())
        trial.take_back()
        # Undoing a unit's first overdrawn purchase may pay for its later ones, so they wait for the next round.
        firsts = {
            (c.unit_id if c.kind in ("overdrawn", "cap", "slots") else c.entry): c.entry for c in reversed(created)
        }
        if not (more := [entry for entry in reversed(firsts.values()) if entry not in targets]):
            return ev.EntryUndone(tuple(targets))
        targets += dict.fromkeys(more)
