"""Everything that can be done to a campaign.

The code that records is imported only when it is first needed, so that a program that only reads starts quickly.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from warledger import actions
from warledger._campaign import previews
from warledger._campaign.league import League
from warledger._campaign.mechanisms import Mechanisms
from warledger._campaign.options import Options
from warledger._campaign.reading import Reading, current
from warledger._file import store
from warledger._file.folders import PathLike
from warledger._file.lines import Record
from warledger._values.errors import InputError
from warledger._values.history import Receipt, Ref
from warledger._values.previews import Preview
from warledger._values.questions import Question
from warledger._values.sheets import Fix
from warledger._values.sources import ArmySource, CatalogueSource, FileSource, Progress, ReportSource, RulesSource
from warledger._values.state import State
from warledger.actions import AnyAction

if TYPE_CHECKING:
    from warledger._engine.context import Context
    from warledger_rules.attack import Attack


class Campaign(Reading, Mechanisms, League):
    """An open ledger. Get one from `warledger.open` or `warledger.create`.

    `do` records actions. Each method that follows it is `do` with one action, which `warledger.actions` describes.
    """

    def __init__(self, store: store.Store, by: str, *, follow: bool = True) -> None:
        super().__init__(store, follow=follow)
        self._by = by

    @property
    def by(self) -> str:
        """Who its entries are recorded by, unless an action says otherwise."""
        return self._by

    def _write(self, job: Callable[[], Receipt], options: Options) -> Receipt:
        """Runs a job on the file as it is now: under the lock, unless it is only a preview."""
        if strange := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(strange)!r}")

        def caught_up() -> Receipt:
            self._ledger.catch_up(thorough=True)
            return job()

        return self._run(caught_up if options.get("dry_run") else lambda: self._ledger.store.locked(caught_up))

    def do(self, *actions: AnyAction, progress: Progress | None = None, **options: Unpack[Options]) -> Receipt:
        """Appends one entry and returns its Receipt, or raises a LedgerError and writes nothing.

        Several actions are a batch: each sees what the earlier ones did, and one undo takes them all back.
        `progress` is called with how many of a file's rows are done, and how many there are.
        """
        return self._record(actions, options, progress, None)

    def preview(self, *actions: AnyAction, **options: Unpack[Options]) -> Preview:
        """As `do` with `dry_run`, and with the whole campaign as it would then stand."""
        seen: list[tuple[State, Sequence[Context]]] = []
        options["dry_run"] = True
        with self._guard:
            before = self.state()
            receipt = self._record(actions, options, None, lambda said: seen.append((self._now.state_today(), said)))
        return previews.preview(receipt, before, *(seen[0] if seen else (before, ())))

    def _record(
        self,
        asked: Sequence[AnyAction],
        options: Options,
        progress: Progress | None,
        on_trial: "Callable[[Sequence[Context]], object] | None",
    ) -> Receipt:
        from warledger._campaign.recording import record

        options["by"] = options.get("by") or self._by
        return self._write(lambda: record(self._ledger, asked, options, progress, on_trial), options)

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
        **options: Unpack[Options],
    ) -> Receipt:
        """Buys +1 of a stat, or an item."""
        return self.do(actions.Spend(unit, what, points, kind, shield), **options)

    def choose(self, unit: str, *picks: str, kind: Literal["hsa"] | None = None, **options: Unpack[Options]) -> Receipt:
        """Makes rank choices: a stat, a Special Power or an HSA."""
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

    @current
    def line_up(self, attack: "Attack | FileSource | Mapping[str, Any]", target: str) -> "Attack":
        """A 40k attack fitted to a unit in a live battle: its living models, with their saves and Wounds left."""
        from warledger._features.live.attacks import line_up

        return line_up(self._now, attack, target)

    def merge(self, other: "PathLike | Campaign", **options: Unpack[Options]) -> Receipt:
        """Appends the entries that another copy of this campaign has and this one lacks. The other is left alone.

        Where both copies may have recorded one fact, it raises Unanswered unless `answers` says which it is. A merge can
        always be repeated safely, so a `key` changes nothing.
        """
        if idle := [key for key in ("note", "waive", "date", "before", "after", "amends") if options.get(key)]:
            raise InputError(f"a merge is not an entry, so it takes no {idle[0]}")
        return self._record_answers(options, other)

    def _record_answers(self, options: Options, *to_merge: "PathLike | Campaign") -> Receipt:
        """With the entries of the one copy that is being merged, if there is one."""
        from warledger._campaign import copies

        options["by"] = options.get("by") or self._by
        if not to_merge:
            return self._write(lambda: copies.settle(self._ledger, options), options)
        (other,) = to_merge
        theirs = copies.Copy(other._records()) if isinstance(other, Campaign) else copies.read_copy(other)
        return self._write(lambda: copies.merge(self._ledger, theirs, options), options)

    @current
    def questions(self, ref: Ref | None = None) -> tuple[Question, ...]:
        """The lookalikes on the to-do list, or those of one entry's conflict, as questions. It gives 50 at most."""
        from warledger._campaign import copies

        return copies.open_questions(self._now, None if ref is None else self._now.record(ref).id)

    def settle(self, **options: Unpack[Options]) -> Receipt:
        """Records the `answers` to any of `questions`, as an entry each."""
        return self._record_answers(options)

    def copy(self, path: PathLike | None = None) -> Self:
        """The same campaign in a new file, or in memory. The two can be merged later."""
        return type(self)(store.holding(self._records(), path), self._by)

    @current
    def _records(self) -> list[Record]:
        return list(self._now.records)
