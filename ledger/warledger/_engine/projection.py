"""The fold, kept up to date as entries arrive. A fresh Projection of the same entries is its oracle."""

import contextlib
import copy
import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from warledger import _clock
from warledger import events as ev
from warledger._engine.evolve import fold, item_key
from warledger._engine.namesakes import namesakes
from warledger._engine.ranks import never_reached
from warledger._engine.versions import Versions
from warledger._engine.world import END, SHIFT, World
from warledger._file.lines import Record
from warledger._history.conflicts import still_open
from warledger._history.ids import created
from warledger._history.order import Order, battles_in
from warledger._history.slots import BATTLE, CLOSING, Slot
from warledger._values.errors import InputError
from warledger._values.history import Conflict
from warledger._values.state import State, Unit, find_unit
from warledger_rules import settings
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Item

# Below this many slots, rewinding the fold is always quick enough.
LONG_HISTORY = 200


@contextlib.contextmanager
def no_collection() -> Iterator[None]:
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

    before: dict[Versions[Any], dict[str, Any]]
    take_back: Callable[[], None]


class Projection:
    def __init__(self, records: Sequence[Record]) -> None:
        self.records = list(records)
        self._names: dict[str, tuple[str, str]] = {}
        self._named_up_to = 0
        with no_collection():
            self.order = Order(records)
            self.world = self._new_world()
            fold(self.world, self.order.slots, 0)
        self._forget()

    def _new_world(self) -> World:
        (rules,) = (event.rules for event in self.records[0].events if isinstance(event, ev.RulesAdopted))
        return World(rules, self.order.slots[0])

    def _forget(self) -> None:
        self._state: tuple[int, State] | None = None
        self._conflicts: tuple[Conflict, ...] | None = None
        self._named_up_to = min(self._named_up_to, len(self.records))

    def add(self, records: Sequence[Record]) -> Trial:
        count = len(self.records)
        self.records += records
        quick = self.order.extend(records[0]) if len(records) == 1 else None
        old_order, conflicts = self.order, self._conflicts
        if quick:
            start, take_back_order = quick
        else:
            with no_collection():
                self.order = Order(self.records)
            start = _first_difference(old_order.slots, self.order.slots)
        # Refolding most of a long history costs more than starting again, and keeping the old fold makes
        # taking it back free.
        old_world = self.world
        afresh = start < len(self.order.slots) // 2 and len(self.order.slots) > LONG_HISTORY
        before = self._refold_all() if afresh else self._refold(start)

        def take_back() -> None:
            del self.records[count:]
            self.order = old_order
            if quick:
                take_back_order()
            self.world = old_world
            self._forget() if afresh else self._refold(start)
            self._conflicts = conflicts

        return Trial(before, take_back)

    def first(self, count: int) -> "Projection":
        """The projection of the first `count` entries."""
        with no_collection():
            return self._part(self.records[:count], Order(self.records[:count]))

    def only(self, known: Sequence[Record]) -> "Projection":
        """The projection of some of the entries, which keep their refs. Nothing can be added to it."""
        refs = {record.id: self.order.refs[record.id] for record in known}
        with no_collection():
            return self._part(self.records[: max(refs.values())], Order(known, refs))

    def _part(self, records: list[Record], order: Order) -> "Projection":
        """It shares as much of this fold as it agrees with."""
        part = copy.copy(self)
        part.records, part.order, part._names, part._named_up_to = records, order, {}, 0
        start = _first_difference(self.order.slots, order.slots)
        part.world = self.world.before(start << SHIFT)
        part._refold(start)
        return part

    def _refold(self, start: int) -> dict[Versions[Any], dict[str, Any]]:
        slots, world = self.order.slots, self.world
        # A battle's tallies are not kept between entries, so a live battle is folded again from its opening.
        if start < len(slots) and slots[start].key[1] in (BATTLE, CLOSING):
            anchor = slots[start].key[0]
            while slots[start - 1].key[:2] in ((anchor, BATTLE), (anchor, CLOSING)):
                start -= 1
        position = start << SHIFT
        displaced = world.rewind(position)
        marks = [len(store.log) for store in world.stores()]
        with no_collection():
            fold(world, slots, start)
        self._forget()
        for store, old, mark in zip(world.stores(), displaced, marks, strict=True):
            old.update({key: store.before(key, position) for key in store.log[mark:] if key not in old})
        return dict(zip(world.stores(), displaced, strict=True))

    def _refold_all(self) -> dict[Versions[Any], dict[str, Any]]:
        old, self.world = self.world, self._new_world()
        with no_collection():
            fold(self.world, self.order.slots, 0)
        self._forget()
        return {
            store: {**dict.fromkeys(store.now), **was.now}
            for was, store in zip(old.stores(), self.world.stores(), strict=True)
        }

    def record(self, ref: int | str) -> Record:
        """An entry, by its ref or by its id."""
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

    def ref(self, ref: int | str) -> int:
        return self.order.refs[self.record(ref).id]

    def name(self, thing: str | None) -> str:
        """What a player, army, unit, model or battle is called now, even if its entry is undone."""
        world, thing = self.world, self.order.duplicates.aliases.get(thing or "", thing or "")
        for store in (world.units, world.armies, world.battles, world.players):
            if found := store.now.get(thing):
                return str(found.name)
        return self._model_name(thing) or self.first_name(thing)

    def first_name(self, thing: str) -> str:
        """The name that something was enlisted, raised or begun with."""
        return self._creations().get(thing, ("something unknown", ""))[0]

    def _model_name(self, model: str) -> str | None:
        unit = self.world.units.now.get(self._creations().get(model, ("", ""))[1])
        return next((other.name for other in unit.models if other.id == model), None) if unit else None

    def _creations(self) -> dict[str, tuple[str, str]]:
        """The name and owner of everything that any entry has made, read only as far as is needed."""
        for record in self.records[self._named_up_to :]:
            if record.id not in self.order.records:
                continue
            events = first.events if isinstance(first := record.events[0], ev.EntryAmended) else record.events
            if type(events[0]) is ev.BattleBegun and len(battles_in(events)) == 1:
                events = events[:1]
            self._names.update((thing, (name, owner)) for _, thing, name, owner in created(events))
        self._named_up_to = len(self.records)
        return self._names

    def conflicts(self, position: int = END) -> tuple[Conflict, ...]:
        if position == END and self._conflicts is not None:
            return self._conflicts
        order = self.order
        found = [conflict for when, conflict in self.world.conflicts if when < position]
        at_the_end = *never_reached(self.world), *namesakes(self.world, order.slots)
        is_now = position >= self.today()
        for conflict in (*at_the_end, *order.duplicates.conflicts, *order.repeats, *order.corrections.conflicts):
            if is_now or order.through_entry(order.records[conflict.entry]) << SHIFT <= position:
                found.append(conflict)
        conflicts = tuple(map(self._named, still_open(found, order.corrections.accepted)))
        if position == END:
            self._conflicts = conflicts
        return conflicts

    def _named(self, conflict: Conflict) -> Conflict:
        if conflict.unit is not None or conflict.unit_id is None:
            return conflict
        name = self.name(conflict.unit_id)
        return replace(conflict, unit=name, text=conflict.text.replace("\0", name, 1))

    def today(self) -> int:
        """The end of the history, less any rule changes whose day has not come."""
        if not self.order.waiting:
            return END
        stop = self.order.less_those_at_the_end(self.order.to_come(_clock.now()))
        return END if stop == len(self.order.slots) else stop << SHIFT

    def rules_without(self, changes: Sequence[Slot]) -> RuleSet:
        """The latest rules, as they would be without some changes that other entries may already follow."""
        start = min(map(self.order.index, changes), default=len(self.order.slots))
        rules = self.rules(start << SHIFT)
        for slot in self.order.slots[start:]:
            if slot not in changes and slot.events and isinstance(change := slot.events[0], ev.RulesChanged):
                with contextlib.suppress(ValueError):  # It builds on one of those changes.
                    rules = settings.changed(rules, change.changes)
        return rules

    def state_today(self) -> State:
        """An entry from a laptop whose day is ahead may follow a change that is still to come, but brings it no sooner."""
        state = self.state(self.today())
        if self.order.waiting and (rules := self.rules_without(self.order.to_come(_clock.now()))) != state.rules:
            return replace(state, rules=rules, catalogue=self.catalogue(rules, self.world.items.now.values()))
        return state

    def rules(self, position: int) -> RuleSet:
        return self.world.rule_sets.before("", position) or self.world.first_rules

    @staticmethod
    def catalogue(rules: RuleSet, imported: Iterable[Item]) -> tuple[Item, ...]:
        """What was imported overrides an item of the same name in the rule set."""
        known = [Item(name, item.kind, item.cost, item.tags) for name, item in rules.items.items()]
        return tuple({item_key(item): item for item in (*known, *imported)}.values())

    def unit(self, name: str, position: int = END) -> Unit:
        found = self.world.units_called(name, position)
        return found[0] if len(found) == 1 else find_unit(self.world.units.all_before(position), name)

    def state(self, position: int = END) -> State:
        if self._state is not None and self._state[0] == position and position >= self.today():
            return self._state[1]
        world, rules = self.world, self.rules(position)
        state = State(
            name=world.titles.before("", position) or "",
            rules=rules,
            players=world.players.all_before(position),
            armies=world.armies.all_before(position),
            units=world.units.all_before(position),
            battles=world.battles.all_before(position),
            catalogue=self.catalogue(rules, world.items.all_before(position)),
            conflicts=self.conflicts(position),
            notes=world.notes.all_before(position),
        )
        if position >= self.today():
            self._state = position, state
        return state


def _first_difference(old: Sequence[Slot], new: Sequence[Slot]) -> int:
    for index, (was, now) in enumerate(zip(old, new, strict=False)):
        if was.id != now.id or (was.events is not now.events and was.events != now.events):
            return index
    return min(len(old), len(new))
