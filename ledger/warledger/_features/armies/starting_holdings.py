"""The counters, traits and stash that an army or a unit begins with, and paying for it."""

from warledger import events as ev
from warledger._engine.revision import Credit
from warledger._engine.world import Store, World
from warledger._features.counters import balances
from warledger._features.moves.evolve import change_stash
from warledger._features.rolls import causes
from warledger._features.traits import held_traits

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
    if holdings.stash:
        change_stash(world, event.army, holdings.stash, (), Credit("enlisted", "Raised"))
        price = sum(item.cost for item in holdings.stash)
        _charge(world, event.army, price, "Bought its stash", f"{event.name} cannot have that stash")


def start_unit(world: World, event: ev.UnitEnlisted) -> None:
    holdings = event.holdings or NOTHING
    balances.start_counters(world, world.now(event.unit), "Enlisted", holdings.counters)
    held_traits.add_starting_traits(world, event.unit, holdings.traits, "Enlisted")
    causes.add_brought_dues(world, event.unit, holdings, event.opening.advanced_to if event.opening else 0)
    balances.gain(world, world.now(event.unit), "misses", holdings.misses, Credit("opening-balance", "Opening balance"))
    if not (unit := world.units.now[event.unit]).gone:
        _charge(world, event.army, unit.cost, f"Enlisted {unit.name}", f"{unit.name} cannot be enlisted")


def _charge(world: World, army: str, price: int, text: str, lead: str) -> None:
    if PAID_FOR_IN.get(world, army) != world.slot.part_id:
        balances.charge(world, army, price, text, lead)
