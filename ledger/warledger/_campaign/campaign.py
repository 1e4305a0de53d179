"""Everything that can be done to a campaign.

The deciding code is imported by the methods that use it, so that a program that only reads starts quickly.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

from warledger import events as ev
from warledger._campaign import losses
from warledger._campaign.options import Options
from warledger._campaign.reading import Reading, current
from warledger._file.folders import PathLike
from warledger._file.lines import Record
from warledger._file.store import Store
from warledger._values.errors import InputError
from warledger._values.history import Receipt

if TYPE_CHECKING:
    from warledger._engine.deciding import Context
    from warledger._input.armies import ArmySource
    from warledger._input.catalogues import CatalogueSource
    from warledger._input.collector import Progress
    from warledger._input.reports import ReportSource
    from warledger._input.rulesets import RulesSource
    from warledger_rules.attack import Attack


def _several(names: Sequence[str]) -> Sequence[str]:
    """One name where a list was expected is that name, not its letters."""
    return [names] if isinstance(names, str) else names


class Campaign(Reading):
    """An open ledger. Get one from `warledger.open` or `warledger.create`.

    Each action appends one entry and returns a Receipt, or raises a LedgerError and writes nothing. Each takes the
    keywords in `Options`. A `source` is a file's path, a sheet, or a dict with the keys of the TOML file.
    """

    def __init__(self, store: Store, by: str, *, follow: bool = True) -> None:
        super().__init__(store, follow=follow)
        self._by = by

    def _write(self, job: Callable[[], Receipt], options: Options) -> Receipt:
        """Runs a job on the file as it is now: under the lock, unless it is only a preview."""
        if strange := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(strange)!r}")

        def caught_up() -> Receipt:
            self._ledger.catch_up(thorough=True)
            return job()

        return self._run(caught_up if options.get("dry_run") else lambda: self._ledger.store.locked(caught_up))

    def _record(self, decide: Callable[["Context"], Sequence[ev.Event]], options: Options) -> Receipt:
        from warledger._campaign.recording import record

        return self._write(lambda: record(self._ledger, decide, options, self._by), options)

    def enlist(
        self,
        source: "ArmySource",
        *,
        army: str | None = None,
        player: str | None = None,
        faction: str | None = None,
        match: Mapping[str, str] | None = None,
        progress: "Progress | None" = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Raises an army, or adds units to one, from TOML, a spreadsheet or a BattleScribe roster.

        `army`, `player` and `faction` override the source's. When amending, `match` maps old names to new ones.
        """
        from msgspec.structs import replace

        from warledger._decide.enlisting import enlist
        from warledger._input import scalars
        from warledger._input.armies import read_armies

        def decide(context: "Context") -> Sequence[ev.Event]:
            context.progress, context.matches = progress, dict(match or {})
            given = {"name": army, "player": player, "faction": faction}
            overrides = {key: scalars.text(value) for key, value in given.items() if value}
            sheets = read_armies(source, context.rules, context)
            if army and len(sheets) > 1:
                raise InputError(f"the file holds {len(sheets)} armies, so they cannot all be called {army}")
            return enlist(context, [replace(sheet, **overrides) for sheet in sheets])

        return self._record(decide, options)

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
        """Refits a unit before its first battle. Each item is a catalogue name, or "Name=points".

        What is removed gives back the points that were paid for it, which are asked for if the ledger cannot tell.
        """
        from warledger._decide.refits import equip

        lists = _several(weapons), _several(equipment), _several(remove)
        return self._record(lambda context: equip(context, unit, model, *lists, shield), options)

    def rename(
        self,
        name: str,
        new_name: str,
        *,
        kind: Literal["unit", "army", "player", "battle", "model", "campaign"] = "unit",
        unit: str | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Its history follows it. A kind of model is named with its `unit`."""
        from warledger._decide.upkeep import rename

        return self._record(lambda context: rename(context, kind, name, new_name, unit), options)

    def hand_over(self, army: str, player: str, **options: Unpack[Options]) -> Receipt:
        """Gives an army to another player. Its past battles stay with whoever played them."""
        from warledger._decide.upkeep import hand_over

        return self._record(lambda context: hand_over(context, army, player), options)

    def retire(self, unit: str, **options: Unpack[Options]) -> Receipt:
        """Ends a unit's career, or lets a lone survivor go."""
        return self._record(lambda context: [ev.UnitRetired(context.unit(unit).id)], options)

    def battle(
        self,
        source: "ReportSource",
        *,
        force: bool = False,
        day_first: bool | None = None,
        match: Mapping[str, str] | None = None,
        progress: "Progress | None" = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Records a battle report, or a spreadsheet of them, as one entry. `force` allows a likely duplicate."""
        from warledger._decide.reporting import battles
        from warledger._input.reports import read_reports

        def decide(context: "Context") -> Sequence[ev.Event]:
            context.day_first, context.progress, context.matches = day_first, progress, dict(match or {})
            return battles(context, read_reports(source, context), force=force)

        return self._record(decide, options)

    def spend(
        self,
        unit: str,
        what: str,
        *,
        points: int | None = None,
        kind: Literal["equipment", "hsa"] | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Buys +1 of a stat, or an item. One that is not in the catalogue needs its `points` and `kind`."""
        from warledger._decide.advancing import spend

        return self._record(lambda context: spend(context, unit, what, points, kind), options)

    def choose(self, unit: str, *picks: str, kind: Literal["hsa"] | None = None, **options: Unpack[Options]) -> Receipt:
        """Makes rank choices: a stat, a Special Power or an HSA. With `kind="hsa"` the HSA need not be catalogued."""
        from warledger._decide.advancing import choose

        return self._record(lambda context: choose(context, unit, picks, any_hsa=kind == "hsa"), options)

    def promote(
        self, troop: str, *, name: str | None = None, weapons: Sequence[str] = (), **options: Unpack[Options]
    ) -> Receipt:
        """Makes a troop's lone survivor an individual. Each weapon is a catalogue name, or "Name=points"."""
        from warledger._decide.advancing import promote

        return self._record(lambda context: promote(context, troop, name, _several(weapons)), options)

    def ruling(
        self, unit: str, figure: str, change: int, reason: str, *, model: str | None = None, **options: Unpack[Options]
    ) -> Receipt:
        """Moves a unit's exp, its cost or a stat by `change`, for a reason that `why` shows."""
        from warledger._decide.advancing import ruling

        return self._record(lambda context: ruling(context, unit, figure, change, reason, model), options)

    def note(
        self,
        text: str,
        *,
        unit: str | None = None,
        battle: str | int | None = None,
        ref: int | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Adds a note to a unit, a battle, an entry, or the campaign."""
        from warledger._decide.upkeep import note

        return self._record(lambda context: note(context, text, unit, battle, ref), options)

    def open_battle(self, source: "ReportSource", *, force: bool = False, **options: Unpack[Options]) -> Receipt:
        """Opens a live battle, from a report that has lists and nothing else. Its units' stats are fixed from now."""
        from warledger._decide.reporting import battles
        from warledger._input.reports import read_reports

        return self._record(
            lambda context: battles(context, read_reports(source, context), force=force, live=True), options
        )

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
        """Logs wounds in a live battle. They fall on the most wounded of that kind of `model`, or on one by `number`."""
        from warledger._decide.live import wound

        return self._record(lambda context: wound(context, attacker, target, count, model, number, ignored), options)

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
        from warledger._decide.live import lose

        return self._record(lambda context: lose(context, unit, model, count, number), options)

    def pick_up(self, unit: str, weapon: str, **options: Unpack[Options]) -> Receipt:
        """Logs that a troop has picked up a dead model's heavy weapon, for this battle."""
        from warledger._decide.live import pick_up

        return self._record(lambda context: pick_up(context, unit, weapon), options)

    @current
    def line_up(self, attack: "Attack | PathLike | Mapping[str, Any]", target: str) -> "Attack":
        """A 40k attack fitted to a unit in a live battle: its living models, with their saves and Wounds left."""
        from warledger._decide.attacks import line_up

        return line_up(self._now, attack, target)

    def attack(
        self,
        attack: "Attack | PathLike | Mapping[str, Any]",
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
        from warledger._decide.attacks import resolved

        return self._record(
            lambda context: resolved(context, attack, target, attacker, rolls, seed, choices, fast), options
        )

    def close_battle(
        self, battle: str | int | None = None, *, winners: Sequence[str] = (), **options: Unpack[Options]
    ) -> Receipt:
        """Ends a live battle, records its losses and awards its Exp. With no winners it is a draw."""
        from warledger._decide.live import close

        return self._record(lambda context: close(context, battle, _several(winners)), options)

    def import_catalogue(
        self, source: "CatalogueSource", *, progress: "Progress | None" = None, **options: Unpack[Options]
    ) -> Receipt:
        """Adds or updates profiles and items. No existing unit or past purchase changes."""
        from warledger._decide.reference import catalogue
        from warledger._input.catalogues import read_catalogue

        def decide(context: "Context") -> Sequence[ev.Event]:
            context.progress = progress
            return catalogue(context, read_catalogue(source, context.rules, context))

        return self._record(decide, options)

    def set_rules(
        self, settings: Mapping[str, Any], *, from_start: bool = False, **options: Unpack[Options]
    ) -> Receipt:
        """Changes values such as {"exp.victory": 2}: from now, from the start of a `date`, or `from_start`."""
        from warledger._decide.reference import set_rules

        return self._record(lambda context: set_rules(context, settings, from_start=from_start), options)

    def adopt_rules(self, source: "RulesSource", *, from_start: bool = False, **options: Unpack[Options]) -> Receipt:
        """Changes to a preset or a rules file, storing only the keys that differ."""
        from warledger._decide.reference import adopt_rules

        return self._record(lambda context: adopt_rules(context, source, from_start=from_start), options)

    def undo(self, ref: int | str | None = None, *, cascade: bool = False, **options: Unpack[Options]) -> Receipt:
        """Undoes an entry, or the latest that counts. `cascade` also undoes the entries that would be in conflict."""
        from warledger._campaign.recording import with_dependants
        from warledger._decide.correcting import undo

        def decide(context: "Context") -> Sequence[ev.Event]:
            event = undo(context.projection, None if ref is None else context.projection.ref(ref))
            return [
                with_dependants(context.projection, event) if cascade and isinstance(event, ev.EntryUndone) else event
            ]

        return self._record(decide, options)

    def redo(self, ref: int | str | None = None, **options: Unpack[Options]) -> Receipt:
        """Takes back the latest undo, or brings back the entry `ref`."""
        from warledger._decide.correcting import redo
        from warledger._decide.reporting import warn_of_repeats

        def decide(context: "Context") -> Sequence[ev.Event]:
            event = redo(context.projection, None if ref is None else context.projection.ref(ref))
            warn_of_repeats(context, event.entries)
            return [event]

        return self._record(decide, options)

    def amend(
        self,
        ref: int | str,
        source: "ArmySource | ReportSource",
        *,
        add: bool = False,
        day_first: bool | None = None,
        match: Mapping[str, str] | None = None,
        **options: Unpack[Options],
    ) -> Receipt:
        """Replaces a battle or an enlistment. With `add`, the source is the other player's half of a report.

        Any other entry is amended by repeating its action with `amends=ref`.
        """
        from warledger._decide.amending import amended

        def decide(context: "Context") -> Sequence[ev.Event]:
            context.day_first, context.matches = day_first, dict(match or {})
            return amended(context, source, add=add)

        return self._record(decide, {**options, "amends": ref})

    def accept(self, ref: int | str, reason: str, *, distinct: bool = False, **options: Unpack[Options]) -> Receipt:
        """Lets an entry's conflicts stand. They open again if they get worse.

        What two copies both recorded then still counts once. `distinct` says that they differ, so that both count.
        """
        from warledger._decide.correcting import accept_entry

        return self._record(
            lambda context: accept_entry(context.projection, context.projection.ref(ref), reason, distinct=distinct),
            options,
        )

    def accept_loss(self, reason: str, **options: Unpack[Options]) -> Receipt:
        """Goes on without the entries that `warnings` says have gone. They can still be merged back if they turn up."""
        from warledger._decide.advancing import reason as checked

        def decide(_: "Context") -> Sequence[ev.Event]:
            if not (lost := self._ledger.lost()):
                raise InputError("no entry is known to be lost")
            return [ev.ConflictAccepted(entry, losses.RULE, "waived", checked(reason)) for entry in sorted(lost)]

        return self._record(decide, options)

    def merge(self, other: "PathLike | Campaign", **options: Unpack[Options]) -> Receipt:
        """Appends the entries that another copy of this campaign has and this one lacks. The other is left alone."""
        from warledger._campaign import copies

        if idle := [key for key in ("note", "waive", "date", "amends") if options.get(key)]:
            raise InputError(f"a merge is not an entry, so it takes no {idle[0]}")
        theirs = copies.Copy(other._records()) if isinstance(other, Campaign) else copies.read_copy(other)
        return self._write(lambda: copies.merge(self._ledger, theirs, options), options)

    def copy(self, path: PathLike | None = None) -> "Campaign":
        """The same campaign in a new file, or in memory. The two can be merged later."""
        from warledger._campaign.opening import from_records

        return from_records(self._records(), path, self._by)

    @current
    def _records(self) -> list[Record]:
        return list(self._now.records)
