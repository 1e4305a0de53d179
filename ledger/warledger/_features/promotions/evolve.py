"""What a promotion does: the model leaves its troop, and is an individual with all that it had there."""

from typing import Any

from msgspec.structs import replace

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Credit, Revision
from warledger._engine.world import END, Store, World
from warledger._features.armies import payments, shields
from warledger._features.armies.carried_stats import CARRIED
from warledger._features.armies.payments import PAYMENTS, Payment
from warledger._features.armies.shields import SHIELDS
from warledger._features.choices import pending
from warledger._features.formulas.stores import BOUGHT
from warledger._features.hiring import strength
from warledger._features.promotions.lineage import HEIRS, ORIGINS, last_model
from warledger._features.ranks.choosing import RANKS_HAD
from warledger._features.ranks.climbing import climb
from warledger._features.rolls.stores import ROLL_BOOKS
from warledger._features.traits.held_traits import COST_EACH, HELD
from warledger._history.declared import Created, Place, Repeatable
from warledger._values.state import Model, Unit
from warledger_rules.values import (
    ONE_MODEL_LEFT,
    Breach,
    listed,
    name_key,
)

Promotion = ev.SurvivorPromoted | ev.ModelPromoted
LAST_MODEL_RULE = "troop.lone-survivor"
# Why a troop of each status that a promotion is to do with cannot be fielded.
UNFIT = {
    ONE_MODEL_LEFT: Breach(LAST_MODEL_RULE, "its lone survivor must first be promoted or retired"),
    "promoted": Breach(LAST_MODEL_RULE, "its last model has gone on as an individual"),
}


def credit_for(event: ev.Event | None) -> Credit:
    """How the individual's trails begin."""
    is_the_last = isinstance(event, ev.SurvivorPromoted)
    return Credit(LAST_MODEL_RULE, "Lone survivor") if is_the_last else Credit(strength.RULE, "Promoted")


def _promoted(world: World, event: Promotion) -> None:
    if (troop := world.unit(event.troop)) is None or event.unit in world.units.now:
        return
    if (index := world.model_index(troop, event.model)) is None:
        return
    individual, credit = _individual_from(world, event, troop, troop.models[index]), credit_for(event)
    took = ""
    if isinstance(event, ev.SurvivorPromoted):
        _end_the_troop(world, event, troop, troop.models[index])
        took = _inherit_as_the_last(individual, event, troop)
    else:
        _leave_the_troop(world, event, troop, index)
    individual.cost(credit.rule, credit.text + took, starting_cost=individual.unit.models[0].cost)
    individual.mark_value("deaths", credit.rule, 0, credit.text)
    climb(individual, starting_exp=individual.unit.earned)
    individual.save()
    world.index_name(individual.unit)
    if isinstance(event, ev.SurvivorPromoted) and (choices := ROLL_BOOKS.get(world, troop.id).choices):
        pending.set_choices(world, troop.id, ())
        pending.set_choices(world, event.unit, choices)
    for unit in (event.unit, troop.id):
        world.trigger(unit, "promoted")


def _individual_from(world: World, event: Promotion, troop: Unit, model: Model) -> Revision:
    """Its cost does not yet count its traits."""
    models = (replace(model, count=1),)
    unit = Unit(event.unit, event.name, troop.army, troop.army_id, "individual", models, model.cost, model.cost)
    revision = Revision(world, unit)
    revision.set(exp=troop.exp, equipment=model.equipment, abilities=troop.abilities, powers=troop.powers, veteran=True)
    revision.set(traits=troop.traits, counters=troop.counters, misses=troop.misses, sidelined=troop.sidelined)
    revision.set(adjustment=COST_EACH.get(world, troop.id))
    ORIGINS.put(world, unit.id, troop.id)
    inherited: tuple[Store[Any], ...] = (RANKS_HAD, PAYMENTS, SHIELDS, HELD, COST_EACH, BOUGHT, CARRIED)
    for store in inherited:
        store.put(world, unit.id, store.get(world, troop.id))
    if world.slot.record.format > 2:  # Old lines keep their meaning: in formats 1 and 2, it has spent no Exp.
        revision.set(spent=troop.spent)
    return revision


def _leave_the_troop(world: World, event: ev.ModelPromoted, troop: Unit, index: int) -> None:
    book, model = ROLL_BOOKS.get(world, troop.id), troop.models[index]
    if book.promotions:
        ROLL_BOOKS.put(world, troop.id, replace(book, promotions=book.promotions[1:]))
    if not book.promotions or not model.count or troop.status != "active":
        cause = "no roll allows it" if not book.promotions else f"it has no {model.name} to spare"
        breach = Breach(strength.RULE, f"{event.name} cannot come from {troop.name}: {cause}")
        world.note_conflict("uncaused", breach, troop, stands=True)
    revision = Revision(world, troop)
    strength.remove_models(revision, index, 1, strength.RULE, f"{event.name} left to be an individual")
    if revision.unit.gone and not troop.gone:
        revision.set(status="promoted")
    revision.save()


def _end_the_troop(world: World, event: ev.SurvivorPromoted, troop: Unit, model: Model) -> None:
    if troop.status != ONE_MODEL_LEFT or last_model(world, troop, END) is not model:
        causes = {"active": "it has more than one model alive", ONE_MODEL_LEFT: f"it was not a {model.name} who lived"}
        cause = causes.get(troop.status, f"it is {troop.status}")
        breach = Breach(LAST_MODEL_RULE, f"{event.name} cannot be the lone survivor of {troop.name}: {cause}")
        world.note_conflict("survivor", breach, troop, stands=True)
    revision = Revision(world, troop)
    revision.set(status="promoted", choices=())
    revision.save()
    HEIRS.put(world, troop.id, event.unit)


def _inherit_as_the_last(individual: Revision, event: ev.SurvivorPromoted, troop: Unit) -> str:
    """It has the open choices, its new weapons, and the Exp that ranks have not used. Returns words for its cost's trail."""
    model, names = individual.unit.models[0], [weapon.name for weapon in event.weapons]
    cost = model.cost + sum(weapon.cost for weapon in event.weapons)
    individual.model(0, cost=cost, weapons=(*model.weapons, *names))
    individual.set(choices=troop.choices)
    for weapon in event.weapons:
        payments.record(individual.world, event.unit, Payment(model.id, weapon.name, weapon.cost))
        shields.set_bonus(individual, 0, weapon.name, weapon.shield, f"Took {weapon.name}")
    rank = individual.world.game.ladders["troop"].get(troop.rank or "")
    used_up = 0 if rank and not rank.by_exp_held else troop.rank_exp
    kept = max(0, troop.exp - used_up)
    individual.exp(kept - troop.exp, LAST_MODEL_RULE, f"Lone survivor, keeps what is over {used_up}")
    return f", took {listed(names, 'and')}" if names else ""


def _describe(names: Names, event: Promotion) -> str:
    how = "goes on as the lone survivor of" if isinstance(event, ev.SurvivorPromoted) else "promoted from"
    return f"{names.name(event.unit)} {how} {names.name(event.troop)}"


_PROMOTED = EventType(
    kind="promotion",
    apply=_promoted,
    describe=_describe,
    unit_of=lambda event: event.troop,
    creates=lambda event: [Created("unit", event.unit, event.name, event.troop)],
)
FEATURE = Feature(
    {
        ev.SurvivorPromoted: replace(
            _PROMOTED,
            place=Place.PROMOTION,
            battle_of=lambda event: event.battle,
            identity=lambda event: ("promotion", event.troop),
        ),
        ev.ModelPromoted: replace(
            _PROMOTED,
            takes_date=True,
            repeatable=Repeatable(
                lambda event: [("hero", event.troop)], "promote one from the same troop", conflicts_by_itself=True
            ),
            identity=lambda event: ("hero", event.troop, name_key(event.name)),
        ),
    }
)
