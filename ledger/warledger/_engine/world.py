"""All that the fold knows as it goes."""

from collections import defaultdict
from typing import Any, Generic, NamedTuple, TypeVar

from warledger import events as ev
from warledger._engine.in_play import BattleInPlay
from warledger._engine.versions import Mark, Versions
from warledger._history.conflicts import FIXES
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger._values.league import Award, Round, SavedList, Season
from warledger._values.names import matching
from warledger._values.state import Army, Battle, Holder, Note, Player, Unit
from warledger_rules.compiler import game_of
from warledger_rules.game import Rank
from warledger_rules.mechanisms import Moment
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, FrozenDict, Item, name_key

T = TypeVar("T")
Displaced = defaultdict[Versions[Any], dict[str, Any]]
# A position is a slot's index, shifted by this much, plus the index of an event in it.
SHIFT = 24
END = 1 << 62
ONLY = ""  # The key in a store that holds one thing: the campaign's title, or its rules.
NAME_TO_COME = "\0"  # It stands for a name that only an undone entry knows, and that the projection fills in.


class NotedConflict(NamedTuple):
    position: int
    conflict: Conflict


class Trigger(NamedTuple):
    """Something that has happened to a unit or an army, and whose effects are still to be applied.

    `what` is a moment, such as "enlisted", or a rank. An `amount` is how many were hired, or its army's place in a season.
    """

    holder: str
    what: Moment | Rank
    amount: int = 0


class Store(Generic[T]):
    """What a feature keeps for itself, by key, with every past value. To declare one is all that it takes."""

    def __init__(self, default: T) -> None:
        self.default = default

    def versions(self, world: "World") -> Versions[T]:
        return world.stores[self]

    def get(self, world: "World", key: str) -> T:
        found: T = world.stores[self].now.get(key, self.default)
        return found

    def before(self, world: "World", key: str, position: int) -> T:
        found = self.versions(world).before(key, position)
        return self.default if found is None else found

    def put(self, world: "World", key: str, value: T) -> None:
        world.stores[self].put(key, value, world.position)


Stores = defaultdict[object, Versions[Any]]
# Once a game has needed the after-action hooks they stay on, since it may have left something for them.
_NEEDS_AFTER_ACTION = Store(False)


class World:
    """It has a store for each thing that a `State` shows. Anything else is in a feature's `Store`."""

    def __init__(self, rules: RuleSet, first: Slot, stores: Stores | None = None) -> None:
        self.stores: Stores = stores or defaultdict(Versions)
        self.titles: Versions[str] = self.stores["titles"]
        self.rule_sets: Versions[RuleSet] = self.stores["rule sets"]
        self.items: Versions[Item] = self.stores["items"]
        self.players: Versions[Player] = self.stores["players"]
        self.armies: Versions[Army] = self.stores["armies"]
        self.units: Versions[Unit] = self.stores["units"]
        self.battles: Versions[Battle] = self.stores["battles"]
        self.notes: Versions[Note] = self.stores["notes"]
        self.seasons: Versions[Season] = self.stores["seasons"]
        self.rounds: Versions[Round] = self.stores["rounds"]
        self.awards: Versions[Award] = self.stores["awards"]
        self.lists: Versions[SavedList] = self.stores["lists"]  # One that has been dropped has no units.
        self.conflicts: list[NotedConflict] = []
        # Where the fold has got to.
        self.slot = first
        self.position = 0
        self.in_play: BattleInPlay | None = None
        self.triggers: list[Trigger] = []  # It is empty again by the end of each action.
        self.first_rules = rules
        self._use_latest_rules()
        # Indexes. They are never rewound, so what they point at must be checked.
        self.ids_by_name: dict[str, set[str]] = {}
        self.shared_names: set[str] = set()
        self._members: dict[str, dict[str, None]] = {}  # Every unit that each army has had.
        self._mappings: dict[tuple[Any, ...], FrozenDict[str, Any]] = {}

    def adopt(self, rules: RuleSet) -> None:
        self.rule_sets.put(ONLY, rules, self.position)
        if game_of(rules).needs_after_action:
            _NEEDS_AFTER_ACTION.put(self, ONLY, True)
        self._use_latest_rules()

    def _use_latest_rules(self) -> None:
        self.rules = self.rule_sets.now.get(ONLY, self.first_rules)
        self.game = game_of(self.rules)
        self.rules_have_changed = len(self.rule_sets.log) > 1
        self.needs_after_action = _NEEDS_AFTER_ACTION.get(self, ONLY)

    def rewind(self, position: int) -> Displaced:
        """Returns what each store held before, where it changed."""
        displaced: Displaced = defaultdict(dict, {store: store.rewind(position) for store in self.stores.values()})
        while self.conflicts and self.conflicts[-1].position >= position:
            self.conflicts.pop()
        self.in_play, self.triggers = None, []
        if displaced[self.rule_sets]:
            self._use_latest_rules()
        return displaced

    def before(self, position: int) -> "World":
        """A copy as it was at a position, to fold something else onto. It shares this one's indexes."""
        copies = {key: store.copy_before(position) for key, store in self.stores.items()}
        earlier = World(self.first_rules, self.slot, defaultdict(Versions, copies))
        earlier.conflicts = [noted for noted in self.conflicts if noted.position < position]
        earlier.ids_by_name, earlier.shared_names = self.ids_by_name, self.shared_names
        earlier._members, earlier._mappings = self._members, self._mappings
        return earlier

    def every_rule_set(self) -> list[RuleSet]:
        return [version.value for version in self.rule_sets.past[ONLY]]

    def units_changed_since(self, position: int) -> list[str]:
        return self.units.keys_since(position)

    def armies_changed_since(self, position: int) -> list[str]:
        return self.armies.keys_since(position)

    def trigger(self, holder: str, moment: Moment, amount: int = 0) -> None:
        if moment in self.game.moments:
            self.triggers.append(Trigger(holder, moment, amount))

    def put(self, holder: Holder, *marks: Mark) -> None:
        if isinstance(holder, Unit):
            self.units.put(holder.id, holder, self.position, marks)
        else:
            self.armies.put(holder.id, holder, self.position, marks)

    def shared(self, mapping: dict[str, Any]) -> FrozenDict[str, Any]:
        """The mapping frozen. Stat lines and losses repeat, so a long history keeps one of each."""
        key = (*mapping, *mapping.values())
        return self._mappings.get(key) or self._mappings.setdefault(key, FrozenDict(mapping))

    def index_name(self, thing: Unit | Army) -> None:
        key = name_key(thing.name)
        ids = self.ids_by_name.setdefault(key, set())
        ids.add(thing.id)
        if len(ids) > 1:
            self.shared_names.add(key)
        if isinstance(thing, Unit):
            self._members.setdefault(thing.army_id, {})[thing.id] = None

    def units_of(self, army: str) -> list[Unit]:
        """In the order of their enlisting, found without looking at the others."""
        return sorted(self.unsorted_units_of(army), key=lambda unit: self.units.first_position(unit.id))

    def unsorted_units_of(self, army: str, position: int = END) -> list[Unit]:
        members = self._members.get(army, ())
        units = (
            map(self.units.now.get, members)
            if position == END
            else (self.units.before(one, position) for one in members)
        )
        return [unit for unit in units if unit and unit.army_id == army]

    def units_called(self, name: str, position: int) -> list[Unit]:
        """The units that have this name or id at a position, found without looking at the others."""
        ids = sorted({name, *self.ids_by_name.get(name_key(name), ())})
        return matching(filter(None, (self.units.before(unit, position) for unit in ids)), name)

    def note_conflict(
        self, kind: ev.ConflictKind, breach: Breach, unit: Holder | str | None, *, stands: bool, lead: str = ""
    ) -> None:
        """Notes that the entry being folded breaks a rule. If the entry is new, this is what refuses it."""
        found = conflict(self.slot.ref, self.slot.id, kind, breach.led_by(lead), unit, stands=stands)
        self.conflicts.append(NotedConflict(self.position, found))

    def missing(self, what: str, thing: str | None, lead: str = "It is about") -> None:
        text = f"{lead} {NAME_TO_COME}, and there is no such {what} at that point of the campaign"
        self.note_conflict("missing", Breach("history.missing", text), thing, stands=False)

    def unit(self, unit: str) -> Unit | None:
        """The unit, or None having noted that it is missing. `army` and `model_index` do the same."""
        if (found := self.units.now.get(unit)) is None:
            self.missing("unit", unit)
        return found

    def army(self, army: str) -> Army | None:
        if (found := self.armies.now.get(army)) is None:
            self.missing("army", army)
        return found

    def holder(self, holder: str) -> Holder | None:
        if (found := self.units.now.get(holder) or self.armies.now.get(holder)) is None:
            self.missing("unit or army", holder)
        return found

    def now(self, holder: str) -> Holder:
        """A unit or an army that is known to be there, with whatever has just been done to it."""
        return self.units.now.get(holder) or self.armies.now[holder]

    def model_index(self, unit: Unit, model: str) -> int | None:
        for index, other in enumerate(unit.models):
            if other.id == model:
                return index
        self.missing("model", model)
        return None


def conflict(
    ref: int, entry: str, kind: ev.ConflictKind, breach: Breach, unit: Holder | str | None, *, stands: bool
) -> Conflict:
    """`unit` is only an id if there is no such thing."""
    name, unit_id = (unit.name, unit.id) if isinstance(unit, Unit | Army) else (None, unit)
    return Conflict(ref, entry, breach.rule, kind, breach.text, name, unit_id, breach.amount, stands, FIXES[kind])
