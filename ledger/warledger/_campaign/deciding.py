"""From the actions of one call to the parts of one entry."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev
from warledger._campaign import amending
from warledger._campaign.calls import Call, Timing
from warledger._campaign.ledger import Ledger
from warledger._campaign.timing import resolve_timing
from warledger._engine.context import Context, NewBreach, Original, SecondReport
from warledger._engine.drafts import new_record
from warledger._engine.projection import Projection, Trial
from warledger._features.corrections import amendments
from warledger._features.deciders import ACTIONS
from warledger._features.rolls.decide import plan
from warledger._file.lines import Record, as_written
from warledger._history.battles import battles_in
from warledger._history.declared import Place
from warledger._history.ids import ids_in_events
from warledger._history.parts import Events, Parts, joined, stated_parts, without_waivers
from warledger._history.when import When, when_of
from warledger._input import scalars
from warledger._values.errors import InputError, Problem, Refusal
from warledger._values.history import Conflict, Ref
from warledger.actions import AnyAction, Roll
from warledger_rules.game import Game
from warledger_rules.outcomes import RollOutcome


class Decision(NamedTuple):
    """The entry that a call comes to, as a `draft`, which is None if nothing would change.

    Each action has a context, which keeps what it found wrong. `original` is the entry that it amends, and `answers`
    are entries that go first, to give others their dates.
    """

    contexts: Sequence[Context]
    draft: Record | None
    original: Record | None
    answers: Sequence[Record] = ()

    @property
    def problems(self) -> list[Problem]:
        return [problem for context in self.contexts for problem in context.problems]

    @property
    def breaches(self) -> list[NewBreach]:
        return [breach for context in self.contexts for breach in context.breaches]

    @property
    def warnings(self) -> list[str]:
        return [warning for context in self.contexts for warning in context.warnings]

    @property
    def second_reports(self) -> list[SecondReport]:
        return [second for context in self.contexts for second in context.second_reports]

    def raise_problems(self) -> None:
        for context in self.contexts:
            context.raise_problems()


def decide(ledger: Ledger, call: Call) -> Decision:
    original = None if call.amended_entry is None else amendments.original(ledger.projection, call.amended_entry)
    decider = _Decider(ledger, call)
    draft = decider.amendment(original, call.actions) if original else decider.new_entry(call.actions)
    if draft:
        draft = signed(draft, call)
    return Decision(decider.contexts, draft, original)


def signed(draft: Record, call: Call) -> Record:
    """With who recorded it, and the other options that the entry keeps."""
    by, note = scalars.text(call.options.by), scalars.text(call.note or "", 10_000)
    return replace(draft, by=by, note=note, key=call.retry_key, agrees=call.agrees, held=call.held)


class _Decider:
    """An action of a batch must see what the earlier ones did, so each is on trial as an entry of its own meanwhile."""

    def __init__(self, ledger: Ledger, call: Call) -> None:
        self.by = scalars.text(call.options.by)
        self.contexts: list[Context] = []
        self._ledger, self._projection, self._call = ledger, ledger.projection, call
        self._when = resolve_timing(self._projection, call.timing)
        self._latest_ref, self._reports_read = len(self._projection.records), itertools.count()

    def new_entry(self, asked: Sequence[AnyAction]) -> Record | None:
        """None if none of the actions changes anything."""
        if len(asked) == 1:
            events = self._decide(asked[0], None)
            return self._draft((events,), self._when) if events else None
        parts = []
        with contextlib.ExitStack() as trials:
            for index, action in enumerate(asked):
                with _in_action(index):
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
        if (own or context.breaches) and self._call.waive is None:
            raise Refusal(*broken_rules([context], own), hint=context.hint())

    def amendment(self, original: Record, asked: Sequence[AnyAction]) -> Record | None:
        """None if the entry already says just that. A part that does not change is stored again as it was stated."""
        latest = self._projection.order.current_version(original.id)
        unchanged = tuple(map(without_waivers, stated_parts(latest)))
        parts, when = list(unchanged), self._when or when_of(latest)
        unjoins = False
        with contextlib.ExitStack() as trials:
            for old, action in amending.parts_to_replace(self._projection, original, asked, self._when):
                with _in_action(old.part) if len(asked) > 1 else contextlib.nullcontext():
                    replacement = self._replacement(action, old)
                    parts[old.part] = replacement or parts[old.part]
                    # Going back to what this entry itself said takes away what another copy's report had added.
                    joined_battles = self._projection.order.duplicates.joined_battles
                    unjoins = len(parts) == 1 and any(
                        one.begun.battle in joined_battles for one in battles_in(replacement)
                    )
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
            events = amendments.with_original_ids(self.contexts[-1], events)
        return () if Counter(events) == Counter(old.events) else events

    def _new_context(self, original: Original | None) -> Context:
        context = Context(self._projection, original, self._when)
        context.progress, context.is_waiving, context.by = (
            self._call.progress,
            self._call.waive is not None,
            self.by,
        )
        context.latest_ref, context.lost_entries = self._latest_ref, self._ledger.lost_ids
        context.reports_left_out, context.reports_read = self._call.reports_left_out, self._reports_read
        self.contexts.append(context)
        return context

    def _decide(self, action: AnyAction, original: Original | None) -> Events:
        context = self._new_context(original)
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

    def _draft(self, parts: Parts, when: When, original: Record | None = None) -> Record:
        order, events = self._projection.order, joined(parts)
        if original:
            events = (ev.EntryAmended(original.id, cast("tuple[ev.Action, ...]", events)),)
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
    for unit in sorted(ids_in_events(events) & units.now.keys()):
        if units.before(unit, context.position) is None:
            context.warn(f"{units.now[unit].name} had not been enlisted by then, so its enlistment moves back too")


@contextlib.contextmanager
def _in_action(index: int) -> Iterator[None]:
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


def purchase_context(
    projection: Projection, holder: str, *, before: Ref | None, after: Ref | None, amends: Ref | None
) -> Context:
    """What a purchase for the unit or army with this id would see, if it were made with these options."""
    original = None
    if amends is not None:
        original = amending.part_to_amend(
            projection,
            amends,
            lambda first: (
                (isinstance(first, ev.ExpSpent) and first.unit == holder)
                or (isinstance(first, ev.OfferTaken) and first.holder == holder)
            ),
        )
    return Context(projection, original, resolve_timing(projection, Timing(before=before, after=after)))


def roll_so_far(projection: Projection, roll: Roll, amends: Ref | None) -> tuple[Game, RollOutcome]:
    """What a roll that may not be whole has come to, and the rules that it is read by."""
    original = None
    if amends is not None:
        original = amending.part_to_amend(
            projection, amends, lambda first: isinstance(first, ev.RollMade) and first.table == roll.table
        )
    found = plan(Context(projection, original), roll)
    if cause := found.outcome.fault or found.outcome.error:
        raise InputError(cause)
    return found.game, found.outcome
