"""The one way that a counter changes. A unit's Exp and its battles to miss can be gained and paid in the same way."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from warledger._engine.revision import Credit, Revision
from warledger._engine.versions import Mark
from warledger._engine.world import Store, World
from warledger._features.formulas.scope import Scope
from warledger._features.ranks.climbing import climb, may_climb
from warledger._values.state import Holder, Unit
from warledger.events import ConflictKind
from warledger_rules import counters
from warledger_rules.formulas import FormulaError
from warledger_rules.game import BUILT_IN_COUNTERS, Game
from warledger_rules.values import (
    Breach,
    FrozenDict,
)

HAS_MISSED = Store(False)  # By the unit's id. Where none ever has, a battle need not look for those who sit it out.


def value_of(holder: Holder, name: str) -> int | None:
    """None if it has no such counter."""
    if isinstance(holder, Unit) and name in BUILT_IN_COUNTERS:
        return holder.exp if name == "exp" else holder.misses
    return holder.counters.get(name)


def start_counters(
    world: World, holder: Holder, text: str, given: Mapping[str, int], given_as: str = "Opening balance"
) -> None:
    """Gives it each of the rules' counters that it lacks, and takes away any that they no longer have."""
    values, marks = {}, []
    for name, counter in world.game.counters_of("unit" if isinstance(holder, Unit) else "army").items():
        values[name] = holder.counters.get(name, given.get(name, counter.start))
        if name in given:
            marks.append(Mark(name, "opening-balance", None, given_as, to=values[name]))
        elif name not in holder.counters:
            marks.append(Mark(name, counters.rule_id(name), None, text, to=values[name]))
    if values != holder.counters:
        world.put(replace(holder, counters=FrozenDict(values)), *marks)


def _move(
    world: World, holder: Holder, name: str, change: int, credit: Credit, aside: str = "", *, climbs: bool = True
) -> None:
    mark = Mark(name, credit.rule, change, credit.text, None, None, aside, credit.ref, bool(aside))
    if isinstance(holder, Unit) and name == "exp":
        gained = replace(holder, exp=holder.exp + change, veteran=holder.veteran or change > 0)
        revision = Revision(world, gained, (mark,), credit.ref)
        if climbs and may_climb(world, gained):
            climb(revision)
        revision.save()
    elif isinstance(holder, Unit) and name == "misses":
        HAS_MISSED.put(world, holder.id, True)
        world.put(replace(holder, misses=holder.misses + change), mark)
    else:
        world.put(replace(holder, counters=FrozenDict({**holder.counters, name: holder.counters[name] + change})), mark)


def would_gain(scope: Scope, holder: Holder, name: str, amount: int) -> tuple[int, str]:
    """How much of an amount would count, and a remark on the rest. Raises FormulaError."""
    value, counter = value_of(holder, name), scope.game.counter(name)
    if value is None or counter is None:
        return 0, ""
    most = None if counter.most is None or amount <= 0 else scope.work_out(holder, counter.most).value
    return counters.within_limits(counter, most, value, amount)


def within_limits(world: World, holder: Holder, name: str, amount: int) -> tuple[int, str]:
    """As `would_gain`, now. If its most cannot be worked out, that is a conflict and nothing counts."""
    try:
        return would_gain(Scope(world), holder, name, amount)
    except FormulaError as error:
        breach = Breach("exp.most" if name == "exp" else counters.rule_id(name), f"For {holder.name}, {error}")
        world.note_conflict("formula", breach, holder, stands=False)
        return 0, ""


def gain(world: World, holder: Holder, name: str, amount: int, credit: Credit, *, climbs: bool = True) -> str:
    """What passes a limit is lost. Returns the remark on that, if there is one. Unless it `climbs`, ranks are left for later."""
    change, aside = within_limits(world, holder, name, amount)
    if change or aside:
        _move(world, holder, name, change, credit, aside, climbs=climbs)
    return aside


def gain_by_choice(world: World, holder: Holder, name: str, amount: int, credit: Credit, lead: str) -> str:
    """As `gain`, for what someone has chosen to record. What that takes must be there, where a rule takes what it can."""
    # Old lines keep their meaning: in formats 1 and 2, this too stops at the counter's least.
    if amount >= 0 or name == "misses" or world.slot.record.format < 3:
        return gain(world, holder, name, amount, credit)
    if value_of(holder, name) is not None:
        _check_it_can_pay(world, holder, name, -amount, lead)
        _move(world, holder, name, amount, credit)
    return ""


def _check_it_can_pay(world: World, holder: Holder, name: str, price: int, lead: str, rule: str = "") -> None:
    counter, value = world.game.counter(name), value_of(holder, name) or 0
    if counter and (breach := counters.overdrawn(name, counter, holder.name, value, price)):
        kind: ConflictKind = "overdrawn" if rule and name == "exp" else "unpaid"
        world.note_conflict(kind, replace(breach, rule=rule or breach.rule), holder, stands=True, lead=lead)


def recipients(world: World, holder: Holder, name: str, fielded: Iterable[str] | None = None) -> list[Holder]:
    """Who gets a holder's gain. A unit passes an army's counter up, and an army passes a unit's down to each."""
    if isinstance(holder, Unit):
        return [world.armies.now[holder.army_id] if counters.owner(world.game, name) == "army" else holder]
    if counters.owner(world.game, name) == "army":
        return [holder]
    units = world.units_of(holder.id) if fielded is None else map(world.units.now.__getitem__, fielded)
    return [unit for unit in units if unit.army_id == holder.id and not unit.gone]


def pay(world: World, holder: Holder, name: str, price: int, credit: Credit, lead: str, rule: str = "") -> None:
    """A payment that there is not enough for stands, and is a conflict. That cites the `rule`, or else the counter's."""
    _check_it_can_pay(world, holder, name, price, lead, rule)
    if isinstance(holder, Unit) and name == "exp":
        holder = replace(holder, spent=holder.spent + price)
    # Battles to miss cannot be owed.
    _move(world, holder, name, -min(price, value_of(holder, name) or 0) if name == "misses" else -price, credit)


def charge(world: World, army: str, price: int, text: str, lead: str) -> None:
    """Takes a price from the counter that pays, under rules that have one. A price below nothing is given back."""
    if world.game.purse and price:
        holder, credit = world.armies.now[army], Credit(counters.rule_id(world.game.purse), text)
        if price > 0:
            pay(world, holder, world.game.purse, price, credit, lead)
        else:
            gain(world, holder, world.game.purse, -price, credit)


def follow_rule_change(world: World, old: Game) -> None:
    renamed = counters.renamed(old, world.game)
    for holder in map(world.now, [*world.armies.now, *world.units.now]):
        carried = {new: holder.counters[was] for was, new in renamed.items() if was in holder.counters}
        start_counters(world, holder, "The rules changed", carried, "Renamed by the rules")
