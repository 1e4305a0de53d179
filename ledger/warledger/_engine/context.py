"""What a decision can see, and where it leaves its problems and warnings."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from warledger import _clock
from warledger import events as ev
from warledger._engine.catalogue import Catalogue
from warledger._engine.projection import Projection
from warledger._engine.world import END, SHIFT
from warledger._file.lines import Record
from warledger._history.declared import created_by
from warledger._history.facts import Account
from warledger._history.order import by_key
from warledger._history.parts import Events
from warledger._history.slots import Key
from warledger._history.when import When
from warledger._input.collector import Collector
from warledger._values.errors import InputError
from warledger._values.history import Ref
from warledger._values.names import find, matching, name_or_id, unknown
from warledger._values.sheets import UnitSheet
from warledger._values.state import Army, Battle, Holder, Model, Unit, find_battle
from warledger.actions import AnyAction
from warledger_rules.compiler import game_of
from warledger_rules.game import Game
from warledger_rules.values import Breach, Item, listed, name_key

H = TypeVar("H", bound=Holder)


class Original(NamedTuple):
    """The part of an entry that is being amended, with the events that it has now."""

    record: Record
    part: int
    events: Events


class NewBreach(NamedTuple):
    """Of a rule that is checked only when an action is new, so that it never becomes a conflict."""

    breach: Breach
    where: str
    unit: str | None


class SecondReport(NamedTuple):
    """A new battle's `events`, and an `earlier` one that it may be. `number` counts the entry's reports."""

    earlier: Account
    events: Events
    number: int
    where: str


class Context(Collector):
    """`position` is where the new events will go. When amending, what the original made is out of sight."""

    def __init__(self, projection: Projection, amending: Original | None = None, when: When | None = None) -> None:
        super().__init__()
        self.projection, self.world, self.amending = projection, projection.world, amending
        self.when, order = when or When(), projection.order
        self.date = self.when.date
        if self.when.beside:
            self.position = order.index_beside(self.when.beside) << SHIFT
            self.rules = projection.rules(self.position)
        elif self.date:
            self.position = order.through_day(self.date) << SHIFT
            self.rules = projection.rules(self.position)
        elif amending:
            slots = (slot for slot in order.slots_of[amending.record.id] if slot.part == amending.part)
            self.position = order.index(max(slots, key=by_key)) << SHIFT
            self.rules = projection.rules(self.position)
        else:
            to_come = order.rule_changes_after_new_entry(_clock.now())
            self.position = order.count_without_trailing(to_come) << SHIFT
            self.rules = projection.rules_without(to_come)
        if amending and self.when:
            # A rule change that is being given another place must not be measured against itself.
            own = (
                slot for slot in order.slots_of[amending.record.id] if slot.part == amending.part and slot.changes_rules
            )
            if earlier := [slot for slot in own if order.index(slot) << SHIFT < self.position]:
                self.rules = projection.rules_without(earlier, self.position)
        made = list(created_by(self.original_events, order.declarations))
        self.hidden = {thing.id for thing in made}
        self._made = {(thing.kind, name_key(thing.name)) for thing in made}
        # What the recorder fills in. The earlier actions of a batch are on trial, after the `latest_ref`.
        self.latest_ref = len(projection.records)
        self.is_waiving = False
        self.by = ""
        self.lost_entries: Callable[[], set[str]] = set
        self.reports_read: Iterator[int] = itertools.count()  # It numbers them through all the actions of an entry.
        self.reports_left_out: frozenset[int] = frozenset()  # Someone has said that these are recorded already.
        # What a decision leaves for the recorder.
        self.second_reports: list[SecondReport] = []
        self.breaches: list[NewBreach] = []
        self.places: dict[str | None, str] = {}  # Where each unit is in the file.
        self.listed: dict[str, UnitSheet] = {}  # What an army list says of each unit, by its id.
        self.joining: dict[str, str] = {}  # The id of each new player, by their name's key.
        self.matches: Mapping[str, str] = {}  # The new name of each thing that an amendment renames.
        self.hint: Callable[[], str] = str  # What to say if the action is refused.

    @property
    def original_events(self) -> Events:
        return self.amending.events if self.amending else ()

    @property
    def game(self) -> Game:
        return game_of(self.rules)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.game, self.projection.latest_catalogue(self.game))

    @cached_property
    def original_models(self) -> dict[str, ev.Profile]:
        """The first of each name in the enlistment that is being amended."""
        units = (event for event in reversed(self.original_events) if isinstance(event, ev.UnitEnlisted))
        return {name_key(model.name): model for unit in units for model in unit.models}

    def breach(self, breach: Breach | None, lead: str, where: str = "", unit: str | None = None) -> None:
        if breach:
            self.breaches.append(NewBreach(breach.led_by(lead), where, unit))

    def list_unit(self, unit: str, sheet: UnitSheet) -> None:
        self.places[unit], self.listed[unit] = sheet.where, sheet

    def as_first_stored(self, item: Item) -> Item:
        """An item that an amendment keeps has the tags that it had, whatever the catalogue has said since."""
        for event in self.original_events:
            for value in astuple(event):
                for old in value if isinstance(value, tuple) else (value,):
                    if isinstance(old, Item) and replace(old, tags=item.tags) == item:
                        return old
        return item

    def made_before(self, kind: str, name: str) -> bool:
        """Whether the entry being amended gave this name, which something else may have taken since a renaming."""
        return (kind, name_key(name)) in self._made

    def record(self, ref: Ref) -> Record:
        if self.projection.ref(ref) > self.latest_ref:
            raise InputError(f"there is no entry #{ref}. The refs run from #1 to #{self.latest_ref}")
        return self.projection.record(ref)

    def units_called(self, name: str) -> list[Unit]:
        return [unit for unit in self.world.units_called(name_or_id(name), END) if unit.id not in self.hidden]

    def unit(self, name: str) -> Unit:
        found = self.units_called(name)
        return found[0] if len(found) == 1 else self.projection.unit(name)

    def unit_then(self, name: str) -> Unit:
        """The unit as it is just before the new events."""
        return self.then(self.unit(name))

    def check_name_is_free(self, name: str, beside: Unit) -> None:
        if any(other.army_id == beside.army_id for other in self.units_called(name)):
            raise InputError(f'{beside.army} already has a unit called "{name}"')

    def armies(self) -> list[Army]:
        return [army for army in self.world.armies.now.values() if army.id not in self.hidden]

    def army(self, name: str) -> Army:
        return find(self.armies(), name, "army")

    def has_army(self, name: str) -> bool:
        return bool(matching(self.armies(), name))

    def holder(self, name: str, *, army_first: bool = False) -> Holder:
        """A unit or an army. `army_first` says which is meant where both have the name."""
        units = self.units_called(name)
        if self.has_army(name) and (army_first or not units):
            return self.army(name)
        if units or "/" in name:
            return self.unit(name)
        raise unknown(
            "unit or army",
            name,
            [one.name for one in self.armies()] + [one.name for one in self.world.units.now.values()],
        )

    def then(self, holder: H) -> H:
        """As it is just before the new events."""
        store: Any = self.world.units if isinstance(holder, Unit) else self.world.armies
        return store.before(holder.id, self.position) or holder

    def battle_named(self, name: str | int | None) -> Battle | None:
        """The one that a gain or the like stands or falls with. The new events then go after it."""
        if name is None:
            return None
        if self.when:
            raise InputError("it follows the battle that it names, so it takes no date")
        battle, order = self.battle(name), self.projection.order
        if not self.amending:
            self.position = min(self.position, order.first_index(Key(order.anchors[battle.id] + " ")) << SHIFT)
            self.rules = self.projection.rules(self.position)
        return battle

    def faction(self, unit: Unit) -> str:
        return self.world.armies.now[unit.army_id].faction

    def battle(self, name: str | int) -> Battle:
        return find_battle(tuple(self.world.battles.now.values()), name)

    def battle_label(self, battle: str) -> str:
        """The name that finds a battle, or its id if another has that name."""
        name = self.projection.name(battle)
        return name if len(matching(self.world.battles.now.values(), name)) == 1 else battle

    def stat(self, name: str) -> str:
        if (stat := self.game.stat(name)) is None:
            raise unknown("stat", name, self.game.stat_names, list_up_to=40)
        return stat


def which_model(unit: Unit, name: str | None, options: Sequence[Model] | None = None) -> Model:
    """The model that is named, or the only one that could be meant."""
    if name:
        return unit.model(name)
    options = unit.models if options is None else options
    if len(options) != 1:
        raise InputError(f"which model of {unit.name}? Say {listed(model.name for model in options)}")
    return options[0]


class ActionType(Struct, frozen=True):
    """`decide` gives an action's events, or none if it changes nothing. `kinds` are those of the entry that they make.

    A correction is always an entry of its own, never part of a batch. One that `sums_up_others`, as the close of a
    battle does its wounds, is decided again when it is amended, even if it is given back unchanged. So is one
    that `stores_its_day`, if it is given another.
    """

    decide: Callable[[Context, Any], Sequence[ev.Event]]
    kinds: tuple[ev.EntryKind, ...]
    is_correction: bool = False
    sums_up_others: bool = False
    stores_its_day: bool = False


class Decisions(Struct, frozen=True):
    """A feature's other half.

    ways_back: by the type of the main event. Each takes all of one action's events, and gives the action.
    warnings:  what to say of a new entry's events, once they have been folded in.
    """

    actions: dict[type, ActionType]
    ways_back: dict[type, Callable[[Context, Any], AnyAction]] = {}
    warnings: Callable[[Projection, Events], Iterable[str]] | None = None
