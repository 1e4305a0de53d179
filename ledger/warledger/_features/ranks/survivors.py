"""What a troop's losses mean for it, and its last model going on as an individual."""

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine import shields
from warledger._engine.event_types import EventType, Names
from warledger._engine.revision import Revision
from warledger._engine.tallies import BattleInPlay, Tally
from warledger._engine.world import World
from warledger._history.declared import Created, Place
from warledger._values.state import Model, Unit
from warledger_rules import troops
from warledger_rules.values import Breach, listed

RULE = "troop.lone-survivor"


def meet_fate(revision: Revision, battle: BattleInPlay, tally: Tally) -> None:
    """Whether a troop refills after its losses, is down to a lone survivor or is wiped out."""
    rules, lost = revision.world.rules, tally.lost or {}
    alive = full = 0
    survivor = None
    for model in tally.unit.models:
        if not model.specialist or troops.counts_as_alive(rules, specialist=True):
            full += model.count
            if (left := model.count - lost.get(model.id, 0)) > 0:
                alive += left
                survivor = model.id
    fate = troops.fate(rules, alive, full) if lost else "active"
    if fate == revision.unit.status == "active":
        return
    if revision.unit.status in ("active", "lone survivor", "wiped out"):
        revision.set(status=fate)
    if fate == "lone survivor":
        revision.keep_track(survivor=survivor, last_battle=battle.id)


def _survivor_promoted(world: World, event: ev.SurvivorPromoted) -> None:
    if (troop := world.unit(event.troop)) is None or event.unit in world.units.now:
        return
    if (index := world.model_index(troop, event.model)) is None:
        return
    books, model = world.bookkeeping_of(troop.id), troop.models[index]
    if troop.status != "lone survivor" or books.survivor != model.id:
        causes = {"active": "it has more than one model alive", "lone survivor": f"it was not a {model.name} who lived"}
        cause = causes.get(troop.status, f"it is {troop.status}")
        breach = Breach(RULE, f"{event.name} cannot be the lone survivor of {troop.name}: {cause}")
        world.note_conflict("survivor", breach, troop, stands=True)
    revision = Revision(world, troop)
    revision.set(status="promoted", choices=())
    revision.keep_track(heir=event.unit)
    revision.save()
    _enlist_heir(world, event, troop, model)


def heir_of(world: World, unit_id: str, name: str, troop: Unit, model: Model) -> Revision:
    """One model as an individual, with all that it had in its troop. Its cost does not yet count its traits."""
    books = world.bookkeeping_of(troop.id)
    unit = Unit(
        unit_id, name, troop.army, troop.army_id, "individual", (replace(model, count=1),), model.cost, model.cost
    )
    heir = Revision(world, unit)
    heir.set(exp=troop.exp, equipment=model.equipment, abilities=troop.abilities, powers=troop.powers, veteran=True)
    heir.set(traits=troop.traits, counters=troop.counters, misses=troop.misses, sidelined=troop.sidelined)
    heir.set(adjustment=books.cost_each)
    heir.keep_track(origin=troop.id, ranks=books.ranks, payments=books.payments, shields=books.shields)
    heir.keep_track(held=books.held, cost_each=books.cost_each)
    return heir


def _enlist_heir(world: World, event: ev.SurvivorPromoted, troop: Unit, model: Model) -> None:
    weapons = [weapon.name for weapon in event.weapons]
    cost = model.cost + sum(weapon.cost for weapon in event.weapons)
    heir = heir_of(world, event.unit, event.name, troop, model)
    heir.model(0, cost=cost, weapons=(*model.weapons, *weapons))
    heir.set(choices=troop.choices)
    for weapon in event.weapons:
        heir.pay(model.id, weapon.name, weapon.cost)
        shields.give(heir, 0, weapon.name, weapon.shield, f"Took {weapon.name}")
    kept = troops.left_over_exp(troop.exp, troop.rank_exp)
    heir.exp(kept - troop.exp, RULE, f"Lone survivor, keeps what is over {troop.rank_exp}")
    text = f"Lone survivor, took {listed(weapons, 'and')}" if weapons else "Lone survivor"
    heir.cost(RULE, text, starting_cost=cost)
    heir.mark_value("deaths", RULE, 0, "Lone survivor")
    heir.save()
    world.index_name(heir.unit)


def _describe(names: Names, event: ev.SurvivorPromoted) -> str:
    return f"{names.name(event.unit)} goes on as the lone survivor of {names.name(event.troop)}"


PROMOTED = EventType(
    kind="promotion",
    apply=_survivor_promoted,
    describe=_describe,
    place=Place.PROMOTION,
    unit_of=lambda event: event.troop,
    battle_of=lambda event: event.battle,
    creates=lambda event: [Created("unit", event.unit, event.name, event.troop)],
    identity=lambda event: ("promotion", event.troop),
)
