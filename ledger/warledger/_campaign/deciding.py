"""From the actions of one call to the parts of one entry."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev
from warledger._campaign import requests
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options
from warledger._engine.context import Context, Original
from warledger._engine.drafts import new_record
from warledger._engine.projection import Projection, Trial
from warledger._features.corrections import amendments
from warledger._features.deciders import ACTIONS, WAYS_BACK
from warledger._features.rolls.decide import plan
from warledger._file.lines import Record, as_written
from warledger._history.battles import battles_in
from warledger._history.declared import Place
from warledger._history.facts import battle_in
from warledger._history.ids import mentioned, swapped
from warledger._history.parts import Events, Parts, correction_in, joined, stated_parts, without_waivers
from warledger._history.when import When, when_of
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.history import Conflict, Ref
from warledger._values.sources import Progress
from warledger._values.state import Unit
from warledger.actions import AnyAction, Roll
from warledger_rules.ruleset import RuleSet
from warledger_rules.tables import Outcome
from warledger_rules.values import counted


class Decider:
    """Decides one entry. Each action has a context, which keeps what it found wrong.

    An action of a batch must see what the earlier ones did, so each is on trial as an entry of its own meanwhile.
    """

    def __init__(
        self,
        ledger: Ledger,
        when: When,
        progress: Progress | None,
        *,
        is_waiving: bool,
        by: str,
        left_out: frozenset[int],
    ) -> None:
        self._ledger, self._projection = ledger, ledger.projection
        self._when, self._progress, self._is_waiving = when, progress, is_waiving
        self._by, self._latest_ref = by, len(self._projection.records)
        self._left_out, self._reports_read = left_out, itertools.count()
        self.contexts: list[Context] = []

    def new_entry(self, asked: Sequence[AnyAction]) -> Record | None:
        """None if none of the actions changes anything."""
        if len(asked) == 1:
            events = self._decide(asked[0], None)
            return self._draft((events,), self._when) if events else None
        parts = []
        with contextlib.ExitStack() as trials:
            for index, action in enumerate(asked):
                with _numbered(index):
                    events = self._decide(action, None)
                    self.contexts[-1].raise_problems()
                    if events:
                        alone = self._draft((events,), self._when)
                        trials.callback(self._try(alone).take_back)
                        self._refuse_if_broken(alone)
                        parts.append(events)
        return self._draft(tuple(parts), self._when) if parts else None

    def _refuse_if_broken(self, alone: Record) -> None:
        """An action of a batch is refused as it would be by itself, with the figures of that moment."""
        context = self.contexts[-1]
        own = [found for found in self._projection.conflicts() if found.entry == alone.id and found.kind != "repeat"]
        if (own or context.breaches) and not self._is_waiving:
            raise Refusal(*broken_rules([context], own), hint=context.hint())

    def amendment(self, original: Record, asked: Sequence[AnyAction]) -> Record | None:
        """None if the entry already says just that. A part that does not change is stored again as it was stated."""
        latest = self._projection.order.account_of(original.id)
        unchanged = tuple(map(without_waivers, stated_parts(latest)))
        parts, when = list(unchanged), self._when or when_of(latest)
        unjoins = False
        with contextlib.ExitStack() as trials:
            for old, action in self._changes(original, asked):
                with _numbered(old.part) if len(asked) > 1 else contextlib.nullcontext():
                    replacement = self._replacement(action, old)
                    parts[old.part] = replacement or parts[old.part]
                    # Going back to what this entry itself said takes away what another copy's report had added.
                    joined = self._projection.order.duplicates.joined_battles
                    unjoins = len(parts) == 1 and any(one.begun.battle in joined for one in battles_in(replacement))
                    if len(asked) > 1:
                        self.contexts[-1].raise_problems()
                        trials.callback(self._try(self._draft(tuple(parts), when, original)).take_back)
        if tuple(parts) == unchanged and when == when_of(latest) and not unjoins:
            return None
        for part in parts if self._when else ():
            self._check_date(part)
        if not self.contexts:  # Only its date changes, and that too may break a rule.
            self._new_context(None)
        return self._draft(tuple(parts), when, original)

    def _replacement(self, action: AnyAction, old: Original) -> Events:
        """No events if they would say the same as the old ones."""
        events = self._decide(action, old)
        if events:
            events = amendments.in_place_of_the_original(self.contexts[-1], events)
        return () if Counter(events) == Counter(old.events) else events

    def _changes(self, original: Record, asked: Sequence[AnyAction]) -> Iterator[tuple[Original, AnyAction]]:
        """An action that is given back as it came is left out, so that it is not held to today's catalogue and names."""
        known = _known_parts(self._projection, original)
        paired = self._paired(original, known, asked)
        from_a_file = ACTIONS[type(asked[0])].is_correction
        as_they_are = () if from_a_file else actions_of(self._projection, original.id)
        for index, action in paired.items():
            about = ACTIONS[type(action)]
            is_stale = about.sums_up_others or (about.stores_its_day and self._when)
            if from_a_file or action != as_they_are[index] or is_stale:
                yield Original(original, index, known[index]), action

    def _paired(self, original: Record, known: Parts, asked: Sequence[AnyAction]) -> dict[int, AnyAction]:
        """Which part each action replaces: all of them in turn, or the only one of its kind."""
        ref = self._projection.order.refs[original.id]
        kinds = [self._projection.features.kind_of(part) for part in known]
        if len(asked) == 1 and len(known) > 1:
            fitting = [index for index, kind in enumerate(kinds) if kind in ACTIONS[type(asked[0])].kinds]
            if len(fitting) == 1:
                return {fitting[0]: asked[0]}
        if len(asked) != len(known):
            text = f"#{ref} has {counted(len(known), 'action')}, and it is not clear which is being amended"
            raise InputError(text, hint="Give one action for each, in turn, or undo it.")
        for kind, action in zip(kinds, asked, strict=True):
            about = ACTIONS[type(action)]
            if kind not in about.kinds and not about.is_correction:
                wanted = about.kinds[0]
                raise InputError(
                    f"#{ref} is of kind {kind}, and cannot be amended into one of kind {wanted}. Undo it instead"
                )
        return dict(enumerate(asked))

    def _new_context(self, amending: Original | None) -> Context:
        context = Context(self._projection, amending, self._when)
        context.progress, context.is_waiving, context.by = self._progress, self._is_waiving, self._by
        context.latest_ref, context.lost_entries = self._latest_ref, self._ledger.lost
        context.reports_left_out, context.reports_read = self._left_out, self._reports_read
        self.contexts.append(context)
        return context

    def _decide(self, action: AnyAction, amending: Original | None) -> Events:
        context = self._new_context(amending)
        events = tuple(ACTIONS[type(action)].decide(context, action))
        if events and self._when:
            self._check_date(events)
            _warn_of_earlier_enlistments(context, events)
        return events

    def _check_date(self, part: Events) -> None:
        features = self._projection.features
        about = features.type_of(part)
        if not about.takes_date:
            text = f"this {features.kind_of(part)} has a place of its own in the history, so it takes no date"
            raise InputError(text)
        if self._when.date and self._when.date > _clock.today() and about.place is not Place.RULE_CHANGE:
            raise InputError(f"{self._when.date} is in the future")

    def _draft(self, parts: Parts, when: When, amending: Record | None = None) -> Record:
        order, events = self._projection.order, joined(parts)
        if amending:
            events = (ev.EntryAmended(amending.id, cast("tuple[ev.Action, ...]", events)),)
        return replace(
            new_record(order.heads, events),
            date=when.date,
            beside=when.beside,
            parts=tuple(map(len, parts)) if len(parts) > 1 else (),
        )

    def _try(self, draft: Record) -> Trial:
        return self._projection.add([as_written(draft)])


def _warn_of_earlier_enlistments(context: Context, events: Events) -> None:
    """An entry that is put before its unit was enlisted takes the enlistment back with it, which may be a slip."""
    units = context.world.units
    for unit in sorted(mentioned(events) & units.now.keys()):
        if units.before(unit, context.position) is None:
            context.warn(f"{units.now[unit].name} had not been enlisted by then, so its enlistment moves back too")


@contextlib.contextmanager
def _numbered(index: int) -> Iterator[None]:
    """Says which action of a batch a problem is in."""
    try:
        yield
    except (InputError, Refusal) as error:
        place = f"action {index + 1}"
        problems = (replace(found, where=", ".join(filter(None, [place, found.where]))) for found in error.problems)
        raise type(error)(*problems, hint=error.hint) from None


def broken_rules(contexts: Sequence[Context], own: Sequence[Conflict]) -> list[Problem]:
    """Those that deciding found, and then the entry's `own` conflicts, each with its place in the file."""
    places = {unit: where for context in contexts for unit, where in context.places.items()}
    broken = [Problem(new.breach.text, new.where, new.breach.rule) for context in contexts for new in context.breaches]
    return broken + [Problem(conflict.text, places.get(conflict.unit_id, ""), conflict.rule) for conflict in own]


def _known_parts(projection: Projection, record: Record) -> Parts:
    """What each part says now. One that only repeats another copy's entry is given as it was stated."""
    order, features = projection.order, projection.features
    known = map(without_waivers, order.parts(record))
    stated = map(without_waivers, order.corrections.parts(record))
    return tuple(
        _with_battles_set_aside(projection, part, as_stated)
        if part and not features.type_of(part).is_preamble
        else as_stated
        for part, as_stated in zip(known, stated, strict=True)
    )


def _with_battles_set_aside(projection: Projection, known: Events, stated: Events) -> Events:
    """A battle that repeats another copy's must keep its id through an amendment, or the answer would lose it."""
    set_aside = {fact.battle for fact in projection.order.keeper if fact.battle}
    battles = battles_in(stated) if set_aside else ()
    if set_aside.isdisjoint(battle.begun.battle for battle in battles):
        return known
    aliases = {old: new for old, new in projection.order.duplicates.aliases.items() if old not in set_aside}
    accounts = (battle_in(known, battle.begun.battle) or swapped(battle.events, aliases) for battle in battles)
    return tuple(event for account in accounts for event in account)


def actions_of(projection: Projection, ref: Ref) -> tuple[AnyAction, ...]:
    """The way back from an entry to the actions that say what it says now."""
    record = projection.stating_entry(ref)
    number = projection.order.refs[record.id]
    if number == 1:
        raise InputError("the first entry starts the campaign, and no action records it")
    if correction_in(record):
        raise InputError(f"#{number} is a correction, so it can be undone but not amended")
    context = Context(projection)
    parts = _known_parts(projection, record)
    return tuple(WAYS_BACK[type(projection.features.main_event(part))](context, part) for part in parts)


def _part_to_amend(projection: Projection, ref: Ref, fits: Callable[[ev.Event], bool]) -> Original:
    """Of a batch, the first whose first event fits."""
    record = amendments.original(projection, ref)
    parts = _known_parts(projection, record)
    index = next((index for index, part in enumerate(parts) if fits(part[0])), 0)
    return Original(record, index, parts[index])


def context_at(projection: Projection, options: Options, unit: Unit) -> Context:
    """What a unit's purchase would see, if it were made with these options."""
    amending = None
    if (ref := options.get("amends")) is not None:
        amending = _part_to_amend(
            projection, ref, lambda first: isinstance(first, ev.ExpSpent) and first.unit == unit.id
        )
    return Context(projection, amending, requests.when_given(projection, options))


def roll_so_far(projection: Projection, roll: Roll, amends: Ref | None) -> tuple[RuleSet, Outcome]:
    """What a roll that may not be whole has come to, and the rules that it is read by."""
    amending = None
    if amends is not None:
        amending = _part_to_amend(
            projection, amends, lambda first: isinstance(first, ev.RollMade) and first.table == roll.table
        )
    found = plan(Context(projection, amending), roll)
    if found.outcome.fault:
        raise InputError(found.outcome.fault)
    return found.rules, found.outcome
