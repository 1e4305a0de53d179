"""Everything that can be asked of a campaign, or done to it.

The code that records is imported only when it is first needed, so that a program that only reads starts quickly.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, Self, TypeVar, Unpack

from warledger import actions
from warledger import events as ev
from warledger._campaign import previews, queries
from warledger._campaign.calls import Call, read_call
from warledger._campaign.ledger import Ledger
from warledger._campaign.options import Options, write_options
from warledger._campaign.point_in_time import point_in_time
from warledger._engine import summary
from warledger._engine.projection import Projection
from warledger._engine.world import SHIFT
from warledger._features.battles.lists import Muster
from warledger._features.requests.status import every_request
from warledger._file import store
from warledger._file.folders import PathLike
from warledger._file.lines import Record
from warledger._queries import audit, following, todo, trail
from warledger._queries.audit import Finding
from warledger._queries.following import EventsSince
from warledger._queries.standings import kept_standings
from warledger._values.errors import InputError
from warledger._values.history import Change, Entry, Milestone, Offer, Point, Receipt, Ref, Request, Step, Task, Working
from warledger._values.league import Standings
from warledger._values.previews import Preview
from warledger._values.questions import Question
from warledger._values.sheets import ArmySheet, Fix, Report
from warledger._values.sources import ArmySource, CatalogueSource, FileSource, Progress, ReportSource, RulesSource
from warledger._values.state import Army, State, Unit
from warledger.actions import AnyAction
from warledger_rules.pairing import PairingSystem

if TYPE_CHECKING:
    from warledger._campaign.recording import RecordResult
    from warledger_rules.forty_k.attack import Attack

P = ParamSpec("P")
R = TypeVar("R")


def _query(method: Callable[Concatenate["Campaign", P], R]) -> Callable[Concatenate["Campaign", P], R]:
    """Runs a method alone, having caught up with whatever other programs have written."""

    @wraps(method)
    def wrapper(self: "Campaign", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._ledger.read(lambda: method(self, *args, **kwargs))

    return wrapper


class Campaign:
    """An open ledger. Get one from `warledger.open` or `warledger.create`. Its `len()` is the ref of its latest entry.

    Wherever they are taken, `at` cuts the order of play and `as_known` cuts the file. Each is an entry's ref or id, or
    a date, which means the end of that day. `at` shows the past with every correction applied; `as_known` shows what
    the ledger said at the time, and takes a time of day too.

    `do` records actions. Each method from `enlist` on is `do` with one action, which `warledger.actions` describes.
    """

    def __init__(self, store: store.EntryStore, by: str, *, follow: bool = True) -> None:
        self._ledger, self._by = Ledger(store, follow=follow), by

    @property
    def by(self) -> str:
        """Who its entries are recorded by, unless an action says otherwise."""
        return self._by

    @property
    def path(self) -> Path | None:
        """The ledger's file, or None for a campaign in memory."""
        return self._ledger.file.path if self._ledger.file else None

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was odd about the file when it was last read: entries that have gone, or a half-written one."""
        return self._ledger.run(self._ledger.warnings)

    def refresh(self) -> bool:
        """Takes in what other programs have written, as every other call does by default. Returns whether there was any."""
        return self._ledger.run(self._ledger.catch_up)

    @property
    def _now(self) -> Projection:
        return self._ledger.projection

    @_query
    def _ask(self, query: Callable[[Projection], R]) -> R:
        """For the library's own views, which are functions of a campaign rather than its methods."""
        return query(self._now)

    @_query
    def _records(self) -> list[Record]:
        return list(self._now.records)

    # Reading

    @_query
    def __len__(self) -> int:
        """The number of entries, which is also the ref of the latest."""
        return len(self._now.records)

    @_query
    def state(self, at: Point | None = None, *, as_known: Point | None = None, event: int | None = None) -> State:
        """The whole campaign. `event` stops inside the entry `at`, after the event with that index."""
        return point_in_time(self._ledger, at, as_known, event).state()

    @_query
    def unit(self, name: str, *, at: Point | None = None, as_known: Point | None = None) -> Unit:
        """One unit. In the past it is found by the name that it had then, or by the one that it has now."""
        return queries.find_unit(self._now, point_in_time(self._ledger, at, as_known), name)

    @_query
    def army(self, name: str, *, at: Point | None = None, as_known: Point | None = None) -> Army:
        """One army, with its counters, traits, rating and stash. In the past it is found as a unit is."""
        return queries.find_army(self._now, point_in_time(self._ledger, at, as_known), name)

    @_query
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
        then = point_in_time(self._ledger, at, as_known)
        return queries.why(self._ledger, then, unit, figure, model=model, season=season, with_corrected=all)

    @_query
    def audit(self, subject: str | None = None) -> tuple[Finding, ...]:
        """All that an opponent might question about a unit, an army or the campaign, in the order of the log."""
        return audit.audit(self._now, subject)

    @_query
    def career(self, unit: str, *, at: Point | None = None, as_known: Point | None = None) -> tuple[Milestone, ...]:
        """A unit's Exp and cost after each of its battles."""
        then = point_in_time(self._ledger, at, as_known)
        return trail.career(then.projection, queries.find_unit(self._now, then, unit), then.position)

    @_query
    def offers(
        self, unit: str, *, before: Ref | None = None, after: Ref | None = None, amends: Ref | None = None
    ) -> tuple[Offer, ...]:
        """All that a unit or an army could buy, with its price and any reason that it cannot.

        They are as they stood just `before` or `after` a battle, or in place of the purchase that it `amends`.
        """
        return queries.offers(self._now, unit, before=before, after=after, amends=amends)

    @_query
    def work_out(
        self,
        formula: str,
        holder: str | None = None,
        *,
        battle: str | int | None = None,
        at: Point | None = None,
        as_known: Point | None = None,
    ) -> Working:
        """A formula's value and its terms, for a unit or an army. With a `battle`, it is as that one's rules read it."""
        then = point_in_time(self._ledger, at, as_known)
        return queries.work_out(then, queries.find_holder(self._now, then, holder) if holder else None, formula, battle)

    @_query
    def todo(self, *, at: Point | None = None, as_known: Point | None = None) -> tuple[Task, ...]:
        """Conflicts, requests, doubtful reports, choices, lone survivors, rolls that are due, and reminders."""
        then = point_in_time(self._ledger, at, as_known)
        return todo.todo(then.projection, then.projection.state(then.position), then.position)

    @_query
    def standings(self, state: State | None = None, *, season: str | None = None) -> Standings:
        """As `warledger.standings`, for the present or for another `state` of this campaign, and quicker when asked again.

        Raises InputError for an unknown season.
        """
        return kept_standings(self._now.kept, state or self._now.state(), season)

    @_query
    def requests(self) -> tuple[Request, ...]:
        """Every request that has not been withdrawn, with what came of it. The option `ask` makes one."""
        return tuple(every_request(self._now))

    @_query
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
        return queries.muster(self.state(at, as_known=as_known), army, units, points, saved)

    @_query
    def entry(self, ref: Ref, *, as_known: Point | None = None) -> Entry:
        """One entry of the log."""
        projection = point_in_time(self._ledger, None, as_known).projection
        return summary.entry(projection, projection.ref(ref))

    @_query
    def log(
        self, *, at: Point | None = None, as_known: Point | None = None, since: Ref | None = None
    ) -> tuple[Entry, ...]:
        """Every entry in the order of recording, undone ones too. With `since`, only those after that one."""
        return queries.log(self._now, point_in_time(self._ledger, at, as_known), since)

    @_query
    def changes(self, ref: Ref) -> tuple[Change, ...]:
        """The figures that an entry moved when it came into this file, as its receipt had them."""
        return self._ledger.as_known.changes(self._now.ref(ref))

    @_query
    def actions(self, ref: Ref) -> tuple[AnyAction, ...]:
        """What an entry says now, as actions. Change one, and give them to `do` with `amends=ref`."""
        from warledger._campaign.amending import actions_of

        return actions_of(self._now, ref)

    @_query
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
        return queries.refs(self._now, order, unit=unit, army=army, battle=battle, kind=kind, text=text, key=key)

    @_query
    def events(self, *, at: Point | None = None, as_known: Point | None = None) -> Iterator[tuple[int, ev.Event]]:
        """(ref, event) for each event that counts, in the order of play, for folding a projection of your own.

        Undone entries are left out and amended ones appear as amended, so there are no corrections to handle.
        """
        then = point_in_time(self._ledger, at, as_known)
        return following.events_in(then.projection.order.slots[: then.position >> SHIFT])

    @_query
    def events_since(self, since: Ref | None) -> EventsSince:
        """What has changed in `events` since that entry was the latest."""
        ref = queries.last_ref_seen(self._now, since)
        return following.events_since(self._now, self._ledger.as_known.at(ref).order if ref else None)

    def describe(self, event: ev.Event) -> str:
        """One event in words."""
        return self._ledger.run(lambda: summary.describe(self._now, event))

    @_query
    def army_sheet(self, army: str, *, at: Point | None = None, as_known: Point | None = None) -> ArmySheet:
        """An army with opening balances, so that enlisting it elsewhere gives the same figures."""
        from warledger._features.armies.sheets import army_sheet

        then = point_in_time(self._ledger, at, as_known)
        state = then.projection.state(then.position)
        return army_sheet(then.projection, state, state.army(army), then.position)

    @_query
    def sheets(self, ref: Ref) -> tuple[ArmySheet, ...] | tuple[Report, ...]:
        """What an enlistment or a battle's entry says now, in the form that `amend` takes.

        A batch gives those of its battles or, if it has none, of its enlistments.
        """
        return queries.sheets(self._now, ref)

    @_query
    def line_up(self, attack: "Attack | FileSource | Mapping[str, Any]", target: str) -> "Attack":
        """A 40k attack fitted to a unit in a live battle: its living models, with their saves and Wounds left."""
        from warledger._features.live.attacks import line_up

        return line_up(self._now, attack, target)

    # Copies

    def copy(self, path: PathLike | None = None) -> Self:
        """The same campaign in a new file, or in memory. The two can be merged later."""
        return type(self)(store.new_store(self._records(), path), self._by)

    def merge(self, other: "PathLike | Campaign", **options: Unpack[Options]) -> Receipt:
        """Appends the entries that another copy of this campaign has and this one lacks. The other is left alone.

        Where both copies may have recorded one fact, it raises Unanswered unless `answers` says which it is. A merge can
        always be repeated safely, so a `key` changes nothing.
        """
        from warledger._campaign import merging

        if unused := [
            key for key in ("note", "waive", "date", "before", "after", "amends", "ask", "held") if options.get(key)
        ]:
            raise InputError(f"a merge is not an entry, so it takes no {unused[0]}")
        theirs = merging.Copy(other._records()) if isinstance(other, Campaign) else merging.read_copy(other)
        how = write_options(options, self._by)
        self._ledger.wording_tracker.begin_attempt(theirs)
        return self._ledger.write(lambda: merging.merge(self._ledger, theirs, how), dry_run=how.dry_run)

    @_query
    def questions(self, ref: Ref | None = None) -> tuple[Question, ...]:
        """The lookalikes on the to-do list, or those of one entry's conflict, as questions. It gives 50 at most."""
        from warledger._campaign.lookalike_questions import open_questions

        return open_questions(self._now, None if ref is None else self._now.record(ref).id)

    def settle(self, **options: Unpack[Options]) -> Receipt:
        """Records the `answers` to any of `questions`, as an entry each."""
        from warledger._campaign.lookalike_questions import settle

        how = write_options(options, self._by)
        return self._ledger.write(lambda: settle(self._ledger, how), dry_run=how.dry_run)

    # Recording

    def do(self, *actions: AnyAction, progress: Progress | None = None, **options: Unpack[Options]) -> Receipt:
        """Appends one entry and returns its Receipt, or raises a LedgerError and writes nothing.

        Several actions are a batch: each sees what the earlier ones did, and one undo takes them all back.
        `progress` is called with how many of a file's rows are done, and how many there are.
        """
        return self._record(read_call(actions, options, self._by, progress)).receipt

    def preview(self, *actions: AnyAction, **options: Unpack[Options]) -> Preview:
        """As `do` with `dry_run`, and with the whole campaign as it would then stand."""
        call = read_call(actions, options | Options(dry_run=True), self._by, None)
        with self._ledger.thread_lock:
            before = self.state()
            result = self._record(call, Projection.state_today)
        return previews.preview(result.receipt, before, result.state or before, result.contexts)

    def _record(self, call: Call, snapshot: Callable[[Projection], State | None] | None = None) -> "RecordResult":
        from warledger._campaign.recording import record

        return self._ledger.write(lambda: record(self._ledger, call, snapshot), dry_run=call.options.dry_run)

    def enlist(
        self,
        source: ArmySource,
        *,
        army: str | None = None,
        player: str | None = None,
        faction: str | None = None,
        match: Mapping[str, str] | None = None,
        update: bool = False,
        keep: Sequence[str] = (),
        fixes: Sequence[Fix] = (),
        progress: Progress | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Raises an army, adds units to one or, with `update`, brings one up to date, from a list or a roster."""
        action = actions.Enlist(source, army, player, faction, match, update, keep, fixes)
        return self.do(action, progress=progress, **options)

    def recruit(self, unit: str, name: str, *, army: str | None = None, **options: Unpack[Options]) -> Receipt:
        """Enlists another unit like this one, with none of its career."""
        return self.do(actions.Recruit(unit, name, army), **options)

    def equip(
        self,
        unit: str,
        *,
        model: str | None = None,
        weapons: Sequence[str] = (),
        equipment: Sequence[str] = (),
        remove: Sequence[str] = (),
        shield: int | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Refits a unit, or stocks an army's stash."""
        return self.do(actions.Equip(unit, model, weapons, equipment, remove, shield), **options)

    def rename(
        self,
        name: str,
        new_name: str,
        *,
        kind: Literal["unit", "army", "player", "battle", "model", "campaign"] = "unit",
        unit: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Gives something a new name. Its history follows it."""
        return self.do(actions.Rename(name, new_name, kind, unit), **options)

    def hand_over(self, army: str, player: str, **options: Unpack[Options]) -> Receipt:
        """Gives an army to another player."""
        return self.do(actions.HandOver(army, player), **options)

    def retire(
        self, unit: str, *, kind: Literal["unit", "army", "player"] = "unit", **options: Unpack[Options]
    ) -> Receipt:
        """Ends a unit's career, or lets a lone survivor go. With a `kind`, an army or a player leaves the club."""
        return self.do(actions.Retire(unit, kind), **options)

    def battle(
        self,
        source: ReportSource,
        *,
        force: bool = False,
        day_first: bool | None = None,
        match: Mapping[str, str] | None = None,
        progress: Progress | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Records a battle report, or a spreadsheet of them, as one entry."""
        return self.do(actions.Battle(source, force, day_first, match), progress=progress, **options)

    def spend(
        self,
        unit: str,
        what: str,
        *,
        points: int | None = None,
        kind: Literal["equipment", "hsa"] | None = None,
        shield: int | None = None,
        amount: int | None = None,
        picks: Sequence[str] = (),
        dice: Sequence[int] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Takes one of the rules' offers, for a unit or an army, or buys +1 of a stat, or an item."""
        return self.do(actions.Spend(unit, what, points, kind, shield, amount, picks, dice), **options)

    def choose(self, unit: str, *picks: str, kind: Literal["hsa"] | None = None, **options: Unpack[Options]) -> Receipt:
        """Makes the open choices of a unit or an army."""
        return self.do(actions.Choose(unit, picks, kind), **options)

    def promote(
        self,
        troop: str,
        *,
        name: str | None = None,
        weapons: Sequence[str] = (),
        model: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Makes a troop's lone survivor an individual, or a model that a roll has singled out."""
        return self.do(actions.Promote(troop, name, weapons, model), **options)

    def ruling(
        self,
        unit: str,
        figure: str,
        change: int,
        reason: str,
        *,
        model: str | None = None,
        battle: str | int | None = None,
        also: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Moves a unit's exp, its cost or a stat by `change`, for a reason that `why` shows."""
        return self.do(actions.Ruling(unit, figure, change, reason, model, battle, also), **options)

    def note(
        self,
        text: str,
        *,
        unit: str | None = None,
        battle: str | int | None = None,
        ref: Ref | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Adds a note to a unit, a battle, an entry, or the campaign."""
        return self.do(actions.Note(text, unit, battle, ref), **options)

    def open_battle(self, source: ReportSource, *, force: bool = False, **options: Unpack[Options]) -> Receipt:
        """Opens a live battle, from a report that has lists and nothing else."""
        return self.do(actions.OpenBattle(source, force), **options)

    def wound(
        self,
        attacker: str | None,
        target: str | None = None,
        *,
        count: int = 1,
        model: str | None = None,
        number: int | None = None,
        ignored: bool = False,
        **options: Unpack[Options],
    ) -> Receipt:
        """Logs wounds in a live battle."""
        return self.do(actions.Wound(attacker, target, count, model, number, ignored), **options)

    def lose(
        self,
        unit: str,
        *,
        model: str | None = None,
        count: int = 1,
        number: int | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Takes models off the table in a live battle, with no wound credited to anyone."""
        return self.do(actions.Lose(unit, model, count, number), **options)

    def tally(self, holder: str, tally: str, count: int = 1, **options: Unpack[Options]) -> Receipt:
        """Adds to a tally of a unit, an army or a guest in a live battle."""
        return self.do(actions.Tally(holder, tally, count), **options)

    def pick_up(self, unit: str, weapon: str, **options: Unpack[Options]) -> Receipt:
        """Logs that a troop has picked up a dead model's heavy weapon, for this battle."""
        return self.do(actions.PickUp(unit, weapon), **options)

    def attack(
        self,
        attack: "Attack | FileSource | Mapping[str, Any]",
        target: str,
        *,
        attacker: str | None = None,
        rolls: Sequence[int] = (),
        seed: int | None = None,
        choices: Sequence[str] = (),
        fast: bool = False,
        **options: Unpack[Options],
    ) -> Receipt:
        """Resolves a 40k attack in a live battle, as `table.resolve` does, and records its dice and every wound."""
        return self.do(actions.Attack(attack, target, attacker, rolls, seed, choices, fast), **options)

    def close_battle(
        self, battle: str | int | None = None, *, winners: Sequence[str] = (), **options: Unpack[Options]
    ) -> Receipt:
        """Ends a live battle, records its losses and awards its Exp."""
        return self.do(actions.CloseBattle(battle, winners), **options)

    def import_catalogue(
        self, source: CatalogueSource, *, progress: Progress | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Adds or updates profiles and items."""
        return self.do(actions.ImportCatalogue(source), progress=progress, **options)

    def set_rules(
        self, settings: Mapping[str, Any], *, from_start: bool = False, **options: Unpack[Options]
    ) -> Receipt:
        """Changes values such as {"exp.victory": 2}: from now, from the start of a `date`, or `from_start`."""
        return self.do(actions.SetRules(settings, from_start), **options)

    def adopt_rules(self, source: RulesSource, *, from_start: bool = False, **options: Unpack[Options]) -> Receipt:
        """Changes to a preset or a rules file."""
        return self.do(actions.AdoptRules(source, from_start), **options)

    def undo(self, ref: Ref | None = None, *, cascade: bool = False, **options: Unpack[Options]) -> Receipt:
        """Undoes an entry, or the latest that counts."""
        return self.do(actions.Undo(ref, cascade), **options)

    def redo(self, ref: Ref | None = None, *, force: bool = False, **options: Unpack[Options]) -> Receipt:
        """Takes back the latest undo, or brings back the entry `ref`."""
        return self.do(actions.Redo(ref, force), **options)

    def amend(
        self,
        ref: Ref,
        source: ArmySource | ReportSource,
        *,
        add: bool = False,
        day_first: bool | None = None,
        match: Mapping[str, str] | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Replaces a battle or an enlistment. Any entry is also amended by repeating its action with `amends=ref`."""
        return self.do(actions.Amend(ref, source, add, day_first, match), **options)

    def accept(
        self, ref: Ref, reason: str, *, distinct: bool = False, battle: str | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Lets an entry's conflicts stand, or a doubt or a dispute about its report."""
        return self.do(actions.Accept(ref, reason, distinct, battle), **options)

    def accept_loss(self, reason: str, **options: Unpack[Options]) -> Receipt:
        """Goes on without the entries that `warnings` says have gone."""
        return self.do(actions.AcceptLoss(reason), **options)

    def roll(
        self,
        holder: str,
        table: str,
        *dice: int,
        picks: Sequence[str] = (),
        auto: bool = False,
        battle: str | int | None = None,
        model: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Records a unit's or an army's roll on a table. Each of the `dice` is one table's result."""
        given: Any = dice[0] if len(dice) == 1 and isinstance(dice[0], list | tuple) else dice
        return self.do(actions.Roll(holder, table, given, picks, auto, battle, model), **options)

    def gain(
        self,
        holder: str,
        counter: str,
        amount: int,
        reason: str = "",
        *,
        battle: str | int | None = None,
        also: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Adds to a counter of a unit or an army, or to a unit's exp."""
        return self.do(actions.Gain(holder, counter, amount, reason, battle, also), **options)

    def pay(
        self,
        holder: str,
        counter: str,
        amount: int,
        reason: str = "",
        *,
        battle: str | int | None = None,
        also: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Takes from a counter, which must have that much."""
        return self.do(actions.Pay(holder, counter, amount, reason, battle, also), **options)

    def grant(
        self,
        holder: str,
        trait: str,
        *,
        dice: Sequence[int] = (),
        picks: Sequence[str] = (),
        reason: str = "",
        battle: str | int | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Gives a unit or an army a trait."""
        return self.do(actions.Grant(holder, trait, dice, picks, reason, battle), **options)

    def revoke(
        self, holder: str, trait: str, *, reason: str = "", battle: str | int | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Takes a trait away."""
        return self.do(actions.Revoke(holder, trait, reason, battle), **options)

    def hire(
        self,
        unit: str,
        count: int = 1,
        *,
        model: str | None = None,
        points: int | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Adds models to a troop."""
        return self.do(actions.Hire(unit, count, model, points), **options)

    def sell(
        self, holder: str, item: str, price: int | None = None, *, model: str | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Sells an item of a unit's, or of an army's stash."""
        return self.do(actions.Sell(holder, item, price, model), **options)

    def move(
        self,
        holder: str,
        to: str,
        *,
        item: str | None = None,
        model: str | None = None,
        to_model: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Moves a unit to another army, or an `item` between units and armies' stashes."""
        return self.do(actions.Move(holder, to, item, model, to_model), **options)

    def begin_season(self, name: str, **options: Unpack[Options]) -> Receipt:
        """The battles that follow count in its table."""
        return self.do(actions.BeginSeason(name), **options)

    def end_season(self, **options: Unpack[Options]) -> Receipt:
        """Ends the season that is open, which gives it its champions."""
        return self.do(actions.EndSeason(), **options)

    def pair_round(
        self,
        system: PairingSystem | None = None,
        *,
        pairs: Sequence[Sequence[str]] = (),
        out: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Receipt:
        """Draws the next round, which is then the last of `state().rounds`."""
        return self.do(actions.PairRound(system, pairs, out), **options)

    def award(
        self,
        army: str,
        points: int,
        reason: str,
        *,
        battle: str | int | None = None,
        season: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Gives an army league points, or takes them away."""
        return self.do(actions.Award(army, points, reason, battle, season), **options)

    def reinstate(self, name: str, *, kind: Literal["army", "player"] = "army", **options: Unpack[Options]) -> Receipt:
        """Brings back an army or a player that has retired."""
        return self.do(actions.Reinstate(name, kind), **options)

    def save_list(
        self, army: str, name: str, units: Sequence[str] = (), *, points: int | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Keeps a list of these units, or of all that are fit, under a name."""
        return self.do(actions.SaveList(army, name, units, points), **options)

    def drop_list(self, army: str, name: str, **options: Unpack[Options]) -> Receipt:
        """Forgets a saved list."""
        return self.do(actions.DropList(army, name), **options)

    def confirm(self, battle: str | int, **options: Unpack[Options]) -> Receipt:
        """Agrees with the report of a battle."""
        return self.do(actions.Confirm(battle), **options)

    def dispute(self, battle: str | int, reason: str, **options: Unpack[Options]) -> Receipt:
        """Puts a report on the to-do list, until it is amended, undone, confirmed or accepted."""
        return self.do(actions.Dispute(battle, reason), **options)

    def agree(self, ref: Ref, **options: Unpack[Options]) -> Receipt:
        """Records what a request asks for, as things now stand."""
        return self.do(actions.Agree(ref), **options)

    def decline(self, ref: Ref, reason: str = "", **options: Unpack[Options]) -> Receipt:
        """Turns a request down."""
        return self.do(actions.Decline(ref, reason), **options)
