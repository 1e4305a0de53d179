"""All that the fold knows as it goes."""

import copy
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from warledger import events as ev
from warledger._engine.payments import Payments
from warledger._engine.versions import Mark, Versions
from warledger._history.conflicts import FIXES
from warledger._history.slots import Slot
from warledger._values.history import Conflict
from warledger._values.names import matching
from warledger._values.state import Army, Battle, Note, Player, Unit
from warledger_rules import troops
from warledger_rules.ruleset import RuleSet
from warledger_rules.values import Breach, Choice, FrozenDict, Item, name_key

if TYPE_CHECKING:
    from warledger._engine.battles import Fight

# A position is a slot's index, shifted by this much, plus the index of an event in it.
SHIFT = 24
END = 1 << 62


class Bookkeeping(Struct, frozen=True, gc=False):
    """What the fold needs to know of a unit beyond what it shows. `ranks` are those that it has had, in order."""

    ranks: tuple[str, ...] = ()
    survivor: str | None = None
    last_battle: str | None = None
    origin: str | None = None
    heir: str | None = None
    waiting: tuple[tuple[int, str, ev.RankChosen], ...] = ()
    payments: Payments = ()


NO_BOOKKEEPING = Bookkeeping()


class World:
    def __init__(self, rules: RuleSet, first: Slot) -> None:
        self.titles: Versions[str] = Versions()
        self.rule_sets: Versions[RuleSet] = Versions()
        self.items: Versions[Item] = Versions()
        self.players: Versions[Player] = Versions()
        self.armies: Versions[Army] = Versions()
        self.units: Versions[Unit] = Versions()
        self.bookkeeping: Versions[Bookkeeping] = Versions()
        self.battles: Versions[Battle] = Versions()
        self.notes: Versions[Note] = Versions()
        self.conflicts: list[tuple[int, Conflict]] = []
        self.slot = first
        self.position = 0
        self.fight: Fight | None = None
        # Hints for finding things quickly. They are never rewound, so what they point at must be checked.
        self.called: dict[str, set[str]] = {}
        self.namesakes: set[str] = set()
        self.have_waited: set[str] = set()
        self._mappings: dict[tuple[Any, ...], FrozenDict[str, Any]] = {}
        self.first_rules = rules
        self.use(rules)

    def use(self, rules: RuleSet) -> None:
        self.rules = rules
        self.ladder = troops.ladder(rules)
        # What these rules have answered already.
        self.choices: dict[tuple[str, str], list[Choice]] = {}
        self.awards: dict[tuple[bool, int], tuple[int, tuple[Mark, ...]]] = {}
        self.rules_have_changed = len(self.rule_sets.log) > 1

    def stores(self) -> tuple[Versions[Any], ...]:
        return (
            self.rule_sets,
            self.items,
            self.players,
            self.armies,
            self.units,
            self.bookkeeping,
            self.battles,
            self.notes,
            self.titles,
        )

    def rewind(self, position: int) -> list[dict[str, Any]]:
        """Returns what each store held before, where it changed."""
        displaced = [store.rewind(position) for store in self.stores()]
        while self.conflicts and self.conflicts[-1][0] >= position:
            self.conflicts.pop()
        self.fight = None
        if displaced[0]:
            self.use(self.rule_sets.now.get("", self.first_rules))
        return displaced

    def before(self, position: int) -> "World":
        """A copy as it was at a position, to fold something else onto."""
        earlier = copy.copy(self)
        for name, store in vars(self).items():
            if isinstance(store, Versions):
                setattr(earlier, name, store.copy_before(position))
        earlier.conflicts = [trouble for trouble in self.conflicts if trouble[0] < position]
        earlier.use(earlier.rule_sets.now.get("", self.first_rules))
        return earlier

    def bookkeeping_of(self, unit: str) -> Bookkeeping:
        return self.bookkeeping.now.get(unit, NO_BOOKKEEPING)

    def shared(self, mapping: dict[str, Any]) -> FrozenDict[str, Any]:
        """The mapping frozen. Stat lines and losses repeat, so a long history keeps one of each."""
        key = (*mapping, *mapping.values())
        return self._mappings.get(key) or self._mappings.setdefault(key, FrozenDict(mapping))

    def index_name(self, thing: Unit | Army) -> None:
        ids = self.called.setdefault(key := name_key(thing.name), set())
        ids.add(thing.id)
        if len(ids) > 1:
            self.namesakes.add(key)

    def units_called(self, name: str, position: int) -> list[Unit]:
        """The units that have this name or id at a position, found without looking at the others."""
        ids = sorted({name, *self.called.get(name_key(name), ())})
        return matching(filter(None, (self.units.before(unit, position) for unit in ids)), name)

    def note_conflict(
        self, kind: ev.ConflictKind, breach: Breach, unit: Unit | str | None, *, stands: bool, lead: str = ""
    ) -> None:
        """Notes that the entry being folded breaks a rule. If the entry is new, this is what refuses it."""
        self.conflicts.append((self.position, conflict(self.slot.ref, self.slot.id, kind, breach, unit, stands, lead)))

    def missing(self, what: str, thing: str | None, lead: str = "It is about") -> None:
        """The placeholder is filled in later with the name, which only the undone entry knows."""
        text = f"{lead} \0, and there is no such {what} at that point of the campaign"
        self.note_conflict("missing", Breach("history.missing", text), thing, stands=False)

    def unit(self, unit: str) -> Unit | None:
        if (found := self.units.now.get(unit)) is None:
            self.missing("unit", unit)
        return found


def conflict(
    ref: int, entry: str, kind: ev.ConflictKind, breach: Breach, unit: Unit | str | None, stands: bool, lead: str = ""
) -> Conflict:
    name, unit_id = (unit.name, unit.id) if isinstance(unit, Unit) else (None, unit)
    text = f"{lead}: {breach.text}" if lead else breach.text
    return Conflict(ref, entry, breach.rule, kind, text, name, unit_id, breach.amount, stands, FIXES[kind])
