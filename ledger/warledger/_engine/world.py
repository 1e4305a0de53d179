"""All that the fold knows as it goes."""

import copy
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from warledger import events as ev
from warledger._engine.payments import Payments
from warledger._engine.rolls import Result, RollBook
from warledger._engine.tallies import BattleInPlay
from warledger._engine.versions import Mark, Versions
from warledger._history.conflicts import FIXES
from warledger._history.slots import Slot
from warledger._values import league
from warledger._values.history import Conflict
from warledger._values.league import Round, SavedList, Season
from warledger._values.names import matching
from warledger._values.state import Army, Battle, Holder, Note, Player, Unit
from warledger_rules import counters, experience, troops
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Choice, FrozenDict, Item, Stat, name_key

# A position is a slot's index, shifted by this much, plus the index of an event in it.
SHIFT = 24
END = 1 << 62
ONLY = ""  # The key in a store that holds one thing: the campaign's title, or its rules.
NAME_TO_COME = "\0"  # It stands for a name that only an undone entry knows, and that the projection fills in.


class EarlyChoice(NamedTuple):
    """A rank choice that, after a correction, comes before its troop has the rank."""

    ref: int
    entry: str
    event: ev.RankChosen


class Shield(Struct, frozen=True, gc=False):
    """The parry bonus of an item that a model holds. With no `item`, it is the one that its sheet or a refit gave it."""

    model: str
    item: str
    bonus: int


class Took(NamedTuple):
    """The `bonus` that one kind of model's stat took from a trait, and what that stat was `before`."""

    model: str
    stat: str
    bonus: int
    before: Stat


class Held(Struct, frozen=True, gc=False):
    """What lasts while a trait is held: what its stats took, and the `cost` of each model.

    `serials` are its own and those of the traits that it came with. A row or an option that came with one has no `name`.
    """

    name: str
    serials: tuple[int, ...]
    stats: tuple[Took, ...] = ()
    cost: int = 0


class Bookkeeping(Struct, frozen=True, gc=False):
    """What the fold needs to know of a unit or an army beyond what it shows.

    ranks:        those that it has had, in order.
    survivor:     the kind of model that was left alone, at `last_battle`.
    origin, heir: the troop that an individual came from, and the individual that a troop went on as.
    cost_each:    what traits and rolls have added to the cost of each model.
    spent:        the Exp that it has spent, which still counts towards advances.
    """

    ranks: tuple[str, ...] = ()
    survivor: str | None = None
    last_battle: str | None = None
    origin: str | None = None
    heir: str | None = None
    early_choices: tuple[EarlyChoice, ...] = ()
    payments: Payments = ()
    shields: tuple[Shield, ...] = ()
    held: tuple[Held, ...] = ()
    cost_each: int = 0
    spent: int = 0


NO_BOOKKEEPING = Bookkeeping()


class Award(NamedTuple):
    exp: int
    marks: tuple[Mark, ...]


class Ending(NamedTuple):
    """The id of the entry that ended a season, and what it said."""

    entry: str
    event: ev.SeasonEnded


class Dispute(NamedTuple):
    """`entry` is the id of the entry that made it."""

    entry: str
    by: str
    reason: str


class Agreement(NamedTuple):
    """What has been said of a battle's report, and still stands."""

    disputes: tuple[Dispute, ...] = ()
    is_confirmed: bool = False
    ruling: str = ""


NO_AGREEMENT = Agreement()


class NotedConflict(NamedTuple):
    position: int
    conflict: Conflict


Hooks = Sequence[Callable[..., None]]


class World:
    def __init__(self, rules: RuleSet, first: Slot, after_battle: Mapping[str, Hooks], battle_over: Hooks) -> None:
        self.titles: Versions[str] = Versions()
        self.rule_sets: Versions[RuleSet] = Versions()
        self.items: Versions[Item] = Versions()
        self.players: Versions[Player] = Versions()
        self.armies: Versions[Army] = Versions()
        self.units: Versions[Unit] = Versions()
        self.bookkeeping: Versions[Bookkeeping] = Versions()
        self.battles: Versions[Battle] = Versions()
        self.agreements: Versions[Agreement] = Versions()  # By the battle's id.
        self.notes: Versions[Note] = Versions()
        self.rolls: Versions[RollBook] = Versions()
        self.results: Versions[Result] = Versions()
        self.seasons: Versions[Season] = Versions()
        self.season_ids: Versions[str] = Versions()  # By each entry that began one, since two copies may both have.
        self.endings: Versions[Ending] = Versions()
        self.rounds: Versions[Round] = Versions()
        self.unplayed: Versions[tuple[str, ...]] = Versions()  # The rounds in which two armies have still to meet.
        self.points_awarded: Versions[league.Award] = Versions()
        self.lists: Versions[SavedList] = Versions()  # One that has been dropped has no units.
        # Finding these with `vars(self)` would make every attribute of the world slower to reach, and opening by 5%.
        self.stores: list[Versions[Any]] = [
            self.titles, self.rule_sets, self.items, self.players, self.armies,
            self.units, self.bookkeeping, self.battles, self.agreements, self.notes, self.rolls, self.results,
            self.seasons, self.season_ids, self.endings, self.rounds, self.unplayed, self.points_awarded, self.lists,
        ]  # fmt: skip
        self.conflicts: list[NotedConflict] = []
        self.slot = first
        self.position = 0
        self.in_play: BattleInPlay | None = None
        self.after_battle, self.battle_over = after_battle, battle_over
        # Hints for finding things quickly. They are never rewound, so what they point at must be checked.
        self.called: dict[str, set[str]] = {}
        self.shared_names: set[str] = set()
        self.chose_early: set[str] = set()
        self.members: dict[str, dict[str, None]] = {}  # Every unit that each army has had.
        self.anyone_has_missed = False
        self._mappings: dict[tuple[Any, ...], FrozenDict[str, Any]] = {}
        self.first_rules = rules
        self.use(rules)

    def use(self, rules: RuleSet) -> None:
        self.rules = rules
        self.ladder = troops.ladder(rules)
        self.rules_have_changed = len(self.rule_sets.log) > 1
        # Most campaigns have none, and skip all their work. Once one has had any, what they left may need tidying.
        versions = self.rule_sets.past.get(ONLY, ())
        self.has_mechanisms = any(_has_mechanisms(one) for one in (rules, *(version.value for version in versions)))
        self.purse = counters.purse(rules)
        self.earn_for_wounds = experience.earn_for_wounds(rules)
        self.troops_shrink = troops.can_shrink(rules)
        self.roll_stats = frozenset(stat for stat, about in rules.stats.items() if about.roll)
        # What these rules have answered already: by rank and faction, and by victory and wounds.
        self.choices: dict[tuple[str, str], list[Choice]] = {}
        self.ranks_ahead: dict[tuple[tuple[str, ...], int], troops.Ladder] = {}
        self.awards: dict[tuple[bool, int], Award] = {}

    def rewind(self, position: int) -> dict[Versions[Any], dict[str, Any]]:
        """Returns what each store held before, where it changed."""
        displaced = {store: store.rewind(position) for store in self.stores}
        while self.conflicts and self.conflicts[-1].position >= position:
            self.conflicts.pop()
        self.in_play = None
        if displaced[self.rule_sets]:
            self.use(self.rule_sets.now.get(ONLY, self.first_rules))
        return displaced

    def before(self, position: int) -> "World":
        """A copy as it was at a position, to fold something else onto."""
        earlier = copy.copy(self)
        copies = {
            name: store.copy_before(position) for name, store in vars(self).items() if isinstance(store, Versions)
        }
        vars(earlier).update(copies)
        earlier.stores = list(copies.values())
        earlier.conflicts = [noted for noted in self.conflicts if noted.position < position]
        earlier.use(earlier.rule_sets.now.get(ONLY, self.first_rules))
        return earlier

    def every_rule_set(self) -> list[RuleSet]:
        return [version.value for version in self.rule_sets.past[ONLY]]

    def bookkeeping_of(self, unit: str) -> Bookkeeping:
        return self.bookkeeping.now.get(unit, NO_BOOKKEEPING)

    def bookkeeping_before(self, unit: str, position: int) -> Bookkeeping:
        return self.bookkeeping.before(unit, position) or NO_BOOKKEEPING

    def roll_book(self, holder: str) -> RollBook:
        return self.rolls.now.get(holder) or RollBook(holder)

    def units_changed_since(self, position: int) -> list[str]:
        return list(dict.fromkeys(self.units.log[bisect_left(self.units.times, position) :]))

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
        ids = self.called.setdefault(key, set())
        ids.add(thing.id)
        if len(ids) > 1:
            self.shared_names.add(key)
        if isinstance(thing, Unit):
            self.members.setdefault(thing.army_id, {})[thing.id] = None

    def units_of(self, army: str) -> list[Unit]:
        """In the order of their enlisting, found without looking at the others."""
        units = (unit for unit in map(self.units.now.get, self.members.get(army, ())) if unit and unit.army_id == army)
        return sorted(units, key=lambda unit: self.units.first_position(unit.id))

    def units_called(self, name: str, position: int) -> list[Unit]:
        """The units that have this name or id at a position, found without looking at the others."""
        ids = sorted({name, *self.called.get(name_key(name), ())})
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

    def heir_id(self, holder: str) -> str:
        """A promotion goes straight after its battle, so what was recorded for the troop since then passes on."""
        return self.bookkeeping_of(holder).heir or holder

    def heir_or_holder(self, holder: str) -> Holder | None:
        return self.holder(self.heir_id(holder))

    def now(self, holder: str) -> Holder:
        """A unit or an army that is known to be there, with whatever has just been done to it."""
        return self.units.now.get(holder) or self.armies.now[holder]

    def model_index(self, unit: Unit, model: str) -> int | None:
        for index, other in enumerate(unit.models):
            if other.id == model:
                return index
        self.missing("model", model)
        return None


def _has_mechanisms(rules: RuleSet) -> bool:
    in_old_tables = rules.troop.losses == "stay" or rules.club.most_individuals
    return bool(rules.counter or rules.trait or rules.table or rules.rating or in_old_tables)


def conflict(
    ref: int, entry: str, kind: ev.ConflictKind, breach: Breach, unit: Holder | str | None, *, stands: bool
) -> Conflict:
    """`unit` is only an id if there is no such thing."""
    name, unit_id = (unit.name, unit.id) if isinstance(unit, Unit | Army) else (None, unit)
    return Conflict(ref, entry, breach.rule, kind, breach.text, name, unit_id, breach.amount, stands, FIXES[kind])
