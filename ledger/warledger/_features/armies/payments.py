"""The points that were paid for each item that a model has taken since it was enlisted."""

from msgspec import Struct

from warledger._engine.world import Store, World
from warledger_rules.values import name_key


class Payment(Struct, frozen=True, gc=False):
    """What Exp bought has a payment too, of no points."""

    model: str
    item: str
    points: int


Payments = tuple[Payment, ...]
PAYMENTS = Store[Payments](())  # By the unit's id.


def record(world: World, unit: str, *paid: Payment) -> None:
    PAYMENTS.put(world, unit, (*PAYMENTS.get(world, unit), *paid))


def pop_payment(payments: Payments, model: str, item: str) -> tuple[Payment | None, Payments]:
    """The latest payment for an item, and the others. One that the model was enlisted with has none."""
    for index in reversed(range(len(payments))):
        if payments[index].model == model and name_key(payments[index].item) == name_key(item):
            return payments[index], payments[:index] + payments[index + 1 :]
    return None, payments
