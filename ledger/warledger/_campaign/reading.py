"""Everything that can be asked of a campaign."""

import contextlib
import datetime as dt
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import Concatenate, Literal, ParamSpec, TypeVar

from warledger import _clock
from warledger import events as ev
from warledger._campaign.ledger import Ledger
from warledger._engine.projection import Projection
from warledger._engine.world import END, SHIFT
from warledger._file.lines import Record
from warledger._file.store import Store
from warledger._history.days import own_day
from warledger._history.ids import mentioned
from warledger._history.order import battles_in
from warledger._queries import lists, offers, summary, trail
from warledger._queries.lists import Muster
from warledger._values.errors import InputError, LedgerError, StorageError
from warledger._values.history import Entry, Milestone, Offer, Step, Task
from warledger._values.names import unknown
from warledger._values.sheets import ArmySheet, Report
from warledger._values.state import State, Unit
from warledger_rules.values import name_key

Point = int | dt.date | str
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

    Each is an entry's ref, or a date, which means the end of that day. `at` shows the past with every correction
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
            except StorageError:
                self._ledger.store.start_again()
                raise
            except LedgerError:
                raise  # A refusal is planned for: whatever was on trial has been taken back.
            except BaseException:
                self._ledger.doubt()
                raise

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

    def _as_known(self, point: int | dt.date) -> Projection:
        if isinstance(point, int):
            return self._ledger.as_known.at(self._now.ref(point))
        first, *rest = self._now.records
        known = [first, *(record for record in rest if _recorded_by(record, point))]
        # After a merge, what was recorded by then need not be the top of the file.
        is_top = known[-1] is self._now.records[len(known) - 1]
        return self._ledger.as_known.at(len(known)) if is_top else self._ledger.as_known.only(known)

    def _view(self, at: Point | None, as_known: Point | None, event: int | None = None) -> tuple[Projection, int]:
        projection = self._now if as_known is None else self._as_known(_point(as_known))
        if at is None:
            return projection, projection.today()
        order = projection.order
        if isinstance(point := _point(at), dt.date):
            day = point.date() if isinstance(point, dt.datetime) else point
            return projection, order.through_day(day) << SHIFT
        record = projection.record(point)
        stop = order.through_entry(record)
        slot = order.slots[stop - 1]
        if event is not None and slot.id == record.id and point > 1 and 0 <= event < len(slot.events) - 1:
            return projection, ((stop - 1) << SHIFT) + event + 1
        return projection, END if stop == len(order.slots) else stop << SHIFT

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
    def why(
        self,
        unit: str,
        figure: str,
        *,
        model: str | None = None,
        at: Point | None = None,
        as_known: Point | None = None,
    ) -> tuple[Step, ...]:
        """How a unit came by a figure: any of its `figures` and `tallies`, or its status, weapons or shield.

        A troop's stats are those of its first kind of model unless `model` names another.
        """
        projection, position, found = self._find(unit, at, as_known)
        kind = found.model(model) if model else found.models[0]
        return trail.trail(
            projection, found, kind, trail.figure_called(projection.rules(position), kind, figure), position
        )

    @current
    def career(self, unit: str, *, at: Point | None = None, as_known: Point | None = None) -> tuple[Milestone, ...]:
        """A unit's Exp and cost after each of its battles."""
        projection, position, found = self._find(unit, at, as_known)
        return trail.career(projection, found, position)

    @current
    def offers(self, unit: str) -> tuple[Offer, ...]:
        """Every stat and catalogue item that Exp buys, with its price and any reason that this unit cannot."""
        projection, found = self._now, self.unit(unit)
        rules = projection.rules_without(projection.order.to_come_for(_clock.now(), found.id))
        catalogue = projection.catalogue(rules, projection.world.items.now.values())
        return offers.offers(rules, found, catalogue, projection.world.armies.now[found.army_id].faction)

    @current
    def todo(self, *, at: Point | None = None, as_known: Point | None = None) -> tuple[Task, ...]:
        """Conflicts, rank choices and lone survivors."""
        projection, position = self._view(at, as_known)
        return lists.todo(projection, projection.state(position), position)

    @current
    def muster(
        self,
        army: str,
        units: Sequence[str] | None = None,
        *,
        points: int | None = None,
        at: Point | None = None,
        as_known: Point | None = None,
    ) -> Muster:
        """Totals the chosen units, or all that can be fielded, against the army's budget for a battle of `points`."""
        if points is not None and not 0 <= points <= 100_000:
            raise InputError(f"a battle is from 0 to 100,000 points, not {points}")
        return lists.muster(self.state(at, as_known=as_known), army, units, points)

    @current
    def entry(self, ref: int | str, *, as_known: Point | None = None) -> Entry:
        """One entry of the log, by its ref or its id."""
        projection, _ = self._view(None, as_known)
        return summary.entry(projection, projection.ref(ref))

    @current
    def log(self, *, at: Point | None = None, as_known: Point | None = None) -> tuple[Entry, ...]:
        """Every entry in the order of recording, undone ones too."""
        projection, position = self._view(at, as_known)
        refs = projection.order.refs.values()
        if position != END:
            places = projection.order.places()
            return tuple(summary.entry(projection, ref) for ref in refs if places[ref] << SHIFT <= position)
        return tuple(summary.entry(projection, ref) for ref in refs)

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
    ) -> tuple[int, ...]:
        """The refs of the entries that pass every filter given. A correction passes if what it corrects does."""
        projection = self._now
        refs: Sequence[int] = range(1, len(projection.records) + 1)
        if order == "played":
            places = projection.order.places()
            refs = sorted(refs, key=places.__getitem__)
        state = projection.state()
        wanted = [{state.unit(unit).id}] if unit else []
        wanted += [{state.army(army).id, *(member.id for member in state.roster(army))}] if army else []
        wanted += [{state.battle(battle).id}] if battle else []
        if kind and kind.lower() not in summary.ENTRY_KINDS:
            raise unknown("kind of entry", kind, summary.ENTRY_KINDS, list_up_to=30)
        if kind:
            refs = [ref for ref in refs if summary.kind_of(projection.records[ref - 1].events) == kind.lower()]
        for ids in wanted:
            refs = [ref for ref in refs if not ids.isdisjoint(mentioned(self._concerning(ref)))]
        if text:
            refs = [ref for ref in refs if name_key(text) in self._words(ref)]
        return tuple(refs)

    def _concerning(self, ref: int) -> tuple[ev.Event, ...]:
        order, record = self._now.order, self._now.records[ref - 1]
        first = record.events[0]
        targets = getattr(first, "entries", None) or [getattr(first, "entry", None)]
        others = [order.records[target] for target in targets if target in order.records]
        return (*order.events(record), *record.events[:1], *(event for other in others for event in other.events))

    def _words(self, ref: int) -> str:
        record = self._now.records[ref - 1]
        names = map(self._now.name, set(mentioned(self._concerning(ref))))
        notes = (getattr(event, "note", "") for event in record.events[:1])
        return name_key.__wrapped__(
            " ".join([summary.summary(self._now, record), record.by, record.note, *names, *notes])
        )

    @current
    def events(self, *, at: Point | None = None, as_known: Point | None = None) -> Iterator[tuple[int, ev.Event]]:
        """(ref, event) for each event that counts, in the order of play, for folding a projection of your own.

        Undone entries are left out and amended ones appear as amended, so there are no corrections to handle.
        """
        projection, position = self._view(at, as_known)
        slots = [(slot.ref, slot.events) for slot in projection.order.slots[: position >> SHIFT]]
        return ((ref, event) for ref, events in slots for event in events if type(event) is not ev.ConflictAccepted)

    def describe(self, event: ev.Event) -> str:
        """One event in words."""
        return self._run(lambda: summary.describe(self._now, event))

    @current
    def army_sheet(self, army: str, *, at: Point | None = None, as_known: Point | None = None) -> ArmySheet:
        """An army with opening balances, so that enlisting it elsewhere gives the same figures."""
        from warledger._queries.sheets import army_sheet

        projection, position = self._view(at, as_known)
        state = projection.state(position)
        return army_sheet(projection, state, state.army(army), position)

    @current
    def sheets(self, ref: int) -> tuple[ArmySheet, ...] | tuple[Report, ...]:
        """What an enlistment or a battle's entry says now, in the form that `amend` takes."""
        from warledger._queries import sheets

        projection, record = self._now, self._now.record(ref)
        if isinstance(first := record.events[0], ev.EntryAmended):
            record = projection.order.records.get(first.entry, record)
        events = projection.order.events(record) or record.events
        kind = summary.kind_of(events)
        if kind == "enlistment":
            return sheets.enlistment(projection, projection.rules(END), events)
        if kind not in ("battle", "opening"):
            raise InputError(f"#{ref} is of kind {kind}, and only battles and enlistments have sheets")
        parts = [(part[0], part) for part in battles_in(events)]
        return tuple(
            sheets.report(projection, begun, part) for begun, part in parts if isinstance(begun, ev.BattleBegun)
        )


def _recorded_by(record: Record, point: dt.date) -> bool:
    if isinstance(point, dt.datetime):
        return record.recorded.timestamp() <= point.timestamp()
    return own_day(record) <= point


def _point(point: Point) -> int | dt.date:
    if isinstance(point, int):
        return point
    if isinstance(point, str) and (digits := point.strip().removeprefix("#")).isdecimal() and len(digits) < 8:
        return int(digits)
    from warledger._input.dates import parse_moment

    return parse_moment(point)
