"""Undo, redo, amend and accept."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from warledger import events as ev
from warledger._decide.advancing import reason
from warledger._engine.deciding import Context
from warledger._engine.projection import Projection
from warledger._file.lines import Record
from warledger._history.conflicts import stored_kind
from warledger._history.corrections import CORRECTIONS
from warledger._history.ids import Made, created, swapped
from warledger._history.order import battles_in
from warledger._queries.summary import kind_of
from warledger._values.errors import InputError
from warledger._values.history import Conflict
from warledger_rules.values import listed, name_key


def _latest_first(projection: Projection) -> Iterable[Record]:
    records = projection.records
    in_order = not projection.order.forked
    return reversed(records) if in_order else sorted(records, key=lambda record: record.id, reverse=True)


def undo(projection: Projection, ref: int | None) -> ev.EntryUndone | ev.EntryRedone:
    undone = projection.order.corrections.undone
    if ref is None:
        counting = (r for r in _latest_first(projection) if r.id not in undone and r is not projection.records[0])
        record = next((r for r in counting if not isinstance(r.events[0], ev.EntryUndone | ev.EntryRedone)), None)
        if record is None:
            raise InputError("there is nothing to undo. The campaign's first entry cannot be undone")
        return ev.EntryUndone((record.id,))
    record = projection.record(ref)
    first = record.events[0]
    if ref == 1:
        raise InputError("the campaign's first entry cannot be undone")
    if isinstance(first, ev.EntryUndone):
        return redo(projection, ref)
    targets = first.entries if isinstance(first, ev.EntryRedone) else (record.id,)
    if not (counted := tuple(target for target in targets if target not in undone)):
        raise InputError(f"#{ref} is already undone")
    return ev.EntryUndone(counted)


def redo(projection: Projection, ref: int | None) -> ev.EntryRedone:
    """As in an editor, a bare redo reaches back only as far as the last thing that was done."""
    order = projection.order
    undone = order.corrections.undone
    if ref is not None:
        record = projection.record(ref)
        targets = first.entries if isinstance(first := record.events[0], ev.EntryUndone) else (record.id,)
        if not (still := tuple(target for target in targets if target in undone)):
            raise InputError(f"#{ref} has nothing to redo")
        return ev.EntryRedone(still)
    for record in _latest_first(projection):
        if isinstance(first := record.events[0], ev.EntryUndone):
            if still := tuple(target for target in first.entries if undone.get(target) == record.id):
                return ev.EntryRedone(still)
        elif not isinstance(first, ev.EntryRedone):
            break
    latest = order.refs[max(undone, key=undone.__getitem__)] if undone else None
    hint = (
        f"Something was recorded after the last undo. To bring #{latest} back anyway, redo {latest}." if latest else ""
    )
    raise InputError("there is nothing to redo", hint=hint)


def accept(conflicts: Sequence[Conflict], why: str) -> list[ev.Event]:
    return [ev.ConflictAccepted(c.entry, c.rule, stored_kind(c), why, c.unit_id, c.amount) for c in conflicts]


def accept_entry(projection: Projection, ref: int, why: str, *, distinct: bool) -> list[ev.Event]:
    record = projection.record(ref)
    conflicts = [conflict for conflict in projection.conflicts() if conflict.entry == record.id]
    if distinct:
        if any(conflict.entry == record.id for conflict in projection.order.duplicates.conflicts):
            return [ev.ConflictAccepted(record.id, "history.merge", "distinct", reason(why))]
        if not (conflicts := [conflict for conflict in conflicts if conflict.kind == "repeat"]):
            raise InputError(f"#{ref} is not taken for a repeat of another copy's entry")
    if not conflicts:
        raise InputError(f"#{ref} is not in conflict")
    return accept(conflicts, reason(why))


def original(projection: Projection, ref: int) -> Record:
    """The entry that an amendment of `ref` points at."""
    record, order = projection.record(ref), projection.order
    if isinstance(first := record.events[0], ev.EntryAmended) and first.entry in order.records:
        record = order.records[first.entry]
    if order.refs[record.id] == 1:
        raise InputError("the first entry cannot be amended. To change its rules, set them from the start")
    if isinstance(record.events[0], CORRECTIONS):
        raise InputError(f"#{ref} is a correction, so it can be undone but not amended")
    if record.id in order.corrections.undone:
        raise InputError(f"#{order.refs[record.id]} is undone. Redo it before amending it")
    if not order.events(record):
        raise InputError(f"#{ref} repeats an entry from another copy. Amend that one, or accept this as distinct")
    return record


def amendment(context: Context, record: Record, events: Sequence[ev.Event], *, redated: bool) -> ev.EntryAmended | None:
    """The new events under the original's ids, or None if they say nothing new."""
    old = tuple(e for e in context.projection.order.events(record) if not isinstance(e, ev.ConflictAccepted))
    ref, was, now = context.projection.order.refs[record.id], kind_of(old), kind_of(tuple(events))
    if was != now:
        raise InputError(f"#{ref} is of kind {was}, and cannot be amended into one of kind {now}. Undo it instead")
    season = was == "battle" and len(battles_in(old)) > 1 and len(battles_in(tuple(events))) == 1
    aliases = _kept_ids(old, events, context.matches, partial=season)
    new = swapped(tuple(events), aliases)
    context.places |= {aliases[unit]: where for unit, where in context.places.items() if unit in aliases}
    context.breaches = [(breach, where, aliases.get(unit or "", unit)) for breach, where, unit in context.breaches]
    if season:
        ours = getattr(new[0], "battle", None)
        parts = [new if getattr(part[0], "battle", None) == ours else part for part in battles_in(old)]
        new = tuple(event for part in parts for event in part)
    # Other entries may rely on a player who joined here, whether or not this army is still theirs.
    joined = {event.player for event in new if isinstance(event, ev.PlayerJoined)}
    new = (*(event for event in old if isinstance(event, ev.PlayerJoined) and event.player not in joined), *new)
    same = Counter(new) == Counter(old) and not redated
    return None if same else ev.EntryAmended(record.id, cast("tuple[ev.Action, ...]", new))


def _moved(made: list[Made], making: list[Made], aliases: Mapping[str, str], renamed: Mapping[str, str]) -> list[Made]:
    """What the original made, with a unit that the amendment puts in one other army listed under that army."""
    armies: dict[str, list[str]] = {}
    for kind, _, name, army in making:
        if kind == "unit":
            armies.setdefault(name_key(name), []).append(aliases.get(army, army))
    keys = [renamed.get(name_key(name), name_key(name)) if kind == "unit" else "" for kind, _, name, _ in made]
    times = Counter(keys)
    return [
        (*row[:3], armies[key][0]) if times[key] == 1 == len(armies.get(key, ())) else row
        for row, key in zip(made, keys, strict=True)
    ]


def _kept_ids(
    old: Sequence[ev.Event], new: Sequence[ev.Event], matches: Mapping[str, str], *, partial: bool
) -> dict[str, str]:
    """Pairs what the amendment makes with what the original made: by name, then by `matches`, then by elimination."""
    aliases: dict[str, str] = {}
    renamed = {name_key(before): name_key(after) for before, after in matches.items()}
    dates = {event.battle: str(event.date) for event in (*old, *new) if isinstance(event, ev.BattleBegun)}
    made, making = list(created(old)), list(created(new))
    for kind in ("player", "army", "unit", "model", "battle"):
        made = _moved(made, making, aliases, renamed) if kind == "unit" else made
        for owner in dict.fromkeys(aliases.get(row[3], row[3]) for row in making if row[0] == kind):
            olds = {thing: name for k, thing, name, of in made if (k, of) == (kind, owner)}
            news = {thing: name for k, thing, name, of in making if (k, aliases.get(of, of)) == (kind, owner)}
            for exact in (True, False):
                waiting: dict[tuple[str, str | None], list[str]] = {}
                for thing, name in olds.items():
                    key = renamed.get(name_key(name), name_key(name))
                    waiting.setdefault((key, dates.get(thing) if exact else None), []).append(thing)
                for thing, name in list(news.items()):
                    if same := waiting.get((name_key(name), dates.get(thing) if exact else None)):
                        aliases[thing] = same.pop(0)
                        del news[thing], olds[aliases[thing]]
            olds = {thing: name for thing, name in olds.items() if renamed.get(name_key(name)) != ""}
            if len(olds) == len(news) == 1 and kind != "player":
                aliases[next(iter(news))] = next(iter(olds))
            elif news and (olds or partial) and kind != "player":
                raise InputError(
                    f"which {kind} was {listed(news.values())}? The original has {listed(list(olds.values())[:12], 'and')}",
                    hint='Say --match "Old name=New name", or --match "Old name=" for one that is gone.',
                )
    return aliases
