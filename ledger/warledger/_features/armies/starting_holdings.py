"""The counters, traits and stash that an army or a unit begins with, and paying for it."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.revision import Credit
from warledger._engine.world import Store, World
from warledger._features.armies import stash
from warledger._features.counters import balances
from warledger._features.formulas import figures
from warledger._features.formulas.scope import Scope
from warledger._features.formulas.stores import BOUGHT, Bought
from warledger._features.formulas.subjects import Subject, check_unique_traits
from warledger._features.rolls import causes
from warledger._features.traits import effects, held_traits
from warledger._values.state import Holder, Unit
from warledger_rules import outcomes
from warledger_rules.compiler.formula_places import parts_that_can_wait
from warledger_rules.formulas import FormulaError
from warledger_rules.values import Breach, FrozenDict

NOTHING = ev.Holdings()
# By the id of an army that brought its own balance, the part that raised it. What came in that part is paid for already.
PAID_FOR_IN = Store[str | None](None)


def start_army(world: World, event: ev.ArmyRaised) -> None:
    holdings = event.holdings or NOTHING
    if world.game.purse in holdings.counters:
        PAID_FOR_IN.put(world, event.army, world.slot.part_id)
    balances.start_counters(world, world.now(event.army), "Raised", holdings.counters)
    held_traits.add_starting_traits(world, event.army, holdings.traits, "Raised")
    causes.add_brought_dues(world, event.army, holdings)
    _start_formulas(world, event.army, holdings)
    if holdings.stash:
        stash.change(world, event.army, holdings.stash, (), Credit("enlisted", "Raised"))
        price = sum(item.cost for item in holdings.stash)
        _charge(world, event.army, price, "Bought its stash", f"{event.name} cannot have that stash")


def start_unit(world: World, event: ev.UnitEnlisted) -> None:
    holdings = event.holdings or NOTHING
    balances.start_counters(world, world.now(event.unit), "Enlisted", holdings.counters)
    held_traits.add_starting_traits(world, event.unit, holdings.traits, "Enlisted")
    causes.add_brought_dues(world, event.unit, holdings, event.opening.advanced_to if event.opening else 0)
    balances.gain(world, world.now(event.unit), "misses", holdings.misses, Credit("opening-balance", "Opening balance"))
    _start_formulas(world, event.unit, holdings)
    if not (unit := world.units.now[event.unit]).gone:
        _charge(world, event.army, _price_of(world, unit), f"Enlisted {unit.name}", f"{unit.name} cannot be enlisted")


def _price_of(world: World, unit: Unit) -> int:
    purse = world.game.counters.get(world.game.purse or "")
    if purse is None or purse.unit_price is None:
        return unit.cost
    figures.update(world)
    try:
        return max(0, Scope(world).work_out(world.now(unit.id), purse.unit_price).value)
    except FormulaError as error:
        figures.note_error(world, f"counter.{world.game.purse}", unit, error)
        return unit.cost


def _start_formulas(world: World, holder: str, holdings: ev.Holdings) -> None:
    if holdings.totals:
        world.put(replace(world.now(holder), career=holdings.totals))
    if holdings.bought:
        BOUGHT.put(world, holder, FrozenDict({name: Bought(times) for name, times in holdings.bought.items()}))
    check_unique_traits(world, world.now(holder))
    for key in holdings.pending:
        _leave_to_do(world, world.now(holder), key)
    if not holdings.enlisted_before:
        world.trigger(holder, "enlisted")


def _leave_to_do(world: World, holder: Holder, key: str) -> None:
    slot = world.slot
    if (part := parts_that_can_wait(world.rules).get(key)) is None:
        breach = Breach("opening-balance", f"{holder.name} has {key} still to do, which the rules lack at that point")
        world.note_conflict("rules", breach, holder, stands=False)
        return
    outcome = outcomes.outcome(world.game, part.effect, Subject(Scope(world), holder), label=part.label, defers=True)
    origin = effects.Origin(
        slot.ref, slot.id, part.rule, "Opening balance", holder.name, occasion=ev.Occasion(part.rule, slot.id)
    )
    effects.apply(world, holder, outcome, origin)


def _charge(world: World, army: str, price: int, text: str, lead: str) -> None:
    if PAID_FOR_IN.get(world, army) != world.slot.part_id:
        balances.charge(world, army, price, text, lead)
