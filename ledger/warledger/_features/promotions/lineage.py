"""Which troop an individual came from, and which individual a troop went on as."""

from typing import NamedTuple

from warledger._engine.world import Store, World
from warledger._values.state import Holder, Model, Unit


class LastModel(NamedTuple):
    """The kind of model that was left alone, and the battle that did it. An opening balance has no battle."""

    model: str
    battle: str | None


LAST_MODELS = Store[LastModel | None](None)  # By the troop's id.
ORIGINS = Store[str | None](None)  # By the individual's id.
HEIRS = Store[str | None](None)  # By the troop's id.


def heir_or_holder(world: World, holder: str) -> Holder | None:
    """A promotion goes straight after its battle, so what was recorded for the troop since then passes on."""
    return world.holder(HEIRS.get(world, holder) or holder)


def heir_or_unit(world: World, unit: str) -> Unit | None:
    return world.unit(HEIRS.get(world, unit) or unit)


def last_model(world: World, troop: Unit, position: int) -> Model | None:
    found = LAST_MODELS.before(world, troop.id, position)
    return next((model for model in troop.models if found and model.id == found.model), None)
