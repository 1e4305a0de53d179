"""The counters, traits and stash that an army or a unit begins with, and paying for it."""

from warledger import events as ev
from warledger._engine.revision import Credit
from warledger._engine.world import World
from warledger._features.counters import balances
from warledger._features.moves.evolve import stock
from warledger._features.rolls import causes
from warledger._features.traits import holding

NOTHING = ev.Holdings()


def of_an_army(world: World, event: ev.ArmyRaised) -> None:
    holdings = event.holdings or NOTHING
    balances.begin(world, world.now(event.army), "Raised", holdings.counters)
    holding.begin_with(world, event.army, holdings.traits, "Raised")
    causes.bring_along(world, event.army, holdings)
    if holdings.stash:
        stock(world, event.army, holdings.stash, (), Credit("enlisted", "Raised"))
        price = sum(item.cost for item in holdings.stash)
        _charge(world, event.army, price, "Bought its stash", f"{event.name} cannot have that stash")


def of_a_unit(world: World, event: ev.UnitEnlisted) -> None:
    holdings = event.holdings or NOTHING
    balances.begin(world, world.now(event.unit), "Enlisted", holdings.counters)
    holding.begin_with(world, event.unit, holdings.traits, "Enlisted")
    causes.bring_along(world, event.unit, holdings, event.opening.advanced_to if event.opening else 0)
    balances.gain(world, world.now(event.unit), "misses", holdings.misses, Credit("opening-balance", "Opening balance"))
    if not (unit := world.units.now[event.unit]).gone:
        _charge(world, event.army, unit.cost, f"Enlisted {unit.name}", f"{unit.name} cannot be enlisted")


def _charge(world: World, army: str, price: int, text: str, lead: str) -> None:
    """An army that brings its own balance has paid already for what comes with it."""
    raised = (event for event in world.slot.events if isinstance(event, ev.ArmyRaised) and event.army == army)
    if not any(event.holdings and world.game.purse in event.holdings.counters for event in raised):
        balances.charge(world, army, price, text, lead)
