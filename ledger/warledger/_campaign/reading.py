"""Everything that can be asked of a campaign."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import Concatenate, Literal, ParamSpec, TypeVar

from warledger import _clock
from warledger import events as ev
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options
from warledger._campaign.points import View, view
from warledger._engine import summary
from warledger._engine.projection import Projection
from warledger._engine.world import END, SHIFT
from warledger._features.battles import sheets as report_sheets
from warledger._features.battles.lists import Muster
from warledger._features.lists import mustering
from warledger._features.purchases import offers
from warledger._file.store import Store
from warledger._history.battles import battles_in
from warledger._queries import audit, corrected, following, places, search, todo, trail
from warledger._queries.audit import Finding
from warledger._queries.following import EventsSince
from warledger._values.errors import BusyLedger, InputError, LedgerError, StorageError
from warledger._values.history import Change, Entry, Milestone, Offer, Point, Ref, Step, Task
from warledger._values.names import find, matching, name_or_id
from warledger._values.sheets import ArmySheet, Report
from warledger._values.sources import plain_data
from warledger._values.state import Army, Holder, State, Unit
from warledger.actions import AnyAction

P = ParamSpec("P")
R = TypeVar("R")
C = TypeVar("C", bound="Reading")


def current(method: Callable[Concatenate[C, P], R]) -> Callable[Concatenate[C, P], R]:
    """Runs a method alone, having caught up with whatever other programs have written."""

    @wraps(method)
    def wrapper(self: C, /, *args: P.args, **kwargs: P.kwargs) -> R:
        def job() -> R:
            if self._follow:
                self._ledger.catch_up()
            return method(self, *args, **kwargs)

        return self._run(job)

    return wrapper


class Reading:
    """Wherever they are taken, `at` cuts the order of play and `as_known` cuts the file.

    Each is an entry's ref or id, or a date, which means the end of that day. `at` shows the past with every correction
    applied; `as_known` shows what the ledger said at the time, and takes a time of day too.
    """

    def __init__(self, store: Store, *, follow: bool) -> None:
        self._ledger, self._follow = Ledger(store), follow
        self._guard = threading.RLock()

    @property
    def _now(self) -> Projection:
        return self._ledger.projection

    def _run(self, job: Callable[[], R]) -> R:
        """Every call goes through here, so that after any exception the next one starts from the file."""
        with self._guard:
            try:
                if not self._ledger.is_sound():
                    with contextlib.suppress(StorageError):  # A call that needs the file will meet that itself.
                        self._ledger.recover()
                return job()
            except BusyLedger:
                raise  # The job never began.
            except StorageError:
                self._ledger.store.start_again()
                raise
            except LedgerError:
                raise  # A refusal is planned for: whatever was on trial has been taken back.
            except BaseException:
                self._ledger.doubt()
                raise

    @current
    def _ask(self, question: Callable[[Projection], R]) -> R:
        """For the library's own views, which are functions of a campaign rather than its methods."""
        return question(self._now)

    @property
    def path(self) -> Path | None:
        """The ledger's file, or None for a campaign in memory."""
        return self._ledger.file.path if self._ledger.file else None

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was odd about the file when it was last read: entries that have gone, or a half-written one."""
        return self._run(self._ledger.warnings)

    @current
    def __len__(self) -> int:
        """The number of entries, which is also the ref of the latest."""
        return len(self._now.records)

    def refresh(self) -> bool:
        """Takes in what other programs have written, as every other call does by default. Returns whether there was any."""
        return self._run(self._ledger.catch_up)

    def _view(self, at: Point | None, as_known: Point | None, event: int | None = None) -> View:
        return view(self._ledger, at, as_known, event)

    def _find(self, unit: str, at: Point | None, as_known: Point | None) -> tuple[Projection, int, Unit]:
        """A unit in the past can be asked for by the name that it had then, or has now."""
        projection, position = self._view(at, as_known)
        try:
            return projection, position, projection.unit(unit, position)
        except InputError:
            if at is None and as_known is None:
                raise
            today = self._now.unit(unit)
            if then := projection.world.units.before(today.id, position):
                return projection, position, then
            raise InputError(f"{today.name} was not yet in the campaign at that point") from None

    @current
    def state(self, at: Point | None = None, *, as_known: Point | None = None, event: int | None = None) -> State:
        """The whole campaign. `event` stops inside the entry `at`, after the event with that index."""
        projection, position = self._view(at, as_known, event)
        return projection.state_today() if at is None else projection.state(position)

    @current
    def unit(self, name: str, *, at: Point | None = None, as_known: Point | None = None) -> Unit:
        """One unit. In the past it is found by the name that it had then, or by the one that it has now."""
        return self._find(name, at, as_known)[2]

    @current
    def army(self, name: str, *, at: Point | None = None, as_known: Point | None = None) -> Army:
        """One army, with its counters, traits, rating and stash. In the past it is found as a unit is."""
        armies = self.state(at, as_known=as_known).armies
        if matching(armies, name_or_id(name)):
            return find(armies, name, "army")
        today = self._now.state().army(name)
        if then := matching(armies, today.id):
            return then[0]
        raise InputError(f"{today.name} was not yet in the campaign at that point")

    @current
    def why(
        self,
        unit: str,
        figure: str,
        *,
        model: str | None = None,
        at: Point | None = None,
        as_known: Point | None = None,
        all: bool = False,
        season: str | None = None,
    ) -> tuple[Step, ...]:
        """How a unit came by a figure: any of its `figures` and `tallies`, or its status, weapons or shield.

        An army may be given in place of the unit. A troop's stats are those of its first kind of model unless `model`
        names another. With `all`, the steps that once counted are among them.
        An army also has its "league points" and its "place", for all time or for one `season`.
        """
        if places.is_its_figure(figure):
            projection, position = self._view(at, as_known)
            placed = self.army(unit, at=at, as_known=as_known)
            return places.trail(projection, projection.state(position), placed, figure, season)
        if season is not None:
            raise InputError("only league points and a place are for one season. Careers run on")
        found: Holder
        if army := trail.army_meant(self._now, unit, figure):
            found = self.army(army, at=at, as_known=as_known)
            projection, position = self._view(at, as_known)
            key = found.id, trail.army_figure_called(found, figure)
            steps = trail.army_trail(projection, found, key[1], position)
        else:
            projection, position, found = self._find(unit, at, as_known)
            kind = found.model(model) if model else found.models[0]
            key = kind.id, trail.figure_called(projection.rules(position), found, kind, figure)
            steps = trail.trail(projection, found, kind, key[1], position)
        if not all:
            return steps
        corrections = [corrected.correction_of(projection, one) for one in corrected.corrections_of(projection, found)]
        # Only one that had taken place by then belongs to a trail of the past.
        played = projection.order.places() if at is not None else None
        every = corrected.with_what_once_counted(self._ledger.as_known, corrections, found.id, key, steps)
        return tuple(step for step in every if step.counts or not played or played[step.ref] << SHIFT <= position)

    @current
    def audit(self, subject: str | None = None) -> tuple[Finding, ...]:
        """All that an opponent might question about a unit, an army or the campaign, in the order of the log."""
        return audit.audit(self._now, subject)

    @current
    def career(self, unit: str, *, at: Point | None = None, as_known: Point | None = None) -> tuple[Milestone, ...]:
        """A unit's Exp and cost after each of its battles."""
        projection, position, found = self._find(unit, at, as_known)
        return trail.career(projection, found, position)

    @current
    def offers(
        self, unit: str, *, before: Ref | None = None, after: Ref | None = None, amends: Ref | None = None
    ) -> tuple[Offer, ...]:
        """Every stat and catalogue item that Exp buys, with its price and any reason that this unit cannot.

        They are as they stood just `before` or `after` a battle, or in place of the purchase that it `amends`.
        """
        projection, found = self._now, self.unit(unit)
        if before is None and after is None and amends is None:
            rules = projection.rules_without(projection.order.to_come_for(_clock.now(), found.id))
        else:
            from warledger._campaign.deciding import context_at

            context = context_at(projection, Options(before=before, after=after, amends=amends), found)
            rules, found = context.rules, context.unit_then(found.id)
        faction = projection.world.armies.now[found.army_id].faction
        return offers.offers(rules, found, projection.latest_catalogue(rules), faction)

    @current
    def todo(self, *, at: Point | None = None, as_known: Point | None = None) -> tuple[Task, ...]:
        """Conflicts, doubtful reports, rank choices, lone survivors, rolls that are due, and what rolls have left to do."""
        projection, position = self._view(at, as_known)
        return todo.todo(projection, projection.state(position), position)

    @current
    def muster(
        self,
        army: str,
        units: Sequence[str] | None = None,
        *,
        points: int | None = None,
        saved: str | None = None,
        at: Point | None = None,
        as_known: Point | None = None,
    ) -> Muster:
        """Totals the chosen units, a `saved` list or all that can be fielded, against the budget for a battle of `points`."""
        points = plain_data(points)
        if points is not None and not 0 <= points <= 100_000:
            raise InputError(f"a battle is from 0 to 100,000 points, not {points}")
        names = (units,) if isinstance(units, str) else plain_data(units)
        return mustering.muster(self.state(at, as_known=as_known), army, names, points, saved)

    @current
    def entry(self, ref: Ref, *, as_known: Point | None = None) -> Entry:
        """One entry of the log."""
        projection = self._view(None, as_known).projection
        return summary.entry(projection, projection.ref(ref))

    @current
    def log(
        self, *, at: Point | None = None, as_known: Point | None = None, since: Ref | None = None
    ) -> tuple[Entry, ...]:
        """Every entry in the order of recording, undone ones too. With `since`, only those after that one."""
        projection, position = self._view(at, as_known)
        after = self._ref_or_none(since) or 0
        refs = [ref for ref in projection.order.refs.values() if ref > after]
        if position != END and (at is not None or since is None):
            played = projection.order.places()
            refs = [ref for ref in refs if played[ref] << SHIFT <= position]
        return tuple(summary.entry(projection, ref) for ref in refs)

    def _ref_or_none(self, since: Ref | None) -> int | None:
        """A follower that has seen nothing yet can give 0."""
        return None if since is None or since == 0 else self._now.ref(since)

    @current
    def changes(self, ref: Ref) -> tuple[Change, ...]:
        """The figures that an entry moved when it came into this file, as its receipt had them."""
        return self._ledger.as_known.changes(self._now.ref(ref))

    @current
    def actions(self, ref: Ref) -> tuple[AnyAction, ...]:
        """What an entry says now, as actions. Change one, and give them to `do` with `amends=ref`."""
        from warledger._campaign.deciding import actions_of

        return actions_of(self._now, ref)

    @current
    def refs(
        self,
        *,
        order: Literal["recorded", "played"] = "recorded",
        unit: str | None = None,
        army: str | None = None,
        battle: str | int | None = None,
        kind: str | None = None,
        text: str | None = None,
        key: str | None = None,
    ) -> tuple[int, ...]:
        """The refs of the entries that pass every filter given. A correction passes if what it corrects does.

        `key` is the one that an entry was recorded with, or the start of it.
        """
        projection, state = self._now, self._now.state()
        refs: Sequence[int] = range(1, len(projection.records) + 1)
        if order == "played":
            # Corrections share a place. There, old lines keep the order of the file, and new ones go by id.
            places, ids = projection.order.places(), [one.id if one.format > 2 else "" for one in projection.records]
            refs = sorted(refs, key=lambda ref: (places[ref], ids[ref - 1]))
        if key:
            refs = search.with_key(projection, refs, key)
        if kind:
            refs = search.of_kind(projection, refs, kind)
        if unit:
            refs = search.about(projection, refs, {state.unit(unit).id})
        if army:
            refs = search.about(projection, refs, {state.army(army).id, *(member.id for member in state.roster(army))})
        if battle:
            refs = search.about(projection, refs, {state.battle(battle).id})
        if text:
            refs = search.saying(projection, refs, text)
        return tuple(refs)

    @current
    def events(self, *, at: Point | None = None, as_known: Point | None = None) -> Iterator[tuple[int, ev.Event]]:
        """(ref, event) for each event that counts, in the order of play, for folding a projection of your own.

        Undone entries are left out and amended ones appear as amended, so there are no corrections to handle.
        """
        projection, position = self._view(at, as_known)
        return following.events_in(projection.order.slots[: position >> SHIFT])

    @current
    def events_since(self, since: Ref | None) -> EventsSince:
        """What has changed in `events` since that entry was the latest."""
        ref = self._ref_or_none(since)
        return following.events_since(self._now, None if ref is None else self._ledger.as_known.at(ref).order)

    def describe(self, event: ev.Event) -> str:
        """One event in words."""
        return self._run(lambda: summary.describe(self._now, event))

    @current
    def army_sheet(self, army: str, *, at: Point | None = None, as_known: Point | None = None) -> ArmySheet:
        """An army with opening balances, so that enlisting it elsewhere gives the same figures."""
        from warledger._features.armies.sheets import army_sheet

        projection, position = self._view(at, as_known)
        state = projection.state(position)
        return army_sheet(projection, state, state.army(army), position)

    @current
    def sheets(self, ref: Ref) -> tuple[ArmySheet, ...] | tuple[Report, ...]:
        """What an enlistment or a battle's entry says now, in the form that `amend` takes.

        A batch gives those of its battles or, if it has none, of its enlistments.
        """
        from warledger._features.armies.sheets import enlistment

        projection, order = self._now, self._now.order
        record = projection.stating_entry(ref)
        parts = [part for part in order.parts(record) if part] or order.corrections.parts(record)
        if battles := [battle for part in parts for battle in battles_in(part)]:
            return tuple(report_sheets.report(projection, battle.begun, battle.events) for battle in battles)
        if events := [event for part in parts if projection.features.kind_of(part) == "enlistment" for event in part]:
            return enlistment(projection, projection.rules(END), events)
        kind = summary.kind_of(projection, record)
        raise InputError(f"#{projection.ref(ref)} is of kind {kind}, and only battles and enlistments have sheets")
