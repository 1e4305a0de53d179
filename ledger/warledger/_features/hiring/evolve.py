"""What hiring changes."""

from warledger import events as ev
from warledger._engine.event_types import EventType, Feature, Names
from warledger._engine.revision import Revision
from warledger._engine.world import World
from warledger._features.counters import balances
from warledger._features.hiring import strength
from warledger._history.declared import Repeatable
from warledger_rules.values import Breach

MOST_MODELS = 999


def _models_hired(world: World, event: ev.ModelsHired) -> None:
    if (unit := world.unit(event.unit)) is None or (index := world.model_index(unit, event.model)) is None:
        return
    model, lead = unit.models[index], f"{unit.name} cannot hire"
    cause = ""
    if unit.kind != "troop":
        cause = "it is not a troop. Enlist another unit instead"
    elif "hiring" not in world.game.features:
        cause = "under these rules a troop is back at full strength for each battle"
    elif model.count + event.count > MOST_MODELS:
        cause = f"a troop has at most {MOST_MODELS} of a kind of model"
    if cause:
        world.note_conflict("rules", Breach(strength.RULE, cause), unit, stands=False, lead=lead)
        return
    if unit.status != "active":
        world.note_conflict("unfit", Breach("unit.status", f"it is {unit.status}"), unit, stands=True, lead=lead)
    revision, text = Revision(world, unit), f"Hired {event.count} × {model.name}"
    strength.add_models(revision, index, event.count, event.points, text)
    price = revision.unit.starting_cost + revision.unit.adjustment - unit.starting_cost - unit.adjustment
    revision.save()
    balances.charge(world, unit.army_id, price, f"Hired {event.count} for {unit.name}", lead)
    world.trigger(unit.id, "hired", event.count)


def _describe(names: Names, event: ev.ModelsHired) -> str:
    troop, model = names.name(event.unit), names.name(event.model)
    return f"{troop} hired {event.count} more" if model == troop else f"{troop} hired {event.count} × {model}"


FEATURE = Feature(
    {
        ev.ModelsHired: EventType(
            kind="hiring",
            apply=_models_hired,
            describe=_describe,
            takes_date=True,
            unit_of=lambda event: event.unit,
            repeatable=Repeatable(lambda event: [event]),
            stands_alone=True,
        )
    },
)
