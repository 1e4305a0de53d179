"""The fold, kept up to date as entries arrive. A fresh Projection of the same entries is its oracle."""

import contextlib
import copy
import gc
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev
from warledger._engine.event_types import Features
from warledger._engine.world import END, NAME_TO_COME, ONLY, SHIFT, Displaced, World
from warledger._file.lines import Record
from warledger._history.battles import battles_in
from warledger._history.conflicts import still_open
from warledger._history.declared import Created, created_by
from warledger._history.extending import extend
from warledger._history.order import Order, first_difference
from warledger._history.parts import correction_in, stated_parts
from warledger._history.placing import order_of
from warledger._history.slots import BATTLE, Key, Slot
from warledger._values.errors import InputError
from warledger._values.history import Conflict, Entry, Ref
from warledger._values.names import name_or_id
from warledger._values.sources import plain_data
from warledger._values.state import State, Unit, find_unit
from warledger_rules import items, settings
from warledger_rules.compiler import game_of
from warledger_rules.game import Game
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Item, listed

# Below this many versions of units, rewinding the fold is always quick enough.
LONG_HISTORY = 200


@contextlib.contextmanager
def gc_paused() -> Iterator[None]:
    """Loading makes many objects and no cycles, so the garbage collector would only slow it down."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if gc.get_count()[0] > 20_000 and not gc.get_freeze_count():
                gc.freeze()  # Freezing and thawing moves them all to the oldest generation without visiting each.
                gc.unfreeze()
            gc.enable()


class Trial(Struct):
    """New entries, folded in. `before` has what each store held where it changed, and `take_back` removes them."""

    before: Displaced
    take_back: Callable[[], None]


class _Created(NamedTuple):
    """What the first so many `entries` of the file create. `latest` is the highest of their ids."""

    by_id: Mapping[str, Created]
    entries: int
    latest: str


NOTHING_READ = _Created({}, 0, "")


class Projection:
    def __init__(self, records: Sequence[Record], features: Features) -> None:
        self.records, self.features = list(records), features
        self._created = NOTHING_READ
        # What queries know of each battle outlasts the fold's moving, and they check it themselves.
        self.doubts: dict[str, Any] = {}
        self.kept: dict[Hashable, Any] = {}
        self.order = self._order_of(records)
        self._forget_answers()

    @cached_property
    def world(self) -> World:
        """It is folded when it is first needed, which `events()` on an unchanged file does not."""
        world = self.world = self._new_world()
        try:
            self._fold_from(0)
        except BaseException:
            del self.world
            raise
        return world

    def _order_of(self, records: Sequence[Record], refs: dict[str, int] | None = None) -> Order:
        with gc_paused():
            return order_of(records, self.features.events, refs)

    def _new_world(self) -> World:
        (rules,) = (event.rules for event in self.records[0].events if isinstance(event, ev.RulesAdopted))
        return World(rules, self.order.slots[0])

    def _fold_from(self, start: int) -> None:
        world, slots, handlers = self.world, self.order.slots, self.features.handlers
        with gc_paused():
            for index in range(start, len(slots)):
                slot = world.slot = slots[index]
                for position, event in enumerate(slot.events, index << SHIFT):
                    world.position = position
                    handlers[type(event)](world, event)
                if world.needs_after_action and slot.events:
                    for hook in self.features.after_action:
                        hook(world, index << SHIFT)
        self._forget_answers()

    def _forget_answers(self) -> None:
        self._state: State | None = None
        self.answers: dict[Hashable, Any] = {}  # For a query to keep what it has worked out, until the fold moves.
        self._state_position = END
        self._conflicts: tuple[Conflict, ...] | None = None

    def add(self, records: Sequence[Record]) -> Trial:
        count, old_order, old_world, old_conflicts = len(self.records), self.order, self.world, self._conflicts
        self.records += records
        old_created, old_latest = self._created, self.order.latest
        extension = extend(self.order, records[0]) if len(records) == 1 else None
        if extension:
            start = extension.first_changed
        else:
            self.order = self._order_of(self.records)
            start = first_difference(old_order.slots, self.order.slots)
        # Refolding most of a long history costs more than starting again, and keeping the old fold makes
        # taking it back free.
        versions = old_world.units.times
        afresh = len(versions) > LONG_HISTORY and bisect_left(versions, start << SHIFT) < len(versions) // 2
        append_only = (
            bool(extension) and start == len(self.order.slots) - 1 and self.order.slots[start].id == records[0].id
        )
        before = self._refold_all() if afresh else self._refold(start, append_only=append_only)

        def take_back() -> None:
            del self.records[count:]
            if self._created.entries > count:
                has_their_names = any(self._created_in(record) for record in records)
                self._created = old_created if has_their_names else _Created(self._created.by_id, count, old_latest)
            self.order, self.world = old_order, old_world
            if extension:
                extension.take_back()
            if afresh:
                self._forget_answers()
            else:
                self._refold(start)
            self._conflicts = old_conflicts

        return Trial(before, take_back)

    def first(self, count: int) -> "Projection":
        """The projection of the first so many `entries`."""
        return self._part(self.records[:count], self._order_of(self.records[:count]))

    def only(self, known: Sequence[Record]) -> "Projection":
        """The projection of some of the entries, which keep their refs. Nothing can be added to it."""
        refs = {record.id: self.order.refs[record.id] for record in known}
        return self._part(self.records[: max(refs.values())], self._order_of(known, refs))

    def _part(self, records: list[Record], order: Order) -> "Projection":
        """It shares as much of this fold as it agrees with."""
        world, part = self.world, copy.copy(self)
        part.records, part.order = records, order
        part._created, part.doubts, part.kept = NOTHING_READ, {}, {}
        start = first_difference(self.order.slots, order.slots)
        with gc_paused():
            part.world = world.before(start << SHIFT)
        part._refold(start)
        return part

    def _refold(self, start: int, *, append_only: bool = False) -> Displaced:
        """It is `append_only` if the slot at `start` is new and the last, so that there is nothing to rewind."""
        slots, world = self.order.slots, self.world
        is_in_battle = start < len(slots) and slots[start].key.is_in_battle
        in_play = world.in_play if append_only and world.in_play and world.in_play.id == slots[start].battle else None
        # A battle's tallies cannot be rewound, so otherwise a live battle is folded again from its opening.
        if is_in_battle and in_play is None:
            start = self.order.first_index(Key(slots[start].key.anchor, BATTLE))
        position = start << SHIFT
        displaced = world.rewind(position)
        world.in_play = in_play
        lengths = {store: len(store.log) for store in world.stores.values()}
        self._fold_from(start)
        for store in world.stores.values():
            for key in store.log[lengths.get(store, 0) :]:
                if key not in displaced[store]:
                    displaced[store][key] = store.before(key, position)
        return displaced

    def _refold_all(self) -> Displaced:
        old, self.world = self.world, self._new_world()
        self._fold_from(0)
        displaced: Displaced = defaultdict(dict)
        for key in {*old.stores, *self.world.stores}:
            store = self.world.stores[key]
            displaced[store] = dict.fromkeys(store.now) | old.stores[key].now
        return displaced

    def slot_at(self, position: int) -> Slot:
        return self.order.slots[position >> SHIFT]

    def corrections(self) -> list[Record]:
        """The entries that change what others did, in the order of the file. A rule change from the start is one."""

        def is_one(record: Record) -> bool:
            firsts = (part[0] for part in stated_parts(record))
            return bool(correction_in(record)) or any(
                type(first) is ev.RulesChanged and first.from_start for first in firsts
            )

        if "corrections" not in self.answers:
            self.answers["corrections"] = [one for one in self.records if one.id in self.order.records and is_one(one)]
        return list(self.answers["corrections"])

    def record(self, ref: Ref | Entry) -> Record:
        """An entry, by its ref or by its id."""
        ref = plain_data(ref) if type(ref) not in (int, str) else ref
        if isinstance(ref, str):
            if ref not in self.order.records:
                raise InputError(f'no entry has the id "{ref[:40]}". A ref is given as a number')
            return self.order.records[ref]
        if type(ref) is not int:
            raise InputError(f"a ref is an entry's number, not a {type(ref).__name__}")
        if not 1 <= ref <= len(self.records):
            raise InputError(f"there is no entry #{ref}. The refs run from #1 to #{len(self.records)}")
        if self.records[ref - 1].id not in self.order.records:
            raise InputError(f"#{ref} had not been recorded by then")
        return self.records[ref - 1]

    def stating_entry(self, ref: Ref) -> Record:
        """The entry that `ref` is or, if that is an amendment, the one that it amends."""
        record = self.record(ref)
        first = record.events[0]
        return self.order.records.get(first.entry, record) if isinstance(first, ev.EntryAmended) else record

    def ref(self, ref: Ref) -> int:
        return self.order.refs[self.record(ref).id]

    def refs_in_words(self, *entries: str) -> str:
        return listed((f"#{self.order.refs.get(entry, '?')}" for entry in entries), "and")

    def name(self, thing: str | None, otherwise: str = "") -> str:
        """What a player, army, unit, model, battle or season is called now. If undone, `otherwise` or its first name."""
        world, thing = self.world, self.order.duplicates.aliases.get(thing or "", thing or "")
        for store in (world.units, world.armies, world.battles, world.players, world.seasons):
            if found := store.now.get(thing):
                return str(found.name)
        return otherwise or self._model_name(thing) or self.first_name(thing)

    def first_name(self, thing: str) -> str:
        """The name that something was enlisted, raised or begun with."""
        created = self._everything_created().get(thing)
        return created.name if created else "something unknown"

    def label(self, unit: str) -> str:
        """The shortest text that finds a unit now, given its id."""
        found = self.world.units.now.get(unit)
        if found is None or len(self.world.units_called(found.name, END)) == 1:
            return self.name(unit)
        return self.state().label(found)

    def _model_name(self, model: str) -> str | None:
        created = self._everything_created().get(model)
        if created is None:  # A newer list may have brought it.
            units = [version.value for past in self.world.units.past.values() for version in reversed(past)]
        else:
            units = [unit for unit in [self.world.units.now.get(created.owner)] if unit]
        return next((other.name for unit in units for other in unit.models if other.id == model), None)

    def _everything_created(self) -> Mapping[str, Created]:
        """By any entry, undone or not, as the latest to be recorded has it. They are read only when it is asked for."""
        known = self._created
        if unread := self.records[known.entries :]:
            if min(record.id for record in unread) < known.latest:  # A merge has brought older entries.
                known, unread = NOTHING_READ, self.records
            unread = sorted(unread, key=attrgetter("id"))
            new = {thing.id: thing for record in unread for thing in self._created_in(record)}
            # The old mapping is left as it is, for a trial to go back to.
            self._created = _Created({**known.by_id, **new} if new else known.by_id, len(self.records), unread[-1].id)
        return self._created.by_id

    def _created_in(self, record: Record) -> list[Created]:
        parts = stated_parts(record) if record.id in self.order.records else ()
        openings = ([battle.begun for battle in battles_in(part)] or part for part in parts)
        return [thing for events in openings for thing in created_by(events, self.features.events)]

    def conflicts(self, position: int = END) -> tuple[Conflict, ...]:
        if position == END and self._conflicts is not None:
            return self._conflicts
        order = self.order
        found = [noted.conflict for noted in self.world.conflicts if noted.position < position]
        at_the_end = [conflict for hook in self.features.at_the_end for conflict in hook(self.world, order.slots)]
        of_entries = (*at_the_end, *order.between_copies, *order.corrections.conflicts)
        is_now = position >= self.today()
        found += [conflict for conflict in of_entries if is_now or self.has_come(conflict.entry, position)]
        conflicts = tuple(map(self._named, still_open(found, order.corrections.accepted)))
        if position == END:
            self._conflicts = conflicts
        return conflicts

    def has_come(self, entry: str, position: int) -> bool:
        """Whether the order of play has reached an entry by that position."""
        return position >= self.today() or self.order.through_entry(self.order.records[entry]) << SHIFT <= position

    def _named(self, conflict: Conflict) -> Conflict:
        if conflict.kind in ("twin", "repeat") and conflict.text.startswith("#"):  # So far it has only their refs.
            event = self.features.main_event(stated_parts(self.order.current_version(conflict.entry))[0])
            words = self.features.events[type(event)].describe(self, event)
            is_a_batch = self.order.records[conflict.entry].parts
            conflict = conflict if is_a_batch else replace(conflict, text=f"{words}: {conflict.text}")
        if conflict.unit is not None or conflict.unit_id is None:
            return conflict
        name = self.name(conflict.unit_id)
        return replace(conflict, unit=name, text=conflict.text.replace(NAME_TO_COME, name, 1))

    def today(self) -> int:
        """The end of the history, less any rule changes whose day has not come."""
        if not self.order.waiting:
            return END
        stop = self.order.count_without_trailing(self.order.future_rule_changes(_clock.now()))
        return END if stop == len(self.order.slots) else stop << SHIFT

    def rules(self, position: int) -> RuleSet:
        return self.world.rule_sets.before(ONLY, position) or self.world.first_rules

    def game(self, position: int) -> Game:
        return game_of(self.rules(position))

    def rules_without(self, changes: Sequence[Slot], position: int = END) -> RuleSet:
        """The rules at a position, as they would be without some changes that other entries may already follow."""
        start = min(map(self.order.index, changes), default=len(self.order.slots))
        rules = self.rules(start << SHIFT)
        for slot in self.order.slots[start : position >> SHIFT]:
            if slot not in changes and slot.events and isinstance(change := slot.events[0], ev.RulesChanged):
                with contextlib.suppress(ValueError):  # It builds on one of those changes.
                    rules = settings.changed(rules, change.changes)
        return rules

    def latest_catalogue(self, game: Game) -> tuple[Item, ...]:
        return items.catalogue(game, self.world.items.now.values())

    def unit(self, wanted: str | Unit, position: int = END) -> Unit:
        name = name_or_id(wanted)
        found = self.world.units_called(name, position)
        return found[0] if len(found) == 1 else find_unit(self.world.units.all_before(position), name)

    def state_today(self) -> State:
        """An entry from a laptop whose day is ahead may follow a change that is still to come, but brings it no sooner."""
        state = self.state(self.today())
        if (
            self.order.waiting
            and (rules := self.rules_without(self.order.future_rule_changes(_clock.now()))) != state.rules
        ):
            return replace(state, rules=rules, catalogue=self.latest_catalogue(game_of(rules)))
        return state

    def state(self, position: int = END) -> State:
        is_now = position >= self.today()
        if self._state is not None and self._state_position == position and is_now:
            return self._state
        world, rules = self.world, self.rules(position)
        state = State(
            name=world.titles.before(ONLY, position) or "",
            rules=rules,
            players=world.players.all_before(position),
            armies=world.armies.all_before(position),
            units=world.units.all_before(position),
            battles=world.battles.all_before(position),
            catalogue=items.catalogue(game_of(rules), world.items.all_before(position)),
            conflicts=self.conflicts(position),
            notes=world.notes.all_before(position),
            seasons=world.seasons.all_before(position),
            rounds=world.rounds.all_before(position),
            awards=world.awards.all_before(position),
            lists=tuple(saved for saved in world.lists.all_before(position) if saved.unit_ids),
        )
        if is_now:
            self._state, self._state_position = state, position
        return state
